//! Validation of affinity, tolerations and topology spread constraints.

use crate::api::validation::create::constraint::*;
use crate::api::validation::create::metadata::SELECTOR;
use crate::api::validation::create::node_selector::{NODE_SELECTOR, NODE_TERM};
use crate::api::validation::create::small_map::{NameIndex, SmallMap, find_duplicates};
use crate::api::validation::create::text::*;
use crate::yaml::Node;

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";
const WEIGHT: Constraint = Always("weight", &[Between(1, 100)]);

pub const SPEC: Constraints = &[
    Optional("nodeName", SUBDOMAIN),
    Optional("priorityClassName", SUBDOMAIN),
    Pointer("preemptionPolicy", NOT_EMPTY),
    Optional("tolerations", &[Each(&[Include(TOLERATION), When("operator", &["Gt", "Lt"], COMPARISON_TOLERATION)])]),
    Optional("workloadRef", &[Before(36, &[NeedsGate(FeatureGate::GenericWorkload, ANY)])]),
    Optional("schedulingGroup", &[Since(36, &[NeedsGate(FeatureGate::GenericWorkload, ANY)])]),
    Optional("evictionResponders", &[NeedsGate(FeatureGate::EvictionRequestAPI, ANY)]),
    Optional("schedulingGates", &[Each(&[Always("name", QUALIFIED_NAME)]), Unique("name")]),
    Optional(
        "topologySpreadConstraints",
        &[
            Each(SPREAD_CONSTRAINT),
            Custom(|validator, spreads| {
                validator.check_unique(key_by_two_fields(spreads, "topologyKey", "whenUnsatisfiable"))
            }),
        ],
    ),
    Optional(
        "affinity",
        &[
            Optional("nodeAffinity", NODE_AFFINITY),
            Optional("podAffinity", POD_AFFINITY),
            Optional("podAntiAffinity", POD_AFFINITY),
        ],
    ),
];

pub const TOLERATION: Constraints = &[
    Optional("key", QUALIFIED_NAME),
    Without("key", &[ReportAs(Invalid, &[Always("operator", &[OneOf(&["Exists"])])])]),
    When("operator", &["", "Equal"], &[Optional("value", LABEL_VALUE)]),
    When("operator", &["Exists"], &[Optional("value", INVALID_IF_SET)]),
    When("effect", &["", "NoSchedule", "PreferNoSchedule"], &[Pointer("tolerationSeconds", INVALID_IF_SET)]),
];

const COMPARISON_TOLERATION: Constraints = &[
    Always("operator", &[GatedValues(FeatureGate::TaintTolerationComparisonOperators, &["Gt", "Lt"])]),
    Always(
        "value",
        &[Text(Format {
            name: "a 64-bit decimal integer",
            help: "write it without `+` or leading zeros",
            is_valid: |text| text.parse::<i64>().is_ok_and(|number| number.to_string() == text),
        })],
    ),
];

const NODE_AFFINITY: Constraints =
    &[Optional(REQUIRED, NODE_SELECTOR), Optional(PREFERRED, &[Each(&[WEIGHT, Optional("preference", NODE_TERM)])])];

const POD_AFFINITY: Constraints = &[
    Optional(REQUIRED, &[Each(POD_TERM)]),
    Optional(PREFERRED, &[Each(&[WEIGHT, Required("podAffinityTerm", POD_TERM)])]),
];

const POD_TERM: Constraints = &[
    Required("topologyKey", QUALIFIED_NAME),
    Optional("labelSelector", SELECTOR),
    Optional("namespaceSelector", SELECTOR),
    Optional("namespaces", &[Each(DNS_LABEL)]),
    Optional("matchLabelKeys", AFFINITY_LABEL_KEYS),
    Optional("mismatchLabelKeys", AFFINITY_LABEL_KEYS),
    IfEnabled(
        FeatureGate::MatchLabelKeysInPodAffinity,
        &[
            With("matchLabelKeys", &[ReportAs(ErrorType::Forbidden, &[Required("labelSelector", ANY)])]),
            With(
                "mismatchLabelKeys",
                &[ReportAs(ErrorType::Forbidden, &[Required("labelSelector", ANY)]), Custom(check_label_keys_disjoint)],
            ),
        ],
    ),
];

