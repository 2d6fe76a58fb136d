//! A character that another machine simulates. It goes where its view says, and plants its own feet.

use glam::{DVec3, Vec3Swizzles};

use super::animator::action::RunningAction;
use super::animator::locomotion::Part;
use super::view::{Doing, Footing, View};
use super::{Character, Event, HandTarget, Measured, Role};
use crate::Result;
use crate::animation::{LayerId, Pose};
use crate::base::check::tame_speed;
use crate::base::math::{catch_up, twist_of, wrap_angle};
use crate::body::motor::Velocity;
use crate::body::motor::sweeper::Place;
use crate::body::{BodyEvent, Contact, ModePose};
use crate::collision::{MoverId, Owner, Scene};

/// Seconds in which it goes two thirds of the way from one frame to another, as it boards or leaves a mover.
const BOARDING: f64 = 0.15;
/// In m/s: leaving the ground faster than this is a jump.
const JUMP: f64 = 0.5;

#[derive(Clone, Debug)]
pub(crate) struct Remote {
    view: View,
    /// The mover that it rode in the last tick, and how far that had taken it on since its view.
    mover: Option<MoverId>,
    lead: (DVec3, f64),
    /// What is left of the leads that it has had before.
    lag: (DVec3, f64),
    is_placed: bool,
}

impl Character {
    /// Makes it a *remote* character, which the next tick puts where the view is. It plays the view's
    /// clips, plants its feet, and has footsteps, markers, jumps, landings, stances and modes among its
    /// [events](Self::events). It blocks others, but takes no input, and nothing moves it.
    ///
    /// Give it a view for each tick, as [`net::ViewBuffer`](crate::net::ViewBuffer) does.
    ///
    /// # Errors
    /// If the view is not one of this kind of character.
    pub fn show(&mut self, view: View) -> Result<()> {
        view.check(&self.def).map_err(|error| error.within("the view"))?;
        match &mut self.remote {
            Some(remote) => remote.view = view,
            None => {
                let (mover, lead, lag, is_placed) = Default::default();
                self.remote = Some(Box::new(Remote { view, mover, lead, lag, is_placed }));
            }
        }
        self.wake();
        Ok(())
    }

    /// Whether it [shows](Self::show) views.
    #[inline]
    pub fn is_remote(&self) -> bool {
        self.remote.is_some()
    }

    /// The whole tick of a remote character. `pose` is a buffer.
    pub(crate) fn follow_view(&mut self, scenery: &Scene, pose: &mut Pose, dt: f64) {
        let Some(mut remote) = self.remote.take() else { return };
        self.keep_pose();

        // Where its floor has carried it, and where it goes from there.
        let (position, facing) = remote.place(scenery, dt);
        let (mut start, mut turned) = (self.position(), wrap_angle(facing - self.posture.facing));
        if let Some(Owner::Mover(id)) = self.body.ground().map(|ground| ground.owner) {
            let side = scenery.carried(Owner::Mover(id), start + DVec3::Z);
            let carried = scenery.carried(Owner::Mover(id), start);
            turned -= (side - carried).x;
            start += carried;
        }
        let furthest = self.body.settings().stand.height + 2.0 * remote.view.speed * dt;
        let is_put =
            !std::mem::replace(&mut remote.is_placed, true) || start.distance(position) > furthest;
        if is_put {
            (start, turned) = (position, 0.0);
        }
        (self.posture.facing, self.posture.turned) = (facing, turned);

        self.mirror_animation(&remote.view, dt);
        self.mirror_body(&remote.view, scenery, [start, position], is_put, dt);
        if is_put {
            start = self.position();
            self.keep_pose();
            self.forget_where_it_was();
        }
        self.posture.evaluate(&self.animator, pose);
        self.posture.take_outline(&self.def.0, pose);
        self.plant_feet(start, Measured::Posed, false, scenery, pose, dt);
        self.remote = Some(remote);
    }

    fn mirror_animation(&mut self, view: &View, dt: f64) {
        let Self { input, animator, posture, gear, events, .. } = self;
        animator.controller.mirror(&view.plays, dt, |event| events.push(Event::Animation(event)));
        if view.doing == Doing::ModeClip {
            // Each view steers it anew. Once replaced, it fades out as it is, as a mode's clip does.
            animator.controller.set_speed_checked(LayerId::BASE, 0.0);
        }
        let (aim, fade) = view.aim.unwrap_or_default().aim();
        animator.controller.fade_layers(fade);
        (posture.aim, posture.left_to_turn) = (aim, view.left_to_turn);
        input.set_velocity(view.wish);

        let playing = animator.controller.play_on(LayerId::BASE);
        let gaits = playing.filter(|_| view.doing == Doing::Gaits);
        let action = playing.filter(|_| matches!(view.doing, Doing::Action | Doing::KnockedDown));
        animator.locomotion.playing = gaits.map(|id| (Part::Role(Role::Idle), id));
        animator.action = action.map(|id| RunningAction::shown(id, animator.controller.clip()));
        animator.is_down = view.doing == Doing::KnockedDown;

        let hands = view.hands.map(|hand| hand.0.map(HandTarget::Model));
        if gear.is_some() || hands != [None; 2] {
            gear.get_or_insert_default().hands = hands;
        }
    }

