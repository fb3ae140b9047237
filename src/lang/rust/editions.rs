//! Rust 2015 and 2018, which syn does not read, rewritten as tokens that it does. Spans are kept.

use proc_macro2::{Delimiter, Ident, Punct, Spacing, TokenStream, TokenTree};
use syn::parse::Parser;

use super::macros::{is_punct, regroup};

/// A second try at code that syn has refused.
pub(super) fn parse<P: Parser>(parser: P, code: &str) -> Option<P::Output> {
    parser.parse2(modernised(code.parse().ok()?, Within::Other)).ok()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    /// Braces after `trait`.
    Trait,
    /// Parentheses after `&`, as in `&(Fn() + Send)`.
    Reference,
    Other,
}

fn modernised(tokens: TokenStream, within: Within) -> TokenStream {
    let mut done: Vec<TokenTree> = Vec::new();
    let mut tokens = tokens.into_iter().peekable();
    let (mut after_trait, mut after_fn) = (false, false);
    let mut angles = 0;
    while let Some(mut token) = tokens.next() {
        angles = angles_after(angles, done.last(), &token);
        match &token {
            TokenTree::Ident(word) if is_old_name(word, done.last(), tokens.peek()) => {
                token = Ident::new_raw(&word.to_string(), word.span()).into();
            }
            TokenTree::Ident(word) if word == "trait" => after_trait = true,
            TokenTree::Ident(word) if word == "fn" => after_fn = within == Within::Trait,
            TokenTree::Group(group) => {
                let mut inner = group.stream();
                let is_round = group.delimiter() == Delimiter::Parenthesis;
                if is_round && let Some(start) = bare_closure_type(&done, within) {
                    done.insert(start, Ident::new("dyn", done[start].span()).into());
                } else if is_round && angles == 0 && std::mem::take(&mut after_fn) {
                    inner = with_named_params(inner);
                }
                let place = match group.delimiter() {
                    Delimiter::Brace if std::mem::take(&mut after_trait) => Within::Trait,
                    Delimiter::Parenthesis if ends_in_pointer(&done) => Within::Reference,
                    _ => Within::Other,
                };
                token = regroup(group.delimiter(), modernised(inner, place), group.span());
            }
            _ => {}
        }
        done.push(token);
    }
    done.into_iter().collect()
}

fn angles_after(open: usize, before: Option<&TokenTree>, token: &TokenTree) -> usize {
    if is_punct(token, "<") {
        open + 1
    } else if is_punct(token, ">") && !before.is_some_and(|it| is_punct(it, "-")) {
        open.saturating_sub(1)
    } else {
        open
    }
}

fn is_word(token: &TokenTree, words: &[&str]) -> bool {
    matches!(token, TokenTree::Ident(it) if words.iter().any(|word| it == word))
}

fn is_group(token: &TokenTree, delimiter: Delimiter) -> bool {
    matches!(token, TokenTree::Group(it) if it.delimiter() == delimiter)
}

/// Whether a word that later became a keyword is a plain name here.
fn is_old_name(word: &Ident, before: Option<&TokenTree>, after: Option<&TokenTree>) -> bool {
    let follows = |test: fn(&TokenTree) -> bool| after.is_some_and(test);
    let opens_block = follows(|it| is_group(it, Delimiter::Brace))
        && !before.is_some_and(|it| is_word(it, &["if", "while", "match", "in", "mod"]));
    match word.to_string().as_str() {
        "async" => {
            !opens_block
                && !follows(|it| {
                    is_word(it, &["fn", "move", "unsafe", "extern"]) || is_punct(it, "|")
                })
        }
        "try" => !opens_block,
        "await" => !before.is_some_and(|it| is_punct(it, ".")),
        "dyn" => !follows(|it| {
            matches!(it, TokenTree::Ident(next) if next != "as" && next != "in")
                || is_punct(it, "'")
        }),
        _ => false,
    }
}

/// Where the path starts, if the tokens end in `Fn` or its like as a type, and not as a bound.
fn bare_closure_type(tokens: &[TokenTree], within: Within) -> Option<usize> {
    let (name, mut before) = tokens.split_last()?;
    if !is_word(name, &["Fn", "FnMut", "FnOnce"]) {
        return None;
    }
    while let [rest @ .., one, other] = before
        && is_punct(one, ":")
        && is_punct(other, ":")
    {
        let is_named = rest.last().is_some_and(|it| is_word(it, &["std", "core", "ops"]));
        before = &rest[..rest.len() - usize::from(is_named)];
    }
    if before.last().is_some_and(|it| is_punct(it, ">")) {
        // The binder of `for<'a> Fn(&'a T)`.
        let opening = before.iter().rposition(|it| is_punct(it, "<"))?;
        before = before[..opening].split_last().filter(|(it, _)| is_word(it, &["for"]))?.1;
    }
    let is_type = match before {
        [] => within == Within::Reference,
        [.., tick, _, comma] if is_punct(tick, "'") && is_punct(comma, ",") => true,
        [.., last] => {
            is_punct(last, "<=") || is_word(last, &["for", "as"]) || ends_in_pointer(before)
        }
    };
    is_type.then_some(before.len())
}

fn ends_in_pointer(tokens: &[TokenTree]) -> bool {
    match tokens {
        [.., and, tick, _] if is_punct(and, "&") && is_punct(tick, "'") => true,
        [.., last] => is_punct(last, "&") || is_word(last, &["mut", "const"]),
        [] => false,
    }
}

/// Puts `_:` before each parameter of a trait's method that is only a type.
fn with_named_params(params: TokenStream) -> TokenStream {
    let tokens: Vec<_> = params.into_iter().collect();
    let (mut angles, mut before) = (0, None);
    let ends_param = |token: &TokenTree| {
        angles = angles_after(angles, before.replace(token.clone()).as_ref(), token);
        angles == 0 && is_punct(token, ",")
    };
    let mut named = TokenStream::new();
    for param in tokens.split_inclusive(ends_param) {
        let mut runs = param.chunk_by(|one, other| is_punct(one, ":") && is_punct(other, ":"));
        let has_name = runs.any(|run| is_punct(&run[0], ":") && run.len() != 2);
        if !has_name && !param.iter().any(|it| is_word(it, &["self"])) {
            named.extend([TokenTree::from(Ident::new("_", param[0].span()))]);
            named.extend([TokenTree::from(Punct::new(':', Spacing::Alone))]);
        }
        named.extend(param.iter().cloned());
    }
    named
}
