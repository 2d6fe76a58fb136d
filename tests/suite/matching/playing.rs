//! What a matched character does.

use surefoot::animation::{AnimationEvent, Play};
use surefoot::character::{Command, TickInput};
use surefoot::glam::{DVec2, DVec3};
use surefoot::route::{Follower, Navigator, Status};
use surefoot::{CharacterDef, Event, EventKind, Pose, Stance};

use super::{fidget, field, in_field, matched, worst_pop};
use crate::support::{RATES, Sim, rounds};

fn take_name(sim: &Sim) -> Option<String> {
    sim.hero().take().map(|take| take.name.to_owned())
}

/// The top of its skin.
pub fn top(sim: &Sim) -> f64 {
    let (hero, mut pose, mut skinning) = (sim.hero(), Pose::default(), Vec::new());
    hero.pose(&mut pose);
    let mesh = hero.def().rig().mesh();
    mesh.skinning_matrices(pose.matrices(), &mut skinning);
    mesh.skin()
        .map(|it| hero.transform().transform_point(it.skinned(&skinning)).y)
        .fold(0.0, f64::max)
}

#[test]
fn its_body_goes_exactly_where_it_would_with_clips_and_the_drawn_one_stays_near() {
    for (seed, hz) in (0..rounds(4, 24)).zip(RATES.into_iter().cycle()) {
        let defs = [matched(), &CharacterDef::mannequin()];
        let mut sims = defs.map(|def| {
            (Sim::with_def(def, &field(), hz, [0.0; 3]), fastrand::Rng::with_seed(seed))
        });
        let mut in_takes = 0;
        for tick in 0..(25.0 * hz) as u32 {
            for (sim, dice) in &mut sims {
                // A quicker tick makes for no quicker changes of mind.
                if tick % (hz / 60.0).ceil() as u32 == 0 {
                    fidget(sim.hero_mut(), dice);
                }
                sim.tick();
            }
            let [own, plain] = sims.each_ref().map(|sim| sim.0.hero());
            assert_eq!(
                (own.position(), own.facing(), own.stance()),
                (plain.position(), plain.facing(), plain.stance())
            );
            let lag = (own.transform().translation - own.position()).with_y(0.0).length();
            assert!(lag < 0.2, "{lag} m, with seed {seed}");
            in_takes += u32::from(own.take().is_some());
        }
        assert!(f64::from(in_takes) / hz > 3.5, "{in_takes} at {hz} Hz, with seed {seed}");
    }
}

/// A speed, whether to crouch, a facing, and the take that it should get.
const ORDERS: [(f64, bool, Option<f64>, Option<&str>); 7] = [
    (1.4, false, None, Some("Walking")),
    (1.4, false, Some(1.6), None),
    (1.4, false, None, Some("Walking")),
    (0.9, true, None, Some("Crouching")),
    (3.4, false, None, Some("Running")),
    (4.8, false, None, None),
    (3.4, false, None, Some("Running")),
];

/// For each of those, its worst pop and the take that it ends in.
fn obey(def: &CharacterDef, seconds: f64) -> [(f64, Option<String>); 7] {
    let mut sim = in_field(def);
    let mut poses = sim.record(0.1, Sim::joints);
    ORDERS.map(|(speed, crouches, facing, _)| {
        sim.hero_mut().set_crouch(crouches);
        sim.hero_mut().set_wished_facing(facing).unwrap();
        poses.drain(..poses.len() - 2);
        poses.extend(sim.wish([0.0, speed]).record(seconds, Sim::joints));
        (worst_pop(&poses), take_name(&sim))
    })
}

