//! Calls that are spelled alike call the same thing, so each spelling is worked out once in a file.

use std::rc::Rc;

use super::{Callee, Values};
use crate::lang::Scoping;
use crate::model::{Kind, Node, NodeKey, Slot};
use crate::vocabulary::Meaning;

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Spelling<'a> {
    start: Start,
    /// From the last name backwards.
    names: [Option<&'a str>; 3],
    arity: usize,
}

#[derive(PartialEq, Eq, Hash)]
enum Start {
    Declared(NodeKey),
    /// An undeclared name, by the root of its file.
    Global(NodeKey),
    /// What a library call gives, by the address of that call's [`Callee`].
    Result(usize),
}

impl<'a> Values<'a> {
    /// Gives nothing where more than the spelling may decide.
    pub(super) fn spelling(&self, call: Node<'a>, callee: Node<'a>) -> Option<Spelling<'a>> {
        let (mut names, mut link) = ([None; 3], callee);
        for name in &mut names {
            if !link.is(Kind::Member) {
                break;
            }
            (*name, link) = (Some(link.name()), link.child(Slot::Receiver)?);
        }
        let start = match link.kind() {
            Kind::Name => match link.declaration() {
                Some(declaration) => Start::Declared(declaration.key()),
                None if self.traits.scoping == Scoping::Modules => return None,
                None => {
                    *names.iter_mut().find(|it| it.is_none())? = Some(link.name());
                    Start::Global(link.file.root().key())
                }
            },
            Kind::Call => {
                let maker = self.callee(link);
                let hands_back =
                    maker.is_any(&[Meaning::Same, Meaning::Fallback, Meaning::Promisify]);
                (maker.target.is_none() && !hands_back && !maker.path.is_empty()).then_some(())?;
                Start::Result(Rc::<Callee>::as_ptr(&maker).addr())
            }
            _ => return None,
        };
        Some(Spelling { start, names, arity: call.arguments().count() })
    }
}
