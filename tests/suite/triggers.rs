//! Triggers.

use surefoot::Event::{TriggerEntered as Entered, TriggerLeft as Left};
use surefoot::collision::{Layers, Placement, Trigger};

use crate::support::{Kind, RATES, Sim, Site, assert_error};

fn gate(z: f64) -> Trigger {
    Trigger::cuboid([-1.0, 0.0, z], [1.0, 2.0, z + 0.01]).unwrap()
}

#[test]
fn each_crossing_is_reported_once_and_in_order_at_any_speed() {
    for (hz, speed) in RATES.into_iter().flat_map(|hz| [(hz, 4.0), (hz, 600.0)]) {
        let mut sim = Sim::new(
            &Site::floor(Kind::Blocks).with([-1.0, 0.0, 9.0], [1.0, 3.0, 10.0]),
            hz,
            [0.0; 3],
        );
        let turned = gate(0.0).placed(Placement::turned([0.0, 0.0, 6.0], [0.0, 0.5, 0.0])).unwrap();
        let ball = |x| Trigger::sphere([x, 1.0, 4.0], 0.5).unwrap();
        let room = Trigger::cuboid([-1.0, 0.0, 8.0], [1.0, 2.0, 9.0]).unwrap();
        let unmet = [ball(0.81), gate(11.0), gate(3.0).with_mask(Layers::from_bits(2))];
        for trigger in unmet {
            sim.world.add_trigger(trigger);
        }
        let [room, turned, ball, near] =
            [room, turned, ball(0.79), gate(2.0)].map(|trigger| sim.world.add_trigger(trigger));

        sim.wish([0.0, speed]).run(3.0);
        let crossed = |ids: [_; 3]| ids.map(|id| [Entered(id), Left(id)]).concat();
        assert_eq!(sim.events, [crossed([near, ball, turned]), vec![Entered(room)]].concat());
        assert_eq!(sim.hero().triggers(), [room]);
        sim.events.clear();
        sim.wish([0.0, -speed]).until(3.0, |sim| sim.at().z < 0.0);
        assert_eq!(sim.events, [vec![Left(room)], crossed([turned, ball, near])].concat());
    }
}

#[test]
fn a_teleport_crosses_nothing_and_a_removed_trigger_is_left() {
    let mut sim = Sim::new(&Site::floor(Kind::Blocks), 60.0, [0.0; 3]);
    let [start, _, end] = [0.0, 2.0, 4.0].map(|z| sim.world.add_trigger(gate(z)));
    sim.tick();
    sim.hero_mut().teleport([0.0, 0.0, 4.0]).unwrap();
    sim.tick();
    sim.world.remove_trigger(end);
    sim.run(0.1);
    assert_eq!(sim.events, [Entered(start), Left(start), Entered(end), Left(end)]);
}

#[test]
fn bad_triggers_are_refused() {
    assert_error(Trigger::cuboid([1.0; 3], [0.0; 3]), &["inside out"]);
    assert_error(Trigger::sphere([0.0; 3], -1.0), &["`radius` is -1"]);
}
