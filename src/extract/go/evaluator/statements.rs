//! Executes statements.

use super::expressions::to_constant_bool;
use super::memory::{Writes, is_single_item};
use super::types::Type;
use super::value::{Data, LOOP_INDEX, Segment, Value};
use super::{Evaluator, Frame, Scope};
use crate::extract::go::syntax::{Block, Clause, Expression, ExpressionKind, Operator, Statement};
use crate::text::Span;

/// How a statement ends on all of its paths.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flow {
    Next,
    Continue,
    Break,
    Return,
}

impl<'a> Evaluator<'a> {
    pub(super) fn execute_block(&mut self, block: &'a Block) -> Flow {
        let outer = self.frame.scope;
        let flow = block.iter().map(|statement| self.execute(statement, outer)).find(|flow| *flow != Flow::Next);
        self.frame.scope = outer;
        flow.unwrap_or(Flow::Next)
    }

    /// `outer` is the scope that encloses the block of `statement`.
    fn execute(&mut self, statement: &'a Statement, outer: Scope<'a>) -> Flow {
        match statement {
            _ if !self.consume_steps(1) => return Flow::Return,
            Statement::Expression(expression) => _ = self.evaluate(expression),
            Statement::Send(expression) => {
                let value = self.evaluate(expression);
                self.record_escape(value);
            }
            Statement::Define { names, declared_type, values } => {
                self.define_variables(names, declared_type.as_ref(), values, outer)
            }
            Statement::Assign { targets, operator, values } => self.execute_assignment(targets, *operator, values),
            Statement::Return(expressions) => {
                let values = match expressions.is_empty() {
                    true => self.frame.named_results.iter().map(|address| self.read(*address)).collect(),
                    false => self.evaluate_all(expressions, self.frame.result_count),
                };
                if !self.frame.can_fail || values.last().is_some_and(|error| error.is_zero()) {
                    self.frame.first_return.get_or_insert(self.journal.len());
                }
                self.frame.returns.push(values);
                return Flow::Return;
            }
            Statement::Block(block) => return self.execute_block(block),
            Statement::If { condition, then, otherwise } => return self.execute_if(condition, then, otherwise),
            Statement::Switch { binding, subject, clauses } => {
                return self.execute_switch(*binding, subject.as_ref(), clauses);
            }
            Statement::Select(blocks) => {
                blocks.iter().for_each(|block| self.run_optionally(|it| _ = it.execute_block(block)))
            }
            Statement::Loop(body) => self.run_unknown_iteration(|evaluator| _ = evaluator.execute_iteration(body)),
            Statement::Range { names, subject, body } => return self.execute_range(names, subject, body),
            Statement::Break | Statement::Continue => {
                self.frame.first_jump.get_or_insert(self.journal.len());
                return if let Statement::Break = statement { Flow::Break } else { Flow::Continue };
            }
        }
        Flow::Next
    }

