//! A lower bound on the API server's cost estimate for a rule. The server rejects a CRD based on the worst case that
//! the schema allows. Where the schema sets no limit, only the maximum request size bounds that case.

use crate::api::expression::{Expression, Literal};
use crate::api::schema::{Schema, SchemaType};

/// The API server's limit on a rule's cost multiplied by the number of values that the rule may run on.
pub const MAX_RULE_COST: u64 = 10_000_000;

/// Returns the cost of calling `name`, excluding the cost of evaluating `arguments`.
pub fn estimate_call_cost<'s>(
    name: &str,
    arguments: &[Expression],
    get_argument_schema: impl Fn(usize) -> Option<&'s Schema>,
) -> u64 {
    match (name, arguments) {
        ("matches", [_, Expression::Constant(Literal::Pattern(pattern))]) => {
            estimate_traversal_cost(get_argument_schema(0))
                .saturating_mul(pattern.source.chars().count().div_ceil(4) as u64)
        }
        ("contains", [_, Expression::Constant(Literal::Str(substring))]) if !substring.is_empty() => {
            estimate_traversal_cost(get_argument_schema(0))
        }
        ("@in", [_, _]) => get_argument_schema(1)
            .filter(|list| list.schema_type == SchemaType::List)
            .map_or(0, Schema::estimate_max_size),
        ("size", _) => 1,
        _ => 0,
    }
}

pub fn estimate_equality_cost(left: Option<&Schema>, right: Option<&Schema>) -> u64 {
    estimate_traversal_cost(left).min(estimate_traversal_cost(right))
}

fn estimate_traversal_cost(schema: Option<&Schema>) -> u64 {
    schema.map_or(0, Schema::estimate_max_size) / 10
}
