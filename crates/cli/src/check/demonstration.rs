//! Saves a finding as a scenario, in which the character goes there and shows it.
//!
//! Its expectations are of the fault, so it passes until the level is mended.

use std::io::{self, Write};
use std::path::Path;

use surefoot::EventKind;
use surefoot::glam::{DVec3, Vec3Swizzles};
use surefoot::route::{Finding, FindingKind, Navigator, Survey};
use surefoot::scenario::Loader;
use toml_edit::{ArrayOfTables, DocumentMut, Item, value};

use super::report::rounded;
use crate::error::CliError;
use crate::guard::Guard;
use crate::names::quoted;
use crate::output::OutputFile;
use crate::source::Source;

/// For each character.
const MAX_FILES: usize = 100;
/// Seconds: the most that it takes to get there, and what it then has to show it in.
const LONGEST_WAY: f64 = 180.0;
const SHOWING: f64 = 5.0;
/// In core widths a second: on the way there, and over an edge.
const SPEEDS: [f64; 2] = [6.0, 1.0];

pub struct Demonstrator<'a> {
    folder: &'a Path,
    source: &'a Source,
    loader: &'a Loader,
    guard: &'a Guard,
}

/// What a scenario has the character do, and expects of it.
struct Script {
    at: DVec3,
    seconds: f64,
    inputs: Vec<String>,
    expectations: String,
}

impl<'a> Demonstrator<'a> {
    pub fn new(
        folder: &'a Path,
        source: &'a Source,
        loader: &'a Loader,
        guard: &'a Guard,
    ) -> Result<Self, CliError> {
        std::fs::create_dir_all(folder)
            .map_err(|source| CliError::Write { path: folder.into(), source })?;
        Ok(Self { folder, source, loader, guard })
    }

    /// For the scenario's character of an `index`.
    pub fn write_all(
        &self,
        index: usize,
        name: &str,
        survey: &Survey,
        navigator: &Navigator,
    ) -> Result<(), CliError> {
        // A name may hold anything, and two may differ only in what a file's cannot.
        let plain = |letter: char| if letter.is_alphanumeric() { letter } else { '_' };
        let stem: String = name.chars().take(40).map(plain).collect();
        for (number, finding) in (1..).zip(survey.findings.iter().take(MAX_FILES)) {
            let path =
                self.folder.join(format!("{}-{stem}-{number:02}-{}.toml", index + 1, finding.kind));
            self.guard.claim("--write", Some(&path))?;
            let script = self.script(index, survey, finding, navigator)?;
            let about = quoted(&format!(
                "{} at {:.2}: {}",
                finding.kind,
                finding.at,
                navigator.describe(finding)
            ));
            let mut file = OutputFile::create(&path)?;
            file.write_with(|out| {
                let text = self.text(index, &script, &path)?;
                write!(out, "# {about}\n# This passes for as long as that is so.\n{text}")
            })?;
            file.commit()?;
        }
        Ok(())
    }

    fn script(
        &self,
        index: usize,
        survey: &Survey,
        finding: &Finding,
        navigator: &Navigator,
    ) -> Result<Script, CliError> {
        let [at, beyond] = [finding.at, finding.beyond].map(|point| point.map(rounded));
        let [speed, creep] = SPEEDS.map(|widths| rounded(widths * survey.spacing));
        let go_there = format!("go_to = {at}, speed = {speed}");
        let mut script = Script {
            at: survey.start.map(rounded),
            seconds: LONGEST_WAY,
            inputs: vec![go_there],
            expectations: String::new(),
        };
        let time = match self.arrival(index, &script)? {
            Some(time) => (time + 0.5).ceil(),
            None => {
                (script.at, script.inputs) = (at, Vec::new());
                1.0
            }
        };
        script.seconds = time + SHOWING;
        if finding.kind != FindingKind::Leak {
            script.inputs.push(format!("time = {time}, go_to = {beyond}"));
            let toward = ((beyond - at).xz().normalize_or_zero() * 2.0 * creep).map(rounded);
            script.inputs.push(format!("time = {}, move = {toward}", time + 0.5));
            script.inputs.push(format!("time = {}, move = [0, 0]", time + 1.5));
            script.seconds = time + 2.0;
            script.expectations = "[[expect]]\nevent = \"no_route\"\n".into();
            if finding.kind != FindingKind::Trap {
                script.expectations += &format!("\n[[expect]]\ncannot_reach = {beyond}\n");
            }
            return Ok(script);
        }

        let way = ((beyond - at).xz().normalize_or_zero() * creep).map(rounded);
        let depth = rounded(at.y - 40.0 * survey.spacing);
        script.expectations = format!("[[expect]]\ny = {{ max = {depth} }}\ngrounded = false\n");
        script.seconds += SHOWING;
        let is_own = |name: &&str| navigator.def().find_stance(name).is_ok();
        for stance in ["stand", "crouch", "prone"].into_iter().filter(is_own) {
            script.inputs.pop_if(|input| input.contains("stance"));
            script.inputs.push(format!(
                "time = {time}, move = {way}, stance = \"{stance}\", drop = {}",
                at == beyond
            ));
            if self.loader.parse(&self.text(index, &script, Path::new("here"))?)?.run()?.passed() {
                break;
            }
        }
        Ok(script)
    }

    /// The time at which its `go_to` arrives.
    fn arrival(&self, index: usize, script: &Script) -> Result<Option<f64>, CliError> {
        let mut run = self.loader.parse(&self.text(index, script, Path::new("here"))?)?.start()?;
        while run.step()? {
            for (_, event) in run.world().events() {
                if let EventKind::Arrived | EventKind::NoRoute = event.kind() {
                    return Ok((event.kind() == EventKind::Arrived).then(|| run.time()));
                }
            }
        }
        Ok(None)
    }

    fn text(&self, index: usize, script: &Script, path: &Path) -> io::Result<String> {
        let (mut file, characters) = self.source.moved_to(path)?;
        file.remove("rollback");
        file["seconds"] = value(script.seconds);
        let mut character = characters.into_iter().nth(index).unwrap_or_default();
        let inputs: String =
            script.inputs.iter().map(|input| format!("  {{ {input} }},\n")).collect();
        let own: DocumentMut = format!("at = {}\ninput = [\n{inputs}]", script.at)
            .parse()
            .map_err(io::Error::other)?;
        for key in ["at", "input", "spawn", "despawn"] {
            character.remove(key);
        }
        character.extend(own.iter().map(|(key, item)| (key, item.clone())));
        file["character"] = Item::from(ArrayOfTables::from_iter([character]));
        Ok(format!("{file}\n{}", script.expectations))
    }
}
