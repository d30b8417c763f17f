//! Finds pod scheduling constraints by their structure, in objects of any kind.

use super::nodes::{NodeSet, Taint};
use crate::api::selector::{self, all_true, any_true};
use crate::yaml::Node;

/// Returns whether the kubelet or the installer sets `label` on nodes, even if no manifest declares it.
fn is_well_known_label(label: &str) -> bool {
    let domain = label.split_once('/').map_or("", |(domain, _)| domain);
    let is_reserved = domain == "kubernetes.io" || domain.ends_with(".kubernetes.io");
    is_reserved && domain != "node-role.kubernetes.io"
}

/// A pod spec, or a part of a custom resource such as `nodePlacement`.
#[derive(Clone, Copy)]
pub struct PlacementSpec<'a> {
    node: Node<'a>,
    /// Whether `node` is inside Helm values, which are merged with chart defaults that are not available here.
    is_in_values: bool,
}

pub fn for_each_placement<'a>(node: &Node<'a>, is_in_values: bool, visit: &mut impl FnMut(PlacementSpec<'a>)) {
    let mut has_placement = false;
    for child in node.children().iter().filter(|child| !child.children().is_empty()) {
        match child.key {
            "tolerations" | "nodeSelector" | "affinity" if child.is_list() == (child.key == "tolerations") => {
                has_placement = true
            }
            // These subtrees are large and contain no scheduling constraints.
            "containers" | "initContainers" | "volumes" | "status" | "openAPIV3Schema" | "managedFields" => {}
            key => for_each_placement(child, is_in_values || key.starts_with("values"), visit),
        }
    }
    if has_placement {
        visit(PlacementSpec { node: *node, is_in_values });
    }
}

impl<'a> PlacementSpec<'a> {
    pub fn from_pod_spec(node: Node<'a>) -> Self {
        Self { node, is_in_values: false }
    }

    pub fn tolerations(&self) -> Node<'a> {
        self.node.get("tolerations")
    }

    /// Returns whether the selector is certainly passed to the scheduler. Other selectors choose nodes to configure.
    pub fn is_scheduled(&self) -> bool {
        const POD_LIKE: [&str; 6] = ["containers", "tolerations", "affinity", "resources", "replicas", "image"];
        let key = self.node.key;
        let is_pod_like = POD_LIKE.iter().any(|key| self.node.find_entry(key).is_some()) || key.contains("lacement");
        (is_pod_like || matches!(key, "config" | "infra" | "workloads")) && self.node.find_entry("nodeName").is_none()
    }

    /// Returns whether neither a RuntimeClass nor chart defaults can add tolerations.
    pub fn has_complete_tolerations(&self) -> bool {
        self.node.find_entry("runtimeClassName").is_none() && !(self.is_in_values && self.tolerations().is_null())
    }

    pub fn tolerates(&self, taint: &Taint) -> Option<bool> {
        let tolerations = self.tolerations();
        if tolerations.is_unknown() {
            None
        } else {
            any_true(tolerations.items().iter().map(|toleration| taint.is_tolerated_by(*toleration)))
        }
    }

    /// Returns the required labels and the match expressions. `nodeSelector` may be a label map or a label selector.
    fn split_node_selector(&self) -> (Node<'a>, &'a [Node<'a>]) {
        let selector = self.node.get("nodeSelector");
        match selector.entries().any(|entry| entry.is_map() || entry.is_list()) {
            true => (selector.get("matchLabels"), selector.get("matchExpressions").items()),
            false => (selector, &[]),
        }
    }

    /// Returns the required node affinity terms. A node must match at least one.
    fn affinity_terms(&self) -> &'a [Node<'a>] {
        self.node
            .get_path("affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms")
            .items()
    }

    /// Returns whether the node selector and the node affinity match `node_set`, or `None` if unknown.
    pub fn matches_nodes(&self, node_set: &NodeSet) -> Option<bool> {
        let get_label = |key: &str| node_set.labels.get(key).map(String::as_str);
        let is_undeclared = |key: &str| get_label(key).is_none() && is_well_known_label(key);
        let matches_expression = |expression: &Node| {
            let key = expression.get("key").as_str().filter(|key| !is_undeclared(key))?;
            selector::satisfies_requirement(*expression, get_label(key))
        };
        let (labels, expressions) = self.split_node_selector();
        let label_results = labels.entries().map(|required| match get_label(required.key) {
            None => (!is_undeclared(required.key)).then_some(false),
            Some(value) => Some(required.as_str_or_empty()? == value),
        });
        let matches_term = |term: &Node| all_true(term.get("matchExpressions").items().iter().map(matches_expression));
        let terms_result = if self.affinity_terms().is_empty() {
            Some(true)
        } else {
            any_true(self.affinity_terms().iter().map(matches_term))
        };
        all_true(label_results.chain(expressions.iter().map(matches_expression)).chain([terms_result]))
    }

    /// Returns the label and YAML node of the requirement that restricts the pods to a label matching `predicate`.
    pub fn find_label_requirement(&self, predicate: impl Fn(&str) -> bool) -> Option<(&'a str, Node<'a>)> {
        let get_required_label = |expression: &Node<'a>| {
            let key = expression.get("key");
            let is_positive = matches!(expression.get("operator").as_str()?, "In" | "Exists" | "Gt" | "Lt");
            key.as_str().filter(|label| is_positive && predicate(label)).map(|label| (label, key))
        };
        let (labels, expressions) = self.split_node_selector();
        let direct_match = labels.entries().find(|label| predicate(label.key)).map(|label| (label.key, *label));
        direct_match.or_else(|| expressions.iter().find_map(get_required_label)).or_else(|| {
            let requirements = self
                .affinity_terms()
                .iter()
                .map(|term| term.get("matchExpressions").items().iter().find_map(get_required_label));
            requirements.collect::<Option<Vec<_>>>()?.first().copied()
        })
    }

    /// Returns a requirement on a label that ordinary worker nodes do not have.
    pub fn find_dedicated_node_requirement(&self) -> Option<(&'a str, Node<'a>)> {
        self.find_label_requirement(|label| !is_well_known_label(label) && label != "node-role.kubernetes.io/worker")
    }

    /// Returns the YAML node at which to report a violation of the whole selector.
    pub fn find_selector_node(&self) -> Option<Node<'a>> {
        let requirement = self.find_dedicated_node_requirement().or_else(|| self.find_label_requirement(|_| true));
        requirement
            .map(|(_, node)| node)
            .or_else(|| self.affinity_terms().iter().chain(self.split_node_selector().1).next().copied())
    }
}
