//! Clips that go from one rig to another, and rigs that are not in metres or do not face +Z.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use surefoot::animation::{Forward, JointId, Skeleton, Transform};
use surefoot::character::{CharacterSettings, Role};
use surefoot::glam::{Mat4, Quat, Vec3};
use surefoot::scenario::{Actor, Expect, Input, Scenario};
use surefoot::{CharacterDef, MANNEQUIN_GLB, Rig, collision::Blocks, mannequin};

use crate::support::{assert_error, character, files, matrices_at};

/// The mannequin's joints in the same order, with no clips or skin.
fn copy(root: Transform, mut change: impl FnMut(&str, Transform) -> (String, Transform)) -> Rig {
    let (source, mut builder) = (mannequin(), Skeleton::builder());
    for joint in source.skeleton().joints() {
        let rest = source.skeleton().rest_pose().get(joint.id()).unwrap();
        let (name, rest) = change(joint.name(), rest);
        builder
            .add(name, joint.parent(), if joint.parent().is_none() { root } else { rest })
            .unwrap();
    }
    Rig::new(builder.build(), Vec::new()).unwrap()
}

/// A nameless humanoid in centimetres that faces `yaw`: short legs, long arms that are raised at
/// rest, and joints whose axes are at random.
fn stranger(yaw: f32) -> Rig {
    let (source, mut rng) = (mannequin(), fastrand::Rng::with_seed(1));
    let (mut rest, mut builder) = (Vec::new(), Skeleton::builder());
    source.skeleton().local_to_model(source.skeleton().rest_pose(), &mut rest);
    let mut placed: Vec<Mat4> = Vec::new();
    for joint in source.skeleton().joints() {
        let at = |joint: Option<JointId>| {
            joint.map_or(Vec3::ZERO, |joint| rest[joint.index()].w_axis.truncate())
        };
        let (name, offset) = (joint.name(), at(Some(joint.id())) - at(joint.parent()));
        let side = if name.starts_with("Left") { 1.0 } else { -1.0 };
        let offset = match name.trim_start_matches("Left").trim_start_matches("Right") {
            "LowerArm" | "Hand" => Vec3::new(side, 0.5, 0.1) * offset.length(),
            "LowerLeg" | "Foot" => offset * 0.6,
            "Hips" => offset.with_y(0.62),
            _ => offset,
        };
        let parent = joint.parent().map_or(Mat4::IDENTITY, |parent| placed[parent.index()]);
        let position = parent.w_axis.truncate() + Quat::from_rotation_y(yaw) * offset * 100.0;
        let axes = Quat::from_scaled_axis(Vec3::from([(); 3].map(|()| rng.f32() * 4.0 - 2.0)));
        placed.push(Mat4::from_rotation_translation(axes, position));
        let (scale, rotation, translation) =
            (parent.inverse() * placed[joint.id().index()]).to_scale_rotation_translation();
        builder.add("", joint.parent(), Transform { translation, rotation, scale }).unwrap();
    }
    Rig::new(builder.build(), Vec::new()).unwrap()
}

fn take(rig: &mut Rig, clip: &str) -> surefoot::animation::ClipId {
    rig.add_clips_from(&mannequin(), [(mannequin().find_clip(clip).unwrap(), clip)]).unwrap()[0]
}

#[test]
fn one_skeleton_binds_by_name_whatever_its_prefix_units_and_top_node() {
    let source = mannequin();
    for prefix in ["", "mixamorig:", "mixamorig1_", "Armature|Bip01 "] {
        let root = Transform { scale: Vec3::splat(0.01), ..Transform::IDENTITY };
        let mut rig = copy(root, |name, rest| {
            (format!("{prefix}{name}"), Transform { translation: rest.translation * 100.0, ..rest })
        });
        let clip = take(&mut rig, "Kick");
        assert_eq!(rig.warnings(), [""; 0]);
        for time in [0.0, 0.21, 0.5] {
            let expected = matrices_at(&source, source.find_clip("Kick").unwrap(), time);
            for (own, other) in matrices_at(&rig, clip, time).iter().zip(expected) {
                assert_abs_diff_eq!(own.w_axis, other.w_axis, epsilon = 1e-4);
            }
        }
    }
}

#[test]
fn joints_that_find_no_partner_are_reported() {
    let mut rig = copy(Transform::IDENTITY, |name, rest| (name.replace("LeftToes", "Tail"), rest));
    take(&mut rig, "Walk");
    let expected =
        ["joints that the model lacks: \"LeftToes\"", "joints that the clips lack: \"Tail\""];
    assert_eq!(rig.warnings(), expected);
}

#[test]
fn retargeted_limbs_point_as_the_sources_do_whatever_the_axes_rest_pose_and_facing() {
    let source = mannequin();
    for yaw in [0.0, std::f32::consts::FRAC_PI_2, std::f32::consts::PI] {
        let mut rig = stranger(yaw);
        for (name, time) in [("Punch", 0.25), ("Crouch_Walk", 0.3), ("Run", 0.1), ("Hang", 0.0)] {
            let clip = take(&mut rig, name);
            let poses = [
                matrices_at(&rig, clip, time),
                matrices_at(&source, source.find_clip(name).unwrap(), time),
            ];
            for bone in
                ["LeftLowerArm", "RightHand", "LeftLowerLeg", "RightFoot", "LeftToes", "Head"]
            {
                let joint =
                    source.skeleton().joint(source.skeleton().find_joint(bone).unwrap()).unwrap();
                let [own, other] = poses.each_ref().map(|pose| {
                    (pose[joint.id().index()].w_axis - pose[joint.parent().unwrap().index()].w_axis)
                        .truncate()
                });
                let angle = own.angle_between(Quat::from_rotation_y(yaw) * other).to_degrees();
                assert!(angle < 8.0, "{bone} in {name} at yaw {yaw}: {angle}°");
            }
        }
    }
}

