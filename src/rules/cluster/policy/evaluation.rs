//! Evaluates a policy's expressions against one object, and reports the failures.

use super::admission::{Parameters, PolicyEvaluation};
use super::admitted::AdmittedObject;
use super::definition::{Expression, Programs, format_expression};
use crate::api::cel::{Activation, EvalError, Value};

use crate::diagnostics::{Condition, Level, Message, Violation, ViolationSink, code, message, text, user_value};
use crate::yaml::Node;

/// An expression that did not evaluate to true.
struct FailedExpression<'a> {
    expression: &'a Expression,
    /// `None` if the expression evaluated to false.
    error: Option<EvalError>,
}

/// How to evaluate an absent field of a custom resource whose CRD is not available.
#[derive(Clone, Copy)]
enum AbsentFieldMode {
    Absent,
    Unknown,
}

pub fn evaluate_policy(evaluation: &PolicyEvaluation, violations: &mut ViolationSink) {
    let Some(programs) = evaluation.policy.programs() else {
        return evaluation.report_skipped("an expression contains a placeholder or does not parse".into(), violations);
    };
    // The API server does not run policies on an object that fails to decode.
    let is_decoded = || evaluation.admission.is_decoded();
    let (failures, unknown_condition) = evaluation.find_failures(programs, AbsentFieldMode::Absent);
    for failure in failures {
        match (&failure.error, &unknown_condition) {
            (Some(EvalError::Error(_)), _) if !is_decoded() => {}
            (Some(EvalError::Unknown(_)), _) if matches!(evaluation.parameters, Parameters::Unknown) => {
                evaluation.report_skipped("its parameters are not in the repository".into(), violations)
            }
            (Some(EvalError::Unknown(reason)), _) | (_, Some(reason)) => {
                evaluation.report_skipped(reason.clone(), violations)
            }
            _ if !evaluation.is_certain => evaluation
                .report_skipped("the repository does not determine whether it matches this object".into(), violations),
            _ => evaluation.report_failure(programs, &failure, violations),
        }
    }
}

