//! Computes the positions of findings, and redacts and escapes their text.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::OnceLock;

use anyhow::Result;

use super::escape::escape_message;
use super::redaction::{Redactor, SecretInputs};
use super::snippet::Snippet;
use super::{ReportedFinding, ReportedLocation, Unchecked, diff};
use crate::diagnostics::{Condition, Finding, Message, RelatedLocation, Severity, SkippedCheck};
use crate::index::Repository;
use crate::linter::{FixedFile, is_sops_file};
use crate::text::LineIndex;
use crate::vfs::Source;
use crate::{parallel, path};

pub struct Resolver<'r> {
    repository: Repository<'r>,
    working_directory: &'r Path,
    secret_inputs: OnceLock<SecretInputs>,
}

/// The findings and skipped checks of one file.
#[derive(Default)]
pub struct FileFindings<'f> {
    /// Each finding, and whether it gets a source snippet.
    pub findings: Vec<(&'f Finding, Severity, bool)>,
    pub skipped_checks: Vec<&'f SkippedCheck>,
}

/// The line, the column and the redacted message of each related location.
pub type RelatedPositions<'f> = BTreeMap<&'f RelatedLocation, (usize, usize, Message)>;

impl<'r> Resolver<'r> {
    pub fn new(repository: Repository<'r>, working_directory: &'r Path) -> Self {
        Self { repository, working_directory, secret_inputs: OnceLock::new() }
    }

