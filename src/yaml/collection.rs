//! Builds a list or a map from the children on the parser's stack.

use rustc_hash::FxHashMap;

use super::parser::{ParseResult, Parser};
use super::{Node, ParseError, ParseErrorKind, Value};
use crate::limits;
use crate::text::{Span, placeholder};

/// Up to this many keys, comparing each pair is faster than hashing.
const LINEAR_SCAN_THRESHOLD: usize = 24;

impl<'a> Parser<'a> {
    /// Pushes a map entry. JSON keys are strings, so the key `on` becomes `true` and `010` becomes `8`.
    #[inline(always)]
    pub(super) fn push_entry(&mut self, key: Node<'a>, value: Node<'a>) -> ParseResult<()> {
        let name = match key.value {
            Value::Str(name) | Value::Unknown(name) => name,
            Value::Bool(_) | Value::Int(_) | Value::Float(_) => self.arena.alloc_str(&key.to_string()),
            _ => {
                return Err(
                    self.error_at(key.span.start() - self.offset, "invalid map key: must not be null, a list or a map")
                );
            }
        };
        self.stack.push(Node { key: name, key_span: key.span, ..value });
        Ok(())
    }

    pub(super) fn close_list(&mut self, stack_start: usize, start: Span) -> ParseResult<Node<'a>> {
        let span = self.compute_span(stack_start, start);
        Ok(Node::new(Value::List(self.take_children(stack_start)?), span))
    }

    pub(super) fn close_map(&mut self, stack_start: usize, start: Span) -> ParseResult<Node<'a>> {
        let span = self.compute_span(stack_start, start);
        let children = &self.stack[stack_start..];
        let is_duplicate_or_merge = |(index, entry): (usize, &Node)| {
            entry.key == "<<" || children[..index].iter().any(|previous| previous.key == entry.key)
        };
        if children.len() > LINEAR_SCAN_THRESHOLD || children.iter().enumerate().any(is_duplicate_or_merge) {
            self.resolve_keys(stack_start)?;
        }
        let entries = self.take_children(stack_start)?;
        let open = self.has_placeholders && entries.iter().any(|entry| placeholder::contains_placeholder(entry.key));
        Ok(Node::new(Value::Map { entries, open }, span))
    }

    fn compute_span(&self, stack_start: usize, start: Span) -> Span {
        self.stack[stack_start..].last().map_or(start, |last| start.to(last.span))
    }

    #[inline]
    pub(super) fn check_node_limit(&self) -> ParseResult<()> {
        let exceeds_limit = self.node_count + self.stack.len() > limits::DOCUMENT_NODES.max;
        if exceeds_limit { Err(self.limit_error(limits::DOCUMENT_NODES)) } else { Ok(()) }
    }

    fn take_children(&mut self, stack_start: usize) -> ParseResult<&'a [Node<'a>]> {
        self.check_node_limit()?;
        self.node_count += self.stack.len() - stack_start;
        let children = self.arena.alloc_slice_copy(&self.stack[stack_start..]);
        self.stack.truncate(stack_start);
        Ok(children)
    }

    /// Resolves duplicate and merge keys. The last duplicate wins, and `<<` inserts its entries at its own position.
    fn resolve_keys(&mut self, stack_start: usize) -> ParseResult<()> {
        let mut key_indices: FxHashMap<&str, usize> = FxHashMap::default();
        let mut key_spans: FxHashMap<&str, Span> = FxHashMap::default();
        let mut duplicates = Vec::new();
        for entry in self.stack.split_off(stack_start) {
            let is_merge = entry.key == "<<" && entry.key_span.len() == 2;
            let additions = if is_merge { self.collect_merged_entries(&entry)? } else { vec![entry] };
            if !is_merge
                && !placeholder::contains_placeholder(entry.key)
                && let Some(first) = key_spans.insert(entry.key, entry.key_span)
            {
                duplicates.push((
                    entry.key,
                    ParseError { kind: ParseErrorKind::DuplicateKey { first }, span: entry.key_span },
                ));
            }
            for addition in additions {
                match *key_indices.entry(addition.key).or_insert(self.stack.len()) {
                    index if index < self.stack.len() => self.stack[index] = addition,
                    _ => self.stack.push(addition),
                }
            }
        }
        let is_duplicated = |name: &str| duplicates.iter().any(|(key, _)| *key == name);
        if self.depth == 1 && is_duplicated("kind") && (is_duplicated("apiVersion") || is_duplicated("metadata")) {
            self.errors.push(ParseError { kind: ParseErrorKind::MissingSeparator, span: duplicates[0].1.span });
        } else {
            self.errors.extend(duplicates.into_iter().map(|(_, error)| error));
        }
        Ok(())
    }

    /// Returns the entries that the `<<` entry `merge` inserts, in ascending order of precedence.
    fn collect_merged_entries(&self, merge: &Node<'a>) -> ParseResult<Vec<Node<'a>>> {
        let is_alias = self.byte_at(merge.span.start() - self.offset) == b'*';
        let sources = if merge.is_list() && !is_alias { merge.items() } else { std::slice::from_ref(merge) };
        let mut entries = Vec::new();
        for source in sources.iter().rev() {
            match source.value {
                Value::Map { entries: source_entries, .. } => entries.extend(source_entries),
                Value::Unknown(text) => entries.push(Node { key: text, ..*source }),
                _ => {
                    return Err(self.error_at(
                        merge.key_span.start() - self.offset,
                        "the value of the merge key `<<` must be a map or a list of maps",
                    ));
                }
            }
        }
        Ok(entries)
    }
}
