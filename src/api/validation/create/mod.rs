//! The validation that the API server's Go code performs on create, in addition to the schema.
//!
//! Each API group has tables of [`constraint`] values. They omit the enums that the schema already defines.

mod address;
pub(in crate::api) mod admission;
mod apps;
mod autoscaling;
mod batch;
pub(in crate::api) mod constraint;
mod core;
mod devices;
mod fields;
mod flow_control;
mod gates;
pub(in crate::api) mod metadata;
mod networking;
mod node_selector;
mod other_groups;
mod pod;
mod quantity;
mod rbac;
mod report;
mod schedule;
mod small_map;
mod storage;
pub(in crate::api) mod text;
mod validator;

pub use address::is_ambiguous_address;
pub use pod::annotations::APPARMOR_ANNOTATION_PREFIX;

use crate::api::{KubernetesVersion, Object, Scope};
use crate::diagnostics::{Condition, ViolationSink};
use constraint::{ANY, Always, Constraints, Optional, Validator};
use core::{claims, cluster, data, quotas, service};
use text::{DNS_LABEL, PATH_SEGMENT, SERVICE_NAME, SUBDOMAIN};

/// Validates the metadata of `object`, and its other fields if its kind is built in.
pub fn validate_object(
    object: &Object,
    scope: Option<Scope>,
    version: KubernetesVersion,
    violations: &mut ViolationSink,
) {
    let mut validator = Validator::new(version, violations).with_root(object.root);
    let metadata = object.metadata();
    validator.check(metadata, metadata::METADATA);
    metadata::check_labels(&mut validator, object);
    if scope == Some(Scope::Namespaced) {
        validator.check(metadata, &[Optional("namespace", DNS_LABEL)]);
    }
    match get_builtin_constraints(object.group, object.kind) {
        Some((name_constraints, object_constraints)) => {
            metadata::check_names(&mut validator, metadata, name_constraints);
            if !UNPREFIXED_FINALIZER_GROUPS.contains(&object.group) {
                validator.check(metadata, metadata::PREFIXED_FINALIZERS);
            }
            validator.check(object.root, object_constraints);
        }
        // Reviews are not persisted, so they need no name.
        None if object.kind.ends_with("Review") && REVIEW_GROUPS.contains(&object.group) => {}
        None => {
            validator.condition = scope.is_none().then(|| Condition::assume(UNDEFINED_KIND_ASSUMPTION));
            let is_custom = object.group.contains('.') && !CUSTOM_NAME_VALIDATION_GROUPS.contains(&object.group);
            metadata::check_names(&mut validator, metadata, if is_custom { SUBDOMAIN } else { PATH_SEGMENT });
        }
    }
}

const UNDEFINED_KIND_ASSUMPTION: &str =
    "no CRD defines this kind; this assumes that it is an API object and not a tool's configuration";

const UNPREFIXED_FINALIZER_GROUPS: [&str; 5] =
    ["admissionregistration.k8s.io", "apiregistration.k8s.io", "coordination.k8s.io", "node.k8s.io", "policy"];

const REVIEW_GROUPS: [&str; 5] = [
    "admission.k8s.io",
    "authentication.k8s.io",
    "authorization.k8s.io",
    "authorization.openshift.io",
    "security.openshift.io",
];

/// Groups with dedicated server code, which allows names that are invalid for custom resources.
const CUSTOM_NAME_VALIDATION_GROUPS: [&str; 7] = [
    "authorization.openshift.io",
    "certificates.k8s.io",
    "events.k8s.io",
    "image.openshift.io",
    "oauth.openshift.io",
    "template.openshift.io",
    "user.openshift.io",
];

