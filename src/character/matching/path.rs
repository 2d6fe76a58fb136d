//! Where a character will be in the next second: by its wish or its route, and as far as walls let it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::capture::Capture;
use super::coverage::{Cover, STANCES};
use super::features::{HORIZONS, PathFeatures};
use crate::animation::TAKE_RATE;
use crate::base::math::{Yaw, catch_up, flat, wrap_angle, yaw_of};
use crate::body::{Body, Core, Stance};
use crate::character::Character;
use crate::character::animator::locomotion::{STILL, open_travel};
use crate::collision::{Aabb, Geometry, SKIN};

/// Seconds, for a 1.8 m person, in which a performer makes two thirds of a turn.
const TURN_LAG: f64 = 0.35;
/// In m/s²: the most that one speeds up or brakes by. A body's own would ask for a path that nobody takes.
const AGILITY: f64 = 20.0;
/// The steepest grade on which a take begins, and on which one goes on.
const GRADES: [f64; 2] = [0.2, 0.3];
/// One whom walls leave less than this share of its wish is pressed against them.
const PRESSED: f64 = 0.35;
/// The share of a turn's rate that is expected to last from one frame to the next.
const TURN_LASTS: f64 = 0.97;
/// The share of its height at which a roof is looked for from, clear of any slope or stair ahead.
const WAIST: f64 = 0.6;
/// A face whose normal has less Y than this is overhead, as on the way down a flight of stairs.
const OVERHEAD: f64 = -0.3;

/// What a character is about to do.
pub(super) struct Intent {
    pub stance: Stance,
    /// What walls leave of its wished velocity.
    travel: DVec2,
    /// The yaw that it turns toward.
    facing: f64,
    pub cover: Cover,
}

impl Intent {
    /// `None` if its capture has nothing near that.
    pub fn of(character: &Character, capture: &Capture) -> Option<Self> {
        let Character { def, input, animator, posture, body, .. } = character;
        let stance = animator.locomotion.duck.map_or(body.stance(), |duck| duck.0);
        let (wish, shows_a_take) =
            (animator.wished_velocity(input), animator.controller.take().is_some());
        let (travel, is_moving) =
            (open_travel(&def.0, body, wish), wish.length() > STILL * def.0.scale);
        // Capture is of a level floor. Its own gaits shorten their steps on a slope, and fit them to treads.
        let climbs = animator.locomotion.is_climbing(GRADES[usize::from(shows_a_take)]);
        // Their reach is known for a whole cycle, so they come to rest against a wall. A take's sway would not.
        let is_pressed = is_moving && travel.length() < PRESSED * wish.length();
        if !STANCES.contains(&stance) || climbs || is_pressed {
            return None;
        }
        let facing =
            input.facing.unwrap_or(if is_moving { input.heading() } else { posture.facing });
        // It is judged as it will face, once it has had half a second to turn.
        let most = def.0.turn_speed / 2.0;
        let soon = posture.facing + wrap_angle(facing - posture.facing).clamp(-most, most);
        let cover = capture.speeds.cover(
            stance,
            Yaw::NONE.and(soon).undo(travel) / capture.size,
            shows_a_take,
        )?;
        Some(Self { stance, travel, facing, cover })
    }
}

/// At each of the [`HORIZONS`]: its offset from the body along X and Z, and the yaw of its legs.
pub(super) struct Path {
    points: [(DVec2, f64); 3],
    /// That of its legs now.
    pub yaw: f64,
}

