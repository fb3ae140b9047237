use gosyn::ast::{
    BlockStmt, ConstSpec, Decl, Declaration, Expression, Field, FuncDecl, FuncType, Ident, Import,
    TypeSpec, VarSpec,
};

use super::Lower;
use crate::model::{Flags, Kind, Slot, Span, Visibility};

impl<'t> Lower<'t> {
    pub(super) fn top_level(&mut self, declaration: &Declaration) {
        match declaration {
            Declaration::Function(it) => {
                match it.recv.as_ref().and_then(|list| list.list.first()) {
                    Some(receiver) => self.method(it, receiver),
                    None => self.named_function(it),
                }
            }
            Declaration::Type(it) => self.types(it),
            Declaration::Const(it) => self.constants(it, Visibility::Block),
            Declaration::Variable(it) => self.variables(it, Visibility::Block),
        }
    }

    pub(super) fn import(&mut self, import: &Import) {
        let span = self.token(import.path.pos, import.path.value.len());
        let path = self.text[span.range()].trim_matches(['"', '`']);
        match import.name.as_ref().map_or_else(|| package_name(path), |it| &it.name) {
            "." => {
                self.dots_testing |= path == "testing";
                self.tree.open(Kind::Glob, span);
            }
            name => {
                self.tree.open(Kind::Let, span).slot(Slot::Target);
                self.tree
                    .open(Kind::Bind, span)
                    .name(name)
                    .flag(Flags::IMPORTED, true)
                    .declare(Visibility::Block)
                    .close();
            }
        }
        self.tree.slot(Slot::Value).leaf(Kind::Import, span, path);
        self.tree.close();
    }

    pub(super) fn variables(&mut self, group: &Decl<VarSpec>, visibility: Visibility) {
        for it in &group.specs {
            self.open_let(&it.name, visibility, visibility == Visibility::Block);
            self.close_let(it.typ.as_ref(), &it.values);
        }
    }

    pub(super) fn constants(&mut self, group: &Decl<ConstSpec>, visibility: Visibility) {
        for it in &group.specs {
            self.open_let(&it.name, visibility, false);
            self.close_let(it.typ.as_ref(), &it.values);
        }
    }

