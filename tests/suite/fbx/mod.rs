//! Text FBX files made in the test, whole and damaged.

mod writer;

use approx::assert_abs_diff_eq;
use surefoot::collision::Mesh;
use surefoot::glam::{DVec3, Vec3};
use surefoot::{CharacterDef, ErrorKind, Rig};

use self::writer::{Fbx, ROOT, array};
use crate::support::{assert_error, files, matrices_at, rounds, skin_at};

const Z_UP: &str = "UpAxis 2, UpAxisSign 1, FrontAxis 1, FrontAxisSign -1";
const TRIANGLE: [[f64; 3]; 3] = [[0., 0., 0.], [100., 0., 0.], [0., 200., 300.]];

/// A shoulder 1 m up, an elbow at 2 m and a hand at 3 m. Returns the first two.
fn arm() -> (Fbx, [u32; 2]) {
    let mut fbx = Fbx::default();
    let shoulder = fbx.bone("shoulder", ROOT, "Lcl Translation 0 100 0");
    let elbow = fbx.bone("elbow", shoulder, "Lcl Translation 0 100 0");
    fbx.bone("hand", elbow, "Lcl Translation 0 100 0");
    (fbx, [shoulder, elbow])
}

/// Its elbow turns a quarter about Z in a second, after an empty take, as in Mixamo's files.
fn bending_arm() -> (Fbx, [u32; 2]) {
    let (mut fbx, bones) = arm();
    fbx.take("Take 001", [0.0, 3.0]);
    let layer = fbx.take("mixamo.com", [0.0, 1.0]);
    fbx.keys(layer, bones[1], "Lcl Rotation|Z", &[(0.0, 0.0), (1.0, 90.0)]);
    (fbx, bones)
}

/// Its four points follow the shoulder, both bones, the elbow and neither. It holds a sword.
fn skinned_arm() -> Fbx {
    let (mut fbx, [shoulder, elbow]) = bending_arm();
    let node = fbx.node("sleeve", ROOT, "GeometricTranslation 0 0 50");
    let mesh =
        fbx.polygon(node, &[[0., 100., 0.], [100., 200., 0.], [0., 300., 0.], [-100., 200., 0.]]);
    let skin = fbx.add("Deformer", "", "Skin", "", mesh);
    fbx.cluster(skin, shoulder, 100.0, &[(0, 1.0), (1, 0.2)]);
    fbx.cluster(skin, elbow, 200.0, &[(1, 0.6), (2, 1.0)]);
    let sword = fbx.node("sword", elbow, "Lcl Translation 0 100 0, GeometricScaling 2 1 1");
    fbx.polygon(sword, &TRIANGLE);
    fbx
}

fn joint_at(rig: &Rig, joint: &str, clip: &str, time: f64) -> Vec3 {
    let joint = rig.skeleton().find_joint(joint).unwrap();
    matrices_at(rig, rig.find_clip(clip).unwrap(), time)[joint.index()].w_axis.truncate()
}

#[track_caller]
fn assert_points(actual: &[Vec3], expected: &[[f32; 3]]) {
    let is_there = |&point: &[f32; 3]| actual.iter().any(|own| own.distance(point.into()) < 1e-3);
    assert!(actual.len() == expected.len() && expected.iter().all(is_there), "{actual:?}");
}

#[test]
fn a_skin_and_a_prop_follow_their_bones_with_their_geometric_transforms() {
    let rig = skinned_arm().rig().unwrap();
    let clip = rig.find_clip("mixamo.com").unwrap();
    let skin = [[0., 1., 0.5], [0.25, 2.75, 0.5], [-1., 2., 0.5], [-1., 2., 0.5]];
    let sword = [[-1., 2., 0.], [-1., 4., 0.], [-3., 2., 3.]];
    assert_points(&skin_at(&rig, clip, 1.0), &[&skin[..], &sword].concat());
    assert_eq!(rig.mesh().skin().count(), 4);
    assert_eq!(rig.warnings(), [""; 0]);
}