impl<'a> PolicyEvaluation<'_, 'a> {
    /// Returns the failed expressions and, if the result of a match condition is unknown, the reason.
    fn find_failures(
        &self,
        programs: &'a Programs,
        absent_mode: AbsentFieldMode,
    ) -> (Vec<FailedExpression<'a>>, Option<Message>) {
        let evaluate_all = |activation: &mut Activation<'a>, expressions: &'a [Expression]| -> Vec<_> {
            let results =
                expressions.iter().map(|expression| (expression, activation.evaluate_condition(&expression.program)));
            let failed = results.filter(|(_, result)| *result != Ok(true));
            failed.map(|(expression, result)| FailedExpression { expression, error: result.err() }).collect()
        };
        let mut activation = self.build_activation(programs, absent_mode);
        let mut failures = evaluate_all(&mut activation, &programs.conditions);
        if failures.iter().any(|failure| failure.error.is_none()) {
            return (Vec::new(), None);
        }
        let is_unknown = |failure: &mut FailedExpression| matches!(failure.error, Some(EvalError::Unknown(_)));
        let unknown_condition = failures.extract_if(.., is_unknown).filter_map(|failure| failure.error).last();
        if failures.is_empty() {
            self.bind_namespace(&mut activation);
            failures = evaluate_all(&mut activation, &programs.validations);
        }
        if !matches!(self.policy.spec().get("failurePolicy").as_str_or_empty(), Some("" | "Fail")) {
            failures.retain(|failure| !matches!(failure.error, Some(EvalError::Error(_))));
        }
        (failures, unknown_condition.map(EvalError::into_reason))
    }

    /// Binds the variables for the match conditions, in which `namespaceObject` is null.
    fn build_activation(&self, programs: &'a Programs, absent_mode: AbsentFieldMode) -> Activation<'a> {
        let admission = self.admission;
        let get_root = |admitted: AdmittedObject<'a>| match absent_mode {
            AbsentFieldMode::Absent => admitted.root,
            AbsentFieldMode::Unknown => admitted.with_unknown_defaults(),
        };
        let mut activation = Activation::new(admission.arena);
        activation.bind("object", self.to_cel_value(get_root(admission.object())));
        activation.bind("oldObject", self.to_cel_value(admission.old_object().map_or(Node::NULL, get_root)));
        activation.bind("request", self.to_cel_value(admission.build_request()));
        activation.bind("namespaceObject", Value::Null);
        activation.bind_unknown("authorizer");
        match &self.parameters {
            Parameters::None => activation.bind("params", Value::Null),
            Parameters::Found(indexed) if let Some(object) = indexed.copy_into(admission.arena) => activation
                .bind("params", self.to_cel_value(get_root(admission.apply_defaults(&object).with_stored_metadata()))),
            Parameters::Found(_) | Parameters::Unknown => activation.bind_unknown("params"),
        }
        for Expression { item, program, .. } in &programs.variables {
            activation.define_variable(item.node().get("name").as_str().unwrap_or_default(), program);
        }
        activation
    }

    fn bind_namespace(&self, activation: &mut Activation<'a>) {
        if self.policy.uses_namespace {
            activation.bind("namespaceObject", self.to_cel_value(self.admission.build_namespace_object()));
        }
    }

    /// Converts `node` without a schema: policies see plain JSON, ignoring formats and list types.
    fn to_cel_value(&self, node: Node<'a>) -> Value<'a> {
        Value::from_node(self.admission.arena.alloc(node), None)
    }

    fn report_skipped(&self, reason: Message, violations: &mut ViolationSink) {
        let (context, rule) = (self.admission.context, &self.policy.rule);
        let reason = message!("the policy {} was not applied: {}", code(rule), reason);
        let is_off = context.repository.config.resolve_level(rule.id(), context.path) == Some(Level::Off);
        if !is_off && violations.skipped_checks().iter().all(|skipped| skipped.reason != reason) {
            violations.skip_check(context.object.root.get("kind"), reason);
        }
    }

    fn report_failure(&self, programs: &'a Programs, failure: &FailedExpression<'a>, violations: &mut ViolationSink) {
        let (object, Expression { item, program, .. }) = (self.admission.context.object, failure.expression);
        let mut activation = self.build_activation(programs, AbsentFieldMode::Absent);
        self.bind_namespace(&mut activation);
        let (message, expression) = (self.format_message(failure, &mut activation), format_expression(&item.node()));
        let unknown_defaults = (!self.fails_with_any_defaults(programs, failure)).then(|| {
            Condition::assume("the CRD is not in the repository, and may set a default that satisfies the policy")
        });
        let mut spans: Vec<_> = activation
            .locate_failure(program, "object", self.admission.object().root)
            .iter()
            .map(Node::primary_span)
            .collect();
        spans.retain(|span| !span.is_empty() && *span != object.root.primary_span());
        spans.extend(spans.is_empty().then(|| object.root.get("kind").primary_span()));
        for span in spans {
            let violation = violations.report(self.policy.rule.clone(), span, message.clone()).constraint(&expression);
            violation.help(message!("satisfy the expression {}", code(&expression)));
            violation.condition(self.policy.find_condition(self.binding)).condition(unknown_defaults.clone());
            self.add_related_locations(violation);
        }
    }

    fn fails_with_any_defaults(&self, programs: &'a Programs, failure: &FailedExpression) -> bool {
        let (failures, unknown_condition) = self.find_failures(programs, AbsentFieldMode::Unknown);
        let is_same = |other: &FailedExpression| {
            std::ptr::eq(other.expression, failure.expression) && other.error == failure.error
        };
        unknown_condition.is_none() && failures.iter().any(is_same)
    }

    /// Uses the policy's `messageExpression` or `message`, if set. Values computed from a Secret are omitted.
    fn format_message(&self, failure: &FailedExpression<'a>, activation: &mut Activation<'a>) -> Message {
        let may_quote =
            self.admission.context.object.kind != "Secret" && self.policy.parameter_kind() != Some(("", "Secret"));
        let is_one_line = |text: &&str| !text.is_empty() && !text.contains('\n');
        let mut evaluate_message_expression = || {
            let program = failure.expression.message_program.as_ref().filter(|_| may_quote)?;
            let result = activation.evaluate_string(program).ok().map(str::trim).filter(is_one_line)?;
            Some(user_value(result.replace('`', "'")))
        };
        let static_message = || Some(text(failure.expression.item.node().get("message").as_str()?.trim()));
        let reason = match &failure.error {
            Some(error) if may_quote => {
                message!("the expression resulted in an error: {}", error.clone().into_reason()).into()
            }
            Some(_) => "the expression resulted in an error".into(),
            None => evaluate_message_expression().or_else(static_message).unwrap_or("failed expression".into()),
        };
        message!("ValidatingAdmissionPolicy denied request: {}", reason)
    }

    fn add_related_locations(&self, violation: &mut Violation) {
        self.policy.object.relate_to(violation, "the policy is defined here");
        if let Some(binding) = self.binding {
            binding.relate_to(violation, "the policy is bound here");
        }
        if let Parameters::Found(parameters) = &self.parameters {
            parameters.relate_to(violation, "the parameters are defined here");
        }
        if self.policy.uses_namespace
            && let Some(namespace_info) = self.admission.namespace_info()
        {
            namespace_info.relate_to(violation);
        }
    }
}
