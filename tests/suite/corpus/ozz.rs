//! ozz archives, against the jobs of `ozz-animation-rs`.

use std::cell::RefCell;
use std::rc::Rc;

use approx::assert_relative_eq;
use surefoot::animation::LocalPose;
use surefoot::character::Role;
use surefoot::glam::Vec3;
use surefoot::ozz::runtime::{
    Animation, BlendingJob, BlendingLayer, LocalToModelJob, SamplingContext, SamplingJob, Skeleton,
    SoaTransform,
};
use surefoot::scenario::{CROUCH_TUNNEL, Loader};
use surefoot::{Rig, ozz};

use super::characters::assert_walks_and_jumps;
use crate::support::{assert_error, character, corpus};

type Locals = Rc<RefCell<Vec<SoaTransform>>>;

fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(corpus(&format!("ozz/{name}.ozz"))).unwrap()
}

struct Oracle(Rc<Skeleton>);

impl Oracle {
    fn locals(&self) -> Locals {
        Rc::new(RefCell::new(vec![SoaTransform::default(); self.0.num_soa_joints()]))
    }

    fn sample(&self, animation: &Rc<Animation>, ratio: f32) -> Locals {
        let (mut job, out): (SamplingJob, _) = (SamplingJob::default(), self.locals());
        job.set_animation(animation.clone());
        job.set_context(SamplingContext::new(animation.num_tracks()));
        job.set_output(out.clone());
        job.set_ratio(ratio);
        job.run().unwrap();
        out
    }

    /// Half and half: ozz's blend has an uneven pace, and meets an even one only there.
    fn blend(&self, poses: [Locals; 2]) -> Locals {
        let (mut job, out): (BlendingJob, _) = (BlendingJob::default(), self.locals());
        job.set_skeleton(self.0.clone());
        job.set_output(out.clone());
        job.layers_mut().extend(poses.map(|pose| BlendingLayer::with_weight(pose, 0.5)));
        job.run().unwrap();
        out
    }

    /// How far the worst joint of `ours` is from its place in `theirs`.
    fn error(
        &self,
        theirs: Locals,
        skeleton: &surefoot::animation::Skeleton,
        ours: &LocalPose,
    ) -> f32 {
        let mut job: LocalToModelJob = LocalToModelJob::default();
        let out = Rc::new(RefCell::new(vec![Default::default(); self.0.num_joints()]));
        job.set_skeleton(self.0.clone());
        job.set_input(theirs);
        job.set_output(out.clone());
        job.run().unwrap();
        let mut matrices = Vec::new();
        skeleton.local_to_model(ours, &mut matrices);
        let expected =
            out.take().into_iter().map(|matrix| Vec3::from_slice(&matrix.w_axis.to_array()));
        expected
            .zip(matrices)
            .map(|(at, own)| at.distance(own.w_axis.truncate()))
            .fold(0.0, f32::max)
    }
}

#[test]
#[ignore = "needs the corpus"]
fn archives_of_either_byte_order_play_and_blend_within_two_millimetres_of_ozz() {
    let quaternius = "Crouch_Fwd_Loop Crouch_Idle_Loop Idle_Loop Jog_Fwd_Loop Jump_Land Jump_Loop Jump_Start Roll Sprint_Loop Walk_Loop";
    let mut worst = [0.0f32; 2];
    for (folder, skeleton, animations) in [
        ("", "pab_skeleton", "pab_walk pab_jog pab_run pab_walk_no_motion"),
        ("", "skeleton_v2_be", "animation_v7_be pab_jog"),
        ("quaternius/", "skeleton", quaternius),
    ] {
        let oracle =
            Oracle(ozz::read_skeleton(&bytes(&format!("{folder}{skeleton}"))).unwrap().into());
        let skeleton = ozz::skeleton(&oracle.0).unwrap();
        let load = |name| {
            let animation =
                Rc::new(ozz::read_animation(&bytes(&format!("{folder}{name}"))).unwrap());
            (ozz::clip(&skeleton, &animation, None).unwrap(), animation)
        };
        let all: Vec<_> = animations.split(' ').map(load).collect();
        for pair in all.iter().zip(all.iter().cycle().skip(1)) {
            for ratio in (0..=97u8).map(|step| f32::from(step) / 97.0) {
                let theirs = [pair.0, pair.1].map(|(_, animation)| oracle.sample(animation, ratio));
                let [mut ours, other] = [pair.0, pair.1].map(|(clip, _)| {
                    let mut pose = LocalPose::default();
                    clip.sample(f64::from(ratio) * clip.duration(), &mut pose);
                    pose
                });
                worst[0] = worst[0].max(oracle.error(theirs[0].clone(), &skeleton, &ours));
                ours.blend(&other, 0.5);
                worst[1] = worst[1].max(oracle.error(oracle.blend(theirs), &skeleton, &ours));
            }
        }
    }
    println!("the worst joints are {worst:?} m off");
    assert!(worst.iter().all(|&error| error < 2e-3));
}

#[test]
#[ignore = "needs the corpus"]
fn the_quaternius_archives_duck_through_the_tunnel() {
    let model = corpus("ozz/quaternius/skeleton.ozz");
    assert_eq!(Rig::load(&model).unwrap().clips().len(), 10);
    Loader::default().model(model).parse(CROUCH_TUNNEL).unwrap().assert_passes();
}

#[test]
#[ignore = "needs the corpus"]
fn a_motion_track_becomes_root_motion() {
    let def = character(
        "model = 'corpus/ozz/pab_skeleton.ozz'
        borrow = true
        animations = [
          { file = 'corpus/ozz/pab_walk.ozz', name = 'baked' },
          { file = 'corpus/ozz/pab_walk_no_motion.ozz', motion = 'corpus/ozz/pab_walk_motion_track.ozz', name = 'walk' },
        ]",
    )
    .unwrap();
    let travel = |name| def.rig().travel(def.rig().find_clip(name).unwrap()).unwrap().translation;
    assert_relative_eq!(travel("walk"), travel("baked"), epsilon = 0.01);
    assert_eq!(def.clip_for(Role::Walk), def.rig().find_clip("walk").ok());
    assert_walks_and_jumps(&def);
}

#[test]
#[ignore = "needs the corpus"]
fn old_versions_and_damaged_archives_are_refused() {
    assert_error(
        Rig::load(corpus("ozz/skeleton_v1_le.ozz")),
        &["skeleton_v1_le.ozz", "version 1", "again"],
    );
    assert_error(ozz::read_animation(&bytes("animation_v6_le")), &["version 6", "again"]);
    assert_error(Rig::load(corpus("ozz/pab_run.ozz")), &["ozz-animation", "skeleton"]);

    let (skeleton, run) = (bytes("pab_skeleton"), bytes("pab_run"));
    assert!(
        (0..skeleton.len())
            .step_by(7)
            .all(|length| ozz::read_skeleton(&skeleton[..length]).is_err())
    );
    // The header's counts follow the tag, the version and the duration.
    for at in (23..51).step_by(4) {
        let mut huge = run.clone();
        huge[at..at + 4].copy_from_slice(&0x7fff_fff0u32.to_le_bytes());
        let memory = allocation_counter::measure(|| assert!(ozz::read_animation(&huge).is_err()));
        assert!(memory.bytes_max < 1 << 16);
    }
}
