//! Jobs and CronJobs.

use super::apps::check_selector_matches_template;
use super::constraint::*;
use super::metadata::SELECTOR;
use super::pod::{TEMPLATE, index_container_names};
use super::schedule;
use super::text::*;
use crate::api::selector;
use crate::diagnostics::{message, user_value};
use crate::yaml::{Node, Value};

pub const JOB: Constraints = &[
    Required(
        "spec",
        &[
            Include(JOB_SPEC),
            Optional("selector", SELECTOR),
            With("manualSelector", &[Required("selector", ANY), Custom(check_selector_matches_template)]),
            // `completions` defaults to 1 only if `parallelism` is also absent.
            When(
                "completionMode",
                &["Indexed"],
                &[Custom(|validator, spec| {
                    if spec.get("parallelism").is_set() {
                        validator.check(spec, COMPLETIONS_REQUIRED);
                    }
                })],
            ),
        ],
    ),
    Custom(check_generated_labels),
    Custom(check_pod_hostnames),
];

pub const CRON_JOB_NAME: Constraints = &[Include(SUBDOMAIN), ReportAs(Invalid, &[Size(0, 52)])];

pub const CRON_JOB: Constraints = &[Required(
    "spec",
    &[
        Required("schedule", &[Custom(check_schedule)]),
        Pointer("timeZone", TIME_ZONE),
        Optional("startingDeadlineSeconds", NON_NEGATIVE),
        Optional("successfulJobsHistoryLimit", NON_NEGATIVE),
        Optional("failedJobsHistoryLimit", NON_NEGATIVE),
        Required(
            "jobTemplate",
            &[Required(
                "spec",
                &[
                    Include(JOB_SPEC),
                    Include(COMPLETIONS_REQUIRED),
                    Before(
                        34,
                        &[Optional("podFailurePolicy", &[Optional("rules", &[Each(CONDITION_STATUS_REQUIRED)])])],
                    ),
                    ReportAs(Invalid, &[Optional("selector", GENERATED_SELECTOR)]),
                    ReportAs(Unsupported, &[Optional("manualSelector", GENERATED_SELECTOR)]),
                ],
            )],
        ),
    ],
)];

const GENERATED_SELECTOR: Constraints = &[Never("remove it: the API server generates a selector for each Job")];

const COMPLETIONS_REQUIRED: Constraints = &[When("completionMode", &["Indexed"], &[Always("completions", &[NotNull])])];

const CONDITION_STATUS_REQUIRED: Constraints = &[Optional("onPodConditions", &[Each(&[Required("status", ANY)])])];

const TIME_ZONE: Constraints = &[Text(Format {
    name: "an IANA time zone",
    help: "use a name from the tz database, such as `Europe/Berlin` or `Etc/UTC`",
    is_valid: |name| {
        // Most API servers also have a system tz database, which includes these variants.
        let zone = name.strip_prefix("posix/").or(name.strip_prefix("right/")).unwrap_or(name);
        matches!(zone, "Factory" | "posixrules") || zone.parse::<chrono_tz::Tz>().is_ok()
    },
})];

/// `Always` is the default, which the API server treats as a missing value.
const JOB_RESTART_POLICY: Constraints =
    &[ReportAs(ErrorType::Required, &[Always("restartPolicy", &[OneOf(&["Never", "OnFailure"])])])];

const MAX_INDEXES: i64 = 100_000;

