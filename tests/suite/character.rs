//! What a character adds to a body: roles, the pose box, feet, actions and callbacks.

use std::f64::consts::FRAC_PI_2;

use approx::assert_abs_diff_eq;
use surefoot::World;
use surefoot::animation::{AnimationEvent, Clip, ClipId, Play, Skeleton, Transform, Transition};
use surefoot::character::{Action, CharacterSettings, ClipSettings, FeetPolicy, Role};
use surefoot::collision::{Mover, Object, Trigger};
use surefoot::glam::{DVec3, Vec3};
use surefoot::{Character, CharacterDef, CharacterId, EventKind, FixedStep, Pose, Rig};

use crate::support::{self, Kind, Sim, Site, assert_error, spread};

fn on_floor(def: &CharacterDef) -> Sim {
    Sim::with_def(def, &Site::floor(Kind::Blocks), 60.0, [0.0; 3])
}

/// The drawn skin.
pub fn skin(character: &Character) -> Vec<DVec3> {
    let (mesh, mut pose, mut skinning) =
        (character.def().rig().mesh(), Pose::default(), Vec::new());
    character.pose(&mut pose);
    mesh.skinning_matrices(pose.matrices(), &mut skinning);
    mesh.skin()
        .map(|vertex| character.transform().transform_point(vertex.skinned(&skinning)))
        .collect()
}

/// Plays every clip, facing several ways, and holds the pose box against the skin.
pub fn assert_box_fits_skin(def: &CharacterDef) {
    // The box is that of the clips: a planted foot may be left outside it.
    let mut settings = CharacterSettings::default();
    (settings.foot_ik, settings.inertia, settings.guess) = (Some(false), Some(0.0), Some(false));
    let def = &CharacterDef::with_settings(def.rig().clone(), &settings).unwrap();
    for (clip, turn) in def.rig().clip_ids().zip(0..) {
        let mut sim =
            Sim::with_def(def, &Site::floor(Kind::Blocks), 10.0, [0.0; 3]).tuned(|body| {
                (body.stand.width, body.limb_push) = (0.05, false);
            });
        sim.hero_mut().set_facing(f64::from(turn) * 0.4).unwrap();
        sim.hero_mut().play(clip).unwrap();
        sim.watch(def.rig()[clip].duration() + 0.2, |sim| {
            let (skin, pose_box, core) =
                (skin(sim.hero()), sim.hero().pose_box(), sim.hero().body().core());
            let max = skin.iter().copied().fold(core.max, DVec3::max);
            let min = skin.iter().copied().fold(core.min, DVec3::min);
            for excess in [
                pose_box.max.x - max.x,
                pose_box.max.z - max.z,
                min.x - pose_box.min.x,
                min.z - pose_box.min.z,
            ] {
                assert!((-1e-4..0.1).contains(&excess), "{}: {excess}", def.rig()[clip].name());
            }
            assert_eq!((pose_box.min.y, pose_box.max.y), (core.min.y, core.max.y));
        });
    }
}

#[test]
fn the_pose_box_holds_the_skin_closely() {
    assert_box_fits_skin(&CharacterDef::mannequin());
}

#[test]
fn the_mannequin_is_measured_from_its_poses() {
    let def = CharacterDef::mannequin();
    assert_eq!(def.notes(), [""; 0]);
    assert_abs_diff_eq!(def.body_settings().stand.height, 1.775, epsilon = 0.005);
    assert_abs_diff_eq!(def.body_settings().crouch.height, 1.162, epsilon = 0.005);
    for (gait, speed) in [(Role::Walk, 1.4), (Role::Run, 4.0), (Role::CrouchWalk, 1.0)] {
        approx::assert_relative_eq!(def.travel_speed(gait).unwrap(), speed, max_relative = 0.1);
    }
    let (rig, mut pose) = (def.rig(), Pose::default());
    on_floor(&def).hero().pose(&mut pose);
    let name = |bone: Option<surefoot::animation::BoneHeight>| {
        rig.skeleton().joints()[bone.unwrap().bone.index()].name()
    };
    assert_eq!(name(def.flesh().highest_bone(pose.matrices())), "Head");
    assert!(
        ["Toes", "Foot"]
            .iter()
            .any(|part| name(def.flesh().lowest_bone(pose.matrices())).ends_with(part))
    );
}

