//! The shapes that the front ends give, which no public interface shows.

use rustc_hash::FxHashSet;

use crate::model::{File, Flags, Kind, Language, Node, Slot};

fn lowered(path: &str, text: &str, has_product_code: bool) -> File {
    let language = Language::of(path).expect("a source file");
    super::parse(0, path, language, text.to_owned(), has_product_code).expect("valid source")
}

fn rust(text: &str) -> File {
    lowered("a.rs", text, true)
}

fn find<'a>(within: Node<'a>, kind: Kind, name: &str) -> Node<'a> {
    within.subtree().find(|it| it.is(kind) && it.name() == name).expect("a node of that name")
}

fn function<'a>(file: &'a File, name: &str) -> Node<'a> {
    find(file.root(), Kind::Function, name)
}

#[test]
fn every_product_body_is_deferred_and_no_test_code() {
    let file = rust(
        r##"fn a() { bind(port()); }
        #[test] #[ignore] fn t1() { x(); }
        #[cfg(all(unix, test))] impl A<{ 1 }> { fn t2() { x(); } }
        #[cfg(test)] use a::{b, c};
        fn b(P { x }: P, y: [u8; 2], f: fn (u8)) -> A<{ 2 }> where F: Fn() -> u8, { "#[test]"; }
        #[cfg(test)] mod tests { fn t3() { x(); } }
        #[cfg(not(test))] fn c() {}
        mod inner { #![cfg(test)] fn t4() { x(); } }
        fn t5() { #[tokio::test(start_paused = true)] async fn t6() { x(); } }
        trait T { fn d() -> ! { loop {} } }
        macro_rules! m { ($x:expr) => { fn t7() { $x } } }
        wrap! { impl A { #[doc = "test"] pub fn e() {/* } */} } }"##,
    );
    let deferred: Vec<_> =
        file.root().subtree().filter(|it| it.is_deferred()).map(Node::name).collect();
    assert_eq!(deferred, ["a", "b", "c", "d", "e"]);
    assert!(!lowered("a.rs", "fn a() { b() }", false).root().subtree().any(Node::is_deferred));
}

#[test]
fn a_twin_is_what_eager_lowering_gives() {
    let text = "use std::time; use x::nap; mod nap; const N: u8 = 1; struct S; fn time() {}
        mod inner { const N: u8 = 2; impl S {
            /* é */ #[trace(level = 1)] async fn run(&self, (a, b): P, n: time::D) -> S { // é
                #![allow(unused)]
                let é = nap(N, a); /// odd
                let a = time::now(); mod m { fn g() { g() } } println!(\"{a}\"); time(b, n)
        } } }
        const _: () = { struct Local; fn again() { Local::new(); again() } };";
    let (lazy, eager) = (rust(text), lowered("a.rs", text, false));
    let describe = |it: Node| {
        let links = [it.declaration(), it.parent()].map(|it| it.map(|it| (it.kind(), it.span())));
        (it.kind(), it.slot(), it.name().to_owned(), it.span(), it.has(Flags::ASYNC), links)
    };
    for name in ["run", "again"] {
        assert!(function(&lazy, name).is_deferred());
        let twin: Vec<_> = function(&lazy, name).opened().subtree().map(describe).collect();
        assert_eq!(twin, function(&eager, name).subtree().map(describe).collect::<Vec<_>>());
    }
}

#[test]
fn nodes_relate_across_parts() {
    let file = rust("static N: u8 = 0; fn a() { N } fn b() { N; a() } const C: u8 = a();");
    let (a, b) = (function(&file, "a"), function(&file, "b"));
    let [in_a, in_b] = [a, b].map(|it| find(it.opened(), Kind::Name, "N"));
    let bind = find(file.root(), Kind::Bind, "N");
    assert!(a.contains(in_a) && a.opened().contains(in_a) && file.root().contains(in_a));
    assert!(!a.contains(in_b) && !a.opened().contains(in_b) && !a.opened().contains(bind));
    assert!(bind.precedes(in_a) && in_a.precedes(in_b) && in_a.precedes(b));
    assert!(!in_b.precedes(in_a) && !a.precedes(in_a) && !in_a.precedes(a));
    assert!(in_a.declaration() == Some(bind) && in_a.enclosing(Kind::Module) == Some(file.root()));
    assert!(a.opened().opened() == a.opened() && a.opened().closed() == a);
    assert!(a.opened().index() == a.index() && a.opened().uses().eq(a.uses()));
    assert_eq!(FxHashSet::from_iter([a, a.opened(), a.opened(), in_a, in_b]).len(), 4);
    assert!(file.deferred_named("N").eq([in_a, in_b]));
}

#[test]
fn a_broken_body_opens_empty() {
    let file = rust("fn a(x: u8) { let = ; }");
    let twin = function(&file, "a").opened();
    assert_eq!(twin.all(Slot::Param).count(), 1);
    assert_eq!(twin.child(Slot::Body).map(|it| it.children().count()), Some(0));
}

#[test]
fn opening_leaves_the_spans_of_the_thread_valid() {
    let file = rust("fn a() { b() }");
    let held: syn::Ident = syn::parse_str("\n  held").expect("a name");
    function(&file, "a").opened();
    assert_eq!(held.span().source_text().as_deref(), Some("held"));
}

#[test]
fn threads_open_the_same_twin() {
    let file = rust("fn a() { || b() }");
    let keys = || file.functions_opened().map(Node::key).collect::<Vec<_>>();
    let (one, other) = rayon::join(keys, keys);
    assert_eq!((one.len(), &one), (2, &other));
}

/// A path as it would be written with dots.
fn dotted(node: Node) -> String {
    let mut names: Vec<_> = node.chain().map(Node::name).collect();
    names.reverse();
    names.join(".")
}

fn types(node: Node) -> String {
    node.all(Slot::Type).map(dotted).collect::<Vec<_>>().join(" + ")
}

#[test]
fn traits_and_their_blocks_name_each_other() {
    let file =
        rust("trait Shelf: Base + Send { fn put(&self, n: u8) -> Slip; } impl a::Shelf for Bin {}");
    let put = function(&file, "put");
    assert!(put.child(Slot::Body).is_none() && !put.is_deferred());
    assert_eq!((put.all(Slot::Param).count(), types(put).as_str()), (1, "Slip"));
    assert_eq!(types(find(file.root(), Kind::Class, "Shelf")), "Base");
    assert_eq!(types(find(file.root(), Kind::Class, "Bin")), "a.Shelf");
}

#[test]
fn a_type_that_is_known_by_its_traits_is_those() {
    let text = "trait A {} impl<T: Send + A> S<T> {
        fn f<U, V: Clone>(t: &T, u: Arc<U>, v: V, a: &(dyn A + Sync), b: Pin<Box<dyn m::B>>, c: impl A)
        where U: m::B + A + 'static {} }
        fn g(t: T) {}";
    let file = rust(text);
    for f in [function(&file, "f"), function(&file, "f").opened()] {
        let found: Vec<_> = f.all(Slot::Param).map(types).collect();
        assert_eq!(found, ["A", "m.B + A", "V", "A", "m.B", "A"]);
        assert!(f.text().starts_with("fn f"));
        assert!(find(f, Kind::Name, "A").declaration().is_some_and(|it| it.is(Kind::Class)));
    }
    assert_eq!(function(&file, "g").all(Slot::Param).map(types).collect::<Vec<_>>(), ["T"]);
}

#[test]
fn a_field_has_the_bounds_of_its_struct_and_of_its_blocks() {
    let file =
        rust("struct S<'a, T: A, U> { t: Rc<T>, u: &'a U } impl<'a, X: A, Y: B> S<'a, X, Y> {}");
    assert_eq!(["t", "u"].map(|it| types(find(file.root(), Kind::Field, it))), ["A", "B"]);
}

#[test]
fn an_alias_is_a_variable_that_a_path_can_start_with() {
    let file = rust("type Handle = Arc<pool::Worker>; fn f() { Handle::new() }");
    let name = find(function(&file, "f").opened(), Kind::Name, "Handle");
    let value = name.declaration().and_then(Node::parent).and_then(Node::value);
    assert_eq!(value.map(dotted).as_deref(), Some("pool.Worker"));
}

#[test]
fn a_qualified_path_is_a_member() {
    let file =
        rust("fn f() { <T as m::A>::a(); S::<u8>::b(); <S<u8>>::c(); <dyn A>::d(); <[u8]>::e(); }");
    let callees = function(&file, "f").opened().subtree().filter_map(Node::callee);
    assert_eq!(callees.map(dotted).collect::<Vec<_>>(), ["m.A.a", "S.b", "S.c", "A.d", ".e"]);
}

#[test]
fn every_configuration_is_kept() {
    let file = rust(
        "#[cfg(unix)] fn f() { a() } #[cfg(windows)] fn f() { b() }
        cfg_if::cfg_if! { if #[cfg(test)] { fn f() { c() } } else { fn f() { d() } } }
        with_net! { #![unix] fn f() { #[cfg(a)] e(); #[cfg(b)] g(); } }
        fn f() { cfg_if! { if #[cfg(a)] { h() } else { i() } } j() }",
    );
    let all: Vec<_> = file.root().items("f").map(Node::opened).collect();
    assert!(all.iter().all(|it| it.parent() == Some(file.root())));
    let called = all.iter().flat_map(|it| it.subtree()).map(Node::called_name);
    assert_eq!(called.collect::<String>(), "abcdeghij");
    let for_tests: Vec<_> = all.iter().map(|it| it.has(Flags::TEST_ONLY)).collect();
    assert_eq!(for_tests, [false, false, true, false, false, false]);
    assert_eq!(all[5].results().map(Node::called_name).collect::<String>(), "j");
}

#[test]
fn go_functions_for_a_runner_have_their_name_as_an_attribute() {
    let marked = |imports: &str| {
        let text = format!(
            "package a\n{imports}\nfunc (s *S) TestA(c *check.C) {{}}\nfunc (s *S) SetUpTest(c *C) {{}}
            func TestB(t *T) {{}}\nfunc TestC(c *C) {{}}\nfunc (s *S) TestD(c C) {{}}\n"
        );
        let file = lowered("a_test.go", &text, false);
        let attributes = file.root().subtree().filter(|it| it.slot() == Slot::Attribute);
        attributes.map(Node::called_name).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(marked("import . \"testing\""), "TestA SetUpTest TestB");
    assert_eq!(marked(""), "TestA SetUpTest");
}

#[test]
fn go_gives_the_same_tree_in_pieces_as_whole() {
    let text = "package till // é\n\nvar count int\n\n\
        func (t *Till) open(é int) error {\n\tif t.wait(é) {\n\t\treturn shut()\n\t}\n\treturn nil\n}\n\n\
        type Till struct {\n\tn int\n}\n\n\
        func add() {\n\tcount++\n}\n\n\
        func shut() error { return nil }\n";
    // A function's start within a string makes the parser take the file whole.
    let quoting = format!("{text}\nconst sample = `\nfunc no() {{\n}}\n`\n");
    let describe = |it: Node| {
        let declared = it.declaration().map(Node::span);
        (it.kind(), it.slot(), it.name().to_owned(), it.span(), it.has(Flags::REASSIGNED), declared)
    };
    let whole = lowered("a.go", &quoting, true);
    assert!(!whole.root().subtree().any(Node::is_deferred));
    let (eager, lazy) = (lowered("a.go", text, false), lowered("a.go", text, true));
    let nodes = |file: &File| file.root().subtree().skip(1).map(describe).collect::<Vec<_>>();
    assert!(nodes(&whole).starts_with(&nodes(&eager)));
    assert_eq!(eager.comments(), whole.comments());

    let deferred: Vec<_> = lazy.root().subtree().filter(|it| it.is_deferred()).collect();
    assert_eq!(deferred.iter().map(|it| it.name()).collect::<Vec<_>>(), ["open"]);
    let twin: Vec<_> = deferred[0].opened().subtree().map(describe).collect();
    assert_eq!(twin, function(&whole, "open").subtree().map(describe).collect::<Vec<_>>());
    assert!(find(lazy.root(), Kind::Bind, "count").has(Flags::REASSIGNED));
}
