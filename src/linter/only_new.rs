//! `--only-new`: removes the findings that also exist at the base.

use std::collections::BTreeSet;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::Progress;
use super::check::Check;
use super::run::Linter;
use super::selection::Selection;
use super::workspace::Workspace;
use crate::diagnostics::{CheckResult, Finding, Rule};
use crate::text::find_line_range;
use crate::vfs::{Base, FileSet};

/// The identity of a finding, independent of line numbers: rule, object, field path and source text.
type FindingFingerprint = (Rule, Option<(String, Option<String>)>, String, String);

pub fn retain_new_findings(
    result: &mut CheckResult,
    workspace: &Workspace,
    base: &Base,
    progress: &Progress,
) -> Result<()> {
    let compares_with_base = |finding: &Finding| finding.violation.rule.compares_with_base();
    if result.findings.iter().all(compares_with_base) {
        return Ok(());
    }
    let paths = result.findings.iter().map(|finding| &finding.path);
    let (CheckResult { findings: base_findings, .. }, deleted) = check_base(paths, workspace, base, progress)?;

    let mut base_counts: FxHashMap<(Option<String>, FindingFingerprint), usize> = FxHashMap::default();
    for (finding, fingerprint) in base_findings.iter().zip(compute_fingerprints(&base_findings, &base.file_set)) {
        *base_counts
            .entry((Some(finding.path.clone()).filter(|path| !deleted.contains(path)), fingerprint))
            .or_default() += 1;
    }
    let mut fingerprints = compute_fingerprints(&result.findings, &workspace.file_set).into_iter();
    result.findings.retain(|finding| {
        let Some(fingerprint) = fingerprints.next() else { return true };
        let mut consume_match = |path| {
            base_counts
                .get_mut(&(path, fingerprint.clone()))
                .filter(|count| **count > 0)
                .map(|count| *count -= 1)
                .is_some()
        };
        compares_with_base(finding) || !(consume_match(Some(finding.path.clone())) || consume_match(None))
    });
    Ok(())
}

/// Checks `paths` at the base, and the deleted files, from which an object may have moved. Also returns the latter.
pub fn check_base<'p, 'b: 'p>(
    paths: impl Iterator<Item = &'p String>,
    workspace: &Workspace,
    base: &'b Base,
    progress: &Progress,
) -> Result<(CheckResult, BTreeSet<&'b String>)> {
    let deleted: BTreeSet<_> = base.changed.iter().filter(|path| workspace.file_set.get(path).is_none()).collect();
    let mut paths: BTreeSet<_> = paths.collect();
    paths.extend(&deleted);
    let selection =
        Selection { paths: paths.into_iter().cloned().collect(), is_full_check: true, ..Selection::default() };
    let context = workspace.create_context(&base.file_set);
    let check = Check { linter: &Linter::for_base(&context), workspace, progress, cache: None };
    Ok((check.check_all(&selection)?, deleted))
}

fn compute_fingerprints(findings: &[Finding], file_set: &FileSet) -> Vec<FindingFingerprint> {
    let fingerprint_file = |findings: &[Finding]| {
        let file = file_set.open(&findings[0].path);
        let text = file.as_ref().and_then(|file| file.text().ok()).unwrap_or_default();
        let fingerprint_finding = |finding: &Finding| {
            let span = finding.violation.span;
            let source_text = text.get(span.range()).map(str::trim).filter(|source_text| !source_text.is_empty());
            let source_text = source_text.unwrap_or_else(|| text[find_line_range(&text, span.start())].trim());
            let object = finding.object.clone().map(|object| (object.kind, object.name));
            let field = finding.field.as_deref().unwrap_or_default().replace(|c: char| c.is_ascii_digit(), "");
            (finding.violation.rule.clone(), object, field, source_text.replace(['"', '\'', '\r'], ""))
        };
        findings.iter().map(fingerprint_finding).collect::<Vec<_>>()
    };
    findings.chunk_by(|left, right| left.path == right.path).flat_map(fingerprint_file).collect()
}
