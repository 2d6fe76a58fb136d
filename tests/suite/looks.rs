//! What is drawn, by the measures that scenarios have: no skating and no pops.

use surefoot::animation::{Clip, Play, Skeleton, Transform};
use surefoot::character::Role;
use surefoot::glam::{DVec3, Vec3Swizzles};
use surefoot::scenario::{Expect, Loader, Scenario};
use surefoot::{CharacterDef, Pose, Rig, Stance};

use crate::support::{Kind, QUATERNIUS, Sim, Site, assert_error, character, files};

const FLOOR: &str = "{ min = [-30, -1, -30], max = [30, 0, 30] }";
/// Metres in a tick at 60 Hz. The mannequin's own walk has 0.034, and its run 0.043.
const WALK_POP: f64 = 0.06;
const RUN_POP: f64 = 0.1;
/// Metres: more than this can be seen.
const SLIP: f64 = 0.02;

fn scenario(level: &str, character: &str, seconds: f64) -> Scenario {
    let text = format!("seconds = {seconds}\n[level]\n{level}\n[[character]]\n{character}");
    Loader::default().options(files(&[])).parse(&text).unwrap()
}

fn on_a_floor(character: &str, seconds: f64) -> Scenario {
    scenario(&format!("mesh = [{FLOOR}]"), character, seconds)
}

/// Its feet stay put, and one is `gap` metres from the ground at most.
fn sure_footed(scenario: Scenario, slip: f64, gap: f64, pop: f64) -> Scenario {
    scenario.expect(Expect::always().slip(..slip).gap(-0.01..gap).pop(..pop))
}

/// Four points of a cycle.
const TIMES: [f64; 4] = [1.0, 1.17, 1.35, 1.55];

#[test]
fn starts_and_stops_are_stepped() {
    for (speed, gap, pop) in
        [(0.6, 0.025, WALK_POP), (1.4, 0.025, WALK_POP), (2.3, 0.1, RUN_POP), (4.0, 0.2, RUN_POP)]
    {
        for time in TIMES {
            let input = format!(
                "input = [{{ time = 0.2, move = [0, {speed}] }}, {{ time = {time}, move = [0, 0] }}]"
            );
            let stops = sure_footed(on_a_floor(&input, 3.0), SLIP, gap, pop);
            stops.expect(Expect::at_end().gap(-0.002..0.002).pop(..0.001)).assert_passes();
        }
    }
}

#[test]
fn sharp_turns_and_reversed_strafes_do_not_skate() {
    for (face, from, to) in
        [("", "0, 1.4", "1.4, 0"), ("", "0, 1.4", "0, -1.4"), ("face = 0,", "1.4, 0", "-1.4, 0")]
    {
        for time in TIMES {
            let input = format!(
                "input = [{{ {face} move = [{from}] }}, {{ time = {time}, move = [{to}] }}]"
            );
            sure_footed(on_a_floor(&input, 3.0), 2.0 * SLIP, 0.07, RUN_POP).assert_passes();
        }
    }
}

#[test]
fn a_turn_on_the_spot_is_stepped_at_any_tick_rate() {
    for (hz, degrees) in [(30.0, 90), (60.0, 180), (144.0, -135)] {
        let turn = on_a_floor(&format!("input = [{{ time = 0.5, face = {degrees} }}]"), 2.5).hz(hz);
        sure_footed(turn, SLIP, 0.01, WALK_POP * 60.0 / hz * (60.0 / hz).max(1.0)).assert_passes();
    }
}

#[test]
fn feet_stay_put_on_turntables_and_conveyors_and_along_a_wall() {
    let levels = [
        "mover = [{ min = [-9, -1, -9], max = [9, 0, 9], spin = [0, 45, 0], velocity = [1, 0.5, 0] }]".into(),
        "mesh = [{ min = [-30, -1, -30], max = [30, 0, 30], conveyor = [2, 0, 0] }]".into(),
        format!("mesh = [{FLOOR}, {{ min = [-30, 0, 1], max = [30, 4, 2] }}]"),
    ];
    for level in levels {
        let walk = scenario(
            &level,
            "input = [{ time = 1, move = [1, 1] }, { time = 4, move = [0, 0] }]",
            5.0,
        );
        walk.expect(Expect::always().during(0.2, 5.0).slip(..SLIP).gap(-0.01..0.07).pop(..RUN_POP))
            .assert_passes();
    }
}

