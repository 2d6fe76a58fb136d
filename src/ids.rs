//! Handles. Each finds one thing for as long as it exists, and never another.

slotmap::new_key_type! {
    /// A character of one [`World`](crate::World).
    pub struct CharacterId;
    /// A [`Mover`](crate::collision::Mover) of one [`World`](crate::World).
    pub struct MoverId;
    /// An [`Object`](crate::collision::Object) of one [`Level`](crate::collision::Level).
    pub struct ObjectId;
    /// A [`Trigger`](crate::collision::Trigger) of one [`World`](crate::World).
    pub struct TriggerId;
}
