//! A client's replay of its own character.

use std::collections::VecDeque;

use surefoot::body::Stance;
use surefoot::collision::{Level, Mesh, Mover, MoverId, Object};
use surefoot::glam::{DVec2, DVec3};
use surefoot::net::{PlayerInput, PlayerRules, Prediction, ServerState, StateReader, StateWriter};
use surefoot::scenario::{Loader, PLAYGROUND};
use surefoot::{CharacterId, World};

use super::{DT, field, walk};
use crate::support::{character, corpus, rounds};

/// Ticks from the server's making a tick to the client's hearing of it.
const LAG: usize = 10;

/// Both make the same tick at once, and the client hears of it late.
struct Pair {
    server: World,
    client: World,
    id: CharacterId,
    tick: u32,
    prediction: Prediction,
    ends: (StateWriter, StateReader),
    in_flight: VecDeque<ServerState>,
    corrections: Vec<f64>,
}

impl Pair {
    fn new(world: World, id: CharacterId) -> Self {
        let def = world[id].def().clone();
        Self {
            client: world.clone(),
            server: world,
            id,
            tick: 0,
            prediction: Prediction::new(id, PlayerRules::new(&def), DT).unwrap(),
            ends: (StateWriter::new(&def), StateReader::new(&def)),
            in_flight: VecDeque::new(),
            corrections: Vec::new(),
        }
    }

    fn tick(&mut self, input: PlayerInput) {
        if self.in_flight.len() == LAG {
            let state = self.in_flight.pop_front().unwrap();
            self.corrections.extend(self.prediction.reconcile(&mut self.client, &state).unwrap());
        }
        self.tick += 1;
        self.prediction.tick(&mut self.client, self.tick, input).unwrap();
        let hero = &mut self.server[self.id];
        PlayerRules::new(hero.def()).apply(&input, hero).unwrap();
        self.server.tick(DT).unwrap();
        let bytes = self.ends.0.write(self.tick, &self.server[self.id], self.server.movers());
        self.in_flight.push_back(self.ends.1.read(&bytes).unwrap());
    }

    fn run(&mut self, ticks: u32, input: PlayerInput) {
        (0..ticks).for_each(|_| self.tick(input));
    }

    fn assert_agrees(&self) {
        assert_eq!(self.client[self.id].state_hash(), self.server[self.id].state_hash());
    }
}

/// On a wide platform that rises and turns.
fn riding() -> (Pair, MoverId) {
    let (mut world, id) = field();
    let mut mover = Mover::new(Object::cuboid([-9.0, -0.2, -9.0], [9.0, 0.0, 9.0]).unwrap());
    mover.set_velocity([0.2, 0.5, 0.0], [0.0, 0.6, 0.0]).unwrap();
    let mover = world.add_mover(mover);
    (Pair::new(world, id), mover)
}

#[test]
fn a_replay_on_a_mover_is_exact_and_moves_nobody_else() {
    let (mut pair, mover) = riding();
    let def = pair.server[pair.id].def().clone();
    let [guard, _] = [&mut pair.server, &mut pair.client].map(|world| {
        let guard = world.spawn(&def, [30.0, 0.0, 0.0]).unwrap();
        world[guard].set_wished_velocity([0.0, 1.5]).unwrap();
        guard
    });
    pair.run(90, walk(1.0, 0.5));
    assert_eq!(pair.corrections, [0.0; 0]);
    pair.server[pair.id].launch([-2.0, 3.0, 0.0]).unwrap();
    pair.run(120, walk(-1.0, 0.0));

    assert!(matches!(pair.corrections[..], [metres] if metres > 0.2), "{:?}", pair.corrections);
    assert!(pair.client[pair.id].position().y > 1.5);
    pair.assert_agrees();
    assert_eq!(pair.client[guard].state_hash(), pair.server[guard].state_hash());
    assert_eq!(
        pair.client.mover(mover).unwrap().placement(),
        pair.server.mover(mover).unwrap().placement()
    );
}

#[test]
fn a_mover_that_only_the_server_turns_round_is_one_correction() {
    let (mut pair, mover) = riding();
    pair.run(120, walk(0.5, 0.0));
    pair.server
        .mover_mut(mover)
        .unwrap()
        .set_velocity([-1.0, -0.3, 0.0], [0.0, -0.4, 0.0])
        .unwrap();
    pair.run(90, walk(0.0, 0.5));
    assert_eq!(pair.corrections.len(), 1, "{:?}", pair.corrections);
    pair.assert_agrees();
}