const JOB_SPEC: Constraints = &[
    Required("template", &[Include(TEMPLATE), Optional("spec", JOB_RESTART_POLICY)]),
    Optional("parallelism", NON_NEGATIVE),
    Optional("completions", NON_NEGATIVE),
    Optional("activeDeadlineSeconds", NON_NEGATIVE),
    Optional("backoffLimit", NON_NEGATIVE),
    Optional("ttlSecondsAfterFinished", NON_NEGATIVE),
    Pointer("completionMode", NON_EMPTY_ENUM),
    Pointer("podReplacementPolicy", NON_EMPTY_ENUM),
    Pointer("managedBy", &[NeedsGate(FeatureGate::JobManagedBy, &[Include(DOMAIN_PATH), Size(0, 63)])]),
    Optional("successPolicy", &[NeedsGate(FeatureGate::JobSuccessPolicy, ANY)]),
    Optional("scheduling", &[Since(37, &[NeedsGate(FeatureGate::WorkloadWithJob, ANY)])]),
    When(
        "completionMode",
        &["", "NonIndexed"],
        &[
            Pointer("backoffLimitPerIndex", INVALID_IF_SET),
            Pointer("maxFailedIndexes", INVALID_IF_SET),
            IfEnabled(FeatureGate::JobSuccessPolicy, &[Pointer("successPolicy", INVALID_IF_SET)]),
        ],
    ),
    When(
        "completionMode",
        &["Indexed"],
        &[
            Optional("parallelism", &[Between(0, MAX_INDEXES)]),
            Optional("backoffLimitPerIndex", NON_NEGATIVE),
            Custom(check_max_failed_indexes),
            IfEnabled(
                FeatureGate::JobSuccessPolicy,
                &[Optional("successPolicy", &[Required("rules", &[Size(1, 20)])]), Custom(check_success_rules)],
            ),
        ],
    ),
    With(
        "podFailurePolicy",
        &[
            Optional("podReplacementPolicy", &[OneOf(&["Failed"])]),
            Optional(
                "template",
                &[Optional("spec", &[Optional("restartPolicy", &[ReportAs(Invalid, &[OneOf(&["Never"])])])])],
            ),
            Custom(check_failure_rules),
        ],
    ),
    Optional("podFailurePolicy", &[Optional("rules", &[Size(0, 20), Each(FAILURE_RULE)])]),
];

const FAILURE_RULE: Constraints = &[
    Required("action", ANY),
    ReportAs(Invalid, &[ExactlyOne(&["onExitCodes", "onPodConditions"])]),
    Optional(
        "onExitCodes",
        &[
            Required("operator", ANY),
            ReportAs(Invalid, &[Required("values", ANY)]),
            Optional("values", &[Size(0, 255)]),
            Custom(check_exit_codes),
        ],
    ),
    Optional(
        "onPodConditions",
        &[
            Size(0, 20),
            Each(&[Required("type", QUALIFIED_NAME), Optional("status", &[OneOf(&["True", "False", "Unknown"])])]),
        ],
    ),
];

fn check_schedule(validator: &mut Validator, node: Node) {
    if let Some(help) = node.as_str().and_then(schedule::diagnose_schedule) {
        validator.report_invalid(node, "expected a cron schedule").help(help);
    }
}

fn check_exit_codes(validator: &mut Validator, requirement: Node) {
    let mut previous = None;
    for code in requirement.get("values").items().iter().filter(|code| code.as_int().is_some()) {
        if code.as_int() == Some(0) && requirement.get("operator").as_str() == Some("In") {
            validator.report_invalid(*code, "must not be 0 when `operator` is `In`");
        } else if code.as_int() <= previous {
            let error_type = if code.as_int() == previous { ErrorType::Duplicate } else { Invalid };
            validator.report_value(*code, error_type, "must be greater than the preceding exit code");
        }
        previous = code.as_int();
    }
}

fn check_failure_rules(validator: &mut Validator, spec: Node) {
    let containers = index_container_names(spec.get_path("template.spec"));
    for rule in spec.get_path("podFailurePolicy.rules").items() {
        let (action, container) = (rule.get("action"), rule.get_path("onExitCodes.containerName"));
        if action.as_str() == Some("FailIndex") && spec.get("backoffLimitPerIndex").is_null() {
            validator
                .report_invalid(action, "requires `backoffLimitPerIndex`")
                .help("set `backoffLimitPerIndex`, or use `FailJob`");
        }
        if container.as_str().is_some_and(|name| containers.is_missing(name)) {
            validator.report_invalid(container, "must be the name of a container in the pod template");
        }
    }
}

fn check_max_failed_indexes(validator: &mut Validator, spec: Node) {
    let (max_failed, backoff_limit_per_index) = (spec.get("maxFailedIndexes"), spec.get("backoffLimitPerIndex"));
    let completions = get_int_or(spec.get("completions"), 1).unwrap_or(MAX_INDEXES);
    if max_failed.is_set() && backoff_limit_per_index.is_null() {
        validator.report_required(backoff_limit_per_index, "must be set when `maxFailedIndexes` is set");
    }
    if completions > MAX_INDEXES && backoff_limit_per_index.is_set() {
        const HIGH_COMPLETIONS_LIMIT: Constraints = &[Between(0, 10_000)];
        validator.check(
            spec,
            &[
                Always("maxFailedIndexes", &[NotNull, Include(HIGH_COMPLETIONS_LIMIT)]),
                Optional("parallelism", HIGH_COMPLETIONS_LIMIT),
            ],
        );
    }
    validator.check_range(&max_failed, 0, completions.clamp(0, MAX_INDEXES));
}

