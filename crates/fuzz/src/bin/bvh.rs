#![no_main]

use surefoot::LoadOptions;
use surefoot::Rig;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let bytes = bytes.to_vec();
    let options = LoadOptions::default().read_with(move |_| Ok(bytes.clone()));
    Rig::load_with("input.bvh", &options).into_iter().for_each(surefoot_fuzz::use_rig);
});
