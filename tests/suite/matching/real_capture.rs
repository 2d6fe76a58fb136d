//! Twenty minutes of raw capture, on real rigs. These tests need the corpus.

use surefoot::character::Takes;
use surefoot::glam::DVec2;
use surefoot::{CharacterDef, Rig, Stance};

use super::playing::{assert_searches_are_exact, top};
use super::{field, in_field, worst_pop};
use crate::support::{QUATERNIUS, Sim, corpus};

fn with_capture(def: CharacterDef) -> CharacterDef {
    let takes = Takes::new("o3de", Rig::load(corpus("mocap/o3de_locomotion.glb")).unwrap());
    def.with_motion_matching(&[takes]).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn it_covers_going_ahead_and_is_searched_exactly() {
    let def = with_capture(CharacterDef::mannequin());
    let ahead = def.coverage().into_iter().find(|it| it.direction == Some(0.0)).unwrap();
    assert!(
        ahead.stance == Stance::Stand
            && ahead.speeds[0] < 0.6
            && (3.7..4.3).contains(&ahead.speeds[1]),
        "{ahead:?}"
    );
    assert_searches_are_exact(&def);
}

#[test]
#[ignore = "needs the corpus"]
fn real_rigs_start_turn_stop_and_crouch_through_a_tunnel_in_it() {
    for model in [
        QUATERNIUS,
        "rigs/KayKit_Knight.glb",
        "rigs/mixamo_style/character_idle.glb",
        "rigs/community/RobotExpressive.glb",
    ] {
        let def = with_capture(CharacterDef::load(corpus(model)).unwrap());
        let ahead = def.coverage().into_iter().find(|it| it.direction == Some(0.0)).unwrap();
        let (size, mut sim, mut poses) = (ahead.speeds[1] / 4.0, in_field(&def), Vec::new());
        for (x, z) in [(0.0, 0.0), (0.0, 1.3), (1.3, 0.0), (0.0, 0.0), (-3.0, 0.0), (0.0, 0.0)] {
            poses.extend(sim.wish(DVec2::new(x, z) * size).record(2.0, Sim::joints));
            assert!(sim.hero().take().is_some(), "{model} at {x}, {z}");
        }
        assert!(worst_pop(&poses) < 0.1 * size.max(1.0), "{model}: {}", worst_pop(&poses));

        let roof = def.body_settings().crouch.height + 0.02;
        let site = field().with([-9.0, roof, 3.0 * size], [9.0, 9.0, 40.0]);
        let mut sim = Sim::with_def(&def, &site, 60.0, [0.0; 3]);
        sim.hero_mut().set_crouch(true);
        sim.wish([0.0, 0.9 * size]).run(4.0);
        sim.watch(4.0, |sim| {
            assert!(sim.hero().take().is_none() || top(sim) < roof + 0.01, "{model}: {}", top(sim))
        });
        assert!(model != QUATERNIUS || sim.hero().take().is_some());
    }
}
