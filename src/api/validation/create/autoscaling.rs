//! Validation of HorizontalPodAutoscalers, in both API versions.

use super::constraint::*;
use super::quantity::{CONTAINER_RESOURCE, NON_NEGATIVE_QUANTITY, POSITIVE_QUANTITY};
use super::text::*;
use crate::diagnostics::message;
use crate::yaml::Node;

pub const AUTOSCALER: Constraints = &[Required(
    "spec",
    &[
        Required("scaleTargetRef", &[Include(OBJECT_REFERENCE), Since(34, &[Custom(check_target_api_group)])]),
        Always("maxReplicas", POSITIVE),
        Custom(check_replica_bounds),
        Pointer("targetCPUUtilizationPercentage", POSITIVE),
        Optional("metrics", &[Each(METRIC)]),
        Optional("behavior", &[Optional("scaleUp", SCALING_RULES), Optional("scaleDown", SCALING_RULES)]),
    ],
)];

const OBJECT_REFERENCE: Constraints = &[
    Required("kind", PATH_SEGMENT),
    Required("name", PATH_SEGMENT),
    Since(
        34,
        &[Optional(
            "apiVersion",
            &[Text(Format {
                name: "an API version",
                help: "write it like `apps/v1`",
                is_valid: |text| text.matches('/').count() < 2,
            })],
        )],
    ),
];

const METRIC: Constraints = &[
    Required("type", &[OneOf(&["Resource", "ContainerResource", "Pods", "Object", "External"])]),
    AtMostOne(&["resource", "containerResource", "pods", "object", "external"]),
    When("type", &["Resource"], &[Required("resource", &[Required("name", ANY), Include(RESOURCE_METRIC_SOURCE)])]),
    When(
        "type",
        &["ContainerResource"],
        &[Required(
            "containerResource",
            &[Required("name", CONTAINER_RESOURCE), Required("container", DNS_LABEL), Include(RESOURCE_METRIC_SOURCE)],
        )],
    ),
    When(
        "type",
        &["Pods"],
        &[Required("pods", &[Include(NAMED_METRIC_SOURCE), Optional("target", &[Always("averageValue", &[NotNull])])])],
    ),
    When(
        "type",
        &["Object"],
        &[Required(
            "object",
            &[
                Include(NAMED_METRIC_SOURCE),
                Required("describedObject", OBJECT_REFERENCE),
                Optional("target", &[AtLeastOne(&["value", "averageValue"])]),
            ],
        )],
    ),
    When(
        "type",
        &["External"],
        &[Required(
            "external",
            &[Include(NAMED_METRIC_SOURCE), Optional("target", &[ExactlyOne(&["value", "averageValue"])])],
        )],
    ),
];

const RESOURCE_METRIC_SOURCE: Constraints =
    &[Required("target", &[Include(METRIC_TARGET), ExactlyOne(&["averageUtilization", "averageValue"])])];

const NAMED_METRIC_SOURCE: Constraints =
    &[Required("metric", &[Required("name", PATH_SEGMENT)]), Required("target", METRIC_TARGET)];

const METRIC_TARGET: Constraints = &[
    Required("type", &[ReportAs(Invalid, &[OneOf(&["Utilization", "Value", "AverageValue"])])]),
    Pointer("value", POSITIVE_QUANTITY),
    Pointer("averageValue", POSITIVE_QUANTITY),
    Pointer("averageUtilization", POSITIVE),
];

const SCALING_RULES: Constraints = &[
    Optional("stabilizationWindowSeconds", &[Between(0, 3600)]),
    Pointer("selectPolicy", &[OneOf(&["Max", "Min", "Disabled"])]),
    Pointer("tolerance", &[NeedsGate(FeatureGate::HPAConfigurableTolerance, NON_NEGATIVE_QUANTITY)]),
    Pointer(
        "policies",
        &[
            Size(1, usize::MAX),
            Each(&[
                Always("type", &[OneOf(&["Pods", "Percent"])]),
                Always("value", POSITIVE),
                Always("periodSeconds", &[Between(1, 1800)]),
            ]),
        ],
    ),
];

fn check_target_api_group(validator: &mut Validator, target: Node) {
    let version = target.get("apiVersion");
    if version.as_str_or_empty().is_some_and(|text| !text.contains('/') || text.starts_with('/'))
        && target.get("kind").as_str().is_some_and(|kind| kind != "ReplicationController")
    {
        validator.report_invalid(version, "must specify an API group").help("write it like `apps/v1`");
    }
}

fn check_replica_bounds(validator: &mut Validator, spec: Node) {
    let (min, max) = (spec.get("minReplicas"), spec.get("maxReplicas"));
    // Only an `Object` or `External` metric can scale up from zero replicas.
    let is_object_or_external =
        |metric: &Node| metric.get("type").as_str().is_none_or(|kind| matches!(kind, "Object" | "External"));
    let can_scale_to_zero =
        spec.get("metrics").is_unknown() || spec.get("metrics").items().iter().any(is_object_or_external);
    if min.is_set() {
        validator.check(
            min,
            if can_scale_to_zero {
                &[Relaxed { gate: FeatureGate::HPAScaleToZero, strict: POSITIVE, relaxed: NON_NEGATIVE }]
            } else {
                POSITIVE
            },
        );
    }
    if min.as_int().zip(max.as_int()).is_some_and(|(min, max)| (1..min).contains(&max)) {
        validator.report_invalid(max, message!("must be greater than or equal to `minReplicas` ({})", min));
    }
}
