//! What the words round a pause are about.

use super::acts::Acts;
use super::outlook::Check;
use super::scene::Scene;
use crate::model::{File, Kind, Node};
use crate::paths::file_name;
use crate::semantics::{FEW, comments};
use crate::vocabulary::{Meaning, Topics, words};

#[derive(Default)]
pub(super) struct Prose {
    /// The pause's own comment, and a line that is logged just before it.
    pub own: Topics,
    /// The name of the function that pauses.
    pub name: Topics,
    /// The comments on the last act before it.
    pub previous: Topics,
    /// The comments from it to the first look.
    pub next: Topics,
    /// What that assertion prints when it fails.
    pub message: Topics,
    pub title: Topics,
    /// The titles of the suites, and the name of the file.
    pub suite: Topics,
}

impl Prose {
    pub(super) fn of<'a>(scene: &Scene<'_, 'a>, acts: &Acts<'a>) -> Self {
        let (here, delay, file) = (scene.here, scene.pause.delay.node, scene.here.file);
        let logs = |it: &Node<'a>| scene.cx.calls(*it, Meaning::Log);
        let logged = scene
            .previous_statement()
            .filter(logs)
            .into_iter()
            .flat_map(Node::subtree)
            .filter(|it| it.is(Kind::Text));
        let logged: Topics = logged.map(|it| Topics::of(it.name())).collect();
        let from = acts.fresh.last().map_or(here.line(), |it| it.statement().line());
        let check = scene.first_look().or(scene.checks.first()).map(|it| it.assertion.node);
        let to = check.filter(|it| here.precedes(*it)).map_or(0, |it| file.line(it.span().end));
        let suites = scene.cx.outline().around(here).skip(1).map(|it| it.title());
        Self {
            own: logged
                | said_of(here)
                | if delay == here { Topics::empty() } else { said_of(delay) },
            name: Topics::of(delay.called_name()),
            previous: said_on(file, from.saturating_sub(1), here.line().saturating_sub(1)),
            next: said_on(file, file.line(here.span().end) + 1, to),
            message: scene.first_look().map_or(Topics::empty(), message),
            title: Topics::of(scene.case.map_or(scene.scope.name(), |it| it.title())),
            suite: suites.chain([file_name(&file.path)]).map(Topics::of).collect(),
        }
    }
}

/// The comments on a pause. Where one sentence says what it is for, the others deny other things.
fn said_of(pause: Node) -> Topics {
    const NEGATIVE: Topics = Topics::DENIAL.union(Topics::PROHIBITION).union(Topics::CONSTANCY);
    let mut spans = comments::about(pause);
    spans.sort_by_key(|it| it.start);
    spans.dedup();
    let text = spans.into_iter().map(|it| pause.file.slice(it)).collect::<Vec<_>>().join(" ");
    let sentences: Vec<_> =
        text.split(". ").flat_map(|it| it.split(" - ")).map(Topics::of).collect();
    let is_purpose = |it: &Topics| it.contains(Topics::PAUSING);
    let has_purpose = sentences.iter().any(is_purpose);
    sentences
        .into_iter()
        .map(|it| if has_purpose && !is_purpose(&it) { it - NEGATIVE } else { it })
        .collect()
}

/// The comments that touch a run of lines.
fn said_on(file: &File, first: u32, last: u32) -> Topics {
    let comments =
        &file.comments()[file.comments().partition_point(|it| file.line(it.end) < first)..];
    let within = comments.iter().take_while(|it| file.line(it.start) <= last).take(FEW);
    within.map(|it| Topics::of(file.slice(*it))).collect()
}

fn message(check: &Check) -> Topics {
    let (node, sides) = (check.assertion.node, [check.assertion.subject, check.assertion.expected]);
    let in_helper = check
        .assertion
        .subject
        .filter(|it| it.enclosing(Kind::Function) != node.enclosing(Kind::Function));
    let is_message = |it: &Node| {
        it.is(Kind::Text)
            && it.name().contains(' ')
            && !sides.iter().flatten().any(|side| side.contains(*it))
    };
    let texts = in_helper.map_or(node, Node::statement).subtree().take(4 * FEW).filter(is_message);
    // To forbid that any are left is to say that they must have gone.
    let topics = |text: &str| match Topics::of(text) {
        said if said.contains(Topics::PROHIBITION) && words().leftovers.is_word_of(text) => {
            (said - Topics::PROHIBITION) | Topics::DEPARTURE
        }
        said => said,
    };
    texts.map(|it| topics(it.name())).collect()
}
