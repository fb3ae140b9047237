//! Finds the comments that syn drops. The text has parsed, so only literals need stepping over.

use crate::model::Span;

pub(super) fn find(text: &str) -> Vec<Span> {
    let bytes = text.as_bytes();
    let mut comments = Vec::new();
    let mut at = 0;
    while let Some(found) =
        bytes.get(at..).and_then(|rest| memchr::memchr3(b'/', b'"', b'\'', rest))
    {
        let start = at + found;
        let rest = &bytes[start..];
        let length = match rest {
            [b'/', b'/', ..] => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
            [b'/', b'*', ..] => block_comment(rest),
            [b'"', ..] => string(&text[..start], rest),
            [b'\'', b'\\', _, tail @ ..] => memchr::memchr(b'\'', tail).map_or(1, |end| end + 4),
            [b'\'', _, b'\'', ..] => 3,
            _ => 1,
        };
        at = start + length;
        if rest[0] == b'/' && length > 1 {
            comments.push(Span::new(start, at));
        }
    }
    comments
}

fn block_comment(rest: &[u8]) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < rest.len() {
        (depth, at) = match rest[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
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
        let found: Vec<_> = super::find(text).into_iter().map(|span| &text[span.range()]).collect();
        assert_eq!(found, ["/* one /* two */ */", "// three"]);
    }
}
