//! The explanation of the findings under the pointer.

use gen_lsp_types::{Hover, MarkupContent, MarkupKind, Position};

use super::range;
use crate::config::Catalogue;
use crate::finding::Finding;
use crate::model::Language;
use crate::output::markdown::{escape, prose};
use crate::output::text;

pub fn hover(findings: &[Finding], at: Position, catalogue: &Catalogue) -> Option<Hover> {
    let is_under = |it: &&Finding| (range(&it.place).start..=range(&it.place).end).contains(&at);
    let under = text::folded(&findings.iter().filter(is_under).collect::<Vec<_>>());
    let parts: Vec<_> = under.iter().filter_map(|(_, it)| explanation(it, catalogue)).collect();
    let contents = MarkupContent::new(MarkupKind::Markdown, parts.join("\n\n---\n\n"));
    Some(Hover::new(contents.into(), Some(range(&under.first()?.1.place))))
}

fn explanation(finding: &Finding, catalogue: &Catalogue) -> Option<String> {
    let rule = catalogue.find(&finding.rule)?;
    let why = rule.why().map_or_else(|| prose(rule.summary), str::to_owned);
    let example = Language::of(&finding.place.path).and_then(|language| {
        let ([before, after], fence) = (rule.example(language)?, language.name());
        Some(format!(
            "\n\nBefore:\n\n```{fence}\n{before}\n```\n\nAfter:\n\n```{fence}\n{after}\n```"
        ))
    });
    let (id, help) = (escape(rule.id), prose(&finding.help));
    Some(format!("**{id}**\n\n{why}\n\nHere: {help}{}", example.unwrap_or_default()))
}