#[test]
fn a_rig_with_no_clips_borrows_them_all_and_gets_through_a_tunnel() {
    let (mut rig, mut settings) = (stranger(std::f32::consts::PI), CharacterSettings::default());
    settings.guess = Some(false);
    let notes = CharacterDef::with_settings(rig.clone(), &settings).unwrap().notes().join("\n");
    assert!(notes.contains("scale = 0.01") && notes.contains("forward = \"-z\""), "{notes}");

    (settings.scale, settings.forward) = (Some(0.01), Some(Forward::MinusZ));
    settings.roles.insert(Role::Land, String::new());
    let lent = settings.borrow_roles(&mut rig, &mannequin()).unwrap();
    assert!(lent.contains(&Role::Duck) && !lent.contains(&Role::Land));
    let def = CharacterDef::with_settings(rig, &settings).unwrap();
    assert_eq!(def.notes(), ["no `land` clip: a blend stands in"]);
    // Its stride is as much shorter as its legs are, so its feet do not skate.
    let speed = |def: &CharacterDef| def.travel_speed(Role::Walk).unwrap();
    assert_relative_eq!(speed(&def), 0.6 * speed(&CharacterDef::mannequin()), max_relative = 0.05);
    assert_ducks_through_a_tunnel(&def);
}

/// The roof is halfway between its two heights.
pub fn assert_ducks_through_a_tunnel(def: &CharacterDef) {
    let (stand, crouch) = (def.body_settings().stand.height, def.body_settings().crouch.height);
    assert!(crouch < 0.9 * stand, "{crouch} of {stand}");
    let mut level = Blocks::with_cell_size([1.0, 0.05, 1.0]).unwrap();
    level.fill([-4.0, -1.0, -4.0], [4.0, 0.0, 12.0]).unwrap();
    level
        .fill_rounded([-4.0, (stand + crouch) / 2.0, 2.0], [4.0, 4.0, 4.0], Default::default())
        .unwrap();
    Scenario::new(level)
        .seconds(9.0)
        .actor(Actor::new("hero", def))
        .input(Input::at(0.0).moving([0.0, 1.0]))
        .input(Input::at(3.0).crouch(true))
        .input(Input::at(5.5).crouch(false))
        .expect(Expect::at(2.9).z(..2.0))
        .expect(Expect::event(surefoot::EventKind::StanceBlocked).count(1))
        .expect(Expect::at_end().z(5.0..).stance(surefoot::Stance::Stand))
        .assert_passes();
}

#[test]
fn scale_and_forward_apply_to_poses_sizes_and_speeds() {
    let (plain, turned) =
        (CharacterDef::mannequin(), character("scale = 2\nforward = '+x'").unwrap());
    let walk = plain.clip_for(Role::Walk).unwrap();
    let height = |def: &CharacterDef| def.body_settings().stand.height;
    assert_abs_diff_eq!(height(&turned), 2.0 * height(&plain), epsilon = 2e-3);
    let [before, after] = [&plain, &turned].map(|def| def.rig().gait(walk).unwrap().velocity());
    assert_abs_diff_eq!(after, 2.0 * before.perp(), epsilon = 0.02);
    for (own, other) in
        matrices_at(turned.rig(), walk, 0.3).iter().zip(matrices_at(plain.rig(), walk, 0.3))
    {
        let [x, y, z, _] = (other.w_axis * 2.0).into();
        assert_abs_diff_eq!(own.w_axis.truncate(), Vec3::new(-z, y, x), epsilon = 1e-5);
    }
    assert_error(character("\nscale = 0"), &["hero.toml:2:", "`scale` is 0"]);
    assert_error(character("forward = 'up'"), &["hero.toml:1:", "\"up\""]);
}

#[test]
fn mistakes_in_animations_and_borrow_point_at_their_own_line() {
    let arm = crate::gltf::arm().to_string();
    let load = |text: &str| {
        let all = [
            ("hero.toml", text.as_bytes()),
            ("more.glb", MANNEQUIN_GLB),
            ("arm.gltf", arm.as_bytes()),
        ];
        CharacterDef::load_with("hero.toml", &files(&all))
    };
    let listing = |entry: &str| {
        load(&format!(
            "animations = [\n{{ file = 'more.glb', clip = 'Kick', name = 'Boot' }},\n{entry}]"
        ))
    };
    assert_eq!(
        listing("").unwrap().rig().find_clip("Boot").unwrap().index(),
        mannequin().clips().len()
    );
    assert!(listing("'more.glb'").unwrap().rig().find_clip("more/Walk").is_ok());
    for (entry, fragment) in [
        ("{ file = 'more.glb', clip = 'Kik' }", "did you mean \"Kick\""),
        ("{ file = 'more.glb', name = 'All' }", "choose one with `clip`"),
        ("{ file = 'more.glb', clip = 'Run', name = 'Boot' }", "already"),
        ("{ fil = 'more.glb' }", "did you mean \"file\""),
        ("'arm.gltf'", "another skeleton"),
        ("'walk.ozz'", "needs its skeleton"),
        ("7", "a string"),
    ] {
        assert_error(listing(entry), &["hero.toml:3:", fragment]);
    }
    assert_error(load("model = 'arm.gltf'\nborrow = true"), &["hero.toml:2:", "no humanoid"]);
}
