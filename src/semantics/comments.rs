//! What comments say: the reason for a delay, and `allow`s.

use crate::model::{File, Kind, Node, Slot, Span};
use crate::vocabulary::words;

pub(crate) const ALLOW: &str = "flakeratchet:";

/// One rule of a `flakeratchet: allow(rule, …) reason` comment.
pub(crate) struct AllowComment<'a> {
    pub span: Span,
    pub rule: &'a str,
    pub reason: &'a str,
}

pub(crate) fn allows(file: &File) -> impl Iterator<Item = AllowComment<'_>> {
    file.comments()
        .iter()
        .filter_map(|&span| {
            Some((
                span,
                content(file, span).strip_prefix(ALLOW)?.trim_start().strip_prefix("allow")?,
            ))
        })
        .flat_map(|(span, rest)| {
            let (rules, reason) = rest
                .trim_start()
                .strip_prefix('(')
                .and_then(|it| it.split_once(')'))
                .unwrap_or(("", rest));
            let reason = reason.trim_start_matches([' ', ':', '-']).trim();
            rules.split(',').map(move |rule| AllowComment { span, rule: rule.trim(), reason })
        })
}

/// The comments that speak of a node: on its lines, directly above it or its statement, or above
/// a loop, branch or callback that holds little else.
pub(crate) fn about(node: Node<'_>) -> Vec<Span> {
    let file = node.file;
    let mut statement = node.statement();
    let mut lines = vec![node.line(), file.line(node.last_link().start), statement.line()];
    while let Some(holder) = thin_holder(statement) {
        statement = holder.statement();
        lines.push(statement.line());
    }
    let mut comments: Vec<_> =
        lines.iter().flat_map(|&line| on_line(file, line).chain(above(file, line))).collect();
    if !matches!(node.kind(), Kind::Loop | Kind::Function) {
        comments.extend(on_line(file, file.line(node.span().end)));
    }
    comments
}

pub(crate) fn has_reason(node: Node) -> bool {
    about(node).into_iter().any(|span| is_prose(content(node.file, span)))
}

/// Whether an `allow` of this rule speaks of a node.
pub(crate) fn is_allowed(node: Node, rule: &str) -> bool {
    allows(node.file).any(|it| it.rule == rule && about(node).contains(&it.span))
}

/// The loop, branch or in-line callback of which a statement is the greater part.
fn thin_holder(statement: Node<'_>) -> Option<Node<'_>> {
    let block = statement.parent().filter(|it| matches!(it.slot(), Slot::Body | Slot::Then))?;
    let holder = block.parent()?;
    let is_plain_variable =
        |it: &Node| it.is(Kind::Let) && it.own_nodes().all(|it| !it.is(Kind::Call));
    let statements = block.children().take(4).filter(|it| !is_plain_variable(it)).count();
    let is_untitled_callback = holder.as_argument().is_some_and(|call| {
        call.arguments().count() == 1
            && (call.parent_if(Kind::Await).is_some() || call.statement() == call)
    });
    (holder.is(Kind::Loop) && statements <= 2
        || (is_untitled_callback || holder.is(Kind::If)) && statements == 1)
        .then_some(holder)
}

fn on_line(file: &File, line: u32) -> impl Iterator<Item = Span> {
    let first = file.comments().partition_point(|it| file.line(it.end) < line);
    file.comments()[first..].iter().copied().take_while(move |it| file.line(it.start) <= line)
}

/// The unbroken run of whole-line comments that ends just above a line.
fn above(file: &File, mut line: u32) -> impl Iterator<Item = Span> {
    let end = file.comments().partition_point(|it| file.line(it.end) < line);
    file.comments()[..end].iter().rev().copied().take_while(move |comment| {
        let adjoins =
            file.line(comment.end) + 1 == line && file.line_before(comment.start).trim().is_empty();
        line = file.line(comment.start);
        adjoins
    })
}

fn content(file: &File, comment: Span) -> &str {
    file.slice(comment).trim_start_matches(['/', '*', '!']).trim_end_matches("*/").trim()
}

fn is_prose(comment: &str) -> bool {
    let text = match words().directives.iter().find(|(start, _)| comment.starts_with(start)) {
        Some((_, separator)) if separator.is_empty() => "",
        Some((start, separator)) => {
            comment[start.len()..].split_once(separator).map_or("", |(_, text)| text)
        }
        None => comment,
    };
    let has_word = text.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 1);
    has_word && !is_code(text.trim())
}

fn is_code(text: &str) -> bool {
    let without_keyword =
        words().statement_starts.iter().fold(text, |text, word| text.trim_start_matches(word));
    let callee = without_keyword.split('(').next().unwrap_or_default();
    let is_call =
        text.contains('(') && !callee.contains(' ') && text.ends_with([')', ';', '{', ',']);
    let is_declaration = words().declaration_starts.starts(text) && text.contains(" = ");
    let is_assignment = text.split_once(" = ").is_some_and(|(target, _)| !target.contains(' '))
        && text.ends_with(';');
    is_call
        || is_declaration
        || is_assignment
        || text.ends_with('{')
        || words().constructions.starts(text)
}
