//! Motion matching. The takes are recorded from the mannequin, but for those of the corpus.

mod loading;
mod playing;
mod real_capture;
mod saving;
#[path = "../../../examples/motion_matching/studio.rs"]
pub mod studio;

use std::sync::{Arc, OnceLock};

use surefoot::character::Takes;
use surefoot::glam::{DVec2, DVec3};
use surefoot::{Character, CharacterDef, Rig};

use crate::bvh::Export;
use crate::support::{Kind, Sim, Site};

pub fn takes() -> Arc<Rig> {
    static TAKES: OnceLock<Arc<Rig>> = OnceLock::new();
    TAKES.get_or_init(|| studio::takes().unwrap().into()).clone()
}

/// One of them, as a file.
pub fn walking_bvh(export: Export) -> String {
    let clip = takes().find_clip("Walking").unwrap();
    export.write(&takes(), clip, takes()[clip].duration())
}

fn matched() -> &'static CharacterDef {
    static DEF: OnceLock<CharacterDef> = OnceLock::new();
    DEF.get_or_init(|| matching(Takes::new("studio", takes())).unwrap())
}

fn matching(takes: Takes) -> surefoot::Result<CharacterDef> {
    CharacterDef::mannequin().with_motion_matching(&[takes])
}

fn field() -> Site {
    Site::empty(Kind::Mesh).with([-200.0, -1.0, -200.0], [200.0, 0.0, 200.0])
}

fn in_field(def: &CharacterDef) -> Sim {
    Sim::with_def(def, &field(), 60.0, [0.0; 3])
}

/// Gives it new wishes now and then, of every kind that capture has and lacks.
fn fidget(hero: &mut Character, dice: &mut fastrand::Rng) {
    if dice.u32(..35) == 0 {
        let speed = [0.0, 0.9, 1.4, 1.4, 3.4, 3.4, 7.0][dice.usize(..7)];
        hero.set_wished_velocity(DVec2::from_angle(dice.f64() * 6.3) * speed).unwrap();
    }
    match dice.u32(..500) {
        0 => hero.jump(),
        1 => hero.set_crouch(true),
        2..5 => hero.set_crouch(false),
        5 => hero.set_wished_facing(Some(dice.f64() * 6.0)).unwrap(),
        6..10 => hero.set_wished_facing(None).unwrap(),
        _ => {}
    }
}

/// The greatest change in a joint's step from one tick to the next, in metres.
fn worst_pop(poses: &[Vec<DVec3>]) -> f64 {
    let pop = |it: &[Vec<DVec3>], joint: usize| {
        (it[0][joint] + it[2][joint] - it[1][joint] * 2.0).length()
    };
    poses
        .windows(3)
        .flat_map(|it| (0..it[0].len()).map(move |joint| pop(it, joint)))
        .fold(0.0, f64::max)
}
