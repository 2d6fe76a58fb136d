//! Clips that are chained from inside the tick.

use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::EventKind;
use bevy_surefoot::surefoot::animation::AnimationEvent;

use crate::{TICK, app_in, floor, own, spawn_mannequin, steer};

#[derive(Component)]
struct KicksLeft(u32);

#[test]
fn a_clip_from_a_callback_loses_no_time_as_one_from_an_observer_does() {
    let mut app = app_in("assets");
    app.world_mut().spawn(floor());
    let [prompt, late] = [-3.0, 3.0].map(|x| spawn_mannequin(&mut app, Vec3::X * x));
    let kick_again = AnimationCallback::new(|character, event, mut entity| {
        let mut left = entity.get_mut::<KicksLeft>().ok_or("it has no count of kicks")?;
        if matches!(event, AnimationEvent::Finished { .. }) && left.0 > 0 {
            left.0 -= 1;
            character.play(character.def().rig().find_clip("Kick")?)?;
        }
        Ok(())
    });
    app.world_mut().entity_mut(prompt).insert((kick_again, KicksLeft(1)));
    app.world_mut().entity_mut(late).observe(
        |happened: On<CharacterEvent>, mut inputs: Query<&mut CharacterInput>| {
            if happened.event.kind() == EventKind::ClipFinished {
                inputs.get_mut(happened.entity).unwrap().play("Kick");
            }
        },
    );
    steer(&mut app, late, 0, |input| input.play("Punch"));
    steer(&mut app, prompt, 1, |input| input.play("Punch"));

    let rig = own(&app, prompt).def().rig().clone();
    let punch = rig[rig.find_clip("Punch").unwrap()].duration();
    let ticks = (punch / TICK.as_secs_f64()) as u32 + 5;
    crate::frames(&mut app, ticks - 1);
    let expected = f64::from(ticks) * TICK.as_secs_f64() - punch;
    let lost = |entity| {
        assert_eq!(own(&app, entity).action(), rig.find_clip("Kick").ok());
        expected - own(&app, entity).controller().time()
    };
    assert!(lost(prompt).abs() < 1e-9, "{}", lost(prompt));
    assert!(lost(late) > 1e-3, "{}", lost(late));
    assert_eq!(app.world().get::<KicksLeft>(prompt).unwrap().0, 0);
}

#[test]
fn a_callback_that_fails_does_not_stop_the_game() {
    let mut app = app_in("assets");
    app.world_mut().spawn(floor());
    let hero = spawn_mannequin(&mut app, Vec3::ZERO);
    let misspelt = AnimationCallback::new(|character, _, _| {
        character.play(character.def().rig().find_clip("Kcik")?)?;
        Ok(())
    });
    app.world_mut().entity_mut(hero).insert(misspelt);
    steer(&mut app, hero, 128, |input| input.play("Punch"));
    let heard = &app.world().resource::<crate::Heard>().0;
    assert!(heard.iter().any(|event| event.kind() == EventKind::ClipFinished));
    assert_eq!(own(&app, hero).action(), None);
}
