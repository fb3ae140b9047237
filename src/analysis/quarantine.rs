//! Tests that are switched off, and what is said about why.

use super::caps::is_skipped;
use super::{Analysis, comments};
use crate::model::{Kind, Node, Slot};
use crate::vocabulary::Meaning;

const FLAKY_WORDS: [&str; 9] = [
    "flaky",
    "flakey",
    "flakiness",
    "flakes",
    "flaking",
    "flake",
    "flappy",
    "intermittent",
    "sporadic",
];
const FLAKY_PHRASES: [&str; 7] = [
    "fails randomly",
    "randomly fail",
    "sometimes fail",
    "fails sometimes",
    "fails occasionally",
    "occasionally fail",
    "intermittently",
];
/// A title may name flakiness as its subject, so only a tag counts.
const TITLE_TAGS: [&str; 4] = ["(flaky", "[flaky", "flaky:", "@flaky"];
/// These look like a tracker's keys.
const STANDARDS: [&str; 5] = ["UTF", "SHA", "ISO", "RFC", "HTTP"];

impl<'a> Analysis<'a> {
    /// Whether a node is in a test that an ordinary run leaves out.
    pub(super) fn is_switched_off(&self, node: Node<'a>) -> bool {
        self.outline().around(node).any(|case| {
            let first = case.body.child(Slot::Body).and_then(|it| it.children().next());
            let mut marks = case.node.all(Slot::Attribute).chain(first);
            is_skipped(case) || marks.any(|it| self.calls(it, Meaning::Skip))
        })
    }

    /// Whether a call skips a test as flaky, and nothing near it names an issue.
    pub(crate) fn is_untracked_quarantine(&self, call: Node<'a>) -> bool {
        let option = self.skip_option(call);
        // `test.skipIf(…)` is judged with the call that it starts.
        if option.is_none() && !self.calls(call, Meaning::Skip) || call.as_callee().is_some() {
            return false;
        }
        let title = self.outline().case(call).map_or("", |it| it.title());
        let mut notes = self.skip_reasons(call, option);
        notes.extend(comments_on_skip(call));
        let is_tagged = TITLE_TAGS.iter().any(|it| title.to_lowercase().contains(it));
        (is_tagged || notes.iter().any(|it| says_flaky(it)))
            && !notes.into_iter().chain([title]).any(names_issue)
    }

    /// The value in `test(name, { skip: … }, fn)`.
    fn skip_option(&self, call: Node<'a>) -> Option<Node<'a>> {
        let options = self.outline().case(call)?.node.arguments().filter(|it| it.is(Kind::Object));
        let option =
            options.flat_map(Node::children).find(|it| matches!(it.name(), "skip" | "ignore"));
        option?.value().filter(|it| it.text() != "false")
    }

    /// The arguments and conditions of a skip.
    fn skip_reasons(&self, call: Node<'a>, option: Option<Node<'a>>) -> Vec<&'a str> {
        let declares = self.outline().case(call).is_some();
        let links = call.chain().skip(usize::from(declares));
        let gate =
            call.outwards().find(|it| it.is(Kind::If)).and_then(|it| it.child(Slot::Condition));
        let given = links.flat_map(Node::arguments).chain(option).chain(gate);
        let constant = |it| self.values.of(it).node_if(Kind::Text).unwrap_or(it);
        given.filter(|it| !it.is(Kind::Function)).map(|it| constant(it).text()).collect()
    }
}

/// Those at the skip, at its condition, and above the test that it opens.
fn comments_on_skip(call: Node<'_>) -> Vec<&str> {
    let gate = call.outwards().find(|it| it.is(Kind::If));
    let function = call.enclosing(Kind::Function).filter(|_| {
        let opens = gate.unwrap_or(call).statement().index() == 0
            && call.arguments().all(|it| !it.is(Kind::Function));
        call.slot() == Slot::Attribute || opens
    });
    let attributes = function.into_iter().flat_map(|it| it.all(Slot::Attribute));
    let nodes = [call].into_iter().chain(gate).chain(function).chain(attributes);
    nodes.flat_map(comments::about).map(|span| call.file.slice(span)).collect()
}

fn says_flaky(text: &str) -> bool {
    let text = text.to_lowercase();
    text.contains("flaky")
        || text.split(|it: char| !it.is_alphabetic()).any(|it| FLAKY_WORDS.contains(&it))
        || FLAKY_PHRASES.iter().any(|it| text.contains(it))
}

/// A link, `#12`, `issue 12`, `issues/12` or `ABC-12`.
fn names_issue(text: &str) -> bool {
    let introduces_number = |before: &str| {
        let key =
            before.strip_suffix('-').and_then(|it| it.rsplit(|c: char| !c.is_alphabetic()).next());
        let word = before.trim_end_matches([' ', ':', '/', '-']).to_lowercase();
        before.ends_with('#')
            || ["issue", "issues", "bug", "ticket", "gh"]
                .iter()
                .any(|it| word.rsplit(|c: char| !c.is_alphabetic()).next() == Some(it))
            || key.is_some_and(|it| {
                it.len() > 1 && it.chars().all(char::is_uppercase) && !STANDARDS.contains(&it)
            })
    };
    text.contains("://")
        || text
            .match_indices(|it: char| it.is_ascii_digit())
            .any(|(at, _)| introduces_number(&text[..at]))
}
