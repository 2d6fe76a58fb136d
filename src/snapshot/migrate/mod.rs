//! From version 2 to version 3.
//!
//! Version 2 knew a kind only by hashes, and its ids by their places. So the table that it would
//! have had is worked out from today's definition, by trying what the two may differ by until a hash
//! agrees. From there it is refitted like any other save.

mod hashes;
mod settings;
mod table;

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::table::OldKind;
use super::convert::Convert;
use super::refit::Refit;
use super::v1::character::Posture;
use super::{Kinds, damaged, pairing, v2, v3};
use crate::Result;
use crate::animation::{LocalPose, Skeleton, Transform};
use crate::base::digest::Digest;
use crate::character::CharacterDef;
use crate::character::aim::Aim;
use crate::character::drawn::DrawnBody;
use crate::character::drawn::adjustments::{Adjustments, FootFit};
use crate::character::drawn::holds::IkTargets;

/// From a frozen struct to today's, by the names of their fields.
pub(super) fn carry_over<T: DeserializeOwned>(old: &impl Serialize) -> Result<T> {
    rmp_serde::from_slice(&rmp_serde::to_vec_named(old).map_err(damaged)?).map_err(damaged)
}

pub(super) fn world<'a>(
    old: v2::World,
    defs: &[&'a CharacterDef],
) -> Result<(v3::World, Kinds<'a>)> {
    let (ids, olds): (Vec<_>, Vec<_>) = old.characters.entries.into_iter().unzip();
    let (characters, kinds) = characters(&olds, defs)?;
    let ids: Vec<_> = carry_over(&ids)?;
    let world = v3::World {
        kinds: Vec::new(),
        characters: v3::Slots {
            entries: ids.into_iter().zip(characters).collect(),
            free: carry_over(&old.characters.free)?,
        },
        meshes: old.meshes,
        movers: carry_over(&old.movers)?,
        triggers: carry_over(&old.triggers)?,
    };
    Ok((world, kinds))
}

/// Returns each with its index among the kinds.
pub(super) fn characters<'a>(
    olds: &[v2::Character],
    defs: &[&'a CharacterDef],
) -> Result<(Vec<(usize, v3::Character)>, Kinds<'a>)> {
    let characters: Vec<v3::Character> = olds.iter().map(carry_over).collect::<Result<_>>()?;
    let mut kinds = Kinds::new(defs);
    let old_kinds = find_kinds(olds, &characters, defs, &mut kinds);

    // What the game set is told apart for each set of settings, so each has a table of its own.
    let (mut indices, mut migrated) = (BTreeMap::new(), Vec::new());
    for (old, mut character) in olds.iter().zip(characters) {
        let crouch = if old.input.crouch { v3::Stance::Crouch } else { v3::Stance::Stand };
        character.input.stance =
            carry_over::<Option<_>>(&old.input.other_stance)?.unwrap_or(crouch);
        let now = adjustments(&old.posture, old.feet.holds.as_ref());
        character.aim = now.aim.convert();
        character.drawn = DrawnBody::showing(old.feet.offset - old.feet.sink, &now).convert();
        character.previous.adjustments =
            adjustments(&old.previous.posture, old.previous.holds.as_ref()).convert();
        let found = old_kinds.get(&old.kind);
        let key = (old.kind, Digest::of(&(character.body.settings, character.filter)));
        let index = *indices.entry(key).or_insert_with(|| {
            let refit = found.map(|found| {
                let (table, doubts) = found.table_for(&character);
                for doubt in doubts {
                    kinds.note(found.def, doubt);
                }
                Refit::new(table, found.def)
            });
            kinds.add(refit)
        });
        if let Some(found) = found {
            let skeleton = found.def.rig().skeleton();
            complete_poses(&mut character.animator.controller.stack, skeleton);
            complete_poses(&mut character.previous.stack, skeleton);
        }
        migrated.push((index, character));
    }
    Ok((migrated, kinds))
}

/// All that version 2 did to a pose after its clips.
fn adjustments(posture: &Posture, holds: Option<&v2::Holds>) -> Adjustments {
    Adjustments {
        aim: Aim { twist: posture.twist, look: posture.look, stoop: 0.0 },
        foot_fits: posture.feet.map(|old| FootFit {
            lift: old.lift,
            tilt: old.tilt,
            ..FootFit::default()
        }),
        ik_targets: holds.map(|old| IkTargets { limbs: old.limbs, tilt: old.tilt }),
        ..Adjustments::default()
    }
}

/// A kind whose skeleton no definition has is left out.
fn find_kinds<'a>(
    olds: &[v2::Character],
    characters: &[v3::Character],
    defs: &[&'a CharacterDef],
    kinds: &mut Kinds,
) -> BTreeMap<v2::Kind, OldKind<'a>> {
    let (mut rows, mut costs) = (Vec::new(), Vec::new());
    let mut seen = std::collections::BTreeSet::new();
    for (old, first) in olds.iter().zip(characters).filter(|entry| seen.insert(entry.0.kind)) {
        let row: Vec<_> = defs.iter().map(|def| OldKind::of(old.kind, first, def)).collect();
        let cost = |(def, fit): (usize, &Option<OldKind>)| Some((def, fit.as_ref()?.cost(first)));
        costs.push(row.iter().enumerate().filter_map(cost).collect());
        rows.push((old.kind, row));
    }
    let mut found = BTreeMap::new();
    for ((hashes, mut row), choice) in rows.into_iter().zip(pairing::cheapest(&costs)) {
        let Some(mut choice) = choice else { continue };
        let Some(kind) = row.swap_remove(choice.def) else { continue };
        choice.is_guess &= !kind.has_same_settings;
        kinds.note_choice("", kind.def, choice);
        found.insert(hashes, kind);
    }
    found
}

/// Puts at rest the joints that the old release did not read from the model. It left no room for
/// them in a pose, or a spare place that holds the identity.
fn complete_poses(stack: &mut v3::Stack, skeleton: &Skeleton) {
    let is_spare = |it: &Transform| {
        it.translation.length() + it.rotation.xyz().length() + (it.scale - 1.0).length() < 1e-5
    };
    let upper = stack.layers.iter_mut().map(|layer| &mut layer.0);
    for baked in upper.chain([&mut stack.base]).filter_map(|mixer| mixer.baked.as_mut()) {
        let old: LocalPose = baked.pose.convert();
        let mut pose = skeleton.rest_pose().clone();
        for joint in skeleton.joints() {
            if let Some(saved) = old.get(joint.id())
                && (joint.id().index() < skeleton.skin_joints || !is_spare(&saved))
            {
                pose.set(joint.id(), saved);
            }
        }
        baked.pose = pose.convert();
    }
}
