//! Lays the trend out in a box of 100 by 100, which the page stretches.

use crate::audit::trend::{Origin, Point, Trend};

pub(super) struct Chart<'a> {
    /// The total at the top edge. The bottom edge is zero.
    pub(super) top: usize,
    pub(super) first: &'a Point,
    pub(super) last: &'a Point,
    /// Each point with its x and y.
    pub(super) dots: Vec<(&'a Point, String, String)>,
    /// An SVG path through the dots.
    pub(super) line: String,
}

impl<'a> Chart<'a> {
    pub(super) fn of(trend: &'a Trend) -> Option<Self> {
        let [first, .., last] = trend.points.as_slice() else { return None };
        let top = round_up(trend.points.iter().map(|it| it.total).max()?);
        let dot = |(index, point): (usize, &'a Point)| {
            let x = match last.time - first.time {
                0 => index as f64 / (trend.points.len() - 1) as f64,
                span => (point.time - first.time) as f64 / span as f64,
            };
            let y = 1.0 - point.total as f64 / top as f64;
            (point, format!("{:.2}", x * 100.0), format!("{:.2}", y * 100.0))
        };
        let dots: Vec<_> = trend.points.iter().enumerate().map(dot).collect();
        let mut line = format!("M0 {}", dots[0].2);
        line.extend(dots.iter().map(|(_, x, y)| match trend.origin {
            // A baseline holds its value until the next commit changes it.
            Origin::Baseline => format!("H{x}V{y}"),
            Origin::Scans => format!("L{x} {y}"),
        }));
        Some(Self { top, first, last, dots, line })
    }
}

/// A round number, no smaller, whose half is whole.
fn round_up(total: usize) -> usize {
    let total = total.max(1);
    total.next_multiple_of(2 * 10_usize.pow((total / 4).max(1).ilog10()))
}
