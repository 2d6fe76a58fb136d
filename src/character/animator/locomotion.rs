//! Chooses the clip for what the body is doing.

use std::f64::consts::PI;

use glam::{DVec2, DVec3, Vec2, Vec2Swizzles, Vec3Swizzles};

use crate::animation::{
    AnimationController, Easing, LayerId, Play, PlayId, TIME_SLACK, Transition,
};
use crate::base::math::{wrap_angle, yaw_of};
use crate::body::{Body, BodyEvent, Contact, ModePose, Name, Stance};
use crate::character::Role;
use crate::character::def::Definition;
use crate::character::def::gaits::{Gaits, Position};

/// Seconds of a duck for a rig that has no clip for it.
const PLAIN_DUCK: f64 = 0.2;
/// Seconds in which it lies down, or gets up again.
const LIE_DOWN: f64 = 0.4;
/// Seconds of that in which it only crouches.
const KNEEL: f64 = 0.1;
/// Seconds in the air before the fall shows, so that a short drop does not flick it on.
const FALL_DELAY: f64 = 0.12;
/// A landing softer than this, in m/s for a 1.8 m person, is not worth a clip.
const SOFT_LANDING: f64 = 2.0;
/// A wish slower than this, in m/s for a 1.8 m person, is standing still.
pub(crate) const STILL: f64 = 0.01;
/// Radians: the most that its legs turn from the way that it faces, forward or backward.
const MAX_TWIST: f64 = 1.75;
/// Radians by which they would rather turn further than go backward.
const FORWARD_BIAS: f64 = 0.4;
/// Seconds ahead of the body's velocity that the gait is chosen for, as it takes that long to blend.
const FORESIGHT: f64 = 0.25;
/// A gait is reversed if it goes the other way by over this share of its new speed; in this share of a blend's time.
const REVERSAL: f32 = 0.15;
const REVERSAL_TIME: f64 = 0.8;
/// The share of a change of speed that the stride takes, and its least and greatest length.
const STRETCH_SHARE: f64 = 0.65;
const STRETCHES: [f64; 2] = [0.75, 1.2];
/// The share that a stride is shorter by on a grade of 1, and the metres over which a grade is felt.
const SHORTER_ON_GRADES: f64 = 0.3;
const GRADE_SPAN: f64 = 0.8;
/// Metres, for a 1.8 m person: what counts as stairs.
const LOWEST_RISER: f64 = 0.05;
const LONGEST_TREAD: f64 = 0.7;
/// The least and greatest share of its length that a step takes, to be a whole number of treads.
const FITS: [f64; 2] = [0.7, 1.15];

/// What a clip is played for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Role(Role),
    /// The still pose and the gaits of a stance that has no role.
    Stance(Stance),
    /// The clip that a mode names.
    Mode(Name),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Locomotion {
    /// What it started last. `None` while an action has the controller.
    pub playing: Option<(Part, PlayId)>,
    /// A one-shot role that is due or under way.
    pub cue: Option<Role>,
    /// The stance that it is ducking to, and the seconds until the height drops.
    pub duck: Option<(Stance, f64)>,
    pub seconds_in_air: f64,
    /// It faces away from its travel, and plays its gait in reverse.
    pub is_backing: bool,
    /// Radians that its legs should turn from its facing, to step the way that it travels.
    pub twist: f64,
    /// The rise of its last few steps, for each metre of them.
    pub grade: f64,
    /// Metres between the risers of the stairs that it is on, or 0; and since the last of them.
    pub tread: f64,
    pub since_riser: f64,
    /// How its next clip comes in, in place of the usual blend.
    pub resume_with: Option<Transition>,
}

impl Locomotion {
    pub fn has_given_way(&self) -> bool {
        self.playing.is_none()
    }

    #[inline]
    pub fn shows_a_mode(&self) -> bool {
        matches!(self.playing, Some((Part::Mode(_), _)))
    }

