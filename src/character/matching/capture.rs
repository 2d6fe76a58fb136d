//! All of a kind's takes, ready to search. Its characters share them.

use std::sync::Arc;

use glam::Mat4;

use super::bake::{Frame, Oven, Source};
use super::coverage::{STEADY, Speeds, stance_index};
use super::features::{HORIZONS, asking_for, cost};
use super::performance::{Performance, frame_count};
use super::performer::{LEG, Performer};
use super::search::{Entry, FrameId, Tree};
use super::sift::{self, SHORTEST, Sifting, UsualBearings};
use super::takes::{Takes, Verdict};
use crate::animation::{HumanBone, JointId, Rig, TAKE_RATE, Take, TakeMotion};
use crate::base::digest::Digest;
use crate::body::Stance;
use crate::character::Role;
use crate::character::def::Definition;
use crate::character::def::measure::Measurer;
use crate::{Error, ErrorKind, Result};

/// A take is left when it has no more frames than this.
const LAST_FRAMES: u32 = 6;
/// In m/s, for a 1.8 m person: hips that are slower only sway.
const AMBLE: f64 = 0.4;

#[derive(Debug)]
pub(crate) struct Capture {
    pub(super) takes: Vec<BakedTake>,
    /// By stance, and then by which feet are down.
    trees: [[Tree; 4]; 2],
    pub(super) speeds: Speeds,
    /// The frame that a character starts in.
    pub(super) calmest: Option<FrameId>,
    /// Of the character, where that of a 1.8 m person is 1.
    pub(super) size: f64,
    pub(super) notes: Vec<String>,
    made_for: Fit,
}

#[derive(Debug)]
pub(super) struct BakedTake {
    pub take: Arc<Take>,
    pub frames: Vec<Frame>,
    pub clip_name: String,
    pub hash: u64,
    /// Of its tallest frame, in metres.
    pub height: f64,
}

/// What of a definition its takes depend on, beside the model's file.
#[derive(Debug, PartialEq)]
struct Fit {
    frame: Mat4,
    bones: Vec<Option<JointId>>,
    flesh: Vec<JointId>,
    crouch_height: Option<f64>,
}

impl Fit {
    fn of(def: &Definition) -> Self {
        Self {
            frame: def.rig.skeleton().frame(),
            bones: HumanBone::all().map(|bone| def.rig.bone(bone)).collect(),
            flesh: def.flesh.joints().collect(),
            crouch_height: def.gaits(Stance::Crouch).map(|gaits| gaits.height),
        }
    }
}

impl Capture {
    pub fn new(def: &Definition, all: &[Takes]) -> Result<Self> {
        check_size(def, all)?;
        let layout = def.rig.take_layout(def.role_clips.clip(Role::Idle));
        let Some(layout) = layout.filter(|_| def.gaits(Stance::Stand).is_some()) else {
            return Err(unfit(&def.rig));
        };
        let made_for = Fit::of(def);
        let oven = Oven {
            def,
            measurer: Measurer::new(&def.rig, &def.flesh),
            layout: Arc::new(layout),
            size: def.leg_length / LEG,
            crouch_height: made_for.crouch_height,
        };
        let (mut takes, mut notes) = (Vec::new(), Vec::new());
        for file in all {
            bake_file(&oven, file, &mut takes, &mut notes)?;
        }
        let (trees, speeds, calmest) = (Default::default(), Speeds::new(), None);
        let mut capture = Self { takes, trees, speeds, calmest, size: oven.size, notes, made_for };
        capture.index();
        if !capture.speeds.has_travel() {
            let names =
                Vec::from_iter(all.iter().map(|file| format!("{:?}", file.name))).join(", ");
            let mut motions = capture.takes.iter().flat_map(|baked| &baked.take.motions);
            let reason = if motions.all(|it| f64::from(it.velocity.length()) < AMBLE * capture.size)
            {
                "the performer stays in place"
            } else {
                "the performer never keeps going for two seconds"
            };
            return Err(no_travel(names, reason));
        }
        Ok(capture)
    }

    /// Whether it can be shared with another definition of the same model.
    pub fn suits(&self, def: &Definition) -> bool {
        self.made_for == Fit::of(def) && def.gaits(Stance::Stand).is_some()
    }

    fn index(&mut self) {
        let (mut entries, mut speeds) = (<[[Vec<Entry>; 4]; 2]>::default(), Speeds::new());
        for (id, &Frame { features, height, stance, .. }) in self.candidates() {
            let motions = self.motions_from(id);
            entries[stance_index(stance)][contact_index(motions[0].is_down)].push(Entry {
                features,
                height,
                id,
            });
            speeds.count(stance, &motions[..STEADY], self.size);
        }
        let stands = |&(id, frame): &(FrameId, &Frame)| {
            frame.stance == Stance::Stand
                && self.motions_from(id).iter().take(HORIZONS[2]).all(|it| !it.is_stepping)
        };
        let unrest = |it: &(FrameId, &Frame)| {
            cost(&it.1.features, &asking_for(it.1.features, &Default::default(), 0.0))
        };
        self.calmest = self.candidates().filter(stands).min_by_key(unrest).map(|calmest| calmest.0);
        (self.trees, self.speeds) = (entries.map(|stance| stance.map(Tree::new)), speeds);
    }

