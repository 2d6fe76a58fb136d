//! Swimming and diving.

use super::measures::{flat, is_free, is_in_air, pace, scale};
use crate::body::{BodySettings, Memory, Mode, ModePose, Stance, Step};
use crate::collision::{Aabb, Owner, ZoneKind};
use crate::glam::{DVec3, Vec3Swizzles};

/// Shares of its standing height: what is under water as it floats, and a diver's core.
pub(crate) const DRAUGHT: f64 = 0.8;
pub(crate) const DIVER: f64 = 0.45;
/// The share by which one that is limp floats lower.
const AWASH: f64 = 0.14;
/// In m/s: how fast a diver draws its feet up, and lets them down.
const TUCK_SPEED: f64 = 3.0;
/// Metres that it must be lifted out of the water by to stop swimming.
const SHALLOWS: f64 = 0.1;
/// Of the way back to the surface, the share that it would go in a second.
const SPRING: f64 = 4.0;
/// The same for the way over a lip; and the metres ahead and below at which it feels for one.
const LIP_SPRING: f64 = 12.0;
const LIP: [f64; 2] = [0.25, 0.05];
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
/// lower core. It swims up over steps, and with water that is on a mover. Add a [`Mantle`](super::Mantle) for it to climb out.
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
    /// The height of its surface over the body.
    surface: f64,
    current: DVec3,
    owner: Owner,
}

impl Water {
    /// Of the water that a box is in, that whose surface is highest.
    fn around(step: &Step, shape: &Aabb) -> Option<Self> {
        let mut highest: Option<Self> = None;
        step.geometry().zones(shape, &mut |zone| {
            if zone.kind() != ZoneKind::Water || !zone.overlaps(shape) {
                return;
            }
            let surface = zone.top_over(step.position());
            if highest.as_ref().is_none_or(|highest| surface > highest.surface) {
                highest = Some(Self { surface, current: zone.direction(), owner: zone.owner() });
            }
        });
        highest
    }

    /// Metres by which `feet` at that height are under where they would float.
    fn depth(&self, step: &Step, feet: f64) -> f64 {
        self.surface - feet - DRAUGHT * step.settings().stand.height
    }
}

impl Mode for Swim {
    fn name(&self) -> &str {
        "swim"
    }

    fn try_begin(&self, _: &mut Memory, step: &mut Step) -> bool {
        let is_able =
            is_free(step) || is_in_air(step) || step.mode() == "slide" || step.mode() == "dash";
        // Its middle must be in the water to begin, and then any of it will do.
        let feet = step.position();
        let legs = Aabb::new(feet, feet + DVec3::Y * step.core().size().y.min(leg_room(step)));
        let water = if is_able { Water::around(step, &legs) } else { None };
        let is_deep = water.is_some_and(|water| water.depth(step, feet.y) >= 0.0);
        if is_deep && step.stance() != Stance::Stand && !step.input().is_limp {
            step.set_stance(Stance::Stand);
        }
        is_deep
    }

    fn step(&self, memory: &mut Memory, step: &mut Step) {
        let (most, scale, input) = (self.speed.abs() * pace(step), scale(step), step.input());
        if step.stance() != Stance::Stand && !input.is_limp {
            step.set_stance(Stance::Stand);
        }
        let whole = step.settings().core(step.stance()).height;
        // Limbs may keep the body in the water though its core would have left by a side.
        let Aabb { min, max } = step.core().grown(SHALLOWS * scale);
        let aside = flat([step.limb_push(); 2].into());
        let water = Water::around(step, &Aabb::new(min - aside, max + aside));
        // A diver's feet are drawn up, and its head is where it was.
        let depth = water.as_ref().map_or(0.0, |it| it.depth(step, step.core().max.y - whole));
        let Some(water) = water.filter(|_| !is_out(step, depth)) else {
            step.tuck(whole);
            step.find_ground(0.0);
            step.walk(step.wish());
            step.fall();
            return step.end_mode();
        };
        step.hold(water.owner);

        let is_crouching = input.stance == Stance::Crouch && !input.is_locked;
        let asked = if is_crouching { -most } else { input.vertical.max(-most).min(most) };
        let to_rise =
            depth - if input.is_limp { AWASH * step.settings().stand.height } else { 0.0 };
        let floating = asked.max(self.float_speed * pace(step)).min(SPRING * to_rise);
        let mut vertical = if asked < 0.0 { asked } else { floating };
        if let Some(rise) = lip_ahead(step) {
            vertical = vertical.max((LIP_SPRING * rise).min(most));
        }

        let height = step.core().size().y;
        let is_diving = asked < 0.0 || height < whole && depth > 0.2 * scale;
        let diver = DIVER * step.settings().stand.height;
        let tucked = match input.height {
            Some(lying) if input.is_limp => lying,
            _ if is_diving => diver,
            _ => whole,
        };
        let tuck = TUCK_SPEED * pace(step) * step.dt();
        step.tuck(tucked.min(whole).clamp(height - tuck, height + tuck));
        let wish = flat(step.wish()).clamp_length_max(most).with_y(vertical);
        let acceleration = ACCELERATION[0] * scale + ACCELERATION[1] * step.velocity().length();
        step.drift(wish + water.current, acceleration);

        if !input.is_limp {
            let [pitch] = memory.numbers();
            let own = step.velocity() - water.current;
            step.set_pose(self.pose(step, own, is_diving, pitch));
        }
    }

