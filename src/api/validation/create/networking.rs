//! Ingresses, network policies and endpoint slices.

use super::address::*;
use super::constraint::*;
use super::metadata::SELECTOR;
use super::text::*;
use crate::diagnostics::message;
use crate::yaml::Node;

pub const INGRESS: Constraints = &[
    Always(
        "spec",
        &[
            ReportAs(Invalid, &[AtLeastOne(&["rules", "defaultBackend"])]),
            Pointer("ingressClassName", SUBDOMAIN),
            Optional("defaultBackend", BACKEND),
            Optional("tls", &[Each(&[Optional("hosts", &[Each(HOST)]), Optional("secretName", SUBDOMAIN)])]),
            Optional(
                "rules",
                &[Each(&[
                    Optional("host", &[Include(HOST), Include(NON_IP_HOST)]),
                    Optional("http", &[Required("paths", &[Each(INGRESS_PATH)])]),
                ])],
            ),
        ],
    ),
    Custom(check_ingress_class_conflict),
];

const HOST: Constraints = &[Text(Format {
    name: "a hostname",
    help: "use a lowercase DNS name with no scheme, port or path; it may start with `*.`",
    is_valid: |text| text.len() <= 253 && is_subdomain(text.strip_prefix("*.").unwrap_or(text)),
})];

const NON_IP_HOST: Constraints = &[Text(Format {
    name: "a DNS name, not an IP address",
    help: "use a DNS name, or omit `host` to match every address",
    is_valid: |text| parse_ip(text).is_none(),
})];

const INGRESS_PATH: Constraints = &[
    Required("pathType", ANY),
    Always("backend", BACKEND),
    Optional("path", ABSOLUTE_PATH),
    When("pathType", &["Exact", "Prefix"], &[ReportAs(Invalid, &[Required("path", NORMALIZED_PATH)])]),
];

const NORMALIZED_PATH: Constraints = &[Text(Format {
    name: "a normalized URL path",
    help: "remove `//`, `%2F`, and `.` or `..` as a segment",
    is_valid: |path| {
        !["//", "%2f", "%2F"].iter().any(|sequence| path.contains(sequence))
            && !path.split('/').any(|segment| matches!(segment, "." | ".."))
    },
})];

const BACKEND: Constraints = &[
    ReportAs(Invalid, &[ExactlyOne(&["service", "resource"])]),
    Optional("resource", OBJECT_REFERENCE),
    Optional(
        "service",
        &[
            Required("name", SERVICE_NAME),
            Required(
                "port",
                &[
                    Optional("name", PORT_NAME),
                    With("name", &[Optional("number", INVALID_IF_SET)]),
                    Without("name", &[Required("number", PORT)]),
                ],
            ),
        ],
    ),
];

const OBJECT_REFERENCE: Constraints =
    &[Pointer("apiGroup", SUBDOMAIN), Required("kind", PATH_SEGMENT), Required("name", PATH_SEGMENT)];

fn check_ingress_class_conflict(validator: &mut Validator, ingress: Node) {
    let (annotation, class_name) = (
        ingress.get_path("metadata.annotations").get("kubernetes.io/ingress.class"),
        ingress.get_path("spec.ingressClassName"),
    );
    if annotation.as_str().zip(class_name.as_str()).is_some_and(|(annotation, class_name)| annotation != class_name) {
        validator
            .report_invalid(annotation, message!("must match `ingressClassName` ({})", class_name))
            .help("remove the annotation");
    }
}

pub const INGRESS_CLASS: Constraints = &[Always(
    "spec",
    &[
        Required("controller", &[Include(DOMAIN_PATH), Size(0, 250)]),
        Optional(
            "parameters",
            &[
                Include(OBJECT_REFERENCE),
                Pointer("scope", &[OneOf(&["Cluster", "Namespace"])]),
                When("scope", &["Namespace"], &[Required("namespace", DNS_LABEL)]),
                When("scope", &["", "Cluster"], &[Pointer("namespace", FORBIDDEN)]),
            ],
        ),
    ],
)];

pub const NETWORK_POLICY: Constraints = &[Optional(
    "spec",
    &[
        Optional("podSelector", SELECTOR),
        Optional("policyTypes", &[ReportAs(Invalid, &[Size(0, 2)]), Each(NON_EMPTY_ENUM)]),
        Optional("ingress", &[Each(&[Optional("ports", POLICY_PORTS), Optional("from", PEERS)])]),
        Optional("egress", &[Each(&[Optional("ports", POLICY_PORTS), Optional("to", PEERS)])]),
    ],
)];

