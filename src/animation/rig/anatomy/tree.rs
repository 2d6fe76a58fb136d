//! A rig's joints as they make up its body, which is not always as its hierarchy has them.
//!
//! Exporters leave feet under IK controls, and whole limbs as roots of their own. Each such piece is
//! joined to the flesh that it touches.

use glam::{Mat4, Vec3};

use crate::animation::rig::flesh::{BoneBox, CONTROL_WORDS};
use crate::animation::rig::joint::Graft;
use crate::animation::{Flesh, HumanBone, JointId, Skeleton};
use crate::base::words;

/// Shares of the span. A bare joint further than this from a child only holds it, as a root does.
const HOLDS: f32 = 0.25;
/// A piece further than this from all flesh is a thing of its own.
const TOUCHES: f32 = 0.2;
/// Toes that lead their ankles by less than this in all do not show the front.
const LEADS: f32 = 0.04;
const MAX_PIECES: usize = 256;

pub(super) struct BodyTree<'a> {
    pub skeleton: &'a Skeleton,
    flesh: &'a Flesh,
    matrices: Vec<Mat4>,
    nodes: Vec<Node>,
    /// The height of the lowest joint of the body, and from there to the highest.
    pub bottom: f32,
    pub span: f32,
    /// The heights of its lowest flesh and of its highest.
    pub soles: f32,
    pub crown: f32,
}

#[derive(Clone, Default)]
struct Node {
    parent: Option<JointId>,
    /// Those of the body.
    children: Vec<JointId>,
    words: Vec<String>,
    is_body: bool,
    /// Of its own flesh, if it has any.
    volume: Option<f32>,
    /// The corners of a box around that, and of one around all the flesh that it carries.
    own_bounds: Option<[Vec3; 2]>,
    bounds: Option<[Vec3; 2]>,
}

impl<'a> BodyTree<'a> {
    pub fn new(skeleton: &'a Skeleton, flesh: &'a Flesh) -> Self {
        let (joints, matrices) = (skeleton.joints(), skeleton.rest_matrices());
        let mut nodes = vec![Node::default(); joints.len()];
        for (bone, matrix) in flesh.posed(&matrices) {
            let volume = (bone.half.element_product() * matrix.determinant()).abs();
            let (node, bounds) = (&mut nodes[bone.joint.index()], Some(bounds_of(bone, matrix)));
            (node.volume, node.own_bounds, node.bounds) = (Some(volume), bounds, bounds);
            // A rigid part is the flesh of the bone that holds it.
            let joint = &joints[bone.joint.index()];
            if let Some(holder) = joint.parent()
                && !joint.is_bone()
            {
                let holder = (joints[holder.index()].is_bone(), &mut nodes[holder.index()]);
                if holder.0 {
                    holder.1.volume = Some(holder.1.volume.unwrap_or(0.0) + volume);
                }
            }
        }
        for joint in joints.iter().rev() {
            nodes[joint.id().index()].words = words::split(joint.name());
            if let (Some(parent), Some([min, max])) =
                (joint.parent(), nodes[joint.id().index()].bounds)
            {
                let [low, high] = nodes[parent.index()].bounds.get_or_insert([min, max]);
                (*low, *high) = (low.min(min), high.max(max));
            }
        }
        let heights = || flesh.posed(&matrices).map(|posed| posed.1.w_axis.y);
        let bottom = heights().reduce(f32::min).unwrap_or(0.0);
        let span = heights().fold(bottom, f32::max) - bottom;
        let soles = nodes.iter().filter_map(|node| Some(node.bounds?[0].y)).fold(bottom, f32::min);
        let crown = nodes.iter().filter_map(|node| Some(node.bounds?[1].y)).fold(bottom, f32::max);
        let mut tree = Self { skeleton, flesh, matrices, nodes, bottom, span, soles, crown };
        tree.mark_body();
        tree.part_pieces();
        tree
    }

    fn mark_body(&mut self) {
        let joints = self.skeleton.joints();
        let mut only_holds = vec![false; joints.len()];
        for joint in joints.iter().filter(|joint| self.has_flesh(joint.id())) {
            if let Some(parent) = joint.parent() {
                only_holds[parent.index()] |= self.distance(parent, joint.id()) > HOLDS * self.span;
            }
        }
        for joint in joints {
            let (id, parent) = (joint.id(), joint.parent().map(|at| &self.nodes[at.index()]));
            let joins_flesh = parent.is_some_and(|parent| parent.is_body)
                || joint.is_bone() && !only_holds[id.index()];
            // Such as a hand whose skin the forearm moves.
            let marks_an_end = parent.is_some_and(|parent| parent.volume.is_some())
                && joint.is_bone()
                && !self.is_named(id, &CONTROL_WORDS);
            self.nodes[id.index()].is_body = self.volume(id).is_some()
                || if self.has_flesh(id) { joins_flesh } else { marks_an_end }
                || self.skeleton.declared.iter().any(|declared| declared.1 == id);
        }
    }

