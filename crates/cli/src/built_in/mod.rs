//! The built-in scenarios, fitted to the model that they are run with.

mod course;
mod playground;

use std::path::Path;

use surefoot::scenario::{CROUCH_TUNNEL, Loader, PLAYGROUND, Scenario};
use surefoot::{Character, Result};

/// The height of the person that the built-in levels are made for, in metres.
const USUAL_HEIGHT: f64 = 1.8;

pub struct BuiltIn {
    pub scenario: Scenario,
    pub text: String,
    /// How it was fitted, for a person.
    pub remark: Option<String>,
}

/// What a level has to suit. Lengths are in metres.
struct Build {
    /// Where a 1.8 m person's is 1.
    size: f64,
    /// The height of a roof that stops it standing and lets it through crouched, if any does.
    roof: Option<f64>,
    stand: f64,
    crouch: f64,
    step: f64,
    /// How far its pose sticks out, on any side.
    reach: f64,
    /// Seconds.
    duck: f64,
    is_humanoid: bool,
}

impl BuiltIn {
    /// The crouch tunnel as it is if the model gets through that, or else a course of its own size.
    pub fn tunnel(loader: &Loader, model: Option<&Path>) -> Result<Self> {
        let usual = Self::new(loader, CROUCH_TUNNEL.to_owned(), None)?;
        if model.is_none() || usual.scenario.run()?.passed() {
            return Ok(usual);
        }
        let (text, remark) = course::for_build(&usual.build()?);
        Self::new(loader, text, Some(remark))
    }

    pub fn playground(loader: &Loader, model: Option<&Path>) -> Result<Self> {
        let usual = Self::new(loader, PLAYGROUND.to_owned(), None)?;
        match model.map(|_| usual.build()).transpose()?.and_then(|it| playground::for_build(&it)) {
            Some((text, remark)) => Self::new(loader, text, Some(remark)),
            None => Ok(usual),
        }
    }

    fn new(loader: &Loader, text: String, remark: Option<String>) -> Result<Self> {
        Ok(Self { scenario: loader.parse(&text)?, text, remark })
    }

    fn build(&self) -> Result<Build> {
        let run = self.scenario.start()?;
        let (_, hero) = run.actors().next().expect("a scenario has a character");
        Ok(Build::of(&run.world()[hero]))
    }
}

impl Build {
    fn of(hero: &Character) -> Self {
        let (def, pose_box) = (hero.def(), hero.pose_box());
        let body = def.body_settings();
        let (stand, crouch) = (body.stand.height, body.crouch.height);
        let reach = (pose_box.max - hero.position()).max(hero.position() - pose_box.min);
        let duck = def.clip_for(surefoot::character::Role::Duck);
        let roof = rounded(crouch + ((stand - crouch) / 2.0).min(0.04 * stand));
        Self {
            size: stand / USUAL_HEIGHT,
            roof: (crouch <= 0.95 * stand).then_some(roof),
            stand,
            crouch,
            step: body.step_height,
            reach: reach.x.max(reach.z),
            duck: duck.map_or(0.0, |clip| def.rig()[clip].duration()),
            is_humanoid: def.rig().is_humanoid(),
        }
    }

    fn why_no_crouch(&self) -> &'static str {
        if self.is_humanoid {
            "it cannot crouch, as it has no crouch that is lower than its stand"
        } else {
            "it cannot crouch, as it has no crouch clip and no legs that one could be made with"
        }
    }
}

/// To three figures.
fn rounded(number: f64) -> f64 {
    format!("{number:.2e}").parse().unwrap_or(number)
}
