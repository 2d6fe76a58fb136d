//! The hashes by which versions 1 and 2 knew a kind, and searches for what gave them.

use glam::{Mat3, Mat4, Vec3};

use crate::animation::{BlendSpaceId, ClipId, Layer, Rig, RootMotion};
use crate::base::digest::Digest;
use crate::character::def::kind::{Kind, Space};
use crate::character::{CharacterDef, CharacterSettings};

/// The scales that were ever guessed.
const SCALES: [f64; 4] = [1.0, 0.01, 100.0, 0.001];
/// The mannequin's clips in the order in which they were lent, each with its role.
const LENT: [(&str, &str); 12] = [
    ("idle", "Idle"),
    ("walk", "Walk"),
    ("run", "Run"),
    ("duck", "Duck"),
    ("crouch_idle", "Crouch_Idle"),
    ("crouch_walk", "Crouch_Walk"),
    ("stand_up", "Stand_Up"),
    ("jump", "Jump"),
    ("fall", "Fall"),
    ("land", "Land"),
    ("hang", "Hang"),
    ("hang_move", "Hand_Over_Hand"),
];
/// Sets of names that are tried as those that a patch has added.
const MAX_TRIES: usize = 5000;

/// The frame with which today's skeleton had that hash. More of it is guessed now than then.
pub(super) fn find_frame(def: &CharacterDef, hash: u64) -> Option<Mat4> {
    let (skeleton, settings) = (def.rig().skeleton(), &def.0.identity.settings);
    let mut joints = Vec::new();
    for joint in &skeleton.joints()[..skeleton.skin_joints] {
        let rest = skeleton.rest_pose().get(joint.id()).map(|rest| rest.translation);
        joints.push((joint.name(), joint.parent(), rest));
    }
    let mut frames = vec![skeleton.frame()];
    for scale in settings.scale.into_iter().chain(SCALES) {
        for front in [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X] {
            let turn = Mat3::from_cols(Vec3::Y.cross(front), Vec3::Y, front).transpose();
            let mut frame = Mat4::from_mat3(turn * scale as f32);
            frames.push(frame);
            frame.w_axis.y = (-settings.floor.unwrap_or(0.0) * scale) as f32;
            frames.push(frame);
        }
    }
    frames.into_iter().find(|frame| {
        let start = Digest::default().floats(&frame.to_cols_array());
        joints.iter().fold(start, Digest::value).finish() == hash
    })
}

/// The names of the clips that had that hash: those of its files and those that it borrowed for
/// locomotion. Today it may have more after them, and a patch may have put a few among them.
pub(super) fn find_clips(def: &CharacterDef, hash: u64) -> Option<Vec<String>> {
    let clips = def.rig().clips();
    let words: Vec<u64> = clips.iter().map(|it| Digest::of(&(it.name(), it.keys_hash()))).collect();
    let first_few = |added: Vec<usize>| {
        let (mut digest, mut kept) = (Digest::default(), Vec::new());
        for index in (0..clips.len()).filter(|index| !added.contains(index)) {
            if digest.finish() == hash {
                break;
            }
            digest = digest.word(words[index]);
            kept.push(clips[index].name());
        }
        (digest.finish() == hash).then(|| kept.into_iter().map(str::to_owned).collect())
    };
    // More roles are borrowed now, and the settings name the clip of each.
    let roles = def.0.identity.settings.roles.values();
    let lent: Vec<usize> = roles
        .filter_map(|name| def.rig().find_clip(name).ok())
        .map(ClipId::index)
        .take(13)
        .collect();
    let some_lent =
        |bits: usize| (0..lent.len()).filter(|at| bits >> at & 1 == 1).map(|at| lent[at]).collect();
    first_few(Vec::new())
        .or_else(|| find_lent_clips(def, &words, hash))
        .or_else(|| (0..1 << lent.len()).map(some_lent).find_map(first_few))
        .or_else(|| small_sets(clips.len()).find_map(first_few))
}

/// More roles are found among a rig's own clips now, so it may have borrowed others then.
fn find_lent_clips(def: &CharacterDef, words: &[u64], hash: u64) -> Option<Vec<String>> {
    let lender = crate::mannequin();
    let own = &def.rig().clips()[..def.0.given_clips];
    let mut names: Vec<String> = own.iter().map(|clip| clip.name().to_owned()).collect();
    let start = words[..names.len()].iter().copied().fold(Digest::default(), Digest::word);

    let mut offered = Vec::new();
    for (role, name) in LENT {
        let keys = lender[lender.find_clip(name).ok()?].keys_hash();
        let is_taken = names.iter().any(|own| own == name);
        let name = if is_taken { format!("borrowed_{role}") } else { name.to_owned() };
        offered.push((Digest::of(&(&name, keys)), name));
    }
    let chosen = |bits: usize| offered.iter().enumerate().filter(move |it| bits >> it.0 & 1 == 1);
    let gives_hash =
        |&bits: &usize| chosen(bits).fold(start, |sum, it| sum.word(it.1.0)).finish() == hash;
    let bits = (0..1 << offered.len()).find(gives_hash)?;
    names.extend(chosen(bits).map(|it| it.1.1.clone()));
    Some(names)
}

