//! Characters among Rapier's own bodies.

mod motion;
mod shapes;
mod solids;

use rapier3d::parry::query;
use rapier3d::prelude::*;
use surefoot::character::Proxy;
use surefoot::collision::{Aabb, Blocks, CollisionFilter, Layers};
use surefoot::glam::DVec3;
use surefoot::route::{Follower, Navigator, Status};
use surefoot::{Character, CharacterDef, CharacterId, EventKind, World};
use surefoot_rapier::{Link, Scene, collider_of};

const RATES: [f32; 3] = [30.0, 60.0, 144.0];

struct Game {
    physics: PhysicsWorld,
    world: World,
    link: Link,
    hero: CharacterId,
}

impl Game {
    fn without_floor(hz: f32, at: [f64; 3]) -> Self {
        let (mut physics, mut world) = (PhysicsWorld::new(), <World>::default());
        physics.integration_parameters.dt = 1.0 / hz;
        let hero = world.spawn(&CharacterDef::mannequin(), at).unwrap();
        Self { physics, world, link: Link::default(), hero }
    }

    fn new(hz: f32, at: [f64; 3]) -> Self {
        let mut game = Self::without_floor(hz, at);
        game.fix(ColliderBuilder::cuboid(50.0, 0.5, 50.0), [0.0, -0.5, 0.0]);
        game
    }

    fn fix(&mut self, collider: ColliderBuilder, at: [f32; 3]) -> ColliderHandle {
        self.physics.insert_collider(collider.translation(at.into()), None)
    }

    fn add(&mut self, collider: ColliderBuilder, at: [f32; 3]) -> RigidBodyHandle {
        self.physics.insert(RigidBodyBuilder::dynamic().translation(at.into()), collider).0
    }

    fn hero(&mut self) -> &mut Character {
        &mut self.world[self.hero]
    }

    fn core(&self) -> (Cuboid, Pose) {
        let core = self.world[self.hero].body().core();
        (Cuboid::new(core.size().as_vec3() / 2.0), Pose::from_translation(core.center().as_vec3()))
    }

    fn walk(&mut self, velocity: [f64; 2]) {
        self.hero().set_wished_velocity(velocity).unwrap();
    }

    /// Returns what `watch` saw after each tick. The core is never inside a fixed collider.
    fn watch<T>(&mut self, seconds: f32, mut watch: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let ticks = (seconds / self.physics.integration_parameters.dt).round() as usize;
        let tick = |_| {
            self.physics.step();
            self.link.tick(&mut self.world, &mut self.physics).unwrap();
            let (shape, pose) = self.core();
            let is_solid = |it: &Collider| {
                it.parent().is_none()
                    && !it.is_sensor()
                    && it.collision_groups() == InteractionGroups::all()
            };
            for (_, fixed) in self.physics.colliders.iter().filter(|entry| is_solid(entry.1)) {
                assert!(
                    !is_inside(&shape, &pose, fixed),
                    "{pose:?} is in a {:?}",
                    fixed.shape().shape_type()
                );
            }
            watch(self)
        };
        (0..ticks).map(tick).collect()
    }

    fn run(&mut self, seconds: f32) -> DVec3 {
        self.watch(seconds, |_| ());
        self.hero().position()
    }
}

fn is_inside(core: &Cuboid, pose: &Pose, collider: &Collider) -> bool {
    let meets = |shape: &dyn Shape| {
        query::intersection_test(pose, core, collider.position(), shape).unwrap().intersecting
    };
    match collider.shape().as_heightfield() {
        Some(field) => field.triangles().any(|triangle| meets(&triangle)),
        None => meets(collider.shape()),
    }
}

fn crate_of(mass: f32) -> ColliderBuilder {
    ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(mass)
}