    /// Lets an action have the controller.
    pub fn give_way(&mut self) {
        self.playing = None;
        self.cue = None;
        self.twist = 0.0;
    }

    /// It ducks `to` nothing once the wish is released, or where that stance has no room.
    pub fn time_duck(&mut self, def: &Definition, from: Stance, to: Option<Stance>, dt: f64) {
        if self.duck.take_if(|duck| Some(duck.0) != to).is_some() || to.is_none() {
            self.cue.take_if(|cue| *cue == Role::Duck);
        }
        let Some(to) = to else { return };
        let (_, left) = self.duck.get_or_insert_with(|| {
            let is_crouch = (from, to) == (Stance::Stand, Stance::Crouch);
            self.cue = is_crouch.then_some(Role::Duck);
            let clip = if is_crouch { def.role_clips.clip(Role::Duck) } else { None };
            (to, clip.map_or(blend_into(to), |clip| def.rig[clip].duration()))
        });
        *left -= dt;
    }

    /// Whether the duck is over, so that the height may drop.
    pub fn has_ducked(&self) -> bool {
        self.duck.is_some_and(|(_, left)| left <= TIME_SLACK)
    }

    pub fn on_finished(&mut self, play: PlayId) {
        if let Some((Part::Role(role), _)) = self.playing.filter(|playing| playing.1 == play) {
            self.cue.take_if(|cue| *cue == role);
        }
    }

    pub fn after_step(&mut self, def: &Definition, body: &Body, events: &[BodyEvent], dt: f64) {
        self.seconds_in_air = if body.is_grounded() { 0.0 } else { self.seconds_in_air + dt };
        for event in events {
            let upright = !self.is_low(body);
            match *event {
                BodyEvent::StanceChanged(Stance::Stand) if body.is_grounded() => {
                    self.cue = Some(Role::StandUp)
                }
                BodyEvent::StanceChanged(Stance::Hang) => {
                    self.cue = None;
                    self.seconds_in_air = FALL_DELAY;
                }
                BodyEvent::Jumped if upright => {
                    self.cue = Some(Role::Jump);
                    self.seconds_in_air = FALL_DELAY;
                    // A second jump starts the clip again.
                    self.playing.take_if(|playing| playing.0 == Part::Role(Role::Jump));
                }
                BodyEvent::Landed { speed } if upright => {
                    self.cue = (speed > SOFT_LANDING * def.scale.sqrt()).then_some(Role::Land);
                }
                _ => {}
            }
        }
    }

    /// Takes in its body's move along the ground.
    pub fn feel_grade(&mut self, def: &Definition, floor: Contact, moved: DVec3) {
        if moved == DVec3::ZERO {
            return;
        }
        if self.grade != 0.0 {
            self.since_riser += moved.xz().length();
            if self.since_riser > LONGEST_TREAD * def.scale {
                self.tread = 0.0;
            }
        }
        if moved.y.abs() > LOWEST_RISER * def.scale && floor.gradient() == DVec2::ZERO {
            let tread = std::mem::take(&mut self.since_riser);
            if tread < LONGEST_TREAD * def.scale {
                self.tread += (tread - self.tread) * if self.tread == 0.0 { 1.0 } else { 0.3 };
            }
        }
        if moved.y != 0.0 || self.grade != 0.0 {
            let (span, run) = (GRADE_SPAN * def.scale, moved.xz().length());
            let grade = (self.grade * span + moved.y) / (span + run);
            self.grade = if grade.abs() < 1e-3 && moved.y == 0.0 { 0.0 } else { grade };
        }
    }

    /// Whether it is on stairs, or goes up or down by over a `grade`.
    pub fn is_climbing(&self, grade: f64) -> bool {
        self.tread != 0.0 || self.grade.abs() > grade
    }

    pub fn is_low(&self, body: &Body) -> bool {
        !matches!(body.stance(), Stance::Stand | Stance::Hang) || self.duck.is_some()
    }

