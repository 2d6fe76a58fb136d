//! A commented character file to start from.

use std::io::{self, Write};
use std::path::Path;

use surefoot::character::Role;
use surefoot_film::shared::text::printable;

use super::model::ModelFacts;
use crate::error::CliError;
use crate::names::quoted;
use crate::output::{OutputFile, relative};

pub fn write(path: &Path, model: &Path, facts: &ModelFacts) -> Result<(), CliError> {
    if path.is_file() {
        let (cause, cure) =
            ("the file exists".into(), "choose another name, or remove it first".into());
        return Err(CliError::Usage { path: path.to_owned(), cause, cure });
    }
    let mut file = OutputFile::create(path)?;
    file.write_with(|out| print(&relative(model, path)?, facts, out))?;
    file.commit()
}

fn print(model: &str, facts: &ModelFacts, out: &mut impl Write) -> io::Result<()> {
    writeln!(
        out,
        "# A Surefoot character. A line that starts with # shows what is used unless you set it."
    )?;
    facts
        .warnings
        .iter()
        .try_for_each(|warning| writeln!(out, "# Note: {}", printable(warning)))?;
    writeln!(out, "\nmodel = {}", quoted(model))?;
    let mut settings = vec![
        ("scale = 1".to_owned(), "metres in one of its units"),
        ("forward = \"+z\"".to_owned(), "the way that it faces in its file"),
        ("animations = []".to_owned(), "more files of clips, such as \"walk.glb\""),
    ];
    if facts.humanoid {
        settings
            .push(("borrow = false".to_owned(), "true fills its missing roles from the mannequin"));
    }
    if let Some(sizes) = &facts.sizes {
        let metres = |key, value: f64| format!("{key} = {}", (value * 1e3).round() / 1e3);
        settings.extend([
            (metres("height", sizes.stand.height), "metres, measured from its idle and walk"),
            (metres("crouch_height", sizes.crouch.height), "measured from its crouch"),
            (metres("width", sizes.stand.width), "of its hard core"),
        ]);
    }
    settings.iter().try_for_each(|(setting, what)| writeln!(out, "# {setting:<24} # {what}"))?;

    writeln!(out, "\n[roles]  # the clip for each part of locomotion, or \"\" for none")?;
    for role in Role::all() {
        writeln!(out, "# {role} = {}", quoted(facts.roles.get(&role).map_or("", String::as_str)))?;
    }
    if let Some(clip) = facts.clips.first() {
        writeln!(out, "\n# [clips.{}]  # settings for one clip", quoted(&clip.name))?;
        writeln!(out, "# feet = \"snap\"  # or \"lift\", \"free\"")?;
    }
    Ok(())
}
