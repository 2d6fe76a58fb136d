//! Wavefront OBJ files, as levels. Only their vertices and faces are read.

use earcut::Earcut;
use glam::{DVec3, Vec3Swizzles};

use super::formats;
use crate::base::check;
use crate::collision::Mesh;
use crate::{Error, ErrorKind, Result};

/// Of one face. Cutting a tangled one up takes time with the square of that.
const MAX_CORNERS: usize = 4096;
const EXPORT: &str = "export it again as OBJ";

pub(super) fn read_mesh(bytes: &[u8]) -> Result<Mesh> {
    // Names may be in any encoding, and do not matter.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut reader, mut statement) = (Reader::default(), String::new());
    for (line, number) in text.lines().zip(1..) {
        let code = line.split('#').next().unwrap_or_default().trim_end();
        statement.push_str(code.trim_end_matches('\\'));
        statement.push(' ');
        if !code.ends_with('\\') {
            reader.read(&statement).map_err(|error| error.on_line(number, line))?;
            statement.clear();
        }
    }
    if reader.triangles.is_empty() {
        let empty =
            Error::new(ErrorKind::Malformed, "the file has no faces", "export meshes, not curves");
        return Err(formats::refusal(bytes, EXPORT)
            .filter(|_| reader.vertices.is_empty())
            .unwrap_or(empty));
    }
    Mesh::new(&reader.vertices, &reader.triangles)
}

#[derive(Default)]
struct Reader {
    vertices: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
}

impl Reader {
    fn read(&mut self, statement: &str) -> Result<()> {
        let mut words = statement.split_whitespace();
        match words.next() {
            Some("v") => {
                let [x, y, z] = [(); 3].map(|()| coordinate(words.next()));
                self.vertices.push(check::point("v", DVec3::new(x?, y?, z?))?);
                Mesh::check_size(self.vertices.len() / 3)
            }
            Some("f") => {
                let corners = words.take(MAX_CORNERS + 1).map(|word| self.index(word));
                self.add_face(&corners.collect::<Result<Vec<_>>>()?)
            }
            _ => Ok(()),
        }
    }

    /// Of the vertex in a corner such as `3/1/2`. It counts from 1, or back from the last.
    fn index(&self, corner: &str) -> Result<u32> {
        let (number, count) =
            (corner.split('/').next().unwrap_or_default(), self.vertices.len() as i64);
        let index = number.parse::<i64>().map(|it| if it < 0 { count + it } else { it - 1 });
        match index {
            Ok(index) if (0..count).contains(&index) => Ok(index as u32),
            _ => Err(malformed(format!("a corner is none of the {count} vertices before it"))),
        }
    }

    /// It may be concave, as the floor of an L-shaped room is.
    fn add_face(&mut self, corners: &[u32]) -> Result<()> {
        match *corners {
            [a, b, c] => self.triangles.push([a, b, c]),
            _ if corners.len() < 3 => {
                return Err(malformed("a face has under three corners".into()));
            }
            _ if corners.len() > MAX_CORNERS => {
                let cause = format!("a face has over {MAX_CORNERS} corners");
                return Err(Error::new(ErrorKind::TooLarge, cause, "triangulate it as you export"));
            }
            _ => {
                let point = |corner: &u32| {
                    self.vertices[*corner as usize] - self.vertices[corners[0] as usize]
                };
                let normal: DVec3 =
                    corners.windows(2).map(|it| point(&it[0]).cross(point(&it[1]))).sum();
                let seen_face_on = corners.iter().map(point).map(|point| {
                    [point.yz(), point.xz(), point.xy()][normal.abs().max_position()].to_array()
                });
                let mut cut: Vec<usize> = Vec::new();
                Earcut::new().earcut(seen_face_on, &[], &mut cut);
                self.triangles.extend(cut.as_chunks().0.iter().map(|it| it.map(|at| corners[at])));
            }
        }
        Mesh::check_size(self.triangles.len())
    }
}

fn coordinate(word: Option<&str>) -> Result<f64> {
    let word = word.ok_or_else(|| malformed("a vertex has under three numbers".into()))?;
    let cure = if word.contains(',') { "export it with points as decimal marks" } else { EXPORT };
    word.parse().map_err(|_| {
        Error::new(ErrorKind::Malformed, "a vertex has a word that is no number", cure)
    })
}

fn malformed(cause: String) -> Error {
    Error::new(ErrorKind::Malformed, cause, EXPORT)
}
