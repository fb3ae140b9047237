//! Who owns a file, by the project's CODEOWNERS.

use std::collections::{BTreeMap, BTreeSet};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::source::Source;

/// The first of these that exists is the one in force.
const PLACES: [&str; 4] =
    [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];

const NOBODY: &str = "(no owner)";

pub struct CodeOwners {
    /// The way from the file's patterns to the project: empty, or ending in `/`.
    prefix: String,
    globs: GlobSet,
    /// One for each glob.
    lines: Vec<Line>,
}

struct Line {
    /// GitLab's, in lower case. On GitHub a file is one section, with no name.
    section: String,
    owners: Vec<String>,
    /// GitLab's `!pattern`, which takes files out of the section for good.
    excludes: bool,
}

impl CodeOwners {
    /// `prefix` leads from the top of the repository, where hosts look, to the project.
    pub fn load(source: &dyn Source, prefix: &str) -> Option<Self> {
        let read = |prefix: &str| {
            let up = "../".repeat(prefix.matches('/').count());
            let text = PLACES.iter().find_map(|it| source.text(&format!("{up}{it}")).ok())?;
            Self::parse(&text, prefix)
        };
        read(prefix).or_else(|| read(""))
    }

    fn parse(text: &str, prefix: &str) -> Option<Self> {
        let owners_in = |text: &str| -> Vec<_> {
            text.split_whitespace().filter(|it| it.contains('@')).map(str::to_owned).collect()
        };
        let (mut globs, mut lines) = (GlobSetBuilder::new(), Vec::new());
        let (mut section, mut section_owners) = (String::new(), Vec::new());
        for line in text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'))
        {
            let line = line.split(" #").next().unwrap_or_default().replace("\\ ", "\0");
            // `[Section] @team` gives the owners of the lines under it that name none.
            let heading = line.trim_start_matches('^').strip_prefix('[');
            if let Some((name, rest)) = heading.and_then(|it| it.split_once(']')) {
                (section, section_owners) = (name.to_lowercase(), owners_in(rest));
                continue;
            }
            let (pattern, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
            let owners = Some(owners_in(rest)).filter(|it| !it.is_empty());
            for glob in globs_of(&pattern.trim_start_matches('!').replace('\0', " ")) {
                if let Ok(glob) = GlobBuilder::new(&glob).literal_separator(true).build() {
                    globs.add(glob);
                    lines.push(Line {
                        section: section.clone(),
                        owners: owners.as_ref().unwrap_or(&section_owners).clone(),
                        excludes: pattern.starts_with('!'),
                    });
                }
            }
        }
        Some(Self { prefix: prefix.to_owned(), globs: globs.build().ok()?, lines })
    }

    /// In each section, the last line that matches decides. It gives at least one name.
    pub fn of(&self, path: &str) -> Vec<&str> {
        let mut deciding = BTreeMap::<_, &Line>::new();
        for at in self.globs.matches(format!("{}{path}", self.prefix)) {
            let line = &self.lines[at];
            let known = deciding.entry(&line.section).or_insert(line);
            *known = if known.excludes { known } else { line };
        }
        let owners = deciding.into_values().filter(|it| !it.excludes).flat_map(|it| &it.owners);
        let owners: BTreeSet<_> = owners.map(String::as_str).collect();
        if owners.is_empty() { vec![NOBODY] } else { owners.into_iter().collect() }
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
        let text = "* @all\n*.go @gophers # the rest\n/web/ @front @design\ne2e/* @qa\nweb/vendor\nmy\\ db/ @data\n";
        let owners = CodeOwners::parse(text, "").unwrap();
        let of = |path| owners.of(path).join(" ");
        assert_eq!(of("api/a_test.go"), "@gophers");
        assert_eq!(of("web/deep/a.test.ts"), "@design @front");
        assert_eq!(of("api/web/a.test.ts"), "@all");
        assert_eq!((of("e2e/a.ts"), of("e2e/deep/a.ts")), ("@qa".into(), "@all".into()));
        assert_eq!(of("web/vendor/a.ts"), "(no owner)");
        assert_eq!(of("my db/a.ts"), "@data");
    }

    #[test]
    fn each_of_gitlabs_sections_has_its_say() {
        let text = "[Data team][2] @data\n/db/\n!/db/old/\n*.sql\n^[Checks] @qa\n*.ts\n[data TEAM]\n/db/cache/ @cache\n";
        let owners = CodeOwners::parse(text, "").unwrap();
        let of = |path| owners.of(path).join(" ");
        assert_eq!(of("db/a.ts"), "@data @qa");
        assert_eq!(of("db/cache/a.ts"), "@cache @qa");
        assert_eq!(of("db/old/a.sql"), "(no owner)");
    }
}