    /// Returns `count` values, which a single call or a comma-ok expression may all provide.
    fn evaluate_all(&mut self, expressions: &'a [Expression], count: usize) -> Vec<Value<'a>> {
        match expressions {
            [Expression { span, kind: ExpressionKind::Call(call) }] => self.evaluate_call(*span, call, count.max(1)),
            [single] if count == 2 => {
                let value = self.evaluate(single);
                let is_match = match &single.kind {
                    ExpressionKind::Assertion(_, Some(asserted_type)) => self.match_type(value, asserted_type),
                    _ => None,
                };
                let is_present = is_match.map(|flag| self.create_value(single.span, Data::Bool(flag)));
                vec![value, is_present.unwrap_or_else(|| self.create_unknown(single.span, Type::Unknown))]
            }
            _ => expressions.iter().map(|expression| self.evaluate(expression)).collect(),
        }
    }

    fn define_variables(
        &mut self,
        names: &[Span],
        declared_type: Option<&'a Expression>,
        expressions: &'a [Expression],
        outer: Scope<'a>,
    ) {
        let (values, static_type) =
            (self.evaluate_all(expressions, names.len()), declared_type.map(|it| self.to_type(it)));
        for (index, &name) in names.iter().enumerate() {
            let value = match (values.get(index), declared_type) {
                (Some(value), _) => self.narrow_type(*value, static_type.unwrap_or(Type::Unknown)),
                (None, Some(declared_type)) => self.create_zero_value(name, declared_type),
                (None, None) => self.create_unknown(name, Type::Unknown),
            };
            // `:=` assigns to the variables that its block has already declared, which are in later cells.
            let redeclared = self.find_binding(self.get_text(name)).filter(|binding| {
                names.len() > 1 && outer.is_none_or(|outer| binding.address.cell > outer.address.cell)
            });
            match redeclared {
                Some(binding) => self.write(binding.address, value, self.get_origin(name)),
                None => _ = self.define_variable(name, value, static_type.unwrap_or(Type::Unknown)),
            }
        }
    }

    pub(super) fn create_zero_value(&mut self, span: Span, written_type: &'a Expression) -> Value<'a> {
        if !matches!(
            written_type.kind,
            ExpressionKind::Name | ExpressionKind::Selector(..) | ExpressionKind::StructType(_)
        ) {
            return self.create_value(span, Data::Zero);
        }
        let value_type = self.resolve_type(self.to_type(written_type));
        if value_type.as_schema().is_some()
            || self.find_struct_fields(value_type).is_some()
            || self.has_metadata(value_type)
        {
            let record = self.create_record(value_type, &[]);
            return self.create_value(span, self.wrap_record(record));
        }
        match value_type {
            Type::External(..) if !self.is_interface(value_type) => self.create_unknown(span, value_type),
            _ => self.create_value(span, Data::Zero),
        }
    }

    fn execute_assignment(&mut self, targets: &'a [Expression], operator: Option<Operator>, values: &'a [Expression]) {
        let values = self.evaluate_all(values, targets.len());
        for (index, target) in targets.iter().enumerate() {
            let address = self.evaluate_address(target);
            let mut value =
                values.get(index).copied().unwrap_or_else(|| self.create_unknown(target.span, Type::Unknown));
            if let Some(operator) = operator {
                value = self.apply_operator(target.span, operator, self.read(address), value);
            }
            match (&target.kind, self.find_binding(self.get_text(target.span))) {
                (_, Some(binding)) => value = self.narrow_type(value, binding.declared_type),
                (ExpressionKind::Name, None) if self.get_text(target.span) == "_" => continue,
                (ExpressionKind::Name, None) => self.record_escape(value),
                _ if matches!(self.cells[address.cell].data, Data::Unknown(_)) && address.path.is_empty() => {
                    self.external_cells.push(address.cell)
                }
                _ => {}
            }
            let origin = match address.path.last() {
                Some(Segment::Field("OwnerReferences")) => self.locate_in_root_package(target.span),
                _ => self.get_origin(target.span),
            };
            self.write(address, value, origin);
        }
    }

    fn execute_if(&mut self, condition: &'a Expression, then: &'a Block, otherwise: &'a Block) -> Flow {
        let value = self.evaluate(condition);
        if let Some(flag) = to_constant_bool(value).filter(|_| !self.frame.is_in_unknown_loop) {
            return self.execute_block(if flag { then } else { otherwise });
        }
        self.frame.is_guarded |= self.frame.is_generic && !self.is_error_check(condition);
        let (then_flow, then_writes) = self.run_branch(|evaluator| evaluator.execute_block(then));
        let (else_flow, else_writes) = self.run_branch(|evaluator| evaluator.execute_block(otherwise));
        self.merge_branches(&[then_writes, else_writes]);
        then_flow.min(else_flow)
    }

    fn is_error_check(&self, condition: &Expression) -> bool {
        let ExpressionKind::Binary(left, operands) = &condition.kind else { return false };
        let name = self.get_text(left.span);
        matches!(operands[..], [(Operator::Equal | Operator::NotEqual, _)])
            && (name.ends_with("err") || name.ends_with("Err"))
    }

    fn execute_switch(
        &mut self,
        binding: Option<Span>,
        subject: Option<&'a Expression>,
        clauses: &'a [Clause],
    ) -> Flow {
        let is_type_switch = subject.is_some_and(|subject| matches!(subject.kind, ExpressionKind::Assertion(_, None)));
        let subject = subject.map(|subject| self.evaluate(subject));
        let (mut candidates, mut is_matched) = (Vec::new(), false);
        for clause in clauses.iter().filter(|clause| !clause.values.is_empty()) {
            let match_case = |case: &'a Expression| match subject {
                Some(subject) if is_type_switch => self.match_type(subject, case),
                _ => {
                    let case = self.evaluate(case);
                    let is_match = subject.map_or(to_constant_bool(case), |subject| self.compare_values(subject, case));
                    is_match.filter(|_| !self.frame.is_in_unknown_loop)
                }
            };
            let results: Vec<_> = clause.values.iter().map(match_case).collect();
            candidates.extend(results.iter().any(|result| *result != Some(false)).then_some(Some(clause)));
            is_matched = results.contains(&Some(true));
            if is_matched {
                break;
            }
        }
        candidates.extend((!is_matched).then(|| clauses.iter().find(|clause| clause.values.is_empty())));
        self.frame.is_guarded |= self.frame.is_generic && candidates.len() > 1;
        let run_clause = |clause: Option<&'a Clause>| {
            self.run_branch(|evaluator| {
                let Some(clause) = clause else { return Flow::Next };
                if let Some((name, subject)) = binding.zip(subject) {
                    let case_type =
                        if let [only] = &clause.values[..] { evaluator.to_type(only) } else { Type::Unknown };
                    let value = evaluator.narrow_to_case(subject, case_type, name);
                    evaluator.define_variable(name, value, case_type);
                }
                Some(evaluator.execute_block(&clause.body)).filter(|flow| *flow != Flow::Break).unwrap_or(Flow::Next)
            })
        };
        let (flows, writes): (Vec<_>, Vec<Writes>) = candidates.into_iter().map(run_clause).unzip();
        self.merge_branches(&writes);
        flows.into_iter().min().unwrap_or(Flow::Next)
    }

