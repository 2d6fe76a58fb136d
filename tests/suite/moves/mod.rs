//! The built-in moves, a game's own, and what came with them.

mod actions;
mod combat;
mod control;
mod figures;
mod joins;
mod locks;
mod own;
mod stage;
mod surfaces;
mod velocity;

use surefoot::body::Moves;
use surefoot::character::Role;
use surefoot::glam::DVec3;
use surefoot::scenario::{Loader, Run, Scenario};
use surefoot::{Character, CharacterDef, Pose, Snapshot, World};

use crate::support::{QUATERNIUS, RATES, assert_error, character, corpus, files};

const FLOOR: &str = "{ min = [-8, -1, -8], max = [8, 0, 14] }";

fn scenario(text: &str) -> Scenario {
    Loader::default().options(files(&[])).parse(text).unwrap()
}

fn shipped(name: &str) -> String {
    std::fs::read_to_string(format!("assets/scenarios/{name}.toml")).unwrap()
}

/// The same, with each of its blocks as twelve triangles.
fn in_triangles(text: &str) -> String {
    let mut file: toml::Table = text.parse().unwrap();
    let level = file["level"].as_table_mut().unwrap();
    let Some(toml::Value::Array(blocks)) = level.remove("blocks") else { panic!("no blocks") };
    let faces =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let triangles: Vec<_> =
        faces.iter().flat_map(|&[a, b, c, d]| [vec![a, b, c], vec![a, c, d]]).collect();
    for block in blocks {
        let mut block = block.as_table().unwrap().clone();
        let ends = ["min", "max"].map(|key| block.remove(key).unwrap());
        let corner = |bits: usize| {
            (0..3).map(|axis| ends[bits >> axis & 1][axis].clone()).collect::<Vec<_>>()
        };
        block.insert("vertices".into(), (0..8).map(corner).collect::<Vec<_>>().into());
        block.insert("triangles".into(), triangles.clone().into());
        let meshes = level.entry("mesh").or_insert(toml::Value::Array(Vec::new()));
        // Of two that are flush, the later block would have won.
        meshes.as_array_mut().unwrap().insert(0, block.into());
    }
    file.to_string()
}

fn each_move_passes(loader: &Loader) {
    let entries = std::fs::read_dir("assets/scenarios").unwrap().map(|entry| entry.unwrap().path());
    let names = entries.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned());
    let (mut count, mut failures) = (0, String::new());
    for name in names.filter(|name| name.starts_with("move_")) {
        for (kind, text) in
            [("blocks", shipped(&name)), ("triangles", in_triangles(&shipped(&name)))]
        {
            let scenario = loader.parse(&text).unwrap().rollback(41);
            for hz in RATES {
                let report = scenario.clone().hz(hz).run().unwrap();
                if !report.passed() {
                    failures += &format!("{name} on {kind} at {hz} Hz:\n{report}\n");
                }
            }
        }
        count += 1;
    }
    assert!(count >= 12 && failures.is_empty(), "{failures}");
}

#[test]
fn each_move_passes_at_every_rate_on_blocks_and_meshes_under_rollback() {
    each_move_passes(&Loader::default());
}

#[test]
#[ignore = "needs the corpus"]
fn each_move_passes_on_the_quaternius_rig() {
    each_move_passes(&Loader::default().model(corpus(QUATERNIUS)));
}

fn hero(run: &Run) -> &Character {
    &run.world()[run.actors().next().unwrap().1]
}

/// Where the ends of its limbs are drawn: wrists, and then toes.
fn extremities(character: &Character) -> [DVec3; 4] {
    let (rig, mut pose) = (character.def().rig(), Pose::default());
    let ([left, right], mut legs) = (rig.arms().unwrap(), rig.legs());
    let mut toe = || {
        let ankle = legs.next().unwrap().joints()[2];
        rig.skeleton().joints().iter().find(|joint| joint.parent() == Some(ankle)).unwrap().id()
    };
    [left.joints()[2], right.joints()[2], toe(), toe()]
        .map(|joint| character.socket(joint, &mut pose).unwrap().translation)
}