    /// Hangs every joint as the hierarchy does.
    pub fn part_pieces(&mut self) {
        for node in &mut self.nodes {
            node.children.clear();
        }
        for joint in self.skeleton.joints() {
            self.nodes[joint.id().index()].parent = None;
            let parent = joint.parent().filter(|&at| self.is_body(at) && self.is_body(joint.id()));
            if let Some(parent) = parent {
                self.hang(joint.id(), parent);
            }
        }
    }

    fn hang(&mut self, joint: JointId, onto: JointId) {
        if let Some(old) = self.nodes[joint.index()].parent.replace(onto) {
            self.nodes[old.index()].children.retain(|&child| child != joint);
        }
        self.nodes[onto.index()].children.push(joint);
    }

    /// Joins the pieces to the trunk, nearest first, and then what has been named as one limb.
    pub fn join_pieces(&mut self) -> Vec<Graft> {
        let is_top = |&joint: &JointId| self.parent(joint).is_none() && self.has_flesh(joint);
        let mut pieces: Vec<JointId> = self.joints().filter(is_top).take(MAX_PIECES).collect();
        if let Some(trunk) = self.trunk_among(&pieces) {
            pieces.swap(0, trunk);
        }

        let mut grafts = Vec::new();
        let mut loose: Vec<_> = pieces.iter().skip(1).map(|&top| (top, top, f32::MAX)).collect();
        let mut newest = pieces.first().copied();
        while let Some(joined) = newest.take()
            && !loose.is_empty()
        {
            let mut is_new = vec![false; self.nodes.len()];
            for joint in self.branch(joined) {
                is_new[joint.index()] = true;
            }
            for (bone, matrix) in
                self.flesh.posed(&self.matrices).filter(|it| is_new[it.0.joint.index()])
            {
                // A bone runs to the next joints, however little skin it has.
                let ends = self.children(bone.joint).iter().map(|&child| self.at(child));
                let bounds =
                    ends.fold(bounds_of(bone, matrix), |it, at| [it[0].min(at), it[1].max(at)]);
                // Hair or a skirt may touch a piece too, but hangs further down the tree.
                let remoteness =
                    0.008 * self.span * self.lineage(bone.joint).take(10).count() as f32;
                for (top, onto, least) in &mut loose {
                    let (at, own) = (self.at(*top), self.nodes[top.index()].own_bounds);
                    // Where several touch its flesh, the one that is nearest to its joint has it.
                    let gap = gap_between(own.unwrap_or([at; 2]), bounds)
                        + 0.3 * gap_between([at; 2], bounds)
                        + 0.05 * self.distance(*top, bone.joint)
                        + remoteness;
                    if gap < *least {
                        (*onto, *least) = (bone.joint, gap);
                    }
                }
            }
            loose.sort_by(|a, b| b.2.total_cmp(&a.2));
            if let Some((joint, onto, _)) = loose.pop().filter(|it| it.2 < TOUCHES * self.span) {
                let is_part = !self.skeleton.joints()[onto.index()].is_bone();
                let onto = self.parent(onto).filter(|_| is_part).unwrap_or(onto);
                self.hang(joint, onto);
                grafts.push(Graft { joint, onto });
                newest = Some(joint);
            }
        }

        for bones in HumanBone::LIMBS.iter().flat_map(|limb| limb.windows(2)) {
            if let (Some(onto), Some(joint)) = (self.declared(bones[0]), self.declared(bones[1]))
                && !self.carries(onto, joint)
                && !self.carries(joint, onto)
            {
                self.hang(joint, onto);
                grafts.retain(|graft| graft.joint != joint);
                grafts.push(Graft { joint, onto });
            }
        }
        grafts.sort_by_cached_key(|graft| self.lineage(graft.joint).count());
        grafts
    }

    /// The lowest of the bulky pieces that have no twin, as each limb has.
    fn trunk_among(&self, pieces: &[JointId]) -> Option<usize> {
        let branches: Vec<_> = pieces.iter().map(|&top| self.branch(top)).collect();
        let height = |index: usize| self.at(pieces[index]).y;
        let are_twins = |a: usize, b: usize| {
            a != b
                && branches[a].len() == branches[b].len()
                && (height(a) - height(b)).abs() < 0.01 * self.span
        };
        let bulk =
            |index: usize| branches[index].iter().filter_map(|&it| self.volume(it)).sum::<f32>();
        let all = 0..pieces.len();
        let single: Vec<usize> =
            all.clone().filter(|&a| !all.clone().any(|b| are_twins(a, b))).collect();
        let most = single.iter().map(|&index| bulk(index)).fold(0.0, f32::max);
        let bulky = single.into_iter().filter(|&index| bulk(index) >= 0.2 * most);
        bulky.min_by(|&a, &b| height(a).total_cmp(&height(b)))
    }

    /// Those of the body, in the skeleton's order.
    pub fn joints(&self) -> impl Iterator<Item = JointId> {
        (0..self.nodes.len()).map(JointId::new).filter(|&joint| self.is_body(joint))
    }

    fn is_body(&self, joint: JointId) -> bool {
        self.nodes[joint.index()].is_body
    }

    /// Whether it or a joint below it moves skin.
    pub fn has_flesh(&self, joint: JointId) -> bool {
        self.bounds(joint).is_some()
    }

