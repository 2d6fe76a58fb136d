//! Walk and jog sampled, blended half and half, and all model matrices kept.

use std::cell::RefCell;
use std::hint::black_box;
use std::path::Path;
use std::rc::Rc;

use surefoot::CharacterDef;
use surefoot::animation::LocalPose;
use surefoot::glam::{Mat4, Vec3};
use surefoot::ozz::runtime::{
    Animation, BlendingJob, BlendingLayer, LocalToModelJob, SamplingContext, SamplingJob, Skeleton,
    SoaTransform,
};

use crate::Result;
use crate::race::{Outcome, Race, time};

const CLIPS: [&str; 2] = ["Walk_Loop", "Jog_Fwd_Loop"];
/// Metres. ozz's archives are built to 1 mm, and it turns between keys at another pace.
const AGREEMENT: f32 = 0.01;

pub struct Archives {
    skeleton: Rc<Skeleton>,
    clips: [Rc<Animation>; 2],
}

impl Archives {
    pub fn load(folder: &Path) -> Result<Self> {
        let read = |name: &str| {
            let path = folder.join(name).with_extension("ozz");
            std::fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))
        };
        let clip = |name| Result::Ok(Rc::new(surefoot::ozz::read_animation(&read(name)?)?));
        let skeleton = surefoot::ozz::read_skeleton(&read("skeleton")?)?.into();
        Ok(Self { skeleton, clips: [clip(CLIPS[0])?, clip(CLIPS[1])?] })
    }
}

/// The share of its cycle that a character is at. Each is at its own, and plays forward at 60 Hz.
fn phase(character: usize, frame: usize) -> f64 {
    let cycles = character as f64 * 0.618 + frame as f64 / 60.0;
    cycles - cycles as u64 as f64
}

/// Each character keeps its sampling caches and its matrices. All share the buffers between.
pub struct OzzCrowd {
    blend: BlendingJob,
    characters: Vec<([SamplingJob; 2], LocalToModelJob)>,
}

impl OzzCrowd {
    pub fn new(Archives { skeleton, clips }: &Archives, count: usize) -> Self {
        let locals = [(); 3].map(|()| {
            Rc::new(RefCell::new(vec![SoaTransform::default(); skeleton.num_soa_joints()]))
        });
        let mut blend: BlendingJob = BlendingJob::default();
        blend.set_skeleton(skeleton.clone());
        blend.set_output(locals[2].clone());
        blend
            .layers_mut()
            .extend([0, 1].map(|clip| BlendingLayer::with_weight(locals[clip].clone(), 0.5)));
        let sampler = |clip: usize| {
            let mut job: SamplingJob = SamplingJob::default();
            job.set_animation(clips[clip].clone());
            job.set_context(SamplingContext::new(clips[clip].num_tracks()));
            job.set_output(locals[clip].clone());
            job
        };
        let character = |_| {
            let mut job: LocalToModelJob = LocalToModelJob::default();
            job.set_skeleton(skeleton.clone());
            job.set_input(locals[2].clone());
            job.set_output(Rc::new(RefCell::new(vec![Default::default(); skeleton.num_joints()])));
            ([0, 1].map(sampler), job)
        };
        Self { characters: (0..count).map(character).collect(), blend }
    }

    pub fn evaluate(&mut self, frame: usize) {
        for (index, (samplers, to_model)) in self.characters.iter_mut().enumerate() {
            for sampler in samplers {
                sampler.set_ratio(phase(index, frame) as f32);
                sampler.run().expect("the job is complete");
            }
            self.blend.run().and_then(|()| to_model.run()).expect("the jobs are complete");
        }
    }

    fn position(&self, character: usize, joint: usize) -> Option<Vec3> {
        Some(Vec3::from_slice(
            &self.characters[character].1.output()?.borrow()[joint].w_axis.to_array(),
        ))
    }
}

pub fn race(def: &CharacterDef, archives: &Archives, count: usize) -> Result<Outcome> {
    let (rig, skeleton) = (def.rig(), def.rig().skeleton());
    let [walk, jog] = [&rig[rig.find_clip(CLIPS[0])?], &rig[rig.find_clip(CLIPS[1])?]];
    let (mut pose, mut other) = (LocalPose::default(), LocalPose::default());
    let mut ours = vec![vec![Mat4::IDENTITY; skeleton.joints().len()]; count];
    let (mut theirs, mut race) = (OzzCrowd::new(archives, count), Race::default());
    let frames = (20_000 / count).max(4);
    for round in 0..15 {
        let span = || round * frames..(round + 1) * frames;
        let own = time(count * frames, || {
            for frame in span() {
                for (index, matrices) in ours.iter_mut().enumerate() {
                    walk.sample(phase(index, frame) * walk.duration(), &mut pose);
                    jog.sample(phase(index, frame) * jog.duration(), &mut other);
                    pose.blend(&other, 0.5);
                    skeleton.local_to_model(&pose, black_box(matrices));
                }
            }
        });
        race.round(own, time(count * frames, || span().for_each(|frame| theirs.evaluate(frame))));
    }

    let mut worst = 0.0f32;
    for joint in skeleton.joints() {
        let partner = archives
            .skeleton
            .joint_by_name(joint.name())
            .ok_or("the ozz skeleton is of another rig")?;
        for (index, matrices) in ours.iter().enumerate() {
            let expected =
                theirs.position(index, partner as usize).ok_or("ozz kept no matrices")?;
            worst = worst.max(expected.distance(matrices[joint.id().index()].w_axis.truncate()));
        }
    }
    if worst > AGREEMENT {
        return Err(format!("the poses differ by {worst} m").into());
    }
    Ok(race.finish(format!("joints agree to {:.1} mm", worst * 1e3)))
}
