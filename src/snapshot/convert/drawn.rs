//! The drawn body.

use super::{Convert, same_fields, same_variants};
use crate::character::aim::Aim;
use crate::character::drawn::DrawnBody;
use crate::character::drawn::adjustments::{Adjustments, FootFit, Trunk};
use crate::character::drawn::context::Support;
use crate::character::drawn::feet::Feet;
use crate::character::drawn::feet::foot::FootState;
use crate::character::drawn::feet::foothold::Foothold;
use crate::character::drawn::feet::height::Height;
use crate::character::drawn::feet::pelvis::Pelvis;
use crate::character::drawn::feet::swing::{Swing, Timing};
use crate::character::drawn::holds::{Holds, IkTargets};
use crate::character::drawn::root::Root;
use crate::character::drawn::spring::Spring;
use crate::character::drawn::stillness::Stillness;
use crate::character::drawn::sway::Sway;
use crate::snapshot::v3;

same_fields!(DrawnBody, v3::DrawnBody: root, sway, feet, holds, is_afloat, stillness);
same_fields!(Root, v3::Root: support, velocity, climb, shift, exact, eased, nudge);
same_variants!(Support, v3::Support: Feet, Skin, Belly, Air, Tuck, Grab, Hands);
same_fields!(Sway => v3::Sway: trunk, stride, chest, head, aim, lean, uphill, felt_velocity);
same_fields!(v3::Sway => Sway: trunk, stride, chest, head, aim, lean, uphill, felt_velocity; turned);
same_fields!(Holds, v3::Holds: targets, clip, weights, jumps, rates, tilt);
same_fields!(Stillness, v3::Stillness: seconds, surroundings);

same_fields!(Feet, v3::Feet: fits, feet, stretch, pelvis);
same_fields!(Pelvis, v3::Pelvis: squat, gradient);
same_fields!(FootState, v3::FootState: sole, velocity, offset, yaw, height, swing);
same_fields!(Height, v3::Height: level, above, tilt, clearance, shown);
same_fields!(Swing, v3::FootSwing: seconds_left, progress, timing, foothold, gradient, riser);
same_variants!(Timing, v3::Timing: Clip, Own, Hurried);
same_fields!(Foothold, v3::Foothold: foreseen, place, is_tight, riser);

same_fields!(Adjustments, v3::Adjustments: aim, trunk, foot_fits, ik_targets);
same_fields!(Aim, v3::Aim: twist, stoop, look);
same_fields!(Trunk, v3::Trunk: hips, chest, head, lean, straightens);
same_fields!(FootFit, v3::FootFit: shift, lift, yaw, tilt, heel);
same_fields!(IkTargets, v3::IkTargets: limbs, tilt);

impl<T: Copy> Convert<v3::Spring<T>> for Spring<T> {
    fn convert(&self) -> v3::Spring<T> {
        v3::Spring { value: self.value, velocity: self.velocity }
    }
}

impl<T: Copy> Convert<Spring<T>> for v3::Spring<T> {
    fn convert(&self) -> Spring<T> {
        Spring { value: self.value, velocity: self.velocity }
    }
}
