//! The figures that the modes rely on. The crate's own tests check these clips' loops and joints.

use glam::{DVec3, dvec3};
use serde_json::Value;

use super::figure::WRIST_TO_PALM;
use crate::clips::KEYS_PER_SECOND;
use crate::curve::ease;
use crate::skeleton::Side::{Left, Right};
use crate::skeleton::{Joint, Key, Side};
use crate::tests::{bounds, clip_bounds, keys, playback, skins};
use crate::{MOVES_PATH, moves_glb};

/// Metres by which skin may be off a surface that it rests on, or in it.
const SLACK: f64 = 0.012;

fn palm(key: &Key, side: Side) -> DVec3 {
    let hand = Joint::Hand(side);
    key.position(hand) + key.orientation(hand) * side.vector(WRIST_TO_PALM)
}

/// Each key and each pose halfway between two, with its share of the clip.
fn timed(name: &str) -> Vec<(f64, Key)> {
    let keys = keys(name);
    let frames = keys.len() - 1;
    let halves = (0..=frames).map(|i| 2 * i).chain((0..frames).map(|i| 2 * i + 1));
    halves.map(|half| half as f64 / (2 * frames) as f64).zip(playback(&keys)).collect()
}

/// Checks that the skin stays out of a wall whose edge is at `edge_at(share)`, and that `hands` are
/// on it until `release`.
fn check_climb(name: &str, hands: &[Side], release: f64, edge_at: impl Fn(f64) -> DVec3) {
    assert_eq!(keys(name).len(), 31);
    let (shares, keys): (Vec<_>, Vec<_>) = timed(name).into_iter().unzip();
    for ((share, key), skin) in shares.into_iter().zip(&keys).zip(skins(&keys)) {
        let edge = edge_at(share);
        let depths = skin.iter().map(|point| (edge.y - point.y).min(point.z - edge.z));
        let depth = depths.fold(0.0, f64::max);
        assert!(depth < SLACK, "{name} is {depth} in the wall at {share}");
        let (min, max) = bounds(&skin);
        assert!(max.y < edge.y + 1.2 || name == "Vault", "{name} {share}: {max}");
        // It may start from the floor at any edge that is higher than a step.
        assert!(min.y > -SLACK || edge.y < 0.4, "{name} {share}: {min}");
        for &side in hands.iter().filter(|_| share <= release) {
            let miss = palm(key, side).distance(edge + side.vector(dvec3(0.24, 0.0, 0.06)));
            assert!(miss < 2.0 * SLACK, "{name} misses by {miss} at {share}");
        }
    }
}

#[test]
fn the_committed_file_is_current() {
    let committed = std::fs::read(MOVES_PATH).unwrap();
    assert!(committed == moves_glb(), "run `cargo run -p surefoot-mannequin`");
}

#[test]
fn the_file_has_a_skin_and_eleven_clips_but_no_mesh() {
    let bytes = moves_glb();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let document: Value = serde_json::from_slice(&bytes[20..20 + length]).unwrap();
    let count = |name: &str| document[name].as_array().map(Vec::len);
    let counts = ["skins", "animations", "meshes", "materials"].map(count);
    assert_eq!(counts, [Some(1), Some(11), None, None]);
}

#[test]
fn no_clip_has_root_motion() {
    for clip in super::all() {
        let travel = clip.keys[clip.keys.len() - 1].hips - clip.keys[0].hips;
        assert!(travel.with_y(0.0).length() < 0.3, "{}: {travel}", clip.name);
    }
}

#[test]
fn low_moves_rest_on_the_floor_and_fit_under_their_roofs() {
    for (name, roof) in [("Prone_Idle", 0.5), ("Crawl", 0.5), ("Slide", 0.9), ("Dash", 1.5)] {
        for skin in skins(&playback(&keys(name))) {
            let (min, max) = bounds(&skin);
            assert!(min.y.abs() < SLACK && max.y <= roof, "{name}: {min} {max}");
        }
    }
    assert!(clip_bounds(&keys("Slide")).1.z <= 0.8);
}

#[test]
fn a_crawler_always_has_a_wrist_and_an_ankle_that_move_with_the_floor() {
    for pair in keys("Crawl").windows(2) {
        let is_planted = |joint| {
            let velocity = (pair[1].position(joint) - pair[0].position(joint)) * KEYS_PER_SECOND;
            velocity.distance(DVec3::NEG_Z * 0.6) < 0.005
        };
        for limb in [Joint::Hand, Joint::Foot] {
            assert!(Side::BOTH.map(limb).into_iter().any(is_planted));
        }
    }
}

#[test]
fn a_swimmer_keeps_its_head_at_the_surface() {
    for (name, head, [low, high]) in [("Swim_Idle", 1.55, [0.1, 1.8]), ("Swim", 1.48, [1.0, 1.75])]
    {
        let keys = keys(name);
        let (min, max) = clip_bounds(&keys);
        assert!(min.y >= low && max.y <= high, "{name}: {min} {max}");
        assert!(
            keys.iter().all(|key| (key.position(Joint::Head).y - head).abs() < 0.015),
            "{name}"
        );
    }
}

#[test]
fn a_climber_holds_its_rungs() {
    let keys = keys("Ladder_Climb");
    assert_eq!(keys.len(), 25);
    for (frame, key) in keys.iter().enumerate() {
        for (foot, hand) in [(Left, Right), (Right, Left)] {
            assert!(key.position(Joint::LowerLeg(foot)).z < 0.4 - 0.055, "{frame}");
            let phase = foot.phase(frame as f64 / 24.0);
            if phase <= 0.6 {
                let rung = dvec3(0.0, 0.4 - 0.6 * phase, 0.36);
                // The toe joint is 0.025 above the sole.
                let toes = rung + foot.vector(dvec3(0.11, 0.025, 0.0));
                assert!(key.position(Joint::Toes(foot)).distance(toes) < 1e-6, "{frame}");
                let grip = rung + hand.vector(dvec3(0.17, 1.2, 0.0));
                assert!(palm(key, hand).distance(grip) < 1e-6, "{frame}");
            }
        }
    }
}

#[test]
fn a_mantle_holds_the_edge_and_clears_the_wall() {
    check_climb("Mantle", &Side::BOTH, 0.76, |share| {
        dvec3(0.0, 2.0 * (1.0 - share / 0.7).max(0.0), 0.25 - 0.5 * ease(share, 0.7, 1.0))
    });
}

#[test]
fn a_vault_holds_the_edge_and_clears_the_obstacle() {
    check_climb("Vault", &[Left], 0.62, |share| {
        let rising = 1.0 - share / 0.5;
        dvec3(0.0, 1.25 * rising.max(0.0), 0.25 + 0.75 * rising.min(0.0))
    });
    assert!(clip_bounds(&keys("Vault")).0.y > -SLACK);
}

#[test]
fn a_wall_slide_touches_the_wall_with_palms_and_toes() {
    let keys = playback(&keys("Wall_Slide"));
    assert!(clip_bounds(&keys).1.z <= 0.25);
    for (key, skin) in keys.iter().zip(skins(&keys)) {
        for side in Side::BOTH {
            assert!(palm(key, side).z > 0.25 - SLACK);
            assert!(
                skin.iter().any(|p| p.x * side.sign() > 0.0 && p.y < 0.3 && p.z > 0.25 - SLACK)
            );
        }
    }
}
