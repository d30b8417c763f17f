//! The manifest fields that the API server omits from the stored object.

use crate::api::KubernetesVersion;
use crate::api::schema::Schema;
use crate::api::schema::builtin::FeatureGate;
use crate::yaml::{Node, Value};

/// Returns whether `field` is omitted from the stored object. `path` is the kind, then the keys of the field.
pub fn is_omitted(path: &[&str], field: &Node, schema: &Schema, version: KubernetesVersion) -> bool {
    is_zero_value(path, field.value, schema) || is_feature_gated(path, field, version)
}

/// Returns whether the list item is dropped. An image volume is dropped while its feature gate is disabled.
pub fn is_omitted_item(path: &[&str], item: &Node, version: KubernetesVersion) -> bool {
    !FeatureGate::ImageVolume.is_enabled(version) && path.last() == Some(&"volumes") && item.get("image").is_set()
}

/// Returns whether `value` is the zero value of a non-pointer Go field, and so equivalent to an absent field.
fn is_zero_value(path: &[&str], value: Value, schema: &Schema) -> bool {
    match (value, path) {
        (Value::Null | Value::List([]), _) | (_, [_, "status"]) => true,
        (Value::Map { entries: [], .. }, _) => schema.items().is_some(),
        (Value::Str(""), [.., "storageClassName" | "volumeAttributesClassName"])
        | (Value::Str(""), [.., "dataSource" | "dataSourceRef", "apiGroup"])
        | (
            Value::Str(""),
            ["StorageClass", "reclaimPolicy"]
            | [.., "azureDisk" | "local", "fsType"]
            | [.., "volumes", "csi", "fsType"],
        ) => false,
        (Value::Str(""), _) => true,
        (Value::Bool(false), [.., "volumes", "csi", "readOnly"]) => false,
        (Value::Bool(false), [.., key]) => NON_POINTER_BOOL_FIELDS.contains(key),
        (Value::Int(0), [.., "rollingUpdate" | "allocatable", _]) => false,
        (Value::Int(0), [.., key]) => NON_POINTER_INT_FIELDS.contains(key),
        _ => false,
    }
}

/// Returns whether the API server drops `field` because its feature gate is disabled by default in `version`.
fn is_feature_gated(path: &[&str], field: &Node, version: KubernetesVersion) -> bool {
    let gate = match path {
        [.., "recursiveReadOnly"] => FeatureGate::RecursiveReadOnlyMounts,
        [.., "successPolicy"] => FeatureGate::JobSuccessPolicy,
        [.., "podAffinity" | "podAntiAffinity", _, "matchLabelKeys" | "mismatchLabelKeys"]
        | [.., "podAffinityTerm", "matchLabelKeys" | "mismatchLabelKeys"] => FeatureGate::MatchLabelKeysInPodAffinity,
        [.., "hostUsers"] => FeatureGate::UserNamespacesSupport,
        [.., "procMount"] => FeatureGate::ProcMountType,
        [.., "resizePolicy"] => FeatureGate::InPlacePodVerticalScaling,
        [.., "seLinuxChangePolicy"] => FeatureGate::SELinuxChangePolicy,
        [.., "supplementalGroupsPolicy"] => FeatureGate::SupplementalGroupsPolicy,
        [_, "spec", "volumeAttributesClassName"] => FeatureGate::VolumeAttributesClass,
        [.., "resourceClaims"] | [.., "resources", "claims"] => FeatureGate::DynamicResourceAllocation,
        ["Pod", "spec", "resources"] | [.., "template", "spec", "resources"] => FeatureGate::PodLevelResources,
        [.., "fileKeyRef"] => FeatureGate::EnvFiles,
        [.., "hostnameOverride"] => FeatureGate::HostnameOverride,
        [.., "restartPolicyRules"] | [.., "containers", "restartPolicy"] => FeatureGate::ContainerRestartRules,
        [.., "initContainers", "restartPolicy"] if field.as_str() != Some("Always") => {
            FeatureGate::ContainerRestartRules
        }
        [_, "spec", "dataSourceRef"] if field.get("namespace").as_str().is_some_and(|name| !name.is_empty()) => {
            FeatureGate::CrossNamespaceVolumeDataSource
        }
        [.., "volumes"] if field.is_list() && field.items().iter().all(|item| is_omitted_item(path, item, version)) => {
            return true;
        }
        [.., "clusterTrustBundle"] => FeatureGate::ClusterTrustBundleProjection,
        [.., "podCertificate"] => FeatureGate::PodCertificateRequest,
        [.., "stopSignal"] => FeatureGate::ContainerStopSignals,
        [.., "lifecycle"] if matches!(field.all_entries(), [entry] if entry.key == "stopSignal") => {
            FeatureGate::ContainerStopSignals
        }
        [.., "bindMountOptions"] => FeatureGate::VolumeBindMountOptions,
        [.., "emptyDir", "mode"] => FeatureGate::EmptyDirVolumeMode,
        [.., "grpc", "mode"] => FeatureGate::GRPCContainerProbeTLS,
        [.., "httpGet", "protocol"] => FeatureGate::H2CContainerProbe,
        [.., "defaultUser"]
        | [.., "items" | "serviceAccountToken" | "clusterTrustBundle" | "podCertificate", "user"] => {
            FeatureGate::AtomicWriteVolumeUserFields
        }
        [.., "evictionResponders"] => FeatureGate::EvictionRequestAPI,
        [.., "schedulingGroup" | "workloadRef"] => FeatureGate::GenericWorkload,
        ["Job", "spec", "scheduling"] => FeatureGate::WorkloadWithJob,
        ["ResourceClaim", .., "tolerations"] => FeatureGate::DRADeviceTaints,
        ["ResourceClaim", .., "capacity" | "distinctAttribute"] | ["ResourceClaimTemplate", .., "capacity"] => {
            FeatureGate::DRAConsumableCapacity
        }
        ["ResourceClaim" | "ResourceClaimTemplate", .., "derivedAttributes"] => FeatureGate::DRADerivedAttributes,
        _ => return false,
    };
    !gate.is_enabled(version)
}

const NON_POINTER_BOOL_FIELDS: &[&str] = &[
    "chapAuthDiscovery",
    "chapAuthSession",
    "globalDefault",
    "hostIPC",
    "hostNetwork",
    "hostPID",
    "paused",
    "publishNotReadyAddresses",
    "readOnly",
    "sslEnabled",
    "stdin",
    "stdinOnce",
    "tty",
    "unschedulable",
];

const NON_POINTER_INT_FIELDS: &[&str] = &[
    "count",
    "deprecatedCount",
    "failureThreshold",
    "generation",
    "healthCheckNodePort",
    "hostPort",
    "initialDelaySeconds",
    "minReadySeconds",
    "nodePort",
    "partition",
    "periodSeconds",
    "successThreshold",
    "targetPort",
    "timeoutSeconds",
];
