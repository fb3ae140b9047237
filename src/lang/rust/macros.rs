//! Macros. Their input is lowered as the first thing that it parses as, since tests hide in all of them.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Block, Expr, Ident, Item, Lit, Macro, Pat, Token};

use super::attributes::{is_test_only, makes_test_code};
use super::{Lower, idents};
use crate::model::{Flags, Kind, Slot, Span, Visibility};

impl Lower<'_> {
    pub(super) fn item_macro(&mut self, item: &syn::ItemMacro) {
        match &item.ident {
            Some(name) => self.definition(name, item),
            None if item.mac.path.is_ident("thread_local") => {}
            None => self.test_only(is_test_only(&item.attrs), |this| this.wrapped(&item.mac)),
        }
    }

    /// Items in a macro are taken to come out of it, so they stand where the macro does.
    fn wrapped(&mut self, call: &Macro) {
        if is_cfg_switch(call) {
            return self.cfg_branches(Slot::Other, call);
        }
        if let Ok(file) = syn::File::parse.parse2(call.tokens.clone()) {
            return self.test_only(is_test_only(&file.attrs), |this| this.items(&file.items));
        }
        self.tree.open(Kind::Opaque, Span::NONE);
        if !self.lazy_statics(call) {
            self.code(&call.tokens);
        }
        self.tree.close();
    }

    /// Lowers every branch of a `cfg_if!` in its place, as if each item had a `#[cfg]` of its own.
    pub(super) fn cfg_branches(&mut self, last: Slot, call: &Macro) {
        let mut is_for_tests = false;
        for group in call.tokens.clone().into_iter().filter_map(as_group) {
            match group.delimiter() {
                Delimiter::Bracket => {
                    is_for_tests = syn::parse2(group.stream()).is_ok_and(|it| makes_test_code(&it))
                }
                Delimiter::Brace => self.test_only(std::mem::take(&mut is_for_tests), |this| {
                    match Block::parse_within.parse2(group.stream()) {
                        Ok(statements) => this.statements_ending_in(last, &statements),
                        Err(_) => this.code(&group.stream()),
                    }
                }),
                _ => {}
            }
        }
    }

    fn test_only(&mut self, is_for_tests: bool, lower: impl FnOnce(&mut Self)) {
        let outer = self.tree.test_only;
        self.tree.test_only |= is_for_tests;
        lower(self);
        self.tree.test_only = outer;
    }

    pub(super) fn macro_call(&mut self, call: &Macro) {
        let path = idents(&call.path);
        let is =
            |names: &[&str]| path.last().is_some_and(|last| names.iter().any(|name| *last == name));
        let end = call.delimiter.span().close();
        if is(&["thread_local", "task_local"]) || self.lazy_statics(call) {
            return;
        }
        if is(&["select", "select_biased"])
            && let Ok(arms) = select_arms.parse2(call.tokens.clone())
        {
            let span = self.span(path[0].span()).to(self.span(end));
            self.tree.open(Kind::Select, span);
            arms.iter().for_each(|arm| self.select_arm(arm));
        } else if is(&["vec"]) {
            self.open(Kind::Array, call.delimiter.span().join());
            expressions(&call.tokens).iter().flatten().for_each(|element| self.expression(element));
        } else {
            self.open(Kind::Call, end).slot(Slot::Callee);
            self.path(&path, true);
            self.macro_arguments(&call.tokens);
        }
        self.tree.close();
    }

    pub(super) fn macro_arguments(&mut self, tokens: &TokenStream) {
        let Some(arguments) = expressions(tokens) else {
            self.tree.slot(Slot::Argument).open(Kind::Block, Span::NONE);
            self.code(tokens);
            return self.tree.close();
        };
        for argument in &arguments {
            self.tree.slot(Slot::Argument);
            match argument {
                Expr::Lit(syn::ExprLit { lit: text @ Lit::Str(_), .. }) => self.format_string(text),
                _ => self.expression(argument),
            }
        }
    }

    /// Lowers statements or items, or failing that whatever lies in the brackets within.
    fn code(&mut self, tokens: &TokenStream) {
        if let Ok(statements) = Block::parse_within.parse2(tokens.clone()) {
            return self.statements(&statements);
        }
        if let Ok(items) = items_with_foreign_params.parse2(tokens.clone()) {
            return self.items(&items);
        }
        // The leading expression of `matches!(value, Pattern { .. } if guard)`.
        if let Ok(first) = leading_expression.parse2(tokens.clone()) {
            return self.child(Slot::Tail, &first);
        }
        for token in tokens.clone() {
            if let TokenTree::Group(group) = token {
                self.open(Kind::Block, group.span());
                self.code(&group.stream());
                self.tree.close();
            }
        }
    }

    /// A string in which `{name}` reads a variable.
    fn format_string(&mut self, literal: &Lit) {
        let mut rest = self.quoted(literal);
        if next_capture(rest).is_none() {
            return self.literal(literal);
        }
        let span = self.span(literal.span());
        self.tree.open(Kind::Template, span);
        while let Some((before, name, after)) = next_capture(rest) {
            self.tree.leaf(Kind::Text, span, before);
            self.tree.leaf(Kind::Name, span, name);
            rest = after;
        }
        self.tree.leaf(Kind::Text, span, rest);
        self.tree.close();
    }

    /// A `macro_rules!` macro becomes a function. Its parameters are those of its longest rule,
    /// which the shorter ones usually forward to.
    fn definition(&mut self, name: &Ident, item: &syn::ItemMacro) {
        let groups: Vec<Group> = item.mac.tokens.clone().into_iter().filter_map(as_group).collect();
        let rules = || groups.chunks_exact(2).map(|rule| (&rule[0], &rule[1]));
        self.open(Kind::Function, name.span()).name(&format!("{name}!")).declare(Visibility::Block);
        self.tree.flag(Flags::TEST_ONLY, is_test_only(&item.attrs));
        for variable in rules()
            .map(|(matcher, _)| metavariables(matcher))
            .max_by_key(Vec::len)
            .unwrap_or_default()
        {
            self.tree.slot(Slot::Param).open(Kind::Param, Span::NONE).slot(Slot::Target);
            self.open_named(Kind::Bind, variable.span()).declare(Visibility::Function).close();
            self.tree.close();
        }
        self.tree.slot(Slot::Body);
        self.open(Kind::Block, item.mac.delimiter.span().join());
        rules().for_each(|(_, body)| self.code(&expand_once(body.stream())));
        self.tree.close();
        self.tree.close();
    }

    /// Lowers `lazy_static! { static ref NAME: Type = value; }`, and says whether it was that.
    fn lazy_statics(&mut self, call: &Macro) -> bool {
        if call.path.segments.last().is_none_or(|last| last.ident != "lazy_static") {
            return false;
        }
        let is_ref = |token: &TokenTree| matches!(token, TokenTree::Ident(word) if word == "ref");
        self.code(&call.tokens.clone().into_iter().filter(|token| !is_ref(token)).collect());
        true
    }

    fn select_arm(&mut self, arm: &SelectArm) {
        self.tree.open(Kind::Arm, Span::NONE);
        if let Some((pattern, awaited)) = &arm.head {
            self.pattern(Slot::Target, pattern);
            self.child(Slot::Value, awaited);
        }
        self.child(Slot::Body, &arm.body);
        self.tree.close();
    }
}

