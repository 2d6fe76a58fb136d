//! Characters among Avian's own bodies.

mod motion;
mod solids;

use avian3d::collision::collider::contact_query;
use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::{self, World as OwnWorld, collision::Blocks};
use bevy_surefoot::{ProxyOf, SurefootAvianPlugin, collider_of};

use super::{TICK, plugins, simulation, spawn_mannequin, start};

struct Game {
    app: App,
    hero: Entity,
}

impl Game {
    fn new(at: Vec3, scene: impl FnOnce(&mut World)) -> Self {
        let mut app = plugins(App::new(), AssetPlugin::default());
        app.add_plugins((PhysicsPlugins::default(), SurefootAvianPlugin::default()));
        let mut app = start(app);
        scene(app.world_mut());
        app.update();
        let hero = spawn_mannequin(&mut app, at);
        Self { app, hero }
    }

    fn hero(&self) -> &surefoot::Character {
        simulation(&self.app).character(self.hero).unwrap()
    }

    fn input(&mut self) -> Mut<'_, CharacterInput> {
        self.app.world_mut().get_mut(self.hero).unwrap()
    }

    fn place_of(&self, body: Entity) -> Isometry3d {
        let body = self.app.world().entity(body);
        Isometry3d::new(body.get::<Position>().unwrap().0, body.get::<Rotation>().unwrap().0)
    }

    fn position(&self) -> Vec3 {
        self.hero().position().as_vec3().to_array().into()
    }

    /// Returns what `watch` saw after each tick. The core is never inside a static collider.
    fn watch<T>(&mut self, seconds: f32, mut watch: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let tick = |_| {
            self.app.update();
            let core = self.hero().body().core();
            let [center, size] =
                [core.center(), core.size()].map(|it| Vec3::from(it.as_vec3().to_array()));
            let (core, world) = (Collider::from(Cuboid::from_size(size)), self.app.world_mut());
            let mut all = world
                .query_filtered::<(&RigidBody, &Collider, &Position, &Rotation), Without<Sensor>>();
            for (_, fixed, at, turn) in all.iter(world).filter(|it| it.0.is_static()) {
                let is_inside = contact_query::intersection_test(
                    &core,
                    center,
                    Quat::IDENTITY,
                    fixed,
                    *at,
                    *turn,
                );
                assert_eq!(is_inside, Ok(false), "at {center}");
            }
            watch(self)
        };
        (0..(seconds / TICK.as_secs_f32()).round() as u32).map(tick).collect()
    }

    fn run(&mut self, seconds: f32) -> Vec3 {
        self.watch(seconds, |_| ());
        self.position()
    }
}

fn add(
    world: &mut World,
    body: RigidBody,
    size: [f32; 3],
    at: [f32; 3],
    more: impl Bundle,
) -> Entity {
    let collider = Collider::from(Cuboid::from_size(size.into()));
    world.spawn((body, collider, Transform::from_translation(at.into()))).insert(more).id()
}

fn floor(world: &mut World) {
    add(world, RigidBody::Static, [100.0, 1.0, 100.0], [0.0, -0.5, 0.0], ());
}

fn before_a_crate(mass: f32) -> (Game, Entity) {
    let mut pushed = None;
    let game = Game::new(Vec3::ZERO, |world| {
        floor(world);
        pushed =
            Some(add(world, RigidBody::Dynamic, [1.0; 3], [0.0, 0.5, 1.5], ColliderDensity(mass)));
    });
    (game, pushed.unwrap())
}

#[test]
fn it_pushes_a_light_crate_at_a_steady_speed_and_cannot_move_a_heavy_one() {
    for speed in [0.6, 1.4, 4.0] {
        let (mut game, pushed) = before_a_crate(20.0);
        game.input().velocity = Vec3::Z * speed;
        game.run(2.5);
        let places =
            game.watch(2.0, |game| [game.place_of(pushed).translation.z, game.position().z]);
        for who in 0..2 {
            let speeds: Vec<f32> = places
                .windows(2)
                .map(|it| (it[1][who] - it[0][who]) / TICK.as_secs_f32())
                .collect();
            let is_steady = speeds.windows(2).all(|it| (it[1] / it[0] - 1.0).abs() < 0.1);
            assert!(is_steady && speeds[0] > 0.8 * speed, "{speed} m/s: {speeds:.2?}");
        }
    }
    let (mut game, pushed) = before_a_crate(2000.0);
    game.input().velocity = Vec3::Z * 1.4;
    game.run(4.0);
    assert!(game.place_of(pushed).translation.z < 1.505, "{:?}", game.place_of(pushed));
    assert_eq!(collider_of(game.hero().body().wall().unwrap().owner), Some(pushed));
}

#[test]
fn it_tips_a_seesaw_and_walks_over_it() {
    let mut plank = None;
    let mut game = Game::new(Vec3::Z * -4.0, |world| {
        floor(world);
        let lean = Transform::from_xyz(0.0, 0.5, 0.0).with_rotation(Quat::from_rotation_x(-0.15));
        let body = add(
            world,
            RigidBody::Dynamic,
            [1.4, 0.1, 6.0],
            [0.0; 3],
            (lean, ColliderDensity(50.0)),
        );
        let pivot = world.spawn((RigidBody::Static, Transform::from_xyz(0.0, 0.5, 0.0))).id();
        world.spawn(RevoluteJoint::new(pivot, body).with_hinge_axis(Vec3::X));
        plank = Some(body);
    });
    let far_end = |game: &Game| game.place_of(plank.unwrap()).transform_point(Vec3::Z * 3.0).y;
    game.input().velocity = Vec3::Z * 1.2;
    let early = game.run(2.5);
    assert!(far_end(&game) > 0.85 && early.y > 0.3, "{early}, {}", far_end(&game));
    let grounded = game.watch(3.0, |game| game.hero().body().is_grounded());
    assert!(far_end(&game) < 0.15 && grounded.iter().all(|&it| it), "{}", far_end(&game));
}

