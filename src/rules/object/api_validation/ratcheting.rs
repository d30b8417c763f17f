//! Adds conditions to the validation errors that the API server tolerates: in an update, or in a StatefulSet that an
//! older Kubernetes version stores without validation.

use super::collect_violations;
use crate::api::schema::builtin;
use crate::api::validation::schema::{SchemaValidator, ValidationMode};
use crate::api::validation::update::UpdateRequest;
use crate::api::{KubernetesVersion, Object};
use crate::diagnostics::{Condition, Rule, Violation, ViolationSink};
use crate::rules::ObjectContext;
use crate::text::Span;
use crate::yaml::{Arena, FieldPath, Node};

pub fn add_conditions(context: &ObjectContext, violations: &mut [Violation]) {
    if !violations.iter().any(is_validation_error) {
        return;
    }
    if context.stored_object().is_some() && context.object.is_kind("", "Pod") {
        add_merged_selector_conditions(context.object.root, violations);
    }
    let (object, version) = (&context.object, context.version.unwrap_or(KubernetesVersion::NEWEST));
    let Some(decode_errors) = find_decode_errors(object, version) else { return };
    let is_accepted = is_accepted_as_update(context, version, &decode_errors) == Some(true);
    for violation in violations.iter_mut().filter(|violation| is_validation_error(violation)) {
        if is_accepted {
            violation.condition(Condition::Ratcheted);
        } else if is_stored_without_validation(object, version, violation) && !decode_errors.contains(&violation.span) {
            violation.condition(Condition::assume(
                "Kubernetes before 1.34 stores the StatefulSet, and rejects the pods or claims created from it",
            ));
        }
    }
}

fn is_accepted_as_update(context: &ObjectContext, version: KubernetesVersion, decode_errors: &[Span]) -> Option<bool> {
    let (stored, new) = (context.stored_object()?, context.object);
    let overflows_i32 = |node: &Node| node.as_int().is_some_and(|number| i32::try_from(number).is_err());
    if !decode_errors.iter().all(|span| contains_node(&new.root, &|node| node.span == *span && overflows_i32(node))) {
        return None;
    }
    let is_valid = |root: Node<'_>| {
        let object = Object { root, ..new };
        let context =
            ObjectContext { object, base_object: None, is_unchanged: false, version: Some(version), ..*context };
        !collect_violations(&context, &mut ViolationSink::default()).iter().any(is_validation_error)
    };
    let request = UpdateRequest { stored, new, was_valid: is_valid(stored.root), overflow_spans: decode_errors };
    request.mask_unvalidated_fields(version, &Arena::new()).map(is_valid)
}

/// Before 1.34, the API server decodes but does not validate a StatefulSet's claim templates and pod spec,
/// except for `restartPolicy`.
fn is_stored_without_validation(object: &Object, version: KubernetesVersion, violation: &Violation) -> bool {
    let is_within = |field| {
        let subtree = object.spec().get_path(field);
        subtree.is_set() && contains_node(&subtree, &|node| node.primary_span() == violation.span)
    };
    version < KubernetesVersion(34)
        && object.is_kind("apps", "StatefulSet")
        && violation.rule == Rule::Schema
        && (is_within("volumeClaimTemplates") || is_within("template.spec"))
        && object
            .spec()
            .get_path("template.spec")
            .find_entry("restartPolicy")
            .is_none_or(|policy| policy.span != violation.span)
}

/// On create, the API server merges a Pod's `matchLabelKeys` into its selectors. An update may repeat those entries.
fn add_merged_selector_conditions(pod: Node, violations: &mut [Violation]) {
    let has_duplicate_key = |term: &Node| {
        let keys = ["matchLabelKeys", "mismatchLabelKeys"].into_iter().flat_map(|list| term.get(list).items());
        let expressions = term.get_path("labelSelector.matchExpressions").items();
        keys.filter_map(Node::as_str)
            .any(|key| expressions.iter().any(|expression| expression.get("key").as_str() == Some(key)))
    };
    for violation in violations
        .iter_mut()
        .filter(|violation| is_validation_error(violation) || violation.rule == Rule::ImmutableField)
    {
        if FieldPath::from_span(&pod, violation.span).0.iter().any(|segment| has_duplicate_key(segment.node())) {
            violation.condition(Condition::assume(
                "the update is accepted if the API server merged this requirement into the stored Pod",
            ));
        }
    }
}

fn is_validation_error(violation: &Violation) -> bool {
    violation.is_certain() && matches!(violation.rule, Rule::Schema | Rule::InvalidValue)
}

/// Returns the spans of unknown fields and type errors, or `None` if `object` is not a served built-in kind.
fn find_decode_errors(object: &Object, version: KubernetesVersion) -> Option<Vec<Span>> {
    let (kind, mut violations) =
        (builtin::find_served(object.api_version, object.kind, version)?, ViolationSink::default());
    SchemaValidator::new(version, &mut violations).validate_tree(
        &object.root,
        kind.schema(),
        ValidationMode::DecodeOnly,
    );
    Some(
        violations
            .violations()
            .iter()
            .filter(|violation| is_validation_error(violation))
            .map(|violation| violation.span)
            .collect(),
    )
}

fn contains_node(node: &Node, predicate: &impl Fn(&Node) -> bool) -> bool {
    predicate(node) || node.children().iter().any(|child| contains_node(child, predicate))
}
