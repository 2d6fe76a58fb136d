//! Weights for gaits that lie along eight directions from a still pose.
//!
//! A position mixes the two nearest directions by angle, and along each the two nearest speeds. So
//! on one of the directions it is just a line, and no strafe is mixed into a straight walk.

use std::f32::consts::FRAC_PI_4;

use glam::Vec2;

use super::blend_space::{Point, Weights};

/// The bearing of each direction, by the signs of its Y and its X.
const RAYS: [[f32; 3]; 3] = [[-3.0, -2.0, -1.0], [4.0, 0.0, 0.0], [3.0, 2.0, 1.0]];

/// The one of the eight directions that is nearest, as signs. The sine of 22.5°, times 1.3, is a half.
pub(crate) fn nearest_ray(at: Vec2) -> Vec2 {
    (at.normalize_or_zero() * 1.3).round()
}

/// Eighths of a turn.
fn bearing(at: Vec2) -> f32 {
    libm::atan2f(at.y, at.x) / FRAC_PI_4
}

pub(super) fn weights(points: &[Point], position: Vec2) -> Weights {
    let (heading, speed) = (bearing(position), position.length());
    let ray_of = |point: &Point| {
        let way = nearest_ray(point.at);
        (way != Vec2::ZERO).then(|| RAYS[(way.y + 1.0) as usize][(way.x + 1.0) as usize])
    };
    let nearest = |side: f32| {
        let gaps = points
            .iter()
            .filter_map(ray_of)
            .map(|ray| (libm::fmodf(side * (ray - heading) + 16.0, 8.0), ray));
        gaps.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    };
    let ((to_left, left), (to_right, right)) = (nearest(1.0), nearest(-1.0));
    let share = if to_left > 0.0 { to_left / (to_left + to_right) } else { 0.0 };

    let mut weights = Weights::new();
    let mut add = |index: usize, weight: f32| {
        let gait = |index: usize| (points[index].clip, points[index].is_reversed);
        match weights.iter_mut().find(|entry| gait(entry.0.into()) == gait(index)) {
            Some(entry) => entry.1 += weight,
            None => weights.push((index as u8, weight)),
        }
    };
    for (ray, weight) in [(left, 1.0 - share), (right, share)] {
        let on_ray =
            points.iter().enumerate().filter(|it| ray_of(it.1).is_none_or(|own| own == ray));
        let speeds = on_ray.map(|(index, point)| (point.at.length(), index));
        let slower = speeds.clone().filter(|it| it.0 <= speed).max_by(|a, b| a.0.total_cmp(&b.0));
        let faster = speeds.filter(|it| it.0 > speed).min_by(|a, b| a.0.total_cmp(&b.0));
        match (slower, faster) {
            (Some(slower), Some(faster)) => {
                let share = (speed - slower.0) / (faster.0 - slower.0);
                add(slower.1, weight * (1.0 - share));
                add(faster.1, weight * share);
            }
            (slower, faster) => slower.or(faster).into_iter().for_each(|only| add(only.1, weight)),
        }
    }
    weights
}
