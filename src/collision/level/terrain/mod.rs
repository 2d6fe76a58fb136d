//! Terrain: a height field in a grid of nodes.

pub(crate) mod node;

use std::ops::Deref;

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;

use self::node::{CORNERS, Lattice, NodeId, TILES, TerrainNode};
use crate::base::check::{self, MAX_COORDINATE};
use crate::base::digest::Digest;
use crate::base::math::floor_xz;
use crate::base::shared::Shared;
use crate::collision::{Aabb, Frustum, Geometry, Owner, Revision, Solid, SurfaceId};
use crate::{Error, ErrorKind, Result};

/// A heightmap of 8,193 pixels a side.
const MAX_NODES: usize = 1 << 20;
/// Nodes from the origin, along each axis.
const MAX_NODE: i32 = 1 << 26;

/// A height field of square tiles, in [nodes](TerrainNode) of 8 × 8 that can come and go between
/// ticks. It is a sheet, so a level may have rooms beneath it.
///
/// A clone shares all that it has not changed.
#[derive(Clone, Debug)]
pub struct Terrain {
    pub(crate) lattice: Lattice,
    pub(crate) surface: SurfaceId,
    pub(crate) nodes: Shared<FxHashMap<NodeId, Shared<TerrainNode>>>,
}

/// No nodes, in tiles of 1 m from the origin.
impl Default for Terrain {
    fn default() -> Self {
        let lattice = Lattice { origin: DVec3::ZERO, tile: 1.0 };
        Self { lattice, surface: SurfaceId::default(), nodes: Shared::default() }
    }
}

impl Terrain {
    /// No nodes yet, in tiles that are `tile` metres square.
    ///
    /// # Errors
    /// If the origin is out of range, or the tile is not from 0.01 to 10,000.
    pub fn new(origin: impl Into<DVec3>, tile: f64) -> Result<Self> {
        let origin = check::point("origin", origin.into())?;
        let tile = check::in_range("tile", tile, 0.01..=1e4)?;
        Ok(Self { lattice: Lattice { origin, tile }, ..Self::default() })
    }

    /// From the metres of the tiles' corners above `origin`, which is the corner with the least
    /// X and Z. Tiles are `tile` metres square. Rows run along Z, and columns along X.
    ///
    /// # Errors
    /// If there are fewer than 2 × 2, the rows differ in length, or a number is out of range.
    pub fn from_heights(
        origin: impl Into<DVec3>,
        tile: f64,
        rows: &[impl AsRef<[f64]>],
    ) -> Result<Self> {
        let terrain = Self::new(origin, tile)?;
        let size = check_rows(rows)?;
        terrain.filled(size, |x, z| rows[z].as_ref()[x])
    }

    /// Adds the nodes of `size` corners along X and Z, whose heights are in range.
    pub(crate) fn filled(
        mut self,
        size: [usize; 2],
        height: impl Fn(usize, usize) -> f64,
    ) -> Result<Self> {
        Self::check_size(size)?;
        let tiles = IVec2::from(size.map(|corners| corners as i32 - 1));
        let last = NodeId::of_tile(tiles - 1);
        for id in (0..=last.z).flat_map(|z| (0..=last.x).map(move |x| NodeId { x, z })) {
            let own_tiles = (tiles - id.first_tile()).min(IVec2::splat(TILES));
            let node = TerrainNode::new(id, self.lattice, own_tiles, |corner| {
                height(corner.x as usize, corner.y as usize)
            });
            self.nodes.edit().insert(id, Shared::new(node));
        }
        Ok(self)
    }

    pub(crate) fn check_size([columns, rows]: [usize; 2]) -> Result<()> {
        if columns < 2 || rows < 2 {
            let cause = format!("{columns} × {rows} heights make no tile");
            return Err(Error::invalid(cause, "give at least two rows of two").for_key("heights"));
        }
        let [x, z] = [columns, rows].map(|corners| (corners - 1).div_ceil(TILES as usize));
        check_count(x.saturating_mul(z))
    }

    /// The same terrain, with a surface that contacts report.
    #[must_use]
    pub fn with_surface(self, surface: SurfaceId) -> Self {
        Self { surface, ..self }
    }

