//! Placeholders that a tool substitutes before a manifest is applied: `${VAR}`, `$(VAR)`, `@VAR@`, `__VAR__`,
//! `#{VAR}#`, and the values of SOPS and of the Argo CD Vault plugin.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memchr3_iter;
use memchr::memmem::Finder;

use super::format::bracketed_length;
use super::layout::{self, Line};
use super::splice::{self, Replacement};
use crate::text::{MappedText, Span};
use crate::yaml::Node;

const MAX_PLACEHOLDER_LENGTH: usize = 400;

pub enum Placeholders {
    None,
    Masked(MappedText<'static>),
    /// A template in an unsupported language, with the reason for skipping it.
    UnsupportedTemplate(Span, &'static str),
}

pub fn detect_placeholders(source: &MappedText) -> Placeholders {
    static OPENERS: LazyLock<[Finder; 4]> = LazyLock::new(|| ["ENC[AES", "__", "<", "[["].map(Finder::new));
    let text = source.text();
    let openers = OPENERS.iter().flat_map(|opener| opener.find_iter(text.as_bytes()));
    let starts = memchr3_iter(b'$', b'@', b'{', text.as_bytes()).chain(openers);
    let uses_vault_plugin = LazyCell::new(|| text.contains("avp.kubernetes.io/"));
    let match_placeholder = |offset| match text.as_bytes()[offset] {
        b'<' if let Some(length) = match_vault_key(&text[offset..], || *uses_vault_plugin) => {
            Some(offset..offset + length)
        }
        b'{' if let Some(token) = match_pipeline_token(text, offset) => Some(token),
        _ => Some(offset..offset + match_placeholder_length(text, offset)?),
    };
    let mut ranges: Vec<_> = starts.filter_map(match_placeholder).collect();
    if ranges.is_empty() {
        return Placeholders::None;
    }
    ranges.sort_by_key(|range| range.start);
    let (mut ranges, mut edits) = (ranges.into_iter().peekable(), Vec::new());
    let (mut lines, mut follows_block) = (layout::scan_lines(text).peekable(), false);
    while let Some(line) = lines.next() {
        let is_entire_block = !follows_block && lines.peek().is_none_or(|next| !next.is_in_block);
        follows_block = line.is_in_block;
        while let Some(range) = ranges.next_if(|range| range.start < line.end()) {
            match detect_template_language(&line, range.start - line.start) {
                Some((true, reason)) => return Placeholders::UnsupportedTemplate(range.into(), reason),
                None if !line.is_in_block || fills_line(&line, &range, is_entire_block) => {
                    edits.push((range, Replacement::Placeholder))
                }
                _ => {}
            }
        }
        if ranges.peek().is_none() {
            break;
        }
    }
    if edits.is_empty() { Placeholders::None } else { Placeholders::Masked(splice::edit_all(source, edits)) }
}

/// If another template language's delimiter is at `offset`, returns whether it is outside a YAML string, and the
/// description of the language.
fn detect_template_language(line: &Line, offset: usize) -> Option<(bool, &'static str)> {
    let is_bare = |offset| offset < MAX_PLACEHOLDER_LENGTH && line.is_value_start(offset);
    match (line.text[..offset].bytes().next_back(), &line.text.as_bytes()[offset..]) {
        (_, [b'{', b'%' | b'#', ..]) => {
            Some((is_bare(offset), "Jinja is read only in `*.j2` files and in the templates of Ansible roles"))
        }
        (_, [b'{', b'{', ..])
            if line.text[offset..].trim_start_matches(['{', '-', ' ']).starts_with("else") && is_bare(offset) =>
        {
            Some((true, "nested templates are not supported"))
        }
        (Some(b'#'), [b'@', ..]) => Some((is_bare(offset - 1), "ytt templates are not supported")),
        (Some(b'%'), [b'{', next, ..]) if *next != b'{' => {
            Some((is_bare(offset - 1), "Terraform templates are not supported"))
        }
        (_, [b'<', b'%', ..]) => Some((is_bare(offset), "ERB templates are not supported")),
        (_, [b'[', ..]) => Some((is_bare(offset), "templates with custom delimiters are not supported")),
        _ => None,
    }
}

/// Returns whether `range` is the entire content of `line`. Other placeholders in a block scalar belong to the
/// embedded script or file. Unless `is_entire_block` is true, braces may be actions of an embedded template.
fn fills_line(line: &Line, range: &Range<usize>, is_entire_block: bool) -> bool {
    line.text.len() < MAX_PLACEHOLDER_LENGTH
        && line.text.trim_ascii().len() == range.len()
        && (is_entire_block || !line.text.contains("{{"))
}

/// Returns the length of the placeholder that starts at `offset`.
fn match_placeholder_length(text: &str, offset: usize) -> Option<usize> {
    let (prefix, rest) = (&text[..offset], &text[offset..text.floor_char_boundary(offset + MAX_PLACEHOLDER_LENGTH)]);
    let scan_name = |start: usize, extra_chars: &[u8]| {
        let is_name_byte = |byte: &u8| byte.is_ascii_alphanumeric() || extra_chars.contains(byte);
        &rest[start..start + rest[start..].bytes().take_while(is_name_byte).count()]
    };
    let is_uppercase = |name: &str| name.len() > 1 && !name.contains(char::is_lowercase);
    let braced_length = || bracketed_length(rest, b'{', b'}').filter(|&length| !rest[..length].contains('\n'));
    match rest.as_bytes() {
        [b'$', ..] if prefix.ends_with('$') => None,
        [b'$', b'{', ..] => braced_length(),
        // A program substitutes these, before or after the manifest is applied.
        [b'{', b'{', ..] => braced_length().filter(|&length| rest[..length].ends_with("}}")),
        [b'{' | b'<', b'%', ..] | [b'{', b'#', b' ' | b'-' | b'\n', ..] => Some(2),
        [b'{', ..] => prefix.ends_with('%').then_some(1),
        [b'[', ..] => {
            let action =
                rest[2..].trim_start_matches(['-', ' ']).trim_start_matches("if ").trim_start_matches("range ");
            action.strip_prefix('.').is_some_and(|field| field.starts_with(char::is_alphabetic)).then_some(2)
        }
        [b'E', ..] => {
            let content_length = text[offset + 4..].bytes().take_while(|byte| !b"[]\n".contains(byte)).count();
            Some(text.ceil_char_boundary(offset + 5 + content_length) - offset)
        }
        [b'_', ..] => {
            let name = scan_name(0, b"_");
            let starts_word = !prefix.ends_with(|c: char| c.is_alphanumeric() || c == '_');
            (starts_word && name.ends_with("__") && is_uppercase(name.trim_matches('_'))).then_some(name.len())
        }
        [b'$', b'(', ..] => {
            let end = 2 + scan_name(2, b"_.-").len();
            (end > 2 && rest[end..].starts_with(')') && is_in_first_word(prefix)).then_some(end + 1)
        }
        [b'$', b'A'..=b'Z' | b'a'..=b'z' | b'_', ..] => {
            let name = scan_name(1, b"_");
            let is_entire_value = prefix.ends_with(": ") && rest[1 + name.len()..].starts_with(['\n', '\r']);
            (is_entire_value || (is_uppercase(name) && is_in_first_word(prefix))).then_some(1 + name.len())
        }
        [b'@', next, ..] if prefix.ends_with('#') => (*next == b' ' || next.is_ascii_lowercase()).then_some(1),
        [b'@', b'A'..=b'Z' | b'a'..=b'z', ..] => {
            let end = 1 + scan_name(1, b"_.-").len();
            rest[end..].starts_with('@').then_some(end + 1)
        }
        _ => None,
    }
}

/// Returns the length of `<path:secret/web#user>`, or of `<user>` if `uses_vault_plugin` returns true.
fn match_vault_key(text: &str, uses_vault_plugin: impl Fn() -> bool) -> Option<usize> {
    let end = text.bytes().take(MAX_PLACEHOLDER_LENGTH).skip(1).position(|byte| b"<>\n".contains(&byte))? + 1;
    let is_key = text[1..].starts_with("path:") || (text[1..].starts_with(char::is_alphabetic) && uses_vault_plugin());
    (is_key && text[end..].starts_with('>')).then_some(end + 1)
}

/// Returns the range of the Azure Pipelines `#{Name}#` or Octopus `#{Name}` whose `{` is at `brace_offset`.
fn match_pipeline_token(text: &str, brace_offset: usize) -> Option<Range<usize>> {
    let start = text[..brace_offset].strip_suffix('#')?.len();
    let is_name_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
    let end = brace_offset + 1 + text[brace_offset + 1..].bytes().take_while(is_name_byte).count();
    let closer = ["}#", "}"].into_iter().find(|closer| end > brace_offset + 1 && text[end..].starts_with(closer))?;
    Some(start..end + closer.len())
}

/// Returns whether `prefix` ends in the first word of a value. The container expands variables in flags and commands.
fn is_in_first_word(prefix: &str) -> bool {
    let window = &prefix[prefix.ceil_char_boundary(prefix.len().saturating_sub(MAX_PLACEHOLDER_LENGTH))..];
    let before_word =
        window.trim_end_matches(|c: char| !c.is_whitespace() && !matches!(c, '"' | '\'' | '[' | '{' | ','));
    !window[before_word.len()..].starts_with('-')
        && before_word.trim_end_matches(['"', '\'', ' ']).ends_with([':', '-', '[', '{', ',', '\n'])
}

/// Returns the entries of an encrypted object without `sops`, which SOPS removes on decryption.
pub fn strip_sops_metadata<'a>(root: &Node<'a>) -> Option<Vec<Node<'a>>> {
    root.find_entry("sops").filter(|sops| sops.is_map())?;
    Some(root.all_entries().iter().filter(|entry| entry.key != "sops").copied().collect())
}