#[test]
fn it_pushes_a_light_crate_at_a_steady_speed() {
    for (hz, speed) in RATES.into_iter().flat_map(|hz| [(hz, 0.6), (hz, 1.4), (hz, 4.0)]) {
        let mut game = Game::new(hz, [0.0; 3]);
        let pushed = game.add(crate_of(20.0), [0.0, 0.5, 1.5]);
        game.walk([0.0, speed]);
        game.run(2.5);
        let places = game.watch(2.0, |game| {
            [game.physics.bodies[pushed].translation().z.into(), game.hero().position().z]
        });
        for who in 0..2 {
            let speeds: Vec<f64> =
                places.windows(2).map(|it| (it[1][who] - it[0][who]) * f64::from(hz)).collect();
            let is_steady = speeds.windows(2).all(|it| (it[1] / it[0] - 1.0).abs() < 0.1);
            assert!(is_steady && speeds[0] > 0.8 * speed, "{speed} m/s at {hz} Hz: {speeds:.2?}");
        }
    }
}

#[test]
fn it_moves_what_its_force_can_and_nothing_heavier() {
    for hz in RATES {
        for (mass, force, moves) in [
            (2000.0, 600.0, false),
            (150.0, 600.0, false),
            (90.0, 600.0, true),
            (150.0, 1200.0, true),
        ] {
            let mut game = Game::new(hz, [0.0; 3]);
            let pushed =
                game.add(ColliderBuilder::cuboid(1.0, 0.5, 1.0).mass(mass), [0.0, 0.5, 2.0]);
            game.link.set_proxy(game.hero, Proxy::new(75.0, force).unwrap());
            game.walk([0.0, 1.4]);
            game.run(4.0);
            let moved = game.physics.bodies[pushed].translation().z - 2.0;
            // The first blow gives the two one speed, which friction then takes away.
            let (speed, drag) = (1.4 * 75.0 / (75.0 + mass), 0.5 * mass * 9.81 - force as f32);
            let most = 0.005 + 1.1 * (75.0 + mass) * speed * speed / (2.0 * drag);
            assert!(
                if moves { moved > 1.0 } else { moved < most },
                "{mass} kg at {hz} Hz: {moved}"
            );
        }
    }
}

#[test]
fn it_rolls_a_heavy_ball_and_runs_through_a_light_one() {
    for (radius, mass, least) in [(0.6, 100.0, 5.0), (0.25, 0.5, 15.0)] {
        let mut game = Game::new(60.0, [0.0; 3]);
        let ball = game.add(ColliderBuilder::ball(radius).mass(mass), [0.0, radius, 2.0]);
        game.walk([0.0, 4.0]);
        assert!(
            game.run(4.0).z > least && game.physics.bodies[ball].translation().z > 5.0,
            "{mass} kg"
        );
    }
}

#[test]
fn it_tips_a_seesaw_and_walks_over_it() {
    for hz in RATES {
        let mut game = Game::new(hz, [0.0, 0.0, -4.0]);
        let plank =
            RigidBodyBuilder::dynamic().translation(Vector::Y * 0.5).rotation(Vector::X * -0.15);
        let plank =
            game.physics.insert(plank, ColliderBuilder::cuboid(0.7, 0.05, 3.0).mass(40.0)).0;
        let pivot =
            game.physics.insert_body(RigidBodyBuilder::fixed().translation(Vector::Y * 0.5));
        game.physics.insert_impulse_joint(pivot, plank, RevoluteJointBuilder::new(Vector::X));
        let far_end = |game: &Game| (game.physics.bodies[plank].position() * (Vector::Z * 3.0)).y;
        game.walk([0.0, 1.2]);
        let early = game.run(2.5);
        assert!(far_end(&game) > 0.85 && early.y > 0.3, "{hz} Hz: {early}, {}", far_end(&game));
        let grounded = game.watch(3.0, |game| game.hero().body().is_grounded());
        assert!(
            far_end(&game) < 0.15 && grounded.iter().all(|&it| it),
            "{hz} Hz: {}",
            far_end(&game)
        );
        assert!(game.run(1.5).z > 4.0);
    }
}

