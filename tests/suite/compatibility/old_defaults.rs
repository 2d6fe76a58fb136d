//! A game that takes its models as they come, and saves. Today the same calls guess scales and
//! facings, borrow clips, and read more joints.
//!
//! `.ci/old-saves` builds this file as a program against each release, and against this one.

use std::path::Path;

use serde_json::{Value, json};
use surefoot::animation::{AnimationEvent, Play, Transition};
use surefoot::character::Action;
use surefoot::collision::{Blocks, Level};
use surefoot::{Character, CharacterDef, Event, LoadOptions, MANNEQUIN_GLB, Pose, Snapshot, World};

/// Those that are made from the mannequin, and so have samples in `tests/files/v2/defaults`.
pub const SAMPLES: [&str; 7] =
    ["plain", "fighter", "two_kinds", "centimetres", "guessed", "slider", "vrm0"];
/// What the game sets on its first character.
pub const GRAVITY: f64 = 5.0;

/// The mannequin with its JSON edited.
fn model(edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    let length = u32::from_le_bytes(MANNEQUIN_GLB[12..16].try_into().unwrap()) as usize;
    let (text, rest) = MANNEQUIN_GLB[20..].split_at(length);
    let mut json = serde_json::from_slice(text).unwrap();
    edit(&mut json);
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [all, own] = [20 + text.len() + rest.len(), text.len()].map(|it| (it as u32).to_le_bytes());
    [&MANNEQUIN_GLB[..8], &all, &own, b"JSON", &text, rest].concat()
}

fn keep_clips(json: &mut Value, names: &[&str]) {
    let is_kept = |clip: &Value| names.iter().any(|&name| clip["name"] == name);
    json["animations"].as_array_mut().unwrap().retain(is_kept);
}

/// Returns its index.
fn add_node(json: &mut Value, node: Value) -> usize {
    let nodes = json["nodes"].as_array_mut().unwrap();
    nodes.push(node);
    nodes.len() - 1
}

/// Puts all of it under a `node`.
fn wrap(json: &mut Value, mut node: Value) {
    node["children"] = json["scenes"][0]["nodes"].take();
    json["scenes"][0]["nodes"] = json!([add_node(json, node)]);
}

fn in_centimetres(json: &mut Value) {
    keep_clips(json, &["Idle", "Walk", "Kick"]);
    wrap(json, json!({ "name": "Scene", "scale": [100, 100, 100] }));
}

/// It faces -Z, and its map has a bone that no skin lists.
fn as_vrm0(json: &mut Value) {
    keep_clips(json, &["Kick"]);
    wrap(json, json!({ "name": "Scene", "rotation": [0, 1, 0, 0] }));
    let eye = add_node(json, json!({ "name": "Eye", "translation": [0.03, 0.1, 0.08] }));
    let node =
        |name: &str| json["nodes"].as_array().unwrap().iter().position(|it| it["name"] == name);
    let (hips, head) = (node("Hips").unwrap(), node("Head").unwrap());
    json["nodes"][head]["children"] = json!([eye]);
    let bones = [("hips", hips), ("head", head), ("leftEye", eye)];
    let bones = bones.map(|(bone, node)| json!({ "bone": bone, "node": node }));
    json["extensions"] = json!({ "VRM": { "humanoid": { "humanBones": bones } } });
    json["extensionsUsed"] = json!(["VRM"]);
}

pub fn load(model: Vec<u8>, text: &str) -> CharacterDef {
    let text = format!("model = 'a.glb'\n{text}");
    let read = move |path: &Path| {
        Ok(if path.ends_with("a.glb") { model.clone() } else { text.clone().into() })
    };
    CharacterDef::load_with("hero.toml", &LoadOptions::default().read_with(read)).unwrap()
}

pub const FIGHTER: &str = "jump_speed = 5\ngravity = 12\nstart = 'guard'\n[clips.Kick]\nmarkers.hit = 0.8\n\
    [parameters]\nrage = 2.0\n[states]\nguard = { clip = 'Hang', loop = true, layer = 'upper_body' }\n";

/// Any other `name` is a path.
pub fn defs(name: &str) -> Vec<CharacterDef> {
    let mannequin = |text: &str| load(MANNEQUIN_GLB.into(), text);
    let few = || model(|json| keep_clips(json, &["Idle", "Run", "Kick"]));
    vec![match name {
        "plain" => CharacterDef::mannequin(),
        "fighter" => mannequin(FIGHTER),
        "two_kinds" => return vec![mannequin("turn_speed = 900"), mannequin("turn_speed = 9")],
        "centimetres" => load(model(in_centimetres), ""),
        "guessed" => load(model(in_centimetres), "guess = true"),
        "slider" => load(few(), "moves = ['slide', 'dash']"),
        "vrm0" => load(model(as_vrm0), ""),
        path => CharacterDef::load(path).unwrap(),
    }]
}

