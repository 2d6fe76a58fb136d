//! The clips that are showing on one layer, each fading in over those before it.

use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::animation::playback::instance::{Part, Playback, Playbacks};
use crate::animation::playback::play::Source;
use crate::animation::pose::kernels::product;
use crate::animation::{
    ClipId, Easing, JointId, LocalPose, Play, PlayId, Pose, Rig, Skeleton, Style, TIME_SLACK, Take,
    Transform, Transition, Travel,
};
use crate::base::shared::clone_in_place;

/// Seconds over which a joint's velocity is taken.
const GLANCE: f64 = 1e-3;
/// Origins that are kept, each within the one before.
pub(crate) const MAX_ORIGINS: usize = 3;

/// What playbacks that no longer fit were showing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Baked {
    pub pose: LocalPose,
    /// How far it hides what is under the layer.
    pub cover: f64,
    /// Each clip's share of it; at most one entry for each clip of the rig.
    pub shares: Vec<(ClipId, f64)>,
    /// What it was made from, which is far smaller to send.
    pub origin: Option<Mixer>,
}

impl Baked {
    pub fn of(mixer: Mixer, rig: &Rig) -> Self {
        let mut pose = LocalPose::default();
        let cover = mixer.sample(rig, &mut pose, &mut Default::default());
        let shares = mixer.shares(rig);
        Self { pose, cover, shares, origin: (mixer.origins() < MAX_ORIGINS).then_some(mixer) }
    }
}

/// A frozen pose is just playbacks that stand still, so only an overflow or an inertial transition
/// stores joint transforms.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Mixer {
    /// Under the playbacks.
    pub baked: Option<Arc<Baked>>,
    /// Added to the oldest playback, with the seconds that it has left.
    pub inertia: Option<(Arc<Inertia>, f64)>,
    pub playbacks: Playbacks,
}

clone_in_place!(Mixer: baked, inertia, playbacks);

impl Mixer {
    /// Whether anything in it has root motion to use.
    pub fn may_travel(&self, rig: &Rig) -> bool {
        self.playbacks.iter().any(|playback| playback.may_travel(rig))
    }

    pub fn retune(&mut self, rig: &Rig) {
        for playback in self.playbacks.iter_mut() {
            playback.retune(rig);
        }
    }

    pub fn newest(&self) -> Option<&Playback> {
        self.playbacks.newest()
    }

    pub fn newest_mut(&mut self) -> Option<&mut Playback> {
        self.playbacks.newest_mut()
    }

    #[inline]
    pub fn lone_playback(&self) -> Option<&Playback> {
        if self.playbacks.len() == 1 && !self.is_fading() { self.newest() } else { None }
    }

    pub fn is_fading(&self) -> bool {
        self.inertia.is_some() || self.newest().is_some_and(|playback| playback.fade_left > 0.0)
    }

    pub fn start(&mut self, rig: &Rig, id: PlayId, mut play: Play, mut transition: Transition) {
        // A fade to nothing that has not begun would only make the new clip's fade dip. Nor has a
        // gait shown yet, whose place a take gets in the tick that it starts.
        let is_take = play.clip().is_some_and(|clip| rig[clip].take().is_some());
        let is_void = |it: &Playback| it.source == Source::Nothing || is_take && it.looping;
        if self.newest().is_some_and(|playback| is_void(playback) && playback.weight() == 0.0) {
            self.playbacks.pop();
        }
        if let (Source::Space(_), Some(Playback { source: Source::Space(_), time, .. })) =
            (play.source, self.newest())
        {
            play.start = play.start.or(Some(*time));
        }
        if transition.style == Style::Inertial && transition.seconds > 0.0 {
            let new = Playback::new(rig, id, play, Transition::CUT);
            if self.newest_mut().is_some_and(|newest| newest.switch_to(&new, transition.seconds)) {
                return;
            }
            if !is_take && let Some(inertia) = self.inertia_toward(&new, rig, transition) {
                let inertia = Some((Arc::new(inertia), transition.seconds));
                *self = Self { inertia, ..Self::of(new) };
                return;
            }
            // With no whole pose on one side there is no difference to decay. A blend that starts
            // slowly keeps velocities too.
            transition.easing = Easing::InOut;
        }
        if transition.seconds == 0.0 {
            (self.baked, self.inertia) = (None, None);
            self.playbacks.clear();
        } else if self.playbacks.is_full() {
            self.bake_oldest(rig);
        }
        for playback in self.playbacks.iter_mut() {
            playback.frozen |= transition.style == Style::FreezeAndBlend;
        }
        self.playbacks.push(Playback::new(rig, id, play, transition));
    }

