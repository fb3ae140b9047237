//! nextest's filter expressions. The answer is `None` where it rests on something that is not known here.

use globset::Glob;
use regex::Regex;

use crate::project::Target;

pub(super) struct Subject<'s> {
    pub test: &'s str,
    pub target: &'s Target,
}

pub(super) fn matches(filter: &str, subject: &Subject) -> Option<bool> {
    /// No real filter is longer, and this bounds the recursion.
    const LONGEST: usize = 20_000;
    let mut parser = Parser { rest: filter.get(..LONGEST.min(filter.len()))?, subject };
    parser.any().filter(|_| parser.rest.trim().is_empty())
}

struct Parser<'s> {
    rest: &'s str,
    subject: &'s Subject<'s>,
}

impl Parser<'_> {
    fn eat(&mut self, tokens: &[&str]) -> bool {
        let rest = tokens.iter().find_map(|token| self.rest.trim_start().strip_prefix(token));
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn any(&mut self) -> Option<bool> {
        let mut result = self.all();
        while self.eat(&["or", "|", "+"]) {
            result = either(result, self.all());
        }
        result
    }

    fn all(&mut self) -> Option<bool> {
        let mut fails = not(self.one());
        loop {
            if self.eat(&["and", "&"]) {
                fails = either(fails, not(self.one()));
            } else if self.eat(&["-"]) {
                fails = either(fails, self.one());
            } else {
                return not(fails);
            }
        }
    }

    fn one(&mut self) -> Option<bool> {
        if self.eat(&["not", "!"]) {
            return not(self.one());
        }
        if self.eat(&["("]) {
            let inner = self.any();
            return inner.filter(|_| self.eat(&[")"]));
        }
        let (name, rest) = self.rest.split_once('(')?;
        let end = if rest.starts_with('/') { rest.find("/)")? + 1 } else { rest.find(')')? };
        let (pattern, target) = (rest[..end].trim(), self.subject.target);
        self.rest = &rest[end + 1..];
        match name.trim() {
            "all" => Some(true),
            "none" => Some(false),
            "test" => fits(pattern, '~', self.subject.test),
            "package" => fits(pattern, '#', &target.package),
            "binary" => fits(pattern, '#', target.test_binary.as_ref()?),
            "binary_id" => {
                let id = format!("{}::{}", target.package, target.test_binary.as_ref()?);
                fits(pattern, '#', &id)
            }
            "kind" if target.test_binary.is_some() || pattern == "test" => {
                fits(pattern, '=', target.test_binary.as_ref().map_or("lib", |_| "test"))
            }
            _ => None,
        }
    }
}

fn fits(pattern: &str, default_mark: char, text: &str) -> Option<bool> {
    let mark = pattern.chars().next().filter(|it| "=~#/".contains(*it));
    let pattern = &pattern[usize::from(mark.is_some())..];
    Some(match mark.unwrap_or(default_mark) {
        '=' => text == pattern,
        '~' => text.contains(pattern),
        '#' => Glob::new(pattern).ok()?.compile_matcher().is_match(text),
        _ => Regex::new(pattern.strip_suffix('/')?).ok()?.is_match(text),
    })
}

fn not(value: Option<bool>) -> Option<bool> {
    value.map(|it| !it)
}

fn either(one: Option<bool>, other: Option<bool>) -> Option<bool> {
    if one == Some(true) || other == Some(true) { Some(true) } else { one.and(other) }
}
