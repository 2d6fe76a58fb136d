//! `surefoot play`.

mod camera;
mod controls;
mod figure;
mod overlay;
mod panel;
mod reach;
mod recording;
mod scenery;
mod session;
mod triangles;
mod view;
mod watch;
mod window;
mod zones;

use macroquad::prelude::{KeyCode, get_frame_time, is_key_pressed, next_frame};
use surefoot::LoadOptions;

use self::controls::{Controls, Switches};
pub use self::session::Arguments;
use self::session::Session;
use self::view::View;
use crate::Outcome;
use crate::error::CliError;

pub fn play(arguments: Arguments, options: &LoadOptions) -> Result<Outcome, CliError> {
    let session = Session::open(arguments, options)?;
    window::open(frames(session)).map(|()| Outcome::Success)
}

async fn frames(mut session: Session) -> Result<(), CliError> {
    let (mut view, mut controls, mut switches) =
        (View::new(&session)?, Controls::default(), Switches::default());
    session.introduce()?;
    while !is_key_pressed(KeyCode::Escape) {
        let seconds = f64::from(get_frame_time());
        switches.read();
        if is_key_pressed(KeyCode::F5) {
            session.save()?;
        }
        if session.restart_if(is_key_pressed(KeyCode::R))? {
            view.forget_level();
            controls.forget_orders();
        }
        for order in controls.read(session.hero(), view.camera.yaw()) {
            session.order(order)?;
        }
        if !switches.paused {
            session.advance(if switches.slow { seconds / 5.0 } else { seconds })?;
        } else if is_key_pressed(KeyCode::N) {
            session.step()?;
        }
        view.draw(&session, &switches, seconds);
        panel::draw(&session, &controls, &switches, view.reach.lines());
        next_frame().await;
    }
    Ok(())
}
