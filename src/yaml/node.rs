//! The syntax tree that the parser produces, and its accessors.

use std::fmt;

use bumpalo::collections::Vec as ArenaVec;

use super::Arena;
use crate::text::{Span, placeholder};

#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    /// `null` or an absent field. Kubernetes treats both the same.
    Null,
    Bool(bool),
    /// Includes numbers such as `8e3` and `1.0`, which the API server receives as integers.
    Int(i64),
    Float(f64),
    Str(&'a str),
    /// An unknown item represents any number of items.
    List(&'a [Node<'a>]),
    /// An `open` map has keys that contain placeholders, so it may contain any other key.
    Map {
        entries: &'a [Node<'a>],
        open: bool,
    },
    /// Text that contains at least one placeholder. Its actual value may have any type.
    Unknown(&'a str),
}

/// A value with its source span and, within a map, its key.
///
/// Lookups never fail: an absent field is `Null`, an undeterminable one is `Unknown`, and both have the span of
/// the nearest existing ancestor. A check that reads a string or a number therefore skips wrong types and
/// placeholders implicitly.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    pub key: &'a str,
    /// Empty for a list item or a root.
    pub key_span: Span,
    pub value: Value<'a>,
    pub span: Span,
}

impl<'a> Node<'a> {
    pub const NULL: Node<'static> = Node::new(Value::Null, Span::NONE);

    pub const fn new(value: Value<'a>, span: Span) -> Self {
        Self { key: "", key_span: Span::NONE, value, span }
    }

