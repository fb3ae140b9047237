//! Flow, read as TypeScript once what differs is blanked. Every other byte stays where it is.

use std::ops::Range;

use crate::lang::SyntaxError;

const RESPELLINGS: [(&str, &str); 5] = [
    ("{|", "{ "),
    ("|}", " }"),
    ("import typeof ", "import type   "),
    ("opaque type ", "type        "),
    ("%checks", "       "),
];
/// How the statements start that hold nothing but types.
const TYPE_STATEMENTS: [&str; 6] =
    ["type ", "export type ", "import type ", "interface ", "export interface ", "declare "];

/// Whether a JavaScript file has `@flow` or `@noflow` in the comments that it starts with.
pub(crate) fn is_flow(path: &str, text: &str) -> bool {
    if !path.ends_with("js") && !path.ends_with("jsx") {
        return false;
    }
    let mut rest = text;
    loop {
        rest = rest.trim_start();
        let end = match rest.as_bytes() {
            [b'/', b'*', ..] => "*/",
            [b'/', b'/', ..] | [b'#', b'!', ..] | [b'"' | b'\'', b'u', b's', b'e', ..] => "\n",
            _ => return false,
        };
        let (comment, after) = rest.split_once(end).unwrap_or((rest, ""));
        if comment.contains("@flow") || comment.contains("@noflow") {
            return true;
        }
        rest = after;
    }
}

pub(super) fn respelled(text: &str) -> String {
    RESPELLINGS.iter().fold(text.to_owned(), |code, (flow, plain)| code.replace(flow, plain))
}

/// Blanks the Flow syntax that the parser stopped at, if it is of a known kind.
pub(super) fn blank_at(code: &mut String, error: &SyntaxError) -> Option<()> {
    let at = error.span.start as usize;
    let range = type_statement(code, at).or_else(|| match code.as_bytes().get(at..)? {
        _ if error.message.starts_with("Expected `=>`") => cast_before(code, at),
        // A maybe type, or a mark of variance.
        [b'?' | b'+' | b'-', ..] => Some(at..at + 1),
        [b'.', b'.', b'.', ..] => Some(at..at + 3),
        // A cast, or the bound of a type parameter.
        [b':', ..] => annotation(code, at),
        _ => None,
    })?;
    let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
    let blanks: String = code[range.clone()].bytes().map(blank).collect();
    code.replace_range(range, &blanks);
    Some(())
}

fn annotation(code: &str, colon: usize) -> Option<Range<usize>> {
    Some(colon..colon + unnested(&code.as_bytes()[colon..], b",)>")?)
}

/// The type in the last `(name: Type)`, which the parser took for an arrow function's parameters.
fn cast_before(code: &str, at: usize) -> Option<Range<usize>> {
    let is_name = |it: char| it.is_alphanumeric() || matches!(it, '_' | '$' | ' ');
    let mut colons = code.get(..at)?.rmatch_indices(':').map(|(it, _)| it);
    annotation(code, colons.find(|&it| code[..it].trim_end_matches(is_name).ends_with('('))?)
}

/// The unindented statement around an offset, if it only declares a type.
fn type_statement(code: &str, at: usize) -> Option<Range<usize>> {
    let starts_statement = |&start: &usize| {
        code[start..].starts_with(|it: char| !it.is_whitespace() && !"})]>|&".contains(it))
    };
    let (before, after) = code.split_at_checked(at)?;
    let start = before.rmatch_indices('\n').map(|(it, _)| it + 1).find(starts_statement)?;
    let end = after.match_indices('\n').map(|(it, _)| at + it + 1).find(starts_statement);
    let statement = &code[start..end.unwrap_or(code.len())];
    // Code may follow the type on its line, and must not be blanked with it.
    let length = unnested(statement.as_bytes(), b";").unwrap_or(statement.len());
    let is_type = TYPE_STATEMENTS.iter().any(|it| statement.starts_with(it));
    (is_type && at <= start + length).then_some(start..start + length)
}

/// The offset of the first of these bytes that is outside all brackets.
fn unnested(code: &[u8], ends: &[u8]) -> Option<usize> {
    let mut depth = 0_usize;
    for (at, byte) in code.iter().enumerate() {
        match byte {
            b'>' if code[..at].ends_with(b"=") => {}
            _ if depth == 0 && ends.contains(byte) => return Some(at),
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}
