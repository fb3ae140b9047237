//! The audit report in Markdown, short enough for a pull request or a job summary.

use super::markdown::{escape, prose};
use super::text::test_name;
use super::wording;
use crate::audit::shares::Share;
use crate::audit::{Audit, Confirmed, ranking};
use crate::proof::Measured;
use crate::stress::join::Flake;

const MOST_ROWS: usize = 10;

pub fn render(audit: &Audit) -> String {
    let sections = [
        opening(audit),
        audit.confirmed.as_ref().map(confirmed).unwrap_or_default(),
        margins(audit),
        shares("Findings by rule", "Rule", &audit.rules, usize::MAX),
        delays(audit),
        fixes(audit),
        shares("Where they are", "Folder", &audit.folders, MOST_ROWS),
        shares("Who owns them", "Owner", &audit.owners, MOST_ROWS),
        audit.trend.map(|it| section("Trend", &wording::course(it))).unwrap_or_default(),
        exceptions(audit),
        problems(audit),
    ];
    sections.concat() + "\n`flakeratchet report --output report.html` lists every finding.\n"
}

fn opening(audit: &Audit) -> String {
    let mut text = format!(
        "# Flaky-test audit: {}\n\n**{}.** {}\n\n{} {}\n",
        escape(audit.name),
        wording::headline(audit),
        wording::edition(&audit.edition),
        wording::caveat(audit),
        wording::TIERS
    );
    if !audit.scan.problems.is_empty() {
        text += &format!("\n> {}\n", wording::incomplete(audit));
    }
    text
}

/// Nothing if the body is empty.
fn section(title: &str, body: &str) -> String {
    if body.is_empty() { String::new() } else { format!("\n## {title}\n\n{}\n", body.trim()) }
}

/// The first `most` rows under a head, or nothing if there are none.
fn rows(head: &str, rows: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let left_out = rows.len().saturating_sub(most);
    let shown: String = rows.take(most).map(|row| row + "\n").collect();
    match left_out {
        _ if shown.is_empty() => shown,
        0 => format!("{head}\n{shown}"),
        _ => format!("{head}\n{shown}\nAnd {left_out} more.\n"),
    }
}

fn shares(title: &str, noun: &str, shares: &[Share], most: usize) -> String {
    let row = |it: &Share| format!("| {} | {} | {} |", escape(it.name), it.gated, it.advisory);
    let head = format!("| {noun} | Gated | Advisory |\n|---|--:|--:|");
    section(title, &rows(&head, shares.iter().map(row), most))
}

fn confirmed(confirmed: &Confirmed) -> String {
    let row = |flake: &Flake| {
        let findings = flake
            .findings
            .iter()
            .take(3)
            .map(|it| format!("{} at {}:{}", it.rule, it.place.path, it.place.line));
        let causes = flake
            .dependence
            .map(wording::order)
            .into_iter()
            .chain(flake.race.into_iter().flat_map(wording::timeline))
            .chain(findings);
        let explanation = flake
            .unexplained()
            .map_or_else(|| causes.collect::<Vec<_>>().join("; "), str::to_owned);
        format!(
            "| {} | {} | {} |",
            escape(&test_name(flake.id)),
            wording::rate(flake),
            escape(&explanation)
        )
    };
    let table = rows(
        "| Test | Runs | Findings |\n|---|---|---|",
        confirmed.flakes.iter().map(row),
        MOST_ROWS,
    );
    section("Confirmed flakes", &format!("{}\n\n{table}", wording::repeated(confirmed)))
}

fn margins(audit: &Audit) -> String {
    let Some(proof) = audit.proof else { return String::new() };
    let row = |it: &Measured| {
        let test = escape(it.test.as_deref().unwrap_or_default());
        format!("| {}:{} | {} | {test} |", escape(&it.path), it.line, wording::margin(it))
    };
    let table = rows(
        "| Delay | Margin | Test |\n|---|---|---|",
        audit.margins.iter().copied().map(row),
        MOST_ROWS,
    );
    section("Thinnest margins", &format!("{}\n\n{table}", wording::proved(proof)))
}

fn delays(audit: &Audit) -> String {
    let roles = audit.delays.roles.iter().map(|(role, it)| {
        let (name, meaning) = (role.name(), wording::meaning(role));
        format!("| {name}: {meaning} | {} | {} |", it.count, it.with_reason)
    });
    let table = rows("| Role | Delays | With a reason |\n|---|--:|--:|", roles, usize::MAX);
    let purposes = audit.delays.purposes.iter().map(|(purpose, it)| {
        format!(
            "| {}: {} | {} | {} |",
            purpose.name(),
            wording::aim(purpose),
            it.count,
            it.with_reason
        )
    });
    let purposes =
        rows("| Purpose | Pauses | With a reason |\n|---|--:|--:|", purposes, usize::MAX);
    let text = format!("{}\n\n{table}\n\n{purposes}", wording::asleep(&audit.delays.pauses));
    section("Delays", text.trim_end())
}

fn fixes(audit: &Audit) -> String {
    let items = audit.fixes.iter().enumerate().map(|(index, fix)| {
        format!(
            "{}. **{}** ({}{}): {}\n   - {}: {}{}\n   - Fix: {}",
            index + 1,
            wording::reach(fix),
            escape(&fix.first.rule),
            if fix.first.is_advisory { ", advisory" } else { "" },
            prose(&fix.title()),
            if fix.count > 1 { "First at" } else { "At" },
            escape(&wording::location(&fix.first.place)),
            wording::risk(fix).map(|it| format!("\n   - {it}")).unwrap_or_default(),
            prose(&fix.first.help)
        )
    });
    section("Fix these first", &rows(&format!("{}\n", ranking::METHOD), items, usize::MAX))
}

fn exceptions(audit: &Audit) -> String {
    let listed = audit.exceptions.iter().map(|it| {
        let cells = [&it.location, it.rule, it.reason].map(escape).join(" | ");
        format!("| {} | {cells} |", it.kind)
    });
    let head = "| Kind | Where | Rule | Reason |\n|---|---|---|---|";
    section("Kept on purpose", &rows(head, listed, MOST_ROWS))
}

fn problems(audit: &Audit) -> String {
    let listed = (audit.scan.problems.iter())
        .map(|it| format!("| {} | {} |", escape(&it.path), escape(&it.message)));
    section("Could not be read", &rows("| Path | Problem |\n|---|---|", listed, MOST_ROWS))
}
