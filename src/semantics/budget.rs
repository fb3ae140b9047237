//! The one bound on the engine's work. It ends cycles, and keeps a question cheap however the code
//! is tangled. A question that runs out of it has no answer.

use std::cell::Cell;

const DEEPEST: u32 = 96;
const MOST_STEPS: u32 = 4000;

/// How many things of one kind a summary keeps, such as assertions or budgets, and how far a
/// question looks along a list that may be of any length.
pub(crate) const FEW: usize = 16;

#[derive(Default)]
pub(super) struct Budget {
    depth: Cell<u32>,
    steps: Cell<u32>,
}

impl Budget {
    /// Takes one step of a question. The outermost step starts a new question.
    pub(super) fn step<T>(&self, work: impl FnOnce() -> Option<T>) -> Option<T> {
        let depth = self.depth.get();
        let steps = if depth == 0 { 0 } else { self.steps.get() + 1 };
        if depth > DEEPEST || steps > MOST_STEPS {
            return None;
        }
        self.steps.set(steps);
        self.depth.set(depth + 1);
        let result = work();
        self.depth.set(depth);
        result
    }

    /// Whether a walk has been to as many places as one question may.
    pub(super) fn is_spent_by(places: usize) -> bool {
        places > MOST_STEPS as usize
    }

    /// How far round one place a question looks, in steps and in nodes. It keeps a test with
    /// thousands of pauses from costing their square.
    pub(super) const NEAR_STEPS: usize = DEEPEST as usize;
    pub(super) const NEAR_NODES: u32 = MOST_STEPS / 2;

    /// How many calls of a route can matter to a value at its end.
    pub(super) const FRAMES: usize = DEEPEST as usize;
}
