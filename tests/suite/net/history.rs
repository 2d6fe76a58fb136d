//! Shots that are judged by what the shooter saw.

use surefoot::glam::DVec3;
use surefoot::net::History;
use surefoot::world::Targets;

use super::{DT, field};

#[test]
fn a_query_in_the_past_finds_what_it_would_have_found_then() {
    let (mut world, id) = field();
    let mut history = History::new(1.0).unwrap();
    let mut moments = Vec::new();
    world[id].set_wished_velocity([0.0, 3.5]).unwrap();
    for tick in 1..=120 {
        world[id].set_crouch(tick > 95);
        world.tick(DT).unwrap();
        history.record(&world, f64::from(tick) * DT).unwrap();
        moments.push((f64::from(tick) * DT, world.clone()));
    }
    let mut hits = 0;
    for (time, then) in &moments[62..] {
        let past = history.at(&world, *time).unwrap();
        for height in [0.2, 0.5, 0.9, 1.3, 1.65] {
            let target = then[id].position() + DVec3::Y * height;
            let (from, shot) = (target - DVec3::X * 5.0, DVec3::X * 10.0);
            let expected = then.cast_ray(from, shot, Targets::ALL).unwrap();
            let found = past.cast_ray(from, shot, Targets::ALL).unwrap();
            assert_eq!(found.map(|it| it.bone), expected.map(|it| it.bone), "{time} s, {height} m");
            hits += u32::from(found.is_some());
            let bones = |hits: Vec<surefoot::world::BoneHit>| {
                hits.iter().map(|it| it.bone).collect::<Vec<_>>()
            };
            assert_eq!(
                bones(past.bones_in_sphere(target, 0.15, Targets::ALL).unwrap()),
                bones(then.bones_in_sphere(target, 0.15, Targets::ALL).unwrap()),
            );
        }
    }
    assert!(hits > 100);

    // A client that claims more lag than is forgiven gains nothing.
    let start = moments[0].1[id].position() + DVec3::new(-5.0, 1.2, 0.0);
    let past = history.at(&world, 0.0).unwrap();
    assert_eq!(past.cast_ray(start, DVec3::X * 10.0, Targets::ALL).unwrap(), None);
    assert!(history.at(&world, f64::NAN).is_err());
}

#[test]
fn nobody_is_ever_half_way_through_a_teleport() {
    let (mut world, id) = field();
    let mut history = History::new(1.0).unwrap();
    world.tick(DT).unwrap();
    history.record(&world, 0.0).unwrap();
    world[id].teleport([8.0, 0.0, 0.0]).unwrap();
    world.tick(DT).unwrap();
    history.record(&world, DT).unwrap();
    let past = history.at(&world, 0.4 * DT).unwrap();
    let is_at =
        |x: f64| !past.bones_in_sphere([x, 1.0, 0.0], 1.0, Targets::ALL).unwrap().is_empty();
    assert!(is_at(0.0) && !is_at(3.2));
}
