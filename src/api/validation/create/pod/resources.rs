//! Requests, limits and resource claims.

use super::iter_containers;
use crate::api::quantity::Quantity;
use crate::api::validation::create::constraint::*;
use crate::api::validation::create::quantity::*;
use crate::api::validation::create::small_map::NameIndex;
use crate::api::validation::create::text::*;
use crate::diagnostics::{message, user_key};
use crate::yaml::Node;

pub const CONTAINER_RESOURCES: Constraints = &[
    Optional("limits", RESOURCE_LIST),
    Optional("requests", RESOURCE_LIST),
    Custom(check_requests_against_limits),
    Custom(|validator, resources| {
        check_huge_pages_with_cpu_or_memory(validator, &[resources.get("limits"), resources.get("requests")])
    }),
];

pub const OVERHEAD: Constraints = &[
    Include(RESOURCE_LIST),
    Custom(|validator, overhead| check_huge_pages_with_cpu_or_memory(validator, &[overhead])),
];

pub const SPEC: Constraints = &[
    Optional("overhead", OVERHEAD),
    Optional("resourceClaims", &[NeedsGate(FeatureGate::DynamicResourceAllocation, &[Each(CLAIM), Unique("name")])]),
    IfEnabled(FeatureGate::DynamicResourceAllocation, &[Custom(check_claim_references)]),
    Optional(
        "resources",
        &[Custom(|validator, resources| {
            // Charts often write `resources: {}`, which loses nothing if it is dropped.
            if !resources.children().is_empty() {
                validator.check(resources, &[NeedsGate(FeatureGate::PodLevelResources, POD_RESOURCES)]);
            }
        })],
    ),
];

const RESOURCE_LIST: Constraints =
    &[Keys(CONTAINER_RESOURCE), Each(&[Include(RESOURCE_QUANTITY), Custom(check_huge_pages_multiple)])];

const POD_RESOURCES: Constraints = &[
    Pointer("claims", &[Never("list claims in the containers that use them")]),
    Optional("limits", &[ReportAs(Unsupported, &[Keys(POD_RESOURCE_NAME)])]),
    Optional("requests", &[ReportAs(Unsupported, &[Keys(POD_RESOURCE_NAME)])]),
    Include(CONTAINER_RESOURCES),
];

const POD_RESOURCE_NAME: Constraints = &[Text(Format {
    name: "a pod-level resource",
    help: "use `cpu`, `memory` or `hugepages-<size>`, and request others in a container",
    is_valid: |name| matches!(name, "cpu" | "memory") || is_huge_pages(name),
})];

const CLAIM: Constraints = &[
    Required("name", DNS_LABEL),
    ReportAs(Invalid, &[ExactlyOne(&["resourceClaimName", "resourceClaimTemplateName"])]),
    Pointer("resourceClaimName", SUBDOMAIN),
    Pointer("resourceClaimTemplateName", SUBDOMAIN),
];

fn check_huge_pages_multiple(validator: &mut Validator, node: Node) {
    let (Some(page_size), Some(quantity)) = (node.key.strip_prefix("hugepages-"), Quantity::from_node(node)) else {
        return;
    };
    let page_size =
        Quantity::parse(page_size).filter(|page_size| *page_size > Quantity::ZERO && page_size.is_integer());
    let to_bytes = |quantity: Quantity| quantity.0.unsigned_abs().div_ceil(Quantity::ONE.0.unsigned_abs());
    if page_size.is_none_or(|page_size| to_bytes(quantity) % to_bytes(page_size) != 0) {
        validator
            .report_invalid(node, "must be a multiple of the page size")
            .help("write it like `hugepages-2Mi: 100Mi`");
    }
}

