//! Validation of the API groups that have one kind each.

use super::address::PORT;
use super::constraint::*;
use super::metadata::{LABELS, SELECTOR};
use super::pod::resources::OVERHEAD;
use super::pod::scheduling::TOLERATION;
use super::quantity::BOUNDED_COUNT_OR_PERCENTAGE;
use super::text::*;
use crate::api::schema::decode_base64;
use crate::diagnostics::{message, user_value};
use crate::yaml::Node;

pub const DISRUPTION_BUDGET: Constraints = &[Optional(
    "spec",
    &[
        ReportAs(Invalid, &[AtMostOne(&["minAvailable", "maxUnavailable"])]),
        Pointer("minAvailable", BOUNDED_COUNT_OR_PERCENTAGE),
        Pointer("maxUnavailable", BOUNDED_COUNT_OR_PERCENTAGE),
        Optional("selector", SELECTOR),
        Pointer("unhealthyPodEvictionPolicy", NON_EMPTY_ENUM),
    ],
)];

pub const PRIORITY_CLASS: Constraints =
    &[Pointer("preemptionPolicy", NOT_EMPTY), ReportAs(ErrorType::Forbidden, &[Custom(check_priority_value)])];

fn check_priority_value(validator: &mut Validator, class: Node) {
    let (name, value) = (class.get_path("metadata.name"), class.get("value"));
    match name.as_str() {
        Some("system-node-critical") => validator.check_range(&value, 2_000_001_000, 2_000_001_000),
        Some("system-cluster-critical") => validator.check_range(&value, 2_000_000_000, 2_000_000_000),
        Some(text) if text.starts_with("system-") => {
            validator.report_forbidden(name, "the prefix `system-` is reserved for system priority classes");
        }
        Some(_) => validator.check_range(&value, i64::MIN, 1_000_000_000),
        None => {}
    }
}

pub const RUNTIME_CLASS: Constraints = &[
    Always("handler", DNS_LABEL),
    Optional("overhead", &[Optional("podFixed", OVERHEAD)]),
    Optional(
        "scheduling",
        &[
            Optional("nodeSelector", LABELS),
            Optional(
                "tolerations",
                &[
                    Each(&[Include(TOLERATION), Optional("operator", &[OneOf(&["Equal", "Exists"])])]),
                    Custom(check_unique_tolerations),
                ],
            ),
        ],
    ),
];

fn check_unique_tolerations(validator: &mut Validator, tolerations: Node) {
    let keyed = tolerations.items().iter().filter_map(|toleration| {
        let get_field = |key| toleration.get(key).as_str_or_empty();
        Some(([get_field("key")?, get_field("operator")?, get_field("value")?, get_field("effect")?], *toleration))
    });
    validator.check_unique(keyed);
}

pub const LEASE: Constraints =
    &[Optional("spec", &[Pointer("leaseDurationSeconds", POSITIVE), Optional("leaseTransitions", NON_NEGATIVE)])];

pub const API_SERVICE: Constraints = &[
    Always(
        "spec",
        &[
            Always("version", VERSION),
            Optional("group", SUBDOMAIN),
            Unless("version", &["v1"], &[Required("group", ANY)]),
            Always("groupPriorityMinimum", &[Between(1, 20_000)]),
            Always("versionPriority", &[Between(1, 1000)]),
            Optional("service", &[Required("name", ANY), Required("namespace", ANY), Pointer("port", PORT)]),
            Without(
                "service",
                &[Optional("caBundle", INVALID_IF_SET), Optional("insecureSkipTLSVerify", INVALID_IF_SET)],
            ),
            With("caBundle", &[Optional("insecureSkipTLSVerify", INVALID_IF_SET)]),
        ],
    ),
    Custom(check_api_service_name),
];

fn check_api_service_name(validator: &mut Validator, service: Node) {
    let (name, spec) = (service.get_path("metadata.name"), service.get("spec"));
    if let (Some(text), Some(version), Some(group)) =
        (name.as_str(), spec.get("version").as_str(), spec.get("group").as_str_or_empty())
        && text.split_once('.') != Some((version, group))
    {
        validator.report_invalid(
            name,
            message!("must be {}, from `spec.version` and `spec.group`", user_value(format_args!("{version}.{group}"))),
        );
    }
}

pub const SIGNING_REQUEST: Constraints = &[Required(
    "spec",
    &[
        ReportAs(Invalid, &[Required("request", &[Custom(check_certificate_request)])]),
        Required("signerName", &[Include(SIGNER_NAME), Include(NON_LEGACY_SIGNER)]),
        Required("usages", &[Each(NON_EMPTY_ENUM), Unique("")]),
        Pointer("expirationSeconds", &[Between(600, i64::MAX)]),
    ],
)];

const NON_LEGACY_SIGNER: Constraints = &[Text(Format {
    name: "a signer other than the legacy one",
    help: "use a specific signer, such as `kubernetes.io/kube-apiserver-client`",
    is_valid: |name| name != "kubernetes.io/legacy-unknown",
})];

fn check_certificate_request(validator: &mut Validator, request: Node) {
    let is_request = |pem: &[u8]| memchr::memmem::find(pem, b"-----BEGIN CERTIFICATE REQUEST-----").is_some();
    if request.as_str().and_then(decode_base64).is_some_and(|pem| !is_request(&pem)) {
        validator.report(
            request,
            ErrorType::Invalid,
            "expected a base64-encoded PEM block of type `CERTIFICATE REQUEST`",
        );
    }
}
