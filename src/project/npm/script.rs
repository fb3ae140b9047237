//! The value of a configuration that is written as code. It is read, never run, and what cannot be
//! followed is `null`. A regular expression is an object with a `source`, and a URL is its path.

use serde_json::{Map, Value as Json, json};

use super::specifier::is_relative;
use crate::model::{File, FileId, Kind, Node, Op, Slot};
use crate::paths::{folder, join};
use crate::project::Project;
use crate::project::cache::Cache;

/// Stands for the project's place on the disk, which must not affect a scan.
const ROOT: &str = "/<project>";
/// These end cycles, and bound the size of a value however the code multiplies it.
const MAX_DEPTH: u32 = 48;
const MAX_STEPS: usize = 200_000;

/// By path. They are kept apart from the scan's files, among which a broken one is a problem.
pub(super) type Scripts = Cache<Option<File>>;

pub(super) fn absolute(path: &str) -> String {
    format!("{ROOT}/{path}")
}

pub(super) fn project_path(absolute: &str) -> Option<String> {
    absolute.strip_prefix(ROOT).map(|path| join("", path))
}

/// What a file exports by default.
pub(super) fn exported(project: &Project, file: FileId) -> Json {
    let working_folder = absolute(folder(project.path(file)));
    let mut reader = Reader { project, working_folder, arguments: Vec::new(), depth: 0, steps: 0 };
    reader.value(reader.export(file, "default"))
}

struct Reader<'p> {
    project: &'p Project<'p>,
    working_folder: String,
    /// The parameters of the calls in progress, each with its value.
    arguments: Vec<(Node<'p>, Json)>,
    depth: u32,
    steps: usize,
}

impl<'p> Reader<'p> {
    fn value(&mut self, node: Option<Node<'p>>) -> Json {
        let Some(node) = node.filter(|_| self.depth < MAX_DEPTH && self.steps < MAX_STEPS) else {
            return Json::Null;
        };
        self.steps += 1 + node.name().len();
        self.depth += 1;
        let value = self.evaluate(self.definition(node));
        self.depth -= 1;
        value.unwrap_or_default()
    }

    fn text(&mut self, node: Option<Node<'p>>) -> Option<String> {
        self.value(node).as_str().map(str::to_owned)
    }

    fn evaluate(&mut self, node: Node<'p>) -> Option<Json> {
        let slots = |slots: [Slot; 2]| slots.into_iter().filter_map(move |it| node.child(it));
        match node.kind() {
            Kind::Text => Some(node.name().into()),
            Kind::Bool => Some((node.name() == "true").into()),
            Kind::Template => self.joined(node.children()),
            Kind::Binary if node.op() == Op::Add => self.joined(node.children()),
            Kind::Binary if node.op() == Op::And => Some(self.value(node.child(Slot::Right))),
            Kind::Binary => self.first_known(slots([Slot::Left, Slot::Right])),
            Kind::If => self.first_known(slots([Slot::Then, Slot::Else])),
            Kind::Await | Kind::Spread => Some(self.value(node.value())),
            Kind::Function => self.first_known(node.results()),
            Kind::Import => Some(self.value(self.imported(node, "default"))),
            Kind::Array => Some(self.list(node)),
            Kind::Object => Some(self.object(node)),
            Kind::Name => self.variable(node),
            Kind::Member => self.member(node),
            Kind::Call => self.call(node),
            _ => Some(json!({ "source": node.text().strip_prefix('/')?.rsplit_once('/')?.0 })),
        }
    }

    /// The expression behind a constant or an import.
    fn definition(&self, node: Node<'p>) -> Node<'p> {
        let step = |node: Node<'p>| match node.kind() {
            Kind::Name => {
                let declaration = node.declaration()?;
                let function = declaration.is(Kind::Function).then_some(declaration);
                function.or_else(|| declaration.parent_if(Kind::Let)?.value())
            }
            Kind::Member => {
                let owner = node.receiver()?;
                let bound = owner.declaration().and_then(|it| it.parent_if(Kind::Let)?.value());
                self.imported(bound.unwrap_or(owner), node.name())
            }
            _ => None,
        };
        let steps = std::iter::successors(Some(node), |it| step(*it));
        steps.take(MAX_DEPTH as usize).last().unwrap_or(node)
    }

    fn imported(&self, import: Node<'p>, name: &str) -> Option<Node<'p>> {
        let specifier =
            Some(import.name()).filter(|it| import.is(Kind::Import) && is_relative(it))?;
        self.export(
            self.project.script_or_index(&join(folder(&import.file.path), specifier))?,
            name,
        )
    }

    fn export(&self, file: FileId, name: &str) -> Option<Node<'p>> {
        let parse = || self.project.parse(file).ok();
        let root = self.project.npm.scripts.get(self.project.path(file), parse).as_ref()?.root();
        match root.children().find(|it| it.is(Kind::Export) && it.name() == name) {
            Some(export) => export.value(),
            None => root
                .item(name)
                .map(|it| it.parent_if(Kind::Let).and_then(Node::value).unwrap_or(it)),
        }
    }

