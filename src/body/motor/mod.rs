//! The motor: the only code that writes a body's position, and always by a sweep. So no mode or
//! ability can put the core inside anything.

mod depenetrate;
pub(crate) mod lead;
mod orders;
pub(crate) mod push;
pub(crate) mod slide;
mod slip;
pub(super) mod stance;
pub(crate) mod sweeper;
mod vertical;

use glam::{DVec2, DVec3, Vec3Swizzles};

use self::slide::Obstacle;
use self::sweeper::{Lead, Place, SlopeLimit, Sweeper};
use super::{BodySettings, Contact, Core, Stance};
use crate::base::check::{MAX_SPEED, tame_speed};
use crate::base::math::flat;
use crate::collision::{Aabb, Geometry, Owner, SKIN, Scene};

/// Seconds of travel over which a climb is measured.
const CLIMB_LOOKAHEAD: f64 = 0.25;

/// A core, where it is, and what it touches.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Motor {
    pub settings: BodySettings,
    pub slope: SlopeLimit,
    pub place: Place,
    pub lead: Option<Lead>,
    pub stance: Stance,
    /// That of the stance, unless it is resized or there has been no room to grow to that.
    pub core: Core,
    /// A mode or an action gave it its height.
    pub is_resized: bool,
    /// Metres by which the last step drew the core's feet up.
    pub tucked: f64,
    /// What a mode holds on to.
    pub anchor: Option<Owner>,
    pub is_flying: bool,
    pub gravity_scale: f64,
    /// What the game has asked it to move by in the next step.
    pub ordered_move: DVec3,
    /// One-way floors are not solid until its position is under this height.
    pub drops_to: Option<f64>,
    /// What it hangs from.
    pub grip: Option<Contact>,
    /// What it stood on or hung from in the last step.
    pub base: Option<Base>,
    pub velocity: Velocity,
    /// How far movers have pushed it through the air in this tick. Zero between ticks.
    pub pushed: DVec3,
    /// The velocity that what it met took from it in the last step, in m/s.
    pub lost: DVec3,
    pub wall: Option<Contact>,
    pub ceiling: Option<Contact>,
    /// The share of the wished speed that walls left it in the last step.
    pub unblocked: f64,
    pub stance_blocked: bool,
    pub stuck: bool,
    /// It was put here, and has not probed for the ground yet.
    pub just_placed: bool,
    /// It was moved or resized without a sweep, and may be inside another character.
    pub may_overlap_others: bool,
    /// The region whose solids its steps look up. Where blocks are cut off, and which of two solids
    /// comes first, go by that. So it is state, and the same whether or not the solids are kept.
    pub neighbourhood: Option<Aabb>,
}

impl Motor {
    pub fn new(settings: BodySettings, position: DVec3, stance: Stance) -> Self {
        Self {
            settings,
            slope: SlopeLimit::new(settings.max_slope),
            place: Place { position, ground: None },
            lead: None,
            stance,
            core: settings.core(stance),
            is_resized: false,
            tucked: 0.0,
            anchor: None,
            is_flying: false,
            gravity_scale: 1.0,
            ordered_move: DVec3::ZERO,
            drops_to: None,
            grip: None,
            base: None,
            velocity: Velocity::default(),
            pushed: DVec3::ZERO,
            lost: DVec3::ZERO,
            wall: None,
            ceiling: None,
            unblocked: 1.0,
            stance_blocked: false,
            stuck: false,
            just_placed: true,
            may_overlap_others: true,
            neighbourhood: None,
        }
    }

    /// At rest, and in the same stance.
    pub fn teleport(&mut self, position: DVec3) {
        let Self { settings, stance, gravity_scale, is_flying, .. } = *self;
        *self = Self { gravity_scale, is_flying, ..Self::new(settings, position, stance) };
    }

    pub fn gravity(&self) -> f64 {
        self.settings.gravity * self.gravity_scale
    }

    #[inline]
    pub fn settings(&self) -> &BodySettings {
        &self.settings
    }

    /// The core shrinks at once, and grows in a later step that has room for it.
    pub fn set_settings(&mut self, settings: BodySettings) {
        self.core = self.core.within(settings.core(self.stance));
        self.slope = SlopeLimit::new(settings.max_slope);
        self.settings = settings;
    }

    #[inline]
    pub fn position(&self) -> DVec3 {
        self.place.position
    }

    #[inline]
    pub fn stance(&self) -> Stance {
        self.stance
    }

    #[inline]
    pub fn core(&self) -> Aabb {
        self.core.at(self.place.position)
    }

    #[inline]
    pub fn core_size(&self) -> Core {
        self.core
    }

    pub fn height(&self) -> f64 {
        self.core.height
    }

    #[inline]
    pub fn ground(&self) -> Option<Contact> {
        self.place.ground
    }