    /// Starts what is due, and sends its gaits toward a velocity in model space.
    pub fn steer(
        &mut self,
        def: &Definition,
        body: &Body,
        travel: DVec2,
        controller: &mut AnimationController,
    ) {
        if body.mode_pose().is_some_and(|pose| self.show_mode(def, pose, controller)) {
            return;
        }
        let moving = travel.length() > STILL * def.scale;
        let shows_a_take = self.shows_gaits() && controller.take().is_some();
        if shows_a_take {
            // It goes down and up by a switch between takes.
            self.cue.take_if(|cue| matches!(cue, Role::Duck | Role::StandUp));
        }
        let role = self.choose(def, body, moving);
        let stance = match role {
            Role::Idle => Some(Stance::Stand),
            Role::CrouchIdle => Some(match self.duck {
                // It gets its knees down before it lies.
                Some((Stance::Prone, left))
                    if body.stance() == Stance::Stand && left > LIE_DOWN - KNEEL =>
                {
                    Stance::Crouch
                }
                Some((stance, _)) => stance,
                None => body.stance(),
            }),
            Role::Hang => Some(Stance::Hang),
            _ => None,
        };
        if let Some(playing) = &mut self.playing
            && shows_a_take
            && matches!(stance, Some(Stance::Stand | Stance::Crouch))
        {
            // Motion matching has the last word on those.
            playing.0 = Part::Role(role);
            return;
        }
        let gaits = stance.and_then(|stance| def.gaits(stance));
        let position = match gaits.filter(|_| moving) {
            Some(gaits) => self.head_for(travel, gaits, controller.stride().as_dvec2()).as_vec2(),
            None => {
                self.twist = 0.0;
                Vec2::ZERO
            }
        };
        if body.stance() == Stance::Prone {
            // Its waist cannot turn about the upright.
            self.twist = 0.0;
        }
        let (role, play) = match (gaits, def.role_clips.performer(role)) {
            (Some(gaits), _) => (role, Play::blend_space(gaits.space, position)),
            // Standing in for a still pose, a gait holds a frame.
            (None, Some((role, clip))) if role.usual_speed().is_some() => {
                (role, Play::looped(clip).speed(0.0))
            }
            (None, Some((Role::Idle, clip))) => (Role::Fall, Play::looped(clip)),
            (None, Some((role, clip))) if role.loops() => (role, Play::looped(clip)),
            (None, Some((role, clip))) => (role, Play::once(clip)),
            (None, None) => return,
        };
        let part = match stance {
            Some(Stance::Stand | Stance::Crouch | Stance::Hang) | None => Part::Role(role),
            Some(stance) => Part::Stance(stance),
        };
        if self.playing.is_some_and(|playing| playing.0 == part) {
            // A gait that is to run the other way fades into itself, or the pose would bounce off the idle.
            let is_reversing =
                controller.blend_position().dot(position) < -REVERSAL * position.length_squared();
            if is_reversing && !controller.is_in_transition() {
                return self.start(part, play, REVERSAL_TIME * def.blend_time, controller);
            }
            if gaits.is_some() && moving {
                controller.ready_first_step();
            }
            controller.set_blend_position_checked(LayerId::BASE, position);
            return self.stretch_stride(def, controller);
        }
        let seconds = match self.duck {
            _ if controller.clip().is_none() => 0.0,
            _ if !role.loops() => def.blend_time / 2.0,
            Some((Stance::Prone, left)) if !self.has_ducked() => {
                if stance == Some(Stance::Prone) {
                    left.max(LIE_DOWN - KNEEL)
                } else {
                    PLAIN_DUCK
                }
            }
            Some(_) if !self.has_ducked() => PLAIN_DUCK,
            _ => def.blend_time,
        };
        let is_upright = !matches!(stance, Some(Stance::Prone));
        let rising = if is_upright { seconds_to_rise(def, controller) } else { 0.0 };
        self.start(part, play, seconds.max(rising), controller);
    }

