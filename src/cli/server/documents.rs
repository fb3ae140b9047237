//! The files that the editor has open, and when each is scanned.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{Diagnostic, Uri};

use super::projects::Projects;
use crate::editor::{Review, Workspace};
use crate::output::lsp::{self, Addresses};

pub(super) struct Documents {
    projects: Projects,
    by_uri: BTreeMap<Uri, Document>,
    /// For each project that cannot be opened, what the editor was told.
    troubles: BTreeMap<PathBuf, String>,
    /// What the editor has yet to be told.
    pub news: Vec<News>,
}

pub(super) enum News {
    Diagnostics(Uri, Option<i32>, Vec<Diagnostic>),
    Trouble(String),
}

struct Document {
    root: PathBuf,
    path: String,
    version: i32,
    text: String,
    due: Due,
    /// Nothing if the text does not parse.
    current: Option<Arc<Current>>,
    /// The last diagnostics, if they were for a text that parses.
    shown: Option<Vec<Diagnostic>>,
    /// From the last review of all its callers. An edit is answered from these alone.
    witnesses: Option<Vec<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Due {
    No,
    /// Another file was edited, or this one has had only a quick review.
    WhenTypingStops,
    Soon,
    /// It was edited.
    First,
}

/// A document's review, with all that is needed to answer questions about it.
pub(super) struct Current {
    pub workspace: Arc<Workspace>,
    pub review: Review,
    pub addresses: Addresses,
}

impl Documents {
    pub(super) fn new(given_root: Option<&Path>, folders: Vec<PathBuf>) -> Self {
        let projects = Projects::new(given_root, folders);
        Self { projects, by_uri: BTreeMap::new(), troubles: BTreeMap::new(), news: Vec::new() }
    }

    pub(super) fn open(&mut self, uri: Uri, version: i32, text: &str) {
        let file = uri.to_file_path().ok().filter(|_| uri.scheme() == "file");
        let Some((root, path)) = file.and_then(|it| self.projects.locate(&it)) else { return };
        self.projects.expect(&root, &path);
        self.defer_all();
        let text = with_plain_line_ends(text);
        let document = Document {
            root,
            path,
            version,
            text,
            due: Due::First,
            current: None,
            shown: None,
            witnesses: None,
        };
        self.by_uri.insert(uri, document);
    }

    pub(super) fn edit(&mut self, uri: &Uri, version: i32, text: &str) {
        if let Some(it) = self.by_uri.get_mut(uri) {
            (it.version, it.text, it.due) = (version, with_plain_line_ends(text), Due::First);
            self.defer_all();
        }
    }

    pub(super) fn close(&mut self, uri: Uri) {
        if self.by_uri.remove(&uri).is_some() {
            self.news.push(News::Diagnostics(uri, None, Vec::new()));
            self.defer_all();
        }
    }

    /// Any file's findings may rest on the one that has changed.
    fn defer_all(&mut self) {
        self.by_uri.values_mut().for_each(|it| it.due = it.due.max(Due::WhenTypingStops));
    }

    pub(super) fn any_is_due(&self) -> bool {
        self.by_uri.values().any(|it| it.due >= Due::Soon)
    }

    /// Takes up what was put off, and what has changed on the disk.
    pub(super) fn catch_up(&mut self) {
        let outdated =
            self.projects.drop_outdated(|root| self.by_uri.values().any(|it| it.root == root));
        for (uri, it) in &mut self.by_uri {
            if outdated.contains(&it.root) {
                // A new configuration file may have made another folder its root.
                let place = uri.to_file_path().ok().and_then(|it| self.projects.locate(&it));
                (it.root, it.path) = place.unwrap_or((it.root.clone(), it.path.clone()));
            } else if it.due == Due::No {
                continue;
            }
            it.due = it.due.max(Due::Soon);
        }
    }

    pub(super) fn review_next(&mut self) {
        if let Some((uri, it)) = self.by_uri.iter().max_by_key(|(_, it)| it.due) {
            self.review(&uri.clone(), it.due == Due::First);
        }
    }

    pub(super) fn current(&mut self, uri: &Uri) -> Option<Arc<Current>> {
        if self.by_uri.get(uri)?.due != Due::No {
            self.review(uri, true);
        }
        self.by_uri.get(uri)?.current.clone()
    }

    fn review(&mut self, uri: &Uri, is_urgent: bool) {
        let callers =
            self.by_uri.get(uri).and_then(|it| it.witnesses.clone()).filter(|_| is_urgent);
        let current = self.scan(uri, callers.as_deref());
        let Some(document) = self.by_uri.get_mut(uri) else { return };
        let was_edited = document.due == Due::First;
        document.due = if callers.is_some() { Due::WhenTypingStops } else { Due::No };
        document.current = None;
        // A half-typed file keeps its last diagnostics, which the editor moves with the text. So do its callers.
        let is_held =
            |it: &Review| if was_edited { it.is_broken() } else { it.meets_broken_buffer() };
        let Some(current) = current.filter(|it| !is_held(&it.review) || document.shown.is_none())
        else {
            return;
        };
        let all = lsp::diagnostics(
            &current.review,
            &current.workspace.config.catalogue,
            &current.addresses,
        );
        if was_edited || document.shown.as_ref() != Some(&all) {
            self.news.push(News::Diagnostics(uri.clone(), Some(document.version), all.clone()));
        }
        if !current.review.is_broken() {
            document.witnesses = callers.or_else(|| Some(current.review.witnesses().to_vec()));
            (document.shown, document.current) = (Some(all), Some(Arc::new(current)));
        }
    }

    fn scan(&mut self, uri: &Uri, callers: Option<&[String]>) -> Option<Current> {
        let Document { root, path, .. } = self.by_uri.get(uri)?;
        let opened = self.projects.get(root);
        opened.disk.watch(path);
        let workspace = match opened.workspace.clone() {
            Ok(workspace) => workspace,
            Err(trouble) => {
                if self.troubles.insert(root.clone(), trouble.clone()).as_ref() != Some(&trouble) {
                    self.news.push(News::Trouble(format!(
                        "{trouble}; findings are not updated until this is fixed"
                    )));
                }
                return None;
            }
        };
        self.troubles.remove(root);
        let open = || self.by_uri.iter().filter(|(_, it)| it.root == *root);
        let buffers = open().map(|(_, it)| (it.path.clone(), it.text.clone())).collect();
        let open = open().map(|(uri, it)| (it.path.clone(), (uri.clone(), it.version))).collect();
        let addresses = Addresses { root: root.clone(), open };
        Some(Current { review: workspace.review(path, buffers, callers), workspace, addresses })
    }
}

/// To an editor a lone carriage return ends a line, and to a scan it does not.
fn with_plain_line_ends(text: &str) -> String {
    text.split("\r\n").map(|it| it.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n")
}
