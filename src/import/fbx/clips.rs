//! Takes, baked to linear keys.

use ufbx::{AnimCurve, AnimStack, Node, Scene};

use super::timeline::{Timeline, count_keys, too_long};
use super::{convert, curves};
use crate::animation::{Clip, Interpolation, JointId, Rig, Skeleton, Track, Transform};
use crate::{Error, Result};

/// Of all takes together: a joint at one time in one layer.
const MAX_SAMPLES: u64 = 1 << 22;
/// Sampling a node searches its properties. So many cost as much as a layer.
const PROPERTIES_PER_LAYER: usize = 256;

/// What a take will be baked from.
struct Plan<'a> {
    take: &'a AnimStack,
    timeline: Option<Timeline>,
    /// The one to bake, where curves go on past their keys.
    cycled: Option<Timeline>,
    joints: Vec<(JointId, &'a Node)>,
}

pub(super) fn read(
    scene: &Scene,
    skeleton: &Skeleton,
    joint_of_node: &[Option<JointId>],
) -> Result<Vec<Clip>> {
    Rig::check_size(skeleton, scene.anim_stacks.len())?;
    // All are counted before any is baked, so that a refusal is quick.
    let (mut plans, mut keys, mut samples) = (Vec::new(), 0, 0u64);
    for take in &scene.anim_stacks {
        let place = |error: Error| error.within(format!("take {:?}", take.element.name));
        let plan = Plan::new(scene, take, skeleton, joint_of_node, &mut keys).map_err(place)?;
        samples = samples.saturating_add(plan.samples());
        if samples > MAX_SAMPLES {
            return Err(place(too_long(format!("bake to over {MAX_SAMPLES} keys"))));
        }
        plans.push(plan);
    }
    plans.iter().map(|plan| plan.bake(skeleton)).collect()
}

impl<'a> Plan<'a> {
    /// Adds the keys that it reads to `keys`.
    fn new(
        scene: &'a Scene,
        take: &'a AnimStack,
        skeleton: &Skeleton,
        joint_of_node: &[Option<JointId>],
        keys: &mut u64,
    ) -> Result<Self> {
        let mut is_keyed = vec![false; skeleton.joints().len()];
        let mut used: Vec<&AnimCurve> = Vec::new();
        for (node, curve) in take.layers.iter().flat_map(|layer| curves::of_layer(layer)) {
            count_keys(keys, curve.keyframes.len() as u64)?;
            if let Some(joint) = joint_of_node[convert::index(convert::owner(&scene.nodes[node]))] {
                is_keyed[joint.index()] = true;
                used.push(curve);
            }
        }
        let joints = skeleton.joints().iter().filter_map(|joint| {
            let node = &scene.nodes[joint.node()?];
            // Where scale is not inherited, `ufbx` puts a parent's into its children's transforms.
            let follows_scale = node.parent.as_ref().is_some_and(|own| own.scale_helper.is_some());
            // With no keys, a node is as it was saved, which may not be its rest pose.
            let saved = convert::transform(&node.local_transform).matrix();
            let is_posed = !skeleton.rest_pose().get(joint.id())?.matrix().abs_diff_eq(saved, 1e-5);
            (is_keyed[joint.id().index()] || follows_scale || is_posed)
                .then_some((joint.id(), node))
        });
        let rate = scene.settings.frames_per_second;
        let timeline = Timeline::new(take, &used, rate)?;
        let cycled = Timeline::with_cycles(take, &used, rate, keys)?;
        Ok(Self { take, timeline, cycled, joints: joints.collect() })
    }

    fn samples(&self) -> u64 {
        let cost = |node: &Node| {
            (self.take.layers.len() + node.element.props.props.len() / PROPERTIES_PER_LAYER) as u64
        };
        let each_time: u64 = self.joints.iter().map(|joint| cost(joint.1)).sum();
        let times = self.timeline.iter().chain(&self.cycled).map(Timeline::len).max();
        each_time.saturating_mul(times.unwrap_or(0))
    }

    fn bake(&self, skeleton: &Skeleton) -> Result<Clip> {
        let keyed = self.bake_at(self.timeline.as_ref(), skeleton)?;
        let Some(cycled) = &self.cycled else { return Ok(keyed) };
        // Saved games know a clip by the keys that are in its file.
        let mut whole = self.bake_at(Some(cycled), skeleton)?;
        whole.keys_hash = keyed.keys_hash;
        Ok(whole)
    }

    fn bake_at(&self, timeline: Option<&Timeline>, skeleton: &Skeleton) -> Result<Clip> {
        let name = self.take.element.name.to_string();
        let Some(timeline) = timeline else { return Clip::new(name, skeleton, []) };
        let mut times: Vec<f64> = timeline.times().collect();
        times.dedup_by_key(|time| *time as f32);
        let key_times: Vec<f32> = times.iter().map(|&time| time as f32).collect();
        let tracks = self.joints.iter().flat_map(|&(joint, node)| {
            let sample = |&time: &f64| {
                convert::transform(&ufbx::evaluate_transform(&self.take.anim, node, time))
            };
            tracks(joint, &key_times, &times.iter().map(sample).collect::<Vec<_>>())
        });
        Clip::new(name, skeleton, tracks)
    }
}

fn tracks(joint: JointId, times: &[f32], keys: &[Transform]) -> [Track; 3] {
    let mut rotations: Vec<_> = keys.iter().map(|key| key.rotation).collect();
    // An angle that wraps around gives the same rotation with the other sign.
    for key in 1..rotations.len() {
        if rotations[key].dot(rotations[key - 1]) < 0.0 {
            rotations[key] = -rotations[key];
        }
    }
    let translations: Vec<_> = keys.iter().map(|key| key.translation).collect();
    let scales: Vec<_> = keys.iter().map(|key| key.scale).collect();
    [
        Track::rotation(joint, Interpolation::Linear, times, &rotations),
        Track::translation(joint, Interpolation::Linear, times, &translations),
        Track::scale(joint, Interpolation::Linear, times, &scales),
    ]
}