#[test]
fn it_weighs_what_its_proxy_does() {
    for hz in RATES {
        let mut game = Game::without_floor(hz, [0.0, 0.1, 0.0]);
        let pan = RigidBodyBuilder::dynamic()
            .lock_rotations()
            .gravity_scale(0.0)
            .linear_damping(8.0)
            .can_sleep(false);
        let pan = game.physics.insert(pan, ColliderBuilder::cuboid(1.0, 0.1, 1.0).mass(50.0)).0;
        game.watch(5.0, |game| {
            let pan = &mut game.physics.bodies[pan];
            pan.reset_forces(true);
            pan.add_force(pan.translation() * -3000.0, true);
        });
        let kilograms = game.physics.bodies[pan].translation().y * -3000.0 / 9.81;
        assert!((kilograms - 75.0).abs() < 4.0, "{kilograms} kg at {hz} Hz");
    }
}

#[test]
fn it_rides_a_swinging_platform() {
    for hz in RATES {
        let mut game = Game::without_floor(hz, [0.0, 0.1, 0.0]);
        let swing = game.add(ColliderBuilder::cuboid(1.5, 0.1, 1.5).mass(500.0), [0.0; 3]);
        let hook = game.physics.insert_body(RigidBodyBuilder::fixed().translation(Vector::Y * 6.0));
        let hinge = RevoluteJointBuilder::new(Vector::X).local_anchor2(Vector::Y * 6.0);
        game.physics.insert_impulse_joint(hook, swing, hinge);
        game.run(0.2);
        game.physics.bodies[swing].set_linvel(Vector::Z * 2.5, true);
        let reach = game.watch(10.0, |game| {
            let at = game.hero().position().as_vec3();
            let aboard = game.physics.bodies[swing].position().inverse() * at;
            assert!(game.hero().body().is_grounded() && aboard.z.abs() < 0.1, "{hz} Hz: {aboard}");
            at.z
        });
        assert!(reach.iter().any(|&z| z > 1.3) && reach.iter().any(|&z| z < -1.3), "{hz} Hz");
    }
}

#[test]
fn a_kinematic_body_carries_turns_and_pushes() {
    for hz in RATES {
        let mut game = Game::without_floor(hz, [2.0, 0.1, 0.0]);
        let table = game
            .physics
            .insert(
                RigidBodyBuilder::kinematic_velocity_based(),
                ColliderBuilder::cylinder(0.1, 3.0),
            )
            .0;
        game.run(0.5);
        game.physics.bodies[table].set_linvel(Vector::Y, true);
        game.physics.bodies[table].set_angvel(Vector::Y * std::f32::consts::FRAC_PI_4, true);
        let end = game.run(2.0);
        assert!(end.distance(DVec3::new(0.0, 2.1, -2.0)) < 0.02, "{hz} Hz: {end}");
        assert!((game.hero().facing() - std::f64::consts::FRAC_PI_2).abs() < 0.01);

        let mut game = Game::new(hz, [0.0; 3]);
        let wall = RigidBodyBuilder::kinematic_velocity_based()
            .translation(Vector::new(-2.0, 1.0, 0.0))
            .linvel(Vector::X * 3.0);
        game.physics.insert(wall, ColliderBuilder::cuboid(0.1, 1.0, 2.0));
        let end = game.run(2.0);
        assert!((4.35..4.5).contains(&end.x) && end.y < 0.01, "{hz} Hz: {end}");
    }
}

#[test]
fn a_boulder_knocks_it_and_goes_on_and_a_ball_bounces_off() {
    for hz in RATES {
        let throw = |collider: ColliderBuilder| {
            let mut game = Game::new(hz, [0.0; 3]);
            let thrown = RigidBodyBuilder::dynamic()
                .translation(Vector::new(0.0, 1.0, 2.0))
                .linvel(Vector::Z * -5.0);
            let thrown = game.physics.insert(thrown.gravity_scale(0.0), collider).0;
            (game.run(0.8).z, game.physics.bodies[thrown].linvel().z)
        };
        let (hero, boulder) = throw(ColliderBuilder::ball(0.6).mass(2000.0));
        assert!(hero < -2.0 && boulder < -4.0, "{hz} Hz: {hero} {boulder}");
        let (hero, ball) = throw(ColliderBuilder::ball(0.12).mass(0.5).restitution(0.8));
        assert!(hero.abs() < 0.1 && ball > 1.0, "{hz} Hz: {hero} {ball}");
    }
}

