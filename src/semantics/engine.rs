//! What the files of one scan have in common, shared between threads.
//!
//! The summary of a function is worked out by a [`Semantics`] of its own, which knows nothing of who
//! asked. So it is the same whichever thread comes first, and a helper costs the same however many
//! files call it.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::summary::labels::Label;
use super::{Delay, Offer, Semantics, Steps};
use crate::lang;
use crate::model::{FileId, Node, NodeKey};
use crate::project::Project;

/// Enough locks that threads seldom meet at one.
const SHARDS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    Flow,
    Sequence,
    Delay,
    Labels,
    /// Asked of a file's root.
    Offers,
}

#[derive(Clone, Default)]
pub(crate) struct Answer<'a> {
    pub steps: Steps<'a>,
    pub delay: Option<Arc<Delay<'a>>>,
    pub labels: Arc<[Label<'a>]>,
    pub offers: Arc<[Offer<'a>]>,
    /// The files that were read for it.
    pub rests_on: Arc<[FileId]>,
}

type Key = (Question, FileId, NodeKey);

/// A question that is being answered, and those that led to it.
pub(crate) struct Asking {
    key: Key,
    outer: Option<Rc<Asking>>,
    depth: usize,
    /// It led back to an open question, so its answer depends on which was asked first.
    is_circular: Cell<bool>,
}

pub(crate) struct Engine<'p> {
    project: &'p Project<'p>,
    /// Itself, borrowed for as long as the answers that it keeps.
    lent: OnceLock<&'p Engine<'p>>,
    answers: [Mutex<FxHashMap<Key, Answer<'p>>>; SHARDS],
}

/// The engine, to a file that is dropped before the scan ends and so has a shorter lifetime.
pub(crate) trait Knowledge: Sync {
    fn project(&self) -> &Project<'_>;

    fn ask(&self, question: Question, function: Node, outer: Option<&Rc<Asking>>) -> Answer<'_>;
}

impl<'p> Engine<'p> {
    /// Makes ready for questions about these files.
    pub(crate) fn new(project: &'p Project<'p>, files: &[FileId]) -> Self {
        project.make_ready(files);
        Self { project, lent: OnceLock::new(), answers: Default::default() }
    }

    pub(crate) fn knowledge(&'p self) -> &'p dyn Knowledge {
        *self.lent.get_or_init(|| self)
    }

    fn work_out(&self, asking: &Rc<Asking>) -> Answer<'p> {
        // The borrow is of the project's own copy of the file, which lasts for the whole scan.
        let (question, file, function) = asking.key;
        let (Ok(file), Some(engine)) = (self.project.load(file), self.lent.get()) else {
            return Answer::default();
        };
        Semantics::with(*engine, file, Some(asking.clone())).answer(question, function)
    }
}

impl Knowledge for Engine<'_> {
    fn project(&self) -> &Project<'_> {
        self.project
    }

    fn ask(&self, question: Question, function: Node, outer: Option<&Rc<Asking>>) -> Answer<'_> {
        let key = (question, function.file.id, function.key());
        let shard = || self.answers[key.1 % SHARDS].lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = shard().get(&key) {
            return known.clone();
        }
        let open = || std::iter::successors(outer, |it| it.outer.as_ref());
        if open().any(|it| it.key == key) {
            open().for_each(|it| it.is_circular.set(true));
            return Answer::default();
        }
        let depth = outer.map_or(0, |it| it.depth + 1);
        let asking =
            Rc::new(Asking { key, outer: outer.cloned(), depth, is_circular: Cell::new(false) });
        let answer = lang::limits::at_depth(depth, || self.work_out(&asking));
        if !asking.is_circular.get() {
            shard().insert(key, answer.clone());
        }
        answer
    }
}
