//! The forms that directions, rotations and floats are put in so that they pack better.

use glam::{DVec3, Vec3Swizzles};
use serde::Deserialize;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
}

impl Filter {
    /// `None` if the filter does not go with that stride.
    pub fn undo(self, mut bytes: Vec<u8>, stride: usize) -> Option<Vec<u8>> {
        match (self, stride) {
            (Self::None, _) => {}
            (Self::Octahedral, 4) => bytes.as_chunks_mut().0.iter_mut().for_each(|element| {
                *element = direction(element.map(|part| (part as i8).into()), 127.0)
                    .map(|part| part as u8);
            }),
            (Self::Octahedral, 8) => for_shorts(&mut bytes, |parts| direction(parts, 32767.0)),
            (Self::Quaternion, 8) => for_shorts(&mut bytes, rotation),
            (Self::Exponential, _) => bytes.as_chunks_mut().0.iter_mut().for_each(|word| {
                *word = float(i32::from_le_bytes(*word)).to_le_bytes();
            }),
            _ => return None,
        }
        Some(bytes)
    }
}

fn for_shorts(bytes: &mut [u8], undo: impl Fn([i16; 4]) -> [i16; 4]) {
    for element in bytes.as_chunks_mut::<2>().0.as_chunks_mut::<4>().0 {
        *element = undo(element.map(i16::from_le_bytes)).map(i16::to_le_bytes);
    }
}

/// From a point on an unfolded octahedron, whose size is the third part.
fn direction([x, y, size, extra]: [i16; 4], one: f64) -> [i16; 4] {
    let flat = DVec3::new(x.into(), y.into(), 0.0).xy();
    let z = f64::from(size) - flat.abs().element_sum();
    let unit = (flat + flat.signum() * z.min(0.0)).extend(z).normalize_or_zero();
    let [x, y, z] = (unit * one).round().to_array().map(|part| part as i16);
    [x, y, z, extra]
}

/// From its three smallest parts. The last has their scale, and the place of the largest.
fn rotation([a, b, c, last]: [i16; 4]) -> [i16; 4] {
    let scale = std::f64::consts::FRAC_1_SQRT_2 / f64::from(last | 3);
    let small = DVec3::new(a.into(), b.into(), c.into()) * scale;
    let largest = (1.0 - small.length_squared()).max(0.0).sqrt();
    let mut parts = [largest, small.x, small.y, small.z];
    parts.rotate_right((last & 3) as usize);
    parts.map(|part| (part * 32767.0).round() as i16)
}

/// From an exponent in the top byte and a mantissa under it.
fn float(word: i32) -> f32 {
    libm::ldexpf((word << 8 >> 8) as f32, word >> 24)
}
