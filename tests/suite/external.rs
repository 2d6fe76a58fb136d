//! Solids of the game's own: borrowed geometry, things that move, convex shapes, and what is touched.

use approx::assert_abs_diff_eq;
use surefoot::character::Proxy;
use surefoot::collision::{
    Aabb, Convex, ExternalId, Geometry, Mesh, Motion, Owner, Placement, Solid, Track,
};
use surefoot::glam::DVec3;
use surefoot::{Character, CharacterDef};

use crate::humanoids::on_a_floor;
use crate::support::{RATES, assert_error, within};

const ID: ExternalId = ExternalId::from_bits(u64::MAX - 7);

/// One box of the game's.
struct Thing {
    own: Aabb,
    from: Placement,
    to: Placement,
    seconds: f64,
    is_pushable: bool,
}

impl Thing {
    fn new(min: [f64; 3], max: [f64; 3], is_pushable: bool) -> Self {
        let (from, to) = Default::default();
        Self { own: Aabb::new(min, max), from, to, seconds: 0.0, is_pushable }
    }

    fn go(&mut self, to: Placement, seconds: f64) {
        (self.from, self.to, self.seconds) = (self.to, to, seconds);
    }
}

impl Geometry for Thing {
    fn solids(&self, _: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        let solid = Solid::cuboid(self.own).transformed(&self.to.affine()).with_owner(ID);
        visit(&if self.is_pushable { solid.pushable() } else { solid });
    }

    fn is_dynamic(&self) -> bool {
        true
    }

    fn motion(&self, owner: Owner) -> Option<Motion> {
        (owner == Owner::External(ID))
            .then(|| Motion::new(self.from, self.to, self.seconds).unwrap())
    }
}

#[test]
fn a_thing_carries_and_turns_its_rider_who_jumps_off_at_its_speed_and_can_be_saved() {
    let def = CharacterDef::mannequin();
    for hz in RATES {
        let (mut world, hero) = on_a_floor(&def);
        let mut raft = Thing::new([-3.0, 0.0, -3.0], [3.0, 1.0, 3.0], false);
        world[hero].teleport([2.0, 1.0, 0.0]).unwrap();
        world.tick_in(&raft, 0.0).unwrap();
        for tick in 1..=hz as u32 {
            let time = f64::from(tick) / hz;
            raft.go(Placement::turned([0.0, time, 3.0 * time], DVec3::Y * time), 1.0 / hz);
            world.tick_in(&raft, 1.0 / hz).unwrap();
        }
        let due = raft.to.affine().transform_point3(DVec3::new(2.0, 1.001, 0.0));
        assert_abs_diff_eq!(world[hero].position(), due, epsilon = 1e-6);
        assert_abs_diff_eq!(world[hero].facing(), 1.0, epsilon = 1e-6);
        let speed = DVec3::new(0.0, 1.0, 3.0) + DVec3::Y.cross(due - raft.to.translation);
        assert_abs_diff_eq!(world[hero].body().velocity(), speed, epsilon = 1e-6);

        let saved = Character::from_bytes(&world[hero].to_bytes(), [&def]).unwrap();
        assert_eq!(saved.body().ground().unwrap().owner, Owner::External(ID));
        world[hero].jump();
        world.tick_in(&raft, 1.0 / hz).unwrap();
        assert!(!world[hero].body().is_grounded() && world[hero].body().velocity().z > 1.5);
    }
}

/// Puts a thing at each place along X for a tick of 1/64 s. Gives its speed, or `None` for a teleport.
fn speeds(places: &[f64], own_speed: f64) -> Vec<Option<f64>> {
    let mut track = Track::default();
    track.advance(DVec3::ZERO, 0.0, DVec3::ZERO, DVec3::ZERO).unwrap();
    let step = |&x: &f64| {
        track.advance(DVec3::X * x, 1.0 / 64.0, DVec3::X * own_speed, DVec3::ZERO).unwrap();
        let motion = track.motion().unwrap();
        let is_still = motion.interpolated_placement(0.0) == motion.interpolated_placement(1.0);
        assert!(is_still || !track.has_teleported());
        (!track.has_teleported()).then(|| motion.velocity_at(DVec3::ZERO).x)
    };
    places.iter().map(step).collect()
}