#[test]
fn each_wish_gets_a_take_of_its_kind_and_a_sprint_or_a_strafe_its_own_gaits_with_no_pop() {
    assert!(in_field(matched()).hero().take().is_some());
    // A foot's strike is a jolt with clips too, and its size depends on the moment of the change.
    let runs = |def| Vec::from_iter((0..8).map(|run| obey(def, 2.0 + 0.09 * f64::from(run))));
    let plain = CharacterDef::mannequin();
    let (own, plain) = (runs(matched()), runs(&plain));
    for (index, (speed, .., expected)) in ORDERS.into_iter().enumerate() {
        assert!(own.iter().all(|run| run[index].1.as_deref() == expected), "at {speed} m/s");
        let [own, plain] =
            [&own, &plain].map(|runs| runs.iter().map(|run| run[index].0).sum::<f64>() / 8.0);
        assert!(own < plain + 0.015, "order {index}: {own} m, and {plain} with clips");
    }
}

#[test]
fn footsteps_alternate_through_every_switch_and_come_as_a_foot_lands() {
    let (mut sim, mut steps) = (in_field(matched()), Vec::new());
    for leg in 0..16 {
        sim.wish(DVec2::from_angle(f64::from(leg) * 0.5) * 1.4);
        sim.watch(0.9, |sim| {
            for event in sim.hero().events() {
                if let Event::Animation(AnimationEvent::Footstep { foot, clip, .. }) = *event {
                    assert!(sim.hero().def().is_take(clip));
                    let ankle = sim.hero().socket(foot, &mut Pose::default()).unwrap();
                    assert!(ankle.translation.y < 0.16, "{}", ankle.translation);
                    steps.push(foot);
                }
            }
        });
    }
    assert!((22..40).contains(&steps.len()), "{}", steps.len());
    assert!(steps.windows(2).all(|pair| pair[0] != pair[1]), "{steps:?}");
}

#[test]
fn it_keeps_under_any_roof_that_its_core_fits() {
    let settings = matched().body_settings();
    for (stance, speed, height) in
        [(Stance::Crouch, 0.9, settings.crouch.height), (Stance::Stand, 3.4, settings.stand.height)]
    {
        let roof = height + 0.01;
        let site = field().with([-5.0, roof, 4.0], [5.0, 4.0, 40.0]);
        let mut sim = Sim::with_def(matched(), &site, 60.0, [0.0; 3]);
        sim.hero_mut().set_stance(stance);
        sim.wish([0.0, speed]).until(9.0, |sim| sim.at().z > 4.0);
        let mut in_takes = 0;
        for wish in [speed, 0.0, speed] {
            sim.wish([0.0, wish]).watch(2.0, |sim| {
                in_takes += u32::from(sim.hero().take().is_some());
                assert!(
                    sim.hero().take().is_none() || top(sim) < roof + 0.01,
                    "{} in {stance:?}",
                    top(sim)
                );
            });
        }
        assert!(in_takes > 200, "{in_takes} in {stance:?}");
    }
}

#[test]
fn frames_that_are_too_tall_are_passed_over_only_under_a_roof() {
    // Its core is lower than its walk, so it fits where no frame of that does.
    let def = crate::support::character("height = 1.55").unwrap();
    let def = def
        .with_motion_matching(&[surefoot::character::Takes::new("studio", super::takes())])
        .unwrap();
    let mut sim =
        Sim::with_def(&def, &field().with([-5.0, 1.6, 4.0], [5.0, 4.0, 8.0]), 60.0, [0.0; 3]);
    let seen = sim.wish([0.0, 1.4]).record(8.0, |sim| (sim.at().z, sim.hero().take().is_some()));
    for (z, in_take) in seen {
        assert!(in_take || (2.5..9.5).contains(&z), "at {z}");
        assert!(!in_take || !(3.75..8.0).contains(&z), "at {z}");
    }
}