    #[inline]
    pub fn is_grounded(&self) -> bool {
        self.place.ground.is_some()
    }

    pub fn grip(&self) -> Option<Contact> {
        self.grip
    }

    /// What it holds, stands on or hangs from.
    #[inline]
    pub fn support(&self) -> Option<Owner> {
        self.anchor.or(self.place.ground.or(self.grip).map(|contact| contact.owner))
    }

    pub fn is_stuck(&self) -> bool {
        self.stuck
    }

    /// Whether it could stand on a surface with this normal.
    pub fn is_walkable(&self, normal: DVec3) -> bool {
        self.slope.allows(normal)
    }

    pub fn sweeper<'a>(&self, scene: &'a Scene<'a>) -> Sweeper<'a> {
        Sweeper::new(scene, self.core, &self.settings, self.slope)
    }

    /// Metres between two probes for the ground, and the most that it can rise or drop by in one.
    pub fn stride_and_snap(&self) -> (f64, f64) {
        sweeper::stride_and_snap(self.core, self.settings.step_height, self.slope)
    }

    /// Forgets the contacts and root motion of the last step. Returns its wall.
    pub fn begin_step(&mut self) -> Option<Contact> {
        self.ceiling = None;
        self.lost = DVec3::ZERO;
        self.tucked = 0.0;
        self.unblocked = 1.0;
        self.velocity.root_motion = DVec2::ZERO;
        self.wall.take()
    }

    pub fn end_step(&mut self, dt: f64) {
        self.pushed = DVec3::ZERO;
        self.fade_impulse(dt);
        self.drops_to
            .take_if(|height| self.place.position.y < *height || self.place.ground.is_some());
    }

    /// Movers go first, so one can push a body to where it was going anyway: say, off the front of
    /// a fast platform. This is what is left of that travel.
    pub fn travel_less_push(&self, travel: DVec2) -> DVec2 {
        less_push(flat(travel), flat(self.pushed.xz())).xz()
    }

    /// The same for a rise, or a fall if it is negative.
    pub fn rise_less_push(&self, height: f64) -> f64 {
        less_push(DVec3::Y * height, DVec3::Y * self.pushed.y).y
    }

    /// Collide-and-slide along X and Z, over steps and slopes. A wall clips the velocity to its own.
    pub fn slide(&mut self, scene: &Scene, travel: DVec2, wish: DVec2, may_slip: bool) {
        let start = self.position();
        let Some(mut slide) = self.sweeper(scene).walk(&mut self.place, travel) else { return };
        if may_slip && self.is_grounded() {
            let heading = wish.try_normalize().unwrap_or(travel.normalize_or_zero());
            let moved = (self.position() - start).xz();
            for obstacle in [Some(slide.obstacle), slide.earlier].into_iter().flatten() {
                if self.slip(scene, obstacle.normal, heading, travel.length() - moved.length()) {
                    return;
                }
                slide.cornered |= self.make_way(scene, obstacle.normal, heading, moved, travel);
            }
        }
        let wall = slide.obstacle.contact;
        let motion = scene.motion_of(wall.owner);
        let point = motion.map_or(self.position(), |motion| motion.meets_at(&self.core()));
        let own = (scene.velocity_at(wall.owner, point) - self.base_velocity()).xz();
        let retreat = (-own.dot(slide.obstacle.normal)).max(0.0);
        let retreat =
            if matches!(wall.owner, Owner::Mover(_) | Owner::External(_)) { retreat } else { 0.0 };
        let before = self.velocity.total();
        let conveyor =
            self.ground().map_or(DVec2::ZERO, |it| scene.conveyed(it.owner, it.surface, 1.0));
        if conveyor == DVec2::ZERO {
            self.velocity.clip(|velocity| slide.clip(velocity, retreat));
        } else {
            // It keeps the pace that holds it there against the belt, or it would be carried off and come back.
            for Obstacle { normal, .. } in slide.earlier.into_iter().chain([slide.obstacle]) {
                let kept = retreat + conveyor.dot(normal).max(0.0);
                self.velocity
                    .clip(|velocity| velocity - normal * (velocity.dot(normal) + kept).min(0.0));
            }
        }
        self.lost += before - self.velocity.total();
        self.wall = Some(wall);
        if wish != DVec2::ZERO {
            self.unblocked = (slide.clip(wish, retreat).length() / wish.length()).min(1.0);
        }
    }

    /// Reports a wall that it is still against, though this step's travel only grazed it.
    pub fn keep_contact(&mut self, scene: &Scene, wall: Contact) {
        let toward = -flat(wall.normal.xz().normalize_or_zero());
        let hit = scene.sweep(&self.core(), toward * (2.0 * SKIN));
        self.wall = hit.filter(|hit| !self.slope.allows(hit.normal)).map(|hit| Contact::of(&hit));
    }

