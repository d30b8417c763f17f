//! The context of one update check: the old and new stored objects, and violation reporting.

use std::cell::OnceCell;

use super::{StorageClassLookup, apply};
use crate::api::diff::{self, Change, Comparison};
use crate::api::schema::builtin::FeatureGate;
use crate::api::{KubernetesVersion, Object};
use crate::diagnostics::{ErrorType, Message, Rule, Violation, ViolationSink, message};
use crate::yaml::{Arena, FieldPath, Node, PathSegment};

/// The API server's error for a change: its type and its reason.
#[derive(Clone, Copy)]
pub enum Rejection {
    Immutable,
    Invalid(&'static str),
    Forbidden(&'static str),
}

/// An update from `base` to `head`. Each `field` parameter is a dot-separated path from the object's root.
pub struct Update<'a> {
    /// The two manifests before defaulting. Only the spans of `head` can be reported.
    pub base: Object<'a>,
    pub head: Object<'a>,
    pub version: KubernetesVersion,
    pub list_storage_classes: StorageClassLookup<'a>,
    arena: &'a Arena,
    /// The stored object before and after the update. Computed lazily, because most updates do not need it.
    stored_states: OnceCell<(Node<'a>, Node<'a>)>,
    violations: &'a mut ViolationSink,
}

impl<'a> Update<'a> {
    pub fn new(
        base: Object<'a>,
        head: Object<'a>,
        version: KubernetesVersion,
        list_storage_classes: StorageClassLookup<'a>,
        arena: &'a Arena,
        violations: &'a mut ViolationSink,
    ) -> Self {
        Self { base, head, version, list_storage_classes, arena, stored_states: OnceCell::new(), violations }
    }

    /// Returns whether `field` differs between the two manifests before defaulting.
    pub fn is_modified(&self, field: &'a str) -> bool {
        !diff::is_identical(&self.base.root.get_path(field), &self.head.root.get_path(field))
    }

    /// Returns whether `base` was exported from a cluster, and so has the fields set by the server and controllers.
    pub fn has_live_state(&self) -> bool {
        apply::is_cluster_export(&self.base, &self.head)
    }

    /// Returns the stored value of `field` before and after the update.
    pub fn get_values(&self, field: &'a str) -> (Node<'a>, Node<'a>) {
        let (before, after) = self.stored_states.get_or_init(|| {
            apply::compute_stored_states(&self.base, &self.head, self.version, self.arena)
                .unwrap_or((self.base.root, self.head.root))
        });
        (before.get_path(field), after.get_path(field))
    }

    pub fn get_before(&self, field: &'a str) -> Node<'a> {
        self.get_values(field).0
    }

    pub fn get_after(&self, field: &'a str) -> Node<'a> {
        self.get_values(field).1
    }

    /// Returns the first change in `field`, skipping `ignored_fields`, which are relative to `field`.
    pub fn find_change_except(&mut self, field: &'a str, ignored_fields: &[&str]) -> Option<Change<'a>> {
        let (before, after) = self.get_values(field);
        let comparison = diff::compare(FieldPath::from_dotted(field), before, after, ignored_fields);
        self.resolve_comparison(comparison)
    }

    pub fn find_change(&mut self, field: &'a str) -> Option<Change<'a>> {
        self.find_change_except(field, &[])
    }

    /// Like [`Self::find_change`], but does not compute the stored objects if both manifests have the same `field`.
    pub fn find_modification(&mut self, field: &'a str) -> Option<Change<'a>> {
        if self.is_modified(field) { self.find_change(field) } else { None }
    }

    /// Returns the change if it is definite. A change that depends on unknown values is recorded as unchecked.
    pub fn resolve_comparison(&mut self, comparison: Comparison<'a>) -> Option<Change<'a>> {
        comparison.into_change(self.head.root, self.violations)
    }

    /// Rejects any change to `field` as "field is immutable".
    pub fn require_immutable(&mut self, field: &'a str, help: &'static str) {
        self.require_unchanged(field, Rejection::Immutable, help);
    }

    /// Rejects a change to `field`, except in `ignored_fields`, that only `gate` allows.
    pub fn require_immutable_without_gate(
        &mut self,
        field: &'a str,
        ignored_fields: &[&str],
        gate: FeatureGate,
        help: &'static str,
    ) {
        if !gate.is_enabled(self.version)
            && let Some(change) = self.find_change_except(field, ignored_fields)
        {
            let condition = gate.assume_disabled(self.version);
            self.reject_change(&change, field, Rejection::Immutable).condition(condition).help(help);
        }
    }

    /// Rejects any change to `field` with `rejection`.
    pub fn require_unchanged(&mut self, field: &'a str, rejection: Rejection, help: &'static str) {
        if let Some(change) = self.find_modification(field) {
            self.reject_change(&change, field, rejection).help(help);
        }
    }

    /// Reports that the API server rejects `change` with `rejection`, and names `field` in its error.
    pub fn reject_change(&mut self, change: &Change, field: &str, rejection: Rejection) -> &mut Violation {
        // The message does not repeat the part of the changed path that `field` already names.
        let depth = field.split('.').count();
        let is_prefix = change.path.0.iter().take(depth).map(PathSegment::key).eq(field.split('.').map(Some));
        let description = change.describe_below(if is_prefix { depth } else { 0 });
        let error = match rejection {
            Rejection::Immutable => ErrorType::Immutable.with_detail(description),
            Rejection::Invalid(reason) => ErrorType::Invalid.with_detail(message!("{}: {}", reason, description)),
            Rejection::Forbidden(reason) => ErrorType::Forbidden.with_detail(message!("{}: {}", reason, description)),
        };
        self.report_error(change, field, error)
    }

    /// Reports `error` for `field`, at the location of `change`.
    pub fn report_error(&mut self, change: &Change, field: &str, error: Message) -> &mut Violation {
        self.violations.report(Rule::ImmutableField, change.find_span(self.head.root), error).reported_field(field)
    }
}
