//! Measures what is in a character's way, and says it in words.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::base::math::flat;
use crate::base::words::apart;
use crate::body::{Body, Contact, Stance};
use crate::character::{Character, CharacterDef};
use crate::collision::{Aabb, Geometry, SKIN};

/// The size of a feeler, as a share of the core. A smaller gap is a crack, and no opening.
const FEELER: f64 = 0.1;
/// Places at which a feeler is tried, across the core or up it.
const TRIES: u32 = 40;
/// The sine of 1°. A wall that leans back by less is no slope.
const SHEER: f64 = 0.0175;
/// The cosine of 11°, within which a heading is straight at a wall.
const STRAIGHT: f64 = 0.98;

/// A body as it met a wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Approach {
    pub core: Aabb,
    pub wall: Contact,
    stance: Stance,
    ground: Option<Contact>,
    /// A unit X/Z vector.
    heading: DVec2,
}

impl Approach {
    pub fn new(body: &Body, wall: Contact, heading: DVec2) -> Self {
        Self { core: body.core(), wall, stance: body.stance(), ground: body.ground(), heading }
    }

    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// The unit X/Z vector into the wall.
    pub fn inward(&self) -> DVec2 {
        -self.wall.normal.xz().normalize_or_zero()
    }

    /// `None` if the wall has gone, and `Some(None)` if it is a plain one.
    pub fn measure(&self, scenery: &dyn Geometry, def: &CharacterDef) -> Option<Option<String>> {
        let settings = &def.0.body;
        // Limbs keep the core off a wall, by less than the body's height.
        let reach = self.along_floor(self.inward()) * settings.stand.height;
        let hit = scenery.sweep(&self.core, reach)?;
        let core = self.core.translated(reach * hit.fraction);

        let slope = libm::acos(self.wall.normal.y.min(1.0));
        if self.wall.normal.y > SHEER && slope > settings.max_slope {
            let [slope, most] = apart(slope.to_degrees(), settings.max_slope.to_degrees(), 1);
            return Some(Some(format!("the slope is {slope}° and its `max_slope` is {most}°")));
        }
        let narrow = self.too_narrow(scenery, &core, settings.step_height);
        Some(narrow.or_else(|| self.too_high_or_low(scenery, &core, def)))
    }

    fn along_floor(&self, direction: DVec2) -> DVec3 {
        flat(direction).with_y(self.ground.map_or(0.0, |floor| floor.gradient().dot(direction)))
    }

    fn too_narrow(&self, scenery: &dyn Geometry, core: &Aabb, step: f64) -> Option<String> {
        let is_straight = self.heading.dot(self.inward()) > STRAIGHT;
        let way = if is_straight { self.inward() } else { self.heading };
        let (ahead, side, size) = (self.along_floor(way), flat(way.perp()), core.size());
        // The core never turns, so it is wider on a diagonal.
        let width = size.x * way.abs().element_sum();
        let half = size * (FEELER / 2.0);
        let middle = core.center().with_y(core.min.y + step.min(size.y / 2.0) + half.y);
        let across = |at: u32| side * width * (1.0 - FEELER) * (share(at) - 0.5);
        // It must lead somewhere, or each corner of a room would be an opening.
        let feeler = (0..=TRIES)
            .map(|at| Aabb::around(middle + across(at), half))
            .find(|feeler| scenery.sweep(feeler, ahead * width * 1.5).is_none())?;
        let gap_at = |at: u32| {
            let feeler = feeler.translated(ahead * width * 0.6 * share(at));
            let free = |side: DVec3| Some(scenery.sweep(&feeler, side * width)?.fraction * width);
            Some(free(side)? + free(-side)? + FEELER * width + 2.0 * SKIN)
        };
        let gap = (0..=TRIES).filter_map(gap_at).reduce(f64::min)?;
        let [wide, needed] = lacking(gap, width)?;
        Some(format!("the opening is {wide} wide and its core needs {needed}"))
    }

    fn too_high_or_low(
        &self,
        scenery: &dyn Geometry,
        core: &Aabb,
        def: &CharacterDef,
    ) -> Option<String> {
        let (size, settings) = (core.size(), &def.0.body);
        let ahead = self.along_floor(self.inward()) * (0.02 * size.x + 4.0 * SKIN);
        let slab = Aabb::new(core.min, core.max.with_y(core.min.y + FEELER * size.y));
        let slab = (0..=TRIES)
            .map(|at| slab.translated(DVec3::Y * size.y * (1.0 - FEELER) * share(at)))
            .find(|slab| scenery.sweep(slab, ahead).is_none())?
            .translated(ahead);
        let free = |motion: f64| {
            scenery.sweep(&slab, DVec3::Y * motion).map(|hit| hit.fraction * motion.abs())
        };
        let feet = core.min.y + ahead.y;
        let floor = free(-size.y).map_or(feet, |drop| slab.min.y - drop).max(feet);
        let rise = floor - feet;
        if !self.is_grounded() && rise > SKIN {
            return Some(format!("the ledge is {rise:.2} above its feet"));
        }
        if rise > settings.step_height {
            let [rise, most] = apart(rise, settings.step_height, 2);
            return Some(format!("the step is {rise} high and its `step_height` is {most}"));
        }
        let gap = slab.max.y + free(size.y)? - floor + 2.0 * SKIN;
        let ([high, needed], name) = (lacking(gap, size.y)?, def.stance_name(self.stance));
        let place = slab.center().with_y(floor);
        let lower = [Stance::Crouch, Stance::Prone]
            .into_iter()
            .chain(Stance::CUSTOM.iter().copied())
            .find(|&it| settings.has_stance(it) && !scenery.overlaps(&settings.core(it).at(place)));
        let cure = lower.map_or(String::new(), |stance| {
            let height = settings.core(stance).height;
            format!("; its {} needs {height:.2} and would fit", def.stance_name(stance))
        });
        Some(format!("the opening is {high} high and its {name} needs {needed}{cure}"))
    }
}

/// Why a stance does not fit where the character is.
pub(super) fn roof(scenery: &dyn Geometry, character: &Character, stance: Stance) -> String {
    let (body, name) = (character.body(), character.def().stance_name(stance));
    let core = body.settings().core(stance);
    match lacking(body.headroom(scenery, 2.0 * core.height) + 2.0 * SKIN, core.height) {
        Some([high, needed]) => format!("the roof is {high} high and its {name} needs {needed}"),
        None => format!("there is no room for its {name}, which is {:.2} wide", core.width),
    }
}

fn share(at: u32) -> f64 {
    f64::from(at) / f64::from(TRIES)
}

/// A gap and a size in metres, as text, if the gap is too small. A core needs a skin on each side.
fn lacking(gap: f64, size: f64) -> Option<[String; 2]> {
    let needed = size + 2.0 * SKIN;
    let shown = if size - gap < 0.01 { needed } else { size };
    (gap < needed - SKIN / 10.0).then(|| apart(gap, shown, 2))
}
