//! The table that a kind of version 1 or 2 would have had.

use super::{hashes, settings};
use crate::animation::{ClipId, RootMotion};
use crate::character::def::kind::{Kind, Setting};
use crate::character::{CharacterDef, CharacterSettings, Move, Role};
use crate::snapshot::convert::Convert;
use crate::snapshot::refit::ids::Renumbering;
use crate::snapshot::{pairing, v2, v3};

/// The clips that were borrowed for moves, in their order, each with the modes that had it borrowed.
/// Those with none are for lying prone.
const MOVE_ROLES: [(Role, &[&str]); 10] = [
    (Role::ProneIdle, &[]),
    (Role::Crawl, &[]),
    (Role::SwimIdle, &["swim"]),
    (Role::Swim, &["swim"]),
    (Role::Climb, &["ladder"]),
    (Role::Mantle, &["ladder", "mantle"]),
    (Role::Vault, &["mantle"]),
    (Role::WallSlide, &["wall_slide"]),
    (Role::Slide, &["slide"]),
    (Role::Dash, &["dash"]),
];
/// The modes that a kind had only if it listed them.
const NOW_UNLISTED: [&str; 3] = ["ladder", "mantle", "swim"];
/// It was left out of the hashes and came last, on a rig whose head the first release did not find.
const UPPER_BODY: &str = "upper_body";

/// A saved kind, as far as one of today's definitions can tell.
pub(super) struct OldKind<'a> {
    pub def: &'a CharacterDef,
    table: Kind,
    hash: v2::Kind,
    /// The settings that it had, if no patch has changed them.
    settings: CharacterSettings,
    /// What the hash of its rig's tuning may have been.
    tunings: Vec<u64>,
    pub has_same_settings: bool,
    has_known_clips: bool,
    has_known_names: bool,
}

impl<'a> OldKind<'a> {
    /// `None` if it had another skeleton. `first` is one of its characters.
    pub fn of(hash: v2::Kind, first: &v3::Character, def: &'a CharacterDef) -> Option<Self> {
        let frame = hashes::find_frame(def, hash.rig.skeleton)?;
        let today = def.table();
        let (names, clips) =
            (hashes::find_names(today, hash.names), hashes::find_clips(def, hash.rig.clips));
        let (has_known_names, has_known_clips) = (names.is_some(), clips.is_some());
        let mut table = names.unwrap_or_else(|| without_names(today));
        table.frame = frame;
        table.clips = clips.unwrap_or_default();
        let states = first.body.state.added.iter().flat_map(|added| &added.states);
        table.moves = states.map(|state| state.name.to_string()).collect();

        let mut settings = settings_before_guesses(def, &table.clips);
        if has_known_clips {
            add_move_clips(&mut table, def, first.body.settings.prone.is_some());
        }
        let ids = Renumbering::between(&table.clips, &today.clips);
        let clips: Vec<_> =
            (0..table.clips.len()).map(|old| ids.get(old).map(ClipId::new)).collect();
        table.durations =
            clips.iter().map(|clip| clip.map_or(0.0, |it| def.rig()[it].duration())).collect();

        let tunings = tunings(def, &table, &clips);
        if has_known_names && table.layers.iter().all(|name| name != UPPER_BODY) {
            table.layers.push(UPPER_BODY.into());
        }
        // A game may have turned guessing off only to keep what it had.
        if settings.guess == Some(false)
            && !hashes::has_settings(def, &settings, &tunings, hash.settings)
        {
            settings.guess = None;
        }
        let has_same_settings = hashes::has_settings(def, &settings, &tunings, hash.settings);
        Some(Self {
            def,
            table,
            hash,
            settings,
            tunings,
            has_same_settings,
            has_known_clips,
            has_known_names,
        })
    }

    /// How unlike its definition it is.
    pub fn cost(&self, first: &v3::Character) -> f64 {
        let (old, today) = (&self.table, self.def.table());
        let has_same_skin =
            today.settings.get(Kind::SKIN) == Some(&Setting::Other(self.hash.rig.skin));
        let listed = |moves: &[String]| -> Vec<String> {
            moves.iter().filter(|name| !NOW_UNLISTED.contains(&name.as_str())).cloned().collect()
        };
        let misfits = [
            (self.has_same_settings, 1e5),
            (self.has_known_clips, 1e4),
            (self.has_known_names, 1e4),
            (has_same_skin, 1e3),
            (old.frame == today.frame, 1.0),
        ];
        misfits.iter().filter(|it| !it.0).map(|it| it.1).sum::<f64>()
            + pairing::body_distance(&first.body.settings.convert(), &today.body)
            + 10.0 * pairing::unshared(&listed(&old.moves), &listed(&today.moves))
            + pairing::unshared(&old.clips, &today.clips)
            + pairing::unshared(&old.markers, &today.markers)
            + pairing::unshared(&old.layers, &today.layers)
            + pairing::unshared(&old.spaces, &today.spaces)
            + pairing::unshared(&old.states, &today.states)
            + pairing::unshared(&old.parameters, &today.parameters)
    }

