//! Update validation for bare Pods, whose spec is immutable except for the images and a few other fields.

use rustc_hash::FxHashSet;

use super::Rejection::{Forbidden, Invalid};
use super::{Rejection, Update};
use crate::api::diff::{self, Change, Comparison};
use crate::api::schema::builtin::FeatureGate;
use crate::api::validation::create::APPARMOR_ANNOTATION_PREFIX;
use crate::yaml::{FieldPath, Node};

const HELP: &str = "give the Pod a new name, or manage it with a Deployment, which replaces its pods";
const IMMUTABLE_SPEC: Rejection =
    Forbidden("pod updates may not change fields other than images, `activeDeadlineSeconds` and `tolerations`");

const NODE_SELECTOR_TERMS_PATH: &str =
    "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms";

pub fn check_pod(update: &mut Update) {
    check_annotations(update);
    if !update.is_modified("spec") {
        return;
    }
    let mut mutable_fields =
        vec!["containers.image", "initContainers.image", "activeDeadlineSeconds", "tolerations", "schedulingGates"];
    // Admission sets these fields again if the manifest omits them.
    mutable_fields
        .extend(["priority", "preemptionPolicy"].into_iter().filter(|key| update.head.spec().get(key).is_null()));
    if !update.get_before("spec.schedulingGates").is_null() {
        mutable_fields.extend(["nodeSelector", "affinity"]);
        check_gated_placement(update);
    }
    if update.get_before("spec.terminationGracePeriodSeconds").as_int().is_some_and(i64::is_negative) {
        mutable_fields.push("terminationGracePeriodSeconds");
    }
    // Pod-level requests default to values derived from the pod-level limits and the containers.
    let pod_resources = update.base.spec().get("resources");
    if pod_resources.get("limits").is_set()
        && ["cpu", "memory"].iter().any(|name| pod_resources.get("requests").get(name).is_null())
    {
        mutable_fields.push("resources.requests");
    }
    // The API server restores pod-level resources that an update omits.
    if FeatureGate::PodLevelResourcesFixDefaulting.is_enabled(update.version)
        && update.get_after("spec.resources").is_null()
    {
        mutable_fields.push("resources");
    }
    // With `hostNetwork`, `hostPort` defaults to `containerPort` and must equal it.
    if update.get_before("spec.hostNetwork").as_bool() == Some(true) {
        mutable_fields.push("containers.ports.hostPort");
    }
    // The API server copies AppArmor annotations into each container's `securityContext`.
    if update
        .get_before("metadata.annotations")
        .entries()
        .any(|entry| entry.key.starts_with(APPARMOR_ANNOTATION_PREFIX))
    {
        mutable_fields.extend(["containers.securityContext", "initContainers.securityContext"]);
    }
    if let Some(change) = update.find_change_except("spec", &mutable_fields) {
        update.reject_change(&change, "spec", IMMUTABLE_SPEC).help(HELP);
    }
    check_active_deadline(update);
    check_tolerations(update);
    check_scheduling_gates(update);
}

fn check_annotations(update: &mut Update) {
    if !update.is_modified("metadata.annotations") {
        return;
    }
    let is_immutable = |key: &str| key == "kubernetes.io/config.mirror" || key.starts_with(APPARMOR_ANNOTATION_PREFIX);
    let (before, after) = update.get_values("metadata.annotations");
    let keys: FxHashSet<_> =
        before.entries().chain(after.entries()).map(|entry| entry.key).filter(|key| is_immutable(key)).collect();
    for key in keys {
        let path = FieldPath::from_dotted("metadata.annotations").with_key(key);
        if let Some(change) = update.resolve_comparison(diff::compare(path, before.get(key), after.get(key), &[])) {
            let rejection = Forbidden("may not add, remove or update mirror pod or AppArmor annotations");
            update.reject_change(&change, "metadata.annotations", rejection).help(HELP);
        }
    }
}

fn check_active_deadline(update: &mut Update) {
    if let Some(change) = update.find_change("spec.activeDeadlineSeconds")
        && let Some(before) = change.before.as_int()
        && change.after.as_int().is_none_or(|after| after > before)
    {
        let rejection = Invalid("must be less than or equal to previous value");
        update.reject_change(&change, "spec.activeDeadlineSeconds", rejection).help(HELP);
    }
}

