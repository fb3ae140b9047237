use syn::{
    Attribute, Block, Expr, FnArg, Ident, ImplItem, Item, Signature, TraitItem, Type, UseTree,
};

use super::Lower;
use super::attributes::is_test_only;
use super::patterns::named_type;
use crate::model::{Flags, Kind, Slot, Span, Visibility};

impl Lower<'_> {
    pub(super) fn item(&mut self, item: &Item) {
        match item {
            Item::Fn(it) => self.function(&it.attrs, &it.sig, &it.block, true),
            Item::Mod(it) => {
                self.open_named(Kind::Module, it.ident.span()).declare(Visibility::Block);
                self.tree.flag(Flags::EXTERNAL, it.content.is_none());
                self.attributes(&it.attrs);
                it.content.iter().flat_map(|(_, items)| items).for_each(|item| self.item(item));
                self.tree.close();
            }
            Item::Use(it) => self.use_tree(&it.tree, &mut Vec::new()),
            Item::Const(it) => self.constant(&it.attrs, &it.ident, &it.ty, &it.expr, false),
            Item::Static(it) => self.constant(&it.attrs, &it.ident, &it.ty, &it.expr, true),
            Item::Struct(it) => {
                self.open_named(Kind::Class, it.ident.span()).declare(Visibility::Block);
                self.tree.flag(Flags::TEST_ONLY, is_test_only(&it.attrs));
                for field in &it.fields {
                    if let Some(name) = &field.ident {
                        self.field(name, &field.ty, None);
                    }
                }
                self.tree.close();
            }
            Item::Enum(it) => {
                self.open_named(Kind::Class, it.ident.span()).declare(Visibility::Block).close()
            }
            Item::Impl(it) => self.implementation(it),
            Item::Trait(it) => {
                self.open_named(Kind::Class, it.ident.span()).declare(Visibility::Block);
                self.tree.flag(Flags::TEST_ONLY, is_test_only(&it.attrs));
                for item in &it.items {
                    if let TraitItem::Fn(syn::TraitItemFn {
                        attrs, sig, default: Some(body), ..
                    }) = item
                    {
                        self.function(attrs, sig, body, false);
                    }
                }
                self.tree.close();
            }
            Item::Macro(it) => self.item_macro(it),
            _ => {}
        }
    }

    fn implementation(&mut self, block: &syn::ItemImpl) {
        let name = named_type(&block.self_ty).and_then(|path| path.segments.last());
        self.open_named(Kind::Class, name.map_or(block.impl_token.span, |name| name.ident.span()));
        self.tree.flag(Flags::TEST_ONLY, is_test_only(&block.attrs));
        for item in &block.items {
            match item {
                ImplItem::Fn(it) => self.function(&it.attrs, &it.sig, &it.block, false),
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
        body: &Block,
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
        for input in &signature.inputs {
            if let FnArg::Typed(param) = input {
                self.param(&param.pat, Some(&param.ty));
            }
        }
        if let syn::ReturnType::Type(_, ty) = &signature.output {
            self.declared_type(ty);
        }
        self.block(Slot::Body, body);
        self.tree.close();
    }

    pub(super) fn constant(
        &mut self,
        attributes: &[Attribute],
        name: &Ident,
        ty: &Type,
        value: &Expr,
        is_static: bool,
    ) {
        self.tree
            .open(Kind::Let, Span::NONE)
            .flag(Flags::TEST_ONLY, is_test_only(attributes))
            .slot(Slot::Target);
        self.open_named(Kind::Bind, name.span())
            .flag(Flags::STATIC, is_static)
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