#[test]
fn it_rides_a_swinging_platform_whose_collider_is_a_child() {
    let mut swing = None;
    let mut game = Game::new(Vec3::Y * 0.1, |world| {
        let deck = (
            Collider::cuboid(3.0, 0.2, 3.0),
            ColliderDensity(280.0),
            Transform::from_xyz(0.0, -6.0, 0.0),
        );
        let high = Transform::from_xyz(0.0, 6.0, 0.0);
        let body = world.spawn((RigidBody::Dynamic, SleepingDisabled, high, children![deck])).id();
        let hook = world.spawn((RigidBody::Static, high)).id();
        world.spawn(RevoluteJoint::new(hook, body).with_hinge_axis(Vec3::X));
        swing = Some(body);
    });
    game.run(0.2);
    let push = (LinearVelocity(Vec3::Z * 2.5), AngularVelocity(Vec3::X * -2.5 / 6.0));
    game.app.world_mut().entity_mut(swing.unwrap()).insert(push);
    let reach = game.watch(10.0, |game| {
        let aboard = game.place_of(swing.unwrap()).inverse_transform_point(game.position());
        assert!(game.hero().body().is_grounded() && aboard.z.abs() < 0.12, "{aboard}");
        game.position().z
    });
    assert!(reach.iter().any(|&z| z > 1.3) && reach.iter().any(|&z| z < -1.3));
}

#[test]
fn a_boulder_knocks_it_and_a_ball_bounces_off() {
    let throw = |radius: f32, mass: f32| {
        let mut game = Game::new(Vec3::ZERO, floor);
        game.run(0.1);
        let ball =
            (RigidBody::Dynamic, Collider::sphere(radius), Mass(mass), Restitution::new(0.8));
        let flight =
            (Transform::from_xyz(0.0, 1.0, 2.0), LinearVelocity(Vec3::Z * -5.0), GravityScale(0.0));
        let ball = game.app.world_mut().spawn((ball, flight)).id();
        (game.run(0.8).z, game.app.world().get::<LinearVelocity>(ball).unwrap().z)
    };
    let ((knocked, boulder), (nudged, ball)) = (throw(0.6, 2000.0), throw(0.12, 0.5));
    assert!(knocked < -2.0 && boulder < -4.0, "{knocked} {boulder}");
    assert!(nudged.abs() < 0.1 && ball > 1.0, "{nudged} {ball}");
}

#[test]
fn a_sensor_senses_its_body_which_goes_when_it_does() {
    let mut sensor = None;
    let mut game = Game::new(Vec3::ZERO, |world| {
        floor(world);
        let senses = (Sensor, CollidingEntities::default());
        sensor = Some(add(world, RigidBody::Static, [6.0, 1.0, 0.2], [0.0, 1.0, 2.0], senses));
    });
    game.input().velocity = Vec3::Z * 4.0;
    let sensed = game.watch(1.0, |game| {
        let inside = game.app.world().get::<CollidingEntities>(sensor.unwrap()).unwrap();
        inside.iter().find_map(|&body| game.app.world().get(body).map(ProxyOf::character))
    });
    assert!(sensed.contains(&Some(game.hero)) && game.position().z > 3.0);
    let world = game.app.world_mut();
    world.despawn(game.hero);
    assert_eq!(world.query::<&ProxyOf>().iter(world).count(), 0);
}

#[test]
fn the_tunnel_gives_the_same_path_as_in_a_level_of_blocks() {
    let mut blocks = Blocks::new(0.25).unwrap();
    let mut game = Game::new(Vec3::ZERO, |world| {
        for (min, max) in
            [([-1.5, -0.25, -1.25], [1.5, 0.0, 10.25]), ([-1.5, 1.25, 2.75], [1.5, 2.25, 5.75])]
        {
            blocks.fill(min.map(f64::from), max.map(f64::from)).unwrap();
            let (min, max) = (Vec3::from(min), Vec3::from(max));
            add(world, RigidBody::Static, (max - min).into(), min.midpoint(max).into(), ());
        }
    });
    game.run(0.5);
    let mut own = OwnWorld::new(blocks);
    let twin = own.spawn_from(game.hero());
    for (seconds, speed, crouch) in
        [(2.8, 1.25, false), (0.9, 0.0, true), (2.0, 1.0, true), (3.5, 1.0, false)]
    {
        game.input().velocity = Vec3::Z * speed;
        game.input().crouch = crouch;
        own[twin].set_wished_velocity([0.0, speed.into()]).unwrap();
        own[twin].set_crouch(crouch);
        game.watch(seconds, |game| {
            own.tick(TICK.as_secs_f64()).unwrap();
            assert!(game.hero().position().distance(own[twin].position()) < 1e-9);
        });
    }
    assert!(game.position().z > 6.5);
}

#[test]
fn a_follower_goes_round_a_static_collider() {
    let mut game = Game::new(Vec3::ZERO, |world| {
        for (size, at) in
            [([20.0, 1.0, 20.0], [0.0, -0.5, 0.0]), ([6.0, 3.0, 0.5], [0.0, 1.5, 3.0])]
        {
            let collider = Collider::from(Cuboid::from_size(size.into()));
            world.spawn((RigidBody::Static, collider, Transform::from_translation(at.into())));
        }
    });
    let goal = Vec3::new(0.0, 0.0, 6.0);
    game.app.world_mut().entity_mut(game.hero).insert(Follower::to(goal));
    game.watch(10.0, |_| ());
    assert!(game.position().distance(goal) < 0.05, "{}", game.position());
}
