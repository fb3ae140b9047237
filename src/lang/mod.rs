//! The front ends: the only code that knows a parser.

mod go;
pub(crate) mod limits;
mod rust;
mod typescript;

use crate::finding::Problem;
use crate::model::{File, FileId, Language, Span, Tree};

struct SyntaxError {
    message: String,
    span: Span,
}

/// With `has_product_code`, a front end may pass over parts of that which no rule can use.
pub(crate) fn parse(
    id: FileId,
    path: &str,
    language: Language,
    text: String,
    has_product_code: bool,
) -> Result<File, Box<Problem>> {
    if let Some(offset) = limits::too_deep(language, &text) {
        return Err(limits::refusal(path, &text, offset));
    }
    let lowered = limits::contain(path, || match language {
        Language::TypeScript => typescript::lower(path, &text),
        Language::Go => go::lower(&text),
        Language::Rust => rust::lower(&text, has_product_code),
    })?;
    match lowered {
        Ok(tree) => Ok(File::new(id, path, language, text, tree)),
        Err(error) => {
            let offset = |at: u32| text.floor_char_boundary(at as usize);
            let span = Span::new(offset(error.span.start), offset(error.span.end));
            let place = File::new(id, path, language, text, Tree::default()).place(span);
            let message = format!("syntax error on line {}: {}", place.line, error.message);
            Err(Box::new(Problem { path: path.to_owned(), message, place: Some(place) }))
        }
    }
}
