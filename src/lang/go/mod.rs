//! Go, through tree-sitter. `go`, `defer` and a send become calls of those names, and a receive an await.

mod declarations;
mod expressions;
mod statements;
mod syntax;

use super::SyntaxError;
use crate::model::{Builder, Flags, Kind, Slot, Tree};
use syntax::Syntax;

pub(super) fn lower(text: &str) -> Result<Tree, SyntaxError> {
    let parsed = syntax::parse(text)?;
    let mut lower = Lower { tree: Builder::new(text), receiver: None, breaks_loop: true };
    lower.tree.flag(Flags::EXPORTED, true);
    parsed.root().children().for_each(|it| lower.top_level(it));
    Ok(lower.tree.finish(parsed.comments.clone()))
}

struct Lower<'t> {
    tree: Builder<'t>,
    /// The name of the current method's receiver.
    receiver: Option<&'t str>,
    /// A bare `break` here leaves a loop, and not a `switch` or `select`.
    breaks_loop: bool,
}

impl<'t> Lower<'t> {
    fn open(&mut self, kind: Kind, at: Syntax) -> &mut Builder<'t> {
        self.tree.open(kind, at.span())
    }

    fn child(&mut self, slot: Slot, expression: Option<Syntax<'t>>) {
        if let Some(expression) = expression {
            self.tree.slot(slot);
            self.expression(expression);
        }
    }

    /// Opens a call of something that is a keyword or a convention in the source.
    fn open_call(&mut self, name: &str, at: Syntax) {
        self.open(Kind::Call, at).slot(Slot::Callee);
        self.open(Kind::Name, at).name(name).flag(Flags::NAMESPACE, true).close();
    }
}
