//! Declared types. One that is known only by its traits is lowered as those traits.

use smallvec::SmallVec;
use syn::punctuated::Punctuated;
use syn::{
    GenericArgument, Generics, Ident, Item, Path, PathArguments, Token, Type, TypeParamBound,
    WherePredicate,
};

use super::{Lower, idents};
use crate::model::{Flags, Kind, Slot, Span};

/// Types that only wrap their first argument.
const WRAPPERS: [&str; 6] = ["Arc", "Box", "Option", "Pin", "Rc", "Result"];
/// Traits that say nothing about whose methods a value has.
const MARKERS: [&str; 10] =
    ["Clone", "Copy", "Debug", "Fn", "FnMut", "FnOnce", "Send", "Sized", "Sync", "Unpin"];

type Bounds = Punctuated<TypeParamBound, Token![+]>;

/// A trait that a generic parameter must have.
pub(super) struct Bound<'t> {
    param: &'t str,
    path: SmallVec<[&'t str; 2]>,
}

impl<'t> Lower<'t> {
    pub(super) fn declared_type(&mut self, ty: &Type) {
        self.type_in(Slot::Type, ty);
    }

    pub(super) fn type_in(&mut self, slot: Slot, ty: &Type) {
        match plain_type(ty) {
            Some(Type::Path(it)) if !self.generic_type(slot, &it.path) => {
                self.type_path(slot, &it.path)
            }
            Some(Type::TraitObject(it)) => self.traits(slot, &it.bounds),
            Some(Type::ImplTrait(it)) => self.traits(slot, &it.bounds),
            _ => {}
        }
    }

    pub(super) fn traits(&mut self, slot: Slot, bounds: &Bounds) {
        traits(bounds).for_each(|path| self.type_path(slot, path));
    }

    pub(super) fn type_path(&mut self, slot: Slot, path: &Path) {
        self.tree.slot(slot);
        self.segments(&idents(path), false, true);
    }

    /// Lowers the traits of a generic parameter, and says whether there were any.
    fn generic_type(&mut self, slot: Slot, path: &Path) -> bool {
        let Some(param) = path.get_ident().filter(|_| !self.bounds.is_empty()) else {
            return false;
        };
        // The traits take the parameter's span, or their parent's would grow to reach the bound.
        let span = self.span(param.span());
        let mut is_bound = false;
        for bound in self.bounds.iter().filter(|it| param == it.param) {
            self.tree.slot(slot);
            for (index, name) in bound.path.iter().enumerate().rev() {
                let kind = if index == 0 { Kind::Name } else { Kind::Member };
                self.tree.open(kind, span).name(name).flag(Flags::NAMESPACE, true);
                self.tree.slot(Slot::Receiver);
            }
            bound.path.iter().for_each(|_| self.tree.close());
            is_bound = true;
        }
        is_bound
    }

    /// Lowers an item with the bounds of its generic parameters in force.
    pub(super) fn with_generics(&mut self, generics: &Generics, lower: impl FnOnce(&mut Self)) {
        let outer = self.bounds.len();
        bounds(generics).for_each(|(param, path)| self.add_bound(param, path));
        lower(self);
        self.bounds.truncate(outer);
    }

    fn add_bound(&mut self, param: &Ident, path: &Path) {
        let path = path.segments.iter().map(|it| self.text_of(it.ident.span())).collect();
        let param = self.text_of(param.span());
        if !self.bounds.iter().any(|it| it.param == param && it.path == path) {
            self.bounds.push(Bound { param, path });
        }
    }

    /// By custom a struct leaves the bounds of its parameters to its own `impl` blocks.
    pub(super) fn borrow_bounds(&mut self, of: &syn::ItemStruct, beside: &[Item]) {
        for item in beside.iter().take_while(|_| of.generics.type_params().next().is_some()) {
            let Item::Impl(block @ syn::ItemImpl { trait_: None, .. }) = item else { continue };
            let name = named_type(&block.self_ty).and_then(|path| path.segments.last());
            let Some(name) = name.filter(|it| it.ident == of.ident) else { continue };
            for (param, argument) in of.generics.type_params().zip(type_arguments(name)) {
                bounds(&block.generics)
                    .filter(|(bounded, _)| ident_of(argument) == Some(bounded))
                    .for_each(|(_, path)| self.add_bound(&param.ident, path));
            }
        }
    }

    /// `<T as Trait>::f` is a member of the trait, and `<T>::f` one of the type.
    pub(super) fn qualified_path(&mut self, path: &syn::ExprPath) {
        let names = idents(&path.path);
        let Some(owner) = path.qself.as_ref().filter(|it| it.position == 0) else {
            return self.path(&names, false);
        };
        let owner = match &*owner.ty {
            Type::Path(it) => Some(&it.path),
            Type::TraitObject(it) => traits(&it.bounds).next(),
            _ => None,
        };
        if let Some(owner) = owner {
            return self.path(&[&idents(owner)[..], &names].concat(), false);
        }
        for name in names.iter().rev() {
            self.open_named(Kind::Member, name.span()).slot(Slot::Receiver);
        }
        self.tree.leaf(Kind::Opaque, Span::NONE, "");
        names.iter().for_each(|_| self.tree.close());
    }
}

fn traits(bounds: &Bounds) -> impl Iterator<Item = &Path> {
    let is_marker = |name: &Ident| MARKERS.iter().any(|marker| name == marker);
    let paths = bounds.iter().filter_map(|bound| match bound {
        TypeParamBound::Trait(it) => Some(&it.path),
        _ => None,
    });
    paths.filter(move |path| path.segments.last().is_some_and(|it| !is_marker(&it.ident)))
}

/// Each generic parameter with each of its traits, given in line or under `where`.
fn bounds(generics: &Generics) -> impl Iterator<Item = (&Ident, &Path)> {
    let predicates = generics.where_clause.iter().flat_map(|it| &it.predicates);
    let later = predicates.filter_map(|predicate| match predicate {
        WherePredicate::Type(it) => Some((ident_of(&it.bounded_ty)?, &it.bounds)),
        _ => None,
    });
    let all = generics.type_params().map(|it| (&it.ident, &it.bounds)).chain(later);
    all.filter(|(param, _)| *param != "Self")
        .flat_map(|(param, bounds)| traits(bounds).map(move |path| (param, path)))
}

fn ident_of(ty: &Type) -> Option<&Ident> {
    if let Type::Path(it) = ty { it.path.get_ident() } else { None }
}

fn type_arguments(segment: &syn::PathSegment) -> impl Iterator<Item = &Type> {
    let arguments = match &segment.arguments {
        PathArguments::AngleBracketed(it) => Some(&it.args),
        _ => None,
    };
    arguments.into_iter().flatten().filter_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    })
}

/// A type without the references and wrappers around it.
fn plain_type(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Reference(it) => plain_type(&it.elem),
        Type::Paren(it) => plain_type(&it.elem),
        Type::Path(it) => {
            let last = it.path.segments.last()?;
            let wraps = !last.arguments.is_none() && WRAPPERS.iter().any(|name| last.ident == name);
            if wraps { plain_type(type_arguments(last).next()?) } else { Some(ty) }
        }
        _ => Some(ty),
    }
}

pub(super) fn named_type(ty: &Type) -> Option<&Path> {
    match plain_type(ty)? {
        Type::Path(it) => Some(&it.path),
        Type::TraitObject(it) => traits(&it.bounds).next(),
        _ => None,
    }
}
