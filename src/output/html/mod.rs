//! The audit report as one page that needs no other file. The template escapes what it is given.

mod chart;
mod data;
mod escape;
mod snippet;

use askama::Template;

use super::text::{counted, test_name};
use super::wording;
use crate::audit::shares::Share;
use crate::audit::{Audit, ranking};
use chart::Chart;
use snippet::Snippet;

const STYLE: &str = include_str!("report.css");
const SCRIPT: &str = include_str!("report.js");
const MOST_BARS: usize = 10;
const MOST_MARGINS: usize = 20;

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

/// The findings that get no bar.
fn beyond(shares: &[Share], most: &usize) -> usize {
    shares.iter().skip(*most).map(Share::total).sum()
}

fn has_shared_fix(audit: &Audit) -> bool {
    audit.fixes.iter().any(|it| it.count > 1)
}
