//! What the player did, and the scenario file that does it again.

use std::io;
use std::path::Path;

use surefoot::Stance;
use surefoot::character::Command;
use surefoot::glam::{DVec2, DVec3};
use surefoot::scenario::{Input, Run};
use toml_edit::{
    Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value, value,
};

use crate::source::Source;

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
    pub source: Source,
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
        let (mut file, mut characters) = self.source.moved_to(path)?;
        file["seconds"] = value(run.time());
        if let Some(hero) = characters.get_mut(0) {
            for key in ["input", "spawn", "despawn"] {
                hero.remove(key);
            }
            hero["input"] = value(self.inputs());
        }
        file["character"] = characters.into();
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
