//! Measures the skin as a player would show it, between the keys as well as on them.

use glam::DVec3;

use crate::clips::{self, KEYS_PER_SECOND};
use crate::mesh::Vertex;
use crate::skeleton::Side::{Left, Right};
use crate::skeleton::{Joint, Key, Side};
use crate::{ASSET_PATH, body, mannequin_glb, moves};

/// Skin this near to the floor or the ceiling is touching it.
const TOUCHING: f64 = 1e-4;
const CEILING: f64 = 2.2;

pub fn keys(name: &str) -> Vec<Key> {
    let found = clips::all().into_iter().chain(moves::all()).find(|clip| clip.name == name);
    found.expect(name).keys
}

/// The keys and the poses halfway between them, where interpolation strays furthest.
pub fn playback(keys: &[Key]) -> Vec<Key> {
    let halfway = keys.windows(2).map(|pair| Key {
        hips: pair[0].hips.midpoint(pair[1].hips),
        rotations: std::array::from_fn(|i| pair[0].rotations[i].slerp(pair[1].rotations[i], 0.5)),
    });
    keys.iter().cloned().chain(halfway).collect()
}

/// The skin's vertices in each pose.
pub fn skins(keys: &[Key]) -> Vec<Vec<DVec3>> {
    let vertices: Vec<Vertex> = body::build().into_iter().flat_map(|p| p.vertices).collect();
    let skin = |key: &Key| {
        let frames = Joint::ALL.map(|j| (j.rest_position(), key.orientation(j), key.position(j)));
        let deform = |vertex: &Vertex| {
            let share = |&(joint, weight): &(Joint, f64)| {
                let (rest, orientation, position) = frames[joint.index()];
                (position + orientation * (vertex.position - rest)) * weight
            };
            vertex.influences.iter().map(share).sum()
        };
        vertices.iter().map(deform).collect()
    };
    keys.iter().map(skin).collect()
}

pub fn bounds(points: &[DVec3]) -> (DVec3, DVec3) {
    let grow = |(min, max): (DVec3, DVec3), &point| (min.min(point), max.max(point));
    points.iter().fold((DVec3::MAX, DVec3::MIN), grow)
}

pub fn clip_bounds(keys: &[Key]) -> (DVec3, DVec3) {
    bounds(&skins(&playback(keys)).concat())
}

/// Checks that skin which stays at `height` from one key to the next slides back at `speed`.
/// Returns whether there was any, for each interval.
fn contacts(name: &str, height: f64, speed: f64) -> Vec<bool> {
    let touches = |point: DVec3| (point.y - height).abs() < TOUCHING;
    let check = |(frame, pair): (usize, &[Vec<DVec3>])| {
        let mut touched = false;
        for (&from, &to) in pair[0].iter().zip(&pair[1]) {
            if touches(from) && touches(to) {
                let slip = (to - from) * KEYS_PER_SECOND + DVec3::Z * speed;
                assert!(slip.length() < 0.005, "{name} slips {slip} at {frame}");
                touched = true;
            }
        }
        touched
    };
    skins(&keys(name)).windows(2).enumerate().map(check).collect()
}

#[test]
fn the_committed_file_is_current() {
    let committed = std::fs::read(ASSET_PATH).unwrap();
    assert!(committed == mannequin_glb(), "run `cargo run -p surefoot-mannequin`");
}

#[test]
fn standing_fits_a_door() {
    for name in ["Idle", "Walk"] {
        let (min, max) = clip_bounds(&keys(name));
        assert!((1.76..=1.8).contains(&max.y), "{name}: {max}");
        assert!(min.x > -0.32 && max.x < 0.32, "{name}: {min} {max}");
    }
}

#[test]
fn crouching_fits_under_a_low_roof() {
    for name in ["Crouch_Idle", "Crouch_Walk"] {
        let (min, max) = clip_bounds(&keys(name));
        assert!(max.y <= 1.17, "{name}: {max}");
        assert!(min.z >= -0.5 && max.z <= 0.5, "{name}: {min} {max}");
    }
}

#[test]
fn nothing_sinks_into_the_floor() {
    for clip in clips::all() {
        let (min, _) = clip_bounds(&clip.keys);
        assert!(min.y >= -0.005, "{}: {min}", clip.name);
    }
}

#[test]
fn a_foot_is_always_planted_and_moves_with_the_floor() {
    for clip in clips::all() {
        let speed = match clip.name {
            "Walk" => 1.4,
            "Crouch_Walk" => 1.0,
            "Run" | "Jump" | "Fall" | "Hang" | "Hand_Over_Hand" => continue,
            // Its back foot pivots on purpose.
            "Punch" => continue,
            _ => 0.0,
        };
        assert!(!contacts(clip.name, 0.0, speed).contains(&false), "{}", clip.name);
    }
}

