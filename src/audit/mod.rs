//! The audit: what a scan says about a suite as a whole. Both formats of `report` read it.

pub mod delays;
pub mod exceptions;
pub mod owners;
pub mod ranking;
pub mod shares;
pub mod trend;

use crate::config::Catalogue;
use crate::finding::Scan;
use crate::proof::{Measured, Proof, Verdict};
use crate::ratchet::Baseline;
use crate::stress::join::Flake;
use delays::Delays;
use exceptions::Exception;
use owners::CodeOwners;
use ranking::Fix;
use shares::{Folders, Share};
use trend::Trend;

/// What an audit is made from.
pub struct Inputs<'a> {
    /// The project's name.
    pub name: &'a str,
    pub scan: &'a Scan,
    pub catalogue: &'a Catalogue,
    /// Empty if the project has none.
    pub baseline: &'a Baseline,
    pub owners: Option<&'a CodeOwners>,
    pub trend: Option<&'a Trend>,
    pub confirmed: Option<Confirmed<'a>>,
    pub proof: Option<&'a Proof>,
}

/// The tests that both passed and failed when the suite was repeated.
pub struct Confirmed<'a> {
    pub runs: usize,
    pub flakes: Vec<Flake<'a>>,
}

pub struct Audit<'a> {
    pub name: &'a str,
    pub scan: &'a Scan,
    pub catalogue: &'a Catalogue,
    // The sections, in the order shown.
    pub confirmed: Option<Confirmed<'a>>,
    pub proof: Option<&'a Proof>,
    pub total: Share<'a>,
    pub rules: Vec<Share<'a>>,
    pub delays: Delays,
    pub fixes: Vec<Fix<'a>>,
    pub folders: Folders<'a>,
    pub files: Vec<Share<'a>>,
    /// Empty without a CODEOWNERS file.
    pub owners: Vec<Share<'a>>,
    pub trend: Option<&'a Trend>,
    pub exceptions: Vec<Exception<'a>>,
}

impl<'a> Audit<'a> {
    pub fn new(inputs: Inputs<'a>) -> Self {
        let Inputs { name, scan, catalogue, baseline, owners, trend, confirmed, proof } = inputs;
        let findings = &scan.findings;
        Self {
            name,
            scan,
            catalogue,
            confirmed,
            proof,
            total: shares::tally(findings, |_| [name]).pop().unwrap_or_default(),
            rules: shares::tally(findings, |it| [it.rule.as_str()]),
            delays: Delays::of(&scan.delays),
            fixes: ranking::rank(findings),
            folders: Folders::of(findings),
            files: shares::by_file(findings),
            owners: owners.map(|it| shares::by_owner(findings, it)).unwrap_or_default(),
            trend,
            exceptions: exceptions::list(&scan.allows, baseline),
        }
    }

    /// The needed delays that are still in the source, thinnest margin first.
    pub fn margins(&self) -> Vec<&'a Measured> {
        let is_there = |it: &&Measured| {
            self.scan
                .findings_in(&it.path)
                .iter()
                .any(|finding| finding.place.line == it.line && finding.ms == it.ms)
        };
        self.proof.into_iter().flat_map(|it| it.with(Verdict::Needed)).filter(is_there).collect()
    }

    /// Why a rule's findings matter.
    pub fn why(&self, rule: &str) -> &'a str {
        self.catalogue.find(rule).map_or("", |it| it.summary)
    }
}