fn check_success_rules(validator: &mut Validator, spec: Node) {
    let completions = get_int_or(spec.get("completions"), 1).unwrap_or(i64::MAX);
    for rule in spec.get_path("successPolicy.rules").items() {
        let (indexes, count) = (rule.get("succeededIndexes"), rule.get("succeededCount"));
        if indexes.is_null() && count.is_null() {
            validator.check(*rule, &[AtLeastOne(&["succeededIndexes", "succeededCount"])]);
        }
        let index_count = indexes.as_str().map(|text| count_indexes(text, completions));
        if index_count == Some(None) {
            validator
                .report_invalid(indexes, "expected ascending indexes that are less than `completions`")
                .help("write it like `0,2-4`");
        }
        validator.check_range(&count, 0, index_count.flatten().unwrap_or(completions).max(0));
    }
}

fn count_indexes(text: &str, completions: i64) -> Option<i64> {
    let (mut count, mut previous) = (0, -1);
    for range in text.split(',').filter(|_| !text.is_empty()) {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (first, last) = (i64::from(first.parse::<u32>().ok()?), i64::from(last.parse::<u32>().ok()?));
        if first <= previous || last >= completions || (range.contains('-') && first >= last) {
            return None;
        }
        (count, previous) = (count + last - first + 1, last);
    }
    Some(count)
}

/// Checks for conflicts with the name and uid labels that the API server adds to a Job's pods and selects by,
/// unless `manualSelector` is true.
fn check_generated_labels(validator: &mut Validator, job: Node) {
    const HELP: &str = "remove it, or set `manualSelector: true`";
    const NAME_LABELS: [&str; 2] = ["job-name", "batch.kubernetes.io/job-name"];
    const UID_LABELS: [&str; 2] = ["controller-uid", "batch.kubernetes.io/controller-uid"];
    let (name, spec) = (job.get_path("metadata.name"), job.get("spec"));
    if !is_zero(&spec.get("manualSelector")) {
        return;
    }
    validator.check(name, &[ReportAs(Invalid, &[Size(0, 63)])]);
    for label in spec.get_path("template.metadata.labels").entries() {
        let is_name_mismatch = label.as_str().zip(name.as_str()).is_some_and(|(label, name)| label != name);
        if (UID_LABELS.contains(&label.key) && label.is_set()) || (NAME_LABELS.contains(&label.key) && is_name_mismatch)
        {
            validator.report_invalid(*label, "conflicts with the label that the API server generates").help(HELP);
        }
    }
    let uid = Node::new(Value::Str("a new uid"), name.span);
    let generated = [(NAME_LABELS[0], name), (NAME_LABELS[1], name), (UID_LABELS[0], uid), (UID_LABELS[1], uid)];
    let entries = generated.map(|(key, value)| Node { key, ..value });
    let labels = Node::new(Value::Map { entries: &entries, open: false }, name.span);
    if selector::matches_selector(spec.get("selector"), labels) == Some(false) {
        validator
            .report_invalid(spec.get("selector"), "must match the generated labels unless `manualSelector` is true")
            .help(HELP);
    }
}

/// Checks that `<name>-<index>`, the hostname of an indexed Job's pod, is a DNS label.
fn check_pod_hostnames(validator: &mut Validator, job: Node) {
    let (name, spec) = (job.get_path("metadata.name"), job.get("spec"));
    if spec.get("completionMode").as_str() == Some("Indexed")
        && let (Some(text), Some(completions @ 1..)) = (name.as_str(), get_int_or(spec.get("completions"), 1))
        && (text.contains('.') || text.len() + 2 + (completions - 1).max(1).ilog10() as usize > 63)
    {
        validator
            .report_invalid(
                name,
                message!(
                    "the pod hostname {} must be a DNS label",
                    user_value(format_args!("{text}-{}", completions - 1))
                ),
            )
            .help("give an indexed Job a shorter name, without dots");
    }
}