    fn of(playback: Playback) -> Self {
        Self { playbacks: [playback].into_iter().collect(), ..Self::default() }
    }

    /// How many origins lie one within another in it.
    fn origins(&self) -> usize {
        let baked = self.baked.as_ref().and_then(|baked| baked.origin.as_ref());
        let inertia = self.inertia.as_ref().and_then(|it| it.0.origin.as_ref()).map(|it| &it.0);
        baked.into_iter().chain(inertia).map(|origin| 1 + origin.origins()).max().unwrap_or(0)
    }

    pub fn inertia_toward(
        &self,
        to: &Playback,
        rig: &Rig,
        transition: Transition,
    ) -> Option<Inertia> {
        let new = &Self::of(to.clone());
        let moving = |mixer: &Self, seconds: f64| {
            let (mut later, mut scratch) = (mixer.clone(), Default::default());
            let mut moving = Moving(LocalPose::default(), LocalPose::default(), seconds);
            later.step(seconds);
            later.sample(rig, &mut moving.1, &mut scratch);
            (mixer.sample(rig, &mut moving.0, &mut scratch) == 1.0).then_some(moving)
        };
        let looks_back = self.newest().is_some_and(Playback::has_just_ended);
        let (old, new) =
            (moving(self, if looks_back { -GLANCE } else { GLANCE })?, moving(new, GLANCE)?);
        let joints = rig.skeleton().joints().len();
        let mut inertia = Inertia::new(joints, &old, &new, transition.seconds, transition.easing);
        inertia.shares = self.shares(rig);
        inertia.origin = (self.origins() < MAX_ORIGINS).then(|| (self.clone(), to.clone()));
        Some(inertia)
    }

    fn bake_oldest(&mut self, rig: &Rig) {
        let playbacks = self.playbacks.take_oldest().into_iter().collect();
        let oldest = Self { baked: self.baked.take(), inertia: self.inertia.take(), playbacks };
        self.baked = Some(Arc::new(Baked::of(oldest, rig)));
    }

    /// Moves the positions of blend spaces.
    pub fn smooth(&mut self, rig: &Rig, dt: f64) {
        for playback in self.playbacks.iter_mut().filter(|playback| !playback.frozen) {
            if let Source::Space(space) = playback.source {
                playback.blend.smooth(rig.space(space), playback.time, dt);
            }
        }
    }

    fn step(&mut self, dt: f64) {
        for playback in self.playbacks.iter_mut() {
            playback.advance(dt);
        }
        let is_running = |_: &_| self.playbacks.oldest().is_some_and(|playback| !playback.frozen);
        if let Some((_, left)) = self.inertia.as_mut().filter(is_running) {
            *left -= dt;
        }
        self.inertia.take_if(|(_, left)| *left < TIME_SLACK);
    }

    pub fn advance(&mut self, dt: f64) {
        self.step(dt);
        let fading = self.playbacks.iter().rev().position(|playback| playback.fade_left == 0.0);
        if let Some(fading) = fading {
            self.baked = None;
            while self.playbacks.len() > fading + 1 {
                self.inertia = None;
                self.playbacks.take_oldest();
            }
        }
    }

