//! What keeps one file from ending a scan: limits on size and nesting, and a catch for panics.
//!
//! The parsers recurse, and a stack that overflows cannot be caught, so nesting is estimated from
//! the bytes before a parser sees them.

use std::any::Any;
use std::cell::Cell;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use memchr::{memchr, memchr3, memmem};

use crate::finding::Problem;
use crate::model::Language;

const MAX_MIB: u64 = 16;
pub(super) const MAX_DEPTH: usize = 10_000;

pub(crate) fn check_size(bytes: u64) -> io::Result<()> {
    if bytes <= MAX_MIB << 20 {
        return Ok(());
    }
    let message = format!("it is larger than the limit of {MAX_MIB} MiB; split it or exclude it");
    Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
}

/// Counts the levels of a recursion through helpers, which no measure of the text can bound.
#[derive(Default)]
pub(crate) struct Depth(Cell<usize>);

struct TooManyHelpers;

impl Depth {
    /// Past the limit, this unwinds to [`contain`].
    pub(crate) fn deeper<T>(&self, work: impl FnOnce() -> T) -> T {
        if self.0.replace(self.0.get() + 1) > MAX_DEPTH {
            resume_unwind(Box::new(TooManyHelpers));
        }
        let result = work();
        self.0.update(|it| it - 1);
        result
    }
}

/// The same for a recursion whose caller counts the levels.
pub(crate) fn at_depth<T>(depth: usize, work: impl FnOnce() -> T) -> T {
    Depth(Cell::new(depth)).deeper(work)
}

/// Does some work on a file, and makes a panic that file's problem.
pub(crate) fn contain<T>(path: &str, work: impl FnOnce() -> T) -> Result<T, Box<Problem>> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        Box::new(Problem { path: path.to_owned(), message: describe(panic.as_ref()), place: None })
    })
}

pub(crate) fn describe(panic: &(dyn Any + Send)) -> String {
    if panic.is::<TooManyHelpers>() {
        return format!("its helpers call each other {}", past_the_limit());
    }
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let cause = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause given");
    format!("flakeratchet failed ({cause}); please report this as a bug")
}

/// The offset at which the text nests deeper than [`MAX_DEPTH`], if it does.
pub(super) fn too_deep(language: Language, text: &str) -> Option<usize> {
    if text.len() <= MAX_DEPTH || marks(text.as_bytes()) <= MAX_DEPTH {
        return None;
    }
    let (mut gauge, mut at) = (Gauge::default(), 0);
    while at < text.len() {
        let length = gauge.take(language, &text.as_bytes()[at..]);
        if gauge.depth.max(gauge.angles) > MAX_DEPTH {
            return Some(at);
        }
        at += length;
    }
    None
}

/// Counts punctuation and gaps between words, as each level takes one. This clears most files, and
/// is much quicker than a [`Gauge`]: sums that fit in a byte become vector instructions.
fn marks(text: &[u8]) -> usize {
    let is_mark = |(before, byte): (&u8, &u8)| {
        u8::from(!byte.is_ascii_alphanumeric() & ((*before != b' ') | (*byte != b' ')))
    };
    let chunks = text.chunks(128).zip(text[1..].chunks(128));
    chunks
        .map(|(before, bytes)| usize::from(before.iter().zip(bytes).map(is_mark).sum::<u8>()))
        .sum()
}

/// The line is not shown, as it is often the whole file.
pub(super) fn refusal(path: &str, text: &str, offset: usize) -> Box<Problem> {
    let line = memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count() + 1;
    let message = format!("line {line} nests {}", past_the_limit());
    Box::new(Problem { path: path.to_owned(), message, place: None })
}

fn past_the_limit() -> String {
    format!("deeper than the limit of {MAX_DEPTH} levels; flatten the code or exclude the file")
}

/// What the tokens so far leave room for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum After {
    #[default]
    Operator,
    Operand,
    /// An operand and then a line break or `}`: another operand starts a new statement.
    Break,
    /// `,` or `;`.
    Separator,
}

/// Counts the open brackets, and the links of the unfinished statement or list item within each.
#[derive(Default)]
struct Gauge {
    depth: usize,
    /// For each open bracket, the depth just inside it, and whether it is a template's `${`.
    open: Vec<(usize, bool)>,
    /// Each `<` before a name that no `>` or `;` has closed. Type arguments nest across commas.
    angles: usize,
    after: After,
}

impl Gauge {
    /// Takes in the token at the start of `rest`, and gives its length.
    fn take(&mut self, language: Language, rest: &[u8]) -> usize {
        self.angles = match rest {
            [b'<', next, ..] if language != Language::Go && next.is_ascii_alphabetic() => {
                self.angles + 1
            }
            [b'>', ..] => self.angles.saturating_sub(1),
            [b';', ..] => 0,
            _ => self.angles,
        };
        match rest {
            [b' ' | b'\t' | b'\r', ..] => {
                return run(rest, |it| matches!(it, b' ' | b'\t' | b'\r'));
            }
            [b'\n', ..] if self.after == After::Operand => self.after = After::Break,
            [b'\n', ..] => {}
            [b',' | b';', ..] => self.after = After::Separator,
            [b'(' | b'[' | b'{', ..] => self.enter(false),
            [b')' | b']' | b'}', ..] => return self.leave(rest),
            [b'/', b'/', ..] => return memchr(b'\n', rest).unwrap_or(rest.len()),
            [b'/', b'*', ..] => return through(rest, 2, b"*/"),
            // Outside a string this is in a regular expression, where a bracket may be escaped.
            [b'\\', ..] => return 2,
            [b'`', ..] if language == Language::TypeScript => {
                self.operand();
                return self.template(rest);
            }
            [b'e', b'l', b's', b'e', b' ', ..] => {
                self.after = After::Operator;
                self.link();
                return 4;
            }
            _ => return self.operand_or_operator(language, rest),
        }
        1
    }

