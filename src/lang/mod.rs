//! The front ends: the only code that knows a parser.

mod extents;
mod go;
pub(crate) mod limits;
mod rust;
#[cfg(test)]
mod tests;
mod traits;
mod typescript;

pub use extents::{Extents, ImportExtent, extents};
pub(crate) use traits::{Concurrency, Runner, Scoping, Traits, traits};
pub(crate) use typescript::is_flow;

use crate::finding::Problem;
use crate::model::{File, FileId, Language, Layout, Span, Tree};

struct SyntaxError {
    message: String,
    span: Span,
}

/// With `has_product_code`, a front end may defer the bodies of functions that are not test code,
/// and a Flow file that cannot be read is an empty module.
pub(crate) fn parse(
    id: FileId,
    path: &str,
    language: Language,
    text: String,
    has_product_code: bool,
) -> Result<File, Box<Problem>> {
    if let Some(offset) = limits::too_deep(language, &text)
        && !(language == Language::TypeScript && typescript::is_shallow(path, &text))
    {
        return Err(limits::refusal(path, &text, offset));
    }
    let lowered = limits::contain(path, || match language {
        Language::TypeScript => typescript::lower(path, &text, has_product_code),
        Language::Go => go::lower(&text, has_product_code),
        Language::Rust => rust::lower(&text, has_product_code),
    })?;
    match lowered {
        Ok(tree) => Ok(File::new(id, path, language, text, tree).measured_by(measure)),
        Err(error) => {
            let offset = |at: u32| text.floor_char_boundary(at as usize);
            let span = Span::new(offset(error.span.start), offset(error.span.end));
            let place = File::new(id, path, language, text, Tree::default()).place(span);
            let message = format!("syntax error on line {}: {}", place.line, error.message);
            Err(Box::new(Problem { path: path.to_owned(), message, place: Some(place) }))
        }
    }
}

fn measure(file: &File) -> Layout {
    match file.language {
        Language::TypeScript => typescript::measure(file),
        Language::Go => go::measure(file),
        Language::Rust => rust::measure(file),
    }
}
