//! What a level or a scenario holds.

use std::io::{self, Write};

use serde::Serialize;
use surefoot::collision::{Level, Mesh};
use surefoot::scenario::Run;
use surefoot_film::shared::text::printable;

use super::model::Sizes;
use super::moves::MoveFacts;

#[derive(Serialize)]
pub struct LevelFacts {
    bounds: Option<Bounds>,
    unit: &'static str,
    /// A place for the default character.
    stand_at: Option<[f64; 3]>,
    blocks: u64,
    terrain_nodes: usize,
    objects: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    triangles: Option<usize>,
    #[serde(flatten)]
    run: Option<RunFacts>,
}

#[derive(Serialize)]
struct Bounds {
    min: [f64; 3],
    max: [f64; 3],
}

#[derive(Serialize)]
struct RunFacts {
    hz: f64,
    ticks: u64,
    movers: Vec<String>,
    triggers: Vec<String>,
    characters: Vec<Actor>,
}

#[derive(Serialize)]
struct Actor {
    name: String,
    #[serde(flatten)]
    sizes: Sizes,
    #[serde(flatten)]
    moves: MoveFacts,
    warnings: Vec<String>,
}

impl LevelFacts {
    pub fn of(level: &Level, unit: &'static str) -> Self {
        Self {
            bounds: level
                .bounds()
                .map(|bounds| Bounds { min: bounds.min.into(), max: bounds.max.into() }),
            unit,
            stand_at: surefoot::route::find_standing_place(level).map(Into::into),
            blocks: level.blocks().count(),
            terrain_nodes: level.terrain().nodes().len(),
            objects: level.objects().len(),
            triangles: None,
            run: None,
        }
    }

    pub fn of_mesh(mesh: &Mesh) -> Self {
        let triangles = Some(mesh.triangles().len());
        Self { triangles, ..Self::of(&mesh.clone().into(), "metres") }
    }

    pub fn of_run(run: &Run) -> Self {
        let world = run.world();
        let actor = |(name, id): (&str, _)| {
            let def = world[id].def();
            Actor {
                name: name.to_owned(),
                sizes: Sizes::of(def),
                moves: MoveFacts::of(def),
                warnings: def.notes().to_vec(),
            }
        };
        let facts = RunFacts {
            hz: run.hz(),
            ticks: run.ticks(),
            movers: world.movers().map(|(_, mover)| mover.name().to_owned()).collect(),
            triggers: world.triggers().map(|(_, trigger)| trigger.name().to_owned()).collect(),
            characters: run.actors().map(actor).collect(),
        };
        Self { run: Some(facts), ..Self::of(world.level(), "metres") }
    }

    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        match &self.bounds {
            Some(Bounds { min, max }) => {
                writeln!(out, "A level from {min:.2?} to {max:.2?}, in {}", self.unit)?
            }
            None => writeln!(out, "An empty level")?,
        }
        let counts = [
            ("blocks", self.blocks as usize),
            ("terrain nodes of 8 × 8 tiles", self.terrain_nodes),
            self.triangles.map_or(("objects", self.objects), |count| ("triangles", count)),
        ];
        for (what, count) in counts.into_iter().filter(|count| count.1 > 0) {
            writeln!(out, "  {what}: {count}")?;
        }
        match self.stand_at {
            Some(at) => writeln!(out, "  a place to stand: at = {at:?}")?,
            None => writeln!(out, "  found no floor with room for the default character to stand")?,
        }
        let Some(run) = &self.run else { return Ok(()) };
        for (what, names) in [("movers", &run.movers), ("triggers", &run.triggers)] {
            if !names.is_empty() {
                writeln!(out, "  {what}: {}", printable(&names.join(", ")))?;
            }
        }
        writeln!(out, "It runs for {} ticks at {} Hz", run.ticks, run.hz)?;
        for Actor { name, sizes, moves, warnings } in &run.characters {
            writeln!(out, "{} {sizes}", printable(name))?;
            moves.print("  ", out)?;
            warnings.iter().try_for_each(|note| writeln!(out, "  {}", printable(note)))?;
        }
        Ok(())
    }
}
