//! From the ids in a save to today's, by their names.

use std::collections::BTreeMap;

use crate::animation::{BlendSpaceId, ClipId, JointId, LayerId, MarkerId};
use crate::body::Stance;
use crate::character::StateId;
use crate::character::def::kind::Kind;
use crate::snapshot::convert::Convert;
use crate::snapshot::v3;

/// For each place in one list of names, its place in another.
pub(in crate::snapshot) struct Renumbering(Vec<Option<usize>>);

impl Renumbering {
    /// Of several with one name, the first goes to the first, and so on.
    pub fn between<T: Ord>(from: &[T], to: &[T]) -> Self {
        let mut places: BTreeMap<&T, Vec<usize>> = BTreeMap::new();
        for (place, name) in to.iter().enumerate().rev() {
            places.entry(name).or_default().push(place);
        }
        Self(from.iter().map(|name| places.get_mut(name)?.pop()).collect())
    }

    pub fn get(&self, old: usize) -> Option<usize> {
        *self.0.get(old)?
    }

    pub fn kept(&self) -> usize {
        self.0.iter().flatten().count()
    }
}

/// Each method gives `None` for what is gone.
pub(super) struct Ids {
    joints: Renumbering,
    clips: Renumbering,
    markers: Renumbering,
    layers: Renumbering,
    spaces: Renumbering,
    states: Renumbering,
    pub parameters: Renumbering,
    stances: Renumbering,
}

impl Ids {
    pub fn between(from: &Kind, to: &Kind) -> Self {
        // A game may give a character a core for a stance that has no name. That keeps its place.
        let mut stances = Renumbering::between(&from.stances, &to.stances);
        for place in from.stances.len()..Stance::CUSTOM.len() {
            let is_taken = stances.0.contains(&Some(place));
            stances.0.push((!is_taken).then_some(place));
        }
        Self {
            joints: Renumbering::between(&from.joints, &to.joints),
            clips: Renumbering::between(&from.clips, &to.clips),
            markers: Renumbering::between(&from.markers, &to.markers),
            layers: Renumbering::between(&from.layers, &to.layers),
            spaces: Renumbering::between(&from.spaces, &to.spaces),
            states: Renumbering::between(&from.states, &to.states),
            parameters: Renumbering::between(&from.parameters, &to.parameters),
            stances,
        }
    }

    pub fn joint(&self, old: usize) -> Option<JointId> {
        self.joints.get(old).map(JointId::new)
    }

    pub fn clip(&self, old: ClipId) -> Option<ClipId> {
        self.clips.get(old.index()).map(ClipId::new)
    }

    pub fn marker(&self, old: MarkerId) -> Option<MarkerId> {
        self.markers.get(old.0 as usize).map(|index| MarkerId(index as u32))
    }

    pub fn layer(&self, old: usize) -> Option<LayerId> {
        self.layers.get(old).map(|index| LayerId(index as u8))
    }

    pub fn space(&self, old: BlendSpaceId) -> Option<BlendSpaceId> {
        self.spaces.get(old.0 as usize).map(|index| BlendSpaceId(index as u32))
    }

    pub fn state(&self, old: StateId) -> Option<StateId> {
        self.states.get(old.0 as usize).map(|index| StateId(index as u32))
    }

    pub fn saved_stance(&self, old: v3::Stance) -> Option<v3::Stance> {
        self.stance(old.convert()).convert()
    }

    pub fn stance(&self, old: Stance) -> Option<Stance> {
        match old.custom_index() {
            Some(index) => self.stances.get(index).map(|index| Stance::CUSTOM[index]),
            None => Some(old),
        }
    }
}
