//! The triangles of a primitive that is compressed with Draco.

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use glam::Vec3;
use gltf::json::Index;
use serde_json::Value;

use super::container::malformed;
use super::document::Document;
use super::primitive::Triangles;
use crate::{Error, ErrorKind, Result};

/// Of one primitive. A few bytes can stand for any number.
const MAX_TRIANGLES: u64 = 1 << 21;
const MAX_ATTRIBUTE_BYTES: u64 = 1 << 28;

/// `extension` is the primitive's `KHR_draco_mesh_compression`.
pub(super) fn read(document: &Document, extension: &Value) -> Result<Triangles> {
    let index = |value: &Value, what: &str| {
        let index = value.as_u64().and_then(|index| u32::try_from(index).ok());
        index.ok_or_else(|| malformed(format!("its Draco extension has no `{what}`")))
    };
    let (bytes, _) = document.view(Index::new(index(&extension["bufferView"], "bufferView")?))?;
    let mesh = decode(bytes)?;
    let attribute = mesh
        .attribute_by_unique_id(index(&extension["attributes"]["POSITION"], "POSITION")?)
        .filter(|attribute| attribute.num_components() == 3)
        .ok_or_else(|| malformed("its Draco data has no positions"))?;
    document.reserve((mesh.num_points() + mesh.num_faces()) as u64 + 64, 48)?;
    let numbers = attribute.read_f32s(mesh.num_points(), 3);
    let positions: Vec<Vec3> = numbers.as_chunks().0.iter().copied().map(Vec3::from).collect();
    let indices: Vec<_> = mesh.faces().iter().map(|face| face.map(|point| point.0)).collect();
    if indices.as_flattened().iter().any(|&corner| corner as usize >= positions.len()) {
        return Err(malformed("its Draco data has an index past its vertices"));
    }
    Ok(Triangles { positions, indices })
}

fn decode(bytes: &[u8]) -> Result<draco_core::Mesh> {
    let limits = DecodeLimits::default()
        .with_max_faces(MAX_TRIANGLES)
        .with_max_points(3 * MAX_TRIANGLES)
        .with_max_decoded_bytes(MAX_ATTRIBUTE_BYTES);
    let mut mesh = draco_core::Mesh::new();
    match MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh) {
        Ok(()) => Ok(mesh),
        Err(error) if error.kind() == draco_core::ErrorKind::LimitExceeded => {
            let cause = format!("its Draco data is too large: {error}");
            Err(Error::new(ErrorKind::TooLarge, cause, "split the mesh, or export a simpler one"))
        }
        Err(error) => Err(malformed(format!("its Draco data is damaged: {error}"))),
    }
}
