//! What a navigator remembers never changes an answer.

use fastrand::Rng;
use surefoot::collision::{Aabb, Blocks, Geometry, Level, Solid};
use surefoot::glam::DVec3;
use surefoot::route::{Follower, Navigator, Status};
use surefoot::{CharacterDef, World};

use super::{DT, Trial, hall, scenario, solid};
use crate::support::{character, rounds};

#[test]
fn after_any_edits_it_answers_as_a_new_one_does() {
    let def = character(super::EVERY_MOVE).unwrap();
    for seed in 0..rounds(1, 6) {
        let (rng, mut level) = (&mut Rng::with_seed(seed), Level::from(Blocks::new(0.5).unwrap()));
        level.blocks_mut().fill([-6.0, -1.0, -6.0], [6.0, 0.0, 6.0]).unwrap();
        let mut navigator = Navigator::new(&def);
        for _ in 0..40 {
            let mut cells = |least, most| f64::from(rng.i32(least..most)) / 2.0;
            let min = DVec3::new(cells(-12, 12), cells(-2, 5), cells(-12, 12));
            let max = min + DVec3::new(cells(1, 8), cells(1, 6), cells(1, 8));
            let [from, to] = [(); 2].map(|()| DVec3::new(cells(-11, 11), 5.5, cells(-11, 11)));
            let blocks = level.blocks_mut();
            if rng.u32(..3) == 0 { blocks.clear(min, max) } else { blocks.fill(min, max) }.unwrap();
            assert_eq!(
                navigator.route(&level, from, to),
                Navigator::new(&def).route(&level, from, to),
                "seed {seed}"
            );
        }
    }
}

/// Two doors, of which the one at X = 0 is the nearer.
fn two_doors() -> String {
    hall()
        + &solid([-4.0, 0.0, 5.0], [-0.5, 9.0, 5.5])
        + &solid([0.5, 0.0, 5.0], [3.0, 9.0, 5.5])
        + "[[character]]\ninput = [{ go_to = [0, 0, 10] }]\n[[expect]]\nevent = 'arrived'\n[[expect]]\nz = 10\n"
}

#[test]
fn it_finds_another_way_when_a_block_is_placed_or_a_door_shuts() {
    let block = "[[level.blocks]]\ntime = 2\nmin = [-0.5, 0, 5]\nmax = [0.5, 4, 5.5]\n";
    let door = "[[level.mover]]\nmin = [-0.5, 0, 4.9]\nmax = [0.5, 4, 5]\n
        path = [{ time = 1, at = [0, 3, 0] }, { time = 2, at = [0, 0, 0] }]\n";
    for closer in [block, door] {
        scenario(&format!("seconds = 14\nrollback = 20\n{closer}{}", two_doors())).assert_passes();
    }
}

/// It never says that it has changed.
struct Mute(Vec<Solid>);

impl Geometry for Mute {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.0.solids(region, visit);
    }
}

#[test]
fn it_gets_round_what_a_borrowed_geometry_does_not_tell_of() {
    let cuboid = |min, max| Solid::cuboid(Aabb::new(min, max));
    let mut borrowed = Mute(vec![cuboid([-6.0, -1.0, -2.0], [6.0, 0.0, 12.0])]);
    let Trial { mut world, hero, mut navigator } =
        Trial::in_world(World::default(), &CharacterDef::mannequin(), [0.0; 3]);
    let mut follower = Follower::new([0.0, 0.0, 10.0]);
    for tick in 0..1200 {
        if tick == 60 {
            borrowed.0.push(cuboid([-3.0, 0.0, 5.0], [3.0, 3.0, 5.5]));
        }
        let input = follower.steer_in(&mut navigator, &world, &borrowed, hero, DT);
        world[hero].apply(&input).unwrap();
        world.tick_in(&borrowed, DT).unwrap();
    }
    assert_eq!(follower.status(), Status::Arrived);
}
