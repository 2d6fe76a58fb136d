//! All that a character can reach from a start, and what is wrong with that.

mod flood;
mod near_misses;

use std::ops::Range;

use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;

use self::flood::{Reach, flood};
use super::graph::spots::Footing;
use super::graph::{Explorer, SpotId};
use super::{Layout, Navigator, NoRoute};
use crate::base::words;
use crate::body::{Name, Stance};
use crate::collision::{Geometry, SKIN};

/// In spacings: leaks that are this near each other are one.
const SAME_LEAK: f64 = 4.0;

/// What [`Navigator::survey`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Survey {
    /// Where the character rests, when it is put at the start.
    pub start: DVec3,
    /// Metres between two patches, along X and Z.
    pub spacing: f64,
    /// Each place that it can get to.
    pub patches: Vec<Patch>,
    /// The [moves](super::Waypoint::reached_by) that it needs, the plainest first.
    pub moves: Vec<Name>,
    /// Leaks, then traps, then near misses; and of each, the largest first.
    pub findings: Vec<Finding>,
    /// False if it stopped at its limit of five million patches. It then reports no traps or near misses.
    pub is_whole: bool,
}

/// A place that can be reached.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Patch {
    /// Of the character's feet.
    pub position: DVec3,
    /// The square metres of floor or water that it stands for, which may be none.
    pub area: f32,
    /// The tallest stance that fits.
    pub stance: Stance,
    /// The least plain move that it takes to get there, as an index into [`Survey::moves`].
    pub needs: u8,
    /// No route leads back to the start.
    pub is_trapped: bool,
}

/// Something that a level's designer should look at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// What it is.
    pub kind: FindingKind,
    /// A place that the character can get to, at it or in it.
    pub at: DVec3,
    /// What it cannot get to from there: the start, for a trap. For a leak, a point to walk toward.
    pub beyond: DVec3,
    /// Square metres: of a trap, or of the floor that a near miss closes off, up to about 100. For a
    /// leak, metres of edge.
    pub size: f64,
    /// For a near miss, in metres: the opening's height or width, or the step's height; and the least
    /// or the most that would do.
    pub measures: Option<[f64; 2]>,
}

/// A kind of [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindingKind {
    /// Where it falls out of the world: more than 200 m.
    Leak,
    /// Floor that it can get onto, and from which it cannot get back to the start.
    Trap,
    /// An opening that is a little too low for its lowest stance.
    LowOpening,
    /// An opening that is a little too narrow.
    NarrowOpening,
    /// A ledge that is a little too high.
    HighStep,
}

impl FindingKind {
    /// Whether it is a leak or a trap. A near miss may be meant.
    pub fn is_fault(self) -> bool {
        matches!(self, Self::Leak | Self::Trap)
    }
}

impl std::fmt::Display for FindingKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        serde::Serialize::serialize(self, f)
    }
}

impl Survey {
    /// The square metres that it can reach.
    pub fn area(&self) -> f64 {
        self.patches.iter().map(|patch| f64::from(patch.area)).sum()
    }
}

impl Navigator {
    /// One of its findings in words, such as "the opening is 1.13 high and its crouch needs 1.20".
    pub fn describe(&self, finding: &Finding) -> String {
        let [has, needs] = finding.measures.unwrap_or_default();
        let [has, needs] = words::apart(has, needs, 2);
        match finding.kind {
            FindingKind::Leak => "it falls out of the world".into(),
            FindingKind::Trap => "it can get in, and not back".into(),
            FindingKind::LowOpening => {
                let stance = self.def().stance_name(self.lowest_stance());
                format!("the opening is {has} high and its {stance} needs {needs}")
            }
            FindingKind::NarrowOpening => {
                format!("the opening is {has} wide and its core needs {needs}")
            }
            FindingKind::HighStep => format!("the step is {has} high and it gets up {needs}"),
        }
    }

    /// Explores all that can be reached from a start. Now and then it tells `progress` how many steps
    /// of that it has done, and how many it knows of.
    ///
    /// # Errors
    /// If the character cannot be at the start.
    pub fn survey<'a>(
        &mut self,
        layout: impl Into<Layout<'a>>,
        from: impl Into<DVec3>,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Survey, NoRoute> {
        let (layout, from) = (layout.into(), from.into());
        self.explore(layout, |explorer, _| {
            let start = explorer.start_at(from)?;
            let (spacing, findings) = (explorer.agent.spacing, Vec::new());
            let (patches, moves) = Default::default();
            let mut survey =
                Survey { start: start.position, spacing, patches, moves, findings, is_whole: true };
            let reach = flood(explorer, start.spot, &mut survey, &mut progress);
            reach.find_leaks(explorer, &mut survey);
            if survey.is_whole {
                reach.find_traps(explorer, &mut survey);
                survey.findings.extend(near_misses::find(explorer, layout, &reach));
            }
            let rank = |finding: &Finding| (finding.kind as u8).min(FindingKind::LowOpening as u8);
            survey.findings.sort_by(|a, b| rank(a).cmp(&rank(b)).then(b.size.total_cmp(&a.size)));
            Ok(survey)
        })
    }
}

