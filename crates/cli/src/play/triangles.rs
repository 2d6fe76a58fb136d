//! Triangles and vectors as the window library takes them.

use macroquad::prelude::{self as mq, Vertex};
use surefoot::glam::{DVec2, DVec3};
use surefoot_film::shared::colors::Color;

use super::window::BATCH;

/// Triangles, three vertices each. Positions count from a nearby origin, as `f32` is too coarse far
/// from the world's.
pub struct Triangles {
    pub origin: DVec3,
    batches: Vec<mq::Mesh>,
}

impl Triangles {
    pub fn around(origin: DVec3) -> Self {
        Self { origin, batches: Vec::new() }
    }

    /// `squares` are the corner's coordinates in a chequer, if it has one.
    pub fn push(&mut self, position: DVec3, normal: DVec3, squares: DVec2, color: Color) {
        if self.batches.last().is_none_or(|batch| batch.vertices.len() == BATCH) {
            self.batches.push(mq::Mesh {
                vertices: Vec::new(),
                indices: Vec::new(),
                texture: None,
            });
        }
        let Some(batch) = self.batches.last_mut() else { return };
        batch.indices.push(batch.vertices.len() as u16);
        batch.vertices.push(Vertex {
            position: narrow(position - self.origin),
            uv: squares.as_vec2().to_array().into(),
            color: paint(color).into(),
            normal: narrow(normal).extend(0.0),
        });
    }

    pub fn draw(&self) {
        self.batches.iter().for_each(mq::draw_mesh);
    }
}

/// The window library has a glam of its own.
pub fn narrow(vector: DVec3) -> mq::Vec3 {
    vector.as_vec3().to_array().into()
}

pub fn paint(color: Color) -> mq::Color {
    mq::Color::new(color.x, color.y, color.z, 1.0)
}
