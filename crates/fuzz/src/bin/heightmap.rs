#![no_main]

use surefoot::collision::Terrain;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Terrain::from_png(bytes, [0.0; 3], 1.0, 0.01).iter().for_each(surefoot_fuzz::use_level);
});
