//! Real rigs as characters, from short character files.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use surefoot::character::Role;
use surefoot::scenario::{Actor, Expect, Input, Scenario};
use surefoot::{CharacterDef, EventKind, collision::Blocks};

use crate::support::{QUATERNIUS, character, matrices_at, quaternius};
use crate::transfer::assert_ducks_through_a_tunnel;

const MIXAMO: &str = "
    model = 'corpus/rigs/mixamo_style/character_idle.glb'
    animations = ['corpus/rigs/mixamo_style/walk.glb', 'corpus/rigs/mixamo_style/jog_in_place.glb']";

pub fn assert_walks_and_jumps(def: &CharacterDef) {
    let name = |role| def.rig()[def.clip_for(role).unwrap()].name();
    let speed = def.travel_speed(Role::Walk).unwrap();
    let mut level = Blocks::default();
    level.fill([-4.0, -1.0, -4.0], [4.0, 0.0, 12.0]).unwrap();
    Scenario::new(level)
        .seconds(4.0)
        .actor(Actor::new("hero", def))
        .input(Input::at(0.0).moving([0.0, speed]))
        .input(Input::at(2.0).jump(true))
        .expect(Expect::at(1.9).clip(name(Role::Walk)).grounded(true))
        .expect(Expect::at(2.05).clip(name(Role::Jump)).grounded(false))
        .expect(Expect::event(EventKind::Landed).count(1))
        .expect(Expect::at_end().z(3.8 * speed..))
        .assert_passes();
}

#[test]
#[ignore = "needs the corpus"]
fn each_humanoid_walks_and_jumps_from_a_few_lines() {
    let model = |file: &str, more: &str| format!("model = 'corpus/rigs/{file}'\n{more}");
    for text in [
        format!("model = 'corpus/{QUATERNIUS}'"),
        format!("{MIXAMO}\nborrow = true"),
        model("quaternius_variants/gltfpack_default.glb", ""),
        model("quaternius_variants/gltfpack_meshopt.glb", ""),
        model("quaternius_variants/draco.glb", "borrow = true"),
        model("KayKit_Knight.glb", ""),
        model("kenney/character.glb", ""),
        model("CesiumMan.glb", "forward = '+x'\nborrow = true"),
    ] {
        println!("{text}");
        assert_walks_and_jumps(&character(&text).unwrap());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn mixamo_files_make_one_character() {
    let (def, original) = (character(MIXAMO).unwrap(), quaternius());
    let [idle, walk, run] =
        [Role::Idle, Role::Walk, Role::Run].map(|role| def.clip_for(role).unwrap());
    assert_eq!(
        [idle, walk, run].map(|clip| def.rig()[clip].name()),
        ["character_idle", "walk", "jog_in_place"]
    );
    assert_relative_eq!(def.travel_speed(Role::Walk).unwrap(), 1.0, max_relative = 1e-3);
    assert!(def.rig().travel(walk).is_some() && def.rig().travel(run).is_none());

    let own = matrices_at(def.rig(), run, 0.3);
    let expected = matrices_at(&original, original.find_clip("Jog_Fwd_Loop").unwrap(), 0.3);
    for joint in def.flesh().joints() {
        let nearest = expected.iter().map(|other| other.w_axis.distance(own[joint.index()].w_axis));
        assert_abs_diff_eq!(nearest.fold(f32::MAX, f32::min), 0.0, epsilon = 1e-3);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_knight_borrows_a_crouch_and_gets_through_a_tunnel() {
    for lender in [format!("'corpus/{QUATERNIUS}'"), "true".to_owned()] {
        let def = character(&format!("model = 'corpus/rigs/KayKit_Knight.glb'\nborrow = {lender}"))
            .unwrap();
        assert_eq!(def.rig()[def.clip_for(Role::Walk).unwrap()].name(), "Walking_A");
        assert_ducks_through_a_tunnel(&def);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_fox_is_scaled_or_else_told_of_scale() {
    let fox = |more: &str| character(&format!("model = 'corpus/rigs/Fox.glb'\n{more}")).unwrap();
    let hints = |def: &CharacterDef| def.notes().iter().any(|note| note.contains("`scale = 0.01`"));
    let scaled = fox("");
    assert!(hints(&fox("guess = false")) && !hints(&scaled) && !scaled.rig().is_humanoid());
    assert_abs_diff_eq!(scaled.body_settings().stand.height, 0.78, epsilon = 0.02);
}
