//! Slips round a corner that the square core only just catches on, as a round body would.

use glam::DVec2;

use super::sweeper::{NEGLIGIBLE, Place};
use crate::base::math::flat;
use crate::body::Motor;
use crate::collision::{Aabb, Geometry, Owner, SKIN, Scene};

/// The cosine of the widest angle at which it meets a wall head-on. At more, it slides off anyway.
const HEAD_ON: f64 = 0.7;
/// In core widths: the most that it slips by; how far it feels into an opening; and how far the way
/// must then be open.
const MOST: f64 = 0.4;
const PEEK: f64 = 0.04;
const WORTH_IT: f64 = 0.4;
/// Likewise: how far along a wall it knows of an opening.
const QUEUE: f64 = 3.0;
/// Metres that it keeps from one who is nearer to that. A character sees none much further off.
const GAP: f64 = 0.05;

/// A core that is narrowed by what it may slip, before a wall.
struct Probe {
    shape: Aabb,
    /// Metres that it is narrower by on each side, and the width of the whole core.
    shrink: f64,
    width: f64,
    /// Unit vectors.
    inward: DVec2,
    along: DVec2,
}

impl Probe {
    /// The least and greatest metres along the wall at which the whole core fits an opening, if the
    /// probe finds one so many metres along.
    fn opening(&self, scene: &Scene, offset: f64) -> Option<[f64; 2]> {
        let reach = |way: DVec2| self.shrink * way.abs().element_sum();
        let start = self.shape.translated(flat(self.along * offset));
        let peek = flat(self.inward * (reach(self.inward) + PEEK * self.width));
        if scene.sweep(&start, peek).is_some() {
            return None;
        }
        let room = |way: DVec2| {
            let side = scene.sweep(&start.translated(peek), flat(way * (2.0 * self.width)));
            2.0 * self.width * side.map_or(1.0, |hit| hit.fraction) - reach(way) - SKIN
        };
        let range = [offset - room(-self.along), offset + room(self.along)];
        (range[0] <= range[1]).then_some(range)
    }

    /// The first opening that is further along.
    fn next_opening(&self, scene: &Scene) -> Option<[f64; 2]> {
        let (furthest, pitch) = (QUEUE * self.width, self.shape.size().x);
        let end = scene.sweep(&self.shape, flat(self.along * furthest));
        let places = (furthest * end.map_or(1.0, |hit| hit.fraction) / pitch) as u32;
        (0..=places).find_map(|place| self.opening(scene, f64::from(place) * pitch))
    }
}

impl Motor {
    /// `None` unless it may slip, and is heading for the wall that has this normal.
    fn probe(&self, normal: DVec2, heading: DVec2) -> Option<Probe> {
        let width = self.core.width;
        let shrink = self.settings.corner_slip().min(MOST * width);
        if shrink == 0.0 || heading.dot(normal) > -HEAD_ON {
            return None;
        }
        let shrink = shrink + 2.0 * SKIN.min(width / 100.0);
        let Aabb { mut min, max } = self.core();
        if self.is_grounded() {
            // A sill is stepped on.
            min.y += self.settings.step_height.min(self.core.height / 2.0);
        }
        let margin = flat(DVec2::splat(shrink));
        let shape = Aabb::new(min + margin, max - margin);
        Some(Probe { shape, shrink, width, inward: -normal, along: normal.perp() })
    }

    /// Spends the metres that are `left` of its travel on getting round the edge of the wall that has
    /// stopped it, if that is near. Returns whether it does.
    pub fn slip(&mut self, scene: &Scene, normal: DVec2, heading: DVec2, left: f64) -> bool {
        let Some(probe) = self.probe(normal, heading) else { return false };
        let Some([least, most]) = probe.opening(scene, 0.0) else { return false };
        let aside = 0f64.clamp(least, most);
        if aside.abs() < NEGLIGIBLE {
            return false;
        }
        let sweeper = self.sweeper(scene);
        let goes = |place: &mut Place, motion: DVec2| {
            sweeper.walk_straight(place, motion).is_none()
                && place.ground.is_some() == self.place.ground.is_some()
        };
        let mut trial = self.place;
        if !goes(&mut trial, probe.along * aside)
            || !goes(&mut trial, probe.inward * (WORTH_IT * probe.width))
        {
            return false;
        }
        let sidestep = aside.abs().min(left.max(0.0));
        sweeper.walk_straight(&mut self.place, probe.along * sidestep.copysign(aside));
        sweeper.walk_straight(&mut self.place, probe.inward * (left - sidestep).max(0.0));
        true
    }

    /// Two who press for one opening would wedge each other, so at a wall it keeps a little apart from
    /// whoever is nearer to one. It has `moved` so far of its `travel`. Returns whether it waits so.
    pub(super) fn make_way(
        &mut self,
        scene: &Scene,
        normal: DVec2,
        heading: DVec2,
        moved: DVec2,
        travel: DVec2,
    ) -> bool {
        let Some(mut probe) = self.probe(normal, heading).filter(|_| scene.has_crowd()) else {
            return false;
        };
        for side in [probe.along, -probe.along] {
            let Some(other) = scene.sweep(&self.core(), flat(side * GAP)) else { continue };
            if !matches!(other.owner, Owner::Character(_)) {
                continue;
            }
            probe.along = side;
            let Some([least, most]) = probe.next_opening(&scene.scenery()) else { continue };
            let to_opening = |from: f64| (from.clamp(least, most) - from).abs();
            let apart = probe.width * side.abs().element_sum() + GAP * other.fraction;
            // Of two who are as near, one must go first.
            let bias = SKIN.copysign(side.x + 2.0 * side.y);
            if to_opening(0.0) > to_opening(apart) + bias {
                // It may undo its slide, and go back by its travel besides.
                let back = (GAP * (1.0 - other.fraction)).min(moved.dot(side) + travel.length());
                let mut place = self.place;
                self.sweeper(scene).walk_straight(&mut place, side * -back.max(0.0));
                if place.ground.is_some() {
                    self.place = place;
                }
                return true;
            }
        }
        false
    }
}
