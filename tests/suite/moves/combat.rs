//! Hit-stop, turning in an action, swung blades, and listeners.

use std::f64::consts::FRAC_PI_2;

use surefoot::character::Action;
use surefoot::collision::{Blocks, Geometry};
use surefoot::glam::DVec3;
use surefoot::world::{Blade, Targets};
use surefoot::{CharacterDef, CharacterId, EventKind, Pose, World};

const DT: f64 = 1.0 / 60.0;

fn yard() -> (World<Blocks>, CharacterId, Action) {
    let mut level = Blocks::new(0.25).unwrap();
    level.fill([-8.0, -1.0, -8.0], [8.0, 0.0, 8.0]).unwrap();
    let (mut world, def) = (World::new(level), CharacterDef::mannequin());
    let id = world.spawn(&def, [0.0; 3]).unwrap();
    (world, id, Action::new(def.rig().find_clip("Punch").unwrap()))
}

#[test]
fn a_hit_stop_delays_a_one_shot_by_its_length_and_interrupts_nothing() {
    let ticks_to_finish = |stop: f64, scale: f64| {
        let (mut world, id, punch) = yard();
        world[id].play(punch).unwrap();
        world[id].set_time_scale(scale).unwrap();
        (1..200).find(|&tick| {
            if tick == 10 {
                world[id].hit_stop(stop).unwrap();
            }
            world.tick(DT).unwrap();
            let kinds: Vec<_> = world[id].events().iter().map(|event| event.kind()).collect();
            assert!(!kinds.contains(&EventKind::ClipInterrupted));
            kinds.contains(&EventKind::ClipFinished)
        })
    };
    let ticks = [(0.0, 1.0), (0.25, 1.0), (0.0, 0.5), (0.0, 0.0)]
        .map(|(stop, scale)| ticks_to_finish(stop, scale));
    assert_eq!(ticks, [Some(42), Some(57), Some(84), None]);
}

#[test]
fn a_locked_action_turns_only_as_it_is_allowed_to() {
    let facing_after = |change: fn(Action) -> Action| {
        let (mut world, id, punch) = yard();
        world[id].set_wished_velocity([2.0, 0.0]).unwrap();
        world[id].play(change(punch.locks_movement(true))).unwrap();
        (0..30).for_each(|_| world.tick(DT).unwrap());
        assert_eq!(world[id].position().x, 0.0);
        world[id].facing()
    };
    assert_eq!(facing_after(|action| action), 0.0);
    assert!((facing_after(|action| action.turn_speed(1.0)) - 0.5).abs() < 1e-9);
    assert_eq!(facing_after(|action| action.faces_input(true)), FRAC_PI_2);
}

#[test]
fn a_blade_hits_what_it_passes_between_two_ticks() {
    let (mut world, id, _) = yard();
    let def = CharacterDef::mannequin();
    let [passed, _] = [[1.0, 0.0, 1.0], [-1.0, 0.0, 1.0]].map(|at| world.spawn(&def, at).unwrap());
    let chest = def.rig().skeleton().find_joint("Chest").unwrap();
    let blade = Blade::new(chest, [0.0, 0.0, 0.3], [0.0, 0.0, 1.6], 0.005);
    let hit = |world: &World<Blocks>| world.bones_in_swing(id, &blade, Targets::ALL).unwrap();
    world.tick(DT).unwrap();
    assert!(hit(&world).is_empty());

    // A quarter turn in one tick. With a look to hold, its chest does not lag.
    world[id].set_look_target(Some(DVec3::new(50.0, 1.6, 50.0))).unwrap();
    (0..30).for_each(|_| world.tick(DT).unwrap());
    world[id].set_wished_facing(Some(FRAC_PI_2)).unwrap();
    world.tick(0.125).unwrap();
    let tip = world[id]
        .socket(chest, &mut Pose::default())
        .unwrap()
        .affine()
        .transform_point3(DVec3::Z * 1.6);
    assert!(tip.x > 1.5 && tip.z.abs() < 0.3, "{tip}");
    let hits = hit(&world);
    assert!(!hits.is_empty() && hits.iter().all(|hit| hit.character == passed), "{hits:?}");
    world.tick(DT).unwrap();
    assert!(hit(&world).is_empty());
}

#[test]
fn a_listener_hears_movement_casts_at_the_scenery_and_spawns_and_despawns() {
    let (mut world, id, punch) = yard();
    world[id].teleport([0.0, 3.0, 0.0]).unwrap();
    world[id].play(punch).unwrap();
    let (mut heard, mut spawned, def) = (Vec::new(), Vec::new(), CharacterDef::mannequin());
    for _ in 0..60 {
        let new = world.tick_with_events(DT, |context, event| {
            heard.extend((context.id() == id).then_some(event.kind()));
            if event.kind() == EventKind::Landed && context.id() == id {
                let from = context.character().position() + DVec3::new(2.0, 1.0, 0.0);
                let hit = context.scenery().cast_ray(from, DVec3::NEG_Y * 4.0).unwrap();
                context
                    .spawn(&def, from - DVec3::Y * (4.0 * hit.fraction))
                    .unwrap()
                    .set_crouch(true);
                context.despawn(id);
            }
        });
        spawned.extend(new.unwrap());
    }
    assert_eq!(heard, [EventKind::ClipFinished, EventKind::Landed]);
    assert!(world.character(id).is_none() && spawned.len() == 1);
    assert!(world[spawned[0]].position().abs_diff_eq(DVec3::new(2.0, 0.0, 0.0), 0.002));
}