    /// Returns `subject` as the clause of `case_type` sees it. Not every alternative of a choice reaches that clause.
    fn narrow_to_case(&mut self, subject: Value<'a>, case_type: Type<'a>, name: Span) -> Value<'a> {
        if let Data::Choice(_) = subject.data {
            self.record_escape(subject);
            return self.create_unknown(name, case_type);
        }
        self.narrow_type(subject, case_type)
    }

    /// Returns whether the dynamic type of `value` is or implements `expected`, if that is known.
    fn match_type(&self, value: Value<'a>, expected: &'a Expression) -> Option<bool> {
        let (actual, expected) = (self.get_type(value), self.resolve_type(self.to_type(expected)));
        match (actual, expected) {
            _ if self.is_interface(actual) => None,
            (_, Type::External(_, "Object" | "ObjectMetaAccessor")) => self.has_metadata(actual).then_some(true),
            _ if self.is_interface(expected) || self.load(value).as_record().is_none() => None,
            (Type::Kind(left), Type::Kind(right)) => Some(std::ptr::eq(left, right)),
            (Type::Declared(left), Type::Declared(right)) => Some(left.is_same(right)),
            (Type::External(left_path, left), Type::External(right_path, right)) => {
                Some(left_path == right_path && left == right)
            }
            (_, Type::External(..)) => self.has_metadata(expected).then_some(false),
            _ => self.has_metadata(actual).then_some(false),
        }
    }

    fn execute_range(&mut self, names: &[Span], subject: &'a Expression, body: &'a Block) -> Flow {
        let collection = self.evaluate(subject);
        let Frame { scope, is_generic, is_guarded, .. } = self.frame;
        for (key, item, is_definite) in self.list_iterations(subject.span, collection) {
            let run_iteration = |evaluator: &mut Self| {
                evaluator.frame.is_generic |= !matches!(item.data, Data::Unknown(_));
                for (name, value) in names.iter().zip([key, item]) {
                    evaluator.define_variable(*name, value, Type::Unknown);
                }
                let flow = evaluator.execute_iteration(body);
                (evaluator.frame.scope, evaluator.frame.is_generic, evaluator.frame.is_guarded) =
                    (scope, is_generic, is_guarded);
                flow
            };
            if !is_definite {
                self.run_unknown_iteration(|evaluator| _ = run_iteration(evaluator));
                continue;
            }
            match run_iteration(self) {
                Flow::Return => return Flow::Return,
                Flow::Break => break,
                Flow::Next | Flow::Continue => {}
            }
        }
        Flow::Next
    }

    fn execute_iteration(&mut self, body: &'a Block) -> Flow {
        let (outer_jump, cell_count) = (self.frame.first_jump.take(), self.cells.len());
        let flow = self.execute_block(body);
        if let Some(journal_length) = std::mem::replace(&mut self.frame.first_jump, outer_jump) {
            self.weaken_writes(journal_length, cell_count);
        }
        flow
    }

    /// Returns the key and the item of each iteration over `collection`, and whether it occurs exactly once.
    pub(super) fn list_iterations(&self, span: Span, collection: Value<'a>) -> Vec<(Value<'a>, Value<'a>, bool)> {
        let create_key =
            |source: Value<'a>| self.create_value(span, self.create_symbol("key", &[source], Type::Unknown));
        let iterate_unknown =
            |source: Value<'a>| (create_key(source), self.select(source, Segment::Index(None)), false);
        let mut iterations = Vec::new();
        for alternative in self.load(collection).iter_alternatives().map(|alternative| self.load(alternative)) {
            let is_only = !matches!(self.load(collection).data, Data::Choice(_));
            match alternative.data {
                Data::Zero => {}
                Data::List(items) => {
                    let mut is_exact = true;
                    for (index, item) in (0..).zip(items) {
                        is_exact &= is_single_item(*item);
                        let index = self.create_value(span, Data::Int(index));
                        let key = if is_exact {
                            index
                        } else {
                            index.with_data(self.create_symbol(LOOP_INDEX, &[index], Type::Unknown))
                        };
                        let present = item.iter_alternatives().filter(|it| !matches!(it.data, Data::Zero));
                        iterations.extend(present.map(|it| (key, it, is_only && is_single_item(*item))));
                    }
                }
                Data::Record(record) => {
                    iterations.extend(record.rest.map(iterate_unknown));
                    iterations.extend(
                        record
                            .entries
                            .iter()
                            .map(|entry| (Value::new(Data::Text(entry.key), entry.key_origin), entry.value, is_only)),
                    );
                }
                _ => iterations.push(iterate_unknown(alternative)),
            }
        }
        self.consume_steps(iterations.len());
        iterations
    }

    fn run_unknown_iteration(&mut self, run: impl FnOnce(&mut Self)) {
        let was_in_loop = std::mem::replace(&mut self.frame.is_in_unknown_loop, true);
        self.run_optionally(run);
        self.frame.is_in_unknown_loop = was_in_loop;
    }
}
