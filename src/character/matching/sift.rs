//! Tells the frames of a take that are locomotion from those that are not, and finds their stances.

use glam::{DVec3, Vec3Swizzles};

use super::performance::Performance;
use super::performer::Landmarks;
use super::series::{erase_short_runs, quantile, rates, smoothed, widened};
use super::takes::Verdict;
use crate::body::Stance;

/// Frames: the longest that a runner has no foot down; those to either side of a fault that are left out
/// with it; and the shortest stretch that is of use.
const LONGEST_FLIGHT: usize = 11;
const MARGIN: usize = 12;
pub(super) const SHORTEST: usize = 30;
/// Metres: the most that hips rise over their height at rest, and that a sole sinks into the floor.
const LEAP: f64 = 0.1;
const SUNK: f64 = 0.08;
/// Metres: lower hips sit or lie, and a lower hand is on the floor.
const LOWEST_HIPS: f64 = 0.3;
const LOWEST_HAND: f64 = 0.1;
/// The cosine of the greatest lean of a trunk.
const UPRIGHT: f64 = 0.25;
/// In m/s: a joint that is faster has lost its markers.
const GLITCH: f64 = 20.0;
/// The share of its height at rest under which a head is that of one who crouches.
const CROUCHED: f64 = 0.85;
/// Frames: the shortest crouch, as a pivot dips too; and those beside one in which it goes down or up.
const SHORTEST_CROUCH: usize = 45;
pub(super) const DUCK: usize = 10;
/// Frames to either side over which a swing of the arms cancels out.
const BEARING_SPAN: usize = 7;
/// Metres by which hands or a head may be carried otherwise than is usual, before that is a gesture.
const GESTURE: f64 = 0.22;
/// In m/s: a performer who is slower stands.
pub(super) const STILL: f64 = 0.15;

/// Where it carries its left hand, its right hand as in a mirror, and its head: all from its hips.
type Bearing = [DVec3; 3];
/// Standing, walking, running and crouching each have their own usual bearing.
const MANNERS: usize = 4;

/// What is found of a take before it is compared with the others. Each list is by frame.
pub(super) struct Sifting {
    pub is_crouched: Vec<bool>,
    is_faulty: Vec<bool>,
    bearings: Vec<(usize, Bearing)>,
    verdicts: Vec<Verdict>,
}

/// A frame that is locomotion.
#[derive(Clone, Copy)]
pub(super) struct Kept {
    pub stance: Stance,
    /// Metres by which its bearing is not the usual one.
    pub oddness: f64,
}

impl Sifting {
    /// `standing` is its performer at rest, whose soles are at a height of `rest_floor`.
    pub fn new(
        take: &Performance,
        standing: &Landmarks,
        rest_floor: f64,
        verdicts: Vec<Verdict>,
    ) -> Self {
        // Soles are measured from their rest, and all else from the origin.
        let floor = take.floor + rest_floor;
        let heads =
            smoothed(take.landmarks.iter().map(|it| it.head.y - floor).collect(), BEARING_SPAN / 2);
        let low = CROUCHED * (standing.head.y - rest_floor);
        let mut is_crouched = Vec::from_iter(heads.iter().map(|&head| head < low));
        erase_short_runs(&mut is_crouched, false, DUCK);
        erase_short_runs(&mut is_crouched, true, SHORTEST_CROUCH.min(take.len()));

        let mut is_faulty = Vec::from_iter(take.motions.iter().map(|it| it.is_down == [false; 2]));
        erase_short_runs(&mut is_faulty, true, LONGEST_FLIGHT + 1);
        let highest = standing.pelvis().y + take.floor + LEAP;
        for (is_faulty, it) in is_faulty.iter_mut().zip(&take.landmarks) {
            let is_upright = (it.chest() - it.pelvis()).normalize_or_zero().y > UPRIGHT;
            let hands_are_free = (0..2).all(|side| {
                (floor + LOWEST_HAND..it.head.y.max(it.shoulders[side].y))
                    .contains(&it.hands[side].y)
            });
            let is_on_its_feet = (floor + LOWEST_HIPS..highest).contains(&it.pelvis().y)
                && it.lowest() > take.floor - SUNK;
            *is_faulty |= !(is_upright && hands_are_free && is_on_its_feet);
        }
        let ends: [fn(&Landmarks) -> DVec3; 4] =
            [|it| it.hands[0], |it| it.hands[1], |it| it.soles[0][1], |it| it.soles[1][1]];
        for end in ends {
            let velocities = rates(&Vec::from_iter(take.landmarks.iter().map(end)));
            for (is_faulty, velocity) in is_faulty.iter_mut().zip(velocities) {
                *is_faulty |= !(0.0..GLITCH).contains(&velocity.length());
            }
        }
        let bearings = find_bearings(take, &is_crouched);
        Self { is_faulty: widened(&is_faulty, MARGIN), is_crouched, bearings, verdicts }
    }