    /// Its table, with the settings that a character of it seems to have started with. Also notes,
    /// if those are in doubt.
    pub fn table_for(&self, character: &v3::Character) -> (Kind, Vec<&'static str>) {
        let (own, today) = (&character.body.settings.convert(), self.def.body_settings());
        let is_it = |it: &CharacterSettings| {
            hashes::has_settings(self.def, it, &self.tunings, self.hash.settings)
        };
        let proven = settings::find_old(&self.settings, own, today, is_it);
        let is_proven = proven.is_some();
        let old = proven.unwrap_or_else(|| settings::assume_old(&self.settings, own, today));

        let mut table = self.table.clone();
        let is_rescaled = table.frame.y_axis != self.def.table().frame.y_axis;
        let (body, is_guess) =
            settings::starting_body(self.def, &old, own, is_rescaled, self.has_same_settings);
        table.body = body;
        if !is_proven && old.collision_layers.is_some() {
            table.filter.layers = character.filter.layers;
        }
        if !is_proven && old.collision_mask.is_some() {
            table.filter.mask = character.filter.mask;
        }
        let mut doubts = Vec::new();
        if !is_proven && own != today {
            doubts.push(
                "the save does not tell which body settings the game set, \
                so those that the definition states are used and the others are kept",
            );
        }
        if is_guess {
            doubts.push(
                "a crouching or hanging height looks measured from a borrowed clip, \
                so today's measure is used; if the game had set it, set it again",
            );
        }
        (table, doubts)
    }
}

fn without_names(today: &Kind) -> Kind {
    Kind {
        layers: today.layers[..1].to_vec(),
        markers: Vec::new(),
        spaces: Vec::new(),
        states: Vec::new(),
        parameters: Vec::new(),
        ..today.clone()
    }
}

/// Nothing was guessed then, unless the settings asked for that.
fn settings_before_guesses(def: &CharacterDef, old_clips: &[String]) -> CharacterSettings {
    let mut settings = def.0.identity.settings.clone();
    settings.without_moves = None;
    // It may borrow for more roles now.
    let was_there = |clip: &String| old_clips.contains(clip) || !def.table().clips.contains(clip);
    settings.roles.retain(|_, clip| clip.is_empty() || was_there(clip));
    if settings.guess == Some(true) {
        return settings;
    }
    for guess in def.guesses() {
        match guess.key() {
            "scale" => settings.scale = None,
            "forward" => settings.forward = None,
            "floor" => settings.floor = None,
            key => settings.roles.retain(|role, _| key != format!("roles.{role}")),
        }
    }
    settings
}

/// They came after those that were hashed.
fn add_move_clips(table: &mut Kind, def: &CharacterDef, has_prone_core: bool) {
    let lay_prone = has_prone_core && def.0.identity.settings.has_move(Move::Prone);
    let own_moves = def.0.identity.own_moves.concat();
    let had = |mode: &&str| {
        table.moves.iter().any(|it| it == mode) && own_moves.iter().all(|it| it != mode)
    };
    let mut added = Vec::new();
    for (role, modes) in MOVE_ROLES {
        let was_needed = if modes.is_empty() { lay_prone } else { modes.iter().any(had) };
        if let Some(clip) = def.clip_for(role)
            && was_needed
        {
            added.push(def.rig()[clip].name().to_owned());
        }
    }
    added.retain(|name| !table.clips.contains(name));
    table.clips.extend(added);
}

/// A climb of the rig's own has its rise taken out now even if no move is listed for it.
fn tunings(def: &CharacterDef, table: &Kind, clips: &[Option<ClipId>]) -> Vec<u64> {
    let (rig, climbs) =
        (def.rig(), [Role::Climb, Role::Mantle, Role::Vault].map(|it| def.clip_for(it)));
    let mut tunings = Vec::new();
    for instead in [RootMotion::Use3d, RootMotion::Strip, RootMotion::Keep] {
        let root_motion = |clip: &Option<ClipId>| match clip.map(|it| rig.root_motion(it)) {
            Some(RootMotion::Use3d) if climbs.contains(clip) => instead,
            how => how.unwrap_or_default(),
        };
        let root_motions: Vec<_> = clips.iter().map(root_motion).collect();
        tunings.extend(hashes::tunings(rig, table, clips, &root_motions));
    }
    tunings
}
