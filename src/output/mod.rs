//! Converts findings to user-facing output.
//!
//! [`Report::new`] is the only code that computes positions, redacts credentials and escapes manifest text.
//! A [`Format`] only serializes the result.

mod binary_patch;
mod diff;
mod escape;
mod format;
pub mod manual;
mod redaction;
mod reported;
mod resolver;
mod snippet;
mod summary;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

pub use escape::escape_text;
pub use format::Format;
pub use reported::{ReportedFinding, ReportedLocation, Unchecked};
pub use summary::{Summary, pluralize};

use crate::diagnostics::{CheckResult, Finding, RoleAssignment, Severity, SkippedCheck, resolve_severity};
use crate::index::Repository;
use crate::limits::DETAILED_FINDINGS;
use crate::linter::{FixMode, FixedFile, Progress, Session};
use crate::{parallel, path};
use escape::escape_message;
use resolver::{FileFindings, Resolver};

#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// Sorted by path and position.
    pub findings: Vec<ReportedFinding>,
    pub unchecked: Vec<Unchecked>,
    /// The errors that prevented a complete check.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<String>,
    pub summary: Summary,
    /// Sorted by path, which is relative to the working directory.
    #[serde(skip)]
    pub roles: Vec<RoleAssignment>,
    /// The files that were fixed in memory. `findings` refers to their fixed content.
    #[serde(skip)]
    pub fixed_files: Vec<ReportedFix>,
}

#[derive(Debug)]
pub struct ReportedFix {
    /// Relative to the working directory.
    pub path: String,
    /// The patch, or empty if none was requested.
    pub diff: String,
    pub file: FixedFile,
}

impl Report {
    /// Applies the fixes that the session's options ask for, and reports on a check of the result.
    pub fn from_session(session: &mut Session, progress: &Progress) -> Result<Self> {
        let (result, fixed_files) = session.check_and_fix(progress)?;
        let (repository, working_directory) = (session.repository(), session.working_directory());
        let mut report = Self::new(result, repository, working_directory, session.base_name());
        let resolver = Resolver::new(repository, working_directory);
        for file in fixed_files {
            let diff = if session.options().fix_mode == Some(FixMode::Diff) {
                resolver.format_patch(&file)?
            } else {
                String::new()
            };
            report.fixed_files.push(ReportedFix { path: resolver.to_display_path(&file.original.path), diff, file });
        }
        Ok(report)
    }

    pub fn new(
        mut result: CheckResult,
        repository: Repository,
        working_directory: &Path,
        base: Option<String>,
    ) -> Self {
        result.skipped_checks.sort_by(|left, right| dedup_key(left).cmp(&dedup_key(right)));
        result.skipped_checks.dedup_by(|left, right| dedup_key(left) == dedup_key(right));
        result
            .findings
            .sort_by(|left, right| (&left.path, left.violation.span).cmp(&(&right.path, right.violation.span)));
        let current_directory = path::from_native(working_directory);
        let base = base.map(|base| {
            path::strip_directory(&current_directory, &base).filter(|rest| !rest.is_empty()).unwrap_or(&base).to_owned()
        });
        let get_severity = |finding: &Finding| {
            resolve_severity(
                &finding.violation,
                repository.config.resolve_level(finding.violation.rule.id(), &finding.path),
            )
        };
        let errors = result.findings.iter().filter(|finding| get_severity(finding) == Some(Severity::Error)).count();
        let summary = Summary::from_result(&result, errors, base);

        let mut files: BTreeMap<&str, FileFindings> = BTreeMap::new();
        let (mut remaining_errors, mut remaining_warnings) =
            (DETAILED_FINDINGS.max, DETAILED_FINDINGS.max.saturating_sub(summary.errors));
        for finding in &result.findings {
            let Some(severity) = get_severity(finding) else { continue };
            let remaining = if severity == Severity::Error { &mut remaining_errors } else { &mut remaining_warnings };
            files.entry(&finding.path).or_default().findings.push((finding, severity, *remaining > 0));
            *remaining = remaining.saturating_sub(1);
        }
        for (file, skipped) in &result.skipped_checks {
            files.entry(file).or_default().skipped_checks.push(skipped);
        }

        let resolver = Resolver::new(repository, working_directory);
        let format_failure = |(file, cause): &(String, String)| {
            escape_message(&format!("cannot check {}: {cause}", resolver.to_display_path(file)))
        };
        let mut report =
            Self { failures: result.failures.iter().map(format_failure).collect(), summary, ..Self::default() };
        let relocate = |role: &RoleAssignment| RoleAssignment { path: resolver.to_display_path(&role.path), ..*role };
        report.roles = Vec::from_iter(BTreeSet::from_iter(result.roles.iter().map(relocate)));
        let (files, related) = (Vec::from_iter(files), resolver.resolve_related(&result.findings));
        for (findings, unchecked) in
            parallel::map(&files, |(file, results)| resolver.resolve_file(file, results, &related))
        {
            report.findings.extend(findings);
            report.unchecked.extend(unchecked);
        }
        report
    }

    /// Yields errors before warnings, for the formats that show only the first few findings.
    fn iter_by_severity(&self) -> impl Iterator<Item = &ReportedFinding> {
        let with_severity = |severity| self.findings.iter().filter(move |item| item.severity == severity);
        with_severity(Severity::Error).chain(with_severity(Severity::Warning))
    }
}

fn dedup_key((file, skipped): &(String, SkippedCheck)) -> impl Ord {
    (file, skipped.span, &skipped.reason)
}
