//! Ducking, standing and what may be played under a roof.

use approx::assert_abs_diff_eq;
use surefoot::body::{Body, BodyEvent, BodyInput, BodySettings};
use surefoot::character::{Action, CharacterSettings, Role};
use surefoot::collision::{SKIN, SurfaceId};
use surefoot::{CharacterDef, ErrorKind, EventKind, Stance};

use crate::support::{Kind, Sim, Site, on_all};

fn tunnel(kind: Kind, height: f64) -> Site {
    Site::floor(kind).cell([0.5, 0.05, 0.5]).with([-3.0, height, 2.0], [3.0, 3.0, 6.0])
}

fn crouched(mut sim: Sim) -> Sim {
    sim.hero_mut().set_crouch(true);
    sim.until(1.0, |sim| sim.hero().stance() == Stance::Crouch);
    sim
}

#[test]
fn it_keeps_moving_in_a_tunnel_and_stands_when_the_whole_core_is_clear() {
    on_all(Kind::ALL, |kind, hz| {
        let mut sim = crouched(Sim::new(&tunnel(kind, 1.2), hz, [0.0; 3]));
        sim.wish([0.0, 2.0]).run(2.0);
        sim.hero_mut().set_crouch(false);
        sim.hero_mut().jump();
        sim.watch(2.0, |sim| {
            assert_abs_diff_eq!(sim.moved.z, 2.0 / hz, epsilon = 1e-9);
            let clear = sim.hero().body().core().min.z > 6.0 + SKIN / 2.0;
            assert_eq!(
                (sim.hero().stance() == Stance::Stand, sim.world.can_stand(sim.id)),
                (clear, clear)
            );
        });
        assert_eq!(
            [EventKind::StanceBlocked, EventKind::Jumped].map(|kind| sim.count(kind)),
            [1, 1]
        );
    });
}

#[test]
fn the_height_drops_in_one_step_when_the_duck_has_finished() {
    let mut no_duck = CharacterSettings::default();
    no_duck.roles.insert(Role::Duck, String::new());
    let mannequin = CharacterDef::mannequin();
    let duck = mannequin.rig()[mannequin.clip_for(Role::Duck).unwrap()].duration();
    let plain = CharacterDef::with_settings(surefoot::mannequin(), &no_duck).unwrap();
    on_all(&[Kind::Blocks], |kind, hz| {
        for (def, seconds, notices) in [(&mannequin, duck, 1), (&plain, 0.2, 0)] {
            let mut sim = Sim::with_def(def, &Site::floor(kind), hz, [0.0; 3]);
            sim.hero_mut().set_crouch(true);
            let took = sim.until(1.0, |sim| {
                (sim.hero().pose_box().size().y - def.body_settings().stand.height).abs() > 1e-9
            });
            assert!((seconds - 1e-6..seconds + sim.dt - 1e-6).contains(&took), "{took}");
            assert_abs_diff_eq!(
                sim.hero().pose_box().size().y,
                def.body_settings().crouch.height,
                epsilon = 1e-9
            );
            assert_eq!(sim.count(EventKind::ClipFinished), notices);
            assert!(sim.joints().iter().all(|joint| joint.y < def.body_settings().crouch.height));
        }
    });
}

#[test]
fn the_height_rises_first_and_then_the_animation_plays() {
    let mut sim = crouched(Sim::new(&Site::floor(Kind::Blocks), 60.0, [0.0; 3]));
    sim.hero_mut().set_crouch(false);
    sim.tick();
    assert_eq!(sim.hero().stance(), Stance::Stand);
    assert!(sim.joints().iter().all(|joint| joint.y < 1.2));
    sim.tick();
    assert_eq!(sim.hero().controller().clip(), sim.hero().def().clip_for(Role::StandUp));
}

#[test]
fn releasing_crouch_cancels_a_duck() {
    let mut sim = Sim::new(&Site::floor(Kind::Blocks), 60.0, [0.0; 3]);
    sim.hero_mut().set_crouch(true);
    sim.run(0.2);
    sim.hero_mut().set_crouch(false);
    sim.run(1.0);
    assert_eq!(
        [EventKind::StanceChanged, EventKind::ClipInterrupted].map(|kind| sim.count(kind)),
        [0, 1]
    );
    assert_eq!(sim.hero().controller().clip(), sim.hero().def().clip_for(Role::Idle));
}