#[test]
fn a_file_that_was_saved_in_mid_take_rests_as_its_skin_was_bound() {
    let mut fbx = skinned_arm();
    let elbow = "Model::elbow\", \"LimbNode\" {\nProperties70: {\n";
    fbx.objects = fbx
        .objects
        .replace(elbow, &format!("{elbow}P: \"Lcl Rotation\", \"\", \"\", \"A\", 0,0,90\n"));
    let layer = fbx.take("shrug", [0.0, 1.0]);
    let shoulder = 1;
    fbx.keys(layer, shoulder, "Lcl Rotation|Z", &[(0.0, 0.0), (1.0, 10.0)]);
    let rig = fbx.rig().unwrap();
    let (skeleton, mut rest) = (rig.skeleton(), Vec::new());
    skeleton.local_to_model(skeleton.rest_pose(), &mut rest);
    let hand = rest[skeleton.find_joint("hand").unwrap().index()].w_axis.truncate();
    assert_abs_diff_eq!(hand, Vec3::Y * 3.0, epsilon = 1e-3);
    // A take that has no keys for the elbow leaves it as it was saved.
    assert_abs_diff_eq!(
        joint_at(&rig, "hand", "shrug", 0.0),
        Vec3::new(-1.0, 2.0, 0.0),
        epsilon = 1e-3
    );
}

#[test]
fn units_and_axes_are_the_files() {
    for (settings, corner) in [
        ("", [0., 2., 3.]),
        ("UnitScaleFactor 2.54", [0., 5.08, 7.62]),
        (Z_UP, [0., 3., -2.]),
        // Left-handed, with the front along -Z.
        ("FrontAxisSign -1", [0., 2., -3.]),
    ] {
        let mut fbx = Fbx { settings: settings.into(), ..Fbx::default() };
        let node = fbx.node("part", ROOT, "");
        fbx.polygon(node, &TRIANGLE);
        let layer = fbx.take("slide", [0.0, 1.0]);
        fbx.keys(layer, node, "Lcl Translation|X", &[(0.0, 0.0), (1.0, 100.0)]);
        let x = if settings.contains("2.54") { 2.54 } else { 1.0 };

        let level = fbx.level().unwrap().triangles().next().unwrap().map(|at| at.as_vec3());
        assert_points(&level, &[[0.; 3], [x, 0., 0.], corner]);
        let rig = fbx.rig().unwrap();
        let moved = [[x, 0., 0.], [2. * x, 0., 0.], [x, corner[1], corner[2]]];
        assert_points(&skin_at(&rig, rig.find_clip("slide").unwrap(), 1.0), &moved);
    }
}

#[test]
fn a_take_keeps_whole_turns_steps_and_keys_between_frames() {
    let (mut fbx, [shoulder, elbow]) = arm();
    let spin = fbx.take("spin", [0.0, 2.0]);
    fbx.keys(spin, elbow, "Lcl Rotation|Z", &[(0.0, 0.0), (2.0, 720.0)]);
    let step = fbx.take("step", [0.0, 1.0]);
    fbx.keys_with(0x2, step, shoulder, "Lcl Translation|X", &[(0.0, 0.0), (1.0, 100.0)]);
    let jab = fbx.take("jab", [0.0, 1.0]);
    fbx.keys(jab, shoulder, "Lcl Translation|X", &[(0.0, 0.0), (0.01, 100.0), (0.02, 0.0)]);
    let rig = fbx.rig().unwrap();
    for time in [0.13, 0.5, 0.77, 1.6] {
        let (sin, cos) = (time as f32 * std::f32::consts::TAU).sin_cos();
        let expected = Vec3::new(-sin, 2.0 + cos, 0.0);
        assert_abs_diff_eq!(joint_at(&rig, "hand", "spin", time), expected, epsilon = 1e-3);
    }
    assert_eq!([0.99, 1.0].map(|time| joint_at(&rig, "hand", "step", time).x), [0.0, 1.0]);
    assert_abs_diff_eq!(joint_at(&rig, "hand", "jab", 0.01).x, 1.0, epsilon = 1e-3);
}

#[test]
fn a_take_runs_where_its_range_and_its_keys_overlap() {
    for (range, start, duration) in
        [([2.0, 3.0], 2.0, 1.0), ([0.0, 1e8], 1.0, 4.0), ([0.0, 0.0], 1.0, 4.0)]
    {
        let (mut fbx, [shoulder, _]) = arm();
        let layer = fbx.take("slide", range);
        fbx.keys(layer, shoulder, "Lcl Translation|X", &[(1.0, 100.0), (5.0, 500.0)]);
        let rig = fbx.rig().unwrap();
        assert_eq!((rig.clips()[0].first_key_time(), rig.clips()[0].duration()), (start, duration));
        assert_abs_diff_eq!(joint_at(&rig, "hand", "slide", 0.0).x, start as f32, epsilon = 1e-3);
    }
}

