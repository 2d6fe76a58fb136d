//! A character's events, between when they happen and when the game has seen them.

use super::Event;
use crate::base::shared::clone_in_place;
use crate::body::BodyEvent;

#[derive(Debug)]
pub(crate) struct EventQueue {
    events: Vec<Event>,
    /// How many belong to the last tick. The rest came since, and go out with the next.
    published: usize,
}

clone_in_place!(EventQueue: events, published);

impl EventQueue {
    pub fn new(published: &[Event], pending: &[Event]) -> Self {
        // Room up front, so that an ordinary tick never allocates.
        let mut events = Vec::with_capacity(8);
        events.extend(published.iter().chain(pending));
        Self { events, published: published.len() }
    }

    pub fn push(&mut self, event: Event) {
        self.events.push(event);
    }

    #[inline]
    pub fn push_all(&mut self, events: &[BodyEvent]) {
        events.iter().for_each(|&event| self.push(Event::Body(event)));
    }

    pub fn published(&self) -> &[Event] {
        &self.events[..self.published]
    }

    pub fn pending(&self) -> &[Event] {
        &self.events[self.published..]
    }

    #[inline]
    pub fn publish(&mut self) {
        self.published = self.events.len();
    }

    #[inline]
    pub fn forget_published(&mut self) {
        if self.published > 0 {
            self.events.drain(..std::mem::take(&mut self.published));
        }
    }
}