fn check_requests_against_limits(validator: &mut Validator, resources: Node) {
    let (requests, limits) = (resources.get("requests"), resources.get("limits"));
    let limits_by_name = NameIndex::from_entries(limits);
    for request in requests.entries() {
        let name = request.key;
        match limits_by_name.get(name) {
            Some(limit) if is_overcommit_allowed(name) => check_at_most(validator, *request, *limit, "the limit"),
            Some(limit)
                if Quantity::from_resource_node(*request)
                    .zip(Quantity::from_resource_node(*limit))
                    .is_some_and(|(request_quantity, limit_quantity)| request_quantity != limit_quantity) =>
            {
                validator.report_invalid(
                    *request,
                    message!("must be equal to the limit ({}), since this resource cannot be overcommitted", limit),
                );
            }
            None if !is_overcommit_allowed(name) && limits_by_name.is_missing(name) => {
                validator
                    .report_required(
                        *request,
                        message!("a limit must be set for {}, which cannot be overcommitted", user_key(name)),
                    )
                    .help("set a limit that equals the request");
            }
            _ => {}
        }
    }
}

fn check_huge_pages_with_cpu_or_memory(validator: &mut Validator, maps: &[Node]) {
    let mut entries = maps.iter().flat_map(Node::entries);
    if let Some(pages) = entries.clone().find(|node| is_huge_pages(node.key))
        && !entries.any(|node| matches!(node.key, "cpu" | "memory"))
        && !maps.iter().any(Node::is_open)
    {
        validator.report_forbidden(key_to_node(pages), "huge pages require a `cpu` or `memory` request or limit");
    }
}

fn check_claim_references(validator: &mut Validator, spec: Node) {
    let mut declared = None;
    for claims in iter_containers(spec).filter_map(|container| container.find_entry("resources")?.find_entry("claims"))
    {
        validator.check(*claims, &[Each(&[Required("name", ANY), Optional("request", DNS_LABEL)])]);
        let declared =
            declared.get_or_insert_with(|| NameIndex::from_items(&[(spec.get("resourceClaims"), &["name"])]));
        for (_, node) in key_by_field(claims.items(), "name").filter(|(name, _)| declared.is_missing(name)) {
            validator.report_not_found(node, "resourceClaims");
        }
        validator.check_unique(key_by_two_fields(*claims, "name", "request"));
    }
}

/// Checks the containers' resources against the pod's. If `has_defaults` (a Pod, not a template), an absent request
/// defaults to the limit, or to the containers' total request.
pub fn check_pod_level_resources(validator: &mut Validator, spec: Node, has_defaults: bool) {
    let Some(pod_resources) =
        spec.find_entry("resources").filter(|_| validator.is_enabled(FeatureGate::PodLevelResources))
    else {
        return;
    };
    for name in ["cpu", "memory"] {
        let (request, limit) = (pod_resources.get("requests").get(name), pod_resources.get("limits").get(name));
        if limit.is_set() {
            let limits =
                spec.get("containers").items().iter().map(|container| container.get_path("resources.limits").get(name));
            limits
                .filter(Node::is_set)
                .for_each(|container_limit| check_at_most(validator, container_limit, limit, "the pod-level limit"));
        }
        let required = compute_total_request(spec, |container| {
            let container_request = container.get_path("resources.requests").get(name);
            let node = if container_request.is_null() && has_defaults {
                container.get_path("resources.limits").get(name)
            } else {
                container_request
            };
            Quantity::from_resource_node(node).unwrap_or_default().0
        });
        let bound = if request.is_null() && has_defaults { limit } else { request };
        if bound.is_set() && Quantity::from_resource_node(bound).is_some_and(|bound| bound.0 < required) {
            validator.report_invalid(bound, "must be greater than or equal to the sum of the container requests");
        }
    }
}

/// Returns the peak concurrent request: an init container plus the preceding sidecars, or all long-running containers.
fn compute_total_request(spec: Node, get_request: impl Fn(&Node) -> i128) -> i128 {
    let (mut sidecars, mut peak) = (0i128, 0i128);
    for init in spec.get("initContainers").items() {
        let running = sidecars.saturating_add(get_request(init));
        peak = peak.max(running);
        if init.get("restartPolicy").as_str() == Some("Always") {
            sidecars = running;
        }
    }
    spec.get("containers").items().iter().map(get_request).fold(sidecars, i128::saturating_add).max(peak)
}