#[test]
fn a_bone_that_inherits_no_scale_moves_with_its_parents_and_keeps_its_size() {
    let mut fbx = Fbx::default();
    let shoulder = fbx.bone("shoulder", ROOT, "Lcl Scaling 1 1 1");
    let elbow = fbx.bone("elbow", shoulder, "Lcl Translation 0 100 0, InheritType 2");
    fbx.bone("hand", elbow, "Lcl Translation 0 100 0, InheritType 2");
    let layer = fbx.take("stretch", [0.0, 1.0]);
    fbx.keys(layer, shoulder, "Lcl Scaling|Y", &[(0.0, 1.0), (1.0, 3.0)]);
    assert_abs_diff_eq!(
        joint_at(&fbx.rig().unwrap(), "hand", "stretch", 1.0).y,
        4.0,
        epsilon = 1e-3
    );
}

#[test]
fn a_rigid_part_has_its_joint_at_its_pivot() {
    let mut fbx = Fbx::default();
    let door = fbx.node("door", ROOT, "RotationPivot 100 0 0, ScalingPivot 100 0 0");
    fbx.polygon(door, &TRIANGLE);
    let layer = fbx.take("open", [0.0, 1.0]);
    fbx.keys(layer, door, "Lcl Rotation|Z", &[(0.0, 0.0), (1.0, 90.0)]);
    let rig = fbx.rig().unwrap();
    assert_abs_diff_eq!(joint_at(&rig, "door", "open", 1.0), Vec3::X, epsilon = 1e-3);
    let corners = skin_at(&rig, rig.find_clip("open").unwrap(), 1.0);
    assert_points(&corners, &[[1., -1., 0.], [1., 0., 0.], [-1., -1., 3.]]);
}

#[test]
fn clip_files_with_no_mesh_are_named_after_their_files_in_any_letter_case() {
    let (model, clip) = (skinned_arm().text(), bending_arm().0.text());
    let character = r#"model = "Hero.FBX"
        floor = 0
        animations = ["clips\Wave.fbx", "Point Up.Fbx"]"#;
    let options = files(&[
        ("hero.toml", character.as_bytes()),
        ("Hero.FBX", model.as_bytes()),
        ("clips/Wave.fbx", format!("\u{feff}{}", clip.replace('\n', "\r\n")).as_bytes()),
        ("Point Up.Fbx", clip.split_once('\n').unwrap().1.as_bytes()),
    ]);
    let def = CharacterDef::load_with("hero.toml", &options).unwrap();
    for name in ["Hero", "Wave", "Point Up"] {
        let hand = joint_at(def.rig(), "hand", name, 1.0);
        assert_abs_diff_eq!(hand, Vec3::new(-1.0, 2.0, 0.0), epsilon = 1e-3);
    }
}

#[test]
fn a_level_has_each_instance_of_a_concave_floor_face_up() {
    let mut fbx = Fbx::default();
    let outline = [[2, 0], [0, 0], [0, 2], [1, 2], [1, 1], [2, 1]];
    let node = fbx.node("floor", ROOT, "GeometricTranslation 0 100 0");
    let mesh = fbx.polygon(node, &outline.map(|[x, z]| [x, 0, z].map(|n| f64::from(100 * n))));
    let mirrored = fbx.node("mirrored", ROOT, "Lcl Scaling -2 1 1");
    fbx.connect(mesh, mirrored);
    let layer = fbx.take("Take 001", [0.0, 1.0]);
    fbx.keys(layer, node, "Lcl Translation|X", &[(0.0, 0.0), (1.0, 0.0)]);

    let level = fbx.level().unwrap();
    let areas: Vec<f64> = level.triangles().map(|[a, b, c]| (b - a).cross(c - a).y / 2.0).collect();
    assert!(areas.iter().all(|&area| area > 0.0), "{areas:?}");
    assert_abs_diff_eq!(areas.iter().sum::<f64>(), 9.0, epsilon = 1e-6);
    assert_abs_diff_eq!(level.bounds().min, DVec3::new(-4.0, 0.0, 0.0), epsilon = 1e-6);
    assert_abs_diff_eq!(level.bounds().max, DVec3::new(2.0, 1.0, 2.0), epsilon = 1e-6);
    // Keys that move nothing make no bones, so it is not taken for a character.
    assert!(fbx.rig().unwrap().skeleton().joints().iter().all(|joint| !joint.is_bone()));
}

