//! Placeholders for unknown text, such as `{{ .Image }}`, `%s` or `${TAG}`.
//!
//! A placeholder is its percent-encoded source text between two Unicode noncharacters. It is therefore a single
//! YAML token, it survives nested embedding, and two placeholders are equal if and only if their source texts
//! are equal.

use std::borrow::Cow;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub const OPEN: char = '\u{FDD0}';
pub const CLOSE: char = '\u{FDD1}';

/// Appends a placeholder for `source_text` to `text`.
pub fn push(text: &mut String, source_text: &str) {
    text.push(OPEN);
    text.extend(utf8_percent_encode(source_text, NON_ALPHANUMERIC));
    text.push(CLOSE);
}

pub fn contains_placeholder(text: &str) -> bool {
    !text.is_ascii() && text.contains(OPEN)
}

/// Returns the rest of `text` after a leading placeholder, or `None` if there is none.
pub fn strip_leading(text: &str) -> Option<&str> {
    Some(text.strip_prefix(OPEN)?.split_once(CLOSE)?.1)
}

/// Yields the encoded content of each placeholder in `text`.
pub fn iter_encoded(text: &str) -> impl Iterator<Item = &str> {
    text.split(OPEN).skip(1).filter_map(|segment| Some(segment.split_once(CLOSE)?.0))
}

/// Yields the alphanumeric runs in the source text of each placeholder in `text`.
pub fn iter_words(text: &str) -> impl Iterator<Item = &str> {
    let runs = iter_encoded(text).flat_map(|encoded| encoded.split('%').enumerate());
    runs.filter_map(|(index, run)| if index == 0 { Some(run) } else { run.get(2..) }).filter(|word| !word.is_empty())
}

/// Yields the literal segments of `text`: one more than the number of placeholders.
pub fn iter_literals(text: &str) -> impl Iterator<Item = &str> {
    text.split(OPEN).map(|segment| segment.split_once(CLOSE).map_or(segment, |(_, suffix)| suffix))
}

/// Replaces each placeholder in `text` with its source text.
pub fn decode_placeholders(text: &str) -> Cow<'_, str> {
    if !contains_placeholder(text) {
        return Cow::Borrowed(text);
    }
    let segments = text.split(OPEN).map(|segment| match segment.split_once(CLOSE) {
        Some((source_text, suffix)) => format!("{}{suffix}", percent_decode_str(source_text).decode_utf8_lossy()),
        None => segment.to_owned(),
    });
    Cow::Owned(segments.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholder_is_one_token_and_round_trips() {
        let mut text = String::from("web:");
        push(&mut text, "{{ printf \"%s: #\" .Tag }}");
        text.push_str("-slim");
        assert!(!text.contains([' ', '"', '#', '{']));
        assert_eq!(decode_placeholders(&text), "web:{{ printf \"%s: #\" .Tag }}-slim");
        assert_eq!(iter_literals(&text).collect::<Vec<_>>(), ["web:", "-slim"]);
        assert_eq!(iter_encoded(&text).count(), 1);
        assert_eq!(iter_words(&text).collect::<Vec<_>>(), ["printf", "s", "Tag"]);
    }
}
