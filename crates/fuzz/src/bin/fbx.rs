#![no_main]

use surefoot::collision::Mesh;
use surefoot::{LoadOptions, Rig};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let bytes = bytes.to_vec();
    let options = LoadOptions::default().read_with(move |_| Ok(bytes.clone()));
    Rig::load_with("input.fbx", &options).into_iter().for_each(surefoot_fuzz::use_rig);
    Mesh::load_with("input.fbx", &options).iter().for_each(surefoot_fuzz::use_level);
});