#[test]
fn a_crate_that_pins_it_to_a_wall_or_falls_on_it_puts_it_nowhere_else() {
    let mut game = Game::new(60.0, [0.0; 3]);
    game.fix(ColliderBuilder::cuboid(5.0, 2.0, 0.05), [0.0, 2.0, -1.0]);
    let ram = game.add(crate_of(2000.0).friction(0.0), [0.0, 0.5, 2.0]);
    game.physics.bodies[ram].set_linvel(Vector::Z * -8.0, true);
    game.add(crate_of(200.0), [0.0, 8.0, -0.4]);
    game.watch(3.0, |game| {
        let body = game.hero().body();
        assert!(
            !body.is_stuck() && body.position().z > -1.0 && body.position().y < 0.05,
            "{}",
            body.position()
        );
    });
}

fn shapes() -> Vec<ColliderBuilder> {
    let corners: Vec<Vector> = (0..20)
        .map(|at| {
            Vector::new(
                (at as f32 * 2.4).sin(),
                (at % 5) as f32 / 2.0 - 1.0,
                (at as f32 * 2.4).cos(),
            )
        })
        .collect();
    let (vertices, triangles) = Ball::new(1.0).to_trimesh(10, 6);
    let cells =
        (0..512).map(|at| IVector::new(at % 8, at / 8 % 8, at / 64) - 4).collect::<Vec<_>>();
    let heights = (0..25).map(|at| if at == 12 { 1.0 } else { -0.99 }).collect();
    let part = |x| (Pose::new(Vector::X * x, Vector::Y * 0.3), SharedShape::capsule_y(0.5, 0.5));
    vec![
        ColliderBuilder::cuboid(1.0, 1.0, 1.0).rotation(Vector::Y * 0.4),
        ColliderBuilder::round_cuboid(0.8, 0.8, 0.8, 0.2),
        ColliderBuilder::ball(1.0),
        ColliderBuilder::capsule_x(1.0, 1.0),
        ColliderBuilder::cylinder(1.0, 1.0),
        ColliderBuilder::cone(1.0, 1.0),
        ColliderBuilder::convex_hull(&corners).unwrap(),
        ColliderBuilder::trimesh(vertices, triangles).unwrap(),
        ColliderBuilder::voxels(Vector::splat(0.25), &cells),
        ColliderBuilder::heightfield(Array2::new(5, 5, heights), Vector::new(4.0, 1.0, 4.0)),
        ColliderBuilder::compound(vec![part(-0.3), part(0.3)]),
    ]
}

#[test]
fn each_shape_stops_it_from_the_side_and_holds_it_from_above() {
    for shape in shapes() {
        let kind = shape.shape.shape_type();
        let mut game = Game::new(60.0, [0.0, 3.0, 0.0]);
        let collider = game.fix(shape, [0.0, 1.0, 0.0]);
        assert!(game.run(1.0).y > 1.5, "{kind:?}");
        let ((core, pose), fixed) = (game.core(), &game.physics.colliders[collider]);
        let lowered = Pose::from_translation(pose.translation - Vector::Y * 0.025);
        assert!(is_inside(&core, &lowered, fixed), "it floats over the {kind:?}");
        assert_eq!(collider_of(game.hero().body().ground().unwrap().owner), Some(collider));

        for turn in 0..8 {
            let way = surefoot::glam::DVec2::from_angle(f64::from(turn) * 0.8);
            game.hero().teleport([way.x * -3.5, 0.05, way.y * -3.5]).unwrap();
            game.walk((way * 4.0).into());
            let walls = game.watch(1.2, |game| {
                game.hero().body().wall().and_then(|wall| collider_of(wall.owner))
            });
            assert!(walls.contains(&Some(collider)), "{kind:?} from {way}");
        }
    }
}

