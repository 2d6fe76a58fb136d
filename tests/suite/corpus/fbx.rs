//! Real FBX files, against the meshes that their editors wrote.

use surefoot::Rig;
use surefoot::glam::Vec3;

use crate::support::{corpus, files, rounds, skin_at};

fn obj_vertices(file: &str) -> Vec<Vec3> {
    let text = std::fs::read_to_string(corpus(&format!("fbx/{file}.obj"))).unwrap();
    let vertex = |line: &str| {
        Vec3::from_slice(&line.split_whitespace().map(|n| n.parse().unwrap()).collect::<Vec<_>>())
    };
    text.lines().filter_map(|line| line.strip_prefix("v ")).map(vertex).collect()
}

/// How far the worst of these points is from the nearest of those.
fn farthest(these: &[Vec3], those: &[Vec3]) -> f32 {
    let nearest =
        |point: &Vec3| those.iter().map(|own| own.distance(*point)).fold(f32::MAX, f32::min);
    these.iter().map(nearest).fold(0.0, f32::max)
}

/// `to_metres` takes the points of the `.obj`, which has the editor's units and axes.
fn assert_matches(file: &str, take: &str, time: f64, obj: &str, to_metres: impl Fn(Vec3) -> Vec3) {
    let rig = Rig::load(corpus(&format!("fbx/{file}.fbx"))).unwrap();
    let clip = rig.clip_ids().find(|&clip| rig[clip].name().ends_with(take)).unwrap();
    let actual = skin_at(&rig, clip, time - rig[clip].first_key_time());
    let expected: Vec<Vec3> = obj_vertices(obj).into_iter().map(to_metres).collect();
    let corner = |pick| expected.iter().copied().reduce(pick).unwrap();
    let size = (corner(Vec3::max as fn(_, _) -> _) - corner(Vec3::min)).max_element();
    let error = farthest(&actual, &expected).max(farthest(&expected, &actual)) / size;
    println!("{file} is {error:.1e} of its size from {obj}");
    assert!(error < 1e-3, "{file}, {obj}: {error}");
}

#[test]
#[ignore = "needs the corpus"]
fn blender_skins_match_their_frames() {
    // The older exporter calls Blender's unit a centimetre.
    for (file, unit) in
        [("blender_279_sausage_6100_ascii", 0.01), ("blender_279_sausage_7400_binary", 1.0)]
    {
        for (take, frame) in [("Base", 0), ("Spin", 15), ("Wiggle", 20)] {
            let obj = format!("blender_279_sausage_{}_{frame}", take.to_lowercase());
            assert_matches(file, take, f64::from(frame) / 24.0, &obj, |point| point * unit);
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_max_skin_with_z_up_matches_its_frames() {
    for frame in [5, 15] {
        let (time, obj) = (f64::from(frame) / 30.0, format!("max_transformed_skin_{frame}"));
        let to_metres = |point: Vec3| Vec3::new(point.x, point.z, -point.y) * 0.01;
        assert_matches("max_transformed_skin_7500_binary", "", time, &obj, to_metres);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_maya_character_matches_its_frames() {
    for frame in [4, 9] {
        let (time, obj) = (f64::from(frame) / 24.0, format!("maya_kenney_character_{frame}"));
        assert_matches("maya_kenney_character_7700_binary", "", time, &obj, |point| point * 0.01);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_capture_with_no_mesh_has_its_bones_and_its_run() {
    let rig = Rig::load(corpus("fbx/Run1.fbx")).unwrap();
    assert_eq!(rig.skeleton().joints().iter().filter(|joint| joint.is_bone()).count(), 181);
    assert!(rig.mesh().parts().is_empty());
    assert!(rig.clips().iter().any(|clip| clip.duration() > 0.5));
}

#[test]
#[ignore = "needs the corpus"]
fn a_damaged_binary_file_never_panics_and_one_cut_short_is_refused() {
    let whole = std::fs::read(corpus("fbx/max_transformed_skin_7500_binary.fbx")).unwrap();
    let load = |bytes: &[u8]| Rig::load_with("a.fbx", &files(&[("a.fbx", bytes)]));
    let rng = &mut fastrand::Rng::with_seed(16);
    for _ in 0..rounds(100, 1000) {
        let mut bytes = whole.clone();
        (0..3).for_each(|_| bytes[rng.usize(..whole.len())] = rng.u8(..));
        drop(load(&bytes));
        let length = rng.usize(..whole.len() * 9 / 10);
        assert!(load(&whole[..length]).is_err(), "{length}");
    }
}
