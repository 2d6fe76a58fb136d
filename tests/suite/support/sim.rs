//! One character on a site, with the hard core checked on every tick.

use std::sync::OnceLock;

use surefoot::body::BodySettings;
use surefoot::character::CharacterSettings;
use surefoot::glam::{DVec2, DVec3};
use surefoot::{Character, CharacterDef, CharacterId, Event, EventKind, Pose, World};

use super::Site;

/// A core 0.6 by 1.8 m (1.0 crouched), with instant acceleration and no limb push.
pub fn plain_def() -> &'static CharacterDef {
    static DEF: OnceLock<CharacterDef> = OnceLock::new();
    DEF.get_or_init(|| {
        let mut settings = CharacterSettings::default();
        (settings.width, settings.height, settings.crouch_height) =
            (Some(0.6), Some(1.8), Some(1.0));
        (settings.acceleration, settings.limb_push) = (Some(f64::INFINITY), Some(false));
        CharacterDef::with_settings(surefoot::mannequin(), &settings).unwrap()
    })
}

#[derive(Clone)]
pub struct Sim {
    pub world: World,
    pub id: CharacterId,
    pub site: Site,
    pub dt: f64,
    /// The last tick's change of position.
    pub moved: DVec3,
    /// All so far.
    pub events: Vec<Event>,
}

impl Sim {
    /// The plain character, after one tick at rest.
    pub fn new(site: &Site, hz: f64, at: impl Into<DVec3>) -> Self {
        Self::with_def(plain_def(), site, hz, at)
    }

    pub fn with_def(def: &CharacterDef, site: &Site, hz: f64, at: impl Into<DVec3>) -> Self {
        let mut world = site.build();
        let id = world.spawn(def, at).unwrap();
        let mut sim = Self {
            world,
            id,
            site: site.clone(),
            dt: 1.0 / hz,
            moved: DVec3::ZERO,
            events: Vec::new(),
        };
        sim.tick();
        sim
    }

    pub fn tuned(mut self, change: impl FnOnce(&mut BodySettings)) -> Self {
        let mut settings = *self.hero().body().settings();
        change(&mut settings);
        self.hero_mut().set_body_settings(settings).unwrap();
        self
    }

    pub fn hero(&self) -> &Character {
        &self.world[self.id]
    }

    pub fn hero_mut(&mut self) -> &mut Character {
        &mut self.world[self.id]
    }

    pub fn at(&self) -> DVec3 {
        self.hero().position()
    }

    pub fn grounded(&self) -> bool {
        self.hero().body().is_grounded()
    }

    pub fn wish(&mut self, velocity: impl Into<DVec2>) -> &mut Self {
        self.hero_mut().set_wished_velocity(velocity).unwrap();
        self
    }

    pub fn count(&self, kind: EventKind) -> usize {
        self.events.iter().filter(|event| event.kind() == kind).count()
    }

    /// Where the joints are drawn.
    pub fn joints(&self) -> Vec<DVec3> {
        let (hero, mut pose) = (self.hero(), Pose::default());
        hero.pose(&mut pose);
        let joints = hero.def().flesh().joints();
        joints
            .map(|joint| hero.transform().transform_point(pose.position(joint).unwrap()))
            .collect()
    }

    pub fn tick(&mut self) {
        let before = self.at();
        self.world.tick(self.dt).unwrap();
        self.moved = self.at() - before;
        self.events.extend(self.world[self.id].events());
        let body = self.hero().body();
        assert!(body.position().is_finite());
        assert!(
            body.is_stuck() || !self.site.overlaps(&body.core()),
            "overlap at {}, from {before}",
            self.at()
        );
    }

    pub fn run(&mut self, seconds: f64) {
        self.watch(seconds, |_| {});
    }

    /// Runs, and calls `check` after each tick.
    pub fn watch(&mut self, seconds: f64, mut check: impl FnMut(&Self)) {
        for _ in 0..(seconds / self.dt).round() as u32 {
            self.tick();
            check(self);
        }
    }

    /// Runs, and returns what `read` gave after each tick.
    pub fn record<T>(&mut self, seconds: f64, read: impl Fn(&Self) -> T) -> Vec<T> {
        let mut values = Vec::new();
        self.watch(seconds, |sim| values.push(read(sim)));
        values
    }

    /// Runs until `done`, and returns the seconds that this took.
    #[track_caller]
    pub fn until(&mut self, limit: f64, mut done: impl FnMut(&Self) -> bool) -> f64 {
        for tick in 1..=(limit / self.dt).ceil() as u32 {
            self.tick();
            if done(self) {
                return f64::from(tick) * self.dt;
            }
        }
        panic!("not done in {limit} s; at {}", self.at());
    }
}
