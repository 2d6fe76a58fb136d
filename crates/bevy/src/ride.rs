//! Keeps a drawn character on what it rides.
//!
//! A character is drawn between its last two ticks. A platform that the game places, or that is not
//! interpolated, is drawn ahead of that, and its rider's feet would sink into a lift.

use bevy::prelude::*;
use surefoot::collision::{Owner, Track};

use crate::convert::{self, narrow};

/// Seconds of its own travel that a platform can be drawn ahead. Any more is a teleport.
const MAX_LEAD: f64 = 0.2;
/// Seconds in which the offset comes about two thirds of its way. It lasts through a jump.
const EASE: f32 = 0.05;
const EASE_ALOFT: f32 = 1.0;

/// How far from its place in the simulation a character is drawn, in metres.
#[derive(Component, Clone, Default)]
#[component(clone_behavior = Ignore)]
pub struct Ride {
    pub offset: Vec3,
    /// That of its platform in the last frame, which `offset` follows.
    lead: Vec3,
}

/// What a character stands on or hangs from.
pub fn base_of(character: &surefoot::Character) -> Option<Owner> {
    let body = character.body();
    body.ground().or(body.grip()).map(|contact| contact.owner)
}

impl Ride {
    /// Notes where its platform was drawn in this frame, beside where the ticks have that.
    pub fn measure(
        &mut self,
        rider: &surefoot::Character,
        track: &Track,
        drawn: &GlobalTransform,
        time: &Time<Fixed>,
    ) {
        let Some(motion) = track.motion() else { return };
        let alpha = time.overstep_fraction_f64();
        let feet = rider.interpolated_transform(alpha).translation;
        let aboard = motion.interpolated_placement(alpha).affine().inverse().transform_point3(feet);
        let drawn = convert::placement(&drawn.compute_transform()).affine();
        let most = motion.velocity_at(feet).length() * MAX_LEAD;
        let lead = narrow((drawn.transform_point3(aboard) - feet).clamp_length_max(most));
        self.lead = if lead.is_finite() { lead } else { Vec3::ZERO };
    }

    /// Advances the offset by a frame of so many seconds.
    pub fn ease(&mut self, rider: &surefoot::Character, seconds: f32) {
        let ease = if base_of(rider).is_some() { EASE } else { EASE_ALOFT };
        self.offset.smooth_nudge(&std::mem::take(&mut self.lead), 1.0 / ease, seconds);
    }
}
