//! Scans of one file after another while some are being edited. The rest are parsed only once.

use std::collections::BTreeMap;

use crate::config::Config;
use crate::finding::Scan;
use crate::project::{Memory, Project};
use crate::source::{Overlay, Source};

/// It serves one source and one configuration, neither of which may change.
#[derive(Default)]
pub struct Rescanner {
    /// With the paths that it is of.
    memory: Option<(Vec<String>, Memory)>,
    /// What lay over the source in the last scan.
    buffers: BTreeMap<String, String>,
}

impl Rescanner {
    /// Scans one path, with the texts of `buffers` in place of those of `source`. A helper's findings
    /// come from all its callers, unless `callers` names the only ones to look at.
    pub fn scan(
        &mut self,
        source: &dyn Source,
        config: &Config,
        buffers: &BTreeMap<String, String>,
        path: &str,
        callers: Option<&[String]>,
    ) -> Scan {
        let source = Overlay::new(source, buffers);
        let known = self.memory.take().filter(|(paths, _)| paths == source.paths());
        let (paths, mut memory) =
            known.unwrap_or_else(|| (source.paths().to_vec(), Memory::new(source.paths().len())));
        let overlaid = buffers.keys().chain(self.buffers.keys());
        let edited = overlaid.filter(|it| buffers.get(*it) != self.buffers.get(*it));
        edited.filter_map(|it| paths.binary_search(it).ok()).for_each(|it| memory.forget(it));
        let (scan, memory) = super::on_big_stacks(|| {
            let mut project = Project::resuming(&source, config, memory);
            let only = [path.to_owned()];
            let among = callers.map(|it| [it, &only].concat()).unwrap_or_default();
            let mut scan = super::scan_project(&mut project, &source, config, &only, &among);
            if callers.is_some() {
                super::merge::add_broken_settings(&mut scan, &project, &source);
            }
            (scan, project.into_memory())
        });
        *self = Self { memory: Some((paths, memory)), buffers: buffers.clone() };
        scan
    }
}
