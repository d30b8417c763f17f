//! The append-only collection that rules report to.

use super::{Message, Rule, Violation};
use crate::limits::Limit;
use crate::text::Span;

/// A check that could not be decided.
#[derive(Clone, Debug)]
pub struct SkippedCheck {
    pub span: Span,
    pub reason: Message,
    /// The API group and the kind, if the reason is that no CRD defines them.
    pub missing_crd: Option<(String, String)>,
    /// The object was not validated against any schema, although its CRD exists.
    pub skips_schema: bool,
    /// The base does not have this skipped check. Computed only for `--fail-on new-unchecked`.
    pub is_new: bool,
}

/// Collects violations. Only the one that was just added can be completed; none can be changed later or removed.
///
/// Each rule gets an empty sink. A rule that qualifies the result of a validator runs it on a sink of its own, and
/// forwards the violations that hold.
#[derive(Debug, Default)]
pub struct ViolationSink {
    items: Vec<Violation>,
    skipped_checks: Vec<SkippedCheck>,
    exceeded_limits: Vec<(Span, Limit)>,
}

impl SkippedCheck {
    pub fn new(location: impl Into<Span>, reason: impl Into<Message>) -> Self {
        Self { span: location.into(), reason: reason.into(), missing_crd: None, skips_schema: false, is_new: false }
    }
}

impl ViolationSink {
    pub fn report(&mut self, rule: Rule, location: impl Into<Span>, message: impl Into<Message>) -> &mut Violation {
        self.push(Violation::new(rule, location, message))
    }

    pub fn push(&mut self, violation: Violation) -> &mut Violation {
        self.items.push_mut(violation)
    }

    pub fn skip_check(&mut self, location: impl Into<Span>, reason: impl Into<Message>) -> &mut SkippedCheck {
        self.skipped_checks.push_mut(SkippedCheck::new(location, reason))
    }

    /// Records input that is too large to check. The run then exits with status 2.
    pub fn report_exceeded_limit(&mut self, location: impl Into<Span>, limit: Limit) {
        self.exceeded_limits.push((location.into(), limit));
    }

    /// Appends the skipped checks and exceeded limits of `other`, and returns its violations for the caller to
    /// forward with [`Self::push`].
    #[must_use]
    pub fn append_unchecked(&mut self, other: Self) -> Vec<Violation> {
        self.skipped_checks.extend(other.skipped_checks);
        self.exceeded_limits.extend(other.exceeded_limits);
        other.items
    }

    pub fn append(&mut self, other: Self) {
        if !other.is_empty() {
            let violations = self.append_unchecked(other);
            self.items.extend(violations);
        }
    }

    pub fn violations(&self) -> &[Violation] {
        &self.items
    }

    pub fn skipped_checks(&self) -> &[SkippedCheck] {
        &self.skipped_checks
    }

    pub fn exceeded_limits(&self) -> &[(Span, Limit)] {
        &self.exceeded_limits
    }

    pub fn into_violations(self) -> Vec<Violation> {
        self.items
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.skipped_checks.is_empty() && self.exceeded_limits.is_empty()
    }
}
