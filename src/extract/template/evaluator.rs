//! Executes a template symbolically, and records its possible output and the conditions that select it.

use std::collections::BTreeSet;

use super::chart::ValueReads;
use super::helpers::Helpers;
use super::logic::{Formula, PredicateTable};
use super::pipeline::{Operand, Pipeline, Term};
use super::scope::Scope;
use super::symbol::{FunctionEvaluator, Symbol};
use super::syntax::{Control, Definition, Item, Template, Text};
use crate::text::Span;

/// Definitions may recurse infinitely. Beyond these limits, a call's output is unknown.
const MAX_CALL_DEPTH: usize = 8;
const MAX_INLINED_BYTES: usize = 1 << 20;
/// Each `break` and `continue` nests the rest of its iteration one level deeper. Beyond these limits, the rest is
/// rendered unconditionally.
const MAX_LOOP_EXITS: usize = 32;
const MAX_EXIT_CONDITION_SIZE: usize = 256;

pub struct OutputTree {
    pub nodes: Vec<OutputNode>,
    pub branches: Vec<Branch>,
    pub predicates: PredicateTable,
}

pub enum OutputNode {
    Text(Text),
    Constant(String, Span),
    /// An unknown value within a line.
    UnknownValue(String, Span),
    /// Unknown lines, with their column if the template specifies it.
    UnknownLines(String, Option<usize>, Span),
    /// A definition's output under `indent`.
    Indented(usize, Vec<OutputNode>),
    /// Indexes of the body branch and the `else` branch.
    Conditional([usize; 2]),
    /// Helm's `fail`: nothing is deployed.
    Fail,
    /// `break` or `continue`: ends the current `range` iteration.
    LoopExit,
}

pub struct Branch {
    pub parent: Option<usize>,
    /// The condition for taking this branch, given that its parent is taken.
    pub condition: Formula,
    pub nodes: Vec<OutputNode>,
    /// Taken only if no alternative is feasible, because it fails or produces nothing to check.
    pub is_last_resort: bool,
    /// Span of the whole `if`, `with` or `range`.
    pub span: Span,
    /// The condition under which this branch ends the enclosing `range` iteration, if any.
    exit_condition: Option<Formula>,
}

impl Branch {
    pub fn new(parent: Option<usize>, condition: Formula, span: Span) -> Self {
        Self { parent, condition, nodes: Vec::new(), is_last_resort: false, span, exit_condition: None }
    }
}

struct Variable {
    value: Symbol,
    /// Index of the declaring branch.
    branch: Option<usize>,
}

pub struct SymbolicEvaluator<'s, 't, 'h> {
    text: &'t str,
    template: &'s Template<'t>,
    functions: FunctionEvaluator,
    helpers: &'s Helpers<'h>,
    /// False for ordinary output values: most helpers produce names and labels, which depend on the chart values.
    may_resolve_helpers: bool,
    branches: Vec<Branch>,
    current_branch: Option<usize>,
    scope: Scope<'t, Variable>,
    dot: Symbol,
    depth: usize,
    called_definitions: BTreeSet<&'s str>,
    inlined_bytes: usize,
    exit_count: usize,
    /// Set only by [`Self::record_value_reads`].
    value_reads: Option<ValueReads>,
}

impl<'s, 't, 'h> SymbolicEvaluator<'s, 't, 'h> {
    pub fn new(text: &'t str, template: &'s Template<'t>, helpers: &'s Helpers<'h>) -> Self {
        Self {
            text,
            template,
            functions: FunctionEvaluator { predicates: PredicateTable::default(), kube_version: helpers.kube_version },
            helpers,
            may_resolve_helpers: true,
            branches: Vec::new(),
            current_branch: None,
            scope: Scope::new(Variable { value: Symbol::default(), branch: None }),
            dot: Symbol::default(),
            depth: 0,
            called_definitions: BTreeSet::new(),
            inlined_bytes: 0,
            exit_count: 0,
            value_reads: None,
        }
    }

    /// Evaluates the template body, then each uncalled definition whose name and text satisfy `is_standalone`.
    pub fn build_output_tree(mut self, is_standalone: impl Fn(&str, &str) -> bool) -> OutputTree {
        let template = self.template;
        let mut nodes = self.evaluate_items(&template.body);
        for (name, definition) in &template.definitions {
            if !self.called_definitions.contains(name.as_str())
                && is_standalone(name, &self.text[definition.body_range.clone()])
            {
                nodes.push(OutputNode::Constant("\n---\n".to_owned(), Span::at(definition.body_range.start)));
                nodes.extend(self.evaluate_definition(definition, Symbol::default()));
            }
        }
        OutputTree { nodes, branches: self.branches, predicates: self.functions.predicates }
    }

