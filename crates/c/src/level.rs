//! What stays in place: solid objects, terrain, ladders, water and triggers.

use std::mem::MaybeUninit;

use surefoot::collision::{Layers, Mesh, Object, SurfaceId, Terrain, Trigger, Zone};

use crate::boundary::error::{Error, Result, SfStatus, guarded, returning};
use crate::boundary::files::{self, SfFile};
use crate::boundary::handles::{Handle, bits_of, handle, id_of, stale};
use crate::boundary::pointers::{SfText, array};
use crate::boundary::values::{SfBox, SfPlacement, SfVec3};
use crate::world::SfWorld;

/// A box, a bar or a mesh, for any number of objects and movers to share.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SfShape {
    /// 0 for none.
    pub bits: u64,
}

handle!(SfShape, Object, "shape");

/// An object of one world.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SfObjectId {
    /// 0 for none.
    pub bits: u64,
}

/// A ladder or a body of water of one world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SfZoneId {
    /// 0 for none.
    pub bits: u64,
}

/// A trigger of one world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SfTriggerId {
    /// 0 for none.
    pub bits: u64,
}

/// Where a shape is put, and what it is like there. All zeros make it plainly solid, where it was made.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SfObjectOptions {
    /// Where it is.
    pub placement: SfPlacement,
    /// The m/s at which it carries those who stand on it, in its own frame.
    pub conveyor: SfVec3,
    /// The collision layers that it stops, a bit for each; 0 stands for all.
    pub mask: u32,
    /// A number of the game's own, which casts report.
    pub surface: u16,
    /// It is only a floor, which is jumped through from below.
    pub is_one_way: bool,
}

impl SfShape {
    pub(crate) fn object(self, options: Option<&SfObjectOptions>) -> Result<Object> {
        let options = options.copied().unwrap_or_default();
        let mut object = Object::clone(&*self.get()?)
            .placed(options.placement)?
            .with_surface(SurfaceId(options.surface))
            .with_conveyor(options.conveyor)?;
        if options.mask != 0 {
            object = object.with_mask(Layers::from_bits(options.mask));
        }
        Ok(if options.is_one_way { object.one_way() } else { object })
    }
}

/// A ladder, or a body of water. All zeros will do for its `placement` and its `facing`.
#[repr(C)]
pub struct SfZone {
    /// `ladder` or `water`.
    pub kind: SfText,
    /// What it fills, in its own frame.
    pub bounds: SfBox,
    /// Where that frame is.
    pub placement: SfPlacement,
    /// For a ladder, the yaw of one who climbs it.
    pub facing: f64,
}

impl SfZone {
    pub(crate) fn zone(&self) -> Result<Zone> {
        let SfBox { min, max } = self.bounds;
        let zone = match self.kind.read()? {
            "ladder" => Zone::ladder(min, max, self.facing)?,
            "water" => Zone::water(min, max)?,
            other => {
                let message = format!(r#"no kind of zone is {other:?}; use "ladder" or "water""#);
                return Err(Error::new(SfStatus::UnknownName, message));
            }
        };
        Ok(zone.placed(self.placement)?)
    }
}

/// A solid box.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_box(
    bounds: SfBox,
    shape: Option<&mut MaybeUninit<SfShape>>,
) -> SfStatus {
    returning(shape, || Ok(SfShape::new(Object::cuboid(bounds.min, bounds.max)?)))
}

/// A bar to hang from, so many metres thick.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_bar(
    from: SfVec3,
    to: SfVec3,
    thickness: f64,
    shape: Option<&mut MaybeUninit<SfShape>>,
) -> SfStatus {
    returning(shape, || Ok(SfShape::new(Object::bar(from, to, thickness)?)))
}

/// Any triangles, solid from either side. Each has three `indices` into the `vertices`.
///
/// # Safety
/// `vertices` points to `vertex_count` items, and `indices` to `index_count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_shape_mesh(
    vertices: *const SfVec3,
    vertex_count: usize,
    indices: *const u32,
    index_count: usize,
    shape: Option<&mut MaybeUninit<SfShape>>,
) -> SfStatus {
    returning(shape, || {
        // SAFETY: by this function's contract.
        let (vertices, indices) =
            unsafe { (array(vertices, vertex_count)?, array(indices, index_count)?) };
        let (triangles, []) = indices.as_chunks() else {
            return Err(Error::invalid(format!(
                "there are {index_count} indices; give three for each triangle"
            )));
        };
        Ok(SfShape::new(Mesh::new(vertices, triangles)?.into()))
    })
}

/// All the triangles of a glTF or FBX file, which is read as by `sf_def_load`.
///
/// # Safety
/// `files` points to `file_count` items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_shape_load(
    path: SfText,
    files: *const SfFile,
    file_count: usize,
    shape: Option<&mut MaybeUninit<SfShape>>,
) -> SfStatus {
    returning(shape, || {
        // SAFETY: by this function's contract.
        let options = unsafe { files::options(files, file_count) }?;
        Ok(SfShape::new(Mesh::load_with(path.read()?, &options)?.into()))
    })
}

