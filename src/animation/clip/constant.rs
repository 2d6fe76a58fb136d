//! What a clip never changes.

use fearless_simd::{Level, dispatch};

use crate::animation::pose::kernels::Rotations;
use crate::animation::pose::layout::{Group, Offsets};
use crate::animation::pose::local::offsets_of;
use crate::animation::{LocalPose, Skeleton};

#[derive(Clone, Debug)]
pub(super) struct Constant {
    /// Most clips have the skeleton's own, and share them.
    offsets: Offsets,
    is_shared: bool,
    /// The groups whose rotations are not in the clip's frames, and those rotations.
    groups: Vec<usize>,
    rotations: Vec<Rotations>,
}

impl Constant {
    /// `turning` are the groups that the frames have, in order.
    pub fn new(pose: &LocalPose, turning: &[usize], skeleton: &Skeleton) -> Self {
        let groups: Vec<usize> =
            (0..pose.groups.len()).filter(|group| turning.binary_search(group).is_err()).collect();
        let own = Some(offsets_of(pose)).filter(|own| *own != skeleton.offsets);
        Self {
            is_shared: own.is_none(),
            offsets: own.unwrap_or_else(|| skeleton.offsets.clone()),
            rotations: groups
                .iter()
                .map(|&group| [0, 1, 2, 3].map(|row| pose.groups[group][row]))
                .collect(),
            groups,
        }
    }

    pub fn memory_size(&self) -> usize {
        let offsets = if self.is_shared { 0 } else { size_of_val(&*self.offsets) };
        offsets + size_of_val(&*self.groups) + size_of_val(&*self.rotations)
    }

    #[inline]
    pub fn write(&self, pose: &mut [Group]) {
        // For its wider moves.
        dispatch!(Level::new(), _ => {
            for (group, offsets) in pose.iter_mut().zip(&*self.offsets) {
                group[4..].iter_mut().zip(offsets).for_each(|(row, own)| *row = *own);
            }
            for (&group, rotations) in self.groups.iter().zip(&self.rotations) {
                let Some(group) = pose.get_mut(group) else { break };
                group[..4].copy_from_slice(rotations);
            }
        });
    }
}
