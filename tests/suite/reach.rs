//! Limb push on a bare body, whose reach is exactly known.

use approx::assert_abs_diff_eq;
use surefoot::body::{Body, BodyEvent, BodyInput, BodySettings, Outline};
use surefoot::collision::Geometry;

use crate::support::{Kind, Site};

/// Returns how many squeezes began.
fn step(body: &mut Body, level: &impl Geometry, wish: f64, reach: f64) -> usize {
    let mut input = BodyInput::moving([wish, 0.0]);
    input.limbs = Some(Outline::of_box([-reach, -0.1], [reach, 0.1]).unwrap());
    let events = body.step(level, &input, 1.0 / 60.0).unwrap();
    events.iter().filter(|&&event| event == BodyEvent::Squeezed).count()
}

#[test]
fn in_the_air_limbs_hold_only_if_they_are_set_to() {
    let world = crate::movement::wall_at_x(Kind::Blocks).build();
    for (in_air, gap) in [(false, 0.25), (true, 0.6)] {
        let mut settings = BodySettings::default();
        settings.limb_push_in_air = in_air;
        let mut body = Body::new(settings, [0.0, 7.0, 0.0]).unwrap();
        (0..45).for_each(|_| _ = step(&mut body, world.level(), 3.0, 0.6));
        assert!(!body.is_grounded());
        assert_abs_diff_eq!(body.position().x, 1.0 - gap, epsilon = 0.002);
    }
}

#[test]
fn a_corridor_of_just_the_limbs_width_squeezes_once() {
    let site = Site::floor(Kind::Blocks).with([-2.0, 0.0, -5.0], [-0.5, 3.0, 5.0]);
    let world = site.with([0.5, 0.0, -5.0], [2.0, 3.0, 5.0]).build();
    let mut body = Body::new(BodySettings::default(), [0.0; 3]).unwrap();
    let reaches = [0.51, 0.5].repeat(10).into_iter();
    assert_eq!(reaches.map(|reach| step(&mut body, world.level(), 0.0, reach)).sum::<usize>(), 1);
    step(&mut body, world.level(), 0.0, 0.45);
    assert!(!body.is_squeezed());
}
