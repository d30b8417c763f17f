//! Compiled CEL expressions. Schemas and policies own them, and the `cel` module checks and evaluates them.

mod ast;
mod parse;

use std::sync::Arc;

pub use ast::{Access, Comprehension, ComprehensionBody, Expression, Key, Literal};
pub use parse::get_environment;

use super::interner::Interner;
use crate::diagnostics::Message;

/// A compiled expression. Programs with the same source share one syntax tree.
#[derive(Clone, Debug)]
pub struct Program(Arc<Expression>);

impl Program {
    /// Compiles `source`, or returns its first syntax error.
    pub fn compile(source: &str) -> Result<Self, Message> {
        static PROGRAMS: Interner<Expression> = Interner::new();
        Ok(Self(match PROGRAMS.get(source) {
            Some(expression) => expression,
            None => PROGRAMS.insert(source, parse::parse(source)?),
        }))
    }

    pub(super) fn expression(&self) -> &Expression {
        &self.0
    }

    /// Returns whether the program contains no unsupported construct.
    pub fn is_fully_supported(&self) -> bool {
        !self.0.contains_matching(&|expression| matches!(expression, Expression::Unsupported(_)))
    }

    pub fn references_variable(&self, variable: &str) -> bool {
        self.0.contains_matching(&|expression| matches!(expression, Expression::Name(name) if name == variable))
    }
}
