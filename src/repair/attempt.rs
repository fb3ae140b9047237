//! What a wait tries, and the closure and the label that say it.

use super::Why;
use super::condition::Clause;
use super::text::{self, hang, outdented, quoted};
use crate::model::{File, Kind, Language, Node, Slot, Span};

const LONGEST_LABEL: usize = 60;

pub(super) enum Attempt<'a> {
    /// Some lines, and then what must hold.
    Condition(Vec<Line<'a>>, Vec<Clause<'a>>),
    /// Source that throws until all is well.
    Checks(String),
}

pub(super) enum Line<'a> {
    /// A statement that gives a variable its value, or takes a lock.
    Read(Node<'a>),
    /// The head of a loop, with a new body.
    Each(Node<'a>, Vec<Line<'a>>),
    /// If all of these hold, it is too early.
    TooEarly(Vec<Clause<'a>>),
}

impl<'a> Line<'a> {
    /// The code that it is made from.
    pub(super) fn parts(&self) -> Vec<Node<'a>> {
        match self {
            Self::Read(read) => vec![*read],
            Self::Each(each, body) => {
                let head = each.children().filter(|it| it.slot() != Slot::Body);
                head.chain(body.iter().flat_map(Self::parts)).collect()
            }
            Self::TooEarly(clauses) => parts(clauses),
        }
    }
}

pub(super) fn parts<'a>(clauses: &[Clause<'a>]) -> Vec<Node<'a>> {
    clauses.iter().flat_map(|it| it.parts.clone()).collect()
}

fn joined(clauses: &[Clause], joint: &str) -> String {
    clauses.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(joint)
}

impl Attempt<'_> {
    /// A literal: the condition itself if that is short, and else what it is about.
    pub(super) fn label(&self, file: &File) -> String {
        let (lines, clauses) = match self {
            Self::Condition(lines, clauses) => (&lines[..], &clauses[..]),
            Self::Checks(_) => (&[][..], &[][..]),
        };
        let is_short =
            |text: &str| (1..=LONGEST_LABEL).contains(&text.len()) && !text.contains(['\n', '%']);
        let list = lines
            .iter()
            .find_map(|it| if let Line::Each(each, _) = it { each.value() } else { None });
        let is_read =
            |it: &Node| matches!(it.kind(), Kind::Name | Kind::Member | Kind::Call | Kind::Index);
        let read = clauses.first().and_then(|it| it.parts[0].own_nodes().find(is_read));
        let links = read.into_iter().flat_map(Node::chain).filter(|it| it.as_callee().is_none());
        let whole = joined(clauses, " && ");
        let text = match (
            list.map(Node::exact_text).filter(|it| is_short(it)),
            links.map(Node::text).find(|it| is_short(it)),
        ) {
            (Some(list), _) => format!("each of {list} is as expected"),
            _ if is_short(&whole) => whole,
            (_, Some(subject)) if clauses.len() > 1 => {
                format!("{subject} and the rest are as expected")
            }
            (_, Some(subject)) => format!("{subject} is as expected"),
            (_, None) => "all is as expected".to_owned(),
        };
        quoted(file, &text)
    }
}

pub(super) struct Closure<'c> {
    pub file: &'c File,
    /// One level of indentation.
    pub unit: &'c str,
    pub is_async: bool,
    /// The label, where the closure gives an error until its condition holds.
    pub failure: Option<&'c String>,
}

