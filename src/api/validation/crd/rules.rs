//! Validates an item of `x-kubernetes-validations` as the API server does.

use super::structure::{SchemaContext, find_field_schema};
use crate::api::cel;
use crate::api::schema::{Schema, parse_field_path};
use crate::api::validation::create::constraint::*;
use crate::api::validation::create::text::{NOT_BLANK, REQUIRED_TEXT};
use crate::yaml::Node;

const RULE: Constraints = &[
    Required("rule", REQUIRED_TEXT),
    Optional("message", &[Include(NOT_BLANK), Include(SINGLE_LINE)]),
    Optional("messageExpression", REQUIRED_TEXT),
];

const SINGLE_LINE: Constraints =
    &[Text(Format { name: "a single line", help: "remove its line breaks", is_valid: |text| !is_multiline(text) })];

/// Validates the rule `item`, which is declared on `schema_node`.
pub fn check_cel_rule(validator: &mut Validator, item: &Node, schema_node: &Node, context: SchemaContext) {
    validator.check(*item, RULE);
    let (rule, path, optional_old_self) = (item.get("rule"), item.get("fieldPath"), item.get("optionalOldSelf"));
    if rule.as_str().is_some_and(is_multiline) && is_zero(&item.get("message")) {
        validator.report_required(rule, "`message` must be set when `rule` contains line breaks");
    }
    let is_unresolvable =
        |text| parse_field_path(text).is_none_or(|keys| find_field_schema(*schema_node, &keys).is_null());
    if path.as_str().is_some_and(|text| !text.contains('\\') && is_unresolvable(text)) {
        validator
            .report_invalid(path, "must be the path of a field")
            .help("start at the rule's schema, as in `.limits.cpu`, and do not index a list");
    }

    let is_optional = !is_zero(&optional_old_self);
    let variables = [("self", context.schema), ("oldSelf", context.schema.filter(|_| !is_optional))];
    let max_evaluations =
        context.max_cardinality.or(context.schema.map(Schema::estimate_max_count_per_request)).unwrap_or_default();
    let build_options = |result_type, max_evaluations| cel::CompileOptions {
        variables: &variables,
        result_type: Some(result_type),
        max_evaluations,
    };
    cel::check_expression(item.get("messageExpression"), build_options("string", 1), validator.violations);
    let Some(program) = cel::check_expression(rule, build_options("bool", max_evaluations), validator.violations)
        .filter(|program| program.is_fully_supported())
    else {
        return;
    };
    if program.references_variable("oldSelf") {
        if context.is_uncorrelated {
            validator
                .report(rule, ErrorType::Invalid, "`oldSelf` cannot be used inside a list whose items have no keys")
                .help("set `x-kubernetes-list-type: map` on the enclosing list, or move the rule to the list");
        }
    } else if optional_old_self.is_set() {
        validator.report_invalid(optional_old_self, "must not be set unless `rule` uses `oldSelf`");
    }
}

fn is_multiline(text: &str) -> bool {
    text.trim().contains(['\n', '\r'])
}
