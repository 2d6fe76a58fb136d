//! One character on a site, with the hard core checked on every tick.

use std::sync::OnceLock;

use surefoot::body::BodySettings;
use surefoot::character::CharacterSettings;
use surefoot::collision::{Aabb, Mover, MoverId, Placement};
use surefoot::glam::{DVec2, DVec3};
use surefoot::{Character, CharacterDef, CharacterId, Event, EventKind, Pose, World};

use super::{Kind, Site, oracle};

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
    /// All so far, but for footsteps and loop ends.
    pub events: Vec<Event>,
    /// Movers that the core must stay out of, each with its box in its own frame.
    pub movers: Vec<(MoverId, Aabb)>,
}

impl Sim {
    /// The plain character, after one tick at rest.
    pub fn new(site: &Site, hz: f64, at: impl Into<DVec3>) -> Self {
        Self::with_def(plain_def(), site, hz, at)
    }

    pub fn with_def(def: &CharacterDef, site: &Site, hz: f64, at: impl Into<DVec3>) -> Self {
        Self::start(def, site, site.build(), hz, at.into())
    }

    /// The plain character, in a world that no site describes.
    pub fn in_world(world: World, hz: f64, at: impl Into<DVec3>) -> Self {
        Self::start(plain_def(), &Site::empty(Kind::Mesh), world, hz, at.into())
    }

    /// The plain character among movers that are boxes, before its first tick.
    pub fn among(site: &Site, movers: Vec<(Aabb, Mover)>, hz: f64, at: impl Into<DVec3>) -> Self {
        let mut world = site.build();
        let movers =
            movers.into_iter().map(|(bounds, mover)| (world.add_mover(mover), bounds)).collect();
        Self { movers, ..Self::placed(plain_def(), site, world, hz, at.into()) }
    }

    fn start(def: &CharacterDef, site: &Site, world: World, hz: f64, at: DVec3) -> Self {
        let mut sim = Self::placed(def, site, world, hz, at);
        sim.tick();
        sim
    }

    fn placed(def: &CharacterDef, site: &Site, mut world: World, hz: f64, at: DVec3) -> Self {
        let id = world.spawn(def, at).unwrap();
        Self {
            world,
            id,
            site: site.clone(),
            dt: 1.0 / hz,
            moved: DVec3::ZERO,
            events: Vec::new(),
            movers: Vec::new(),
        }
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

    pub fn mover(&self, index: usize) -> Placement {
        self.world.mover(self.movers[index].0).unwrap().placement()
    }

    pub fn mover_mut(&mut self, index: usize) -> &mut Mover {
        self.world.mover_mut(self.movers[index].0).unwrap()
    }

    pub fn count(&self, kind: EventKind) -> usize {
        self.events.iter().filter(|event| event.kind() == kind).count()
    }

    /// Where a joint is drawn.
    pub fn joint(&self, name: &str) -> DVec3 {
        let joint = self.hero().def().rig().skeleton().find_joint(name).unwrap();
        self.hero().socket(joint, &mut Pose::default()).unwrap().translation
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
        self.events
            .extend(self.world[self.id].events().iter().filter(|event| !event.kind().is_routine()));
        let body = self.hero().body();
        assert!(body.position().is_finite());
        assert!(
            body.is_stuck() || !self.site.overlaps(&body.core()),
            "overlap at {}, from {before}",
            self.at()
        );
        for (index, (_, bounds)) in self.movers.iter().enumerate() {
            let overlaps = oracle::overlaps_box(&body.core(), bounds, &self.mover(index));
            assert!(!overlaps, "in mover {index} at {}, from {before}", self.at());
        }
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