/// Its objects and movers live on.
#[unsafe(no_mangle)]
pub extern "C" fn sf_shape_free(shape: SfShape) -> SfStatus {
    shape.free()
}

/// Puts a shape in the level. `options` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn sf_object_add(
    world: SfWorld,
    shape: SfShape,
    options: Option<&SfObjectOptions>,
    object: Option<&mut MaybeUninit<SfObjectId>>,
) -> SfStatus {
    returning(object, || {
        let object = shape.object(options)?;
        world.change(|world| Ok(SfObjectId { bits: bits_of(world.level_mut().add_object(object)) }))
    })
}

/// Takes it out again.
#[unsafe(no_mangle)]
pub extern "C" fn sf_object_remove(world: SfWorld, object: SfObjectId) -> SfStatus {
    guarded(|| {
        world.change(|it| removed(it.level_mut().remove_object(id_of(object.bits)), "object"))
    })
}

pub(crate) fn removed<T>(thing: Option<T>, noun: &str) -> Result<()> {
    thing.map(drop).ok_or_else(|| stale(noun))
}

/// Replaces its terrain. The `heights` are metres over the `origin`, at the corners of tiles that are `tile`
/// metres square. They come in rows of so many `columns` along X, and the rows follow each other along Z.
///
/// # Safety
/// `heights` points to `height_count` items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_world_set_terrain(
    world: SfWorld,
    origin: SfVec3,
    tile: f64,
    heights: *const f64,
    height_count: usize,
    columns: usize,
) -> SfStatus {
    guarded(|| {
        // SAFETY: by this function's contract.
        let heights = unsafe { array(heights, height_count) }?;
        let rows = Vec::from_iter(heights.chunks(columns.max(1)));
        let terrain = Terrain::from_heights(origin, tile, &rows)?;
        world.change(|world| {
            *world.level_mut().terrain_mut() = terrain;
            Ok(())
        })
    })
}

/// Sets how well feet hold on a `surface`: 1 is as usual, and ice has about 0.1.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_set_grip(world: SfWorld, surface: u16, grip: f64) -> SfStatus {
    guarded(|| world.change(|world| Ok(world.level_mut().set_grip(SurfaceId(surface), grip)?)))
}

/// Puts a ladder or water in the level.
#[unsafe(no_mangle)]
pub extern "C" fn sf_zone_add(
    world: SfWorld,
    zone: SfZone,
    id: Option<&mut MaybeUninit<SfZoneId>>,
) -> SfStatus {
    returning(id, || {
        let zone = zone.zone()?;
        world.change(|world| Ok(SfZoneId { bits: bits_of(world.level_mut().add_zone(zone)) }))
    })
}

/// Takes it out again.
#[unsafe(no_mangle)]
pub extern "C" fn sf_zone_remove(world: SfWorld, zone: SfZoneId) -> SfStatus {
    guarded(|| world.change(|it| removed(it.level_mut().remove_zone(id_of(zone.bits)), "zone")))
}

fn add_trigger(world: SfWorld, trigger: Trigger, mask: u32) -> Result<SfTriggerId> {
    let trigger = if mask == 0 { trigger } else { trigger.with_mask(Layers::from_bits(mask)) };
    world.change(|world| Ok(SfTriggerId { bits: bits_of(world.add_trigger(trigger)) }))
}

/// A box that sends an event when a core on the layers of a `mask` enters or leaves it. 0 stands for all.
#[unsafe(no_mangle)]
pub extern "C" fn sf_trigger_add_box(
    world: SfWorld,
    bounds: SfBox,
    placement: SfPlacement,
    mask: u32,
    trigger: Option<&mut MaybeUninit<SfTriggerId>>,
) -> SfStatus {
    returning(trigger, || {
        add_trigger(world, Trigger::cuboid(bounds.min, bounds.max)?.placed(placement)?, mask)
    })
}

/// The same for a sphere.
#[unsafe(no_mangle)]
pub extern "C" fn sf_trigger_add_sphere(
    world: SfWorld,
    center: SfVec3,
    radius: f64,
    mask: u32,
    trigger: Option<&mut MaybeUninit<SfTriggerId>>,
) -> SfStatus {
    returning(trigger, || add_trigger(world, Trigger::sphere(center, radius)?, mask))
}

/// Those who are in it leave it.
#[unsafe(no_mangle)]
pub extern "C" fn sf_trigger_remove(world: SfWorld, trigger: SfTriggerId) -> SfStatus {
    guarded(|| world.change(|world| removed(world.remove_trigger(id_of(trigger.bits)), "trigger")))
}
