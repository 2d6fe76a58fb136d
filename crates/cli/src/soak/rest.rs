//! Checks that limb push comes to rest wherever the bare core does.

use surefoot::animation::{LayerId, Transition};
use surefoot::collision::{CollisionFilter, Layers};
use surefoot::glam::{DVec2, DVec3};
use surefoot::{CharacterId, World};

const HZ: usize = 60;
/// Seconds by which the bare core must have stopped, then the body, and at which the check ends.
const TIMES: [usize; 3] = [3, 7, 8];
/// Metres to and fro.
const MOST_SWAY: f64 = 1e-3;

/// Steers a character of a finished run one way, with the movers gone. Says how it shakes, if it does.
pub fn shaking(world: &World, seed: u64) -> surefoot::Result<Option<String>> {
    let is_plain = |entry: &(_, &surefoot::Character)| entry.1.states().next().is_none();
    let Some((id, character)) = world.characters().find(is_plain) else { return Ok(None) };
    let mut random = fastrand::Rng::with_seed(seed);
    let speed = character.body().settings().stand.height * (0.5 + 3.0 * random.f64());
    let wish = DVec2::from_angle(random.f64() * std::f64::consts::TAU) * speed;

    let mut alone = World::new(world.level().clone());
    let own = alone.spawn_from(character);
    let hero = &mut alone[own];
    hero.set_collision_filter(CollisionFilter::new(Layers::NONE, Layers::NONE));
    hero.set_hang(false);
    hero.set_flying(false);
    hero.set_wished_facing(None)?;
    hero.set_look_target(None)?;
    hero.set_wished_vertical(0.0)?;
    hero.set_time_scale(1.0)?;
    hero.set_wished_velocity(wish)?;
    for layer in hero.def().rig().find_layer("upper_body").into_iter().chain([LayerId::BASE]) {
        hero.stop_layer(layer, Transition::CUT)?;
    }
    let mut bare = alone.clone();
    let mut settings = *bare[own].body().settings();
    settings.limb_push = false;
    bare[own].set_body_settings(settings)?;

    let bare = path(bare, own)?;
    if bare[TIMES[0] * HZ..].iter().any(|at| at.distance(bare[bare.len() - 1]) > 1e-6) {
        return Ok(None);
    }
    let late = &path(alone, own)?[TIMES[1] * HZ..];
    let length: f64 = late.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let sway = (length - late[0].distance(late[late.len() - 1])) / 2.0;
    let text = || {
        format!(
            "held at {wish:.3} m/s from the end of the run, {id:?} shakes by {sway:.4} m at {:.3}",
            late[0]
        )
    };
    Ok((sway > MOST_SWAY).then(text))
}

fn path(mut world: World, id: CharacterId) -> surefoot::Result<Vec<DVec3>> {
    (0..TIMES[2] * HZ).map(|_| world.tick(1.0 / HZ as f64).map(|()| world[id].position())).collect()
}