    fn mirror_body(
        &mut self,
        view: &View,
        scenery: &Scene,
        way: [DVec3; 2],
        is_put: bool,
        dt: f64,
    ) {
        let Self { def, animator, body, events, .. } = self;
        let ([start, position], motor) = (way, &mut body.motor);
        let mut happened = |event| {
            if !is_put {
                events.push(Event::Body(event));
            }
        };
        if std::mem::replace(&mut motor.stance, view.stance) != view.stance {
            happened(BodyEvent::StanceChanged(view.stance));
        }
        motor.core = motor.settings.core(view.stance);
        motor.is_resized = view.height.is_some();
        if let Some(height) = view.height {
            motor.core.height =
                height.clamp(0.01, motor.core.height.max(motor.settings.stand.height));
        }
        (motor.is_flying, motor.lead, motor.may_overlap_others) =
            (view.footing == Footing::Flying, None, false);

        // A straight line between two views cuts through steps, so it finds the floor for itself.
        let (was_grounded, fall) = (motor.is_grounded(), -motor.velocity.vertical);
        let mut place = Place { position, ground: None };
        if view.footing == Footing::Ground {
            let sweeper = motor.sweeper(scenery);
            let step = sweeper.step_height;
            let found = sweeper.floor_below(position + DVec3::Y * step, step + sweeper.snap);
            let (normal, surface, owner) = (DVec3::Y, Default::default(), Owner::Level);
            place = found
                .unwrap_or(Place { position, ground: Some(Contact { normal, surface, owner }) });
        }
        motor.place = place;
        if dt > 0.0 {
            let velocity = ((place.position - start) / dt).map(tame_speed);
            let vertical = if motor.is_grounded() { 0.0 } else { velocity.y };
            motor.velocity = Velocity { input: velocity.xz(), vertical, ..Velocity::default() };
        }
        if view.mode.is_none() && was_grounded && motor.velocity.vertical > JUMP {
            happened(BodyEvent::Jumped);
        } else if !was_grounded && motor.is_grounded() && fall > JUMP {
            happened(BodyEvent::Landed { speed: fall });
        }

        let holds_on = view.pose.is_some_and(|pose| pose.holds.iter().any(|it| it.weight > 0.0));
        motor.anchor = holds_on.then_some(Owner::Level);
        let Some(added) = &mut body.added else { return };
        let mode = view.mode.and_then(|at| def.moves().names().nth(at.into()).copied());
        let before = std::mem::replace(&mut added.running.active, mode);
        if before != mode {
            before.into_iter().for_each(|name| happened(BodyEvent::ModeLeft(name)));
            mode.into_iter().for_each(|name| happened(BodyEvent::ModeEntered(name)));
        }
        let clip = animator.controller.clip().map_or("", |clip| def.rig()[clip].name());
        added.pose = view.pose.map(|pose| ModePose {
            holds: pose.holds.map(|hold| (position + hold.offset, hold.weight)),
            sink: pose.sink,
            pitch: pose.pitch,
            is_lying: pose.is_lying,
            ..ModePose::clip(clip)
        });
    }
}

impl Remote {
    /// Its position and its facing, on what it rides as that is now.
    fn place(&mut self, scenery: &Scene, dt: f64) -> (DVec3, f64) {
        let view = &self.view;
        let ride =
            view.ride.and_then(|it| Some((it, scenery.placement_of(Owner::Mover(it.mover))?)));
        let lead = ride.map_or((DVec3::ZERO, 0.0), |(ride, at)| {
            let position = at.translation + at.rotation * ride.position;
            (
                position - view.position,
                wrap_angle(twist_of(at.rotation) + ride.facing - view.facing),
            )
        });
        let mover = ride.map(|ride| ride.0.mover);
        let last = std::mem::replace(&mut self.lead, lead);
        if std::mem::replace(&mut self.mover, mover) != mover && self.is_placed {
            self.lag = (self.lag.0 + last.0 - lead.0, wrap_angle(self.lag.1 + last.1 - lead.1));
        }
        let kept = 1.0 - catch_up(BOARDING, dt);
        self.lag = (self.lag.0 * kept, self.lag.1 * kept);
        if self.lag.0.length() + self.lag.1.abs() < 1e-4 {
            self.lag = Default::default();
        }
        (view.position + lead.0 + self.lag.0, wrap_angle(view.facing + lead.1 + self.lag.1))
    }
}