#[test]
fn a_skin_in_a_level_stands_where_its_bones_put_it() {
    let text = skinned_arm().text().replacen("0,100,0", "0,600,0", 1);
    let level = Mesh::load_with("map.fbx", &files(&[("map.fbx", text.as_bytes())])).unwrap();
    let tip = DVec3::new(0.0, 8.0, 0.5);
    assert!(level.triangles().flatten().any(|corner| corner.distance(tip) < 1e-6));
}

#[track_caller]
fn assert_too_large<T>(result: surefoot::Result<T>, fragments: &[&str]) {
    assert_eq!(result.as_ref().err().map(surefoot::Error::kind), Some(ErrorKind::TooLarge));
    assert_error(result, fragments);
}

#[test]
fn a_small_file_that_stands_for_too_much_is_refused() {
    let (mut fbx, [shoulder, _]) = arm();
    let layer = fbx.take("age", [0.0, 9e5]);
    fbx.keys(layer, shoulder, "Lcl Rotation|X", &[(0.0, 0.0), (9e5, 90.0)]);
    assert_too_large(fbx.rig(), &["hero.fbx", "take \"age\"", "keys", "shorten"]);

    let mut fbx = Fbx::default();
    (0..600).fold(ROOT, |parent, _| fbx.bone("link", parent, ""));
    assert_too_large(fbx.rig(), &["512 deep"]);

    let mut fbx = Fbx::default();
    let node = fbx.node("disc", ROOT, "");
    fbx.polygon(node, &vec![[0.0; 3]; 30_000]);
    assert_too_large(fbx.level(), &["map.fbx", "corners", "as triangles"]);

    let mut fbx = Fbx::default();
    let body = array("Vertices", TRIANGLE.as_flattened())
        + &array("PolygonVertexIndex", [0, 1, !2].repeat(5000));
    let mesh = fbx.add("Geometry", "", "Mesh", &body, ROOT);
    for _ in 0..1000 {
        let node = fbx.node("copy", ROOT, "");
        fbx.connect(mesh, node);
    }
    assert_too_large(fbx.level(), &["triangles"]);
    assert_too_large(fbx.rig(), &["triangles"]);
}

#[test]
fn a_binary_array_that_unpacks_to_gigabytes_is_refused() {
    // Each node holds the next. The last has 2²⁸ doubles, which it says are compressed.
    let numbers = [&b"d"[..], &[1u32 << 28, 1, 1 << 22].map(u32::to_le_bytes).concat()].concat();
    let numbers = [numbers, vec![0; 1 << 22]].concat();
    let names = b"L\x01\0\0\0\0\0\0\0S\x0a\0\0\0\0\x01GeometryS\x04\0\0\0Mesh";
    let nodes = [("Objects", 0, &[][..]), ("Geometry", 3, names), ("Vertices", 1, &numbers)];
    let mut bytes = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &7400u32.to_le_bytes()].concat();
    let end = nodes.iter().fold(bytes.len(), |end, node| end + 13 + node.0.len() + node.2.len());
    for (name, count, values) in nodes {
        bytes.extend([end, count, values.len()].map(|word| (word as u32).to_le_bytes()).concat());
        bytes.extend([&[name.len() as u8], name.as_bytes(), values].concat());
    }
    bytes.extend([0; 13]);
    let options = files(&[("bomb.fbx", &bytes)]);
    assert_too_large(Rig::load_with("bomb.fbx", &options), &["bomb.fbx", "512 MiB"]);
}