fn stairs(rise: f64, tread: f64) -> String {
    let step = |index: u32| {
        let (top, start) = (rise * f64::from(index + 1), 1.0 + tread * f64::from(index));
        format!("{{ min = [-9, -1, {start}], max = [9, {top}, 20] }}")
    };
    format!("mesh = [{FLOOR}, {}]", (0..12).map(step).collect::<Vec<_>>().join(", "))
}

#[test]
fn stairs_and_slopes_are_walked_with_steady_hips() {
    let slope = "mesh = [{ vertices = [[-9, -4, -9], [9, -4, -9], [-9, 8, 18], [9, 8, 18]], triangles = [[0, 2, 1], [1, 2, 3]] }]";
    // The first stride down steep stairs is too long for the leading foot to land in time.
    for (level, gap) in [
        (stairs(0.18, 0.3), 0.06),
        (stairs(0.12, 0.42), 0.06),
        (stairs(0.2, 0.26), 0.2),
        (slope.into(), 0.06),
    ] {
        let input = "at = [0, 0.12, 0]\ninput = [{ time = 0.5, move = [0, 1.3] }, { time = 5.5, move = [0, 0] }, { time = 5.8, face = 180 }, { time = 6.5, move = [0, -1.3] }]";
        let looks =
            Expect::always().during(0.5, 11.0).slip(..3.0 * SLIP).gap(-0.01..gap).pop(..RUN_POP);
        scenario(&level, input, 11.0).expect(looks.lurch(..0.05)).assert_passes();
    }
}

#[test]
fn each_measure_can_fail() {
    let turn = "input = [{ move = [0, 1.4] }, { time = 1, move = [0, -1.4] }]";
    let fails = |settings: &str, expect: &str| {
        let text = format!(
            "seconds = 2\n[level]\nmesh = [{FLOOR}]\n[[character]]\nmodel = 'a.toml'\n{turn}\n[[expect]]\nalways = true\n{expect}"
        );
        let loader = Loader::default().options(files(&[("a.toml", settings.as_bytes())]));
        !loader.parse(&text).unwrap().run().unwrap().passed()
    };
    for (settings, expect) in [
        ("foot_planting = false", "slip = { max = 0.1 }"),
        ("turn_lag = 0\nfoot_ik = false", "pop = { max = 0.08 }"),
        ("foot_ik = false\nroles.walk = 'Run'", "gap = { max = 0.03 }"),
    ] {
        assert!(fails(settings, expect) && !fails("", expect), "{expect}");
    }
    assert!(fails("", "lurch = { max = 0.001 }"));
    assert_error(character("lean = 2"), &["lean", "1.5"]);
}

#[test]
fn edges_landings_slides_dives_and_beaches_do_not_jerk_the_hips_or_the_camera() {
    let edge = format!("mesh = [{FLOOR}, {{ min = [-2, 0, 0], max = [2, 0.5, 2] }}]");
    let beach = "mesh = [{ vertices = [[-8, -3, 0], [8, -3, 0], [-8, 3, 16], [8, 3, 16]], triangles = [[0, 2, 1], [1, 2, 3]] }]\n\
        water = [{ min = [-8, -9, -9], max = [8, 0, 8] }]";
    for (level, character) in [
        (&*edge, "at = [0, 0.5, 2.2]\ninput = [{ time = 0.5, jump = true }]"),
        (
            &*edge,
            "at = [0, 0, -2]\nmoves = ['crouch_jump']\ninput = [{ move = [0, 2] }, { time = 0.4, jump = true }, { time = 0.6, crouch = true }]",
        ),
        (
            &*edge,
            "at = [9, 0, -9]\nmoves = ['slide']\ninput = [{ move = [0, 4] }, { time = 1, crouch = true }]",
        ),
        (beach, "at = [0, -1.5, 1]\ninput = [{ move = [0, 1.5] }]"),
        (
            beach,
            "at = [0, -1.5, -5]\ninput = [{ time = 1, crouch = true }, { time = 1.6, crouch = false }]",
        ),
    ] {
        let case = scenario(level, character, 4.0).expect(Expect::always().lurch(..0.12));
        case.assert_passes();
        let (mut run, mut last) = (case.start().unwrap(), None::<[DVec3; 2]>);
        while run.step().unwrap() {
            let hero = run.world().characters().next().unwrap().1;
            let now = [hero.position(), hero.transform().translation];
            for (now, before) in now.iter().zip(last.replace(now).unwrap_or(now)) {
                assert!(now.distance(before) < 0.17, "{now} after {before}: {character}");
            }
        }
    }
}

