//! An extension does not settle how a file is to be read, so one that fails is tried in other ways.

use std::cell::RefCell;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use super::flow;
use crate::lang::SyntaxError;
use crate::model::Span;

/// Each costs a parse of the file.
const MOST_REPAIRS: usize = 200;

thread_local! {
    static ARENA: RefCell<Allocator> = RefCell::default();
}

type Reader<'r, T> = &'r dyn Fn(&Program) -> T;

/// Gives what `read` makes of the program, or the error in the dialect that the path suggests.
pub(super) fn parse<T>(path: &str, text: &str, read: Reader<T>) -> Result<T, SyntaxError> {
    let named = SourceType::from_path(path).unwrap_or_default();
    // Test runners take JSX in any JavaScript file.
    let named = named.with_jsx(named.is_javascript());
    let error = match attempt(text, named, false, read) {
        Ok(result) => return Ok(result),
        Err(error) => error,
    };
    let typed = [SourceType::tsx(), SourceType::ts()].map(|it| it.with_module(true));
    let other = if flow::is_flow(path, text) {
        typed.into_iter().find_map(|dialect| repaired(text, dialect, read))
    } else {
        // A file may be a module with no `import` or `export`, and have Flow types with no `@flow`.
        let kinds = [named.with_module(true), named.with_commonjs(true)];
        let kinds = kinds.into_iter().filter(|_| named.is_unambiguous());
        let mut dialects = kinds.chain(named.is_javascript().then_some(typed[0]));
        dialects.find_map(|dialect| attempt(text, dialect, false, read).ok())
    };
    other.ok_or(error)
}

fn repaired<T>(text: &str, dialect: SourceType, read: Reader<T>) -> Option<T> {
    let mut code = flow::respelled(text);
    for _ in 0..MOST_REPAIRS {
        match attempt(&code, dialect, true, read) {
            Ok(result) => return Some(result),
            Err(error) => flow::blank_at(&mut code, &error)?,
        }
    }
    None
}

/// If `is_lenient`, only an error that stopped the parser counts.
fn attempt<T>(
    code: &str,
    dialect: SourceType,
    is_lenient: bool,
    read: Reader<T>,
) -> Result<T, SyntaxError> {
    let options = ParseOptions {
        allow_return_outside_function: true,
        preserve_parens: false,
        ..ParseOptions::default()
    };
    ARENA.with_borrow_mut(|arena| {
        arena.reset();
        let parsed = Parser::new(arena, code, dialect).with_options(options).parse();
        let mut errors = parsed.diagnostics.iter();
        let error =
            if is_lenient { errors.last().filter(|_| parsed.panicked) } else { errors.next() };
        let Some(error) = error else { return Ok(read(&parsed.program)) };
        let start = error.labels.first().map_or(0, |label| label.offset() as usize);
        Err(SyntaxError { message: error.message.to_string(), span: Span::new(start, start + 1) })
    })
}
