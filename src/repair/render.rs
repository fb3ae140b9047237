//! Makes changes to texts, and clears up after them.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use rayon::prelude::*;

use super::text::{line_ending, with_its_comments, with_its_lines};
use super::{Change, Splice, imports};
use crate::lang;
use crate::model::{File, Kind, Language, Node};
use crate::scan::on_big_stacks;
use crate::source::Source;

/// New texts, by path.
pub type Files = BTreeMap<String, String>;

/// The files that some changes touch, as they were when this was made.
pub struct Drafts {
    /// Nothing for a file that is not there yet.
    pub originals: BTreeMap<String, Option<Vec<u8>>>,
}

impl Drafts {
    pub fn open<'p>(source: &dyn Source, paths: impl Iterator<Item = &'p str>) -> io::Result<Self> {
        let read = |path: &str| {
            Ok((path.to_owned(), source.exists(path).then(|| source.read(path)).transpose()?))
        };
        Ok(Self { originals: paths.map(read).collect::<io::Result<_>>()? })
    }

    /// Empty for a file that is not there yet.
    pub fn text(&self, path: &str) -> String {
        self.originals
            .get(path)
            .and_then(Option::as_deref)
            .map(crate::source::decode)
            .unwrap_or_default()
    }

    /// A text in the encoding that its file has.
    pub fn encoded(&self, path: &str, text: &str) -> Vec<u8> {
        crate::source::encode_like(
            self.originals.get(path).and_then(Option::as_deref).unwrap_or_default(),
            text,
        )
    }

    /// Whether a file comes through being read and written with no byte changed.
    pub fn is_safe(&self, path: &str) -> bool {
        self.originals
            .get(path)
            .and_then(Option::as_ref)
            .is_none_or(|it| *it == self.encoded(path, &self.text(path)))
    }

    /// The files as they are with these changes made. It fails with the mistake if one then does not parse.
    pub fn with(&self, changes: &[&Change]) -> Result<Files, String> {
        let mut by_path = BTreeMap::<_, Vec<_>>::new();
        changes.iter().for_each(|it| by_path.entry(it.path.as_str()).or_default().push(*it));
        let edited = |(path, changes): (&str, Vec<&Change>)| {
            Ok((path.to_owned(), edited(path, self.text(path), &changes)?))
        };
        let each: Vec<_> = on_big_stacks(|| by_path.into_par_iter().map(edited).collect());
        let mut files: Files = each.into_iter().collect::<Result<_, String>>()?;
        for addition in changes.iter().flat_map(|it| &it.additions) {
            let text =
                files.entry(addition.path.clone()).or_insert_with(|| self.text(&addition.path));
            let ending = line_ending(text);
            let added = addition.text.replace('\n', ending);
            if !text.contains(&added) {
                let gap = if text.is_empty() { 0 } else { 2 - usize::from(text.ends_with('\n')) };
                *text += &(ending.repeat(gap) + &added);
                // A file of that name may be there for some other purpose.
                if gap > 0 {
                    on_big_stacks(|| parse(&addition.path, text.clone()).map(drop))?;
                }
            }
        }
        Ok(files)
    }
}

fn parse(path: &str, text: String) -> Result<File, String> {
    let language = Language::of(path).ok_or("not a source file")?;
    lang::parse(0, path, language, text, false).map_err(|it| it.message)
}

fn edited(path: &str, old: String, changes: &[&Change]) -> Result<String, String> {
    let parse = |text| parse(path, text);
    let mut file =
        parse(spliced(&old, changes.iter().flat_map(|it| it.splices.clone()).collect()))?;
    let old = parse(old)?;
    let mut wanted: Vec<_> = changes.iter().flat_map(|it| &it.imports).collect();
    let spares: Vec<_> = changes.iter().flat_map(|it| &it.spares).collect();
    // Each step moves what follows it, so the text is parsed again.
    loop {
        let unused = || {
            unused_function(&old, &file, &spares).map(|range| Splice { range, text: String::new() })
        };
        let missing =
            || std::iter::from_fn(|| wanted.pop()).find_map(|it| imports::addition(&file, it));
        match unused().or_else(missing).or_else(|| imports::removal(&old, &file)) {
            Some(splice) => file = parse(spliced(&file.text, vec![splice]))?,
            None => return Ok(file.text),
        }
    }
}

/// A splice that lies within another is lost with the rest of what that replaces.
fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|it| (it.range.start, std::cmp::Reverse(it.range.end)));
    let (mut result, mut copied, ending) = (String::new(), 0, line_ending(text));
    for Splice { range, text: new } in splices {
        if range.start >= copied {
            result += &text[copied..range.start];
            result += &new.replace('\n', ending);
            copied = range.end;
        } else if new.is_empty() {
            copied = copied.max(range.end);
        }
    }
    result + &text[copied..]
}

/// The declaration of one of these functions, if the changes took away its last call.
fn unused_function(old: &File, file: &File, names: &[&String]) -> Option<Range<usize>> {
    let is_declared = |it: &Node| {
        matches!(it.kind(), Kind::Bind | Kind::Function)
            && names.iter().any(|name| *name == it.name())
            && !it.has(crate::model::Flags::IMPORTED)
    };
    let mut declared = file.root().subtree().filter(is_declared);
    let unused = declared.find(|it| {
        imports::mentions(file, it.name(), None) == 1 && imports::mentions(old, it.name(), None) > 1
    })?;
    Some(with_its_lines(&file.text, with_its_comments(file, unused.statement_span()?)))
}