fn limbs_meet_rungs_and_edges(loader: &Loader) {
    let mut run = loader.parse(&shipped("move_ladder")).unwrap().start().unwrap();
    let mut looks = 0;
    while run.step().unwrap() && run.time() < 3.0 {
        if hero(&run).mode() == "ladder" && (0.6..1.7).contains(&hero(&run).position().y) {
            let off_rung = |at: DVec3| (at.y - (at.y / 0.3).round() * 0.3).hypot(at.z - 1.95);
            let [left_hand, right_hand, left_foot, right_foot] =
                extremities(hero(&run)).map(off_rung);
            assert!(left_hand.min(right_hand) < 0.07, "hands at {}", run.time());
            assert!(left_foot.min(right_foot) < 0.05, "feet at {}", run.time());
            looks += 1;
        }
    }
    let mut run = loader.parse(&shipped("move_mantle")).unwrap().start().unwrap();
    while run.step().unwrap() {
        if hero(&run).mode() == "mantle" && (0.3..1.9).contains(&hero(&run).position().y) {
            for wrist in &extremities(hero(&run))[..2] {
                assert!((wrist.y - 2.0).hypot(wrist.z - 1.0) < 0.1, "{wrist} at {}", run.time());
            }
            looks += 1;
        }
    }
    assert!(looks > 60);
}

#[test]
fn hands_and_feet_are_on_the_rungs_and_hands_on_the_edge() {
    limbs_meet_rungs_and_edges(&Loader::default());
}

#[test]
#[ignore = "needs the corpus"]
fn so_are_those_of_the_quaternius_rig() {
    limbs_meet_rungs_and_edges(&Loader::default().model(corpus(QUATERNIUS)));
}

#[test]
#[ignore = "needs the corpus"]
fn a_rigs_own_clips_are_used_and_its_head_stays_out_of_the_water() {
    let text = format!(
        "model = 'corpus/{QUATERNIUS}'\nmoves = ['swim', 'ladder', 'prone']\nanimations = [\
        {{ file = 'corpus/clips/cat_ladder.glb', clip = 'root-LadderClimbing' }},\
        {{ file = 'corpus/clips/kaykit_movement_advanced.glb', clip = 'Rig_Medium|Crawling' }}]"
    );
    let def = character(&text).unwrap();
    let name = |role| def.rig()[def.clip_for(role).unwrap()].name();
    let expected =
        ["Swim_Fwd_Loop", "Swim_Idle_Loop", "root-LadderClimbing", "Rig_Medium|Crawling"];
    assert_eq!([Role::Swim, Role::SwimIdle, Role::Climb, Role::Crawl].map(name), expected);

    let loader =
        Loader::default().options(files(&[("hero.toml", text.as_bytes())])).model("hero.toml");
    limbs_meet_rungs_and_edges(&loader);
    let pool = "seconds = 5\nlevel.water = [{ min = [-9, -5, -9], max = [9, 0, 9] }]\n\
        [[character]]\nat = [0, -1.5, 0]\ninput = [{ time = 2, move = [0, 1.5] }]";
    let mut run = loader.parse(pool).unwrap().start().unwrap();
    let head = def.rig().skeleton().find_joint("DEF-head").unwrap();
    while run.step().unwrap() {
        let height = hero(&run).socket(head, &mut Pose::default()).unwrap().translation.y;
        assert!(run.time() < 1.0 || (-0.1..0.3).contains(&height), "{height} at {}", run.time());
    }
}

fn a_diver_keeps_its_limbs_off_the_bottom(loader: &Loader) {
    let pool = "seconds = 4\nlevel.blocks = [{ min = [-4, -6, -4], max = [4, -5, 4] }]\n\
        level.water = [{ min = [-4, -5, -4], max = [4, 0, 4] }]\n\
        [[character]]\nat = [0, -1.5, 0]\ninput = [{ crouch = true }]";
    let mut run = loader.parse(pool).unwrap().start().unwrap();
    let mut steepest: f64 = 0.0;
    while run.step().unwrap() {
        let heights = extremities(hero(&run)).map(|at| at.y);
        assert!(heights.iter().all(|&y| y > -5.0), "{heights:?} at {}", run.time());
        steepest = steepest.max(heights[2] - heights[0]);
    }
    assert!(steepest > 1.0 && hero(&run).position().y < -4.99, "{steepest}");
}

#[test]
fn a_diver_levels_out_before_the_bottom() {
    a_diver_keeps_its_limbs_off_the_bottom(&Loader::default());
}

#[test]
#[ignore = "needs the corpus"]
fn so_does_the_quaternius_rig() {
    a_diver_keeps_its_limbs_off_the_bottom(&Loader::default().model(corpus(QUATERNIUS)));
}

