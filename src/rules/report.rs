use crate::finding::{Place, Related, duration};
use crate::model::{Node, Span};

/// What a rule says about one node. The scan turns it into a finding.
pub(crate) struct Report<'a> {
    pub node: Node<'a>,
    pub span: Span,
    pub message: String,
    pub help: String,
    pub related: Vec<Related>,
    pub ms: Option<f64>,
    pub origins: Vec<Place>,
    pub cause: Option<String>,
}

impl<'a> Report<'a> {
    pub(crate) fn new(node: Node<'a>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            node,
            span: node.span(),
            message: message.into(),
            help: help.into(),
            related: Vec::new(),
            ms: None,
            origins: Vec::new(),
            cause: None,
        }
    }

    /// Adds a place that the report rests on, unless that is the reported line itself.
    pub(super) fn see(mut self, place: Place, message: impl Into<String>) -> Self {
        if place.path != self.node.file.path || place.line != self.node.file.line(self.span.start) {
            self.related.push(Related { place, message: message.into() });
        }
        self
    }

    /// Points at the last call of a chain, in place of the whole.
    pub(super) fn at_last_link(self) -> Self {
        let span = self.node.last_link();
        self.at(span)
    }

    pub(super) fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub(super) fn lasting(self, ms: Option<f64>) -> Self {
        Self { ms, ..self }
    }

    /// Adds the code that decides the finding, apart from what is reported anyway.
    pub(super) fn decided_by(self, nodes: Vec<Node>) -> Self {
        let elsewhere = nodes.into_iter().filter(|it| !self.node.contains(*it));
        Self { origins: elsewhere.map(Node::place).collect(), ..self }
    }

    pub(super) fn caused_by(self, cause: String) -> Self {
        Self { cause: Some(cause), ..self }
    }
}

/// `a fixed delay of 50 ms`, as far as that is known.
pub(super) fn fixed_delay(ms: Option<f64>) -> String {
    ms.map_or_else(|| "a fixed delay".to_owned(), |ms| format!("a fixed delay of {}", duration(ms)))
}

/// `path:line`.
pub(super) fn location(node: Node) -> String {
    format!("{}:{}", node.file.path, node.line())
}