#[test]
fn one_that_is_put_inside_a_solid_shape_comes_out_and_a_half_space_is_a_floor() {
    let mut game = Game::without_floor(60.0, [0.0, 0.3, 0.0]);
    game.fix(ColliderBuilder::ball(2.0), [0.0; 3]);
    assert!(game.run(0.1).y > 1.99);

    let mut game = Game::without_floor(60.0, [0.0, 1.0, 0.0]);
    game.fix(
        ColliderBuilder::new(SharedShape::halfspace(Vector::new(0.0, 1.0, -0.2).normalize())),
        [0.0; 3],
    );
    game.walk([0.0, 4.0]);
    let end = game.run(5.0);
    assert!((end.y - 0.2 * (end.z + 0.25)).abs() < 0.01 && end.z > 18.0, "{end}");
}

#[test]
fn sensors_sense_it_and_groups_choose_what_stops_it() {
    let gate = |groups: InteractionGroups, layers: Layers, filter: Group| {
        let mut game = Game::new(60.0, [0.0; 3]);
        game.fix(ColliderBuilder::cuboid(3.0, 2.0, 0.1).collision_groups(groups), [0.0, 2.0, 2.0]);
        game.hero().set_collision_filter(CollisionFilter::new(layers, Layers::ALL));
        game.link.set_filter(filter);
        game.walk([0.0, 4.0]);
        game.run(1.0).z > 3.0
    };
    let (all, first, second) =
        (InteractionGroups::all(), Layers::from_bits(1), Layers::from_bits(2));
    assert!(gate(all.with_filter(Group::GROUP_2), first, Group::ALL));
    assert!(!gate(all.with_filter(Group::GROUP_2), second, Group::ALL));
    assert!(gate(all.with_memberships(Group::GROUP_3), first, !Group::GROUP_3));
    assert!(!gate(all.with_memberships(Group::GROUP_3), first, Group::ALL));

    let mut game = Game::new(60.0, [0.0; 3]);
    let sensor = game.fix(ColliderBuilder::cuboid(3.0, 0.5, 0.1).sensor(true), [0.0, 1.0, 2.0]);
    game.walk([0.0, 4.0]);
    let sensed = game.watch(1.0, |game| {
        let mut pairs =
            game.physics.narrow_phase.intersection_pairs_with(sensor).filter(|pair| pair.2);
        pairs.find_map(|pair| game.link.character_of(pair.0).or(game.link.character_of(pair.1)))
    });
    assert!(sensed.contains(&Some(game.hero)) && game.hero().position().z > 3.0);
}

#[test]
fn the_tunnel_gives_the_same_path_as_in_a_level_of_blocks() {
    let boxes = [
        Aabb::new([-1.5, -0.25, -1.25], [1.5, 0.0, 10.25]),
        Aabb::new([-1.5, 1.25, 2.75], [1.5, 2.25, 5.75]),
        Aabb::new([-1.5, 0.0, 2.75], [-1.0, 1.25, 5.75]),
        Aabb::new([1.0, 0.0, 2.75], [1.5, 1.25, 5.75]),
    ];
    let (mut game, mut blocks) = (Game::without_floor(60.0, [0.0; 3]), Blocks::new(0.25).unwrap());
    for part in boxes {
        let [x, y, z] = (part.size() / 2.0).as_vec3().into();
        game.fix(ColliderBuilder::cuboid(x, y, z), part.center().as_vec3().into());
        blocks.fill(part.min, part.max).unwrap();
    }
    let mut own = World::new(blocks);
    let twin = own.spawn(&CharacterDef::mannequin(), [0.0; 3]).unwrap();
    let mut blocked = 0;
    for (seconds, speed, crouch) in
        [(2.8, 1.3, false), (0.9, 0.0, true), (2.0, 1.0, true), (3.5, 1.0, false)]
    {
        for character in [game.hero(), &mut own[twin]] {
            character.set_wished_velocity([0.0, speed]).unwrap();
            character.set_crouch(crouch);
        }
        game.watch(seconds, |game| {
            own.tick(game.physics.integration_parameters.dt.into()).unwrap();
            assert!(game.hero().position().distance(own[twin].position()) < 1e-9);
            assert_eq!(game.hero().events(), own[twin].events());
            blocked += game
                .hero()
                .events()
                .iter()
                .filter(|it| it.kind() == EventKind::StanceBlocked)
                .count();
        });
    }
    assert!(blocked == 1 && game.hero().position().z > 6.5);
}

