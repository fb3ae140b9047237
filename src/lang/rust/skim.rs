//! A quick pass before syn, which drops plain comments and is slow on the rest. It finds the
//! comments and the bodies of product functions, which are then taken out of the text.

use std::ops::Range;

use super::attributes::is_test_attribute;
use crate::model::Span;

pub(super) struct Skimmed {
    pub comments: Vec<Span>,
    /// What lies between the braces of each body that was taken out, in source order.
    pub bodies: Vec<Span>,
    /// What is left for syn. Every token is on its line and in its column.
    pub code: String,
}

pub(super) fn skim(text: &str, has_product_code: bool) -> Skimmed {
    let mut skimmer = Skimmer { text, at: 0, comments: Vec::new() };
    let bodies = if has_product_code { skimmer.product_bodies() } else { Vec::new() };
    skimmer.next_of(|ahead| memchr::memchr3(b'/', b'"', b'\'', ahead));
    let mut cuts = [&bodies[..], &skimmer.comments].concat();
    cuts.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
    Skimmed { code: without(text, 0..text.len(), &cuts), bodies, comments: skimmer.comments }
}

/// Keeps the line breaks of each cut, and the width of its last line if code follows on it.
pub(super) fn without(text: &str, within: Range<usize>, cuts: &[Span]) -> String {
    let mut code = String::with_capacity(within.len());
    let mut at = within.start;
    for range in cuts.iter().map(|cut| cut.range()) {
        if range.start < at {
            continue;
        }
        code += &text[at..range.start];
        let cut = &text[range.clone()];
        code.extend(memchr::memchr_iter(b'\n', cut.as_bytes()).map(|_| '\n'));
        if !text[range.end..].starts_with(['\n', '\r']) {
            code.extend(cut.rsplit('\n').next().unwrap_or(cut).chars().map(|_| ' '));
        }
        at = range.end;
    }
    code + &text[at..within.end]
}

struct Skimmer<'t> {
    text: &'t str,
    at: usize,
    comments: Vec<Span>,
}

/// A search for these bytes, and for those that may start a comment or a literal.
macro_rules! any_of {
    ($wanted:pat) => {
        |ahead: &[u8]| ahead.iter().position(|it| matches!(it, b'/' | b'"' | b'\'' | $wanted))
    };
}

