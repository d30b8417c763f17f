//! Evaluates the checks of an operator's webhook, which the packs state in CEL.

use std::sync::LazyLock;

use super::{chart_options, frozen_field};
use crate::api::cel::{Activation, EvalError, Program, Value};
use crate::diagnostics::{Condition, ErrorType, Rule, ViolationSink, code, message, text};
use crate::extract::ManifestRole;
use crate::packs::{self, Validation, Webhook};
use crate::rules::ObjectContext;
use crate::yaml::Arena;

struct CompiledWebhook {
    webhook: &'static Webhook,
    unless: Option<Program>,
    /// One for each validation.
    programs: Vec<Program>,
}

static WEBHOOKS: LazyLock<Vec<CompiledWebhook>> = LazyLock::new(|| {
    let compile = |source: &str| {
        Program::compile(source).unwrap_or_else(|error| panic!("the pack expression {source} is invalid: {error}"))
    };
    let compile_webhook = |webhook: &'static Webhook| CompiledWebhook {
        webhook,
        unless: webhook.unless.as_deref().map(compile),
        programs: webhook.validations.iter().map(|validation| compile(&validation.expression)).collect(),
    };
    iter_webhooks().map(compile_webhook).collect()
});

fn iter_webhooks() -> impl Iterator<Item = &'static Webhook> {
    packs::load_packs().iter().flat_map(|pack| &pack.webhooks)
}

pub fn check_object(context: &ObjectContext, violations: &mut ViolationSink) {
    let (object, role) = (context.object, context.manifest.context.role);
    let is_match = |webhook: &Webhook| object.is_kind(&webhook.api_group, &webhook.kind);
    if !object.group.contains('.') || role == ManifestRole::Patch || !iter_webhooks().any(is_match) {
        return;
    }
    let arena = Arena::new();
    let mut activation = Activation::new(&arena);
    activation.bind("object", Value::from_node(arena.alloc(object.root), None));
    if let Some(old) = context.base_object {
        activation.bind("oldObject", Value::from_node(arena.alloc(old.root), None));
    }
    for CompiledWebhook { webhook, unless, programs } in WEBHOOKS.iter().filter(|compiled| is_match(compiled.webhook)) {
        let exemption = unless.as_ref().map(|program| activation.evaluate_condition(program));
        for (validation, program) in webhook.validations.iter().zip(programs) {
            let is_update_check = program.references_variable("oldObject");
            let is_applicable = if is_update_check { context.base_object.is_some() } else { role.is_complete() };
            if !is_applicable || exemption == Some(Ok(true)) {
                continue;
            }
            match (activation.evaluate_condition(program), exemption.clone()) {
                // An absent field has nothing to check, and schema validation reports a wrong type.
                (Ok(true) | Err(EvalError::Error(_)), _) => {}
                (Err(EvalError::Unknown(reason)), _) | (_, Some(Err(EvalError::Unknown(reason)))) => {
                    let reason =
                        message!("the operator's check of {} was skipped: {}", code(&validation.field), reason);
                    violations.skip_check(object.root.get_path(&validation.field), reason);
                }
                (Ok(false), _) => report_failure(context, validation, is_update_check, violations),
            }
        }
    }
}

fn report_failure(
    context: &ObjectContext,
    validation: &'static Validation,
    is_update_check: bool,
    violations: &mut ViolationSink,
) {
    let node = context.object.root.get_path(&validation.field);
    let message = ErrorType::Invalid.with_detail(message!("{}", text(&validation.message)));
    let rule = if is_update_check { frozen_field::RULE } else { Rule::InvalidValue };
    let violation = violations.report(rule, node, message).reported_field(validation.field.as_str());
    violation.constraint(&validation.expression).note("the operator's admission webhook rejects this");
    violation.condition(validation.assumption.as_deref().map(Condition::assume));
    if is_update_check {
        violation.help("restore the old value").condition(chart_options::find_new_option_condition(context));
    } else {
        violation.help(message!("correct {}", code(&validation.field)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bundled_expressions_compile_and_use_supported_functions() {
        assert!(!WEBHOOKS.is_empty());
        for compiled in WEBHOOKS.iter() {
            let mut programs = compiled.programs.iter().chain(&compiled.unless);
            assert!(programs.all(Program::is_fully_supported), "{}", compiled.webhook.kind);
        }
    }
}
