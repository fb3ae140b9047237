//! Links each name to its declaration, in one pass that serves every language.

use rustc_hash::FxHashMap;

use super::file::{IN_MAIN_TREE, NodeData, Tree};
use super::{Flags, Kind, Node, Slot, Visibility};

pub(super) struct Declared {
    pub node: u32,
    pub visibility: Visibility,
}

/// A declaration, and the range of nodes that can see it.
struct Binding {
    node: u32,
    scope: u32,
    from: u32,
    until: u32,
    /// The binding of the same name that this one hides.
    shadowed: Option<usize>,
    last_use: u32,
}

pub(super) fn resolve(tree: &mut Tree, text: &str, declared: &[Declared]) {
    let mut bindings: Vec<Binding> = declared.iter().map(|it| binding(&tree.nodes, it)).collect();
    bindings.sort_by_key(|binding| binding.from);
    for (name, index) in links(tree, text, &mut bindings) {
        let binding = &mut bindings[index];
        tree.nodes[name as usize].declaration = binding.node;
        tree.nodes[binding.last_use as usize].next_use = name;
        binding.last_use = name;
        if tree.nodes[name as usize].slot == Slot::Target {
            tree.nodes[binding.node as usize].flags |= Flags::REASSIGNED;
        }
    }
    let is_item = |it: &&Binding| {
        tree.nodes[it.scope as usize].kind == Kind::Module
            || !tree.parts.is_empty() && it.from == it.scope
    };
    let mut items: Vec<_> = bindings.iter().filter(is_item).map(|it| (it.scope, it.node)).collect();
    items.sort_by_key(|&(module, id)| (module, tree.name(text, id)));
    tree.items = items;
}

/// Links the names that a part does not declare to the items around its skeleton.
pub(super) fn resolve_outwards(part: &mut Tree, skeleton: Node) {
    for id in 0..part.nodes.len() {
        let node = &part.nodes[id];
        if node.kind != Kind::Name || node.declaration != 0 {
            continue;
        }
        let name = part.name(&skeleton.file.text, id as u32);
        let fits =
            |item: &Node| !node.flags.contains(Flags::NAMESPACE) || is_namespace(item.data());
        // Of two items with one name the later wins, as it does in the main tree.
        let item = skeleton.ancestors().find_map(|scope| scope.items(name).filter(fits).last());
        part.nodes[id].declaration = item.map_or(0, |it| it.position() | IN_MAIN_TREE);
    }
}

fn ancestors(nodes: &[NodeData], id: u32) -> impl Iterator<Item = u32> {
    let parent = |&id: &u32| (id != 0).then(|| nodes[id as usize].parent);
    std::iter::successors(parent(&id), parent)
}

fn binding(nodes: &[NodeData], declared: &Declared) -> Binding {
    let is_scope = |&id: &u32| match nodes[id as usize].kind {
        Kind::Module | Kind::Function => true,
        Kind::Block | Kind::Loop | Kind::Arm | Kind::If | Kind::Match => {
            declared.visibility != Visibility::Function
        }
        _ => false,
    };
    let scope = ancestors(nodes, declared.node).find(is_scope).unwrap_or(0);
    let within = || ancestors(nodes, declared.node).take_while(|&id| id != scope);
    let from = if declared.visibility == Visibility::Onwards {
        // `let x = f(x)` and `for x in x` read the earlier `x`.
        let statement = within().find(|&id| nodes[id as usize].kind == Kind::Let);
        let pattern = within().last().unwrap_or(declared.node);
        let after = nodes[pattern as usize].end;
        let iterated = nodes
            .get(after as usize)
            .filter(|next| next.parent == scope && next.slot == Slot::Value);
        statement.map(|id| &nodes[id as usize]).or(iterated).map_or(after, |node| node.end)
    } else {
        scope
    };
    let until = nodes[scope as usize].end;
    Binding { node: declared.node, scope, from, until, shadowed: None, last_use: declared.node }
}

/// Pairs each name with the index of its binding.
fn links(tree: &Tree, text: &str, bindings: &mut [Binding]) -> Vec<(u32, usize)> {
    let mut visible: FxHashMap<&str, Option<usize>> = FxHashMap::default();
    visible.reserve(bindings.len().min(tree.nodes.len() / 32));
    let mut links = Vec::with_capacity(tree.nodes.len() / 4);
    let mut next = 0;
    for (id, node) in (0..).zip(&tree.nodes).filter(|(_, node)| node.kind == Kind::Name) {
        while bindings.get(next).is_some_and(|binding| binding.from <= id) {
            let name = tree.name(text, bindings[next].node);
            bindings[next].shadowed = visible.insert(name, Some(next)).flatten();
            next += 1;
        }
        let Some(innermost) = visible.get_mut(tree.name(text, id)) else { continue };
        while let Some(expired) = innermost.filter(|&index| bindings[index].until <= id) {
            *innermost = bindings[expired].shadowed;
        }
        let mut candidates = std::iter::successors(*innermost, |&index| bindings[index].shadowed);
        let fits =
            |binding: &Binding| id < binding.until && can_name(&tree.nodes, id, node, binding.node);
        links.extend(candidates.find(|&index| fits(&bindings[index])).map(|index| (id, index)));
    }
    links
}

fn can_name(nodes: &[NodeData], id: u32, name: &NodeData, declaration: u32) -> bool {
    if !name.flags.contains(Flags::NAMESPACE) {
        return true;
    }
    let declaration = &nodes[declaration as usize];
    // In `use time::time`, the first `time` is not the name that the import binds.
    let own_import = (declaration.parent..nodes[declaration.parent as usize].end).contains(&id);
    is_namespace(declaration) && !(declaration.flags.contains(Flags::IMPORTED) && own_import)
}

fn is_namespace(declaration: &NodeData) -> bool {
    matches!(declaration.kind, Kind::Module | Kind::Class)
        || declaration.flags.intersects(Flags::IMPORTED | Flags::NAMESPACE)
}
