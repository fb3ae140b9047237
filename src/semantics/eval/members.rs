//! Looking a name up in an object, a class or a module.

use smallvec::smallvec;

use super::{Env, Value, Values};
use crate::lang::Scoping;
use crate::model::{Flags, Kind, Node, Slot};
use crate::project::OWN_PACKAGE;
use crate::vocabulary::{Meaning, without_scheme};

/// A builder's chain can be any length; patterns look only at its two ends.
const LONGEST_PATH: usize = 8;

impl<'a> Values<'a> {
    pub(crate) fn member(&self, owner: Value<'a>, name: &'a str) -> Value<'a> {
        self.link(self.unlinked_member(owner, name))
    }

    pub(super) fn unlinked_member(&self, owner: Value<'a>, name: &'a str) -> Value<'a> {
        self.guarded(|| match owner {
            Value::Foreign(mut path, from) => {
                if path.len() >= LONGEST_PATH {
                    path.remove(LONGEST_PATH / 2);
                }
                path.push(name);
                Value::Foreign(path, from)
            }
            Value::Node(node, env) => match node.kind() {
                Kind::Object => self.property(node, name, &env),
                Kind::Class => self.class_member(node, name).unwrap_or(Value::Unknown),
                Kind::Module => self.module_member(node, name).unwrap_or(Value::Unknown),
                Kind::Call => self.unlinked_member(self.result_path(node), name),
                Kind::Array => name
                    .parse()
                    .map_or(Value::Unknown, |index| self.element(Value::Node(node, env), index)),
                Kind::Null => Value::Absent,
                _ => Value::Unknown,
            },
            other => other,
        })
    }

    /// A library call's result goes by the call's own path: `net.createServer().listen`.
    pub(super) fn result_path(&self, call: Node<'a>) -> Value<'a> {
        let callee = self.callee(call);
        if callee.is(Meaning::Promisify)
            && let Some(Value::Foreign(mut path, _)) = call.argument(0).map(|inner| self.of(inner))
        {
            path[0] = without_scheme(path[0]);
            path.insert(0, "promisified");
            return Value::Foreign(path, None);
        }
        if callee.path.is_empty() {
            Value::Unknown
        } else {
            Value::Foreign(callee.path.clone(), None)
        }
    }

    fn property(&self, object: Node<'a>, name: &'a str, env: &Env<'a>) -> Value<'a> {
        let method = object.child(Slot::Type).map(|ty| self.member(self.of(ty), name));
        let mut found = Value::Absent;
        for part in object.children() {
            let Some(value) = part.value() else { continue };
            if part.is(Kind::Property) && part.is_named(name) {
                found = self.follow(value, env);
            } else if part.is(Kind::Spread) {
                found = Some(self.member(self.follow(value, env), name))
                    .filter(|it| !matches!(it, Value::Absent))
                    .unwrap_or(found);
            }
        }
        match (found, method) {
            (Value::Absent, Some(method)) => method,
            (_, Some(method)) if method.node_if(Kind::Function).is_some() => method,
            (found, _) => found,
        }
    }

    /// A type's methods may lie in several blocks beside it, or in its base.
    fn class_member(&self, class: Node<'a>, name: &'a str) -> Option<Value<'a>> {
        let method_file = || {
            self.open(
                self.project
                    .locate(class.file, &[OWN_PACKAGE, &format!("{}.{name}", class.name())])?
                    .0,
            )
        };
        let scope =
            if self.traits.scoping == Scoping::Packages { method_file() } else { class.parent() };
        let beside = scope.into_iter().flat_map(Node::children);
        let blocks = beside.filter(|it| it.is(Kind::Class) && it.is_named(class.name()));
        let members = || {
            std::iter::once(class)
                .chain(blocks.clone())
                .flat_map(Node::children)
                .filter(|it| it.slot() == Slot::Other && it.is_named(name))
        };
        match members().find(|it| it.is(Kind::Function)).or_else(|| members().next()) {
            Some(field) if field.is(Kind::Field) => {
                let value =
                    field.value().map_or(Value::Unknown, |value| self.follow(value, &Env::EMPTY));
                Some(self.or_typed(value, field))
            }
            Some(method) => Some(Value::Node(method, Env::EMPTY)),
            None => {
                let bases = std::iter::once(class)
                    .chain(blocks.clone())
                    .filter_map(|it| it.child(Slot::Type));
                let mut inherited =
                    bases.map(|it| self.unlinked_member(self.follow(it, &Env::EMPTY), name));
                let first = inherited.next()?;
                // Of several bases, one that the project has is more telling than a path into a library.
                Some(if first.node().is_some() {
                    first
                } else {
                    inherited.find(|it| it.node().is_some()).unwrap_or(first)
                })
            }
        }
    }

    fn module_member(&self, module: Node<'a>, name: &'a str) -> Option<Value<'a>> {
        if let Some(known) = self.module_members.borrow().get(&(module, name)) {
            return known.clone();
        }
        // Modules that import each other find this in place of looping.
        self.module_members.borrow_mut().insert((module, name), None);
        let found = match self.traits.scoping {
            Scoping::Exports => self.exported(module, name),
            Scoping::Modules if name == "super" => Some(self.parent_module(module)),
            _ => module
                .item(name)
                .map(|item| self.declared(item, &Env::EMPTY))
                .or_else(|| self.through_globs(module, name)),
        };
        self.module_members.borrow_mut().insert((module, name), found.clone());
        found
    }

    fn exported(&self, module: Node<'a>, name: &'a str) -> Option<Value<'a>> {
        let export = |name| {
            Some(self.follow(
                module.children().find(|it| it.is(Kind::Export) && it.is_named(name))?.value()?,
                &Env::EMPTY,
            ))
        };
        let item = || {
            Some(self.declared(
                module.item(name).filter(|item| !item.has(Flags::IMPORTED))?,
                &Env::EMPTY,
            ))
        };
        // In CommonJS the default export and the module are one thing.
        let common_js = || match name {
            "default" => Some(Value::Node(module, Env::EMPTY)),
            _ => Some(self.unlinked_member(export("default")?, name))
                .filter(|it| !matches!(it, Value::Absent | Value::Unknown)),
        };
        export(name)
            .or_else(item)
            .or_else(|| self.through_globs(module, name).filter(|_| name != "default"))
            .or_else(common_js)
    }

    fn through_globs(&self, module: Node<'a>, name: &'a str) -> Option<Value<'a>> {
        let globs = module.children().filter(|it| it.is(Kind::Glob)).filter_map(Node::value);
        // What the vocabulary says of a path holds even where the project is that library itself.
        let by_vocabulary = |source: &Value<'a>| {
            let Value::Foreign(path, _) = source else { return None };
            let path: super::Path = path.iter().copied().chain([name]).collect();
            self.vocabulary
                .matches(&path)
                .iter()
                .any(|it| it.specific)
                .then_some(Value::Foreign(path, None))
        };
        globs.map(|glob| self.follow(glob, &Env::EMPTY)).find_map(|written| {
            by_vocabulary(&written).or_else(|| match self.link(written) {
                Value::Node(source, _) if source.is(Kind::Module) => {
                    self.module_member(source, name)
                }
                linked => by_vocabulary(&linked),
            })
        })
    }

    fn parent_module(&self, module: Node<'a>) -> Value<'a> {
        match module.enclosing(Kind::Module) {
            Some(parent) => Value::Node(parent, Env::EMPTY),
            None => Value::Foreign(smallvec!["super"], Some(module.file)),
        }
    }

    /// The package that gives a bare name: one that is imported without a name, or the file's own.
    fn package_of(&self, name: Node<'a>) -> &'a str {
        let imports = name
            .file
            .root()
            .children()
            .take_while(|it| it.value().is_some_and(|it| it.is(Kind::Import)));
        let mut dotted =
            imports.filter(|it| it.is(Kind::Glob)).filter_map(Node::value).map(Node::name);
        let declares = |package: &&str| {
            self.vocabulary.knows(package, name.name())
                || self.project.locate(name.file, &[package, name.name()]).is_some()
        };
        dotted.find(declares).unwrap_or(OWN_PACKAGE)
    }

    /// A name that its file does not declare.
    pub(super) fn global(&self, name: Node<'a>) -> Value<'a> {
        let plain = || Value::Foreign(smallvec![name.name()], None);
        match self.traits.scoping {
            Scoping::Exports => return plain(),
            Scoping::Packages if name.has(Flags::NAMESPACE) => return plain(),
            Scoping::Packages => {
                // A package need not be named for its folder.
                let package = name
                    .parent_if(Kind::Member)
                    .and_then(|_| self.project.go_import_named(name.file, name.name()));
                if let Some(package) = package {
                    return Value::Foreign(smallvec![package], Some(name.file));
                }
                return Value::Foreign(
                    smallvec![self.package_of(name), name.name()],
                    Some(name.file),
                );
            }
            Scoping::Modules => {}
        }
        let found = name.enclosing(Kind::Module).and_then(|module| match name.name() {
            "self" => Some(Value::Node(module, Env::EMPTY)),
            "crate" => None,
            // An item of this very name was passed over on purpose: it is of another namespace.
            other if module.item(other).is_some() => None,
            other => self.module_member(module, other),
        });
        found.unwrap_or_else(|| Value::Foreign(smallvec![name.name()], Some(name.file)))
    }
}
