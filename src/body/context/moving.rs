//! How a move makes the body go: walking, falling, jumping and the rest.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::memory::Jump;
use crate::base::check::{MAX_SPEED, tame, tame_speed};
use crate::base::math::flat;
use crate::body::input::TIME_SLACK;
use crate::body::motor::stance::StanceWish;
use crate::body::{BodyEvent, BodySettings, Contact, Stance, Step};
use crate::collision::{Geometry, Owner, SKIN};

/// Seconds in which friction takes most of a slide away.
const SLIDE_TIME: f64 = 1.0;
/// In m/s²: what a grip under 1 takes its share of, for a body that otherwise accelerates at once.
const INSTANT_ACCELERATION: f64 = 30.0;
/// Metres, for any one move.
const MAX_MOVE: f64 = 1e4;

impl Step<'_> {
    /// Replaces its [velocity](Self::velocity). If that is upward it leaves the ground.
    pub fn set_velocity(&mut self, velocity: impl Into<DVec3>) {
        self.motor.set_velocity(velocity.into().map(tame_speed));
    }

    /// Replaces only the upward part of it.
    pub fn set_vertical_speed(&mut self, speed: f64) {
        self.motor.set_vertical_speed(tame_speed(speed));
    }

    /// The usual horizontal pass: it accelerates toward an X and Z velocity as it does on the
    /// ground or in the air, and then [coasts](Self::coast).
    pub fn walk(&mut self, wish: impl Into<DVec2>) {
        self.set_wish(wish);
        match self.motor.ground() {
            Some(ground) => self.steer_on(ground),
            None => {
                let acceleration = self.motor.settings().air_acceleration;
                self.motor.velocity.steer(self.wish, acceleration, self.dt);
            }
        }
        self.coast();
    }

    fn steer_on(&mut self, ground: Contact) {
        let BodySettings { slopes_slow, slopes_slide, acceleration, .. } = *self.motor.settings();
        let (gravity, grip) = (self.gravity(), tame(self.traction.grip, 1e3).max(0.0));
        let is_slippery = grip < 1.0 && acceleration.is_infinite();
        let acceleration = if is_slippery { INSTANT_ACCELERATION } else { acceleration } * grip;
        let velocity = &mut self.motor.velocity;
        // Downhill, and as long as the sine of the slope.
        let fall_line = ground.normal.xz();
        let lost = if slopes_slow { self.wish.dot(fall_line).min(0.0) } else { 0.0 };
        velocity.steer(self.wish - fall_line * lost, acceleration, self.dt);
        if slopes_slide {
            let pull = fall_line * (gravity * ground.normal.y * self.dt);
            let slide = (velocity.external + pull).clamp_length_max(MAX_SPEED);
            velocity.external = slide / (1.0 + self.dt / SLIDE_TIME);
        } else {
            velocity.gain_traction();
        }
    }

    /// Moves along X and Z at its velocity, and by any root motion: over steps and slopes, and
    /// along walls.
    pub fn coast(&mut self) {
        self.take_root_motion();
        let Self { scene, input, dt, .. } = *self;
        let motor = &mut *self.motor;
        let carried = motor.ground().map_or(DVec2::ZERO, |_| self.traction.conveyor.xz() * dt);
        let travel = motor.travel_less_push(motor.travel_in(dt) + input.travel) + carried;
        let wish = self.wish + motor.velocity.root_motion;
        motor.slide(scene, travel, wish, !input.is_locked);
        let is_pressed = |wall: &Contact| wish.dot(wall.normal.xz()) < -1e-6;
        if let Some(wall) = self.last_wall.filter(is_pressed)
            && motor.wall.is_none()
        {
            motor.keep_contact(scene, wall);
        }
    }

    /// Counts the clip's travel in its velocity.
    fn take_root_motion(&mut self) {
        self.motor.velocity.root_motion =
            if self.dt > 0.0 { self.input.travel / self.dt } else { DVec2::ZERO };
    }

    /// The usual vertical pass: unless it is on the ground, it rises or falls under gravity until a
    /// ceiling or a floor.
    pub fn fall(&mut self) {
        match self.input.rise {
            Some(rise) => self.motor.rise_by(self.scene, rise, self.dt),
            None if self.motor.is_grounded() => {}
            None => self.apply_gravity(),
        }
    }

    fn apply_gravity(&mut self) {
        let Self { scene, dt, was_grounded, .. } = *self;
        let motor = &mut *self.motor;
        let (gravity, start) = (motor.gravity(), motor.position());
        let speed_of = |floor: Contact| scene.velocity_at(floor.owner, start).y;

        // A ceiling can overtake a body that is not rising.
        if motor.was_pushed_down()
            && let Some(hit) = scene.sweep(&motor.core(), DVec3::Y * (2.0 * SKIN))
            && motor.is_walkable(-hit.normal)
            && speed_of(Contact::of(&hit)) < motor.velocity.vertical - 1e-6
        {
            motor.meet_ceiling(scene, Contact::of(&hit));
            self.events.push(BodyEvent::HitCeiling);
        }

        let before = motor.velocity.vertical;
        motor.velocity.vertical = (before - gravity * dt).max(-MAX_SPEED);
        // The mean speed makes the path an exact parabola at every tick rate.
        let mut height = motor.rise_less_push((before + motor.velocity.vertical) / 2.0 * dt);
        if height > 0.0 && scene.has_movers() && !was_grounded {
            // A lift can overtake a body that is still rising.
            let floor = motor.sweeper(scene).floor_below(start, SKIN).and_then(|at| at.ground);
            if floor.is_some_and(|floor| speed_of(floor) > before) {
                height = -SKIN;
            }
        }

        let Some(contact) = motor.rise_or_fall(scene, height) else { return };
        if height > 0.0 {
            return self.events.push(BodyEvent::HitCeiling);
        }
        // To cross a gap within one step is not to have fallen.
        if !was_grounded || self.events.contains(&BodyEvent::Jumped) {
            let gained = 2.0 * gravity * (start.y - motor.position().y).max(0.0);
            let is_overtaken = before > 0.0 && gained < 1e-6;
            let fall = if is_overtaken { -before } else { (before * before + gained).sqrt() };
            self.events.push(BodyEvent::Landed { speed: (fall + speed_of(contact)).max(0.0) });
        }
    }

    /// Leaves the ground, and moves by so many metres in any direction, sliding along what it meets.
    /// That clips its velocity. Returns the first thing that it met.
    pub fn move_by(&mut self, motion: impl Into<DVec3>) -> Option<Contact> {
        self.motor.move_freely(self.scene, motion.into().map(|metres| tame(metres, MAX_MOVE)))
    }

    /// Accelerates toward a velocity at so many m/s², and [moves](Self::move_by) at that with no
    /// gravity, as a swimmer or a flyer does.
    pub fn drift(&mut self, wish: impl Into<DVec3>, acceleration: f64) -> Option<Contact> {
        let velocity = &mut self.motor.velocity;
        velocity.gain_traction();
        let most = tame_speed(acceleration * self.dt).max(0.0);
        let now = flat(velocity.input).with_y(velocity.vertical);
        let next = now.move_towards(wish.into().map(tame_speed), most);
        (velocity.input, velocity.vertical) = (next.xz(), next.y);
        self.take_root_motion();
        let travel = self.motor.travel_in(self.dt) + self.input.travel;
        let (start, rise) = (self.position(), next.y * self.dt + self.input.rise.unwrap_or(0.0));
        let met = self.move_by(flat(travel).with_y(rise));
        if let Some(wall) = self.motor.wall
            && !self.input.is_locked
        {
            let left = travel.length() - (self.position() - start).xz().length();
            let normal = wall.normal.xz().normalize_or_zero();
            if self.motor.slip(self.scene, normal, travel.normalize_or_zero(), left) {
                self.motor.velocity.input = next.xz();
            }
        }
        met
    }

    /// Goes just into the one-way floor that is under it, which then stops it no more. Returns false,
    /// and does nothing, if there is none, or something solid is there too.
    pub fn sink_through(&mut self) -> bool {
        self.motor.sink_through(self.scene)
    }

    /// Stands on the floor that is within `depth` metres below it, and returns whether there is one.
    pub fn find_ground(&mut self, depth: f64) -> bool {
        self.motor.find_ground(self.scene, tame(depth, MAX_MOVE).max(2.0 * SKIN))
    }

    /// Takes hold of the level or of a mover, which then carries it, until its mode ends.
    pub fn hold(&mut self, owner: Owner) {
        self.motor.anchor = Some(owner);
    }

    /// The usual stance pass: it takes the wished stance if that fits, or says that it does not.
    pub fn change_stance(&mut self) {
        self.motor.change_stance(self.scene, StanceWish::of(self.input), self.events);
    }

    /// Takes a stance at once if it fits, and returns whether it is in that.
    pub fn set_stance(&mut self, stance: Stance) -> bool {
        stance != Stance::Hang && self.motor.enter_stance(self.scene, stance, self.events)
    }

    /// Whether there is room here for a stance.
    pub fn fits(&self, stance: Stance) -> bool {
        self.motor.room_for(self.scene, stance).is_some()
    }

    /// Lowers the top of the core to a height in metres, or raises it if there is room. Returns
    /// whether it did. The next [stance pass](Self::change_stance) undoes this, where it can.
    pub fn set_height(&mut self, height: f64) -> bool {
        self.motor.set_height(self.scene, tame(height, MAX_MOVE))
    }

    /// Gives the core that height by drawing its feet up, or by letting them down as far as is
    /// clear. Its top stays where it is.
    pub fn tuck(&mut self, height: f64) {
        self.motor.tuck(self.scene, tame(height, MAX_MOVE));
    }
}

