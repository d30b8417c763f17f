//! Expression evaluation.

use bumpalo::collections::Vec as ArenaVec;

use super::{Activation, EvalError, EvalResult, Value, library};
use crate::api::expression::{Access, Comprehension, ComprehensionBody, Expression, Key};
use crate::diagnostics::{Argument, code, message, text, user_value};

impl<'a> Activation<'a> {
    pub(super) fn evaluate(&mut self, expression: &'a Expression) -> EvalResult<'a> {
        self.consume_steps(1)?;
        match expression {
            Expression::Constant(literal) => Ok(Value::from_literal(literal)),
            Expression::Name(name) => self.resolve_name(name),
            Expression::Select(operand, key, access) => {
                let operand = self.evaluate(operand)?;
                self.access_member(
                    operand,
                    *access,
                    |activation, operand| activation.select_field(operand, key),
                    || text(&key.raw_name),
                )
            }
            Expression::Index(operands, access) => {
                let (operand, index) = (self.evaluate(&operands[0])?, self.evaluate(&operands[1])?);
                let format_key = || format_index(&operands[1], index);
                self.access_member(
                    operand,
                    *access,
                    |activation, operand| activation.select_index(operand, index),
                    format_key,
                )
            }
            Expression::Not(operand) => Ok(Value::Bool(!self.evaluate_bool(operand)?)),
            Expression::NotFalse(operand) => Ok(Value::Bool(self.evaluate_bool(operand) != Ok(false))),
            Expression::Logical { short_circuit_value, operands } => {
                self.evaluate_logical(*short_circuit_value, operands).map(Value::Bool)
            }
            Expression::Conditional(parts) => {
                let branch = if self.evaluate_bool(&parts[0])? { &parts[1] } else { &parts[2] };
                self.evaluate(branch)
            }
            Expression::Equal { expected, operands } => {
                let (left, right) =
                    (self.evaluate_equality_operand(&operands[0])?, self.evaluate_equality_operand(&operands[1])?);
                Ok(Value::Bool(self.values_equal(left, right)? == *expected))
            }
            Expression::Call { name, has_receiver, arguments } => self.evaluate_call(name, *has_receiver, arguments),
            Expression::List(items) => {
                let mut values = ArenaVec::with_capacity_in(items.len(), self.arena);
                for (item, is_optional) in items {
                    values.extend(self.evaluate_element(item, *is_optional)?);
                }
                Ok(Value::List(values.into_bump_slice()))
            }
            Expression::Map(entries) => {
                let mut values = ArenaVec::with_capacity_in(entries.len(), self.arena);
                for (key, value, is_optional) in entries {
                    values.extend(Some(self.evaluate(key)?).zip(self.evaluate_element(value, *is_optional)?));
                }
                Ok(Value::Map(values.into_bump_slice()))
            }
            Expression::Comprehension(comprehension) => {
                let outer_binding_count = self.bindings.len();
                let result = self.evaluate_comprehension(comprehension);
                self.bindings.truncate(outer_binding_count);
                result
            }
            Expression::Unsupported(construct) => {
                Err(EvalError::Unknown(message!("kubevet cannot evaluate {}", *construct)))
            }
        }
    }

    pub(super) fn evaluate_bool(&mut self, expression: &'a Expression) -> Result<bool, EvalError> {
        match self.evaluate(expression)? {
            Value::Bool(flag) => Ok(flag),
            other => Err(EvalError::wrong_type("bool", other)),
        }
    }

    /// Evaluates an operand of `==`. A placeholder variable stays a node, so it equals the same placeholder.
    fn evaluate_equality_operand(&mut self, expression: &'a Expression) -> EvalResult<'a> {
        match expression {
            Expression::Name(name) => self.lookup_binding(name),
            _ => self.evaluate(expression),
        }
    }

    fn resolve_name(&self, name: &'a str) -> EvalResult<'a> {
        self.resolve_value(self.lookup_binding(name)?)
    }

    fn lookup_binding(&self, name: &'a str) -> EvalResult<'a> {
        match self.bindings.iter().rfind(|(bound_name, _)| *bound_name == name) {
            Some((_, value)) => value.clone(),
            None if library::TYPE_NAMES.contains(&name) => Ok(Value::Type(name)),
            None => Err(EvalError::Unknown(message!("undeclared reference to {}", code(name)))),
        }
    }

    /// Evaluates `&&` or `||`. An operand equal to `short_circuit_value` suppresses an error in the other operand.
    /// An unknown operand takes precedence over an error, because it may equal `short_circuit_value`.
    fn evaluate_logical(
        &mut self,
        short_circuit_value: bool,
        [left, right]: &'a [Expression; 2],
    ) -> Result<bool, EvalError> {
        let left = self.evaluate_bool(left);
        if matches!(left, Ok(flag) if flag == short_circuit_value) {
            return left;
        }
        match (left, self.evaluate_bool(right)) {
            (_, Ok(flag)) if flag == short_circuit_value => Ok(flag),
            (Ok(_), right) | (_, right @ Err(EvalError::Unknown(_))) => right,
            (left, _) => left,
        }
    }

    /// Applies `find` to `operand`. An optional `operand` always yields an optional result.
    #[inline]
    fn access_member(
        &mut self,
        operand: Value<'a>,
        access: Access,
        find: impl FnOnce(&mut Self, Value<'a>) -> Result<Option<Value<'a>>, EvalError>,
        format_key: impl FnOnce() -> Argument,
    ) -> EvalResult<'a> {
        let (member, is_optional) = match operand {
            Value::Optional(None) => (None, true),
            Value::Optional(Some(operand)) => (find(self, *operand)?, true),
            _ => (find(self, operand)?, access == Access::Optional),
        };
        match member {
            // An unknown value may be `null`.
            Some(Value::Data(node, _)) if node.is_unknown() => Err(EvalError::unknown_value()),
            _ if access == Access::PresenceTest => Ok(Value::Bool(member.is_some())),
            _ if is_optional => Ok(self.alloc_optional(member.map(|value| self.resolve_value(value)).transpose()?)),
            Some(value) => self.resolve_value(value),
            None if operand.is_list() => Err(EvalError::Error(message!("index out of bounds: {}", format_key()))),
            None => Err(EvalError::Error(message!("no such key: {}", format_key()))),
        }
    }

    #[inline]
    fn select_field(&mut self, operand: Value<'a>, key: &'a Key) -> Result<Option<Value<'a>>, EvalError> {
        match operand {
            Value::Variables => self.evaluate_variable(&key.raw_name),
            Value::Data(_, schema) if schema.is_struct() => self.lookup_key(operand, Value::Str(&key.field_name)),
            _ => self.lookup_key(operand, Value::Str(&key.raw_name)),
        }
    }

    fn select_index(&mut self, operand: Value<'a>, index: Value<'a>) -> Result<Option<Value<'a>>, EvalError> {
        let position = match index {
            Value::Int(position) if operand.is_list() => usize::try_from(position).ok(),
            Value::Uint(position) if operand.is_list() => usize::try_from(position).ok(),
            _ => return self.lookup_key(operand, index),
        };
        let items = self.get_items(operand)?;
        Ok(position.and_then(|position| items.get(position)).copied())
    }

    fn evaluate_variable(&mut self, name: &str) -> Result<Option<Value<'a>>, EvalError> {
        let Some(index) = self.variables.iter().position(|(variable_name, ..)| *variable_name == name) else {
            return Ok(None);
        };
        let (_, program, cached) = self.variables[index].clone();
        let value = cached.unwrap_or_else(|| {
            self.variables[index].2 =
                Some(Err(EvalError::Error(message!("the variable {} references itself", code(name)))));
            self.evaluate(program.expression())
        });
        self.variables[index].2.insert(value).clone().map(Some)
    }

    fn evaluate_call(
        &mut self,
        name: &'a str,
        has_receiver: bool,
        argument_expressions: &'a [Expression],
    ) -> EvalResult<'a> {
        const MAX_ARGUMENTS: usize = 4;
        if let ("or" | "orValue", [optional, fallback]) = (name, argument_expressions) {
            return match self.evaluate(optional)? {
                Value::Optional(None) => self.evaluate(fallback),
                Value::Optional(Some(value)) if name == "orValue" => Ok(*value),
                value => Ok(value),
            };
        }
        let mut arguments = [Value::Null; MAX_ARGUMENTS];
        let arguments =
            arguments.get_mut(..argument_expressions.len()).ok_or_else(|| library::unsupported_function_error(name))?;
        for (argument, expression) in arguments.iter_mut().zip(argument_expressions) {
            *argument = self.evaluate(expression)?;
        }
        library::call_function(self, name, has_receiver, arguments)
    }

