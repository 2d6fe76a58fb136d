//! A character's choice, in each tick, between going on with its take, another frame, and its own gaits.

use std::f64::consts::PI;

use glam::{DVec2, Vec2};

use super::capture::Capture;
use super::coverage::{Cover, STANCES};
use super::features::{self, PoseFeatures};
use super::path::{Intent, Path};
use super::search::{FrameId, Match, Query, Tree};
use crate::animation::{ClipId, Easing, LayerId, Play, Pose, TAKE_RATE, Transition};
use crate::base::math::{OnGrid, Yaw, catch_up, flat, wrap_angle, yaw_of};
use crate::body::Stance;
use crate::character::Character;
use crate::character::animator::locomotion::{STILL, open_travel};
use crate::character::def::foot_tracks::LegsPose;
use crate::collision::Geometry;

/// Seconds between searches, and before one after its own gaits have taken over.
const INTERVAL: f32 = 0.15;
const RESPITE: f32 = 0.4;
/// Seconds in which a switch dies away.
const SWITCH_TIME: f64 = 0.3;
/// In m/s, for a 1.8 m person: a change of wish that does not wait for the next search.
const NEW_WISH: f64 = 0.4;
/// A switch must save this share of the cost of going on, and this much more.
const SAVING: (f64, f64) = (0.15, 12_000.0);
/// What a roof may add to the cost of the best frame. Beyond that, those that fit are of something else.
const DUCKING: i32 = 150_000;
/// Frames: a take is left when it has no more than the first, and for no frame within the second.
const LAST_FRAMES: u32 = 6;
const NEARBY: u32 = 6;
/// Radians a second: a wish that turns faster has jumped, and is not going round a bend.
const FASTEST_BEND: f64 = 6.0;
/// Seconds in which a bend is felt, and in which the pace follows the body.
const BEND_LAG: f64 = 0.15;
const PACE_LAG: f64 = 0.1;
/// The least and greatest speed of the body, as shares of the take's, that pace and stride make up.
const HURRY: [f64; 2] = [0.6, 1.6];
/// In m/s, for a 1.8 m person: what is added to both, so that a shuffle is not hurried.
const SHUFFLE: f64 = 0.3;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Matcher {
    /// Seconds until its next search.
    pub wait: f32,
    /// Its wished velocity in the last tick, and the radians a second at which that has lately turned.
    pub wish: Vec2,
    pub turning: f32,
}

impl Matcher {
    /// Returns whether the `wish` has changed by more than a `jump`.
    fn follow(&mut self, wish: DVec2, jump: f64, dt: f64) -> bool {
        let last = std::mem::replace(&mut self.wish, wish.as_vec2()).as_dvec2();
        let wish = self.wish.as_dvec2();
        self.wait = (self.wait - dt as f32).max(0.0);
        let has_jumped = last.distance(wish) > jump;
        if has_jumped || wish == DVec2::ZERO {
            self.turning = 0.0;
        } else if last != wish || self.turning != 0.0 {
            let rate = yaw_of(DVec2::new(wish.perp_dot(last), wish.dot(last))) / dt;
            let rate = if rate.abs() < FASTEST_BEND { rate as f32 } else { 0.0 };
            self.turning += (rate - self.turning) * catch_up(BEND_LAG, dt) as f32;
            self.turning = if self.turning.abs() < 0.01 { 0.0 } else { self.turning };
        }
        has_jumped
    }
}

/// What a search is for.
struct Question<'a> {
    trees: &'a [Tree],
    query: Query,
    /// The frame that it shows, unless that must be left.
    staying: Option<FrameId>,
}

