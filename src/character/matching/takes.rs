//! The capture that a user gives, and the ranges of it to use or skip.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::animation::{Clip, ClipId, Rig};
use crate::base::check;
use crate::{Error, ErrorKind, Result};

const MAX_HOURS: f64 = 4.0;

/// Raw capture of one performer, for [`CharacterDef::with_motion_matching`](crate::CharacterDef::with_motion_matching).
/// Each clip of its rig is a take. They need no cutting or tagging, but must keep their travel.
///
/// ```no_run
/// use surefoot::character::Takes;
/// use surefoot::{CharacterDef, Rig};
///
/// let takes = Takes::new("studio", Rig::load("takes.glb")?).skipping("Walk1", 80.0..=93.0)?;
/// let hero = CharacterDef::mannequin().with_motion_matching(&[takes])?;
/// # Ok::<(), surefoot::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Takes {
    pub(super) name: String,
    pub(super) rig: Arc<Rig>,
    used: Ranges,
    skipped: Ranges,
}

type Ranges = BTreeMap<ClipId, Vec<RangeInclusive<f64>>>;

/// What the user has said of a frame.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Use,
    Skip,
    Unsaid,
}

impl Takes {
    /// The `name` goes into messages, and before the name of each take in the character's rig.
    pub fn new(name: impl Into<String>, rig: impl Into<Arc<Rig>>) -> Self {
        Self { name: name.into(), rig: rig.into(), used: Ranges::new(), skipped: Ranges::new() }
    }

    /// Uses some seconds of a take, even if they do not look like locomotion. Once this is called,
    /// only what it lists is used. The range may end at infinity.
    ///
    /// # Errors
    /// If there is no such take, or the range is empty or begins after its end.
    pub fn using(mut self, take: &str, seconds: RangeInclusive<f64>) -> Result<Self> {
        let clip = self.find(take, &seconds)?;
        self.used.entry(clip).or_default().push(seconds);
        Ok(self)
    }

    /// Leaves some seconds of a take out.
    ///
    /// # Errors
    /// As for [`using`](Self::using).
    pub fn skipping(mut self, take: &str, seconds: RangeInclusive<f64>) -> Result<Self> {
        let clip = self.find(take, &seconds)?;
        self.skipped.entry(clip).or_default().push(seconds);
        Ok(self)
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.rig.clips().iter().map(Clip::duration).sum()
    }

    /// Of all the takes of one kind.
    pub(crate) fn check_length(seconds: f64) -> Result<()> {
        if seconds > MAX_HOURS * 3600.0 {
            let cause = format!("the takes last over {MAX_HOURS} hours");
            return Err(Error::new(ErrorKind::TooLarge, cause, "list fewer of them"));
        }
        Ok(())
    }

    fn find(&self, take: &str, seconds: &RangeInclusive<f64>) -> Result<ClipId> {
        let (clip, from, to) = (self.rig.find_clip(take)?, *seconds.start(), *seconds.end());
        check::in_range("start", from, 0.0..=self.rig[clip].duration())
            .map_err(|error| error.within(format_args!("take {take:?}")))?;
        if to.is_nan() || to <= from {
            let cause = format!("take {take:?}: the range is from {from} to {to} s");
            return Err(Error::invalid(cause, "give the earlier time first"));
        }
        Ok(clip)
    }

    /// For each of so many `frames` of a take, which come at a `rate` a second.
    pub(super) fn verdicts(&self, clip: ClipId, frames: usize, rate: f64) -> Vec<Verdict> {
        let unlisted = if self.used.is_empty() { Verdict::Unsaid } else { Verdict::Skip };
        let mut verdicts = vec![unlisted; frames];
        for (ranges, verdict) in [(&self.used, Verdict::Use), (&self.skipped, Verdict::Skip)] {
            for range in ranges.get(&clip).into_iter().flatten() {
                let end = ((range.end() * rate) as usize).saturating_add(1).min(frames);
                verdicts[((range.start() * rate).ceil() as usize).min(end)..end].fill(verdict);
            }
        }
        verdicts
    }
}
