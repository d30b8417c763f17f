//! Field accessors with Go's decoding semantics.

use crate::yaml::{Node, Value};

/// Returns whether `node` is known to be a Go zero value, which an absent field decodes to.
#[inline]
pub fn is_zero(node: &Node) -> bool {
    matches!(node.value, Value::Null | Value::Str("") | Value::Int(0) | Value::Bool(false) | Value::List([]))
}

/// Returns whether `node` is known not to be a Go zero value.
pub fn is_non_zero(node: &Node) -> bool {
    !is_zero(node) && !node.is_unknown() && (!node.is_list() || node.items().iter().any(|item| !item.is_unknown()))
}

pub fn get_int_or(node: Node, default: i64) -> Option<i64> {
    if node.is_null() { Some(default) } else { node.as_int() }
}

pub fn get_str_or<'a>(node: Node<'a>, default: &'a str) -> Option<&'a str> {
    node.as_str_or_empty().map(|text| if text.is_empty() { default } else { text })
}

/// Returns the key of `entry` as a string node, so that it can be validated.
pub fn key_to_node<'a>(entry: &Node<'a>) -> Node<'a> {
    let span = if entry.key_span.is_empty() { entry.span } else { entry.key_span };
    Node { key_span: span, ..Node::new(Value::Str(entry.key), span) }
}

/// Returns whether `node` is a result of [`key_to_node`].
pub fn is_key_node(node: &Node) -> bool {
    node.key.is_empty() && node.key_span == node.span
}

/// Yields the text and node of each item's non-empty string field `key`, or of the item itself if `key` is empty.
pub fn key_by_field<'a>(
    items: impl IntoIterator<Item = &'a Node<'a>>,
    key: &'a str,
) -> impl Iterator<Item = (&'a str, Node<'a>)> {
    let values =
        items.into_iter().filter_map(move |item| if key.is_empty() { Some(item) } else { item.find_entry(key) });
    values.filter_map(|value| Some((value.as_str().filter(|text| !text.is_empty())?, *value)))
}

/// Yields each item's `first_key` and optional `second_key` strings, with the node of `first_key` as the location.
pub fn key_by_two_fields<'a>(
    list: Node<'a>,
    first_key: &'a str,
    second_key: &'a str,
) -> impl Iterator<Item = ([&'a str; 2], Node<'a>)> {
    list.items().iter().filter_map(move |item| {
        let first_node = item.find_entry(first_key)?;
        Some(([first_node.as_str()?, item.get(second_key).as_str_or_empty()?], *first_node))
    })
}

/// Returns the first item of `list` that equals `text`.
pub fn find_string_item<'a>(list: Node<'a>, text: &str) -> Option<&'a Node<'a>> {
    list.items().iter().find(|item| item.as_str() == Some(text))
}
