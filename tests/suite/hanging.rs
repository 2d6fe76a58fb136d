//! Hanging from bars and ceilings.

use approx::assert_abs_diff_eq;
use surefoot::character::Role;
use surefoot::collision::{Placement, SKIN};
use surefoot::glam::DVec3;
use surefoot::{CharacterDef, EventKind, Pose, Stance};

use crate::movers::Part;
use crate::support::{Kind, Sim, Site, on_all};

/// A bar along Z from -1 to 4, whose underside is at 2.8.
fn bar(kind: Kind) -> Site {
    Site::floor(kind).cell([0.05, 0.1, 0.5]).with([-0.05, 2.8, -1.0], [0.05, 2.9, 4.0])
}

fn take_hold(sim: &mut Sim) {
    sim.hero_mut().set_hang(true);
    sim.hero_mut().jump();
    sim.until(1.0, |sim| sim.hero().stance() == Stance::Hang);
}

fn drawn_top(sim: &Sim) -> f64 {
    let mut pose = Pose::default();
    sim.hero().pose(&mut pose);
    let highest = sim.hero().def().flesh().highest_bone(pose.matrices()).unwrap();
    sim.hero().transform().translation.y + f64::from(highest.height)
}

#[test]
fn it_grabs_a_bar_travels_to_its_end_and_lets_go() {
    let def = CharacterDef::mannequin();
    on_all(Kind::ALL, |kind, hz| {
        let mut sim = Sim::with_def(&def, &bar(kind), hz, [0.0; 3]);
        take_hold(&mut sim);
        let mut drawn = sim.hero().transform().translation.y;
        sim.watch(0.3, |sim| {
            let before = std::mem::replace(&mut drawn, sim.hero().transform().translation.y);
            assert!(
                (drawn - before).abs() * hz < 2.0 && drawn_top(sim) < 2.8 + 1e-6,
                "{}",
                drawn - before
            );
        });
        sim.wish([0.3, 0.8]).watch(7.0, |sim| {
            assert_abs_diff_eq!(drawn_top(sim), 2.8, epsilon = 1e-6);
            assert!(!sim.grounded() && sim.hero().body().grip().is_some() && sim.at().x < 0.07);
        });
        assert_eq!(sim.hero().controller().clip(), def.clip_for(Role::HangMove));
        assert_abs_diff_eq!(sim.at().z, 4.0, epsilon = 0.03);

        sim.wish([0.0, 0.0]).hero_mut().set_hang(false);
        sim.run(1.0);
        assert_eq!((sim.hero().stance(), sim.count(EventKind::Landed)), (Stance::Stand, 1));
        assert_eq!(sim.count(EventKind::StanceChanged), 2);
    });
}

#[test]
fn it_crosses_rungs_and_follows_a_sloped_ceiling_to_a_wall() {
    on_all(Kind::OBLIQUE, |kind, hz| {
        let rungs = (0..8)
            .map(|rung| f64::from(rung) * 0.4)
            .fold(Site::floor(kind), |site, z| site.with([-0.5, 2.8, z], [0.5, 2.85, z + 0.05]));
        let slope = Placement::turned([0.0, 2.8, 3.0], [-0.3, 0.0, 0.0]);
        let site = rungs
            .with_placed([-1.0, 0.0, 0.0], [1.0, 0.2, 9.0], slope)
            .with([-1.0, 0.0, 6.0], [1.0, 9.0, 7.0]);
        let mut sim = Sim::new(&site, hz, [0.0; 3]);
        take_hold(&mut sim);
        sim.wish([0.0, 2.0])
            .watch(2.8, |sim| assert_abs_diff_eq!(sim.moved.z * hz, 2.0, epsilon = 1e-6));
        sim.run(1.0);
        assert_abs_diff_eq!(sim.at().z, 5.7 - SKIN, epsilon = 1e-6);
        assert_abs_diff_eq!(
            sim.hero().body().core().max.y,
            2.8 + 2.4 * 0.3f64.tan(),
            epsilon = 0.01
        );
    });
}

#[test]
fn it_needs_a_hold_within_reach_and_room_beneath_that() {
    for (underside, grabs) in [(2.0, false), (2.3, true), (2.5, false)] {
        let site = Site::floor(Kind::Mesh).with([-1.0, underside, -1.0], [1.0, 3.0, 1.0]);
        let mut sim = Sim::new(&site, 60.0, [0.0; 3]);
        sim.hero_mut().set_hang(true);
        sim.run(0.5);
        assert_eq!(sim.hero().stance() == Stance::Hang, grabs);
    }
}

#[test]
fn a_moving_bar_carries_it_and_a_blow_or_a_lost_hold_drops_it() {
    let crane = Part::new(Kind::Mover, [-1.0, 0.0, -1.0], [1.0, 0.1, 1.0], [0.0, 2.8, 0.0]);
    let mut sim = crane.sim(&Site::floor(Kind::Blocks), 60.0, [0.0; 3]);
    take_hold(&mut sim);
    for velocity in [[2.0, 3.0, 0.0], [0.0, -2.0, 1.0]] {
        sim.mover_mut(0).set_velocity(velocity, [0.0; 3]).unwrap();
        sim.watch(1.0, |sim| {
            assert_abs_diff_eq!(sim.moved * 60.0, DVec3::from(velocity), epsilon = 1e-6)
        });
    }
    let mut struck = sim.clone();
    struck.hero_mut().launch([0.0, 0.1, 0.0]).unwrap();
    sim.world.remove_mover(sim.movers.remove(0).0);
    for sim in [&mut sim, &mut struck] {
        sim.run(0.1);
        assert_eq!(sim.hero().stance(), Stance::Stand);
    }
}

#[test]
fn a_hold_that_is_far_overhead_is_taken_with_no_pop() {
    let def = crate::support::character("grab_reach = 2").unwrap();
    let site = Site::floor(Kind::Mesh).with([-1.0, 3.7, -1.0], [1.0, 4.0, 1.0]);
    let mut sim = Sim::with_def(&def, &site, 60.0, [0.0; 3]);
    let mut heights = sim.record(0.1, |sim| sim.joint("Hips").y);
    sim.hero_mut().set_hang(true);
    heights.extend(sim.record(1.5, |sim| sim.joint("Hips").y));
    assert!(sim.at().y > 1.4 && sim.hero().stance() == Stance::Hang);
    assert!(heights.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.1), "{heights:.2?}");
}
