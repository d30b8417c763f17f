//! Validation of workloads with long-running pods.

use super::constraint::*;
use super::core::claims::CLAIM_SPEC;
use super::metadata::{LABELS, LABELS_AND_ANNOTATIONS, SELECTOR};
use super::pod::{self, TEMPLATE};
use super::quantity::{BOUNDED_COUNT_OR_PERCENTAGE, COUNT_OR_PERCENTAGE, parse_count_or_percentage};
use super::text::DNS_LABEL;
use crate::api::selector;
use crate::diagnostics::{Rule, message, user_key, user_value};
use crate::yaml::Node;

pub const DEPLOYMENT: Constraints = &[Required(
    "spec",
    &[
        Include(REPLICATED_SPEC),
        Optional("revisionHistoryLimit", NON_NEGATIVE),
        Custom(check_progress_deadline),
        Optional(
            "strategy",
            &[
                When("type", &["Recreate"], &[Optional("rollingUpdate", FORBIDDEN)]),
                Optional(
                    "rollingUpdate",
                    &[
                        Pointer("maxUnavailable", BOUNDED_COUNT_OR_PERCENTAGE),
                        Pointer("maxSurge", COUNT_OR_PERCENTAGE),
                        Custom(|validator, update| check_rolling_update_progress(validator, update, 25, 25)),
                    ],
                ),
            ],
        ),
    ],
)];

pub const REPLICA_SET: Constraints = &[Required("spec", REPLICATED_SPEC)];

pub const DAEMON_SET: Constraints = &[Required(
    "spec",
    &[
        Include(REPLICATED_SPEC),
        Optional("revisionHistoryLimit", NON_NEGATIVE),
        Optional(
            "updateStrategy",
            &[When("type", &["", "RollingUpdate"], &[Optional("rollingUpdate", DAEMON_SET_ROLLING_UPDATE)])],
        ),
    ],
)];

const DAEMON_SET_ROLLING_UPDATE: Constraints = &[
    Pointer("maxUnavailable", BOUNDED_COUNT_OR_PERCENTAGE),
    Pointer("maxSurge", BOUNDED_COUNT_OR_PERCENTAGE),
    ReportAs(
        ErrorType::Required,
        &[Custom(|validator, update| check_rolling_update_progress(validator, update, 1, 0))],
    ),
    Custom(|validator, update| {
        let (unavailable, surge) = (update.get("maxUnavailable"), update.get("maxSurge"));
        if parse_count_or_percentage(unavailable, 1) > Some(0) && parse_count_or_percentage(surge, 0) > Some(0) {
            validator
                .report_invalid(surge, "must be 0 when `maxUnavailable` is not 0")
                .help("set `maxUnavailable: 0`; its default is 1");
        }
    }),
];

pub const STATEFUL_SET: Constraints = &[Required(
    "spec",
    &[
        Include(LONG_RUNNING_SPEC),
        Include(POD_SELECTOR),
        Optional("ordinals", &[Optional("start", NON_NEGATIVE)]),
        Optional(
            "persistentVolumeClaimRetentionPolicy",
            &[Optional("whenDeleted", RETENTION_POLICY), Optional("whenScaled", RETENTION_POLICY)],
        ),
        Optional(
            "updateStrategy",
            &[
                ReportAs(
                    Invalid,
                    &[Optional("type", &[GatedValues(FeatureGate::StatefulSetRecreateStrategy, &["Recreate"])])],
                ),
                When("type", &["OnDelete", "Recreate"], &[Optional("rollingUpdate", INVALID_IF_SET)]),
                Optional(
                    "rollingUpdate",
                    &[Optional("partition", NON_NEGATIVE), Pointer("maxUnavailable", STATEFUL_SET_MAX_UNAVAILABLE)],
                ),
            ],
        ),
        // Older API servers accept an invalid template, then reject the pods and claims that are created from it.
        Before(34, &[Optional("template", &[Optional("metadata", LABELS_AND_ANNOTATIONS)])]),
        Since(33, &[Optional("serviceName", DNS_LABEL)]),
        Since(
            34,
            &[
                Optional(
                    "volumeClaimTemplates",
                    &[Each(&[Always("metadata", &[Required("name", DNS_LABEL)]), Always("spec", CLAIM_SPEC)])],
                ),
                Custom(|validator, spec| {
                    pod::check_template(validator, spec.get("template"), spec.get("volumeClaimTemplates"))
                }),
            ],
        ),
    ],
)];

const STATEFUL_SET_MAX_UNAVAILABLE: Constraints = &[NeedsGate(
    FeatureGate::MaxUnavailableStatefulSet,
    &[
        Include(BOUNDED_COUNT_OR_PERCENTAGE),
        Custom(|validator, count| {
            if parse_count_or_percentage(count, 1) == Some(0) {
                validator.report_invalid(count, "must not be 0");
            }
        }),
    ],
)];