    /// The travel in the next `dt`, and the share of the pose that has any to use.
    ///
    /// A one-shot counts in full while it is the newest, so that a roll goes as far whatever its
    /// fade, and not at all after that. Loops count by their weights.
    pub fn travel(&self, rig: &Rig, dt: f64) -> (Travel, f64) {
        let newest = self.newest().filter(|playback| !playback.looping);
        if let Some(own) = newest.map(|playback| playback.travel(rig, dt)).filter(|own| own.1 > 0.0)
        {
            return own;
        }
        let (mut travel, mut share, mut left) = (Travel::default(), 0.0, 1.0);
        for playback in self.playbacks.iter().rev() {
            let weight = left * playback.weight();
            left -= weight;
            let own = if playback.looping { playback.travel(rig, dt) } else { Default::default() };
            (travel, share) = (travel.plus(own.0, weight), share + own.1 * weight);
        }
        (travel, share)
    }

    /// Each clip's share of the pose, newest first. A clip may come more than once.
    pub fn for_each_share(&self, rig: &Rig, mut visit: impl FnMut(ClipId, f64)) {
        let mut left = 1.0;
        for (index, playback) in (0..self.playbacks.len()).rev().zip(self.playbacks.iter().rev()) {
            let mut own = left * playback.weight();
            left -= own;
            if let Some((inertia, seconds)) = self.inertia.as_ref()
                && index == 0
            {
                let old = own * inertia.weight(*seconds);
                for &(clip, share) in inertia.shares.iter() {
                    visit(clip, old * share);
                }
                own -= old;
            }
            playback.for_each_part(rig, |part| visit(part.clip, own * f64::from(part.weight)));
        }
        for &(clip, share) in self.baked.iter().flat_map(|baked| &baked.shares) {
            visit(clip, left * share);
        }
    }

    /// The clips of its loops, each with its share of the pose and its true rate.
    #[inline]
    pub fn for_each_loop(&self, rig: &Rig, mut visit: impl FnMut(Part)) {
        let mut left = 1.0;
        for playback in self.playbacks.iter().rev() {
            let own = left * playback.weight();
            left -= own;
            if playback.looping && !playback.frozen {
                playback.for_each_part(rig, |part| {
                    visit(Part {
                        weight: part.weight * own as f32,
                        rate: part.rate * playback.speed,
                        ..part
                    });
                });
            }
        }
    }

    /// Its takes, each with its share of the pose, its time and its speed.
    #[inline]
    pub fn for_each_take<'a>(&self, rig: &'a Rig, mut visit: impl FnMut(&'a Take, Part)) {
        self.for_each_loop(rig, |part| {
            if let Some(take) = rig[part.clip].take() {
                visit(take, part);
            }
        });
    }

    fn shares(&self, rig: &Rig) -> Vec<(ClipId, f64)> {
        let mut shares: Vec<(ClipId, f64)> = Vec::new();
        self.for_each_share(rig, |clip, share| {
            match shares.iter_mut().find(|entry| entry.0 == clip) {
                Some(entry) => entry.1 += share,
                None => shares.push((clip, share)),
            }
        });
        shares
    }

