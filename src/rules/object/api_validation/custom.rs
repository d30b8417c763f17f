//! Validates a custom resource against its CRD or, if there is none, against a pack's fallback schema.

use rustc_hash::FxHashSet;

use super::kinds::is_prerelease;
use crate::api::schema::{FallbackSchema, Schema};
use crate::api::validation::schema::{SchemaValidator, ValidationMode};
use crate::api::{KubernetesVersion, Object};
use crate::diagnostics::{
    Condition, ErrorType, Message, Rule, Violation, ViolationSink, code, message, user_key, user_value,
};
use crate::extract::ManifestRole;
use crate::extract::go::references;
use crate::index::Repository;
use crate::index::crd::{Candidates, CrdResolution, Definition, Version};
use crate::rules::ObjectContext;
use crate::vfs::Language;
use crate::yaml::{Node, Value};

const OTHER_RELEASE_REASON: &str = "the cluster may have another release or channel of the CRD";

/// Validates everything except `metadata`, which has the same schema for every kind.
pub fn validate_resource(context: &ObjectContext, kubernetes_version: KubernetesVersion, output: &mut ViolationSink) {
    let object = &context.object;
    match context.catalog.crds.resolve_crd(object, context.path) {
        CrdResolution::Served(candidates) => {
            validate_against_candidates(context, candidates, kubernetes_version, output)
        }
        CrdResolution::Unserved(crd)
            if !context.build_graph.is_crd_patched(&crd.file, context.repository.files)
                && !may_be_other_release(context, crd) =>
        {
            report_unserved_version(context, crd, output)
        }
        CrdResolution::Unserved(crd) | CrdResolution::Indeterminate(crd) => {
            report_skipped(context, crd, message!("is not known to serve {}", user_key(object.version)), output);
        }
        CrdResolution::Undefined if let Some(fallback) = FallbackSchema::find_for_object(object) => {
            let sink = validate_schema(context, context.stored_object(), fallback.schema(), kubernetes_version);
            for violation in output.append_unchecked(sink) {
                output.push(violation).condition(Condition::FallbackSchema(&fallback.family.source));
            }
        }
        CrdResolution::Undefined => {
            let reason =
                message!("no CRD in the repository defines {} of {}", user_key(object.kind), user_key(object.group));
            output.skip_check(object.root.get("kind"), reason).missing_crd =
                Some((object.group.into(), object.kind.into()));
        }
    }
}

/// The installed CRD may be any of `candidates`, so only the violations common to all of them are reported.
fn validate_against_candidates(
    context: &ObjectContext,
    candidates: Candidates,
    kubernetes_version: KubernetesVersion,
    output: &mut ViolationSink,
) {
    let get_key = |violation: &Violation| (violation.span, violation.missing_field.clone(), violation.is_certain());
    let (mut unchecked, mut common) = (ViolationSink::default(), Vec::new());
    for (index, (crd, version)) in candidates.enumerate() {
        let sink = match validate_against_crd(context, crd, version, kubernetes_version) {
            Ok(sink) => sink,
            Err(skip_reason) => return report_skipped(context, crd, skip_reason.into(), output),
        };
        if index == 0 {
            common = unchecked.append_unchecked(sink);
        } else {
            let keys: FxHashSet<_> = sink.violations().iter().map(get_key).collect();
            common.retain(|violation| keys.contains(&get_key(violation)));
        }
        if common.is_empty() {
            break;
        }
        common.iter_mut().for_each(|violation| crd.relate_to(violation));
        let may_be_added = |violation: &Violation| {
            !violation.is_typo
                && matches!(violation.message.error_type(), Some(ErrorType::UnknownField | ErrorType::Unsupported))
        };
        if common.iter().any(may_be_added) && may_be_other_release(context, crd) {
            for violation in common.extract_if(.., |violation| may_be_added(violation)) {
                unchecked.skip_check(violation.span, OTHER_RELEASE_REASON);
            }
        }
    }
    output.append(unchecked);
    common.into_iter().for_each(|violation| _ = output.push(violation));
}

