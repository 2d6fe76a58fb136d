//! Names and events, as a person reads them.

use surefoot::body::{BodyEvent, Name};
use surefoot::collision::Geometry;
use surefoot::{CharacterId, Event, Printable, World};

/// The text as [`Printable`] shows it.
pub fn printable(text: &str) -> String {
    Printable(text).to_string()
}

/// An event's kind, and its detail if it has one.
pub fn describe(event: &Event, id: CharacterId, world: &World<impl Geometry>) -> String {
    let kind = event.kind();
    let name = world.names_in(id, event).next().map(|(_, name)| name);
    let stance = event.stance().map(|stance| world[id].def().stance_name(stance));
    match (event, name.or(event.name().map(Name::as_str)).or(stance)) {
        (Event::Body(BodyEvent::Landed { speed, .. }), _) => format!("{kind} at {speed:.1} m/s"),
        (_, Some(detail)) => format!("{kind} {}", printable(detail)),
        _ => kind.to_string(),
    }
}
