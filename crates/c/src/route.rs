//! Ways through a level, and those who follow them. A world keeps what it has learnt of its level for each kind.

use std::cell::RefCell;
use std::mem::MaybeUninit;
use std::sync::Mutex;

use surefoot::route::{Follower, Status};

use crate::boundary::error::{Error, SfStatus, guarded, returning};
use crate::boundary::handles::{self, Handle, handle, stale};
use crate::boundary::pointers::{Loan, SfText, lending};
use crate::boundary::values::SfVec3;
use crate::character::SfCharacterId;
use crate::def::SfDef;
use crate::world::{Game, SfWorld};

/// Steers one character to a goal. It is no part of a snapshot: to roll it back, keep a clone beside that.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SfFollower {
    /// 0 for none.
    pub bits: u64,
}

handle!(SfFollower, Mutex<Follower>, "follower");

/// How a follower is getting on.
#[repr(C)]
pub enum SfProgress {
    /// It is on its way.
    Going,
    /// It has stopped at its goal.
    Arrived,
    /// It has found no way there.
    NoRoute,
}

/// A corner of a route.
#[repr(C)]
pub struct SfWaypoint {
    /// Where its feet are.
    pub position: SfVec3,
    /// The stance that gets it there.
    pub stance: SfText,
    /// The move that does, such as `walk` or `jump`.
    pub reached_by: SfText,
}

/// Lends the waypoints of a route that a kind of character can take, or fails with `SF_STATUS_NO_ROUTE`.
#[unsafe(no_mangle)]
pub extern "C" fn sf_route_find(
    world: SfWorld,
    def: SfDef,
    from: SfVec3,
    to: SfVec3,
    waypoints: Option<&mut MaybeUninit<*const SfWaypoint>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> SfStatus {
    thread_local!(static LOAN: RefCell<Loan<SfWaypoint>> = const { Loan::cell() });
    lending(&LOAN, waypoints, count, |loan| {
        let def = def.get()?;
        let route = handles::with(world, |Game { driver, navigators }| {
            let route = navigators.of(&def).route(driver.world(), from, to);
            route.map_err(|reason| Error::new(SfStatus::NoRoute, reason))
        })?;
        for waypoint in route.waypoints() {
            loan.items.push(SfWaypoint {
                position: waypoint.position.into(),
                stance: loan.texts.add(def.stance_name(waypoint.stance)),
                reached_by: loan.texts.add(waypoint.reached_by.as_str()),
            });
        }
        Ok(())
    })
}

/// One who goes at a `speed` in m/s; 0 stands for the character's own.
#[unsafe(no_mangle)]
pub extern "C" fn sf_follower_new(
    goal: SfVec3,
    speed: f64,
    follower: Option<&mut MaybeUninit<SfFollower>>,
) -> SfStatus {
    returning(follower, || {
        let follower = Follower::new(goal);
        let follower = if speed == 0.0 { follower } else { follower.at_speed(speed)? };
        Ok(SfFollower::new(Mutex::new(follower)))
    })
}

/// Another, which is as far on its way.
#[unsafe(no_mangle)]
pub extern "C" fn sf_follower_clone(
    follower: SfFollower,
    clone: Option<&mut MaybeUninit<SfFollower>>,
) -> SfStatus {
    returning(clone, || handles::with(follower, |it| Ok(SfFollower::new(Mutex::new(it.clone())))))
}

/// Its character keeps the last input that it was given.
#[unsafe(no_mangle)]
pub extern "C" fn sf_follower_free(follower: SfFollower) -> SfStatus {
    follower.free()
}

/// This may be done in every tick, to chase something.
#[unsafe(no_mangle)]
pub extern "C" fn sf_follower_set_goal(follower: SfFollower, goal: SfVec3) -> SfStatus {
    guarded(|| {
        handles::with(follower, |follower| {
            follower.set_goal(goal);
            Ok(())
        })
    })
}

/// Gives a character its input for the next tick, of `dt` seconds.
#[unsafe(no_mangle)]
pub extern "C" fn sf_follower_steer(
    follower: SfFollower,
    world: SfWorld,
    character: SfCharacterId,
    dt: f64,
    progress: Option<&mut MaybeUninit<SfProgress>>,
) -> SfStatus {
    let steer = |follower: &mut Follower, Game { driver, navigators }: &mut Game| {
        let (world, id) = (driver.world_mut()?, character.into());
        let def = world.character(id).ok_or_else(|| stale("character"))?.def();
        let input = follower.steer(navigators.of(def), world, id, dt);
        world[id].apply(&input)?;
        Ok(match follower.status() {
            Status::Going => SfProgress::Going,
            Status::Arrived => SfProgress::Arrived,
            _ => SfProgress::NoRoute,
        })
    };
    returning(progress, || {
        handles::with(follower, |it| handles::with(world, |game| steer(it, game)))
    })
}

/// Stops its character on the way, and gives that back the stance that it had.
#[unsafe(no_mangle)]
pub extern "C" fn sf_follower_stop(
    follower: SfFollower,
    world: SfWorld,
    character: SfCharacterId,
) -> SfStatus {
    guarded(|| {
        handles::with(follower, |follower| {
            world.change_character(character, |it| Ok(it.apply(&follower.stop()).map(drop)?))
        })
    })
}
