//! `frozen-field`: a change that the API server accepts and the operator rejects.

use rustc_hash::FxHashSet;

use super::chart_options;
use crate::api::Object;
use crate::api::diff::{self, Change, Comparison};
use crate::api::schema::{DescribedField, Immutability};
use crate::diagnostics::{Condition, Rule, Violation, ViolationSink, message, text};
use crate::extract::ManifestRole;
use crate::packs::{self, Frozen, Transition};
use crate::rules::ObjectContext;
use crate::text::Span;
use crate::yaml::{self, Arena, FieldPath, Node, PathSegment, Value};

pub const RULE: Rule = Rule::new_base_comparison("frozen-field");

pub fn check_object(context: &ObjectContext, violations: &mut ViolationSink) {
    let (Some(old), new) = (context.base_object, context.object) else { return };
    // All pack kinds and CRDs have a dotted API group, so most objects can skip both.
    let is_custom = new.group.contains('.');
    let packs = if is_custom { packs::load_packs() } else { &[] };
    let entries = context.repository.config.frozen.iter().chain(packs.iter().flat_map(|pack| &pack.frozen));
    let mut checker = Checker { context, old, violations, reported_spans: Vec::new() };
    entries.filter(|frozen| frozen.matches_kind(new.group, new.kind)).for_each(|frozen| checker.check_entry(frozen));
    if is_custom && old.version == new.version && context.manifest.context.role != ManifestRole::Patch {
        checker.check_described_fields();
    }
}

struct Checker<'c, 'v> {
    context: &'c ObjectContext<'c>,
    old: Object<'c>,
    violations: &'v mut ViolationSink,
    /// One edit often matches two fields of one entry, or both a configured entry and a pack's.
    reported_spans: Vec<Span>,
}

impl Checker<'_, '_> {
    fn check_entry(&mut self, frozen: &Frozen) {
        let (old, new) = (self.old.root, self.context.object.root);
        let is_exempt = |key: &String| !old.get_path(key).is_null() || !new.get_path(key).is_null();
        // Another API version may have other fields, so a map cannot be compared across versions.
        let is_converted = frozen.uncertain && self.old.version != self.context.object.version;
        if frozen.unless.as_ref().is_some_and(is_exempt) {
            return;
        }
        let (arena, default) = (Arena::new(), frozen.default.as_ref().map(ToString::to_string).unwrap_or_default());
        let default = yaml::parse_documents(&default, &arena).find_map(|document| document.root).unwrap_or(Node::NULL);
        for field in frozen.fields.iter().filter(|field| !(is_converted && new.get_path(field).is_map())) {
            let comparison = compare_values(frozen, default, select_values(old, field), select_values(new, field));
            let Some(change) = comparison.into_change(new, self.violations) else { continue };
            if !self.is_rejected_by_crd(&change)
                && let Some(violation) = self.report_change(&change, frozen.reason.as_deref())
            {
                let assumption = "the operator rejects this change only in some configurations";
                violation.condition(frozen.uncertain.then(|| Condition::assume(assumption)));
                break;
            }
        }
    }

    /// Returns whether `immutable-field` reports `change`.
    fn is_rejected_by_crd(&self, change: &Change) -> bool {
        let ObjectContext { catalog, object, path, .. } = self.context;
        change.before.is_set()
            && change.after.is_set()
            && catalog.find_custom_schema(object, path).is_some_and(|schema| schema.has_equality_rule_on(&change.path))
    }