#[test]
fn it_begins_to_stop_before_a_wall_but_not_before_a_kerb() {
    let run_at = |height: f64| {
        let site = field().with([-5.0, -0.5, 8.0], [5.0, height, 12.0]);
        let mut sim = Sim::with_def(matched(), &site, 60.0, [0.0; 3]);
        sim.wish([0.0, 3.4]).record(2.05, |sim| (sim.at(), sim.hero().take().map(|it| it.time)))
    };
    let (open, kerb, wall) = (run_at(-0.1), run_at(0.2), run_at(3.0));
    assert_eq!(open, kerb);
    assert!(open.iter().zip(&wall).all(|(open, wall)| open.0 == wall.0));
    let first_other = open.iter().zip(&wall).find(|(open, wall)| open.1 != wall.1);
    assert!(first_other.is_some_and(|it| it.0.0.z > 4.5), "{first_other:?}");
}

#[test]
fn it_begins_to_stop_sooner_when_its_limbs_would_meet_the_wall_before_its_core() {
    let metres_before = |wall: f64, limb_push: bool| {
        let [open, walled] = [-0.1, 3.0].map(|height| {
            let site = field().with([-5.0, -0.5, wall], [5.0, height, 22.0]);
            let mut sim = Sim::with_def(matched(), &site, 60.0, [0.0; 3])
                .tuned(|it| it.limb_push = limb_push);
            sim.wish([0.0, 3.4])
                .record(4.0, |sim| (sim.at().z, sim.hero().take().map(|it| it.time)))
        });
        wall - open.iter().zip(&walled).find(|(open, walled)| open.1 != walled.1).unwrap().0.0
    };
    let sooner =
        [8.0, 8.5, 9.0, 10.0, 12.0].map(|at| metres_before(at, true) - metres_before(at, false));
    assert!(sooner.iter().sum::<f64>() / 5.0 > 0.2, "{sooner:.2?}");
}

#[test]
fn a_follower_tells_it_the_corners_ahead_and_it_prepares_for_them() {
    let site = field().with([-20.0, 0.0, 1.0], [5.0, 3.0, 20.0]);
    let mut sims = [(); 2]
        .map(|()| Sim::with_def(matched(), &site, 60.0, [0.0; 3]).tuned(|it| it.limb_push = false));
    let (mut navigator, mut follower) =
        (Navigator::new(matched()), Follower::new([5.5, 0.0, 6.0]).at_speed(3.4).unwrap());
    let mut first_other = None;
    for _ in 0..600 {
        let input = follower.steer(&mut navigator, &sims[0].world, sims[0].id, sims[0].dt);
        let wishes = input.commands().iter().filter(|it| !matches!(it, Command::Corners(_)));
        let blind = wishes.cloned().fold(TickInput::default(), TickInput::with);
        for (sim, input) in sims.iter_mut().zip([input, blind]) {
            sim.hero_mut().apply(&input).unwrap();
            sim.tick();
        }
        assert_eq!(sims[0].at(), sims[1].at());
        if sims[0].hero().take() != sims[1].hero().take() {
            first_other.get_or_insert(sims[0].at());
        }
    }
    assert_eq!(follower.status(), Status::Arrived);
    assert!(first_other.is_some_and(|at| at.x < 4.5), "{first_other:?}");
}

#[test]
fn actions_layers_and_jumps_come_and_go_over_it() {
    let (mut sim, rig) = (in_field(matched()), matched().rig());
    let (punch, upper) = (rig.find_clip("Punch").unwrap(), rig.find_layer("upper_body").unwrap());
    sim.wish([0.0, 1.4]).run(1.0);

    sim.hero_mut().play(Play::once(punch).on(upper)).unwrap();
    let reaches = sim.record(1.0, |sim| {
        (sim.hero().take().is_some(), sim.joint("RightHand").y.max(sim.joint("LeftHand").y))
    });
    assert!(reaches.iter().all(|it| it.0) && reaches.iter().any(|it| it.1 > 1.25));

    sim.hero_mut().play(punch).unwrap();
    sim.run(0.1);
    assert_eq!((sim.hero().action(), take_name(&sim)), (Some(punch), None));
    sim.run(1.5);
    assert_eq!((sim.count(EventKind::ClipFinished), sim.count(EventKind::ClipInterrupted)), (2, 0));
    assert!(sim.hero().take().is_some());

    sim.hero_mut().jump();
    sim.run(0.3);
    assert_eq!(take_name(&sim), None);
    sim.run(1.5);
    assert_eq!(take_name(&sim).as_deref(), Some("Walking"));
}

