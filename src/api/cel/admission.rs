//! Checks the expressions of webhook configurations and admission policies against the variables available to each.

use super::check::report_compile_error;
use super::infer::CompileError;
use super::{CompileOptions, check_expression};
use crate::api::Object;
use crate::api::expression::{Access, Expression};
use crate::api::schema::Schema;
use crate::diagnostics::{ViolationSink, code, message};
use crate::yaml::Node;

const REQUEST_FIELDS: &str = "dryRun kind name namespace operation options requestKind requestResource requestSubResource \
                       resource subResource uid userInfo";

pub fn check_admission(object: &Object, violations: &mut ViolationSink) {
    if object.group != "admissionregistration.k8s.io" {
        return;
    }
    let request = Schema::from_field_names(REQUEST_FIELDS.split(' '));
    for container in object.root.get("webhooks").items().iter().chain([&object.spec()]) {
        let mut base_variables =
            vec![("object", None), ("oldObject", None), ("namespaceObject", None), ("request", Some(&request))];
        base_variables.extend((!container.get("paramKind").is_null()).then_some(("params", None)));
        let definitions = container.get("variables");
        let mut check_expressions = |list_key, key, result_type, has_authorizer: bool| {
            for (index, item) in container.get(list_key).items().iter().enumerate() {
                let visible =
                    &definitions.items()[..if list_key == "variables" { index } else { definitions.items().len() }];
                let visible_names: Option<Vec<_>> =
                    visible.iter().map(|variable| variable.get("name").as_str()).collect();
                let schema = visible_names.filter(|_| !definitions.is_unknown()).map(Schema::from_field_names);
                let mut variables = base_variables.clone();
                variables.push(("variables", schema.as_ref()));
                variables.extend(has_authorizer.then_some(("authorizer", None)));
                check_admission_expression(
                    item.get(key),
                    CompileOptions { variables: &variables, result_type, max_evaluations: 0 },
                    violations,
                );
            }
        };
        check_expressions("matchConditions", "expression", Some("bool"), true);
        check_expressions("variables", "expression", None, true);
        check_expressions("validations", "expression", Some("bool"), true);
        check_expressions("validations", "messageExpression", Some("string"), false);
        check_expressions("auditAnnotations", "valueExpression", Some("string"), true);
    }
}

fn check_admission_expression(node: Node, options: CompileOptions, violations: &mut ViolationSink) {
    if let Some((program, expected)) = check_expression(node, options, violations).zip(options.result_type)
        && is_untyped(program.expression())
    {
        let reason = message!("must evaluate to {}, but its type is `dyn`", code(expected));
        report_compile_error(node, CompileError::new(reason, message!("wrap it in `{}()`", expected)), violations);
    }
}

/// Returns whether `expression` is a plain field selection on an object whose type the API server does not know.
fn is_untyped(expression: &Expression) -> bool {
    match expression {
        Expression::Name(name) => matches!(name.as_str(), "object" | "oldObject" | "params"),
        Expression::Select(operand, _, Access::Plain) => is_untyped(operand),
        _ => false,
    }
}
