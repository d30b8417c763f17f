//! `# kubevet: ignore[rule] reason`, and `unused-suppression`.

mod comments;

use crate::diagnostics::{CheckResult, Condition, Finding, Rule, ViolationSink, code, message, user_key};
use crate::index::Repository;
use crate::parallel;
use crate::text::find_closest_match;
use crate::vfs::Language;
use comments::Suppression;

pub const RULE: Rule = Rule::new_advisory("unused-suppression");

/// The prefix of every suppression. Files that do not contain it are not parsed again.
pub const DIRECTIVE_PREFIX: &str = "kubevet:";

/// Removes suppressed findings, and reports unused suppressions in `result.files_with_suppressions`.
pub fn apply_suppressions(result: &mut CheckResult, repository: Repository, rules: &[Rule]) {
    result.files_with_suppressions.sort_unstable();
    result.findings.sort_by(|left, right| sort_key(left).cmp(&sort_key(right)));
    // A file that has findings only because it depends on a selected file may also contain suppressions.
    let mut paths: Vec<_> =
        result.findings.iter().map(|finding| &finding.path).chain(&result.files_with_suppressions).collect();
    paths.sort_unstable();
    paths.dedup();
    let files = parallel::map(&paths, |path| {
        let file = repository.files.open(path)?;
        Some((comments::parse_suppressions(repository, &file), file))
    });

    let (mut is_suppressed, mut unused_findings) = (vec![false; result.findings.len()], Vec::new());
    for (path, (suppressions, file)) in paths.iter().zip(files).filter_map(|(path, file)| Some((*path, file?))) {
        let mut violations = ViolationSink::default();
        for suppression in &suppressions {
            let suppress = |id: &str| {
                let lower_bound =
                    |offset| result.findings.partition_point(|finding| sort_key(finding) < (path, id, offset));
                let covered = &mut is_suppressed
                    [lower_bound(suppression.scope.start())..lower_bound(suppression.scope.end() + 1)];
                covered.fill(true);
                !covered.is_empty()
            };
            apply_suppression(suppression, rules, suppress, &mut violations);
        }
        if result.files_with_suppressions.binary_search(path).is_ok() {
            let is_documentation = file.language == Some(Language::Markdown);
            unused_findings.extend(violations.into_violations().into_iter().map(|mut violation| {
                violation.condition(is_documentation.then_some(Condition::Documentation));
                Finding::new(path, violation)
            }));
        }
    }
    let mut suppressed_flags = is_suppressed.into_iter();
    result.findings.retain(|_| suppressed_flags.next() == Some(false));
    result.findings.extend(unused_findings);
}

fn sort_key(finding: &Finding) -> (&String, &str, usize) {
    (&finding.path, finding.violation.rule.id(), finding.violation.span.start())
}

/// Calls `suppress` for each rule id in `suppression`, and reports unknown and unused ids.
/// `suppress` returns whether it matched any finding.
fn apply_suppression(
    suppression: &Suppression,
    rules: &[Rule],
    mut suppress: impl FnMut(&str) -> bool,
    violations: &mut ViolationSink,
) {
    if suppression.rule_ids.is_empty() {
        violations
            .report(RULE, suppression.span, "this suppression names no rule")
            .help("write `kubevet: ignore[rule] reason`");
    }
    for (id, span) in &suppression.rule_ids {
        if !rules.iter().any(|rule| rule.id() == id) {
            let help = match find_closest_match(id, rules.iter().map(Rule::id)) {
                Some(suggestion) => message!("did you mean {}?", code(suggestion)),
                None => "see `kubevet rules`".into(),
            };
            let message = message!("this suppression names the unknown rule {}", user_key(id));
            violations.report(RULE, *span, message).help(help);
        } else if !suppress(id) && !suppression.is_in_unparsed_document {
            violations
                .report(RULE, *span, message!("this suppression matches no finding of {}", code(id)))
                .help("remove it, so that it does not hide a later finding");
        }
    }
}