    pub fn bounds(&self, joint: JointId) -> Option<[Vec3; 2]> {
        self.nodes[joint.index()].bounds
    }

    pub fn volume(&self, joint: JointId) -> Option<f32> {
        self.nodes[joint.index()].volume
    }

    pub fn at(&self, joint: JointId) -> Vec3 {
        self.matrices[joint.index()].w_axis.truncate()
    }

    pub fn distance(&self, a: JointId, b: JointId) -> f32 {
        self.at(a).distance(self.at(b))
    }

    pub fn is_named(&self, joint: JointId, marks: &[&str]) -> bool {
        self.nodes[joint.index()].words.iter().any(|word| marks.contains(&word.as_str()))
    }

    pub fn declared(&self, bone: HumanBone) -> Option<JointId> {
        self.skeleton.declared.iter().find(|entry| entry.0 == bone).map(|entry| entry.1)
    }

    pub fn parent(&self, joint: JointId) -> Option<JointId> {
        self.nodes[joint.index()].parent
    }

    pub fn children(&self, joint: JointId) -> &[JointId] {
        &self.nodes[joint.index()].children
    }

    /// A joint, its parent, and so on up.
    pub fn lineage(&self, joint: JointId) -> impl Iterator<Item = JointId> {
        std::iter::successors(Some(joint), |&joint| self.parent(joint))
    }

    /// A joint carries itself.
    pub fn carries(&self, above: JointId, joint: JointId) -> bool {
        self.lineage(joint).any(|other| other == above)
    }

    /// A joint and all that it carries, parents first.
    pub fn branch(&self, top: JointId) -> Vec<JointId> {
        let mut branch = vec![top];
        for index in 0.. {
            let Some(&joint) = branch.get(index) else { break };
            branch.extend(self.children(joint));
        }
        branch
    }

    /// The lowest joint that carries both.
    pub fn fork(&self, [a, b]: [JointId; 2]) -> Option<JointId> {
        self.lineage(a).find(|&above| self.carries(above, b))
    }

    /// From just past `root` to `end`.
    pub fn chain(&self, root: JointId, end: JointId) -> Vec<JointId> {
        let mut chain: Vec<_> = self.lineage(end).take_while(|&joint| joint != root).collect();
        chain.reverse();
        chain
    }

    /// Level, from a joint to the middle of the flesh that it carries.
    pub fn lead_of(&self, joint: JointId) -> Vec3 {
        self.bounds(joint)
            .map_or(Vec3::ZERO, |[min, max]| level(min.midpoint(max) - self.at(joint)))
    }

    /// A heel and the correctives of an ankle lie nearer to it than its toe does.
    pub fn toe_of(&self, ankle: JointId) -> Option<JointId> {
        let named = [HumanBone::LeftToes, HumanBone::RightToes].map(|bone| self.declared(bone));
        let named =
            named.into_iter().flatten().find(|&toe| toe != ankle && self.carries(ankle, toe));
        let may_be_toe = |&joint: &JointId| {
            self.has_flesh(joint)
                && self.distance(joint, ankle) > 0.01 * self.span
                && !self.is_named(joint, &["heel"])
        };
        let mut toes: Vec<_> = self.children(ankle).iter().copied().filter(may_be_toe).collect();
        let likeness = |joint| {
            let by_name =
                if self.is_named(joint, &["toe", "toes", "ball"]) { self.span } else { 0.0 };
            by_name + level(self.at(joint) - self.at(ankle)).length()
        };
        toes.sort_by(|&a, &b| likeness(b).total_cmp(&likeness(a)));
        named.or(toes.first().copied())
    }

    /// Where the toes of these feet point, or else from which of them is named left.
    pub fn front_of(&self, ankles: &[JointId]) -> Option<Vec3> {
        let lead = |&ankle: &JointId| Some(level(self.at(self.toe_of(ankle)?) - self.at(ankle)));
        let side = |marks| ankles.iter().find(|&&ankle| self.is_named(ankle, marks));
        let sides = side(&["left", "l"]).zip(side(&["right", "r"]));
        let by_name = sides.map(|(&left, &right)| (self.at(left) - self.at(right)).cross(Vec3::Y));
        let mut ways = std::iter::once(ankles.iter().filter_map(lead).sum()).chain(by_name);
        ways.find(|&way| self.shows_front(way))
    }

    pub fn shows_front(&self, way: Vec3) -> bool {
        way.length() > LEADS * self.span
    }
}

fn bounds_of(bone: &BoneBox, matrix: &Mat4) -> [Vec3; 2] {
    let half = [0, 1, 2].map(|axis| matrix.col(axis).truncate().abs() * bone.half[axis]);
    let (center, half) = (matrix.transform_point3(bone.center), half[0] + half[1] + half[2]);
    [center - half, center + half]
}

fn gap_between([a_min, a_max]: [Vec3; 2], [b_min, b_max]: [Vec3; 2]) -> f32 {
    (a_min - b_max).max(b_min - a_max).max(Vec3::ZERO).length()
}

pub(crate) fn level(way: Vec3) -> Vec3 {
    way.with_y(0.0)
}