    /// Returns how far the pose hides what is under the layer. At 0 it has not been written.
    pub fn sample(&self, rig: &Rig, pose: &mut LocalPose, scratch: &mut [LocalPose; 2]) -> f64 {
        let [own, scratch] = scratch;
        let mut cover = self.baked.as_ref().map_or(0.0, |baked| {
            pose.copy_from(&baked.pose);
            baked.cover
        });
        for (index, playback) in self.playbacks.iter().enumerate() {
            let weight = playback.weight();
            let under = cover * (1.0 - weight);
            if playback.source == Source::Nothing || weight == 0.0 {
                cover = under;
                continue;
            }
            let target = if under == 0.0 { &mut *pose } else { &mut *own };
            playback.sample(rig, target, scratch);
            if let Some((inertia, left)) = self.inertia.as_ref()
                && index == 0
            {
                inertia.apply(*left, target);
            }
            cover = if cover == 1.0 { 1.0 } else { under + weight };
            if under > 0.0 {
                pose.blend(own, (weight / cover) as f32);
            }
        }
        cover
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Inertia {
    pub seconds: f64,
    pub easing: Easing,
    /// For each joint, how it differed from the new clip, and how fast that was changing.
    pub joints: Vec<[Offset; 2]>,
    /// Each clip's share of the outgoing pose.
    pub shares: Vec<(ClipId, f64)>,
    /// What was showing and what began, which are far smaller to send.
    pub origin: Option<(Mixer, Playback)>,
}

/// Translation, rotation and scale. The rotation is its axis times the tangent of a quarter of its
/// angle, which scales almost like an angle and needs no trigonometry.
type Offset = [Vec3; 3];

/// A pose, and the same pose so many seconds later.
pub(crate) struct Moving(pub LocalPose, pub LocalPose, pub f64);

impl Inertia {
    pub fn new(joints: usize, old: &Moving, new: &Moving, seconds: f64, easing: Easing) -> Self {
        let joint = |index: usize| {
            let get =
                |pose: &LocalPose| pose.get(JointId::new(index)).unwrap_or(Transform::IDENTITY);
            let (from, to) = (get(&old.0), get(&new.0));
            let now = offset(&from, &to, Quat::IDENTITY);
            let near = rotation_of(now[1]);
            let (by_old, by_new) =
                (offset(&get(&old.1), &to, near), offset(&from, &get(&new.1), near));
            let rate = |part: usize| {
                (by_old[part] - now[part]) / old.2 as f32
                    + (by_new[part] - now[part]) / new.2 as f32
            };
            [now, [0, 1, 2].map(rate)]
        };
        let joints = (0..joints).map(joint).collect();
        Self { seconds, easing, joints, shares: Vec::new(), origin: None }
    }

    /// What takes a `new` pose back to an `old` one, both at rest.
    pub fn between(old: &Pose, new: &Pose, seconds: f64, easing: Easing) -> Self {
        let [from, to] = [old, new].map(|it| Moving(it.local.clone(), it.local.clone(), 1.0));
        Self::new(new.matrices.len(), &from, &to, seconds, easing)
    }

    /// [`apply`](Self::apply), to a pose that has been evaluated.
    pub fn apply_to(&self, left: f64, skeleton: &Skeleton, pose: &mut Pose) {
        self.apply(left, &mut pose.local);
        pose.update(skeleton);
    }

    /// How much of the difference is left with `left` seconds to go. It starts and ends at rest.
    pub fn weight(&self, left: f64) -> f64 {
        1.0 - Easing::InOut.at(self.easing.at(1.0 - left / self.seconds))
    }

    pub fn apply(&self, left: f64, pose: &mut LocalPose) {
        let share = left / self.seconds;
        let (of_offset, of_rate) =
            (self.weight(left) as f32, ((self.seconds - left) * share * share) as f32);
        for (index, [offset, rate]) in self.joints.iter().enumerate() {
            let Some(mut joint) = pose.get(JointId::new(index)) else { return };
            let [shift, turn, growth] =
                [0, 1, 2].map(|part| offset[part] * of_offset + rate[part] * of_rate);
            joint.translation += shift;
            joint.rotation = product(rotation_of(turn), joint.rotation);
            joint.scale += growth;
            pose.set(JointId::new(index), joint);
        }
    }
}

/// Of the two quaternions for the rotation, it takes the one that is nearer to `near`.
fn offset(from: &Transform, to: &Transform, near: Quat) -> Offset {
    let turn = from.rotation.as_dquat() * to.rotation.as_dquat().conjugate();
    let turn = if turn.dot(near.as_dquat()) < 0.0 { -turn } else { turn };
    let turn = (turn.xyz() / (1.0 + turn.w).max(0.1)).as_vec3();
    [from.translation - to.translation, turn, from.scale - to.scale]
}

fn rotation_of(vector: Vec3) -> Quat {
    let square = vector.length_squared();
    Quat::from_vec4((vector * 2.0).extend(1.0 - square) / (1.0 + square))
}
