//! Marker windows: stretches of a clip whose owner hears them open, and always hears them close.

use serde::{Deserialize, Serialize};

use super::controller::AnimationController;
use super::cues::HERE;
use super::event::AnimationEvent;
use super::play::PlayId;
use crate::animation::{ClipId, LayerId, MarkerId};

/// One play's pass through a [window](crate::animation::Rig::add_window).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Window {
    /// Its name.
    pub marker: MarkerId,
    /// The clip that has it.
    pub clip: ClipId,
    /// What `play` returned for that.
    pub play: PlayId,
    /// The layer that it plays on.
    pub layer: LayerId,
}

impl AnimationController {
    /// The windows that are open, in the order in which they opened.
    pub fn windows(&self) -> &[Window] {
        &self.state.windows
    }

    /// Whether a window of that name is open, on any layer.
    pub fn is_open(&self, marker: MarkerId) -> bool {
        self.windows().iter().any(|window| window.marker == marker)
    }

    /// Closes the windows that the plays have left, and opens those that they are in.
    pub(super) fn sync_windows(&mut self) {
        let mut index = 0;
        while let Some(&window) = self.state.windows.get(index) {
            if self.windows_due(window.layer).any(|due| due == window) {
                index += 1;
            } else {
                self.state.windows.remove(index);
                self.state.events.push_back(AnimationEvent::WindowClosed(window));
            }
        }
        for layer in self.state.stack.ids() {
            while let Some(window) = self.first_unopened(layer) {
                self.state.windows.push(window);
                self.state.events.push_back(AnimationEvent::WindowOpened(window));
            }
        }
    }

    /// For a play that ends or is replaced.
    pub(super) fn close_windows(&mut self, layer: LayerId) {
        let closed = self.state.windows.extract_if(.., |window| window.layer == layer);
        self.state.events.extend(closed.map(AnimationEvent::WindowClosed));
    }

    fn first_unopened(&self, layer: LayerId) -> Option<Window> {
        self.windows_due(layer).find(|due| !self.state.windows.contains(due))
    }

    /// Those that a layer's newest play is in. One is open from the edge by which it is entered.
    fn windows_due(&self, layer: LayerId) -> impl Iterator<Item = Window> {
        let playback = self.newest(layer).filter(|_| self.is_running_on(layer));
        let playing = playback.and_then(|it| Some((it, it.heaviest(&self.rig)?)));
        playing.into_iter().flat_map(move |(playback, part)| {
            let nudge = if part.rate * playback.speed < 0.0 { -2.0 * HERE } else { 2.0 * HERE };
            let mut time = part.time + nudge;
            if playback.looping {
                time = time.rem_euclid(self.rig[part.clip].duration());
            }
            let (clip, play) = (part.clip, playback.id);
            let around = self.rig.windows(clip).filter(move |it| (it.from..it.to).contains(&time));
            around.map(move |span| Window { marker: span.marker, clip, play, layer })
        })
    }
}
