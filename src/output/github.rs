//! GitHub Actions: a log with annotations, and a job summary.

use super::markdown::escape;
use super::notices::{Notice, Notices};
use super::one_line;

/// GitHub drops a step's further annotations of the same level.
const ANNOTATIONS_PER_LEVEL: usize = 10;
/// Leaves room for several projects in the 1 MiB that a step's summary may have.
const SUMMARY_BYTES: usize = 100_000;

pub fn log(notices: &Notices) -> String {
    let mut lines: Vec<_> = notices.list.iter().map(|it| plain(notices, it)).collect();
    let before = lines.len();
    for is_error in [true, false] {
        let of_level = notices.list.iter().filter(|it| it.is_error == is_error);
        lines.extend(of_level.take(ANNOTATIONS_PER_LEVEL).map(|it| annotation(notices, it)));
    }
    let left_out = notices.list.len() - (lines.len() - before);
    if left_out > 0 {
        lines.push(format!("::notice title=flakeratchet::{left_out} more in this step's log"));
    }
    lines.push(format!("flakeratchet: {}\n", notices.headline));
    lines.join("\n")
}

/// The runner obeys `::` at the start of a line, so the level comes first.
fn plain(notices: &Notices, notice: &Notice) -> String {
    let (level, id, location) = (notice.level(), notice.id, location(notices, notice));
    one_line(&format!("{level}[{id}] {location}: {}", notice.text()))
}

fn location(notices: &Notices, notice: &Notice) -> String {
    let line = notice.place.map(|it| format!(":{}", it.line));
    notices.path(notice) + &line.unwrap_or_default()
}

fn annotation(notices: &Notices, notice: &Notice) -> String {
    let mut properties = format!("file={}", property(&notices.path(notice)));
    if let Some(place) = notice.place {
        properties += &format!(",line={},endLine={}", place.line, place.end_line);
        // GitHub takes columns only for a range within one line.
        if place.line == place.end_line {
            properties += &format!(",col={},endColumn={}", place.column, place.end_column);
        }
    }
    let message = format!("{}\nhelp: {}", one_line(&notice.message), one_line(&notice.help));
    format!("::{} {properties},title={}::{}", notice.level(), property(notice.id), data(&message))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&one_line(text)).replace(':', "%3A").replace(',', "%2C")
}

pub fn summary(notices: &Notices) -> String {
    let mut page = format!("\n### flakeratchet: {}\n\n", notices.headline);
    if !notices.list.is_empty() {
        page += "| Where | Rule | What is wrong | What to do |\n|---|---|---|---|\n";
    }
    for (shown, notice) in notices.list.iter().enumerate() {
        let cells = [&location(notices, notice), notice.id, &notice.message, &notice.help];
        let row = format!("| {} |\n", cells.map(escape).join(" | "));
        if page.len() + row.len() > SUMMARY_BYTES {
            return page + &format!("\n{} more in the log.\n", notices.list.len() - shown);
        }
        page += &row;
    }
    page
}
