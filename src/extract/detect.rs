//! Distinguishes manifests from other text in a program's strings.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::layout;
use crate::text::placeholder;

/// Returns whether `text` starts like YAML or JSON and has top-level `apiVersion` and `kind` keys.
pub fn contains_manifest(text: &str) -> bool {
    if !may_contain_manifest(text) {
        return false;
    }
    let content = text.trim_ascii_start();
    if content.strip_prefix('{').is_some_and(|rest| rest.trim_ascii_start().starts_with('"')) {
        return ["\"apiVersion\"", "\"kind\""].iter().all(|key| has_json_key(content, key));
    }
    let mut lines = skip_action_lines(text).filter(|line| {
        let content = line.trim_ascii();
        !(content.is_empty()
            || content.starts_with('#')
            || content.starts_with("---")
            || content.starts_with(placeholder::OPEN))
    });
    let Some(first_line) = lines.next().filter(|first_line| parse_key(first_line).is_some()) else { return false };
    let (mut has_api_version, mut has_kind, mut is_top_level) = (false, false, false);
    for line in [first_line].into_iter().chain(lines) {
        match parse_key(line) {
            Some("apiVersion") => has_api_version = true,
            Some("kind") => has_kind = true,
            _ => continue,
        }
        is_top_level |= indent_width_with_tabs(line) <= indent_width_with_tabs(first_line);
        if has_api_version && has_kind && is_top_level {
            return true;
        }
    }
    false
}

/// Returns whether `text` is JSON intended as an object, even if it lacks `kind` or has leading text.
pub fn is_probable_json_manifest(text: &str) -> bool {
    may_contain_manifest(text)
        && has_json_key(text, "\"apiVersion\"")
        && has_json_key(text, "\"metadata\"")
        && !text.trim_ascii_start().starts_with('[')
}

/// Searches `text` for an `apiVersion` key. This fast prefilter avoids lexing most files.
pub fn may_contain_manifest(text: &str) -> bool {
    static KEY: LazyLock<Finder> = LazyLock::new(|| Finder::new("apiVersion"));
    let is_key = |offset: usize| text[offset..].trim_start_matches(['\\', '"', '\'', ' ']).starts_with(':');
    KEY.find_iter(text.as_bytes()).any(|offset| is_key(offset + KEY.needle().len()))
}

/// Returns the lines of `text` that start neither inside a template action nor with one.
fn skip_action_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut is_in_action = false;
    text.lines().filter(move |line| {
        let is_action =
            is_in_action || line.trim_ascii_start().starts_with("{{") || line.trim_ascii_start().starts_with("{%");
        is_in_action = is_action && !line.contains("}}") && !line.contains("%}");
        !is_action
    })
}

fn indent_width_with_tabs(line: &str) -> usize {
    line.len() - line.trim_start_matches('\t').len() + layout::indent_width(line.trim_start_matches('\t'))
}

fn parse_key(line: &str) -> Option<&str> {
    let (key, value) = line.trim_ascii().split_once(':')?;
    let key = key.trim_ascii_end().trim_matches(['"', '\'']);
    let is_identifier = key.starts_with(|first_char: char| first_char.is_ascii_lowercase())
        && key.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
    (is_identifier && (value.is_empty() || value.starts_with([' ', '\t']))).then_some(key)
}

/// Returns whether `key` is a key of the outermost JSON object.
fn has_json_key(text: &str, key: &str) -> bool {
    let (mut depth, mut start) = (0, 0);
    text.match_indices(key).any(|(offset, _)| {
        let count_braces = |brace| text[start..offset].matches(brace).count() as isize;
        depth += count_braces('{') - count_braces('}');
        start = offset;
        depth == 1
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn detection_requires_top_level_type_keys() {
        assert!(contains_manifest("\n\t\t# A pod.\n\t\tkind: Pod\n\t\tapiVersion: v1\n"));
        assert!(contains_manifest("{{- /*\nA pod.\n*/ -}}\napiVersion: v1\n\tkind: Pod"));
        assert!(contains_manifest(r#"{"metadata": {}, "apiVersion": "v1", "kind": "Pod"}"#));
        assert!(!contains_manifest("Write a file like this:\n\napiVersion: v1\nkind: Pod\n"));
        assert!(!contains_manifest("target:\n  apiVersion: v1\n  kind: Pod\n"));
        assert!(!contains_manifest(r#"{"metadata": {"ownerReferences": [{"apiVersion": "v1", "kind": "Pod"}]}}"#));
        assert!(!contains_manifest("apiVersion: %s, kind: %s"));
    }
}
