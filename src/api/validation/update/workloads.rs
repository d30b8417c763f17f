//! Update validation for Deployments, DaemonSets, ReplicaSets, StatefulSets and Jobs.

use super::Rejection::{Forbidden, Immutable, Invalid};
use super::{RESTORE_HELP, Update};
use crate::api::diff::Change;
use crate::api::schema::builtin::FeatureGate;
use crate::api::{KubernetesVersion, selector};
use crate::diagnostics::Condition;
use crate::yaml::{FieldPath, Node};

const NEW_JOB_HELP: &str = "give the Job a new name, so that it runs as a new Job";

const SELECTOR_HELP: &str = "restore the old selector, and put labels that change only in the pod template";

pub fn check_selector(update: &mut Update) {
    update.require_immutable("spec.selector", SELECTOR_HELP);
}

pub fn check_deployment(update: &mut Update) {
    check_selector(update);
    check_strategy(update, "spec.strategy", "spec.strategy.type");
}

/// Checks that a selector defaulted from the old template labels, which persists, matches the new labels.
pub fn check_replication_controller(update: &mut Update) {
    const LABELS_PATH: &str = "spec.template.metadata.labels";
    if [update.base, update.head].iter().all(|object| object.spec().get("selector").is_null())
        && update.is_modified(LABELS_PATH)
        && selector::matches_labels(update.get_before("spec.selector"), update.get_after(LABELS_PATH)) == Some(false)
        && let Some(change) = update.find_change(LABELS_PATH)
    {
        update
            .reject_change(&change, LABELS_PATH, Invalid("`selector` does not match template `labels`"))
            .note("the stored selector was defaulted from the old labels")
            .help("set `spec.selector` explicitly");
    }
}

pub fn check_stateful_set(update: &mut Update) {
    let mut immutable_fields = vec![
        ("spec.selector", SELECTOR_HELP),
        ("spec.serviceName", RESTORE_HELP),
        ("spec.podManagementPolicy", RESTORE_HELP),
        ("spec.volumeClaimTemplates", "restore the template, and edit the existing claims directly"),
    ];
    if update.version < KubernetesVersion(33) {
        immutable_fields.push(("spec.revisionHistoryLimit", RESTORE_HELP));
    }
    for (field, help) in immutable_fields {
        if let Some(change) = update.find_modification(field) {
            let rejection = Forbidden("updates to statefulset spec for this field are forbidden");
            update.reject_change(&change, "spec", rejection).help(help);
        }
    }
    check_strategy(update, "spec.updateStrategy", "spec.updateStrategy.type");
}

/// Checks for a change of `type_field` that conflicts with the defaulted `rollingUpdate` in the live object.
fn check_strategy<'a>(update: &mut Update<'a>, field: &'a str, type_field: &'a str) {
    let has_stale_rolling_update = update.is_modified(field)
        && matches!(update.head.root.get_path(type_field).as_str(), Some("Recreate" | "OnDelete"))
        && update.get_before(field).get("rollingUpdate").is_set()
        && update.head.root.get_path(field).get("rollingUpdate").is_null();
    let is_nulled = update.head.root.get_path(field).find_entry("rollingUpdate").is_some();
    let was_explicit = !update.has_live_state() && !update.base.root.get_path(field).get("rollingUpdate").is_null();
    let Some(change) = (has_stale_rolling_update && !was_explicit).then(|| update.find_change(type_field)).flatten()
    else {
        return;
    };
    let is_deployment = update.head.kind == "Deployment";
    let rejection = if is_deployment {
        Forbidden("may not be specified when strategy `type` is `Recreate`")
    } else {
        Invalid("only allowed for updateStrategy `RollingUpdate`")
    };
    // A Deployment's strategy uses `retainKeys`, so client-side apply drops the keys that the manifest omits.
    let condition = (is_nulled || is_deployment || update.has_live_state())
        .then(|| Condition::assume("this assumes that the manifest is applied server-side"));
    update
        .reject_change(&change, &format!("{field}.rollingUpdate"), rejection)
        .condition(condition)
        .note("the defaulted `rollingUpdate` remains in the stored object")
        .help("set `rollingUpdate` explicitly in one change, then remove it and change `type` in the next");
}