#[test]
fn one_cell_over_any_corner_refuses_standing() {
    for cell in [[1, 7, 1], [-2, 7, 1], [1, 5, -2], [-2, 6, -2]] {
        let mut sim = crouched(Sim::new(&Site::floor(Kind::Blocks), 60.0, [0.0; 3]));
        sim.world.level_mut().blocks_mut().set(cell, Some(SurfaceId(0))).unwrap();
        sim.hero_mut().set_crouch(false);
        sim.run(1.0);
        assert_eq!((sim.hero().stance(), sim.count(EventKind::StanceBlocked)), (Stance::Crouch, 1));

        sim.world.level_mut().blocks_mut().set(cell, None).unwrap();
        sim.tick();
        assert_eq!(sim.hero().stance(), Stance::Stand);
    }
}

#[test]
fn a_wider_crouch_nudges_for_room_and_is_refused_without() {
    on_all(Kind::ALL, |kind, hz| {
        let corner =
            Site::floor(kind).cell([0.05, 1.0, 0.05]).with([0.35, 0.0, -2.0], [1.0, 3.0, 2.0]);
        let corner = corner.with([-2.0, 0.0, 0.4], [1.0, 3.0, 1.0]);
        let wide = |site: &Site| Sim::new(site, hz, [0.0; 3]).tuned(|body| body.crouch.width = 0.9);

        let sim = crouched(wide(&corner.clone().with([-2.0, 0.0, -2.0], [-0.6, 3.0, 2.0])));
        assert_abs_diff_eq!(sim.at(), [-0.1 - SKIN, SKIN, -0.05 - SKIN].into(), epsilon = 1e-6);

        let mut sim = wide(&corner.with([-2.0, 0.0, -2.0], [-0.5, 3.0, 2.0]));
        sim.hero_mut().set_crouch(true);
        sim.watch(1.0, |sim| {
            assert_eq!(sim.hero().controller().clip(), sim.hero().def().clip_for(Role::Idle))
        });
        assert_eq!((sim.hero().stance(), sim.count(EventKind::StanceBlocked)), (Stance::Stand, 1));
        sim.wish([0.0, -2.0]).until(2.0, |sim| sim.hero().stance() == Stance::Crouch);
    });
}

#[test]
fn under_a_roof_it_keeps_its_crouch_and_refuses_tall_clips_unless_forced() {
    let def = CharacterDef::mannequin();
    let punch = def.rig().find_clip("Punch").unwrap();
    let mut sim = crouched(Sim::with_def(&def, &tunnel(Kind::Blocks, 1.25), 60.0, [0.0; 3]));
    sim.hero_mut().play(punch).unwrap();
    sim.wish([0.0, 5.0]).run(0.6);
    assert_eq!((sim.hero().action(), sim.count(EventKind::ClipInterrupted)), (None, 1));
    assert_eq!(sim.count(EventKind::ClipBlocked), 1);

    sim.wish([0.0, 0.0]).hero_mut().jump();
    assert_eq!(sim.hero_mut().play(punch).unwrap_err().kind(), ErrorKind::NoHeadroom);
    sim.watch(1.0, |sim| assert!(sim.joints().iter().all(|joint| joint.y < 1.25)));
    assert_eq!([EventKind::ClipRefused, EventKind::Landed].map(|kind| sim.count(kind)), [1, 1]);

    sim.hero_mut().play(def.rig().find_clip("Crouch_Idle").unwrap()).unwrap();
    sim.hero_mut().play(Action::new(punch).forced()).unwrap();
    sim.run(0.3);
    assert_eq!(sim.hero().action(), Some(punch));
}

#[test]
fn a_crouched_body_that_is_teleported_into_a_tunnel_stays_down() {
    let mut sim = crouched(Sim::new(&tunnel(Kind::Blocks, 1.25), 60.0, [0.0; 3]));
    sim.hero_mut().teleport([0.0, 0.0, 4.0]).unwrap();
    sim.watch(0.2, |sim| assert_eq!((sim.hero().stance(), sim.at().z), (Stance::Crouch, 4.0)));
    assert_eq!((sim.count(EventKind::StanceChanged), sim.count(EventKind::Stuck)), (1, 0));
}

#[test]
fn a_core_that_was_held_low_settles_for_a_crouch_under_a_roof_and_says_so_at_once() {
    let roof = Site::floor(Kind::Blocks).with([-3.0, 1.5, 1.0], [3.0, 3.0, 6.0]).build();
    let mut body = Body::new(BodySettings::default(), [0.0; 3]).unwrap();
    let mut input = BodyInput::moving([0.0, 3.0]);
    input.height = Some(0.6);
    for _ in 0..60 {
        body.step(roof.level(), &input, 1.0 / 60.0).unwrap();
    }
    input.height = None;
    assert_eq!(
        body.step(roof.level(), &input, 1.0 / 60.0).unwrap()[..],
        [BodyEvent::StanceChanged(Stance::Crouch), BodyEvent::StanceBlocked(Stance::Stand)]
    );
}
