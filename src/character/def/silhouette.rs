//! A clip seen from above, worked out at load. While it plays alone its pose box is looked up, and
//! so are its legs.

use std::f64::consts::TAU;

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f32x8};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};

use super::foot_tracks::{FootTracks, LegsPose};
use crate::animation::{ClipId, Flesh, LocalPose, Rig};

/// Spans in a second, for a slow clip and for any other. The second is a multiple of the usual key
/// rates, so that no key falls inside a span.
const RATES: [f64; 2] = [24.0, 120.0];
/// Metres, for a 1.8 m person, by which the joints of a slow clip stray from a straight line in a span.
const SLOW: f32 = 5e-4;
/// A longer clip, or one with more corners in all, has no silhouette.
const MAX_SPANS: usize = 1024;
const MAX_WORK: usize = 1 << 20;
/// Corners of the bones' boxes that are followed through a span.
const CORNERS: usize = 16;
/// Directions in which they are chosen, each with its opposite.
const LOOKS: usize = 32;
/// Directions in which a whole clip's reach is kept.
const AROUND: usize = 64;
/// Metres, for a 1.8 m person, by which a silhouette may be too wide.
const TOLERANCE: f32 = 0.02;
/// Metres, likewise: a bone this near the lowest may be the lowest between two samples.
const NEAR_LOWEST: f32 = 0.05;
/// Metres, likewise: the most that a calm clip moves its soles by, and its reach in any direction.
const CALM_SOLES: f32 = 0.004;
const CALM_REACH: f32 = 0.15;

#[derive(Clone, Debug)]
pub(crate) struct Silhouette {
    /// Spans in a second.
    rate: f64,
    spans: Vec<Span>,
    /// The lowest bone is always among so many first joints.
    pub low_joints: usize,
    /// At the ends of the spans.
    tracks: FootTracks,
    /// The greatest reach of the whole clip in each direction, from +X through +Z.
    whole: [f32; AROUND],
    /// It keeps its feet where they are and hardly sways, so one who stands in it can rest.
    pub is_calm: bool,
}

#[derive(Clone, Debug)]
struct Span {
    /// X and then Z of the outermost corners, at its start and at its end.
    corners: [[[f32; CORNERS]; 2]; 2],
    /// Metres that they fall short of the true reach by, at most, at its start and at its end.
    margins: [f32; 2],
}

/// One pose.
struct Frame {
    corners: Vec<Vec2>,
    /// For each direction, the outermost corner and its reach.
    outermost: Vec<(usize, f32)>,
}

impl Frame {
    fn new(flesh: &Flesh, matrices: &[Mat4], looks: &[Vec2]) -> Self {
        let mut corners = Vec::with_capacity(8 * flesh.joints().len());
        let mut outermost = vec![(0, f32::MIN); 2 * looks.len()];
        for (bone, matrix) in flesh.posed(matrices) {
            let center = matrix.transform_point3(bone.center).xz();
            let [x, y, z] =
                [0, 1, 2].map(|axis| matrix.col(axis).truncate().xz() * bone.half[axis]);
            for (look, best) in looks.iter().zip(outermost.as_chunks_mut::<2>().0) {
                let along = Vec3::new(x.dot(*look), y.dot(*look), z.dot(*look));
                let (middle, extent) = (center.dot(*look), along.abs().element_sum());
                let corner = along.cmpgt(Vec3::ZERO).bitmask() as usize;
                for (best, next) in
                    best.iter_mut().zip([(corner, extent + middle), (7 - corner, extent - middle)])
                {
                    *best = if next.1 > best.1 { (corners.len() + next.0, next.1) } else { *best };
                }
            }
            let sign = |corner: u8, bit: u8| if corner & bit == 0 { -1.0 } else { 1.0 };
            corners.extend((0..8).map(|corner| {
                center + x * sign(corner, 1) + y * sign(corner, 2) + z * sign(corner, 4)
            }));
        }
        Self { corners, outermost }
    }
}

