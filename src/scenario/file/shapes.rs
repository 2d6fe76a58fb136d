//! The keys that objects, movers and triggers share.

use std::path::{Path, PathBuf};

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::base::check;
use crate::collision::{Layers, Mesh, Object, Placement, SurfaceId};
use crate::scenario::limits;
use crate::toml_file::Table;
use crate::{Error, LoadOptions, Result};

pub(super) const PLACEMENT_KEYS: &[&str] = &["at", "rotation"];
pub(super) const OBJECT_KEYS: &[&str] = &[
    "min",
    "max",
    "vertices",
    "triangles",
    "file",
    "scale",
    "surface",
    "at",
    "rotation",
    "one_way",
    "conveyor",
    "mask",
];

pub(super) fn surface(table: &Table) -> Result<SurfaceId> {
    Ok(table.get("surface")?.map(SurfaceId).unwrap_or_default())
}

/// Zero if it is not there.
pub(super) fn vector(table: &Table, key: &str) -> Result<DVec3> {
    Ok(table.get::<[f64; 3]>(key)?.map(Into::into).unwrap_or_default())
}

/// A rotation vector, from degrees to radians.
pub(super) fn angles(table: &Table, key: &'static str) -> Result<DVec3> {
    let degrees = vector(table, key)?;
    // Checked as written, so that an error does not quote radians.
    for part in degrees.to_array() {
        table.read(|| check::in_range(key, part, -5e5..=5e5))?;
    }
    Ok(degrees.map(f64::to_radians))
}

pub(super) fn placement(table: &Table) -> Result<Placement> {
    Ok(Placement::turned(vector(table, "at")?, angles(table, "rotation")?))
}

pub(super) fn corners(table: &Table) -> Result<[DVec3; 2]> {
    Ok([table.require::<[f64; 3]>("min")?.into(), table.require::<[f64; 3]>("max")?.into()])
}

/// Which one of several groups of keys a table uses.
pub(super) fn one_of(table: &Table, groups: &[&[&str]], cure: &str) -> Result<usize> {
    let first_key =
        |group: &&[&str]| group.iter().find(|key| table.has(key)).map(|key| key.to_string());
    let mut used =
        groups.iter().map(first_key).enumerate().filter_map(|(at, key)| Some((at, key?)));
    match (used.next(), used.next()) {
        (Some((index, _)), None) => Ok(index),
        (Some((_, a)), Some((_, b))) => {
            Err(Error::invalid(format!("`{a}` and `{b}` do not go together"), cure).for_key(&b))
        }
        _ => Err(Error::invalid("the table is incomplete", cure)),
    }
}

/// A box, a list of triangles or a glTF file, where the table puts it.
pub(super) fn object(table: &Table, meshes: &mut MeshFiles) -> Result<Object> {
    let groups: [&[&str]; 3] = [&["min", "max"], &["vertices", "triangles"], &["file"]];
    let cure = "give `min` and `max`, or `vertices` and `triangles`, or `file`";
    let scale = table.get("scale")?;
    let object = match (one_of(table, &groups, cure)?, table.path("file")?) {
        (0, _) => {
            let [min, max] = corners(table)?.map(|corner| corner * scale.unwrap_or(1.0));
            Object::cuboid(min, max)?
        }
        (_, Some(path)) => meshes.get(&path, scale, table.options())?.into(),
        (_, None) => {
            let vertices: Vec<[f64; 3]> = table.require("vertices")?;
            let triangles: Vec<[u32; 3]> = table.require("triangles")?;
            let mesh = Mesh::new(&vertices, &triangles)?;
            scale.map_or(Ok(mesh.clone()), |scale| mesh.scaled(scale))?.into()
        }
    };
    let object = if table.get("one_way")? == Some(true) { object.one_way() } else { object };
    (object.with_mask(table.get("mask")?.unwrap_or(Layers::ALL)))
        .with_conveyor(vector(table, "conveyor")?)?
        .with_surface(surface(table)?)
        .placed(placement(table)?)
}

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
