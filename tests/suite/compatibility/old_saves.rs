//! Characters whose guesses are better now than in the first release, saved in mid stride.
//!
//! `.ci/old-saves` builds this file as a program against that release and against this one.

#[path = "visible.rs"]
#[allow(dead_code, clippy::duplicate_mod, reason = "it is also a program of its own")]
mod visible;

use serde_json::Value;
use surefoot::animation::{Play, Transition};
use surefoot::character::{Action, Role};
use surefoot::collision::Blocks;
use surefoot::{Character, CharacterDef, LoadOptions, MANNEQUIN_GLB, Pose, World};

/// The mannequin with no joint named head, which had no `upper_body` before its own layers.
pub fn headless() -> CharacterDef {
    let mut model = MANNEQUIN_GLB.to_vec();
    let at = model.windows(6).position(|bytes| bytes == b"\"Head\"").unwrap();
    model[at..at + 6].copy_from_slice(b"\"Kopf\"");
    let read = move |path: &std::path::Path| {
        let text = "model = 'a.glb'\n[[layers]]\nname = 'own'\njoints = { LeftUpperArm = 1 }";
        Ok(if path.ends_with("a.glb") { model.clone() } else { text.into() })
    };
    CharacterDef::load_with("hero.toml", &LoadOptions::default().read_with(read)).unwrap()
}

/// It walks, with its idle on the layer `own` if it has one.
pub fn save(def: &CharacterDef) -> Vec<u8> {
    let mut level = Blocks::default();
    level.fill([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]).unwrap();
    let mut world = World::new(level);
    let hero = world.spawn(def, [0.0; 3]).unwrap();
    world[hero].set_wished_velocity([0.0, 1.2]).unwrap();
    if let Ok(layer) = def.rig().find_layer("own") {
        world[hero].play(Play::looped(def.clip_for(Role::Idle).unwrap()).on(layer)).unwrap();
    }
    (0..80).for_each(|_| world.tick(1.0 / 60.0).unwrap());
    // So many blends at once are baked into a pose, which the save then holds joint by joint.
    for wave in def.rig().find_clip("Wave").into_iter().flat_map(|clip| [clip; 8]) {
        world[hero].play(Action::new(wave).transition(Transition::blend(3.0)).forced()).unwrap();
        world.tick(0.1).unwrap();
    }
    world[hero].to_bytes()
}

/// Where it is, what it plays, and on which layer.
pub fn open(bytes: &[u8], def: &CharacterDef) -> Value {
    let character = Character::from_bytes(bytes, [def]).unwrap();
    let (seen, own) = (visible::character(&character), def.rig().find_layer("own").ok());
    let clip = own.and_then(|layer| character.controller().clip_on(layer));
    let body = ["core", "velocity", "stance", "contacts"].map(|key| &seen["body"][key]);
    let mut seen = serde_json::json!([body, seen["facing"], seen["time"], seen["weights"], clip]);
    // Its turn, and not its place: the first release took the robot's hand for the root, and slid it.
    if let Ok(hand) = def.rig().skeleton().find_joint("Hand") {
        let mut pose = Pose::default();
        character.pose(&mut pose);
        let turn = pose.local().get(hand).unwrap().rotation.to_array();
        let thousandths = turn.map(|it| (it * 1e3).round());
        seen.as_array_mut().unwrap().push(serde_json::json!([hand.index(), thousandths]));
    }
    seen
}

/// `save NAME` writes `NAME.snapshot`, and `open NAME` prints it. `NAME.toml` is its character file.
#[allow(dead_code, reason = "the tests do not call it")]
fn main() {
    let [_, verb, name] = &std::env::args().collect::<Vec<_>>()[..] else {
        panic!("save or open?")
    };
    let def = match name.as_str() {
        "headless" => headless(),
        _ => CharacterDef::load(format!("{name}.toml")).unwrap(),
    };
    let file = format!("{name}.snapshot");
    if verb == "save" {
        std::fs::write(&file, save(&def)).unwrap();
    }
    println!("{}", open(&std::fs::read(file).unwrap(), &def));
}
