//! Services and their endpoints.

use crate::api::validation::create::address::*;
use crate::api::validation::create::constraint::*;
use crate::api::validation::create::metadata::LABELS;
use crate::api::validation::create::small_map::SmallMap;
use crate::api::validation::create::text::*;
use crate::diagnostics::{Condition, message};
use crate::yaml::{Node, Value};

pub const SERVICE: Constraints = &[Always("spec", SPEC), Custom(check_service_annotations)];

const SPEC: Constraints = &[
    Optional("selector", LABELS),
    Optional("ports", &[Each(SERVICE_PORT), Custom(check_port_names), Unique("name"), Custom(check_unique_ports)]),
    Optional("externalIPs", &[Each(ROUTABLE_IP)]),
    Optional("ipFamilies", &[Each(NON_EMPTY_ENUM), Unique("")]),
    Pointer("ipFamilyPolicy", NON_EMPTY_ENUM),
    Pointer("internalTrafficPolicy", NON_EMPTY_ENUM),
    When("ipFamilyPolicy", &["SingleStack"], SINGLE_STACK),
    Without(
        "ipFamilyPolicy",
        &[Custom(|validator, spec| {
            // The default is single-stack, except for a headless Service without a selector.
            let has_address = spec.get("clusterIP").as_str_or_empty().is_some_and(|address| address != "None");
            if has_address || spec.get("selector").entries().next().is_some() {
                validator.check(spec, SINGLE_STACK);
            }
        })],
    ),
    When(
        "sessionAffinity",
        &["ClientIP"],
        &[Optional(
            "sessionAffinityConfig",
            &[Optional("clientIP", &[Pointer("timeoutSeconds", &[Between(1, 86400)])])],
        )],
    ),
    Pointer("trafficDistribution", &[NeedsGate(FeatureGate::ServiceTrafficDistribution, TRAFFIC_DISTRIBUTION)]),
    When("type", &["ExternalName"], EXTERNAL_NAME),
    When("type", &["", "ClusterIP", "NodePort", "LoadBalancer"], WITH_CLUSTER_IP),
    When("type", &["", "ClusterIP"], CLUSTER_IP_SERVICE),
    When("type", &["NodePort", "LoadBalancer"], NODE_PORT_SERVICE),
    When("type", &["LoadBalancer"], LOAD_BALANCER),
    When(
        "type",
        &["", "ClusterIP", "NodePort", "ExternalName"],
        &[
            Optional("loadBalancerSourceRanges", FORBIDDEN),
            Pointer("allocateLoadBalancerNodePorts", FORBIDDEN),
            Pointer("loadBalancerClass", FORBIDDEN),
            Optional("healthCheckNodePort", INVALID_IF_SET),
        ],
    ),
];

const TRAFFIC_DISTRIBUTION: Constraints = &[
    GatedValues(FeatureGate::PreferSameTrafficDistribution, &["PreferSameZone", "PreferSameNode"]),
    OneOf(&["PreferClose", "PreferSameZone", "PreferSameNode"]),
];

const SERVICE_PORT: Constraints = &[Include(NAMED_PORT), Optional("targetPort", PORT_OR_NAME)];

const NAMED_PORT: Constraints =
    &[Always("port", PORT), Optional("name", DNS_LABEL), Pointer("appProtocol", QUALIFIED_NAME)];

const EXTERNAL_NAME: Constraints = &[
    Required(
        "externalName",
        &[Text(Format {
            name: "a lowercase RFC 1123 subdomain",
            help: "use a lowercase DNS name, with no scheme, port or path",
            is_valid: |text| is_subdomain(text.strip_suffix('.').unwrap_or(text)),
        })],
    ),
    Optional("clusterIP", FORBIDDEN),
    Optional("clusterIPs", FORBIDDEN),
    Optional("ipFamilies", FORBIDDEN),
    Pointer("ipFamilyPolicy", FORBIDDEN),
    Optional("externalTrafficPolicy", INVALID_IF_SET),
];

const SINGLE_STACK: Constraints = &[Custom(|validator, spec| {
    for list in ["ipFamilies", "clusterIPs"].map(|key| spec.get(key)) {
        if let [_, second, ..] = list.items()
            && !list.has_placeholders()
        {
            validator
                .report_invalid(*second, "a single-stack Service must not have a second value")
                .help("set `ipFamilyPolicy` to `PreferDualStack` or `RequireDualStack`");
        }
    }
})];

const WITH_CLUSTER_IP: Constraints = &[
    When("clusterIP", &["None"], &[Optional("clusterIPs", &[ReportAs(Invalid, &[Size(0, 1)])])]),
    Unless(
        "clusterIP",
        &["None"],
        &[Optional("clusterIP", IP), Optional("clusterIPs", &[Each(IP), Include(DUAL_STACK)])],
    ),
    Custom(|validator, spec| {
        if spec.get("clusterIP").as_str_or_empty().is_some_and(|address| address != "None") {
            validator.check(spec, &[Required("ports", ANY)]);
        }
    }),
    ReportAs(Invalid, &[With("clusterIPs", &[Required("clusterIP", ANY)])]),
    With("clusterIP", &[Custom(check_cluster_ip_consistency)]),
];

const CLUSTER_IP_SERVICE: Constraints = &[
    Optional("ports", &[Each(&[Optional("nodePort", FORBIDDEN)])]),
    Without(
        "externalIPs",
        &[Optional(
            "externalTrafficPolicy",
            &[ReportAs(Invalid, &[Never("remove it, or use `NodePort` or `LoadBalancer`")])],
        )],
    ),
];

const NODE_PORT_SERVICE: Constraints = &[
    ReportAs(Invalid, &[When("clusterIP", &["None"], &[Always("type", &[OneOf(&["ClusterIP"])])])]),
    Optional("ports", &[Each(&[Optional("nodePort", NODE_PORT)])]),
    Custom(check_node_port_conflicts),
];