fn rig_with_clips(names: &[&str]) -> Rig {
    let mut builder = Skeleton::builder();
    builder.add("head", None, Transform::from_translation(Vec3::Y * 1.7)).unwrap();
    builder.add("foot", None, Transform::from_translation(Vec3::X * 0.1)).unwrap();
    let skeleton = builder.build();
    let clips = names.iter().map(|&name| Clip::new(name, &skeleton, []).unwrap()).collect();
    Rig::new(skeleton, clips).unwrap()
}

#[test]
fn roles_are_found_from_names() {
    let expected = [
        (Role::Idle, "Idle_Loop"),
        (Role::Walk, "Walking_A"),
        (Role::Run, "Armature|run"),
        (Role::Duck, "Stand To Crouch"),
        (Role::StandUp, "Crouched To Standing"),
        (Role::CrouchIdle, "Crouch_Idle_Loop"),
        (Role::CrouchWalk, "CrouchWalking"),
        (Role::Jump, "Jump_Start"),
        (Role::Fall, "Rig|Falling Idle|Base Layer"),
        (Role::Land, "hero_land01"),
    ];
    let decoys = [
        "Pistol_Idle_Loop",
        "Walking_Backwards",
        "Running_Strafe_Left",
        "Lie_StandUp",
        "Island",
        "Sprint",
    ];
    let def =
        CharacterDef::new(rig_with_clips(&[&decoys[..], &expected.map(|role| role.1)].concat()))
            .unwrap();
    assert_eq!(
        expected.map(|(role, _)| (role, def.rig()[def.clip_for(role).unwrap()].name())),
        expected
    );
}

#[test]
fn missing_roles_fall_back_and_say_so() {
    for names in [&["walk"][..], &["mixamo.com"], &[]] {
        let def = CharacterDef::new(rig_with_clips(names)).unwrap();
        let stand_in = names.first().map_or("the rest pose".into(), |name| format!("{name:?}"));
        assert!(
            def.notes().contains(&format!("no `run` clip: {stand_in} stands in")),
            "{:?}",
            def.notes()
        );
        let mut sim = on_floor(&def);
        sim.wish([0.0, 5.0]).hero_mut().jump();
        sim.hero_mut().set_crouch(true);
        sim.run(2.0);
        assert!(
            sim.at().z > 5.0
                && sim.count(EventKind::Landed) == 1
                && sim.count(EventKind::StanceChanged) == 1
        );
    }
}

#[test]
fn locomotion_follows_the_wish_and_the_body() {
    let def = CharacterDef::mannequin();
    let mut sim = on_floor(&def);
    let mut played = Vec::new();
    for (speed, jump) in [(0.0, false), (1.0, false), (5.0, false), (0.0, true)] {
        if jump {
            sim.hero_mut().jump();
        }
        played.extend(sim.wish([0.0, speed]).record(2.0, |sim| sim.hero().controller().clip()));
    }
    played.dedup();
    let roles = [Role::Idle, Role::Walk, Role::Run, Role::Jump, Role::Fall, Role::Land, Role::Idle];
    assert_eq!(played, roles.map(|role| def.clip_for(role)));
}

#[test]
fn it_turns_toward_its_wish_at_720_degrees_a_second() {
    let mut sim = on_floor(&CharacterDef::mannequin());
    sim.wish([-1.0, 0.0]).run(0.1);
    assert_abs_diff_eq!(sim.hero().facing().to_degrees(), -72.0, epsilon = 1e-9);
    sim.run(0.1);
    assert_abs_diff_eq!(
        sim.hero().transform().matrix().z_axis.truncate(),
        Vec3::NEG_X,
        epsilon = 1e-6
    );
}

