//! Views as bytes, and the smooth replay of those that come late and out of order.

use std::collections::VecDeque;

use super::{View, checksum, damaged};
use crate::base::check;
use crate::character::CharacterDef;
use crate::{Error, ErrorKind, Result};

/// Room for every layer that a rig can have.
const MAX_BYTES: usize = 4096;
const CHECKSUM: usize = 2;
const MAX_VIEWS: usize = 256;
/// The most that its clock runs fast or slow by, and the seconds in which it makes up a drift.
const HASTE: f64 = 0.05;
const DRIFT_TIME: f64 = 2.0;
/// Seconds behind, at which it skips ahead instead.
const LOST: f64 = 0.5;

impl View {
    /// Its bytes, with a checksum. They hold a millimetre, and not its time.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_allocvec(self).expect("a view can always be written");
        bytes.extend(checksum::<CHECKSUM>(0, &bytes));
        bytes
    }

    /// Reads the bytes of a view of a character of this kind.
    ///
    /// # Errors
    /// If they are damaged, over 4 KiB, or have what the kind lacks.
    pub fn from_bytes(bytes: &[u8], def: &CharacterDef) -> Result<Self> {
        if bytes.len() > MAX_BYTES {
            let cause = format!("the view has {} bytes; the limit is {MAX_BYTES}", bytes.len());
            return Err(Error::new(ErrorKind::TooLarge, cause, "drop it"));
        }
        let sealed = bytes.split_last_chunk::<CHECKSUM>();
        let Some((bytes, _)) = sealed.filter(|(bytes, sum)| checksum(0, bytes) == **sum) else {
            return Err(damaged("view", "it has been changed or cut short"));
        };
        let view: Self = postcard::from_bytes(bytes).map_err(|error| damaged("view", error))?;
        view.check(def).map_err(|error| damaged("view", error.problem()))?;
        Ok(view)
    }
}

/// The views of one remote character. It plays them a little late, so that it has one on either side of
/// the moment that it shows.
#[derive(Clone, Debug)]
pub struct ViewBuffer {
    /// Seconds.
    delay: f64,
    /// Each with its time, oldest first.
    views: VecDeque<(f64, View)>,
    /// The time that it shows, and that which it would by the newest view.
    clock: Option<(f64, f64)>,
}

impl ViewBuffer {
    /// One that is `delay` seconds behind the views as they come. Three times the time between two
    /// outlasts a lost one and a late one.
    ///
    /// # Errors
    /// If the delay is not from 0 to 10.
    pub fn new(delay: f64) -> Result<Self> {
        let delay = check::in_range("delay", delay, 0.0..=10.0)?;
        Ok(Self { delay, views: VecDeque::new(), clock: None })
    }

    /// Takes in a view that the server took at a `time` of its own, in seconds. They may come in any order, or twice.
    ///
    /// # Errors
    /// If the time is NaN or infinite.
    pub fn push(&mut self, time: f64, view: View) -> Result<()> {
        check::finite("time", time)?;
        let Err(place) = self.views.binary_search_by(|entry| entry.0.total_cmp(&time)) else {
            return Ok(());
        };
        if place == self.views.len() {
            let due = time - self.delay;
            let is_near = |shown: &f64| due - shown < LOST + self.delay;
            self.clock = Some((self.time().filter(is_near).unwrap_or(due), due));
        }
        self.views.insert(place, (time, view));
        if self.views.len() > MAX_VIEWS {
            self.views.pop_front();
        }
        Ok(())
    }

    /// The view to [show](crate::Character::show) in a tick of `dt` seconds. `None` until one has come.
    /// When no more come, it stays at the last.
    pub fn advance(&mut self, dt: f64) -> Option<View> {
        let (dt, newest) = (check::tame(dt, check::MAX_SECONDS).max(0.0), self.views.back()?.0);
        let (shown, due) = self.clock.as_mut()?;
        let haste = ((*due - *shown) / DRIFT_TIME).clamp(-HASTE, HASTE);
        (*shown, *due) = ((*shown + dt * (1.0 + haste)).min(newest), *due + dt);
        while self.views.get(1).is_some_and(|next| next.0 <= *shown) {
            self.views.pop_front();
        }
        let (from, earlier) = &self.views[0];
        let Some((to, later)) = self.views.get(1) else { return Some(earlier.clone()) };
        Some(earlier.toward(later, (*shown - from) / (to - from), to - from))
    }

    /// The server's time that it shows. Send it with a shot, for the server's [`History`](super::History).
    pub fn time(&self) -> Option<f64> {
        self.clock.map(|clock| clock.0)
    }
}
