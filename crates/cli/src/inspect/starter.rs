//! A commented character file to start from.

use std::io::{self, Write};
use std::path::Path;

use surefoot::animation::{Forward, HumanBone};
use surefoot::character::{Guess, Role};
use surefoot::{CharacterDef, LoadOptions, Rig};
use surefoot_film::shared::text::printable;

use super::model::ModelFacts;
use crate::error::CliError;
use crate::names::quoted;
use crate::output::{OutputFile, relative};

pub fn write(path: &Path, model: &Path, options: &LoadOptions) -> Result<(), CliError> {
    if path.is_file() {
        let (cause, cure) =
            ("the file exists".into(), "choose another name, or remove it first".into());
        return Err(CliError::Usage { path: path.to_owned(), cause, cure });
    }
    let rig = Rig::load_with(model, options)?;
    let def = CharacterDef::new(rig.clone()).ok();
    let facts = def.as_ref().map_or_else(|| ModelFacts::of_rig(&rig), ModelFacts::of_character);
    let guesses = def.as_ref().map_or(&[][..], CharacterDef::guesses);
    let forward = rig.declared_forward().unwrap_or_default();
    let mut file = OutputFile::create(path)?;
    file.write_with(|out| print(&relative(model, path)?, &facts, guesses, forward, out))?;
    file.commit()
}

fn print(
    model: &str,
    facts: &ModelFacts,
    guesses: &[Guess],
    forward: Forward,
    out: &mut impl Write,
) -> io::Result<()> {
    // The line for a key: what was guessed, or else what is used, as a comment.
    let line = |table: &str, key: &str, value: &str, what: &str| match guesses
        .iter()
        .find(|guess| guess.key().strip_prefix(table) == Some(key))
    {
        Some(guess) => {
            format!("{:<26} # guessed: {}", format!("{key} = {}", guess.value()), guess.reason())
        }
        None if what.is_empty() => format!("# {key} = {value}"),
        None => format!("# {:<24} # {what}", format!("{key} = {value}")),
    };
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
        format!("{:<26} # what was guessed is written here, to be corrected", "guess = false"),
        line("", "scale", "1", "metres in one of its units"),
        line("", "forward", &quoted(&forward.to_string()), "the way that it faces in its file"),
        line("", "floor", "0", "the height that it stands at in its file"),
        line("", "animations", "[]", "more files of clips, such as \"walk.glb\""),
    ];
    if facts.humanoid {
        settings.push(line(
            "",
            "borrow",
            "false",
            "true fills its missing roles from the mannequin",
        ));
    }
    if let Some(sizes) = &facts.sizes {
        let metres =
            |key, value: f64, what| line("", key, &((value * 1e3).round() / 1e3).to_string(), what);
        settings.extend([
            metres("height", sizes.stand.height, "metres, measured from its idle and walk"),
            metres("crouch_height", sizes.crouch.height, "measured from its crouch"),
            metres("width", sizes.stand.width, "of its hard core"),
        ]);
    }
    settings.iter().try_for_each(|setting| writeln!(out, "{setting}"))?;

    writeln!(out, "\n[roles]  # the clip for each part of locomotion, or \"\" for none")?;
    for role in Role::all() {
        let clip = facts.roles.get(&role);
        let (clip, what) = match clip {
            Some(clip) if facts.clips.iter().any(|own| own.name == *clip) => (clip.as_str(), ""),
            Some(_) => ("", "borrowed, unless this line is set"),
            None => ("", ""),
        };
        writeln!(out, "{}", line("roles.", &role.to_string(), &quoted(clip), what))?;
    }
    writeln!(out, "\n[bones]  # the joint for each bone of a humanoid")?;
    for bone in HumanBone::all() {
        let joint = facts.bones.get(&bone).map_or("", String::as_str);
        writeln!(out, "# {bone} = {}", quoted(joint))?;
    }
    if let Some(clip) = facts.clips.first() {
        writeln!(out, "\n# [clips.{}]  # settings for one clip", quoted(&clip.name))?;
        writeln!(out, "# feet = \"snap\"  # or \"lift\", \"free\"")?;
    }
    Ok(())
}
