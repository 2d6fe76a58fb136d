//! Finds where a core can rest in one cell of the lattice.
//!
//! A lattice alone misses a door that is only a little wider than the core. But any way across the
//! level crosses the lattice's lines, so each stretch of a line that has room, and has no lattice
//! point, gets a spot of its own.

use glam::{DVec2, DVec3, IVec3, Vec3Swizzles};

use crate::base::math::flat;
use crate::body::motor::sweeper::Place;
use crate::body::{Core, Stance};
use crate::collision::shape::separation::Cast;
use crate::collision::{
    Aabb, CachedLevel, Geometry, Passage, SKIN, Scene, Solid, SolidCache, SolidFilter, ZoneKind,
};
use crate::route::agent::{Agent, SWIM};
use crate::route::layout::Scenery;

/// A cell's height, in spacings.
pub(super) const BAND: f64 = 16.0;
/// Likewise: how far below a round height a cell begins, so that no floor lies on its boundary.
pub(super) const BAND_OFFSET: f64 = 3.137;
pub(super) const SIDES: [DVec2; 4] = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
/// Metres: floors that are nearer than this in height are one.
const SAME_LEVEL: f64 = 4.0 * SKIN;
/// In one cell.
const MAX_SPOTS: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::route) enum Footing {
    Floor,
    OneWay,
    /// Only a lift, at one of its stops.
    Lift,
    Afloat,
    /// The bottom of deep water.
    Sunk,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::route) struct Spot {
    pub position: DVec3,
    /// The tallest that fits.
    pub stance: Stance,
    pub footing: Footing,
    /// A bit for each of [`SIDES`] on which its floor ends in a drop.
    pub brinks: u8,
    pub is_on_lattice: bool,
    /// The cost of its surface and its zones.
    pub weight: f32,
}

impl Spot {
    pub fn is_wet(&self) -> bool {
        matches!(self.footing, Footing::Afloat | Footing::Sunk)
    }

    /// Those sides.
    pub fn brink_sides(&self) -> impl Iterator<Item = DVec2> + use<> {
        let brinks = self.brinks;
        (0..SIDES.len()).filter(move |side| brinks >> side & 1 == 1).map(|side| SIDES[side])
    }
}

/// The space that a cell's spots lie in. It begins at its lattice point.
pub(super) fn cell_bounds(agent: &Agent, cell: IVec3) -> Aabb {
    let size = DVec3::new(1.0, BAND, 1.0) * agent.spacing;
    let min = cell.as_dvec3() * size - DVec3::Y * (BAND_OFFSET * agent.spacing);
    Aabb::new(min, min + size)
}

/// All that the spots in some `bounds` depend on.
pub(super) fn surroundings(agent: &Agent, bounds: &Aabb) -> Aabb {
    let largest = |size: fn(Core) -> f64| agent.cores().map(size).fold(0.0, f64::max);
    let aside = agent.spacing + largest(|core| core.width) / 2.0 + 4.0 * SKIN;
    let climb = agent.climb_in(agent.spacing);
    let above = climb + largest(|core| core.height);
    Aabb::new(
        bounds.min - DVec3::new(aside, climb, aside),
        bounds.max + DVec3::new(aside, above, aside),
    )
}

pub(super) fn find(
    agent: &Agent,
    scenery: &Scenery,
    cell: IVec3,
    cache: &mut SolidCache,
) -> Vec<Spot> {
    let bounds = cell_bounds(agent, cell);
    let region = surroundings(agent, &bounds);
    let scene = Scene::for_body(CachedLevel::gather(scenery, SolidFilter::ALL, &region, cache));
    let finder = Finder { agent, scenery, scene: &scene, heights: [bounds.min.y, bounds.max.y] };
    let corner = bounds.min.xz();
    let mut spots = finder.spots_at(corner, true);
    for axis in [DVec2::X, DVec2::Y] {
        finder.add_between(corner, axis * agent.spacing, &mut spots);
    }
    spots.truncate(MAX_SPOTS);
    spots
}

struct Finder<'a> {
    agent: &'a Agent,
    scenery: &'a Scenery<'a>,
    scene: &'a Scene<'a>,
    /// Of the cell's bottom and top.
    heights: [f64; 2],
}

/// A height at which a core would rest.
#[derive(Clone, Copy)]
struct Level {
    height: f64,
    footing: Footing,
}

