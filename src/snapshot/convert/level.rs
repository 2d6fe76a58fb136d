//! The built-in level with the `serde` forms of it and its parts, movers and triggers.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use slotmap::{Key, SecondaryMap};

use super::Convert;
use crate::base::check::{self, ensure, refusal};
use crate::base::shared::Shared;
use crate::base::slots::{Slots, VERSION, bits_of};
use crate::collision::dynamic::mover::Drive;
use crate::collision::dynamic::trigger::Volume;
use crate::collision::level::blocks::chunk::{CELLS, CellRange, Chunk, SIDE, Surfaces};
use crate::collision::level::object::Form;
use crate::collision::shape::solid::Shape;
use crate::collision::{
    Blocks, Geometry, Layers, Level, Mesh, Mover, Object, Passage, Path, Placement, Solid,
    SurfaceId, Terrain, TerrainNode, Triangle, Trigger, Zone,
};
use crate::snapshot::{check_numbers, v3};
use crate::{Error, Result};

impl Level {
    fn save(&self) -> v3::Level {
        v3::Level {
            blocks: self.blocks.save(),
            terrain: self.terrain.save(),
            meshes: MeshTable::of(self.objects.values()).save(),
            objects: save_slots(self.objects.iter(), self.objects.free_ids(), Object::save),
            zones: Some(save_slots(self.zones.iter(), self.zones.free_ids(), Zone::save)),
            grips: self.grips.iter().map(|(&surface, &grip)| (SurfaceId(surface), grip)).collect(),
        }
    }

    fn from_saved(saved: v3::Level) -> Result<Self> {
        let meshes = MeshTable::load(saved.meshes)?;
        let objects = Slots::load(saved.objects, "object", |object| Object::load(object, &meshes))?;
        let zones = saved.zones.map(|zones| Slots::load(zones, "zone", Zone::load)).transpose()?;
        let mut level = Self {
            blocks: Blocks::from_saved(saved.blocks)?,
            terrain: Terrain::from_saved(saved.terrain)?,
            objects: Shared::new(objects.into()),
            zones: Shared::new(zones.unwrap_or_default().into()),
            grips: Shared::default(),
        };
        saved.grips.into_iter().try_for_each(|(surface, grip)| level.set_grip(surface, grip))?;
        Ok(level)
    }
}

macro_rules! serde_as_saved {
    ($($type:ident),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                self.save().serialize(to)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                Self::from_saved(v3::$type::deserialize(from)?).map_err(refusal)
            }
        }
    )*};
}

serde_as_saved!(Level, Blocks, Terrain, Mesh);

fn runs_of<T: Copy + PartialEq>(values: &[T]) -> v3::Runs<T> {
    v3::Runs(values.chunk_by(T::eq).map(|run| (run[0], run.len() as u16)).collect())
}

fn expand<T: Copy>(v3::Runs(runs): v3::Runs<T>, count: usize, field: &str) -> Result<Vec<T>> {
    ensure(runs.iter().map(|run| u64::from(run.1)).sum::<u64>() == count as u64, field)?;
    let repeat = |(value, times): (T, u16)| std::iter::repeat_n(value, times.into());
    Ok(runs.into_iter().flat_map(repeat).collect())
}

impl Chunk {
    fn save(&self) -> v3::Chunk {
        let surfaces = match &self.surfaces {
            Surfaces::Uniform(surface) => v3::Surfaces::Uniform(*surface),
            Surfaces::PerCell(surfaces) => v3::Surfaces::PerCell(runs_of(surfaces)),
        };
        v3::Chunk { columns: runs_of(self.columns.as_flattened()), surfaces }
    }

    fn load(saved: v3::Chunk) -> Result<Self> {
        let mut columns = [[0; SIDE]; SIDE];
        columns.as_flattened_mut().copy_from_slice(&expand(saved.columns, SIDE * SIDE, "columns")?);
        let surfaces = match saved.surfaces {
            v3::Surfaces::Uniform(surface) => Surfaces::Uniform(surface),
            v3::Surfaces::PerCell(runs) => {
                Surfaces::PerCell(expand(runs, CELLS, "surfaces")?.into())
            }
        };
        Ok(Self { columns, surfaces })
    }
}

impl Blocks {
    fn save(&self) -> v3::Blocks {
        let mut chunks: Vec<_> =
            self.chunks.iter().map(|(&key, chunk)| (key, chunk.save())).collect();
        chunks.sort_unstable_by_key(|entry| entry.0.to_array());
        let CellRange { min, max } = self.extent;
        v3::Blocks { cell_size: self.cell_size(), extent: v3::CellRange { min, max }, chunks }
    }

