//! What a save knows a kind of character by.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::Definition;
use super::kind::{Kind, Setting, Space};
use crate::animation::{Clip, LayerId};
use crate::base::digest::Digest;
use crate::body::{Moves, Name, Stance};
use crate::character::{CharacterDef, CharacterSettings};

#[derive(Clone, Debug)]
pub(crate) struct Identity {
    name: String,
    /// A hash of the name of its file's folder.
    folder: u64,
    /// With its guesses filled in.
    pub settings: CharacterSettings,
    /// The names of the moves in each call of [`CharacterDef::with_moves`].
    pub own_moves: Vec<Vec<Name>>,
    /// Made when it is first saved, loaded or hashed.
    table: OnceLock<Arc<Kind>>,
}

impl Identity {
    pub fn new(settings: &CharacterSettings) -> Self {
        Self {
            name: String::new(),
            folder: 0,
            settings: settings.clone(),
            own_moves: Vec::new(),
            table: OnceLock::new(),
        }
    }

    pub fn add_moves(&mut self, moves: &Moves) {
        self.own_moves.push(moves.names().copied().collect());
        self.forget_table();
    }

    pub fn forget_table(&mut self) {
        self.table.take();
    }
}

impl CharacterDef {
    /// The same kind under a name, by which a save finds it however it has been changed since.
    /// One that is [loaded](Self::load) has the name of its file, less the extension. One with no
    /// name is found by its likeness.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        self.renamed(name.into(), 0)
    }

    /// Its [name](Self::named) in saves, which may be empty.
    pub fn name(&self) -> &str {
        &self.0.identity.name
    }

    pub(super) fn named_after(self, file: &Path) -> Self {
        let folder = file.parent().and_then(Path::file_name).unwrap_or_default();
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        self.renamed(name.into_owned(), Digest::of(&folder.to_string_lossy()))
    }

    fn renamed(self, name: String, folder: u64) -> Self {
        let mut def = Arc::unwrap_or_clone(self.0);
        def.identity = Identity { name, folder, table: OnceLock::new(), ..def.identity };
        Self(Arc::new(def))
    }

    pub(crate) fn table(&self) -> &Arc<Kind> {
        self.0.identity.table.get_or_init(|| Arc::new(self.make_table()))
    }

    fn make_table(&self) -> Kind {
        let Definition { rig, graph, identity, .. } = &*self.0;
        let mut layers = vec!["base".to_owned()];
        layers.extend(rig.layers().iter().map(|layer| layer.name().to_owned()));
        let state =
            |(name, layer): (&str, LayerId)| (name.to_owned(), layers[layer.index()].clone());
        let mut table = Kind {
            name: String::new(),
            folder: 0,
            digest: 0,
            settings: BTreeMap::new(),
            body: self.0.body,
            filter: self.0.filter,
            frame: rig.skeleton().frame(),
            joints: rig.skeleton().joints().iter().map(|joint| joint.name().to_owned()).collect(),
            clips: rig.clips().iter().map(|clip| clip.name().to_owned()).collect(),
            durations: rig.clips().iter().map(Clip::duration).collect(),
            markers: rig.marker_names().to_vec(),
            spaces: self.space_names(),
            states: graph.state_names().map(state).collect(),
            layers,
            parameters: graph.parameter_names().map(str::to_owned).collect(),
            stances: self.0.stance_names.clone(),
            moves: self.moves().names().map(Name::to_string).collect(),
        };
        // What a game can change in the model, or on the rig in code, counts as a setting too.
        let keys: Vec<u64> = rig.clips().iter().map(Clip::keys_hash).collect();
        let hashes = [
            ("(keys)", Digest::of(&keys)),
            ("(rest)", Digest::of(rig.skeleton().rest_pose())),
            (Kind::SKIN, rig.skin_hash()),
            ("(tuning)", rig.tuning_hash()),
        ];
        table.settings.extend(hashes.map(|(key, hash)| (key.to_owned(), Setting::Other(hash))));
        table.digest = Digest::of(&(&table, &identity.settings));
        table.settings.extend(settings_by_key(&identity.settings));
        Kind { name: identity.name.clone(), folder: identity.folder, ..table }
    }

    fn space_names(&self) -> Vec<Space> {
        let name = |name: Option<&str>| name.map_or(Space::Unused, |it| Space::Named(it.into()));
        let mut spaces: Vec<_> = self.rig().space_names().map(name).collect();
        let stances = Stance::BUILT_IN.iter().chain(Stance::CUSTOM);
        for (gaits, &stance) in self.0.gaits.iter().zip(stances) {
            if let Some(gaits) = gaits {
                spaces[gaits.space.0 as usize] = Space::Gaits(self.stance_name(stance).into());
            }
        }
        spaces
    }
}

fn settings_by_key(settings: &CharacterSettings) -> Vec<(String, Setting)> {
    let Ok(Value::Object(all)) = serde_json::to_value(settings) else { return Vec::new() };
    let setting = |value: Value| match value.as_f64() {
        Some(number) => Setting::Number(number),
        None => Setting::Other(Digest::of(&value)),
    };
    let set = all.into_iter().filter(|entry| !entry.1.is_null());
    set.map(|(key, value)| (key, setting(value))).collect()
}
