//! Gives each kind of character in a save the definition that it is most like.

use std::collections::{BTreeMap, BTreeSet};

use super::refit::ids::Renumbering;
use crate::base::leaves::{self, Leaf};
use crate::body::BodySettings;
use crate::character::CharacterDef;
use crate::character::def::kind::{Kind, Setting};

/// Each of these costs outweighs all that come after it, and any difference of settings.
const OTHER_NAME: f64 = 1e9;
const OTHER_FOLDER: f64 = 1e6;
const CHANGED: f64 = 1e3;
/// Rounds of trading. A few settle any real save.
const TRADES: usize = 8;

/// The definition that a saved kind gets, by its index.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub def: usize,
    /// Another would have done, and only their likeness decided.
    pub is_guess: bool,
    /// Another kind has a better claim to it, and none was left for this one.
    pub is_shared: bool,
}

/// Without repeats, since a game may pass the definition of each of its characters.
pub(super) fn distinct<'a>(defs: &[&'a CharacterDef]) -> Vec<&'a CharacterDef> {
    let mut seen = BTreeSet::new();
    defs.iter().copied().filter(|def| seen.insert(key(def.table()))).collect()
}

pub(super) fn key(kind: &Kind) -> (&str, u64, u64) {
    (&kind.name, kind.folder, kind.digest)
}

/// A kind gets none if no definition has its skeleton.
pub(super) fn by_table(kinds: &[Kind], defs: &[&CharacterDef]) -> Vec<Option<Choice>> {
    let by_key: BTreeMap<_, _> = defs.iter().map(|def| key(def.table())).zip(0..).collect();
    let mut costs = Vec::new();
    for kind in kinds {
        costs.push(match by_key.get(&key(kind)) {
            Some(&def) if has_skeleton_of(kind, defs[def].table()) => vec![(def, 0.0)],
            _ => {
                let fitting =
                    (0..defs.len()).filter(|&def| has_skeleton_of(kind, defs[def].table()));
                fitting.map(|def| (def, cost(kind, defs[def].table()))).collect()
            }
        });
    }
    let mut choices = cheapest(&costs);
    for (choice, kind) in choices.iter_mut().zip(kinds) {
        if let Some(choice) = choice {
            let chosen = defs[choice.def].table();
            let is_namesake = |other: &Kind| {
                other.name == kind.name
                    && (other.folder == kind.folder || chosen.folder != kind.folder)
            };
            let namesakes = defs.iter().filter(|def| is_namesake(def.table()));
            choice.is_guess &= chosen.digest != kind.digest
                && (kind.name.is_empty() || chosen.name != kind.name || namesakes.count() > 1);
        }
    }
    choices
}

/// Most joints of each have a namesake in the other. So a patch may add a cape, or rename a toe.
fn has_skeleton_of(saved: &Kind, today: &Kind) -> bool {
    saved.joints == today.joints || unshared(&saved.joints, &today.joints) < 0.5
}

/// The share of the longer list that the other lacks.
pub(super) fn unshared<T: Ord>(a: &[T], b: &[T]) -> f64 {
    let longer = a.len().max(b.len());
    (longer - Renumbering::between(a, b).kept()) as f64 / longer.max(1) as f64
}

fn cost(saved: &Kind, today: &Kind) -> f64 {
    let naming = if saved.name.is_empty() || saved.name != today.name {
        OTHER_NAME
    } else if saved.folder != today.folder {
        OTHER_FOLDER
    } else {
        0.0
    };
    if saved.digest == today.digest {
        return naming;
    }
    let mut cost = naming + CHANGED + body_distance(&saved.body, &today.body);
    cost += 10.0 * unshared(&saved.joints, &today.joints)
        + unshared(&saved.clips, &today.clips)
        + unshared(&saved.markers, &today.markers)
        + unshared(&saved.layers, &today.layers)
        + unshared(&saved.spaces, &today.spaces)
        + unshared(&saved.states, &today.states)
        + unshared(&saved.parameters, &today.parameters)
        + unshared(&saved.stances, &today.stances)
        + 10.0 * unshared(&saved.moves, &today.moves);
    for key in saved.settings.keys().chain(today.settings.keys()).collect::<BTreeSet<_>>() {
        cost += match (saved.settings.get(key), today.settings.get(key)) {
            (Some(&Setting::Number(a)), Some(&Setting::Number(b))) => number_distance(a, b),
            (a, b) if a == b => 0.0,
            (Some(_), Some(_)) => 0.5,
            _ => 1.0,
        };
    }
    cost
}

/// From 0 to 1. It is squared, so that two small retunings count for less than one large one.
fn number_distance(a: f64, b: f64) -> f64 {
    if a == b {
        return 0.0;
    }
    let share = ((a - b).abs() / a.abs().max(b.abs())).min(1.0);
    0.1 + 0.9 * share * share
}

pub(super) fn body_distance(a: &BodySettings, b: &BodySettings) -> f64 {
    let numbers = |settings: &BodySettings| {
        let mut all = Vec::new();
        leaves::for_each(settings, &mut |_, leaf| match leaf {
            Leaf::Number(number) => all.push(number),
            Leaf::Whole(word) => all.push(word as f64),
        });
        all
    };
    numbers(a).into_iter().zip(numbers(b)).map(|(a, b)| number_distance(a, b)).sum()
}

/// `costs` has, for each kind, the definitions that would do, each with its cost. Kinds get one
/// each while there are enough, at a low cost in all. Ties go by the order of both.
pub(super) fn cheapest(costs: &[Vec<(usize, f64)>]) -> Vec<Option<Choice>> {
    let mut offers: Vec<(f64, usize, usize)> = Vec::new();
    for (kind, own) in costs.iter().enumerate() {
        offers.extend(own.iter().map(|&(def, cost)| (cost, kind, def)));
    }
    offers.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut choices: Vec<Option<Choice>> = vec![None; costs.len()];
    let mut taken = BTreeSet::new();
    for &(_, kind, def) in &offers {
        if choices[kind].is_none() && !taken.contains(&def) {
            let free = costs[kind].iter().filter(|offer| !taken.contains(&offer.0));
            choices[kind] = Some(Choice { def, is_guess: free.count() > 1, is_shared: false });
            taken.insert(def);
        }
    }
    trade(costs, &mut choices);
    for &(_, kind, def) in &offers {
        choices[kind].get_or_insert(Choice { def, is_guess: false, is_shared: true });
    }
    choices
}

/// The best pair may have left another kind a far worse one, as when all were made faster.
fn trade(costs: &[Vec<(usize, f64)>], choices: &mut [Option<Choice>]) {
    let cost = |kind: usize, def: usize| {
        let found = costs[kind].binary_search_by_key(&def, |offer| offer.0);
        found.map_or(f64::INFINITY, |at| costs[kind][at].1)
    };
    let open: Vec<usize> = (0..costs.len()).filter(|&kind| costs[kind].len() > 1).collect();
    for _ in 0..TRADES {
        for (index, &a) in open.iter().enumerate() {
            for &b in &open[..index] {
                if let (Some(ours), Some(theirs)) = (choices[a], choices[b])
                    && cost(a, theirs.def) + cost(b, ours.def)
                        < cost(a, ours.def) + cost(b, theirs.def)
                {
                    choices.swap(a, b);
                }
            }
        }
    }
}
