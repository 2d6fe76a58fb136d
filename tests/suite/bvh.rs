//! BVH files. Most are written here from a rig's clip, in the ways that exporters differ.

use std::fmt::Write;

use surefoot::animation::{ClipId, HumanBone, JointId};
use surefoot::glam::{EulerRot, Mat4, Quat, Vec3};
use surefoot::{CharacterDef, Rig};

use crate::support::{assert_error, corpus, files, matrices_at};

const FPS: f64 = 30.0;
const ORDERS: [(EulerRot, &str); 6] = [
    (EulerRot::ZXY, "ZXY"),
    (EulerRot::XYZ, "XYZ"),
    (EulerRot::XZY, "XZY"),
    (EulerRot::YXZ, "YXZ"),
    (EulerRot::YZX, "YZX"),
    (EulerRot::ZYX, "ZYX"),
];
const ARM: &str = "HIERARCHY
ROOT Upper Arm
{
  OFFSET 0 9 0
  CHANNELS 4 Yposition Zrotation Xrotation Yrotation
  JOINT rig:Forearm
  {
    OFFSET 2 0 0
    CHANNELS 1 Yrotation
    End Site
    {
      OFFSET 1 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
1 0 0 0 90
3 90 90 0 90
";

fn load(bytes: impl AsRef<[u8]>) -> surefoot::Result<Rig> {
    Rig::load_with("Take.BVH", &files(&[("Take.BVH", bytes.as_ref())]))
}

fn only_clip(rig: &Rig) -> ClipId {
    rig.find_clip("Take").unwrap()
}

fn place(matrices: &[Mat4], joint: JointId) -> Vec3 {
    matrices[joint.index()].w_axis.truncate()
}

#[derive(Clone, Copy, Debug)]
pub struct Export {
    pub order: usize,
    /// In a metre.
    pub units: f32,
    pub is_z_up: bool,
    /// Each joint has axes of its own, so that the offsets alone are no pose.
    pub is_heap: bool,
    /// Radians by which the actor is turned.
    pub yaw: f32,
}

pub const PLAIN: Export =
    Export { order: 0, units: 100.0, is_z_up: false, is_heap: false, yaw: 0.0 };

impl Export {
    /// Its root is the hips.
    pub fn write(self, rig: &Rig, clip: ClipId, seconds: f64) -> String {
        let (skeleton, mut rest) = (rig.skeleton(), Vec::new());
        skeleton.local_to_model(skeleton.rest_pose(), &mut rest);
        let up = Quat::from_rotation_x(if self.is_z_up { 90f32.to_radians() } else { 0.0 });
        let heaped = |joint: JointId| Quat::from_rotation_z(1.3 + joint.index() as f32);
        let axes = |joint| if self.is_heap { heaped(joint) } else { up.inverse() };
        let rotation = |matrix: Mat4| matrix.to_scale_rotation_translation().1;
        let (order, letters) = ORDERS[self.order];
        let turns = letters.chars().map(|axis| format!(" {axis}rotation")).collect::<String>();

        let (mut text, mut joints) = (String::from("HIERARCHY\n"), Vec::new());
        let mut due = vec![Some((rig.bone(HumanBone::Hips).unwrap(), None))];
        while let Some(next) = due.pop() {
            let Some((joint, parent)) = next else {
                text += "}\n";
                continue;
            };
            let offset = parent.map_or(Vec3::ZERO, |it| {
                axes(it).inverse() * (place(&rest, joint) - place(&rest, it))
            });
            let Vec3 { x, y, z } = offset * self.units;
            let (kind, places) = if parent.is_none() {
                ("ROOT", "6 Xposition Yposition Zposition")
            } else {
                ("JOINT", "3")
            };
            writeln!(
                text,
                "{kind} take_{}\n{{\nOFFSET {x} {y} {z}\nCHANNELS {places}{turns}",
                joint.index()
            )
            .unwrap();
            joints.push((joint, parent));
            let children = skeleton.joints().iter().filter(|it| it.parent() == Some(joint));
            due.extend(
                [None].into_iter().chain(children.map(|child| Some((child.id(), Some(joint))))),
            );
        }

        let frames = (seconds * FPS) as u32 + 1;
        writeln!(text, "MOTION\nFrames: {frames}\nFrame Time: {}", 1.0 / FPS).unwrap();
        let stage = up * Quat::from_rotation_y(self.yaw);
        for frame in 0..frames {
            let now = matrices_at(rig, clip, f64::from(frame) / FPS);
            let turned = |it: JointId| {
                stage * rotation(now[it.index()]) * rotation(rest[it.index()]).inverse() * axes(it)
            };
            let mut numbers = (stage * place(&now, joints[0].0) * self.units).to_array().to_vec();
            for &(joint, parent) in &joints {
                let local = parent.map_or(Quat::IDENTITY, turned).inverse() * turned(joint);
                let angles: [f64; 3] = local.as_dquat().normalize().to_euler(order).into();
                numbers.extend(angles.map(|radians| radians.to_degrees() as f32));
            }
            text.extend(numbers.iter().map(|number| format!("{number} ")));
            text += "\n";
        }
        text
    }
}

#[test]
fn channels_are_applied_in_their_order_and_a_position_replaces_the_offset() {
    let rig = load(ARM).unwrap();
    let names: Vec<_> = rig.skeleton().joints().iter().map(|joint| joint.name()).collect();
    assert_eq!(names, ["Upper Arm", "rig:Forearm", "rig:Forearm_End"]);
    let (clip, tip) = (only_clip(&rig), rig.skeleton().find_joint(names[2]).unwrap());
    assert_eq!(rig[clip].duration(), 0.5);
    for (time, expected) in [(0.0, [2.0, 1.0, -1.0]), (0.5, [-1.0, 5.0, 0.0])] {
        let found = place(&matrices_at(&rig, clip, time), tip);
        assert!(found.distance(expected.into()) < 1e-3, "{found} at {time}");
    }
}

#[test]
fn it_reads_the_same_however_it_was_saved() {
    let expected = load(ARM).map(|rig| matrices_at(&rig, only_clip(&rig), 0.3)).unwrap();
    let utf_16 = format!("\u{feff}{ARM}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        ARM.replace('\n', "\r\n"),
        ARM.replace('\n', "\r"),
        format!("\u{feff}\n{}", ARM.replace('\n', " \n\n")),
        ARM.replace(' ', "\t").trim_end().into(),
        ARM.to_lowercase().replace(": ", ":"),
        ARM.replace("\n  {", " {").replace("0.5", "5E-1"),
        ARM.replace("Frames: 2", "Frames : 1"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf_16]) {
        let rig = load(&bytes).unwrap();
        assert_eq!(matrices_at(&rig, only_clip(&rig), 0.3), expected);
    }
}

#[test]
fn a_faulty_file_is_refused_with_its_line() {
    for (from, to, fragments) in [
        ("0.5", "0,5", &["Take.BVH:18", "decimal"][..]),
        ("0.5", "0", &[":18", "frame time"]),
        ("Frames: 2", "Frames: 3", &["2 of its 3 frames"]),
        ("Frames: 2", "Frames: 99999999999", &[":17", "split the take"]),
        ("3 90 90 0 90", "3 90 90 0", &[":20", "fewer", "5 channels"]),
        ("1 0 0 0 90", "1 0 0 0 90 0", &[":19", "more"]),
        ("1 0 0 0 90", "1 0 nan 0 90", &[":19", "\"nan\""]),
        ("1 Yrotation", "1 Wrotation", &[":9", "Wrotation"]),
        ("}\nMOTION", "MOTION", &[":15", "`}`"]),
        ("HIERARCHY", "version https://git-lfs.github.com", &["git lfs pull"]),
    ] {
        assert_error(load(ARM.replace(from, to)), fragments);
    }
    let deep = format!("HIERARCHY ROOT {}", "{ OFFSET 0 1 0 JOINT ".repeat(100_000));
    assert_error(load(deep), &["512 deep"]);
    for end in 0..ARM.len() - 3 {
        assert!(load(&ARM[..end]).is_err(), "{end}");
    }
}

/// The most metres by which the joints of the limbs differ between two clips, of which the second is turned.
fn difference(rigs: [&Rig; 2], clips: [ClipId; 2], yaw: f32, seconds: f64) -> f32 {
    use HumanBone::*;
    let mut worst = 0.0f32;
    for frame in 0..(seconds * FPS) as u32 {
        let poses = [0, 1].map(|side| matrices_at(rigs[side], clips[side], f64::from(frame) / FPS));
        for bone in [Hips, Head, LeftHand, RightHand, LeftLowerLeg, LeftFoot, RightFoot] {
            let [here, there] =
                [0, 1].map(|side| place(&poses[side], rigs[side].bone(bone).unwrap()));
            worst = worst.max((Quat::from_rotation_y(yaw) * here).distance(there));
        }
    }
    worst
}

/// The mannequin, with a file's take.
fn retargeted(text: &str) -> (Rig, ClipId) {
    let (take, mut rig) = (load(text).unwrap(), (*surefoot::mannequin()).clone());
    let clips = rig.add_clips_from(&take, [(only_clip(&take), "Take")]).unwrap();
    (rig, clips[0])
}

#[test]
fn a_take_comes_back_to_the_mannequin_in_any_order_units_and_axes() {
    let mannequin = surefoot::mannequin();
    let kick = mannequin.find_clip("Kick").unwrap();
    let exports = (0..6).map(|order| Export { order, ..PLAIN }).chain([
        Export { units: 1.0, ..PLAIN },
        Export { units: 17.7, yaw: 2.0, ..PLAIN },
        Export { units: 1000.0, is_z_up: true, ..PLAIN },
        Export { is_heap: true, ..PLAIN },
        Export { is_heap: true, yaw: 2.0, ..PLAIN },
        Export { is_heap: true, is_z_up: true, yaw: -0.8, ..PLAIN },
    ]);
    for export in exports {
        let (rig, take) = retargeted(&export.write(&mannequin, kick, 0.9));
        let metres = difference([&mannequin, &rig], [kick, take], export.yaw, 0.9);
        assert!(metres < 0.03, "{metres} m with {export:?}");
    }
}

#[test]
fn a_character_file_takes_its_walk_from_a_bvh() {
    let mannequin = surefoot::mannequin();
    let walk = PLAIN.write(&mannequin, mannequin.find_clip("Walk").unwrap(), 1.0);
    let text = b"animations = ['takes\\Stroll.bvh']\nroles.walk = 'Stroll'";
    let options = files(&[("hero.toml", text), ("takes/Stroll.bvh", walk.as_bytes())]);
    let def = CharacterDef::load_with("hero.toml", &options).unwrap();
    let speed =
        |name| def.rig().gait(def.rig().find_clip(name).unwrap()).unwrap().velocity().length();
    assert!((speed("Stroll") / speed("Walk") - 1.0).abs() < 0.05);

    let options = files(&[("Walk.bvh", walk.as_bytes())]);
    let height =
        CharacterDef::load_with("Walk.bvh", &options).unwrap().body_settings().stand.height;
    assert!((1.5..1.9).contains(&height), "{height}");
}

#[test]
#[ignore = "needs the corpus"]
fn real_capture_as_bvh_is_retargeted_as_it_is_from_gltf() {
    let source = Rig::load(corpus("mocap/o3de_locomotion.glb")).unwrap();
    let clip = source.find_clip(source.clips()[0].name()).unwrap();
    let mut direct = (*surefoot::mannequin()).clone();
    let expected = direct.add_clips_from(&source, [(clip, "Take")]).unwrap()[0];
    let seconds = source[clip].duration().min(20.0);
    for export in [PLAIN, Export { order: 5, is_z_up: true, is_heap: true, ..PLAIN }] {
        let (rig, take) = retargeted(&export.write(&source, clip, seconds));
        let metres = difference([&direct, &rig], [expected, take], 0.0, seconds);
        assert!(metres < 0.08, "{metres} m with {export:?}");
    }
}
