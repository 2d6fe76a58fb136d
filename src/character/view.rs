//! What an onlooker is told of a character: enough to draw it, and no more.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::aim::Aim;
use super::animator::locomotion::coming_travel;
use super::{Character, CharacterDef, DrawTransform, HandTarget};
use crate::Result;
use crate::animation::LayerId;
use crate::animation::playback::mirror::PlayView;
use crate::base::check::{self, ensure};
use crate::base::fixed::Fixed;
use crate::base::math::{twist_of, wrap_angle};
use crate::body::{ModePose, Stance};
use crate::collision::{MoverId, Placement};

/// Metres by which a step, a push or a grab may take a character further than its speed does.
const LURCH: f64 = 1.5;
/// Metres from a character at which a hold or a hand's target is still told where it is.
const MAX_REACH: f64 = 1000.0;

/// How a character looks at one moment, from [`World::view`](crate::World::view). It is about 50
/// [bytes](Self::to_bytes). Another machine [shows](Character::show) it with a character of the same kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    #[serde(with = "Fixed::<1024>")]
    pub(super) position: DVec3,
    #[serde(with = "Fixed::<2048>")]
    pub(super) facing: f64,
    /// In m/s. It tells a teleport from a quick move.
    #[serde(with = "Fixed::<4>")]
    pub(super) speed: f64,
    pub(super) ride: Option<Ride>,
    pub(super) stance: Stance,
    /// Of its core, if a mode or an action has changed that.
    #[serde(with = "Fixed::<256>")]
    pub(super) height: Option<f64>,
    pub(super) footing: Footing,
    pub(super) doing: Doing,
    /// The place among its moves of the mode that it is in.
    pub(super) mode: Option<u16>,
    /// What walls and its acceleration leave of that. Its feet aim by it.
    #[serde(with = "Fixed::<8>")]
    pub(super) wish: DVec2,
    #[serde(with = "Fixed::<16>")]
    pub(super) left_to_turn: f64,
    pub(super) aim: Option<AimView>,
    pub(super) pose: Option<PoseView>,
    /// In model space.
    pub(super) hands: [Hand; 2],
    pub(super) plays: SmallVec<[PlayView; 2]>,
}

/// Its place on a mover, which another machine has at another place by now.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Ride {
    pub mover: MoverId,
    #[serde(with = "Fixed::<1024>")]
    pub position: DVec3,
    #[serde(with = "Fixed::<2048>")]
    pub facing: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Footing {
    Ground,
    Air,
    Flying,
}

/// What its base layer plays.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Doing {
    Gaits,
    ModeClip,
    OtherLocomotion,
    Action,
    KnockedDown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct AimView {
    /// Radians of twist and of stoop, and the share by which layers are faded under a roof.
    #[serde(with = "Fixed::<512>")]
    trunk: DVec3,
    #[serde(with = "Fixed::<512>")]
    look: DVec3,
}

