//! Turns the findings of all checks into those that are reported.

use rustc_hash::FxHashMap;

use crate::diagnostics::{CheckResult, Finding, Level, Rule, Violation};
use crate::index::Repository;
use crate::limits;
use crate::rules::source::suppression;

/// Merges the findings of one violation, and drops those that are suppressed or whose rule is off.
pub fn finalize_findings(result: &mut CheckResult, repository: Repository, rules: &[Rule]) {
    merge_duplicates(&mut result.findings);
    remove_rebuilt_duplicates(&mut result.findings);
    suppression::apply_suppressions(result, repository, rules);
    enforce_limit(result);
    let get_level = |finding: &Finding| repository.config.resolve_level(finding.violation.rule.id(), &finding.path);
    result.findings.retain(|finding| get_level(finding) != Some(Level::Off));
}

/// Keeps one finding for each violation: a certain one if there is any, and then one from the source text.
fn merge_duplicates(findings: &mut Vec<Finding>) {
    findings.sort_by_cached_key(|finding| {
        let rank = (!finding.violation.is_certain(), finding.builds.clone(), finding.field.clone());
        (finding.path.clone(), finding.key(), rank, finding.violation.message.clone())
    });
    findings.dedup_by(|duplicate, first| {
        let is_same = duplicate.path == first.path && duplicate.key() == first.key();
        // A violation in the source text is in every build, so its finding names none.
        if is_same && !first.builds.is_empty() && duplicate.violation.is_certain() == first.violation.is_certain() {
            first.builds.append(&mut duplicate.builds);
            first.builds.dedup();
            first.build_inputs.append(&mut duplicate.build_inputs);
        }
        if is_same && !duplicate.violation.related.is_empty() {
            duplicate.violation.related.retain(|related| !first.violation.related.contains(related));
            first.violation.related.append(&mut duplicate.violation.related);
        }
        is_same
    });
}

/// Keeps one of two findings for the same field, where a build traces it to another span than the source text does.
fn remove_rebuilt_duplicates(findings: &mut Vec<Finding>) {
    if findings.iter().all(|finding| finding.builds.is_empty()) {
        return;
    }
    // Findings are sorted by span, so the key and the value of a field are adjacent in their group.
    let mut groups: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, finding) in findings.iter().enumerate() {
        if let Some((field, object)) = finding.field.as_ref().zip(finding.object.as_ref()) {
            let Violation { rule, constraint, .. } = &finding.violation;
            groups.entry((&finding.path, rule, &object.kind, field, constraint)).or_default().push(index);
        }
    }
    let mut is_duplicate = vec![false; findings.len()];
    for pair in groups.values().flat_map(|group| group.windows(2)) {
        let (first, second) = (&findings[pair[0]], &findings[pair[1]]);
        // A build may rename the object.
        let is_same_entry =
            first.object == second.object || second.violation.span.start() <= first.violation.span.end() + ": ".len();
        if is_same_entry && first.builds.is_empty() != second.builds.is_empty() {
            let get_rank = |finding: &Finding| (finding.violation.is_certain(), finding.builds.is_empty());
            is_duplicate[pair[usize::from(get_rank(first) > get_rank(second))]] = true;
        }
    }
    let mut is_duplicate = is_duplicate.into_iter();
    findings.retain(|_| is_duplicate.next() == Some(false));
}

/// Applies the limit to the findings that are added after a file's own check: duplicates and unused suppressions.
fn enforce_limit(result: &mut CheckResult) {
    if result.findings.len() <= limits::FINDINGS.max {
        return;
    }
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    result.findings.retain(|finding| {
        let count = counts.entry(finding.path.clone()).or_default();
        *count += 1;
        if *count == limits::FINDINGS.max + 1 && result.failures.iter().all(|(path, _)| *path != finding.path) {
            result.failures.push((finding.path.clone(), limits::FINDINGS.to_string()));
        }
        *count <= limits::FINDINGS.max
    });
}