/// Today's table with only the layers, markers, blend spaces, states and parameters that had that hash.
pub(super) fn find_names(today: &Kind, hash: u64) -> Option<Kind> {
    let (base, upper) = today.layers.split_first()?;
    let count = upper.len() + today.markers.len() + today.spaces.len();
    let mut kind = today.clone();
    for added in small_sets(count + today.states.len() + today.parameters.len()) {
        let mut indices = 0..;
        let mut is_old = || indices.next().is_some_and(|index| !added.contains(&index));
        kind.layers = vec![base.clone()];
        kind.layers.extend(upper.iter().filter(|_| is_old()).cloned());
        kind.markers = today.markers.iter().filter(|_| is_old()).cloned().collect();
        kind.spaces = today
            .spaces
            .iter()
            .filter(|it| is_old() || !matches!(it, Space::Named(_)))
            .cloned()
            .collect();
        kind.states = today.states.iter().filter(|_| is_old()).cloned().collect();
        kind.parameters = today.parameters.iter().filter(|_| is_old()).cloned().collect();
        if names_hash(&kind) == Some(hash) {
            return Some(kind);
        }
    }
    None
}

fn names_hash(kind: &Kind) -> Option<u64> {
    let named =
        |space: &Space| if let Space::Named(name) = space { Some(name.clone()) } else { None };
    let spaces: Vec<String> = kind.spaces.iter().filter_map(named).collect();
    let mut states = Vec::new();
    for (name, layer) in &kind.states {
        // A layer that was not counted came last.
        states.push((
            name,
            kind.layers.iter().position(|it| it == layer).unwrap_or(kind.layers.len()),
        ));
    }
    let of_rig = Digest::of(&(kind.layers.get(1..)?, &kind.markers, spaces));
    Some(Digest::of(&[of_rig, Digest::of(&(states, &kind.parameters))]))
}

/// Sets of up to three indices under `count`, the smaller first.
fn small_sets(count: usize) -> impl Iterator<Item = Vec<usize>> {
    let ones = move || (0..count).map(|index| vec![index]);
    let grown = move |set: Vec<usize>| {
        (0..set[set.len() - 1]).map(move |less| [&set[..], &[less]].concat())
    };
    let twos = move || ones().flat_map(grown);
    [Vec::new()]
        .into_iter()
        .chain(ones())
        .chain(twos())
        .chain(twos().flat_map(grown))
        .take(MAX_TRIES)
}

/// What the hash of all that a game could set on the rig in code may have been, for the clips and
/// the layers of an `old` table. There is one for each number of joints that it may have had.
pub(super) fn tunings(
    rig: &Rig,
    old: &Kind,
    clips: &[Option<ClipId>],
    root_motions: &[RootMotion],
) -> Vec<u64> {
    let markers: Vec<_> =
        clips.iter().map(|clip| clip.map_or(&[][..], |it| rig.markers(it))).collect();
    let layers = rig.layers().iter().filter(|it| old.layers.iter().any(|name| name == it.name()));
    let mut last: Vec<u64> = layers.map(Layer::tuning_hash).collect();
    for (index, _) in rig.space_names().enumerate().filter(|space| space.1.is_some()) {
        last.push(rig.space(BlendSpaceId(index as u32)).tuning_hash());
    }
    let (skeleton, mut tunings) = (rig.skeleton(), Vec::new());
    let mut digest = Digest::default().value(&(markers, root_motions));
    for joint in skeleton.joints() {
        let rest = skeleton.rest_pose().get(joint.id());
        digest = digest.word(Digest::of(&rest.map(|rest| (rest.rotation, rest.scale))));
        if joint.id().index() + 1 >= skeleton.skin_joints {
            tunings.push(last.iter().copied().fold(digest, Digest::word).finish());
        }
    }
    tunings
}

/// Whether these settings, with one of the `tunings`, have that hash.
pub(super) fn has_settings(
    def: &CharacterDef,
    settings: &CharacterSettings,
    tunings: &[u64],
    hash: u64,
) -> bool {
    let (fields, own_moves) = (Digest::of_set_fields(settings), &def.0.identity.own_moves);
    tunings.iter().any(|&tuning| {
        let plain = Digest::of(&[fields, tuning]);
        own_moves.iter().fold(plain, |sum, names| Digest::of(&(sum, names))) == hash
    })
}
