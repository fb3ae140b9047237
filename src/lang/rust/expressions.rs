use syn::spanned::Spanned;
use syn::{Block, Expr, Lit, Member, Stmt, UnOp};

use super::macros::is_cfg_switch;
use super::{Lower, idents};
use crate::model::{Flags, Kind, Op, Slot, Span};

impl Lower<'_> {
    pub(super) fn block(&mut self, slot: Slot, block: &Block) {
        self.tree.slot(slot);
        self.open(Kind::Block, block.brace_token.span.join());
        self.statements(&block.stmts);
        self.tree.close();
    }

    pub(super) fn statements(&mut self, statements: &[Stmt]) {
        self.statements_ending_in(Slot::Tail, statements);
    }

    pub(super) fn statements_ending_in(&mut self, last: Slot, statements: &[Stmt]) {
        for (index, statement) in statements.iter().enumerate() {
            let tail = if index + 1 == statements.len() { last } else { Slot::Other };
            self.note_statement(statement);
            match statement {
                Stmt::Item(item) => self.item(item, &[]),
                // A lone `;` has no tokens in its expression, and so no place in the file.
                Stmt::Expr(Expr::Verbatim(tokens), _) if tokens.is_empty() => {}
                Stmt::Expr(expression, None) => self.child(tail, expression),
                Stmt::Expr(expression, Some(_)) => self.expression(expression),
                Stmt::Macro(it) if is_cfg_switch(&it.mac) => self.cfg_branches(tail, &it.mac),
                Stmt::Macro(it) => self.macro_call(&it.mac),
                Stmt::Local(local) => {
                    self.open(Kind::Let, local.let_token.span);
                    self.pattern(Slot::Target, &local.pat);
                    if let Some(init) = &local.init {
                        self.child(Slot::Value, &*init.expr);
                        self.child(
                            Slot::Else,
                            init.diverge.as_ref().map(|(_, otherwise)| &**otherwise),
                        );
                    }
                    self.tree.close();
                }
            }
        }
    }

    pub(super) fn child<'e>(&mut self, slot: Slot, expression: impl Into<Option<&'e Expr>>) {
        if let Some(expression) = expression.into() {
            self.tree.slot(slot);
            self.expression(expression);
        }
    }

    pub(super) fn expression(&mut self, expression: &Expr) {
        self.note_expression(expression);
        match expression {
            Expr::Lit(it) => self.literal(&it.lit),
            Expr::Path(it) if it.path.is_ident("None") => {
                self.open(Kind::Null, it.path.segments[0].ident.span()).close()
            }
            Expr::Path(it) => self.qualified_path(it),
            Expr::Macro(it) => self.macro_call(&it.mac),
            Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Group(syn::ExprGroup { expr, .. })
            | Expr::Cast(syn::ExprCast { expr, .. })
            | Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => self.expression(expr),
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::Unsafe(syn::ExprUnsafe { block, .. })
            | Expr::Const(syn::ExprConst { block, .. })
            | Expr::TryBlock(syn::ExprTryBlock { block, .. }) => {
                self.open(Kind::Block, block.brace_token.span.join());
                self.statements(&block.stmts);
                self.tree.close();
            }
            _ => {
                self.open_compound(expression);
                self.tree.close();
            }
        }
    }

    /// Opens the expression's node and adds its children.
    fn open_compound(&mut self, expression: &Expr) {
        match expression {
            Expr::Call(it) => {
                self.open(Kind::Call, it.paren_token.span.close());
                self.child(Slot::Callee, &*it.func);
                it.args.iter().for_each(|argument| self.child(Slot::Argument, argument));
            }
            Expr::MethodCall(it) => {
                self.open(Kind::Call, it.paren_token.span.close()).slot(Slot::Callee);
                self.open_named(Kind::Member, it.method.span());
                self.child(Slot::Receiver, &*it.receiver);
                self.tree.close();
                it.args.iter().for_each(|argument| self.child(Slot::Argument, argument));
            }
            Expr::Field(it) => {
                self.open_member(Kind::Member, &it.member);
                self.child(Slot::Receiver, &*it.base);
            }
            Expr::Index(it) => {
                self.open(Kind::Index, it.bracket_token.span.close());
                self.child(Slot::Receiver, &*it.expr);
                self.child(Slot::Value, &*it.index);
            }
            Expr::Await(it) => self.open_with(Kind::Await, it.await_token.span, Some(&it.base)),
            Expr::Try(it) => {
                self.open_with(Kind::Propagate, it.question_token.span, Some(&it.expr))
            }
            Expr::Return(it) => {
                self.open_with(Kind::Return, it.return_token.span, it.expr.as_deref())
            }
            Expr::Break(it) => {
                self.open(Kind::Break, it.break_token.span)
                    .flag(Flags::LABELLED, it.label.is_some());
                self.child(Slot::Value, it.expr.as_deref());
            }
            Expr::Continue(it) => {
                self.open(Kind::Continue, it.continue_token.span)
                    .flag(Flags::LABELLED, it.label.is_some());
            }
            Expr::Yield(it) => self.open_with(Kind::Yield, it.yield_token.span, it.expr.as_deref()),
            Expr::Unary(it) => {
                self.open_with(Kind::Unary, it.op.span(), Some(&it.expr));
                self.tree.op(if matches!(it.op, UnOp::Not(_)) { Op::Not } else { Op::Negate });
            }
            Expr::Assign(it) => self.open_operation("=", &it.left, &it.right),
            Expr::Binary(it) => self.open_operation(self.operator(&it.op), &it.left, &it.right),
            Expr::Range(it) => {
                self.open(Kind::Binary, it.limits.span()).op(Op::Range);
                self.child(Slot::Left, it.start.as_deref());
                self.child(Slot::Right, it.end.as_deref());
            }
            Expr::Array(it) => self.open_list(it.bracket_token.span.join(), &it.elems),
            Expr::Tuple(it) => self.open_list(it.paren_token.span.join(), &it.elems),
            Expr::Repeat(it) => self.open_list(it.bracket_token.span.join(), [&*it.expr, &*it.len]),
            Expr::Struct(it) => self.open_struct(it),
            Expr::Closure(it) => {
                self.open(Kind::Function, it.inputs_begin.span)
                    .flag(Flags::CLOSURE, true)
                    .flag(Flags::ASYNC, it.asyncness.is_some());
                it.inputs.iter().for_each(|input| self.param(input, None));
                self.child(Slot::Body, &*it.body);
            }
            Expr::Async(it) => {
                self.open(Kind::Function, it.async_token.span)
                    .flag(Flags::CLOSURE | Flags::ASYNC | Flags::FUTURE, true);
                self.block(Slot::Body, &it.block);
            }
            _ => self.open_control_flow(expression),
        }
    }

    fn open_control_flow(&mut self, expression: &Expr) {
        match expression {
            Expr::Let(it) => {
                self.open(Kind::Let, it.let_token.span);
                self.pattern(Slot::Target, &it.pat);
                self.child(Slot::Value, &*it.expr);
            }
            Expr::If(it) => {
                self.open(Kind::If, it.if_token.span);
                self.child(Slot::Condition, &*it.cond);
                self.block(Slot::Then, &it.then_branch);
                self.child(Slot::Else, it.else_branch.as_ref().map(|(_, otherwise)| &**otherwise));
            }
            Expr::Match(it) => {
                self.open_with(Kind::Match, it.match_token.span, Some(&it.expr));
                for arm in &it.arms {
                    self.tree.open(Kind::Arm, Span::NONE);
                    self.pattern(Slot::Target, &arm.pat);
                    self.child(Slot::Body, &*arm.body);
                    self.tree.close();
                }
            }
            Expr::Loop(it) => {
                self.open(Kind::Loop, it.loop_token.span);
                self.block(Slot::Body, &it.body);
            }
            Expr::While(it) => {
                self.open(Kind::Loop, it.while_token.span);
                self.child(Slot::Condition, &*it.cond);
                self.block(Slot::Body, &it.body);
            }
            Expr::ForLoop(it) => {
                self.open(Kind::Loop, it.for_token.span);
                self.pattern(Slot::Target, &it.pat);
                self.child(Slot::Value, &*it.expr);
                self.block(Slot::Body, &it.body);
            }
            _ => _ = self.open(Kind::Opaque, expression.span()),
        }
    }

    fn open_with(&mut self, kind: Kind, token: proc_macro2::Span, value: Option<&Expr>) {
        self.open(kind, token);
        self.child(Slot::Value, value);
    }

    fn open_list<'e>(
        &mut self,
        brackets: proc_macro2::Span,
        elements: impl IntoIterator<Item = &'e Expr>,
    ) {
        self.open(Kind::Array, brackets);
        elements.into_iter().for_each(|element| self.expression(element));
    }

    fn open_operation(&mut self, symbol: &str, left: &Expr, right: &Expr) {
        let op = Op::from_symbol(symbol);
        let assigns = symbol.ends_with('=') && !op.compares();
        self.tree.open(if assigns { Kind::Assign } else { Kind::Binary }, Span::NONE).op(op);
        self.child(if assigns { Slot::Target } else { Slot::Left }, left);
        self.child(if assigns { Slot::Value } else { Slot::Right }, right);
    }

    fn open_struct(&mut self, literal: &syn::ExprStruct) {
        self.open(Kind::Object, literal.brace_token.span.close()).slot(Slot::Type);
        self.segments(&idents(&literal.path), false, true);
        // Later properties win in the model, as they do over Rust's `..base`.
        if let Some(base) = &literal.rest {
            self.tree.open(Kind::Spread, Span::NONE);
            self.child(Slot::Value, &**base);
            self.tree.close();
        }
        for field in &literal.fields {
            self.open_member(Kind::Property, &field.member);
            self.child(Slot::Value, &field.expr);
            self.tree.close();
        }
    }

    pub(super) fn open_member(&mut self, kind: Kind, member: &Member) {
        match member {
            Member::Named(name) => self.open_named(kind, name.span()),
            Member::Unnamed(index) => self.open(kind, index.span).name(&index.index.to_string()),
        };
    }

    pub(super) fn literal(&mut self, literal: &Lit) {
        match literal {
            Lit::Int(it) => self.open(Kind::Number, it.span()).name(it.base10_digits()),
            Lit::Float(it) => self.open(Kind::Number, it.span()).name(it.base10_digits()),
            Lit::Bool(it) => self.open_named(Kind::Bool, it.span),
            _ => {
                let content = self.quoted(literal);
                self.open(Kind::Text, literal.span()).name(content)
            }
        }
        .close();
    }
}

impl<'t> Lower<'t> {
    fn operator(&self, op: &syn::BinOp) -> &'t str {
        self.text_of(op.span())
    }

    /// A literal's text between its quotes.
    pub(super) fn quoted(&self, literal: &Lit) -> &'t str {
        let text = self.text_of(literal.span());
        text.split_once('"')
            .and_then(|(_, rest)| rest.rsplit_once('"'))
            .map_or(text, |(content, _)| content)
    }
}
