//! The string constants of `k8s.io/api` and of apimachinery's `meta/v1` that validation depends on.

/// The prefixes of the constants whose value is the rest of their name. A longer prefix precedes a shorter one.
const VALUE_PREFIXES: [&str; 16] = [
    "IPFamilyPolicy",
    "LabelSelectorOp",
    "NodeSelectorOp",
    "PathType",
    "PolicyType",
    "Protocol",
    "Pull",
    "RestartPolicy",
    "SeccompProfileType",
    "ServiceAffinity",
    "ServiceExternalTrafficPolicyType",
    "ServiceExternalTrafficPolicy",
    "ServiceType",
    "TaintEffect",
    "TolerationOp",
    "URIScheme",
];

/// The suffixes of the constants whose value is the rest of their name.
const VALUE_SUFFIXES: [&str; 7] = [
    "Completion",
    "Concurrent",
    "DaemonSetStrategyType",
    "DeploymentStrategyType",
    "Kind",
    "PodManagement",
    "StatefulSetStrategyType",
];

/// Returns the value of the constant `name` of the package at `import_path`.
pub fn find_constant<'n>(import_path: &str, name: &'n str) -> Option<&'n str> {
    Some(match name {
        "ClusterIPNone" => "None",
        "GroupName" if import_path.contains("/rbac/") => "rbac.authorization.k8s.io",
        "LabelArchStable" => "kubernetes.io/arch",
        "LabelHostname" => "kubernetes.io/hostname",
        "LabelMetadataName" => "kubernetes.io/metadata.name",
        "LabelOSStable" => "kubernetes.io/os",
        "LabelTopologyZone" => "topology.kubernetes.io/zone",
        "NamespaceDefault" => "default",
        "NamespaceNodeLease" => "kube-node-lease",
        "NamespacePublic" => "kube-public",
        "NamespaceSystem" => "kube-system",
        "ReadOnlyMany" | "ReadWriteMany" | "ReadWriteOnce" | "ReadWriteOncePod" => name,
        "ResourceCPU" => "cpu",
        "ResourceEphemeralStorage" => "ephemeral-storage",
        "ResourceMemory" => "memory",
        "ResourceStorage" => "storage",
        "SecretTypeBasicAuth" => "kubernetes.io/basic-auth",
        "SecretTypeDockerConfigJson" => "kubernetes.io/dockerconfigjson",
        "SecretTypeOpaque" => "Opaque",
        "SecretTypeServiceAccountToken" => "kubernetes.io/service-account-token",
        "SecretTypeTLS" => "kubernetes.io/tls",
        "TaintNodeDiskPressure" => "node.kubernetes.io/disk-pressure",
        "TaintNodeMemoryPressure" => "node.kubernetes.io/memory-pressure",
        "TaintNodeNetworkUnavailable" => "node.kubernetes.io/network-unavailable",
        "TaintNodeNotReady" => "node.kubernetes.io/not-ready",
        "TaintNodeOutOfService" => "node.kubernetes.io/out-of-service",
        "TaintNodePIDPressure" => "node.kubernetes.io/pid-pressure",
        "TaintNodeUnreachable" => "node.kubernetes.io/unreachable",
        "TaintNodeUnschedulable" => "node.kubernetes.io/unschedulable",
        "VolumeBindingImmediate" | "VolumeBindingWaitForFirstConsumer" => &name["VolumeBinding".len()..],
        _ => {
            let without_prefix = VALUE_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix));
            let value = without_prefix.or_else(|| VALUE_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)));
            return value.filter(|value| value.starts_with(char::is_uppercase));
        }
    })
}
