//! Swimming and diving.

use super::measures::{flat, is_free, is_in_air, pace, scale};
use crate::body::{BodySettings, Memory, Mode, ModePose, Stance, Step};
use crate::collision::{Aabb, ZoneKind};
use crate::glam::{DVec3, Vec3Swizzles};

/// Shares of its standing height: what is under water as it floats, and a diver's core.
const DRAUGHT: f64 = 0.8;
const DIVER: f64 = 0.45;
/// In m/s: how fast a diver draws its feet up, and lets them down.
const TUCK_SPEED: f64 = 3.0;
/// Metres that it must be lifted out of the water by to stop swimming.
const SHALLOWS: f64 = 0.1;
/// Of the way back to the surface, the share that it would go in a second.
const SPRING: f64 = 4.0;
/// In m/s², and more for each m/s, which is what breaks a plunge.
const ACCELERATION: [f64; 2] = [5.0, 5.0];
/// In m/s: slower than this, it treads water.
const TREADING: f64 = 0.3;
/// Radians that it tips by in a straight dive.
const STEEPEST: f64 = 0.9;
/// Metres over and under its core that its hands and feet need for that.
const ROOM_TO_DIVE: f64 = 0.7;

/// The mode `swim`: it floats with its head out of any water [`Zone`](crate::collision::Zone) that is
/// too deep to stand in. Crouch or a downward [wish](crate::body::BodyInput::vertical) dives, with a
/// lower core. Add a [`Mantle`](super::Mantle) for it to climb out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Swim {
    /// The fastest that it swims, in m/s. Default: 2.
    pub speed: f64,
    /// How fast it rises by itself, in m/s; with 0 it keeps its depth. Default: 1.
    pub float_speed: f64,
}

impl Default for Swim {
    fn default() -> Self {
        Self { speed: 2.0, float_speed: 1.0 }
    }
}

struct Water {
    /// Metres that the body is under where it would float.
    depth: f64,
    current: DVec3,
}

impl Water {
    fn around(step: &Step) -> Option<Self> {
        let (core, middle) = (step.core(), step.position());
        let column = Aabb::new(middle, middle.with_y(core.max.y));
        // A diver's feet are drawn up, and its head is where it was.
        let feet = core.max.y - step.settings().core(step.stance()).height;
        let mut deepest: Option<Self> = None;
        step.geometry().zones(&column, &mut |zone| {
            let depth = zone.bounds().max.y - feet - DRAUGHT * step.settings().stand.height;
            if zone.kind() == ZoneKind::Water
                && zone.overlaps(&column)
                && deepest.as_ref().is_none_or(|deepest| depth > deepest.depth)
            {
                deepest = Some(Self { depth, current: zone.direction() });
            }
        });
        deepest
    }
}

impl Mode for Swim {
    fn name(&self) -> &str {
        "swim"
    }

    fn try_begin(&self, _: &mut Memory, step: &mut Step) -> bool {
        let is_able =
            is_free(step) || is_in_air(step) || step.mode() == "slide" || step.mode() == "dash";
        let is_deep = is_able && Water::around(step).is_some_and(|water| water.depth >= 0.0);
        if is_deep {
            step.set_stance(Stance::Stand);
        }
        is_deep
    }

    fn step(&self, memory: &mut Memory, step: &mut Step) {
        let (most, scale) = (self.speed.abs() * pace(step), scale(step));
        let whole = step.settings().core(step.stance()).height;
        let Some(water) = Water::around(step).filter(|water| water.depth > -SHALLOWS * scale)
        else {
            step.tuck(whole);
            step.find_ground(0.0);
            step.walk(step.wish());
            step.fall();
            return step.end_mode();
        };
        let is_crouching = step.input().stance == Stance::Crouch && !step.input().is_locked;
        let asked = if is_crouching { -most } else { step.input().vertical.max(-most).min(most) };
        let floating = asked.max(self.float_speed * pace(step)).min(SPRING * water.depth);
        let vertical = if asked < 0.0 { asked } else { floating };

        let was_diving = step.core().size().y < whole;
        let is_diving = asked < 0.0 || was_diving && water.depth > 0.2 * scale;
        let height = step.core().size().y;
        let tucked = if is_diving { DIVER * step.settings().stand.height } else { whole };
        let tuck = TUCK_SPEED * pace(step) * step.dt();
        step.tuck(tucked.clamp(height - tuck, height + tuck));
        let wish = flat(step.wish()).clamp_length_max(most).with_y(vertical);
        let acceleration = ACCELERATION[0] * scale + ACCELERATION[1] * step.velocity().length();
        step.drift(wish + water.current, acceleration);

        let own = step.velocity() - water.current;
        let [pitch] = memory.numbers();
        let desired =
            if is_diving { -STEEPEST * own.y / own.length().max(most).max(1e-9) } else { 0.0 };
        *pitch += (desired - *pitch) * (4.0 * step.dt()).min(1.0);
        if is_diving {
            let steepest = STEEPEST * share_of_room(step, ROOM_TO_DIVE * scale);
            *pitch = pitch.max(-steepest).min(steepest);
        }
        let is_stroking = is_diving || own.xz().length() > TREADING * pace(step);
        let pose = if is_stroking {
            ModePose::clip("swim").speed((own.length() / (1.5 * pace(step))).clamp(0.5, 1.5))
        } else {
            ModePose::clip("swim_idle")
        };
        step.set_pose(pose.blend(0.35).pitched(*pitch).sunk(whole - step.core().size().y));
    }

    fn has_limb_push(&self, settings: &BodySettings) -> bool {
        settings.limb_push
    }
}

/// Of so many metres over and under the core, the share that is clear on the tighter side.
fn share_of_room(step: &Step, metres: f64) -> f64 {
    let clear = |way: DVec3| step.geometry().sweep(&step.core(), way * metres);
    [DVec3::Y, DVec3::NEG_Y]
        .into_iter()
        .filter_map(clear)
        .map(|hit| hit.fraction)
        .fold(1.0, f64::min)
}
