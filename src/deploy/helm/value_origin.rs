//! Finds the value that a template copied into a rendered field.

use std::sync::Arc;

use super::values::ValuesLayer;
use crate::text::Span;
use crate::vfs::File;
use crate::yaml::{FieldPath, Node, PathSegment};

/// A field that is not literal in its template.
pub(super) struct RenderedField<'r> {
    pub field_path: &'r FieldPath<'r>,
    /// The template expressions that may have rendered the field.
    pub expressions: &'r str,
    /// The keys under which the root chart holds the values of the subchart that rendered the field.
    pub subchart_keys: &'r [&'r str],
    /// The violation is at the field's key.
    pub is_key: bool,
}

/// The strength of the evidence that a value was copied into a field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MatchScore {
    is_read_by_expression: bool,
    /// The number of trailing segments that the paths of the value and the field share.
    suffix_length: usize,
}

impl RenderedField<'_> {
    /// Returns the location of the only best match in the last of `layers` that has one.
    pub fn locate_value(&self, layers: &[ValuesLayer]) -> Option<(Arc<File>, Span)> {
        let mut matches = Vec::new();
        for (index, layer) in layers.iter().enumerate() {
            self.collect_matches(layer.root, &mut Vec::new(), &mut |score, node| matches.push(((score, index), node)));
        }
        let best @ (_, index) = matches.iter().map(|(rank, _)| *rank).max()?;
        matches.retain(|(rank, _)| *rank == best);
        let get_span = |node: &Node| if self.is_key { node.key_span } else { node.primary_span() };
        let span = get_span(&matches[0].1);
        matches.iter().all(|(_, node)| get_span(node) == span).then(|| (layers[index].file.clone(), span))
    }

    fn collect_matches<'a>(
        &self,
        node: Node<'a>,
        path: &mut Vec<PathSegment<'a>>,
        add_match: &mut impl FnMut(MatchScore, Node<'a>),
    ) {
        if let Some(score) = self.score_value(node, path) {
            add_match(score, node);
        }
        for (index, child) in node.children().iter().enumerate() {
            path.push(if node.is_map() { PathSegment::Entry(*child) } else { PathSegment::Item(index, *child) });
            self.collect_matches(*child, path, add_match);
            path.pop();
        }
    }

    fn score_value(&self, value: Node, path: &[PathSegment]) -> Option<MatchScore> {
        let rendered = self.field_path.0.last()?.node();
        let may_be_equal = value.is_set()
            && value.type_name() == rendered.type_name()
            && value.children().len() == rendered.children().len();
        if path.is_empty()
            || !may_be_equal
            || (self.is_key && value.key != rendered.key)
            || value.to_json() != rendered.to_json()
        {
            return None;
        }
        let pairs = path.iter().rev().zip(self.field_path.0.iter().rev());
        let suffix_length = pairs.take_while(|(left, right)| left.key() == right.key()).count();
        let keys: Vec<_> = path.iter().map_while(PathSegment::key).collect();
        let own_keys = keys.strip_prefix(self.subchart_keys).unwrap_or(&keys);
        let mut read_paths =
            self.expressions.split(".Values.").skip(1).filter_map(|rest| rest.split([' ', ')', '[']).next());
        let is_read_by_expression =
            read_paths.any(|read_path| own_keys.starts_with(&read_path.split('.').collect::<Vec<_>>()));
        // An expression that names no value calls a helper, or is in a packaged subchart.
        let is_plausible = !self.expressions.contains(".Values.")
            && (suffix_length >= 2 || (self.expressions.is_empty() && own_keys.len() < keys.len()));
        (is_read_by_expression || is_plausible).then_some(MatchScore { is_read_by_expression, suffix_length })
    }
}
