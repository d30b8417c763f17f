//! The APIs that were removed before the oldest bundled Kubernetes version.

use crate::api::KubernetesVersion;

pub struct Removal {
    pub api_version: &'static str,
    kinds: &'static [&'static str],
    /// The first Kubernetes version that does not serve the API.
    pub removed_in: KubernetesVersion,
    /// Migration help, if no other API version of the kind is served.
    pub help: Option<&'static str>,
}

const fn new_removal(minor_version: u8, api_version: &'static str, kinds: &'static [&'static str]) -> Removal {
    Removal { api_version, kinds, removed_in: KubernetesVersion(minor_version), help: None }
}

const POD_SECURITY: Option<&str> =
    Some("use Pod Security Admission instead: label namespaces with `pod-security.kubernetes.io/enforce`");
const WORKLOADS: &[&str] = &["ControllerRevision", "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"];
const ROLES: &[&str] = &["ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"];
const FLOW_CONTROL: &[&str] = &["FlowSchema", "PriorityLevelConfiguration"];

const REMOVALS: &[Removal] = &[
    new_removal(16, "apps/v1beta1", WORKLOADS),
    new_removal(16, "apps/v1beta2", WORKLOADS),
    new_removal(16, "extensions/v1beta1", &["DaemonSet", "Deployment", "NetworkPolicy", "ReplicaSet"]),
    Removal { help: POD_SECURITY, ..new_removal(16, "extensions/v1beta1", &["PodSecurityPolicy"]) },
    new_removal(21, "batch/v2alpha1", &["CronJob"]),
    new_removal(22, "admissionregistration.k8s.io/v1beta1", &["MutatingWebhookConfiguration"]),
    new_removal(22, "admissionregistration.k8s.io/v1beta1", &["ValidatingWebhookConfiguration"]),
    new_removal(22, "apiextensions.k8s.io/v1beta1", &["CustomResourceDefinition"]),
    new_removal(22, "apiregistration.k8s.io/v1beta1", &["APIService"]),
    new_removal(22, "authentication.k8s.io/v1beta1", &["TokenReview"]),
    new_removal(22, "authorization.k8s.io/v1beta1", &["LocalSubjectAccessReview", "SubjectAccessReview"]),
    new_removal(22, "authorization.k8s.io/v1beta1", &["SelfSubjectAccessReview", "SelfSubjectRulesReview"]),
    new_removal(22, "certificates.k8s.io/v1beta1", &["CertificateSigningRequest"]),
    new_removal(22, "coordination.k8s.io/v1beta1", &["Lease"]),
    new_removal(22, "extensions/v1beta1", &["Ingress"]),
    new_removal(22, "networking.k8s.io/v1beta1", &["Ingress", "IngressClass"]),
    new_removal(22, "rbac.authorization.k8s.io/v1beta1", ROLES),
    new_removal(22, "scheduling.k8s.io/v1beta1", &["PriorityClass"]),
    new_removal(22, "storage.k8s.io/v1beta1", &["CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"]),
    new_removal(25, "autoscaling/v2beta1", &["HorizontalPodAutoscaler"]),
    new_removal(25, "batch/v1beta1", &["CronJob"]),
    new_removal(25, "discovery.k8s.io/v1beta1", &["EndpointSlice"]),
    new_removal(25, "events.k8s.io/v1beta1", &["Event"]),
    new_removal(25, "node.k8s.io/v1beta1", &["RuntimeClass"]),
    new_removal(25, "policy/v1beta1", &["PodDisruptionBudget"]),
    Removal { help: POD_SECURITY, ..new_removal(25, "policy/v1beta1", &["PodSecurityPolicy"]) },
    new_removal(26, "autoscaling/v2beta2", &["HorizontalPodAutoscaler"]),
    new_removal(26, "flowcontrol.apiserver.k8s.io/v1beta1", FLOW_CONTROL),
    new_removal(27, "storage.k8s.io/v1beta1", &["CSIStorageCapacity"]),
    new_removal(29, "flowcontrol.apiserver.k8s.io/v1beta2", FLOW_CONTROL),
];

pub fn find_removal(api_version: &str, kind: &str) -> Option<&'static Removal> {
    REMOVALS.iter().find(|removal| removal.api_version == api_version && removal.kinds.contains(&kind))
}
