//! Writes the call to a condition wait, laid out as each language's formatter would.

use super::attempt::{Attempt, Closure};
use super::text::{self, hang, level, outdented};
use super::{Change, Why};
use crate::model::{Language, Node, Span};
use crate::remedy::{Allowance, Import, Poller, Site};
use crate::timeouts::Context;
use crate::vocabulary::Takes;

const LINE_WIDTH: usize = 100;
/// rustfmt gives each argument a line where together they are longer.
const RUST_ARGUMENTS_WIDTH: usize = 60;
const USUAL_BUDGET_MS: f64 = 5000.0;
const STEP_MS: f64 = 10.0;

/// The budgets for a wait that must allow for `least` and should for `ample`, within the cap at a place.
pub(super) fn allowance<'a>(
    cx: &Context<'a>,
    place: Node<'a>,
    least: f64,
    ample: f64,
) -> Result<Allowance, Why> {
    let outline = cx.outline();
    let own = outline.runner_of(place);
    // A helper may be called by any test of its file.
    let cases =
        outline.cases.iter().filter(|it| own.map_or(it.is_test(), |own| own.node == it.node));
    let cap_ms = cases.filter_map(|it| cx.cap(it)).map(|it| it.ms).fold(f64::INFINITY, f64::min);
    let room = ((cap_ms - crate::semantics::headroom(cap_ms)) / 100.0).floor() * 100.0;
    let chosen = ((ample / 1000.0).ceil() * 1000.0).max(USUAL_BUDGET_MS).min(room);
    if chosen < least {
        Err(Why::NoRoom { cap_ms })
    } else {
        Ok(Allowance { least, ample, chosen, room })
    }
}

pub(super) struct Call<'c, 'a> {
    pub site: &'c Site<'c, 'a>,
    pub poller: Poller,
    pub budget_ms: f64,
    /// The statement whose place it takes.
    pub statement: Node<'a>,
    pub is_read_async: bool,
}

impl<'a> Call<'_, 'a> {
    /// The change that puts the wait, and then some more statements, in the place of a span.
    pub(super) fn replacing(
        self,
        span: Span,
        attempt: &Attempt<'a>,
        more: &[Node<'a>],
    ) -> Result<Change, Why> {
        let file = self.statement.file;
        let margin = text::indentation(&file.text, span.range().start);
        let mut written = self.written(attempt, LINE_WIDTH.saturating_sub(margin.len()))?;
        for statement in more {
            written = written + "\n" + &outdented(file, text::statement(*statement)?);
        }
        let mut imports: Vec<_> = self.poller.import.into_iter().collect();
        if file.language == Language::Go {
            imports.push(Import::package("time"));
            imports.extend((self.poller.takes == Takes::Error).then(|| Import::package("errors")));
        }
        let change = Change::of(&file.path, span.range(), hang(&written, margin));
        Ok(Change { imports, additions: self.poller.additions, ..change })
    }

    fn language(&self) -> Language {
        self.statement.file.language
    }

    fn written(&self, attempt: &Attempt<'a>, width: usize) -> Result<String, Why> {
        let Poller { call, then, is_awaited, .. } = &self.poller;
        let (label, unit) = (attempt.label(self.statement.file), level(self.statement));
        let (start, end) = match self.language() {
            Language::TypeScript => {
                (if *is_awaited { "await " } else { "" }, text::semicolon(self.statement.file))
            }
            Language::Rust => ("", if *is_awaited { ".await;" } else { ";" }),
            Language::Go => ("", ""),
        };
        let arguments = |closure: &str| -> Result<Vec<_>, Why> {
            let fill = |it: &String| {
                if it == "{closure}" { Ok(closure.to_owned()) } else { self.filled(it, &label) }
            };
            self.poller.arguments.iter().map(fill).collect()
        };
        let then = self.filled(then, &label)?;
        let closure = Closure {
            file: self.statement.file,
            unit,
            is_async: self.is_read_async || self.poller.wants_async,
            failure: (self.poller.takes == Takes::Error).then_some(&label),
        };
        let short = closure.written(attempt, width.saturating_sub(unit.len() + 1), false)?;
        let is_rust = self.language() == Language::Rust;
        // The whole call, if its first line is not too long.
        let in_line = |closure: &str| -> Result<Option<String>, Why> {
            let arguments = arguments(closure)?.join(", ");
            let end =
                if is_rust && *is_awaited && closure.contains('\n') { "\n.await;" } else { end };
            let whole = format!("{start}{call}({arguments}){then}{end}");
            let first_line = |text: &str| text.lines().next().map_or(0, str::len);
            let fits = first_line(&whole) <= width
                && (!is_rust || first_line(&arguments) <= RUST_ARGUMENTS_WIDTH);
            Ok((fits || self.language() == Language::Go).then_some(whole))
        };
        // Rust's formatter lets only the last argument run on to further lines.
        let is_last = self.poller.arguments.last().is_some_and(|it| it == "{closure}");
        let is_checks = matches!(attempt, Attempt::Checks(_));
        let may_run_on = is_last || !is_rust && (is_checks || short.contains('\n'));
        if let Some(whole) = in_line(&short)?.filter(|_| may_run_on || !short.contains('\n')) {
            return Ok(whole);
        }
        if let Some(whole) =
            in_line(&closure.written(attempt, width, true)?)?.filter(|_| may_run_on)
        {
            return Ok(whole);
        }
        let listed = hang(&format!("\n{},", arguments(&short)?.join(",\n")), unit);
        let end = if is_rust && *is_awaited { "\n.await;" } else { end };
        Ok(format!("{start}{call}({listed}\n){then}{end}"))
    }

    fn filled(&self, template: &str, label: &str) -> Result<String, Why> {
        let handle =
            if template.contains("{t}") { self.site.handle().ok_or(Why::NoPoller)? } else { "" };
        let step = if self.language() == Language::TypeScript {
            STEP_MS.to_string()
        } else {
            self.duration(STEP_MS)
        };
        Ok((template.replace("{t}", handle))
            .replace("{ms}", &self.budget_ms.to_string())
            .replace("{duration}", &self.duration(self.budget_ms))
            .replace("{step}", &step)
            .replace("{label}", label))
    }

    fn duration(&self, ms: f64) -> String {
        let (in_seconds, path) = (ms % 1000.0 == 0.0, self.site.path_to_duration());
        match self.language() {
            Language::Go if in_seconds => format!("{}*time.Second", ms / 1000.0),
            Language::Go => format!("{ms}*time.Millisecond"),
            _ if in_seconds => format!("{path}Duration::from_secs({})", ms / 1000.0),
            _ => format!("{path}Duration::from_millis({ms})"),
        }
    }
}