const LOAD_BALANCER: Constraints = &[
    Before(33, &[Optional("ports", &[Each(&[Custom(check_kubelet_port)])])]),
    Pointer("loadBalancerClass", QUALIFIED_NAME),
    Optional("loadBalancerSourceRanges", &[Each(SOURCE_RANGE)]),
    When("externalTrafficPolicy", &["", "Cluster"], &[Optional("healthCheckNodePort", INVALID_IF_SET)]),
    When("externalTrafficPolicy", &["Local"], &[Optional("healthCheckNodePort", NODE_PORT)]),
];

const SOURCE_RANGE: Constraints = &[Custom(|validator, range| {
    validator.check(Node { value: range.as_str().map_or(range.value, |text| Value::Str(text.trim())), ..range }, CIDR);
})];

const NODE_PORT: Constraints = &[
    Include(PORT),
    Custom(|validator, port| {
        if matches!(port.as_int(), Some(1..30000 | 32768..65536)) {
            validator
                .report_invalid(port, "must be between 30000 and 32767, inclusive")
                .condition(Condition::assume("this assumes the default `--service-node-port-range` of the API server"));
        }
    }),
];

pub const ENDPOINTS: Constraints = &[Optional(
    "subsets",
    &[Each(&[
        AtLeastOne(&["addresses", "notReadyAddresses"]),
        Optional("addresses", &[Each(ENDPOINT_ADDRESS)]),
        Optional("notReadyAddresses", &[Each(ENDPOINT_ADDRESS)]),
        Optional("ports", &[Each(NAMED_PORT), Custom(check_port_names)]),
    ])],
)];

const ENDPOINT_ADDRESS: Constraints =
    &[Always("ip", ROUTABLE_IP), Optional("hostname", DNS_LABEL), Pointer("nodeName", SUBDOMAIN)];

fn check_kubelet_port(validator: &mut Validator, port: Node) {
    if port.get("port").as_int() == Some(10250) {
        validator.report_invalid(port.get("port"), "a load balancer must not expose the kubelet port");
    }
}

fn check_port_names(validator: &mut Validator, ports: Node) {
    if ports.items().iter().filter(|port| !port.is_unknown()).count() > 1 {
        for name in ports.items().iter().map(|port| port.get("name")).filter(is_zero) {
            validator.report_required(name, "must be set when there is more than one port");
        }
    }
}

fn check_unique_ports(validator: &mut Validator, ports: Node) {
    for key in ["port", "nodePort"] {
        let keyed_ports = ports.items().iter().filter_map(|port| {
            let number = port.find_entry(key).filter(|number| !is_zero(number))?;
            Some(((number.as_int()?, get_protocol(port)?), *number))
        });
        validator.check_unique(keyed_ports);
    }
}

/// Checks that a node port is shared only by entries with the same `port` (and different protocols).
fn check_node_port_conflicts(validator: &mut Validator, spec: Node) {
    let mut port_by_node_port = SmallMap::new();
    let ports = spec.get("ports").items().iter().map(|port| (port.get("nodePort"), port.get("port").as_int()));
    for (node_port, port) in ports.chain([(spec.get("healthCheckNodePort"), Some(0))]) {
        if let (Some(number @ 1..), Some(port)) = (node_port.as_int(), port)
            && !port_by_node_port.insert(number, port)
            && port_by_node_port.get(number) != Some(port)
        {
            validator.report_invalid(node_port, "is already allocated to another port");
        }
    }
}

fn check_cluster_ip_consistency(validator: &mut Validator, spec: Node) {
    let (primary, addresses) = (spec.get("clusterIP"), spec.get("clusterIPs").items());
    if let Some(first) = addresses.first()
        && first.as_str().zip(primary.as_str()).is_some_and(|(first, primary)| first != primary && !primary.is_empty())
    {
        validator.report_invalid(*first, message!("must match `clusterIP` ({})", primary));
    }
    for (address, family) in
        std::iter::once(&primary).chain(addresses.iter().skip(1)).zip(spec.get("ipFamilies").items())
    {
        let actual = address.as_str().and_then(parse_ip).map(|ip| if ip.is_ipv6() { "IPv6" } else { "IPv4" });
        if actual.zip(family.as_str()).is_some_and(|(actual, family)| actual != family) {
            validator.report_invalid(*address, message!("must match its item of `ipFamilies` ({})", family));
        }
    }
}

fn check_service_annotations(validator: &mut Validator, service: Node) {
    let (annotations, spec) = (service.get("metadata").get("annotations"), service.get("spec"));
    if let Some(ranges) = annotations.find_entry("service.beta.kubernetes.io/load-balancer-source-ranges")
        && is_zero(&spec.get("loadBalancerSourceRanges"))
    {
        if spec.get("type").as_str_or_empty().is_some_and(|kind| kind != "LoadBalancer") {
            validator.report_forbidden(key_to_node(ranges), "must not be set unless `type` is `LoadBalancer`");
        } else if let Some(list) = ranges.as_str().filter(|list| !list.trim().is_empty()) {
            list.split(',')
                .for_each(|range| validator.check(Node { value: Value::Str(range), ..*ranges }, SOURCE_RANGE));
        }
    }
    if let Some(mode) = annotations.find_entry("service.kubernetes.io/topology-mode")
        && let Some(hints) = annotations.find_entry("service.kubernetes.io/topology-aware-hints")
        && mode.as_str().zip(hints.as_str()).is_some_and(|(mode, hints)| mode != hints)
    {
        validator
            .report_invalid(*hints, "must match the annotation `service.kubernetes.io/topology-mode`")
            .help("remove this deprecated annotation");
    }
}
