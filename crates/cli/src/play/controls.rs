//! The keys.

use macroquad::prelude::{KeyCode, is_key_down, is_key_pressed, is_key_released};
use surefoot::animation::ClipId;
use surefoot::character::Role;
use surefoot::glam::DVec2;
use surefoot::{Character, CharacterDef, Stance};

use super::recording::Order;
use crate::names::clip_key;

/// What is shown, and how time passes.
#[derive(Default)]
pub struct Switches {
    pub core: bool,
    pub pose_box: bool,
    pub bones: bool,
    pub contacts: bool,
    pub paused: bool,
    pub slow: bool,
    pub hides_panel: bool,
}

impl Switches {
    pub fn read(&mut self) {
        for (switch, key) in [
            (&mut self.core, KeyCode::Key1),
            (&mut self.pose_box, KeyCode::Key2),
            (&mut self.bones, KeyCode::Key3),
            (&mut self.contacts, KeyCode::Key4),
            (&mut self.paused, KeyCode::P),
            (&mut self.slow, KeyCode::T),
            (&mut self.hides_panel, KeyCode::H),
        ] {
            *switch ^= is_key_pressed(key);
        }
    }
}

#[derive(Default)]
pub struct Controls {
    /// The orders that hold, as they were last given.
    held: Option<[Order; 3]>,
    /// Counts through the clips that have no role.
    choice: usize,
}

/// 1, -1 or, with both keys or neither, 0.
pub fn axis(plus: KeyCode, minus: KeyCode) -> f64 {
    f64::from(is_key_down(plus)) - f64::from(is_key_down(minus))
}

impl Controls {
    /// For a new character, which has had no orders.
    pub fn forget_orders(&mut self) {
        self.held = None;
    }

    /// The clip that F plays.
    pub fn action(&self, def: &CharacterDef) -> Option<ClipId> {
        let is_free = |clip: &ClipId| Role::all().all(|role| def.clip_for(role) != Some(*clip));
        let mut free: Vec<ClipId> = def.rig().clip_ids().filter(is_free).collect();
        // A punch comes first: it shows a limb pushing off a wall.
        free.sort_by_key(|&clip| !def.rig()[clip].name().to_lowercase().contains("punch"));
        Some(free[self.choice.checked_rem(free.len())?])
    }

    /// What has changed since the last frame. `yaw` is the way that the camera looks.
    pub fn read(&mut self, hero: &Character, yaw: f64) -> Vec<Order> {
        let crouches = is_key_down(KeyCode::C) || is_key_down(KeyCode::LeftControl);
        let way = DVec2::new(axis(KeyCode::A, KeyCode::D), axis(KeyCode::W, KeyCode::S));
        let velocity =
            DVec2::from_angle(-yaw).rotate(way.normalize_or_zero()) * speed(hero, crouches);
        let held = [
            // Whole millimetres a second read well in a saved file.
            Order::Move((velocity * 1e3).round() / 1e3 + 0.0),
            Order::Crouch(crouches),
            Order::Hang(is_key_down(KeyCode::E)),
        ];
        let before = self.held.replace(held.clone());
        let before =
            before.unwrap_or([Order::Move(DVec2::ZERO), Order::Crouch(false), Order::Hang(false)]);
        let mut orders: Vec<Order> =
            held.into_iter().filter(|order| !before.contains(order)).collect();

        orders.extend(is_key_pressed(KeyCode::Space).then_some(Order::Jump(true)));
        orders.extend(is_key_released(KeyCode::Space).then_some(Order::Jump(false)));
        self.choice += usize::from(is_key_pressed(KeyCode::Tab));
        let action = is_key_pressed(KeyCode::F).then(|| self.action(hero.def())).flatten();
        orders.extend(action.map(|clip| Order::Play(clip_key(hero.def().rig(), clip))));
        orders
    }
}

/// A person's pace at its size, as far as its own gait can keep up.
fn speed(hero: &Character, crouches: bool) -> f64 {
    let (gait, usual) = match hero.stance() {
        Stance::Hang => (Role::HangMove, 0.8),
        stance if crouches || stance == Stance::Crouch => (Role::CrouchWalk, 1.1),
        _ if is_key_down(KeyCode::LeftShift) || is_key_down(KeyCode::RightShift) => {
            (Role::Run, 4.5)
        }
        _ => (Role::Walk, 1.5),
    };
    let usual = usual * hero.body().settings().stand.height / 1.8;
    hero.def().travel_speed(gait).map_or(usual, |own| usual.min(2.2 * own))
}
