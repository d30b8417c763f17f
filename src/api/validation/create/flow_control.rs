//! Validation of API Priority and Fairness objects.

use super::admission::check_wildcard_exclusive;
use super::constraint::*;
use super::text::*;
use crate::diagnostics::{message, user_value};
use crate::yaml::Node;

pub const FLOW_SCHEMA: Constraints = &[
    Always(
        "spec",
        &[
            Optional("matchingPrecedence", &[Between(1, 10_000)]),
            Required("priorityLevelConfiguration", &[Required("name", SUBDOMAIN)]),
            Optional("distinguisherMethod", &[Always("type", &[OneOf(&["ByUser", "ByNamespace"])])]),
            Optional("rules", &[Each(RULE)]),
        ],
    ),
    Custom(|validator, schema| {
        check_reserved_for_exempt(validator, schema, "spec.matchingPrecedence", |precedence| {
            precedence.as_int() == Some(1)
        })
    }),
];

const RULE: Constraints = &[
    Required("subjects", &[Each(SUBJECT)]),
    AtLeastOne(&["resourceRules", "nonResourceRules"]),
    Optional(
        "resourceRules",
        &[Each(&[
            Required("verbs", VERBS),
            Required("apiGroups", EXCLUSIVE_WILDCARD),
            Required("resources", EXCLUSIVE_WILDCARD),
            Without("clusterScope", &[Required("namespaces", ANY)]),
            Optional("namespaces", &[Include(EXCLUSIVE_WILDCARD), Each(NAMESPACE)]),
        ])],
    ),
    Optional(
        "nonResourceRules",
        &[Each(&[
            Required("verbs", VERBS),
            Required("nonResourceURLs", &[Include(EXCLUSIVE_WILDCARD), Each(NON_RESOURCE_URL)]),
        ])],
    ),
];

const EXCLUSIVE_WILDCARD: Constraints = &[Custom(check_wildcard_exclusive)];

const VERBS: Constraints = &[
    Include(EXCLUSIVE_WILDCARD),
    Each(&[OneOf(&["*", "get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "proxy"])]),
];

const NAMESPACE: Constraints = &[Text(Format {
    name: "a namespace",
    help: "use a namespace name, or `*`",
    is_valid: |text| text == "*" || is_dns_label(text),
})];

const NON_RESOURCE_URL: Constraints = &[Text(Format {
    name: "a URL path, with an optional trailing wildcard",
    help: "write it like `/healthz` or `/healthz/*`",
    is_valid: |text| {
        let is_valid_path = text.starts_with('/') && !text.contains(' ') && !text.contains("//");
        text == "*" || (is_valid_path && !text.strip_suffix("/*").unwrap_or(text).contains('*'))
    },
})];

const SUBJECT: Constraints = &[
    Always("kind", &[OneOf(&["User", "Group", "ServiceAccount"])]),
    AtMostOne(&["user", "group", "serviceAccount"]),
    When("kind", &["User"], &[Required("user", &[Required("name", ANY)])]),
    When("kind", &["Group"], &[Required("group", &[Required("name", ANY)])]),
    When(
        "kind",
        &["ServiceAccount"],
        &[Required(
            "serviceAccount",
            &[Required("namespace", DNS_LABEL), Unless("name", &["*"], &[Required("name", SUBDOMAIN)])],
        )],
    ),
];

pub const PRIORITY_LEVEL: Constraints = &[
    Always(
        "spec",
        &[
            Always("type", &[OneOf(&["Limited", "Exempt"])]),
            When("type", &["Limited"], &[Required("limited", LIMITED), Optional("exempt", FORBIDDEN)]),
            When("type", &["Exempt"], &[Optional("limited", FORBIDDEN)]),
        ],
    ),
    Custom(|validator, level| {
        check_reserved_for_exempt(validator, level, "spec.type", |kind| kind.as_str() == Some("Exempt"))
    }),
];

const LIMITED: Constraints = &[
    Optional("nominalConcurrencyShares", NON_NEGATIVE),
    Optional("lendablePercent", &[Between(0, 100)]),
    Optional("borrowingLimitPercent", NON_NEGATIVE),
    Required(
        "limitResponse",
        &[
            Always("type", &[OneOf(&["Queue", "Reject"])]),
            When("type", &["Reject"], &[Optional("queuing", FORBIDDEN)]),
            When("type", &["Queue"], &[Required("queuing", QUEUING)]),
        ],
    ),
];

const QUEUING: Constraints = &[
    Optional("queues", &[Between(1, 10_000_000)]),
    Optional("queueLengthLimit", POSITIVE),
    Custom(|validator, queuing| {
        const MAX_HASH_BITS: f64 = 60.0;
        let get_size =
            |key, default| get_int_or(queuing.get(key), 0).map(|size| if size == 0 { default } else { size });
        if let (Some(queues @ 1..), Some(hand_size)) = (get_size("queues", 64), get_size("handSize", 8))
            && (!(1..=queues).contains(&hand_size) || (queues as f64).log2() * hand_size as f64 > MAX_HASH_BITS)
        {
            validator
                .report_invalid(
                    queuing.get("handSize"),
                    message!(
                        "must be between 1 and `queues` ({}), and need at most 60 bits of entropy",
                        user_value(queues)
                    ),
                )
                .help("use a smaller `handSize`; the default is 8");
        }
    }),
];

fn check_reserved_for_exempt(
    validator: &mut Validator,
    object: Node,
    path: &'static str,
    is_reserved: fn(Node) -> bool,
) {
    let value = object.get_path(path);
    if is_reserved(value) && object.get_path("metadata.name").as_str().is_some_and(|name| name != "exempt") {
        validator.report_invalid(value, "is reserved for the object named `exempt`");
    }
}