#[test]
fn a_move_that_is_off_is_refused_and_changes_nothing() {
    scenario(&format!(
        "seconds = 2\nlevel.blocks = [{FLOOR}, {{ min = [-2, 0, 1], max = [2, 1.5, 4] }}]\n\
        expect = [{{ y = 0, stance = 'stand' }}, {{ event = 'mode_entered', count = 0 }},\
        {{ event = 'move_refused', name = 'dash' }}, {{ event = 'stance_blocked', stance = 'prone' }}]\n\
        [[character]]\ninput = [{{ move = [0, 3], dash = true, stance = 'prone' }}, {{ time = 0.5, jump = true }}]"
    ))
    .assert_passes();
    assert!(CharacterDef::mannequin().rig().find_clip("Dash").is_err());
}

#[test]
fn a_saved_game_outlasts_the_adding_of_moves() {
    let mut world = World::new(surefoot::collision::Level::default());
    let id = world.spawn(&CharacterDef::mannequin(), [1.0, 2.0, 3.0]).unwrap();
    let def = character("moves = ['dash', 'mantle']").unwrap();
    let saved = Snapshot::from_bytes(&world.snapshot().to_bytes().unwrap(), [&def]).unwrap();
    world.restore(&saved);
    world[id].dash();
    world.tick(0.01).unwrap();
    assert_eq!(world[id].mode(), "dash");
}

#[test]
fn a_stance_of_the_games_own_has_its_core_and_clips_and_needs_room() {
    scenario(&format!(
        "seconds = 5\nrollback = 9\nlevel.blocks = [{FLOOR}, {{ min = [-2, 1.5, 1], max = [2, 3, 3] }}]\n\
        expect = [{{ at = 2, stance = 'sneak', clip = 'Crouch_Walk', z = {{ min = 1.5 }} }},\
        {{ at = 2.5, stance = 'sneak' }}, {{ event = 'stance_blocked', stance = 'tall' }},\
        {{ stance = 'tall', state = 'proud' }}]\n\
        [[character]]\ninput = [{{ stance = 'sneak', move = [0, 1] }}, {{ time = 2.1, stance = 'tall' }}]\n\
        stances.sneak = {{ height = 1.4, idle = 'Crouch_Idle', gaits = ['Crouch_Walk'] }}\n\
        stances.tall = {{ height = 2.2, idle = 'Idle', gaits = ['Walk'] }}\n\
        states.proud = {{ clip = 'Walk', loop = true }}\n\
        transitions = [{{ from = 'any', to = 'proud', when = 'stance.tall and mode.walk' }}]"
    ))
    .assert_passes();
}

#[test]
fn a_condition_on_a_mode_that_it_lacks_is_noted_until_that_is_added() {
    let def = character(
        "without_moves = ['swim']\nstates.proud = { clip = 'Walk', loop = true }\n\
        transitions = [{ from = 'any', to = 'proud', when = 'mode.swim and not mode.fal' },\
        { from = 'proud', to = 'locomotion', when = 'mode.fal and not mode.walk' }]",
    );
    let def = def.unwrap();
    let [typo, off] = def.notes() else { panic!("{:?}", def.notes()) };
    assert!(typo.contains("`mode.fal`") && typo.contains("fall"), "{typo}");
    assert!(off.contains("`mode.swim`"), "{off}");

    let swim = Moves::default().with_mode(surefoot::moves::Swim::default()).unwrap();
    let def = def.with_moves(swim).unwrap();
    let [typo] = def.notes() else { panic!("{:?}", def.notes()) };
    assert!(typo.contains("`mode.fal`") && typo.contains("swim"), "{typo}");
}

#[test]
fn mistakes_in_moves_name_their_cause() {
    assert_error(character("moves = ['mantel']"), &["mantel", "\"mantle\""]);
    assert_error(character("dash_speed = -1"), &["hero.toml:1", "dash_speed"]);
    assert_error(character("[stances.crouch]\nheight = 1"), &["built in"]);
    assert_error(character("[stances.low]"), &["no size"]);
    let parse = |text: &str| Loader::default().parse(text);
    assert_error(parse("[[character]]\ninput = [{ stance = 'pron' }]"), &["line 2", "\"prone\""]);
    assert_error(parse("[[character]]\ninput = [{ press = 'hook' }]"), &["unknown move"]);
    assert_error(parse("[[character]]\ninput = [{ impulse = [nan, 0, 0] }]"), &["impulse"]);
    assert_error(parse("[[expect]]\nmode = 'wlak'"), &["\"walk\""]);
    assert_error(parse("[[level.water]]\nmin = [1, 1, 1]\nmax = [0, 0, 0]"), &["line"]);
}
