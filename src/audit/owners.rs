//! Who owns a file, by the project's CODEOWNERS.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::source::Source;

/// The first of these that exists is the one in force.
const PLACES: [&str; 4] =
    [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];

pub struct CodeOwners {
    globs: GlobSet,
    /// The owners for each glob.
    owners: Vec<Vec<String>>,
}

impl CodeOwners {
    pub fn load(source: &dyn Source) -> Option<Self> {
        Self::parse(&source.text(PLACES.into_iter().find(|path| source.has(path))?).ok()?)
    }

    fn parse(text: &str) -> Option<Self> {
        let (mut globs, mut owners, mut section_owners) =
            (GlobSetBuilder::new(), Vec::new(), Vec::new());
        for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
            let line = line.split(" #").next().unwrap_or_default().replace("\\ ", "\0");
            let mut named: Vec<_> = line
                .split_whitespace()
                .skip(1)
                .filter(|it| it.contains('@'))
                .map(str::to_owned)
                .collect();
            // GitLab's `[Section] @team` gives the owners of the lines under it that name none.
            if line.starts_with(['[', '^']) {
                section_owners = named;
                continue;
            }
            if named.is_empty() {
                named.clone_from(&section_owners);
            }
            for glob in
                line.split_whitespace().take(1).flat_map(|it| globs_of(&it.replace('\0', " ")))
            {
                if let Ok(glob) = GlobBuilder::new(&glob).literal_separator(true).build() {
                    globs.add(glob);
                    owners.push(named.clone());
                }
            }
        }
        Some(Self { globs: globs.build().ok()?, owners })
    }

    /// The last line that matches decides.
    pub fn of(&self, path: &str) -> &[String] {
        self.globs.matches(path).last().map_or(&[], |&index| &self.owners[index])
    }
}

/// A pattern covers what is under a folder that it names, except that `docs/*` stops at one level.
fn globs_of(pattern: &str) -> Vec<String> {
    let is_anchored = pattern.trim_end_matches('/').contains('/');
    let glob = format!("{}{}", if is_anchored { "" } else { "**/" }, pattern.trim_matches('/'));
    if pattern.ends_with("/*") { vec![glob] } else { vec![format!("{glob}/**"), glob] }
}

#[cfg(test)]
mod tests {
    use super::CodeOwners;

    #[test]
    fn the_last_matching_line_decides() {
        let text = "* @all\n*.go @gophers # the rest\n/web/ @front @design\ne2e/* @qa\nweb/vendor\n[Data team] @data\nmy\\ db/\n";
        let owners = CodeOwners::parse(text).unwrap();
        let of = |path| owners.of(path).join(" ");
        assert_eq!(of("api/a_test.go"), "@gophers");
        assert_eq!(of("web/deep/a.test.ts"), "@front @design");
        assert_eq!(of("api/web/a.test.ts"), "@all");
        assert_eq!((of("e2e/a.ts"), of("e2e/deep/a.ts")), ("@qa".into(), "@all".into()));
        assert_eq!(of("web/vendor/a.ts"), "");
        assert_eq!(of("my db/a.ts"), "@data");
    }
}