/// Returns `Err` with the reason if `crd` cannot be used for validation.
fn validate_against_crd(
    context: &ObjectContext,
    crd: &Definition,
    version: &Version,
    kubernetes_version: KubernetesVersion,
) -> Result<ViolationSink, &'static str> {
    if context.build_graph.is_crd_patched(&crd.file, context.repository.files) {
        return Err("is patched by a kustomization");
    }
    let object = &context.object;
    let stored = context.stored_object().filter(|old| old.version == object.version || !crd.converts_by_webhook);
    let mut violations = validate_schema(context, stored, version.schema()?, kubernetes_version);
    if !violations.violations().is_empty() {
        version.check_cel_syntax()?;
    }
    if version.is_deprecated {
        let message = message!("{} in {} is deprecated by its CRD", code(&crd.kind), user_value(object.api_version));
        violations
            .report(Rule::RemovedApi, object.root.get("apiVersion"), message)
            .condition(Condition::assume("the API server serves this version until the CRD removes it"))
            .help(format_version_help(crd));
    }
    Ok(violations)
}

fn validate_schema(
    context: &ObjectContext,
    stored: Option<Object>,
    schema: &Schema,
    kubernetes_version: KubernetesVersion,
) -> ViolationSink {
    let (mut root, mut violations) = (context.object.root, ViolationSink::default());
    if FallbackSchema::find_for_object(&context.object).is_some_and(|fallback| fallback.family.completed) {
        root.value = Value::Map { entries: root.all_entries(), open: true };
    }
    let is_string = |node: &Node| context.manifest.is_quoted_action(node);
    let validator = SchemaValidator::new(kubernetes_version, &mut violations).with_string_predicate(&is_string);
    if context.manifest.context.role.is_complete() {
        validator.validate_resource(&root, stored.map(|old| old.root).as_ref(), schema);
    } else {
        validator.validate_tree(&root, schema, ValidationMode::Partial);
    }
    violations
}

fn report_skipped(context: &ObjectContext, crd: &Definition, skip_reason: Message, output: &mut ViolationSink) {
    let reason = message!("the CRD of {} in {} {}", code(&crd.kind), code(&crd.file.path), skip_reason);
    output.skip_check(context.object.root.get("kind"), reason).skips_schema = true;
}

fn report_unserved_version(context: &ObjectContext, crd: &Definition, output: &mut ViolationSink) {
    let object = &context.object;
    // A patch with an explicit target may have any `apiVersion` and `kind`.
    if context.manifest.context.role != ManifestRole::Patch {
        let is_retired = crd.find_version(object.version).is_some() || is_prerelease(object.version);
        let rule = if is_retired { Rule::RemovedApi } else { Rule::Schema };
        let api_version = object.root.get("apiVersion");
        let message = message!(
            "no matches for kind {} in version {}: its CRD does not serve that version",
            code(&crd.kind),
            api_version
        );
        let violation = output.report(rule, api_version, message).help(format_version_help(crd));
        crd.relate_to(violation);
    }
}

/// Returns true if the object may be applied to a cluster that has another release or channel of `crd`.
fn may_be_other_release(context: &ObjectContext, crd: &Definition) -> bool {
    let Repository { files, config } = context.repository;
    let Some(file) = files.get(context.path).filter(|_| !config.is_under_crds(&crd.file.path)) else { return false };
    let installs_release =
        || file.language == Some(Language::Shell) && file.text().is_ok_and(|text| text.contains("/releases/download/"));
    // A program that defines APIs of its own keeps a copy of another project's CRD for its tests.
    let is_copy = || {
        let groups = references::collect_declared_groups(files);
        !groups.is_empty() && !groups.contains(&crd.group)
    };
    let is_pinned = || context.build_graph.is_deployed(&crd.file) || files.is_in_lazy_directory(&crd.file.path);
    installs_release() || (!is_pinned() && is_copy())
}

fn format_version_help(crd: &Definition) -> Message {
    let current = crd.versions.iter().filter(|version| version.is_served && !version.is_deprecated);
    match current.max_by_key(|version| (!is_prerelease(&version.name), &version.name)) {
        Some(best) => message!("use {}", code(format_args!("{}/{}", crd.group, best.name))),
        None => message!("see the versions in {}", code(&crd.file.path)),
    }
}
