//! What every ability does.

use crate::body::context::StepContext;

/// All that an ability remembers of one body: a few numbers, each of which may be unset. Snapshots
/// and state hashes cover it with no code of the ability's own. A new mode or a launch clears it.
pub(in crate::body) type Memory = [Option<f64>; 6];

/// It is immutable and shared, and moves a body only through its motor.
pub(in crate::body) trait Ability: Sync {
    /// Snapshots know its memory by this, so it must never change.
    fn name(&self) -> &'static str;

    /// Acts after the horizontal pass and any change of stance, before the vertical pass.
    fn act(&self, memory: &mut Memory, step: &mut StepContext);
}