#[test]
fn a_stroke_that_is_played_on_land_fades_out_from_the_floor() {
    let case = on_a_floor("input = [{ time = 0.2, play = 'Swim' }]", 4.0);
    case.expect(Expect::always().lurch(..0.2)).assert_passes();
}

fn sim(def: &CharacterDef) -> Sim {
    Sim::with_def(def, &Site::floor(Kind::Mesh), 60.0, [0.0; 3])
}

/// Degrees about +Y that a joint has turned by, from how it faces in `rest`.
fn yaw_of(sim: &Sim, rest: &Sim, joint: &str) -> f64 {
    let joint = sim.hero().def().rig().skeleton().find_joint(joint).unwrap();
    let [now, then] =
        [sim, rest].map(|it| it.hero().socket(joint, &mut Pose::default()).unwrap().rotation);
    let ahead = now * then.inverse() * DVec3::Z;
    ahead.x.atan2(ahead.z).to_degrees()
}

#[test]
fn the_head_leads_a_turn_and_an_aiming_chest_keeps_up_with_it() {
    for is_aiming in [false, true] {
        let mut still = sim(&CharacterDef::mannequin());
        if is_aiming {
            let rig = still.hero().def().rig().clone();
            let aim = Play::looped(rig.find_clip("Idle").unwrap());
            still.hero_mut().play(aim.on(rig.find_layer("upper_body").unwrap())).unwrap();
        }
        still.run(0.6);
        let mut turning = still.clone();
        turning.hero_mut().set_wished_facing(Some(90f64.to_radians())).unwrap();
        still.run(0.15);
        turning.run(0.15);
        let [hips, chest, head] =
            ["Hips", "Chest", "Head"].map(|joint| yaw_of(&turning, &still, joint));
        if is_aiming {
            assert!((chest - 90.0).abs() < 1.0 && hips < 70.0, "{hips}, {chest}");
        } else {
            assert!(
                hips + 5.0 < chest && chest + 10.0 < head && head < 90.0,
                "{hips}, {chest}, {head}"
            );
        }
    }
}

#[test]
fn a_strafe_neither_wrings_the_waist_nor_whips_round() {
    let (mut ahead, mut sim) = (sim(&CharacterDef::mannequin()), sim(&CharacterDef::mannequin()));
    ahead.run(0.1);
    sim.hero_mut().set_wished_facing(Some(0.0)).unwrap();
    sim.wish([1.4, 0.0]).run(1.0);
    for speed in [1.4, -1.4, 1.4] {
        let hips = sim.wish([speed, 0.0]).record(1.0, |sim| yaw_of(sim, &ahead, "Hips"));
        assert!(hips.iter().all(|yaw| (35.0..65.0).contains(yaw)), "{hips:?}");
    }
}

#[test]
fn a_runner_leans_into_a_circle_unless_that_is_turned_down() {
    for (share, least, most) in [(1.0, 18.0, 28.0), (0.0, -2.0, 2.0)] {
        let (mut sim, mut sum) = (sim(&character(&format!("lean = {share}")).unwrap()), 0.0);
        for tick in 0..180 {
            let (sin, cos) = (f64::from(tick) / 60.0 * 4.0 / 3.0).sin_cos();
            sim.wish([4.0 * sin, 4.0 * cos]).tick();
            let spine = sim.joint("Head") - sim.joint("Hips");
            sum += if tick < 60 {
                0.0
            } else {
                (spine.x * cos - spine.z * sin).atan2(spine.y).to_degrees()
            };
        }
        assert!((least..most).contains(&(sum / 120.0)), "{}", sum / 120.0);
    }
}

