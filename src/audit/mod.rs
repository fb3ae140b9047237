//! The audit: what a scan says about a suite as a whole. Both formats of `report` read it.

pub mod delays;
pub mod exceptions;
pub mod owners;
pub mod ranking;
pub mod shares;
pub mod trend;

use crate::config::Catalogue;
use crate::finding::{Finding, Scan};
use crate::proof::{Measured, Proof, Verdict};
use crate::ratchet::Baseline;
use crate::stress::join::Flake;
use delays::Delays;
use exceptions::Exception;
use owners::CodeOwners;
use ranking::Fix;
use shares::{Owners, Share};
use trend::Trend;

/// What an audit is made from.
pub struct Inputs<'a> {
    /// The project's name.
    pub name: &'a str,
    pub edition: Edition,
    pub scan: &'a Scan,
    pub catalogue: &'a Catalogue,
    /// Empty if the project has none.
    pub baseline: &'a Baseline,
    pub owners: Option<&'a CodeOwners>,
    pub trend: Option<&'a Trend>,
    pub confirmed: Option<Confirmed<'a>>,
    pub proof: Option<&'a Proof>,
}

/// When an audit was made, and of what.
pub struct Edition {
    /// As `YYYY-MM-DD`.
    pub date: String,
    pub commit: Option<String>,
    /// Some source file is not as that commit has it.
    pub is_edited: bool,
}

/// The tests that both passed and failed when the suite was repeated.
pub struct Confirmed<'a> {
    pub runs: usize,
    pub flakes: Vec<Flake<'a>>,
}

pub struct Audit<'a> {
    pub name: &'a str,
    pub edition: Edition,
    pub scan: &'a Scan,
    pub catalogue: &'a Catalogue,
    // The sections, in the order shown.
    pub confirmed: Option<Confirmed<'a>>,
    pub proof: Option<&'a Proof>,
    /// The needed delays that are still in the source, thinnest margin first.
    pub margins: Vec<&'a Measured>,
    pub total: Share<'a>,
    pub rules: Vec<Share<'a>>,
    pub delays: Delays,
    pub fixes: Vec<Fix<'a>>,
    pub folders: Vec<Share<'a>>,
    pub files: Vec<Share<'a>>,
    /// Empty without a CODEOWNERS file.
    pub owners: Vec<Share<'a>>,
    pub owners_by_file: Owners<'a>,
    pub trend: Option<&'a Trend>,
    pub exceptions: Vec<Exception<'a>>,
}

impl<'a> Audit<'a> {
    pub fn new(inputs: Inputs<'a>) -> Self {
        let Inputs { name, edition, scan, catalogue, baseline, owners, trend, confirmed, proof } =
            inputs;
        let (findings, files) = (&scan.findings, shares::by_file(&scan.findings));
        let is_there = |it: &&Measured| {
            let is_that = |finding: &Finding| finding.place.line == it.line && finding.ms == it.ms;
            scan.findings_in(&it.path).iter().any(is_that)
        };
        let measured = |verdict| -> Vec<_> {
            proof.into_iter().flat_map(|it| it.with(verdict)).filter(is_there).collect()
        };
        let margins = measured(Verdict::Needed);
        let owners_by_file =
            files.iter().filter_map(|it| Some((it.name, owners?.of(it.name)))).collect();
        Self {
            name,
            edition,
            scan,
            catalogue,
            confirmed,
            proof,
            total: shares::tally(findings, |_| [name]).pop().unwrap_or_default(),
            rules: shares::tally(findings, |it| [it.rule.as_str()]),
            delays: Delays::of(&scan.delays),
            fixes: ranking::rank(scan, &margins, &measured(Verdict::NoEffect)),
            margins,
            folders: shares::by_folder(findings),
            files,
            owners: shares::by_owner(findings, &owners_by_file),
            owners_by_file,
            trend,
            exceptions: exceptions::list(&scan.allows, baseline),
        }
    }

    /// Why a rule's findings matter.
    pub fn why(&self, rule: &str) -> &'a str {
        self.catalogue.find(rule).map_or("", |it| it.summary)
    }
}
