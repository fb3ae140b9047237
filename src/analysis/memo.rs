use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::model::Node;

/// An answer for each node, worked out once. A question that comes back to itself, as in
/// recursive helpers, gets the default answer.
#[derive(Default)]
pub(super) struct Memo<'a, T>(RefCell<FxHashMap<Node<'a>, T>>);

impl<'a, T: Clone + Default> Memo<'a, T> {
    pub(super) fn get(&self, node: Node<'a>, compute: impl FnOnce() -> T) -> T {
        if let Some(known) = self.0.borrow().get(&node) {
            return known.clone();
        }
        self.0.borrow_mut().insert(node, T::default());
        let answer = compute();
        self.0.borrow_mut().insert(node, answer.clone());
        answer
    }
}
