//! One random scenario, in parts that can be taken out.

use std::fmt;

use super::cast::{self, Model, Player};
use super::course;
use super::dice::Dice;
use super::map::Map;
use super::room::{self, DEPTH, HALF, Piece, ROOF};

const MAP_PLAYERS: usize = 9;
/// Seconds after which each is put back on a map.
const RETURN_TIME: f64 = 5.0;

/// In m/s, for a 1.8 m person: 0.2 m in a tick at 60 Hz.
const LURCH: f64 = 12.0;

/// What a scenario has in it, and so what more it is held to. Seeds take each in turn.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// No movers, some of which are violent, and no input that is meant to be sudden. Hips must not lurch.
    Stroll,
    /// Every move, a player's input, and ladders and water of odd shapes. It is [watched](super::watch).
    Course,
    /// Anything at all.
    Wild,
}

impl Style {
    fn of(seed: u64) -> Self {
        [Self::Stroll, Self::Course, Self::Wild][(seed % 3) as usize]
    }

    /// The mean of the seconds between two inputs. A flicker shows only while they are held.
    fn pause(self, dice: &mut Dice) -> f64 {
        dice.pick(if self == Self::Course { &[0.3, 1.0, 1.0] } else { &[0.05, 0.3, 0.3] })
    }

    fn kind(self, dice: &mut Dice, model: &Model) -> String {
        if self == Self::Course { cast::athlete(model) } else { cast::kind(dice, model) }
    }
}

#[derive(Clone)]
pub struct Episode {
    pub seed: u64,
    pub style: Style,
    hz: f64,
    ticks: u64,
    rollback: u32,
    /// Metres.
    cell: f64,
    shell: Vec<Piece>,
    pieces: Vec<Piece>,
    pub players: Vec<Player>,
    /// The most metres that hips may go in a tick apart from their body.
    lurch: f64,
    /// The expectation that they stay in the shell.
    bounds: String,
}

impl Episode {
    pub fn in_room(seed: u64, model: &Model) -> Self {
        let dice = &mut Dice::new(seed, model.scale);
        let hz = tick_rate(dice);
        // Only a long life shows a slow leak.
        let ticks = if dice.one_in(50) { 30_000 } else { dice.count(600..2400) };
        let seconds = f64::from(ticks) / hz;

        let (style, shell, mut pieces) = (Style::of(seed), room::shell(dice), Vec::new());
        for _ in 0..dice.count(0..if style == Style::Course { 8 } else { 20 }) {
            room::add_obstacle(dice, &mut pieces);
        }
        if style == Style::Course {
            (0..dice.count(3..10)).for_each(|_| course::add_odd_feature(dice, &mut pieces));
        } else {
            (0..dice.count(0..8)).for_each(|_| course::add_feature(dice, &mut pieces));
            for _ in 0..dice.count(0..12) {
                let time = dice.number(0.0..seconds);
                pieces.push(room::edit(dice, time));
            }
        }
        if style == Style::Wild {
            pieces.extend((0..dice.count(0..5)).map(|_| room::mover(dice)));
        }

        let (kinds, pause) = ([(); 2].map(|()| style.kind(dice, model)), style.pause(dice));
        let count = dice.count(1..10);
        let player = |index: u32| {
            let from =
                if index > 0 && dice.one_in(2) { dice.number(0.0..0.9 * seconds) } else { 0.0 };
            let to =
                if dice.one_in(3) { dice.number(from + 0.1..seconds + 0.1) } else { seconds + 1.0 };
            cast::player(
                dice,
                model,
                (&kinds[index as usize % 2], style),
                from..to,
                pause,
                &room::inside,
            )
        };
        let players = (0..count).map(player).collect();

        let [half, low, high] = [HALF, -DEPTH, ROOF].map(|metres| dice.scaled(metres));
        let across = format!("{{ min = -{half}, max = {half} }}");
        Self {
            bounds: format!("x = {across}\ny = {{ min = {low}, max = {high} }}\nz = {across}"),
            rollback: if dice.one_in(2) { dice.pick(&[1, 8, 8, 50]) } else { 0 },
            cell: dice.pick(&[0.25, 0.25, 0.5, 1.0]) * dice.scaled(1.0),
            ticks: ticks.into(),
            seed,
            style,
            hz,
            shell,
            pieces,
            players,
            lurch: lurch_limit(model, hz),
        }
    }