/// What must stay about the same in a calm clip.
struct Stillness {
    soles: Vec<Vec3>,
    reaches: Vec<f32>,
}

impl Stillness {
    fn of(rig: &Rig, flesh: &Flesh, matrices: &[Mat4], frame: &Frame) -> Self {
        let lowest = flesh.lowest_bone(matrices).map_or(0.0, |bone| bone.height);
        let legs = &LegsPose::of(rig, matrices).legs[..rig.anatomy().feet.len()];
        let soles = legs.iter().flat_map(|leg| [leg.heel, leg.ball]).chain([Vec3::Y * lowest]);
        Self { soles: soles.collect(), reaches: frame.outermost.iter().map(|it| it.1).collect() }
    }

    fn is_like(&self, other: &Self, scale: f32) -> bool {
        let mut soles = self.soles.iter().zip(&other.soles);
        let mut reaches = self.reaches.iter().zip(&other.reaches);
        soles.all(|(own, other)| own.distance(*other) < CALM_SOLES * scale)
            && reaches.all(|(own, other)| (own - other).abs() < CALM_REACH * scale)
    }
}

impl Silhouette {
    /// `None` if it would be large, or not true to the clip.
    pub fn new(rig: &Rig, flesh: &Flesh, clip: ClipId, scale: f32) -> Option<Self> {
        let duration = rig[clip].duration();
        let [few, many] = RATES.map(|rate| ((duration * rate).round() as usize).max(1));
        let count = if few <= MAX_SPANS && is_slow(rig, clip, few, scale) { few } else { many };
        let work =
            count.saturating_mul(rig.skeleton().joints().len().max(8 * flesh.joints().len()));
        if count > MAX_SPANS || work > MAX_WORK || flesh.joints().len() == 0 {
            return None;
        }
        let look = |index: usize| {
            Vec2::from(libm::sincosf(index as f32 * std::f32::consts::PI / LOOKS as f32))
        };
        let looks: Vec<Vec2> = (0..LOOKS).map(look).collect();
        let (mut pose, mut matrices) = (LocalPose::default(), Vec::new());
        let mut low_joints = 0;
        let mut pose_at = |spans: f64| {
            rig.sample_as_set(clip, duration * spans / count as f64, &mut pose);
            rig.skeleton().local_to_model(&pose, &mut matrices);
            let low =
                flesh.lowest_bone(&matrices).map_or(0.0, |bone| bone.height) + NEAR_LOWEST * scale;
            let bones =
                flesh.joints().zip(flesh.soles(&matrices)).filter(|(_, sole)| sole.y <= low);
            low_joints = bones.fold(low_joints, |count, (joint, _)| count.max(joint.index() + 1));
            matrices.clone()
        };

        let (mut spans, mut first) = (Vec::<Span>::with_capacity(count), pose_at(0.0));
        let (mut start, mut tracks) = (Frame::new(flesh, &first, &looks), FootTracks::default());
        tracks.push(rig, &first);
        let (opening, mut is_calm) = (Stillness::of(rig, flesh, &first, &start), true);
        for index in 0..count {
            let [middle, last] = [0.5, 1.0].map(|share| pose_at(index as f64 + share));
            let end = Frame::new(flesh, &last, &looks);
            let mut span = Span::new([&start, &end], &looks);
            let poses = [(0.0, &first), (0.5, &middle), (1.0, &last)];
            let shortfalls = poses.map(|(share, pose)| span.shortfall(share, flesh, pose, &looks));
            span.margins = [shortfalls.into_iter().fold(0.0, f32::max); 2];
            if span.margins[0] > TOLERANCE * scale {
                return None;
            }
            // Neighbours agree where they meet, so that the reach does not jump.
            if let Some(before) = spans.last_mut() {
                before.margins[1] = before.margins[1].max(span.margins[0]);
                span.margins[0] = before.margins[1];
            }
            spans.push(span);
            tracks.push(rig, &last);
            is_calm = is_calm && opening.is_like(&Stillness::of(rig, flesh, &last, &end), scale);
            (start, first) = (end, last);
        }
        Some(Self {
            rate: if duration > 0.0 { count as f64 / duration } else { 0.0 },
            whole: whole_reach(&spans),
            spans,
            low_joints,
            tracks,
            is_calm,
        })
    }