fn check_tolerations(update: &mut Update) {
    let (before, after) = update.get_values("spec.tolerations");
    if before.has_placeholders() || after.has_placeholders() {
        return;
    }
    let get_identity =
        |toleration: &Node<'_>| ["key", "operator", "value", "effect"].map(|key| toleration.get(key).to_json());
    // Admission adds these two tolerations to every Pod that lacks them.
    let is_default_toleration = |toleration: &Node| {
        matches!(
            toleration.get("key").as_str(),
            Some("node.kubernetes.io/not-ready" | "node.kubernetes.io/unreachable")
        ) && toleration.get("effect").as_str() == Some("NoExecute")
            && toleration.get("operator").as_str() == Some("Exists")
    };
    let new_identities: FxHashSet<_> = after.items().iter().map(get_identity).collect();
    if let Some(removed_index) = before
        .items()
        .iter()
        .position(|old| !new_identities.contains(&get_identity(old)) && !is_default_toleration(old))
    {
        let path = FieldPath::from_dotted("spec.tolerations").with_index(removed_index);
        let old = before.items()[removed_index];
        let edited = after.items().get(removed_index).filter(|_| after.items().len() >= before.items().len());
        let change = Change::new(path, old, edited.copied().unwrap_or(Node::NULL));
        let rejection = Forbidden("existing toleration can not be modified except its tolerationSeconds");
        update
            .reject_change(&change, "spec.tolerations", rejection)
            .help("keep the old toleration, and add the new one");
    }
}

fn check_scheduling_gates(update: &mut Update) {
    let (before, after) = update.get_values("spec.schedulingGates");
    let old_names: FxHashSet<_> = before.items().iter().map(|gate| gate.get("name").as_str()).collect();
    let is_new = |gate: &Node| !gate.has_placeholders() && !old_names.contains(&gate.get("name").as_str());
    if let Some(added_index) = after.items().iter().position(is_new).filter(|_| !before.has_placeholders()) {
        let path = FieldPath::from_dotted("spec.schedulingGates").with_index(added_index);
        let change = Change::new(path, Node::NULL, after.items()[added_index]);
        update.reject_change(&change, "spec.schedulingGates", Forbidden("only deletion is allowed")).help(HELP);
    }
}

/// Checks that a Pod with scheduling gates only narrows its node selection.
fn check_gated_placement(update: &mut Update) {
    for field in ["spec.affinity.podAffinity", "spec.affinity.podAntiAffinity"] {
        if let Some(change) = update.find_modification(field) {
            update.reject_change(&change, "spec", IMMUTABLE_SPEC).help(HELP);
        }
    }
    let (before, after) = update.get_values("spec.nodeSelector");
    let new_labels = diff::index_by_key(after);
    let labels = before.entries().filter(|_| !after.is_open()).map(|label| {
        let path = FieldPath::from_dotted("spec.nodeSelector").with_key(label.key);
        diff::compare(path, *label, new_labels.get(label.key).copied().unwrap_or(Node::NULL), &[])
    });
    let comparisons: Vec<_> = labels.chain(compare_node_selector_terms(update)).collect();
    if let Some(change) = comparisons.into_iter().find_map(|comparison| update.resolve_comparison(comparison)) {
        let is_selector = change.path.keys().nth(1) == Some("nodeSelector");
        let field = if is_selector { "spec.nodeSelector" } else { NODE_SELECTOR_TERMS_PATH };
        update
            .reject_change(&change, field, Invalid("only additions are allowed (no mutations or deletions)"))
            .help(HELP);
    }
}

/// Compares each old node selector requirement with the new requirement at the same index.
fn compare_node_selector_terms<'a>(update: &Update<'a>) -> Vec<Comparison<'a>> {
    let (before, after) = update.get_values(NODE_SELECTOR_TERMS_PATH);
    if !before.is_null() && before.items().len() != after.items().len() {
        return vec![diff::compare(FieldPath::from_dotted(NODE_SELECTOR_TERMS_PATH), before, after, &[])];
    }
    let mut comparisons = Vec::new();
    for (term_index, (old, new)) in before.items().iter().zip(after.items()).enumerate() {
        for list_key in
            ["matchExpressions", "matchFields"].into_iter().filter(|list_key| !new.get(list_key).is_unknown())
        {
            comparisons.extend(old.get(list_key).items().iter().enumerate().map(|(index, requirement)| {
                let path = FieldPath::from_dotted(NODE_SELECTOR_TERMS_PATH)
                    .with_index(term_index)
                    .with_key(list_key)
                    .with_index(index);
                let new_requirement = new.get(list_key).items().get(index).copied().unwrap_or(Node::NULL);
                diff::compare(path, *requirement, new_requirement, &[])
            }));
        }
    }
    comparisons
}