    pub(super) fn open_let<'n>(
        &mut self,
        names: impl IntoIterator<Item = &'n Ident>,
        visibility: Visibility,
        is_static: bool,
    ) {
        self.tree.open(Kind::Let, Span::NONE);
        self.targets(&names.into_iter().collect::<Vec<_>>(), visibility, is_static);
    }

    pub(super) fn close_let(&mut self, ty: Option<&Expression>, values: &[Expression]) {
        self.declared_type(ty);
        self.values(values);
        self.tree.close();
    }

    pub(super) fn targets(&mut self, names: &[&Ident], visibility: Visibility, is_static: bool) {
        self.tree.slot(if names.is_empty() { Slot::Other } else { Slot::Target });
        if names.len() > 1 {
            self.tree.open(Kind::Array, Span::NONE);
        }
        for name in names {
            self.open_named(Kind::Bind, name)
                .flag(Flags::STATIC, is_static)
                .declare(visibility)
                .close();
        }
        if names.len() > 1 {
            self.tree.close();
        }
    }

    /// A struct's first embedded type is its base.
    pub(super) fn types(&mut self, group: &Decl<TypeSpec>) {
        for spec in &group.specs {
            self.open_named(Kind::Class, &spec.name).declare(Visibility::Block);
            let fields =
                if let Expression::TypeStruct(it) = &spec.typ { &it.fields[..] } else { &[] };
            self.declared_type(fields.iter().find(|it| it.name.is_empty()).map(|it| &it.typ));
            for (name, field) in
                fields.iter().flat_map(|field| field.name.iter().map(move |name| (name, field)))
            {
                self.open_named(Kind::Field, name);
                self.declared_type(Some(&field.typ));
                self.tree.close();
            }
            self.tree.close();
        }
    }

    /// A method is a block of its own whose base is the receiver's type, which is where its fields are.
    fn method(&mut self, method: &FuncDecl, receiver: &Field) {
        let Expression::Ident(ty) = plain_type(&receiver.typ) else { return };
        self.open_named(Kind::Class, ty);
        self.declared_type(Some(&receiver.typ));
        self.receiver = self.receiver_of(method);
        self.named_function(method);
        self.receiver = None;
        self.tree.close();
    }

    pub(super) fn receiver_of(&self, function: &FuncDecl) -> Option<&'t str> {
        let name = function.recv.as_ref()?.list.first()?.name.first()?;
        Some(self.text_of(name.pos, &name.name))
    }

    fn named_function(&mut self, function: &FuncDecl) {
        self.open_named(Kind::Function, &function.name);
        if function.recv.is_none() {
            self.tree.declare(Visibility::Block);
        }
        // The runner finds tests and hooks by name, so the name does the job of an attribute.
        let is_for_runner = match &function.typ.params.list[..] {
            [] => function.recv.is_some(),
            [only] => self.is_runner_handle(&only.typ, function.recv.is_some()),
            _ => false,
        };
        if is_for_runner && function.name.name.starts_with(['T', 'S'])
            || self.is_run_example(function)
        {
            self.tree.slot(Slot::Attribute);
            self.open_call(&function.name.name, function.name.pos);
            self.tree.close();
        }
        self.close_function(&function.typ, function.body.as_ref());
    }

    /// An example is run only if a comment gives the output to expect.
    fn is_run_example(&self, function: &FuncDecl) -> bool {
        let gives_output = |body: &BlockStmt| {
            let (start, end) = (self.token(body.pos.0, 0).start, self.token(body.pos.1, 0).start);
            let text = self.text.get(start as usize..end as usize).unwrap_or_default();
            text.contains("// Output:") || text.contains("// Unordered output:")
        };
        function.name.name.starts_with("Example")
            && function.body.as_ref().is_some_and(gives_output)
    }

    /// Whether a type is `testing.T`, `testing.M` or, in a suite's method, gocheck's `C`.
    fn is_runner_handle(&self, ty: &Expression, in_method: bool) -> bool {
        let (name, may_be_of_testing) = match plain_type(ty) {
            Expression::Selector(it) => (&it.sel.name, true),
            Expression::Ident(it) => (&it.name, self.dots_testing),
            _ => return false,
        };
        let is_pointer = matches!(ty, Expression::TypePointer(_) | Expression::Star(_));
        match name.as_str() {
            "T" | "M" => may_be_of_testing,
            "C" => in_method && is_pointer,
            _ => false,
        }
    }

    pub(super) fn close_function(&mut self, signature: &FuncType, body: Option<&BlockStmt>) {
        signature.params.list.iter().for_each(|it| self.params(it));
        self.declared_type(signature.result.list.first().map(|it| &it.typ));
        let outer = std::mem::replace(&mut self.breaks_loop, true);
        match self.deferred.take() {
            Some(braces) => self.tree.defer_body(braces, super::lower_body),
            None => body.into_iter().for_each(|it| self.block(Slot::Body, it)),
        }
        self.breaks_loop = outer;
        self.tree.close();
    }

    fn params(&mut self, group: &Field) {
        for index in 0..group.name.len().max(1) {
            self.tree
                .slot(Slot::Param)
                .open(Kind::Param, Span::NONE)
                .flag(Flags::REST, matches!(group.typ, Expression::Ellipsis(_)));
            self.targets(group.name.get(index).as_slice(), Visibility::Function, false);
            self.declared_type(Some(&group.typ));
            self.tree.close();
        }
    }

    pub(super) fn declared_type(&mut self, ty: Option<&Expression>) {
        self.child(Slot::Type, ty.map(plain_type));
    }
}

/// A type without its pointer or type arguments.
fn plain_type(ty: &Expression) -> &Expression {
    match ty {
        Expression::TypePointer(it) => plain_type(&it.typ),
        Expression::Star(it) => plain_type(&it.right),
        Expression::Index(it) => plain_type(&it.left),
        Expression::IndexList(it) => plain_type(&it.left),
        _ => ty,
    }
}

/// The name that a package most likely gives itself: `yaml` for `gopkg.in/yaml.v3`, `redis` for `…/go-redis/v9`.
pub(super) fn package_name(path: &str) -> &str {
    let is_version =
        |part: &&str| part.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
    let last = path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path);
    last.split('.').next().unwrap_or(last).trim_start_matches("go-").trim_end_matches("-go")
}
