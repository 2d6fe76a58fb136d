//! OBJ levels, as tools export them.

use surefoot::collision::{Geometry, Mesh};
use surefoot::glam::DVec3;

use crate::support::{assert_error, files};

/// The floor of an L-shaped room, as one face that begins beside its inner corner.
const ROOM: &str = "# A room\nmtllib gone.mtl\no Floor\nv 4 0 2\nv 2 0 2\nv 2 0 4\nv 0 0 4\nv 0 0 0 1 0.5 0\n\
    v 4.0 0 0e0 # a corner\nvt 0 0\nvn 0 1 0\nusemtl stone\ns off\nl 1 2\nf 1/1/1 2//1 3/1 \\\n -3 -2 -1\n";

fn load(bytes: &[u8]) -> surefoot::Result<Mesh> {
    Mesh::load_with("Room.OBJ", &files(&[("Room.OBJ", bytes)]))
}

#[test]
fn a_concave_face_has_no_floor_in_its_notch_however_the_file_was_saved() {
    let utf16: Vec<u8> =
        format!("\u{feff}{ROOM}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        ROOM.into(),
        ROOM.trim_end().replace('\n', "\r\n").into_bytes(),
        ROOM.replace('\n', "\r").replace(' ', "\t").into_bytes(),
        [b"\xef\xbb\xbfg Fu\xdfboden\n", ROOM.as_bytes()].concat(),
        utf16,
    ] {
        let mesh = load(&bytes).unwrap();
        let has_floor = |x, z| mesh.cast_ray(DVec3::new(x, 1.0, z), DVec3::Y * -2.0).is_some();
        assert!(has_floor(3.5, 1.0) && has_floor(1.0, 3.5) && !has_floor(2.5, 2.5));
        assert_eq!(mesh.triangles().count(), 4);
    }
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (text, fragments) in [
        ("v 0 0 0\nv 1 0", &["Room.OBJ:2", "under three numbers"][..]),
        ("v 0,5 0 0", &["Room.OBJ:1", "decimal marks"]),
        ("v 0 nan 0", &["Room.OBJ:1", "NaN"]),
        ("v 0 0 0\nf 1 1 2", &["Room.OBJ:2", "none of the 1 vertices"]),
        ("v 0 0 0\nf 0 1 1", &["Room.OBJ:2", "none of the 1 vertices"]),
        ("v 0 0 0\nf 1 1", &["Room.OBJ:2", "under three corners"]),
        (&format!("v 0 0 0\nf{}", " 1".repeat(5000)), &["over 4096 corners", "triangulate"]),
        ("v 0 0 0", &["no faces"]),
        ("", &["no faces"]),
        ("version https://git-lfs.github.com/spec/v1", &["git lfs pull"]),
    ] {
        assert_error(load(text.as_bytes()), fragments);
    }
}
