//! The audit: what a scan says about a suite as a whole. Both formats of `report` read it.

pub mod owners;
pub mod trend;