/// Of each kind, one is in a one-shot with so many blends that they are baked into a pose, and one
/// has just crouched at a run, with a clip on a layer if it has one.
pub fn save(defs: &[CharacterDef]) -> Vec<u8> {
    let mut level = Blocks::new(8.0).unwrap();
    level.fill([-512.0, -8.0, -512.0], [512.0, 0.0, 512.0]).unwrap();
    let (mut world, mut pairs) = (World::new(Level::from(level)), Vec::new());
    for (def, z) in defs.iter().zip([0.0, 200.0]) {
        let [actor, runner] = [0.0, 200.0].map(|x| world.spawn(def, [x, 0.0, z]).unwrap());
        let mut settings = *def.body_settings();
        settings.gravity = GRAVITY;
        world[actor].set_body_settings(settings).unwrap();
        world[runner].set_wished_velocity([0.0, 6.0]).unwrap();
        pairs.push((actor, runner, def.rig()));
    }
    (0..60).for_each(|_| world.tick(1.0 / 60.0).unwrap());
    for round in 0..6 {
        for &(actor, runner, rig) in &pairs {
            let long = rig.clip_ids().filter(|&clip| rig[clip].duration() > 0.5).last();
            let Some(clip) = rig.find_clip("Kick").ok().or(long) else { continue };
            world[actor]
                .play(Action::new(clip).transition(Transition::blend(3.0)).forced())
                .unwrap();
            if round == 4 {
                world[runner].set_crouch(true);
                if let Ok(layer) = rig.find_layer("upper_body") {
                    world[runner].play(Play::looped(clip).on(layer)).unwrap();
                }
            }
        }
        (0..4).for_each(|_| world.tick(1.0 / 60.0).unwrap());
    }
    world.snapshot().to_bytes().unwrap()
}

/// What no change of default may touch, by names, as it is opened and after it has played on.
pub fn open(bytes: &[u8], defs: &[CharacterDef]) -> Value {
    let mut world = <World>::default();
    world.restore(&Snapshot::from_bytes(bytes, defs.iter().rev()).unwrap());
    let mut all: Vec<Value> = world.characters().map(|entry| seen(entry.1, defs)).collect();
    let mut ends = vec![Vec::new(); all.len()];
    let actions: Vec<_> = world.characters().map(|entry| entry.1.action()).collect();
    for _ in 0..400 {
        world.tick(1.0 / 20.0).unwrap();
        for (index, (_, character)) in world.characters().enumerate() {
            assert!(!character.body().is_stuck());
            let is_end = |event: &&Event| {
                matches!(
                    event,
                    Event::Animation(
                        AnimationEvent::Finished { .. } | AnimationEvent::Interrupted { .. }
                    )
                ) && event.clip() == actions[index]
            };
            ends[index]
                .extend(character.events().iter().filter(is_end).map(|it| it.kind().to_string()));
        }
    }
    for ((seen, ends), (_, character)) in all.iter_mut().zip(ends).zip(world.characters()) {
        seen["then"] = json!([ends, character.body().is_grounded()]);
    }
    all.into()
}

fn seen(character: &Character, defs: &[CharacterDef]) -> Value {
    let (def, controller, body) = (character.def(), character.controller(), character.body());
    let rig = def.rig();
    let name = |clip| rig.clip(clip).unwrap().name();
    let (own, due) = (body.settings(), def.body_settings());
    let is_sliding = controller.clip().is_some_and(|clip| name(clip) == "Slide");
    let time =
        (character.action().is_some() || is_sliding).then(|| (controller.time() * 1e6).round());
    let mut pose = Pose::default();
    controller.evaluate(&mut pose);
    let arm =
        rig.skeleton().find_joint("LeftLowerArm").ok().filter(|_| character.action().is_some());
    let turn = arm.map(|joint| pose.local().get(joint).unwrap().rotation.to_array());
    json!({
        "kind": defs.iter().position(|it| std::sync::Arc::ptr_eq(it.rig(), rig)),
        "body": [json!(body.position()), json!(body.velocity()), json!(body.stance()), json!(character.facing())],
        "gravity": own.gravity,
        "has its kind's size": (own.stand, own.crouch, own.hang_height, own.step_height, own.jump_speed)
            == (due.stand, due.crouch, due.hang_height, due.step_height, due.jump_speed),
        "plays": [json!(character.action().map(name)), json!(is_sliding), json!(time)],
        "arm": turn.map(|turn| turn.map(|it| (it * 1e3).round() as i32)),
        "layer": rig.find_layer("upper_body").ok().and_then(|layer| controller.clip_on(layer)).map(name),
        "states": character.states().map(|state| def.state_name(state)).collect::<Vec<_>>(),
    })
}

/// `save NAME FILE` writes the file, and `open NAME FILE` only reads it. Both print what it holds.
#[allow(dead_code, reason = "the tests do not call it")]
fn main() {
    let [_, verb, name, file] = &std::env::args().collect::<Vec<_>>()[..] else {
        return println!("{}", SAMPLES.join(" "));
    };
    let defs = defs(name);
    if verb == "save" {
        std::fs::write(file, save(&defs)).unwrap();
    }
    println!("{:#}", open(&std::fs::read(file).unwrap(), &defs));
}
