//! What plays on a layer fits under the roof.

use surefoot::animation::{JointId, Play};
use surefoot::glam::DVec3;
use surefoot::{CharacterDef, EventKind, Pose};

use crate::support::{self, Kind, RATES, Sim, Site};

fn top(sim: &Sim) -> f64 {
    let mut pose = Pose::default();
    sim.hero().bone_solids(&mut pose).map(|bone| bone.1.bounds().max.y).fold(0.0, f64::max)
}

fn play_on_upper_body(sim: &mut Sim, play: Play) {
    let layer = sim.hero().def().rig().find_layer("upper_body").unwrap();
    sim.hero_mut().play(play.on(layer)).unwrap();
}

/// A roof from z = 2 to 6.
fn tunnel(roof: f64) -> Site {
    Site::floor(Kind::Mesh).with([-5.0, roof, 2.0], [5.0, 5.0, 6.0])
}

fn assert_fits(def: &CharacterDef, clips: &[&str]) {
    let body = def.body_settings();
    for (crouch, roof) in [(true, body.crouch.height + 0.03), (false, body.stand.height + 0.05)] {
        for (&name, hz) in clips.iter().zip(RATES.into_iter().cycle()) {
            let mut sim = Sim::with_def(def, &tunnel(roof), hz, [0.0; 3]);
            sim.hero_mut().set_crouch(crouch);
            sim.wish([0.0, 2.0]).run(2.0);
            sim.wish([0.0, 0.0]).run(1.0);
            let (mut bare, clip) = (sim.clone(), def.rig().find_clip(name).unwrap());
            play_on_upper_body(&mut sim, Play::once(clip));
            sim.watch(def.rig()[clip].duration() + 0.5, |sim| {
                bare.tick();
                let most = roof.max(top(&bare)) + 0.01;
                assert!(top(sim) < most, "{name} is {} tall under {roof}", top(sim));
            });
            assert_eq!(sim.count(EventKind::ClipFinished), bare.count(EventKind::ClipFinished) + 1);
        }
    }
}

#[test]
fn no_clip_on_a_layer_lifts_the_mannequin_into_a_roof() {
    assert_fits(&CharacterDef::mannequin(), &["Punch", "Kick", "Hang", "Idle"]);
}

#[test]
#[ignore = "needs the corpus"]
fn no_clip_on_a_layer_lifts_a_real_rig_into_a_roof() {
    let def = CharacterDef::load(support::corpus(support::QUATERNIUS)).unwrap();
    assert_fits(&def, &["Punch_Cross", "Sword_Attack", "Pistol_Aim_Up", "Dance_Loop"]);
}

#[test]
fn a_punch_under_a_roof_points_as_it_does_in_the_open() {
    let def = CharacterDef::mannequin();
    let find = |name| def.rig().skeleton().find_joint(name).unwrap();
    let (head, hand) = (find("Head"), find("RightHand"));
    let shoulder = [(); 2].iter().fold(hand, |joint, ()| parent(&def, joint));
    let [low, open] = [1.18, 4.0].map(|roof| {
        let mut sim = Sim::with_def(&def, &tunnel(roof), 60.0, [0.0; 3]);
        sim.hero_mut().set_crouch(true);
        sim.wish([0.0, 2.0]).run(2.0);
        sim.wish([0.0, 0.0]).run(1.0);
        play_on_upper_body(&mut sim, Play::once(def.rig().find_clip("Punch").unwrap()));
        sim.run(0.3);
        let at = |joint| sim.hero().socket(joint, &mut Pose::default()).unwrap().translation;
        (at(head).y, (at(hand) - at(shoulder)).normalize())
    });
    assert!(open.0 > low.0 + 0.1, "the head is at {} and {}", open.0, low.0);
    assert!(open.1.angle_between(low.1) < 0.05, "the arm is along {} and {}", open.1, low.1);
}

fn parent(def: &CharacterDef, joint: JointId) -> JointId {
    def.rig().skeleton().joint(joint).unwrap().parent().unwrap()
}

#[test]
fn a_layer_ducks_ahead_of_a_roof_and_rises_after_it_with_no_pop() {
    let def = CharacterDef::mannequin();
    for (speed, hz) in [(1.0, 60.0), (2.5, 144.0)] {
        let mut sim = Sim::with_def(&def, &tunnel(1.2), hz, [0.0, 0.0, -2.0]);
        sim.hero_mut().set_crouch(true);
        play_on_upper_body(&mut sim, Play::looped(def.rig().find_clip("Idle").unwrap()));
        sim.wish([0.0, speed]).run(1.0);
        let (upright, mut last) = (top(&sim), sim.joint("Head"));
        sim.watch(9.0 / speed, |sim| {
            let head = sim.joint("Head");
            assert!((head - last - sim.moved).dot(DVec3::Y).abs() < 4.0 / hz, "at {head}");
            assert!(!(1.9..6.0).contains(&head.z) || top(sim) < 1.23, "{} at {head}", top(sim));
            last = head;
        });
        assert!(upright > 1.3 && top(&sim) > 1.3, "{upright}, then {}", top(&sim));
    }
}
