//! The clips. Each is a function to a pose, from a phase in `0..1` if it loops and from seconds if
//! it does not.

pub mod air;
mod gait;
mod hanging;
pub mod stances;
mod strikes;

use crate::pose::Pose;
use crate::skeleton::Key;

pub const KEYS_PER_SECOND: f64 = 30.0;

pub struct Clip {
    pub name: &'static str,
    pub keys: Vec<Key>,
}

pub fn all() -> Vec<Clip> {
    vec![
        Clip::looping("Idle", 108, stances::idle),
        gait::WALK.clip("Walk"),
        gait::RUN.clip("Run"),
        Clip::once("Duck", 11, stances::duck),
        Clip::once("Stand_Up", 12, stances::stand_up),
        Clip::looping("Crouch_Idle", 72, stances::crouch_idle),
        gait::CROUCH_WALK.clip("Crouch_Walk"),
        Clip::once("Jump", 12, air::jump),
        Clip::looping("Fall", 30, air::fall),
        Clip::once("Land", 12, air::land),
        Clip::once("Punch", 21, strikes::punch),
        Clip::once("Kick", 27, strikes::kick),
        Clip::looping("Hang", 78, hanging::hang),
        Clip::looping("Hand_Over_Hand", hanging::TRAVEL_FRAMES, hanging::hand_over_hand),
    ]
}

impl Clip {
    /// Samples `frames` intervals, and so one key more.
    fn once(name: &'static str, frames: u16, pose_at: impl Fn(f64) -> Pose) -> Self {
        let key = |frame| pose_at(f64::from(frame) / KEYS_PER_SECOND).solve();
        Self { name, keys: (0..=frames).map(key).collect() }
    }

    fn looping(name: &'static str, frames: u16, pose_at: impl Fn(f64) -> Pose) -> Self {
        let key = |frame| pose_at(f64::from(frame % frames) / f64::from(frames)).solve();
        Self { name, keys: (0..=frames).map(key).collect() }
    }
}