    fn variable(&mut self, name: Node<'p>) -> Option<Json> {
        let Some(declaration) = name.declaration() else {
            return own_place(name, name.name().strip_prefix("__")?);
        };
        if let Some(property) = declaration.parent_if(Kind::Property) {
            let whole = property.parent()?.parent_if(Kind::Let)?.value();
            return self.value(whole).get(property.name()).cloned();
        }
        let param = declaration.parent_if(Kind::Param)?;
        let Some((_, given)) = self.arguments.iter().rfind(|(it, _)| *it == param) else {
            return Some(self.value(param.child(Slot::Default)));
        };
        self.steps += given.to_string().len();
        Some(given.clone())
    }

    fn member(&mut self, member: Node<'p>) -> Option<Json> {
        if member.receiver()?.text() == "import.meta" {
            return own_place(member, member.name());
        }
        match self.value(member.receiver()) {
            url @ Json::String(_) => matches!(member.name(), "pathname" | "href").then_some(url),
            owner => owner.get(member.name()).cloned(),
        }
    }

    fn first_known(&mut self, mut choices: impl Iterator<Item = Node<'p>>) -> Option<Json> {
        choices.find_map(|it| Some(self.value(Some(it))).filter(|it| !it.is_null()))
    }

    fn joined(&mut self, parts: impl Iterator<Item = Node<'p>>) -> Option<Json> {
        parts.map(|it| self.text(Some(it))).collect::<Option<String>>().map(Json::from)
    }

    fn list(&mut self, array: Node<'p>) -> Json {
        let items = array.children().flat_map(|item| match self.value(Some(item)) {
            Json::Array(items) if item.is(Kind::Spread) => items,
            other => vec![other],
        });
        items.collect()
    }

    fn object(&mut self, object: Node<'p>) -> Json {
        let mut entries = Map::new();
        for part in object.children().filter(|it| it.name() != "plugins") {
            match self.value(part.value()) {
                Json::Object(spread) if part.is(Kind::Spread) => entries.extend(spread),
                _ if part.name().is_empty() => {}
                value => _ = entries.insert(part.name().to_owned(), value),
            }
        }
        entries.into()
    }

    fn call(&mut self, call: Node<'p>) -> Option<Json> {
        let arguments: Vec<_> = call.arguments().map(|it| self.value(Some(it))).collect();
        let callee = self.definition(call.callee()?);
        if callee.is(Kind::Function) {
            let outer = self.arguments.len();
            self.arguments.extend(callee.all(Slot::Param).zip(arguments));
            let result = self.first_known(callee.results());
            self.arguments.truncate(outer);
            return result;
        }
        // An import may have been renamed, so the name is that of the definition.
        let name = if callee.is(Kind::Member) { callee.name() } else { call.called_name() };
        match name {
            "cwd" => Some(self.working_folder.as_str().into()),
            "RegExp" => Some(json!({ "source": arguments.first()?.as_str()? })),
            // On a path, `replace` only turns backslashes round.
            "toString" | "replace" | "replaceAll" | "filter" => Some(self.value(call.receiver())),
            _ if arguments.first()?.is_string() => {
                self.path_call(call, name, &arguments).map(Json::from)
            }
            // `defineConfig`, `mergeConfig` and their like return what they are given.
            _ => arguments.into_iter().filter(|it| it.is_object() || it.is_array()).reduce(merged),
        }
    }

    fn path_call(&self, call: Node, name: &str, arguments: &[Json]) -> Option<String> {
        let parts: Vec<_> = arguments.iter().map(Json::as_str).collect::<Option<_>>()?;
        let finds_module =
            matches!(call.receiver().map(Node::text), Some("require" | "import.meta"));
        Some(match (name, &parts[..]) {
            ("fileURLToPath" | "normalize" | "normalizePath" | "slash", [path]) => {
                (*path).to_owned()
            }
            ("dirname", [path]) => folder(path.trim_end_matches('/')).to_owned(),
            ("URL", [path, base]) => {
                let end = if path.ends_with(['/', '.']) { "/" } else { "" };
                resolved(folder(base), path) + end
            }
            ("resolve", [path]) if finds_module && !is_relative(path) => (*path).to_owned(),
            ("resolve", [path]) if finds_module => absolute(&join(folder(&call.file.path), path)),
            ("resolve", _) => {
                parts.iter().fold(self.working_folder.clone(), |base, it| resolved(&base, it))
            }
            ("join", _) => parts.join("/"),
            _ => return None,
        })
    }
}

/// `__dirname`, `import.meta.url` and their like.
fn own_place(node: Node, name: &str) -> Option<Json> {
    match name {
        "dirname" | "dir" => Some(absolute(folder(&node.file.path)).into()),
        "filename" | "url" => Some(absolute(&node.file.path).into()),
        _ => None,
    }
}

fn resolved(base: &str, path: &str) -> String {
    format!("/{}", join(if path.starts_with('/') { "" } else { base }, path))
}

/// As Vite merges: at every depth, and with the later aliases first, whichever form they have.
fn merged(base: Json, over: Json) -> Json {
    match (base, over) {
        (Json::Object(mut base), Json::Object(over)) => {
            for (key, value) in over {
                let is_alias = key == "alias";
                let entry = base.entry(key).or_insert(Json::Null);
                let under = entry.take();
                *entry = if is_alias { json!([value, under]) } else { merged(under, value) };
            }
            base.into()
        }
        (Json::Array(base), Json::Array(over)) => [base, over].concat().into(),
        (base, Json::Null) => base,
        (_, over) => over,
    }
}
