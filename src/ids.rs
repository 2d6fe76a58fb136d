//! Handles. Each finds one thing for as long as it exists, and never another, unless the world is
//! restored to a time before it was made.

slotmap::new_key_type! {
    /// A character of one [`World`](crate::World).
    pub struct CharacterId;
    /// A [`Mover`](crate::collision::Mover) of one [`World`](crate::World).
    pub struct MoverId;
    /// An [`Object`](crate::collision::Object) of one [`Level`](crate::collision::Level).
    pub struct ObjectId;
    /// A [`Trigger`](crate::collision::Trigger) of one [`World`](crate::World).
    pub struct TriggerId;
    /// A [`Zone`](crate::collision::Zone) of one [`Level`](crate::collision::Level).
    pub struct ZoneId;
}
