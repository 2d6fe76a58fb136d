//! Sorting for code that is not hot.
//!
//! Each use of `sort_by` compiles a sort of its own, of some 10 KB. These all share one.

/// A stable sort, by [`f64::total_cmp`].
pub(crate) fn by_number<T>(items: &mut [T], key: impl Fn(&T) -> f64) {
    let order = sorted(items.iter().map(key).enumerate().collect());
    let mut targets = vec![0; items.len()];
    for (target, (index, _)) in order.into_iter().enumerate() {
        targets[index] = target;
    }
    for index in 0..items.len() {
        while targets[index] != index {
            let target = targets[index];
            items.swap(index, target);
            targets.swap(index, target);
        }
    }
}

fn sorted(mut keys: Vec<(usize, f64)>) -> Vec<(usize, f64)> {
    keys.sort_by(|a, b| a.1.total_cmp(&b.1));
    keys
}
