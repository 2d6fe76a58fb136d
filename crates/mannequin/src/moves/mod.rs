//! The clips of the built-in moves, which any humanoid borrows. Each is a function to a figure, from
//! the share of the clip that has passed.
//!
//! The origin is the middle of the underside of the body's core. The solver moves the body, so no
//! clip has root motion.

mod bursts;
mod collapse;
mod figure;
mod ladder;
mod mantle;
mod prone;
mod swim;
#[cfg(test)]
mod tests;
mod vault;
mod wall;

use crate::clips::Clip;
use figure::Figure;

pub fn all() -> Vec<Clip> {
    vec![
        looping("Prone_Idle", 60, prone::idle),
        looping("Crawl", prone::CRAWL_FRAMES, prone::crawl),
        looping("Swim_Idle", 48, swim::tread),
        looping("Swim", 40, swim::breaststroke),
        looping("Ladder_Climb", 24, ladder::climb),
        once("Mantle", 30, mantle::mantle),
        once("Vault", 30, vault::vault),
        looping("Slide", 16, bursts::slide),
        looping("Dash", 12, bursts::dash),
        looping("Wall_Slide", 24, wall::slide),
        once("Collapse", collapse::FRAMES, collapse::collapse),
    ]
}

fn once(name: &'static str, frames: u16, figure_at: fn(f64) -> Figure) -> Clip {
    let key = |frame| figure_at(f64::from(frame) / f64::from(frames)).solve();
    Clip { name, keys: (0..=frames).map(key).collect() }
}

fn looping(name: &'static str, frames: u16, figure_at: fn(f64) -> Figure) -> Clip {
    let mut clip = once(name, frames, figure_at);
    clip.keys[usize::from(frames)] = clip.keys[0].clone();
    clip
}
