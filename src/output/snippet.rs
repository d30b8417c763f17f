//! The source lines that are shown with a finding: its own line, under its parent keys.
//!
//! A snippet is assembled from those keys and the finding's own value. No other text of the file is copied.

use std::ops::Range;

use super::escape_text;
use super::redaction::{EntryKind, Redaction};
use crate::diagnostics::credentials::MASK;
use crate::text::{LineIndex, Span, find_line_range};

const MAX_PARENT_KEYS: usize = 3;
/// The renderer needs a placeholder for each omitted line, so more distant parents are not shown.
const MAX_PARENT_DISTANCE: usize = 500;
/// The maximum number of bytes shown of each part of a line: before, in and after the highlight.
const MAX_SEGMENT_BYTES: usize = 120;
const ELLIPSIS: &str = "…";

#[derive(Debug)]
pub struct Snippet {
    /// Consecutive lines, of which the omitted ones contain only an ellipsis.
    pub text: String,
    pub first_line: usize,
    /// The range of each line of parent keys in `text`.
    pub parent_lines: Vec<Range<usize>>,
    /// The range of the finding in `text`, clipped to its first line.
    pub highlight: Range<usize>,
}

/// A part of a source line that a snippet includes.
#[derive(Clone, Copy)]
struct Token {
    span: Span,
    is_masked: bool,
}

impl Snippet {
    pub(super) fn new(span: Span, lines: &LineIndex, redaction: &Redaction) -> Self {
        let (text, get_line_number) = (redaction.text, |offset| lines.position(offset).0);
        let start = text.floor_char_boundary(span.start());
        let (own_line, own_line_number) = (find_line_range(text, start), get_line_number(start));
        let span = Span::new(start, text.floor_char_boundary(span.end().min(own_line.end)));
        let mut tokens = collect_tokens(span, redaction);
        tokens.retain(|token| {
            let distance = own_line_number.checked_sub(get_line_number(token.span.start()));
            !token.span.is_empty() && distance.is_some_and(|distance| distance <= MAX_PARENT_DISTANCE)
        });
        tokens.sort_by_key(|token| token.span);
        let (parent_tokens, own_tokens) =
            tokens.split_at(tokens.partition_point(|token| token.span.start() < own_line.start));

        let first_line = parent_tokens.first().map_or(own_line_number, |token| get_line_number(token.span.start()));
        let mut snippet = Self { text: String::new(), first_line, parent_lines: Vec::new(), highlight: 0..0 };
        let mut next_line_number = first_line;
        let mut append_line = |line_number: usize, content: &str| {
            snippet.text += &format!("{ELLIPSIS}\n").repeat(line_number - next_line_number);
            next_line_number = line_number + 1;
            let start = snippet.text.len();
            snippet.text.extend([content, "\n"]);
            start..start + content.len()
        };
        for line_tokens in parent_tokens
            .chunk_by(|left, right| get_line_number(left.span.start()) == get_line_number(right.span.start()))
        {
            let offset = line_tokens[0].span.start();
            let (content, _) = format_line(text, find_line_range(text, offset), line_tokens, Span::at(offset));
            snippet.parent_lines.push(append_line(get_line_number(offset), &content));
        }
        let (content, highlight) = format_line(text, own_line, own_tokens, span);
        let offset = append_line(own_line_number, &content).start;
        Self { highlight: offset + highlight.start..offset + highlight.end, ..snippet }
    }
}

/// Returns the keys and values of the entry at `span`, and its parent keys.
fn collect_tokens(span: Span, redaction: &Redaction) -> Vec<Token> {
    let (outline, Some(own_index)) = (redaction.outline, redaction.entry) else { return Vec::new() };
    let to_key_token = |span| Token { span, is_masked: outline.is_secret(span) };
    let to_value_token = |span| Token { span, is_masked: !redaction.is_public_value(span) };
    if redaction.is_in_code {
        return vec![to_value_token(span)];
    }
    let own_entries = outline.iter_line_subtree(redaction.text, own_index).map(|index| outline.get(index).entry);
    let parents = outline.iter_lineage(own_index).skip(1).map(|index| outline.get(index).entry);
    let parents =
        parents.filter(|entry| entry.kind == EntryKind::Field && !outline.is_secret(entry.key)).take(MAX_PARENT_KEYS);
    let own_tokens = own_entries.flat_map(|entry| [to_key_token(entry.key), to_value_token(entry.value)]);
    own_tokens.chain(parents.map(|entry| to_key_token(entry.key))).collect()
}

/// Formats the `tokens` of `line`, and returns the result with the range that corresponds to `highlight`.
fn format_line(text: &str, line: Range<usize>, tokens: &[Token], highlight: Span) -> (String, Range<usize>) {
    // The text before, in and after the highlight.
    let mut segments = [String::new(), String::new(), String::new()];
    let mut append = |range: Range<usize>, replacement: Option<&str>| {
        let (start, end) =
            (highlight.start().clamp(range.start, range.end), highlight.end().clamp(range.start, range.end));
        match replacement {
            None => (segments.iter_mut().zip([range.start..start, start..end, end..range.end]))
                .for_each(|(segment, part)| *segment += text.get(part).unwrap_or_default()),
            Some(replacement) if start < end => segments[1] += replacement,
            Some(replacement) => segments[if range.end <= highlight.start() { 0 } else { 2 }] += replacement,
        }
    };
    let mut offset = line.start;
    for token in tokens.iter().chain([&Token { span: Span::at(line.end), is_masked: false }]) {
        let (start, end) = (token.span.start().clamp(offset, line.end), token.span.end().clamp(offset, line.end));
        // Between tokens, only the layout is copied.
        let gap = text.get(offset..start).unwrap_or_default();
        let omitted_start = start - gap.trim_start_matches(is_layout).len();
        let is_kept_at_end = |character| is_layout(character) && (start == line.end || !matches!(character, ']' | '}'));
        let omitted_end = (offset + gap.trim_end_matches(is_kept_at_end).len()).max(omitted_start);
        append(offset..omitted_start, None);
        append(omitted_start..omitted_end, Some(ELLIPSIS).filter(|_| omitted_start < omitted_end));
        append(omitted_end..start, None);
        append(start..end, Some(MASK).filter(|_| token.is_masked && start < end));
        offset = end;
    }

    let [before, highlighted, after] = segments;
    let prefix_start = before.ceil_char_boundary(before.len().saturating_sub(MAX_SEGMENT_BYTES));
    let before = format!("{}{}", if prefix_start > 0 { ELLIPSIS } else { "" }, &before[prefix_start..]);
    let (highlighted, after) = (truncate(&highlighted).replace('\t', "→"), truncate(after.trim_end()));
    // Escaping preserves the number of characters.
    let content = escape_text(&format!("{before}{highlighted}{after}")).into_owned();
    let to_offset = |character_count| content.chars().take(character_count).map(char::len_utf8).sum::<usize>();
    let start = before.chars().count();
    let highlight = to_offset(start)..to_offset(start + highlighted.chars().count());
    (content, highlight)
}

fn is_layout(character: char) -> bool {
    " \t-,[]{}".contains(character)
}

fn truncate(text: &str) -> String {
    let end = text.floor_char_boundary(MAX_SEGMENT_BYTES);
    format!("{}{}", &text[..end], if end < text.len() { ELLIPSIS } else { "" })
}