    /// Resolves the related locations of all `findings` together, so that a shared file such as a CRD is read once.
    pub fn resolve_related<'f>(&self, findings: &'f [Finding]) -> RelatedPositions<'f> {
        let locations =
            Vec::from_iter(BTreeSet::from_iter(findings.iter().flat_map(|finding| &finding.violation.related)));
        let files = Vec::from_iter(locations.chunk_by(|left, right| left.path == right.path));
        let positions = parallel::map(&files, |locations| {
            let needs_redaction = locations.iter().any(|location| location.message.has_user_arguments());
            self.with_source(&locations[0].path, needs_redaction, |_, lines, redactor| {
                let resolve_location = |&location: &&'f RelatedLocation| {
                    let (line, column) = lines.position(location.span.start());
                    (location, (line, column, redactor.locate_span(location.span).redact_message(&location.message)))
                };
                locations.iter().map(resolve_location).collect::<Vec<_>>()
            })
        });
        positions.into_iter().flatten().collect()
    }

    pub fn resolve_file(
        &self,
        file: &str,
        results: &FileFindings,
        related: &RelatedPositions,
    ) -> (Vec<ReportedFinding>, Vec<Unchecked>) {
        let path = self.to_display_path(file);
        // A missing CRD is the most frequent reason, and it names only a kind and a group.
        let may_quote_value = |skipped: &&SkippedCheck| match &skipped.missing_crd {
            Some((group, kind)) => !is_identifier(group) || !is_identifier(kind),
            None => skipped.reason.has_user_arguments(),
        };
        let needs_redaction = !results.findings.is_empty() || results.skipped_checks.iter().any(may_quote_value);
        self.with_source(file, needs_redaction, |text, lines, redactor| {
            let allows_fixes = !results.findings.is_empty() && !is_sops_file(text);
            let resolve_finding = |&(finding, severity, is_detailed): &(&Finding, Severity, bool)| {
                let (violation, redaction) = (&finding.violation, redactor.locate_finding(finding));
                let format_message = |message: &Message| escape_message(&redaction.redact_message(message).to_string());
                // The name of a missing field comes from the rule, not from the file.
                let redact_field = |field: &str| {
                    let strip_missing = |missing: &str| {
                        let parent =
                            field.strip_suffix(missing).or_else(|| field.strip_suffix(']')?.strip_suffix(missing))?;
                        Some(parent.trim_end_matches(['.', '[']))
                    };
                    let present = violation.missing_field.as_deref().and_then(strip_missing).unwrap_or(field);
                    redaction.redact_field(present) + &field[present.len()..]
                };
                let field = finding.field.as_deref().map(redact_field);
                let reported_field = violation.reported_field.as_deref().map(redact_field);
                let message = redaction.redact_message(&violation.message);
                let notes = violation.conditions.iter().map(Condition::to_note).chain(violation.notes.iter().cloned());
                let resolve_location = |location: &RelatedLocation| {
                    let (line, column, message) = related.get(location)?;
                    Some(ReportedLocation {
                        path: self.to_display_path(&location.path),
                        path_in_repository: path::to_display(&location.path),
                        line: *line,
                        column: *column,
                        message: format_message(message),
                    })
                };
                let (line, column) = lines.position(violation.span.start());
                let (end_line, end_column) = lines.position(violation.span.end());
                ReportedFinding {
                    rule: violation.rule.clone(),
                    severity,
                    message: escape_message(&message.format_at_field(reported_field.as_deref().or(field.as_deref()))),
                    help: violation.help.as_ref().map(format_message),
                    notes: notes.map(|note| format_message(&note)).chain(format_build_note(finding)).collect(),
                    related: violation.related.iter().filter_map(resolve_location).collect(),
                    path: path.clone(),
                    path_in_repository: path::to_display(file),
                    line,
                    column,
                    end_line,
                    end_column,
                    object: finding.object.as_ref().and_then(|object| redaction.redact_object(object)),
                    field: field.as_deref().map(escape_message),
                    fixable: allows_fixes && !violation.fix.is_empty(),
                    snippet: is_detailed.then(|| Snippet::new(violation.span, lines, &redaction)),
                }
            };
            let resolve_skipped = |skipped: &&SkippedCheck| Unchecked {
                path: path.clone(),
                line: lines.position(skipped.span.start()).0,
                reason: escape_message(&redactor.locate_span(skipped.span).redact_message(&skipped.reason).to_string()),
                is_new: skipped.is_new,
            };
            (
                results.findings.iter().map(resolve_finding).collect(),
                results.skipped_checks.iter().map(resolve_skipped).collect(),
            )
        })
    }

    pub fn format_patch(&self, file: &FixedFile) -> Result<String> {
        diff::format_patch(self.repository, file, &self.to_relative_path(&file.original.path), self.get_secret_inputs())
    }

    pub fn to_display_path(&self, file: &str) -> String {
        path::to_display(&self.to_relative_path(file))
    }

    /// Returns the repository path `file` relative to the working directory.
    fn to_relative_path(&self, file: &str) -> String {
        let root = path::from_native(self.repository.files.root());
        match path::make_relative(&path::from_native(self.working_directory), &format!("{root}/{file}")) {
            _ if self.repository.files.get_source(file) != Source::Repository => file.to_owned(),
            relative if relative.is_empty() => ".".to_owned(),
            relative => relative,
        }
    }

    /// Calls `callback` with the text of the file at `path`, which is classified only if `needs_redaction` is true.
    fn with_source<T>(
        &self,
        path: &str,
        needs_redaction: bool,
        callback: impl FnOnce(&str, &LineIndex, &Redactor) -> T,
    ) -> T {
        let file = self.repository.files.open(path);
        let text = file.as_ref().and_then(|file| file.text().ok()).unwrap_or_default();
        let redactor = match file.as_deref().filter(|_| needs_redaction) {
            Some(file) => Redactor::new(self.repository, file, &text, self.get_secret_inputs()),
            None => Redactor::default(),
        };
        callback(&text, &LineIndex::new(&text), &redactor)
    }

    fn get_secret_inputs(&self) -> &SecretInputs {
        self.secret_inputs.get_or_init(|| SecretInputs::collect(self.repository.files))
    }
}

/// Returns true if `text` may be a kind or an API group, as opposed to lines that a syntax error joined.
pub fn is_identifier(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte))
}

/// Returns "as built for a, b and 3 more", unless the only build is the directory of the finding's file.
fn format_build_note(finding: &Finding) -> Option<String> {
    const MAX_LISTED_BUILDS: usize = 5;
    let builds = Vec::from_iter(BTreeSet::from_iter(finding.builds.iter().map(String::as_str)));
    let directory = Some(path::parent(&finding.path)).filter(|directory| !directory.is_empty()).unwrap_or(".");
    let (listed, omitted) = builds.split_at(builds.len().min(MAX_LISTED_BUILDS));
    let suffix = if omitted.is_empty() { String::new() } else { format!(" and {} more", omitted.len()) };
    let note = format!("as built for {}{suffix}", listed.join(", "));
    builds.iter().any(|build| *build != directory).then(|| escape_message(&note))
}
