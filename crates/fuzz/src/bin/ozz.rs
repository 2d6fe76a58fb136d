#![no_main]

use surefoot::animation::{Skeleton, Transform};
use surefoot::glam::Vec3;
use surefoot::{Result, Rig, ozz};

// An animation may be followed by its motion, after this.
const SEPARATOR: &[u8] = b"|motion|";

fn animated(bytes: &[u8]) -> Result<Rig> {
    let split = bytes.windows(SEPARATOR.len()).position(|window| window == SEPARATOR);
    let motion = split.map(|at| ozz::read_motion(&bytes[at + SEPARATOR.len()..])).transpose()?;
    let animation = ozz::read_animation(&bytes[..split.unwrap_or(bytes.len())])?;
    let (mut builder, mut root) = (Skeleton::builder(), None);
    for _ in 0..animation.num_tracks() {
        let joint = builder.add("", root, Transform::from_translation(Vec3::Y))?;
        root.get_or_insert(joint);
    }
    let skeleton = builder.build();
    let clip = ozz::clip(&skeleton, &animation, motion.as_ref())?;
    Rig::new(skeleton, vec![clip])
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let still = ozz::read_skeleton(bytes).and_then(|own| Rig::new(ozz::skeleton(&own)?, vec![]));
    still.into_iter().chain(animated(bytes)).for_each(surefoot_fuzz::use_rig);
});
