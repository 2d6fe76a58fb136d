//! Input as data, and the options of a tick.

use surefoot::animation::{LayerId, Transition};
use surefoot::character::{Action, Command, TickInput, Warp};
use surefoot::collision::{Level, Mover, Object};
use surefoot::glam::{DVec2, DVec3};
use surefoot::world::EventContext;
use surefoot::{Character, CharacterDef, CharacterId, EventKind, Stance, World};

use crate::support::{assert_error, character};

const DT: f64 = 1.0 / 60.0;

fn floor() -> Object {
    Object::cuboid([-500.0, -1.0, -500.0], [500.0, 0.0, 500.0]).unwrap()
}

fn alone(def: &CharacterDef) -> (World, CharacterId) {
    let mut world = World::new(Level::default());
    world.level_mut().add_object(floor());
    let hero = world.spawn(def, [0.0; 3]).unwrap();
    world.tick(DT).unwrap();
    (world, hero)
}

#[test]
fn each_command_does_what_its_call_does_also_after_serde() {
    let def = character("moves = ['dash', 'prone']\nparameters.rage = 0").unwrap();
    let (kick, rage) = (def.rig().find_clip("Kick").unwrap(), def.find_parameter("rage").unwrap());
    let (point, lunge) =
        (DVec3::new(1.0, 2.0, 3.0), Action::new(kick).warp(Warp::to([0.0, 0.0, 2.0])));
    type Call<'a> = &'a dyn Fn(&mut Character);
    let pairs: [(Command, Call); _] = [
        (Command::Teleport(point), &|it| it.teleport(point).unwrap()),
        (Command::Launch(point), &|it| it.launch(point).unwrap()),
        (Command::Facing(1.0), &|it| it.set_facing(1.0).unwrap()),
        (Command::WishedVelocity(DVec2::X), &|it| it.set_wished_velocity(DVec2::X).unwrap()),
        (Command::Stance(Stance::Prone), &|it| it.set_stance(Stance::Prone)),
        (Command::Press("dash".into(), point), &|it| it.press("dash", point).unwrap()),
        (Command::Dash, &|it| it.dash()),
        (Command::Parameter("rage".into(), 2.0), &|it| it.set_parameter(rage, 2.0).unwrap()),
        (Command::Play("Kick".into()), &|it| _ = it.play(kick).unwrap()),
        (Command::Action(lunge.into()), &|it| _ = it.play(lunge).unwrap()),
    ];
    for (command, call) in pairs {
        let (mut by_call, hero) = alone(&def);
        let (untouched, mut by_data) = (by_call.state_hash(), by_call.clone());
        let text = serde_json::to_string(&TickInput::from(command)).unwrap();
        by_data[hero].apply(&serde_json::from_str(&text).unwrap()).unwrap();
        call(&mut by_call[hero]);
        assert_eq!(by_data.state_hash(), by_call.state_hash(), "{text}");
        assert_ne!(by_data.state_hash(), untouched, "{text}");
    }
}

#[test]
fn commands_run_in_their_order() {
    let (launch, teleport) = (Command::Launch(DVec3::Y * 5.0), Command::Teleport(DVec3::Y));
    for (first, second, speed) in [(&launch, &teleport, 0.0), (&teleport, &launch, 5.0)] {
        let (mut world, hero) = alone(&CharacterDef::mannequin());
        world[hero].apply(&TickInput::from(first.clone()).with(second.clone())).unwrap();
        assert_eq!(world[hero].body().velocity().y, speed);
    }
}

#[test]
fn one_bad_command_refuses_the_whole_input() {
    let nan = DVec3::NAN;
    let bad = [
        (Command::Teleport(nan), "teleport"),
        (Command::Launch(nan), "launch"),
        (Command::Facing(f64::INFINITY), "facing"),
        (Command::WishedVelocity(DVec2::NAN), "move"),
        (Command::WishedVertical(1e9), "vertical"),
        (Command::Press("swim".into(), nan), "aim"),
        (Command::Press("jet".into(), DVec3::ZERO), "jet"),
        (Command::Release("jet".into()), "jet"),
        (Command::Velocity(nan), "velocity"),
        (Command::VerticalSpeed(f64::NAN), "vertical_speed"),
        (Command::Impulse(nan), "impulse"),
        (Command::MoveBy(nan), "move_by"),
        (Command::GravityScale(-1.0), "gravity_scale"),
        (Command::TimeScale(1001.0), "time_scale"),
        (Command::HitStop(-1.0), "hit_stop"),
        (Command::WishedFacing(Some(f64::NAN)), "face"),
        (Command::LookTarget(Some(nan)), "look"),
        (Command::Parameter("rage".into(), 1.0), "rage"),
        (Command::StopLayer(LayerId::BASE, Transition::blend(-1.0)), "transition time"),
        (Command::Play("Waltz".into()), "Waltz"),
        (Command::WarpTarget(nan), "warp_target"),
    ];
    let (mut world, hero) = alone(&CharacterDef::mannequin());
    let before = world.state_hash();
    for (command, word) in bad {
        assert_error(world[hero].apply(&TickInput::default().crouch(true).with(command)), &[word]);
        assert_eq!(world.state_hash(), before, "{word}");
    }
}

