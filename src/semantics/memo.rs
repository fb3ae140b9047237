use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::lang::limits::Depth;
use crate::model::{File, FileId, Node};

/// An answer for each node, worked out once. A question that comes back to itself, as in
/// recursive helpers, gets the default answer.
#[derive(Default)]
pub(super) struct Memo<'a, T> {
    answers: RefCell<Vec<T>>,
    /// For one file, each node's index in `answers` plus one: quicker than hashing, where most nodes are asked about.
    dense: Option<(FileId, RefCell<Vec<u32>>)>,
    sparse: RefCell<FxHashMap<Node<'a>, u32>>,
    depth: Depth,
}

impl<'a, T: Clone + Default> Memo<'a, T> {
    pub(super) fn dense_for(file: &File) -> Self {
        Self { dense: Some((file.id, RefCell::new(vec![0; file.node_count()]))), ..Self::default() }
    }

    fn dense_slots(&self, node: Node) -> Option<&RefCell<Vec<u32>>> {
        let (file, slots) = self.dense.as_ref()?;
        (*file == node.file.id && node.is_in_main_tree()).then_some(slots)
    }

    /// Looks at an answer that is already there, if that takes no hashing.
    pub(super) fn peek<R>(&self, node: Node<'a>, look: impl FnOnce(&T) -> R) -> Option<R> {
        let index = self.dense_slots(node)?.borrow()[node.position() as usize].checked_sub(1)?;
        Some(look(&self.answers.borrow()[index as usize]))
    }

    pub(super) fn get(&self, node: Node<'a>, compute: impl FnOnce() -> T) -> T {
        let next = self.answers.borrow().len() as u32 + 1;
        let claim = |slot: &mut u32| {
            if *slot == 0 {
                *slot = next;
            }
            *slot
        };
        let slot = match self.dense_slots(node) {
            Some(slots) => claim(&mut slots.borrow_mut()[node.position() as usize]),
            None => claim(self.sparse.borrow_mut().entry(node).or_default()),
        };
        let index = slot as usize - 1;
        if slot == next {
            self.answers.borrow_mut().push(T::default());
            let answer = self.depth.deeper(compute);
            self.answers.borrow_mut()[index] = answer;
        }
        self.answers.borrow()[index].clone()
    }
}
