//! Scans files a round at a time, so that memory does not grow with the code that they reach.

use rayon::prelude::*;

use super::file::{self, Outcome};
use crate::config::Config;
use crate::model::FileId;
use crate::project::Project;
use crate::semantics::Engine;
use crate::timeouts::Shared;

/// Code that several rounds reach is parsed in each, so a round is long enough to hide that.
const FILES: usize = 8_000;

pub(super) fn scan(project: &mut Project, config: &Config, files: &[FileId]) -> Vec<Outcome> {
    in_rounds(project, config, files.chunks(FILES))
}

fn in_rounds<'f>(
    project: &mut Project,
    config: &Config,
    rounds: impl Iterator<Item = &'f [FileId]>,
) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    for (earlier, files) in rounds.enumerate() {
        if earlier > 0 {
            project.forget_trees();
        }
        let engine = Engine::new(project, files);
        let shared = Shared::new(engine.knowledge());
        let each = files.par_iter().with_max_len(1);
        outcomes.par_extend(each.filter_map(|&file| file::scan(&shared, config, file)));
    }
    outcomes
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::super::{merge, with_project, with_test_code};
    use super::in_rounds;
    use crate::config::Config;
    use crate::source::{Overlay, WorkingTree};

    #[test]
    fn the_length_of_a_round_changes_nothing() {
        let calling = |from: &str| {
            format!(
                "import {{ settle }} from '{from}';
                test('t', async () => {{ const q = start(); await settle(50); expect(q.size).toBe(1) }})"
            )
        };
        let files = [
            ("a.test.ts", calling("./broken")),
            ("b.test.ts", calling("./wait")),
            ("broken.ts", "export const settle = (((".to_owned()),
            ("c.test.ts", calling("./wait")),
            ("wait.ts", "export const settle = ms => new Promise(r => setTimeout(r, ms))".into()),
        ];
        let files = BTreeMap::from(files.map(|(path, text)| (path.to_owned(), text)));
        let empty = tempfile::tempdir().unwrap();
        let (base, config) = (WorkingTree::open(empty.path()), Config::default());
        let source = Overlay::new(&base, &files);
        let scan = |length| {
            with_project(&source, &config, |project| {
                let files = with_test_code(project, &Vec::from_iter(project.below("")));
                let outcomes = in_rounds(project, &config, files.chunks(length));
                merge::merge(project, &config, &source, outcomes, Vec::new(), &|_| true)
            })
        };
        let whole = scan(files.len());
        assert_eq!(whole.count("c.test.ts", "sleep-before-assert"), 1);
        assert_eq!(whole.problems[0].path, "broken.ts");
        assert_eq!(scan(1), whole);
    }
}
