//! Tells kinds of character apart, so that a snapshot finds its own.

use crate::animation::Rig;
use crate::character::CharacterSettings;
use crate::character::animator::machine::chart::Chart;
use crate::snapshot::{Digest, v2};

pub(super) fn of(
    source: v2::RigIdentity,
    rig: &Rig,
    chart: &Chart,
    settings: &CharacterSettings,
) -> v2::Kind {
    v2::Kind {
        rig: source,
        names: Digest::of(&[rig.names_hash(), chart.names_hash()]),
        settings: Digest::of(&[Digest::of_set_fields(settings), rig.tuning_hash()]),
    }
}

/// What keeps a snapshot of one kind from fitting another.
pub(super) fn misfits(saved: &v2::Kind, other: &v2::Kind) -> Vec<&'static str> {
    let parts = [
        ("another skeleton or scale", saved.rig.skeleton == other.rig.skeleton),
        ("other clips", saved.rig.clips == other.rig.clips),
        ("another skin", saved.rig.skin == other.rig.skin),
        ("other layers, markers, blend spaces or states", saved.names == other.names),
    ];
    parts.into_iter().filter(|part| !part.1).map(|part| part.0).collect()
}
