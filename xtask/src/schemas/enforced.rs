//! OpenAPI `required` and `enum` constraints that the server does not enforce.

use super::model::Api;

/// Fields that are marked as required, although the server accepts Go's zero value or applies a default.
const OPTIONAL_FIELDS: &[&str] = &[
    "apiextensions.v1.CustomResourceDefinitionVersion.served",
    "apiextensions.v1.CustomResourceDefinitionVersion.storage",
    "apps.v1.ControllerRevision.revision",
    "apps.v1.StatefulSetSpec.serviceName",
    "batch.v1.PodFailurePolicy.rules",
    "batch.v1.PodFailurePolicyOnPodConditionsPattern.status",
    "core.v1.Event.involvedObject",
    "core.v1.Event.metadata",
    "core.v1.HTTPHeader.value",
    "core.v1.ISCSIPersistentVolumeSource.lun",
    "core.v1.ISCSIVolumeSource.lun",
    "core.v1.LimitRangeSpec.limits",
    "core.v1.PreferredSchedulingTerm.preference",
    "core.v1.ScaleIOPersistentVolumeSource.secretRef",
    "core.v1.ScaleIOVolumeSource.secretRef",
    "core.v1.SleepAction.seconds",
    "core.v1.Sysctl.value",
    "core.v1.TypedLocalObjectReference.kind",
    "core.v1.TypedLocalObjectReference.name",
    "discovery.v1.EndpointSlice.endpoints",
    "discovery.v1.ForZone.name",
    "networking.v1.NetworkPolicySpec.podSelector",
    "rbac.v1.RoleRef.apiGroup",
    "resource.v1.DeviceCapacity.value",
    "resource.v1.DeviceClass.spec",
    "resource.v1.ResourceClaim.spec",
    "resource.v1.ResourceClaimTemplate.spec",
    "resource.v1.ResourceClaimTemplateSpec.spec",
    "resource.v1.ResourcePool.generation",
    "scheduling.v1.PriorityClass.value",
    "storage.v1.CSIDriver.spec",
    "storage.v1.CSINode.spec",
    "storage.v1.CSINodeSpec.drivers",
    "storage.v1.TokenRequest.audience",
];

const NEVER: u8 = u8::MAX;

/// Definitions and fields that the server drops without validation while their feature gate is off, with the first
/// minor version observed to validate them by default.
/// kubevet's constraint tables validate those that only newer versions enable.
const FEATURE_GATED: &[(&str, u8)] = &[
    ("batch.v1.SuccessPolicy", 31),
    ("core.v1.ClusterTrustBundleProjection", NEVER),
    ("core.v1.ConfigMapNodeConfigSource", NEVER),
    ("core.v1.ContainerResizePolicy", 33),
    ("core.v1.ContainerRestartRule", NEVER),
    ("core.v1.ContainerRestartRuleOnExitCodes", NEVER),
    ("core.v1.FileKeySelector", NEVER),
    ("core.v1.ImageVolumeSource", NEVER),
    ("core.v1.Lifecycle.stopSignal", NEVER),
    ("core.v1.PodCertificateProjection", NEVER),
    ("core.v1.PodResourceClaim", 34),
    ("core.v1.PodSecurityContext.supplementalGroupsPolicy", 33),
    ("core.v1.ResourceClaim", 34),
    ("core.v1.SecurityContext.procMount", 33),
    ("discovery.v1.ForNode", 34),
    ("resource.v1.CapacityRequestPolicyRange", NEVER),
    ("resource.v1.Counter", NEVER),
    ("resource.v1.CounterSet", NEVER),
    ("resource.v1.DeviceCounterConsumption", NEVER),
    ("resource.v1.DeviceTaint", NEVER),
    ("resource.v1.DeviceToleration", NEVER),
];

/// PersistentVolumeClaim status definitions, which are not validated in a StatefulSet's `volumeClaimTemplates`.
const UNVALIDATED_DEFINITIONS: &[&str] =
    &["core.v1.ModifyVolumeStatus", "core.v1.PersistentVolumeClaimCondition", "core.v1.PersistentVolumeClaimStatus"];

/// Enum values added after the newest available server, with the first minor version that documents them.
const ADDED_ENUM_VALUES: &[(&str, u8, &[&str])] = &[
    ("apps.v1.StatefulSetUpdateStrategy.type", 37, &["Recreate"]),
    ("core.v1.Toleration.operator", 35, &["Gt", "Lt"]),
];

pub fn remove_unenforced_constraints(api: &mut Api, minor_version: u8) {
    for (definition, fields) in &mut api.definitions {
        let is_stable = definition.split('.').nth(1).is_some_and(|version| !version.contains('a'));
        for field in fields {
            let name = format!("{definition}.{}", field.name);
            let is_dropped = UNVALIDATED_DEFINITIONS.contains(&definition.as_str())
                || FEATURE_GATED.iter().any(|&(gated_name, first_version)| {
                    (gated_name == name || gated_name == definition) && minor_version < first_version
                });
            field.is_required &= is_stable && !is_dropped && !OPTIONAL_FIELDS.contains(&name.as_str());
            field.enum_values.retain(|value| is_stable && !is_dropped && !value.is_empty());
            let added_values = ADDED_ENUM_VALUES
                .iter()
                .filter(|&&(field_name, first_version, _)| field_name == name && minor_version >= first_version);
            field.enum_values.extend(added_values.flat_map(|(_, _, values)| *values).map(|&value| value.to_owned()));
        }
    }
}
