//! Validation of dynamic resource allocation: DeviceClasses and ResourceClaims.

use super::constraint::*;
use super::metadata::CLAIM_TEMPLATE_METADATA;
use super::quantity::is_extended_resource;
use super::small_map::NameIndex;
use super::text::*;
use crate::api::cel;
use crate::yaml::Node;

const MAX_ITEMS: usize = 32;

pub const DEVICE_CLASS: Constraints = &[Optional(
    "spec",
    &[
        Optional("selectors", SELECTORS),
        Optional("config", &[Size(0, MAX_ITEMS), Each(CONFIGURATION)]),
        Pointer("extendedResourceName", &[NeedsGate(FeatureGate::DRAExtendedResource, EXTENDED_RESOURCE)]),
    ],
)];

const EXTENDED_RESOURCE: Constraints = &[Text(Format {
    name: "an extended resource name",
    help: "write it like `example.com/gpu`",
    is_valid: |name| is_extended_resource(name) && is_qualified_name(name),
})];

pub const CLAIM: Constraints = &[Optional(
    "spec",
    &[Optional(
        "devices",
        &[
            Optional("requests", &[Size(0, MAX_ITEMS), Each(REQUEST), Unique("name")]),
            Optional("constraints", &[Size(0, MAX_ITEMS), Each(DEVICE_CONSTRAINT)]),
            Optional("config", &[Size(0, MAX_ITEMS), Each(CONFIGURATION)]),
            Custom(check_request_references),
        ],
    )],
)];

pub const CLAIM_TEMPLATE: Constraints =
    &[Optional("spec", &[Optional("metadata", CLAIM_TEMPLATE_METADATA), Include(CLAIM)])];

const SELECTORS: Constraints = &[
    Size(0, MAX_ITEMS),
    Each(&[Required("cel", &[Required("expression", &[Size(1, 10 << 10), Custom(check_cel_expression)])])]),
];

const CONFIGURATION: Constraints = &[Required(
    "opaque",
    &[Required("driver", CSI_DRIVER_NAME), Required("parameters", &[Custom(check_parameters_type)])],
)];

/// Older API versions set `deviceClassName` directly on the request.
const REQUEST_KINDS: &[&str] = &["exactly", "firstAvailable", "deviceClassName"];

const REQUEST: Constraints = &[
    Always("name", DNS_LABEL),
    AtLeastOne(REQUEST_KINDS),
    ReportAs(Invalid, &[AtMostOne(REQUEST_KINDS)]),
    Optional("exactly", EXACT_DEVICE_REQUEST),
    Optional(
        "firstAvailable",
        &[Size(0, 8), Each(&[Always("name", DNS_LABEL), Include(EXACT_DEVICE_REQUEST)]), Unique("name")],
    ),
];

const EXACT_DEVICE_REQUEST: Constraints = &[
    Required("deviceClassName", SUBDOMAIN),
    Optional("selectors", SELECTORS),
    Optional("allocationMode", &[OneOf(&["ExactCount", "All"])]),
    Optional("count", POSITIVE),
    Optional("tolerations", &[NeedsGate(FeatureGate::DRADeviceTaints, &[Each(DEVICE_TOLERATION)])]),
    Optional("capacity", &[NeedsGate(FeatureGate::DRAConsumableCapacity, ANY)]),
    Optional("derivedAttributes", &[NeedsGate(FeatureGate::DRADerivedAttributes, ANY)]),
    When("allocationMode", &["All"], &[Optional("count", INVALID_IF_SET)]),
];

const DEVICE_TOLERATION: Constraints = &[
    Optional("key", QUALIFIED_NAME),
    Optional("operator", &[OneOf(&["Equal", "Exists"])]),
    When("operator", &["", "Equal"], &[Optional("value", LABEL_VALUE)]),
    When("operator", &["Exists"], &[Optional("value", INVALID_IF_SET)]),
    Optional("effect", &[OneOf(&["NoExecute", "NoSchedule", "None"])]),
];

const DEVICE_CONSTRAINT: Constraints = &[
    AtLeastOne(&["matchAttribute", "distinctAttribute"]),
    Pointer("matchAttribute", ATTRIBUTE_NAME),
    Without(
        "matchAttribute",
        &[Pointer("distinctAttribute", &[NeedsGate(FeatureGate::DRAConsumableCapacity, ATTRIBUTE_NAME)])],
    ),
];

const ATTRIBUTE_NAME: Constraints = &[Text(Format {
    name: "a fully qualified attribute name",
    help: "write it like `gpu.example.com/model`",
    is_valid: |text| {
        let (domain, name) = text.split_once('/').unwrap_or_default();
        name.contains('/') || (is_subdomain_ignore_case(domain) && name.len() <= 32 && is_identifier(name))
    },
})];

fn check_request_references(validator: &mut Validator, devices: Node) {
    let requests = NameIndex::from_items(&[(devices.get("requests"), &["name"])]);
    for referrer in ["constraints", "config"].into_iter().flat_map(|key| devices.get(key).items()) {
        validator.check(*referrer, &[Optional("requests", &[Each(NOT_EMPTY), Unique("")])]);
        for (text, node) in key_by_field(referrer.get("requests").items(), "") {
            let (name, subrequest) =
                text.split_once('/').map_or((text, None), |(name, subrequest)| (name, Some(subrequest)));
            let is_subrequest_missing = |(request, subrequest): (&Node, _)| {
                NameIndex::from_items(&[(request.get("firstAvailable"), &["name"])]).is_missing(subrequest)
            };
            if requests.is_missing(name) || requests.get(name).zip(subrequest).is_some_and(is_subrequest_missing) {
                validator.report_invalid(node, "must be the name of a request or subrequest of the claim");
            }
        }
    }
}

fn check_cel_expression(validator: &mut Validator, expression: Node) {
    cel::check_expression(
        expression,
        cel::CompileOptions { variables: &[("device", None)], result_type: Some("bool"), max_evaluations: 0 },
        validator.violations,
    );
}

fn check_parameters_type(validator: &mut Validator, parameters: Node) {
    if !parameters.is_map() {
        validator.report(parameters, ErrorType::Invalid, "must be a map");
    }
}
