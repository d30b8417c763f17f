//! CEL, with the libraries that Kubernetes adds.
//!
//! The `cel` crate parses expressions, expands macros and supplies the standard functions. This module evaluates
//! operators, selections and comprehensions directly on document nodes: a node is converted only when a rule reads
//! it, and an unknown value affects only the results that depend on it.

mod admission;
mod check;
mod compare;
mod cost;
mod evaluate;

mod failure_location;
mod infer;
mod library;
mod value;

#[cfg(test)]
mod differential_tests;
#[cfg(test)]
mod tests;

pub use super::expression::Program;
pub use admission::check_admission;
pub use check::{CompileOptions, check_expression};
pub use value::Value;

use crate::diagnostics::{Message, code, message, text};
use crate::limits::CEL_STEPS;
use crate::yaml::Arena;

/// The reason that evaluation produced no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EvalError {
    /// Evaluation also fails on the API server.
    Error(Message),
    /// Evaluation depends on an unknown value or an unsupported function, or exceeds the step limit.
    Unknown(Message),
}

type EvalResult<'a> = Result<Value<'a>, EvalError>;

/// The variable bindings visible to programs, and their shared step budget.
pub struct Activation<'a> {
    arena: &'a Arena,
    /// Ordered from the outermost scope to the innermost.
    bindings: Vec<(&'a str, EvalResult<'a>)>,
    /// A policy's `variables`, each with its cached value once evaluated.
    variables: Vec<(&'a str, &'a Program, Option<EvalResult<'a>>)>,
    pub remaining_steps: usize,
}

impl<'a> Activation<'a> {
    pub fn new(arena: &'a Arena) -> Self {
        Self { arena, bindings: Vec::new(), variables: Vec::new(), remaining_steps: CEL_STEPS.max }
    }

    /// Binds `name` to `value`, replacing any existing binding.
    pub fn bind(&mut self, name: &'a str, value: Value<'a>) {
        self.set_binding(name, Ok(value));
    }

    /// Binds `name` as unknown, for a value that is available only in a cluster.
    pub fn bind_unknown(&mut self, name: &'a str) {
        self.set_binding(name, Err(EvalError::Unknown(message!("{} is available only in a cluster", code(name)))));
    }

    /// Binds `name` to an optional value, as `optionalOldSelf` requires.
    pub fn bind_optional(&mut self, name: &'a str, value: Option<Value<'a>>) {
        let value = value.map(|value| self.resolve_value(value)).transpose().map(|value| self.alloc_optional(value));
        self.set_binding(name, value);
    }

    /// Defines `variables.<name>`, which is evaluated lazily on first access.
    pub fn define_variable(&mut self, name: &'a str, program: &'a Program) {
        self.variables.push((name, program, None));
        self.set_binding("variables", Ok(Value::Variables));
    }

    pub fn evaluate_condition(&mut self, program: &'a Program) -> Result<bool, EvalError> {
        self.evaluate_bool(program.expression())
    }

    pub fn evaluate_string(&mut self, program: &'a Program) -> Result<&'a str, EvalError> {
        match self.evaluate(program.expression())? {
            Value::Str(result) => Ok(result),
            other => Err(EvalError::wrong_type("string", other)),
        }
    }

    fn set_binding(&mut self, name: &'a str, value: EvalResult<'a>) {
        self.bindings.retain(|(bound_name, _)| *bound_name != name);
        self.bindings.push((name, value));
    }

    #[inline]
    fn consume_steps(&mut self, steps: usize) -> Result<(), EvalError> {
        self.remaining_steps = self.remaining_steps.saturating_sub(steps);
        if self.remaining_steps == 0 {
            Err(EvalError::Unknown(message!("the evaluation is {}", text(CEL_STEPS))))
        } else {
            Ok(())
        }
    }
}

impl EvalError {
    pub fn into_reason(self) -> Message {
        let (Self::Error(reason) | Self::Unknown(reason)) = self;
        reason
    }

    fn wrong_type(expected: &'static str, actual: Value) -> Self {
        Self::Error(message!("no such overload: expected {}, found {}", expected, actual.type_name()))
    }

    fn unknown_value() -> Self {
        Self::Unknown("the result depends on an unknown value".into())
    }
}
