//! A quick pass before syn, which drops plain comments and is slow on the rest. It finds the
//! comments, and takes them and the long bodies of product functions out of the text.

use crate::model::Span;

/// A product function that is longer is no getter or wrapper, so no rule would follow it…
const LONGEST_BODY: usize = 500;
/// …unless it may hand a port on, hold tests or a static, or build a map.
const TELLING: [&str; 7] = ["port(", "_addr(", "bind(", "test]", "test)", "Hash", " static "];

pub(super) struct Skimmed {
    pub comments: Vec<Span>,
    /// What is left for syn. Every token is on its line and in its column.
    pub code: String,
}

/// With `has_product_code`, functions ahead of the first test attribute are taken for product code.
pub(super) fn skim(text: &str, has_product_code: bool) -> Skimmed {
    let mut skimmer = Skimmer { text, at: 0, comments: Vec::new() };
    let mut bodies = Vec::new();
    let mut in_product_code = has_product_code;
    let mut statics = Vec::new();
    let mut item_start = 0;
    while let Some(at) = skimmer.next_of(if in_product_code { b"{};#" } else { b"" }) {
        let head = &text[item_start..at];
        let head = &head[skimmer
            .comments
            .last()
            .map_or(0, |it| (it.end as usize).saturating_sub(item_start))..];
        match text.as_bytes()[at] {
            b'#' => {
                in_product_code =
                    !text[at..].split(']').next().is_some_and(|it| it.contains("test"))
            }
            b'{' if is_function(head) => bodies.push(Span::new(at + 1, skimmer.closing_brace())),
            _ => statics.extend(static_name(head)),
        }
        item_start = skimmer.at.min(text.len());
    }
    let is_telling = |body: &str| TELLING.iter().chain(&statics).any(|word| body.contains(word));
    bodies.retain(|body| body.range().len() > LONGEST_BODY && !is_telling(&text[body.range()]));
    bodies.extend(&skimmer.comments);
    bodies.sort_by_key(|span| span.start);
    Skimmed { code: without(text, &bodies), comments: skimmer.comments }
}

fn is_function(head: &str) -> bool {
    head.contains("fn ") && head.contains(')') && !head.contains("macro_rules")
}

fn static_name(head: &str) -> Option<&str> {
    let (_, rest) = head.split_once("static ").filter(|(before, _)| !before.ends_with('\''))?;
    rest.split(':').next()?.rsplit(' ').next().filter(|name| !name.is_empty())
}

/// Keeps the line breaks of each cut, and the width of its last line if code follows on it.
fn without(text: &str, cuts: &[Span]) -> String {
    let mut code = String::with_capacity(text.len());
    let mut at = 0;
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
    code + &text[at..]
}

struct Skimmer<'t> {
    text: &'t str,
    at: usize,
    comments: Vec<Span>,
}

impl Skimmer<'_> {
    /// Moves past the next of these bytes that is not in a comment or a literal, and gives its offset.
    fn next_of(&mut self, wanted: &[u8]) -> Option<usize> {
        let bytes = self.text.as_bytes();
        loop {
            let ahead = bytes.get(self.at..)?;
            let start = self.at
                + match wanted {
                    [] => memchr::memchr3(b'/', b'"', b'\'', ahead)?,
                    _ => ahead.iter().position(|it| {
                        matches!(it, b'/' | b'"' | b'\'' | b'{' | b'}' | b';' | b'#')
                    })?,
                };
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
            } else if wanted.contains(&rest[0]) {
                return Some(start);
            }
        }
    }

    /// The offset of the brace that closes the one just passed; with none, of where the search began.
    fn closing_brace(&mut self) -> usize {
        let (start, mut depth) = (self.at, 1);
        while let Some(at) = self.next_of(b"{}") {
            depth += if self.text.as_bytes()[at] == b'{' { 1 } else { -1 };
            if depth == 0 {
                return at;
            }
        }
        start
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
    fn only_long_product_bodies_are_taken_out_and_the_rest_stays_in_place() {
        let long = "    step(\"}\");\n".repeat(60);
        let text = format!(
            "static HITS: Counter = Counter::new();\nfn work() {{\n{long}  }} /* é */ fn short() {{ brief(); }}\n\
             fn count() {{\n{long} HITS.add(); }}\n#[cfg(test)]\nmod tests {{ fn help() {{\n{long} }} }}\n"
        );
        let code = super::skim(&text, true).code;
        assert_eq!(code.matches("step(").count(), 120);
        assert_eq!(code.lines().nth(62), Some("  }         fn short() { brief(); }"));
        assert_eq!(super::skim(&text, false).code.matches("step(").count(), 180);
    }
}
