//! The keys.

use macroquad::prelude::{KeyCode, is_key_down, is_key_pressed, is_key_released};
use surefoot::animation::ClipId;
use surefoot::character::Role;
use surefoot::glam::DVec2;
use surefoot::{Character, CharacterDef, Stance};

use super::recording::Order;

/// What is shown, and how time passes.
#[derive(Default)]
pub struct Switches {
    pub core: bool,
    pub pose_box: bool,
    pub bones: bool,
    pub contacts: bool,
    pub reach: bool,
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
            (&mut self.reach, KeyCode::Key5),
            (&mut self.paused, KeyCode::P),
            (&mut self.slow, KeyCode::T),
            (&mut self.hides_panel, KeyCode::H),
        ] {
            *switch ^= is_key_pressed(key);
        }
    }
}

/// The orders that hold for a character that has had none.
const AT_REST: [Order; 6] = [
    Order::Move(DVec2::ZERO),
    Order::Prone(false),
    Order::Crouch(false),
    Order::Hang(false),
    Order::Fly(false),
    Order::Vertical(0.0),
];

#[derive(Default)]
pub struct Controls {
    /// The orders that hold, as they were last given.
    held: Option<[Order; AT_REST.len()]>,
    lies: bool,
    flies: bool,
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
        *self = Self { choice: self.choice, ..Self::default() };
    }

    /// The clip that F plays.
    pub fn action(&self, def: &CharacterDef) -> Option<ClipId> {
        let is_free = |clip: &ClipId| {
            Role::all().chain(Role::of_moves()).all(|role| def.clip_for(role) != Some(*clip))
        };
        let mut free: Vec<ClipId> =
            def.rig().clip_ids().filter(|&clip| !def.is_take(clip)).filter(is_free).collect();
        // A punch comes first: it shows a limb pushing off a wall.
        free.sort_by_key(|&clip| !def.rig()[clip].name().to_lowercase().contains("punch"));
        Some(free[self.choice.checked_rem(free.len())?])
    }

    /// What has changed since the last frame. `yaw` is the way that the camera looks.
    pub fn read(&mut self, hero: &Character, yaw: f64) -> Vec<Order> {
        let gets_up = [KeyCode::Space, KeyCode::C, KeyCode::LeftControl, KeyCode::E, KeyCode::G];
        self.lies =
            (self.lies ^ is_key_pressed(KeyCode::Z)) && !gets_up.into_iter().any(is_key_pressed);
        self.flies ^= is_key_pressed(KeyCode::G);
        let is_down = is_key_down(KeyCode::C) || is_key_down(KeyCode::LeftControl);
        let crouches = is_down && !self.flies && !self.lies;
        let speed = speed(hero, crouches);
        let way = DVec2::new(axis(KeyCode::A, KeyCode::D), axis(KeyCode::W, KeyCode::S));
        let velocity = DVec2::from_angle(-yaw).rotate(way.normalize_or_zero()) * speed;
        let rise = f64::from(is_key_down(KeyCode::Space)) - f64::from(is_down);
        // Whole millimetres a second read well in a saved file.
        let rounded = |speed: f64| (speed * 1e3).round() / 1e3 + 0.0;
        let held = [
            Order::Move(velocity.map(rounded)),
            // Before crouch and hang, which a stance replaces.
            Order::Prone(self.lies),
            Order::Crouch(crouches),
            Order::Hang(is_key_down(KeyCode::E) && !self.lies),
            Order::Fly(self.flies),
            Order::Vertical(if self.flies { rounded(rise * speed) } else { 0.0 }),
        ];
        let before = self.held.replace(held.clone()).unwrap_or(AT_REST);
        let mut orders: Vec<Order> =
            held.into_iter().filter(|order| !before.contains(order)).collect();

        let presses = [
            (is_key_pressed(KeyCode::Space) && !self.flies, Order::Jump(true)),
            (is_key_released(KeyCode::Space), Order::Jump(false)),
            (is_key_pressed(KeyCode::Q), Order::Dash),
            (is_key_pressed(KeyCode::X), Order::Drop),
        ];
        orders.extend(presses.into_iter().filter_map(|(is_due, order)| is_due.then_some(order)));
        self.choice += usize::from(is_key_pressed(KeyCode::Tab));
        let action = is_key_pressed(KeyCode::F).then(|| self.action(hero.def())).flatten();
        orders.extend(action.map(|clip| Order::Play(hero.def().rig().clip_key(clip))));
        orders
    }
}

/// A person's pace at its size, as far as its own gait can keep up.
fn speed(hero: &Character, crouches: bool) -> f64 {
    let (gait, usual) = match hero.stance() {
        Stance::Hang => (Role::HangMove, 0.8),
        Stance::Prone => (Role::Crawl, 0.6),
        stance if crouches || stance == Stance::Crouch => (Role::CrouchWalk, 1.1),
        _ if is_key_down(KeyCode::LeftShift) || is_key_down(KeyCode::RightShift) => {
            (Role::Run, 4.5)
        }
        _ => (Role::Walk, 1.5),
    };
    let usual = usual * hero.body().settings().stand.height / 1.8;
    hero.def().travel_speed(gait).map_or(usual, |own| usual.min(2.2 * own))
}
