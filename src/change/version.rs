//! One text of one file, to tell which findings a later text adds to it.

use super::side::{Side, Sight};
use crate::finding::{Finding, Scan};
use crate::scan::Unit;
use crate::source::Source;

#[derive(Default)]
pub struct Version {
    side: Side,
    units: Vec<Unit>,
}

impl Version {
    pub fn of(scan: &Scan, source: &dyn Source) -> Self {
        let mut side = Side::default();
        side.absorb(scan, |_| Some(Sight::Counted));
        Self { units: side.units(source), side }
    }

    /// Of gated findings.
    pub fn count(&self, rule: &str) -> usize {
        self.side.findings.iter().filter(|(it, _)| it.rule == rule).count()
    }

    /// Its gated findings that an earlier version did not have.
    pub fn added_since(&self, old: &Self) -> impl Iterator<Item = &Finding> + use<'_> {
        let pairs = super::pair_in((&old.side, &old.units), (&self.side, &self.units));
        self.side.findings.iter().zip(pairs).filter(|(_, was)| was.is_none()).map(|((it, _), _)| it)
    }
}