#[test]
fn a_track_tells_a_teleport_from_a_nudge_and_from_a_fast_thing() {
    assert_eq!(speeds(&[50.0, 50.0], 0.0), [None, Some(0.0)]);
    assert_eq!(speeds(&[50.0, 0.0, 0.0625], 0.0), [None, None, Some(4.0)]);
    assert_eq!(speeds(&[0.4, 0.4], 0.0), [Some(1.5625), Some(0.0)]);
    assert_eq!(speeds(&[1.0, 2.0, 3.0, 2.0], 0.0), [None, Some(64.0), Some(64.0), Some(-64.0)]);
    assert_eq!(speeds(&[1.0, 2.0, 9.0], 64.0), [Some(64.0), Some(64.0), None]);
}

#[test]
fn a_teleported_turntable_has_no_speed_where_it_was_and_a_bad_place_is_refused() {
    let (mut track, dt) = (Track::default(), 1.0 / 60.0);
    for at in [DVec3::ZERO, DVec3::X * 50.0] {
        track.advance(at, dt, DVec3::ZERO, DVec3::Y).unwrap();
    }
    let motion = track.motion().unwrap();
    assert_eq!(motion.velocity_at(DVec3::Z), DVec3::ZERO);
    assert_error(track.advance(DVec3::NAN, dt, DVec3::ZERO, DVec3::ZERO), &["at"]);
    assert_eq!(track.motion(), Some(motion));

    let half_turn = Placement::turned(DVec3::X * 50.0, DVec3::Y * 3.0);
    track.advance(half_turn, dt, DVec3::ZERO, DVec3::ZERO).unwrap();
    assert!(track.has_teleported());
}

#[test]
fn a_thin_fast_wall_pushes_from_its_leading_side() {
    for hz in RATES {
        let (mut world, hero) = on_a_floor(&CharacterDef::mannequin());
        let mut wall = Thing::new([-2.0, 0.0, -2.0], [-1.95, 2.0, 2.0], false);
        for tick in 1..=hz as u32 {
            wall.go([12.0 * f64::from(tick) / hz, 0.0, 0.0].into(), 1.0 / hz);
            world.tick_in(&wall, 1.0 / hz).unwrap();
        }
        assert!((10.3..10.5).contains(&world[hero].position().x), "{}", world[hero].position());
    }
}

#[test]
fn limbs_keep_off_what_cannot_move_and_the_core_reaches_what_can() {
    for is_pushable in [false, true] {
        let (mut world, hero) = on_a_floor(&CharacterDef::mannequin());
        let thing = Thing::new([-1.0, 0.0, 2.0], [1.0, 2.0, 3.0], is_pushable);
        world[hero].set_crouch(true);
        world[hero].set_wished_velocity([0.0, 1.0]).unwrap();
        (0..240).for_each(|_| world.tick_in(&thing, 1.0 / 60.0).unwrap());
        let gap = 2.0 - world[hero].body().core().max.z;
        assert!(if is_pushable { gap < 0.0011 } else { gap > 0.1 }, "{gap}");
        if is_pushable {
            let force = Proxy::new(75.0, 600.0).unwrap().force(&world[hero], 1.0 / 60.0);
            assert_abs_diff_eq!(force, DVec3::new(0.0, -75.0 * 9.81, 600.0), epsilon = 1e-6);
        }
    }
}

#[test]
fn a_core_eases_out_of_a_pushable_thing() {
    let (mut world, hero) = on_a_floor(&CharacterDef::mannequin());
    let thing = Thing::new([0.05, 0.0, -1.0], [1.0, 1.0, 1.0], true);
    world.tick_in(&thing, 0.1).unwrap();
    assert_abs_diff_eq!(world[hero].position().x, -0.1, epsilon = 1e-6);
    (0..5).for_each(|_| world.tick_in(&thing, 0.1).unwrap());
    assert_abs_diff_eq!(world[hero].position(), DVec3::new(-0.201, 0.001, 0.0), epsilon = 1e-6);
}

