#![no_main]

use surefoot::VoxOptions;
use surefoot::collision::Blocks;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut blocks = Blocks::default();
    if blocks.add_vox(bytes, VoxOptions::default().with_surfaces()).is_ok() {
        surefoot_fuzz::use_level(&blocks);
    }
});
