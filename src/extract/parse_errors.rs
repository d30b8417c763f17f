//! Filters out the parse errors that a placeholder may cause. Tab errors are never filtered.

use super::layout::{indent_width, is_placeholder_line};
use crate::text::{Span, find_line_range, placeholder};
use crate::yaml::{Document, ParseError, ParseErrorKind};

/// The maximum distance from an error at which to search for a placeholder line.
const SEARCH_WINDOW_BYTES: usize = 16 << 10;

pub struct FilteredErrors {
    /// The span of the first filtered error.
    pub span: Span,
    pub remaining: Vec<ParseError>,
}

pub fn filter_placeholder_errors(document: &Document, text: &str) -> Option<FilteredErrors> {
    if document.errors.is_empty() || !placeholder::contains_placeholder(&text[document.span.range()]) {
        return None;
    }
    let is_filtered = |error: &ParseError| {
        let offset = error.span.start();
        let window_start =
            text.ceil_char_boundary(offset.saturating_sub(SEARCH_WINDOW_BYTES).max(document.span.start()).min(offset));
        may_be_caused_by_placeholder(
            error,
            &text[window_start..text.floor_char_boundary(offset + SEARCH_WINDOW_BYTES)],
            window_start,
        )
    };
    let (filtered, remaining): (Vec<_>, _) = document.errors.iter().copied().partition(is_filtered);
    Some(FilteredErrors { span: filtered.first()?.span, remaining })
}

/// Inspects `text`, the window around `error`, which starts at `offset` in the source.
fn may_be_caused_by_placeholder(error: &ParseError, text: &str, offset: usize) -> bool {
    let line = find_line_range(text, error.span.start().saturating_sub(offset));
    let column = indent_width(&text[line.clone()]);
    let mut preceding_lines = text[..line.start].lines().rev().filter(|line| !line.trim_ascii().is_empty());
    match error.kind {
        ParseErrorKind::Syntax(_) | ParseErrorKind::TrailingContent => {
            let end = text.ceil_char_boundary(error.span.end().saturating_sub(offset)).clamp(line.start, line.end);
            let line_prefix = text[line.start..end].trim_end_matches(':');
            let is_whole_line = error.kind == ParseErrorKind::TrailingContent;
            let is_on_line = if is_whole_line {
                starts_with_placeholder(line_prefix)
            } else {
                placeholder::contains_placeholder(line_prefix)
            };
            // A placeholder line may open this line's collection, unless a later literal line has closed it.
            let mut block_lines = preceding_lines
                .clone()
                .take_while(|line| indent_width(line) >= column || starts_with_placeholder(line));
            is_on_line
                || preceding_lines.next().is_some_and(starts_with_placeholder)
                || block_lines.any(|line| starts_with_placeholder(line) && indent_width(line) <= column)
        }
        // A placeholder line may start another item or document between the two keys.
        ParseErrorKind::DuplicateKey { first } => {
            let between = text.get(first.end().saturating_sub(offset)..line.start).unwrap_or_default();
            between.lines().any(|line| is_placeholder_line(line) && indent_width(line) < column)
        }
        ParseErrorKind::MissingSeparator => {
            preceding_lines.any(|line| is_placeholder_line(line) && indent_width(line) == 0)
        }
        _ => false,
    }
}

/// Returns whether `line` starts with a placeholder, which may also expand to indentation or `- `.
fn starts_with_placeholder(line: &str) -> bool {
    line.trim_ascii_start().starts_with(placeholder::OPEN)
}
