//! Finds the first difference between two values, which may contain placeholders.

use rustc_hash::FxHashMap;

use super::quantity::Quantity;
use crate::diagnostics::{Argument, Message, ViolationSink, message, user_key};
use crate::text::{Span, placeholder};
use crate::yaml::{FieldPath, Node, PathSegment, Value};

/// One changed value.
#[derive(Clone, Debug)]
pub struct Change<'a> {
    /// The path from the object's root.
    pub path: FieldPath<'a>,
    pub before: Node<'a>,
    pub after: Node<'a>,
    /// If true, the values are omitted from messages.
    pub is_secret: bool,
}

pub enum Comparison<'a> {
    Same,
    /// The result depends on the values of placeholders.
    Unknown(Change<'a>),
    Changed(Change<'a>),
}

impl<'a> Change<'a> {
    pub fn new(path: FieldPath<'a>, before: Node<'a>, after: Node<'a>) -> Self {
        Self { path, before, after, is_secret: false }
    }

    /// Returns a clause such as "`spec.x` changed from `a` to `b`".
    pub fn describe(&self) -> Message {
        self.describe_below(0)
    }

    /// Like [`Self::describe`], but omits the first `depth` segments of the path.
    pub fn describe_below(&self, depth: usize) -> Message {
        let subject: Argument = match &self.path.0[depth..] {
            [] => "the value".into(),
            segments => user_key(FieldPath(segments.to_vec())),
        };
        let (before, after) = (self.before, self.after);
        // Two collections that differ only after the point of truncation print the same.
        let prints_same = || before.as_text().or(after.as_text()).is_none() && before.to_string() == after.to_string();
        match (before.is_null(), after.is_null()) {
            (true, _) if self.is_secret => message!("{} was added", subject),
            (true, _) => message!("{} was added as {}", subject, after),
            (_, true) if self.is_secret => message!("{} was removed", subject),
            (_, true) => message!("{} was removed (previously {})", subject, before),
            _ if self.is_secret || prints_same() => message!("{} changed", subject),
            _ => message!("{} changed from {} to {}", subject, before, after),
        }
    }

    /// Returns the span of the changed node under `root`, or of its nearest ancestor that exists there.
    pub fn find_span(&self, root: Node) -> Span {
        // The index of a removed item now refers to a different item.
        let is_removed_item = self.after.is_null()
            && matches!(self.path.0.last(), Some(PathSegment::Item(_, item)) if item.get("name").as_text().is_none());
        let mut node = root;
        for segment in &self.path.0[..self.path.0.len() - usize::from(is_removed_item)] {
            let child = match *segment {
                PathSegment::Entry(entry) => node.find_entry(entry.key),
                // The index in the manifest differs if items were injected into the live object.
                PathSegment::Item(index, stored) if let Some(name) = stored.get("name").as_text() => {
                    let mut candidates = node.items().get(index).into_iter().chain(node.items());
                    candidates.find(|item| item.get("name").as_text() == Some(name))
                }
                PathSegment::Item(index, _) => node.items().get(index),
            };
            match child {
                Some(child) => node = *child,
                None if node.span == root.span => return root.get("kind").primary_span(),
                None => break,
            }
        }
        node.primary_span()
    }
}

impl<'a> Comparison<'a> {
    /// Returns the change if it is definite. Records an `Unknown` comparison as unchecked, at its span in `root`.
    pub fn into_change(self, root: Node, violations: &mut ViolationSink) -> Option<Change<'a>> {
        match self {
            Self::Same => None,
            Self::Unknown(change) => {
                let reason = message!("cannot compare {} with the base: a value is unknown", user_key(&change.path));
                violations.skip_check(change.find_span(root), reason);
                None
            }
            Self::Changed(change) => Some(change),
        }
    }
}