/// Returns the name constraints and the object constraints of a built-in `kind`.
fn get_builtin_constraints(group: &str, kind: &str) -> Option<(Constraints, Constraints)> {
    const ADMISSION: &str = "admissionregistration.k8s.io";
    const FLOW_CONTROL: &str = "flowcontrol.apiserver.k8s.io";
    const NETWORKING: &str = "networking.k8s.io";
    const RBAC: &str = "rbac.authorization.k8s.io";
    const STORAGE: &str = "storage.k8s.io";
    Some(match (group, kind) {
        ("", "ConfigMap") => (SUBDOMAIN, data::CONFIG_MAP),
        ("", "Endpoints") => (SUBDOMAIN, service::ENDPOINTS),
        ("", "LimitRange") => (SUBDOMAIN, quotas::LIMIT_RANGE),
        ("", "Namespace") => (DNS_LABEL, cluster::NAMESPACE),
        ("", "Node") => (SUBDOMAIN, cluster::NODE),
        ("", "PersistentVolume") => (SUBDOMAIN, claims::VOLUME),
        ("", "PersistentVolumeClaim") => (SUBDOMAIN, claims::CLAIM),
        ("", "Pod") => (SUBDOMAIN, pod::POD),
        ("", "PodTemplate") => (SUBDOMAIN, &[Always("template", pod::TEMPLATE)]),
        ("", "ReplicationController") => (SUBDOMAIN, apps::REPLICATION_CONTROLLER),
        ("", "ResourceQuota") => (SUBDOMAIN, quotas::QUOTA),
        ("", "Secret") => (SUBDOMAIN, data::SECRET),
        ("", "Service") => (SERVICE_NAME, service::SERVICE),
        ("", "ServiceAccount") => (SUBDOMAIN, ANY),
        ("apps", "ControllerRevision") => (SUBDOMAIN, apps::CONTROLLER_REVISION),
        ("apps", "DaemonSet") => (SUBDOMAIN, apps::DAEMON_SET),
        ("apps", "Deployment") => (SUBDOMAIN, apps::DEPLOYMENT),
        ("apps", "ReplicaSet") => (SUBDOMAIN, apps::REPLICA_SET),
        ("apps", "StatefulSet") => (DNS_LABEL, apps::STATEFUL_SET),
        ("autoscaling", "HorizontalPodAutoscaler") => (SUBDOMAIN, autoscaling::AUTOSCALER),
        ("batch", "CronJob") => (batch::CRON_JOB_NAME, batch::CRON_JOB),
        ("batch", "Job") => (SUBDOMAIN, batch::JOB),
        ("policy", "PodDisruptionBudget") => (PATH_SEGMENT, other_groups::DISRUPTION_BUDGET),
        (ADMISSION, "MutatingAdmissionPolicy") => (admission::NAME, admission::MUTATING_POLICY),
        (ADMISSION, "MutatingAdmissionPolicyBinding") => (admission::NAME, admission::MUTATING_BINDING),
        (ADMISSION, "MutatingWebhookConfiguration") => (admission::NAME, admission::WEBHOOKS),
        (ADMISSION, "ValidatingAdmissionPolicy") => (admission::NAME, admission::VALIDATING_POLICY),
        (ADMISSION, "ValidatingAdmissionPolicyBinding") => (admission::NAME, admission::VALIDATING_BINDING),
        (ADMISSION, "ValidatingWebhookConfiguration") => (admission::NAME, admission::WEBHOOKS),
        ("apiregistration.k8s.io", "APIService") => (PATH_SEGMENT, other_groups::API_SERVICE),
        ("certificates.k8s.io", "CertificateSigningRequest") => (PATH_SEGMENT, other_groups::SIGNING_REQUEST),
        ("coordination.k8s.io", "Lease") => (SUBDOMAIN, other_groups::LEASE),
        ("discovery.k8s.io", "EndpointSlice") => (SUBDOMAIN, networking::ENDPOINT_SLICE),
        (FLOW_CONTROL, "FlowSchema") => (SUBDOMAIN, flow_control::FLOW_SCHEMA),
        (FLOW_CONTROL, "PriorityLevelConfiguration") => (SUBDOMAIN, flow_control::PRIORITY_LEVEL),
        (NETWORKING, "IPAddress") => (address::IP, networking::IP_ADDRESS),
        (NETWORKING, "Ingress") => (SUBDOMAIN, networking::INGRESS),
        (NETWORKING, "IngressClass") => (SUBDOMAIN, networking::INGRESS_CLASS),
        (NETWORKING, "NetworkPolicy") => (SUBDOMAIN, networking::NETWORK_POLICY),
        (NETWORKING, "ServiceCIDR") => (SUBDOMAIN, networking::SERVICE_CIDR),
        ("node.k8s.io", "RuntimeClass") => (SUBDOMAIN, other_groups::RUNTIME_CLASS),
        (RBAC, "ClusterRole") => (PATH_SEGMENT, rbac::CLUSTER_ROLE),
        (RBAC, "ClusterRoleBinding") => (PATH_SEGMENT, rbac::CLUSTER_ROLE_BINDING),
        (RBAC, "Role") => (PATH_SEGMENT, rbac::ROLE),
        (RBAC, "RoleBinding") => (PATH_SEGMENT, rbac::ROLE_BINDING),
        ("resource.k8s.io", "DeviceClass") => (SUBDOMAIN, devices::DEVICE_CLASS),
        ("resource.k8s.io", "ResourceClaim") => (SUBDOMAIN, devices::CLAIM),
        ("resource.k8s.io", "ResourceClaimTemplate") => (SUBDOMAIN, devices::CLAIM_TEMPLATE),
        ("scheduling.k8s.io", "PriorityClass") => (SUBDOMAIN, other_groups::PRIORITY_CLASS),
        (STORAGE, "CSIDriver") => (SUBDOMAIN, storage::CSI_DRIVER),
        (STORAGE, "CSINode") => (SUBDOMAIN, storage::CSI_NODE),
        (STORAGE, "CSIStorageCapacity") => (SUBDOMAIN, storage::CAPACITY),
        (STORAGE, "StorageClass") => (SUBDOMAIN, storage::STORAGE_CLASS),
        (STORAGE, "VolumeAttachment") => (SUBDOMAIN, storage::ATTACHMENT),
        (STORAGE, "VolumeAttributesClass") => (SUBDOMAIN, storage::ATTRIBUTES_CLASS),
        _ => return None,
    })
}
