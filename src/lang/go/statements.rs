use super::{Lower, Syntax};
use crate::model::{Flags, Kind, Op, Slot, Visibility};

impl<'t> Lower<'t> {
    pub(super) fn block(&mut self, slot: Slot, block: Option<Syntax<'t>>) {
        if let Some(block) = block {
            self.tree.slot(slot);
            self.open(Kind::Block, block);
            block.children().for_each(|it| self.statement(it));
            self.tree.close();
        }
    }

    fn statement(&mut self, node: Syntax<'t>) {
        match node.kind() {
            "statement_list" => node.children().for_each(|it| self.statement(it)),
            "labeled_statement" => node.children().skip(1).for_each(|it| self.statement(it)),
            "expression_statement" => self.child(Slot::Other, node.first()),
            "block" => self.block(Slot::Other, Some(node)),
            "var_declaration" | "const_declaration" | "type_declaration" => {
                self.declaration(node, Visibility::Onwards)
            }
            "break_statement" if !self.breaks_loop && node.first().is_none() => {}
            "break_statement" | "goto_statement" => self.open(Kind::Break, node).close(),
            "continue_statement" => self.open(Kind::Continue, node).close(),
            "empty_statement" | "fallthrough_statement" => {}
            _ => {
                self.open_compound(node);
                self.tree.close();
            }
        }
    }

    /// Opens the statement's node and adds its children.
    fn open_compound(&mut self, node: Syntax<'t>) {
        match node.kind() {
            "short_var_declaration" => {
                self.open(Kind::Let, node);
                self.declared(node.get("left"));
                self.child(Slot::Value, node.get("right"));
            }
            "assignment_statement" | "inc_statement" | "dec_statement" => {
                self.open_assignment(node)
            }
            "return_statement" => {
                self.open(Kind::Return, node);
                self.child(Slot::Value, node.first());
            }
            "send_statement" => {
                self.open_call("<-", node);
                node.children().for_each(|it| self.child(Slot::Argument, Some(it)));
            }
            "go_statement" => self.open_later("go", node),
            "defer_statement" => self.open_later("defer", node),
            "if_statement" => {
                self.open(Kind::If, node);
                node.all("initializer").for_each(|it| self.statement(it));
                self.child(Slot::Condition, node.get("condition"));
                self.block(Slot::Then, node.get("consequence"));
                match node.get("alternative") {
                    Some(next) if next.kind() == "if_statement" => {
                        self.tree.slot(Slot::Else);
                        self.statement(next);
                    }
                    otherwise => self.block(Slot::Else, otherwise),
                }
            }
            "for_statement" => self.open_loop(node),
            "select_statement" => self.open_cases(Kind::Select, node),
            "expression_switch_statement" | "type_switch_statement" => {
                self.open_cases(Kind::Match, node)
            }
            _ => _ = self.open(Kind::Opaque, node),
        }
    }

    fn declared(&mut self, names: Option<Syntax<'t>>) {
        self.targets(
            &names.into_iter().flat_map(Syntax::children).collect::<Vec<_>>(),
            Visibility::Onwards,
            false,
        );
    }

    fn open_assignment(&mut self, node: Syntax<'t>) {
        let (target, value) = (node.first(), node.get("right"));
        let appends = value.zip(target).is_some_and(|(value, target)| {
            value.text().strip_prefix("append(").is_some_and(|it| it.starts_with(target.text()))
        });
        self.open(Kind::Assign, node).op(if appends {
            Op::Add
        } else {
            Op::from_symbol(target.map_or("=", Syntax::operator_after))
        });
        // Each of several targets is assigned to.
        match target.filter(|it| it.kind() == "expression_list") {
            Some(list) => list.children().for_each(|it| self.child(Slot::Target, Some(it))),
            None => self.child(Slot::Target, target),
        }
        self.child(Slot::Value, value);
    }

    /// `go f(x)` becomes `go(|| f(x))`, and `go func() { … }()` takes the function itself.
    fn open_later(&mut self, keyword: &str, node: Syntax<'t>) {
        self.open_call(keyword, node);
        let Some(call) = node.first() else { return };
        self.tree.slot(Slot::Argument);
        match call.get("function").filter(|it| it.kind() == "func_literal") {
            Some(function) => {
                self.function(function);
                call.get("arguments")
                    .into_iter()
                    .flat_map(Syntax::children)
                    .for_each(|it| self.child(Slot::Argument, Some(it)));
            }
            None => {
                self.open(Kind::Function, call).flag(Flags::CLOSURE, true).slot(Slot::Body);
                self.open(Kind::Block, call);
                self.expression(call);
                self.tree.close();
                self.tree.close();
            }
        }
    }

    fn open_loop(&mut self, node: Syntax<'t>) {
        self.open(Kind::Loop, node);
        match node.first().filter(|it| it.kind() != "block") {
            Some(clause) if clause.kind() == "for_clause" => {
                clause.all("initializer").for_each(|it| self.statement(it));
                self.child(Slot::Condition, clause.get("condition"));
                if let Some(update) = clause.get("update") {
                    self.tree.slot(Slot::Update);
                    self.statement(update);
                }
            }
            Some(clause) if clause.kind() == "range_clause" => {
                self.declared(clause.get("left"));
                self.range(clause.get("right"));
            }
            condition => self.child(Slot::Condition, condition),
        }
        let outer = std::mem::replace(&mut self.breaks_loop, true);
        self.block(Slot::Body, node.get("body"));
        self.breaks_loop = outer;
    }

    /// `range 10` is `0..10`.
    fn range(&mut self, items: Option<Syntax<'t>>) {
        let Some(count) = items.filter(|it| it.kind() == "int_literal") else {
            return self.child(Slot::Value, items);
        };
        self.tree.slot(Slot::Value);
        self.open(Kind::Binary, count).op(Op::Range).slot(Slot::Left).leaf(
            Kind::Number,
            count.span(),
            "0",
        );
        self.child(Slot::Right, items);
        self.tree.close();
    }

    fn open_cases(&mut self, kind: Kind, node: Syntax<'t>) {
        self.open(kind, node);
        node.all("initializer").for_each(|it| self.statement(it));
        self.child(Slot::Value, node.get("value"));
        let outer = std::mem::replace(&mut self.breaks_loop, false);
        for case in node.children().filter(|it| it.kind().ends_with("_case")) {
            self.open(Kind::Arm, case);
            self.child(Slot::Condition, case.get("value"));
            if let Some(awaited) = case.get("communication") {
                self.declared(awaited.get("left"));
                let receive = awaited.get("right");
                self.child(
                    Slot::Value,
                    receive.and_then(|it| it.get("operand")).or(awaited.first()),
                );
            }
            self.tree.slot(Slot::Body);
            self.open(Kind::Block, case);
            case.children()
                .filter(|it| it.kind() == "statement_list")
                .for_each(|it| self.statement(it));
            self.tree.close();
            self.tree.close();
        }
        self.breaks_loop = outer;
    }
}
