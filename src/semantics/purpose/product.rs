//! What the code under test does with the clock in the calls round a pause.

use super::acts::Acts;
use super::scene::Scene;
use crate::model::{Kind, Node};
use crate::semantics::{FEW, Look, Reach, Route, Search};
use crate::vocabulary::Meaning::{self, Interval, Now, Sleep, Spawn, Timer};

/// How many calls deep a function's own doing goes. Deeper code reads the clock for other reasons.
const DEEPEST: usize = 3;
const BACKGROUND: [Meaning; 4] = [Spawn, Timer, Interval, Sleep];

#[derive(Default)]
pub(super) struct Product {
    /// It reads the clock in the calls just before the pause.
    pub is_stamped: bool,
    /// It does so in the calls just after, or in what those call.
    pub consults_clock: bool,
    /// The function that is called does so itself.
    pub consults_at_once: bool,
    /// And nothing that the test has called leaves work running, so time alone can tell.
    pub is_lazy: bool,
}

impl Product {
    pub(super) fn of<'a>(scene: &Scene<'_, 'a>, acts: &Acts<'a>) -> Self {
        if scene.first_look().is_none() {
            return Self::default();
        }
        let last_of =
            |calls: &[Node<'a>], count| calls[calls.len().saturating_sub(count)..].to_vec();
        let next = [&acts.interim, &acts.reads, &acts.lookups];
        let next: Vec<_> = next.into_iter().flat_map(|it| it.iter().take(2)).copied().collect();
        let only_reads_clock = |calls: &[Node<'a>], depth| {
            scene.leads_to(calls, &[Now], depth) && !scene.leads_to(calls, &BACKGROUND, DEEPEST)
        };
        let consults_clock = !acts.has_started && only_reads_clock(&next, DEEPEST);
        let earlier = last_of(&scene.earlier_calls, 2 * FEW);
        Self {
            is_stamped: only_reads_clock(&last_of(&acts.fresh, 2), 1),
            consults_clock,
            consults_at_once: consults_clock && scene.leads_to(&next, &[Now], 1),
            is_lazy: consults_clock && !scene.leads_to(&earlier, &BACKGROUND, DEEPEST),
        }
    }
}

impl<'a> Scene<'_, 'a> {
    /// Whether some calls lead, through so many functions at most, to one with any of these meanings.
    fn leads_to(&self, calls: &[Node<'a>], meanings: &[Meaning], depth: usize) -> bool {
        let look = |node: Node<'a>, route: &Route<'a>| {
            let Some(callee) = node.is(Kind::Call).then(|| self.cx.callee(node)) else {
                return Look::Pass;
            };
            match route.calls().count() {
                1.. if callee.is_any(meanings) => Look::Found(()),
                here if here < depth && !callee.has_meaning() => Look::Enter,
                _ => Look::Pass,
            }
        };
        let how = Search { reach: Reach::Product, with_callbacks: true };
        self.cx.search(calls.iter().copied(), how, look).is_some()
    }
}
