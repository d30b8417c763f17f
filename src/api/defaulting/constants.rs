//! The defaults that do not depend on other fields.

use crate::yaml::Node;
use crate::yaml::Value::{self, Bool, Int, Str};

pub const EMPTY_MAP: Value = Value::Map { entries: &[], open: false };
pub const RBAC_GROUP: Value = Str("rbac.authorization.k8s.io");

pub fn get_defaults(path: &[&str]) -> &'static [(&'static str, Value<'static>)] {
    match path {
        // Pods
        [.., "template" | "jobTemplate" | "volumeClaimTemplate"] => &[("metadata", EMPTY_MAP)],
        ["Pod", "spec"] | [.., "template", "spec"] => &[
            ("dnsPolicy", Str("ClusterFirst")),
            ("restartPolicy", Str("Always")),
            ("schedulerName", Str("default-scheduler")),
            ("securityContext", EMPTY_MAP),
            ("terminationGracePeriodSeconds", Int(30)),
        ],
        [.., "containers" | "initContainers"] => &[
            ("resources", EMPTY_MAP),
            ("terminationMessagePath", Str("/dev/termination-log")),
            ("terminationMessagePolicy", Str("File")),
        ],
        [.., "ports"] => &[("protocol", Str("TCP"))],
        [.., "livenessProbe" | "readinessProbe" | "startupProbe"] => &[
            ("failureThreshold", Int(3)),
            ("periodSeconds", Int(10)),
            ("successThreshold", Int(1)),
            ("timeoutSeconds", Int(1)),
        ],
        [.., "httpGet"] => &[("path", Str("/")), ("scheme", Str("HTTP"))],
        [.., "grpc"] => &[("service", Str(""))],
        [.., "fieldRef"] => &[("apiVersion", Str("v1"))],
        [.., "resourceFieldRef"] => &[("divisor", Str("0"))],
        [.., "fileKeyRef"] => &[("optional", Bool(false))],

        // Volumes
        [.., "volumes", "configMap" | "secret" | "downwardAPI" | "projected"] => &[("defaultMode", Int(0o644))],
        [.., "serviceAccountToken"] => &[("expirationSeconds", Int(3600))],
        [.., "hostPath"] => &[("type", Str(""))],
        [.., "iscsi"] => &[("iscsiInterface", Str("default"))],
        [.., "rbd"] => &[("keyring", Str("/etc/ceph/keyring")), ("pool", Str("rbd")), ("user", Str("admin"))],
        [.., "scaleIO"] => &[("fsType", Str("xfs")), ("storageMode", Str("ThinProvisioned"))],
        [.., "azureDisk"] => &[
            ("cachingMode", Str("ReadWrite")),
            ("fsType", Str("ext4")),
            ("kind", Str("Shared")),
            ("readOnly", Bool(false)),
        ],
        [.., "volumeClaimTemplates"] => {
            &[("apiVersion", Str("v1")), ("kind", Str("PersistentVolumeClaim")), ("status", EMPTY_MAP)]
        }
        [.., "volumeClaimTemplates", "status"] => &[("phase", Str("Pending"))],
        ["PersistentVolumeClaim", "spec"] | [.., "volumeClaimTemplate" | "volumeClaimTemplates", "spec"] => {
            &[("resources", EMPTY_MAP), ("volumeMode", Str("Filesystem"))]
        }
        ["PersistentVolume", "spec"] => {
            &[("persistentVolumeReclaimPolicy", Str("Retain")), ("volumeMode", Str("Filesystem"))]
        }
        ["StorageClass"] => &[("reclaimPolicy", Str("Delete")), ("volumeBindingMode", Str("Immediate"))],
        [
            "CSIDriver"
            | "Namespace"
            | "NetworkPolicy"
            | "Node"
            | "ResourceClaim"
            | "ResourceClaimTemplate"
            | "ResourceQuota"
            | "Service",
        ] => &[("spec", EMPTY_MAP)],
        ["CSIDriver", "spec"] => {
            const MODES: Value = Value::List(&[Node { value: Str("Persistent"), ..Node::NULL }]);
            &[
                ("attachRequired", Bool(true)),
                ("fsGroupPolicy", Str("ReadWriteOnceWithFSType")),
                ("podInfoOnMount", Bool(false)),
                ("requiresRepublish", Bool(false)),
                ("seLinuxMount", Bool(false)),
                ("storageCapacity", Bool(false)),
                ("volumeLifecycleModes", MODES),
            ]
        }

        // Workloads
        ["Deployment", "spec"] => &[
            ("progressDeadlineSeconds", Int(600)),
            ("replicas", Int(1)),
            ("revisionHistoryLimit", Int(10)),
            ("strategy", EMPTY_MAP),
        ],
        ["Deployment", "spec", "strategy", "rollingUpdate"] => {
            &[("maxSurge", Str("25%")), ("maxUnavailable", Str("25%"))]
        }
        ["DaemonSet", "spec"] => &[("revisionHistoryLimit", Int(10)), ("updateStrategy", EMPTY_MAP)],
        ["DaemonSet", "spec", "updateStrategy", "rollingUpdate"] => &[("maxSurge", Int(0)), ("maxUnavailable", Int(1))],
        ["ReplicaSet" | "ReplicationController", "spec"] => &[("replicas", Int(1))],
        ["StatefulSet", "spec"] => &[
            ("persistentVolumeClaimRetentionPolicy", EMPTY_MAP),
            ("podManagementPolicy", Str("OrderedReady")),
            ("replicas", Int(1)),
            ("revisionHistoryLimit", Int(10)),
            ("updateStrategy", EMPTY_MAP),
        ],
        [.., "persistentVolumeClaimRetentionPolicy"] => {
            &[("whenDeleted", Str("Retain")), ("whenScaled", Str("Retain"))]
        }
        ["StatefulSet", "spec", "updateStrategy", "rollingUpdate"] => &[("partition", Int(0))],
        ["Job", "spec"] => &[
            ("completionMode", Str("NonIndexed")),
            ("manualSelector", Bool(false)),
            ("parallelism", Int(1)),
            ("suspend", Bool(false)),
        ],
        ["Job", .., "onPodConditions"] => &[("status", Str("True"))],
        ["CronJob", "spec"] => &[
            ("concurrencyPolicy", Str("Allow")),
            ("failedJobsHistoryLimit", Int(1)),
            ("successfulJobsHistoryLimit", Int(3)),
            ("suspend", Bool(false)),
        ],
        ["HorizontalPodAutoscaler", "spec"] => &[("minReplicas", Int(1))],

        // Other kinds
        ["Secret"] => &[("type", Str("Opaque"))],
        ["Service", "spec"] => &[("sessionAffinity", Str("None"))],
        ["NetworkPolicy", "spec"] => &[("podSelector", EMPTY_MAP)],
        [_, "roleRef"] => &[("apiGroup", RBAC_GROUP)],
        ["PriorityClass"] => &[("preemptionPolicy", Str("PreemptLowerPriority")), ("value", Int(0))],
        ["ResourceClaimTemplate", "spec"] => &[("metadata", EMPTY_MAP), ("spec", EMPTY_MAP)],
        ["ResourceClaim", "spec"] | ["ResourceClaimTemplate", "spec", "spec"] => &[("devices", EMPTY_MAP)],
        ["ResourceClaim" | "ResourceClaimTemplate", .., "tolerations"] => &[("operator", Str("Equal"))],
        ["CustomResourceDefinition", "spec"] => &[("conversion", EMPTY_MAP)],
        ["CustomResourceDefinition", "spec", "conversion"] => &[("strategy", Str("None"))],
        ["Event"] => &[("deprecatedSource", EMPTY_MAP), ("regarding", EMPTY_MAP)],
        [_, "webhooks"] => &[
            ("failurePolicy", Str("Fail")),
            ("matchPolicy", Str("Equivalent")),
            ("namespaceSelector", EMPTY_MAP),
            ("objectSelector", EMPTY_MAP),
            ("timeoutSeconds", Int(10)),
        ],
        [_, "webhooks", "rules"] => &[("scope", Str("*"))],
        [.., "clientConfig", "service"] => &[("port", Int(443))],
        _ => &[],
    }
}