impl Question<'_> {
    /// With no frame, it is best to stay, or nothing fits.
    fn answer(
        &self,
        capture: &Capture,
        most: i32,
        search: impl Fn(&Tree, &Query, &mut Match),
    ) -> Match {
        let staying =
            self.staying.map(|id| capture.frame(id)).filter(|it| it.height <= self.query.headroom);
        let to_beat = staying.map_or(most, |frame| {
            let cost = f64::from(features::cost(&frame.features, &self.query.features));
            (cost * (1.0 - SAVING.0) - SAVING.1) as i32
        });
        let mut best = Match { cost: to_beat, id: None };
        for tree in self.trees {
            search(tree, &self.query, &mut best);
        }
        best
    }
}

impl Character {
    /// Lets its capture take the place of the gaits that locomotion has chosen. `pose` is a buffer.
    pub(crate) fn match_motion<S: Geometry>(
        &mut self,
        scenery: impl FnOnce(&Self) -> S,
        pose: &mut Pose,
        dt: f64,
    ) {
        let Some(capture) = self.def.0.capture.as_deref().filter(|_| dt > 0.0) else { return };
        let wish = self.animator.wished_velocity(&self.input);
        let has_new_wish = self.animator.matcher.follow(wish, NEW_WISH * capture.size, dt);
        if !self.animator.locomotion.shows_gaits() {
            return;
        }
        let shown = self.shown_frame();
        let Some((stance, intent, cover)) = self.intent(capture) else { return self.leave_take() };
        let must_leave = shown.is_some_and(|id| !can_go_on(capture, id, stance));
        let is_due = self.animator.matcher.wait == 0.0 || has_new_wish && shown.is_some();
        if must_leave || is_due && self.animator.controller.can_switch() {
            let found = self.search(capture, stance, &intent, cover, &scenery(self), pose);
            self.animator.matcher.wait = INTERVAL;
            match found {
                Some(id) if Some(id) == shown => {}
                Some(id) => self.switch_to(id),
                None => return self.leave_take(),
            }
        } else if is_due {
            self.animator.matcher.wait = 0.0;
        }
        self.pace_take(cover, dt);
    }

    /// One that has just been made stands as its performer does.
    pub(crate) fn start_in_a_take(&mut self) {
        let Some(capture) = &self.def.0.capture else { return };
        if let Some(id) = capture.calmest.filter(|_| self.animator.locomotion.shows_gaits()) {
            self.play_frame(id, 0.0, 1.0, Transition::CUT);
        }
    }

    /// The yaw that it turns toward.
    pub(super) fn wished_facing(&self) -> f64 {
        let is_moving = self.input.velocity().length() > STILL * self.def.0.scale;
        self.input.facing.unwrap_or(if is_moving {
            self.input.heading()
        } else {
            self.posture.facing
        })
    }

    fn shown_frame(&self) -> Option<FrameId> {
        let (take, clip, time) = self.animator.controller.take()?;
        Some(FrameId {
            take: (clip.index() - self.def.0.first_take) as u16,
            frame: take.frame_at(time) as u32,
        })
    }

    /// `None` if its capture has nothing near that.
    fn intent(&self, capture: &Capture) -> Option<(Stance, Intent, Cover)> {
        let Self { def, input, animator, posture, body, .. } = self;
        let stance = animator.locomotion.duck.map_or(body.stance(), |duck| duck.0);
        if !STANCES.contains(&stance) || animator.locomotion.is_on_stairs() {
            return None;
        }
        let travel = open_travel(&def.0, body, animator.wished_velocity(input));
        // It is judged as it will face, once it has had a moment to turn.
        let most = (def.0.turn_speed / 2.0).min(PI);
        let facing =
            posture.facing + wrap_angle(self.wished_facing() - posture.facing).clamp(-most, most);
        let velocity = Yaw::NONE.and(facing).undo(travel) / capture.size;
        let cover = capture.speeds.cover(stance, velocity, animator.controller.take().is_some())?;
        let twist = if cover.twist.abs() < 1e-3 { 0.0 } else { cover.twist };
        Some((
            stance,
            Intent { travel, turning: animator.matcher.turning.into(), twist },
            Cover { twist, ..cover },
        ))
    }

