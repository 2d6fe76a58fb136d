//! The character that the benchmarks measure.

use std::path::Path;

use surefoot::CharacterDef;

/// The Quaternius rig if `SUREFOOT_CORPUS` is set, and otherwise the mannequin.
pub fn def() -> CharacterDef {
    let Some(corpus) = std::env::var_os("SUREFOOT_CORPUS") else {
        return CharacterDef::mannequin();
    };
    let path = Path::new(&corpus).join("rigs/quaternius/AnimationLibrary_Godot_Standard.gltf");
    CharacterDef::load(path).expect("the corpus has this rig")
}