const RETENTION_POLICY: Constraints = &[OneOf(&["Retain", "Delete"])];

pub const REPLICATION_CONTROLLER: Constraints = &[Required(
    "spec",
    &[
        Include(LONG_RUNNING_SPEC),
        Required("template", TEMPLATE),
        Optional("selector", LABELS),
        Custom(check_map_selector_matches_template),
    ],
)];

pub const CONTROLLER_REVISION: Constraints = &[Required("data", ANY), Optional("revision", NON_NEGATIVE)];

const REPLICATED_SPEC: Constraints =
    &[Include(LONG_RUNNING_SPEC), Include(POD_SELECTOR), Required("template", TEMPLATE)];

const LONG_RUNNING_SPEC: Constraints = &[
    Optional("replicas", NON_NEGATIVE),
    Optional("minReadySeconds", NON_NEGATIVE),
    Optional(
        "template",
        &[Optional(
            "spec",
            &[
                Optional("restartPolicy", &[OneOf(&["Always"])]),
                Pointer("activeDeadlineSeconds", &[Never("remove it, or use a Job for pods that terminate")]),
            ],
        )],
    ),
];

const POD_SELECTOR: Constraints = &[
    Required(
        "selector",
        &[
            Include(SELECTOR),
            Custom(|validator, selector| {
                let is_empty = |key| !selector.get(key).is_open() && selector.get(key).children().is_empty();
                if is_empty("matchLabels") && is_empty("matchExpressions") {
                    validator
                        .report_invalid(selector, "must not be empty")
                        .help("list the template's labels under `matchLabels`");
                }
            }),
        ],
    ),
    Custom(check_selector_matches_template),
];

pub fn check_selector_matches_template(validator: &mut Validator, spec: Node) {
    let (pod_selector, labels) = (spec.get("selector"), spec.get_path("template.metadata.labels"));
    if selector::matches_selector(pod_selector, labels) == Some(false) {
        report_selector_mismatch(validator, pod_selector, pod_selector.get("matchLabels"), labels);
    }
}

/// Checks a ReplicationController's selector: a plain map that defaults to the template's labels.
fn check_map_selector_matches_template(validator: &mut Validator, spec: Node) {
    let (pod_selector, labels) = (spec.get("selector"), spec.get_path("template.metadata.labels"));
    if [pod_selector, labels].iter().all(|map| !map.is_open() && map.children().is_empty()) {
        validator
            .report_required(pod_selector, "must not be empty")
            .help("add labels to the template; the selector defaults to them");
    } else if selector::matches_labels(pod_selector, labels) == Some(false) {
        report_selector_mismatch(validator, pod_selector, pod_selector, labels);
    }
}

fn report_selector_mismatch(validator: &mut Validator, selector: Node, required_labels: Node, labels: Node) {
    let is_mismatch = |entry: &&Node| {
        labels
            .find_entry(entry.key)
            .is_none_or(|label| label.as_str().zip(entry.as_str()).is_some_and(|(actual, expected)| actual != expected))
    };
    const MISMATCH: &str = "`selector` does not match template `labels`";
    let (node, detail) = match required_labels.entries().find(is_mismatch) {
        Some(entry) => {
            (*entry, message!("{}: expected the label {} with the value {}", MISMATCH, user_key(entry.key), entry))
        }
        None => (selector, MISMATCH.into()),
    };
    validator
        .violations
        .report(Rule::InvalidValue, node, Invalid.with_detail(detail))
        .reported_field("spec.template.metadata.labels")
        .help("give the template every label that the selector requires");
}

fn check_rolling_update_progress(
    validator: &mut Validator,
    update: Node,
    default_unavailable: i64,
    default_surge: i64,
) {
    let unavailable = update.get("maxUnavailable");
    if parse_count_or_percentage(unavailable, default_unavailable) == Some(0)
        && parse_count_or_percentage(update.get("maxSurge"), default_surge) == Some(0)
    {
        validator.report_invalid(unavailable, "must not be 0 when `maxSurge` is 0");
    }
}

fn check_progress_deadline(validator: &mut Validator, spec: Node) {
    let (deadline, min_ready) = (spec.get("progressDeadlineSeconds"), spec.get("minReadySeconds"));
    if let (Some(deadline_seconds), Some(min_ready_seconds)) = (get_int_or(deadline, 600), get_int_or(min_ready, 0))
        && deadline_seconds <= min_ready_seconds.max(0)
    {
        let (node, constraint) = if deadline.is_set() {
            (deadline, message!("must be greater than `minReadySeconds` ({})", user_value(min_ready_seconds)))
        } else {
            (min_ready, "must be less than `progressDeadlineSeconds`, which defaults to 600".into())
        };
        validator.report_invalid(node, constraint);
    }
}
