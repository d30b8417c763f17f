//! Edits that derive one mapped text from another.

use std::ops::Range;

use crate::text::{MappedText, Span, placeholder};
use crate::yaml::Node;

/// The replacement for a range of text.
#[derive(Clone, Copy, Debug)]
pub enum Replacement<'w> {
    Text(&'w str),
    /// A placeholder, labeled with the text that it replaces.
    Placeholder,
}

pub const EMPTY_TEXT: Replacement = Replacement::Text("");

/// Returns the text within `bounds` with the sorted `edits` applied. Skips an edit that overlaps an earlier one.
pub fn edit_range<'w>(
    source: &MappedText,
    bounds: Range<usize>,
    edits: impl IntoIterator<Item = (Range<usize>, Replacement<'w>)>,
) -> MappedText<'static> {
    let (mut builder, mut copy_start) = (source.builder(), bounds.start);
    for (range, replacement) in edits {
        if range.start < copy_start {
            continue;
        }
        builder.push_verbatim(copy_start..range.start);
        copy_start = range.end;
        match replacement {
            Replacement::Text("") => {}
            Replacement::Text(text) => builder.push_replacement(text, range),
            Replacement::Placeholder => {
                builder.push_placeholder(&placeholder::decode_placeholders(&source.text()[range.clone()]), range)
            }
        }
    }
    builder.push_verbatim(copy_start..bounds.end);
    builder.finish()
}

pub fn edit_all<'w>(
    source: &MappedText,
    edits: impl IntoIterator<Item = (Range<usize>, Replacement<'w>)>,
) -> MappedText<'static> {
    edit_range(source, 0..source.text().len(), edits)
}

/// Returns the segments of `text` between placeholders, with their offsets.
pub fn literal_segments(text: &str) -> impl Iterator<Item = (usize, &str)> {
    placeholder::iter_literals(text).map(move |literal| (literal.as_ptr().addr() - text.as_ptr().addr(), literal))
}

pub fn replace_all(source: &MappedText, old: &str, replacement: Replacement) -> MappedText<'static> {
    let offsets = literal_segments(source.text())
        .flat_map(|(start, literal)| literal.match_indices(old).map(move |(offset, _)| start + offset));
    edit_all(source, offsets.filter(|_| !old.is_empty()).map(|offset| (offset..offset + old.len(), replacement)))
}

/// Removes `prefix_length(line)` bytes from the start of each line within `bounds`.
pub fn strip_line_prefixes(
    source: &MappedText,
    bounds: Range<usize>,
    prefix_length: impl Fn(&str) -> usize,
) -> MappedText<'static> {
    let mut next_start = bounds.start;
    let edits = source.text()[bounds.clone()].split_inclusive('\n').map(|line| {
        let start = next_start;
        next_start += line.len();
        (start..start + prefix_length(line), EMPTY_TEXT)
    });
    edit_range(source, bounds, edits.filter(|(range, _)| !range.is_empty()))
}

/// Removes the common indentation. The first line is ignored, because it starts after a quote.
/// If `by_count` is true, a tab and a space are equivalent and count as one column each.
pub fn dedent(source: &MappedText, by_count: bool) -> MappedText<'static> {
    fn leading_whitespace(line: &str) -> &str {
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }
    let common_length = |indent: &str, line: &str| {
        indent.bytes().zip(leading_whitespace(line).bytes()).take_while(|(a, b)| by_count || a == b).count()
    };
    let is_significant = |line: &&str| !line.trim_ascii().is_empty() && !line.starts_with(placeholder::OPEN);
    let indents = source.text().lines().skip(1).filter(is_significant).map(leading_whitespace);
    let indent = indents.reduce(|indent, next_start| &indent[..common_length(indent, next_start)]).unwrap_or_default();
    strip_line_prefixes(source, 0..source.text().len(), |line| {
        if line.trim_ascii().is_empty() { leading_whitespace(line).len() } else { common_length(indent, line) }
    })
}

pub fn trim_whitespace(source: &MappedText, trims_start: bool, trims_end: bool) -> MappedText<'static> {
    let text = if trims_end { source.text().trim_end() } else { source.text() };
    let copy_start = if trims_start { text.len() - text.trim_start().len() } else { 0 };
    edit_range(source, copy_start..text.len(), [])
}

/// Appends placeholders for unknown text, which may continue the last line and add more lines.
pub fn append_placeholder(source: &MappedText) -> MappedText<'static> {
    let (mut builder, end) = (source.builder(), source.text().len());
    builder.push_verbatim(0..end);
    if !source.text().ends_with('\n') {
        builder.push_placeholder("…", end..end);
        builder.push_replacement("\n", end..end);
    }
    builder.push_placeholder("…", end..end);
    builder.finish()
}

/// Decodes `bytes` as UTF-8 and maps the entire result to `span`.
pub fn map_decoded_bytes(source: &MappedText, bytes: &[u8], span: Span) -> MappedText<'static> {
    let mut builder = source.builder();
    builder.push_replacement(&encoding_rs::UTF_8.decode(bytes).0, span.range());
    builder.finish()
}

/// Returns the string value of `node`. Each line maps to its source range, up to the first line with escapes.
pub fn map_scalar(source: &MappedText, node: Node) -> MappedText<'static> {
    let (mut builder, raw_text) = (source.builder(), source.text().get(..node.span.end()).unwrap_or_default());
    let (mut offset, mut rest) = (node.span.start().min(raw_text.len()), node.as_text().unwrap_or_default());
    if raw_text[offset..].starts_with(['|', '>']) {
        offset += raw_text[offset..].find('\n').unwrap_or(0);
    }
    while !rest.is_empty() {
        let (line, after) = rest.split_at(rest.find('\n').unwrap_or(rest.len()));
        let Some(start) = raw_text[offset..].find(line).map(|relative_offset| offset + relative_offset) else { break };
        offset = start + line.len();
        builder.push_verbatim(start..offset);
        rest = after.trim_start_matches('\n');
        builder.push_replacement(&after[..after.len() - rest.len()], offset..offset);
    }
    builder.push_replacement(rest, offset..raw_text.len());
    builder.finish()
}