/// Returns whether `left` and `right` have equal values in the same order. This is the fast path for most fields.
pub fn is_identical(left: &Node, right: &Node) -> bool {
    match (left.value, right.value) {
        (Value::Null, Value::Null) => true,
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Float(a), Value::Float(b)) => a == b,
        (Value::Str(a), Value::Str(b)) | (Value::Unknown(a), Value::Unknown(b)) => a == b,
        (Value::List(a), Value::List(b)) | (Value::Map { entries: a, .. }, Value::Map { entries: b, .. }) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.key == b.key && is_identical(a, b))
        }
        _ => false,
    }
}

/// Compares `before` and `after`, the values at `path`. `ignored_fields` are dot-separated paths relative to `path`.
pub fn compare<'a>(path: FieldPath<'a>, before: Node<'a>, after: Node<'a>, ignored_fields: &[&str]) -> Comparison<'a> {
    let mut comparator = Comparator { prefix_length: path.0.len(), path, ignored_fields, unknown_change: None };
    match comparator.compare_values(before, after) {
        Some(change) => Comparison::Changed(change),
        None => comparator.unknown_change.map_or(Comparison::Same, Comparison::Unknown),
    }
}

/// Indexes the entries of `map` by key, for lookups in maps that may be large.
pub fn index_by_key<'a>(map: Node<'a>) -> FxHashMap<&'a str, Node<'a>> {
    map.all_entries().iter().map(|entry| (entry.key, *entry)).collect()
}

struct Comparator<'a, 'f> {
    path: FieldPath<'a>,
    /// The number of leading segments of `path` that locate the compared field.
    prefix_length: usize,
    ignored_fields: &'f [&'f str],
    unknown_change: Option<Change<'a>>,
}