#[test]
fn feet_follow_each_clips_policy_and_never_move_the_body() {
    let soles = |feet: Option<FeetPolicy>| {
        let (mut settings, mut run) = (CharacterSettings::default(), ClipSettings::default());
        run.feet = feet;
        settings.clips.insert("Run".into(), run);
        settings.foot_ik = Some(false);
        let mut sim =
            on_floor(&CharacterDef::with_settings(surefoot::mannequin(), &settings).unwrap());
        sim.wish([0.0, 4.0]).run(1.0);
        sim.record(1.0, |sim| {
            assert_eq!(sim.moved.y, 0.0);
            let mut pose = Pose::default();
            sim.hero().pose(&mut pose);
            f64::from(sim.hero().def().flesh().lowest_bone(pose.matrices()).unwrap().height)
                + sim.hero().transform().translation.y
        })
    };
    assert!(soles(Some(FeetPolicy::Snap)).iter().all(|sole| sole.abs() < 1e-6));
    let lifted = soles(None);
    assert!(lifted.iter().all(|&sole| sole > -1e-6) && spread(lifted) > 0.03);
    assert!(soles(Some(FeetPolicy::Free)).iter().any(|&sole| sole < -1e-4));
}

#[test]
fn callbacks_come_in_id_order_and_their_clips_take_precedence() {
    let def = CharacterDef::mannequin();
    let [punch, kick] = ["Punch", "Kick"].map(|name| def.rig().find_clip(name).unwrap());
    let mut world = Site::floor(Kind::Blocks).build();
    let ids = [0.0, 3.0, 6.0].map(|x| world.spawn(&def, [x, 0.0, 0.0]).unwrap());
    for id in ids.into_iter().rev() {
        world[id].set_wished_velocity([0.0, 1.0]).unwrap();
        world[id].play(punch).unwrap();
    }
    let mut calls = Vec::new();
    let mut chain = |id: CharacterId, character: &mut Character, event: AnimationEvent| {
        assert!(matches!(event, AnimationEvent::Finished { clip, .. } if clip == punch));
        calls.push(id);
        character.play(Action::new(kick).transition(Transition::CUT)).unwrap();
    };
    world.tick_with(def.rig()[punch].duration() + 0.25, &mut chain).unwrap();
    assert_eq!(calls, ids);
    assert!(world.events().map(|(id, _)| id).eq(ids));
    assert_eq!(world[ids[0]].action(), Some(kick));
    assert_abs_diff_eq!(world[ids[0]].controller().time(), 0.25, epsilon = 1e-9);
    world.tick(1.0).unwrap();
    assert_eq!(world[ids[0]].controller().clip(), def.clip_for(Role::Walk));

    assert!(world.despawn(ids[1]) && !world.despawn(ids[1]));
    world.spawn(&def, [3.0, 0.0, 0.0]).unwrap();
    assert!(world.character(ids[1]).is_none());
}

#[test]
fn an_action_can_lock_movement_until_it_is_stopped() {
    let mut sim = on_floor(&CharacterDef::mannequin());
    let kick = sim.hero().def().rig().find_clip("Kick").unwrap();
    sim.hero_mut().play(Action::new(Play::looped(kick)).locks_movement(true)).unwrap();
    sim.wish([2.0, 0.0]).hero_mut().jump();
    sim.watch(2.0, |sim| assert_eq!((sim.moved, sim.hero().facing()), (DVec3::ZERO, 0.0)));
    sim.hero_mut().stop_action();
    sim.run(1.0);
    assert!(sim.at().x > 1.5 && sim.events.is_empty());
}

