//! API server validation: `schema`, `invalid-value`, `removed-api` and `immutable-field`.

mod custom;
mod kinds;
mod non_object;
mod partial;
mod ratcheting;
mod recreate;

mod versions;

pub use non_object::check_non_object;

use crate::api::schema::builtin;
use crate::api::validation::schema::{InvalidNodes, SchemaValidator, ValidationMode};
use crate::api::validation::{create, update};
use crate::api::{KubernetesVersion, Object, cel, crd, validation};
use crate::diagnostics::{Rule, Violation, ViolationSink};
use crate::extract::ManifestRole;
use crate::index::IndexedObject;
use crate::rules::ObjectContext;
use crate::yaml::Arena;

pub const RULES: &[Rule] = &[Rule::Schema, Rule::InvalidValue, Rule::RemovedApi, Rule::ImmutableField];

/// Validates the object on a private sink, and reports the violations that hold for the way it is applied.
pub fn check_object(context: &ObjectContext, output: &mut ViolationSink) {
    let mut violations = collect_violations(context, output);
    if !violations.is_empty() {
        ratcheting::add_conditions(context, &mut violations);
        recreate::apply_recreate_policy(context, &mut violations);
        violations.into_iter().for_each(|violation| _ = output.push(violation));
    }
}

/// Returns the violations in the target Kubernetes versions, and appends the skipped checks to `output`.
fn collect_violations(context: &ObjectContext, output: &mut ViolationSink) -> Vec<Violation> {
    let validate = |version| {
        let mut sink = ViolationSink::default();
        validate_object(context, version, &mut sink);
        sink
    };
    let sink = validate(context.version.unwrap_or(KubernetesVersion::NEWEST));
    if sink.is_empty() {
        return Vec::new();
    }
    let mut violations = output.append_unchecked(sink);
    if context.version.is_none() {
        versions::add_conditions(&context.object, &mut violations, |version| validate(version).into_violations());
    }
    violations
}

fn validate_object(context: &ObjectContext, version: KubernetesVersion, violations: &mut ViolationSink) {
    let object = &context.object;
    let mode = if context.manifest.context.role.is_complete() { ValidationMode::Full } else { ValidationMode::Partial };
    let invalid_nodes = if let Some(kind) = builtin::find_served(object.api_version, object.kind, version) {
        kinds::report_deprecation(object, kind, version, violations);
        SchemaValidator::new(version, violations)
            .with_string_predicate(&|node| context.manifest.is_quoted_action(node))
            .validate_tree(&object.root, kind.schema(), mode)
    } else if let Some(unserved) = kinds::diagnose_unserved_api(object, version) {
        // A patch with an explicit target may have any `apiVersion` and `kind`.
        if context.manifest.context.role != ManifestRole::Patch {
            violations.push(unserved.violation);
        }
        // Still validate the fields that this API version shares with its replacement.
        let Some(kind) = unserved.replacement else { return };
        SchemaValidator::new(version, &mut ViolationSink::default()).validate_tree(&object.root, kind.schema(), mode)
    } else {
        custom::validate_resource(context, version, violations);
        SchemaValidator::new(version, violations).validate_metadata(&object.root, mode)
    };
    validate_values(context, &invalid_nodes, version, violations);
}

/// Runs the validation that the API server implements in Go, skipping `invalid_nodes`, which failed the schema.
fn validate_values(
    context: &ObjectContext,
    invalid_nodes: &InvalidNodes,
    version: KubernetesVersion,
    violations: &mut ViolationSink,
) {
    let arena = Arena::new();
    let root = if invalid_nodes.is_empty() {
        context.object.root
    } else {
        invalid_nodes.mask_invalid_nodes(&context.object.root, &arena)
    };
    let object = Object { root, ..context.object };
    if context.manifest.context.role.is_complete() {
        cel::check_admission(&object, violations);
        if crd::is_crd(&object) && object.version == "v1" {
            validation::crd::check_crd(&object, version, violations);
        }
        create::validate_object(&object, context.catalog.get_scope(object.group, object.kind), version, violations);
    } else if context.manifest.context.evidence.has_final_values() {
        let object = Object { root: partial::open_collections(&object.root, &arena), ..object };
        create::validate_object(&object, context.catalog.get_scope(object.group, object.kind), version, violations);
    }
    if let Some(old) = &context.base_object {
        let list_storage_classes = || {
            let classes = context.repository.get_objects("storage.k8s.io", "StorageClass");
            let summarize = |class: &IndexedObject| {
                update::StorageClass::new(&class.to_object()?, &class.file.path, class.name_span)
            };
            classes.objects().iter().filter_map(summarize).collect()
        };
        update::check_update(old, &object, version, &list_storage_classes, violations);
    }
}
