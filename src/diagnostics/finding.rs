//! Violations that are mapped to their source files, and the result of a check.

use serde::Serialize;

use super::{Message, Rule, SkippedCheck, Violation};
use crate::text::Span;
use crate::yaml::{FieldPath, Node};

/// A violation whose spans are offsets into the file at `path`.
#[derive(Clone, Debug)]
pub struct Finding {
    /// Relative to the repository root.
    pub path: String,
    pub violation: Violation,
    pub object: Option<ObjectName>,
    /// The path of the field within `object`, which may be absent from it.
    pub field: Option<String>,
    /// The names of the kustomize and Helm builds whose output has this finding. Empty if the source text has it.
    pub builds: Vec<String>,
    /// The inputs of those builds that produce the finding. A missing directory counts as an input.
    pub build_inputs: Vec<String>,
}

/// Identifies a violation within one file. It can recur in each template variant and in each overlay.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ViolationKey {
    pub span: Span,
    pub rule: Rule,
    missing_field: Option<Box<str>>,
    constraint: Option<Box<str>>,
}

impl ViolationKey {
    pub fn is_about_missing_field(&self) -> bool {
        self.missing_field.is_some()
    }
}

impl Finding {
    pub fn new(path: &str, violation: Violation) -> Self {
        Self {
            path: path.to_owned(),
            violation,
            object: None,
            field: None,

            builds: Vec::new(),
            build_inputs: Vec::new(),
        }
    }

    /// Returns the path of the field that `violation` is about, while its span still refers to the text of `root`.
    pub fn format_field(root: &Node, violation: &Violation) -> Option<String> {
        if let Some(reported_field) = &violation.reported_field {
            return Some(reported_field.to_string());
        }
        let field_path = FieldPath::from_span(root, violation.span);
        let (path, node) = (field_path.to_string(), field_path.0.last().map_or(root, |segment| segment.node()));
        let field = match violation.missing_field.as_deref() {
            // A field that is missing from the root is reported at the root or at `kind`.
            Some(missing) if matches!(path.as_str(), "" | "kind") || missing.starts_with(&format!("{path}.")) => {
                missing.to_owned()
            }
            Some(missing) if node.is_map() || (node.is_null() && node.key != missing) => format!("{path}.{missing}"),
            _ => path,
        };
        Some(field).filter(|field| !field.is_empty())
    }

    pub fn key(&self) -> ViolationKey {
        let Violation { span, rule, missing_field, constraint, .. } = &self.violation;
        ViolationKey {
            span: *span,
            rule: rule.clone(),
            missing_field: missing_field.clone(),
            constraint: constraint.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ObjectName {
    pub api_version: String,
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// The role of a manifest in a file, or of all files in a directory, with the evidence for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RoleAssignment {
    pub path: String,
    pub role: &'static str,
    pub evidence: &'static str,
}

/// The result of a check, before spans are converted to lines and columns.
#[derive(Clone, Debug, Default)]
pub struct CheckResult {
    pub findings: Vec<Finding>,
    /// The skipped checks, by path.
    pub skipped_checks: Vec<(String, SkippedCheck)>,
    /// The path and error message of each file that could not be checked.
    pub failures: Vec<(String, String)>,
    /// The checked files that may contain a suppression comment.
    pub files_with_suppressions: Vec<String>,
    pub roles: Vec<RoleAssignment>,
    /// The number of test files that are excluded by default.
    pub fixture_count: usize,
    pub file_count: usize,
    pub object_count: usize,
}

impl CheckResult {
    pub fn merge(&mut self, other: CheckResult) {
        self.findings.extend(other.findings);
        self.skipped_checks.extend(other.skipped_checks);
        self.failures.extend(other.failures);
        self.files_with_suppressions.extend(other.files_with_suppressions);
        self.roles.extend(other.roles);
        self.fixture_count += other.fixture_count;
        self.file_count += other.file_count;
        self.object_count += other.object_count;
    }

    /// Records a skipped check for the whole file at `path`.
    pub fn skip_file(&mut self, path: &str, reason: impl Into<Message>) {
        self.skipped_checks.push((path.to_owned(), SkippedCheck::new(Span::NONE, reason)));
    }
}
