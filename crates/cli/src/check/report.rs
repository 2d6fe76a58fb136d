//! What one character's survey comes to, for a person and as JSON.

use std::io::{self, Write};

use serde::Serialize;
use surefoot::glam::DVec3;
use surefoot::route::{FindingKind, Navigator, Survey};

/// Findings that a person is shown.
const PAGE: usize = 30;

#[derive(Serialize)]
pub struct Report {
    name: String,
    from: DVec3,
    area: f64,
    by_move: Areas,
    by_stance: Areas,
    findings: Vec<Finding>,
}

/// Square metres by name, in order.
#[derive(Default)]
struct Areas(Vec<(String, f64)>);

#[derive(Serialize)]
struct Finding {
    kind: FindingKind,
    at: DVec3,
    #[serde(skip_serializing_if = "Option::is_none")]
    has: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    needs: Option<f64>,
    size: f64,
    text: String,
}

/// To the millimetre.
pub fn rounded(number: f64) -> f64 {
    (number * 1e3).round() / 1e3 + 0.0
}

impl Report {
    pub fn new(name: &str, survey: &Survey, navigator: &Navigator) -> Self {
        let (mut by_move, mut by_stance) = (Areas::default(), Areas::default());
        for patch in survey.patches.iter().filter(|patch| patch.area > 0.0) {
            by_move.add(survey.moves[usize::from(patch.needs)].as_str(), patch.area);
            by_stance.add(navigator.def().stance_name(patch.stance), patch.area);
        }
        let finding = |finding: &surefoot::route::Finding| Finding {
            kind: finding.kind,
            at: finding.at.map(rounded),
            has: finding.measures.map(|[has, _]| rounded(has)),
            needs: finding.measures.map(|[_, needs]| rounded(needs)),
            size: rounded(finding.size),
            text: navigator.describe(finding),
        };
        let findings = survey.findings.iter().map(finding).collect();
        Self {
            name: name.into(),
            from: survey.start.map(rounded),
            area: rounded(survey.area()),
            by_move,
            by_stance,
            findings,
        }
    }

    pub fn has_fault(&self) -> bool {
        self.findings.iter().any(|finding| finding.kind.is_fault())
    }

    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let name = surefoot::Printable(&self.name);
        writeln!(out, "{name} reaches {:.1} m² from {:.2}", self.area, self.from)?;
        writeln!(out, "  by move:   {}\n  by stance: {}", self.by_move, self.by_stance)?;
        for (number, Finding { kind, at, size, text, .. }) in
            (1..).zip(self.findings.iter().take(PAGE))
        {
            let extent = match kind {
                FindingKind::Leak => format!("{size:.1} m of edge"),
                FindingKind::Trap => format!("{size:.1} m²"),
                _ => format!("closes off {size:.1} m²"),
            };
            let kind = kind.to_string().replace('_', " ");
            writeln!(out, "{number:4}. {kind} at {at:.2}: {text} ({extent})")?;
        }
        match self.findings.len() {
            0 => writeln!(out, "  no traps, leaks or near misses"),
            count if count > PAGE => {
                writeln!(out, "  and {} more, which `--json` lists", count - PAGE)
            }
            _ => Ok(()),
        }
    }
}

impl Areas {
    fn add(&mut self, name: &str, area: f32) {
        match self.0.iter_mut().find(|entry| entry.0 == name) {
            Some(entry) => entry.1 += f64::from(area),
            None => self.0.push((name.into(), area.into())),
        }
    }
}

impl std::fmt::Display for Areas {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parts: Vec<_> = self
            .0
            .iter()
            .map(|(name, area)| format!("{} {area:.1}", surefoot::Printable(name)))
            .collect();
        f.write_str(&parts.join(", "))
    }
}

impl Serialize for Areas {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(name, area)| (name, rounded(*area))))
    }
}
