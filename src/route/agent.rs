//! One kind of character, as far as routes go, and the short moves that its core can make.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::Costs;
use crate::base::math::flat;
use crate::body::motor::sweeper::{Place, SlopeLimit, Sweeper};
use crate::body::{Body, BodySettings, Core, Moves, Name, Stance};
use crate::character::{CharacterDef, Role};
use crate::collision::{Aabb, CollisionFilter, Geometry, SKIN, Scene, ZoneKind};
use crate::moves::{DIVER, DRAUGHT};

pub(super) const JUMP: Name = Name::new("jump");
pub(super) const DROP: Name = Name::new("drop");
pub(super) const RIDE: Name = Name::new("ride");
pub(super) const SWIM: Name = Name::new("swim");

/// In m/s, for a 1.8 m person whose clips do not say.
const WALK_SPEED: f64 = 1.4;
/// Likewise: the least that it runs up to a jump at.
const RUN_SPEED: f64 = 4.0;
/// How often it heads for its target again, after a wall has turned it.
const MAX_SLIDES: usize = 16;
/// The share of its width by which a core must be over its floor, or a follower might slip off.
const TOEHOLD: f64 = 0.08;

#[derive(Clone, Debug)]
pub(super) struct Agent {
    pub def: CharacterDef,
    pub settings: BodySettings,
    pub moves: Moves,
    /// It has those moves, and is copied for each trial.
    pub body: Body,
    pub filter: CollisionFilter,
    pub slope: SlopeLimit,
    /// The tallest first.
    pub stances: Vec<Stance>,
    /// Metres between the points of its lattice. No core is narrower, so none misses what lies between.
    pub spacing: f64,
    pub walk_speed: f64,
    pub top_speed: f64,
    pub swims: bool,
    pub leaps: bool,
    pub costs: Costs,
}

/// How a walk toward a point ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Walk {
    Clear,
    /// It got there along a wall.
    Slid,
    Blocked,
    Fell,
}

impl Agent {
    pub fn new(def: &CharacterDef, costs: Costs) -> Self {
        let (settings, pace) = (*def.body_settings(), def.0.pace);
        let mut body =
            Body::new(settings, DVec3::ZERO).expect("a definition's settings are checked");
        body.set_moves(def.moves());
        let gaits = [Role::Walk, Role::Run, Role::Sprint].map(|role| def.travel_speed(role));
        let mut agent = Self {
            def: def.clone(),
            settings,
            moves: def.moves().clone(),
            body,
            filter: def.0.filter,
            slope: SlopeLimit::new(settings.max_slope),
            stances: Vec::new(),
            spacing: settings.stand.width,
            walk_speed: gaits[0].filter(|&speed| speed > 0.1 * pace).unwrap_or(WALK_SPEED * pace),
            top_speed: gaits.into_iter().flatten().fold(RUN_SPEED * pace, f64::max),
            swims: def.moves().find(SWIM.as_str()).is_ok(),
            leaps: true,
            costs,
        };
        let lower =
            [Stance::Crouch, Stance::Prone].into_iter().chain(Stance::CUSTOM.iter().copied());
        let is_of_use = |&stance: &Stance| {
            settings.has_stance(stance)
                && settings.core(stance).within(settings.stand) != settings.stand
                && agent.cost_of(stance).is_finite()
        };
        agent.stances = [Stance::Stand].into_iter().chain(lower.filter(is_of_use)).collect();
        agent.stances.sort_by(|&a, &b| settings.core(b).height.total_cmp(&settings.core(a).height));
        agent.spacing = agent.cores().map(|core| core.width).fold(f64::MAX, f64::min);
        agent
    }

    pub fn cores(&self) -> impl Iterator<Item = Core> + Clone {
        self.stances.iter().map(|&stance| self.settings.core(stance))
    }

    pub fn name_of(&self, stance: Stance) -> Name {
        if stance == Stance::Stand { Name::WALK } else { Name::new(self.def.stance_name(stance)) }
    }

    pub fn cost_of(&self, stance: Stance) -> f64 {
        self.costs.of_move(self.name_of(stance))
    }

    /// In m/s: that of its slowest gait in a stance.
    pub fn gait_speed(&self, stance: Stance) -> f64 {
        let role = match stance {
            Stance::Stand | Stance::Hang => return self.walk_speed,
            Stance::Prone => Role::Crawl,
            _ => Role::CrouchWalk,
        };
        self.def.travel_speed(role).unwrap_or(0.0).clamp(self.walk_speed / 3.0, self.walk_speed)
    }

