//! The pose pipeline for a crowd, beside the same work in plain glam.
//!
//! It uses the Quaternius rig if `SUREFOOT_CORPUS` is set, and otherwise the mannequin.

mod subject;

use divan::Bencher;
use divan::counter::ItemsCount;
use surefoot::CharacterDef;
use surefoot::animation::{Clip, LocalPose, Skeleton, Transform};
use surefoot::character::Role;
use surefoot::glam::Mat4;

const CROWDS: [usize; 2] = [1000, 10_000];

fn main() {
    divan::main();
}

/// Times `evaluate` for each character, which is at its own phase and keeps its own matrices.
fn time_crowd(bencher: Bencher, crowd: usize, mut evaluate: impl FnMut(f64, &mut Vec<Mat4>)) {
    let mut characters: Vec<_> =
        (0..crowd).map(|index| (index as f64 * 0.618 % 1.0, Vec::new())).collect();
    let mut frame = || {
        for (phase, matrices) in &mut characters {
            *phase = (*phase + 0.016).fract();
            evaluate(*phase, divan::black_box(matrices));
        }
    };
    frame();
    bencher.counter(ItemsCount::new(crowd)).bench_local(frame);
}

fn gaits(def: &CharacterDef) -> [&Clip; 2] {
    [Role::Walk, Role::Run].map(|role| &def.rig()[def.clip_for(role).expect("both rigs have it")])
}

#[divan::bench(args = CROWDS)]
fn sample_two_blend_matrices(bencher: Bencher, crowd: usize) {
    let def = subject::def();
    let ([walk, run], skeleton) = (gaits(&def), def.rig().skeleton());
    let (mut pose, mut other) = (LocalPose::default(), LocalPose::default());
    time_crowd(bencher, crowd, |phase, matrices| {
        walk.sample(phase * walk.duration(), &mut pose);
        run.sample(phase * run.duration(), &mut other);
        pose.blend(&other, 0.4);
        skeleton.local_to_model(&pose, matrices);
    });
}

/// A clip as a game would first write it: whole transforms, 24 times a second.
struct PlainClip(Vec<Vec<Transform>>);

impl PlainClip {
    fn new(clip: &Clip, skeleton: &Skeleton) -> Self {
        let frame = |index: u32| {
            let mut pose = LocalPose::default();
            clip.sample(f64::from(index) / 24.0, &mut pose);
            skeleton.joints().iter().filter_map(|joint| pose.get(joint.id())).collect()
        };
        Self((0..=(clip.duration() * 24.0).round() as u32).map(frame).collect())
    }

    fn sample(&self, phase: f64, joint: usize) -> Transform {
        let frame = phase * (self.0.len() - 1) as f64;
        mix(self.0[frame as usize][joint], self.0[frame as usize + 1][joint], frame.fract() as f32)
    }
}

fn mix(a: Transform, b: Transform, t: f32) -> Transform {
    Transform {
        translation: a.translation.lerp(b.translation, t),
        rotation: a.rotation.slerp(b.rotation, t),
        scale: a.scale.lerp(b.scale, t),
    }
}

#[divan::bench(args = CROWDS, sample_count = 20)]
fn the_same_in_plain_glam(bencher: Bencher, crowd: usize) {
    let def = subject::def();
    let skeleton = def.rig().skeleton();
    let [walk, run] = gaits(&def).map(|clip| PlainClip::new(clip, skeleton));
    time_crowd(bencher, crowd, |phase, matrices| {
        matrices.clear();
        for (index, joint) in skeleton.joints().iter().enumerate() {
            let local = mix(walk.sample(phase, index), run.sample(phase, index), 0.4);
            let local = Mat4::from_scale_rotation_translation(
                local.scale,
                local.rotation,
                local.translation,
            );
            matrices.push(joint.parent().map_or(local, |parent| matrices[parent.index()] * local));
        }
    });
}
