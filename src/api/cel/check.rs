//! Reports the API server's CEL compile errors that can be detected without full type inference.

use super::infer::{CompileError, TypeEnvironment};
use super::{Program, cost};
use crate::api::schema::Schema;
use crate::diagnostics::{ErrorType, Rule, ViolationSink, message};
use crate::yaml::Node;

/// The context in which the API server compiles an expression.
#[derive(Clone, Copy, Default)]
pub struct CompileOptions<'p> {
    /// The variables in scope, each with its schema if known.
    pub variables: &'p [(&'p str, Option<&'p Schema>)],
    /// The required result type, if any.
    pub result_type: Option<&'static str>,
    /// The maximum number of values per object that the expression runs on. 0 disables the cost limit.
    pub max_evaluations: u64,
}

/// Compiles the expression in `node`, or reports the compile error to `violations`.
pub fn check_expression(node: Node, options: CompileOptions, violations: &mut ViolationSink) -> Option<Program> {
    let source = node.as_str().filter(|source| !source.trim().is_empty())?;
    let compiled = Program::compile(source).map_err(|reason| CompileError::new(reason, "correct the CEL syntax"));
    let checked = compiled.and_then(|program| Ok((estimate_checked_cost(&program, options)?, program)));
    let (cost, program) = checked.map_err(|error| report_compile_error(node, error, violations)).ok()?;
    if cost.saturating_mul(options.max_evaluations) > cost::MAX_RULE_COST {
        violations
            .report(Rule::InvalidValue, node, ErrorType::Forbidden.with_detail("estimated rule cost exceeds budget"))
            .help(
                "set or lower `maxItems`, `maxProperties` and `maxLength` on its operands and on the enclosing lists",
            );
        return None;
    }
    Some(program)
}

/// Type-checks `program`, and returns the estimated cost of one evaluation.
fn estimate_checked_cost(program: &Program, options: CompileOptions) -> Result<u64, CompileError> {
    let inferred = TypeEnvironment(options.variables.to_vec()).infer_type(program.expression())?;
    options.result_type.map(|expected| inferred.require_type(expected)).transpose()?;
    Ok(inferred.cost)
}

pub(super) fn report_compile_error(node: Node, error: CompileError, violations: &mut ViolationSink) {
    violations
        .report(
            Rule::InvalidValue,
            node,
            ErrorType::Invalid.with_detail(message!("compilation failed: {}", error.reason)),
        )
        .help(error.help);
}
