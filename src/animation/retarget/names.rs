//! Pairs the joints of two skeletons by their names.

use std::collections::{BTreeMap, VecDeque};

use crate::animation::{JointId, Skeleton};
use crate::base::words;

/// For each joint of `target`, its partner in `source`. Joints that share a name pair up in order.
pub(super) fn partners(source: &Skeleton, target: &Skeleton) -> Vec<Option<JointId>> {
    let mut partners = vec![None; target.joints().len()];
    let mut is_taken = vec![false; source.joints().len()];
    for keys in [exact, without_namespace, without_prefix] {
        let mut free: BTreeMap<_, VecDeque<usize>> = BTreeMap::new();
        for (index, key) in keys(source).into_iter().enumerate().filter(|key| !is_taken[key.0]) {
            free.entry(key).or_default().push_back(index);
        }
        for (slot, key) in partners.iter_mut().zip(keys(target)).filter(|pair| pair.0.is_none()) {
            if let Some(index) = free.get_mut(&key).and_then(VecDeque::pop_front) {
                (*slot, is_taken[index]) = (Some(JointId::new(index)), true);
            }
        }
    }
    partners
}

fn exact(skeleton: &Skeleton) -> Vec<String> {
    skeleton.joints().iter().map(|joint| joint.name().to_owned()).collect()
}

/// The words after the last `:` or `|`.
fn own_words(skeleton: &Skeleton) -> Vec<Vec<String>> {
    let own = |name: &str| words::split(name.rsplit([':', '|']).next().unwrap_or(name));
    skeleton.joints().iter().map(|joint| own(joint.name())).collect()
}

fn without_namespace(skeleton: &Skeleton) -> Vec<String> {
    own_words(skeleton).iter().map(|words| words.concat()).collect()
}

/// Less the words that most names start with, as in `mixamorig_Hips` or `Bip01 Pelvis`.
fn without_prefix(skeleton: &Skeleton) -> Vec<String> {
    let mut names = own_words(skeleton);
    for _ in 0..4 {
        let mut counts: BTreeMap<&String, usize> = BTreeMap::new();
        for first in names.iter().filter(|words| words.len() > 1).map(|words| &words[0]) {
            *counts.entry(first).or_default() += 1;
        }
        let common = counts.into_iter().find(|(_, count)| 2 * count > names.len());
        let Some(common) = common.map(|(word, _)| word.clone()) else { break };
        for words in names.iter_mut().filter(|words| words.len() > 1 && words[0] == common) {
            words.remove(0);
        }
    }
    names.iter().map(|words| words.concat()).collect()
}
