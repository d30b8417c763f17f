//! Extracts manifests from fenced code blocks in Markdown.

use std::ops::Range;

use super::extractor::{EmbeddingContext, Extractor};
use super::splice::{self, Replacement};
use super::{Evidence, detect, layout, shell};
use crate::path;
use crate::text::{MappedText, Span};

pub const ELIDED_REASON: &str = "the example is incomplete";

struct Fence<'t> {
    /// The indentation, bullets and `>` markers of the enclosing lists and block quotes.
    prefix: &'t str,
    delimiter: &'t str,
    language: &'t str,
}

pub fn extract_manifests(extractor: &mut Extractor, source: &MappedText, context: EmbeddingContext) {
    if !detect::may_contain_manifest(source.text()) {
        return;
    }
    let path = &extractor.input.file.path;
    if (is_historical(path) || is_tool_prompt(path)) && !extractor.input.config.include.matches(path) {
        let reason = "proposals, blog posts, release notes and prompts are not kept valid";
        return extractor.report_unchecked(source, &context, Span::at(0), reason);
    }
    let context = context.with_evidence(Evidence::Markdown);
    let mut open_fence: Option<(Fence, usize)> = None;
    let mut next_start = 0;
    for line in source.text().split_inclusive('\n') {
        let start = next_start;
        next_start += line.len();
        match (&open_fence, parse_fence(line)) {
            (None, Some(fence)) => open_fence = Some((fence, next_start)),
            (Some((opener, content_start)), Some(closer))
                if closer.language.is_empty() && closer.delimiter.starts_with(opener.delimiter) =>
            {
                extract_block(extractor, source, opener, *content_start..start, &context);
                open_fence = None;
            }
            _ => {}
        }
    }
}

/// Returns true if the document at `path` is not updated when the APIs that it shows change.
fn is_historical(path: &str) -> bool {
    const WORDS: [&str; 20] = [
        "adr",
        "adrs",
        "archive",
        "archived",
        "blog",
        "blogs",
        "changelog",
        "changelogs",
        "design",
        "designs",
        "enhancements",
        "geps",
        "keps",
        "posts",
        "proposal",
        "proposals",
        "releases",
        "rfc",
        "rfcs",
        "versioned",
    ];
    let name = path::file_name(path).trim_start_matches('v');
    let is_named_after_version = name.split('.').take(2).all(|number| number.parse::<u32>().is_ok());
    is_named_after_version || path::has_word(&WORDS, path)
}

/// Returns true if `path` is in a tool's hidden directory, whose Markdown holds templates instead of examples.
fn is_tool_prompt(path: &str) -> bool {
    path.starts_with('.') && !path::is_within(".github", path)
}

fn parse_fence(line: &str) -> Option<Fence<'_>> {
    let content = line.trim_start_matches(|c| matches!(c, ' ' | '\t' | '>' | '-' | '*' | '.' | '0'..='9'));
    let fence_char = content.chars().next().filter(|fence_char| matches!(fence_char, '`' | '~'))?;
    let info = content.trim_start_matches(fence_char);
    let (prefix, delimiter) = (&line[..line.len() - content.len()], &content[..content.len() - info.len()]);
    let language = info.trim().split([' ', '{', ',', ':']).next().unwrap_or_default();
    (delimiter.len() >= 3 && !info.contains('`')).then_some(Fence { prefix, delimiter, language })
}

fn extract_block(
    extractor: &mut Extractor,
    source: &MappedText,
    fence: &Fence,
    content: Range<usize>,
    context: &EmbeddingContext,
) {
    if !detect::may_contain_manifest(&source.text()[content.clone()]) {
        return;
    }
    let matches_prefix =
        |&(byte, opener): &(u8, u8)| byte == if opener == b'>' || opener == b'\t' { opener } else { b' ' };
    let prefix_length = |line: &str| line.bytes().zip(fence.prefix.bytes()).take_while(matches_prefix).count();
    let block = mask_placeholders(&splice::strip_line_prefixes(source, content, prefix_length));
    let is_data_language = ["", "yaml", "yml", "json"].iter().any(|name| fence.language.eq_ignore_ascii_case(name));
    let is_manifest = is_data_language && detect::contains_manifest(block.text());
    if !is_manifest && !shell::may_contain_manifest(block.text()) {
        return;
    }
    if let Some(line) = layout::scan_lines(block.text()).find(|line| is_elision(line.text)) {
        extractor.report_unchecked(&block, context, Span::new(line.start, line.end()), ELIDED_REASON);
    } else {
        extractor.extract_embedded(&block, context);
    }
}

fn is_elision(line: &str) -> bool {
    let content = line.trim_matches([' ', '\t', '#', '-', '/', '[', ']', '(', ')', '{', '}', '<', '>', ',', '"']);
    let matches_ellipsis =
        |ellipsis: &&str| (content.starts_with(ellipsis) && !content.contains('/')) || content.ends_with(ellipsis);
    let has_ellipsis = ["..", "…", ". . ."].iter().any(matches_ellipsis);
    if line.trim_start().starts_with('#') {
        return has_ellipsis || ["omitted", "snip", "truncated"].iter().any(|word| content.contains(word));
    }
    // An ellipsis that ends a sentence, as in `echo "Starting..."`, is not an elision.
    let value = content.rsplit([':', '#']).next().unwrap_or_default().trim_start();
    has_ellipsis && !(value.contains(' ') && value.trim_end_matches(['.', '…']).ends_with(char::is_alphabetic))
}

/// Replaces values that the user must supply, such as `<your name>` and `Base64EncodedKey`, with placeholders.
fn mask_placeholders(block: &MappedText) -> MappedText<'static> {
    let text = block.text();
    let angle_placeholders = text.match_indices('<').filter_map(|(offset, _)| {
        let end = offset + 1 + text[offset + 1..].find(['<', '>', '\n'])?;
        let is_placeholder =
            text[offset + 1..].starts_with(|c: char| c.is_alphanumeric() || c == '/') && text[end..].starts_with('>');
        (is_placeholder && !text[..offset].ends_with('<') && !text[offset..end].contains("snip"))
            .then_some((offset..end + 1, Replacement::Placeholder))
    });
    let block = splice::edit_all(block, angle_placeholders);
    let sentinels = layout::scan_lines(block.text()).filter_map(|line| {
        let (_, value) = line.text.split_once(": ")?;
        let is_sentinel = value.len() > "base64".len() && value.to_ascii_lowercase().starts_with("base64");
        is_sentinel.then(|| (line.end() - value.len()..line.end(), Replacement::Placeholder))
    });
    splice::edit_all(&block, sentinels)
}
