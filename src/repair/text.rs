//! The layout and habits of a source file, which an edit must keep to.

use std::ops::Range;

use super::Why;
use crate::model::{File, Kind, Language, Node, Span};
use crate::semantics::comments::ALLOW;

/// The exact extent of the statement that holds a node.
pub(super) fn statement(node: Node) -> Result<Span, Why> {
    node.statement_span().ok_or(Why::NotAStatement)
}

/// The white space that starts the line of an offset.
pub(super) fn indentation(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// What one level adds to the indentation, going by the block that holds a statement.
pub(super) fn level(statement: Node<'_>) -> &str {
    let at = |it: Node<'_>| indentation(&statement.file.text, it.span().range().start);
    let added = statement.parent().and_then(|block| at(statement).strip_prefix(at(block)));
    added.filter(|it| !it.is_empty()).unwrap_or(match statement.file.language {
        Language::TypeScript => "  ",
        Language::Rust => "    ",
        Language::Go => "\t",
    })
}

/// Source whose later lines have lost the indentation of its first, with `\n` for a line ending.
pub(super) fn outdented(file: &File, span: Span) -> String {
    let margin = format!("\n{}", indentation(&file.text, span.range().start));
    file.slice(span).replace("\r\n", "\n").replace(&margin, "\n")
}

/// Puts a margin before each line but the first, unless the line is empty.
pub(super) fn hang(text: &str, margin: &str) -> String {
    let mut lines = text.split('\n');
    let first = lines.next().unwrap_or_default().to_owned();
    lines.fold(first, |text, line| text + "\n" + if line.is_empty() { "" } else { margin } + line)
}

/// Whether some code holds a text of several lines, which a new margin would alter.
pub(super) fn has_long_text(code: Node) -> bool {
    code.subtree()
        .any(|it| matches!(it.kind(), Kind::Text | Kind::Template) && it.text().contains('\n'))
}

pub(super) fn quote_mark(file: &File) -> char {
    let marks =
        file.root().subtree().filter(|it| it.is(Kind::Text)).map(|it| it.text().chars().next());
    let (single, double) = marks.fold((0, 0), |(single, double), it| {
        (single + usize::from(it == Some('\'')), double + usize::from(it == Some('"')))
    });
    if file.language == Language::TypeScript && single >= double { '\'' } else { '"' }
}

/// A literal for one line of text.
pub(super) fn quoted(file: &File, text: &str) -> String {
    let mark = quote_mark(file);
    let other = if mark == '"' { "'" } else { "\"" };
    format!("{mark}{}{mark}", text.replace('\\', "\\\\").replace(mark, other))
}

pub(super) fn line_ending(text: &str) -> &'static str {
    if text.matches("\r\n").count() * 2 > text.matches('\n').count() { "\r\n" } else { "\n" }
}

pub(super) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |it| it + 1)
}

/// One past the ending of the line that holds an offset.
pub(super) fn next_line(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |it| offset + it + 1)
}

/// What to delete so that a range goes with its lines, and leaves no blank line to spare.
pub(super) fn with_its_lines(text: &str, range: Range<usize>) -> Range<usize> {
    let (start, end) = (line_start(text, range.start), next_line(text, range.end));
    let rest = text[range.end..end].trim();
    if !text[start..range.start].trim().is_empty() || !(rest.is_empty() || rest.starts_with("//")) {
        return range;
    }
    let above = line_start(text, start.saturating_sub(1))..start;
    let below = end..next_line(text, end);
    match (text[above.clone()].trim(), text[below.clone()].trim()) {
        ("", ")" | "}") => above.start..end,
        (above, "") if above.is_empty() || above.ends_with(['(', '{']) => start..below.end,
        _ => start..end,
    }
}

/// A statement with the comments that stand directly above it.
pub(super) fn with_its_comments(file: &File, statement: Span) -> Range<usize> {
    let above = file.comments().iter().rev().skip_while(|it| it.start > statement.start);
    let start = above.fold(statement.start, |start, comment| {
        let adjoins = file.line(comment.end) + 1 == file.line(start)
            && file.text[comment.end as usize..start as usize].trim().is_empty()
            && file.line_before(comment.start).trim().is_empty();
        if adjoins { comment.start } else { start }
    });
    start as usize..statement.end as usize
}

/// The comment that follows a statement on its line, without a carriage return.
pub(super) fn comment_beside(file: &File, statement: Span) -> Option<Span> {
    let comment = file.comments().iter().find(|it| it.start >= statement.end)?;
    let gap = &file.text[statement.range().end..comment.range().start];
    let end = comment.start + file.slice(*comment).trim_end().len() as u32;
    gap.trim_matches([' ', '\t']).is_empty().then_some(Span { end, ..*comment })
}

/// What ends a statement in a script.
pub(super) fn semicolon(file: &File) -> &'static str {
    let statements =
        file.statements().iter().map(|it| file.slice(*it)).filter(|it| !it.ends_with('}'));
    let (with, without): (Vec<_>, Vec<_>) = statements.partition(|it| it.ends_with(';'));
    if with.len() >= without.len() { ";" } else { "" }
}

/// A text with an `allow` comment put above one of its lines.
pub fn allow_above(text: &str, line: u32, rule: &str, reason: &str) -> String {
    let at = text.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
    let (margin, ending) = (indentation(text, at), line_ending(text));
    format!("{}{margin}// {ALLOW} allow({rule}) {reason}{ending}{}", &text[..at], &text[at..])
}
