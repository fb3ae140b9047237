//! The audit report as one page that needs no other file. The template escapes what it is given.

mod chart;
mod data;
mod escape;
mod snippet;

use askama::Template;

use super::text::test_name;
use super::wording;
use crate::audit::shares::Share;
use crate::audit::{Audit, ranking};
use crate::config::Listing;
use crate::model::Language;
use chart::Chart;
use snippet::Snippet;

const STYLE: &str = include_str!("report.css");
const SCRIPT: &str = include_str!("report.js");
const MOST_BARS: usize = 10;
const MOST_MARGINS: usize = 20;
/// As many as the style sheet prints.
const MOST_PRINTED_EXCEPTIONS: usize = 10;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    audit: &'a Audit<'a>,
    chart: Option<Chart<'a>>,
    data: String,
}

pub fn render(audit: &Audit) -> anyhow::Result<String> {
    let chart = audit.trend.and_then(Chart::of);
    Ok(Page { audit, chart, data: data::json(audit)? }.render()?)
}

/// The width of a bar for `count`, where the largest share, which is first, fills the row.
fn width(count: &usize, shares: &[Share]) -> String {
    format!("{:.2}%", *count as f64 * 100.0 / shares.first().map_or(1, Share::total) as f64)
}

/// The rules that have findings, each with its example in the languages of those.
fn lessons<'a>(audit: &Audit<'a>) -> Vec<(Listing<'a>, Vec<[&'a str; 2]>)> {
    let lesson = |share: &Share| {
        let rule = audit.catalogue.find(share.name)?;
        let findings = || audit.scan.findings.iter().filter(|it| it.rule == rule.id);
        let is_met = |language: &Language| {
            findings().any(|it| Language::of(&it.place.path) == Some(*language))
        };
        Some((
            rule,
            Language::ALL.into_iter().filter(is_met).filter_map(|it| rule.example(it)).collect(),
        ))
    };
    audit.rules.iter().filter_map(lesson).collect()
}