    fn from_saved(saved: v3::Blocks) -> Result<Self> {
        let v3::CellRange { min, max } = saved.extent;
        let chunks = saved.chunks.into_iter().map(|(key, chunk)| Ok((key, Chunk::load(chunk)?)));
        Self::with_cell_size(saved.cell_size)?.with_chunks(CellRange { min, max }, chunks)
    }
}

impl TerrainNode {
    fn save(&self) -> v3::TerrainNode {
        v3::TerrainNode { id: self.id(), heights: self.heights().map(Vec::from).collect() }
    }
}

impl Terrain {
    fn save(&self) -> v3::Terrain {
        v3::Terrain {
            origin: self.lattice.origin,
            tile: self.lattice.tile,
            surface: self.surface,
            nodes: self.nodes().into_iter().map(TerrainNode::save).collect(),
        }
    }

    fn from_saved(saved: v3::Terrain) -> Result<Self> {
        let mut terrain = Self::new(saved.origin, saved.tile)?.with_surface(saved.surface);
        for v3::TerrainNode { id, heights } in saved.nodes {
            let node = terrain.new_node(id, &heights)?;
            terrain.nodes.edit().insert(id, Shared::new(node));
        }
        Ok(terrain)
    }
}

/// Each mesh once, however many objects have it, by its hash.
#[derive(Default)]
pub(super) struct MeshTable(BTreeMap<u64, Mesh>);

impl MeshTable {
    pub fn of<'a>(objects: impl Iterator<Item = &'a Object>) -> Self {
        let mut table = Self::default();
        for object in objects {
            if let Form::Mesh(mesh) = &object.form {
                table.0.insert(mesh.state_hash(), mesh.clone());
            }
        }
        table
    }

    pub fn save(&self) -> v3::Meshes {
        let mut saved = BTreeMap::new();
        saved.extend(self.0.iter().map(|(&key, mesh)| (key, mesh.save())));
        v3::Meshes(saved)
    }

    pub fn load(saved: v3::Meshes) -> Result<Self> {
        let mut table = Self::default();
        for (key, mesh) in saved.0 {
            table.0.insert(key, Mesh::from_saved(mesh)?);
        }
        Ok(table)
    }
}

impl Mesh {
    fn save(&self) -> v3::Mesh {
        v3::Mesh { triangles: self.triangles().collect() }
    }

    fn from_saved(saved: v3::Mesh) -> Result<Self> {
        Self::of_corners(saved.triangles.as_flattened())
    }
}

impl Object {
    fn save(&self) -> v3::Object {
        let form = match &self.form {
            Form::Cuboid(bounds) => v3::Form::Cuboid(bounds.convert()),
            Form::Mesh(mesh) => v3::Form::Mesh(mesh.state_hash()),
        };
        v3::Object {
            form,
            surface: self.surface,
            placement: self.placement().convert(),
            one_way: self.passage.is_one_way,
            mask: Some(self.passage.mask).filter(|&mask| mask != Layers::ALL),
            conveyor: self.conveyor,
        }
    }

    fn load(saved: v3::Object, meshes: &MeshTable) -> Result<Self> {
        let missing = || Error::invalid("its mesh is missing", "use another copy");
        let mut object = match saved.form {
            v3::Form::Cuboid(bounds) => Self::cuboid(bounds.min, bounds.max)?,
            v3::Form::Mesh(key) => meshes.0.get(&key).ok_or_else(missing)?.clone().into(),
        };
        object.set_placement(check_placement(saved.placement)?);
        object.passage =
            Passage { mask: saved.mask.unwrap_or(Layers::ALL), is_one_way: saved.one_way };
        object.with_surface(saved.surface).with_conveyor(saved.conveyor)
    }
}

/// Unlike a user's it is not normalised, which could change its last bits.
fn check_placement(placement: v3::Placement) -> Result<Placement> {
    check_numbers(&placement)?;
    ensure(placement.rotation.is_normalized(), "rotation").map(|()| placement.convert())
}

impl Zone {
    fn save(&self) -> v3::Zone {
        let Self { kind, shape, direction, rung_spacing, placement, .. } = *self;
        let (kind, shape, placement) = (kind.convert(), shape.convert(), placement.convert());
        v3::Zone { kind, shape, direction, rung_spacing, placement }
    }

    fn load(saved: v3::Zone) -> Result<Self> {
        let zone = Self::new(saved.kind.convert(), saved.shape.min, saved.shape.max)?
            .with_direction(saved.direction)?
            .with_rung_spacing(saved.rung_spacing)?;
        Ok(Self { placement: check_placement(saved.placement)?, ..zone })
    }
}