impl Path {
    /// As if nothing were in its way.
    pub fn in_the_open(character: &Character, intent: &Intent) -> Self {
        let Character { def, input, animator, posture, body, drawn, .. } = character;
        let (dt, speed) = (1.0 / TAKE_RATE, intent.travel.length());
        let yaw = posture.facing + f64::from(posture.aim.twist) + drawn.stride_lag();
        let mut corners =
            input.corners.iter().map(|&corner| corner - body.position().xz()).peekable();
        let follows_corners = corners.peek().is_some();

        let (mut at, mut velocity, mut travel) =
            (DVec2::ZERO, body.motor.velocity.input, intent.travel);
        let (mut facing, mut legs) = (posture.facing, yaw);
        let (mut wished_facing, mut turning) = (intent.facing, f64::from(animator.matcher.turning));
        let mut points = [(at, legs); 3];
        for frame in 1..=HORIZONS[2] {
            if follows_corners {
                while corners.next_if(|corner| corner.distance(at) <= speed * dt).is_some() {}
                travel =
                    corners.peek().map_or(DVec2::ZERO, |&it| (it - at).normalize_or_zero() * speed);
                if input.facing.is_none() && travel != DVec2::ZERO {
                    wished_facing = yaw_of(travel);
                }
            } else if turning != 0.0 {
                travel = Yaw::NONE.and(turning * dt).turn(travel);
                wished_facing += if input.facing.is_none() { turning * dt } else { 0.0 };
                turning *= TURN_LASTS;
            }
            velocity =
                velocity.move_towards(travel, body.settings().acceleration.min(AGILITY) * dt);
            at += velocity * dt;
            let most = def.0.turn_speed * dt;
            facing += wrap_angle(wished_facing - facing).clamp(-most, most);
            legs += (facing + intent.cover.twist - legs) * catch_up(TURN_LAG * def.0.pace, dt);
            if let Some(horizon) = HORIZONS.iter().position(|&horizon| horizon == frame) {
                points[horizon] = (at, legs);
            }
        }
        Self { points, yaw }
    }

    /// Has it stop at the first wall that a `core` would meet, or slide along that.
    pub fn keep_off_walls(&mut self, body: &Body, core: Core, scenery: &impl Geometry) {
        let way = self.points[2].0;
        let step = body.settings().step_height.min(core.height / 2.0);
        let shape = slab(body.position(), core, [step, core.height]);
        let Some(hit) = (way != DVec2::ZERO).then(|| scenery.sweep(&shape, flat(way))).flatten()
        else {
            return;
        };
        let (normal, stop) = (hit.normal.xz().normalize_or_zero(), way * hit.fraction);
        if body.motor.is_walkable(hit.normal)
            || hit.normal.y < OVERHEAD
            || is_stair(body, core, stop, normal, scenery)
        {
            return;
        }
        // Its limbs stop it before its core does.
        let limbs = if body.settings().limb_push {
            body.limbs.held().radius() - core.width / 2.0
        } else {
            0.0
        };
        let limit = (stop.dot(normal) + limbs.max(0.0)).min(0.0);
        for (at, _) in &mut self.points {
            *at += normal * (limit - at.dot(normal)).max(0.0);
        }
    }

    /// Metres of room over the floor, here and for a while along it, up to the `most` that is of use.
    /// A `core` is taken to fit wherever it goes.
    pub fn headroom(&self, body: &Body, core: Core, most: f64, scenery: &impl Geometry) -> f64 {
        let (waist, mut room) = (WAIST * core.height, most);
        let ahead =
            [self.points[0].0, self.points[1].0].into_iter().filter(|&at| at != DVec2::ZERO);
        for at in ahead.chain([DVec2::ZERO]) {
            let shape = slab(body.position() + flat(at), core, [waist - SKIN, waist]);
            if let Some(roof) = scenery.sweep(&shape, DVec3::Y * (room - waist)) {
                room = waist + (room - waist) * roof.fraction;
            }
        }
        room.max(core.height)
    }

    /// As its legs see it, with its lengths multiplied by a `scale`.
    pub fn features(&self, scale: f64) -> PathFeatures {
        let facing = Yaw::NONE.and(self.yaw);
        self.points.map(|(at, yaw)| (facing.undo(at) * scale, yaw - self.yaw))
    }
}

/// The part of a `core` at a `position` that is between two heights.
fn slab(position: DVec3, core: Core, [bottom, top]: [f64; 2]) -> Aabb {
    let half = core.width / 2.0;
    Aabb::new([-half, bottom, -half], [half, top, half]).translated(position)
}

/// Whether a face that a core would `stop` at rises by no more than a step from the floor before it.
fn is_stair(body: &Body, core: Core, stop: DVec2, normal: DVec2, scenery: &impl Geometry) -> bool {
    let step = body.settings().step_height;
    let top_at = |inward: f64| {
        let shape = slab(
            body.position() + flat(stop - normal * inward),
            core,
            [2.0 * step, 2.0 * step + SKIN],
        );
        scenery.sweep(&shape, DVec3::NEG_Y * (2.0 * step)).map(|floor| -2.0 * step * floor.fraction)
    };
    match (top_at(0.0), top_at(4.0 * SKIN)) {
        (Some(before), Some(on)) => on < 0.0 && on > before + SKIN && on - before <= step + SKIN,
        _ => false,
    }
}
