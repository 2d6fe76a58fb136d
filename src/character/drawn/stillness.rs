//! When the drawn body has settled, and need follow nothing until something changes.

use glam::DVec3;

use super::context::DrawContext;
use crate::base::digest::Digest;
use crate::base::math::flat;
use crate::character::def::Definition;
use crate::collision::Aabb;

/// Seconds, for a 1.8 m person, in which its slowest spring comes to rest.
const SETTLING: f64 = 1.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stillness {
    /// For which it has rested, with no step of a foot, and with its surroundings the same.
    pub seconds: f64,
    /// A hash of those.
    pub surroundings: u64,
}

impl Stillness {
    #[inline]
    pub fn is_settled(&self, def: &Definition) -> bool {
        self.seconds >= SETTLING * def.pace * def.looks.turn_lag.max(1.0)
    }

    /// Returns whether the drawn body is to stay as it is in this tick.
    #[inline]
    pub fn holds(&mut self, context: &DrawContext) -> bool {
        if !context.is_resting {
            *self = Self::default();
            return false;
        }
        let surroundings = surroundings(context);
        if surroundings != self.surroundings {
            *self = Self { seconds: 0.0, surroundings };
        }
        if self.is_settled(context.def) {
            return true;
        }
        self.seconds += context.dt;
        false
    }

    pub fn restart(&mut self) {
        self.seconds = 0.0;
    }
}

/// A hash of where it stands, and of all that its feet and its head could meet there.
fn surroundings(context: &DrawContext) -> u64 {
    let (body, core) = (context.body, context.body.motor.core_size());
    let add = |digest: Digest, point: DVec3| {
        point.to_array().into_iter().fold(digest, Digest::quick_number)
    };
    let mut digest = add(Digest::default(), body.position());
    digest = add(digest, DVec3::new(context.posture.facing, core.width, core.height));
    let (min, max) = body.limbs.last.unwrap_or_default().span_with_core(core.width);
    let region = Aabb::new(flat(min).with_y(-0.6 * core.height), flat(max).with_y(core.height));
    let region = region.grown(0.1 * core.width).translated(body.position());
    context.scenery.each_solid(&region, |solid| {
        let Aabb { min, max } = solid.bounds();
        digest = add(add(digest, min), max);
    });
    digest.finish()
}