#[test]
fn touches_give_each_surface_once_with_its_point_and_the_speed_that_it_took() {
    let (mut world, hero) = on_a_floor(&CharacterDef::mannequin());
    let thing = Thing::new([0.0, 0.0, 1.0], [2.0, 1.0, 3.0], true);
    world[hero].teleport([0.0, 1.25, 0.0]).unwrap();
    within(360, || {
        assert_eq!(world.touches(hero).count(), 0);
        world.tick(1.0 / 360.0).unwrap();
        world[hero].body().is_grounded()
    });
    let [floor] = world.touches(hero).collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((floor.contact.normal, floor.contact.owner), (DVec3::Y, Owner::Level));
    assert_abs_diff_eq!(floor.point, DVec3::ZERO, epsilon = 2e-3);
    assert_abs_diff_eq!(floor.speed, (2.0 * 9.81 * 1.25f64).sqrt(), epsilon = 0.04);

    world[hero].set_wished_velocity([0.0, 2.0]).unwrap();
    within(60, || {
        world.tick_in(&thing, 1.0 / 60.0).unwrap();
        world[hero].body().wall().is_some()
    });
    let [floor, wall] = world.touches_in(&thing, hero).collect::<Vec<_>>()[..] else { panic!() };
    assert_eq!((floor.speed, wall.speed, wall.contact.owner), (0.0, 2.0, Owner::External(ID)));
    assert_abs_diff_eq!(wall.point, DVec3::new(0.125, 0.5, 1.0), epsilon = 2e-3);
}

#[test]
fn a_ceiling_takes_the_speed_of_a_jump() {
    let (mut world, hero) = on_a_floor(&CharacterDef::mannequin());
    let roof =
        Thing::new([-2.0, world[hero].body().core().max.y + 0.25, -2.0], [2.0, 4.0, 2.0], false);
    world[hero].set_vertical_speed(4.0).unwrap();
    within(360, || {
        world.tick_in(&roof, 1.0 / 360.0).unwrap();
        world[hero].body().ceiling().is_some()
    });
    let [roof] = world.touches_in(&roof, hero).collect::<Vec<_>>()[..] else { panic!() };
    assert_abs_diff_eq!(roof.speed, (16.0 - 2.0 * 9.81 * 0.25f64).sqrt(), epsilon = 0.04);
}

#[test]
fn a_convex_shape_is_solid_inside_and_a_dented_one_is_refused() {
    let octahedron = |top: f64| {
        let corners = [
            [4.0, 0.0, 0.0],
            [0.0, 0.0, 4.0],
            [-4.0, 0.0, 0.0],
            [0.0, 0.0, -4.0],
            [0.0, top, 0.0],
            [0.0, -4.0, 0.0],
        ];
        let faces: Vec<[u32; 3]> =
            (0..8).map(|face| [face % 4, (face + 1) % 4, 4 + face / 4]).collect();
        Mesh::new(&corners, &faces).unwrap()
    };
    let convex = Convex::new(octahedron(4.0)).unwrap();
    for (x, is_inside) in [(0.0, true), (2.0, true), (3.0, true), (3.3, false)] {
        let probe = Aabb::around(DVec3::new(x, 0.5, 0.5), DVec3::splat(0.05));
        assert_eq!(convex.overlaps(&probe), is_inside, "{x}");
    }
    let hit = convex.cast_ray(DVec3::new(1.0, 5.0, 0.0), DVec3::Y * -10.0).unwrap();
    assert_abs_diff_eq!(hit.fraction, 0.2, epsilon = 1e-9);
    assert_error(Convex::new(octahedron(-1.0)), &["not convex"]);
}