    /// Whether it plays the gaits of a stance in which it is on its feet.
    pub fn shows_gaits(&self) -> bool {
        matches!(self.playing, Some((Part::Role(Role::Idle | Role::CrouchIdle), _)))
    }

    /// Leaves some of a change of speed to the length of the stride, which the drawn feet make up.
    fn stretch_stride(&self, def: &Definition, controller: &mut AnimationController) {
        if self.shows_gaits()
            && let Some(hurry) = controller.hurry()
        {
            // Root motion goes as far as its own stride does.
            let can_stretch = def.plants_feet && controller.travel_share() == 0.0;
            let stretch = (1.0 + (hurry - 1.0) * STRETCH_SHARE).clamp(STRETCHES[0], STRETCHES[1]);
            let stretch = stretch * (1.0 - SHORTER_ON_GRADES * self.grade.abs().min(0.7));
            let stretch = stretch
                * self.fit_to_treads(f64::from(controller.stride().length()) / 2.0 * stretch);
            let share = if can_stretch { def.looks.stride_stretch } else { 0.0 };
            controller.set_speed_checked(LayerId::BASE, 1.0 / (1.0 + (stretch - 1.0) * share));
        }
    }

    /// What a `step` of so many metres is multiplied by.
    fn fit_to_treads(&self, step: f64) -> f64 {
        if self.tread == 0.0 || step == 0.0 {
            return 1.0;
        }
        // A step over many treads finds one near enough as it is.
        let treads = (step * FITS[1] / self.tread).floor();
        let fit = treads * self.tread / step;
        if treads <= 2.0 && fit >= FITS[0] { fit } else { 1.0 }
    }

    fn start(
        &mut self,
        part: Part,
        play: Play,
        seconds: f64,
        controller: &mut AnimationController,
    ) {
        self.pause_mode_clip(controller);
        let transition =
            self.resume_with.take().unwrap_or(Transition::blend(seconds).eased(Easing::InOut));
        self.playing = Some((part, controller.play_checked(play, transition)));
    }

    /// Returns false if it has no such clip.
    fn show_mode(
        &mut self,
        def: &Definition,
        pose: &ModePose,
        controller: &mut AnimationController,
    ) -> bool {
        if self.playing.is_none_or(|playing| playing.0 != Part::Mode(pose.clip)) {
            let Some(clip) = def.clip_named(pose.clip) else { return false };
            let seconds =
                pose.blend.max(seconds_to_rise(def, controller)).max(controller.fade_left());
            let start = pose.share.unwrap_or(0.0) * def.rig[clip].duration();
            self.start(
                Part::Mode(pose.clip),
                Play::looped(clip).starting_at(start),
                seconds,
                controller,
            );
        }
        self.cue = None;
        self.twist = 0.0;
        true
    }

    /// Runs a mode's clip as fast as the mode says, or as brings it to the mode's share in this tick.
    #[inline]
    pub fn pace_mode_clip(&self, body: &Body, controller: &mut AnimationController, dt: f64) {
        let Some(pose) = body.mode_pose().filter(|_| self.shows_a_mode() && dt > 0.0) else {
            return;
        };
        let duration = controller.clip().map_or(0.0, |clip| controller.rig()[clip].duration());
        let speed = pose.share.map_or(pose.speed, |share| {
            let gap = share - controller.time() / duration.max(1e-9);
            (gap - gap.round()) * duration / dt
        });
        controller.set_speed_checked(LayerId::BASE, speed.clamp(-1e6, 1e6));
    }

    /// For a mode that begins with the clip that is showing, whose time would else jump.
    pub fn blend_mode_clip_anew(&mut self, body: &Body, controller: &mut AnimationController) {
        let part = body.mode_pose().map(|pose| Part::Mode(pose.clip));
        if self.playing.map(|playing| playing.0) == part {
            self.pause_mode_clip(controller);
            self.playing = None;
        }
    }