    /// Sets the data that the template is executed with.
    pub fn with_data(self, data: Symbol) -> Self {
        Self { scope: Scope::new(Variable { value: data.clone(), branch: None }), dot: data, ..self }
    }

    /// Adds to `value_reads` what the body and each definition read.
    pub fn record_value_reads(mut self, value_reads: ValueReads) -> ValueReads {
        self.value_reads = Some(value_reads);
        let template = self.template;
        self.evaluate_items(&template.body);
        for definition in template.definitions.values() {
            self.evaluate_definition(definition, Symbol::default());
        }
        self.value_reads.unwrap_or_default()
    }

    fn record_use(&mut self, value: &Symbol) {
        if let Some(value_reads) = &mut self.value_reads {
            value_reads.record_use(value.expression());
        }
    }

    fn record_access(&mut self, expression: &str) {
        if let Some(value_reads) = &mut self.value_reads {
            value_reads.record_access(expression);
        }
    }

    fn evaluate_items(&mut self, items: &[Item<'t>]) -> Vec<OutputNode> {
        let mut nodes = Vec::new();
        for (index, item) in items.iter().enumerate() {
            match item {
                Item::Text(text) => nodes.push(OutputNode::Text(text.clone())),
                Item::LoopExit => {
                    nodes.push(OutputNode::LoopExit);
                    break;
                }
                Item::Control(control) => {
                    let conditional = nodes.push_mut(self.evaluate_control(control));
                    if let Some(exit_condition) =
                        self.compute_exit_condition(conditional).filter(|_| self.exit_count < MAX_LOOP_EXITS)
                    {
                        nodes.push(self.evaluate_iteration_tail(exit_condition, &items[index + 1..], control.span));
                        break;
                    }
                }
                Item::Action(pipeline, span) if pipeline.variables.is_empty() => {
                    nodes.extend(
                        self.inline_definition(pipeline, *span)
                            .unwrap_or_else(|| vec![self.evaluate_output(pipeline, *span)]),
                    );
                }
                Item::Action(pipeline, _) => drop(self.evaluate_pipeline(pipeline)),
            }
        }
        nodes
    }

    fn evaluate_output(&mut self, pipeline: &Pipeline<'t>, span: Span) -> OutputNode {
        if pipeline.commands.last().is_some_and(|command| matches!(command[0].term, Term::Function("fail"))) {
            if self.value_reads.is_some() {
                self.evaluate_pipeline(pipeline);
            }
            return OutputNode::Fail;
        }
        let before = self.text[..span.start()].trim_end_matches([' ', '\t']);
        let is_type_field = ["kind:", "apiVersion:"].iter().any(|key| before.ends_with(key));
        self.may_resolve_helpers = is_type_field || self.helpers.is_evaluating();
        let value = self.evaluate_pipeline(pipeline);
        self.may_resolve_helpers = true;
        self.record_use(&value);
        let expression = format!("{{{{ {} }}}}", value.expression());
        let after = self.text[span.end()..].trim_start_matches([' ', '\t']);
        let has_own_line =
            (before.is_empty() || before.ends_with('\n')) && (after.is_empty() || after.starts_with(['\r', '\n']));
        if let Some((text, is_set)) = value.fallback {
            // An object of unknown kind cannot be checked, so prefer the default for `kind` and `apiVersion`.
            let alternatives = [
                (is_set.clone(), OutputNode::UnknownValue(expression, span), is_type_field),
                (!is_set, OutputNode::Constant(text, span), false),
            ];
            return OutputNode::Conditional(alternatives.map(|(condition, node, is_last_resort)| {
                self.branches.push(Branch {
                    parent: self.current_branch,
                    condition,
                    nodes: vec![node],
                    is_last_resort,
                    span,
                    exit_condition: None,
                });
                self.branches.len() - 1
            }));
        }
        match value.constant {
            Some(text) => OutputNode::Constant(text, span),
            None if value.column.is_some() || (value.may_be_multiline && has_own_line && self.depth == 0) => {
                OutputNode::UnknownLines(expression, value.column, span)
            }
            None => OutputNode::UnknownValue(expression, span),
        }
    }

    /// Returns the output of a definition, if `pipeline` only calls it and optionally indents it.
    fn inline_definition(&mut self, pipeline: &Pipeline<'t>, span: Span) -> Option<Vec<OutputNode>> {
        let (call, filters) = pipeline.commands.split_first()?;
        let (Term::Function("template" | "include"), Term::String(name)) = (&call[0].term, &call.get(1)?.term) else {
            return None;
        };
        let local = self.template.definitions.get_key_value(name);
        self.called_definitions.extend(local.map(|(name, _)| name.as_str()));
        let indentation = match filters {
            [] => None,
            [filter] => match (&filter[0].term, &filter.get(1)?.term) {
                (Term::Function(function @ ("indent" | "nindent")), Term::Constant(width)) => {
                    Some((*function == "nindent", width.parse::<u8>().ok()?))
                }
                _ => return None,
            },
            _ => return None,
        };
        // Within a line, a helper produces a name or a label.
        let starts_line = indentation.is_some() || self.text[..span.start()].trim_end_matches(' ').ends_with('\n');
        self.inlined_bytes += match local {
            Some((_, definition)) => definition.body_range.len(),
            None => self.helpers.find_definition(name).filter(|_| starts_line)?.len(),
        };
        if self.depth >= MAX_CALL_DEPTH || self.inlined_bytes > MAX_INLINED_BYTES {
            return None;
        }
        let argument =
            call.get(2).map_or_else(|| Symbol::from_scalar("nil"), |argument| self.evaluate_operand(argument));
        let nodes = match local {
            Some((_, definition)) => self.evaluate_definition(definition, argument),
            None => self.helpers.expand_call(name, argument, span)?,
        };
        let Some((breaks_line, width)) = indentation else { return Some(nodes) };
        let start = format!("{}{}", if breaks_line { "\n" } else { "" }, " ".repeat(width.into()));
        Some(vec![OutputNode::Constant(start, span), OutputNode::Indented(width.into(), nodes)])
    }

    fn evaluate_definition(&mut self, definition: &Definition<'t>, argument: Symbol) -> Vec<OutputNode> {
        let scope = Scope::new(Variable { value: argument.clone(), branch: self.current_branch });
        let outer = (std::mem::replace(&mut self.scope, scope), std::mem::replace(&mut self.dot, argument));
        self.depth += 1;
        let nodes = self.evaluate_items(&definition.body);
        self.depth -= 1;
        (self.scope, self.dot) = outer;
        nodes
    }

    fn evaluate_control(&mut self, control: &Control<'t>) -> OutputNode {
        let (checkpoint, outer_dot, is_range) = (self.scope.checkpoint(), self.dot.clone(), control.keyword == "range");
        let value = if is_range {
            self.evaluate_commands(&control.pipeline)
        } else {
            self.evaluate_pipeline(&control.pipeline)
        };
        let condition = value.to_formula(&mut self.functions.predicates);
        if is_range {
            self.record_use(&value);
            let (key, element) = value.create_loop_variables();
            for (name, value) in control.pipeline.variables.iter().rev().zip([element.clone(), key]) {
                self.scope.declare(name, Variable { value, branch: self.current_branch });
            }
            self.dot = element;
        } else if control.keyword == "with" {
            self.dot = value;
        }
        let body = self.evaluate_branch(condition.clone(), &control.body, control.span);
        self.dot = outer_dot;
        self.branches[body].exit_condition.take_if(|_| is_range);
        let else_branch = self.evaluate_branch(!condition, &control.else_body, control.span);
        self.branches[else_branch].is_last_resort |= is_range && control.else_body.is_empty();
        self.scope.restore_checkpoint(checkpoint);
        OutputNode::Conditional([body, else_branch])
    }

    fn evaluate_branch(&mut self, condition: Formula, items: &[Item<'t>], span: Span) -> usize {
        let (index, checkpoint) = (self.branches.len(), self.scope.checkpoint());
        let parent = self.current_branch.replace(index);
        self.branches.push(Branch::new(parent, condition, span));
        let nodes = self.evaluate_items(items);
        let is_blank = |node: &&OutputNode| matches!(node, OutputNode::Text(text) if self.text[text.range.clone()].trim().is_empty());
        let only_exits = matches!(nodes.iter().find(|node| !is_blank(node)), Some(OutputNode::LoopExit));
        self.branches[index].is_last_resort = only_exits || nodes.iter().any(|node| matches!(node, OutputNode::Fail));
        self.branches[index].exit_condition =
            join_exit_conditions(nodes.iter().filter_map(|node| self.compute_exit_condition(node)).collect());
        self.branches[index].nodes = nodes;
        self.current_branch = parent;
        self.scope.restore_checkpoint(checkpoint);
        index
    }

    /// Returns the condition under which `node` ends the enclosing `range` iteration, if any.
    fn compute_exit_condition(&self, node: &OutputNode) -> Option<Formula> {
        let exit_via =
            |branch: &Branch| Some(Formula::And(vec![branch.condition.clone(), branch.exit_condition.clone()?]));
        match node {
            OutputNode::LoopExit => Some(Formula::Constant(true)),
            OutputNode::Conditional(alternatives) => join_exit_conditions(
                alternatives.iter().filter_map(|&alternative| exit_via(&self.branches[alternative])).collect(),
            ),
            _ => None,
        }
    }

    /// Evaluates the `items` after the conditional at `span`, which are rendered only if `exit_condition` is false.
    fn evaluate_iteration_tail(&mut self, exit_condition: Formula, items: &[Item<'t>], span: Span) -> OutputNode {
        self.exit_count += 1;
        let span =
            self.current_branch.map_or(span, |enclosing| Span::new(span.start(), self.branches[enclosing].span.end()));
        let (rest, skipped) = (
            self.evaluate_branch(!exit_condition.clone(), items, span),
            self.evaluate_branch(exit_condition, &[], span),
        );
        self.branches[skipped].is_last_resort = true;
        OutputNode::Conditional([rest, skipped])
    }

    fn evaluate_pipeline(&mut self, pipeline: &Pipeline<'t>) -> Symbol {
        let mut value = self.evaluate_commands(pipeline);
        for name in &pipeline.variables {
            if value.expression() == "dict" {
                // The map is mutated in place later, so it must not compare equal to other empty maps.
                value = Symbol::unknown((*name).to_owned());
            }
            if pipeline.is_assignment {
                self.assign_variable(name, value.clone());
            } else {
                self.scope.declare(name, Variable { value: value.clone(), branch: self.current_branch });
            }
        }
        value
    }

    /// Assigns `value` to `name`. An assignment inside a branch applies only if that branch is taken.
    fn assign_variable(&mut self, name: &str, value: Symbol) {
        if let Some(value_reads) = &mut self.value_reads {
            // Later reads of the variable no longer resolve to either value.
            self.scope.get(name).into_iter().for_each(|variable| value_reads.record_use(variable.value.expression()));
            value_reads.record_use(value.expression());
        }
        let Some(variable) = self.scope.get(name) else { return };
        let ancestors = std::iter::successors(self.current_branch, |&branch| self.branches[branch].parent);
        let enclosing_branches = ancestors.take_while(|&branch| Some(branch) != variable.branch);
        let guards: Vec<_> = enclosing_branches.map(|branch| self.branches[branch].condition.clone()).collect();
        if guards.is_empty() {
            variable.value = value;
            return;
        }
        let (guard, predicates) = (Formula::And(guards), &mut self.functions.predicates);
        let changed = Formula::And(vec![guard.clone(), value.to_formula(predicates)]);
        let unchanged = Formula::And(vec![!guard, variable.value.to_formula(predicates)]);
        variable.value = Symbol::unknown(name.to_owned()).with_truthiness(Formula::any([changed, unchanged]));
    }

    fn evaluate_commands(&mut self, pipeline: &Pipeline<'t>) -> Symbol {
        let mut piped = None;
        for command in &pipeline.commands {
            let mut arguments: Vec<_> = command[1..].iter().map(|argument| self.evaluate_operand(argument)).collect();
            arguments.extend(piped);
            piped = Some(match command[0].term {
                _ if arguments.is_empty() => self.evaluate_operand(&command[0]),
                Term::Function("include" | "template") if let Some(text) = self.resolve_helper(&arguments[0]) => {
                    Symbol::from_string(&text)
                }
                Term::Function(name) => {
                    let result = self.functions.call_function(name, &arguments);
                    self.record_access(result.expression());
                    let is_key_lookup = matches!(name, "index" | "get") && !result.expression().starts_with(name);
                    if !is_key_lookup && !matches!(name, "not" | "empty") {
                        arguments.iter().for_each(|argument| self.record_use(argument));
                    }
                    result
                }
                _ => {
                    let method = self.evaluate_operand(&command[0]);
                    self.functions.call_function(method.expression(), &arguments)
                }
            });
        }
        piped.unwrap_or_default()
    }

    fn resolve_helper(&self, name: &Symbol) -> Option<String> {
        self.helpers.resolve_constant(name.constant.as_ref().filter(|_| self.may_resolve_helpers)?)
    }

    fn evaluate_operand(&mut self, operand: &Operand<'t>) -> Symbol {
        let receiver = match &operand.term {
            Term::Dot => self.dot.clone(),
            Term::Variable(name) => match self.scope.get(name) {
                Some(variable) => variable.value.clone(),
                None => Symbol::unknown((*name).to_owned()),
            },
            Term::Function(name) => self.functions.call_function(name, &[]),
            Term::Constant(text) => Symbol::from_scalar(text),
            Term::String(text) => Symbol::from_string(text),
            Term::Group(pipeline) => self.evaluate_pipeline(pipeline),
        };
        let value = receiver.select_fields(&operand.fields);
        self.record_access(value.expression());
        self.record_access(&operand.fields);
        value
    }
}

fn join_exit_conditions(conditions: Vec<Formula>) -> Option<Formula> {
    (!conditions.is_empty())
        .then(|| Formula::any(conditions))
        .filter(|exit_condition| exit_condition.count_nodes() <= MAX_EXIT_CONDITION_SIZE)
}
