//! `owner-scope`: an owner reference that the garbage collector cannot resolve.

use anyhow::Result;

use super::ClusterCheck;
use crate::api::{Scope, split_api_version};
use crate::deploy::classify::classify_file;
use crate::diagnostics::{Rule, ViolationSink, code, message, user_key};
use crate::index::{IndexedObject, Repository};
use crate::path;
use crate::rules::ObjectContext;
use crate::vfs::File;
use crate::yaml::Node;

pub const RULE: Rule = Rule::new("owner-scope");

pub const CLUSTER_DEPENDENT_NOTE: &str = "such a dependent is never collected; before Kubernetes 1.20, it was deleted";

struct OwnerScope;

pub fn create_check(_: Repository) -> Result<Box<dyn ClusterCheck>> {
    Ok(Box::new(OwnerScope))
}

impl ClusterCheck for OwnerScope {
    fn may_query_objects(&self, file: &File, _: Repository) -> bool {
        file.kind_summary.has_owner_references
    }

    fn check_object(&self, context: &ObjectContext, violations: &mut ViolationSink) {
        let (object, catalog) = (context.object, context.catalog);
        for reference in object.metadata().get("ownerReferences").items() {
            let (Some(api_version), Some(kind)) =
                (reference.get("apiVersion").as_str(), reference.get("kind").as_str())
            else {
                continue;
            };
            let (group, _) = split_api_version(api_version);
            match (catalog.get_scope(object.group, object.kind), catalog.get_scope(group, kind)) {
                (Some(Scope::Cluster), Some(Scope::Namespaced)) => {
                    report_cluster_dependent(context, *reference, group, kind, violations)
                }
                (Some(Scope::Namespaced), Some(Scope::Namespaced)) if context.manifest.context.role.is_complete() => {
                    check_namespace(context, *reference, group, kind, violations);
                }
                (Some(Scope::Cluster), None) => {
                    violations.skip_check(
                        reference,
                        message!("no CRD defines the scope of the owner kind {}", user_key(kind)),
                    );
                }
                _ => {}
            }
        }
    }
}

fn report_cluster_dependent(
    context: &ObjectContext,
    reference: Node,
    group: &str,
    kind: &str,
    violations: &mut ViolationSink,
) {
    let message = message!(
        "the garbage collector cannot resolve the namespaced {} in the `ownerReferences` of a cluster-scoped {}",
        code(kind),
        code(context.object.kind)
    );
    let violation = violations.report(RULE, reference, message).note(CLUSTER_DEPENDENT_NOTE);
    violation.help("remove the reference, and delete this object in a finalizer of the owner");
    for (group, kind) in [(group, kind), (context.object.group, context.object.kind)] {
        context.catalog.crds.find_definitions(Some(group), kind, false).iter().for_each(|crd| crd.relate_to(violation));
    }
}

/// An owner reference has no namespace, so the garbage collector searches only the dependent's namespace.
fn check_namespace(
    context: &ObjectContext,
    reference: Node,
    group: &str,
    kind: &str,
    violations: &mut ViolationSink,
) -> Option<()> {
    let (namespace, name) = (context.object.namespace().as_str()?, reference.get("name").as_str()?);
    let is_candidate = |owner: &&IndexedObject| {
        path::find_cluster_directory(&owner.file.path) == path::find_cluster_directory(context.path)
            && owner.metadata().get("uid").as_str().is_none_or(|uid| Some(uid) == reference.get("uid").as_str())
    };
    // The namespace of an incomplete manifest is assigned at deploy time.
    let is_in_other_namespace = |owner: &IndexedObject| {
        classify_file(context.build_graph, &owner.file).role().is_complete()
            && owner.namespace().as_str().is_some_and(|owner_namespace| owner_namespace != namespace)
    };
    let owners = context.repository.get_objects(group, kind);
    let mut candidates = owners.iter_by_name(name).filter(is_candidate);
    let owner = candidates.clone().next().filter(|_| candidates.all(is_in_other_namespace))?;
    let message = message!(
        "the garbage collector deletes this object: the owner {} in `ownerReferences` is in the namespace {}, not in {}",
        user_key(name),
        user_key(owner.namespace()),
        user_key(namespace)
    );
    let violation = violations.report(RULE, reference, message);
    owner.relate_to(
        violation.help("move the object into its owner's namespace, or remove the reference"),
        "the owner is defined here",
    );
    Some(())
}
