//! Attributes, which become calls, and what they say about being compiled only for tests.

use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token};

use super::{Lower, idents};
use crate::model::{Flags, Kind, Slot, Span};

/// Attributes that say nothing about how a test runs.
const IRRELEVANT: [&str; 8] = ["doc", "cfg", "derive", "allow", "warn", "deny", "expect", "inline"];

impl Lower<'_> {
    /// Lowers the attributes of the open node.
    pub(super) fn attributes(&mut self, attributes: &[Attribute]) {
        self.tree.flag(Flags::TEST_ONLY, is_test_only(attributes));
        for attribute in attributes {
            if attribute.path().is_ident("cfg_attr") {
                // Only the attributes that make a test: others may never be in force.
                nested(&attribute.meta)
                    .iter()
                    .skip(1)
                    .filter(|meta| marks_test(meta))
                    .for_each(|meta| self.attribute(meta));
            } else if !IRRELEVANT.iter().any(|name| attribute.path().is_ident(name)) {
                self.attribute(&attribute.meta);
            }
        }
    }

    fn attribute(&mut self, meta: &Meta) {
        self.tree.slot(Slot::Attribute).open(Kind::Call, Span::NONE).slot(Slot::Callee);
        // As a namespace, so that a function called `test` or `timeout` does not capture it.
        self.segments(&idents(meta.path()), false, true);
        match meta {
            Meta::Path(_) => {}
            Meta::NameValue(pair) => self.child(Slot::Argument, &pair.value),
            Meta::List(list) => self.macro_arguments(&list.tokens),
        }
        self.tree.close();
    }
}

pub(super) fn is_test_only(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| makes_test_code(&attribute.meta))
}

/// The same for the text between an attribute's brackets. The commonest are told without parsing.
pub(super) fn is_test_attribute(text: &str) -> bool {
    matches!(text, "test" | "cfg(test)" | "tokio::test")
        || text.contains("test") && syn::parse_str(text).map_or(true, |it| makes_test_code(&it))
}

pub(super) fn makes_test_code(attribute: &Meta) -> bool {
    match attribute.path().get_ident() {
        Some(name) if name == "cfg" => nested(attribute).iter().any(implies_test),
        Some(name) if name == "cfg_attr" => nested(attribute).iter().skip(1).any(marks_test),
        _ => marks_test(attribute),
    }
}

fn marks_test(meta: &Meta) -> bool {
    let name =
        meta.path().segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default();
    name.ends_with("test") || name == "test_case"
}

/// Whether a `cfg` predicate holds only in a test build, or with a feature that is for tests.
fn implies_test(predicate: &Meta) -> bool {
    let for_tests = |meta: &Meta| match meta {
        Meta::NameValue(syn::MetaNameValue {
            value: syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(feature), .. }),
            ..
        }) => feature.value().split(['-', '_']).any(|word| word.starts_with("test")),
        _ => implies_test(meta),
    };
    match predicate.path().get_ident() {
        Some(name) if name == "all" => nested(predicate).iter().any(implies_test),
        Some(name) if name == "any" => {
            let choices = nested(predicate);
            choices.iter().any(implies_test) && choices.iter().all(for_tests)
        }
        Some(name) => name == "test",
        None => false,
    }
}

fn nested(meta: &Meta) -> Punctuated<Meta, Token![,]> {
    meta.require_list()
        .and_then(|list| list.parse_args_with(Punctuated::parse_terminated))
        .unwrap_or_default()
}
