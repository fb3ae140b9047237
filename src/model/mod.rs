//! One small tree for every language.
//!
//! A front end lowers syntax to it and decides nothing about flakiness. Nodes lie in one vector in
//! source order, so a subtree is a range. A node's [`Kind`] says what it is, and its [`Slot`] what
//! it is to its parent.

mod builder;
mod file;
mod layout;
mod names;
mod node;
mod parts;
mod shapes;

pub(crate) use builder::{Builder, Visibility};
pub(crate) use file::{File, FileId, Tree};
pub(crate) use layout::{Import, ImportedName, Layout};
pub(crate) use node::{Node, NodeKey};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// JavaScript too.
    #[serde(alias = "javascript")]
    TypeScript,
    Rust,
    Go,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::TypeScript, Self::Rust, Self::Go];

    pub fn name(self) -> &'static str {
        match self {
            Self::TypeScript => "ts",
            Self::Rust => "rust",
            Self::Go => "go",
        }
    }

    pub fn of(path: &str) -> Option<Self> {
        match crate::paths::extension(path)? {
            "ts" | "tsx" | "mts" | "cts" | "js" | "jsx" | "mjs" | "cjs" => Some(Self::TypeScript),
            "go" => Some(Self::Go),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }
}

/// The comment on each kind lists the slots of its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A file, or a named module within one.
    Module,
    /// The module that its name specifies.
    Import,
    /// Offers `Value` under its name.
    Export,
    /// Brings in every name of the module in `Value`.
    Glob,
    /// `Attribute`s, `Param`s, the returned `Type`, `Body`. Closures and async blocks too. A
    /// method that a trait only requires has no body.
    Function,
    /// `Target`, `Type`, `Default`. Also a part of a pattern that has a default.
    Param,
    /// A type, or a block of its methods: the base `Type` or the trait, then functions and fields.
    Class,
    /// `Type`, `Value`.
    Field,
    /// `Target`, `Type`, `Value`, `Else`. A target is a `Bind`, or an `Object` or `Array` of targets.
    Let,
    /// Declares its name.
    Bind,
    /// Statements, the last of which may be a `Tail` that gives the block its value.
    Block,
    /// `Callee`, `Argument`s. Constructors, macros and attributes too.
    Call,
    /// Its name, looked up on `Receiver`.
    Member,
    /// `Receiver`, `Value`.
    Index,
    Name,
    This,
    Number,
    Text,
    /// Text and expressions, joined.
    Template,
    Bool,
    Null,
    /// `Type`, then properties and spreads.
    Object,
    /// `Value`.
    Property,
    /// `Value`.
    Spread,
    /// Lists and tuples.
    Array,
    /// `Left`, `Right`.
    Binary,
    /// `Value`.
    Unary,
    /// `Target`, `Value`. With an operator it is an update, and `++` has no value.
    Assign,
    /// `Value`.
    Await,
    /// Passes on an error in `Value`, as Rust's `?` does.
    Propagate,
    /// `Condition`, `Then`, `Else`.
    If,
    /// `Value`, then arms.
    Match,
    /// Waits for the first of its arms.
    Select,
    /// `Target`, `Value` (what a select waits for), `Condition`, `Body`.
    Arm,
    /// `Condition` and `Update`, or `Target` and the iterated `Value`; then `Body`.
    Loop,
    Break,
    Continue,
    /// `Value`.
    Return,
    /// `Value`.
    Yield,
    /// `Value`.
    Throw,
    /// `Body`, `Handler`, `Finally`.
    Try,
    Opaque,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Slot {
    #[default]
    Other,
    Attribute,
    Param,
    Type,
    Default,
    Body,
    Target,
    Value,
    Tail,
    Callee,
    Argument,
    Receiver,
    Left,
    Right,
    Condition,
    Then,
    Else,
    Update,
    Handler,
    Finally,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Op {
    #[default]
    None,
    Add,
    Subtract,
    Multiply,
    Divide,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    And,
    Or,
    /// The right side stands in when the left is missing.
    Coalesce,
    Range,
    Not,
    Negate,
    Other,
}

impl Op {
    pub(crate) fn from_symbol(symbol: &str) -> Self {
        match symbol {
            "=" => Self::None,
            "+" | "+=" | "++" => Self::Add,
            "-" | "-=" | "--" => Self::Subtract,
            "*" | "*=" => Self::Multiply,
            "/" | "/=" => Self::Divide,
            "==" | "===" => Self::Equal,
            "!=" | "!==" => Self::NotEqual,
            "<" => Self::Less,
            "<=" => Self::LessOrEqual,
            ">" => Self::Greater,
            ">=" => Self::GreaterOrEqual,
            "&&" => Self::And,
            "||" => Self::Or,
            "??" | "??=" => Self::Coalesce,
            "!" => Self::Not,
            _ => Self::Other,
        }
    }

    pub(crate) fn compares(self) -> bool {
        use Op::*;
        matches!(self, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Flags: u16 {
        const ASYNC = 1;
        /// A function that is an expression and runs when awaited, with no call.
        const FUTURE = 1 << 1;
        /// A function that takes `this` from the code around it.
        const CLOSURE = 1 << 2;
        const GETTER = 1 << 3;
        /// A field or variable with one value for the whole process, or a method of a class itself.
        const STATIC = 1 << 4;
        /// A constructor call.
        const NEW = 1 << 5;
        /// A name that starts a path, and so cannot be a variable or function. Also the binding
        /// of a type alias.
        const NAMESPACE = 1 << 6;
        /// A binding made by an import.
        const IMPORTED = 1 << 7;
        /// A module whose body is in another file.
        const EXTERNAL = 1 << 8;
        /// Compiled only for tests. Children inherit it.
        const TEST_ONLY = 1 << 9;
        /// A parameter that takes all remaining arguments.
        const REST = 1 << 10;
        /// The node declares its name in a scope.
        const DECLARES = 1 << 11;
        /// A variable that is assigned to after its declaration.
        const REASSIGNED = 1 << 12;
        /// A file whose functions may be called from other files, or a constructor's parameter that
        /// becomes a field.
        const EXPORTED = 1 << 13;
        /// A function whose body is left empty until it is opened.
        const DEFERRED = 1 << 14;
        /// A `break` or `continue` that names its loop, which may be an outer one.
        const LABELLED = 1 << 15;
    }
}

/// A range of bytes in a file's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// For a node that takes its extent from its children.
    pub(crate) const NONE: Self = Self { start: u32::MAX, end: 0 };

    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub(crate) fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub(crate) fn range(self) -> std::ops::Range<usize> {
        self.start.min(self.end) as usize..self.end as usize
    }
}
