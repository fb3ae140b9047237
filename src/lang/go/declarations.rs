use super::{Lower, Syntax};
use crate::model::{Flags, Kind, Slot, Visibility};

impl<'t> Lower<'t> {
    pub(super) fn top_level(&mut self, node: Syntax<'t>) {
        match node.kind() {
            "import_declaration" | "import_spec_list" => {
                node.children().for_each(|it| self.top_level(it))
            }
            "import_spec" => self.import(node),
            "function_declaration" => self.function(node),
            "method_declaration" => self.method(node),
            _ => self.declaration(node, Visibility::Block),
        }
    }

    fn import(&mut self, spec: Syntax<'t>) {
        let path = spec.get("path").map_or("", |it| it.text().trim_matches(['"', '`']));
        match spec.get("name").map_or_else(|| package_name(path), Syntax::text) {
            "." => _ = self.open(Kind::Glob, spec),
            name => {
                self.open(Kind::Let, spec).slot(Slot::Target);
                self.open(Kind::Bind, spec)
                    .name(name)
                    .flag(Flags::IMPORTED, true)
                    .declare(Visibility::Block)
                    .close();
            }
        }
        self.tree.slot(Slot::Value).leaf(Kind::Import, spec.span(), path);
        self.tree.close();
    }

    pub(super) fn declaration(&mut self, node: Syntax<'t>, visibility: Visibility) {
        match node.kind() {
            "var_declaration" | "var_spec_list" | "const_declaration" | "type_declaration" => {
                node.children().for_each(|it| self.declaration(it, visibility));
            }
            "var_spec" | "const_spec" => {
                let is_static = node.kind() == "var_spec" && visibility == Visibility::Block;
                self.open(Kind::Let, node);
                self.targets(&node.all("name").collect::<Vec<_>>(), visibility, is_static);
                self.declared_type(node.get("type"));
                self.child(Slot::Value, node.get("value"));
                self.tree.close();
            }
            "type_spec" => self.named_type(node),
            _ => {}
        }
    }

    pub(super) fn targets(
        &mut self,
        names: &[Syntax<'t>],
        visibility: Visibility,
        is_static: bool,
    ) {
        self.tree.slot(Slot::Target);
        if let [first, _, ..] = names {
            self.open(Kind::Array, *first);
        }
        for name in names {
            self.open(Kind::Bind, *name)
                .name(name.text())
                .flag(Flags::STATIC, is_static)
                .declare(visibility)
                .close();
        }
        if names.len() > 1 {
            self.tree.close();
        }
    }

    /// A struct's first embedded type is its base.
    fn named_type(&mut self, spec: Syntax<'t>) {
        self.open(Kind::Class, spec)
            .name(spec.get("name").map_or("", Syntax::text))
            .declare(Visibility::Block);
        let fields = || {
            spec.get("type")
                .filter(|it| it.kind() == "struct_type")
                .and_then(Syntax::first)
                .into_iter()
                .flat_map(Syntax::children)
        };
        self.declared_type(
            fields().find(|it| it.get("name").is_none()).and_then(|it| it.get("type")),
        );
        for field in fields() {
            for name in field.all("name") {
                self.open(Kind::Field, name).name(name.text());
                self.declared_type(field.get("type"));
                self.tree.close();
            }
        }
        self.tree.close();
    }

    /// A method is a block of its own whose base is the receiver's type, which is where its fields are.
    fn method(&mut self, method: Syntax<'t>) {
        let receiver = method.get("receiver").and_then(Syntax::first);
        let ty = receiver.and_then(|it| it.get("type")).map(plain_type);
        self.open(Kind::Class, method).name(ty.map_or("", Syntax::text));
        self.declared_type(ty);
        self.receiver = receiver.and_then(|it| it.get("name")).map(Syntax::text);
        self.function(method);
        self.receiver = None;
        self.tree.close();
    }

    pub(super) fn function(&mut self, function: Syntax<'t>) {
        let name = function.get("name");
        let params = || function.get("parameters").into_iter().flat_map(Syntax::children);
        self.open(Kind::Function, function)
            .name(name.map_or("", Syntax::text))
            .flag(Flags::CLOSURE, name.is_none());
        if function.kind() == "function_declaration" {
            self.tree.declare(Visibility::Block);
        }
        // The runner finds tests and hooks by name, so the name does the job of an attribute.
        let is_for_runner = match params().collect::<Vec<_>>()[..] {
            [] => function.kind() == "method_declaration",
            [only] => only.text().ends_with(".T") || only.text().ends_with(".M"),
            _ => false,
        };
        if let Some(name) = name.filter(|it| is_for_runner && it.text().starts_with(['T', 'S'])) {
            self.tree.slot(Slot::Attribute);
            self.open_call(name.text(), name);
            self.tree.close();
        }
        params().for_each(|it| self.params(it));
        let result = function.get("result");
        self.declared_type(result.and_then(|it| {
            if it.kind() == "parameter_list" { it.first()?.get("type") } else { Some(it) }
        }));
        let outer = std::mem::replace(&mut self.breaks_loop, true);
        self.block(Slot::Body, function.get("body"));
        self.breaks_loop = outer;
        self.tree.close();
    }

    fn params(&mut self, declaration: Syntax<'t>) {
        let names: Vec<_> = declaration.all("name").collect();
        for index in 0..names.len().max(1) {
            self.tree.slot(Slot::Param);
            self.open(Kind::Param, declaration)
                .flag(Flags::REST, declaration.kind().starts_with("variadic"));
            self.targets(names.get(index..=index).unwrap_or_default(), Visibility::Function, false);
            self.declared_type(declaration.get("type"));
            self.tree.close();
        }
    }

    pub(super) fn declared_type(&mut self, ty: Option<Syntax<'t>>) {
        self.child(Slot::Type, ty.map(plain_type));
    }
}

/// A type without its pointer or type arguments.
pub(super) fn plain_type(ty: Syntax<'_>) -> Syntax<'_> {
    match ty.kind() {
        "pointer_type" | "generic_type" | "parenthesized_type" => ty.first().map_or(ty, plain_type),
        _ => ty,
    }
}

/// The name that a package most likely gives itself: `yaml` for `gopkg.in/yaml.v3`, `redis` for `…/go-redis/v9`.
fn package_name(path: &str) -> &str {
    let is_version =
        |part: &&str| part.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
    let last = path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path);
    last.split('.').next().unwrap_or(last).trim_start_matches("go-").trim_end_matches("-go")
}
