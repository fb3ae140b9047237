//! Writes to a path that is the same for every test and every run.

use super::Analysis;
use super::strings::{SHARED_DIRECTORY, UNKNOWN};
use crate::model::Node;
use crate::vocabulary::Meaning;

const TEMPORARY: [&str; 3] = ["/tmp/", "/var/tmp/", "/dev/shm/"];

impl<'a> Analysis<'a> {
    /// The fixed path that a call writes or deletes, with `…` for a computed shared directory.
    pub(crate) fn fixed_path_written(&self, call: Node<'a>) -> Option<String> {
        let path = self.operand_text(call, Meaning::WriteFile)?;
        let mut roots = TEMPORARY.into_iter().chain([SHARED_DIRECTORY]);
        let rest = roots.find_map(|root| path.strip_prefix(root))?;
        let is_fixed = !rest.trim_matches('/').is_empty() && !rest.contains(UNKNOWN);
        (is_fixed && !self.is_mocked(&self.callee(call).path) && !self.is_switched_off(call))
            .then(|| path.replace(SHARED_DIRECTORY, "…"))
    }
}
