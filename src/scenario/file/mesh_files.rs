//! The mesh files that a scenario places.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::collision::Mesh;
use crate::scenario::limits;
use crate::{LoadOptions, Result};

/// Reads each file once, and keeps one mesh for each scale, however often it is placed.
#[derive(Default)]
pub(super) struct MeshFiles {
    meshes: FxHashMap<(PathBuf, Option<u64>), Mesh>,
    triangles: usize,
}

impl MeshFiles {
    pub fn get(&mut self, path: &Path, scale: Option<f64>, options: &LoadOptions) -> Result<Mesh> {
        let key = (path.to_owned(), scale.map(f64::to_bits));
        if let Some(mesh) = self.meshes.get(&key) {
            return Ok(mesh.clone());
        }
        limits::check_triangles(self.triangles)?;
        let mesh = match scale {
            Some(scale) => self.get(path, None, options)?.scaled(scale)?,
            None => Mesh::load_with(path, options)?,
        };
        self.triangles += mesh.triangles().len();
        self.meshes.insert(key, mesh.clone());
        Ok(mesh)
    }
}
