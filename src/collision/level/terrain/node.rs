//! One square of terrain.

use glam::{DVec2, DVec3, IVec2, UVec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::collision::Aabb;

/// Tiles along each side of a whole node.
pub(super) const TILES: i32 = 8;
pub(super) const CORNERS: usize = TILES as usize + 1;

/// A node's place in the grid of a [`Terrain`](crate::collision::Terrain). Node `0, 0` starts at its origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId {
    /// Nodes along X.
    pub x: i32,
    /// Nodes along Z.
    pub z: i32,
}

impl NodeId {
    pub(super) fn of_tile(tile: IVec2) -> Self {
        Self { x: tile.x.div_euclid(TILES), z: tile.y.div_euclid(TILES) }
    }

    pub(super) fn first_tile(self) -> IVec2 {
        IVec2::new(self.x, self.z) * TILES
    }
}

/// Where a terrain's tiles lie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lattice {
    pub origin: DVec3,
    pub tile: f64,
}

impl Lattice {
    /// All nodes work this out alike, so those that share a corner agree to the bit.
    #[inline]
    pub fn point(&self, corner: IVec2, height: f64) -> DVec3 {
        let xz = corner.as_dvec2() * self.tile;
        self.origin + DVec3::new(xz.x, height, xz.y)
    }

    /// An X/Z point, in tiles.
    #[inline]
    pub fn locate(&self, point: DVec2) -> DVec2 {
        (point - self.origin.xz()) / self.tile
    }
}

/// 8 × 8 tiles of a [`Terrain`](crate::collision::Terrain), or fewer at the far edges of a heightmap.
#[derive(Clone, Debug, PartialEq)]
pub struct TerrainNode {
    id: NodeId,
    lattice: Lattice,
    pub(super) tiles: IVec2,
    /// Metres above the terrain's origin, by Z and then X.
    heights: [[f64; CORNERS]; CORNERS],
    bounds: Aabb,
}

impl TerrainNode {
    /// `height` takes a corner, counted from the terrain's origin.
    pub(super) fn new(
        id: NodeId,
        lattice: Lattice,
        tiles: IVec2,
        height: impl Fn(IVec2) -> f64,
    ) -> Self {
        let first = id.first_tile();
        let at = |x: usize, z: usize| height(first + IVec2::new(x as i32, z as i32).min(tiles));
        let heights: [[f64; CORNERS]; CORNERS] =
            std::array::from_fn(|z| std::array::from_fn(|x| at(x, z)));
        let all = || heights.as_flattened().iter().copied();
        let bounds = Aabb {
            min: lattice.point(first, all().fold(f64::INFINITY, f64::min)),
            max: lattice.point(first + tiles, all().fold(f64::NEG_INFINITY, f64::max)),
        };
        Self { id, lattice, tiles, heights, bounds }
    }

    /// Its place in the grid.
    pub fn id(&self) -> NodeId {
        self.id
    }

    /// Its tiles along X and along Z.
    pub fn tiles(&self) -> UVec2 {
        self.tiles.as_uvec2()
    }

    /// Its heights, in metres above the terrain's origin. Rows run along Z, and columns along X.
    pub fn heights(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.heights[..=self.tiles.y as usize].iter().map(|row| &row[..=self.tiles.x as usize])
    }

    /// The box around it.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The centre and radius of a sphere around it.
    pub fn sphere(&self) -> (DVec3, f64) {
        (self.bounds.center(), self.bounds.size().length() / 2.0)
    }

    /// The triangles that bodies collide with, two to a tile and anticlockwise from above.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        let tiles = (0..self.tiles.element_product())
            .map(|index| IVec2::new(index % self.tiles.x, index / self.tiles.x));
        tiles.flat_map(|tile| self.triangles_of(self.id.first_tile() + tile))
    }

    /// All that is over or under it.
    pub(crate) fn column(&self) -> Aabb {
        Aabb::new(self.bounds.min.with_y(f64::MIN), self.bounds.max.with_y(f64::MAX))
    }

    /// The height of a corner, counted from the terrain's origin, if it is one of this node's.
    pub(super) fn height(&self, corner: IVec2) -> Option<f64> {
        let own = corner - self.id.first_tile();
        (own.cmpge(IVec2::ZERO) & own.cmple(self.tiles))
            .all()
            .then(|| self.heights[own.y as usize][own.x as usize])
    }

    /// The first is the one on the tile's least corner.
    #[inline(always)]
    pub(super) fn triangles_of(&self, tile: IVec2) -> [[DVec3; 3]; 2] {
        let own = tile - self.id.first_tile();
        let corner = |step: IVec2| {
            let height = self.heights[(own + step).y as usize][(own + step).x as usize];
            self.lattice.point(tile + step, height)
        };
        let (least, most) = (corner(IVec2::ZERO), corner(IVec2::ONE));
        let (along_x, along_z) = (corner(IVec2::X), corner(IVec2::Y));
        [[least, along_z, along_x], [most, along_x, along_z]]
    }
}
