//! The values of a build, with the file and span of each.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::text::{Span, find_line_range};
use crate::vfs::File;
use crate::yaml::{self, Arena, Node, Value};

/// One values file, or the inline values of a deployer.
pub struct ValuesLayer<'a> {
    pub file: Arc<File>,
    /// Its spans are offsets into `file`.
    pub root: Node<'a>,
    pub is_inline: bool,
}

/// The layers of a build, merged as Helm merges them.
pub struct MergedValues<'a> {
    /// Its spans are offsets into the concatenation of the files. See [`Self::resolve_span`].
    pub root: Node<'a>,
    offsets: Vec<(usize, Arc<File>)>,
}

impl<'a> ValuesLayer<'a> {
    pub(super) fn parse_file(file: &Arc<File>, arena: &'a Arena) -> Option<Self> {
        let root = yaml::parse_documents(arena.alloc_str(&file.text().ok()?), arena).next()?.root?;
        root.is_map().then(|| Self { file: file.clone(), root, is_inline: false })
    }

    /// `values` is a map or a string in the deployer's `file`.
    pub(super) fn parse_inline(file: &Arc<File>, values: Node, arena: &'a Arena) -> Option<Self> {
        let text = file.text().ok()?;
        let root = if values.is_map() { values.copy_into(arena) } else { parse_values_string(values, &text, arena)? };
        // Placeholders and embedding shift the spans of a deployer.
        let has_file_spans = |entry: &Node| text.get(entry.key_span.range()).is_some_and(|key| key.contains(entry.key));
        let is_mapped = !values.has_placeholders() && root.entries().all(has_file_spans);
        is_mapped.then(|| Self { file: file.clone(), root, is_inline: true })
    }
}

impl<'a> MergedValues<'a> {
    /// Later `layers` override earlier ones.
    pub fn new(layers: &[ValuesLayer<'a>], arena: &'a Arena) -> Self {
        let (mut merged, mut offset) = (Self { root: Node::NULL, offsets: Vec::new() }, 0);
        for layer in layers {
            merged.root = merge_nodes(merged.root, shift_spans(layer.root, offset, arena), arena);
            merged.offsets.push((offset, layer.file.clone()));
            offset += layer.file.text().map_or(0, |text| text.len()) + 1;
        }
        merged
    }

    /// Returns the file that `span` of `root` is in, and the span within it.
    pub fn resolve_span(&self, span: Span) -> Option<(&Arc<File>, Span)> {
        let (offset, file) = self.offsets.iter().rfind(|(offset, _)| *offset <= span.start())?;
        Some((file, Span::new(span.start() - offset, span.end() - offset)))
    }
}

/// Parses the values in `scalar`, a literal block scalar in `text`. The spans of the result are offsets into `text`.
pub fn parse_values_string<'a>(scalar: Node, text: &str, arena: &'a Arena) -> Option<Node<'a>> {
    text.get(scalar.span.range()).filter(|raw_text| raw_text.starts_with('|'))?;
    let start = find_line_range(text, scalar.span.start()).end;
    let root = yaml::parse_documents(arena.alloc_str(text.get(start..scalar.span.end())?), arena).next()?.root?;
    root.is_map().then(|| shift_spans(root, start, arena))
}

fn shift_spans<'a>(node: Node<'a>, offset: usize, arena: &'a Arena) -> Node<'a> {
    let shift_span =
        |span: Span| if span == Span::NONE { span } else { Span::new(span.start() + offset, span.end() + offset) };
    let children = arena.alloc_slice_fill_iter(node.children().iter().map(|child| shift_spans(*child, offset, arena)));
    let value = match node.value {
        Value::List(_) => Value::List(children),
        Value::Map { open, .. } => Value::Map { entries: children, open },
        scalar => scalar,
    };
    Node { value, span: shift_span(node.span), key_span: shift_span(node.key_span), ..node }
}

/// Maps are merged, `null` deletes a key, and any other value replaces.
fn merge_nodes<'a>(base: Node<'a>, overlay: Node<'a>, arena: &'a Arena) -> Node<'a> {
    if !base.is_map() || !overlay.is_map() {
        return overlay;
    }
    let mut base_entries: FxHashMap<_, _> = base.entries().map(|entry| (entry.key, *entry)).collect();
    let merge_entry =
        |entry: &Node<'a>| merge_nodes(base_entries.remove(entry.key).unwrap_or(Node::NULL), *entry, arena);
    let mut entries: Vec<_> = overlay.entries().map(merge_entry).filter(|entry| !entry.is_null()).collect();
    entries.extend(base.entries().filter(|entry| base_entries.contains_key(entry.key)));
    Node { value: Value::Map { entries: arena.alloc_slice_copy(&entries), open: false }, ..overlay }
}