/// Seconds since a timer was restarted, while that is within `limit`.
fn age(timer: Option<f64>, restart: bool, limit: f64, dt: f64) -> Option<f64> {
    if restart {
        return Some(0.0);
    }
    timer.map(|seconds| seconds + dt).filter(|&seconds| seconds <= limit + TIME_SLACK)
}

impl Step<'_> {
    /// Whether a press of jump waits to be used: from this step, or from the jump buffer.
    pub fn is_jump_pressed(&self) -> bool {
        self.has_new_jump || self.jump.since_press.is_some()
    }

    /// Uses such a press up, and returns whether there was one.
    pub fn take_jump(&mut self) -> bool {
        std::mem::take(&mut self.has_new_jump) | self.jump.since_press.take().is_some()
    }

    /// Whether an ordinary jump would work: it is on the ground, or within coyote time of that.
    pub fn can_jump(&self) -> bool {
        let coyote_time = self.motor.settings().coyote_time;
        age(self.jump.since_ground, self.was_grounded, coyote_time, self.dt).is_some()
    }

    /// Jumps from wherever it is, at an upward speed in m/s. An early release cuts that short.
    pub fn jump(&mut self, speed: f64) {
        *self.jump =
            Jump { is_rising: true, is_released: self.input.release_jump, ..Jump::default() };
        self.was_grounded = false;
        self.motor.take_off(tame_speed(speed));
        self.events.push(BodyEvent::Jumped);
    }

    /// The ordinary jump, with its buffer, coyote time and early release. It goes before
    /// [`fall`](Self::fall).
    pub fn jump_if_pressed(&mut self) {
        let BodySettings { jump_buffer, coyote_time, jump_speed, jump_release, .. } =
            *self.motor.settings();
        let (jump, is_pressed) = (&mut *self.jump, std::mem::take(&mut self.has_new_jump));
        jump.since_press = age(jump.since_press, is_pressed, jump_buffer, self.dt);
        jump.since_ground = age(jump.since_ground, self.was_grounded, coyote_time, self.dt);
        jump.is_released = self.input.release_jump || jump.is_released && !is_pressed;

        // Until the step ends, its velocity is relative to any base that it is leaving.
        let base_speed = self.motor.base_velocity().y;
        if self.was_grounded {
            jump.ground_speed = base_speed;
        }
        if jump.since_press.is_some() && jump.since_ground.is_some() {
            jump.since_press = None;
            jump.since_ground = None;
            jump.is_rising = true;
            jump.ground_speed += self.motor.climb_rate(self.scene);
            self.motor.take_off(jump_speed + (jump.ground_speed - base_speed));
            self.events.push(BodyEvent::Jumped);
        }
        let carried = jump.ground_speed - base_speed;
        let own_speed = self.motor.velocity.vertical - carried;
        if own_speed <= 0.0 || self.motor.is_grounded() {
            jump.is_rising = false;
        } else if jump.is_released && std::mem::take(&mut jump.is_rising) {
            self.motor.velocity.vertical = carried + own_speed * jump_release;
        }
    }
}