    /// The greatest reaches of the whole clip in an outline's directions, at a facing in radians.
    #[inline]
    pub fn whole(&self, facing: f64) -> [[f32; 8]; 2] {
        let turn = (facing / TAU + 1.0) * AROUND as f64;
        let (first, share) = (turn as usize, (turn - turn as usize as f64) as f32);
        // An arc is this much longer than its chord, which keeps the answer on the long side.
        let reach =
            |at: usize| 1.002 * between([at, at + 1].map(|at| self.whole[at % AROUND]), share);
        [0, 8].map(|side| {
            std::array::from_fn(|index| reach(first % AROUND + (side + index) * (AROUND / 16)))
        })
    }

    /// What [`Flesh::reaches`] gives at that time.
    #[inline]
    pub fn at(&self, time: f64, directions: &[Vec2; 8]) -> [[f32; 8]; 2] {
        let (index, share) = self.span_at(time);
        self.spans[index].at(share, directions)
    }

    /// So many `legs` at a time.
    #[inline]
    pub fn legs_at(&self, time: f64, legs: usize) -> LegsPose {
        let (index, share) = self.span_at(time);
        self.tracks.at(index, share, legs)
    }

    /// With the share of it that has passed.
    #[inline]
    fn span_at(&self, time: f64) -> (usize, f32) {
        let index = ((time * self.rate) as u32 as usize).min(self.spans.len() - 1);
        (index, ((time * self.rate - index as f64) as f32).clamp(0.0, 1.0))
    }
}

impl Span {
    /// Takes, one by one, the corner that the others fall furthest short of.
    fn new(ends: [&Frame; 2], looks: &[Vec2]) -> Self {
        let mut reaches = [[f32::MIN; 2 * LOOKS]; 2];
        let worst = |reaches: &[[f32; 2 * LOOKS]; 2]| {
            let all = ends
                .iter()
                .zip(reaches)
                .flat_map(|(end, reaches)| end.outermost.iter().zip(reaches));
            all.fold((0, 0.0), |worst, (&(corner, desired), reach)| {
                if desired - reach > worst.1 { (corner, desired - reach) } else { worst }
            })
        };
        let chosen: [usize; CORNERS] = std::array::from_fn(|_| {
            let corner = worst(&reaches).0;
            for (end, reaches) in ends.iter().zip(&mut reaches) {
                for (look, [along, against]) in looks.iter().zip(reaches.as_chunks_mut::<2>().0) {
                    let reach = end.corners[corner].dot(*look);
                    (*along, *against) = (along.max(reach), against.max(-reach));
                }
            }
            corner
        });
        Self {
            corners: ends
                .map(|end| [0, 1].map(|axis| chosen.map(|corner| end.corners[corner][axis]))),
            margins: [0.0; 2],
        }
    }

