//! How the languages differ in what code does. Everything past the front ends asks this table, and
//! never which language it has.

use crate::model::Language;

pub(crate) struct Traits {
    pub scoping: Scoping,
    pub runner: Runner,
    pub concurrency: Concurrency,
    /// Tests are declared by calls too, and not only by what marks a function.
    pub declares_by_call: bool,
    /// The tests of one process run side by side unless they say otherwise.
    pub tests_are_parallel: bool,
    /// A failed check lets the test go on, unless it is of the kind that stops it.
    pub checks_go_on: bool,
    /// `if (…) throw …` is how any code refuses its input, so it need not be an assertion.
    pub throws_freely: bool,
    /// Durations have a type of their own, so a bare number is not one.
    pub has_durations: bool,
    /// A delay of at most this many milliseconds only lets queued work run.
    pub flush_ms: f64,
    /// A list of two can be a tuple, such as a host and a port.
    pub has_tuples: bool,
    /// A call can give several results, of which the first is the one that matters.
    pub has_several_results: bool,
    /// A value is closed, and a lock let go, when nothing holds it any more.
    pub drops_values: bool,
    /// A variable holds a reference, so other code can change the object that it equals.
    pub shares_objects: bool,
    /// Any code can set the properties of objects that the whole process shares.
    pub has_global_object: bool,
    /// A method may take a copy of its receiver, which is so unless its type is a pointer.
    pub copies_receivers: bool,
    /// The names of the methods that a file seems to declare, found without parsing it.
    pub method_names: fn(&str) -> Vec<&str>,
}

/// Where a name that a file does not declare is looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scoping {
    /// It is a global. Other files give only what they export.
    Exports,
    /// In the enclosing module and what that takes in, and then among crates.
    Modules,
    /// In the other files of its folder, and in packages that are imported without a name.
    Packages,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Runner {
    /// One of `rules/vocabulary/runners.toml`.
    Configured,
    Cargo,
    GoTest,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Concurrency {
    /// One thread. Work goes on after a call returns, and tasks switch only where they await.
    Promises,
    /// Threads, and futures that do nothing until they are awaited. The compiler refuses data races.
    Futures,
    /// Every call blocks, and waiting is receiving from a channel.
    Channels,
}

pub(crate) fn traits(language: Language) -> &'static Traits {
    match language {
        Language::TypeScript => &TYPESCRIPT,
        Language::Rust => &RUST,
        Language::Go => &GO,
    }
}

const TYPESCRIPT: Traits = Traits {
    scoping: Scoping::Exports,
    runner: Runner::Configured,
    concurrency: Concurrency::Promises,
    declares_by_call: true,
    tests_are_parallel: false,
    checks_go_on: false,
    throws_freely: true,
    has_durations: false,
    flush_ms: 1.0,
    has_tuples: false,
    has_several_results: false,
    drops_values: false,
    shares_objects: true,
    has_global_object: true,
    copies_receivers: false,
    method_names: |text| {
        // An indented line that opens with a name and its parameters, or gives that name a function.
        let declared = |line: &'_ str| {
            line.starts_with([' ', '\t']) && (line.ends_with('{') || line.contains("=>"))
        };
        let lines = text.lines().filter(|it| declared(it));
        lines.filter_map(|line| last_name(line.split(['(', '<', '=', ':']).next()?)).collect()
    },
};

const RUST: Traits = Traits {
    scoping: Scoping::Modules,
    runner: Runner::Cargo,
    concurrency: Concurrency::Futures,
    declares_by_call: false,
    tests_are_parallel: true,
    checks_go_on: false,
    throws_freely: false,
    has_durations: true,
    flush_ms: 0.0,
    has_tuples: true,
    has_several_results: false,
    drops_values: true,
    shares_objects: false,
    has_global_object: false,
    copies_receivers: false,
    method_names: |text| {
        text.split("fn ").skip(1).filter_map(|it| last_name(it.split(['(', '<']).next()?)).collect()
    },
};

const GO: Traits = Traits {
    scoping: Scoping::Packages,
    runner: Runner::GoTest,
    concurrency: Concurrency::Channels,
    declares_by_call: true,
    tests_are_parallel: false,
    checks_go_on: true,
    throws_freely: false,
    has_durations: true,
    flush_ms: 0.0,
    has_tuples: true,
    has_several_results: true,
    drops_values: false,
    shares_objects: false,
    has_global_object: false,
    copies_receivers: true,
    method_names: |text| {
        text.split("\nfunc (").skip(1).filter_map(|it| last_name(it.split('(').next()?)).collect()
    },
};

fn last_name(text: &str) -> Option<&str> {
    let name = text.trim_end().rsplit([' ', '\t']).next()?;
    (!name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_')).then_some(name)
}