    fn has_limb_push(&self, settings: &BodySettings) -> bool {
        settings.limb_push
    }

    fn holds_limp(&self) -> bool {
        true
    }
}

impl Swim {
    /// `own` is its velocity through the water.
    fn pose(&self, step: &Step, own: DVec3, is_diving: bool, pitch: &mut f64) -> ModePose {
        let most = self.speed.abs() * pace(step);
        let desired =
            if is_diving { -STEEPEST * own.y / own.length().max(most).max(1e-9) } else { 0.0 };
        *pitch += (desired - *pitch) * (4.0 * step.dt()).min(1.0);
        if is_diving {
            let steepest = STEEPEST * share_of_room(step, ROOM_TO_DIVE * scale(step));
            *pitch = pitch.max(-steepest).min(steepest);
        }
        let is_low = is_diving || step.stance() != Stance::Stand;
        let pose = if is_low || own.xz().length() > TREADING * pace(step) {
            ModePose::clip("swim").speed((own.length() / (1.5 * pace(step))).clamp(0.5, 1.5))
        } else {
            ModePose::clip("swim_idle")
        };
        // One that has been limp may be lower than a diver, until it is off the bottom.
        let height = step.core().size().y.max(leg_room(step));
        pose.blend(0.35).pitched(*pitch).sunk(step.settings().stand.height - height)
    }
}

/// Metres above its feet that water must reach down to: a diver on the floor under it stays in it.
fn leg_room(step: &Step) -> f64 {
    DIVER * step.settings().stand.height
}

/// Whether it is high enough to stand on what is under it, or too high to be going up a step.
fn is_out(step: &Step, depth: f64) -> bool {
    let shallows = SHALLOWS * scale(step);
    let has_footing = || {
        let floor = step.geometry().sweep(&step.core(), DVec3::NEG_Y * (shallows / 2.0));
        floor.is_some_and(|floor| step.is_walkable(floor.normal))
    };
    depth < -shallows && (depth < -shallows - step.settings().step_height || has_footing())
}

/// Metres that it must rise by to clear a step or a lip that it swims at, or could sink by and still do so.
fn lip_ahead(step: &Step) -> Option<f64> {
    let (geometry, core) = (step.geometry(), step.core());
    let [ahead, below] = LIP.map(|metres| metres * scale(step));
    let as_far_as_free = |motion: DVec3| {
        core.translated(motion * geometry.sweep(&core, motion).map_or(1.0, |hit| hit.fraction))
    };
    let look = flat(step.wish().try_normalize()? * ahead);
    let riser = geometry.sweep(&as_far_as_free(DVec3::NEG_Y * below), look)?;
    let inward = -flat(riser.normal.xz().try_normalize()?);
    let over = inward * (look.dot(inward) * riser.fraction + below);
    let raised = as_far_as_free(DVec3::Y * (step.settings().step_height + below));
    if step.is_walkable(riser.normal) || geometry.sweep(&raised, over).is_some() {
        return None;
    }
    let depth = raised.min.y - core.min.y + below;
    let tread = geometry.sweep(&raised.translated(over), DVec3::NEG_Y * depth)?;
    step.is_walkable(tread.normal).then_some(depth * (1.0 - tread.fraction) - 0.7 * below)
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