impl<'a> Comparator<'a, '_> {
    fn compare_values(&mut self, before: Node<'a>, after: Node<'a>) -> Option<Change<'a>> {
        let is_changed = match (before.value, after.value) {
            _ if is_identical(&before, &after) => Some(false),
            (Value::Map { .. }, Value::Map { .. }) => return self.compare_maps(before, after),
            (Value::List(_), Value::List(_)) => return self.compare_lists(before, after),
            (Value::Unknown(a), Value::Unknown(b)) => {
                placeholder::iter_encoded(a).eq(placeholder::iter_encoded(b)).then_some(true)
            }
            (Value::Null, _) => is_definitely_present(after).then_some(true),
            (_, Value::Null) => is_definitely_present(before).then_some(true),
            (Value::Unknown(_), _) | (_, Value::Unknown(_)) => None,
            _ => Some(!self.is_same_scalar(before, after)),
        };
        match is_changed {
            Some(is_changed) => is_changed.then(|| self.build_change(before, after)),
            None => self.record_unknown(before, after),
        }
    }

    fn is_same_scalar(&self, before: Node, after: Node) -> bool {
        let mut keys = self.path.keys().rev();
        let (key, parent) = (keys.next().unwrap_or_default(), keys.next().unwrap_or_default());
        if is_quantity(parent, key) && Quantity::from_node(before).is_some() {
            return Quantity::from_node(before) == Quantity::from_node(after);
        }
        // Quoting a value changes only its type, which schema validation reports.
        before.type_name() != after.type_name() && before.to_string() == after.to_string()
    }

    /// Compares two maps. Added and changed entries take priority over removed ones, because they have a span.
    fn compare_maps(&mut self, before: Node<'a>, after: Node<'a>) -> Option<Change<'a>> {
        let placeholder_keys = |map: Node<'a>| {
            map.all_entries().iter().map(|entry| entry.key).filter(|key| placeholder::contains_placeholder(key))
        };
        let has_same_placeholders =
            before.is_open() == after.is_open() && placeholder_keys(before).eq(placeholder_keys(after));
        let (old, new) = (index_by_key(before), index_by_key(after));
        let current = after.all_entries().iter().map(|entry| (entry.key, old.get(entry.key).copied(), Some(*entry)));
        let removed = before.all_entries().iter().filter(|entry| !new.contains_key(entry.key));
        current.chain(removed.map(|entry| (entry.key, Some(*entry), None))).find_map(|(key, old, new)| {
            let (old_value, new_value) = (old.unwrap_or(Node::NULL), new.unwrap_or(Node::NULL));
            self.with_segment(PathSegment::from_key(key), |comparator| match (old, new) {
                // Among a map's values, `null` is decoded as the empty string.
                (Some(old), Some(new)) if old.as_str_or_empty() == Some("") && new.as_str_or_empty() == Some("") => {
                    None
                }
                (Some(_), Some(_)) => comparator.compare_values(old_value, new_value),
                _ if !has_same_placeholders => comparator.record_unknown(old_value, new_value),
                // A label's key is present even if its value is unknown.
                _ if matches!(after.key, "labels" | "matchLabels") => {
                    Some(comparator.build_change(old_value, new_value))
                }
                _ => comparator.compare_values(old_value, new_value),
            })
        })
    }

    fn compare_lists(&mut self, before: Node<'a>, after: Node<'a>) -> Option<Change<'a>> {
        let (old, new) = (before.items(), after.items());
        let unknown_items =
            |items: &'a [Node<'a>]| items.iter().filter(|item| item.is_unknown()).filter_map(Node::as_text);
        if !unknown_items(old)
            .flat_map(placeholder::iter_encoded)
            .eq(unknown_items(new).flat_map(placeholder::iter_encoded))
        {
            return self.record_unknown(before, after);
        }
        let (min_length, length_difference) = (old.len().min(new.len()), old.len().abs_diff(new.len()));
        let common_prefix = old.iter().zip(new).take_while(|(old, new)| is_identical(old, new)).count();
        let common_suffix =
            old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| is_identical(old, new)).count();
        let is_contiguous_edit = length_difference > 0 && common_prefix + common_suffix >= min_length;
        let paired_count = if is_contiguous_edit { common_prefix } else { min_length };

        let changed = (common_prefix..paired_count).find_map(|index| {
            self.with_segment(PathSegment::Item(index, new[index]), |comparator| {
                comparator.compare_values(old[index], new[index])
            })
        });
        changed.or_else(|| {
            let get_unpaired =
                |items: &[Node<'a>]| if items.len() > min_length { items[paired_count] } else { Node::NULL };
            self.with_segment(PathSegment::from_index(paired_count), |comparator| {
                (length_difference > 0).then(|| comparator.build_change(get_unpaired(old), get_unpaired(new)))
            })
        })
    }

    fn with_segment(
        &mut self,
        segment: PathSegment<'a>,
        visit: impl FnOnce(&mut Self) -> Option<Change<'a>>,
    ) -> Option<Change<'a>> {
        self.path.0.push(segment);
        let relative_keys = || self.path.0[self.prefix_length..].iter().filter_map(PathSegment::key);
        let is_ignored = self.ignored_fields.iter().any(|field| relative_keys().eq(field.split('.')));
        let change = if is_ignored { None } else { visit(self) };
        self.path.0.pop();
        change
    }

    fn build_change(&self, before: Node<'a>, after: Node<'a>) -> Change<'a> {
        Change::new(self.path.clone(), before, after)
    }

    fn record_unknown(&mut self, before: Node<'a>, after: Node<'a>) -> Option<Change<'a>> {
        if self.unknown_change.is_none() {
            self.unknown_change = Some(self.build_change(before, after));
        }
        None
    }
}

/// Returns whether `parent.key` is a quantity. Matches by name, so that it also applies to custom resources.
fn is_quantity(parent: &str, key: &str) -> bool {
    matches!(
        (parent, key),
        ("limits" | "requests" | "overhead", _) | ("emptyDir", "sizeLimit") | ("resourceFieldRef", "divisor")
    )
}

/// Returns false for an unknown value or a collection of only unknown values, because either may expand to nothing.
fn is_definitely_present(node: Node) -> bool {
    let is_known = |child: &Node| !placeholder::contains_placeholder(child.key) && is_definitely_present(*child);
    !node.is_unknown() && (node.children().is_empty() || node.children().iter().any(is_known))
}
