//! Reads the runners' reports. Totals are never trusted: only cases count.

pub(super) mod go;
pub(super) mod jest;
pub(super) mod junit;
mod paths;
#[cfg(test)]
mod tests;

pub(super) use paths::Paths;

/// The first line that says something, without colours.
fn first_line(text: &str) -> Option<String> {
    text.lines()
        .map(|line| anstream::adapter::strip_str(line).to_string().trim().to_owned())
        .find(|line| !line.is_empty())
}
