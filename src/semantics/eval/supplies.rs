//! The values that test code hands to other code, as arguments and as options.

use super::onward::{Carrier, replacement};
use super::{Reach, Value};
use crate::model::{Kind, Node, Slot};
use crate::semantics::{FEW, Semantics};
use crate::vocabulary::{List, Meaning};

/// What a rule made of a value, and where test code gives it.
pub(crate) struct Supply<'a, T> {
    /// The call that is given it, or else the option that is set to it.
    pub site: Node<'a>,
    pub carrier: Carrier<'a>,
    pub found: T,
}

impl<'a> Semantics<'a> {
    /// The supplied values that `read` accepts: first those that calls are given, then those of
    /// options. An option counts if its name has one of these words.
    pub(crate) fn supplies<T>(
        &self,
        options: &List,
        read: impl Fn(&Value<'a>) -> Option<T>,
    ) -> Vec<Supply<'a, T>> {
        let mut all = Vec::new();
        for (argument, value) in self.given_values() {
            let site = argument.parent().unwrap_or(*argument);
            self.each_option(value, Carrier::of(*argument), options, &mut |value, carrier| {
                let found = read(value).filter(|_| !self.is_replaced(&carrier));
                all.extend(found.map(|found| Supply { site, carrier, found }));
            });
        }
        for site in self.nodes(Kind::Assign).chain(self.nodes(Kind::Property)) {
            let named =
                site.child(Slot::Target).map_or(Some(site), |it| it.is(Kind::Member).then_some(it));
            let given =
                site.value().filter(|_| named.is_some_and(|it| options.is_word_of(it.name())));
            let Some(node) = given.filter(|_| !is_in_argument(site)) else { continue };
            let found = read(&self.values.of(node));
            all.extend(found.map(|found| Supply { site, carrier: Carrier::of(node), found }));
        }
        all
    }

    /// The arguments whose value is written somewhere, apart from those of checks and the like.
    fn given_values(&self) -> &[(Node<'a>, Value<'a>)] {
        self.given_values.get_or_init(|| {
            let takes_values = |call: &Node<'a>| {
                let callee = self.callee(*call);
                !callee.is_for_testing() && !callee.is(Meaning::JoinPath) && !callee.is_mocked
            };
            let may_hold = |it: &Node| {
                !matches!(
                    it.kind(),
                    Kind::Function | Kind::Bool | Kind::Null | Kind::This | Kind::Class
                )
            };
            let arguments = self.nodes(Kind::Call).filter(takes_values).flat_map(Node::arguments);
            let values = arguments.filter(may_hold).map(|it| (it, self.values.of(it)));
            values.filter(|(_, value)| value.node().as_ref().is_some_and(may_hold)).collect()
        })
    }

    /// Visits a value, or for an object its options. The carrier's fields are outermost first on the way down.
    fn each_option(
        &self,
        value: &Value<'a>,
        mut carrier: Carrier<'a>,
        options: &List,
        visit: &mut dyn FnMut(&Value<'a>, Carrier<'a>),
    ) {
        if value.node_if(Kind::Object).is_none() {
            carrier.fields.reverse();
            return visit(value, carrier);
        }
        for name in self.option_names(value, options) {
            let inner = self.values.member(value.clone(), name);
            let is_wanted = options.is_word_of(name) || inner.node_if(Kind::Object).is_some();
            if is_wanted && carrier.fields.len() < FEW / 4 {
                self.each_option(&inner, carrier.clone().under(name), options, visit);
            }
        }
    }

    fn option_names(&self, object: &Value<'a>, options: &List) -> Vec<&'a str> {
        let Value::Node(object, env) = object else { return Vec::new() };
        let mut names = Vec::new();
        for (part, value) in object.children().filter_map(|it| Some((it, it.value()?))) {
            if part.is(Kind::Spread) {
                let spread = || Some(self.option_names(&self.values.within(value, env), options));
                names.extend(self.step(spread).unwrap_or_default());
            } else if value.is(Kind::Object) || options.is_word_of(part.name()) {
                names.push(part.name());
            }
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Whether an option is set anew on its way from where it is written.
    fn is_replaced(&self, carrier: &Carrier<'a>) -> bool {
        let mut uses = (self.sources(carrier.node, Reach::TestCode))
            .filter_map(Node::declaration)
            .flat_map(Node::uses);
        !carrier.fields.is_empty()
            && uses
                .any(|it| it.slot() != Slot::Target && replacement(it, &carrier.fields).is_some())
    }
}

fn is_in_argument(option: Node) -> bool {
    let literals =
        option.outwards().take_while(|it| matches!(it.kind(), Kind::Property | Kind::Object));
    literals.last().is_some_and(|it| it.slot() == Slot::Argument)
}
