//! Cuts a file where `gofmt` starts a function, and finds the bodies that can wait until they are asked for.

use std::ops::Range;

use memchr::memmem;

use crate::model::Span;

pub(super) struct Piece {
    pub range: Range<usize>,
    /// If the piece is a signature up to its `{`, the braces of the body.
    pub body: Option<Span>,
}

pub(super) fn of(text: &str, has_product_code: bool) -> Vec<Piece> {
    let variables = if has_product_code { variables(text) } else { Vec::new() };
    let starts = memmem::find_iter(text.as_bytes(), "\nfunc ").map(|at| at + 1);
    let (mut pieces, mut start) = (Vec::new(), 0);
    for end in starts.chain([text.len()]) {
        // What a body does to a variable of the file must show in the main tree.
        let can_wait = |it: &Range<usize>| {
            !variables.iter().any(|name| text[start..][it.clone()].contains(name))
        };
        if let Some(body) =
            has_product_code.then(|| body_in(&text[start..end])).flatten().filter(can_wait)
        {
            let braces = Span::new(start + body.start, start + body.end);
            pieces.push(Piece { range: start..start + body.start + 1, body: Some(braces) });
            start += body.end;
        }
        pieces.push(Piece { range: start..end, body: None });
        start = end;
    }
    pieces
}

/// The braces of a function whose signature is one plain line, and in which nothing can hide a line's start.
fn body_in(function: &str) -> Option<Range<usize>> {
    let head = function.lines().next().filter(|it| it.starts_with("func "))?.strip_suffix('{')?;
    let end = memmem::find(function.as_bytes(), b"\n}")? + "\n}".len();
    let is_plain = !head.contains(['{', '/'])
        && !["struct", "interface"].iter().any(|it| head.trim_end().ends_with(it))
        && !function[..end].contains('`')
        && !function[..end].contains("/*");
    is_plain.then_some(head.len()..end)
}

/// The names that `var` seems to declare at the top level.
fn variables(text: &str) -> Vec<&str> {
    let declared = |at: usize| {
        let rest = &text[at + "\nvar ".len()..];
        let group = rest.strip_prefix('(').map(|it| it.split("\n)").next().unwrap_or(it));
        let lines = group.or(rest.lines().next()).unwrap_or_default().lines();
        let own = lines.filter(|it| !it.starts_with("\t\t"));
        own.flat_map(|it| it.split('=').next().unwrap_or(it).split(','))
    };
    let parts = memmem::find_iter(text.as_bytes(), "\nvar ").flat_map(declared);
    let is_name = |it: &&str| *it != "_" && it.chars().all(|it| it.is_alphanumeric() || it == '_');
    parts.filter_map(|it| it.split_whitespace().next()).filter(is_name).collect()
}