    fn operand_or_operator(&mut self, language: Language, rest: &[u8]) -> usize {
        let length = string(language, rest).unwrap_or_else(|| run(rest, is_word));
        if length == 0 {
            self.link()
        } else {
            self.operand()
        }
        length.max(1)
    }

    fn operand(&mut self) {
        match self.after {
            After::Operator => {}
            After::Operand => self.depth += 1,
            After::Break | After::Separator => self.restart(),
        }
        self.after = After::Operand;
    }

    fn link(&mut self) {
        if self.after == After::Separator {
            self.restart();
        }
        self.depth += 1;
        self.after = After::Operator;
    }

    fn restart(&mut self) {
        self.depth = self.open.last().map_or(0, |(depth, _)| *depth);
    }

    fn enter(&mut self, in_template: bool) {
        self.link();
        self.open.push((self.depth, in_template));
    }

    fn leave(&mut self, rest: &[u8]) -> usize {
        let (depth, in_template) = self.open.pop().unwrap_or_default();
        self.depth = depth;
        self.after = if rest[0] == b'}' { After::Break } else { After::Operand };
        if in_template { self.template(rest) } else { 1 }
    }

    /// The length of a template's text, up to its end or its next expression.
    fn template(&mut self, rest: &[u8]) -> usize {
        let length = quoted(rest, b'`', b'{');
        if rest[..length].ends_with(b"${") {
            self.enter(true);
        }
        length
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'#' | 0x80..)
}

fn run(rest: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    rest.iter().position(|it| !belongs(*it)).unwrap_or(rest.len())
}

/// The length up to and including the first `end` that is not before `from`.
fn through(rest: &[u8], from: usize, end: &[u8]) -> usize {
    memmem::find(&rest[from..], end).map_or(rest.len(), |at| from + at + end.len())
}

/// The length of the string or character at the start of `rest`, if there is one.
fn string(language: Language, rest: &[u8]) -> Option<usize> {
    match (language, rest) {
        (Language::Rust, [b'"', ..]) => Some(quoted(rest, b'"', b'"')),
        (Language::Rust, [b'r', b'"' | b'#', ..] | [b'b' | b'c', b'r', b'"' | b'#', ..]) => {
            raw_string(rest)
        }
        (Language::Rust, [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..]) => {
            Some(quoted(rest, b'\'', b'\n'))
        }
        (Language::Rust, _) => None,
        (_, [b'`', ..]) => Some(through(rest, 1, b"`")),
        (_, [quote @ (b'"' | b'\''), ..]) => Some(quoted(rest, *quote, b'\n')),
        _ => None,
    }
}

fn raw_string(rest: &[u8]) -> Option<usize> {
    let prefix = run(rest, |it| it.is_ascii_alphabetic());
    let quote = prefix + run(&rest[prefix..], |it| it == b'#');
    let end = || [b"\"", &rest[prefix..quote]].concat();
    (rest.get(quote) == Some(&b'"')).then(|| through(rest, quote + 1, &end()))
}

/// The length up to and including the first unescaped `quote` or `stop`. A `{` stops only after `$`.
fn quoted(rest: &[u8], quote: u8, stop: u8) -> usize {
    let mut at = 1;
    while let Some(found) = rest.get(at..).and_then(|it| memchr3(quote, stop, b'\\', it)) {
        at += found + 1;
        match rest[at - 1] {
            b'\\' => at += 1,
            b'{' if found == 0 || rest[at - 2] != b'$' => {}
            _ => return at,
        }
    }
    rest.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_refused(language: Language, before: &str, repeated: &str) -> bool {
        too_deep(language, &(before.to_owned() + &repeated.repeat(2 * MAX_DEPTH))).is_some()
    }

    #[test]
    fn every_way_of_nesting_is_measured() {
        for link in
            ["(", "{a;", "[1,", "\n.b()", "()", " +\na", "!", "a => ", "await ", "if (a) b; else "]
        {
            assert!(Language::ALL.iter().all(|it| is_refused(*it, "x = a", link)), "{link}");
        }
        assert!(is_refused(Language::TypeScript, "", "`${"));
        assert!(is_refused(Language::TypeScript, "let x: ", "A<B, "));
        assert!(is_refused(Language::Rust, "fn f<'a>() { r#\"\"\"#; '\"'; ", "("));
    }

    #[test]
    fn length_is_not_depth() {
        for item in
            ["a.b();", "a.b()\n", "-1, ", "fn a() {} ", "'(', ", "\"\\\"(\", ", "// (\n", "/* ( */"]
        {
            assert!(!Language::ALL.iter().any(|it| is_refused(*it, "", item)), "{item}");
        }
        assert!(!is_refused(Language::TypeScript, "", "a = `(${b}({`\n"));
        assert!(!is_refused(Language::Rust, "const A: [u8] = [", "1 << 3, f::<A>(), a <= b, "));
        assert!(!is_refused(Language::Go, "", "a = `(\\`\n"));
        assert!(!is_refused(Language::Rust, "", "#[a]\nfn a() { r#\"\"(\"# }\n"));
    }

    #[test]
    fn a_panic_is_the_problem_of_its_file() {
        let problem = contain("a.rs", || panic!("jam")).expect_err("a problem");
        assert_eq!(problem.path, "a.rs");
        assert!(problem.message.contains("jam"));
    }
}
