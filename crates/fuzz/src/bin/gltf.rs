#![no_main]

use surefoot::Rig;
use surefoot::collision::Mesh;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Rig::from_gltf(bytes).into_iter().for_each(surefoot_fuzz::use_rig);
    Mesh::from_gltf(bytes).iter().for_each(surefoot_fuzz::use_level);
});