#[test]
fn its_pose_box_follows_the_take_and_keeps_its_limbs_off_a_wall() {
    let mut sim =
        Sim::with_def(matched(), &field().with([-5.0, 0.0, 4.0], [5.0, 3.0, 5.0]), 60.0, [0.0; 3]);
    let spans = sim.wish([0.0, 1.4]).record(5.0, |sim| {
        let deepest = sim.joints().iter().map(|joint| joint.z).fold(0.0, f64::max);
        assert!(deepest < 4.0, "{deepest}");
        sim.hero().pose_box().size().z
    });
    assert!(crate::support::spread(spans) > 0.25);
    assert!(sim.at().distance(DVec3::Z * 3.65) < 0.15, "{}", sim.at());
}

#[test]
fn a_switch_allocates_nothing() {
    let (mut sim, mut pose, mut switches) = (in_field(matched()), Pose::default(), 0);
    let mut play = |ticks: std::ops::Range<u32>| {
        for tick in ticks {
            let (leg, before) = (tick / 40, sim.hero().take().unwrap().time);
            sim.wish(DVec2::from_angle(f64::from(leg * leg)) * [1.4, 3.4, 0.0][leg as usize % 3]);
            sim.world.tick(sim.dt).unwrap();
            sim.hero().interpolated_pose(0.5, &mut pose);
            switches +=
                u32::from(!(0.0..0.05).contains(&(sim.hero().take().unwrap().time - before)));
        }
    };
    play(0..120);
    assert_eq!(allocation_counter::measure(|| play(120..1500)).count_total, 0);
    assert!(switches > 30, "{switches}");
}

pub fn assert_searches_are_exact(def: &CharacterDef) {
    let (mut sim, mut dice, mut found) = (in_field(def), fastrand::Rng::with_seed(1), 0);
    for _ in 0..1500 {
        fidget(sim.hero_mut(), &mut dice);
        if let Some(probe) = sim.hero().search_probe() {
            assert_eq!(probe.search(), probe.scan());
            found += u32::from(probe.search().is_some());
        }
        sim.tick();
    }
    assert!(found > 50, "{found}");
}

#[test]
fn a_search_finds_what_a_scan_does() {
    assert_searches_are_exact(matched());
}

#[test]
fn a_take_is_hurried_only_when_the_body_is_faster_than_it() {
    let pace_at = |speed: f64| {
        let mut sim = in_field(matched());
        sim.wish([0.0, speed]).run(2.0);
        let times = sim.record(2.0, |sim| sim.hero().take().unwrap().time);
        let mut paces = Vec::from_iter(times.windows(2).map(|pair| (pair[1] - pair[0]) / sim.dt));
        paces.sort_by(f64::total_cmp);
        paces[paces.len() / 2]
    };
    let [own, faster] = [1.4, 1.7].map(pace_at);
    assert!((own - 1.0).abs() < 0.03 && faster > own + 0.05, "{own} and {faster}");
}

#[test]
fn with_no_foot_ik_a_run_keeps_over_the_floor() {
    let def = crate::support::character("foot_ik = false").unwrap();
    let takes = surefoot::character::Takes::new("studio", super::takes());
    let mut sim = in_field(&def.with_motion_matching(&[takes]).unwrap());
    sim.wish([0.0, 3.4]).run(2.0);
    let lowest = sim.record(2.0, |sim| sim.joints().iter().map(|it| it.y).fold(f64::MAX, f64::min));
    assert_eq!(take_name(&sim).as_deref(), Some("Running"));
    assert!(lowest.iter().all(|&y| y > 0.0), "{lowest:.3?}");
}
