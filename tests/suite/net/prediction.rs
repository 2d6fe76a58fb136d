//! A client's replay of its own character.

use std::collections::VecDeque;

use surefoot::collision::{Mover, MoverId, Object};
use surefoot::glam::DVec3;
use surefoot::net::{PlayerInput, PlayerRules, Prediction, ServerState, StateReader, StateWriter};
use surefoot::{CharacterId, World};

use super::{DT, field, walk};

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