    /// The frame to play, which may be the one that it shows. `None` if none fits.
    fn search(
        &self,
        capture: &Capture,
        stance: Stance,
        intent: &Intent,
        cover: Cover,
        scenery: &impl Geometry,
        pose: &mut Pose,
    ) -> Option<FrameId> {
        let (core, mut path) = (self.body.settings().core(stance), Path::in_the_open(self, intent));
        if self.input.corners.is_empty() && !self.def.0.walks_on_the_spot {
            path.keep_off_walls(&self.body, core, scenery);
        }
        let mut question = self.question(capture, stance, &path, cover, pose);
        let mut best = question.answer(capture, i32::MAX, Tree::search);
        let height = |id: FrameId| capture.frame(id).height;
        let chosen = |best: Match, staying: Option<FrameId>| match (best.id, staying) {
            (Some(new), Some(old))
                if new.take == old.take && new.frame.abs_diff(old.frame) <= NEARBY =>
            {
                staying
            }
            _ => best.id.or(staying),
        };

        // Most frames fit wherever the core does, so a roof is looked for only now.
        let needed = f64::from(height(chosen(best, question.staying)?)) / 1e3;
        if needed > core.height {
            let room = path.headroom(&self.body, core, needed, scenery);
            if room < needed {
                question.query.headroom = (room * 1e3) as u32;
                question.staying.take_if(|id| height(*id) > question.query.headroom);
                best = question.answer(capture, best.cost.saturating_add(DUCKING), Tree::search);
            }
        }
        chosen(best, question.staying)
    }

