//! Paints what is not solid, in lines: triggers, and the probes of expectations.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use surefoot::collision::{Solid, Trigger};
use surefoot::glam::DVec3;
use surefoot::scenario::{Probe, Run};
use surefoot::world::Targets;

use crate::camera::Camera;
use crate::canvas::Canvas;
use crate::shared::colors::{Color, PROBE, TRIGGER};

/// Seconds for which a probe stays up.
const LINGER: f64 = 0.3;
const RING_SIDES: u32 = 32;

#[derive(Default)]
pub struct Markers {
    /// By each probe's numbers as text: when it was last tried, and what of it to draw. A ray ends
    /// where it hit.
    probes: BTreeMap<String, (f64, Probe)>,
}

impl Markers {
    pub fn listen(&mut self, run: &Run) {
        self.probes.retain(|_, shown| shown.0 + LINGER > run.time());
        for probe in run.probes() {
            let drawn = match probe {
                Probe::Ray(from, to) => {
                    let impact = run.world().cast_ray(from, to - from, Targets::ALL).ok().flatten();
                    Probe::Ray(from, impact.map_or(to, |impact| impact.point))
                }
                other => other,
            };
            self.probes.insert(format!("{probe:?}"), (run.time(), drawn));
        }
    }

    pub fn paint(&self, camera: &Camera, canvas: &mut Canvas) {
        for &(_, probe) in self.probes.values() {
            match probe {
                Probe::Ray(from, to) => {
                    canvas.line(camera.project(from), camera.project(to), 2.0, PROBE)
                }
                Probe::Sphere(center, radius) => paint_rings(center, radius, PROBE, camera, canvas),
                Probe::Box(bounds) => {
                    paint_box_edges(&Solid::cuboid(bounds), PROBE, camera, canvas)
                }
                _ => {}
            }
        }
    }
}

pub fn paint_trigger(trigger: &Trigger, camera: &Camera, canvas: &mut Canvas) {
    let bounds = trigger.bounds();
    match trigger.solid() {
        _ if !bounds.overlaps(&camera.region()) => {}
        Some(solid) => paint_box_edges(&solid, TRIGGER, camera, canvas),
        None => paint_rings(bounds.center(), bounds.size().x / 2.0, TRIGGER, camera, canvas),
    }
}

/// A triangle has none: a mesh drawn in lines would hide all else.
pub fn paint_box_edges(solid: &Solid, color: Color, camera: &Camera, canvas: &mut Canvas) {
    solid.faces(|corners| {
        for pair in corners.windows(2).filter(|_| corners.len() == 4) {
            canvas.line(camera.project(pair[0]), camera.project(pair[1]), 1.0, color);
        }
    });
}

fn paint_rings(center: DVec3, radius: f64, color: Color, camera: &Camera, canvas: &mut Canvas) {
    for (u, v) in [(DVec3::X, DVec3::Y), (DVec3::Y, DVec3::Z), (DVec3::Z, DVec3::X)] {
        let point = |side: u32| {
            let (sin, cos) = (TAU * f64::from(side) / f64::from(RING_SIDES)).sin_cos();
            camera.project(center + (u * cos + v * sin) * radius)
        };
        (0..RING_SIDES).for_each(|side| canvas.line(point(side), point(side + 1), 1.0, color));
    }
}
