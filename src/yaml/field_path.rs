//! The path from a root node to one of its descendants.

use std::fmt;

use super::Node;
use crate::text::{Span, placeholder};

/// A map key or a list index, with the node that it leads to. The node is null in a path that is built from names.
#[derive(Clone, Copy, Debug)]
pub enum PathSegment<'a> {
    Entry(Node<'a>),
    Item(usize, Node<'a>),
}

impl<'a> PathSegment<'a> {
    pub fn from_key(key: &'a str) -> Self {
        Self::Entry(Node { key, ..Node::NULL })
    }

    pub fn from_index(index: usize) -> Self {
        Self::Item(index, Node::NULL)
    }

    pub fn key(&self) -> Option<&'a str> {
        if let Self::Entry(entry) = self { Some(entry.key) } else { None }
    }

    pub fn node(&self) -> &Node<'a> {
        match self {
            PathSegment::Entry(node) | PathSegment::Item(_, node) => node,
        }
    }
}

/// Displays as `spec.containers[0].image`.
#[derive(Clone, Debug, Default)]
pub struct FieldPath<'a>(pub Vec<PathSegment<'a>>);

impl<'a> FieldPath<'a> {
    /// Returns the path from `root` to the node at `span`. Rules report only a span, so the path is derived from it.
    pub fn from_span(root: &Node<'a>, span: Span) -> Self {
        let mut segments = Vec::new();
        let mut node = *root;
        while node.primary_span() != span {
            let children = node.children();
            let contains_span = |&index: &usize| {
                let (key, value) = (children[index].key_span, children[index].span);
                key.contains(span) || value.contains(span) || (!key.is_empty() && key.to(value) == span)
            };
            // Children are in source order, unless a merge key or a duplicate key has reordered them.
            let start_index = children.partition_point(|child| child.span.end() < span.start());
            let Some(index) = (start_index..children.len()).chain(0..start_index).find(contains_span) else { break };
            let child = children[index];
            segments.push(if node.is_map() { PathSegment::Entry(child) } else { PathSegment::Item(index, child) });
            node = child;
        }
        Self(segments)
    }

    /// Splits `field` at each dot into keys.
    pub fn from_dotted(field: &'a str) -> Self {
        Self(field.split('.').map(PathSegment::from_key).collect())
    }

    pub fn with_key(mut self, key: &'a str) -> Self {
        self.0.push(PathSegment::from_key(key));
        self
    }

    pub fn with_index(mut self, index: usize) -> Self {
        self.0.push(PathSegment::from_index(index));
        self
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.0.iter().filter_map(PathSegment::key)
    }
}

impl fmt::Display for FieldPath<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(depth, segment)| match segment {
            PathSegment::Entry(entry) => {
                write!(formatter, "{}{}", if depth > 0 { "." } else { "" }, placeholder::decode_placeholders(entry.key))
            }
            PathSegment::Item(index, _) => write!(formatter, "[{index}]"),
        })
    }
}