    /// Whether a mover has pushed it down through the air in this tick.
    pub fn was_pushed_down(&self) -> bool {
        self.pushed.y < 0.0
    }

    /// Moves up by `height`, or down if it is negative. Returns the ceiling that it meets, or the
    /// floor that it now stands on.
    pub fn rise_or_fall(&mut self, scene: &Scene, height: f64) -> Option<Contact> {
        let contact = self.sweeper(scene).rise_or_fall(&mut self.place.position, height)?;
        if height > 0.0 {
            self.meet_ceiling(scene, contact);
        } else {
            let floor = scene.velocity_at(contact.owner, self.position()).y;
            self.lost.y += tame_speed(self.velocity.vertical - floor).min(0.0);
            self.place.ground = Some(contact);
            self.velocity.land();
        }
        Some(contact)
    }

    /// It rises no faster than the ceiling does.
    pub fn meet_ceiling(&mut self, scene: &Scene, ceiling: Contact) {
        let own = scene.velocity_at(ceiling.owner, self.position()) - self.base_velocity();
        let before = self.velocity.vertical;
        self.velocity.vertical = before.min(own.y.clamp(-MAX_SPEED, MAX_SPEED));
        self.lost.y += before - self.velocity.vertical;
        self.ceiling = Some(ceiling);
    }

    /// The upward speed, in m/s, at which the ground ahead rises under it. A bevel or a step that is
    /// soon behind it counts for little.
    pub fn climb_rate(&self, scene: &Scene) -> f64 {
        let velocity = self.velocity.total().xz();
        let here = self.place.gradient().dot(velocity);
        if here <= 0.0 {
            return 0.0;
        }
        let mut ahead = self.place;
        self.sweeper(scene).walk(&mut ahead, velocity * CLIMB_LOOKAHEAD);
        ((ahead.position.y - self.place.position.y) / CLIMB_LOOKAHEAD).clamp(0.0, here)
    }

    /// Leaves the ground at an upward speed, in m/s.
    pub fn take_off(&mut self, speed: f64) {
        self.place.ground = None;
        self.velocity.vertical = speed;
    }

    /// Leaves whatever supports it, with this velocity through the world and no other.
    pub fn launch(&mut self, velocity: DVec3) {
        self.take_off(velocity.y);
        self.velocity.input = DVec2::ZERO;
        self.velocity.external = velocity.xz();
        self.velocity.impulse = DVec2::ZERO;
        self.grip = None;
        self.anchor = None;
        self.base = None;
    }

    /// If it is grounded, follows the floor down by up to a step, or finds that there is none.
    fn snap_to_ground(&mut self, scene: &Scene) {
        if self.is_grounded() {
            let sweeper = self.sweeper(scene);
            sweeper.keep_to_floor(&mut self.place, sweeper.snap);
        }
    }
}

fn less_push(travel: DVec3, push: DVec3) -> DVec3 {
    if push == DVec3::ZERO {
        return travel;
    }
    let (way, length) = push.normalize_and_length();
    travel - way * travel.dot(way).clamp(0.0, length)
}

/// In m/s, relative to the [`Base`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Velocity {
    /// The X/Z velocity that input steers.
    pub input: DVec2,
    /// X/Z velocity from a launch, a platform left, or ice. Air control does not wear it away.
    pub external: DVec2,
    /// X/Z velocity from a blow, which dies away by itself.
    pub impulse: DVec2,
    /// The X/Z velocity of the last step's [travel](crate::body::BodyInput::travel).
    pub root_motion: DVec2,
    pub vertical: f64,
}

/// What a body stands on or hangs from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Base {
    pub owner: Owner,
    /// In m/s, at the body's position.
    pub velocity: DVec3,
}

impl Velocity {
    pub fn total(&self) -> DVec3 {
        let horizontal = self.input + self.external + self.root_motion + self.impulse;
        DVec3::new(horizontal.x, self.vertical, horizontal.y)
    }

    /// Accelerates toward a wished velocity.
    pub fn steer(&mut self, wish: DVec2, acceleration: f64, dt: f64) {
        if dt > 0.0 {
            self.input = self.input.move_towards(wish, acceleration * dt);
        }
    }

    /// Takes out of each horizontal part what a wall stops.
    pub fn clip(&mut self, clip: impl Fn(DVec2) -> DVec2) {
        for part in [&mut self.input, &mut self.external, &mut self.root_motion, &mut self.impulse]
        {
            *part = clip(*part);
        }
    }

    /// Lets input steer what was external, as feet that grip the ground do.
    pub fn gain_traction(&mut self) {
        self.input += std::mem::take(&mut self.external);
    }

    pub fn land(&mut self) {
        self.gain_traction();
        self.vertical = 0.0;
    }
}
