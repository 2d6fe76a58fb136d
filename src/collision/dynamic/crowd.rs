//! Characters as they block each other.

use glam::{DVec3, Vec3};

use crate::base::slots::CharacterId;
use crate::collision::broad::grid::Grid;
use crate::collision::{Aabb, CollisionFilter, Owner, Solid};

/// A character, as the others meet it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Member {
    pub id: CharacterId,
    pub core: Aabb,
    pub filter: CollisionFilter,
    /// That of what it stands on or hangs from, in m/s, for one that stands on its head.
    pub base_velocity: Vec3,
    /// How far it is expected to go in this tick; zero once it has gone.
    pub travel: DVec3,
}

impl Member {
    /// What `mover` may not enter. Characters move one at a time, so the first of two that head
    /// for each other leaves the second its share of the way between them.
    fn claim_against(&self, mover: &Member) -> Aabb {
        let meeting = (self.travel != DVec3::ZERO).then(|| {
            Solid::cuboid(self.core).first_overlap(&mover.core, mover.travel - self.travel)
        });
        (meeting.flatten().map(|hit| self.core.swept(self.travel * hit.fraction)))
            .filter(|claim| !Solid::cuboid(*claim).overlaps(&mover.core))
            .unwrap_or(self.core)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Crowd(Grid<CharacterId, Member>);

impl Crowd {
    #[inline]
    pub fn set(&mut self, member: Member) {
        self.0.set(member.id, member.core.swept(member.travel), member);
    }

    pub fn remove(&mut self, id: CharacterId) {
        self.0.remove(id);
    }

    pub fn get(&self, id: CharacterId) -> Option<&Member> {
        self.0.get(id)
    }

    /// Visits all who may touch `region`.
    pub fn search(&self, region: &Aabb, mut visit: impl FnMut(&Member)) {
        self.0.search(region, |_, member| visit(member));
    }

    /// Visits those who may touch `region`, and that `member` collides with.
    #[inline]
    pub fn others(&self, member: &Member, region: &Aabb, mut visit: impl FnMut(&Member)) {
        if self.0.len() > 1 && !member.filter.is_ghost() {
            self.search(region, |other| {
                if other.id != member.id && other.filter.meets(&member.filter) {
                    visit(other);
                }
            });
        }
    }

    /// Those that `member` overlaps already are left out, so that it can leave them any way.
    #[inline]
    pub fn solids_for(&self, member: &Member, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.others(member, region, |other| {
            if !other.core.overlaps(&member.core) {
                let claim = Solid::cuboid(other.claim_against(member));
                visit(&claim.owned_by(Owner::Character(other.id)));
            }
        });
    }
}
