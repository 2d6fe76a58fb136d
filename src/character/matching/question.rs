//! What a character asks of its capture: its pose as it is drawn, and its path.

use std::sync::Arc;

use super::capture::Capture;
use super::features::{self, PoseFeatures};
use super::path::{Intent, Path};
use super::search::{FrameId, Match, Query, Tree};
use crate::animation::Pose;
use crate::base::math::Yaw;
use crate::body::Stance;
use crate::character::Character;
use crate::character::def::foot_tracks::LegsPose;
use crate::collision::Geometry;

/// A switch must save this share of the cost of going on, and this much more.
const SAVING: (f64, f64) = (0.3, 12_000.0);
/// What a roof may add to the cost of the best frame. Beyond that, those that fit are of something else.
const DUCKING: i32 = 250_000;
/// Frames: one that is this near to the frame that shows is not worth a switch.
const NEARBY: u32 = 6;
/// In m/s, for a 1.8 m person: where a walk turns into a run.
const RUNNING: [f64; 2] = [1.7, 2.2];
/// How far it goes by where the feet are drawn, and not by where the take has them.
const FOOT_TRUST: f64 = 0.5;
/// Seconds for which a foot that its own gaits have down is taken to stay so.
const PLANT_LEFT: f64 = 0.25;

#[derive(Clone, Copy)]
struct Question {
    stance: Stance,
    /// With the same feet down, no footstep is lost or heard twice. `None` if it is not on them yet.
    is_down: Option<[bool; 2]>,
    query: Query,
    /// The frame that it shows, unless that must be left.
    staying: Option<FrameId>,
}

impl Question {
    fn new(
        character: &Character,
        capture: &Capture,
        intent: &Intent,
        path: &Path,
        pose: &mut Pose,
    ) -> Self {
        let Character { def, animator, body, drawn, .. } = character;
        let (size, velocity, feet) = (capture.size, body.motor.velocity.input, drawn.feet());
        let (legs, path) = (Yaw::NONE.and(path.yaw), path.features(intent.cover.share / size));
        // Of a jog and a walk that are as fast, a game wants the walk.
        let speed = velocity.length().max(animator.matcher.wish.length().into()) / size;
        let running = ((speed - RUNNING[0]) / (RUNNING[1] - RUNNING[0])).clamp(0.0, 1.0);

        let shown = character.shown_frame();
        let (features, is_down) = if let Some(id) = shown {
            let mut features = features::asking_for(capture.frame(id).features, &path, running);
            for (side, foot) in feet.iter().flatten().enumerate() {
                features::shift_foot(
                    &mut features,
                    side,
                    legs.undo(foot.offset) * (FOOT_TRUST / size),
                );
            }
            (features, Some(capture.motion(id).is_down))
        } else {
            animator.controller.evaluate(pose);
            let own = LegsPose::of(&def.0.rig, pose.matrices());
            let velocities = feet.map_or([velocity; 2], |feet| feet.map(|foot| foot.velocity));
            let swings = feet.map(|feet| feet.map(|foot| foot.swing_left));
            let pose = PoseFeatures {
                ankles: [0, 1].map(|side| own.legs[side].ankle.as_dvec3() / size),
                ankle_velocities: velocities.map(|it| legs.undo(it) / size),
                hips_height: f64::from(own.pelvis.y) / size,
                lasts: swings.unwrap_or_default().map(|seconds| seconds.unwrap_or(PLANT_LEFT)),
            };
            (
                features::features(&pose, &path, running, 0.0),
                swings.map(|it| it.map(|swing| swing.is_none())),
            )
        };
        let staying = shown.filter(|&id| capture.can_go_on(id, intent.stance));
        Self {
            stance: intent.stance,
            is_down,
            query: Query { features, headroom: u32::MAX },
            staying,
        }
    }

    /// It has no frame if it is best to stay, or if none costs less than `most`.
    fn answer(
        &self,
        capture: &Capture,
        most: i32,
        search: impl Fn(&Tree, &Query, &mut Match),
    ) -> Match {
        let to_beat = self.staying.map_or(most, |id| {
            let cost = f64::from(features::cost(&capture.frame(id).features, &self.query.features));
            (cost * (1.0 - SAVING.0) - SAVING.1) as i32
        });
        let mut best = Match { cost: to_beat, id: None };
        for tree in capture.trees(self.stance, self.is_down) {
            search(tree, &self.query, &mut best);
        }
        best
    }

    fn choose(&self, best: Match) -> Option<FrameId> {
        let is_nearby = |new: &FrameId| {
            self.staying
                .is_some_and(|old| old.take == new.take && old.frame.abs_diff(new.frame) <= NEARBY)
        };
        best.id.filter(|new| !is_nearby(new)).or(self.staying)
    }
}

impl Character {
    /// The frame to play, which may be the one that it shows. `None` if none fits. `pose` is a buffer.
    pub(super) fn search(
        &self,
        capture: &Capture,
        intent: &Intent,
        scenery: &impl Geometry,
        pose: &mut Pose,
    ) -> Option<FrameId> {
        let (core, mut path) =
            (self.body.settings().core(intent.stance), Path::in_the_open(self, intent));
        if self.input.corners.is_empty() && !self.def.0.walks_on_the_spot {
            path.keep_off_walls(&self.body, core, scenery);
        }
        let mut question = Question::new(self, capture, intent, &path, pose);
        let best = question.answer(capture, i32::MAX, Tree::search);
        let chosen = question.choose(best)?;

        // Many frames fit wherever the core does, so a roof is looked for only now.
        let needed = f64::from(capture.frame(chosen).height) / 1e3;
        let room = if needed > core.height {
            path.headroom(&self.body, core, needed, scenery)
        } else {
            needed
        };
        if room >= needed {
            return Some(chosen);
        }
        question.query.headroom = (room * 1e3) as u32;
        question.staying.take_if(|id| capture.frame(*id).height > question.query.headroom);
        question.choose(question.answer(capture, best.cost.saturating_add(DUCKING), Tree::search))
    }

    /// The search that it would make now on an empty floor, if it shows a take.
    #[doc(hidden)]
    pub fn search_probe(&self) -> Option<SearchProbe> {
        let capture = self.def.0.capture.clone().filter(|_| self.shown_frame().is_some())?;
        let intent = Intent::of(self, &capture)?;
        let path = Path::in_the_open(self, &intent);
        let question = Question::new(self, &capture, &intent, &path, &mut Pose::default());
        Some(SearchProbe { capture, question })
    }
}

/// One search, to time and to check. It is no part of the API.
pub struct SearchProbe {
    capture: Arc<Capture>,
    question: Question,
}

impl SearchProbe {
    /// The take and the frame that are found, unless it is best to stay.
    pub fn search(&self) -> Option<(u16, u32)> {
        let best = self.question.answer(&self.capture, i32::MAX, Tree::search);
        best.id.map(|id| (id.take, id.frame))
    }

    /// The same, by a look at every frame.
    pub fn scan(&self) -> Option<(u16, u32)> {
        let Question { stance, is_down, query, .. } = self.question;
        let mut best = self.question.answer(&self.capture, i32::MAX, |_, _, _| {});
        for (id, frame) in self.capture.candidates() {
            let found =
                Match { cost: features::cost(&frame.features, &query.features), id: Some(id) };
            if found < best
                && frame.stance == stance
                && is_down == Some(self.capture.motion(id).is_down)
            {
                best = found;
            }
        }
        best.id.map(|id| (id.take, id.frame))
    }
}
