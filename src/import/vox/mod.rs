//! Blocks from MagicaVoxel files.

mod chunks;

use std::path::Path;

use dot_vox::Model;
use glam::{DMat3, DVec3};

use self::chunks::{Contents, Keys, Node, malformed};
use super::files::read_file;
use crate::base::check;
use crate::collision::{Blocks, SurfaceId};
use crate::{Error, ErrorKind, Result};

/// After instancing.
const MAX_VOXELS: usize = 1 << 26;
const MAX_NODE_VISITS: usize = 1 << 20;

/// Where a `.vox` scene goes in a block level.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct VoxOptions {
    origin: DVec3,
    has_surfaces: bool,
}

impl VoxOptions {
    /// Moves the scene's origin to a point in metres, which must be a corner of cells.
    pub fn at(self, origin: impl Into<DVec3>) -> Self {
        Self { origin: origin.into(), ..self }
    }

    /// Gives each block its colour's number, as the editor shows it, for its [`SurfaceId`].
    pub fn with_surfaces(self) -> Self {
        Self { has_surfaces: true, ..self }
    }
}

impl Blocks {
    /// Reads a MagicaVoxel file, with voxels of `size` metres. Needs the feature `vox`.
    ///
    /// The file's Z is up, and its Y is -Z. Hidden objects and layers are left out, and an animated
    /// scene gives its first frame.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged or is too large, or the size is out of range.
    pub fn load_vox(path: impl AsRef<Path>, size: f64) -> Result<Self> {
        let (path, mut blocks) = (path.as_ref(), Self::new(size)?);
        let added = blocks.add_vox(&read_file(path)?, VoxOptions::default());
        added.map(|()| blocks).map_err(|error| error.in_file(path))
    }

    /// Adds the bytes of a MagicaVoxel file, one voxel to a cell.
    ///
    /// # Errors
    /// If they are damaged, the cells cannot hold the origin, or the level would be too large.
    pub fn add_vox(&mut self, bytes: &[u8], options: VoxOptions) -> Result<()> {
        self.check_origin(check::point("at", options.origin)?)?;
        let shift = (options.origin / self.cell_size()).round();
        let contents = Contents::of(bytes)?;
        let data = dot_vox::load_bytes(bytes).map_err(malformed)?;
        // The crate drops a chunk that it cannot read, which would renumber the rest.
        if data.models.len() != contents.models {
            return Err(malformed("a model is damaged"));
        }
        let instances = instances(&data.models, &contents)?;
        if instances.iter().map(|(model, _)| model.voxels.len()).sum::<usize>() > MAX_VOXELS {
            return Err(too_large(format!("the scene has more than {MAX_VOXELS} voxels")));
        }

        let (mut blocks, colors) = (self.clone(), contents.shown_colors());
        for (model, frame) in instances {
            for voxel in &model.voxels {
                let own = DVec3::new(voxel.x.into(), voxel.y.into(), voxel.z.into());
                let centre = frame.turn * (own + 0.5 - pivot(model)) + frame.offset;
                let cell = DVec3::new(centre.x, centre.z, -centre.y) - 0.5 + shift;
                let surface =
                    if options.has_surfaces { colors[usize::from(voxel.i) + 1] } else { 0 };
                blocks.set(cell.as_ivec3(), Some(SurfaceId(surface)))?;
            }
        }
        *self = blocks;
        Ok(())
    }
}

fn too_large(cause: String) -> Error {
    Error::new(ErrorKind::TooLarge, cause, "split the scene up")
}

/// In voxels, with Z up. Every number in it is whole, so the arithmetic is exact.
#[derive(Clone, Copy)]
struct Frame {
    turn: DMat3,
    offset: DVec3,
}

impl Frame {
    const WORLD: Self = Self { turn: DMat3::IDENTITY, offset: DVec3::ZERO };

    fn read(keys: &Keys) -> Option<Self> {
        let turn = keys.get("_r").map_or(Some(DMat3::IDENTITY), |code| turn(code.parse().ok()?))?;
        let numbers = keys.get("_t").unwrap_or("0 0 0").split_whitespace();
        let numbers: Option<Vec<f64>> =
            numbers.map(|text| text.parse::<i32>().ok().map(f64::from)).collect();
        let offset = DVec3::from_array(numbers?.try_into().ok()?);
        Some(Self { turn, offset })
    }

    fn then(self, inner: Self) -> Self {
        Self { turn: self.turn * inner.turn, offset: self.offset + self.turn * inner.offset }
    }
}

/// Two bits each for the axes that the first two rows pick, then a sign for each row.
fn turn(code: u8) -> Option<DMat3> {
    let [first, second] = [code & 3, code >> 2 & 3].map(usize::from);
    let third = (0..3).find(|&axis| axis != first && axis != second)?;
    let row = |index: u8, axis: usize| {
        DVec3::AXES[axis] * if code >> (4 + index) & 1 == 1 { -1.0 } else { 1.0 }
    };
    (first != second && first.max(second) < 3)
        .then(|| DMat3::from_cols(row(0, first), row(1, second), row(2, third)).transpose())
}

/// The corner of a voxel that a model turns about.
fn pivot(model: &Model) -> DVec3 {
    [model.size.x, model.size.y, model.size.z].map(|size| f64::from(size / 2)).into()
}

fn instances<'a>(models: &'a [Model], contents: &Contents) -> Result<Vec<(&'a Model, Frame)>> {
    if contents.nodes.is_empty() {
        // As the editor shows it: centred, and standing on the ground.
        let model = models.first().ok_or_else(|| malformed("the file has no model"))?;
        return Ok(vec![(model, Frame { offset: DVec3::Z * pivot(model), ..Frame::WORLD })]);
    }
    let (mut found, mut pending, mut visits) = (Vec::new(), vec![(0, Frame::WORLD)], 0);
    while let Some((id, frame)) = pending.pop() {
        visits += 1;
        if visits + pending.len() > MAX_NODE_VISITS {
            return Err(too_large(format!(
                "the scene has a cycle, or over {MAX_NODE_VISITS} nodes"
            )));
        }
        let damaged = |what: &str| malformed(format!("scene node {id} {what}"));
        match contents.nodes.get(&id).ok_or_else(|| damaged("is missing"))? {
            Node::Transform { child, layer, is_hidden, frame: inner } => {
                if !is_hidden && !contents.hidden_layers.contains(layer) {
                    let inner = inner.ok_or_else(|| damaged("has a bad transform"))?;
                    pending.push((*child, frame.then(inner)));
                }
            }
            Node::Group(children) => {
                pending.extend(children.iter().rev().map(|&child| (child, frame)));
            }
            Node::Shape(model) => {
                let model = model.and_then(|index| models.get(index as usize));
                found.push((model.ok_or_else(|| damaged("has no model"))?, frame));
            }
        }
    }
    Ok(found)
}