    /// Creates a child that is not in the source, such as a default, with this node's primary span.
    pub fn synthesize_child(&self, key: &'a str, value: Value<'a>) -> Node<'a> {
        Node { key, key_span: Span::NONE, value, span: self.primary_span() }
    }

    /// Returns the entry for `key`, even if its value is `null`.
    #[inline]
    pub fn find_entry(&self, key: &str) -> Option<&'a Node<'a>> {
        // Comparing the first byte rejects most keys of the same length without a call to `memcmp`.
        let first_byte = key.as_bytes().first();
        self.all_entries().iter().find(|entry| {
            entry.key.len() == key.len() && entry.key.as_bytes().first() == first_byte && entry.key == key
        })
    }

    #[inline]
    pub fn get(&self, key: &'a str) -> Node<'a> {
        match self.find_entry(key) {
            Some(entry) => *entry,
            None if self.is_open() => self.synthesize_child(key, Value::Unknown("")),
            None => self.synthesize_child(key, Value::Null),
        }
    }

    /// Returns the node at the dot-separated `path`, such as `spec.template.spec`.
    pub fn get_path(&self, path: &'a str) -> Node<'a> {
        path.split('.').fold(*self, |node, key| node.get(key))
    }

    pub fn as_str(&self) -> Option<&'a str> {
        if let Value::Str(text) = self.value { Some(text) } else { None }
    }

    /// Returns the string as Go decodes it: an absent or null value is the empty string.
    pub fn as_str_or_empty(&self) -> Option<&'a str> {
        if self.is_null() { Some("") } else { self.as_str() }
    }

    /// Returns the string, even if it contains placeholders.
    pub fn as_text(&self) -> Option<&'a str> {
        match self.value {
            Value::Str(text) => Some(text),
            Value::Unknown(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Value::Int(number) = self.value { Some(number) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(flag) = self.value { Some(flag) } else { None }
    }

    /// Returns the items of a list, or an empty slice for any other type.
    pub fn items(&self) -> &'a [Node<'a>] {
        if let Value::List(items) = self.value { items } else { &[] }
    }

    /// Returns the entries of a map, except those whose keys contain placeholders.
    pub fn entries(&self) -> impl Iterator<Item = &'a Node<'a>> + Clone + use<'a> {
        let open = self.is_open();
        self.all_entries().iter().filter(move |entry| !open || !placeholder::contains_placeholder(entry.key))
    }

    /// Returns the entries of a map, including those whose keys contain placeholders.
    #[inline]
    pub fn all_entries(&self) -> &'a [Node<'a>] {
        if let Value::Map { entries, .. } = self.value { entries } else { &[] }
    }

    /// Returns the items of a list or the entries of a map.
    pub fn children(&self) -> &'a [Node<'a>] {
        match self.value {
            Value::List(children) | Value::Map { entries: children, .. } => children,
            _ => &[],
        }
    }

    /// Returns whether the value is definitely absent or `null`.
    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    /// Returns whether the value is definitely present. An unknown value is neither set nor null.
    pub fn is_set(&self) -> bool {
        !self.is_null() && !self.is_unknown()
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.value, Value::Unknown(_))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map { .. })
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    /// Returns whether the node may contain keys that are not in the source.
    #[inline]
    pub fn is_open(&self) -> bool {
        matches!(self.value, Value::Unknown(_) | Value::Map { open: true, .. })
    }

    /// Returns whether the node contains a placeholder at any depth.
    pub fn has_placeholders(&self) -> bool {
        self.is_open() || self.children().iter().any(Node::has_placeholders)
    }

    /// Returns the span that a finding underlines: the value of a scalar, or the key of a collection.
    #[inline]
    pub fn primary_span(&self) -> Span {
        match self.value {
            Value::Null | Value::List(_) | Value::Map { .. } if !self.key_span.is_empty() => self.key_span,
            // Include the colon, so that this span differs from the primary span of the first entry.
            Value::Map { entries: [first, ..], .. }
                if !first.key_span.is_empty() && first.key_span != first.span && self.span.contains(first.key_span) =>
            {
                Span::new(self.span.start(), self.span.end().min(first.key_span.end() + 1))
            }
            _ => self.span,
        }
    }

    /// Returns the type name for messages, such as "a string".
    pub fn type_name(&self) -> &'static str {
        match self.value {
            Value::Null => "null",
            Value::Bool(_) => "a boolean",
            Value::Int(_) => "an integer",
            Value::Float(_) => "a number",
            Value::Str(_) => "a string",
            Value::List(_) => "a list",
            Value::Map { .. } => "a map",
            Value::Unknown(_) => "unknown",
        }
    }

    /// Returns the value as the API server receives it. Placeholders are decoded to their original source text.
    pub fn to_json(&self) -> serde_json::Value {
        match self.value {
            Value::Null => serde_json::Value::Null,
            Value::Bool(flag) => flag.into(),
            Value::Int(number) => number.into(),
            Value::Float(number) => number.into(),
            Value::Str(text) | Value::Unknown(text) => placeholder::decode_placeholders(text).into(),
            Value::List(items) => items.iter().map(Node::to_json).collect(),
            Value::Map { entries, .. } => {
                entries.iter().map(|entry| (placeholder::decode_placeholders(entry.key), entry.to_json())).collect()
            }
        }
    }

    /// Returns this map with `entry` inserted, or in place of the entry with the same key. A null `entry` removes the
    /// key. Returns any other type of node unchanged.
    pub fn with_entry(self, entry: Node<'a>, arena: &'a Arena) -> Node<'a> {
        let Value::Map { entries, open } = self.value else { return self };
        let index = entries.iter().position(|existing| existing.key == entry.key).unwrap_or(entries.len());
        let (before, after) = entries.split_at(index);
        let entries = before.iter().chain((!entry.is_null()).then_some(&entry)).chain(after.iter().skip(1));
        let entries = ArenaVec::from_iter_in(entries.copied(), arena).into_bump_slice();
        Node { value: Value::Map { entries, open }, ..self }
    }

    /// Returns a deep copy allocated in `arena`, which can outlive the document.
    pub fn copy_into<'b>(&self, arena: &'b Arena) -> Node<'b> {
        let copy_children =
            || &*arena.alloc_slice_fill_iter(self.children().iter().map(|child| child.copy_into(arena)));
        let value = match self.value {
            Value::Null => Value::Null,
            Value::Bool(flag) => Value::Bool(flag),
            Value::Int(number) => Value::Int(number),
            Value::Float(number) => Value::Float(number),
            Value::Str(string) => Value::Str(arena.alloc_str(string)),
            Value::Unknown(string) => Value::Unknown(arena.alloc_str(string)),
            Value::List(_) => Value::List(copy_children()),
            Value::Map { open, .. } => Value::Map { entries: copy_children(), open },
        };
        Node { key: arena.alloc_str(self.key), key_span: self.key_span, value, span: self.span }
    }
}

/// Formats the value on one truncated line, for messages.
impl fmt::Display for Node<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_LENGTH: usize = 100;
        let mut line = String::new();
        write_flow(self, &mut line, MAX_LENGTH);
        match line.char_indices().nth(MAX_LENGTH) {
            Some((end, _)) => write!(formatter, "{}…", &line[..end]),
            None => formatter.write_str(&line),
        }
    }
}

fn write_flow(node: &Node, line: &mut String, max_items: usize) {
    match node.value {
        Value::Str("") => line.push_str("\"\""),
        Value::Str(text) | Value::Unknown(text) => {
            line.push_str(&placeholder::decode_placeholders(text).replace('\n', "\\n"))
        }
        Value::List(children) | Value::Map { entries: children, .. } => {
            line.push(if node.is_map() { '{' } else { '[' });
            for (index, child) in children.iter().enumerate().take(max_items) {
                line.push_str(if index > 0 { ", " } else { "" });
                if node.is_map() {
                    line.push_str(&placeholder::decode_placeholders(child.key));
                    line.push_str(": ");
                }
                write_flow(child, line, max_items);
            }
            line.push(if node.is_map() { '}' } else { ']' });
        }
        _ => line.push_str(&node.to_json().to_string()),
    }
}

impl From<Node<'_>> for Span {
    fn from(node: Node) -> Span {
        node.primary_span()
    }
}

impl From<&Node<'_>> for Span {
    fn from(node: &Node) -> Span {
        node.primary_span()
    }
}
