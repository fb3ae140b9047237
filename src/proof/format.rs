//! What `prove` found, as it is written and read.

use serde::{Deserialize, Serialize, Serializer};

const VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
pub struct Proof {
    version: u32,
    /// Thinnest margin first.
    pub results: Vec<Measured>,
}

#[derive(Deserialize, Serialize)]
pub struct Measured {
    pub path: String,
    pub line: u32,
    pub test: Option<String>,
    pub verdict: Verdict,
    #[serde(serialize_with = "plainly")]
    pub ms: Option<f64>,
    /// For a needed delay, the shortest tried that passes.
    #[serde(default, serialize_with = "plainly", skip_serializing_if = "Option::is_none")]
    pub shortest_ms: Option<f64>,
    /// Why it is unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Needed,
    NoEffect,
    Unknown,
}

impl Proof {
    pub fn new(mut results: Vec<Measured>) -> Self {
        results.sort_by(|one, other| {
            let spare = |it: &Measured| {
                it.ms.zip(it.shortest_ms).map_or(f64::INFINITY, |(ms, shortest)| ms - shortest)
            };
            (one.verdict.cmp(&other.verdict))
                .then(other.share().total_cmp(&one.share()))
                .then(spare(one).total_cmp(&spare(other)))
        });
        Self { version: VERSION, results }
    }

    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let proof: Self = serde_json::from_str(text)?;
        anyhow::ensure!(
            proof.version == VERSION,
            "it has version {}; upgrade flakeratchet",
            proof.version
        );
        Ok(Self::new(proof.results))
    }

    pub fn with(&self, verdict: Verdict) -> impl Iterator<Item = &Measured> {
        self.results.iter().filter(move |it| it.verdict == verdict)
    }
}

impl Measured {
    /// How much of the delay is needed, or 0 where that is not known.
    fn share(&self) -> f64 {
        self.shortest_ms.zip(self.ms).map_or(0.0, |(shortest, ms)| shortest / ms)
    }
}

/// A whole number has no fraction.
fn plainly<S: Serializer>(ms: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match ms {
        Some(ms) if ms.fract() == 0.0 => serializer.serialize_u64(*ms as u64),
        other => other.serialize(serializer),
    }
}
