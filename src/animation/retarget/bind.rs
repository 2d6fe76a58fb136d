//! Copies poses between two exports of one skeleton, which may differ in units, in the nodes above
//! the bones, and in proportions.

use std::collections::{BTreeMap, VecDeque};

use glam::{DMat3, DMat4, DQuat, DVec3};

use crate::animation::{Joint, JointId, LocalPose, Rig, Skeleton, Transform};
use crate::base::words;

/// The cosine of 25°: two bones whose offsets are this close have the same axes.
const ALIKE: f64 = 0.9;
/// Joints that a remark names.
const LISTED: usize = 6;

pub(super) struct Bind<'a> {
    source: &'a Skeleton,
    target: &'a Skeleton,
    /// By the target's joint.
    links: Vec<Option<Link>>,
    /// The target's size over the source's.
    ratio: f64,
}

#[derive(Clone, Copy)]
struct Link {
    source: JointId,
    /// The two rest transforms: the source's, then the target's.
    rest: [Transform; 2],
    /// The target's units in one of the source's, in their parents' frames. `None` for a joint that
    /// is placed in the file's space, as what is above it may differ.
    units: Option<f64>,
}

impl<'a> Bind<'a> {
    pub fn new(source_rig: &'a Rig, target_rig: &'a Rig) -> Self {
        let (source, target) = (source_rig.skeleton(), target_rig.skeleton());
        let partners = partners(source, target);
        let rest = [source, target].map(|skeleton| file_matrices(skeleton, skeleton.rest_pose()));
        let hips = target_rig.anatomy().hips;
        let top: Vec<JointId> = hips.into_iter().flat_map(|hips| target.lineage(hips)).collect();

        let link = |joint: &Joint| {
            let partner = partners[joint.id().index()]?;
            let parents = source.joints()[partner.index()].parent().zip(joint.parent());
            let is_top = top.contains(&joint.id());
            let parents =
                parents.filter(|(own, other)| !is_top && partners[other.index()] == Some(*own));
            let size = |side: usize, joint: JointId| rest[side][joint.index()].x_axis.length();
            let units = parents.map(|(own, other)| size(0, own) / size(1, other));
            let rest = [source.rest_pose().get(partner)?, target.rest_pose().get(joint.id())?];
            (joint.is_bone() || units.is_some()).then_some(Link { source: partner, rest, units })
        };
        let mut bind =
            Self { source, target, links: target.joints().iter().map(link).collect(), ratio: 1.0 };
        bind.ratio = bind.size_ratio(target_rig).filter(|ratio| ratio.is_normal()).unwrap_or(1.0);
        bind
    }

    /// The source's and the target's offset of each bone from its parent, in the target's units.
    fn offsets(&self) -> impl Iterator<Item = (JointId, [DVec3; 2])> {
        let pair = |(index, link): (usize, &Option<Link>)| {
            let Link { rest: [source, target], units, .. } = (*link)?;
            let offsets = [source.translation.as_dvec3() * units?, target.translation.into()];
            let has_length = offsets.iter().all(|offset| offset.length().is_normal());
            has_length.then_some((JointId::new(index), offsets))
        };
        self.links.iter().enumerate().filter_map(pair)
    }

    /// By the legs if it has any, since they set the hips' height and the stride.
    fn size_ratio(&self, target: &Rig) -> Option<f64> {
        let legs: Vec<JointId> =
            target.legs().flat_map(|leg| [leg.joints()[1], leg.joints()[2]]).collect();
        let ratio = |counts: &dyn Fn(JointId) -> bool| {
            let offsets = self.offsets().filter(|offset| counts(offset.0));
            let lengths = offsets.map(|(_, pair)| glam::DVec2::from(pair.map(DVec3::length)));
            lengths.reduce(|sum, pair| sum + pair).map(|sum| sum.y / sum.x)
        };
        ratio(&|joint| legs.contains(&joint)).or_else(|| ratio(&|_| true))
    }

    /// Most bones of the smaller skeleton have a partner.
    pub fn covers_most(&self) -> bool {
        let bones =
            |skeleton: &Skeleton| skeleton.joints().iter().filter(|joint| joint.is_bone()).count();
        2 * self.links.iter().flatten().count() > bones(self.source).min(bones(self.target))
    }

    /// Names alone do not make one skeleton: many rigs have a `Spine`, each with axes of its own.
    pub fn is_sound(&self) -> bool {
        let is_alike = |(_, [a, b]): &(_, [DVec3; 2])| a.normalize().dot(b.normalize()) > ALIKE;
        self.covers_most()
            && 5 * self.offsets().filter(is_alike).count() >= 4 * self.offsets().count()
    }

    /// What found no partner, as sentences for a person.
    pub fn remarks(&self) -> Vec<String> {
        let mut is_used = vec![false; self.source.joints().len()];
        for link in self.links.iter().flatten() {
            is_used[link.source.index()] = true;
        }
        let is_linked: Vec<bool> = self.links.iter().map(Option::is_some).collect();
        let remark = |what: &str, skeleton: &Skeleton, has_partner: &[bool]| {
            let lone = skeleton
                .joints()
                .iter()
                .filter(|joint| joint.is_bone() && !has_partner[joint.id().index()]);
            let mut names: Vec<String> = lone.map(|joint| format!("{:?}", joint.name())).collect();
            if names.len() > LISTED {
                names[LISTED - 1] = format!("and {} more", names.len() - LISTED + 1);
                names.truncate(LISTED);
            }
            (!names.is_empty()).then(|| format!("{what}: {}", names.join(", ")))
        };
        let remarks = [
            remark("joints that the model lacks", self.source, &is_used),
            remark("joints that the clips lack", self.target, &is_linked),
        ];
        remarks.into_iter().flatten().collect()
    }

