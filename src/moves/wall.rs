//! Sliding down a wall, and jumping off one.

use super::measures::{flat, has_footing, is_in_air, pace, scale};
use crate::body::{Ability, Memory, Mode, ModePose, Name, Stance, Step};
use crate::collision::{Aabb, Owner};
use crate::glam::{DVec2, DVec3, Vec3Swizzles};

/// Each of these is for finding a wall, and then for keeping to one in a slide, so that it cannot flicker:
/// the metres from the core, the cosine of the widest angle to it, and the shares of the core's height.
const REACH: [f64; 2] = [0.3, 1.0];
const FACED: [f64; 2] = [0.5, 0.3];
const CHEST: [[f64; 2]; 2] = [[0.5, 0.8], [0.4, 0.9]];
/// The largest Y of a wall's normal.
const SHEER: f64 = 0.3;
/// Metres that it must have under it to begin a slide, so that a run over bumps beside a wall has none.
const LEAST_DROP: f64 = 0.3;
/// In m/s²: how hard a wall brakes a fall.
const BRAKING: f64 = 40.0;
/// Seconds after a wall jump in which it cannot steer back.
const COMMITMENT: f64 = 0.3;

/// The distance and the normal of a wall before its chest, along a unit vector.
fn wall_along(step: &Step, way: DVec2) -> Option<(f64, DVec2)> {
    // The wider feeler may be caught by a sill, where the other would begin a slide again at once.
    let kept = (step.mode() == "wall_slide").then(|| feel(step, way, true)).flatten();
    kept.or_else(|| feel(step, way, false))
}

fn feel(step: &Step, way: DVec2, is_sliding: bool) -> Option<(f64, DVec2)> {
    let (core, height) = (step.core(), step.core().size().y);
    let is_sliding = usize::from(is_sliding);
    let [low, high] = CHEST[is_sliding].map(|share| core.min.y + share * height);
    let chest = Aabb::new(core.min.with_y(low), core.max.with_y(high));
    let reach = REACH[is_sliding] * scale(step) + step.limb_push();
    let mut motion = way;
    // In a corner, the first wall that it meets may only turn it toward the other.
    for _ in 0..2 {
        let hit = step.geometry().sweep(&chest, flat(motion * reach))?;
        let normal = hit.normal.xz().try_normalize()?;
        let is_wall = hit.normal.y.abs() < SHEER && !matches!(hit.owner, Owner::Character(_));
        if is_wall && normal.dot(way) < -FACED[is_sliding] {
            return Some((hit.fraction, normal));
        }
        motion = motion.reject_from_normalized(normal);
    }
    None
}

fn pressed_wall(step: &Step) -> Option<DVec2> {
    let is_upright = step.stance() == Stance::Stand && step.input().stance == Stance::Stand;
    Some(wall_along(step, step.wish().try_normalize().filter(|_| is_upright)?)?.1)
}

/// The mode `wall_slide`: it falls slowly while it presses against a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallSlide {
    /// Downward, in m/s. Default: 1.5.
    pub speed: f64,
}

impl Default for WallSlide {
    fn default() -> Self {
        Self { speed: 1.5 }
    }
}

impl Mode for WallSlide {
    fn name(&self) -> &str {
        "wall_slide"
    }

    fn try_begin(&self, _: &mut Memory, step: &mut Step) -> bool {
        // One that has only just left its floor may be back on it in the next step.
        let is_falling = step.mode() == Name::FALL && step.velocity().y < 0.0 && !step.can_jump();
        let drop = DVec3::NEG_Y * (LEAST_DROP * scale(step));
        let has_room = || step.geometry().sweep(&step.core(), drop).is_none();
        is_falling && pressed_wall(step).is_some() && has_room()
    }

    fn step(&self, _: &mut Memory, step: &mut Step) {
        step.walk(step.wish());
        let (dt, speed) = (step.dt(), step.velocity().y);
        let desired =
            (speed - step.gravity() * dt).max((speed + BRAKING * dt).min(-self.speed * pace(step)));
        // The fall takes half a step's gravity off this.
        step.set_vertical_speed(desired + step.gravity() * dt / 2.0);
        step.fall();
        step.set_vertical_speed(desired.min(0.0));
        match pressed_wall(step).filter(|_| step.ground().is_none() && desired <= 0.0) {
            Some(normal) => step.set_pose(ModePose::clip("wall_slide").facing(-normal)),
            None => step.end_mode(),
        }
    }
}

/// The ability `wall_jump`: jump in the air beside a wall kicks off it. It must land, or kick off
/// a wall that faces another way, before it can use that one again.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallJump {
    /// Away from the wall, in m/s. Default: 3.5.
    pub speed: f64,
}

impl Default for WallJump {
    fn default() -> Self {
        Self { speed: 3.5 }
    }
}

impl Ability for WallJump {
    fn name(&self) -> &str {
        "wall_jump"
    }

    fn act(&self, memory: &mut Memory, step: &mut Step) {
        if has_footing(step) {
            *memory = Memory::default();
            return;
        }
        let [x, z, seconds_left] = memory.numbers();
        let away = self.speed * pace(step);
        if is_in_air(step) && step.is_jump_pressed() && !step.can_jump() {
            let ways = [step.heading(), DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y];
            let walls = ways.into_iter().filter_map(|way| wall_along(step, way));
            let unused = walls.filter(|wall| wall.1.dot(DVec2::new(*x, *z)) < 0.9);
            if let Some((_, normal)) = unused.min_by(|a, b| a.0.total_cmp(&b.0)) {
                [*x, *z, *seconds_left] = [normal.x, normal.y, COMMITMENT];
                step.take_jump();
                step.set_velocity(flat(
                    step.velocity().xz().reject_from_normalized(normal) + normal * away,
                ));
                step.jump(step.settings().jump_speed);
                step.end_mode();
            }
        }
        if *seconds_left > 1e-9 {
            *seconds_left -= step.dt();
            let normal = DVec2::new(*x, *z);
            step.set_wish(step.wish() - normal * (step.wish().dot(normal) - away).min(0.0));
        }
    }
}
