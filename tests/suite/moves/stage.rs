//! A bare body with every move, on a stage that is scaled, turned and moved away from the origin.
//!
//! Tests speak in the lengths, speeds and times of a 1.8 m body at the origin, so each holds
//! on every stage.

use surefoot::Stance;
use surefoot::body::{Body, BodyEvent, BodyInput, BodySettings, Moves};
use surefoot::collision::{Aabb, Level, Object, Placement, SKIN, Zone};
use surefoot::glam::{DQuat, DVec3, Vec3Swizzles};
use surefoot::moves::*;

const TICK: f64 = 1.0 / 120.0;

#[derive(Clone)]
pub struct Stage {
    pub body: Body,
    pub input: BodyInput,
    pub events: Vec<BodyEvent>,
    level: Level,
    scale: f64,
    yaw: f64,
    origin: DVec3,
}

/// Runs `case` on each stage. Each has a floor at y = 0.
pub fn on_each(case: impl Fn(Stage)) {
    for (scale, yaw, origin) in
        [(1.0, 0.0, [0.0; 3]), (4.0, 90.0, [70.0, 37.0, -20.0]), (0.5, 180.0, [-9.0, -13.0, 5.0])]
    {
        println!("at {scale} times the size");
        case(
            Stage::new(scale, f64::to_radians(yaw), origin.into())
                .with([-40.0, -1.0, -40.0], [40.0, 0.0, 40.0]),
        );
    }
}

fn all_moves() -> surefoot::Result<Moves> {
    Moves::default()
        .with_mode(Ladder::default())?
        .with_mode(Mantle::default())?
        .with_mode(Swim::default())?
        .with_mode(Dash::default())?
        .with_mode(Slide::default())?
        .with_mode(WallSlide::default())?
        .with_ability(WallJump::default())?
        .with_ability(CrouchJump::default())
}

impl Stage {
    fn new(scale: f64, yaw: f64, origin: DVec3) -> Self {
        let mut settings = BodySettings::for_height(1.8 * scale);
        // Like gravity, these are the same at every size.
        (settings.acceleration, settings.air_acceleration) = (30.0, 10.0);
        let mut body = Body::new(settings, origin).unwrap();
        body.set_moves(&all_moves().unwrap());
        let mut input = BodyInput::default();
        input.facing = yaw;
        Self { body, input, events: Vec::new(), level: Level::default(), scale, yaw, origin }
    }

    fn turn(&self) -> DQuat {
        DQuat::from_rotation_y(self.yaw)
    }

    fn bounds(&self, min: [f64; 3], max: [f64; 3]) -> Aabb {
        let [a, b] = [min, max].map(|it| self.origin + self.turn() * DVec3::from(it) * self.scale);
        Aabb::new(a.min(b), a.max(b))
    }

    pub fn with(mut self, min: [f64; 3], max: [f64; 3]) -> Self {
        let Aabb { min, max } = self.bounds(min, max);
        self.level.add_object(Object::cuboid(min, max).unwrap());
        self
    }

    /// A slope that goes down along +Z, through a point.
    pub fn with_slope(mut self, through: [f64; 3], degrees: f64) -> Self {
        let half = DVec3::new(30.0, 0.0, 30.0) * self.scale;
        let turn = self.turn() * DQuat::from_rotation_x(degrees.to_radians());
        let placement = Placement::new(self.bounds(through, through).min, turn);
        let slab = Object::cuboid(-half - DVec3::Y, half).unwrap();
        self.level.add_object(slab.placed(placement).unwrap());
        self
    }

    /// It is climbed facing +Z.
    pub fn with_ladder(mut self, min: [f64; 3], max: [f64; 3]) -> Self {
        let Aabb { min, max } = self.bounds(min, max);
        self.level.add_zone(Zone::ladder(min, max, self.yaw).unwrap());
        self
    }

    pub fn with_water(mut self, min: [f64; 3], max: [f64; 3], current: [f64; 3]) -> Self {
        let Aabb { min, max } = self.bounds(min, max);
        let current = self.turn() * DVec3::from(current) * self.scale.sqrt();
        self.level.add_zone(Zone::water(min, max).unwrap().with_direction(current).unwrap());
        self
    }

    pub fn starting_at(mut self, at: [f64; 3]) -> Self {
        self.body.teleport(self.bounds(at, at).min + DVec3::Y * SKIN).unwrap();
        self.tick();
        self
    }

    pub fn at(&self) -> DVec3 {
        self.turn().inverse() * (self.body.position() - self.origin) / self.scale
    }

    pub fn velocity(&self) -> DVec3 {
        self.turn().inverse() * self.body.velocity() / self.scale.sqrt()
    }

    pub fn height(&self) -> f64 {
        self.body.core().size().y / self.scale
    }

    pub fn is_in(&self, mode: &str) -> bool {
        self.body.mode() == mode
    }

    pub fn refusals(&self) -> usize {
        self.events.iter().filter(|event| matches!(event, BodyEvent::MoveRefused(_))).count()
    }

    pub fn wish(&mut self, x: f64, z: f64) -> &mut Self {
        self.input.velocity = (self.turn() * DVec3::new(x, 0.0, z)).xz() * self.scale.sqrt();
        self
    }

    pub fn crouch(&mut self, crouches: bool) -> &mut Self {
        self.input.stance = if crouches { Stance::Crouch } else { Stance::Stand };
        self
    }

    pub fn jump(&mut self) -> &mut Self {
        self.input.jump = true;
        self.tick()
    }

    pub fn dash(&mut self) -> &mut Self {
        self.body.press("dash", [0.0; 3]).unwrap();
        self.tick()
    }

    pub fn tick(&mut self) -> &mut Self {
        let events = self.body.step(&self.level, &self.input, TICK * self.scale.sqrt()).unwrap();
        self.events.extend(events.iter());
        self.input.jump = false;
        self
    }

    pub fn run(&mut self, seconds: f64) -> &mut Self {
        for _ in 0..(seconds / TICK).round() as u32 {
            self.tick();
        }
        self
    }

    /// Whether `done` comes true within so many seconds. It stops there.
    pub fn comes_to(&mut self, seconds: f64, done: impl Fn(&Self) -> bool) -> bool {
        (0..(seconds / TICK) as u32).any(|_| done(self.tick()))
    }

    /// Runs while it is in a mode, and returns the seconds that this took.
    #[track_caller]
    pub fn finish(&mut self, mode: &str) -> f64 {
        assert!(self.is_in(mode), "it is in {}", self.body.mode());
        let ticks = (1..2000).find(|_| !self.tick().is_in(mode)).expect("the mode never ends");
        f64::from(ticks) * TICK
    }
}