pub fn check_job(update: &mut Update) {
    if !update.is_modified("spec") {
        return;
    }
    const IMMUTABLE_FIELDS: &[&str] = &[
        "spec.selector",
        "spec.completionMode",
        "spec.managedBy",
        "spec.podFailurePolicy",
        "spec.backoffLimitPerIndex",
        "spec.successPolicy",
    ];
    IMMUTABLE_FIELDS.iter().for_each(|field| update.require_immutable(field, NEW_JOB_HELP));
    check_completions(update);
    check_job_template(update);
}

fn check_completions(update: &mut Update) {
    let Some(change) = update.find_change("spec.completions") else { return };
    let (mode, parallelism) = (update.get_after("spec.completionMode"), update.get_after("spec.parallelism"));
    if mode.as_str() == Some("NonIndexed") {
        update.reject_change(&change, "spec.completions", Immutable).help(NEW_JOB_HELP);
    } else if parallelism.is_set() && !change.after.is_unknown() && parallelism.as_int() != change.after.as_int() {
        let rejection = Invalid("can only be modified in tandem with spec.parallelism");
        update.reject_change(&change, "spec.completions", rejection).help("set `parallelism` to the same value");
    }
}

fn check_job_template(update: &mut Update) {
    /// The scheduling fields, which are mutable on a Job that has never run.
    const PLACEMENT_FIELDS: &[&str] = &[
        "metadata.annotations",
        "metadata.labels",
        "spec.affinity",
        "spec.nodeSelector",
        "spec.schedulingGates",
        "spec.tolerations",
    ];
    const RESOURCE_FIELDS: &[&str] = &["spec.containers.resources", "spec.initContainers.resources"];
    let suspend = update.get_before("spec.suspend");
    let mut mutable_fields = Vec::new();
    if suspend.as_bool() != Some(false) {
        mutable_fields.extend(PLACEMENT_FIELDS);
        mutable_fields.extend(RESOURCE_FIELDS);
        update.require_immutable("spec.template.spec.affinity.podAffinity", NEW_JOB_HELP);
        update.require_immutable("spec.template.spec.affinity.podAntiAffinity", NEW_JOB_HELP);
    }
    if let Some(change) = update.find_change_except("spec.template", &mutable_fields) {
        update.reject_change(&change, "spec.template", Immutable).help(NEW_JOB_HELP);
    } else if let Some(change) = find_generated_label_removal(update) {
        update
            .reject_change(&change, "spec.template", Immutable)
            .note("removing the map also removes the labels that the API server generated")
            .help("keep the map, even if it is empty");
    } else if !mutable_fields.is_empty() {
        update.require_immutable_without_gate(
            "spec.template",
            PLACEMENT_FIELDS,
            FeatureGate::MutablePodResourcesForSuspendedJobs,
            NEW_JOB_HELP,
        );
    }
}

/// Finds a removed map that contains the generated labels. Removing a map deletes all of its live entries.
fn find_generated_label_removal<'a>(update: &Update<'a>) -> Option<Change<'a>> {
    let maps = [
        ("spec.template.metadata", "spec.template", "metadata"),
        ("spec.template.metadata.labels", "spec.template.metadata", "labels"),
    ];
    let has_generated_labels =
        !update.has_live_state() && update.get_before("spec.manualSelector").as_bool() == Some(false);
    maps.into_iter().filter(|_| has_generated_labels).find_map(|(field, parent, key)| {
        let (before, parent) = (update.base.root.get_path(field), update.head.root.get_path(parent));
        let is_dropped = before.is_map() && parent.is_map() && !parent.is_open() && parent.find_entry(key).is_none();
        is_dropped.then(|| Change::new(FieldPath::from_dotted(field), before, Node::NULL))
    })
}
