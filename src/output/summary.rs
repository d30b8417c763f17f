//! The totals of a run, and their text form.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::escape::escape_message;
use super::resolver::is_identifier;
use crate::diagnostics::CheckResult;
use crate::diagnostics::credentials::MASK;

const MAX_LISTED_KINDS: usize = 5;

#[derive(Debug, Default, Serialize)]
pub struct Summary {
    pub files: usize,
    pub objects: usize,
    /// The objects that were not validated against any schema.
    pub objects_unchecked: usize,
    pub errors: usize,
    pub warnings: usize,
    pub unchecked: usize,
    /// The test files that were not checked.
    pub fixtures: usize,
    pub base: Option<String>,
    /// Sorted by descending object count.
    pub missing_crds: Vec<MissingCrd>,
}

#[derive(Debug, Serialize)]
pub struct MissingCrd {
    pub group: String,
    pub kind: String,
    pub objects: usize,
}

impl Summary {
    pub(super) fn from_result(result: &CheckResult, errors: usize, base: Option<String>) -> Self {
        let mut kinds: BTreeMap<&(String, String), usize> = BTreeMap::new();
        for kind in result.skipped_checks.iter().filter_map(|(_, skipped)| skipped.missing_crd.as_ref()) {
            *kinds.entry(kind).or_default() += 1;
        }
        let format_name = |name: &str| if is_identifier(name) { escape_message(name) } else { MASK.to_owned() };
        let mut missing_crds: Vec<_> = kinds
            .into_iter()
            .map(|((group, kind), objects)| MissingCrd { group: format_name(group), kind: format_name(kind), objects })
            .collect();
        missing_crds.sort_by_key(|missing| Reverse(missing.objects));
        let (warnings, unchecked) = (result.findings.len() - errors, result.skipped_checks.len());
        let unvalidated =
            result.skipped_checks.iter().filter(|(_, skipped)| skipped.skips_schema || skipped.missing_crd.is_some());
        // A build may generate objects that the source files do not count.
        let (objects, objects_unchecked) = (result.object_count, unvalidated.count().min(result.object_count));
        Self {
            files: result.file_count,
            objects,
            objects_unchecked,
            errors,
            warnings,
            unchecked,
            fixtures: result.fixture_count,
            base,
            missing_crds,
        }
    }

    /// Returns two lines: the most frequent kinds that have no CRD, and how to supply the CRDs.
    pub(super) fn format_crd_hint(&self) -> Option<[String; 2]> {
        let mut kinds: Vec<_> = (self.missing_crds.iter().take(MAX_LISTED_KINDS))
            .map(|missing| format!("{} ({})", missing.kind, missing.objects))
            .collect();
        if self.missing_crds.len() > MAX_LISTED_KINDS {
            kinds.push(pluralize(self.missing_crds.len() - MAX_LISTED_KINDS, "more kind"));
        }
        let instructions = "run `kubectl get crds -o yaml > crds.yaml`, and put `crds: [crds.yaml]` in .kubevet.yaml";
        (!kinds.is_empty())
            .then(|| [format!("No CRD for {}.", kinds.join(", ")), format!("To check them, {instructions}.")])
    }
}

/// "1 error and 2 warnings in 120 files (310 objects), compared with 4f2a1c9d; 3 unchecked"
impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (files, objects) = (pluralize(self.files, "file"), pluralize(self.objects, "object"));
        let has_findings = self.errors + self.warnings > 0;
        let leads_with_unchecked =
            !has_findings && self.unchecked > 0 && (self.objects == 0 || self.objects_unchecked * 2 >= self.objects);
        match (self.errors, self.warnings) {
            _ if leads_with_unchecked && self.objects == 0 => write!(out, "No object validated; no findings")?,
            _ if leads_with_unchecked => {
                write!(out, "{} of {objects} not validated; no findings", self.objects_unchecked)?
            }
            (0, 0) => write!(out, "No findings")?,
            (errors, 0) => write!(out, "{}", pluralize(errors, "error"))?,
            (0, warnings) => write!(out, "{}", pluralize(warnings, "warning"))?,
            (errors, warnings) => write!(out, "{} and {}", pluralize(errors, "error"), pluralize(warnings, "warning"))?,
        }
        match self.objects_unchecked {
            // A deleted file can cause findings in other files, which are not counted.
            _ if self.files == 0 && has_findings => write!(out, ", ")?,
            _ if leads_with_unchecked => write!(out, " in {files}, ")?,
            0 => write!(out, " in {files} ({objects}), ")?,
            unchecked => write!(out, " in {files} ({objects}, {unchecked} not validated), ")?,
        }
        match self.base.as_deref() {
            Some(commit) if commit.len() >= 40 && commit.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
                write!(out, "compared with {}", &commit[..10])?;
            }
            Some(path) => write!(out, "compared with {}", escape_message(path))?,
            None => write!(out, "with no base")?,
        }
        if self.unchecked > 0 { write!(out, "; {} unchecked", self.unchecked) } else { Ok(()) }
    }
}

/// Formats `count` and `noun`, as in "1 file" and "2 files".
pub fn pluralize(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
