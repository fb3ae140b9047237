use oxc_ast::ast::*;
use oxc_ast::{match_declaration, match_module_declaration};
use oxc_span::{GetSpan, Span};

use super::Lower;
use crate::model::{Flags, Kind, Slot, Visibility};

impl Lower<'_> {
    pub(super) fn statement(&mut self, statement: &Statement) {
        let at = statement.span();
        match statement {
            Statement::ExpressionStatement(it) => {
                if !self.common_js_export(&it.expression) {
                    self.expression(&it.expression);
                }
            }
            match_declaration!(Statement) => self.declaration(statement.to_declaration()),
            match_module_declaration!(Statement) => {
                self.module_declaration(statement.to_module_declaration())
            }
            Statement::BlockStatement(it) => self.block(at, &it.body),
            Statement::ReturnStatement(it) => self.wrap(Kind::Return, at, &it.argument),
            Statement::ThrowStatement(it) => self.wrap(Kind::Throw, at, &it.argument),
            Statement::BreakStatement(it) => {
                self.open(Kind::Break, at).flag(Flags::LABELLED, it.label.is_some()).close()
            }
            Statement::ContinueStatement(it) => {
                self.open(Kind::Continue, at).flag(Flags::LABELLED, it.label.is_some()).close()
            }
            Statement::LabeledStatement(it) => self.statement(&it.body),
            Statement::WithStatement(it) => self.statement(&it.body),
            Statement::IfStatement(it) => {
                self.open(Kind::If, at);
                self.child(Slot::Condition, &it.test);
                self.branch(Slot::Then, &it.consequent);
                if let Some(alternate) = &it.alternate {
                    self.branch(Slot::Else, alternate);
                }
                self.tree.close();
            }
            Statement::WhileStatement(it) => self.while_loop(at, &it.test, &it.body),
            Statement::DoWhileStatement(it) => self.while_loop(at, &it.test, &it.body),
            Statement::ForStatement(it) => self.for_loop(it),
            Statement::ForOfStatement(it) => {
                self.for_each(at, &it.left, &it.right, &it.body, it.r#await)
            }
            Statement::ForInStatement(it) => {
                self.for_each(at, &it.left, &it.right, &it.body, false)
            }
            Statement::SwitchStatement(it) => self.switch(it),
            Statement::TryStatement(it) => self.try_statement(it),
            Statement::EmptyStatement(_) | Statement::DebuggerStatement(_) => {}
        }
    }

    pub(super) fn block(&mut self, at: Span, statements: &[Statement]) {
        self.open(Kind::Block, at);
        statements.iter().for_each(|statement| self.statement(statement));
        self.tree.close();
    }

    /// A branch is a block whether or not it has braces.
    fn branch(&mut self, slot: Slot, body: &Statement) {
        self.tree.slot(slot);
        match body {
            Statement::BlockStatement(block) => self.block(block.span, &block.body),
            _ => self.block(body.span(), std::slice::from_ref(body)),
        }
    }

    fn while_loop(&mut self, at: Span, condition: &Expression, body: &Statement) {
        self.open(Kind::Loop, at);
        self.child(Slot::Condition, condition);
        self.branch(Slot::Body, body);
        self.tree.close();
    }

    fn for_loop(&mut self, it: &ForStatement) {
        self.open(Kind::Loop, it.span);
        match &it.init {
            Some(ForStatementInit::VariableDeclaration(variables)) => self.variables(variables),
            init => {
                self.child(Slot::Other, init.as_ref().and_then(ForStatementInit::as_expression))
            }
        }
        self.child(Slot::Condition, &it.test);
        self.child(Slot::Update, &it.update);
        self.branch(Slot::Body, &it.body);
        self.tree.close();
    }

    fn for_each(
        &mut self,
        at: Span,
        left: &ForStatementLeft,
        items: &Expression,
        body: &Statement,
        awaits: bool,
    ) {
        self.open(Kind::Loop, at).flag(Flags::ASYNC, awaits);
        if let ForStatementLeft::VariableDeclaration(variables) = left {
            for variable in &variables.declarations {
                self.pattern(Slot::Target, &variable.id, Visibility::Block);
            }
        }
        self.child(Slot::Value, items);
        self.branch(Slot::Body, body);
        self.tree.close();
    }

    fn switch(&mut self, switch: &SwitchStatement) {
        self.open(Kind::Match, switch.span);
        self.child(Slot::Value, &switch.discriminant);
        for case in &switch.cases {
            self.open(Kind::Arm, case.span);
            self.child(Slot::Condition, &case.test);
            self.tree.slot(Slot::Body);
            // The `break` that ends a case leaves no loop.
            let body = match case.consequent.as_slice() {
                [body @ .., Statement::BreakStatement(end)] if end.label.is_none() => body,
                body => body,
            };
            self.block(case.span, body);
            self.tree.close();
        }
        self.tree.close();
    }

    fn try_statement(&mut self, it: &TryStatement) {
        self.open(Kind::Try, it.span).slot(Slot::Body);
        self.block(it.block.span, &it.block.body);
        if let Some(handler) = &it.handler {
            self.tree.slot(Slot::Handler);
            self.open(Kind::Block, handler.span);
            if let Some(error) = &handler.param {
                self.pattern(Slot::Target, &error.pattern, Visibility::Block);
            }
            handler.body.body.iter().for_each(|statement| self.statement(statement));
            self.tree.close();
        }
        if let Some(finally) = &it.finalizer {
            self.tree.slot(Slot::Finally);
            self.block(finally.span, &finally.body);
        }
        self.tree.close();
    }
}