    /// Half of them have the model's own settings, as a game would.
    pub fn on_map(seed: u64, model: &Model, map: &Map) -> Self {
        let dice = &mut Dice::new(seed, model.scale);
        let (hz, ticks) = (tick_rate(dice), dice.count(1200..2400));
        let seconds = f64::from(ticks) / hz;
        let style = Style::of(seed);
        let kind = if dice.one_in(2) { model.key() } else { style.kind(dice, model) };
        // The dice scale each point for the model, and the map has its own size.
        let places = map.neighbourhood(dice);
        let place = |dice: &mut Dice| dice.pick(&places) / model.scale;

        let mut players = Vec::new();
        for _ in 0..MAP_PLAYERS {
            let (stay, pause) = (0.0..seconds + 1.0, style.pause(dice).max(0.3));
            let mut player = cast::player(dice, model, (&kind, style), stay, pause, &place);
            // A map may be open, and one who has fallen off it meets nothing more.
            for turn in 1..=(seconds / RETURN_TIME) as u32 {
                let at = place(dice);
                let input = format!("teleport = {}, fly = false", dice.point(at));
                player.inputs.push((f64::from(turn) * RETURN_TIME, input));
            }
            players.push(player);
        }
        Self {
            seed,
            style,
            hz,
            ticks: ticks.into(),
            rollback: dice.pick(&[0, 0, 0, 8]),
            cell: 0.25,
            shell: vec![map.piece.clone()],
            pieces: Vec::new(),
            players,
            lurch: lurch_limit(model, hz),
            bounds: String::new(),
        }
    }

    /// Without what it still fails without. It fails at `tick`; `fails` tells when another does.
    pub fn shrunk(self, tick: u64, mut fails: impl FnMut(&Self) -> Option<u64>) -> Self {
        let mut best = Self { ticks: tick, ..self };
        let mut attempt = |best: &mut Self, change: &dyn Fn(&mut Self)| {
            let mut smaller = best.clone();
            change(&mut smaller);
            if let Some(ticks) = fails(&smaller) {
                *best = Self { ticks, ..smaller };
            }
        };
        attempt(&mut best, &|_| {});
        attempt(&mut best, &|episode| episode.rollback = 0);
        for index in (0..best.players.len()).rev() {
            if best.players.len() > 1 {
                attempt(&mut best, &|episode| drop(episode.players.remove(index)));
            }
        }
        for index in (0..best.pieces.len()).rev() {
            attempt(&mut best, &|episode| drop(episode.pieces.remove(index)));
        }
        best
    }
}

fn lurch_limit(model: &Model, hz: f64) -> f64 {
    LURCH * model.scale.max(1.0) / hz.min(60.0)
}

fn tick_rate(dice: &mut Dice) -> f64 {
    let uneven = dice.number(15.0..360.0);
    dice.pick(&[15.0, 30.0, 60.0, 60.0, 144.0, 360.0, uneven])
}

/// As a scenario file.
impl fmt::Display for Episode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { seed, hz, rollback, cell, bounds, .. } = self;
        let seconds = self.ticks as f64 / hz;
        writeln!(f, "# From `surefoot soak --seed {seed}`. Check it with `surefoot test`.")?;
        writeln!(
            f,
            "hz = {hz}\nseconds = {seconds}\nrollback = {rollback}\n\n[level]\ncell = {cell}"
        )?;
        writeln!(f, "surface = [{{ id = {}, grip = 0.05 }}]", course::ICE)?;
        for key in
            ["terrain", "vox", "blocks", "mesh", "bar", "ladder", "water", "trigger", "mover"]
        {
            writeln!(f, "{key} = [")?;
            for piece in self.shell.iter().chain(&self.pieces).filter(|piece| piece.key == key) {
                writeln!(f, "  {{ {} }},", piece.table)?;
            }
            writeln!(f, "]")?;
        }
        // One that came after the last tick had begun would fail, as never tested.
        let comes = |player: &&Player| player.stay.start * hz <= self.ticks as f64 - 1.0 + 1e-6;
        for (index, player) in self.players.iter().enumerate().filter(|it| comes(&it.1)) {
            let Player { settings, stay, inputs } = player;
            writeln!(f, "\n[[character]]\nname = \"{index}\"")?;
            writeln!(f, "spawn = {}\ndespawn = {}\n{settings}\ninput = [", stay.start, stay.end)?;
            for (time, input) in inputs.iter().filter(|input| input.0 <= seconds) {
                writeln!(f, "  {{ time = {time}, {input} }},")?;
            }
            writeln!(f, "]")?;
        }
        if self.style == Style::Stroll {
            writeln!(f, "\n[[expect]]\nalways = true\nlurch = {{ max = {} }}", self.lurch)?;
        }
        writeln!(f, "\n[[expect]]\ninvariants = true\n{bounds}")
    }
}