const AFFINITY_LABEL_KEYS: Constraints =
    &[NeedsGate(FeatureGate::MatchLabelKeysInPodAffinity, &[Each(QUALIFIED_NAME)])];

const SPREAD_CONSTRAINT: Constraints = &[
    Always("maxSkew", POSITIVE),
    Required("topologyKey", ANY),
    Always("whenUnsatisfiable", NON_EMPTY_ENUM),
    Pointer("minDomains", POSITIVE),
    When("whenUnsatisfiable", &["ScheduleAnyway"], &[Pointer("minDomains", INVALID_IF_SET)]),
    Pointer("nodeAffinityPolicy", NON_EMPTY_ENUM),
    Pointer("nodeTaintsPolicy", NON_EMPTY_ENUM),
    Optional("labelSelector", SELECTOR),
    With(
        "matchLabelKeys",
        &[
            ReportAs(ErrorType::Forbidden, &[Required("labelSelector", ANY)]),
            Always("matchLabelKeys", &[Each(QUALIFIED_NAME)]),
        ],
    ),
];

fn check_label_keys_disjoint(validator: &mut Validator, term: Node) {
    let match_keys = NameIndex::from_items(&[(term.get("matchLabelKeys"), &[])]);
    for (_, node) in
        key_by_field(term.get("mismatchLabelKeys").items(), "").filter(|(key, _)| match_keys.get(key).is_some())
    {
        validator.report_invalid(node, "must not also be in `matchLabelKeys`");
    }
}

/// Checks that no key in `matchLabelKeys` occurs twice in the selector. The API server first merges the keys that
/// occur in a Pod's `labels` into the selector; for a template, `labels` is null.
pub fn check_match_label_keys<'a>(validator: &mut Validator, spec: Node<'a>, labels: Node) {
    let affinities = spec.get("affinity").all_entries().iter().flat_map(|affinity| {
        let preferred =
            affinity.get(PREFERRED).items().iter().filter_map(|weighted| weighted.find_entry("podAffinityTerm"));
        affinity.get(REQUIRED).items().iter().chain(preferred)
    });
    let has_keys = |term: &&Node| term.find_entry("matchLabelKeys").is_some();
    let merged_keys = |term: &Node<'a>| iter_match_label_keys(term).filter(|(key, _)| labels.find_entry(key).is_some());
    if validator.is_enabled(FeatureGate::MatchLabelKeysInPodAffinity) {
        affinities.filter(has_keys).for_each(|term| check_duplicate_selector_keys(validator, term, merged_keys(term)));
    }
    for spread in spec.get("topologySpreadConstraints").items().iter().filter(has_keys) {
        if validator.is_enabled(FeatureGate::MatchLabelKeysInPodTopologySpreadSelectorMerge) {
            check_duplicate_selector_keys(validator, spread, merged_keys(spread));
        } else {
            let mut seen = SmallMap::new();
            check_duplicate_selector_keys(
                validator,
                spread,
                iter_match_label_keys(spread).filter(|(key, _)| seen.insert(*key, ())),
            );
        }
    }
}

fn iter_match_label_keys<'a>(term: &Node<'a>) -> impl Iterator<Item = (&'a str, Node<'a>)> + use<'a> {
    key_by_field(term.get("matchLabelKeys").items(), "")
}

fn check_duplicate_selector_keys<'a>(
    validator: &mut Validator,
    term: &Node<'a>,
    added_keys: impl Iterator<Item = (&'a str, Node<'a>)>,
) {
    let (selector, keys) = (term.get("labelSelector"), term.get("matchLabelKeys"));
    let match_keys = NameIndex::from_items(&[(keys, &[])]);
    let match_label_keys = selector.get("matchLabels").entries().map(|entry| (entry.key, *entry));
    let expression_keys = key_by_field(selector.get("matchExpressions").items(), "key");
    for node in find_duplicates(
        match_label_keys.chain(expression_keys).chain(added_keys).filter(|(key, _)| match_keys.get(key).is_some()),
    ) {
        validator.report(node, ErrorType::Invalid, "a key must not be in both `matchLabelKeys` and `labelSelector`");
    }
}
