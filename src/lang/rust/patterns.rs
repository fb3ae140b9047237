//! Patterns.

use syn::{Pat, Type};

use super::Lower;
use crate::model::{Kind, Slot, Span, Visibility};

impl Lower<'_> {
    pub(super) fn param(&mut self, pattern: &Pat, ty: Option<&Type>) {
        self.tree.slot(Slot::Param).open(Kind::Param, Span::NONE);
        self.pattern(Slot::Target, pattern);
        if let Some(ty) = ty {
            self.declared_type(ty);
        }
        self.tree.close();
    }

    pub(super) fn pattern(&mut self, slot: Slot, pattern: &Pat) {
        self.tree.slot(slot);
        match pattern {
            // By convention a capital starts a constant or variant, such as `None`.
            Pat::Ident(it) if self.text_of(it.ident.span()).starts_with(char::is_uppercase) => {
                self.open_named(Kind::Opaque, it.ident.span()).close();
            }
            Pat::Ident(it) => {
                self.open_named(Kind::Bind, it.ident.span()).declare(Visibility::Onwards).close()
            }
            Pat::Reference(it) => self.pattern(slot, &it.pat),
            Pat::Paren(it) => self.pattern(slot, &it.pat),
            Pat::Type(it) => {
                self.pattern(slot, &it.pat);
                self.declared_type(&it.ty);
            }
            Pat::Guard(it) => {
                self.pattern(slot, &it.pat);
                self.child(Slot::Condition, &*it.guard);
            }
            Pat::Tuple(it) => self.pattern_list(Kind::Array, "", &it.elems),
            Pat::Slice(it) => self.pattern_list(Kind::Array, "", &it.elems),
            Pat::Or(it) => self.pattern_list(Kind::Opaque, "", &it.cases),
            Pat::TupleStruct(it) => {
                let variant =
                    it.path.segments.last().map_or("", |last| self.text_of(last.ident.span()));
                self.pattern_list(Kind::Opaque, variant, &it.elems);
            }
            Pat::Struct(it) => {
                self.tree.open(Kind::Object, Span::NONE);
                for field in &it.fields {
                    self.open_member(Kind::Property, &field.member);
                    self.pattern(Slot::Target, &field.pat);
                    self.tree.close();
                }
                self.tree.close();
            }
            Pat::Lit(it) => self.literal(&it.lit),
            Pat::Path(it) => self.qualified_path(it),
            _ => self.tree.leaf(Kind::Opaque, Span::NONE, ""),
        }
    }

    fn pattern_list<'p>(
        &mut self,
        kind: Kind,
        name: &str,
        patterns: impl IntoIterator<Item = &'p Pat>,
    ) {
        self.tree.open(kind, Span::NONE).name(name);
        patterns.into_iter().for_each(|pattern| self.pattern(Slot::Other, pattern));
        self.tree.close();
    }
}