#[test]
fn interpolation_spans_the_last_tick_but_not_a_teleport() {
    let mut sim = on_floor(&CharacterDef::mannequin());
    sim.wish([3.0, 0.0]).run(0.05);
    let (before, mut earlier, mut between) =
        (sim.hero().transform(), Pose::default(), Pose::default());
    sim.hero().pose(&mut earlier);
    sim.tick();
    let (hero, after) = (sim.hero(), sim.hero().transform());
    assert_abs_diff_eq!(
        hero.interpolated_transform(0.25).translation,
        before.translation.lerp(after.translation, 0.25)
    );
    assert_abs_diff_eq!(
        hero.interpolated_transform(0.5).yaw,
        (before.yaw + after.yaw) / 2.0,
        epsilon = 1e-12
    );
    hero.interpolated_pose(0.0, &mut between);
    assert_eq!(between.matrices(), earlier.matrices());
    hero.interpolated_pose(0.5, &mut between);
    assert_ne!(between.matrices(), earlier.matrices());

    sim.hero_mut().teleport([9.0, 0.0, 0.0]).unwrap();
    sim.hero_mut().set_facing(-FRAC_PI_2).unwrap();
    assert_eq!(sim.hero().interpolated_transform(0.0), sim.hero().transform());
    assert_eq!(sim.hero().body().velocity(), DVec3::ZERO);
}

#[test]
fn a_fixed_step_neither_loses_time_nor_chases_a_long_frame() {
    let mut clock = FixedStep::new(60.0).unwrap();
    assert!((0..600).all(|_| clock.advance(1.0 / 60.0).unwrap() == 1));
    assert_eq!((0..1440).map(|_| clock.advance(1.0 / 144.0).unwrap()).sum::<u32>(), 600);
    assert_eq!(clock.advance(100.0).unwrap(), 15);
    assert_error(clock.advance(-1.0), &["time step"]);
}

#[test]
fn bad_orders_are_refused_and_change_nothing() {
    let mut sim = on_floor(&CharacterDef::mannequin());
    sim.wish([1.0, 0.0]).run(0.5);
    let before = format!("{:?}", sim.world);
    assert_error(sim.world.tick(-1.0), &["time step", "-1"]);
    assert_error(sim.world.tick(f64::NAN), &["time step", "NaN"]);
    assert_error(sim.world.spawn(&CharacterDef::mannequin(), [f64::NAN; 3]), &["position"]);
    assert_error(sim.hero_mut().set_wished_velocity([f64::INFINITY, 0.0]), &["move", "inf"]);
    assert_error(sim.hero_mut().teleport([0.0, f64::NAN, 0.0]), &["teleport"]);
    assert_error(sim.hero_mut().launch([f64::NAN; 3]), &["launch"]);
    assert_error(sim.hero_mut().set_facing(f64::NAN), &["facing"]);
    assert!(format!("{:?}", sim.world) == before);
}

#[test]
fn ticks_allocate_nothing() {
    let def = CharacterDef::mannequin();
    for &kind in Kind::ALL {
        let site =
            Site::floor(kind).stairs(2.0, 4, 0.25, 0.25).with([1.0, 0.0, -5.0], [2.0, 4.0, 20.0]);
        let mut world = site.build();
        let mut table = Mover::new(Object::cuboid([-5.0, -1.0, -5.0], [5.0, 0.1, 5.0]).unwrap());
        table.set_velocity([-1.0, 0.0, 0.0], [0.0, 0.3, 0.0]).unwrap();
        world.add_mover(table);
        world.add_trigger(Trigger::sphere([0.0, 0.0, 2.0], 0.5).unwrap());
        world.spawn(&def, [-3.0, 0.1, -2.0]).unwrap();
        assert_allocates_nothing(world, &def);
    }
}

fn assert_allocates_nothing(mut world: World, def: &CharacterDef) {
    let id = world.spawn(def, [0.0; 3]).unwrap();
    let mut pose = Pose::default();
    let mut play = |ticks: std::ops::Range<u32>| {
        for tick in ticks {
            world[id]
                .set_wished_velocity([0.5, if tick / 200 % 2 == 0 { 1.5 } else { -1.5 }])
                .unwrap();
            world[id].set_crouch(tick % 300 > 200);
            if tick % 300 == 60 {
                world[id].jump();
            }
            world.tick(1.0 / 60.0).unwrap();
            world[id].interpolated_pose(0.5, &mut pose);
        }
    };
    play(0..30);
    assert_eq!(allocation_counter::measure(|| play(30..1200)).count_total, 0);
}

