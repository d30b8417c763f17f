//! Locates the document fields that made an expression fail, by re-evaluating subexpressions after the failure.

use super::{Activation, Program, Value};
use crate::api::expression::{Comprehension, ComprehensionBody, Expression};
use crate::yaml::Node;

/// An activation, and the document node that each of its variables refers to.
struct FailureLocator<'s, 'a> {
    activation: &'s mut Activation<'a>,
    /// Ordered from the outermost scope to the innermost. `None` if the variable does not refer to a document node.
    nodes: Vec<(&'a str, Option<Node<'a>>)>,
    /// The policy variables being visited. Prevents infinite recursion on a self-referential variable.
    variable_stack: Vec<&'a str>,
}

impl<'a> Activation<'a> {
    /// Returns the nodes of `root`, which is bound to `name`, that prevent `program` from evaluating to true. An absent
    /// field is located at its parent. The result is empty if the failure depends on no node.
    pub fn locate_failure(&mut self, program: &'a Program, name: &'a str, root: Node<'a>) -> Vec<Node<'a>> {
        FailureLocator { activation: self, nodes: vec![(name, Some(root))], variable_stack: Vec::new() }
            .find_failing_nodes(program.expression(), true)
    }
}

impl<'a> FailureLocator<'_, 'a> {
    /// Returns the nodes that prevent `expression` from evaluating to `expected`.
    fn find_failing_nodes(&mut self, expression: &'a Expression, expected: bool) -> Vec<Node<'a>> {
        if self.activation.evaluate_bool(expression) == Ok(expected) {
            return Vec::new();
        }
        let failing_nodes = match expression {
            Expression::Not(operand) => self.find_failing_nodes(operand, !expected),
            // If either operand would suffice, the first is usually a guard, as in `!has(x) || x > 1`.
            Expression::Logical { short_circuit_value, operands } => {
                let [first, second] = if *short_circuit_value == expected { [1, 0] } else { [0, 1] };
                let failing_nodes = self.find_failing_nodes(&operands[first], expected);
                return if failing_nodes.is_empty() {
                    self.find_failing_nodes(&operands[second], expected)
                } else {
                    failing_nodes
                };
            }
            Expression::Conditional(parts) => {
                let branch = self.select_branch(parts);
                self.find_failing_nodes(branch, expected)
            }
            Expression::Comprehension(comprehension) => self.find_failing_items(comprehension, expected),
            _ => self
                .visit_variable_definition(expression, |locator, expression| {
                    locator.find_failing_nodes(expression, expected)
                })
                .unwrap_or_default(),
        };
        if failing_nodes.is_empty() { Vec::from_iter(self.find_referenced_node(expression)) } else { failing_nodes }
    }

    /// Returns the failing nodes of each item that fails an `all`, or satisfies an `exists` expected to be false.
    fn find_failing_items(&mut self, comprehension: &'a Comprehension, expected: bool) -> Vec<Node<'a>> {
        let ComprehensionBody::Fold { step: Expression::Logical { short_circuit_value, operands }, .. } =
            &comprehension.body
        else {
            return Vec::new();
        };
        let iterations = if *short_circuit_value == expected {
            Vec::new()
        } else {
            self.collect_iterations(comprehension).unwrap_or_default()
        };
        let (binding_count, node_count, mut failing_nodes) =
            (self.activation.bindings.len(), self.nodes.len(), Vec::new());
        for (first, second, node) in iterations {
            for (name, value) in [(comprehension.first_variable.as_str(), first)]
                .into_iter()
                .chain(comprehension.second_variable.as_deref().zip(Some(second)))
            {
                self.activation.bindings.push((name, Ok(value)));
                self.nodes.push((name, node));
            }
            failing_nodes.extend(self.find_failing_nodes(&operands[1], expected));
            self.activation.bindings.truncate(binding_count);
            self.nodes.truncate(node_count);
        }
        failing_nodes
    }

    /// Returns the values of the two iteration variables, and their source node, for each iteration.
    fn collect_iterations(
        &mut self,
        comprehension: &'a Comprehension,
    ) -> Option<Vec<(Value<'a>, Value<'a>, Option<Node<'a>>)>> {
        let (range, container) =
            (self.activation.evaluate(&comprehension.range).ok()?, self.find_referenced_node(&comprehension.range));
        let find_source_node = |value: Value<'a>, index: usize| match (value, range) {
            (Value::Data(node, _), _) => container.and(Some(*node)),
            (_, Value::Data(list, _)) => container.and(list.items().get(index).copied()),
            _ => container,
        };
        Some(if range.is_list() {
            let first_variable_value =
                |index, item| if comprehension.second_variable.is_some() { Value::Int(index as i64) } else { item };
            let items = self.activation.get_items(range).ok()?.iter().enumerate();
            items
                .map(|(index, &item)| (first_variable_value(index, item), item, find_source_node(item, index)))
                .collect()
        } else {
            self.activation
                .get_entries(range)
                .ok()?
                .iter()
                .map(|&(key, value)| (key, value, find_source_node(value, 0)))
                .collect()
        })
    }

    /// Returns the node that `expression` reads, or else the first node that a subexpression reads.
    fn find_referenced_node(&mut self, expression: &'a Expression) -> Option<Node<'a>> {
        self.activation.consume_steps(1).ok()?;
        if let Some(node) = self.visit_variable_definition(expression, Self::find_referenced_node) {
            return node;
        }
        match expression {
            Expression::Name(name) => self.nodes.iter().rfind(|(bound_name, _)| bound_name == name)?.1,
            Expression::Select(operand, key, _) => Some(self.find_referenced_node(operand)?.get(&key.raw_name)),
            Expression::Index(operands, _) => {
                match (self.find_referenced_node(&operands[0]), self.activation.evaluate(&operands[1])) {
                    (Some(map), Ok(Value::Str(key))) => Some(map.get(key)),
                    (Some(list), Ok(Value::Int(index))) => list.items().get(index as usize).copied().or(Some(list)),
                    (container, _) => container.or_else(|| self.find_referenced_node(&operands[1])),
                }
            }
            Expression::Conditional(parts) => {
                [self.select_branch(parts), &parts[0]].into_iter().find_map(|child| self.find_referenced_node(child))
            }
            // For a `filter`, report the first retained item.
            Expression::Comprehension(comprehension) => {
                match (self.find_referenced_node(&comprehension.range)?, self.activation.evaluate(expression)) {
                    (_, Ok(Value::List([Value::Data(first, _), ..]))) => Some(**first),
                    (range, _) => Some(range),
                }
            }
            _ => expression.children().into_iter().find_map(|child| self.find_referenced_node(child)),
        }
    }

    /// Returns the branch taken, or `condition` if its evaluation fails.
    fn select_branch(&mut self, [condition, then_branch, else_branch]: &'a [Expression; 3]) -> &'a Expression {
        self.activation
            .evaluate_bool(condition)
            .map_or(condition, |is_true| if is_true { then_branch } else { else_branch })
    }

    /// Calls `visit` on the variable's definition if `expression` is `variables.<name>`.
    fn visit_variable_definition<T>(
        &mut self,
        expression: &'a Expression,
        visit: impl FnOnce(&mut Self, &'a Expression) -> T,
    ) -> Option<T> {
        let Expression::Select(operand, key, _) = expression else { return None };
        if !matches!(&**operand, Expression::Name(name) if name == "variables")
            || self.variable_stack.contains(&key.raw_name.as_str())
        {
            return None;
        }
        let (_, program, _) = *self.activation.variables.iter().find(|(name, ..)| *name == key.raw_name)?;
        self.variable_stack.push(&key.raw_name);
        let result = visit(self, program.expression());
        self.variable_stack.pop();
        Some(result)
    }
}
