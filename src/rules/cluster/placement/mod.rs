//! Pod scheduling constraints: `toleration-mismatch`, `missing-toleration` and `unschedulable`.

mod near_miss;
mod node_selection;
mod nodes;
mod spec;
mod startup;
mod tolerations;

use anyhow::Result;

use super::ClusterCheck;
use crate::deploy::helm::parse_values_string;
use crate::diagnostics::{Condition, Rule, ViolationSink};
use crate::extract::ManifestRole;
use crate::index::{IndexedObject, Repository};
use crate::packs::KnownTaint;
use crate::path;
use crate::rules::ObjectContext;
use crate::vfs::File;
use crate::yaml::{Arena, Node};
use nodes::NodeSet;
use spec::PlacementSpec;

pub const TOLERATION_MISMATCH: Rule = Rule::new("toleration-mismatch");
const MISSING_TOLERATION: Rule = Rule::new("missing-toleration");
const UNSCHEDULABLE: Rule = Rule::new("unschedulable");
pub const RULES: &[Rule] = &[TOLERATION_MISMATCH, MISSING_TOLERATION, UNSCHEDULABLE];

struct Placement;

/// The known nodes of an object's target cluster.
struct Cluster<'c> {
    repository: Repository<'c>,
    name: &'c str,
    /// The node sets from the configuration. If non-empty, the list is exhaustive.
    configured: Vec<NodeSet>,
    /// The node sets of all clusters in the repository.
    repository_nodes: &'c [NodeSet],
}

pub fn create_check(_: Repository) -> Result<Box<dyn ClusterCheck>> {
    Ok(Box::new(Placement))
}

pub fn check_object(context: &ObjectContext, violations: &mut ViolationSink) {
    Placement.check_object(context, violations);
}

impl ClusterCheck for Placement {
    fn may_query_objects(&self, file: &File, repository: Repository) -> bool {
        file.mentions_any_kind() && !NodeSet::query_all(repository).is_empty()
    }

    fn check_object(&self, context: &ObjectContext, violations: &mut ViolationSink) {
        let (repository, role) = (context.repository, context.manifest.context.role);
        let checks_selector = role.is_complete() && role != ManifestRole::StaticPod;
        let mut reported_keys = Vec::new();
        let mut check = |placement: PlacementSpec| {
            reported_keys.extend(check_placement(
                placement,
                context.path,
                repository,
                role.is_complete(),
                &|| checks_selector,
                violations,
            ));
        };
        spec::for_each_placement(&context.object.root, false, &mut check);
        // k3s and Argo CD take Helm values as a string.
        for field in ["valuesContent", "source.helm.values"] {
            let values = context.object.spec().get_path(field);
            if values.as_text().is_some()
                && let arena = Arena::new()
                && let Some(values) = parse_values_string(values, context.manifest.source.text(), &arena)
            {
                spec::for_each_placement(&values, true, &mut check);
            }
        }
        if role.is_complete() {
            startup::check_startup_taints(&context.object, &reported_keys, violations);
        }
    }
}

/// Checks the Helm `values` in the file at `path`.
pub fn check_values(
    values: Node,
    path: &str,
    repository: Repository,
    may_add_tolerations: &dyn Fn() -> bool,
    violations: &mut ViolationSink,
) {
    let mut found = ViolationSink::default();
    spec::for_each_placement(&values, true, &mut |placement| {
        check_placement(placement, path, repository, true, &|| !may_add_tolerations(), &mut found);
    });
    for violation in violations.append_unchecked(found) {
        let is_about_selector = violation.rule != TOLERATION_MISMATCH;
        violations.push(violation).condition(is_about_selector.then(|| {
            Condition::assume("this assumes that the chart renders these values, and that nothing overrides them")
        }));
    }
}

/// Returns the intended taint key of each reported toleration.
fn check_placement(
    placement: PlacementSpec,
    path: &str,
    repository: Repository,
    is_complete: bool,
    checks_selector: &dyn Fn() -> bool,
    violations: &mut ViolationSink,
) -> Vec<String> {
    let configured = repository.config.resolve_nodes(path);
    if configured.is_empty()
        && placement.tolerations().items().is_empty()
        && placement.find_dedicated_node_requirement().is_none()
    {
        return Vec::new();
    }
    let cluster = Cluster {
        repository,
        name: path::find_cluster_directory(path),
        configured: configured.iter().map(NodeSet::from_config).collect(),
        repository_nodes: &NodeSet::query_all(repository),
    };
    let reported_keys = tolerations::check_tolerations(placement, &cluster, is_complete, violations);
    if placement.is_scheduled() && checks_selector() {
        node_selection::check_node_selection(placement, &cluster, &reported_keys, violations);
    }
    reported_keys.into_iter().map(str::to_owned).collect()
}

impl Cluster<'_> {
    fn iter_node_sets(&self) -> impl Iterator<Item = &NodeSet> {
        let is_in_cluster = |object: &IndexedObject| path::find_cluster_directory(&object.file.path) == self.name;
        self.configured.iter().chain(
            self.repository_nodes.iter().filter(move |node_set| node_set.source.as_ref().is_some_and(is_in_cluster)),
        )
    }

    /// Searches all clusters for the taint `key`, because a shared manifest may tolerate the taints of any of them.
    fn has_taint_key(&self, key: &str) -> bool {
        self.configured
            .iter()
            .chain(self.repository_nodes)
            .any(|node_set| node_set.taint_keys.iter().any(|taint_key| taint_key == key))
    }

    fn iter_platform_taints(&self) -> impl Iterator<Item = &'static KnownTaint> {
        self.repository.iter_active_profiles().filter(|pack| !pack.always).flat_map(|pack| &pack.taints)
    }
}
