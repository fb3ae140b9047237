//! Patterns for calls: names joined by `.` (or by `::`, where a name holds a dot), with `{a,b}` for
//! alternatives, a leading `*` for any receiver or none, `**` for any run of names, and a `*` at
//! the end of a name for any ending.

pub(super) struct Pattern {
    any_receiver: bool,
    before: Vec<String>,
    /// The last name, or its start if `open_ended`.
    pub name: String,
    pub open_ended: bool,
}

impl Pattern {
    pub(super) fn parse_all(text: &str) -> Vec<Self> {
        let Some((before, (choices, after))) =
            text.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
        else {
            return vec![Self::parse(text)];
        };
        choices
            .split(',')
            .flat_map(|choice| Self::parse_all(&format!("{before}{}{after}", choice.trim())))
            .collect()
    }

    fn parse(text: &str) -> Self {
        let separator = if text.contains("::") { "::" } else { "." };
        let mut names = text.split(separator).filter(|name| !name.is_empty()).peekable();
        let any_receiver = names.next_if_eq(&"*").is_some();
        let mut before: Vec<String> = names.map(str::to_owned).collect();
        let mut name = before.pop().unwrap_or_default();
        let open_ended = name.ends_with('*');
        name.truncate(name.trim_end_matches('*').len());
        Self { any_receiver, before, name, open_ended }
    }

    pub(super) fn matches(&self, path: &[&str]) -> bool {
        let Some((last, before)) = path.split_last() else { return false };
        let ends_alike =
            if self.open_ended { last.starts_with(&self.name) } else { *last == self.name };
        ends_alike && leads_to(&self.before, before, self.any_receiver)
    }

    /// Whether its open end falls within a word of the name, as `wait*` does in `waiting`.
    pub(super) fn splits_word(&self, path: &[&str]) -> bool {
        let rest = path.last().and_then(|it| it.strip_prefix(&self.name)).unwrap_or_default();
        !self.name.ends_with('_') && rest.starts_with(|it: char| it.is_ascii_lowercase())
    }

    /// For an open-ended one. Most that share a name's first letter differ in the second.
    pub(super) fn may_start(&self, name: &str) -> bool {
        self.name.len() <= name.len() && self.name.bytes().zip(name.bytes()).all(|(a, b)| a == b)
    }

    /// The library that it starts with, and the name in that.
    pub(super) fn library_item(&self) -> Option<(String, String)> {
        let library = self.before.first().filter(|_| !self.any_receiver)?;
        Some((library.clone(), self.before.get(1).unwrap_or(&self.name).clone()))
    }

    /// Whether it names one library's call, rather than a method of anything.
    pub(super) fn is_specific(&self) -> bool {
        !self.open_ended && (!self.any_receiver || !self.before.is_empty())
    }
}

/// Compares from the end, where names differ soonest.
fn leads_to(pattern: &[String], path: &[&str], from_anywhere: bool) -> bool {
    let Some((wanted, earlier)) = pattern.split_last() else {
        return from_anywhere || path.is_empty();
    };
    if wanted == "**" {
        return (0..=path.len()).any(|end| leads_to(earlier, &path[..end], from_anywhere));
    }
    let fits = |name: &str| {
        wanted.strip_suffix('*').map_or(name == wanted, |start| name.starts_with(start))
    };
    path.split_last()
        .is_some_and(|(name, rest)| fits(name) && leads_to(earlier, rest, from_anywhere))
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    fn matches(pattern: &str, path: &[&str]) -> bool {
        Pattern::parse_all(pattern).iter().any(|pattern| pattern.matches(path))
    }

    #[test]
    fn patterns_match_whole_names() {
        assert!(matches("{,window.}setTimeout", &["setTimeout"]));
        assert!(!matches("{,window.}setTimeout", &["socket", "setTimeout"]));
        assert!(matches("*::time::sleep", &["tokio", "time", "sleep"]));
        assert!(!matches("*::time::sleep", &["runtime", "sleep"]));
        assert!(matches("*.findBy*", &["screen", "findByText"]));
        assert!(
            matches("cy.**.wait", &["cy", "wait"])
                && matches("cy.**.wait", &["cy", "get", "click", "wait"])
        );
        assert!(!matches("cy.**.wait", &["page", "get", "wait"]));
        assert!(matches("*::Mock*::check", &["MockStore", "check"]));
        assert!(matches("expect.js::", &["expect.js"]));
    }
}