    fn check_described_fields(&mut self) {
        let ObjectContext { catalog, object, path, .. } = self.context;
        let Some(schema) = catalog.find_custom_schema(object, path) else { return };
        for DescribedField { path, immutability, has_default, old, new } in
            schema.collect_described_fields(self.old.root, object.root)
        {
            let Some(change) = diff::compare(path, old, new, &[]).into_change(object.root, self.violations) else {
                continue;
            };
            // An absent field may have had the same value by default. An identifier usually defaults to the name.
            let may_be_default = |value: Node| has_default || diff::is_identical(&value, &object.name());
            let is_allowed = match (change.before.is_null(), change.after.is_null()) {
                (true, _) => immutability == Immutability::OnceSet || may_be_default(change.after),
                (_, true) => may_be_default(change.before),
                _ => false,
            };
            if !is_allowed
                && let Some(violation) = self.report_change(&change, Some("its CRD describes it as immutable"))
            {
                violation.condition(Condition::assume("this assumes that the operator enforces the description"));
            }
        }
    }

    /// Returns `None` if a change at the same span was already reported.
    fn report_change(&mut self, change: &Change, reason: Option<&str>) -> Option<&mut Violation> {
        let span = change.find_span(self.context.object.root);
        if self.reported_spans.contains(&span) {
            return None;
        }
        self.reported_spans.push(span);
        let mut message = message!("{}, which the operator rejects", change.describe());
        if let Some(reason) = reason {
            message = message!("{}: {}", message, text(reason));
        }
        let violation = self.violations.report(RULE, span, message).help("restore the old value");
        Some(violation.condition(chart_options::find_new_option_condition(self.context)))
    }
}

/// The path and value of a node that a field pattern matches.
type FieldMatch<'a> = (Vec<PathSegment<'a>>, Node<'a>);

/// Returns the value at `field` (null if absent), or one value per list item for each `[*]` segment.
fn select_values<'a>(root: Node<'a>, field: &'a str) -> Vec<FieldMatch<'a>> {
    field.split(['.', '[']).fold(vec![(Vec::new(), root)], |matches, segment| {
        let children = |node: Node<'a>| match segment.strip_suffix(']').map(str::parse::<usize>) {
            None => vec![(PathSegment::from_key(segment), node.get(segment))],
            Some(_) if node.is_unknown() => vec![(PathSegment::from_index(0), node)],
            Some(Ok(index)) => {
                vec![(PathSegment::from_index(index), node.items().get(index).copied().unwrap_or(Node::NULL))]
            }
            Some(Err(_)) => {
                node.items().iter().enumerate().map(|(index, item)| (PathSegment::from_index(index), *item)).collect()
            }
        };
        let mut next_matches = Vec::new();
        for (path, node) in matches {
            next_matches.extend(
                children(node).into_iter().map(|(path_segment, child)| ([&path[..], &[path_segment]].concat(), child)),
            );
        }
        next_matches
    })
}

/// Compares the first value that occurs only in `old` with the first that occurs only in `new`.
fn compare_values<'a>(
    frozen: &Frozen,
    default: Node<'a>,
    old: Vec<FieldMatch<'a>>,
    new: Vec<FieldMatch<'a>>,
) -> Comparison<'a> {
    let or_default = |node: Node<'a>| if node.is_null() { default } else { node };
    let identity = |(_, node): &FieldMatch<'a>| match (or_default(*node), &frozen.up_to) {
        (Node { value: Value::Str(text), .. }, Some(delimiter)) => text.split(delimiter.as_str()).next().into(),
        (node, _) => node.to_json(),
    };
    let find_first_unmatched = |values: &[FieldMatch<'a>], other_values: &[FieldMatch<'a>]| {
        let other_identities: FxHashSet<_> = other_values.iter().map(identity).collect();
        values.iter().find(|field_match| !other_identities.contains(&identity(field_match))).cloned()
    };
    let (Some((_, before)), Some((path, after))) = (find_first_unmatched(&old, &new), find_first_unmatched(&new, &old))
    else {
        return Comparison::Same;
    };
    let is_allowed = |transition, value: Node| value.is_null() && frozen.allow.contains(&transition);
    if is_allowed(Transition::Add, before) || is_allowed(Transition::Remove, after) {
        return Comparison::Same;
    }
    diff::compare(FieldPath(path), or_default(before), or_default(after), &[])
}