const POLICY_PORTS: Constraints = &[Each(&[
    Pointer("protocol", NON_EMPTY_ENUM),
    Pointer("port", PORT_OR_NAME),
    Custom(|validator, port| {
        let (first, last) = (port.get("port"), port.get("endPort"));
        if last.is_set() && (first.is_null() || first.as_str().is_some()) {
            validator.report_invalid(last, "must not be set unless `port` is a number");
        } else if last.is_set() {
            validator.check_range(&last, first.as_int().unwrap_or(1).clamp(1, 65535), 65535);
        }
    }),
])];

const PEERS: Constraints = &[Each(&[
    AtLeastOne(&["podSelector", "namespaceSelector", "ipBlock"]),
    Optional("podSelector", SELECTOR),
    Optional("namespaceSelector", SELECTOR),
    With("ipBlock", &[Optional("podSelector", FORBIDDEN), Optional("namespaceSelector", FORBIDDEN)]),
    Optional("ipBlock", &[Required("cidr", CIDR), Optional("except", &[Each(CIDR)]), Custom(check_except_ranges)]),
])];

fn check_except_ranges(validator: &mut Validator, block: Node) {
    let cidr = block.get("cidr");
    let Some(outer) = cidr.as_str().and_then(Cidr::parse) else { return };
    for exception in block.get("except").items() {
        if exception.as_str().and_then(Cidr::parse).is_some_and(|inner| !outer.strictly_contains(inner)) {
            validator.report_invalid(*exception, message!("must be a strict subset of `cidr` ({})", cidr));
        }
    }
}

pub const SERVICE_CIDR: Constraints = &[Always(
    "spec",
    &[Required(
        "cidrs",
        &[
            Include(DUAL_STACK),
            Since(33, &[Each(CANONICAL_IP)]),
            Each(&[Text(Format {
                name: "a CIDR range with no bits set beyond the prefix length",
                help: "write it like `10.96.0.0/16`",
                is_valid: |text| Cidr::parse(text).is_some_and(|range| !range.has_host_bits()),
            })]),
        ],
    )],
)];

pub const IP_ADDRESS: Constraints = &[Always(
    "spec",
    &[Required(
        "parentRef",
        &[
            Optional("group", SUBDOMAIN),
            Required("resource", PATH_SEGMENT),
            Required("name", PATH_SEGMENT),
            Optional("namespace", PATH_SEGMENT),
        ],
    )],
)];

pub const ENDPOINT_SLICE: Constraints = &[
    Required("addressType", ANY),
    Optional("endpoints", &[Size(0, 1000), Each(ENDPOINT)]),
    Custom(check_address_types),
    Optional(
        "ports",
        &[
            Each(&[
                Optional("name", DNS_LABEL),
                Pointer("protocol", NON_EMPTY_ENUM),
                Pointer("appProtocol", QUALIFIED_NAME),
            ]),
            UniqueEvenIfEmpty("name"),
        ],
    ),
];

const ENDPOINT: Constraints = &[
    Required("addresses", &[Size(1, 100)]),
    Pointer("hostname", DNS_LABEL),
    Pointer("nodeName", SUBDOMAIN),
    Optional(
        "hints",
        &[
            Optional("forZones", &[Size(0, 8), Each(&[Optional("name", LABEL_VALUE)]), UniqueEvenIfEmpty("name")]),
            Optional(
                "forNodes",
                &[NeedsGate(
                    FeatureGate::PreferSameTrafficDistribution,
                    &[Size(0, 8), Each(&[Always("name", SUBDOMAIN)]), Unique("name")],
                )],
            ),
        ],
    ),
];

fn check_address_types(validator: &mut Validator, slice: Node) {
    const HELP: &str = "use addresses of the slice's `addressType`";
    let constraints: Constraints = match slice.get("addressType").as_str() {
        Some("IPv4") => &[
            Include(ROUTABLE_IP),
            Text(Format {
                name: "an IPv4 address",
                help: HELP,
                is_valid: |text| parse_ip(text).is_none_or(|ip| ip.is_ipv4()),
            }),
        ],
        Some("IPv6") => &[
            Include(ROUTABLE_IP),
            Text(Format {
                name: "an IPv6 address",
                help: HELP,
                is_valid: |text| parse_ip(text).is_none_or(|ip| ip.is_ipv6()),
            }),
            Since(33, CANONICAL_IP),
        ],
        Some("FQDN") => FQDN,
        _ => return,
    };
    for address in slice.get("endpoints").items().iter().flat_map(|endpoint| endpoint.get("addresses").items()) {
        validator.check(*address, constraints);
    }
}

const FQDN: Constraints = &[Text(Format {
    name: "a fully qualified domain name",
    help: "write it like `db.example.com`",
    is_valid: |text| {
        let name = text.strip_suffix('.').unwrap_or(text);
        name.len() <= 253 && name.contains('.') && name.split('.').all(is_dns_label)
    },
})];