    /// How far its corners fall short of the true reach, at most, a share of the way through. That
    /// is across one of the sides of the polygon that they make.
    fn shortfall(&self, share: f32, flesh: &Flesh, pose: &[Mat4], looks: &[Vec2]) -> f32 {
        let [xs, zs] = self.corners_at(share);
        let outermost = |look: Vec2| {
            let corners = xs.iter().zip(&zs).map(|(&x, &z)| Vec2::new(x, z));
            corners.fold(
                Vec2::ZERO,
                |best, corner| if corner.dot(look) > best.dot(look) { corner } else { best },
            )
        };
        let round = looks.iter().copied().chain(looks.iter().map(|&look| -look)).chain([looks[0]]);
        let polygon: Vec<Vec2> = round.map(outermost).collect();
        // The looks go clockwise.
        let normal = |ends: &[Vec2]| (ends[1] - ends[0]).perp().try_normalize();
        let normals: Vec<Vec2> = polygon.windows(2).filter_map(normal).collect();
        normals.chunks(8).fold(0.0, |most, normals| {
            let normals = std::array::from_fn(|index| normals[index % normals.len()]);
            let (desired, own) = (flesh.reaches(pose, &normals), self.at(share, &normals));
            desired[0].iter().zip(own[0]).map(|(desired, own)| desired - own).fold(most, f32::max)
        })
    }

    #[inline(always)]
    fn corners_at(&self, share: f32) -> [[f32; CORNERS]; 2] {
        let ([start, end], mut corners) = (&self.corners, [[0.0; CORNERS]; 2]);
        let ends = start.as_flattened().iter().zip(end.as_flattened());
        for (now, (&start, &end)) in corners.as_flattened_mut().iter_mut().zip(ends) {
            *now = between([start, end], share);
        }
        corners
    }

    #[inline]
    fn at(&self, share: f32, directions: &[Vec2; 8]) -> [[f32; 8]; 2] {
        dispatch!(Level::new(), simd => self.reaches(simd, share, directions))
    }

    #[inline(always)]
    fn reaches<S: Simd>(&self, simd: S, share: f32, directions: &[Vec2; 8]) -> [[f32; 8]; 2] {
        let corners = self.corners_at(share);
        let x = f32x8::load_array(simd, directions.map(|direction| direction.x));
        let z = f32x8::load_array(simd, directions.map(|direction| direction.y));
        let (mut most, mut least) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
        for (&corner_x, &corner_z) in corners[0].iter().zip(&corners[1]) {
            let reach = x * corner_x + z * corner_z;
            (most, least) = (most.max(reach), least.min(reach));
        }
        // SIMD levels disagree on the sign of the larger of two zeros.
        let margin = between(self.margins, share);
        [(most.abs() + margin).to_array(), (least.abs() + margin).to_array()]
    }
}

fn whole_reach(spans: &[Span]) -> [f32; AROUND] {
    let mut whole = [0.0f32; AROUND];
    for first in (0..AROUND / 2).step_by(8) {
        let directions = std::array::from_fn(|index| {
            let (sin, cos) = libm::sincosf((first + index) as f32 * (TAU / AROUND as f64) as f32);
            Vec2::new(cos, sin)
        });
        for reaches in spans.iter().flat_map(|span| [0.0, 1.0].map(|end| span.at(end, &directions)))
        {
            for (index, &reach) in reaches.as_flattened().iter().enumerate() {
                let most = &mut whole[first + index % 8 + index / 8 * (AROUND / 2)];
                *most = most.max(reach);
            }
        }
    }
    whole
}

fn is_slow(rig: &Rig, clip: ClipId, spans: usize, scale: f32) -> bool {
    let (mut pose, mut matrices) = (LocalPose::default(), [const { Vec::new() }; 3]);
    (0..spans).all(|span| {
        for (matrices, share) in matrices.iter_mut().zip([0.0, 0.5, 1.0]) {
            rig.sample_as_set(
                clip,
                rig[clip].duration() * (span as f64 + share) / spans as f64,
                &mut pose,
            );
            rig.skeleton().local_to_model(&pose, matrices);
        }
        let [start, middle, end] = &matrices;
        let stray =
            |joint: usize| (start[joint].w_axis + end[joint].w_axis) / 2.0 - middle[joint].w_axis;
        (0..start.len()).all(|joint| stray(joint).truncate().length() <= SLOW * scale)
    })
}

#[inline(always)]
fn between([start, end]: [f32; 2], share: f32) -> f32 {
    start + (end - start) * share
}
