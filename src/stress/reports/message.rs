//! One line that says why a test failed.

use std::sync::LazyLock;

use regex::Regex;

const LONGEST: usize = 400;
const MOST_LINES: usize = 4;

/// Some runners drop or spell out the escape character of a colour, and leave the rest.
static COLOUR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:\x1b|#x1[bB];?|\\x1[bB]|\\u001[bB]|\x{fffd})?\[[0-9]{1,3}(?:;[0-9]{1,3})*m")
        .expect("a valid pattern")
});
/// The lines that give the two sides of a comparison, in Rust, testify and Jest.
const SIDES: [&str; 6] = ["left:", "right:", "expected:", "actual  :", "Expected:", "Received:"];

pub(super) fn without_colours(text: &str) -> String {
    anstream::adapter::strip_str(&COLOUR.replace_all(text, "")).to_string()
}

/// The first line that says something, with those that it leads up to.
pub(super) fn gist(text: &str) -> Option<String> {
    let text = without_colours(text);
    // A test's own output may come before its panic.
    let text = text.split_once(" panicked at ").map_or(&*text, |(_, panic)| panic);
    let mut lines =
        text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with("Error Trace:"));
    let mut gist = lines.next()?.to_owned();
    for line in lines.take(MOST_LINES) {
        if gist.ends_with(':') {
            gist = format!("{gist} {line}");
        } else if SIDES.iter().any(|it| line.starts_with(it)) {
            gist = format!("{gist}; {line}");
        } else {
            break;
        }
    }
    Some(gist.replace('\t', "").chars().take(LONGEST).collect())
}
