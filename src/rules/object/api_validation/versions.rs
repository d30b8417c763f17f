//! Validation without a target version: uses the newest, and reports an error only if all versions reject.

use rustc_hash::FxHashSet;

use crate::api::{KubernetesVersion, Object};
use crate::diagnostics::{Condition, Rule, Violation};
use crate::text::Span;
use crate::yaml::FieldPath;

/// Adds a condition to each of `newest_violations` that an older version lacks. `validate_version` returns the
/// violations in one version.
pub fn add_conditions(
    object: &Object,
    newest_violations: &mut [Violation],
    validate_version: impl Fn(KubernetesVersion) -> Vec<Violation>,
) {
    let newest_spans = collect_error_spans(newest_violations, |_| true);
    if newest_spans.is_empty() {
        return;
    }

    // An API that exists only in intermediate versions has different messages in the oldest and the newest.
    let comparison_key = |violation: &Violation| {
        (violation.span, violation.is_certain(), violation.message.clone(), violation.help.clone())
    };
    let oldest_violations = validate_version(KubernetesVersion::OLDEST);
    if oldest_violations.iter().map(comparison_key).eq(newest_violations.iter().map(comparison_key)) {
        return;
    }
    let summarize_version = |(version, violations): (KubernetesVersion, Vec<Violation>)| {
        let is_version_specific = |violation: &Violation| {
            matches!(violation.rule, Rule::Schema | Rule::RemovedApi) && !newest_spans.contains(&violation.span)
        };
        (version, collect_error_spans(&violations, |_| true), collect_error_spans(&violations, is_version_specific))
    };
    let intermediate = KubernetesVersion::iter_supported()
        .filter(|version| KubernetesVersion::OLDEST < *version && *version < KubernetesVersion::NEWEST);
    let intermediate = intermediate.map(|version| (version, validate_version(version)));
    let older_results: Vec<_> = [(KubernetesVersion::OLDEST, oldest_violations)]
        .into_iter()
        .chain(intermediate)
        .map(summarize_version)
        .collect();

    for violation in newest_violations.iter_mut().filter(|violation| violation.is_certain()) {
        // A version that lacks the API or an enclosing field also rejects the value, with a different message.
        let is_within = |unknown_spans: &FxHashSet<Span>| {
            let keys =
                FieldPath::from_span(&object.root, violation.span).0.into_iter().map(|segment| segment.node().key_span);
            keys.chain([object.root.get("apiVersion").primary_span()]).any(|span| unknown_spans.contains(&span))
        };
        let agreeing = older_results.iter().filter(|(_, error_spans, specific_spans)| {
            error_spans.contains(&violation.span) || (!specific_spans.is_empty() && is_within(specific_spans))
        });
        let rejecting_versions: Vec<_> =
            agreeing.map(|(version, ..)| *version).chain([KubernetesVersion::NEWEST]).collect();
        if rejecting_versions.len() <= older_results.len() {
            violation.condition(Condition::OnlyVersions(format_version_ranges(&rejecting_versions)));
        }
    }
}

fn collect_error_spans(violations: &[Violation], predicate: impl Fn(&Violation) -> bool) -> FxHashSet<Span> {
    violations
        .iter()
        .filter(|violation| violation.is_certain() && predicate(violation))
        .map(|violation| violation.span)
        .collect()
}

/// Formats `versions` as in "1.30 and 1.33 to 1.37".
fn format_version_ranges(versions: &[KubernetesVersion]) -> String {
    let ranges = versions.chunk_by(|previous, next| previous.0 + 1 == next.0).map(|range| match range {
        [first, .., last] => format!("{first} to {last}"),
        _ => range[0].to_string(),
    });
    ranges.collect::<Vec<_>>().join(" and ")
}
