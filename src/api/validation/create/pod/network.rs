//! A pod's ports, host names and DNS settings.

use crate::api::validation::create::address::*;
use crate::api::validation::create::constraint::*;
use crate::api::validation::create::text::*;
use crate::diagnostics::message;
use crate::yaml::Node;

pub const PORTS: Constraints = &[
    Each(&[Required("containerPort", PORT), Optional("name", PORT_NAME), Optional("hostPort", PORT)]),
    Unique("name"),
    Custom(|validator, ports| {
        validator.check_merge_keys(ports.items().iter().filter_map(|port| {
            let number = port.get("containerPort");
            Some(((number.as_int()?, get_protocol(port)?), number))
        }))
    }),
];

pub const HOSTNAME: Constraints = &[Optional("hostname", DNS_LABEL), Optional("subdomain", DNS_LABEL)];

pub const SPEC: Constraints = &[
    Optional("hostAliases", &[Each(&[Always("ip", IP), Optional("hostnames", &[Each(SUBDOMAIN)])]), MergeKey("ip")]),
    Pointer("hostnameOverride", &[NeedsGate(FeatureGate::HostnameOverride, &[Size(0, 64), Include(SUBDOMAIN)])]),
    With(
        "hostnameOverride",
        &[IfEnabled(
            FeatureGate::HostnameOverride,
            &[With("hostNetwork", NO_HOSTNAME_OVERRIDE), With("setHostnameAsFQDN", NO_HOSTNAME_OVERRIDE)],
        )],
    ),
    When("dnsPolicy", &["None"], &[Required("dnsConfig", &[Required("nameservers", ANY)])]),
    Optional(
        "dnsConfig",
        &[
            Optional("nameservers", &[ReportAs(Invalid, &[Size(0, 3)]), Each(IP)]),
            Optional(
                "searches",
                &[ReportAs(Invalid, &[Size(0, 32)]), Each(SEARCH_DOMAIN), Custom(check_search_list_length)],
            ),
            Optional("options", &[Each(&[Required("name", ANY)])]),
        ],
    ),
    When(
        "hostNetwork",
        &["true"],
        &[Optional("containers", &[Each(&[Optional("ports", &[Each(&[Custom(check_host_network_port)])])])])],
    ),
];

const NO_HOSTNAME_OVERRIDE: Constraints = &[Always("hostnameOverride", FORBIDDEN)];

const SEARCH_DOMAIN: Constraints = &[Relaxed {
    gate: FeatureGate::RelaxedDNSSearchValidation,
    strict: &[Text(Format {
        name: "a search domain",
        help: "use a lowercase DNS name",
        is_valid: |text| is_subdomain(text.strip_suffix('.').unwrap_or(text)),
    })],
    relaxed: &[Text(Format {
        name: "a search domain",
        help: "use a lowercase DNS name, which may contain `_`, or `.` alone",
        is_valid: |text| {
            let name = text.strip_suffix('.').unwrap_or(text);
            let is_label = |label: &str| {
                is_token(label.strip_prefix('_').unwrap_or(label), is_lower_or_digit, |byte| b"-_".contains(&byte))
            };
            text == "." || (name.len() <= 253 && name.split('.').all(is_label))
        },
    })],
}];

fn check_search_list_length(validator: &mut Validator, searches: Node) {
    const MAX_SEARCH_LIST_LENGTH: usize = 2048;
    if searches.items().iter().filter_map(Node::as_str).map(|domain| domain.len() + 1).sum::<usize>()
        > MAX_SEARCH_LIST_LENGTH + 1
    {
        validator.report_invalid(
            searches,
            message!("must not have more than {} characters in total", MAX_SEARCH_LIST_LENGTH),
        );
    }
}

fn check_host_network_port(validator: &mut Validator, port: Node) {
    let (container_port, host_port) = (port.get("containerPort"), port.get("hostPort"));
    if container_port
        .as_int()
        .zip(host_port.as_int())
        .is_some_and(|(container_port, host_port)| host_port != 0 && container_port != host_port)
    {
        validator.report_invalid(
            host_port,
            message!("must match `containerPort` ({}) when `hostNetwork` is true", container_port),
        );
    }
}

/// Checks for host port conflicts. `defaults_host_ports` is true for a Pod with `hostNetwork`, where `hostPort`
/// defaults to `containerPort`.
pub fn check_host_ports(validator: &mut Validator, spec: Node, defaults_host_ports: bool) {
    // Init containers run sequentially, so each is checked for conflicts separately.
    let concurrent_groups = spec.get("initContainers").items().chunks(1).chain([spec.get("containers").items()]);
    for containers in concurrent_groups {
        let ports = containers.iter().filter_map(|container| container.find_entry("ports")).flat_map(Node::items);
        let used_ports = ports.filter_map(|port| {
            let host_port = port.get("hostPort");
            let number = if defaults_host_ports && is_zero(&host_port) { port.get("containerPort") } else { host_port };
            let key = (
                number.as_int().filter(|number| *number != 0)?,
                get_protocol(port)?,
                port.get("hostIP").as_str_or_empty()?,
            );
            Some((key, number))
        });
        validator.check_unique(used_ports);
    }
}
