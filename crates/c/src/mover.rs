//! Lifts, doors and turntables.

use std::cell::RefCell;
use std::mem::MaybeUninit;

use surefoot::collision::{Mover, Path};

use crate::boundary::error::{Result, SfStatus, guarded, returning};
use crate::boundary::handles::{bits_of, id_of, stale};
use crate::boundary::pointers::{Loan, SfText, array, lending};
use crate::boundary::values::{SfPlacement, SfVec3};
use crate::level::{SfObjectOptions, SfShape, SfZone, removed};
use crate::world::SfWorld;

/// A mover of one world.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SfMoverId {
    /// 0 for none.
    pub bits: u64,
}

/// Where a mover is at a time.
#[repr(C)]
pub struct SfPathKey {
    /// Seconds.
    pub time: f64,
    /// Where.
    pub placement: SfPlacement,
}

/// How a mover behaves. All zeros have it stop for those that it would crush, and follow its path once.
#[repr(C)]
pub struct SfMoverOptions {
    /// `stop`, `reverse`, `go_on`; or null.
    pub on_crush: SfText,
    /// `once`, `loop`, `ping_pong`; or null.
    pub repeat: SfText,
    /// It comes to rest at each key.
    pub is_smooth: bool,
}

/// A shape that carries and pushes characters. It follows its path of `keys`; with none, it waits for orders.
/// `object` may be null.
///
/// # Safety
/// `keys` points to `key_count` items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_mover_add(
    world: SfWorld,
    shape: SfShape,
    object: Option<&SfObjectOptions>,
    options: SfMoverOptions,
    keys: *const SfPathKey,
    key_count: usize,
    mover: Option<&mut MaybeUninit<SfMoverId>>,
) -> SfStatus {
    returning(mover, || {
        let mut mover = Mover::new(shape.object(object)?).on_crush(options.on_crush.choice()?);
        let mut path = Path::new(options.repeat.choice()?);
        // SAFETY: by this function's contract.
        for key in unsafe { array(keys, key_count) }? {
            path = path.key(key.time, key.placement.position, key.placement.rotation);
        }
        if key_count > 0 {
            mover = mover.following(if options.is_smooth { path.smooth() } else { path })?;
        }
        world.change(|world| Ok(SfMoverId { bits: bits_of(world.add_mover(mover)) }))
    })
}

/// Lends the ids of all its movers. Those of a scenario are in the order of its file.
#[unsafe(no_mangle)]
pub extern "C" fn sf_world_movers(
    world: SfWorld,
    movers: Option<&mut MaybeUninit<*const SfMoverId>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    thread_local!(static LOAN: RefCell<Loan<SfMoverId>> = const { Loan::cell() });
    lending(&LOAN, movers, count, |loan| {
        world.read(|world| {
            loan.items.extend(world.movers().map(|(id, _)| SfMoverId { bits: bits_of(id) }));
            Ok(())
        })
    })
}

/// Takes it out again.
#[unsafe(no_mangle)]
pub extern "C" fn sf_mover_remove(world: SfWorld, mover: SfMoverId) -> SfStatus {
    guarded(|| world.change(|world| removed(world.remove_mover(id_of(mover.bits)), "mover")))
}

fn order(
    world: SfWorld,
    mover: SfMoverId,
    order: impl FnOnce(&mut Mover) -> Result<()>,
) -> SfStatus {
    guarded(|| {
        world.change(|it| order(it.mover_mut(id_of(mover.bits)).ok_or_else(|| stale("mover"))?))
    })
}

/// Has it go on at a `velocity` in m/s, and `spin` at radians a second about that axis.
#[unsafe(no_mangle)]
pub extern "C" fn sf_mover_set_velocity(
    world: SfWorld,
    mover: SfMoverId,
    velocity: SfVec3,
    spin: SfVec3,
) -> SfStatus {
    order(world, mover, |mover| Ok(mover.set_velocity(velocity, spin)?))
}

/// Has it reach a `target` in the next tick.
#[unsafe(no_mangle)]
pub extern "C" fn sf_mover_move_to(
    world: SfWorld,
    mover: SfMoverId,
    target: SfPlacement,
) -> SfStatus {
    order(world, mover, |mover| Ok(mover.move_to(target)?))
}

/// Sets its pace along its path: 0 holds it, and -1 sends it back.
#[unsafe(no_mangle)]
pub extern "C" fn sf_mover_set_rate(world: SfWorld, mover: SfMoverId, rate: f64) -> SfStatus {
    order(world, mover, |mover| Ok(mover.set_path_rate(rate)?))
}

/// Replaces the ladders and the water that it carries, in its own frame.
///
/// # Safety
/// `zones` points to `zone_count` items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sf_mover_set_zones(
    world: SfWorld,
    mover: SfMoverId,
    zones: *const SfZone,
    zone_count: usize,
) -> SfStatus {
    order(world, mover, |mover| {
        // SAFETY: by this function's contract.
        let zones = unsafe { array(zones, zone_count) }?;
        mover.set_zones(zones.iter().map(SfZone::zone).collect::<Result<Vec<_>>>()?);
        Ok(())
    })
}

/// Where to draw it, with `alpha` as for `sf_character_pose`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_mover_placement(
    world: SfWorld,
    mover: SfMoverId,
    alpha: f64,
    placement: Option<&mut MaybeUninit<SfPlacement>>,
) -> SfStatus {
    returning(placement, || {
        world.read(|world| {
            let mover = world.mover(id_of(mover.bits)).ok_or_else(|| stale("mover"))?;
            Ok(mover.interpolated_placement(alpha).into())
        })
    })
}