impl Mover {
    pub(super) fn save(&self) -> v3::Mover {
        let Self { name, object, zones, drive, on_crush, previous, elapsed } = self.clone();
        let drive = match drive {
            Drive::Velocity { linear, spin } => v3::Drive::Velocity { linear, spin },
            Drive::Path { path, time, rate, .. } => {
                v3::Drive::Path { path: path.convert(), time, rate }
            }
            Drive::Target(target) => v3::Drive::Target(target.convert()),
        };
        let zones = zones.iter().map(Zone::save).collect();
        let (on_crush, previous) = (on_crush.convert(), previous.convert());
        v3::Mover { name, object: object.save(), drive, on_crush, previous, elapsed, zones }
    }

    pub(super) fn load(saved: v3::Mover, meshes: &MeshTable) -> Result<Self> {
        check_numbers(&saved)?;
        let drive = match saved.drive {
            v3::Drive::Velocity { linear, spin } => {
                check::velocity("linear", &linear.to_array())?;
                check::velocity("spin", &spin.to_array())?;
                Drive::Velocity { linear, spin }
            }
            v3::Drive::Path { path, time, rate } => {
                let path: Path = path.convert();
                path.check()?;
                Drive::Path { top_speeds: path.top_speeds(), path: path.into(), time, rate }
            }
            v3::Drive::Target(target) => Drive::Target(check_placement(target)?),
        };
        Ok(Self {
            name: saved.name,
            object: Object::load(saved.object, meshes)?,
            zones: saved.zones.into_iter().map(Zone::load).collect::<Result<_>>()?,
            drive,
            on_crush: saved.on_crush.convert(),
            previous: check_placement(saved.previous)?,
            elapsed: check::time_step(saved.elapsed)?,
        })
    }
}

impl Trigger {
    pub(super) fn save(&self) -> v3::Trigger {
        let volume = match self.volume {
            Volume::Cuboid(solid) => v3::Volume::Solid(match solid.shape {
                Shape::Cuboid(bounds) => v3::Shape::Cuboid(bounds.convert()),
                Shape::Turned(frame) => v3::Shape::Turned(frame),
                Shape::Triangle(triangle) => v3::Shape::Triangle(triangle.corners),
            }),
            Volume::Sphere(center, radius) => v3::Volume::Sphere { center, radius },
        };
        v3::Trigger { name: self.name.clone(), volume, mask: self.mask }
    }

    pub(super) fn load(saved: v3::Trigger) -> Result<Self> {
        check_numbers(&saved)?;
        let volume = match saved.volume {
            v3::Volume::Solid(shape) => Volume::Cuboid(Solid::of(match shape {
                v3::Shape::Cuboid(bounds) => Shape::Cuboid(bounds.convert()),
                v3::Shape::Turned(frame) => Shape::Turned(frame),
                v3::Shape::Triangle(corners) => Shape::Triangle(Triangle::new(corners)),
            })),
            v3::Volume::Sphere { center, radius } => Volume::Sphere(center, radius),
        };
        let trigger = Self { name: saved.name, volume, mask: saved.mask };
        ensure(trigger.bounds().size().min_element() >= 0.0, "volume").map(|()| trigger)
    }
}

pub(super) fn save_slots<'a, K, V: 'a, T>(
    entries: impl Iterator<Item = (K, &'a V)>,
    free: Vec<K>,
    mut save: impl FnMut(&'a V) -> T,
) -> v3::Slots<K, T> {
    v3::Slots { entries: entries.map(|(id, value)| (id, save(value))).collect(), free }
}

impl<K: Key, V> Slots<K, V> {
    /// An error names the entry as `what` and its number.
    pub(super) fn load<T>(
        saved: v3::Slots<K, T>,
        what: &str,
        mut load: impl FnMut(T) -> Result<V>,
    ) -> Result<Self> {
        let ids = saved.entries.iter().map(|entry| entry.0).chain(saved.free.iter().copied());
        let mut numbers: Vec<u64> = ids.map(|id| bits_of(id) % VERSION).collect();
        numbers.sort_unstable();
        ensure(numbers.iter().zip(1..).all(|(&number, desired)| number == desired), "idx")?;

        let mut values = SecondaryMap::new();
        for (id, entry) in saved.entries {
            let place = || format!("{what} {}", bits_of(id) % VERSION);
            values.insert(id, load(entry).map_err(|error| error.within(place()))?);
        }
        Ok(Self { values, free: saved.free })
    }
}
