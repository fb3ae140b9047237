//! What a project's shared helper offers.

use crate::model::{File, Kind, Node, Slot};
use crate::semantics::Semantics;
use crate::semantics::summary::flow::Event;
use crate::semantics::summary::polls::Ending;
use crate::semantics::summary::purpose::Purpose;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Offer {
    /// A function that waits for a condition it is given, and fails if that does not come.
    Poller,
    Sleep,
}

impl<'a> Semantics<'a> {
    /// The function that the shared helper nearest to `path` offers for a job.
    pub(crate) fn shared_helper(&self, offer: Offer, path: &str) -> Option<Node<'a>> {
        let offers = self.offers.get_or_init(|| {
            let modules = self
                .project
                .helpers(self.file.language)
                .filter_map(|file| self.project.load(file).as_ref().ok());
            modules.flat_map(|module| self.offers(module)).collect()
        });
        let nearness = |function: Node<'a>| {
            function
                .file
                .path
                .split('/')
                .zip(path.split('/'))
                .take_while(|(one, other)| one == other)
                .count()
        };
        offers
            .iter()
            .rev()
            .filter(|(kind, _)| *kind == offer)
            .map(|(_, function)| *function)
            .max_by_key(|it| nearness(*it))
    }

    pub(crate) fn offers(&self, module: &'a File) -> Vec<(Offer, Node<'a>)> {
        let is_top_level = |it: &Node<'a>| {
            it.is(Kind::Function)
                && it.named_by().is_some()
                && it.ancestors().all(|it| !it.is(Kind::Function) && !it.is(Kind::Class))
        };
        let functions =
            module.root().subtree().filter(|it| is_top_level(it) && self.is_test_code(*it));
        let offer = |function: Node<'a>| match self.sleeper(function) {
            Some(delay) => self.ms(&delay).is_none().then_some(Offer::Sleep),
            None => self.polls_its_argument(function).then_some(Offer::Poller),
        };
        functions.filter_map(|function| Some((offer(function)?, function))).collect()
    }

    fn polls_its_argument(&self, function: Node<'a>) -> bool {
        let polls = |inner: Node<'a>| {
            self.summary(inner).iter().any(|it| matches!(&it.event, Event::Delay(_, Purpose::PollStep(poll)) if poll.ending == Ending::Fails || it.bounded))
        };
        let mut params = function.all(Slot::Param).filter_map(|it| it.child(Slot::Target));
        params.any(|it| it.uses().any(|it| it.as_callee().is_some()))
            && function.subtree().filter(|it| it.is(Kind::Function)).any(polls)
    }
}
