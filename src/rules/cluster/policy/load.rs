//! Loads the applicable policies: those listed in the configuration, and those with a binding in the repository.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::Policy;

use crate::api::schema::builtin;
use crate::api::validation::create;
use crate::api::validation::schema::{SchemaValidator, ValidationMode};
use crate::api::{KubernetesVersion, Object, cel};
use crate::diagnostics::{Finding, ViolationSink};
use crate::index::{IndexedObject, Repository};
use crate::path;
use crate::rules::referenced_file::ReferencedFile;
use crate::vfs::File;
use crate::yaml::{Node, OwnedNode};

pub const GROUP: &str = "admissionregistration.k8s.io";
const POLICY: &str = "ValidatingAdmissionPolicy";
const BINDING: &str = "ValidatingAdmissionPolicyBinding";

/// Loads all objects from the paths under `policies:`, including bindings and parameter objects.
pub fn load_configured_objects(repository: Repository) -> Result<Vec<IndexedObject>> {
    let mut objects = Vec::new();
    for entry in &repository.config.policies {
        let files = path::join("", entry).map(|path| repository.files.scan_yaml_under(&path)).unwrap_or_default();
        ensure!(
            !files.is_empty(),
            "policies: {entry} is neither a YAML file in the repository nor a directory of YAML files"
        );
        let start_index = objects.len();
        for file in files {
            objects.extend(load_objects(file)?);
        }
        let is_policy = |indexed: &IndexedObject| has_kind(indexed, POLICY) || has_kind(indexed, BINDING);
        ensure!(objects[start_index..].iter().any(is_policy), "policies: {entry} contains no {POLICY}");
    }
    Ok(objects)
}

pub fn collect_policies(repository: Repository, configured: &[IndexedObject]) -> Vec<Policy> {
    let configured_of_kind = |kind| configured.iter().filter(move |indexed| has_kind(indexed, kind)).cloned();
    let is_deployed = |indexed: &&IndexedObject| {
        !repository.files.is_superseded_version(&indexed.file.path)
            && configured.iter().all(|other| other.file.path != indexed.file.path)
    };
    let deployed_of_kind = |kind| {
        repository
            .get_objects(GROUP, kind)
            .objects()
            .iter()
            .filter(is_deployed)
            .cloned()
            .collect::<Vec<_>>()
            .into_iter()
    };
    let bindings: Vec<_> = configured_of_kind(BINDING).chain(deployed_of_kind(BINDING)).collect();
    let find_bindings = |policy: &IndexedObject| {
        let name = policy.name().as_text();
        let is_bound = |binding: &&IndexedObject| {
            name.is_some_and(|name| binding.spec().get("policyName").as_text() == Some(name))
                && binding.may_share_cluster(&policy.file.path)
        };
        bindings.iter().filter(is_bound).cloned().collect::<Vec<_>>()
    };
    let mut policies: Vec<_> =
        configured_of_kind(POLICY).map(|indexed| Policy::new(find_bindings(&indexed), indexed, true)).collect();
    if !bindings.is_empty() {
        let discovered = deployed_of_kind(POLICY).map(|indexed| Policy::new(find_bindings(&indexed), indexed, false));
        // A policy without resource rules is a patch.
        let discovered = discovered.filter(|policy| !policy.bindings.is_empty() && !policy.resource_rules().is_empty());
        let discovered: Vec<_> =
            discovered.filter(|policy| policies.iter().all(|existing| existing.rule != policy.rule)).collect();
        policies.extend(discovered);
    }
    policies
}

fn has_kind(indexed: &IndexedObject, kind: &str) -> bool {
    indexed.to_object().is_some_and(|object| object.is_kind(GROUP, kind))
}

fn load_objects(file: Arc<File>) -> Result<Vec<IndexedObject>> {
    let referenced = ReferencedFile::load(file)?;
    let is_list = |root: &Node| root.get("kind").as_str().is_some_and(|kind| kind.ends_with("List"));
    let roots = referenced
        .roots
        .iter()
        .map(OwnedNode::node)
        .flat_map(|root| if is_list(&root) { root.get("items").items().to_vec() } else { vec![root] });
    let mut objects = Vec::new();
    for root in roots {
        let (object, kind) = (Object::from_node(root), root.get("kind"));
        if kind
            .as_str()
            .is_some_and(|kind| strsim::levenshtein(kind, POLICY).min(strsim::levenshtein(kind, BINDING)) < 3)
        {
            let resolved = object
                .filter(|object| object.group == GROUP)
                .and_then(|object| Some((object, builtin::find_in_group(GROUP, object.kind)?)));
            let Some((object, builtin_kind)) = resolved else {
                return Err(
                    referenced.error_at(kind, format!("this must be a {POLICY} or a {BINDING} of `{GROUP}/v1`"))
                );
            };
            validate_policy_object(&referenced, &object, builtin_kind)?;
        }
        objects
            .extend(object.map(|object| IndexedObject::new(&referenced.file, &object, object.name().primary_span())));
    }
    Ok(objects)
}

/// Fails if the API server would reject `object`, since such a policy is never enforced.
fn validate_policy_object(referenced: &ReferencedFile, object: &Object, kind: &builtin::Kind) -> Result<()> {
    let mut violations = ViolationSink::default();
    SchemaValidator::new(KubernetesVersion::NEWEST, &mut violations).validate_tree(
        &object.root,
        kind.schema(),
        ValidationMode::Full,
    );
    cel::check_admission(object, &mut violations);
    create::validate_object(object, Some(kind.scope), KubernetesVersion::NEWEST, &mut violations);
    let Some(violation) = violations.into_violations().into_iter().find(|violation| violation.is_certain()) else {
        return Ok(());
    };
    let field = Finding::format_field(&object.root, &violation).map(|field| field + ": ").unwrap_or_default();
    let help = violation.help.map(|help| format!("; {help}")).unwrap_or_default();
    Err(referenced.error_at(violation.span, format!("{field}{}{help}", violation.message)))
}
