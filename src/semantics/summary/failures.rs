//! Code that fails a test, or settles a promise, whenever it runs.

use crate::model::{Kind, Node, Slot};
use crate::semantics::Semantics;
use crate::vocabulary::{Meaning, words};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Settles {
    Success,
    Failure,
}

impl<'a> Semantics<'a> {
    /// Whether a node fails the test whenever it runs.
    pub(crate) fn fails(&self, node: Node<'a>) -> bool {
        match node.kind() {
            Kind::Throw => true,
            Kind::Call => {
                let is_error =
                    |it: Node| it.is(Kind::Call) && words().error_endings.ends(it.called_name());
                self.calls(node, Meaning::Fail)
                    || node.callee().is_some_and(|it| self.settles(it) == Some(Settles::Failure))
                    || node.callee().is_some_and(|it| self.settles(it).is_some())
                        && node.argument(0).is_some_and(is_error)
            }
            _ => false,
        }
    }

    /// Whether a block ends in failure whenever it runs.
    pub(crate) fn only_fails(&self, block: Node<'a>) -> bool {
        let fails = |it: Node<'a>| {
            let branch_fails = |slot| it.child(slot).is_some_and(|it| self.only_fails(it));
            match it.kind() {
                Kind::Return => it.value().is_some_and(|it| self.fails(it)),
                Kind::If => branch_fails(Slot::Else) && branch_fails(Slot::Then),
                _ => self.fails(it),
            }
        };
        fails(block) || block.is(Kind::Block) && block.children().any(fails)
    }

    /// What calling a name does, if it is a callback such as `resolve`, `reject` or `done`.
    pub(crate) fn settles(&self, name: Node<'a>) -> Option<Settles> {
        let param = name.declaration()?.param()?;
        let is_promise =
            param.parent()?.as_argument().is_some_and(|call| self.calls(call, Meaning::Promise));
        Some(if is_promise && param.index() == 1 { Settles::Failure } else { Settles::Success })
    }
}