#[test]
fn the_legs_give_in_a_landing() {
    let [stiff, soft] = [0, 1].map(|dip| {
        let mut sim = sim(&character(&format!("landing_dip = {dip}")).unwrap());
        sim.hero_mut().jump();
        sim.run(0.5);
        sim.record(1.0, |sim| sim.joint("Hips").y)
    });
    let dip = stiff.iter().zip(soft).map(|(stiff, soft)| stiff - soft).fold(0.0, f64::max);
    assert!((0.03..0.15).contains(&dip), "{dip}");
}

#[test]
fn the_stride_stretches_before_the_pace_does() {
    let cadence = |settings: &str, speed: f64| {
        let mut sim = sim(&character(settings).unwrap());
        sim.wish([0.0, speed]).run(1.5);
        let before = sim.hero().controller().time();
        sim.tick();
        (sim.hero().controller().time() - before).rem_euclid(1.0) * 60.0
    };
    assert!((1.05..1.12).contains(&cadence("", 1.4 * 1.3)));
    assert!((1.29..1.31).contains(&cadence("stride_stretch = 0", 1.4 * 1.3)));
}

#[test]
fn the_drawn_body_never_changes_where_the_body_goes_or_puts_its_head_in_a_roof() {
    // A step down into a passage that is only just high enough.
    let site = Site::floor(Kind::Mesh)
        .with([-9.0, 0.0, -9.0], [9.0, 0.25, 2.0])
        .with([-9.0, 1.8, 2.7], [9.0, 3.0, 6.0])
        .with([-9.0, 0.0, 8.0], [9.0, 3.0, 9.0]);
    let plain =
        character("foot_planting = false\nturn_lag = 0\nlean = 0\nlanding_dip = 0\ninertia = 0")
            .unwrap();
    let [mut drawn, mut bare] = [&CharacterDef::mannequin(), &plain]
        .map(|def| Sim::with_def(def, &site, 60.0, [0.0, 0.25, 0.0]));
    for tick in 0..400 {
        let wish = [[0.0, 4.0], [1.0, 1.0], [0.0, -1.4], [0.0, 0.0]][tick / 100];
        drawn.wish(wish).tick();
        bare.wish(wish).tick();
        assert_eq!(drawn.at(), bare.at());
        if (2.7..6.0).contains(&drawn.at().z) {
            assert!(drawn.joint("Head").y < 1.8 - 0.15, "{}", drawn.joint("Head"));
        }
    }
}

/// Its crouch is lower than its stand, is drawn under its core's top, and has its feet down.
fn assert_ducks(def: &CharacterDef) {
    let body = def.body_settings();
    assert!(body.crouch.height < 0.9 * body.stand.height, "{body:?}");
    let mut sim = sim(def);
    sim.run(0.5);
    let lowest = |sim: &Sim| sim.joints().iter().map(|joint| joint.y).fold(f64::MAX, f64::min);
    let standing = lowest(&sim);
    sim.hero_mut().set_crouch(true);
    sim.run(1.5);
    assert_eq!(sim.hero().stance(), Stance::Crouch);
    assert!(
        (lowest(&sim) - standing).abs() < 0.03 * body.stand.height,
        "{}, not {standing}",
        lowest(&sim)
    );
    sim.wish([0.0, def.travel_speed(Role::CrouchWalk).unwrap_or(0.5)]).watch(1.5, |sim| {
        assert!(sim.joints().iter().all(|joint| joint.y < body.crouch.height));
    });
    assert!(sim.at().xz().length() > 0.3);
}

