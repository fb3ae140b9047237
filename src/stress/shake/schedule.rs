//! Puts the preload into a run's folder, and reads what it wrote there.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::Delay;
use crate::stress::record::TestId;
use crate::stress::reports;

const FOLDER: &str = "shake";
/// From a run's folder.
pub const PRELOAD: &str = "shake/preload.cjs";

macro_rules! scripts {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("preload/", $name)))),*]
    };
}
const SCRIPTS: [(&str, &str); 7] = scripts!(
    "preload.cjs",
    "operations.cjs",
    "running.cjs",
    "schedule.cjs",
    "sites.cjs",
    "sockets.cjs",
    "wrap.cjs"
);

/// For each test file, how many milliseconds its process lived with no delays.
pub type Lifetimes = BTreeMap<String, f64>;

/// What the preload is told. `preload/types.d.ts` describes it.
#[derive(Clone, Copy, Serialize)]
pub struct Schedule<'a> {
    pub seed: u32,
    pub delays: Option<&'a [Delay]>,
    pub lifetimes: &'a Lifetimes,
}

/// What the preload did in a run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    pub seed: u32,
    pub delays: Vec<Delay>,
    /// How much longer the delays can have made each test.
    pub added_ms: BTreeMap<TestId, f64>,
    pub lifetimes: Lifetimes,
    /// It saw a test.
    pub has_reached: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Entry {
    Reached(bool),
    /// With the part of it that no other delay overlaps.
    Delay(Delay, f64),
    Life(String, f64),
}

impl Schedule<'_> {
    pub(in crate::stress) fn lay_out(&self, run_folder: &Path, root: &Path) -> io::Result<()> {
        let folder = run_folder.join(FOLDER);
        fs::create_dir(&folder)?;
        SCRIPTS.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
        let mut settings = serde_json::to_value(self)?;
        settings["root"] = root.canonicalize()?.to_string_lossy().into();
        fs::write(folder.join("settings.json"), settings.to_string())
    }

    pub(in crate::stress) fn trace(&self, run_folder: &Path) -> Trace {
        let log = reports::text(&run_folder.join(FOLDER), "log.jsonl").unwrap_or_default();
        let mut trace = Trace { seed: self.seed, ..Trace::default() };
        for entry in log.lines().filter_map(reports::from_json) {
            match entry {
                Entry::Reached(has_reached) => trace.has_reached = has_reached,
                Entry::Delay(delay, added_ms) => {
                    let test = TestId { file: delay.file.clone(), name: delay.test.clone() };
                    *trace.added_ms.entry(test).or_default() += added_ms;
                    trace.delays.push(delay);
                }
                Entry::Life(file, ms) => _ = trace.lifetimes.insert(file, ms.ceil()),
            }
        }
        trace
    }
}
