//! Executes Jinja statements symbolically, and records their possible output and the conditions that select it.

use minijinja::machinery::{
    self,
    ast::{CallArg, Expr, ForLoop, Macro, Stmt},
};
use rustc_hash::FxHashMap;

use super::expressions::{ExpressionEvaluator, iter_arguments};
use crate::api::KubernetesVersion;
use crate::diagnostics::ViolationSink;
use crate::extract::template::{
    Branch, Formula, FunctionEvaluator, OutputNode, OutputTree, PredicateTable, Scope, Symbol, Text,
};
use crate::text::Span;

/// Macros may recurse infinitely. Beyond these limits, a call's output is unknown.
const MAX_CALL_DEPTH: usize = 4;
const MAX_INLINED_BYTES: usize = 1 << 20;
/// Filters whose output ends with a line break.
const YAML_FILTERS: [&str; 2] = ["to_nice_yaml", "to_yaml"];

pub struct Evaluator<'a, 't> {
    text: &'t str,
    expressions: ExpressionEvaluator<'t>,
    violations: &'a mut ViolationSink,
    /// Each macro with the length of its definition.
    macros: FxHashMap<&'t str, (&'a Macro<'t>, usize)>,
    branches: Vec<Branch>,
    current_branch: Option<usize>,
    /// The innermost branch that encloses the current loop or macro. Unlike those, an `if` has no scope of its own.
    scope_branch: Option<usize>,
    call_depth: usize,
    inlined_bytes: usize,
}

impl<'a, 't> Evaluator<'a, 't> {
    pub fn new(text: &'t str, kube_version: KubernetesVersion, violations: &'a mut ViolationSink) -> Self {
        let functions = FunctionEvaluator { predicates: PredicateTable::default(), kube_version };
        Self {
            text,
            expressions: ExpressionEvaluator { functions, scope: Scope::new(Symbol::default()) },
            violations,
            macros: FxHashMap::default(),
            branches: Vec::new(),
            current_branch: None,
            scope_branch: None,
            call_depth: 0,
            inlined_bytes: 0,
        }
    }

