//! The built-in fields whose schema violations the API server reports with an unusual error type, as of 1.34.

use super::get_definition_schema;
use crate::api::schema::Schema;
use crate::diagnostics::ErrorType;

/// Definitions, each with some of its fields.
type FieldTable = &'static [(&'static str, &'static [&'static str])];

/// Required fields that have no check for absence, so that their zero value fails a format or range check.
const INVALID_IF_MISSING: FieldTable = &[
    ("apiextensions.v1.CustomResourceDefinitionSpec", &["versions"]),
    ("apiextensions.v1.CustomResourceDefinitionVersion", &["name"]),
    ("apiregistration.v1.APIServiceSpec", &["groupPriorityMinimum", "versionPriority"]),
    ("apps.v1.DaemonSetSpec", &["selector"]),
    ("autoscaling.v1.HorizontalPodAutoscalerSpec", &["maxReplicas"]),
    ("autoscaling.v2.HPAScalingPolicy", &["periodSeconds", "value"]),
    ("autoscaling.v2.HorizontalPodAutoscalerSpec", &["maxReplicas"]),
    ("batch.v1.PodFailurePolicyOnExitCodesRequirement", &["values"]),
    ("batch.v1.PodFailurePolicyOnPodConditionsPattern", &["type"]),
    ("certificates.v1.CertificateSigningRequestSpec", &["request"]),
    ("core.v1.EndpointAddress", &["ip"]),
    ("core.v1.EndpointPort", &["port"]),
    ("core.v1.GRPCAction", &["port"]),
    ("core.v1.HTTPGetAction", &["port"]),
    ("core.v1.HTTPHeader", &["name"]),
    ("core.v1.HostAlias", &["ip"]),
    ("core.v1.LimitRangeItem", &["type"]),
    ("core.v1.NodeSelectorRequirement", &["key", "operator"]),
    ("core.v1.PodReadinessGate", &["conditionType"]),
    ("core.v1.PodSchedulingGate", &["name"]),
    ("core.v1.PreferredSchedulingTerm", &["weight"]),
    ("core.v1.ScopedResourceSelectorRequirement", &["operator", "scopeName"]),
    ("core.v1.ServicePort", &["port"]),
    ("core.v1.TCPSocketAction", &["port"]),
    ("core.v1.Taint", &["key"]),
    ("core.v1.TopologySelectorLabelRequirement", &["key"]),
    ("core.v1.TopologySpreadConstraint", &["maxSkew"]),
    ("core.v1.WeightedPodAffinityTerm", &["weight"]),
    ("meta.v1.LabelSelectorRequirement", &["key", "operator"]),
    ("meta.v1.OwnerReference", &["apiVersion", "kind", "name", "uid"]),
    ("networking.v1.HTTPIngressPath", &["backend"]),
    ("node.v1.RuntimeClass", &["handler"]),
    ("resource.v1.CELDeviceSelector", &["expression"]),
    ("resource.v1.DeviceRequest", &["name"]),
    ("resource.v1.DeviceSubRequest", &["name"]),
    ("storage.v1.CSIStorageCapacity", &["storageClassName"]),
    ("storage.v1.VolumeAttachmentSpec", &["nodeName"]),
];

/// Required fields that have no check for absence, so that their zero value fails an enum check.
const UNSUPPORTED_IF_MISSING: FieldTable = &[
    ("autoscaling.v2.HPAScalingPolicy", &["type"]),
    ("core.v1.TopologySpreadConstraint", &["whenUnsatisfiable"]),
    ("flowcontrol.v1.FlowDistinguisherMethod", &["type"]),
    ("flowcontrol.v1.LimitResponse", &["type"]),
    ("flowcontrol.v1.PriorityLevelConfigurationSpec", &["type"]),
    ("flowcontrol.v1.Subject", &["kind"]),
    ("rbac.v1.RoleRef", &["kind"]),
    ("rbac.v1.Subject", &["kind"]),
];

/// Enum fields whose unknown values are an `Invalid value`.
const INVALID_IF_UNKNOWN: FieldTable = &[
    ("apps.v1.StatefulSetSpec", &["podManagementPolicy"]),
    ("apps.v1.StatefulSetUpdateStrategy", &["type"]),
    ("core.v1.NodeSelectorRequirement", &["operator"]),
    ("core.v1.ResourceQuotaSpec", &["scopes"]),
    ("core.v1.ScopedResourceSelectorRequirement", &["operator", "scopeName"]),
];

/// Returns the error type for an absent required `field` of `parent`.
pub fn get_missing_field_error_type(parent: &Schema, field: &str) -> ErrorType {
    if contains_field(INVALID_IF_MISSING, parent, field) {
        ErrorType::Invalid
    } else if contains_field(UNSUPPORTED_IF_MISSING, parent, field) {
        ErrorType::Unsupported
    } else {
        ErrorType::Required
    }
}

/// Returns the error type for an unknown value of the enum `field` of `parent`.
pub fn get_enum_error_type(parent: &Schema, field: &str) -> ErrorType {
    if contains_field(INVALID_IF_UNKNOWN, parent, field) { ErrorType::Invalid } else { ErrorType::Unsupported }
}

fn contains_field(table: FieldTable, parent: &Schema, field: &str) -> bool {
    table.iter().any(|(name, fields)| fields.contains(&field) && std::ptr::eq(get_definition_schema(name), parent))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_field_exists() {
        for (name, fields) in [INVALID_IF_MISSING, UNSUPPORTED_IF_MISSING, INVALID_IF_UNKNOWN].concat() {
            let known_fields = &get_definition_schema(name).fields;
            assert!(fields.iter().all(|field| known_fields.iter().any(|known| known.name == *field)), "{name}");
        }
    }
}
