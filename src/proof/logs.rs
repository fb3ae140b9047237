//! What a run that went wrong had to say.

use std::fs;
use std::io::Write;
use std::path::Path;

use crate::stress::record::{RunOutcome, RunRecord, Status};
use crate::stress::{STDERR_LOG, STDOUT_LOG};

const LONGEST_LINE: usize = 200;
/// In a line on which a compiler or a runner names a mistake.
const MARKS: [&str; 6] = ["error:", "Error:", "error[", "error TS", "panic", ".go:"];

fn text(record: &RunRecord) -> String {
    let folder = Path::new(&record.log).parent().unwrap_or(Path::new(""));
    let read = |name| crate::source::decode(&fs::read(folder.join(name)).unwrap_or_default());
    anstream::adapter::strip_str(&[STDERR_LOG, STDOUT_LOG].map(read).join("\n")).to_string()
}

/// The one line that best says what went wrong.
pub(super) fn complaint(record: &RunRecord) -> String {
    if record.outcome == RunOutcome::Hung {
        return "it ran past `--run-timeout`".to_owned();
    }
    if let Some(case) = record.cases.iter().find(|it| it.status > Status::Passed) {
        return format!("{}: {}", case.id.name, case.message.as_deref().unwrap_or("it failed"));
    }
    let text = text(record);
    let mut lines = text.lines().map(str::trim).filter(|it| !it.is_empty());
    let line =
        lines.clone().find(|line| MARKS.iter().any(|it| line.contains(it))).or(lines.next_back());
    let line = line.unwrap_or("the runner said nothing");
    // Go wraps each line that its compiler prints.
    let event = serde_json::from_str::<serde_json::Value>(line).unwrap_or_default();
    event["Output"].as_str().map_or(line, str::trim).chars().take(LONGEST_LINE).collect()
}

/// Saves a run's log where it outlives the copy, and says where that is.
pub(super) fn kept(record: &RunRecord) -> String {
    let save = || -> std::io::Result<_> {
        let mut file =
            tempfile::Builder::new().prefix("flakeratchet-").suffix(".log").tempfile()?;
        file.write_all(text(record).as_bytes())?;
        Ok(file.keep()?.1)
    };
    save().map_or(String::new(), |it| format!("; the log is {}", it.display()))
}