    /// By frame: `None` for those that are left out.
    pub fn finish(&self, usual: &UsualBearings) -> Vec<Option<Kept>> {
        let oddness = Vec::from_iter(self.bearings.iter().map(|(manner, bearing)| {
            let gaps = bearing.iter().zip(usual.0[*manner]).map(|(own, usual)| own.distance(usual));
            gaps.fold(0.0, f64::max)
        }));
        let gestures = widened(&Vec::from_iter(oddness.iter().map(|&it| it > GESTURE)), MARGIN / 2);
        let is_near_crouch = widened(&self.is_crouched, DUCK);
        let mut is_kept = Vec::from_iter((0..oddness.len()).map(|frame| {
            let ducks = is_near_crouch[frame] && !self.is_crouched[frame];
            match self.verdicts[frame] {
                Verdict::Use => !ducks,
                Verdict::Skip => false,
                Verdict::Unsaid => !ducks && !self.is_faulty[frame] && !gestures[frame],
            }
        }));
        erase_short_runs(&mut is_kept, true, SHORTEST);
        let kept = |frame: usize| {
            let stance = if self.is_crouched[frame] { Stance::Crouch } else { Stance::Stand };
            is_kept[frame].then(|| Kept { stance, oddness: oddness[frame].min(GESTURE) })
        };
        (0..oddness.len()).map(kept).collect()
    }
}

/// Each with its manner.
fn find_bearings(take: &Performance, is_crouched: &[bool]) -> Vec<(usize, Bearing)> {
    let carried = |point: fn(&Landmarks) -> DVec3, side: f64| {
        let from_hips = take.landmarks.iter().enumerate().map(|(frame, it)| {
            let offset = take.seen_from(frame, point(it)) - take.seen_from(frame, it.pelvis());
            offset.with_x(offset.x * side)
        });
        smoothed(from_hips.collect(), BEARING_SPAN)
    };
    let parts = [
        carried(|it| it.hands[0], 1.0),
        carried(|it| it.hands[1], -1.0),
        carried(|it| it.head, 1.0),
    ];
    let bearing = |frame: usize| {
        let motion = take.motions[frame];
        let manner = match (is_crouched[frame], motion.may_fly) {
            (true, _) => 3,
            (false, true) => 2,
            (false, false) => usize::from(f64::from(motion.velocity.length()) > STILL),
        };
        (manner, [0, 1, 2].map(|part| parts[part][frame]))
    };
    (0..take.len()).map(bearing).collect()
}

/// How one performer mostly carries itself, in each manner. A hand that is raised for a jog would be a
/// gesture in a walk, and no rule could know every style.
pub(super) struct UsualBearings([Bearing; MANNERS]);

impl UsualBearings {
    pub fn of<'a>(takes: impl Iterator<Item = &'a Sifting>) -> Self {
        let mut seen: [Vec<Bearing>; MANNERS] = Default::default();
        for take in takes {
            for (frame, &(manner, bearing)) in take.bearings.iter().enumerate() {
                if !take.is_faulty[frame] && take.verdicts[frame] != Verdict::Skip {
                    seen[manner].push(bearing);
                }
            }
        }
        Self(seen.map(|all| {
            let median = |part: usize, axis: usize| match &all[..] {
                [] => 0.0,
                _ => quantile(all.iter().map(|bearing| bearing[part][axis]).collect(), 0.5),
            };
            [0, 1, 2].map(|part| DVec3::from([0, 1, 2].map(|axis| median(part, axis))))
        }))
    }
}

/// Whether its feet go to and fro under hips that stay where they are.
pub(super) fn is_in_place(take: &Performance) -> bool {
    let start = take.roots[0].xz();
    let swings =
        |frame: usize| take.landmarks[frame].soles[0][0].distance(take.landmarks[0].soles[0][0]);
    take.roots.iter().all(|root| root.xz().distance(start) < 0.3)
        && (0..take.len()).any(|frame| swings(frame) > 0.3)
}
