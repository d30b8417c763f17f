//! Recognizes placeholders and template actions in embedded data, whose template language is unknown.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use crate::extract::{DataFormat, EmbeddedData};
use crate::text::{Span, find_line_range};

/// The maximum distance from an error at which a placeholder on its line may be the cause.
const SEARCH_WINDOW_BYTES: usize = 200;
/// The start of a placeholder or an action, in any common syntax.
const PLACEHOLDER: &str = r"\{[{%#]|\{\w+\}|[$%@][\w{(\[]|<[%\w]|__\w|\[\[[- ]*[.$]|\[\[ |\(\(|#[@{]|\x{FDD0}";

const ACTION_DELIMITERS: [(&str, &str); 4] = [("{{", "}}"), ("{%", "%}"), ("{# ", "#}"), ("<%", "%>")];

fn compile_pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// Returns `text` with the same offsets and without template actions. A line of only actions becomes blank, and any
/// other action becomes a word.
pub fn mask_actions(text: &str) -> Cow<'_, str> {
    const MASK: u8 = 0xFF;
    let mut masked = Cow::Borrowed(text.as_bytes());
    for (open, close) in ACTION_DELIMITERS {
        let mut end = 0;
        while let Some(start) = text[end..].find(open).map(|offset| end + offset)
            && let Some(length) = text[start + open.len()..].find(close)
        {
            end = start + open.len() + length + close.len();
            let masked = masked.to_mut();
            masked[start..end].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = MASK);
            // A trim marker removes the adjacent indentation.
            let before = if text[start + 2..].starts_with('-') { text[..start].trim_ascii_end().len() } else { start };
            let after =
                if text[..end - 2].ends_with('-') { text.len() - text[end..].trim_ascii_start().len() } else { end };
            masked[before..after].iter_mut().filter(|byte| **byte == b'\t').for_each(|byte| *byte = b' ');
        }
    }
    let Cow::Owned(mut masked) = masked else { return Cow::Borrowed(text) };
    for line in masked.split_mut(|byte| *byte == b'\n').filter(|line| line.contains(&MASK)) {
        match line.iter().all(|byte| *byte == MASK || byte.is_ascii_whitespace()) {
            true => line.fill(b' '),
            false => line.iter_mut().filter(|byte| **byte == MASK).for_each(|byte| *byte = b'x'),
        }
    }
    Cow::Owned(String::from_utf8_lossy(&masked).into_owned())
}

/// Returns true if the text of `data` may parse at `error` once its placeholders are replaced.
pub fn may_cause_error(data: &EmbeddedData, error: Span) -> bool {
    static NEARBY: LazyLock<Regex> = LazyLock::new(|| compile_pattern(PLACEHOLDER));
    static STRUCTURAL: LazyLock<Regex> = LazyLock::new(|| {
        compile_pattern(&format!(r"(?m)^[ \t]*(?:{PLACEHOLDER})|\{{%|<%|%\{{|\{{\{{-?\s*(?:if|range|with)\b"))
    });
    static SENTINEL: LazyLock<Regex> = LazyLock::new(|| compile_pattern(r"[:=,\[] *[A-Z][A-Z0-9_]+ *(?:[,\]}]|$)"));
    let (text, is_yaml) = (data.text, data.format == DataFormat::Yaml);
    let offset = text.floor_char_boundary(error.start());
    let line = find_line_range(text, offset);
    // In YAML, a placeholder is a valid scalar, so the error that it causes is on a later line.
    let start =
        if is_yaml { find_line_range(text, text[..line.start].trim_ascii_end().len()).start } else { line.start };
    let start = text.ceil_char_boundary(start.max(offset.saturating_sub(SEARCH_WINDOW_BYTES)));
    let window = &text[start..text.floor_char_boundary(line.end.min(offset + SEARCH_WINDOW_BYTES))];
    NEARBY.is_match(window)
        || if is_yaml { STRUCTURAL.is_match(text) } else { SENTINEL.is_match(window) }
        || is_shaped_by_outer_template(data)
}

/// Returns true if `data` is in a variant of a template, and an action is within its text or directly follows it.
fn is_shaped_by_outer_template(data: &EmbeddedData) -> bool {
    if data.context.conditions.is_empty() {
        return false;
    }
    let span = (data.map_text)().map_span(Span::new(0, data.text.len()));
    let Some((content, rest)) = data.file_text.get(span.range()).zip(data.file_text.get(span.end()..)) else {
        return true;
    };
    let next_line = rest.trim_ascii_start().lines().next().unwrap_or_default();
    let is_block_end = |line: &str| line.trim_start_matches(['{', '%', '-', ' ']).starts_with("end");
    ["{{", "{%"].iter().any(|open| content.contains(open) || (next_line.starts_with(open) && !is_block_end(next_line)))
}
