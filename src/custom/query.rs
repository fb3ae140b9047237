//! Compiles a rule's query, and points at its mistakes in the rule's file.

use toml::Spanned;
use tree_sitter::{CaptureQuantifier, Query, QueryError, QueryErrorKind};

use super::{Grammar, Language};
use crate::invalid::{Document, Invalid};

/// The capture that marks the node to report.
pub(super) const FINDING: &str = "finding";
const PREDICATE_HELP: &str =
    "use `(#eq? @name \"text\")`, `#match?` with a regex, `#any-of?`, or their `#not-` forms";
const NAMES_HELP: &str =
    "use a name from the grammar; docs/custom-rules.md in flakeratchet's manual says where to look";

struct Mistake {
    /// In bytes, from the start of the query.
    offset: usize,
    message: String,
    help: &'static str,
}

/// One grammar is enough, since only some of a language's files can hold JSX or `<T>` casts.
pub(super) fn compile(
    document: Document,
    written: &Spanned<String>,
    language: Language,
) -> Result<Vec<(Grammar, Query)>, Invalid> {
    let (mut compiled, mut mistakes) = (Vec::new(), Vec::new());
    for &grammar in Grammar::all_for(language) {
        match checked(grammar, written.get_ref()) {
            Ok(query) => compiled.push((grammar, query)),
            Err(mistake) => mistakes.push(mistake),
        }
    }
    match mistakes.into_iter().max_by_key(|it| it.offset) {
        Some(Mistake { offset, message, help }) if compiled.is_empty() => {
            let at = offset_in_file(document, written, offset);
            Err(Invalid::at(document.place(at..at + 1), message, help))
        }
        _ => Ok(compiled),
    }
}

fn checked(grammar: Grammar, text: &str) -> Result<Query, Mistake> {
    let query = Query::new(&grammar.load(), text).map_err(|error| restate(&error, text))?;
    if query.pattern_count() == 0 {
        let help = "write a pattern, such as `(call_expression) @finding`";
        return Err(Mistake { offset: 0, message: "the query is empty".to_owned(), help });
    }
    (0..query.pattern_count()).try_for_each(|pattern| check_pattern(&query, pattern))?;
    Ok(query)
}

/// Tree-sitter accepts any predicate and ignores those it lacks, which would match too much.
fn check_pattern(query: &Query, pattern: usize) -> Result<(), Mistake> {
    let offset = query.start_byte_for_pattern(pattern);
    let general = query.general_predicates(pattern).first().map(|it| &*it.operator);
    let property = query.property_predicates(pattern).first().map(|_| "is?");
    if let Some(name) = general.or(property) {
        let message = format!("this pattern has an unknown predicate, `#{name}`");
        return Err(Mistake { offset, message, help: PREDICATE_HELP });
    }
    let quantifier = query
        .capture_index_for_name(FINDING)
        .and_then(|index| query.capture_quantifiers(pattern).get(index as usize));
    if quantifier.is_none_or(|it| *it == CaptureQuantifier::Zero) {
        let message = format!("this pattern has no `@{FINDING}`");
        let help = "put `@finding` after the node to report, and keep predicates inside the \
                    pattern's outer brackets";
        return Err(Mistake { offset, message, help });
    }
    Ok(())
}

fn restate(error: &QueryError, text: &str) -> Mistake {
    let name = error.message.trim_matches('"');
    let (message, help) = match error.kind {
        QueryErrorKind::NodeType => (format!("the grammar has no node `{name}`"), NAMES_HELP),
        QueryErrorKind::Field => (format!("the grammar has no field `{name}`"), NAMES_HELP),
        QueryErrorKind::Capture => {
            (format!("nothing is captured as `@{name}`"), "put that name after a node above")
        }
        QueryErrorKind::Predicate => (format!("bad predicate: {}", error.message), PREDICATE_HELP),
        QueryErrorKind::Structure => (
            "this pattern can never match".to_owned(),
            "check that the grammar allows this child here, under this field and in this order",
        ),
        QueryErrorKind::Syntax | QueryErrorKind::Language => {
            ("the query does not parse".to_owned(), "check the brackets and quotes up to here")
        }
    };
    let line_start: usize = text.split_inclusive('\n').take(error.row).map(str::len).sum();
    Mistake { offset: line_start + error.column, message, help }
}

/// Escapes and line endings can make the query differ from its spelling. Then its line is looked
/// for, and failing that the place is the start of the string.
fn offset_in_file(document: Document, written: &Spanned<String>, offset: usize) -> usize {
    let (spelled, query) = (&document.text[written.span()], written.get_ref().trim_end());
    let offset = query.floor_char_boundary(offset);
    let by_line = || {
        let start = query[..offset].rfind('\n').map_or(0, |at| at + 1);
        Some(spelled.find(query[start..].lines().next()?)? + offset - start)
    };
    written.span().start + spelled.find(query).map(|at| at + offset).or_else(by_line).unwrap_or(0)
}
