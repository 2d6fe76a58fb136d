//! What is measured from a rig at load, and what a character makes of it.

use approx::assert_abs_diff_eq as near;
use surefoot::animation::{Play, Transition};
use surefoot::body::{Body, BodySettings};
use surefoot::character::{CharacterSettings, Proxy, Role};
use surefoot::glam::{DVec2, DVec3, Vec3Swizzles};
use surefoot::{CharacterDef, EventKind, Pose, Stance};

use crate::support::{Kind, Sim, Site, assert_error, character};

fn on_a_floor(def: &CharacterDef) -> Sim {
    Sim::with_def(def, &Site::floor(Kind::Mesh), 60.0, [0.0; 3])
}

fn share_of(sim: &Sim, role: Role) -> f64 {
    sim.hero().controller().weight(sim.hero().def().clip_for(role).unwrap())
}

#[test]
fn heights_and_speeds_go_with_the_models_scale_unless_they_are_set() {
    for scale in [1.0, 3.0] {
        let def = character(&format!("scale = {scale}\nmoves = ['prone']")).unwrap();
        let speeds =
            [(Role::Walk, 1.4), (Role::Run, 3.97), (Role::CrouchWalk, 1.0), (Role::HangMove, 0.74)];
        for (gait, speed) in speeds {
            near!(def.travel_speed(gait).unwrap() / scale, speed, epsilon = 0.01);
        }
        for (role, height) in [(Role::Idle, 1.77), (Role::CrouchIdle, 1.16), (Role::Hang, 2.17)] {
            let measured = def.clip_height(def.clip_for(role).unwrap()).unwrap();
            near!(measured / scale, height, epsilon = 0.01);
        }
        assert!((0.3..0.8).contains(&(def.travel_speed(Role::Crawl).unwrap() / scale)));
        assert!((0.4..0.8).contains(&(def.body_settings().core(Stance::Prone).height / scale)));
    }
    let def = character("[clips.Walk]\ntravel_speed = 2.5").unwrap();
    near!(def.travel_speed(Role::Walk).unwrap(), 2.5, epsilon = 1e-6);
}

#[test]
fn default_settings_go_with_the_height_and_wild_ones_are_refused() {
    let (person, giant) = (BodySettings::default(), BodySettings::for_height(7.2));
    let lengths = |it: &BodySettings| {
        let sizes =
            [it.stand.width, it.crouch.width, it.crouch.height, it.hang_height, it.grab_reach];
        let rates = [it.step_height, it.jump_speed.powi(2), it.acceleration, it.air_acceleration];
        [&sizes[..], &rates].concat()
    };
    for (small, large) in lengths(&person).into_iter().zip(lengths(&giant)) {
        near!(4.0 * small, large, epsilon = 1e-9);
    }
    let (mut flung, mut hunched, mut sticky) = (person, person, person);
    (flung.gravity, hunched.crouch.height, sticky.max_slope) = (-1.0, 1.9, 1.57);
    for (settings, key) in [(flung, "gravity"), (hunched, "crouch_height"), (sticky, "max_slope")] {
        assert_error(Body::new(settings, [0.0; 3]), &[key]);
    }
}

#[test]
fn a_gait_plays_alone_near_its_own_speed_and_gaits_mix_between() {
    let mut sim = on_a_floor(&CharacterDef::mannequin());
    for (speed, least, most) in
        [(0.8, 0.0, 0.0), (2.1, 0.0, 0.0), (2.4, 0.1, 0.4), (3.0, 0.6, 0.9), (3.25, 1.0, 1.0)]
    {
        sim.wish([0.0, speed]).run(1.0);
        let run = share_of(&sim, Role::Run);
        assert!((least..=most).contains(&run), "{run} at {speed} m/s");
        near!(run + share_of(&sim, Role::Walk), 1.0, epsilon = 1e-6);
    }
}