    fn question<'a>(
        &self,
        capture: &'a Capture,
        stance: Stance,
        path: &Path,
        cover: Cover,
        pose: &mut Pose,
    ) -> Question<'a> {
        let (legs, path) = (Yaw::NONE.and(path.yaw), path.features(cover.share / capture.size));
        let (shown, feet) = (self.shown_frame(), self.drawn.feet());
        let (features, is_down) = match shown {
            Some(id) => {
                let mut features = features::asking_for(capture.frame(id).features, &path);
                for (side, foot) in feet.iter().flatten().enumerate() {
                    features::shift_foot(
                        &mut features,
                        side,
                        legs.undo(foot.offset) * (0.5 / capture.size),
                    );
                }
                let take = &capture.takes[usize::from(id.take)].take;
                (features, Some(take.motions[id.frame as usize].is_down))
            }
            None => {
                self.animator.controller.evaluate(pose);
                let own = LegsPose::of(&self.def.0.rig, pose.matrices());
                let velocity = self.body.motor.velocity.input;
                let velocities = feet.map_or([velocity; 2], |feet| feet.map(|foot| foot.velocity));
                let pose = PoseFeatures {
                    ankles: [0, 1].map(|side| own.legs[side].ankle.as_dvec3() / capture.size),
                    ankle_velocities: velocities.map(|it| legs.undo(it) / capture.size),
                    hips_height: f64::from(own.pelvis.y) / capture.size,
                    hips_velocity: flat(legs.undo(velocity)) / capture.size,
                };
                (
                    features::features(&pose, &path, 0.0),
                    feet.map(|feet| feet.map(|foot| foot.is_down)),
                )
            }
        };
        Question {
            // With the same feet down, no footstep is lost or heard twice.
            trees: capture.trees(stance, is_down),
            query: Query { features, headroom: u32::MAX },
            staying: shown.filter(|&id| can_go_on(capture, id, stance)),
        }
    }

    fn switch_to(&mut self, id: FrameId) {
        match self.animator.controller.take() {
            Some((take, _, time)) => {
                let past = (time * TAKE_RATE - take.frame_at(time) as f64).clamp(-0.49, 0.49);
                let speed = self.animator.controller.speed();
                self.play_frame(
                    id,
                    past,
                    speed,
                    Transition::inertial(SWITCH_TIME * self.def.0.pace.min(1.5)),
                );
            }
            None => {
                let seconds = self.def.0.blend_time.max(self.animator.controller.fade_left());
                self.play_frame(id, 0.0, 1.0, Transition::blend(seconds).eased(Easing::InOut));
            }
        }
    }

    /// It starts a share of a frame `past` that one.
    fn play_frame(&mut self, id: FrameId, past: f64, speed: f64, transition: Transition) {
        let clip = ClipId::new(self.def.0.first_take + usize::from(id.take));
        let time = ((f64::from(id.frame) + past) / TAKE_RATE).max(0.0);
        let play = Play::looped(clip).starting_at(time).speed(speed);
        let play = self.animator.controller.play_checked(play, transition);
        if let Some(playing) = &mut self.animator.locomotion.playing {
            playing.1 = play;
        }
    }

    /// Its own gaits take over, in step with the take.
    fn leave_take(&mut self) {
        let Some((take, _, time)) = self.animator.controller.take() else { return };
        let step = take.step_at(time).filter(|_| take.motion_at(time).is_stepping);
        self.animator.locomotion.playing = None;
        self.animator.matcher.wait = RESPITE;
        self.resume_animation();
        if let Some((foot, share)) = step {
            self.animator.controller.fall_in_step(foot, share);
        }
    }

    /// The take's pace makes up half of what its speed lacks of the body's, and its stride the rest.
    fn pace_take(&mut self, cover: Cover, dt: f64) {
        let Self { def, animator, body, .. } = self;
        let Some((take, _, time)) = animator.controller.take() else { return };
        let (speed, shuffle) = (body.motor.velocity.input.length(), SHUFFLE * def.0.scale);
        let captured = f64::from(take.motion_at(time).velocity.length());
        // One that has stopped finishes its steps in the take's own time.
        let hurry = if speed < shuffle { 1.0 } else { (speed + shuffle) / (captured + shuffle) };
        let (pace, now) = (hurry.clamp(HURRY[0], HURRY[1]).sqrt(), animator.controller.speed());
        let mut pace = now + (pace - now) * catch_up(PACE_LAG, dt);
        pace.round_to_grid();
        animator.controller.set_speed_checked(LayerId::BASE, pace);
        animator.locomotion.twist = cover.twist;
    }

    /// The search that it would make now on an empty floor, if it would make one.
    #[doc(hidden)]
    pub fn search_probe(&self) -> Option<SearchProbe> {
        let capture = self.def.0.capture.as_ref()?;
        let (stance, intent, cover) = self.intent(capture)?;
        let path = Path::in_the_open(self, &intent);
        let Question { query, staying, .. } =
            self.question(capture, stance, &path, cover, &mut Pose::default());
        let id = self.shown_frame()?;
        let is_down = capture.takes[usize::from(id.take)].take.motions[id.frame as usize].is_down;
        Some(SearchProbe { capture: capture.clone(), stance, is_down, query, staying })
    }
}

fn can_go_on(capture: &Capture, id: FrameId, stance: Stance) -> bool {
    let frame = capture.frame(id);
    frame.stance == stance && frame.left > LAST_FRAMES
}

/// One search, to time and to check. It is no part of the API.
pub struct SearchProbe {
    capture: std::sync::Arc<Capture>,
    stance: Stance,
    is_down: [bool; 2],
    query: Query,
    staying: Option<FrameId>,
}

impl SearchProbe {
    /// The take and the frame that are found, unless it is best to stay.
    pub fn search(&self) -> Option<(u16, u32)> {
        self.answer(Tree::search)
    }

    /// The same, by a look at every frame that could be chosen.
    pub fn scan(&self) -> Option<(u16, u32)> {
        self.answer(Tree::scan)
    }

    fn answer(&self, search: impl Fn(&Tree, &Query, &mut Match)) -> Option<(u16, u32)> {
        let trees = self.capture.trees(self.stance, Some(self.is_down));
        let question = Question { trees, query: self.query, staying: self.staying };
        question.answer(&self.capture, i32::MAX, search).id.map(|id| (id.take, id.frame))
    }
}
