//! Which tree-sitter grammar reads which file.

use crate::model::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grammar {
    TypeScript,
    /// JavaScript too, which may hold JSX under any extension.
    Tsx,
    Rust,
    Go,
}

impl Grammar {
    pub(super) fn all_for(language: Language) -> &'static [Self] {
        match language {
            Language::TypeScript => &[Self::Tsx, Self::TypeScript],
            Language::Rust => &[Self::Rust],
            Language::Go => &[Self::Go],
        }
    }

    pub(super) fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1 {
            "ts" | "mts" | "cts" => Some(Self::TypeScript),
            "tsx" | "js" | "jsx" | "mjs" | "cjs" => Some(Self::Tsx),
            "rs" => Some(Self::Rust),
            "go" => Some(Self::Go),
            _ => None,
        }
    }

    pub(super) fn load(self) -> tree_sitter::Language {
        match self {
            Self::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
            Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX.into(),
            Self::Rust => tree_sitter_rust::LANGUAGE.into(),
            Self::Go => tree_sitter_go::LANGUAGE.into(),
        }
    }
}
