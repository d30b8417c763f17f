//! Namespaces and nodes.

use crate::api::validation::create::address::{CIDR, DUAL_STACK};
use crate::api::validation::create::constraint::*;
use crate::api::validation::create::metadata::PREFIXED_FINALIZERS;
use crate::api::validation::create::text::*;
use crate::yaml::Node;

pub const NAMESPACE: Constraints = &[
    Optional("spec", &[Optional("finalizers", &[Each(QUALIFIED_NAME)]), Include(PREFIXED_FINALIZERS)]),
    Optional("metadata", &[Optional("labels", POD_SECURITY_LABELS)]),
];

/// Labels read by Pod Security admission, which is enabled in every cluster.
const POD_SECURITY_LABELS: Constraints = &[
    Pointer("pod-security.kubernetes.io/enforce", POD_SECURITY_LEVEL),
    Pointer("pod-security.kubernetes.io/audit", POD_SECURITY_LEVEL),
    Pointer("pod-security.kubernetes.io/warn", POD_SECURITY_LEVEL),
    Pointer("pod-security.kubernetes.io/enforce-version", POD_SECURITY_VERSION),
    Pointer("pod-security.kubernetes.io/audit-version", POD_SECURITY_VERSION),
    Pointer("pod-security.kubernetes.io/warn-version", POD_SECURITY_VERSION),
];

const POD_SECURITY_LEVEL: Constraints = &[ReportAs(Invalid, &[OneOf(&["privileged", "baseline", "restricted"])])];

const POD_SECURITY_VERSION: Constraints = &[Text(Format {
    name: "a version of the Pod Security Standards",
    help: "use `latest`, or a version such as `v1.34`",
    is_valid: |text| {
        let is_number = |minor: &str| minor == "0" || (!minor.starts_with(['0', '+']) && minor.parse::<u64>().is_ok());
        text == "latest" || text.strip_prefix("v1.").is_some_and(is_number)
    },
})];

pub const NODE: Constraints = &[Optional(
    "spec",
    &[
        Optional("podCIDR", CIDR),
        Custom(check_pod_cidrs),
        Optional("podPreemptionPolicy", &[NeedsGate(FeatureGate::InPlacePodVerticalScalingSchedulerPreemption, ANY)]),
        Optional(
            "taints",
            &[
                Each(&[Always("key", QUALIFIED_NAME), Optional("value", LABEL_VALUE), Required("effect", ANY)]),
                Custom(|validator, taints| validator.check_unique(key_by_two_fields(taints, "key", "effect"))),
            ],
        ),
    ],
)];

/// Checks `podCIDRs`, unless its first item differs from `podCIDR`, which then replaces the list.
fn check_pod_cidrs(validator: &mut Validator, spec: Node) {
    let (pod_cidr, pod_cidrs) = (spec.get("podCIDR"), spec.get("podCIDRs"));
    if is_zero(&pod_cidr) || pod_cidrs.items().first().is_some_and(|first| first.as_str() == pod_cidr.as_str()) {
        validator.check(pod_cidrs, &[Each(CIDR), Include(DUAL_STACK)]);
    }
}