#[test]
fn a_change_of_locomotion_takes_the_blend_time_and_getting_up_from_prone_longer() {
    let def = character("moves = ['prone']\nblend_time = 0.3").unwrap();
    let mut sim = on_a_floor(&def);
    sim.run(0.5);
    let fade = |sim: &mut Sim| {
        sim.until(2.0, |sim| sim.hero().controller().is_in_transition());
        sim.until(2.0, |sim| !sim.hero().controller().is_in_transition())
    };
    sim.hero_mut().set_stance(Stance::Prone);
    sim.run(0.15);
    assert!(share_of(&sim, Role::CrouchIdle) > 0.6, "it gets its knees down first");
    near!(fade(&mut sim), 0.25, epsilon = 0.04);
    sim.run(0.2);
    sim.hero_mut().set_stance(Stance::Crouch);
    near!(fade(&mut sim), 0.4, epsilon = 0.03);
    sim.hero_mut().set_stance(Stance::Stand);
    near!(fade(&mut sim), 0.15, epsilon = 0.03);
    near!(fade(&mut sim), 0.3, epsilon = 0.03);
}

#[test]
fn a_landing_is_shown_only_by_one_who_stands_still() {
    for (speed, shows) in [(0.0, true), (1.4, false)] {
        let mut sim = on_a_floor(&CharacterDef::mannequin());
        sim.wish([0.0, speed]).hero_mut().jump();
        let shares = sim.record(1.5, |sim| share_of(sim, Role::Land));
        assert_eq!(shares.contains(&1.0), shows);
    }
}

/// How far the bones' boxes reach along a direction, in the pose of its clips.
fn true_reach(sim: &Sim, way: DVec2) -> f64 {
    let (hero, mut pose) = (sim.hero(), Pose::default());
    let bounds = hero.bone_solids(&mut pose).map(|(_, solid)| solid.bounds());
    let corners = bounds
        .flat_map(|it| [it.min, it.max])
        .chain([hero.body().core().min, hero.body().core().max]);
    corners.map(|corner| (corner - hero.position()).xz().dot(way)).fold(f64::MIN, f64::max)
}

#[test]
fn the_pose_box_of_a_gait_is_true_at_every_moment_and_heading() {
    let def = character("foot_ik = false").unwrap();
    for (speed, heading) in [(0.0, 0.0), (1.4, 0.0), (1.4, 1.0), (4.0, 2.5), (4.0, -1.3)] {
        let mut sim = on_a_floor(&def);
        sim.dt = 1.0 / 97.0;
        sim.wish(DVec2::new(f64::sin(heading), f64::cos(heading)) * speed).run(1.5);
        sim.watch(1.0, |sim| {
            let span = sim.hero().pose_box().translated(-sim.at());
            let sides = [
                (DVec2::X, span.max.x),
                (DVec2::Y, span.max.z),
                (-DVec2::X, -span.min.x),
                (-DVec2::Y, -span.min.z),
            ];
            for (way, reach) in sides {
                let spare = reach - true_reach(sim, way);
                assert!((-0.002..0.025).contains(&spare), "{spare} m along {way} at {speed} m/s");
            }
        });
    }
}

#[test]
fn a_steered_walker_stops_where_its_longest_stride_just_meets_a_wall() {
    let def = character("walk_on_the_spot = true\nfoot_ik = false").unwrap();
    let site = Site::floor(Kind::Mesh).with([-30.0, 0.0, 2.0], [30.0, 3.0, 3.0]);
    for degrees in [0.0, 90.0, 180.0, 270.0f64] {
        let way = DVec2::new(degrees.to_radians().sin(), degrees.to_radians().cos()).round();
        let mut sim = Sim::with_def(&def, &site.clone().yawed(degrees), 60.0, [0.0; 3]);
        sim.wish(way * 1.4).run(4.0);
        let gaps = sim.record(1.0, |sim| 2.0 - sim.at().xz().dot(way) - true_reach(sim, way));
        let least = gaps.into_iter().fold(f64::MAX, f64::min);
        assert!((-0.002..0.03).contains(&least), "{least} m at {degrees}°");
    }
}