impl Closure<'_> {
    /// On one line if that is usual and fits `width`, unless it must be a block.
    pub(super) fn written(
        &self,
        attempt: &Attempt,
        width: usize,
        as_block: bool,
    ) -> Result<String, Why> {
        let (language, unit, start) = (self.file.language, self.unit, self.start());
        let (lines, clauses) = match attempt {
            Attempt::Condition(lines, clauses) => (lines, clauses),
            Attempt::Checks(source) => {
                let call = source.strip_suffix(';').unwrap_or(source);
                let is_simple =
                    call.ends_with(')') && !call.contains(['\n', ';']) && !call.contains("//");
                let short = Some(format!("{start} {call}"))
                    .filter(|it| is_simple && !as_block && it.len() <= width);
                return Ok(short.unwrap_or_else(|| self.block(start, source)));
            }
        };
        let all = if clauses.is_empty() { "true".to_owned() } else { joined(clauses, " && ") };
        let short = match language {
            Language::Rust if self.is_async => format!("{start} {{ {all} }}"),
            _ => format!("{start} {all}"),
        };
        if lines.is_empty()
            && !as_block
            && language != Language::Go
            && !short.contains('\n')
            && short.len() <= width
        {
            return Ok(short);
        }
        let all = match language {
            _ if start.len() + all.len() <= width => all,
            Language::Rust => joined(clauses, &format!("\n{unit}&& ")),
            _ => joined(clauses, &format!(" &&\n{unit}")),
        };
        let last = match (language, self.failure) {
            (Language::Rust, _) => all,
            (_, Some(label)) => format!(
                "{}\nreturn errors.New(\"waiting until {})",
                self.block(&format!("if {all}"), "return nil"),
                &label[1..]
            ),
            (_, None) => self.giving(&all),
        };
        let used: Vec<_> = lines.iter().flat_map(Line::parts).chain(parts(clauses)).collect();
        let mut body = self.lines(lines, &used)?;
        body.push(last);
        Ok(self.block(start, &body.join("\n")))
    }

    fn start(&self) -> &'static str {
        match (self.file.language, self.is_async) {
            (Language::TypeScript, true) => "async () =>",
            (Language::TypeScript, false) => "() =>",
            (Language::Rust, true) => "|| async",
            (Language::Rust, false) => "||",
            (Language::Go, _) if self.failure.is_some() => "func() error",
            (Language::Go, _) => "func() bool",
        }
    }

    fn block(&self, head: &str, body: &str) -> String {
        format!("{head} {{{}\n}}", hang(&format!("\n{body}"), self.unit))
    }

    fn giving(&self, value: &str) -> String {
        let end = if self.file.language == Language::Go { "" } else { text::semicolon(self.file) };
        format!("return {value}{end}")
    }

    fn lines<'a>(&self, lines: &[Line<'a>], used: &[Node<'a>]) -> Result<Vec<String>, Why> {
        let written = |line: &Line<'a>| match line {
            Line::Read(read) => self.read(*read, used),
            Line::Each(each, body) => {
                let inside = each.child(Slot::Body).ok_or(Why::NotAStatement)?;
                let end = if inside.is(Kind::Block) {
                    inside.span().start
                } else {
                    text::statement(inside)?.start
                };
                let head =
                    self.blanked(*each, Span { start: text::statement(*each)?.start, end }, used);
                Ok(self.block(head.trim_end(), &self.lines(body, used)?.join("\n")))
            }
            Line::TooEarly(clauses) => Ok(match (self.file.language, joined(clauses, " && ")) {
                (Language::TypeScript, early) => format!("if ({early}) {}", self.giving("false")),
                (_, early) => self.block(&format!("if {early}"), &self.giving("false")),
            }),
        };
        let mut lines: Vec<_> = lines.iter().map(written).collect::<Result<_, _>>()?;
        // One statement may hold several reads.
        lines.dedup();
        Ok(lines)
    }

    /// A read as it stands inside the wait, where a lock is let go by itself.
    fn read<'a>(&self, read: Node<'a>, used: &[Node<'a>]) -> Result<String, Why> {
        let span = match read.statement() == read {
            true => text::statement(read)?,
            false => read.span().to(read.value().map_or(read.span(), Node::exact_span)),
        };
        let written = self.blanked(read, span, used);
        Ok(match read.is(Kind::Call) {
            true => format!("{written}\ndefer {}", written.replace("Lock()", "Unlock()")),
            false => written,
        })
    }

    /// Source with `_` for each of several variables that the closure does not use, as compilers want.
    fn blanked<'a>(&self, holder: Node<'a>, span: Span, used: &[Node<'a>]) -> String {
        let mut written = outdented(self.file, span);
        let several = holder
            .child(Slot::Target)
            .filter(|it| it.is(Kind::Array) && self.file.language != Language::TypeScript);
        let is_unused = |bind: &Node<'a>| {
            bind.is(Kind::Bind)
                && self.file.line(bind.span().end) == self.file.line(span.start)
                && !bind.uses().any(|name| used.iter().any(|it| it.contains(name)))
        };
        let unused: Vec<_> =
            several.into_iter().flat_map(Node::children).filter(is_unused).collect();
        for range in unused.into_iter().rev().map(|it| it.span().range()) {
            written.replace_range(
                range.start - span.start as usize..range.end - span.start as usize,
                "_",
            );
        }
        written
    }
}
