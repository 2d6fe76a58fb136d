//! The triangles of one mesh primitive.

use glam::Vec3;
use gltf::json::Index;
use gltf::json::accessor::Accessor;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use super::container::{item, malformed, valid};
use super::document::Document;
use crate::Result;

pub(super) struct Triangles {
    pub positions: Vec<Vec3>,
    pub indices: Vec<[u32; 3]>,
}

pub(super) fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Checked::Valid(semantic)).copied()
}

/// The extension that holds a primitive's data, if it is compressed with Draco.
pub(super) fn draco(primitive: &Primitive) -> Option<&serde_json::Value> {
    primitive.extensions.as_ref()?.others.get("KHR_draco_mesh_compression")
}

/// `None` for points and lines, and for positions that only an extension such as Draco holds.
pub(super) fn read(document: &Document, primitive: &Primitive) -> Result<Option<Triangles>> {
    let Some(positions) = attribute(primitive, Semantic::Positions) else { return Ok(None) };
    let accessor = item(&document.json.accessors, positions, "accessors")?;
    if accessor.buffer_view.is_none() && accessor.sparse.is_none() {
        return Ok(None);
    }
    let positions: Vec<Vec3> = document.floats(positions)?.into_iter().map(Vec3::from).collect();
    let corners = match primitive.indices {
        Some(indices) => document.integers::<1>(indices)?.into_flattened(),
        None => (0..positions.len() as u32).collect(),
    };
    if let Some(corner) = corners.iter().find(|&&corner| corner as usize >= positions.len()) {
        let count = positions.len();
        return Err(malformed(format!("index {corner} is past the {count} vertices")));
    }
    // A part that is used many times costs this much each time, however small it is.
    document.reserve(corners.len() as u64 + 64, 12)?;
    let indices = match valid(&primitive.mode, "mode")? {
        Mode::Triangles => corners.as_chunks().0.to_vec(),
        Mode::TriangleStrip => (corners.windows(3).enumerate())
            .map(|(index, c)| if index % 2 == 0 { [c[0], c[1], c[2]] } else { [c[0], c[2], c[1]] })
            .collect(),
        Mode::TriangleFan => corners.windows(2).skip(1).map(|c| [c[0], c[1], corners[0]]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => return Ok(None),
    };
    Ok(Some(Triangles { positions, indices }))
}