    pub fn build_output_tree(mut self, template: &'a Stmt<'t>) -> Result<OutputTree, &'static str> {
        if matches!(template, Stmt::Template(root) if root.children.iter().any(|child| matches!(child, Stmt::Extends(_))))
        {
            return Err("Jinja templates that extend another are not supported");
        }
        let nodes = self.evaluate_statements(std::slice::from_ref(template));
        Ok(OutputTree { nodes, branches: self.branches, predicates: self.expressions.functions.predicates })
    }

    fn evaluate_statements(&mut self, statements: &'a [Stmt<'t>]) -> Vec<OutputNode> {
        statements.iter().flat_map(|statement| self.evaluate_statement(statement)).collect()
    }

    fn evaluate_statement(&mut self, statement: &'a Stmt<'t>) -> Vec<OutputNode> {
        match statement {
            Stmt::Template(template) => return self.evaluate_statements(&template.children),
            Stmt::AutoEscape(block) => return self.evaluate_statements(&block.body),
            Stmt::EmitRaw(data) if !data.raw.is_empty() => {
                let start = data.raw.as_ptr().addr() - self.text.as_ptr().addr();
                return vec![OutputNode::Text(Text { range: start..start + data.raw.len(), untrimmed_start: start })];
            }
            Stmt::EmitExpr(output) => return self.evaluate_output(&output.expr, self.widen_to_tag(output.span())),
            Stmt::IfCond(choice) => {
                let (condition, span) = (self.expressions.evaluate_condition(&choice.expr), to_span(choice.span()));
                let body =
                    self.evaluate_branch(condition.clone(), span, |this| this.evaluate_statements(&choice.true_body));
                let else_branch =
                    self.evaluate_branch(!condition, span, |this| this.evaluate_statements(&choice.false_body));
                return vec![OutputNode::Conditional([body, else_branch])];
            }
            Stmt::ForLoop(for_loop) => return vec![self.evaluate_loop(for_loop, to_span(for_loop.span()))],
            Stmt::WithBlock(block) => {
                return self.evaluate_in_scope(|this| {
                    block.assignments.iter().for_each(|(target, value)| this.assign_target(target, Some(value)));
                    this.evaluate_statements(&block.body)
                });
            }
            Stmt::Include(include) => return self.skip_output(include.span()),
            Stmt::FilterBlock(block) => return self.skip_output(block.span()),
            Stmt::CallBlock(block) => return self.skip_output(block.span()),
            Stmt::Block(block) => return self.skip_output(block.span()),
            Stmt::Set(assignment) => self.assign_target(&assignment.target, Some(&assignment.expr)),
            Stmt::SetBlock(assignment) => self.assign_target(&assignment.target, None),
            Stmt::Macro(definition) => {
                _ = self.macros.insert(definition.name, (definition, to_span(definition.span()).len()))
            }
            Stmt::EmitRaw(_)
            | Stmt::Import(_)
            | Stmt::FromImport(_)
            | Stmt::Extends(_)
            | Stmt::Do(_)
            | Stmt::Break(_)
            | Stmt::Continue(_) => {}
        }
        Vec::new()
    }

    fn evaluate_output(&mut self, expression: &Expr<'t>, span: Span) -> Vec<OutputNode> {
        if let Expr::IfExpr(choice) = expression {
            let condition = self.expressions.evaluate_condition(&choice.test_expr);
            let body =
                self.evaluate_branch(condition.clone(), span, |this| this.evaluate_output(&choice.true_expr, span));
            let else_branch = self.evaluate_branch(!condition, span, |this| {
                choice.false_expr.iter().flat_map(|alternative| this.evaluate_output(alternative, span)).collect()
            });
            return vec![OutputNode::Conditional([body, else_branch])];
        }
        // Unlike Jinja's `indent`, the output tree also indents after the last line break, where trimmed text would follow.
        let has_trim_marker = self.text[span.range()].ends_with("-}}");
        let may_inline = !has_trim_marker || matches!(expression, Expr::Call(_));
        if let Some(nodes) = may_inline.then(|| self.inline_macro(expression)).flatten() {
            return nodes;
        }
        let value = self.expressions.evaluate_expression(expression);
        let mut filter_names = std::iter::successors(Some(expression), |expression| match expression {
            Expr::Filter(filter) => filter.expr.as_ref(),
            _ => None,
        })
        .filter_map(|expression| if let Expr::Filter(filter) = expression { Some(filter.name) } else { None });
        let unknown = OutputNode::UnknownValue(format!("{{{{ {} }}}}", value.expression()), span);
        let last_filter =
            filter_names.find(|name| *name != "indent").unwrap_or_default().trim_start_matches("ansible.builtin.");
        let ends_line = self.text[span.end()..].trim_start_matches(' ').starts_with(['\r', '\n']);
        let starts_line = self.text[..span.start()].trim_end_matches(' ').ends_with('\n');
        // A trim marker may remove the line break after the tag, because the value ends with its own.
        let has_line_break = YAML_FILTERS.contains(&last_filter) || (starts_line && !has_trim_marker);
        match value.constant {
            Some(text) => vec![OutputNode::Constant(text, span)],
            None if last_filter == "comment" => vec![OutputNode::Constant("#".to_owned(), span)],
            None if ends_line && has_line_break => vec![unknown, OutputNode::Constant("\n".to_owned(), span)],
            None => vec![unknown],
        }
    }

    /// Returns the output of a macro in this file, if `expression` only calls it and optionally indents it.
    fn inline_macro(&mut self, expression: &Expr<'t>) -> Option<Vec<OutputNode>> {
        let call = match expression {
            Expr::Call(call) => call,
            Expr::Filter(filter) if filter.name == "indent" && filter.args.len() == 1 => {
                let width = u8::try_from(iter_arguments(&filter.args).next()?.as_const()?).ok()?;
                return Some(vec![OutputNode::Indented(width.into(), self.inline_macro(filter.expr.as_ref()?)?)]);
            }
            _ => return None,
        };
        let Expr::Var(callee) = &call.expr else { return None };
        let (definition, length) = *self.macros.get(callee.id)?;
        self.inlined_bytes += length;
        if self.call_depth >= MAX_CALL_DEPTH || self.inlined_bytes > MAX_INLINED_BYTES {
            return None;
        }
        let first_default = definition.args.len().saturating_sub(definition.defaults.len());
        let mut bindings = Vec::new();
        for (index, parameter) in definition.args.iter().enumerate() {
            let Expr::Var(parameter) = parameter else { return None };
            let argument = call.args.iter().enumerate().find_map(|(position, argument)| match argument {
                CallArg::Pos(value) if position == index => Some(value),
                CallArg::Kwarg(name, value) if *name == parameter.id => Some(value),
                _ => None,
            });
            let argument = argument.or_else(|| definition.defaults.get(index.checked_sub(first_default)?))?;
            bindings.push((parameter.id, self.expressions.evaluate_expression(argument)));
        }
        self.call_depth += 1;
        let nodes = self.evaluate_in_scope(|this| {
            bindings.into_iter().for_each(|(name, value)| this.expressions.scope.declare(name, value));
            this.evaluate_statements(&definition.body)
        });
        self.call_depth -= 1;
        Some(nodes)
    }

    fn evaluate_loop(&mut self, for_loop: &'a ForLoop<'t>, span: Span) -> OutputNode {
        let collection = self.expressions.evaluate_expression(&for_loop.iter);
        let checkpoint = self.expressions.scope.checkpoint();
        for (index, name) in collect_target_names(&for_loop.target).into_iter().enumerate() {
            self.expressions.scope.declare(name, collection.select_fields(&format!("[{index}]")));
        }
        let mut conditions = vec![collection.to_formula(&mut self.expressions.functions.predicates)];
        conditions.extend(for_loop.filter_expr.as_ref().map(|filter| self.expressions.evaluate_condition(filter)));
        let condition = Formula::And(conditions);
        let body = self.evaluate_branch(condition.clone(), span, |this| {
            this.evaluate_in_scope(|this| this.evaluate_statements(&for_loop.body))
        });
        self.expressions.scope.restore_checkpoint(checkpoint);
        let else_branch = self.evaluate_branch(!condition, span, |this| this.evaluate_statements(&for_loop.else_body));
        self.branches[else_branch].is_last_resort = for_loop.else_body.is_empty();
        OutputNode::Conditional([body, else_branch])
    }

    fn evaluate_branch(
        &mut self,
        condition: Formula,
        span: Span,
        evaluate: impl FnOnce(&mut Self) -> Vec<OutputNode>,
    ) -> usize {
        let index = self.branches.len();
        let parent = self.current_branch.replace(index);
        self.branches.push(Branch::new(parent, condition, span));
        self.branches[index].nodes = evaluate(self);
        self.current_branch = parent;
        index
    }

    fn evaluate_in_scope(&mut self, evaluate: impl FnOnce(&mut Self) -> Vec<OutputNode>) -> Vec<OutputNode> {
        let checkpoint = self.expressions.scope.checkpoint();
        let outer_branch = std::mem::replace(&mut self.scope_branch, self.current_branch);
        let nodes = evaluate(self);
        self.scope_branch = outer_branch;
        self.expressions.scope.restore_checkpoint(checkpoint);
        nodes
    }

    /// Assigns `value`, which is `None` if it is unknown. An assignment inside an `if` applies only if that is taken.
    fn assign_target(&mut self, target: &Expr<'t>, value: Option<&Expr<'t>>) {
        // A list or a map may be mutated in place later.
        let value =
            value.filter(|value| matches!(target, Expr::Var(_)) && !matches!(value, Expr::List(_) | Expr::Map(_)));
        for name in collect_target_names(target) {
            let unknown = Symbol::unknown(format!("{name}@{}", target.span().start_offset));
            let mut assigned =
                value.map_or_else(|| unknown.clone(), |value| self.expressions.evaluate_expression(value));
            let ancestors = std::iter::successors(self.current_branch, |&branch| self.branches[branch].parent);
            let enclosing_branches = ancestors.take_while(|&branch| Some(branch) != self.scope_branch);
            let guards: Vec<_> = enclosing_branches.map(|branch| self.branches[branch].condition.clone()).collect();
            if !guards.is_empty() {
                let previous =
                    self.expressions.scope.get(name).cloned().unwrap_or_else(|| Symbol::unknown(name.to_owned()));
                let (guard, predicates) = (Formula::And(guards), &mut self.expressions.functions.predicates);
                let changed = Formula::And(vec![guard.clone(), assigned.to_formula(predicates)]);
                let unchanged = Formula::And(vec![!guard, previous.to_formula(predicates)]);
                assigned = unknown.with_truthiness(Formula::any([changed, unchanged]));
            }
            self.expressions.scope.declare(name, assigned);
        }
    }

    /// Counts the statement at `location` as unchecked, and returns unknown lines in place of its output.
    fn skip_output(&mut self, location: machinery::Span) -> Vec<OutputNode> {
        let span = to_span(location);
        self.violations
            .skip_check(span, "the output of a Jinja `include`, `block`, `call` or `filter` is not followed");
        vec![
            OutputNode::UnknownValue(format!("{{% {} %}}", span.start()), span),
            OutputNode::Constant("\n".to_owned(), span),
        ]
    }

    /// Returns the span of the `{{ }}` around the expression at `location`.
    fn widen_to_tag(&self, location: machinery::Span) -> Span {
        let span = to_span(location);
        let start = self.text[..span.start()].rfind("{{").unwrap_or(span.start());
        Span::new(start, self.text[span.end()..].find("}}").map_or(span.end(), |offset| span.end() + offset + 2))
    }
}

fn to_span(location: machinery::Span) -> Span {
    Span::new(location.start_offset as usize, location.end_offset as usize)
}

fn collect_target_names<'t>(target: &Expr<'t>) -> Vec<&'t str> {
    match target {
        Expr::Var(variable) => vec![variable.id],
        Expr::List(list) => list.items.iter().flat_map(collect_target_names).collect(),
        Expr::Tuple(tuple) => tuple.items.iter().flat_map(collect_target_names).collect(),
        _ => Vec::new(),
    }
}
