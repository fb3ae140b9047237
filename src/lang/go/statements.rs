use gosyn::ast::{
    AssignStmt, BlockStmt, Call, CaseBlock, CommClause, DeclStmt, Expression, ForStmt, Ident,
    RangeStmt, Statement,
};
use gosyn::token::{Keyword, LitKind, Operator};

use super::Lower;
use crate::model::{Flags, Kind, Op, Slot, Span, Visibility};

impl Lower<'_> {
    pub(super) fn block(&mut self, slot: Slot, block: &BlockStmt) {
        let span = self.token(block.pos.0, 1).to(self.token(block.pos.1, 1));
        self.tree.slot(slot).open(Kind::Block, span);
        self.statements(&block.list, span.end);
        self.tree.close();
    }

    /// A label that is jumped back to starts a loop, which runs to the end of the block.
    pub(super) fn statements(&mut self, statements: &[Statement], end: u32) {
        for (index, statement) in statements.iter().enumerate() {
            if let Statement::Label(label) = statement
                && self
                    .text
                    .get(self.token(label.pos, 0).start as usize..end as usize)
                    .is_some_and(|rest| rest.contains(&format!("goto {}", label.name.name)))
            {
                self.open_named(Kind::Loop, &label.name)
                    .slot(Slot::Body)
                    .open(Kind::Block, Span::NONE);
                self.statement(&label.stmt);
                self.statements(&statements[index + 1..], end);
                self.tree.close();
                return self.tree.close();
            }
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Expr(it) => self.expression(&it.expr),
            Statement::Label(it) => self.statement(&it.stmt),
            Statement::Block(it) => self.block(Slot::Other, it),
            Statement::Declaration(DeclStmt::Type(it)) => self.types(it),
            Statement::Declaration(DeclStmt::Const(it)) => self.constants(it, Visibility::Onwards),
            Statement::Declaration(DeclStmt::Variable(it)) => {
                self.variables(it, Visibility::Onwards)
            }
            Statement::Assign(it) if it.op == Operator::Define => {
                self.open_let(names(&it.left), Visibility::Onwards, false);
                self.close_let(None, &it.right);
            }
            Statement::Branch(it) => match it.key {
                Keyword::Continue => self
                    .open(Kind::Continue, it.pos)
                    .flag(Flags::LABELLED, it.ident.is_some())
                    .close(),
                Keyword::Break if !self.breaks_loop && it.ident.is_none() => {}
                Keyword::Break | Keyword::Goto => {
                    // A jump back goes round the loop that its label starts.
                    let is_ahead = |label: &Ident| {
                        let rest = self.text.get(self.token(it.pos, 0).start as usize..);
                        let function = rest.and_then(|it| it.split("\n}").next());
                        function.is_some_and(|it| it.contains(&format!("{}:", label.name)))
                    };
                    let is_labelled = it
                        .ident
                        .as_ref()
                        .is_some_and(|label| it.key == Keyword::Break || is_ahead(label));
                    self.open(Kind::Break, it.pos).flag(Flags::LABELLED, is_labelled).close()
                }
                _ => {}
            },
            Statement::Empty(_) => {}
            _ => {
                self.open_compound(statement);
                self.tree.close();
            }
        }
    }

    fn optional(&mut self, slot: Slot, statement: Option<&Statement>) {
        match statement {
            Some(Statement::Block(block)) => self.block(slot, block),
            Some(Statement::Empty(_)) | None => {}
            Some(statement) => {
                self.tree.slot(slot);
                self.statement(statement);
            }
        }
    }

    /// Opens the statement's node and adds its children.
    fn open_compound(&mut self, statement: &Statement) {
        match statement {
            Statement::Assign(it) => self.open_assignment(it),
            Statement::IncDec(it) => {
                self.open(Kind::Assign, it.pos).op(Op::from_symbol(it.op.into()));
                self.child(Slot::Target, &it.expr);
            }
            Statement::Return(it) => {
                self.open(Kind::Return, it.pos);
                self.values(&it.ret);
            }
            Statement::Send(it) => {
                self.open_call("<-", it.pos);
                [&it.chan, &it.value].into_iter().for_each(|it| self.child(Slot::Argument, it));
            }
            Statement::Go(it) => self.open_later("go", it.pos, &it.call),
            Statement::Defer(it) => self.open_later("defer", it.pos, &it.call),
            Statement::If(it) => {
                self.open(Kind::If, it.pos);
                self.optional(Slot::Other, it.init.as_deref());
                self.child(Slot::Condition, &it.cond);
                self.block(Slot::Then, &it.body);
                self.optional(Slot::Else, it.else_.as_deref());
            }
            Statement::For(it) => self.open_for(it),
            Statement::Range(it) => self.open_range(it),
            Statement::Switch(it) => {
                self.open(Kind::Match, it.pos);
                self.optional(Slot::Other, it.init.as_deref());
                self.child(Slot::Value, &it.tag);
                self.cases(&it.block);
            }
            Statement::TypeSwitch(it) => {
                self.open(Kind::Match, it.pos);
                self.optional(Slot::Other, it.init.as_deref());
                self.optional(Slot::Value, it.tag.as_deref());
                self.cases(&it.block);
            }
            Statement::Select(it) => {
                self.open(Kind::Select, it.pos);
                it.body.body.iter().for_each(|arm| self.select_arm(arm, it.body.pos.1));
            }
            _ => _ = self.tree.open(Kind::Opaque, Span::NONE),
        }
    }

    fn open_assignment(&mut self, assignment: &AssignStmt) {
        let appends = matches!(&assignment.right[..], [Expression::Call(call)] if matches!(&*call.func, Expression::Ident(it) if it.name == "append"));
        self.open(Kind::Assign, assignment.pos).op(if appends {
            Op::Add
        } else {
            Op::from_symbol(assignment.op.into())
        });
        assignment.left.iter().for_each(|it| self.child(Slot::Target, it));
        self.values(&assignment.right);
    }

    /// `go f(x)` becomes `go(|| f(x))`, and `go func() { … }()` takes the function itself.
    fn open_later(&mut self, keyword: &str, position: usize, call: &Call) {
        self.open_call(keyword, position);
        if matches!(*call.func, Expression::FuncLit(_)) {
            return std::iter::once(&*call.func)
                .chain(&call.args)
                .for_each(|it| self.child(Slot::Argument, it));
        }
        self.tree.slot(Slot::Argument).open(Kind::Function, Span::NONE).flag(Flags::CLOSURE, true);
        self.tree.slot(Slot::Body).open(Kind::Block, Span::NONE);
        self.call(call);
        self.tree.close();
        self.tree.close();
    }

    fn open_for(&mut self, it: &ForStmt) {
        self.open(Kind::Loop, it.pos);
        self.optional(Slot::Other, it.init.as_deref());
        self.optional(Slot::Condition, it.cond.as_deref());
        self.optional(Slot::Update, it.post.as_deref());
        self.breaking(true, |this| this.block(Slot::Body, &it.body));
    }

    fn open_range(&mut self, it: &RangeStmt) {
        self.open(Kind::Loop, it.pos.0);
        self.targets(&names(it.key.iter().chain(&it.value)), Visibility::Onwards, false);
        match &it.expr {
            // `range 10` is `0..10`.
            Expression::BasicLit(count) if count.kind == LitKind::Integer => {
                self.tree
                    .slot(Slot::Value)
                    .open(Kind::Binary, Span::NONE)
                    .op(Op::Range)
                    .slot(Slot::Left)
                    .leaf(Kind::Number, Span::NONE, "0");
                self.child(Slot::Right, &it.expr);
                self.tree.close();
            }
            items => self.child(Slot::Value, items),
        }
        self.breaking(true, |this| this.block(Slot::Body, &it.body));
    }

    fn breaking(&mut self, breaks_loop: bool, lower: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.breaks_loop, breaks_loop);
        lower(self);
        self.breaks_loop = outer;
    }

    fn cases(&mut self, block: &CaseBlock) {
        for case in &block.body {
            self.open(Kind::Arm, case.pos.0);
            self.child(Slot::Condition, case.list.first());
            self.close_arm(&case.body, case.pos.1, block.pos.1);
        }
    }

    fn select_arm(&mut self, arm: &CommClause, end: usize) {
        self.open(Kind::Arm, arm.pos.0);
        match arm.comm.as_deref() {
            Some(Statement::Expr(it)) => self.child(Slot::Value, channel(&it.expr)),
            Some(Statement::Assign(it)) => {
                self.targets(
                    &names(it.left.iter().filter(|_| it.op == Operator::Define)),
                    Visibility::Onwards,
                    false,
                );
                self.child(Slot::Value, it.right.first().map(channel));
            }
            send => self.optional(Slot::Value, send),
        }
        self.close_arm(&arm.body, arm.pos.1, end);
    }

    fn close_arm(&mut self, body: &[Statement], colon: usize, end: usize) {
        self.tree.slot(Slot::Body);
        self.open(Kind::Block, colon);
        self.breaking(false, |this| this.statements(body, this.token(end, 0).end));
        self.tree.close();
        self.tree.close();
    }
}

fn names<'e>(targets: impl IntoIterator<Item = &'e Expression>) -> Vec<&'e Ident> {
    targets
        .into_iter()
        .filter_map(|it| if let Expression::Ident(name) = it { Some(name) } else { None })
        .collect()
}

/// What a receive is from.
fn channel(receive: &Expression) -> &Expression {
    if let Expression::Operation(it) = receive { &it.x } else { receive }
}