#[test]
fn a_file_that_is_no_whole_fbx_says_what_it_is() {
    let load = |bytes: &[u8]| Rig::load_with("hero.fbx", &files(&[("hero.fbx", bytes)]));
    assert_error(load(b""), &["hero.fbx", "empty"]);
    assert_error(load(b"version https://git-lfs.github.com/spec/v1"), &["git lfs pull"]);
    assert_error(load(b"HIERARCHY\nROOT Hips"), &["BVH"]);
    assert_error(load(b"not a model"), &["hero.fbx", "FBX", "again"]);
    assert_error(load(b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0\xff"), &["cut short"]);
    let text = skinned_arm().text();
    assert_error(load(&text.as_bytes()[..text.len() / 2]), &["hero.fbx", "again"]);
    assert_error(load(text.replace("-100,200,0", "1e999,200,0").as_bytes()), &["sleeve", "finite"]);
    assert_error(arm().0.level(), &["map.fbx", "no triangles"]);
}

#[test]
fn no_changed_number_or_lost_line_panics() {
    let (text, rng) = (skinned_arm().text(), &mut fastrand::Rng::with_seed(16));
    let odd = ["0", "-1", "7", "4294967295", "1e30", "-1e308", "9223372036854775807", "nan", ""];
    let (mut loaded, mut refused) = (0, 0);
    for _ in 0..rounds(300, 3000) {
        let mut words: Vec<&str> = text.split_inclusive([',', ' ', '\n']).collect();
        let at = rng.usize(..words.len());
        let end = words[at].len() - 1;
        let word = format!("{}{}", odd[rng.usize(..odd.len())], &words[at][end..]);
        words[at] = &word;
        let changed = words.concat();
        let mut lines: Vec<&str> = changed.lines().collect();
        lines.remove(rng.usize(..lines.len()));
        let options = files(&[("a.fbx", lines.join("\n").as_bytes())]);
        drop(Mesh::load_with("a.fbx", &options));
        match CharacterDef::load_with("a.fbx", &options) {
            Ok(_) => loaded += 1,
            Err(_) => refused += 1,
        }
    }
    assert!(loaded > 30 && refused > 30, "{loaded}, {refused}");
}

#[test]
fn only_the_finest_level_of_detail_is_read() {
    for (is_group, names) in [
        (true, ["fine", "coarse", "coarser"]),
        (true, ["a_LOD1", "a_LOD0", "a_LOD2"]),
        (false, ["a_lod2", "a_lod1", "a_lod0"]),
    ] {
        let (mut fbx, [shoulder, _]) = arm();
        let rock = fbx.node("rock", shoulder, "");
        if is_group {
            fbx.add("NodeAttribute", "", "LodGroup", "", rock);
        }
        for name in names {
            let is_finest = name == "fine" || name.ends_with('0');
            let level = fbx.node(name, rock, if is_finest { "" } else { "Lcl Scaling 2 2 2" });
            let piece = fbx.node("piece", level, "");
            fbx.polygon(level, &TRIANGLE);
            fbx.polygon(piece, &TRIANGLE);
        }
        let lone = fbx.node("b_LOD1", shoulder, "");
        fbx.polygon(lone, &TRIANGLE);
        let far_corners: Vec<f64> =
            fbx.level().unwrap().triangles().map(|it| it[0].z + it[1].z + it[2].z).collect();
        assert_abs_diff_eq!(far_corners[..], [3.0; 3][..], epsilon = 1e-6);
        assert_eq!(fbx.rig().unwrap().mesh().parts().len(), 3, "{names:?}");
    }
}

#[test]
fn a_cycled_curve_goes_on_to_the_end_of_its_take() {
    // Its keys are from 1 s to 2 s, of a take of 4 s. Each case has a time in the clip, and X then.
    for (side, kind, count, duration, time, due) in [
        ("Post", 'R', -1, 3.0, 2.31, 1.0),
        ("Post", 'R', -1, 3.0, 1.99, 0.507),
        ("Post", 'R', 1, 2.0, 1.31, 1.0),
        ("Post", 'M', -1, 3.0, 1.69, 1.0),
        ("Post", 'A', -1, 3.0, 2.31, 2.0),
        ("Pre", 'R', -1, 2.0, 0.31, 1.0),
        ("Post", 'C', -1, 1.0, 0.31, 1.0),
    ] {
        let (mut fbx, [shoulder, _]) = arm();
        let layer = fbx.take("Sway", [0.0, 4.0]);
        fbx.keys(layer, shoulder, "Lcl Translation|X", &[(1.0, 0.0), (1.31, 100.0), (2.0, 50.0)]);
        fbx.extrapolate(side, kind, count);
        let rig = fbx.rig().unwrap();
        let clip = rig.find_clip("Sway").unwrap();
        println!("{side} {kind} {count}");
        assert_abs_diff_eq!(rig[clip].duration(), duration, epsilon = 1e-4);
        assert_abs_diff_eq!(matrices_at(&rig, clip, time)[0].w_axis.x, due, epsilon = 3e-3);
    }
}

#[test]
fn a_cycle_that_repeats_too_often_is_refused() {
    let (mut fbx, [shoulder, _]) = arm();
    let layer = fbx.take("Sway", [0.0, 1e6]);
    fbx.keys(layer, shoulder, "Lcl Translation|X", &[(0.0, 0.0), (0.01, 1.0)]);
    fbx.extrapolate("Post", 'R', -1);
    assert_error(fbx.rig(), &["Sway", "have over", "shorten"]);
}
