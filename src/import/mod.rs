//! Readers for other programs' files. They add constructors, such as [`Rig::load`], and are kept
//! apart from the runtime.

mod bvh;
#[cfg(feature = "fbx")]
mod fbx;
#[cfg(not(feature = "fbx"))]
#[path = "no_fbx.rs"]
mod fbx;
mod files;
mod formats;
mod gltf;
#[cfg(feature = "heightmap")]
mod heightmap;
mod influences;
mod obj;
#[cfg(feature = "ozz")]
pub mod ozz;
#[cfg(not(feature = "ozz"))]
#[path = "no_ozz.rs"]
mod ozz;
mod rigid_body;
mod scenery;
#[cfg(feature = "vox")]
mod vox;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use self::files::Folder;
use crate::Result;
use crate::animation::Rig;
use crate::collision::Mesh;

#[cfg(feature = "vox")]
pub use self::vox::VoxOptions;
pub use files::LoadOptions;
pub(crate) use files::{check_size, has_extension, stem};

impl Rig {
    /// Reads a `.gltf`, `.glb`, `.vrm` or `.vrma` file, and the buffers beside it; or a `.bvh` file. With the feature
    /// `fbx`, also reads an `.fbx` file; and with `ozz`, an `.ozz` skeleton and each animation
    /// beside it that fits.
    ///
    /// # Errors
    /// If a file cannot be read, does not follow its format, or is past a limit.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &LoadOptions::default())
    }

    /// [`load`](Self::load), with options.
    ///
    /// # Errors
    /// As for `load`.
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        let path = path.as_ref();
        if has_extension(path, "ozz") {
            return ozz::load_rig(path, options);
        }
        let bytes = options.read(path)?;
        let rig = if is_fbx(path, &bytes) {
            fbx::read_rig(&bytes)
        } else if has_extension(path, "bvh") {
            bvh::read_rig(&bytes, &stem(path))
        } else {
            gltf::read_rig(&bytes, Folder::of(path, options))
        };
        rig.map_err(|error| error.in_file(path))
    }

    /// Reads the bytes of a `.glb`, or of a `.gltf` whose buffers are embedded.
    ///
    /// # Errors
    /// If the bytes are not valid glTF 2.0, or refer to another file.
    pub fn from_gltf(bytes: &[u8]) -> Result<Self> {
        gltf::read_rig(bytes, None)
    }
}

/// By its contents, or else by its name. A glTF is read as one, whatever it is called.
fn is_fbx(path: &Path, bytes: &[u8]) -> bool {
    let is_gltf = bytes.starts_with(b"glTF") || bytes.trim_ascii_start().starts_with(b"{");
    formats::is_fbx(bytes) || has_extension(path, "fbx") && !is_gltf
}

/// [`Rig::load_with`], but an ozz skeleton comes with no animations.
pub(crate) fn load_alone(path: &Path, options: &LoadOptions) -> Result<Rig> {
    if has_extension(path, "ozz") {
        Rig::new(ozz::load_skeleton(path, options)?, Vec::new())
    } else {
        Rig::load_with(path, options)
    }
}

/// An ozz animation, as a rig of one clip.
pub(crate) fn load_ozz_animation(
    skeleton: &Path,
    animation: &Path,
    motion: Option<&Path>,
    options: &LoadOptions,
) -> Result<Rig> {
    let skeleton = ozz::load_skeleton(skeleton, options)?;
    let clip = ozz::load_clip(&skeleton, animation, motion, options)?;
    Rig::new(skeleton, vec![clip])
}

impl Mesh {
    /// Reads all the triangles of a `.gltf` or `.glb` file's scene, where its nodes, skins and
    /// default morph weights put them; or the faces of an `.obj` file. With the feature `fbx`, also reads an `.fbx` file; and with
    /// `draco`, a glTF that is compressed with Draco.
    ///
    /// # Errors
    /// If a file cannot be read, does not follow its format, requires an extension that may change
    /// its shape, or has no triangles.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &LoadOptions::default())
    }

    /// [`load`](Self::load), with options.
    ///
    /// # Errors
    /// As for `load`.
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        let path = path.as_ref();
        let bytes = options.read(path)?;
        let mesh = if is_fbx(path, &bytes) {
            fbx::read_mesh(&bytes)
        } else if has_extension(path, "obj") {
            obj::read_mesh(&bytes)
        } else {
            gltf::read_mesh(&bytes, Folder::of(path, options))
        };
        mesh.map_err(|error| error.in_file(path))
    }

    /// Reads the bytes of a `.glb`, or of a `.gltf` whose buffers are embedded.
    ///
    /// # Errors
    /// If the bytes are not valid glTF 2.0, refer to another file, or have no triangles.
    pub fn from_gltf(bytes: &[u8]) -> Result<Self> {
        gltf::read_mesh(bytes, None)
    }
}

/// The built-in mannequin as a `.glb` file, for an engine to draw.
pub const MANNEQUIN_GLB: &[u8] = include_bytes!("../../assets/mannequin.glb");

/// The built-in mannequin: a skinned humanoid 1.78 m tall that crouches under a 1.25 m roof.
///
/// Its clips are `Idle`, `Walk`, `Run`, `Duck`, `Crouch_Idle`, `Crouch_Walk`, `Stand_Up`, `Jump`,
/// `Fall`, `Land`, `Punch`, `Kick`, `Hang` and `Hand_Over_Hand`.
pub fn mannequin() -> Arc<Rig> {
    static RIG: OnceLock<Arc<Rig>> = OnceLock::new();
    let read = || Rig::from_gltf(MANNEQUIN_GLB).expect("the tests read the built-in mannequin");
    RIG.get_or_init(|| Arc::new(read())).clone()
}

/// The clips of the built-in moves, on the mannequin's skeleton. They are apart from it because
/// snapshots know it by its clips.
pub(crate) fn move_clips() -> &'static Rig {
    static RIG: OnceLock<Rig> = OnceLock::new();
    let bytes = include_bytes!("../../assets/moves.glb");
    RIG.get_or_init(|| Rig::from_gltf(bytes).expect("the tests read the built-in moves"))
}
