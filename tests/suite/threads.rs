//! A crowd's tick on several threads.

use fastrand::Rng;
use surefoot::animation::AnimationEvent;
use surefoot::collision::{CollisionFilter, Layers, Mover, Object, Trigger};
use surefoot::glam::DVec2;
use surefoot::{Character, CharacterDef, CharacterId, Pose, World};

use crate::support::{Kind, Site};

/// Three hundred, dense at one end and sparse at the other, of whom some collide with nobody.
fn crowd(has_mover: bool) -> World {
    let site = Site::floor(Kind::Blocks)
        .stairs(2.0, 4, 0.25, 0.25)
        .with([1.0, 0.0, -5.0], [2.0, 4.0, 20.0]);
    let (mut world, def) = (site.build(), CharacterDef::mannequin());
    if has_mover {
        let mut table = Mover::new(Object::cuboid([-3.0, -1.0, -3.0], [3.0, 0.1, 3.0]).unwrap());
        table.set_velocity([-0.3, 0.0, 0.0], [0.0, 0.3, 0.0]).unwrap();
        world.add_mover(table);
    }
    world.add_trigger(Trigger::sphere([0.0, 0.0, -2.0], 2.0).unwrap());
    for index in 0..300 {
        let at = DVec2::from_angle(f64::from(index) * 2.4) * f64::from(index).powf(0.7) * 0.25;
        let id = world.spawn(&def, [at.x, 1.1, at.y]).unwrap();
        if index % 7 == 0 {
            world[id].set_collision_filter(CollisionFilter::new(Layers::ALL, Layers::NONE));
        }
    }
    world
}

/// All that can be seen of a run, as text in which no bit is lost.
fn history(mut world: World, is_parallel: bool) -> Vec<String> {
    let (mut rng, mut lines, caller) = (Rng::with_seed(5), Vec::new(), std::thread::current().id());
    let punch = CharacterDef::mannequin().rig().find_clip("Punch").unwrap();
    for tick in 0..150 {
        for (_, character) in world.characters_mut() {
            match rng.u32(..120) {
                0 => character.jump(),
                1 => character.set_crouch(rng.bool()),
                2..8 => character
                    .set_wished_velocity(DVec2::from_angle(rng.f64() * 6.3) * rng.f64() * 4.0)
                    .unwrap(),
                _ => {}
            }
        }
        let mut heard = Vec::new();
        let mut callback = |id: CharacterId, character: &mut Character, event: AnimationEvent| {
            assert_eq!(std::thread::current().id(), caller);
            heard.push(id);
            if matches!(event, AnimationEvent::Looped { .. }) {
                let _ = character.play(punch);
            }
        };
        if is_parallel {
            world.par_tick_with(1.0 / 60.0, &mut callback).unwrap()
        } else {
            world.tick_with(1.0 / 60.0, &mut callback).unwrap()
        }
        assert!(heard.is_sorted());
        // They start in each other, and take a while to part.
        if tick > 60 {
            crate::crowds::assert_apart(&world);
        }
        lines.push(format!("{heard:?} {:?}", world.events().collect::<Vec<_>>()));
    }
    let mut pose = Pose::default();
    for (_, character) in world.characters() {
        character.pose(&mut pose);
        lines.push(format!(
            "{:?} {:?} {:?}",
            character.body(),
            character.transform(),
            pose.matrices()
        ));
    }
    lines
}

#[test]
fn any_number_of_threads_gives_the_same_bits_and_calls_back_in_order() {
    for has_mover in [false, true] {
        let plain = history(crowd(has_mover), false);
        for threads in [1, 2, 5] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert!(pool.install(|| history(crowd(has_mover), true)) == plain, "{threads} threads");
        }
    }
}
