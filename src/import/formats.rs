//! Names a file that was given to the reader of another format.

use crate::{Error, ErrorKind};

/// How a file starts, and what it is then.
const SIGNATURES: &[(&[u8], &str)] = &[
    (b"Kaydara FBX", "an FBX file"),
    (b"; FBX", "an FBX file"),
    (b"HIERARCHY", "a BVH file"),
    (b"BLENDER", "a Blender file"),
    (b"PXR-USDC", "a USD file"),
    (b"#usda", "a USD file"),
    (b"Ogawa", "an Alembic file"),
    (b"ply\n", "a PLY file"),
    (b"ply\r", "a PLY file"),
    (b"solid", "an STL file"),
    (b"xof ", "a DirectX .x file"),
    (b"PMX ", "an MMD model"),
    (b"Pmd", "an MMD model"),
    (b"Vocaloid Motion Data", "an MMD motion"),
    (b"IDP2", "an MD2 file"),
    (b"IDP3", "an MD3 file"),
    (b"MD5Version", "an MD5 file"),
    (b"INTERQUAKEMODEL", "an IQM file"),
    (b"IBSP", "a BSP map"),
    (b"VBSP", "a BSP map"),
    (b"//Maya ASCII", "a Maya file"),
    (b"#VRML", "a VRML file"),
    (b"\xc1\x83\x2a\x9e", "an Unreal asset"),
    (b"UnityFS", "a Unity bundle"),
    (b"[gd_scene", "a Godot scene"),
    (b"DRACO", "a Draco file"),
    (b"glTF", "a glTF file"),
    (b"VOX ", "a MagicaVoxel file"),
    (b"\x00ozz-", "an ozz archive"),
    (b"\x01ozz-", "an ozz archive"),
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"II*\x00", "a TIFF image"),
    (b"MM\x00*", "a TIFF image"),
    (b"\x76\x2f\x31\x01", "an OpenEXR image"),
];

/// Blender compresses its files with gzip or Zstandard.
const ARCHIVES: &[(&[u8], &str)] = &[
    (b"PK\x03\x04", "a ZIP archive"),
    (b"7z\xbc\xaf", "a 7z archive"),
    (b"Rar!", "a RAR archive"),
    (b"\x1f\x8b", "a gzip archive or a compressed Blender file"),
    (b"\x28\xb5\x2f\xfd", "a Zstandard archive or a compressed Blender file"),
];

pub(super) fn is_fbx(bytes: &[u8]) -> bool {
    bytes.starts_with(b"Kaydara FBX") || bytes.starts_with(b"; FBX")
}

/// The error for bytes in a known format. `cure` says how to get the one that is due.
pub(super) fn refusal(bytes: &[u8], cure: &str) -> Option<Error> {
    let head = &bytes[..bytes.len().min(4096)];
    let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head).trim_ascii_start();
    let find = |table: &[(&[u8], &'static str)]| {
        table.iter().find(|(start, _)| head.starts_with(start)).map(|entry| entry.1)
    };
    let text = String::from_utf8_lossy(head);
    let (name, cure) = if text.starts_with("version https://git-lfs") {
        ("a Git LFS pointer, not the model", "run `git lfs pull`".into())
    } else if text.starts_with("PK") && text.contains(".usd") {
        ("a USDZ file", cure.into())
    } else if let Some(name) = find(ARCHIVES) {
        (name, format!("unpack or open it, and if need be {cure}"))
    } else {
        (find(SIGNATURES).or_else(|| by_words(&text)).or_else(|| by_length(bytes))?, cure.into())
    };
    Some(Error::new(ErrorKind::Unsupported, format!("this is {name}"), cure))
}

fn by_words(text: &str) -> Option<&'static str> {
    let mut lines = text.lines().filter(|line| !line.starts_with('#'));
    match lines.find_map(|line| line.split_whitespace().next())? {
        "mtllib" | "usemtl" | "o" | "g" | "v" => Some("a Wavefront OBJ file"),
        word if word.starts_with('<') && text.contains("<COLLADA") => Some("a COLLADA file"),
        word if word.starts_with('<') && text.contains("<html") => Some("a web page"),
        _ => None,
    }
}

/// These have no signature, but say how long they are.
fn by_length(bytes: &[u8]) -> Option<&'static str> {
    let word = |at: usize| Some(u64::from(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?)));
    let length = bytes.len() as u64;
    if bytes.starts_with(b"MM") && word(2) == Some(length) {
        return Some("a 3DS file");
    }
    (84 + 50 * word(80)? == length).then_some("an STL file")
}
