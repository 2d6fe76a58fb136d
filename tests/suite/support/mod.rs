//! What the tests share.

pub mod oracle;
pub mod pages;
mod sim;
mod site;
pub mod walker;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub use sim::{Sim, plain_def};
pub use site::{Kind, Site, mesh_of};
use surefoot::animation::{ClipId, LocalPose};
use surefoot::glam::Mat4;
use surefoot::{LoadOptions, Rig};

/// Ticks a second.
pub const RATES: [f64; 4] = [30.0, 60.0, 144.0, 360.0];

/// Runs `case` on each kind of geometry at each rate. A failure's output ends with which.
pub fn on_all(kinds: &[Kind], case: impl Fn(Kind, f64)) {
    for &kind in kinds {
        for hz in RATES {
            println!("on {kind:?} at {hz} Hz");
            case(kind, hz);
        }
    }
}

/// How many rounds a random search takes: few, unless `SUREFOOT_WIDE` is set, as it is in CI.
pub fn rounds(few: u64, wide: u64) -> u64 {
    if std::env::var_os("SUREFOOT_WIDE").is_some() { wide } else { few }
}

pub fn corpus(file: &str) -> PathBuf {
    let folder = std::env::var_os("SUREFOOT_CORPUS").expect("set SUREFOOT_CORPUS to the corpus");
    let path = PathBuf::from(folder).join(file);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

pub const QUATERNIUS: &str = "rigs/quaternius/AnimationLibrary_Godot_Standard.gltf";

pub fn quaternius() -> Arc<Rig> {
    static RIG: OnceLock<Arc<Rig>> = OnceLock::new();
    RIG.get_or_init(|| Arc::new(Rig::load(corpus(QUATERNIUS)).unwrap())).clone()
}

/// The largest less the smallest.
pub fn spread(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    assert!(!values.is_empty());
    values.iter().copied().fold(f64::MIN, f64::max)
        - values.iter().copied().fold(f64::MAX, f64::min)
}

/// Asserts that a call failed, with a message that holds each of the fragments.
#[track_caller]
pub fn assert_error<T>(result: surefoot::Result<T>, fragments: &[&str]) {
    let Err(error) = result else { panic!("no error, where one with {fragments:?} was due") };
    let message = error.to_string();
    assert!(
        fragments.iter().all(|fragment| message.contains(fragment)),
        "{fragments:?} in: {message}"
    );
}

/// Each joint's transform in model space, at a time of a clip.
pub fn matrices_at(rig: &Rig, clip: ClipId, time: f64) -> Vec<Mat4> {
    let (mut pose, mut matrices) = (LocalPose::default(), Vec::new());
    rig[clip].sample(time, &mut pose);
    rig.skeleton().local_to_model(&pose, &mut matrices);
    matrices
}

/// Where every vertex is, a prop's too, at a time of a clip.
pub fn skin_at(rig: &Rig, clip: ClipId, time: f64) -> Vec<surefoot::glam::Vec3> {
    let mut skinning = Vec::new();
    rig.mesh().skinning_matrices(&matrices_at(rig, clip, time), &mut skinning);
    let vertices = rig.mesh().parts().iter().flat_map(|part| &part.vertices);
    vertices.map(|vertex| vertex.skinned(&skinning)).collect()
}

/// Options under which these files exist, and the corpus is found under `corpus/`.
pub fn files(files: &[(&str, &[u8])]) -> LoadOptions {
    let files: Vec<(PathBuf, Vec<u8>)> =
        files.iter().map(|(name, bytes)| (name.into(), bytes.to_vec())).collect();
    LoadOptions::default().read_with(move |path| match path.strip_prefix("corpus") {
        Ok(name) => std::fs::read(corpus(name.to_str().unwrap())),
        Err(_) => {
            let found = files.iter().find(|file| file.0 == path);
            found.map(|file| file.1.clone()).ok_or(std::io::ErrorKind::NotFound.into())
        }
    })
}

/// Reads the text of a character file, whose paths may start with `corpus/`.
pub fn character(text: &str) -> surefoot::Result<surefoot::CharacterDef> {
    surefoot::CharacterDef::load_with("hero.toml", &files(&[("hero.toml", text.as_bytes())]))
}

/// Settings under which a character is drawn just as its clips have it.
pub const AS_ITS_CLIPS: &str = "foot_ik = false\nturn_lag = 0\ninertia = 0\n";

/// Ticks until `tick` says that it is done. A fault then fails a test, where a bare loop would hang it.
#[track_caller]
pub fn within(ticks: u32, mut tick: impl FnMut() -> bool) {
    assert!((0..ticks).any(|_| tick()), "not done in {ticks} ticks");
}
