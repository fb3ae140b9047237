//! Code reduced to the words of its statements, which is enough to recognise it after an edit.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::identity::hash;
use crate::finding::Holder;
use crate::lang;
use crate::model::{File, Kind, Language, Node};
use crate::source::Source;

/// The hash of a name, a number or one word of a text. A helper's is its [`Holder::name`].
pub(crate) type Word = u64;

/// A [`Holder`] with its code, apart from that of the holders within it.
#[derive(Default)]
pub(crate) struct Unit {
    pub path: String,
    pub holder: Holder,
    /// The words before its body, such as those of its title.
    pub head: Vec<Word>,
    /// In source order. One that holds others has only the words that they do not.
    pub statements: Vec<Statement>,
}

pub(crate) struct Statement {
    pub span: Range<u32>,
    pub words: Vec<Word>,
}

/// The units of some files, in the order given. Within a file, they are in the order in which they start.
pub(crate) fn sketch(source: &dyn Source, files: &[(&str, &[Holder])]) -> Vec<Unit> {
    let units_of = |&(path, holders): &(&str, &[Holder])| {
        let whole = Holder {
            span: 0..u32::MAX,
            body: 0..u32::MAX,
            scope: 0..u32::MAX,
            ..Holder::default()
        };
        let unit = |holder: &Holder| Unit {
            path: path.to_owned(),
            holder: holder.clone(),
            ..Unit::default()
        };
        let mut units: Vec<_> = std::iter::once(&whole).chain(holders).map(unit).collect();
        units.sort_by_key(|it| (it.holder.span.start, std::cmp::Reverse(it.holder.span.end)));
        let parsed = Language::of(path).and_then(|language| {
            lang::parse(0, path, language, source.text(path).ok()?, false).ok()
        });
        if let Some(file) = parsed {
            fill(&mut units, &file);
        }
        units
    };
    super::on_big_stacks(|| files.par_iter().flat_map_iter(units_of).collect())
}

fn fill(units: &mut [Unit], file: &File) {
    let holds = |outer: &Range<u32>, node: Node| {
        outer.start <= node.span().start && node.span().end <= outer.end
    };
    // For each node, its unit and its statement. A parent comes before its children.
    let mut places: Vec<(usize, Node)> = vec![(0, file.root())];
    let mut indices = FxHashMap::default();
    for node in file.root().subtree().skip(1) {
        let parent = node.parent().unwrap_or(node);
        let (outer, statement) = places[parent.position() as usize];
        let statement =
            if matches!(parent.kind(), Kind::Block | Kind::Module) { node } else { statement };
        let latest = units.partition_point(|it| it.holder.span.start <= node.span().start) - 1;
        let index =
            if latest > outer && holds(&units[latest].holder.span, node) { latest } else { outer };
        places.push((index, statement));
        let unit = &mut units[index];
        if !holds(&unit.holder.body, node) {
            // The words of a title and of a function's name are compared one by one.
            unit.head.extend(words(node.name()));
        } else if !node.name().is_empty() {
            let at = *indices.entry((index, statement)).or_insert_with(|| {
                let span = statement.span();
                unit.statements.push(Statement { span: span.start..span.end, words: Vec::new() });
                unit.statements.len() - 1
            });
            match node.kind() {
                Kind::Text => unit.statements[at].words.extend(words(node.name())),
                _ => unit.statements[at].words.push(hash(node.name())),
            }
        }
    }
    for unit in units {
        unit.statements.sort_by_key(|it| it.span.start);
    }
}

fn words(text: &str) -> impl Iterator<Item = Word> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).map(hash)
}