/// What its mode does to its pose.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PoseView {
    pub holds: [Hold; 4],
    #[serde(with = "Fixed::<256>")]
    pub sink: f64,
    #[serde(with = "Fixed::<256>")]
    pub pitch: f64,
    pub is_lying: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Hold {
    /// From the character's position, in the world's axes.
    #[serde(with = "Fixed::<256>")]
    pub offset: DVec3,
    #[serde(with = "Fixed::<63>")]
    pub weight: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Hand(#[serde(with = "Fixed::<256>")] pub Option<DVec3>);

impl View {
    /// `ride` is the mover that it is on or over, and where that is.
    pub(crate) fn of(character: &Character, ride: Option<(MoverId, Placement)>) -> Self {
        let Character { def, input, animator, posture, body, gear, .. } = character;
        let (position, facing, motor) = (body.position(), posture.facing, &body.motor);
        let model = DrawTransform { translation: character.drawn.origin(body), yaw: facing };
        let hand = |target: Option<HandTarget>| {
            Hand(target.map(|target| target.seen_from(model).clamp_length_max(2.0 * def.0.tallest)))
        };
        Self {
            position,
            facing,
            speed: body.velocity().length(),
            ride: ride.map(|(mover, at)| Ride {
                mover,
                position: at.rotation.conjugate() * (position - at.translation),
                facing: wrap_angle(facing - twist_of(at.rotation)),
            }),
            stance: body.stance(),
            height: motor.is_resized().then(|| motor.height()),
            footing: match body.ground() {
                _ if motor.is_flying => Footing::Flying,
                Some(_) => Footing::Ground,
                None => Footing::Air,
            },
            doing: match animator.action {
                _ if animator.is_down => Doing::KnockedDown,
                Some(_) => Doing::Action,
                None if animator.locomotion.shows_gaits() => Doing::Gaits,
                None if animator.locomotion.shows_a_mode() => Doing::ModeClip,
                None => Doing::OtherLocomotion,
            },
            mode: def.moves().names().position(|&name| name == body.mode()).map(|at| at as u16),
            wish: coming_travel(&def.0, body, animator.wished_velocity(input)),
            left_to_turn: posture.left_to_turn,
            aim: AimView::of(posture.aim, animator.controller.stack().fade),
            pose: body.mode_pose().map(|pose| PoseView::of(pose, position)),
            hands: gear.as_ref().map_or([None; 2], |gear| gear.hands).map(hand),
            plays: animator.controller.play_views().collect(),
        }
    }

    /// Where the character was, in metres.
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// Refuses one that no character of this kind could have given.
    pub(crate) fn check(&self, def: &CharacterDef) -> Result<()> {
        let angle = |key, radians| check::in_range(key, radians, -4.0..=4.0).map(drop);
        let reach = |point: DVec3| check::in_range("reach", point.length(), 0.0..=2.0 * MAX_REACH);
        check::point("position", self.position)?;
        check::velocity("wish", &self.wish.to_array())?;
        check::in_range("speed", self.speed, 0.0..=1e6)?;
        angle("facing", self.facing).and(angle("left_to_turn", self.left_to_turn))?;
        if let Some(ride) = self.ride {
            check::point("ride", ride.position).and(angle("ride", ride.facing))?;
        }
        ensure(self.mode.is_none_or(|at| usize::from(at) < def.moves().names().len()), "mode")?;
        if let Some(AimView { trunk, look }) = self.aim {
            angle("aim", trunk.abs().max(look.abs()).max_element())?;
        }
        if let Some(pose) = self.pose {
            check::in_range("sink", pose.sink, -1e3..=1e3).and(angle("pitch", pose.pitch))?;
            for hold in pose.holds {
                reach(hold.offset).and(check::in_range("weight", hold.weight, 0.0..=1.0))?;
            }
        }
        self.hands.iter().filter_map(|hand| hand.0).try_for_each(|at| reach(at).map(drop))?;
        ensure(self.plays.is_sorted_by(|a, b| a.layer.index() < b.layer.index()), "plays")?;
        self.plays.iter().try_for_each(|play| play.check(def.rig()))
    }

    /// The view a `share` of the way to a `later` one, which was taken so many `seconds` after it.
    /// A teleport is not passed through.
    #[must_use]
    pub fn toward(&self, later: &Self, share: f64, seconds: f64) -> Self {
        let share = if share < 1.0 { share.max(0.0) } else { 1.0 };
        let seconds = check::tame(seconds, check::MAX_SECONDS).max(0.0);
        let nearer = if share < 0.5 { self } else { later };
        let furthest = LURCH + 2.0 * self.speed.max(later.speed) * seconds;
        if self.position.distance(later.position) > furthest {
            return nearer.clone();
        }
        let mix = |from: f64, to: f64| from + (to - from) * share;
        let turn = |from: f64, to: f64| wrap_angle(from + wrap_angle(to - from) * share);
        let rides = self.ride.zip(later.ride).filter(|(from, to)| from.mover == to.mover);
        let aims = [self.aim, later.aim].map(Option::unwrap_or_default);
        let hand = |side: usize| match (self.hands[side].0, later.hands[side].0) {
            (Some(from), Some(to)) => Hand(Some(from.lerp(to, share))),
            _ => nearer.hands[side],
        };
        let layers = self.plays.iter().chain(&later.plays).map(|play| play.layer.0).max();
        let play = |layer: u8| {
            let [from, to] =
                [self, later].map(|it| it.plays.iter().find(|it| it.layer == LayerId(layer)));
            PlayView::between(from, to, share, seconds)
        };
        let plays: SmallVec<[PlayView; 2]> = (0..=layers.unwrap_or(0)).filter_map(play).collect();
        let has_base = |view: &Self| match (view.plays.first(), plays.first()) {
            (Some(own), Some(shown)) => own.is_same_play(shown),
            _ => false,
        };
        Self {
            position: self.position.lerp(later.position, share),
            doing: [nearer, self].into_iter().find(|view| has_base(view)).unwrap_or(later).doing,
            facing: turn(self.facing, later.facing),
            ride: rides.map(|(from, to)| Ride {
                position: from.position.lerp(to.position, share),
                facing: turn(from.facing, to.facing),
                ..from
            }),
            // Its way between a floor and the air is all in the air.
            footing: match (self.footing, later.footing) {
                (Footing::Ground, other) if share > 0.0 => other,
                (other, Footing::Ground) if share < 1.0 => other,
                _ => nearer.footing,
            },
            wish: self.wish.lerp(later.wish, share),
            left_to_turn: mix(self.left_to_turn, later.left_to_turn),
            aim: self.aim.or(later.aim).map(|_| AimView {
                trunk: aims[0].trunk.lerp(aims[1].trunk, share),
                look: aims[0].look.lerp(aims[1].look, share),
            }),
            pose: match (self.pose, later.pose) {
                (Some(from), Some(to)) if self.mode == later.mode => Some(from.toward(&to, share)),
                _ => nearer.pose,
            },
            hands: [0, 1].map(hand),
            plays,
            ..nearer.clone()
        }
    }
}

impl AimView {
    fn of(aim: Aim, fade: f64) -> Option<Self> {
        let trunk = DVec3::new(aim.twist.into(), aim.stoop.into(), fade);
        let view = Self { trunk, look: aim.look.into() };
        (view != Self::default()).then_some(view)
    }

    /// With the share by which layers are faded.
    pub fn aim(self) -> (Aim, f64) {
        let Self { trunk, look } = self;
        let aim = Aim { twist: trunk.x as f32, stoop: trunk.y as f32, look: look.as_vec3() };
        (aim, trunk.z.clamp(0.0, 1.0))
    }
}

impl PoseView {
    fn of(pose: &ModePose, position: DVec3) -> Self {
        let hold = |(point, weight): (DVec3, f64)| {
            let offset = if weight > 0.0 { point - position } else { DVec3::ZERO };
            Hold { offset: offset.clamp_length_max(MAX_REACH), weight }
        };
        Self {
            holds: pose.holds.map(hold),
            sink: pose.sink,
            pitch: pose.pitch,
            is_lying: pose.is_lying,
        }
    }

    fn toward(&self, later: &Self, share: f64) -> Self {
        let mix = |from: f64, to: f64| from + (to - from) * share;
        let hold = |index: usize| {
            let (from, to) = (self.holds[index], later.holds[index]);
            let weight = mix(from.weight, to.weight);
            let along = if weight > 0.0 { to.weight * share / weight } else { 0.0 };
            Hold { offset: from.offset.lerp(to.offset, along), weight }
        };
        let (sink, pitch) = (mix(self.sink, later.sink), mix(self.pitch, later.pitch));
        Self { holds: std::array::from_fn(hold), sink, pitch, ..*self }
    }
}