impl Finder<'_> {
    /// Those at which a flat shape over a `point` meets each solid or floats, the highest first.
    fn levels(&self, point: DVec2, sole: &Aabb, [bottom, top]: [f64; 2]) -> Vec<Level> {
        let sole = Aabb::new(sole.min.with_y(top), sole.max.with_y(top + 2.0 * SKIN));
        let (fall, mut levels) = (DVec3::Y * (bottom - top), Vec::new());
        let cast = Cast::new(&sole, fall);
        self.scene.each_solid(&sole.swept(fall).grown(SKIN), |solid| {
            if let Some(hit) = solid.sweep(&cast).filter(|hit| hit.fraction > 0.0) {
                let footing = if self.scenery.is_lift(solid.owner()) {
                    Footing::Lift
                } else if solid.is_one_way() {
                    Footing::OneWay
                } else {
                    Footing::Floor
                };
                levels.push(Level { height: top + fall.y * hit.fraction, footing });
            }
        });
        self.scene.zones(
            &Aabb::new(
                flat(point).with_y(bottom),
                flat(point).with_y(top + self.agent.settings.stand.height),
            ),
            &mut |zone| {
                let near_top = flat(point)
                    .with_y(zone.top_over(flat(point)) - self.agent.diver().height / 2.0);
                if zone.kind() == ZoneKind::Water
                    && let Some(height) = self.agent.float_level(self.scene, near_top)
                    && (bottom..top).contains(&height)
                {
                    levels.push(Level { height, footing: Footing::Afloat });
                }
            },
        );
        levels.sort_by(|a, b| b.height.total_cmp(&a.height));
        levels.dedup_by(|lower, higher| {
            let is_same = higher.height - lower.height < SAME_LEVEL;
            if is_same && lower.footing == Footing::Floor {
                higher.footing = Footing::Floor;
            }
            is_same
        });
        levels
    }

    fn spots_at(&self, point: DVec2, is_on_lattice: bool) -> Vec<Spot> {
        let mut spots: Vec<Spot> = Vec::new();
        let mut widths: Vec<f64> = self.agent.cores().map(|core| core.width).collect();
        widths.dedup();
        for width in widths {
            for level in self.levels(point, &Core::new(width, 0.0).at(flat(point)), self.heights) {
                // A narrower stance rests a little lower on a slope.
                let near = SAME_LEVEL
                    + self.agent.climb_in(width)
                        * f64::from(width != self.agent.settings.stand.width);
                if spots.iter().all(|spot| (spot.position.y - level.height).abs() > near) {
                    let spot = self.spot(flat(point).with_y(level.height), level.footing, width);
                    spots.extend(spot.map(|spot| Spot { is_on_lattice, ..spot }));
                }
            }
        }
        spots
    }

    /// For a core of a `width`.
    fn spot(&self, position: DVec3, footing: Footing, width: f64) -> Option<Spot> {
        let Self { agent, scene, .. } = *self;
        let fits = |core: Core| core.width == width && !scene.overlaps(&core.at(position));
        let mut spot = Spot {
            position,
            stance: Stance::Stand,
            footing,
            brinks: 0,
            is_on_lattice: true,
            weight: 1.0,
        };
        let mut weight = 1.0;
        let depth = agent.float_level(scene, position).map_or(-1.0, |level| level - position.y);
        if footing == Footing::Afloat || (0.0..SAME_LEVEL).contains(&depth) {
            fits(agent.settings.stand).then_some(())?;
            spot.footing = Footing::Afloat;
        } else if depth > 0.0 {
            fits(agent.diver()).then_some(())?;
            spot.footing = Footing::Sunk;
        } else {
            spot.stance = *agent.stances.iter().find(|&&it| fits(agent.settings.core(it)))?;
            let place = agent.sweeper(scene, spot.stance).floor_below(position, 4.0 * SKIN)?;
            self.has_toehold(position).then_some(())?;
            weight = agent.costs.of_surface(place.ground?.surface);
            for (bit, side) in SIDES.into_iter().enumerate() {
                spot.brinks |= u8::from(self.is_brink(place, side)) << bit;
            }
        }
        if spot.is_wet() {
            weight = agent.costs.of_move(SWIM);
        }
        if !agent.costs.zones.is_empty() {
            let (core, mut dearest) = (agent.settings.core(spot.stance).at(position), 1.0);
            scene.zones(&core, &mut |zone| {
                if zone.overlaps(&core) {
                    dearest = agent.costs.of_zone(zone.kind()).max(dearest);
                }
            });
            weight *= dearest;
        }
        Some(Spot { weight: weight as f32, ..spot })
    }

    /// Whether the middle of a core there has anything under it, within a step.
    fn has_toehold(&self, position: DVec3) -> bool {
        let depth = self.agent.settings.step_height.max(self.agent.spacing / 4.0) + 2.0 * SKIN;
        self.scene.sweep(&self.agent.sole().at(position), DVec3::NEG_Y * depth).is_some()
    }

    fn is_brink(&self, mut place: Place, side: DVec2) -> bool {
        let (agent, way) = (self.agent, side * self.agent.spacing);
        // Most floors simply go on.
        let (step, ahead) = (agent.settings.step_height, place.position + flat(way));
        let floor = self
            .scene
            .sweep(&agent.sole().at(ahead + DVec3::Y * step), DVec3::NEG_Y * (2.0 * step));
        if floor.is_some_and(|floor| agent.slope.allows(floor.normal)) {
            return false;
        }
        agent.sweeper(self.scene, agent.lowest_stance()).walk_straight(&mut place, way);
        place.ground.is_none() || !self.has_toehold(place.position)
    }

    /// Adds the spots on the line from a lattice point along a `way` to the next.
    fn add_between(&self, from: DVec2, way: DVec2, spots: &mut Vec<Spot>) {
        let (agent, [bottom, top]) = (self.agent, self.heights);
        let slack = agent.climb_in(agent.spacing);
        let sole = agent.sole().at(flat(from)).swept(flat(way));
        let (first, mut last_height) = (spots.len(), f64::INFINITY);
        for level in self.levels(from + way / 2.0, &sole, [bottom, top + slack]) {
            if last_height - level.height < agent.settings.step_height / 4.0 {
                continue;
            }
            last_height = level.height;
            let start = flat(from).with_y(level.height);
            let diver =
                agent.float_level(self.scene, start + flat(way / 2.0)).map(|_| agent.diver());
            for core in agent.cores().chain(diver) {
                let stretches = self.stretches(start, flat(way), core, level.footing);
                if stretches == [[0.0, 1.0]] {
                    break;
                }
                for [least, most] in stretches {
                    let is_here = |spot: &Spot| {
                        let along = (spot.position.xz() - from).dot(way) / way.length_squared();
                        (least..=most).contains(&along)
                            && (spot.position.y - level.height).abs() < slack
                    };
                    // One that runs to a lattice point is served by that.
                    if least > 0.0 && most < 1.0 && !spots[first..].iter().any(is_here) {
                        let found = self.spots_at(from + way * least.midpoint(most), false);
                        spots.extend(found.into_iter().filter(is_here));
                    }
                }
            }
        }
    }

    /// The shares of a `way` over which a core has room and a floor. Steps are no obstacle.
    fn stretches(&self, start: DVec3, way: DVec3, core: Core, footing: Footing) -> Vec<[f64; 2]> {
        let step = if footing == Footing::Afloat { 0.0 } else { self.agent.settings.step_height };
        let Aabb { min, max } = core.at(start);
        let trunk = Aabb::new(min.with_y(start.y + step.min(core.height / 2.0)), max);
        let free = gaps(self.overlaps(&trunk, way, Solid::is_one_way));
        if footing == Footing::Afloat {
            return free;
        }
        let is_served = |&[least, most]: &[f64; 2]| {
            least == 0.0 && self.has_toehold(start) || most == 1.0 && self.has_toehold(start + way)
        };
        if free.iter().all(is_served) {
            return free;
        }
        let Aabb { min, max } = self.agent.sole().at(start);
        let sole = Aabb::new(min - DVec3::Y * (step + 2.0 * SKIN), max + DVec3::Y * step);
        gaps([gaps(free), gaps(self.overlaps(&sole, way, |_| false))].concat())
    }

    /// The shares of a `way` over which a shape is in each solid, but for some.
    fn overlaps(&self, shape: &Aabb, way: DVec3, is_left_out: fn(&Solid) -> bool) -> Vec<[f64; 2]> {
        let (end, mut all) = (shape.translated(way), Vec::new());
        let casts = [Cast::new(shape, way), Cast::new(&end, -way)];
        self.scene.each_solid(&shape.swept(way).grown(SKIN), |solid| {
            if is_left_out(solid) || all.last() == Some(&[0.0, 1.0]) {
                return;
            }
            let solid = solid.with_passage(Passage::NONE);
            let free = |cast: &Cast| {
                if solid.overlaps(cast.shape) {
                    Some(0.0)
                } else {
                    Some(solid.sweep(cast)?.fraction.max(0.0))
                }
            };
            all.extend(free(&casts[0]).and_then(|enter| Some([enter, 1.0 - free(&casts[1])?])));
        });
        all
    }
}

/// What some stretches leave of the one from 0 to 1.
fn gaps(mut stretches: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    stretches.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let (mut gaps, mut reached) = (Vec::new(), 0.0);
    for [from, to] in stretches.into_iter().chain([[1.0; 2]]) {
        if from > reached + 1e-9 {
            gaps.push([reached, from]);
        }
        reached = to.max(reached);
    }
    gaps
}
