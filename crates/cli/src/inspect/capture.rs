//! What a character's takes for motion matching cover.

use std::io::{self, Write};

use serde::Serialize;
use surefoot::CharacterDef;

/// By eighths of a turn to the left.
const DIRECTIONS: [&str; 8] = [
    "forward",
    "forward left",
    "left",
    "back left",
    "back",
    "back right",
    "right",
    "forward right",
];

#[derive(Serialize)]
pub struct CaptureFacts {
    /// Those that are of use, and their length in all. Mirrors are not counted.
    takes: usize,
    seconds: f64,
    coverage: Vec<CoverageFacts>,
}

#[derive(Serialize)]
struct CoverageFacts {
    stance: String,
    direction: &'static str,
    /// In m/s.
    speeds: [f64; 2],
    seconds: f64,
}

impl CaptureFacts {
    /// `None` if it has no takes.
    pub fn of(def: &CharacterDef) -> Option<Self> {
        let takes = Vec::from_iter(def.rig().clip_ids().filter(|&clip| def.is_take(clip)));
        let coverage = def.coverage().into_iter().map(|it| CoverageFacts {
            stance: def.stance_name(it.stance).to_owned(),
            direction: it.direction.map_or("still", |radians| {
                DIRECTIONS[(radians.to_degrees() / 45.0).round().rem_euclid(8.0) as usize]
            }),
            speeds: it.speeds,
            seconds: it.seconds,
        });
        (!takes.is_empty()).then(|| Self {
            takes: takes.len() / 2,
            seconds: takes.iter().map(|&clip| def.rig()[clip].duration()).sum::<f64>() / 2.0,
            coverage: coverage.collect(),
        })
    }

    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { takes, seconds, .. } = self;
        writeln!(
            out,
            "\nMotion matching: {takes} takes of {seconds:.0} s. With their mirrors, they cover"
        )?;
        for CoverageFacts { stance, direction, speeds: [least, most], seconds } in &self.coverage {
            let speeds =
                if *most > 0.0 { format!("{least:.1} to {most:.1} m/s") } else { String::new() };
            writeln!(out, "  {stance:<7} {direction:<14} {speeds:<16} {seconds:5.0} s")?;
        }
        writeln!(out, "For any other stance, direction or speed it plays its own gaits.")
    }
}
