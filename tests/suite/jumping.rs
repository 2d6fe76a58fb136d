//! Jumps, ceilings, landings and launches.

use approx::assert_abs_diff_eq;
use surefoot::body::BodyEvent;
use surefoot::glam::DVec3;
use surefoot::{Event, EventKind};

use crate::support::{Kind, Sim, Site, on_all, spread};

#[test]
fn jumps_and_hops_reach_their_apex_at_every_rate() {
    on_all(Kind::ALL, |kind, hz| {
        for speed in [4.0, 1.0] {
            let mut sim =
                Sim::new(&Site::floor(kind), hz, [0.0; 3]).tuned(|body| body.jump_speed = speed);
            sim.wish([1.0, 0.0]).hero_mut().jump();
            let apex = spread(sim.record(1.0, |sim| sim.at().y));
            assert_abs_diff_eq!(apex, speed * speed / (2.0 * 9.81), epsilon = 0.002);
            assert_eq!((sim.count(EventKind::Jumped), sim.count(EventKind::Landed)), (1, 1));
        }
    });
}

#[test]
fn a_landing_reports_the_speed_of_impact() {
    on_all(Kind::ALL, |kind, hz| {
        let mut sim = Sim::new(&Site::floor(kind), hz, [0.0, 5.0, 0.0]);
        sim.until(2.0, Sim::grounded);
        let Some(Event::Body(BodyEvent::Landed { speed, .. })) = sim.events.last() else {
            panic!("{:?}", sim.events)
        };
        assert_abs_diff_eq!(*speed, (2.0 * 9.81 * 5.0f64).sqrt(), epsilon = 0.002);
    });
}

#[test]
fn releasing_a_jump_cuts_it_short() {
    let mut sim = Sim::new(&Site::floor(Kind::Blocks), 60.0, [0.0; 3]);
    sim.hero_mut().jump();
    sim.run(0.1);
    let (height, speed) = (sim.at().y, sim.hero().body().velocity().y / 2.0);
    sim.hero_mut().release_jump();
    assert_abs_diff_eq!(
        spread(sim.record(1.0, |sim| sim.at().y)),
        height + speed * speed / (2.0 * 9.81),
        epsilon = 0.002
    );

    sim.hero_mut().jump();
    assert_abs_diff_eq!(spread(sim.record(1.0, |sim| sim.at().y)), 0.815, epsilon = 0.002);
}

#[test]
fn a_jump_works_just_after_an_edge_but_not_later_nor_twice() {
    on_all(Kind::ALL, |kind, hz| {
        for (late, jumps) in [(0.06, 1), (0.12, 0), (0.2, 0)] {
            let mut sim =
                Sim::new(&Site::empty(kind).with([-1.0; 3], [1.0, 0.0, 1.0]), hz, [0.0; 3]);
            sim.wish([0.0, 2.0]).until(1.0, |sim| !sim.grounded());
            sim.run(late);
            for _ in 0..2 {
                sim.hero_mut().jump();
                sim.tick();
            }
            assert_eq!(sim.count(EventKind::Jumped), jumps);
        }
    });
}

#[test]
fn a_jump_pressed_just_before_landing_waits_for_it() {
    on_all(Kind::ALL, |kind, hz| {
        for (early, jumps) in [(0.05, 1), (0.2, 0)] {
            let mut sim = Sim::new(&Site::floor(kind), hz, [0.0, 9.81 / 2.0, 0.0]);
            sim.run(1.0 - early - sim.dt);
            sim.hero_mut().jump();
            sim.run(0.5);
            assert_eq!(sim.count(EventKind::Jumped), jumps);
        }
    });
}

#[test]
fn a_ceiling_ends_the_rise() {
    on_all(Kind::ALL, |kind, hz| {
        let mut sim =
            Sim::new(&Site::floor(kind).with([-5.0, 2.0, -5.0], [5.0, 2.25, 5.0]), hz, [0.0; 3]);
        sim.wish([1.0, 0.0]).hero_mut().jump();
        sim.until(0.2, |sim| sim.hero().body().ceiling().is_some());
        assert_abs_diff_eq!(
            sim.hero().body().ceiling().unwrap().normal,
            DVec3::NEG_Y,
            epsilon = 1e-9
        );
        assert_abs_diff_eq!(sim.hero().body().velocity(), DVec3::X, epsilon = 1e-9);
        sim.until(0.25, Sim::grounded);
        assert_eq!(sim.count(EventKind::HitCeiling), 1);
    });
}

#[test]
fn a_launch_carries_until_the_landing() {
    on_all(Kind::ALL, |kind, hz| {
        let mut sim = Sim::new(&Site::floor(kind), hz, [0.0; 3]);
        sim.hero_mut().launch([3.0, 9.81 / 2.0, 0.0]).unwrap();
        sim.run(2.0);
        assert_abs_diff_eq!(sim.at().x, 3.0, epsilon = 3.001 / hz);
        assert_eq!((sim.hero().body().velocity(), sim.count(EventKind::Jumped)), (DVec3::ZERO, 0));
    });
}

#[test]
fn a_release_after_the_apex_changes_nothing() {
    let mut held = Sim::new(&Site::floor(Kind::Blocks), 60.0, [0.0; 3]);
    held.hero_mut().jump();
    held.run(0.6);
    let mut released = held.clone();
    released.hero_mut().release_jump();
    assert_eq!(released.record(0.5, Sim::at), held.record(0.5, Sim::at));
}

#[test]
fn a_landing_on_a_rising_lift_is_harder_by_its_speed() {
    on_all(&[Kind::Mover], |form, hz| {
        let lift = crate::movers::Part::platform(form).moving([0.0, 2.0, 0.0], [0.0; 3]);
        let mut sim = lift.sim(&Site::empty(form), hz, [0.0, 2.0 + 9.81 / 2.0, 0.0]);
        sim.until(2.0, Sim::grounded);
        let Some(Event::Body(BodyEvent::Landed { speed, .. })) = sim.events.last() else {
            panic!("{:?}", sim.events)
        };
        assert_abs_diff_eq!(*speed, 9.81 + 2.0, epsilon = 9.81 / hz);
    });
}