#[test]
fn its_touches_name_the_crate_and_its_body_goes_when_it_does() {
    let mut game = Game::new(60.0, [0.0; 3]);
    let pushed = game.add(crate_of(2000.0), [0.0, 0.5, 1.5]);
    game.walk([0.0, 1.4]);
    game.run(1.5);
    let collider = game.physics.bodies[pushed].colliders()[0];
    let scene = Scene::from(&mut game.physics);
    let mut touches = game.world.touches_in(&game.link.geometry(&scene), game.hero);
    let touch = touches.find(|touch| collider_of(touch.contact.owner) == Some(collider)).unwrap();
    assert!(
        touch.point.distance(DVec3::new(0.0, 0.5, 1.0)) < 0.02 && touch.speed > 0.4,
        "{touch:?}"
    );

    let body = game.link.body_of(game.hero).unwrap();
    game.world.despawn(game.hero);
    game.link.tick(&mut game.world, &mut game.physics).unwrap();
    assert!(!game.physics.bodies[body].is_enabled());
    game.hero = game.world.spawn(&CharacterDef::mannequin(), [5.0, 0.0, 0.0]).unwrap();
    game.run(0.1);
    assert!(game.link.body_of(game.hero) == Some(body) && game.physics.bodies[body].is_enabled());
}

#[test]
fn the_scene_is_as_it_was_without_the_links_bodies_and_they_are_made_again() {
    let mut game = Game::new(60.0, [0.0; 3]);
    let def = CharacterDef::mannequin();
    let others = [2.0, 4.0, 6.0].map(|x| game.world.spawn(&def, [x, 0.0, 0.0]).unwrap());
    game.run(0.1);
    assert!(others.into_iter().all(|id| game.world.despawn(id)));
    game.run(0.1);
    assert_eq!(game.link.bodies().count(), 4);
    for body in game.link.bodies() {
        game.physics.remove_body(body).unwrap();
    }
    assert_eq!((game.physics.bodies.len(), game.physics.colliders.len()), (0, 1));
    game.run(0.1);
    assert!(game.link.bodies().eq(game.link.body_of(game.hero)));
    assert_eq!(game.physics.bodies.len(), 1);
}

#[test]
fn a_follower_goes_round_a_fixed_collider_and_under_another() {
    let mut game = Game::new(60.0, [0.0; 3]);
    game.fix(ColliderBuilder::cuboid(3.0, 1.5, 0.25), [0.0, 1.5, 3.0]);
    game.fix(ColliderBuilder::cuboid(60.0, 1.0, 0.5), [0.0, 2.25, 5.0]);
    let (mut navigator, goal) = (Navigator::new(game.hero().def()), DVec3::new(0.0, 0.0, 8.0));
    let mut follower = Follower::new(goal);
    game.watch(12.0, |Game { physics, world, link, hero }| {
        let scene = Scene::from(physics);
        let input =
            follower.steer_in(&mut navigator, world, &link.geometry(&scene), *hero, 1.0 / 60.0);
        world[*hero].apply(&input).unwrap();
    });
    assert!(follower.status() == Status::Arrived && game.hero().position().distance(goal) < 0.05);
}