#[test]
fn a_swimmers_head_is_at_the_water_line_whether_it_treads_or_strokes() {
    let mut sim = on_a_floor(&CharacterDef::mannequin());
    let pool = surefoot::collision::Zone::water([-20.0, 0.0, -20.0], [20.0, 4.0, 20.0]).unwrap();
    sim.world.level_mut().add_zone(pool);
    for (speed, role) in
        [(0.0, Role::SwimIdle), (0.25, Role::SwimIdle), (0.4, Role::Swim), (2.0, Role::Swim)]
    {
        sim.wish([0.0, speed]).run(4.0);
        assert_eq!(share_of(&sim, role), 1.0);
        assert!((-0.05..0.25).contains(&(sim.joint("Head").y - 4.0)), "{}", sim.joint("Head"));
    }
}

#[test]
fn guesses_give_their_reasons_and_a_borrower_takes_what_it_lacks() {
    let def = CharacterDef::new(crate::humanoids::bare_figure()).unwrap();
    let reasons: Vec<_> = def.guesses().iter().map(|guess| guess.reason()).collect();
    assert!(reasons.iter().any(|reason| reason.contains("it has no idle")), "{reasons:?}");

    let mut rig = crate::humanoids::bare_figure();
    let lent = CharacterSettings::default().borrow_roles(&mut rig, &surefoot::mannequin()).unwrap();
    for (role, name) in [(Role::Idle, "Idle"), (Role::Duck, "Duck"), (Role::Run, "Run")] {
        assert!(lent.contains(&role) && rig.find_clip(name).is_ok(), "{role}");
    }
}

#[test]
fn velocity_gravity_and_layers_are_set_through_the_character() {
    let def = character("[blend_spaces.pace]\nclips = { Walk = 0, Run = 1 }").unwrap();
    let (rig, mut sim) = (def.rig(), on_a_floor(&def));
    sim.hero_mut().set_gravity_scale(0.5).unwrap();
    sim.hero_mut().set_velocity([0.0, 9.81, 0.0]).unwrap();
    sim.run(2.0);
    near!(sim.at().y, 9.81, epsilon = 0.01);
    assert_eq!(sim.hero().body().gravity_scale(), 0.5);

    let (layer, space) =
        (rig.find_layer("upper_body").unwrap(), rig.find_blend_space("pace").unwrap());
    sim.hero_mut().play(Play::blend_space(space, [0.0, 0.0]).on(layer)).unwrap();
    sim.hero_mut().set_blend_position(layer, [1.0, 0.0]).unwrap();
    sim.run(1.0);
    assert_eq!(sim.hero().controller().clip_on(layer), rig.find_clip("Run").ok());
    sim.hero_mut().stop_layer(layer, Transition::CUT).unwrap();
    assert_eq!(sim.hero().controller().clip_on(layer), None);
}

#[test]
fn a_proxy_weighs_on_its_floor_pushes_on_a_wall_and_passes_on_a_hard_knock() {
    let def = character("height = 3.6\nlimb_push = false").unwrap();
    let proxy = Proxy::for_def(&def);
    assert_eq!(proxy.mass(), 8.0 * 75.0);
    let site = Site::floor(Kind::Mesh).with([-5.0, 0.0, 1.0], [5.0, 5.0, 2.0]);
    let mut sim = Sim::with_def(&def, &site, 60.0, [0.0; 3]);
    near!(proxy.force(sim.hero(), sim.dt), DVec3::Y * -9.81 * 600.0, epsilon = 1e-6);
    near!(Proxy::bounds(sim.hero()).max.y, 3.602, epsilon = 1e-3);
    for (shove, speed) in [(0.25, 0.0), (0.35, 0.35)] {
        let mut sim = sim.clone();
        Proxy::knock(sim.hero_mut(), DVec3::ZERO, DVec3::new(shove, 1.0, 0.0)).unwrap();
        near!(sim.hero().body().velocity(), DVec3::X * speed, epsilon = 1e-9);
    }

    sim.wish([0.0, 2.0]).run(1.0);
    near!(proxy.force(sim.hero(), sim.dt).z, 8.0 * 600.0, epsilon = 1e-6);
    near!(Proxy::velocity(sim.hero(), DVec3::new(3.0, 0.0, 0.1)), DVec3::Z * 0.1, epsilon = 1e-9);
    assert_eq!(sim.count(EventKind::Landed), 0);
}
