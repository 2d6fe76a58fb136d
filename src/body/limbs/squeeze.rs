//! Finds the walls that leave the limbs no room.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::memory::{Limbs, PARALLEL};
use super::probe::{self, Wall, WallKind, Walls, any_squeeze};
use super::push::LimbStep;
use crate::body::motor::sweeper::Place;

/// Walls whose normals are further apart than this cosine close in on the body between them.
const OPPOSED: f64 = -0.3;
/// Spare room, in core widths, under which a squeeze begins and over which it ends. The gap
/// between them keeps a corridor of just the limbs' width from doing both in turn.
const MARGINS: [f64; 2] = [0.01, 0.06];

impl LimbStep<'_> {
    /// Gives their kind to those of the walls around `place` that squeeze the body.
    ///
    /// A step toward one can hide the wall opposite. It would then push the body back to where it
    /// is squeezed, over and over; so a wall that the body presses into is judged from there too.
    pub fn mark_squeezing(&self, memory: &mut Limbs, place: Place, walls: &mut Walls) {
        let margin = MARGINS[usize::from(memory.squeezed)] * self.sweeper.core.width;
        mark_pairs(walls, margin);
        let here = any_squeeze(walls).then_some(place.position);
        let Some(position) = std::mem::replace(&mut memory.squeezed_at, here) else { return };

        let mut there = None;
        for wall in
            walls.iter_mut().filter(|wall| self.would_fight(wall, position - place.position))
        {
            let there = there.get_or_insert_with(|| {
                let mut walls = self.probe.walls(Place { position, ..place }, 0.0);
                // Twice, as that is the very spot where the margin ran out.
                mark_pairs(&mut walls, 2.0 * margin);
                walls
            });
            if squeezes_along(there, wall.normal) {
                (wall.kind, memory.squeezed_at) = (WallKind::Squeezing, Some(position));
            }
        }
    }

    /// Whether a wall would push against the wish, toward a spot at that offset from the body.
    fn would_fight(&self, wall: &Wall, offset: DVec3) -> bool {
        wall.kind == WallKind::Firm
            && wall.gap < wall.held
            && self.wish.dot(wall.normal) < 0.0
            && offset.xz().perp_dot(wall.normal).abs() < self.sweeper.core.width / 2.0
    }
}

fn squeezes_along(walls: &Walls, normal: DVec2) -> bool {
    walls.iter().any(|wall| wall.kind == WallKind::Squeezing && wall.normal.dot(normal) > PARALLEL)
}

/// Marks the pairs of walls that leave the limbs less than `margin` metres to spare.
fn mark_pairs(walls: &mut Walls, margin: f64) {
    for indices in probe::pairs(walls) {
        let [a, b] = indices.map(|index| &walls[index]);
        if a.normal.dot(b.normal) < OPPOSED && (a.gap - a.held) + (b.gap - b.held) < margin {
            indices.into_iter().for_each(|index| walls[index].kind = WallKind::Squeezing);
        }
    }
}