pub(super) fn is_cfg_switch(call: &Macro) -> bool {
    call.path.segments.last().is_some_and(|it| it.ident == "cfg_if" || it.ident == "cfg_select")
}

fn as_group(token: TokenTree) -> Option<Group> {
    if let TokenTree::Group(group) = token { Some(group) } else { None }
}

fn expressions(tokens: &TokenStream) -> Option<Punctuated<Expr, Token![,]>> {
    let repeat = |input: ParseStream| {
        Ok(Punctuated::<Expr, Token![;]>::parse_separated_nonempty(input)?.into_iter().collect())
    };
    Punctuated::parse_terminated
        .parse2(tokens.clone())
        .or_else(|_| repeat.parse2(tokens.clone()))
        .ok()
}

fn leading_expression(input: ParseStream) -> syn::Result<Expr> {
    let first = input.parse()?;
    input.parse::<Token![,]>()?;
    input.parse::<TokenStream>()?;
    Ok(first)
}

/// Functions whose parameters are not Rust, as in `proptest! { #[test] fn sorts(list in any_list()) { … } }`.
fn items_with_foreign_params(input: ParseStream) -> syn::Result<Vec<Item>> {
    let mut tokens: Vec<TokenTree> = input.parse::<TokenStream>()?.into_iter().collect();
    for at in 2..tokens.len() {
        if matches!((&tokens[at - 2], &tokens[at]), (TokenTree::Ident(word), TokenTree::Group(_)) if word == "fn")
        {
            tokens[at] = regroup(Delimiter::Parenthesis, TokenStream::new(), tokens[at].span());
        }
    }
    Ok(syn::File::parse.parse2(tokens.into_iter().collect())?.items)
}