#[test]
fn a_rig_that_can_borrow_no_crouch_makes_one() {
    let mut skeleton = Skeleton::builder();
    let mut add = |name: &str, parent, at: [f32; 3]| {
        skeleton.add(name, parent, Transform::from_translation(at.into())).unwrap()
    };
    let hips = add("Hips", None, [0.0, 0.8, -0.4]);
    let chest = add("Chest", Some(hips), [0.0, 0.0, 0.8]);
    let neck = add("Neck", Some(chest), [0.0, 0.15, 0.1]);
    add("Head", Some(neck), [0.0, 0.25, 0.1]);
    for (end, parent, paw) in [("Hind", hips, "Foot"), ("Fore", chest, "Hand")] {
        for (side, x) in [("Left", 0.15), ("Right", -0.15)] {
            let upper = add(&format!("{side}{end}1"), Some(parent), [x, -0.05, 0.0]);
            let lower = add(&format!("{side}{end}2"), Some(upper), [0.0, -0.35, 0.05]);
            add(&format!("{side}{paw}"), Some(lower), [0.0, -0.35, -0.05]);
        }
    }
    let skeleton = skeleton.build();
    let idle = Clip::new("Idle", &skeleton, []).unwrap();
    assert_ducks(&CharacterDef::new(Rig::new(skeleton, vec![idle]).unwrap()).unwrap());
}

#[test]
#[ignore = "needs the corpus"]
fn a_big_head_a_tail_and_four_legs_can_duck() {
    for file in ["KayKit_Knight.glb", "Fox.glb"] {
        println!("{file}");
        assert_ducks(&character(&format!("model = 'corpus/rigs/{file}'")).unwrap());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_quaternius_rig_stops_and_turns_without_skating() {
    let input =
        "input = [{ move = [0, 1.06] }, { time = 2, move = [0, 0] }, { time = 3, face = 180 }]";
    let walk = on_a_floor(&format!("model = 'corpus/{QUATERNIUS}'\n{input}"), 5.0);
    sure_footed(walk, SLIP, 0.025, WALK_POP).assert_passes();
}

#[test]
fn legs_that_come_down_from_a_stroke_into_a_tuck_do_not_throw_it_up() {
    let level = "water = [{ min = [-4, -4, -4], max = [4, 0, 4] }]";
    let swimmer = "at = [0, -1.5, 0]\nmoves = ['crouch_jump']\ninput = [{ move = [0, 1.5] }, \
        { time = 1, teleport = [0, 9, 0], move = [0, 0] }, { time = 1.03, crouch = true }]";
    scenario(level, swimmer, 1.5)
        .expect(Expect::always().during(1.05, 1.5).lurch(..0.2))
        .assert_passes();
}

#[test]
fn a_sudden_start_is_lagged_by_four_centimetres_at_a_persons_size() {
    for scale in [0.25, 1.0, 4.0] {
        let def = character(&format!("scale = {scale}\nacceleration = inf")).unwrap();
        let mut sim = sim(&def);
        sim.run(0.5);
        let lags = sim
            .wish([0.0, 4.0 * f64::sqrt(scale)])
            .record(1.0, |sim| (sim.at().z - sim.hero().transform().translation.z) / scale);
        let most = lags.into_iter().fold(0.0, f64::max);
        assert!((0.03..0.045).contains(&most), "{most} m at {scale} times the size");
    }
}

#[test]
fn a_crawler_lies_on_a_ramp() {
    let (def, site) =
        (character("moves = ['prone']").unwrap(), Site::ramp(Kind::Mesh, 15.0, [-9.0, 9.0]));
    for facing in [0.0, 1.0, 3.0] {
        let mut sim = Sim::with_def(&def, &site, 60.0, [0.0, site.ground(0.3), 0.0]);
        sim.hero_mut().set_facing(facing).unwrap();
        sim.hero_mut().set_stance(Stance::Prone);
        sim.run(3.0);
        let gaps =
            crate::character::skin(sim.hero()).into_iter().map(|at| at.y - site.ground(at.z));
        let least = gaps.fold(f64::MAX, f64::min);
        assert!(least.abs() < 0.03, "{least} m, facing {facing}");
    }
}
