//! What the player did, and the scenario file that does it again.

use std::io;
use std::path::{Path, PathBuf};

use surefoot::Stance;
use surefoot::character::Command;
use surefoot::glam::{DVec2, DVec3};
use surefoot::scenario::{Input, Run};
use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{
    Array, ArrayOfTables, DocumentMut, InlineTable, Item, KeyMut, Table, TableLike, Value, value,
};

use crate::output::relative;

/// One thing that the player does.
#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Move(DVec2),
    Crouch(bool),
    Hang(bool),
    Jump(bool),
    Prone(bool),
    Fly(bool),
    /// In m/s.
    Vertical(f64),
    Dash,
    Drop,
    Play(String),
    Teleport(DVec3),
}

impl Order {
    pub fn input(&self, time: f64) -> Input {
        Input::at(time).with(match self {
            Self::Move(velocity) => Command::WishedVelocity(*velocity),
            Self::Crouch(held) => Command::Crouch(*held),
            Self::Hang(held) => Command::Hang(*held),
            Self::Jump(pressed) => Command::Jump(*pressed),
            Self::Prone(lies) => Command::Stance(stance(*lies)),
            Self::Fly(flies) => Command::Fly(*flies),
            Self::Vertical(speed) => Command::WishedVertical(*speed),
            Self::Dash => Command::Dash,
            Self::Drop => Command::DropThrough,
            Self::Play(clip) => Command::Play(clip.clone()),
            Self::Teleport(position) => Command::Teleport(*position),
        })
    }

    fn entry(&self) -> (&'static str, Value) {
        match self {
            Self::Move(velocity) => ("move", Value::from_iter(velocity.to_array())),
            Self::Crouch(held) => ("crouch", (*held).into()),
            Self::Hang(held) => ("hang", (*held).into()),
            Self::Jump(pressed) => ("jump", (*pressed).into()),
            Self::Prone(lies) => ("stance", stance(*lies).to_string().into()),
            Self::Fly(flies) => ("fly", (*flies).into()),
            Self::Vertical(speed) => ("vertical", (*speed).into()),
            Self::Dash => ("dash", true.into()),
            Self::Drop => ("drop", true.into()),
            Self::Play(clip) => ("play", clip.into()),
            Self::Teleport(position) => ("teleport", Value::from_iter(position.to_array())),
        }
    }
}

fn stance(lies: bool) -> Stance {
    if lies { Stance::Prone } else { Stance::Stand }
}

pub struct Recording {
    /// The scenario as it was read, and the folder that its paths start from.
    pub text: String,
    pub folder: PathBuf,
    pub model: Option<PathBuf>,
    /// Each with its time.
    pub orders: Vec<(f64, Order)>,
}

impl Recording {
    /// Of moves that follow each other within a tick only the last counts, so a fast display makes
    /// the file no longer.
    pub fn add(&mut self, time: f64, order: Order) {
        if matches!(order, Order::Move(_)) {
            self.orders.pop_if(|last| last.0 == time && matches!(last.1, Order::Move(_)));
        }
        self.orders.push((time, order));
    }

    /// The text of a scenario, to be saved at `path`, that ends as `run` stands now.
    pub fn scenario(&self, run: &Run, path: &Path) -> io::Result<String> {
        let mut file: DocumentMut = self.text.parse().map_err(io::Error::other)?;
        let mut paths = Paths { folder: &self.folder, saved_at: path, result: Ok(()) };
        paths.visit_document_mut(&mut file);
        paths.result?;
        file["seconds"] = value(run.time());

        let model = self.model.as_deref().map(|model| relative(model, path)).transpose()?;
        let mut characters = tables(file.remove("character"));
        if characters.is_empty() {
            characters.push(Table::new());
        }
        for (index, character) in characters.iter_mut().enumerate() {
            if let Some(model) = &model {
                character["model"] = value(model);
            }
            if index == 0 {
                for key in ["input", "spawn", "despawn"] {
                    character.remove(key);
                }
                character["input"] = value(self.inputs());
            }
        }
        file["character"] = characters.into();
        file.remove("expect");
        let end = DocumentMut::from(Table::from_iter([("expect", Item::from(ending(run)))]));
        Ok(format!("{file}\n# Where it ended. Put what should have happened in its place.\n{end}"))
    }

    fn inputs(&self) -> Array {
        let line = |(time, order): &(f64, Order)| {
            Value::from(InlineTable::from_iter([("time", Value::from(*time)), order.entry()]))
                .decorated("\n  ", "")
        };
        let mut lines = Array::new();
        self.orders.iter().map(line).for_each(|line| lines.push_formatted(line));
        lines.set_trailing_comma(!lines.is_empty());
        lines.set_trailing("\n");
        lines
    }
}

/// Tables in any of the ways that a file can write them.
fn tables(item: Option<Item>) -> ArrayOfTables {
    let one = |item: Item| item.into_table().into_iter().collect();
    item.unwrap_or_default().into_array_of_tables().unwrap_or_else(one)
}

fn ending(run: &Run) -> ArrayOfTables {
    let expect = |(name, id): (&str, _)| {
        let character = &run.world()[id];
        let mut table = Table::new();
        let entries: [(_, Value); 4] = [
            ("character", name.into()),
            ("position", Value::from_iter(character.position().to_array())),
            ("within", 0.into()),
            ("stance", character.def().stance_name(character.stance()).into()),
        ];
        for (key, entry) in entries {
            TableLike::insert(&mut table, key, entry.into());
        }
        table
    };
    run.actors().map(expect).collect()
}

/// Makes each path of a scenario start from where it is saved.
struct Paths<'a> {
    folder: &'a Path,
    saved_at: &'a Path,
    result: io::Result<()>,
}

impl VisitMut for Paths<'_> {
    fn visit_table_like_kv_mut(&mut self, key: KeyMut, item: &mut Item) {
        let Some(path) = item.as_str().filter(|_| matches!(key.get(), "file" | "model")) else {
            return visit_mut::visit_table_like_kv_mut(self, key, item);
        };
        match relative(&self.folder.join(path.replace('\\', "/")), self.saved_at) {
            Ok(path) => *item = value(path),
            Err(error) => self.result = Err(error),
        }
    }
}
