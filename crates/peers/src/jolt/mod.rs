//! Walkers under Jolt's `CharacterVirtual`, at its best. Its settings are in `shim.cpp`.

use std::ffi::c_void;

use surefoot::glam::{DVec2, DVec3};

use crate::levels::{DT, Shape};

type Float3 = [f32; 3];

unsafe extern "C" {
    fn jolt_new() -> *mut c_void;
    fn jolt_delete(crowd: *mut c_void);
    fn jolt_add_box(crowd: *mut c_void, center: &Float3, half: &Float3);
    fn jolt_add_heights(crowd: *mut c_void, heights: *const f32, side: u32);
    fn jolt_add_triangles(crowd: *mut c_void, corners: *const Float3, count: usize);
    fn jolt_add_walkers(crowd: *mut c_void, feet: *const Float3, count: usize, are_boxes: bool);
    fn jolt_step(crowd: *mut c_void, wishes: *const [f32; 2], dt: f32);
    fn jolt_positions(crowd: *const c_void, feet: *mut Float3);
}

pub struct JoltCrowd {
    /// Valid until this is dropped.
    crowd: *mut c_void,
    /// One for each walker.
    wishes: Vec<[f32; 2]>,
}

fn narrow(point: DVec3) -> Float3 {
    point.as_vec3().to_array()
}

impl JoltCrowd {
    pub fn new(level: &Shape, starts: &[DVec3]) -> Self {
        let feet: Vec<Float3> = starts.iter().copied().map(narrow).collect();
        // SAFETY: each pointer goes with the size of its own slice, and the shim copies what it keeps.
        unsafe {
            let crowd = jolt_new();
            match level {
                Shape::Boxes(boxes) => boxes.iter().for_each(|bounds| {
                    jolt_add_box(crowd, &narrow(bounds.center()), &narrow(bounds.size() / 2.0));
                }),
                Shape::Heights(heights, side) => {
                    assert_eq!(heights.len(), (side * side) as usize);
                    jolt_add_heights(crowd, heights.as_ptr(), *side);
                }
                Shape::Triangles(mesh) => {
                    let corners: Vec<Float3> = mesh.triangles().flatten().map(narrow).collect();
                    jolt_add_triangles(crowd, corners.as_ptr(), corners.len() / 3);
                }
            }
            jolt_add_walkers(crowd, feet.as_ptr(), feet.len(), matches!(level, Shape::Boxes(_)));
            Self { crowd, wishes: vec![[0.0; 2]; feet.len()] }
        }
    }

    pub fn steer(&mut self, wishes: &[DVec2]) {
        self.wishes.iter_mut().zip(wishes).for_each(|(own, wish)| *own = wish.as_vec2().into());
    }

    pub fn step(&mut self) {
        // SAFETY: there is a wish for each walker.
        unsafe { jolt_step(self.crowd, self.wishes.as_ptr(), DT as f32) }
    }

    pub fn positions(&self) -> Vec<DVec3> {
        let mut feet = vec![[0.0; 3]; self.wishes.len()];
        // SAFETY: there is room for each walker.
        unsafe { jolt_positions(self.crowd, feet.as_mut_ptr()) };
        feet.into_iter().map(|at| at.map(f64::from).into()).collect()
    }
}

impl Drop for JoltCrowd {
    fn drop(&mut self) {
        // SAFETY: it came from `jolt_new`, and is not used again.
        unsafe { jolt_delete(self.crowd) }
    }
}
