//! Unseeded random values, followed to what they decide.

use super::Analysis;
use crate::model::{Kind, Language, Node, Op, Slot};
use crate::vocabulary::Meaning;

/// How many variables a value is followed through.
const HOPS: u32 = 2;
/// A draw from more values than this is meant to be unique.
const MOST_CHOICES: f64 = 1000.0;

#[derive(Clone, Copy)]
pub(crate) enum Decision {
    Branch,
    Delay,
    /// Which of the test's own numbered things is used.
    Choice,
}

pub(crate) struct Draw<'a> {
    pub call: Node<'a>,
    pub decides: Decision,
    pub at: Node<'a>,
}

impl<'a> Analysis<'a> {
    pub(crate) fn deciding_draws(&self) -> Vec<Draw<'a>> {
        let calls = self.nodes(Kind::Call).filter(|it| self.calls(*it, Meaning::Random));
        let draws = calls.filter(|it| !is_benchmark_or_fuzzer(*it)).filter_map(|call| {
            let (decides, at) = self.decided_by(call, HOPS).or_else(|| self.choice(call))?;
            Some(Draw { call, decides, at })
        });
        let draws: Vec<_> = draws.collect();
        if draws.is_empty() || self.fixes_randomness() { Vec::new() } else { draws }
    }

    /// Whether the file seeds the generator with a constant, or replaces it.
    fn fixes_randomness(&self) -> bool {
        let seeds = |call: Node<'a>| {
            self.calls(call, Meaning::Seed) && !self.reads_clock(call)
                || self.calls(call, Meaning::Spy)
                    && call.argument(1).is_some_and(|it| it.name() == "random")
        };
        let mut targets = self.nodes(Kind::Assign).filter_map(|it| it.child(Slot::Target));
        self.nodes(Kind::Call).any(seeds) || targets.any(|it| it.text() == "Math.random")
    }

    fn decided_by(&self, value: Node<'a>, hops: u32) -> Option<(Decision, Node<'a>)> {
        let parent = value.parent()?;
        match (parent.kind(), value.slot()) {
            // A check that only fails the test compares a payload with what came back.
            (Kind::If, Slot::Condition)
                if self.assertion(parent).is_none() && !only_picks_value(parent) =>
            {
                Some((Decision::Branch, value))
            }
            (Kind::Match, Slot::Value) => Some((Decision::Branch, value)),
            (Kind::Binary, _) if is_identity_check(parent) => None,
            (Kind::Binary | Kind::Unary, _) => self.decided_by(parent, hops),
            (Kind::Let, Slot::Value) if hops > 0 => {
                parent.child(Slot::Target)?.uses().find_map(|it| self.decided_by(it, hops - 1))
            }
            (Kind::Call, Slot::Argument) => self.decided_through(parent, value, hops),
            _ => None,
        }
    }

    fn decided_through(
        &self,
        call: Node<'a>,
        argument: Node<'a>,
        hops: u32,
    ) -> Option<(Decision, Node<'a>)> {
        let callee = self.callee(call);
        if callee.is_any(&[Meaning::Same, Meaning::Duration]) {
            return self.decided_by(call, hops);
        }
        let delays = match callee.first_of(&[Meaning::Sleep, Meaning::Timer, Meaning::Interval]) {
            Some(row) => self.values.operand_node(call, row) == Some(argument),
            None => self.delay(call).is_some(),
        };
        delays.then_some((Decision::Delay, call))
    }

    /// A name made from a small draw, whose bound the test also counts up to or checks.
    fn choice(&self, draw: Node<'a>) -> Option<(Decision, Node<'a>)> {
        let name = draw.as_argument().filter(|it| self.calls(*it, Meaning::Format))?;
        let bound = draw.argument(0)?;
        self.values.as_number(&self.values.of(bound), None).filter(|it| *it <= MOST_CHOICES)?;
        let is_relied_on = |other: Node<'a>| {
            let mut around = other.outwards().take(4).take_while(|it| !it.is(Kind::Block));
            other != bound
                && around.any(|it| {
                    it.is(Kind::Loop)
                        || self.assertion(it).is_some()
                        || it.is(Kind::Call)
                            && self.callee(it).function().is_some_and(|it| self.asserts(it))
                })
        };
        bound.declaration()?.uses().any(is_relied_on).then_some((Decision::Choice, name))
    }
}

/// `random ? 'a' : 1` gives a payload, and is how TypeScript tests make a union type.
fn only_picks_value(branch: Node) -> bool {
    let acts = |arm: Node| {
        !arm.is(Kind::Function)
            && arm
                .own_nodes()
                .any(|it| matches!(it.kind(), Kind::Call | Kind::Assign | Kind::Block))
    };
    branch.child(Slot::Else).is_some() && !branch.children().skip(1).any(acts)
}

/// `found == id` looks for a value, whichever it is.
fn is_identity_check(comparison: Node) -> bool {
    matches!(comparison.op(), Op::Equal | Op::NotEqual)
        && !comparison.children().any(|it| it.is(Kind::Number))
}

fn is_benchmark_or_fuzzer(node: Node) -> bool {
    let is_named_so = |it: Node| ["Benchmark", "Fuzz"].iter().any(|s| it.name().starts_with(s));
    node.file.path.contains("fuzz")
        || node.file.language == Language::Go && node.ancestors().any(is_named_so)
}
