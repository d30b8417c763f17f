//! ResourceQuotas and LimitRanges.

use crate::api::quantity::Quantity;
use crate::api::validation::create::constraint::*;

use crate::api::validation::create::quantity::*;
use crate::api::validation::create::small_map::NameIndex;
use crate::api::validation::create::text::is_qualified_name;
use crate::diagnostics::{code, message};
use crate::yaml::Node;

pub const QUOTA: Constraints = &[Optional(
    "spec",
    &[
        Optional("hard", &[Keys(QUOTA_RESOURCE), Each(RESOURCE_QUANTITY)]),
        ReportAs(Invalid, &[Optional("scopes", &[Each(NOT_EMPTY)])]),
        Optional("scopeSelector", &[Optional("matchExpressions", &[Each(SCOPE_REQUIREMENT)])]),
        Custom(|validator, spec| {
            check_scopes(validator, spec.get("hard"), spec.get("scopes"), "");
            check_scopes(validator, spec.get("hard"), spec.get_path("scopeSelector.matchExpressions"), "scopeName");
        }),
    ],
)];

const QUOTA_RESOURCE: Constraints = &[Text(Format {
    name: "a standard quota resource or a fully qualified resource name",
    help: "use a name such as `requests.cpu`, `limits.memory`, `pods` or `count/deployments.apps`",
    is_valid: |name| is_qualified_name(name) && (name.contains('/') || is_standard_resource(name)),
})];

const LIMIT_RANGE_RESOURCE: Constraints = &[Custom(|validator, name| {
    if name.as_str() != Some("storage") {
        validator.check(name, QUOTA_RESOURCE);
    }
})];

const SCOPE_REQUIREMENT: Constraints = &[
    ReportAs(Invalid, &[Required("scopeName", ANY), Required("operator", ANY)]),
    When("operator", &["In", "NotIn"], &[Required("values", ANY)]),
    When("operator", &["Exists", "DoesNotExist"], &[Optional("values", INVALID_IF_SET)]),
    When(
        "scopeName",
        &["Terminating", "NotTerminating", "BestEffort", "NotBestEffort", "CrossNamespacePodAffinity"],
        &[Optional("operator", &[ReportAs(Invalid, &[OneOf(&["Exists"])])])],
    ),
];

fn strip_requirement_prefix(name: &str) -> &str {
    name.strip_prefix("requests.").or(name.strip_prefix("limits.")).unwrap_or(name)
}

fn is_standard_resource(name: &str) -> bool {
    matches!(strip_requirement_prefix(name), "cpu" | "memory" | "ephemeral-storage")
        || name == "requests.storage"
        || is_huge_pages(name.strip_prefix("requests.").unwrap_or(name))
        || OBJECT_COUNT_RESOURCES.contains(&name)
}

fn check_scopes(validator: &mut Validator, hard: Node, list: Node, key: &'static str) {
    const CONFLICTING_SCOPES: [[&str; 2]; 2] = [["BestEffort", "NotBestEffort"], ["Terminating", "NotTerminating"]];
    let find_scope = |scope_name: &str| {
        key_by_field(list.items(), key).find(|(scope, _)| *scope == scope_name).map(|(_, node)| node)
    };
    for [first, second] in CONFLICTING_SCOPES {
        if let (Some(_), Some(node)) = (find_scope(first), find_scope(second)) {
            validator.report_invalid(node, message!("conflicts with the scope {}", code(first)));
        }
    }
    let scopes = CONFLICTING_SCOPES.iter().flatten().chain(&[
        "PriorityClass",
        "CrossNamespacePodAffinity",
        "VolumeAttributesClass",
    ]);
    for &scope in scopes.filter(|scope| find_scope(scope).is_some()) {
        let is_in_scope = |name: &str| match scope {
            "BestEffort" => name == "pods",
            "VolumeAttributesClass" => matches!(name, "persistentvolumeclaims" | "requests.storage"),
            _ => matches!(strip_requirement_prefix(name), "pods" | "cpu" | "memory"),
        };
        for entry in hard.entries().filter(|entry| is_standard_resource(entry.key) && !is_in_scope(entry.key)) {
            validator
                .report_invalid(key_to_node(entry), message!("is not supported with the scope {}", code(scope)))
                .help("move this resource to a quota without that scope");
        }
    }
}

pub const LIMIT_RANGE: Constraints = &[Optional("spec", &[Optional("limits", &[Each(LIMIT), Unique("type")])])];

const LIMIT: Constraints = &[
    Always(
        "type",
        &[Text(Format {
            name: "a standard or fully qualified limit type",
            help: "use `Container`, `Pod` or `PersistentVolumeClaim`",
            is_valid: |text| {
                matches!(text, "Container" | "Pod" | "PersistentVolumeClaim")
                    || (text.contains('/') && is_qualified_name(text))
            },
        })],
    ),
    When("type", &["Container", "Pod"], &[Each(&[Keys(CONTAINER_RESOURCE)])]),
    Unless("type", &["Container", "Pod"], &[Each(&[Keys(LIMIT_RANGE_RESOURCE)])]),
    When(
        "type",
        &["Pod"],
        &[
            Optional("default", &[ReportAs(ErrorType::Forbidden, &[Size(0, 0)])]),
            Optional("defaultRequest", &[ReportAs(ErrorType::Forbidden, &[Size(0, 0)])]),
        ],
    ),
    When(
        "type",
        &["PersistentVolumeClaim"],
        &[Custom(|validator, limit| {
            if ["min", "max"]
                .iter()
                .all(|bound| !limit.get(bound).is_open() && limit.get(bound).find_entry("storage").is_none())
            {
                validator.report_required(limit, "must specify `min.storage` or `max.storage`");
            }
        })],
    ),
    Custom(check_limit_bounds),
];

fn check_limit_bounds(validator: &mut Validator, limit: Node) {
    const ASCENDING_BOUNDS: [&str; 4] = ["min", "defaultRequest", "default", "max"];
    let bounds = ASCENDING_BOUNDS.map(|bound| NameIndex::from_entries(limit.get(bound)));
    for (index, lower_name) in ASCENDING_BOUNDS.into_iter().enumerate() {
        for lower in limit.get(lower_name).entries() {
            for (upper_name, quantities) in ASCENDING_BOUNDS.into_iter().zip(&bounds).skip(index + 1) {
                quantities
                    .get(lower.key)
                    .into_iter()
                    .for_each(|upper| check_at_most(validator, *lower, *upper, code(upper_name)));
            }
        }
    }
    let [min, _, default, max] = &bounds;
    let is_container = limit.get("type").as_str() == Some("Container");
    for request in limit.get("defaultRequest").entries().filter(|request| !is_overcommit_allowed(request.key)) {
        let implicit_default = max.get(request.key).filter(|_| is_container && default.is_missing(request.key));
        if let Some(default) = default.get(request.key).or(implicit_default) {
            check_at_most(validator, *default, *request, "`defaultRequest`");
        }
    }
    for ratio in limit.get("maxLimitRequestRatio").entries() {
        let Some(quantity) = Quantity::from_resource_node(*ratio) else { continue };
        let get_bound = |bound: &NameIndex<'_>| Some(Quantity::from_resource_node(*bound.get(ratio.key)?)?.0 as f64);
        let max_ratio = get_bound(max).zip(get_bound(min)).map_or(f64::INFINITY, |(max, min)| max / min);
        if quantity < Quantity::ONE || quantity.0 as f64 / Quantity::ONE.0 as f64 > max_ratio * (1.0 + f64::EPSILON) {
            validator.report_invalid(*ratio, "must be between 1 and `max` divided by `min`");
        }
    }
}
