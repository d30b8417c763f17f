//! Handles updates that the API server rejects but that a deployer avoids by recreating the object.

use crate::api::Object;
use crate::config::Config;
use crate::deploy::Deployer;
use crate::deploy::deployer::{FLUX_FORCE, Tool, has_flux_force_marker};
use crate::diagnostics::{Condition, Message, Rule, Violation, message};
use crate::extract::Applier;
use crate::rules::object::chart_options;
use crate::rules::{ObjectContext, ObjectDeployer};
use crate::text::placeholder;

const ARGO_SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";

/// Drops the `immutable-field` violations if the object is recreated or never updated. Otherwise, adds help on how to
/// recreate it with the tool that deploys it.
pub fn apply_recreate_policy(context: &ObjectContext, violations: &mut Vec<Violation>) {
    let is_rejected_update = |violation: &Violation| violation.rule == Rule::ImmutableField;
    if !violations.iter().any(is_rejected_update) {
        return;
    }
    let (object, applier, deployers) = (&context.object, context.manifest.context.applier, (context.find_deployers)());
    let updating_deployer = deployers.iter().find_map(|ObjectDeployer { deployer, is_redirected }| {
        let is_forced = deployer.is_force_enabled() || is_forced_by_combined_options(object, deployer);
        (!is_forced && !is_redirected).then_some(deployer)
    });
    let is_always_created = is_never_updated(object)
        || has_per_release_name(object)
        || is_configured_as_recreated(object, context.repository.config);
    if is_always_created || (updating_deployer.is_none() && !deployers.is_empty()) {
        return violations.retain(|violation| !is_rejected_update(violation));
    }
    let may_be_replaced = applier == Applier::Program && (object.is_kind("batch", "Job") || object.is_kind("", "Pod"));
    let replacement = may_be_replaced
        .then(|| Condition::assume("the program that applies this may delete the previous object first"));
    let new_option = chart_options::find_new_option_condition(context);
    for violation in violations.iter_mut().filter(|violation| is_rejected_update(violation)) {
        let recreate_help = format_recreate_help(object, applier, updating_deployer.map(|deployer| deployer.tool));
        let help = match violation.help.take() {
            Some(field_help) => message!("{}; {}", field_help, recreate_help),
            None => recreate_help,
        };
        violation.help(help).condition(replacement.clone()).condition(new_option.clone());
        if let Some(deployer) = updating_deployer {
            violation.related(
                &deployer.file.path,
                deployer.path().primary_span(),
                "this deployer updates the object in place",
            );
        }
    }
}

fn is_never_updated(object: &Object) -> bool {
    let has_annotation = |key, expected: &str| {
        object.get_annotation(key).as_str().is_some_and(|value| value.eq_ignore_ascii_case(expected))
    };
    let is_hook = ["helm.sh/hook", "argocd.argoproj.io/hook"].iter().any(|key| !object.get_annotation(key).is_null());
    let is_create_only = object
        .metadata()
        .get("annotations")
        .entries()
        .any(|entry| entry.key.ends_with("/create-only") && entry.as_str() != Some("false"));
    let is_skipped_by_flux = has_annotation("kustomize.toolkit.fluxcd.io/ssa", "IfNotPresent")
        || has_annotation("kustomize.toolkit.fluxcd.io/ssa", "Ignore");
    let is_forced_by_argo = has_sync_option(object, "Force=true") && has_sync_option(object, "Replace=true");
    is_hook || is_create_only || is_skipped_by_flux || has_flux_force_marker(object.metadata()) || is_forced_by_argo
}

/// Returns true if the name of `object` contains a value that changes with each release. Rendering the chart gives
/// a more precise result.
fn has_per_release_name(object: &Object) -> bool {
    const SUFFIXES: [&str; 7] = ["revision", "version", "tag", "hash", "sum", "uuidv4", "volatile"];
    let is_volatile = |word: &str| {
        word == "now"
            || word.starts_with("rand")
            || SUFFIXES.iter().any(|suffix| word.to_ascii_lowercase().ends_with(suffix))
    };
    placeholder::iter_words(object.name().as_text().unwrap_or_default()).any(is_volatile)
}

/// Returns true if `Force` and `Replace` are both set. Argo CD reads each from the object or from its Application.
fn is_forced_by_combined_options(object: &Object, deployer: &Deployer) -> bool {
    ["Force=true", "Replace=true"]
        .iter()
        .all(|option| has_sync_option(object, option) || deployer.has_sync_option(option))
}

fn has_sync_option(object: &Object, option: &str) -> bool {
    object
        .get_annotation(ARGO_SYNC_OPTIONS)
        .as_text()
        .is_some_and(|options| options.split(',').any(|entry| entry.trim() == option))
}

fn is_configured_as_recreated(object: &Object, config: &Config) -> bool {
    let matches_filter =
        |expected: &Option<String>, actual: Option<&str>| expected.is_none() || expected.as_deref() == actual;
    config.recreated.iter().any(|entry| {
        entry.kind == object.kind
            && matches_filter(&entry.api_group, Some(object.group))
            && matches_filter(&entry.namespace, object.namespace().as_str())
            && matches_filter(&entry.name, object.name().as_str())
    })
}

fn format_recreate_help(object: &Object, applier: Applier, tool: Option<Tool>) -> Message {
    let stores_data = matches!(object.kind, "PersistentVolumeClaim" | "PersistentVolume" | "CustomResourceDefinition");
    match (tool, applier) {
        _ if stores_data => "deleting it to create it again loses its data".into(),
        (Some(Tool::Flux), _) => message!("to have Flux recreate it, annotate it `{}: enabled`", FLUX_FORCE),
        (Some(Tool::Argo), _) => {
            message!("to have Argo CD recreate it, annotate it `{}: Force=true,Replace=true`", ARGO_SYNC_OPTIONS)
        }
        (Some(Tool::FluxHelm), _) | (_, Applier::Helm) => {
            "Helm recreates nothing, so rename it, or delete it before the upgrade".into()
        }
        (_, Applier::Program) => {
            "if its operator deletes and creates it again, list it under `recreated:` in .kubevet.yaml".into()
        }
        (_, Applier::Deployer) => "to recreate it, rename it, or use `kubectl replace --force`".into(),
    }
}
