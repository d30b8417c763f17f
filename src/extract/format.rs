//! Replaces the fields of format strings with placeholders.

use std::ops::Range;

use super::splice::{self, Replacement};
use crate::text::MappedText;

/// Replaces Go's and Python's `%s`, `%-5d`, `%[1]q` and `%(name)s` with placeholders.
pub fn mask_verbs(source: &MappedText) -> MappedText<'static> {
    let edits = splice::literal_segments(source.text()).flat_map(|(start, literal)| {
        literal.match_indices('%').filter_map(move |(offset, _)| {
            let (length, replacement) = parse_verb(&literal[offset + 1..])?;
            Some((start + offset..start + offset + 1 + length, replacement))
        })
    });
    splice::edit_all(source, edits)
}

fn parse_verb(specifier: &str) -> Option<(usize, Replacement<'static>)> {
    let text = specifier.as_bytes();
    let name_end = match text.first()? {
        b'%' => return Some((1, Replacement::Text("%"))),
        b'(' => 2 + identifier_length(&specifier[1..]),
        _ => 0,
    };
    let end = name_end + text.get(name_end..)?.iter().take_while(|byte| b"+-#0123456789.*[]".contains(byte)).count();
    text.get(end)?.is_ascii_alphabetic().then_some((end + 1, Replacement::Placeholder))
}

/// Replaces the `$name` of `envsubst`, `os.ExpandEnv` and Python's `Template` with a placeholder.
pub fn mask_variables(source: &MappedText) -> MappedText<'static> {
    let text = source.text();
    let names = text.match_indices('$').map(|(offset, _)| offset..offset + 1 + identifier_length(&text[offset + 1..]));
    splice::edit_all(source, names.filter(|name| name.len() > 1).map(|name| (name, Replacement::Placeholder)))
}

/// Returns the length of the identifier at the start of `text`.
pub fn identifier_length(text: &str) -> usize {
    text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count()
}

/// Returns whether a format verb starts a value or a line, where YAML does not allow `%`.
pub fn has_bare_verb(text: &str) -> bool {
    memchr::memchr_iter(b'%', text.as_bytes()).any(|offset| {
        let starts_value = text[..offset].trim_end_matches(' ').ends_with([':', '-', '\n']);
        starts_value && text[offset + 1..].starts_with(['s', 'd', 'q', 'v', 't', '['])
    })
}

/// Returns whether `{name}` is an entire value. That is implausible as YAML, so `text` is a format string.
pub fn has_bare_field(text: &str) -> bool {
    text.split(": {")
        .skip(1)
        .any(|rest| identifier_length(rest) > 0 && rest[identifier_length(rest)..].starts_with('}'))
}

/// Replaces Python's and Rust's `{name}` with a placeholder, and unescapes doubled braces.
pub fn mask_brace_fields(source: &MappedText) -> MappedText<'static> {
    splice::edit_all(source, find_brace_fields(source.text(), 0..source.text().len()))
}

/// Returns the edits that [`mask_brace_fields`] applies within `range` of `text`.
pub fn find_brace_fields(
    text: &str,
    range: Range<usize>,
) -> impl Iterator<Item = (Range<usize>, Replacement<'static>)> {
    let (text, mut offset) = (&text[..range.end], range.start);
    std::iter::from_fn(move || {
        let start = offset + text[offset..].find(['{', '}'])?;
        let (length, replacement) = match &text.as_bytes()[start..] {
            [b'{', b'{', ..] => (2, Replacement::Text("{")),
            [b'}', b'}', ..] => (2, Replacement::Text("}")),
            [b'}', ..] => (1, Replacement::Text("}")),
            _ => (bracketed_length(&text[start..], b'{', b'}').unwrap_or(text.len() - start), Replacement::Placeholder),
        };
        offset = start + length;
        Some((start..offset, replacement))
    })
}

/// Returns the length of `text` up to and including the `close` that matches its first `open`.
pub fn bracketed_length(text: &str, open: u8, close: u8) -> Option<usize> {
    let mut depth = 0;
    let end = memchr::memchr2_iter(open, close, text.as_bytes()).find(|&offset| {
        depth += if text.as_bytes()[offset] == open { 1 } else { -1 };
        depth == 0
    });
    end.map(|offset| offset + 1)
}