#[test]
fn a_released_crouch_leaves_another_stance_and_a_released_hang_goes_back_to_the_crouch() {
    let (mut world, hero) = alone(&character("moves = ['prone']").unwrap());
    let mut stance_after = |commands: &[Command]| {
        for command in commands {
            world[hero].apply(&command.clone().into()).unwrap();
        }
        for _ in 0..90 {
            world.tick(DT).unwrap();
        }
        world[hero].stance()
    };
    assert_eq!(
        stance_after(&[Command::Stance(Stance::Prone), Command::Crouch(false)]),
        Stance::Prone
    );
    assert_eq!(stance_after(&[Command::Crouch(true)]), Stance::Crouch);
    assert_eq!(stance_after(&[Command::Hang(true)]), Stance::Stand);
    assert_eq!(stance_after(&[Command::Hang(false)]), Stance::Crouch);
    assert_eq!(stance_after(&[Command::Stance(Stance::Hang), Command::Hang(false)]), Stance::Stand);
}

#[test]
fn a_tick_of_only_some_leaves_the_rest_still_and_solid_but_carried() {
    let def = CharacterDef::mannequin();
    let (mut world, hero) = alone(&def);
    let mut lift = Mover::new(Object::cuboid([8.0, -1.0, -1.0], [10.0, 0.5, 1.0]).unwrap());
    lift.set_velocity([0.0, 1.0, 0.0], [0.0; 3]).unwrap();
    world.add_mover(lift);
    let [guard, rider] =
        [[0.0, 0.0, 2.0], [9.0, 0.5, 0.0]].map(|at| world.spawn(&def, at).unwrap());
    world.tick(DT).unwrap();
    let (height, clock) = (world[rider].position().y, world[guard].controller().time());
    for id in [hero, guard] {
        world[id].set_wished_velocity([0.0, 3.0]).unwrap();
    }
    world[guard].jump();
    for _ in 0..60 {
        world.prepare_tick(DT).only(&[hero]).run().unwrap();
    }
    assert_eq!((world[guard].position().z, world[guard].controller().time()), (2.0, clock));
    assert!((1.49..1.5).contains(&world[hero].position().z), "{}", world[hero].position());
    assert!((world[rider].position().y - height - 1.0).abs() < 1e-6);

    world.tick(DT).unwrap();
    assert!(world[guard].events().iter().any(|event| event.kind() == EventKind::Jumped));
}

#[test]
fn threads_borrowed_geometry_a_listener_and_a_callback_combine() {
    let run = |is_parallel: bool| {
        let (def, mut world) = (CharacterDef::mannequin(), World::new(Level::default()));
        for place in 0..200 {
            let id = world.spawn(&def, [f64::from(place) * 2.0, 0.5, 0.0]).unwrap();
            world[id].apply(&TickInput::default().play("Punch")).unwrap();
        }
        let (mut landings, mut calls, floor) = (0, 0, floor());
        for _ in 0..90 {
            let mut listener = |_: &mut EventContext, event: surefoot::Event| {
                landings += u32::from(event.kind() == EventKind::Landed);
            };
            let mut callback = |_: CharacterId, _: &mut Character, _| calls += 1;
            let tick = world.prepare_tick(DT).geometry(&floor);
            let tick = tick.listener(&mut listener).callback(&mut callback);
            if is_parallel { tick.par_run() } else { tick.run() }.unwrap();
        }
        assert!(landings == 200 && calls >= 200, "{landings} and {calls}");
        (world.state_hash(), calls)
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    assert_eq!(pool.install(|| run(true)), run(false));
}