pub(super) fn regroup(
    delimiter: Delimiter,
    tokens: TokenStream,
    span: proc_macro2::Span,
) -> TokenTree {
    let mut group = Group::new(delimiter, tokens);
    group.set_span(span);
    group.into()
}

pub(super) fn is_punct(token: &TokenTree, symbols: &str) -> bool {
    matches!(token, TokenTree::Punct(punct) if symbols.contains(punct.as_char()))
}

fn metavariables(matcher: &Group) -> Vec<Ident> {
    let tokens: Vec<_> = matcher.stream().into_iter().collect();
    let variables =
        tokens.windows(2).filter(|pair| is_punct(&pair[0], "$")).flat_map(|pair| match &pair[1] {
            TokenTree::Ident(name) => vec![name.clone()],
            TokenTree::Group(repeated) => metavariables(repeated),
            _ => Vec::new(),
        });
    variables.collect()
}

/// A rule's body as plain Rust: `$name` becomes `name`, and `$( … )*` its content, once.
fn expand_once(body: TokenStream) -> TokenStream {
    let mut expanded = TokenStream::new();
    let mut tokens = body.into_iter().peekable();
    while let Some(token) = tokens.next() {
        if is_punct(&token, "$") {
            if let Some(TokenTree::Group(repeated)) =
                tokens.next_if(|next| matches!(next, TokenTree::Group(_)))
            {
                tokens.next_if(|next| is_punct(next, ",;"));
                tokens.next_if(|next| is_punct(next, "*+?"));
                // `$($tokens)*` stands for code that is lowered where the macro is called.
                if repeated.stream().into_iter().count() > 2 {
                    expanded.extend(expand_once(repeated.stream()));
                }
            }
        } else if let TokenTree::Group(group) = &token {
            expanded.extend([regroup(
                group.delimiter(),
                expand_once(group.stream()),
                group.span(),
            )]);
        } else {
            expanded.extend([token]);
        }
    }
    expanded
}

/// Splits a format string round its first `{name}` or `{name:?}`.
fn next_capture(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices('{').find_map(|(at, _)| {
        let (inside, after) = text[at + 1..].split_at(text[at + 1..].find(['{', '}'])?);
        let name = inside.split(':').next()?;
        let is_name = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        Some((&text[..at], name, after.strip_prefix('}')?)).filter(|_| is_name)
    })
}

struct SelectArm {
    /// Absent for `else`, `default` and `complete`.
    head: Option<(Pat, Expr)>,
    body: Expr,
}

fn select_arms(input: ParseStream) -> syn::Result<Vec<SelectArm>> {
    if input.peek2(Token![;]) {
        input.parse::<Ident>()?;
        input.parse::<Token![;]>()?;
    }
    let mut arms = Vec::new();
    while !input.is_empty() {
        let head = select_head(input)?;
        input.parse::<Token![=>]>()?;
        arms.push(SelectArm { head, body: Expr::parse_with_earlier_boundary_rule(input)? });
        input.parse::<Option<Token![,]>>()?;
    }
    Ok(arms)
}

fn select_head(input: ParseStream) -> syn::Result<Option<(Pat, Expr)>> {
    if input.peek2(Token![=>]) {
        input.parse::<TokenTree>()?;
        return Ok(None);
    }
    let pattern = Pat::parse_multi(input)?;
    input.parse::<Token![=]>()?;
    let awaited = input.parse()?;
    if input.parse::<Option<Token![,]>>()?.is_some() {
        input.parse::<Token![if]>()?;
        input.parse::<Expr>()?;
    }
    Ok(Some((pattern, awaited)))
}
