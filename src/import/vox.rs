//! Blocks from MagicaVoxel files.

use std::collections::BTreeMap;
use std::path::Path;

use dot_vox::{Dict, DotVoxData, Model, SceneNode};
use glam::{DMat3, DVec3};

use super::files::read_file;
use crate::collision::{Blocks, SurfaceId};
use crate::{Error, ErrorKind, Result, check};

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
    /// Moves the scene's origin to a point in metres, rounded to whole cells.
    pub fn at(self, origin: impl Into<DVec3>) -> Self {
        Self { origin: origin.into(), ..self }
    }

    /// Gives each block its colour's number in the palette, from 1, as its [`SurfaceId`].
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
    /// If they are damaged, or the level would be too large.
    pub fn add_vox(&mut self, bytes: &[u8], options: VoxOptions) -> Result<()> {
        let shift = (check::point("at", options.origin)? / self.cell_size()).round();
        let contents = Contents::of(bytes)?;
        let data = dot_vox::load_bytes(bytes).map_err(malformed)?;
        // The crate drops a chunk that it cannot read, which would renumber the rest.
        if (data.models.len(), data.scenes.len()) != (contents.models, contents.nodes) {
            return Err(malformed("a model or a scene node is damaged"));
        }
        let instances = instances(&data, &contents.node_of_id)?;
        if instances.iter().map(|(model, _)| model.voxels.len()).sum::<usize>() > MAX_VOXELS {
            return Err(too_large(format!("the scene has more than {MAX_VOXELS} voxels")));
        }

        let mut blocks = self.clone();
        for (model, frame) in instances {
            for voxel in &model.voxels {
                let own = DVec3::new(voxel.x.into(), voxel.y.into(), voxel.z.into());
                let centre = frame.turn * (own + 0.5 - pivot(model)) + frame.offset;
                let cell = DVec3::new(centre.x, centre.z, -centre.y) - 0.5 + shift;
                let surface = if options.has_surfaces { u16::from(voxel.i) + 1 } else { 0 };
                blocks.set(cell.as_ivec3(), Some(SurfaceId(surface)))?;
            }
        }
        *self = blocks;
        Ok(())
    }
}

fn malformed(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Malformed, cause, "save it again from MagicaVoxel")
}

fn too_large(cause: String) -> Error {
    Error::new(ErrorKind::TooLarge, cause, "split the scene up")
}

/// What a file's chunks say that it holds.
#[derive(Default)]
struct Contents {
    models: usize,
    nodes: usize,
    /// The crate keeps nodes in the file's order, without their ids.
    node_of_id: BTreeMap<u32, usize>,
}

impl Contents {
    /// Also refuses nested chunks, which the crate would follow to any depth.
    fn of(bytes: &[u8]) -> Result<Self> {
        if !bytes.starts_with(b"VOX ") || bytes.get(8..12) != Some(b"MAIN") {
            return Err(malformed("this is not a MagicaVoxel file"));
        }
        let cut_short = || malformed("the file is cut short");
        let mut rest = &bytes[8..];
        let [_, _, mut rest] = next_chunk(&mut rest).ok_or_else(cut_short)?;
        let mut contents = Self::default();
        while !rest.is_empty() {
            let [name, data, children] = next_chunk(&mut rest).ok_or_else(cut_short)?;
            match (name, data.first_chunk()) {
                _ if !children.is_empty() || !name.is_ascii() => {
                    return Err(malformed("a chunk is damaged"));
                }
                (b"XYZI", _) => contents.models += 1,
                (b"nTRN" | b"nGRP" | b"nSHP", id) => {
                    contents
                        .node_of_id
                        .extend(id.map(|id| (u32::from_le_bytes(*id), contents.nodes)));
                    contents.nodes += 1;
                }
                _ => {}
            }
        }
        Ok(contents)
    }
}

/// Its name, data and children.
fn next_chunk<'a>(bytes: &mut &'a [u8]) -> Option<[&'a [u8]; 3]> {
    let header = bytes.split_off(..12)?.as_chunks::<4>().0;
    let mut part = |index: usize| bytes.split_off(..u32::from_le_bytes(header[index]) as usize);
    Some([&header[0], part(1)?, part(2)?])
}

/// In voxels, with Z up. Every number in it is whole, so the arithmetic is exact.
#[derive(Clone, Copy)]
struct Frame {
    turn: DMat3,
    offset: DVec3,
}

impl Frame {
    const WORLD: Self = Self { turn: DMat3::IDENTITY, offset: DVec3::ZERO };

    fn then(self, keys: &Dict) -> Option<Self> {
        let turn =
            keys.get("_r").map_or(Some(DMat3::IDENTITY), |code| turn(code.trim().parse().ok()?))?;
        let numbers = keys.get("_t").map_or("0 0 0", String::as_str).split_whitespace();
        let numbers: Option<Vec<f64>> =
            numbers.map(|text| text.parse::<i32>().ok().map(f64::from)).collect();
        let offset = DVec3::from_array(numbers?.try_into().ok()?);
        Some(Self { turn: self.turn * turn, offset: self.offset + self.turn * offset })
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

fn instances<'a>(
    data: &'a DotVoxData,
    node_of_id: &BTreeMap<u32, usize>,
) -> Result<Vec<(&'a Model, Frame)>> {
    if data.scenes.is_empty() {
        // As the editor shows it: centred, and standing on the ground.
        let model = data.models.first().ok_or_else(|| malformed("the file has no model"))?;
        return Ok(vec![(model, Frame { offset: DVec3::Z * pivot(model), ..Frame::WORLD })]);
    }
    let is_hidden = |keys: &Dict| keys.get("_hidden").is_some_and(|value| value == "1");
    let (mut found, mut pending, mut visits) = (Vec::new(), vec![(0, Frame::WORLD)], 0);
    while let Some((id, frame)) = pending.pop() {
        visits += 1;
        if visits + pending.len() > MAX_NODE_VISITS {
            return Err(too_large(format!(
                "the scene has a cycle, or over {MAX_NODE_VISITS} nodes"
            )));
        }
        let damaged = |what: &str| malformed(format!("scene node {id} {what}"));
        match &data.scenes[*node_of_id.get(&id).ok_or_else(|| damaged("is missing"))?] {
            SceneNode::Transform { attributes, frames, child, layer_id } => {
                let layer = data.layers.get(*layer_id as usize);
                if !is_hidden(attributes) && !layer.is_some_and(|layer| layer.hidden()) {
                    let inner =
                        frames.first().map_or(Some(frame), |first| frame.then(&first.attributes));
                    pending.push((*child, inner.ok_or_else(|| damaged("has a bad transform"))?));
                }
            }
            SceneNode::Group { children, .. } => {
                pending.extend(children.iter().rev().map(|&child| (child, frame)));
            }
            SceneNode::Shape { models, .. } => {
                let model =
                    models.first().and_then(|first| data.models.get(first.model_id as usize));
                found.push((model.ok_or_else(|| damaged("has no model"))?, frame));
            }
        }
    }
    Ok(found)
}
