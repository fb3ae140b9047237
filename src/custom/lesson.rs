//! The short form of a rule's page, for a place that has no room for all of it.

use super::Listing;
use crate::model::Language;

/// One of a project's own rules has no page, so it has none of these parts.
impl<'a> Listing<'a> {
    /// Why the shape flakes, in a paragraph that marks only code, with backticks.
    pub fn why(&self) -> Option<&'a str> {
        self.between("\n## Why it flakes\n\n", "\n\n")
    }

    /// The first example that is reported, and the first repair.
    pub fn example(&self, language: Language) -> Option<[&'a str; 2]> {
        let block = |kind| self.between(&format!("\n```{} {kind}\n", language.name()), "\n```");
        Some([block("bad")?, block("good")?])
    }

    fn between(&self, start: &str, end: &str) -> Option<&'a str> {
        let page = crate::rules::find(self.id)?.doc;
        Some(page.split_once(start)?.1.split_once(end)?.0)
    }
}

#[cfg(test)]
mod tests {
    use crate::custom::Catalogue;

    #[test]
    fn every_built_in_rule_has_a_short_form() {
        for rule in Catalogue::default().all() {
            let why = rule.why().unwrap();
            assert!(why.ends_with('.') && !why.contains("]("), "{}: {why}", rule.id);
            assert!(rule.languages.iter().all(|it| rule.example(*it).is_some()), "{}", rule.id);
        }
    }
}