#[test]
fn the_drawn_body_eases_to_a_correction() {
    let (world, id) = field();
    let mut pair = Pair::new(world, id);
    pair.run(30, walk(0.0, 0.0));
    pair.server[id].move_by([0.6, 0.0, 0.0]).unwrap();
    let drawn: Vec<DVec3> = (0..90)
        .map(|_| {
            pair.tick(walk(0.0, 0.0));
            pair.client[id].transform().translation
        })
        .collect();
    assert!(matches!(pair.corrections[..], [metres] if (metres - 0.6).abs() < 0.01));
    let longest = drawn.windows(2).map(|two| two[0].distance(two[1])).fold(0.0, f64::max);
    assert!(longest < 0.07, "{longest} m in a tick");
    assert!(drawn[89].distance(pair.server[id].transform().translation) < 1e-4);
    pair.assert_agrees();
}

#[test]
fn another_character_blocks_a_replay_as_it_did_the_tick() {
    let (mut world, id) = field();
    let def = world[id].def().clone();
    world.spawn(&def, [0.0, 0.0, 1.5]).unwrap();
    let mut pair = Pair::new(world, id);
    pair.run(60, walk(0.0, 2.0));
    pair.server[id].launch([0.0, 1.0, 0.0]).unwrap();
    for _ in 0..30 {
        pair.tick(walk(0.0, 2.0));
        let [here, there] = [&pair.client, &pair.server].map(|world| world[id].position().z);
        assert!((here - there).abs() < 0.1, "{here} against {there}");
    }
    assert!(!pair.corrections.is_empty());
}

const MOVES: &str =
    "moves = ['mantle', 'ledge_hang', 'slide', 'dash', 'wall_jump', 'crouch_jump', 'prone']";

/// Random input from each start, and a push in every two seconds that only the server knows of. There is
/// no correction before the first, and after each the two agree again.
fn play_at_random(world: &World, file: &str, starts: &[DVec3]) {
    let (def, mut dice) = (character(file).unwrap(), fastrand::Rng::with_seed(4));
    let (mut writer, mut sizes) = (StateWriter::new(&def), Vec::new());
    for &start in starts {
        let mut world = world.clone();
        let id = world.spawn(&def, start).unwrap();
        let (mut pair, mut input) = (Pair::new(world, id), PlayerInput::default());
        for round in 0..rounds(3, 6) {
            assert_eq!(
                pair.corrections.is_empty(),
                round < 2,
                "from {start}: {:?}",
                pair.corrections
            );
            if round > 0 {
                pair.server[id].launch([dice.f64(), 1.0, dice.f64()]).unwrap();
            }
            for _ in 0..120 {
                input = input.held();
                if dice.u32(..30) == 0 {
                    input.velocity = DVec2::from_angle(dice.f64() * 6.3) * f64::from(dice.u32(..6));
                    input.stance = [Stance::Crouch, Stance::Prone]
                        .get(dice.usize(..7))
                        .copied()
                        .unwrap_or(Stance::Stand);
                    input.aim = dice.bool().then(|| DVec3::new(dice.f64() - 0.5, 0.1, 1.0));
                    input.hang = dice.bool();
                }
                (input.jump, input.dash) = (dice.u32(..50) == 0, dice.u32(..150) == 0);
                pair.tick(input);
                sizes.push(writer.write(pair.tick, &pair.server[id], []).len());
            }
            pair.assert_agrees();
        }
    }
    sizes.sort_unstable();
    let [most, all] = [99, 100].map(|percent| sizes[(sizes.len() - 1) * percent / 100]);
    assert!(most <= 1000 && all <= 1100, "{most} and {all} bytes");
}

#[test]
fn random_play_in_the_playground_agrees_with_the_server() {
    let mut world = Loader::default().parse(PLAYGROUND).unwrap().start().unwrap().world().clone();
    let others: Vec<_> = world.characters().map(|(id, _)| id).collect();
    others.into_iter().for_each(|id| _ = world.despawn(id));
    let starts = [
        [5.5, 0.1, 11.0],
        [-10.0, 0.3, 1.0],
        [-1.0, 0.0, 10.0],
        [0.0, 0.0, -4.0],
        [4.0, 0.0, -17.5],
        [-9.5, 0.0, 9.0],
    ];
    play_at_random(&world, MOVES, &starts.map(DVec3::from));
}

#[test]
#[ignore = "needs the corpus"]
fn random_play_on_a_real_map_agrees_with_the_server() {
    let mesh = Mesh::load(corpus("levels/zdm2.glb")).unwrap();
    let is_floor = |[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).y > 4.0;
    let floors = mesh.triangles().filter(is_floor).map(|[a, b, c]| (a + b + c) / 3.0 + DVec3::Y);
    let floors: Vec<_> = floors.collect();
    let starts: Vec<_> = floors.iter().copied().step_by(floors.len() / 8).collect();
    let world = World::new(Level::from(mesh));
    for model in ["quaternius/AnimationLibrary_Godot_Standard.gltf", "KayKit_Knight.glb"] {
        play_at_random(&world, &format!("model = 'corpus/rigs/{model}'\n{MOVES}"), &starts);
    }
}