    pub fn lowest_stance(&self) -> Stance {
        self.stances.last().copied().unwrap_or_default()
    }

    /// Its stances that are no taller than either of these.
    pub fn stances_within(&self, a: Stance, b: Stance) -> &[Stance] {
        let place = |stance| self.stances.iter().position(|&it| it == stance).unwrap_or(0);
        &self.stances[place(a).max(place(b))..]
    }

    pub fn diver(&self) -> Core {
        Core::new(self.settings.stand.width, DIVER * self.settings.stand.height)
    }

    /// The underside of a core, less the rim that is no safe footing.
    pub fn sole(&self) -> Core {
        Core::new(self.spacing.min(self.settings.stand.width) * (1.0 - 2.0 * TOEHOLD), 0.0)
    }

    pub fn sweeper<'a>(&self, scene: &'a Scene<'a>, stance: Stance) -> Sweeper<'a> {
        Sweeper::new(scene, self.settings.core(stance), &self.settings, self.slope)
    }

    /// The most metres that it walks up or down in so many along the ground.
    pub fn climb_in(&self, metres: f64) -> f64 {
        self.settings.step_height + metres * self.slope.max_gradient.clamp(1.5, 8.0)
    }

    /// Metres that a jump rises by.
    pub fn jump_height(&self) -> f64 {
        let BodySettings { jump_speed, gravity, .. } = self.settings;
        (jump_speed * jump_speed / (2.0 * gravity)).min(20.0 * self.settings.stand.height)
    }

    /// The height at which its feet would float, in the water that its legs are in at a position.
    pub fn float_level(&self, geometry: &dyn Geometry, feet: DVec3) -> Option<f64> {
        let (legs, mut level) = (Aabb::new(feet, feet + DVec3::Y * self.diver().height), None);
        if self.swims {
            geometry.zones(&legs, &mut |zone| {
                if zone.kind() == ZoneKind::Water && zone.overlaps(&legs) {
                    let own = zone.top_over(feet) - DRAUGHT * self.settings.stand.height;
                    level = Some(own.max(level.unwrap_or(own)));
                }
            });
        }
        level
    }

    /// Heads for the X and Z of a `target` as a follower would, and leaves `place` where that ends.
    pub fn walk(&self, sweeper: &Sweeper, place: &mut Place, target: DVec2) -> Walk {
        let obstacle = sweeper.walk_straight(place, target - place.position.xz());
        for slides in 0..MAX_SLIDES {
            let (before, way) = (place.position.xz(), target - place.position.xz());
            if place.ground.is_none() {
                return Walk::Fell;
            }
            if way.length() < 2.0 * SKIN {
                return if obstacle.is_none() && slides == 0 { Walk::Clear } else { Walk::Slid };
            }
            sweeper.walk(place, way.clamp_length_max(self.spacing / 2.0));
            if place.ground.is_some() && place.position.xz().distance(before) < SKIN {
                break;
            }
        }
        Walk::Blocked
    }

    /// The same in water, in all three directions.
    pub fn swim(&self, geometry: &dyn Geometry, core: Core, mut at: DVec3, to: DVec3) -> Walk {
        for slides in 0..MAX_SLIDES {
            let (before, mut motion) = (at, to - at);
            for _ in 0..3 {
                let hit = geometry.sweep(&core.at(at), motion);
                at += motion * hit.map_or(1.0, |hit| hit.fraction);
                let Some(hit) = hit else { break };
                motion = (motion * (1.0 - hit.fraction)).reject_from_normalized(hit.normal);
            }
            if at.distance(to) < 4.0 * SKIN {
                return if slides == 0 { Walk::Clear } else { Walk::Slid };
            }
            if at.distance(before) < SKIN {
                break;
            }
        }
        Walk::Blocked
    }

    /// Whether a core gets across at the level of the higher of two positions.
    pub fn crosses(&self, geometry: &dyn Geometry, stance: Stance, from: DVec3, to: DVec3) -> bool {
        let core = self.settings.core(stance).at(from.with_y(from.y.max(to.y) + SKIN));
        !geometry.overlaps(&core) && geometry.sweep(&core, flat((to - from).xz())).is_none()
    }
}
