//! Readers for other programs' files. They add constructors, such as [`Rig::load`], and are kept
//! apart from the runtime.

mod files;
mod gltf;
#[cfg(feature = "heightmap")]
mod heightmap;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use self::files::Folder;
pub use self::files::LoadOptions;
pub(crate) use self::files::{has_extension, read_file};
use crate::Result;
use crate::animation::Rig;
use crate::collision::Mesh;

impl Rig {
    /// Reads a `.gltf` or `.glb` file, and the buffers beside it.
    ///
    /// # Errors
    /// If a file cannot be read, or is not valid glTF 2.0.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &LoadOptions::default())
    }

    /// [`load`](Self::load), with options.
    ///
    /// # Errors
    /// As for `load`.
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        let path = path.as_ref();
        gltf::read_rig(&options.read(path)?, Folder::of(path, options))
            .map_err(|error| error.in_file(path))
    }

    /// Reads the bytes of a `.glb`, or of a `.gltf` whose buffers are embedded.
    ///
    /// # Errors
    /// If the bytes are not valid glTF 2.0, or refer to another file.
    pub fn from_gltf(bytes: &[u8]) -> Result<Self> {
        gltf::read_rig(bytes, None)
    }
}

impl Mesh {
    /// Reads all the triangles of a `.gltf` or `.glb` file's scene, where its nodes put them.
    ///
    /// # Errors
    /// If a file cannot be read, is not valid glTF 2.0, or has no triangles.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &LoadOptions::default())
    }

    /// [`load`](Self::load), with options.
    ///
    /// # Errors
    /// As for `load`.
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
        let path = path.as_ref();
        gltf::read_mesh(&options.read(path)?, Folder::of(path, options))
            .map_err(|error| error.in_file(path))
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