    /// Adds or replaces a node, from 9 rows of 9 heights; fewer make a smaller one. Its neighbours
    /// take on the heights of the borders that they share, so that no crack opens.
    ///
    /// # Errors
    /// If there are too many or too few heights, or a number is out of range.
    pub fn set_node(&mut self, id: NodeId, rows: &[impl AsRef<[f64]>]) -> Result<()> {
        let node = self.new_node(id, rows)?;
        let nodes = self.nodes.edit();
        for near in (0..9).map(|index| NodeId { x: id.x + index % 3 - 1, z: id.z + index / 3 - 1 })
        {
            if let Some(old) = nodes.get_mut(&near) {
                let height = |corner| node.height(corner).or(old.height(corner)).unwrap_or(0.0);
                *old = Shared::new(TerrainNode::new(near, self.lattice, old.tiles, height));
            }
        }
        nodes.insert(id, Shared::new(node));
        Ok(())
    }

    /// A node that there is room for.
    pub(crate) fn new_node(&self, id: NodeId, rows: &[impl AsRef<[f64]>]) -> Result<TerrainNode> {
        let size = check_rows(rows)?;
        if size.iter().any(|&corners| corners > CORNERS) {
            let cause = format!("a node has {} × {} heights", size[0], size[1]);
            return Err(Error::invalid(cause, "give at most 9 rows of 9"));
        }
        for index in [id.x, id.z] {
            check::in_range("node", index.into(), (-MAX_NODE).into()..=MAX_NODE.into())?;
        }
        check_count(self.nodes.len() + usize::from(!self.nodes.contains_key(&id)))?;
        let tiles = IVec2::from(size.map(|corners| corners as i32 - 1));
        Ok(TerrainNode::new(id, self.lattice, tiles, |corner| {
            let own = (corner - id.first_tile()).as_usizevec2();
            rows[own.y].as_ref()[own.x]
        }))
    }

    /// Removes a node, which leaves a hole. Returns whether it was there.
    pub fn remove_node(&mut self, id: NodeId) -> bool {
        self.nodes.edit().remove(&id).is_some()
    }

    /// A node, if it is there.
    pub fn node(&self, id: NodeId) -> Option<&TerrainNode> {
        self.nodes.get(&id).map(Deref::deref)
    }

    /// The id that a node over an X/Z point has, or would have.
    pub fn node_id_at(&self, point: impl Into<DVec2>) -> NodeId {
        NodeId::of_tile(floor_xz(self.lattice.locate(point.into())))
    }

    /// The node over an X/Z point, if there is one.
    pub fn node_at(&self, point: impl Into<DVec2>) -> Option<&TerrainNode> {
        self.tile_at(point.into()).map(|(node, _)| node)
    }

    /// The Y of the surface at an X/Z point, if there is any.
    pub fn height_at(&self, point: impl Into<DVec2>) -> Option<f64> {
        let point = point.into();
        let (corner, normal) = self.plane_at(point)?;
        Some(corner.y - normal.xz().dot(point - corner.xz()) / normal.y)
    }

    /// The unit normal of the surface at an X/Z point, if there is any.
    pub fn normal_at(&self, point: impl Into<DVec2>) -> Option<DVec3> {
        self.plane_at(point.into()).map(|(_, normal)| normal.normalize())
    }

    /// Every node, in the order of ids.
    pub fn nodes(&self) -> Vec<&TerrainNode> {
        self.nodes_where(|_| true)
    }

    /// The nodes that a camera may see, in the order of ids.
    pub fn nodes_in_frustum(&self, frustum: &Frustum) -> Vec<&TerrainNode> {
        self.nodes_where(|bounds| frustum.may_see(bounds))
    }

    /// The nodes whose boxes come within `radius` metres of a point, in the order of ids.
    pub fn nodes_in_sphere(&self, center: impl Into<DVec3>, radius: f64) -> Vec<&TerrainNode> {
        let (center, mut found) = (center.into(), Vec::new());
        self.visit_nodes(&Aabb::around(center, DVec3::splat(radius)), |node, _| {
            found.extend(node.bounds().is_within(radius, center).then_some(node));
        });
        found
    }

    /// The box around it, or `None` if it has no nodes.
    pub fn bounds(&self) -> Option<Aabb> {
        self.nodes.values().map(|node| node.bounds()).reduce(|a, b| a.union(&b))
    }

    fn nodes_where(&self, keep: impl Fn(&Aabb) -> bool) -> Vec<&TerrainNode> {
        let all = self.nodes.values().map(Deref::deref);
        let mut nodes: Vec<_> = all.filter(|node| keep(&node.bounds())).collect();
        nodes.sort_unstable_by_key(|node| node.id());
        nodes
    }

