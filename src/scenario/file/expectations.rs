//! The `[[expect]]` tables.

use glam::DVec3;

use super::shapes;
use crate::base::check;
use crate::collision::Aabb;
use crate::scenario::checks::expect::{Outcome, Quantity, Span, When};
use crate::scenario::{Expect, Probe};
use crate::toml_file::Table;
use crate::{Error, Result};

/// How near a plain number must be, in its own unit, unless `within` says.
const WITHIN: f64 = 0.05;

pub(super) fn read(table: &Table) -> Result<Expect> {
    table.allow(&[
        "at",
        "during",
        "always",
        "character",
        "position",
        "x",
        "y",
        "z",
        "speed",
        "slip",
        "pop",
        "gap",
        "lurch",
        "within",
        "stance",
        "mode",
        "name",
        "grounded",
        "clip",
        "event",
        "count",
        "layer",
        "state",
        "marker",
        "mover",
        "trigger",
        "ray",
        "sphere",
        "box",
        "hits",
        "invariants",
        "reaches",
        "cannot_reach",
    ])?;
    let origin = match table.origin() {
        (Some(path), line) => format!("{}:{line}", path.display()),
        (None, line) => format!("line {line}"),
    };
    let mut expect = Expect {
        origin: origin.into(),
        character: table.get("character")?,
        stance: table.get("stance")?,
        mode: read_mode(table)?,
        grounded: table.get("grounded")?,
        clip: table.get("clip")?,
        event: table.get("event")?,
        count: read_span(table, "count", 0.0)?,
        layer: table.get("layer")?,
        state: table.get("state")?,
        marker: table.get("marker")?,
        mover: table.get("mover")?,
        trigger: table.get("trigger")?,
        probe: read_probe(table)?,
        invariants: table.get("invariants")?.unwrap_or(false),
        reach: read_reach(table)?,
        ..Expect::new(read_when(table)?)
    };
    let within = check::in_range("within", table.get("within")?.unwrap_or(WITHIN), 0.0..=1e6)?;
    if let Some(point) = table.get::<[f64; 3]>("position")? {
        expect = expect.position(point, within);
    }
    for quantity in Quantity::ALL {
        expect
            .ranges
            .extend(read_span(table, quantity.key(), within)?.map(|span| (quantity, span)));
    }
    Ok(expect)
}

fn read_reach(table: &Table) -> Result<Option<(DVec3, bool)>> {
    match (table.get("reaches")?, table.get("cannot_reach")?) {
        (Some(_), Some(_)) => {
            let error = Error::invalid("one expectation tests two routes", "split it in two");
            Err(error.for_key("cannot_reach"))
        }
        (reaches, cannot) => Ok(reaches.or(cannot).map(|point| (point, reaches.is_some()))),
    }
}

/// `name` is another word for `mode`.
fn read_mode(table: &Table) -> Result<Option<String>> {
    match (table.get("mode")?, table.get("name")?) {
        (Some(mode), Some(name)) if mode != name => {
            let cure = "keep one; to say whom it is about, write `character`";
            Err(Error::invalid("`name` and `mode` test one thing, and differ", cure)
                .for_key("name"))
        }
        (mode, name) => Ok(mode.or(name)),
    }
}

fn read_probe(table: &Table) -> Result<Option<(Probe, Outcome)>> {
    const SHAPES: [&str; 3] = ["ray", "sphere", "box"];
    if !table.has("hits") && !SHAPES.iter().any(|key| table.has(key)) {
        return Ok(None);
    }
    let groups = SHAPES.each_ref().map(std::slice::from_ref);
    let kind = shapes::one_of(table, &groups, "give one of `ray`, `sphere` and `box`")?;
    let Some(shape) = table.table(SHAPES[kind])? else {
        return Err(Error::invalid("the probe is empty", "write a table").for_key(SHAPES[kind]));
    };
    shape.allow(&[["from", "to"], ["at", "radius"], ["min", "max"]][kind])?;
    let point = |key| shape.require::<[f64; 3]>(key).map(Into::into);
    let probe = match kind {
        0 => Probe::Ray(point("from")?, point("to")?),
        1 => Probe::Sphere(point("at")?, shape.require("radius")?),
        _ => Probe::Box(Aabb::new(point("min")?, point("max")?)),
    };
    let outcome = match table.get("hits") {
        Ok(Some(false)) => Outcome::Nothing,
        Ok(_) => Outcome::AnyBone,
        Err(_) => Outcome::Bone(table.require("hits")?),
    };
    Ok(Some((probe, outcome)))
}

fn read_when(table: &Table) -> Result<When> {
    let always = table.get("always")?.unwrap_or(false);
    match (table.get("at")?, table.get::<[f64; 2]>("during")?, always) {
        (Some(time), None, false) => Ok(When::During(time, time)),
        (None, Some([from, to]), false) => Ok(When::During(from, to)),
        (None, None, _) if always || table.has("event") || table.has("invariants") => {
            Ok(When::Always)
        }
        (None, None, _) if table.has("reaches") || table.has("cannot_reach") => Ok(When::AtStart),
        (None, None, _) => Ok(When::AtEnd),
        _ => Err(Error::invalid(
            "the expectation has two times",
            "keep one of `at`, `during` and `always`",
        )),
    }
}

/// A number, or a table of `min` and `max`.
fn read_span(table: &Table, key: &str, within: f64) -> Result<Option<Span>> {
    if !table.is_table(key) {
        return Ok(table.get(key)?.map(|value| Span::around(value, within)));
    }
    let Some(ends) = table.table(key)? else { return Ok(None) };
    ends.allow(&["min", "max"])?;
    let (min, max) = (ends.get("min")?, ends.get("max")?);
    Ok(Some(Span { min: min.unwrap_or(f64::NEG_INFINITY), max: max.unwrap_or(f64::INFINITY) }))
}
