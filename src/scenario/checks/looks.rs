//! Measures what is drawn: how far planted feet slip, how joints pop, and how feet meet the ground.

use glam::{DVec3, Vec3Swizzles};

use crate::animation::{HumanBone, JointId, MAX_FEET, Pose};
use crate::character::Character;
use crate::collision::{Geometry, Scene};
use crate::world::World;

/// Metres, for a 1.8 m person: a point of a sole that is this near the ground touches it.
const TOUCH: f64 = 0.01;

/// Of one tick, in metres.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Looks {
    /// The furthest that a planted foot has slid since it came down.
    pub slip: f64,
    /// The greatest change in a main joint's step from the tick before.
    pub pop: f64,
    /// From the ground up to the lowest sole, while it stands.
    pub gap: f64,
    /// How far its hips went apart from its body.
    pub lurch: f64,
}

/// A point of a sole, and whether it touches.
type SolePoint = (DVec3, bool);

#[derive(Clone, Debug, Default)]
pub(super) struct LooksMeter {
    pub looks: Looks,
    /// For each main joint, hips first: where it was, and its last step.
    joints: Vec<(DVec3, Option<DVec3>)>,
    /// The heel and the ball of each foot, and how far it has slid.
    feet: [Option<([SolePoint; 2], f64)>; MAX_FEET],
    pose: Pose,
}

impl LooksMeter {
    /// `start` is where its body began the tick. If it `was_placed` there, nothing before counts.
    pub fn after_tick(
        &mut self,
        world: &World,
        character: &Character,
        start: DVec3,
        was_placed: bool,
        dt: f64,
    ) {
        if was_placed {
            self.joints.clear();
            self.feet = Default::default();
        }
        character.pose(&mut self.pose);
        self.looks = Looks::default();
        self.follow_joints(character, start, dt);
        if character.body().is_grounded() {
            self.follow_feet(world, character, dt);
        } else {
            self.feet = Default::default();
        }
    }

    fn follow_joints(&mut self, character: &Character, start: DVec3, dt: f64) {
        let (drawn, motor) = (character.transform(), &character.body.motor);
        for (index, joint) in main_joints(character).enumerate() {
            let at = drawn.transform_point(self.pose.point(joint).as_vec3());
            let Some((before, last_step)) = self.joints.get_mut(index) else {
                self.joints.push((at, None));
                continue;
            };
            let step = at - std::mem::replace(before, at);
            if let Some(last_step) = last_step.replace(step) {
                self.looks.pop = self.looks.pop.max(step.distance(last_step));
            }
            if index == 0 {
                // A body takes a stair at once and its hips do not, so any height between will do.
                let moved = character.position() - start;
                let flown = (motor.velocity.vertical + motor.lost.y + motor.base_velocity().y) * dt;
                let rise = step.y.clamp(moved.y.min(flown).min(0.0), moved.y.max(flown).max(0.0));
                self.looks.lurch = step.distance(moved.with_y(rise));
            }
        }
    }

    fn follow_feet(&mut self, world: &World, character: &Character, dt: f64) {
        let (def, drawn) = (&character.def.0, character.transform());
        let scene = Scene::of(world.level()).with_movers(&world.movers, std::iter::empty());
        let (reach, mut gap) = (character.body().settings().step_height, f64::INFINITY);
        for (foot, state) in def.rig.anatomy().feet.iter().zip(&mut self.feet) {
            let matrix = |joint: JointId| self.pose.matrices()[joint.index()];
            let heel = drawn.transform_point(matrix(foot.ankle).transform_point3(foot.heel));
            let toe = drawn.transform_point(matrix(foot.toe).w_axis.truncate());
            let ball = if foot.toe == foot.ankle {
                heel
            } else {
                toe - DVec3::Y * f64::from(foot.rest_heights[1])
            };

            // The heel may roll and the ball pivot, so only the stillest point that touches counts.
            let (mut sole, mut slid) = ([(heel, false), (ball, false)], None::<f64>);
            for (end, (point, touches)) in sole.iter_mut().enumerate() {
                let Some(ground) =
                    scene.cast_ray(*point + DVec3::Y * reach, DVec3::Y * (-4.0 * reach))
                else {
                    continue;
                };
                let height = reach * (4.0 * ground.fraction - 1.0);
                (gap, *touches) = (gap.min(height), height < TOUCH * def.scale);
                if let Some((before, true)) = state.map(|state| state.0[end])
                    && *touches
                {
                    let conveyed = scene.traction(ground.owner, ground.surface).conveyor * dt;
                    let step = (*point - before - scene.carried(ground.owner, before) - conveyed)
                        .xz()
                        .length();
                    slid = Some(slid.map_or(step, |other| other.min(step)));
                }
            }
            let slip = slid.map_or(0.0, |step| step + state.map_or(0.0, |state| state.1));
            self.looks.slip = self.looks.slip.max(slip);
            *state = Some((sole, slip));
        }
        self.looks.gap = if gap.is_finite() { gap } else { 0.0 };
    }
}

/// Its hips first.
fn main_joints(character: &Character) -> impl Iterator<Item = JointId> {
    let rig = character.def().rig();
    let anatomy = rig.anatomy();
    let limbs = rig.legs().chain(rig.arms().into_iter().flatten()).flat_map(|limb| limb.joints());
    let ends = anatomy.feet.iter().map(|foot| foot.toe).chain(anatomy.spine.last().copied());
    rig.bone(HumanBone::Hips).or(anatomy.hips).into_iter().chain(limbs).chain(ends)
}