    /// A point on a far edge belongs to the tile before it.
    fn tile_at(&self, point: DVec2) -> Option<(&TerrainNode, IVec2)> {
        let exact = Some(self.lattice.locate(point)).filter(|exact| exact.is_finite())?;
        [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].into_iter().find_map(|back| {
            let tile = floor_xz(exact - back * 1e-9);
            let node = self.node(NodeId::of_tile(tile))?;
            (tile - node.id().first_tile()).cmplt(node.tiles).all().then_some((node, tile))
        })
    }

    /// A corner of the triangle over a point, and an upward normal of any length.
    fn plane_at(&self, point: DVec2) -> Option<(DVec3, DVec3)> {
        let (node, tile) = self.tile_at(point)?;
        let is_far_half = (self.lattice.locate(point) - tile.as_dvec2()).element_sum() > 1.0;
        let [a, b, c] = node.triangles_of(tile)[usize::from(is_far_half)];
        Some((a, (b - a).cross(c - a)))
    }

    /// Visits the nodes that touch `region` in the order of ids, with its first and last tile.
    #[inline]
    fn visit_nodes<'a>(
        &'a self,
        region: &Aabb,
        mut visit: impl FnMut(&'a TerrainNode, [IVec2; 2]),
    ) {
        if self.nodes.is_empty() {
            return;
        }
        let tiles = [region.min, region.max].map(|end| floor_xz(self.lattice.locate(end.xz())));
        let [first, last] = tiles.map(NodeId::of_tile);
        let count =
            f64::from(last.x - first.x + 1).max(1.0) * f64::from(last.z - first.z + 1).max(1.0);
        // A region far larger than the terrain is mostly nodes that are not there.
        if count > (4096 + 8 * self.nodes.len()) as f64 {
            let nodes = self.nodes_where(|bounds| bounds.touches(region));
            return nodes.into_iter().for_each(|node| visit(node, tiles));
        }
        for x in first.x..last.x + 1 {
            for z in first.z..last.z + 1 {
                if let Some(node) = self.node(NodeId { x, z })
                    && node.bounds().touches(region)
                {
                    visit(node, tiles);
                }
            }
        }
    }
}

impl Geometry for Terrain {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.visit_nodes(region, |node, [first, last]| {
            let start = node.id().first_tile();
            let (first, last) = (first.max(start), last.min(start + node.tiles - 1));
            for z in first.y..last.y + 1 {
                for x in first.x..last.x + 1 {
                    for corners @ [a, b, c] in node.triangles_of(IVec2::new(x, z)) {
                        if a.y.min(b.y).min(c.y) <= region.max.y
                            && a.y.max(b.y).max(c.y) >= region.min.y
                        {
                            let solid = Solid::triangle(corners);
                            visit(&solid.with_surface(self.surface).owned_by(Owner::Terrain));
                        }
                    }
                }
            }
        });
    }

    #[inline]
    fn revision(&self) -> Option<Revision> {
        Some(Revision(self.nodes.stamp().wrapping_add(self.surface.0.into())))
    }

    fn state_hash(&self) -> u64 {
        let node = |node: &Shared<TerrainNode>| {
            node.hash_with(|node| Digest::of(&(node.id(), Vec::from_iter(node.heights()))))
        };
        let nodes = self.nodes.hash_with(|nodes| Digest::of_unordered(nodes.values().map(node)));
        Digest::of(&(self.lattice.origin, self.lattice.tile, self.surface, nodes))
    }
}

/// Returns the number of columns and of rows.
fn check_rows(rows: &[impl AsRef<[f64]>]) -> Result<[usize; 2]> {
    let columns = rows.first().map_or(0, |row| row.as_ref().len());
    let refuse = |cause: String, cure: &str| Err(Error::invalid(cause, cure).for_key("heights"));
    for (z, row) in rows.iter().map(AsRef::as_ref).enumerate() {
        if row.len() != columns {
            let cause =
                format!("row {z} of `heights` has {}, where row 0 has {columns}", row.len());
            return refuse(cause, "give every row the same number of heights");
        }
        let range = -MAX_COORDINATE..=MAX_COORDINATE;
        if let Some(x) = row.iter().position(|height| !range.contains(height)) {
            let cause = format!("`heights` has {} in row {z}, column {x}", row[x]);
            return refuse(cause, "give finite heights within 10,000 km");
        }
    }
    Terrain::check_size([columns, rows.len()]).map(|()| [columns, rows.len()])
}

fn check_count(nodes: usize) -> Result<()> {
    if nodes <= MAX_NODES {
        return Ok(());
    }
    let cause = format!("the terrain needs {nodes} nodes; the limit is {MAX_NODES}");
    Err(Error::new(ErrorKind::TooLarge, cause, "use larger tiles, or keep only the nearby nodes"))
}