#[test]
fn a_lone_clips_pose_box_is_that_of_its_joints_to_within_two_centimetres() {
    let def = support::character(support::AS_ITS_CLIPS).unwrap();
    for (speed, crouch) in [(0.0, false), (1.4, false), (4.0, false), (1.0, true)] {
        let mut sim = on_floor(&def);
        sim.hero_mut().set_crouch(crouch);
        sim.wish([0.6 * speed, 0.8 * speed]).run(1.5);
        sim.watch(1.0, |sim| {
            let (hero, mut pose) = (sim.hero(), Pose::default());
            let bones = hero.bone_solids(&mut pose).map(|(_, solid)| solid.bounds());
            let exact = bones.fold(hero.body().core(), |all, bone| all.union(&bone));
            for excess in [hero.pose_box().max - exact.max, exact.min - hero.pose_box().min] {
                assert!(
                    [excess.x, excess.z].iter().all(|excess| (-1e-4..0.02).contains(excess)),
                    "{excess}"
                );
            }
        });
    }
}

#[test]
fn it_turns_the_short_way_round_at_its_turn_speed() {
    let mut sim = on_floor(&CharacterDef::mannequin());
    sim.hero_mut().set_facing(170f64.to_radians()).unwrap();
    sim.hero_mut().set_wished_facing(Some(-160f64.to_radians())).unwrap();
    let yaws = sim.record(0.05, |sim| sim.hero().facing().to_degrees().round());
    assert_eq!(yaws, [-178.0, -166.0, -160.0]);
}

/// An outline that is looked up is a little wider than the joints' own, which is how it shows. A clip
/// that has none shows only as lost speed.
#[test]
fn each_still_pose_and_gait_of_the_mannequin_has_its_outline_looked_up() {
    let def = CharacterDef::mannequin();
    let is_looked_up = |&clip: &ClipId| {
        let mut world = World::new(surefoot::collision::Level::default());
        let hero = world.spawn(&def, [0.0; 3]).unwrap();
        world[hero].play(Action::new(Play::looped(clip)).transition(Transition::CUT)).unwrap();
        // It gives up on a look behind it, which leaves the pose as it is, but has it evaluated.
        let mut exact = world.clone();
        exact[hero].set_look_target(Some(DVec3::NEG_Z * 1e6)).unwrap();
        (0..10).any(|_| {
            for world in [&mut world, &mut exact] {
                world.tick(0.031).unwrap();
            }
            world[hero].pose_box() != exact[hero].pose_box()
        })
    };
    let names: Vec<_> =
        def.rig().clip_ids().filter(is_looked_up).map(|clip| def.rig()[clip].name()).collect();
    assert_eq!(names, ["Idle", "Walk", "Run", "Crouch_Idle", "Crouch_Walk"]);
}

#[test]
fn the_pose_between_two_ticks_begins_as_the_last_one_even_across_a_cut() {
    let def = support::character(support::AS_ITS_CLIPS).unwrap();
    let Sim { mut world, id, dt, .. } = on_floor(&def);
    let [punch, kick] = ["Punch", "Kick"].map(|name| def.rig().find_clip(name).unwrap());
    world[id].play(Action::new(punch).transition(Transition::CUT)).unwrap();
    let mut chain = |_: CharacterId, hero: &mut Character, _: AnimationEvent| {
        let play = Play::once(kick).starting_at(0.4);
        hero.play(Action::new(play).transition(Transition::CUT)).unwrap();
    };
    let (mut earlier, mut between) = (Pose::default(), Pose::default());
    support::within(120, || {
        world[id].pose(&mut earlier);
        world.tick_with(dt, &mut chain).unwrap();
        world[id].action() == Some(kick)
    });
    world[id].interpolated_pose(0.001, &mut between);
    for (before, after) in earlier.matrices().iter().zip(between.matrices()) {
        assert!(before.abs_diff_eq(*after, 0.01), "{before} to {after}");
    }
}
