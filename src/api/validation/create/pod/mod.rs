//! Validation of Pods and pod templates.

pub mod annotations;
mod container;
mod env;
mod mounts;
mod network;
mod projections;
pub mod resources;
pub mod scheduling;
mod security;
mod volumes;

use super::constraint::*;
use super::metadata::{LABELS, LABELS_AND_ANNOTATIONS};
use super::small_map::NameIndex;
use super::text::*;
use crate::yaml::Node;

pub const POD: Constraints = &[Always("spec", &[Include(SPEC), Include(POD_ONLY_SPEC)]), Custom(check_pod)];

pub const TEMPLATE: Constraints =
    &[Custom(|validator, node| check_template(validator, node, Node::NULL)), Optional("spec", network::HOSTNAME)];

const SPEC: Constraints = &[
    Required("containers", &[Each(container::REGULAR_CONTAINER)]),
    Optional("initContainers", &[Each(container::INIT_CONTAINER)]),
    Optional(
        "ephemeralContainers",
        &[Each(&[Never("add an ephemeral container to a running pod, with `kubectl debug`")])],
    ),
    Custom(|validator, spec| validator.check_unique(key_by_field(iter_containers(spec), "name"))),
    Custom(container::check_against_pod_spec),
    Optional("nodeSelector", LABELS),
    Optional("serviceAccountName", SUBDOMAIN),
    Without("serviceAccountName", &[Optional("serviceAccount", SUBDOMAIN)]),
    Optional("imagePullSecrets", &[MergeKey("name")]),
    Pointer("activeDeadlineSeconds", &[Between(1, i32::MAX as i64)]),
    Pointer("runtimeClassName", SUBDOMAIN),
    Optional("readinessGates", &[Each(&[Always("conditionType", QUALIFIED_NAME)])]),
    Include(network::SPEC),
    Include(resources::SPEC),
    Include(scheduling::SPEC),
    Include(security::SPEC),
];

/// Constraints that are not enforced on a template. The pods created from a violating template are rejected.
const POD_ONLY_SPEC: Constraints = &[
    Optional("containers", &[Each(&[Optional("image", TRIMMED)])]),
    Optional("initContainers", &[Each(&[Optional("image", TRIMMED)])]),
    With("schedulingGates", &[Optional("nodeName", FORBIDDEN)]),
    Before(
        37,
        &[IfEnabled(
            FeatureGate::ImageVolume,
            &[Optional("volumes", &[Each(&[Pointer("image", &[Required("reference", ANY)])])])],
        )],
    ),
];

fn check_pod(validator: &mut Validator, pod: Node) {
    let spec = pod.get("spec");
    annotations::check_annotations(validator, pod, true);
    validator.check(spec, network::HOSTNAME);
    volumes::check_volumes(validator, spec, Node::NULL);
    mounts::check_mounts(validator, spec, Node::NULL);
    env::check_env_file_volumes(validator, spec, Node::NULL);
    network::check_host_ports(validator, spec, spec.get("hostNetwork").as_bool() == Some(true));
    resources::check_pod_level_resources(validator, spec, true);
    scheduling::check_match_label_keys(validator, spec, pod.get_path("metadata.labels"));
}

/// Checks a pod `template`. `claims` are a StatefulSet's claim templates, which its pods can also mount.
/// Hostnames are not checked here, because a StatefulSet sets them itself.
pub fn check_template(validator: &mut Validator, template: Node, claims: Node) {
    let spec = template.get("spec");
    validator.check(template, &[Optional("metadata", LABELS_AND_ANNOTATIONS), Always("spec", SPEC)]);
    annotations::check_annotations(validator, template, false);
    mounts::check_mounts(validator, spec, claims);
    env::check_env_file_volumes(validator, spec, claims);
    network::check_host_ports(validator, spec, false);
    resources::check_pod_level_resources(validator, spec, false);
    scheduling::check_match_label_keys(validator, spec, Node::NULL);
    volumes::check_volumes(validator, spec, claims);
}

/// Yields the regular containers of `spec`, then its init containers.
fn iter_containers<'a>(spec: Node<'a>) -> impl Iterator<Item = &'a Node<'a>> + Clone {
    let get_items = |key| spec.find_entry(key).map_or(&[][..], Node::items);
    get_items("containers").iter().chain(get_items("initContainers"))
}

pub fn index_container_names(spec: Node) -> NameIndex {
    NameIndex::from_items(&[(spec.get("containers"), &["name"]), (spec.get("initContainers"), &["name"])])
}