impl Skimmer<'_> {
    fn product_bodies(&mut self) -> Vec<Span> {
        let mut bodies = Vec::new();
        while let Some((at, byte)) = self.next_of(any_of!(b'f' | b'#' | b'!')) {
            match byte {
                b'f' if self.starts_function(at) => bodies.extend(self.product_body()),
                b'#' if self.is_test_attribute(at) => {
                    if self.text[at..].starts_with("#!") {
                        self.leave_brackets();
                    } else {
                        self.skip_item();
                    }
                }
                // What looks like a function in a macro's rules cannot be parsed by itself.
                b'!' if self.text[..at].trim_end().ends_with("macro_rules") => self.skip_item(),
                _ => {}
            }
        }
        bodies
    }

    /// Whether the word `fn` is here, and not as the type `fn(u8)`.
    fn starts_function(&self, at: usize) -> bool {
        let is_word = |it: char| it.is_alphanumeric() || matches!(it, '_' | '#');
        self.text[at..].strip_prefix("fn").is_some_and(|rest| {
            rest.starts_with(char::is_whitespace)
                && !rest.trim_start().starts_with('(')
                && !self.text[..at].ends_with(is_word)
        })
    }

    /// Moves past a function, and gives its body unless that holds test code.
    fn product_body(&mut self) -> Option<Span> {
        let start = self.enter_item()? + 1;
        let (mut depth, mut holds_tests) = (1, false);
        loop {
            match self.next_of(any_of!(b'{' | b'}' | b'#'))? {
                (at, b'#') => holds_tests |= self.is_test_attribute(at),
                (_, b'{') => depth += 1,
                (at, _) if depth == 1 => return (!holds_tests).then(|| Span::new(start, at)),
                _ => depth -= 1,
            }
        }
    }

    /// Moves past the attribute at a `#`, if there is one, and says whether it makes test code.
    fn is_test_attribute(&mut self, at: usize) -> bool {
        let Some(inside) =
            self.text[at + 1..].trim_start_matches('!').trim_start().strip_prefix('[')
        else {
            return false;
        };
        let start = self.text.len() - inside.len();
        self.at = start;
        self.leave_brackets().is_some_and(|end| is_test_attribute(&self.text[start..end]))
    }

    fn skip_item(&mut self) {
        if self.enter_item().is_some() {
            self.leave_brackets();
        }
    }

    /// Moves past the head of an item, and gives the offset of its opening brace if it has one.
    fn enter_item(&mut self) -> Option<usize> {
        let mut angles = 0_usize;
        loop {
            let marks = any_of!(b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' | b';');
            match self.next_of(marks)? {
                (at, b'{') if angles == 0 => return Some(at),
                (_, b'(' | b'[' | b'{') => _ = self.leave_brackets(),
                (_, b'<') => angles += 1,
                (at, b'>') if self.text[..at].ends_with('-') => {}
                (_, b'>') => angles = angles.saturating_sub(1),
                _ => return None,
            }
        }
    }

    /// Moves past the end of the innermost open bracket, and gives its offset.
    fn leave_brackets(&mut self) -> Option<usize> {
        let mut depth = 1;
        loop {
            match self.next_of(any_of!(b'(' | b')' | b'[' | b']' | b'{' | b'}'))? {
                (_, b'(' | b'[' | b'{') => depth += 1,
                (at, _) if depth == 1 => return Some(at),
                _ => depth -= 1,
            }
        }
    }

    /// Moves past the next byte that `find` stops at outside comments and literals, and gives it
    /// with its offset.
    fn next_of(&mut self, find: impl Fn(&[u8]) -> Option<usize>) -> Option<(usize, u8)> {
        let bytes = self.text.as_bytes();
        loop {
            // A search that finds nothing ends the pass, or each open bracket would repeat it.
            let from = std::mem::replace(&mut self.at, bytes.len());
            let start = from + find(bytes.get(from..)?)?;
            let rest = &bytes[start..];
            let length = match rest {
                [b'/', b'/', ..] => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                // One that never ends is left for syn to report.
                [b'/', b'*', ..] => block_comment(rest)?,
                [b'"', ..] => string(&self.text[..start], rest),
                [b'\'', b'\\', _, tail @ ..] => {
                    memchr::memchr(b'\'', tail).map_or(1, |end| end + 4)
                }
                [b'\'', _, b'\'', ..] => 3,
                _ => 1,
            };
            self.at = start + length;
            if rest[0] == b'/' && length > 1 {
                self.comments.push(Span::new(start, self.at));
            } else if !matches!(rest[0], b'/' | b'"' | b'\'') {
                return Some((start, rest[0]));
            }
        }
    }
}

fn block_comment(rest: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < rest.len() {
        (depth, at) = match rest[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    (depth == 0).then_some(at)
}

fn string(before: &str, rest: &[u8]) -> usize {
    let prefix = before.trim_end_matches('#');
    if prefix.ends_with('r') {
        let end = format!("\"{}", &before[prefix.len()..]);
        return memchr::memmem::find(&rest[1..], end.as_bytes())
            .map_or(rest.len(), |at| at + 1 + end.len());
    }
    let mut at = 1;
    while at < rest.len() && rest[at] != b'"' {
        at += if rest[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}

#[cfg(test)]
mod tests {
    #[test]
    fn comment_marks_inside_literals_are_not_comments() {
        let text = r##"f('"', '\'', "\" // no", r#"" /* no"#, &'a é); /* one /* two */ */ x / y // three"##;
        let found: Vec<_> =
            super::skim(text, true).comments.into_iter().map(|span| &text[span.range()]).collect();
        assert_eq!(found, ["/* one /* two */ */", "// three"]);
    }

    #[test]
    fn what_is_left_stays_in_place() {
        let text = "fn work() {\n  step(\"}\");\n  } /* é */ fn next() { é(); } struct A;";
        let code = super::skim(text, true).code;
        assert_eq!(code, "fn work() {\n\n  }         fn next() {      } struct A;");
        assert!(super::skim(text, false).code.contains("step("));
    }
}