#[test]
fn running_alternates_contact_and_flight() {
    let mut phases = contacts("Run", 0.0, 4.0);
    phases.dedup();
    assert_eq!(phases, [true, false, true, false]);
}

#[test]
fn gaits_start_as_the_left_foot_lands() {
    for name in ["Walk", "Run", "Crouch_Walk"] {
        let skins = skins(&keys(name));
        let left_is_down = |skin: &[DVec3]| skin.iter().any(|p| p.x > 0.0 && p.y < TOUCHING);
        assert!(left_is_down(&skins[0]), "{name}");
        assert!(!left_is_down(&skins[skins.len() - 2]), "{name}");
    }
}

#[test]
fn a_hand_always_grips_and_moves_with_the_ceiling() {
    for (name, speed) in [("Hang", 0.0), ("Hand_Over_Hand", 0.8)] {
        assert!(!contacts(name, CEILING, speed).contains(&false), "{name}");
        assert!(clip_bounds(&keys(name)).1.y < CEILING + 0.005, "{name}");
    }
}

/// The last key of a loop is a copy of the first, so a bad seam shows as a jolt across it.
#[test]
fn loops_close_smoothly() {
    let loops = ["Idle", "Walk", "Run", "Crouch_Idle", "Crouch_Walk", "Fall"];
    let moves = moves::all().into_iter().map(|clip| clip.name);
    let moves = moves.filter(|name| !["Mantle", "Vault", "Collapse"].contains(name));
    for name in loops.into_iter().chain(["Hang", "Hand_Over_Hand"]).chain(moves) {
        let keys = keys(name);
        assert_eq!(keys.first(), keys.last(), "{name}");
        let frames = keys.len() - 1;
        let jolt = |frame: usize| {
            let bend = |joint| {
                let [a, b, c] =
                    [frames - 1, 0, 1].map(|i| keys[(frame + i) % frames].position(joint));
                (a - 2.0 * b + c).length()
            };
            Joint::ALL.map(bend).into_iter().fold(0.0, f64::max)
        };
        let elsewhere = (2..frames - 1).map(jolt).fold(0.0, f64::max);
        assert!(jolt(0) <= 1.2 * elsewhere, "{name}");
    }
}

#[test]
fn one_shots_meet_the_loops_around_them() {
    for (name, before, after) in [
        ("Duck", Some("Idle"), "Crouch_Idle"),
        ("Stand_Up", Some("Crouch_Idle"), "Idle"),
        ("Jump", None, "Fall"),
        ("Land", None, "Idle"),
        ("Mantle", None, "Crouch_Idle"),
        ("Punch", Some("Idle"), "Idle"),
        ("Kick", Some("Idle"), "Idle"),
    ] {
        let own = skins(&keys(name));
        for (skin, neighbour) in [(&own[0], before), (&own[own.len() - 1], Some(after))] {
            let Some(neighbour) = neighbour else { continue };
            let expected = &skins(&keys(neighbour)[..1])[0];
            let same = skin.iter().zip(expected).all(|(a, b)| a.distance(*b) < 1e-6);
            assert!(same, "{name} does not meet {neighbour}");
        }
    }
}

/// A limb that is asked to reach too far locks at 0 degrees, so this catches that too.
#[test]
fn knees_and_elbows_bend_the_right_way_and_never_lock() {
    for clip in clips::all().into_iter().chain(moves::all()) {
        for (frame, key) in clip.keys.iter().enumerate() {
            for side in Side::BOTH {
                // At rest, a knee folds the shin backward and an elbow folds the forearm forward.
                for (tip, fold) in [(Joint::Foot(side), -1.0), (Joint::Hand(side), 1.0)] {
                    let hinge = tip.parent().unwrap();
                    let bone = key.rotations[hinge.index()] * tip.offset();
                    let bend = bone.angle_between(tip.offset()).to_degrees();
                    let signed = bend * (bone.z * fold).signum();
                    let name = clip.name;
                    assert!((5.0..145.0).contains(&signed), "{name} {frame} {hinge:?}: {signed}");
                }
            }
        }
    }
}

#[test]
fn the_punch_lands_at_shoulder_height() {
    let keys = keys("Punch");
    let reach = clip_bounds(&keys).1.z;
    assert!((0.75..=0.85).contains(&reach), "{reach}");
    let fist = |key: &Key| key.position(Joint::Hand(Right));
    let hit = keys.iter().max_by(|a, b| fist(a).z.total_cmp(&fist(b).z)).unwrap();
    let [left, right] = [Left, Right].map(|side| hit.position(Joint::UpperArm(side)));
    assert!((fist(hit).y - right.y).abs() < 0.05);
    assert!(right.z > left.z + 0.15, "the chest turns into it");
}