    /// With nothing to keep time with, it would run on and come round as it fades out.
    pub fn pause_mode_clip(&self, controller: &mut AnimationController) {
        if self.shows_a_mode() {
            controller.set_speed_checked(LayerId::BASE, 0.0);
        }
    }

    /// The position for its gaits. Its legs twist by what their `stride` lacks of the way there.
    fn head_for(&mut self, wish: DVec2, gaits: Gaits, stride: DVec2) -> DVec2 {
        let heading = if wish.x == 0.0 && wish.y > 0.0 { 0.0 } else { yaw_of(wish) };
        if gaits.position != Position::Speed {
            let lack =
                if stride == DVec2::ZERO { 0.0 } else { wrap_angle(heading - yaw_of(stride)) };
            self.twist = if lack.abs() < MAX_TWIST { lack } else { 0.0 };
            return if gaits.position == Position::Velocity { wish } else { wish.yx() };
        }
        // Sideways it can go either way. To keep its legs as they are spares it a whip round.
        let (ahead, back) = (heading, wrap_angle(heading - PI));
        let is_nearer = (back - self.twist).abs() + FORWARD_BIAS < (ahead - self.twist).abs();
        self.is_backing = ahead.abs() > MAX_TWIST || back.abs() < MAX_TWIST && is_nearer;
        self.twist = if self.is_backing { back } else { ahead };
        DVec2::X * if self.is_backing { -wish.length() } else { wish.length() }
    }

    /// The still pose of a stance stands for its gaits too.
    fn choose(&mut self, def: &Definition, body: &Body, moving: bool) -> Role {
        let airborne = self.seconds_in_air >= FALL_DELAY;
        self.cue.take_if(|cue| {
            def.role_clips.clip(*cue).is_none() || (*cue == Role::Land && (moving || airborne))
        });
        match self.cue {
            Some(cue) => cue,
            None if body.stance() == Stance::Hang => Role::Hang,
            None if self.is_low(body) => Role::CrouchIdle,
            None if airborne => Role::Fall,
            None => Role::Idle,
        }
    }
}

/// The velocity that a body is about to have: what walls leave of its `wish`, as far as it can
/// accelerate toward that.
pub(crate) fn coming_travel(def: &Definition, body: &Body, wish: DVec2) -> DVec2 {
    if def.walks_on_the_spot {
        return wish;
    }
    let velocity = body.motor.velocity.input + body.motor.velocity.root_motion;
    velocity.move_towards(open_travel(def, body, wish), body.settings().acceleration * FORESIGHT)
}

/// The same, however long it takes to get there.
pub(crate) fn open_travel(def: &Definition, body: &Body, wish: DVec2) -> DVec2 {
    if def.walks_on_the_spot {
        return wish;
    }
    let motor = &body.motor;
    let velocity = motor.velocity.input + motor.velocity.root_motion;
    let is_along_wall = motor.unblocked < 1.0 && velocity.dot(wish) > 0.0;
    let way = if is_along_wall { velocity.normalize_or_zero() * wish.length() } else { wish };
    way * motor.unblocked
}

/// Seconds in which a blend goes down into a stance.
fn blend_into(stance: Stance) -> f64 {
    if stance == Stance::Prone { LIE_DOWN } else { PLAIN_DUCK }
}

/// Whatever comes next, it gets up no faster than this from so much of its pose as is crawling.
fn seconds_to_rise(def: &Definition, controller: &AnimationController) -> f64 {
    let lying = [Role::ProneIdle, Role::Crawl].map(|role| def.role_clips.clip(role));
    let mut seconds = 0.0;
    controller.stack().for_each_share(&def.rig, |clip, share| {
        if lying.contains(&Some(clip)) {
            seconds += share * LIE_DOWN;
        }
    });
    seconds
}