    /// `to` starts as the target's rest pose.
    pub fn apply(&self, from: &LocalPose, to: &mut LocalPose) {
        let source = file_matrices(self.source, from);
        let mut placed: Vec<DMat4> = Vec::with_capacity(self.links.len());
        for (joint, link) in self.target.joints().iter().zip(&self.links) {
            let parent = joint.parent().map_or(DMat4::IDENTITY, |parent| placed[parent.index()]);
            let copy = |link: &Link| {
                self.copy(link, from.get(link.source)?, &source[link.source.index()], &parent)
            };
            if let Some(local) = link.as_ref().and_then(copy) {
                to.set(joint.id(), local);
            }
            placed.push(parent * to.get(joint.id()).unwrap_or(Transform::IDENTITY).matrix());
        }
    }

    /// `in_file` is where the source's joint is, and `parent` the target's parent.
    fn copy(
        &self,
        link: &Link,
        mut local: Transform,
        in_file: &DMat4,
        parent: &DMat4,
    ) -> Option<Transform> {
        let [source_rest, rest] = link.rest;
        if let Some(units) = link.units {
            let moved = (local.translation - source_rest.translation) * (units * self.ratio) as f32;
            local.translation = rest.translation + moved;
        } else {
            let inverse = parent.inverse();
            let axes = DMat3::from_mat4(inverse * *in_file);
            let [x, y, z] = [0, 1, 2]
                .map(|axis| axes.col(axis).normalize() * f64::from(rest.scale[axis].signum()));
            local.rotation = DQuat::from_rotation_axes(x, y, z).normalize().as_quat();
            local.translation =
                inverse.transform_point3(in_file.w_axis.truncate() * self.ratio).as_vec3();
            local.scale = rest.scale * (local.scale / source_rest.scale);
        }
        Some(local).filter(|local| local.matrix().is_finite())
    }
}

/// Each joint's transform in the file's own space.
fn file_matrices(skeleton: &Skeleton, pose: &LocalPose) -> Vec<DMat4> {
    let mut matrices: Vec<DMat4> = Vec::with_capacity(skeleton.joints().len());
    for joint in skeleton.joints() {
        let parent = joint.parent().map_or(DMat4::IDENTITY, |parent| matrices[parent.index()]);
        matrices.push(parent * pose.get(joint.id()).unwrap_or(Transform::IDENTITY).matrix());
    }
    matrices
}

/// For each joint of `target`, its partner in `source`. Joints that share a name pair up in order.
pub(super) fn partners(source: &Skeleton, target: &Skeleton) -> Vec<Option<JointId>> {
    let mut partners = vec![None; target.joints().len()];
    let mut is_taken = vec![false; source.joints().len()];
    for keys in [exact, without_namespace, without_prefix] {
        let mut free: BTreeMap<_, VecDeque<usize>> = BTreeMap::new();
        for (index, key) in keys(source).into_iter().enumerate().filter(|key| !is_taken[key.0]) {
            free.entry(key).or_default().push_back(index);
        }
        for (slot, key) in partners.iter_mut().zip(keys(target)).filter(|pair| pair.0.is_none()) {
            if let Some(index) = free.get_mut(&key).and_then(VecDeque::pop_front) {
                (*slot, is_taken[index]) = (Some(JointId::new(index)), true);
            }
        }
    }
    partners
}

fn exact(skeleton: &Skeleton) -> Vec<String> {
    skeleton.joints().iter().map(|joint| joint.name().to_owned()).collect()
}

/// The words after the last `:` or `|`.
fn own_words(skeleton: &Skeleton) -> Vec<Vec<String>> {
    let own = |name: &str| words::split(name.rsplit([':', '|']).next().unwrap_or(name));
    skeleton.joints().iter().map(|joint| own(joint.name())).collect()
}

fn without_namespace(skeleton: &Skeleton) -> Vec<String> {
    own_words(skeleton).iter().map(|words| words.concat()).collect()
}

/// Less the words that most names start with, as in `mixamorig_Hips` or `Bip01 Pelvis`.
fn without_prefix(skeleton: &Skeleton) -> Vec<String> {
    let mut names = own_words(skeleton);
    for _ in 0..4 {
        let mut counts: BTreeMap<&String, usize> = BTreeMap::new();
        for first in names.iter().filter(|words| words.len() > 1).map(|words| &words[0]) {
            *counts.entry(first).or_default() += 1;
        }
        let common = counts.into_iter().find(|(_, count)| 2 * count > names.len());
        let Some(common) = common.map(|(word, _)| word.clone()) else { break };
        for words in names.iter_mut().filter(|words| words.len() > 1 && words[0] == common) {
            words.remove(0);
        }
    }
    names.iter().map(|words| words.concat()).collect()
}