    /// Evaluates an element of a list or map literal. Returns `None` for an optional element without a value.
    fn evaluate_element(
        &mut self,
        expression: &'a Expression,
        is_optional: bool,
    ) -> Result<Option<Value<'a>>, EvalError> {
        Ok(match self.evaluate(expression)? {
            Value::Optional(value) if is_optional => value.copied(),
            value => Some(value),
        })
    }

    fn evaluate_comprehension(&mut self, comprehension: &'a Comprehension) -> EvalResult<'a> {
        let range = self.evaluate(&comprehension.range)?;
        let (items, entries) =
            if range.is_list() { (self.get_items(range)?, &[][..]) } else { (&[][..], self.get_entries(range)?) };
        let first_variable_value =
            |index, item| if comprehension.second_variable.is_some() { Value::Int(index) } else { item };
        let iterations = (0..)
            .zip(items)
            .map(|(index, &item)| (first_variable_value(index, item), item))
            .chain(entries.iter().copied());
        let bind_iteration = |activation: &mut Self, outer_binding_count: usize, (first, second)| {
            activation.bindings.truncate(outer_binding_count);
            activation.bindings.push((&comprehension.first_variable, Ok(first)));
            activation.bindings.extend(comprehension.second_variable.as_deref().map(|name| (name, Ok(second))));
        };
        match &comprehension.body {
            ComprehensionBody::Collect { guard, item } => {
                let (outer_binding_count, mut collected) = (self.bindings.len(), ArenaVec::new_in(self.arena));
                for iteration in iterations {
                    bind_iteration(self, outer_binding_count, iteration);
                    if self.evaluate_bool(guard)? {
                        collected.push(self.evaluate(item)?);
                    }
                }
                Ok(Value::List(collected.into_bump_slice()))
            }
            ComprehensionBody::Fold { accumulator, start, condition, step, result } => {
                let (slot, start) = (self.bindings.len(), self.evaluate(start));
                self.bindings.push((accumulator, start));
                for iteration in iterations {
                    bind_iteration(self, slot + 1, iteration);
                    if !self.evaluate_bool(condition)? {
                        break;
                    }
                    self.bindings[slot].1 = self.evaluate(step);
                }
                self.bindings.truncate(slot + 1);
                self.evaluate(result)
            }
        }
    }
}

/// Formats `index`, the value of `expression`, for an error. Unless it is a literal, it may come from the object.
fn format_index(expression: &Expression, index: Value) -> Argument {
    let formatted = match index {
        Value::Str(key) => key.to_owned(),
        Value::Int(number) => number.to_string(),
        Value::Uint(number) => number.to_string(),
        _ => return message!("a value of type {}", index.type_name()).into(),
    };
    if matches!(expression, Expression::Constant(_)) { text(formatted) } else { user_value(formatted) }
}
