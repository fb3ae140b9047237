use syn::{
    Attribute, Block, Expr, FnArg, Ident, ImplItem, Item, Signature, TraitItem, Type, UseTree,
};

use super::attributes::is_test_only;
use super::types::named_type;
use super::{Lower, lower_body};
use crate::model::{Flags, Kind, Slot, Span, Visibility};

impl Lower<'_> {
    pub(super) fn items(&mut self, items: &[Item]) {
        for item in items {
            self.note_statement(item);
            self.item(item, items);
        }
    }

    pub(super) fn item(&mut self, item: &Item, beside: &[Item]) {
        match item {
            Item::Fn(it) => self.function(&it.attrs, &it.sig, Some(&it.block), true),
            Item::Mod(it) => {
                self.open_named(Kind::Module, it.ident.span()).declare(Visibility::Block);
                self.tree.flag(Flags::EXTERNAL, it.content.is_none());
                self.attributes(&it.attrs);
                it.content.iter().for_each(|(_, items)| self.items(items));
                self.tree.close();
            }
            Item::Use(it) => {
                self.note_import(it);
                self.use_tree(&it.tree, &mut Vec::new());
            }
            Item::Const(it) => {
                self.constant(&it.attrs, &it.ident, &it.ty, &it.expr, Flags::empty())
            }
            Item::Static(it) => {
                // An assignment in a deferred body comes too late to mark the variable.
                let is_mutable = matches!(it.mutability, syn::StaticMutability::Mut(_));
                let mut flags = Flags::STATIC;
                flags.set(Flags::REASSIGNED, is_mutable && !self.deferred.is_empty());
                self.constant(&it.attrs, &it.ident, &it.ty, &it.expr, flags);
            }
            Item::Struct(it) => self.structure(it, beside),
            Item::Enum(it) => {
                self.open_named(Kind::Class, it.ident.span()).declare(Visibility::Block).close()
            }
            Item::Impl(it) => self.with_generics(&it.generics, |this| this.implementation(it)),
            Item::Trait(it) => self.with_generics(&it.generics, |this| this.trait_item(it)),
            Item::Type(it) => self.with_generics(&it.generics, |this| this.alias(it)),
            Item::Macro(it) => self.item_macro(it),
            _ => {}
        }
    }

    fn structure(&mut self, item: &syn::ItemStruct, beside: &[Item]) {
        self.open_named(Kind::Class, item.ident.span()).declare(Visibility::Block);
        self.tree.flag(Flags::TEST_ONLY, is_test_only(&item.attrs));
        self.with_generics(&item.generics, |this| {
            this.borrow_bounds(item, beside);
            for field in &item.fields {
                if let Some(name) = &field.ident {
                    this.field(name, &field.ty, None);
                }
            }
        });
        self.tree.close();
    }

    fn trait_item(&mut self, item: &syn::ItemTrait) {
        self.open_named(Kind::Class, item.ident.span()).declare(Visibility::Block);
        self.tree.flag(Flags::TEST_ONLY, is_test_only(&item.attrs));
        self.traits(Slot::Type, &item.supertraits);
        for item in &item.items {
            self.note_statement(item);
            if let TraitItem::Fn(it) = item {
                self.function(&it.attrs, &it.sig, it.default.as_ref(), false);
            }
        }
        self.tree.close();
    }

    fn alias(&mut self, item: &syn::ItemType) {
        self.tree
            .open(Kind::Let, Span::NONE)
            .flag(Flags::TEST_ONLY, is_test_only(&item.attrs))
            .slot(Slot::Target);
        self.open_named(Kind::Bind, item.ident.span())
            .flag(Flags::NAMESPACE, true)
            .declare(Visibility::Block)
            .close();
        self.type_in(Slot::Value, &item.ty);
        self.tree.close();
    }

    fn implementation(&mut self, block: &syn::ItemImpl) {
        let name = named_type(&block.self_ty).and_then(|path| path.segments.last());
        self.open_named(Kind::Class, name.map_or(block.impl_token.span, |name| name.ident.span()));
        self.tree.flag(Flags::TEST_ONLY, is_test_only(&block.attrs));
        block.trait_.iter().for_each(|(path, _)| self.type_path(Slot::Type, path));
        for item in &block.items {
            self.note_statement(item);
            match item {
                ImplItem::Fn(it) => self.function(&it.attrs, &it.sig, Some(&it.block), false),
                ImplItem::Const(it) => self.field(&it.ident, &it.ty, Some(&it.expr)),
                _ => {}
            }
        }
        self.tree.close();
    }

    fn field(&mut self, name: &Ident, ty: &Type, value: Option<&Expr>) {
        self.open_named(Kind::Field, name.span());
        self.declared_type(ty);
        self.child(Slot::Value, value);
        self.tree.close();
    }

    fn function(
        &mut self,
        attributes: &[Attribute],
        signature: &Signature,
        body: Option<&Block>,
        declares: bool,
    ) {
        let name = self.text_of(signature.ident.span());
        let start =
            signature.asyncness.as_ref().map_or(signature.fn_token.span, |token| token.span);
        self.open(Kind::Function, start)
            .name(name)
            .flag(Flags::ASYNC, signature.asyncness.is_some());
        if declares {
            self.tree.declare(Visibility::Block);
        }
        self.attributes(attributes);
        self.with_generics(&signature.generics, |this| this.signature(signature));
        body.into_iter().for_each(|it| self.function_body(it));
        self.tree.close();
    }

    fn signature(&mut self, signature: &Signature) {
        for input in &signature.inputs {
            if let FnArg::Typed(param) = input {
                self.param(&param.pat, Some(&param.ty));
            }
        }
        if let syn::ReturnType::Type(_, ty) = &signature.output {
            self.declared_type(ty);
        }
    }

    fn function_body(&mut self, body: &Block) {
        if body.stmts.is_empty() {
            let braces = self.span(body.brace_token.span.join());
            if self.deferred.binary_search_by_key(&(braces.start + 1), |it| it.start).is_ok() {
                return self.tree.defer_body(braces, lower_body);
            }
        }
        // A deferred body sees no bounds, and both kinds must come out alike.
        let bounds = std::mem::take(&mut self.bounds);
        self.block(Slot::Body, body);
        self.bounds = bounds;
    }

    pub(super) fn constant(
        &mut self,
        attributes: &[Attribute],
        name: &Ident,
        ty: &Type,
        value: &Expr,
        flags: Flags,
    ) {
        self.tree
            .open(Kind::Let, Span::NONE)
            .flag(Flags::TEST_ONLY, is_test_only(attributes))
            .slot(Slot::Target);
        self.open_named(Kind::Bind, name.span())
            .flag(flags, true)
            .declare(Visibility::Block)
            .close();
        self.declared_type(ty);
        self.child(Slot::Value, value);
        self.tree.close();
    }

    fn use_tree<'u>(&mut self, tree: &'u UseTree, path: &mut Vec<&'u Ident>) {
        match tree {
            UseTree::Path(it) => {
                path.push(&it.ident);
                self.use_tree(&it.tree, path);
                path.pop();
            }
            UseTree::Group(it) => it.items.iter().for_each(|tree| self.use_tree(tree, path)),
            UseTree::Name(it) => self.import(path, &it.ident, None),
            UseTree::Rename(it) => self.import(path, &it.ident, Some(&it.rename)),
            UseTree::Glob(_) => {
                self.tree.open(Kind::Glob, Span::NONE).slot(Slot::Value);
                self.segments(path, false, true);
                self.tree.close();
            }
        }
    }

    fn import(&mut self, prefix: &[&Ident], last: &Ident, alias: Option<&Ident>) {
        let path: Vec<_> = prefix.iter().copied().chain((last != "self").then_some(last)).collect();
        let Some(name) = alias.or(path.last().copied()) else { return };
        self.tree.open(Kind::Let, Span::NONE).slot(Slot::Target);
        self.open_named(Kind::Bind, name.span())
            .flag(Flags::IMPORTED, true)
            .declare(Visibility::Block)
            .close();
        self.tree.slot(Slot::Value);
        self.segments(&path, false, true);
        self.tree.close();
    }
}
