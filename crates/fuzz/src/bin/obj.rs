#![no_main]

use surefoot::LoadOptions;
use surefoot::collision::Mesh;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let bytes = bytes.to_vec();
    let options = LoadOptions::default().read_with(move |_| Ok(bytes.clone()));
    Mesh::load_with("input.obj", &options).iter().for_each(surefoot_fuzz::use_level);
});