    /// The frames that may be switched to.
    pub(super) fn candidates(&self) -> impl Iterator<Item = (FrameId, &Frame)> {
        let all = (0..).zip(&self.takes).flat_map(|(take, baked)| {
            (0..).zip(&baked.frames).map(move |(frame, facts)| (FrameId { take, frame }, facts))
        });
        all.filter(|it| it.1.left as usize > STEADY)
    }

    /// Whether a take may play on from a frame, in a `stance`.
    pub(super) fn can_go_on(&self, id: FrameId, stance: Stance) -> bool {
        self.frame(id).stance == stance && self.frame(id).left > LAST_FRAMES
    }

    pub(super) fn motion(&self, id: FrameId) -> TakeMotion {
        self.motions_from(id)[0]
    }

    fn motions_from(&self, id: FrameId) -> &[TakeMotion] {
        &self.takes[usize::from(id.take)].take.motions[id.frame as usize..]
    }

    pub(super) fn frame(&self, id: FrameId) -> &Frame {
        &self.takes[usize::from(id.take)].frames[id.frame as usize]
    }

    /// Those of a stance, with just these feet down, or with any.
    pub(super) fn trees(&self, stance: Stance, is_down: Option<[bool; 2]>) -> &[Tree] {
        let trees = &self.trees[stance_index(stance)];
        is_down.map_or(trees, |is_down| &trees[contact_index(is_down)..][..1])
    }
}

fn contact_index([left, right]: [bool; 2]) -> usize {
    usize::from(left) + 2 * usize::from(right)
}

fn check_size(def: &Definition, all: &[Takes]) -> Result<()> {
    Takes::check_length(all.iter().map(Takes::seconds).sum())?;
    let count: usize = all.iter().map(|file| file.rig.clips().len()).sum();
    Rig::check_size(def.rig.skeleton(), def.first_take + 2 * count)
}

fn unfit(rig: &Rig) -> Error {
    let (cause, cure) = if rig.is_humanoid() {
        (
            "the character has no clip of its own for what the takes lack",
            "give it an idle, or set `borrow = true`",
        )
    } else {
        (
            "the character is no humanoid, so it cannot play capture",
            "if it is one, name its limbs in `[bones]`",
        )
    };
    Error::new(ErrorKind::Unsupported, cause, cure)
}

fn bake_file(
    oven: &Oven,
    file: &Takes,
    takes: &mut Vec<BakedTake>,
    notes: &mut Vec<String>,
) -> Result<()> {
    let (name, rig) = (&file.name, &*file.rig);
    let performer = Performer::of(rig).ok_or_else(|| {
        let cure = "export the capture with two legs with knees, and two arms with elbows";
        Error::new(
            ErrorKind::Unsupported,
            format!("the performer of {name:?} is no humanoid"),
            cure,
        )
    })?;
    let (standing, rest_floor) =
        (performer.standing(), f64::from(rig.anatomy().floor) * performer.scale);
    let mut studied = Vec::new();
    for clip in rig.clip_ids() {
        let verdicts = file.verdicts(clip, frame_count(&rig[clip]), TAKE_RATE);
        if verdicts.iter().any(|&verdict| verdict != Verdict::Skip) {
            let performance = Performance::of(&performer, &rig[clip]);
            let sifting = Sifting::new(&performance, &standing, rest_floor, verdicts);
            studied.push((clip, performance, sifting));
        }
    }
    let usual = UsualBearings::of(studied.iter().map(|take| &take.2));

    let (count, mut reasons) = (takes.len(), Vec::new());
    for (clip, performance, sifting) in &studied {
        let (key, kept) = (rig.clip_key(*clip), sifting.finish(&usual));
        if kept.iter().all(Option::is_none) {
            reasons.push(format!("take {key:?} {}", why_unusable(performance)));
            continue;
        }
        let is_crouched = &sifting.is_crouched;
        let source = Source {
            performer: &performer,
            clip: &rig[*clip],
            performance,
            is_crouched,
            kept: &kept,
        };
        let is_kept = Vec::from_iter(kept.iter().map(Option::is_some));
        let hash = Digest::of(&(rig[*clip].keys_hash(), is_kept));
        for (take, frames) in oven.bake(&source) {
            let clip_name =
                format!("{name}/{key}{}", if take.is_mirrored { " (mirrored)" } else { "" });
            let height =
                f64::from(frames.iter().map(|frame| frame.height).max().unwrap_or(0)) / 1e3;
            takes.push(BakedTake { take: Arc::new(take), frames, clip_name, hash, height });
        }
    }
    if takes.len() == count {
        let reason = match (reasons.first(), rig.clips()) {
            (Some(reason), _) => reason,
            (None, []) => "it has no clips",
            (None, _) => "all of it is skipped",
        };
        return Err(no_travel(format!("{name:?}"), reason));
    }
    notes.extend(reasons.iter().map(|reason| format!("{name:?}: {reason}, so it is left out")));
    Ok(())
}

fn no_travel(files: String, reason: &str) -> Error {
    let cure = "use takes of some seconds in which a performer moves about, exported with their \
        root motion; list cycles that are in place under `animations`";
    Error::invalid(format!("{files} has no usable travel: {reason}"), cure)
}

fn why_unusable(take: &Performance) -> &'static str {
    if sift::is_in_place(take) {
        "steps in place, with its feet sliding along the floor"
    } else if take.len() < SHORTEST {
        "is under a second long"
    } else {
        "has no second of standing, walking or running on a level floor"
    }
}