impl Reach {
    /// The places of the spots that some links lead to.
    fn ends_of(&self, explorer: &Explorer, links: Range<usize>) -> Vec<usize> {
        links.filter_map(|index| self.place_of(explorer.graph.link(index).to)).collect()
    }

    fn after(&self, explorer: &mut Explorer, place: usize) -> Vec<usize> {
        let links = explorer.links(self.spots[place]);
        self.ends_of(explorer, links)
    }

    fn find_leaks(&self, explorer: &Explorer, survey: &mut Survey) {
        let size = DVec3::new(1.0, 2.0, 1.0) * (SAME_LEAK * survey.spacing);
        let (mut leaks, mut cells, mut groups) =
            (Vec::new(), FxHashMap::<IVec3, usize>::default(), Groups::default());
        for &id in &self.spots {
            let Some(beyond) = explorer.graph.leak(id) else { continue };
            let at = explorer.graph.spot(id).position;
            let (cell, index) = ((at / size).floor().as_ivec3(), groups.add());
            for offset in 0..27 {
                let near = cell + IVec3::new(offset % 3, offset / 3 % 3, offset / 9) - 1;
                if let Some(&other) = cells.get(&near) {
                    groups.join(other, index);
                }
            }
            cells.insert(cell, index);
            leaks.push(Finding {
                kind: FindingKind::Leak,
                at,
                beyond,
                size: survey.spacing,
                measures: None,
            });
        }
        survey.findings.extend(groups.merge(leaks));
    }

    /// For each place, whether a route leads from it to the start.
    fn ways_back(&self, explorer: &mut Explorer) -> Vec<bool> {
        // Most spots lead straight back to one that was found before them. Only the links of the rest
        // need be turned round, which would take much memory for all; and only the rest need jump.
        let mut gets_back = vec![false; self.spots.len()];
        let (mut before, mut rescued) = (FxHashMap::<usize, Vec<usize>>::default(), Vec::new());
        for jumps in [false, true] {
            for (place, &id) in self.spots.iter().enumerate() {
                if gets_back[place] {
                    continue;
                }
                let links = if jumps { explorer.jumps(id) } else { explorer.links(id) };
                let after = self.ends_of(explorer, links);
                if place == 0 || after.iter().any(|&next| gets_back[next]) {
                    rescued.push(place);
                } else {
                    for next in after {
                        before.entry(next).or_default().push(place);
                    }
                }
                while let Some(place) = rescued.pop() {
                    gets_back[place] = true;
                    rescued.extend(before.remove(&place).into_iter().flatten());
                }
            }
        }
        gets_back
    }

    fn find_traps(&self, explorer: &mut Explorer, survey: &mut Survey) {
        let gets_back = self.ways_back(explorer);
        let trapped: Vec<usize> =
            (0..self.spots.len()).filter(|&place| !gets_back[place]).collect();
        let (mut groups, mut traps) = (Groups::default(), Vec::new());
        for &place in &trapped {
            let patch = &mut survey.patches[place];
            patch.is_trapped = true;
            groups.add();
            let (at, beyond, size) = (patch.position, survey.start, patch.area.into());
            traps.push(Finding { kind: FindingKind::Trap, at, beyond, size, measures: None });
        }
        for (index, &place) in trapped.iter().enumerate() {
            for other in self
                .after(explorer, place)
                .iter()
                .filter_map(|next| trapped.binary_search(next).ok())
            {
                groups.join(index, other);
            }
        }
        survey.findings.extend(groups.merge(traps));
    }
}

/// Square metres. A spot that overhangs a brink, or lies between lattice points, counts for none.
fn area_of(explorer: &Explorer, id: SpotId) -> f64 {
    let (spot, agent) = (explorer.graph.spot(id), explorer.agent);
    // Off the lattice a little, so that of two edges that lie on it one counts.
    let top = spot.position + SKIN;
    let has_floor = || {
        explorer.scenery.cast_ray(top, DVec3::NEG_Y * agent.climb_in(agent.spacing / 2.0)).is_some()
    };
    let counts =
        spot.is_on_lattice && spot.footing != Footing::Sunk && (spot.brinks == 0 || has_floor());
    if counts { agent.spacing * agent.spacing } else { 0.0 }
}

/// Sets of indices. Each is known by its least.
#[derive(Default)]
struct Groups(Vec<usize>);

impl Groups {
    fn add(&mut self) -> usize {
        self.0.push(self.0.len());
        self.0.len() - 1
    }

    fn first(&mut self, mut index: usize) -> usize {
        while self.0[index] != index {
            self.0[index] = self.0[self.0[index]];
            index = self.0[index];
        }
        index
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.first(a), self.first(b));
        self.0[a.max(b)] = a.min(b);
    }

    /// The first finding of each set, with the size of them all.
    fn merge(mut self, mut findings: Vec<Finding>) -> Vec<Finding> {
        let mut merged = Vec::new();
        for index in (0..findings.len()).rev() {
            match self.first(index) {
                first if first == index => merged.push(findings[index]),
                first => findings[first].size += findings[index].size,
            }
        }
        merged.reverse();
        merged
    }
}
