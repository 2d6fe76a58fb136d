//! Rays and shapes, against the level and the bones of characters.

use std::cell::RefCell;
use std::mem::MaybeUninit;

use surefoot::collision::{Layers, Owner};
use surefoot::world::{Impact, Targets};

use crate::boundary::error::{SfStatus, returning};
use crate::boundary::handles::bits_of;
use crate::boundary::pointers::{Loan, lending};
use crate::boundary::values::{SfBox, SfVec3, index_or_none};
use crate::character::SfCharacterId;
use crate::level::SfObjectId;
use crate::mover::SfMoverId;
use crate::world::SfWorld;

/// What a cast can hit. All zeros stand for everything.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SfTargets {
    /// A character that it goes through, such as the one who shoots.
    pub except: SfCharacterId,
    /// The layers of the characters that it goes through, a bit for each. With all bits set, it hits none.
    pub ignored_layers: u32,
    /// It goes through the level and its movers.
    pub ignores_scenery: bool,
}

impl From<SfTargets> for Targets {
    fn from(targets: SfTargets) -> Self {
        let all = if targets.ignores_scenery { Self::CHARACTERS } else { Self::ALL };
        all.on_layers(Layers::from_bits(!targets.ignored_layers)).except(targets.except.into())
    }
}

/// What a cast met first. If none of its ids is set, that is the terrain or the blocks.
#[repr(C)]
#[derive(Default)]
pub struct SfImpact {
    /// Whether it met anything. If not, only `fraction` is set.
    pub is_hit: bool,
    /// The share of the motion that is free, from 0 to 1.
    pub fraction: f64,
    /// Where the ray ended, or where the box's centre is.
    pub point: SfVec3,
    /// A unit vector out of what was hit.
    pub normal: SfVec3,
    /// The object that was hit.
    pub object: SfObjectId,
    /// Or the mover.
    pub mover: SfMoverId,
    /// Or the character.
    pub character: SfCharacterId,
    /// The index of its bone, or -1.
    pub joint: i32,
    /// The surface that was hit.
    pub surface: u16,
}

impl From<Option<Impact>> for SfImpact {
    fn from(impact: Option<Impact>) -> Self {
        let Some(impact) = impact else {
            return Self { fraction: 1.0, joint: -1, ..Self::default() };
        };
        let mut own = Self {
            is_hit: true,
            fraction: impact.fraction,
            point: impact.point.into(),
            normal: impact.normal.into(),
            joint: index_or_none(impact.bone.map(|bone| bone.index())),
            surface: impact.surface.0,
            ..Self::default()
        };
        match impact.owner {
            Owner::Object(id) => own.object.bits = bits_of(id),
            Owner::Mover(id) => own.mover.bits = bits_of(id),
            Owner::Character(id) => own.character = id.into(),
            _ => {}
        }
        own
    }
}

/// A bone that a volume touches.
#[repr(C)]
pub struct SfBoneHit {
    /// Whose it is.
    pub character: SfCharacterId,
    /// Its index.
    pub joint: i32,
    /// The point of it that is nearest the volume's centre.
    pub point: SfVec3,
}

/// The first thing from `origin` to `origin + motion`. It can pass between a character's legs.
#[unsafe(no_mangle)]
pub extern "C" fn sf_cast_ray(
    world: SfWorld,
    origin: SfVec3,
    motion: SfVec3,
    targets: SfTargets,
    impact: Option<&mut MaybeUninit<SfImpact>>,
) -> SfStatus {
    returning(impact, || world.read(|it| Ok(it.cast_ray(origin, motion, targets.into())?.into())))
}

/// The first thing that a moving box meets.
#[unsafe(no_mangle)]
pub extern "C" fn sf_cast_box(
    world: SfWorld,
    bounds: SfBox,
    motion: SfVec3,
    targets: SfTargets,
    impact: Option<&mut MaybeUninit<SfImpact>>,
) -> SfStatus {
    returning(impact, || {
        world.read(|it| Ok(it.cast_box(&bounds.into(), motion, targets.into())?.into()))
    })
}

/// Lends the bones that a sphere touches, nearest first.
#[unsafe(no_mangle)]
pub extern "C" fn sf_bones_in_sphere(
    world: SfWorld,
    center: SfVec3,
    radius: f64,
    targets: SfTargets,
    hits: Option<&mut MaybeUninit<*const SfBoneHit>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    thread_local!(static LOAN: RefCell<Loan<SfBoneHit>> = const { Loan::cell() });
    lending(&LOAN, hits, count, |loan| {
        for hit in world.read(|it| Ok(it.bones_in_sphere(center, radius, targets.into())?))? {
            let (character, point) = (hit.character.into(), hit.point.into());
            loan.items.push(SfBoneHit { character, joint: hit.bone.index() as i32, point });
        }
        Ok(())
    })
}
