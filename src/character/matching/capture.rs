//! All of a kind's takes, ready to search. Its characters share them.

use std::sync::Arc;

use glam::Mat4;

use super::bake::{Frame, Oven, Source};
use super::coverage::{STEADY, Speeds, stance_index};
use super::features::{HORIZONS, asking_for, cost};
use super::performance::{LEG, Performance, Performer, frame_count};
use super::search::{Entry, FrameId, Tree};
use super::sift::{self, SHORTEST, Sifting, UsualBearings};
use super::takes::{Takes, Verdict};
use crate::animation::{JointId, Rig, TAKE_RATE, Take};
use crate::base::digest::Digest;
use crate::body::Stance;
use crate::character::Role;
use crate::character::def::Definition;
use crate::character::def::measure::Measurer;
use crate::{Error, ErrorKind, Result};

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
            bones: crate::animation::HumanBone::all().map(|bone| def.rig.bone(bone)).collect(),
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
            let cause = format!(
                "the takes have no usable travel: nobody keeps going for two seconds in [{names}]"
            );
            return Err(Error::invalid(cause, "add takes of walking or running about"));
        }
        Ok(capture)
    }

    /// Whether it can be shared with another definition of the same model.
    pub fn suits(&self, def: &Definition) -> bool {
        self.made_for == Fit::of(def) && def.gaits(Stance::Stand).is_some()
    }

    fn index(&mut self) {
        let (mut entries, mut calmest) = (<[[Vec<Entry>; 4]; 2]>::default(), None);
        for (take, baked) in self.takes.iter().enumerate() {
            for (index, frame) in
                baked.frames.iter().enumerate().filter(|it| it.1.left as usize > STEADY)
            {
                let (id, motions) =
                    (FrameId { take: take as u16, frame: index as u32 }, &baked.take.motions);
                let entry = Entry { features: frame.features, height: frame.height, id };
                entries[stance_index(frame.stance)][contact_index(motions[index].is_down)]
                    .push(entry);
                self.speeds.count(frame.stance, &motions[index..][..STEADY], self.size);

                let is_planted = |it: &crate::animation::TakeMotion| !it.is_stepping;
                if frame.stance == Stance::Stand
                    && motions[index..].iter().take(HORIZONS[2]).all(is_planted)
                {
                    let unrest =
                        cost(&frame.features, &asking_for(frame.features, &Default::default()));
                    calmest = Some(calmest.unwrap_or((unrest, id)).min((unrest, id)));
                }
            }
        }
        self.trees = entries.map(|stance| stance.map(Tree::new));
        self.calmest = calmest.map(|calmest| calmest.1);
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
        let cure = "use takes of some seconds in which a performer moves about, exported with their \
            root motion; list cycles that are in place under `animations`";
        return Err(Error::invalid(format!("{name:?} has no usable travel: {reason}"), cure));
    }
    notes.extend(reasons.iter().map(|reason| format!("{name:?}: {reason}, so it is left out")));
    Ok(())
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
