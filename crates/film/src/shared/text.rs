//! Names and events, as a person reads them.

use surefoot::body::{BodyEvent, Name};
use surefoot::collision::Geometry;
use surefoot::{CharacterId, Event, World};

/// The text with control characters escaped, so that it cannot drive a terminal.
pub fn printable(text: &str) -> String {
    let escape =
        |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(escape).collect()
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
