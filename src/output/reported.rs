//! Findings and skipped checks as they are printed: with positions, redacted and escaped.

use std::ops::Not;

use serde::Serialize;

use super::escape::escape_path;
use super::snippet::Snippet;
use crate::diagnostics::{ObjectName, Rule, Severity};

#[derive(Debug, Serialize)]
pub struct ReportedFinding {
    #[serde(serialize_with = "serialize_rule_id")]
    pub rule: Rule,
    pub severity: Severity,
    pub message: String,
    pub help: Option<String>,
    /// The conditions of the finding, further explanations, and the builds that have it.
    pub notes: Vec<String>,
    pub related: Vec<ReportedLocation>,
    /// Relative to the working directory.
    pub path: String,
    /// Relative to the repository root, as code hosting services require.
    #[serde(skip)]
    pub path_in_repository: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
    pub object: Option<ObjectName>,
    pub field: Option<String>,
    /// `--fix` can fix the finding.
    pub fixable: bool,
    /// Set only for the first [`DETAILED_FINDINGS`](crate::limits::DETAILED_FINDINGS) findings, errors first.
    #[serde(skip)]
    pub snippet: Option<Snippet>,
}

#[derive(Debug, Serialize)]
pub struct ReportedLocation {
    /// Relative to the working directory.
    pub path: String,
    #[serde(skip)]
    pub path_in_repository: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
}

#[derive(Debug, Serialize)]
pub struct Unchecked {
    pub path: String,
    pub line: usize,
    pub reason: String,
    /// The base does not have this skipped check. Computed only for `--fail-on new-unchecked`.
    #[serde(rename = "new", skip_serializing_if = "Not::not")]
    pub is_new: bool,
}

impl ReportedFinding {
    /// Yields the notes, the related locations and the help, each with its label.
    pub(super) fn iter_details(&self) -> impl Iterator<Item = (&'static str, String)> {
        let notes = self.notes.iter().cloned().chain(self.related.iter().map(ReportedLocation::format));
        notes.map(|note| ("note", note)).chain(self.help.clone().map(|help| ("help", help)))
    }

    /// Returns the message and one line for each detail, for formats that have a single text field.
    pub(super) fn format_with_details(&self) -> String {
        self.iter_details().fold(self.message.clone(), |text, (label, detail)| format!("{text}\n{label}: {detail}"))
    }

    /// Returns the message and its notes on one line.
    pub(super) fn format_with_notes(&self) -> String {
        self.notes.iter().fold(self.message.clone(), |text, note| format!("{text} (note: {note})"))
    }

    /// Returns a location such as `deploy/web.yaml:9:7`.
    pub(super) fn format_location(&self) -> String {
        format!("{}:{}:{}", escape_path(&self.path), self.line, self.column)
    }

    pub(super) fn level(&self) -> &'static str {
        match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        }
    }
}

impl ReportedLocation {
    pub(super) fn format(&self) -> String {
        format!("{}:{}:{}: {}", escape_path(&self.path), self.line, self.column, self.message)
    }
}

fn serialize_rule_id<S: serde::Serializer>(rule: &Rule, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(rule.id())
}
