//! Applies the fixes of findings to a file, and preserves all other bytes.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use serde::de::IgnoredAny;

use crate::diagnostics::{Edit, Finding};
use crate::extract::{self, Input, Manifest, ManifestContext, Visitor};
use crate::index::Repository;
use crate::text::MappedText;
use crate::vfs::File;
use crate::yaml::Document;

/// Returns true if SOPS encrypted `text`. Its MAC also covers the unencrypted values, so any edit breaks decryption.
pub fn is_sops_file(text: &str) -> bool {
    text.contains("ENC[AES256_GCM,") && text.contains("sops")
}

/// Applies a subset of the fixes in `findings`. Returns the fixed file and the fix count; the rest need another pass.
pub fn apply_fixes(repository: Repository, file: &File, findings: &[Finding]) -> Option<(File, usize)> {
    let (bytes, text) = (file.bytes().ok()?, file.text().ok()?);
    // Invalid byte sequences would not survive re-encoding.
    if encode_like(&bytes, &text) != *bytes || is_sops_file(&text) {
        return None;
    }
    let fixes = findings.iter().map(|finding| finding.violation.fix.as_slice()).filter(|edits| !edits.is_empty());
    let (quote_fixes, other_fixes): (Vec<_>, Vec<_>) =
        fixes.partition(|edits| edits.iter().any(|edit| count_quotes(&edit.replacement) > 0));
    let original_stats = ParseStats::collect(repository, file, &text);

    // A quote may need escaping in the embedding string literal, which only re-parsing the result can show.
    [(&other_fixes, "\""), (&quote_fixes, "\""), (&quote_fixes, "\\\"")].into_iter().find_map(|(fixes, quote)| {
        let (edits, fix_count) = select_disjoint_edits(fixes)?;
        let new_text = apply_edits(&text, &edits, quote)?;
        let fixed_file = file.with_content(encode_like(&bytes, &new_text));
        let added_quote_count = edits.iter().map(|edit| count_quotes(&edit.replacement)).sum();
        ParseStats::collect(repository, &fixed_file, &new_text)
            .confirms_fix(&original_stats, added_quote_count)
            .then_some((fixed_file, fix_count))
    })
}

/// Returns the sorted edits of a non-overlapping subset of `fixes`, and the size of that subset.
fn select_disjoint_edits<'e>(fixes: &[&'e [Edit]]) -> Option<(Vec<&'e Edit>, usize)> {
    let mut fixes = fixes.to_vec();
    fixes.sort_by_key(|edits| edits[0].span);
    let (mut edits, mut fix_count) = (Vec::<&Edit>::new(), 0);
    for fix in fixes {
        if edits.last().is_none_or(|last| last.span.end() <= fix[0].span.start()) {
            edits.extend(fix);
            fix_count += 1;
        }
    }
    (fix_count > 0).then_some((edits, fix_count))
}

fn apply_edits(text: &str, edits: &[&Edit], quote: &str) -> Option<String> {
    let (mut result, mut offset) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        result.extend([text.get(offset..edit.span.start())?, &edit.replacement.replace('"', quote)]);
        offset = edit.span.end();
    }
    Some(result + text.get(offset..)?)
}

/// Encodes `text` with the encoding and byte order mark of `original`.
fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, bom_length) = Encoding::for_bom(original).unzip();
    let mut bytes = original[..bom_length.unwrap_or(0)].to_vec();
    match encoding {
        Some(encoding) if encoding == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        Some(encoding) if encoding == UTF_16BE => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
        _ => bytes.extend(text.bytes()),
    }
    bytes
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

fn count_quotes(text: &str) -> usize {
    text.matches(['"', '\'']).count()
}

/// Statistics on the YAML in a file, used to detect an edit that breaks the syntax of the embedding language.
#[derive(Default)]
struct ParseStats {
    document_count: usize,
    parsed_count: usize,
    /// Counts the file and its documents. The YAML parser accepts a trailing comma, and a JSON parser does not.
    json_count: usize,
    quote_count: usize,
}

impl ParseStats {
    fn collect(repository: Repository, file: &File, text: &str) -> Self {
        let mut stats = Self { json_count: usize::from(is_json(text)), ..Self::default() };
        extract::visit_manifests(
            &Input { is_referenced: true, ..Input::new(repository.files, repository.config, file, text) },
            &mut stats,
        );
        stats
    }

    fn confirms_fix(&self, original_stats: &ParseStats, added_quote_count: usize) -> bool {
        let has_added_quotes = added_quote_count == 0
            || original_stats.document_count == 0
            || self.quote_count >= original_stats.quote_count + added_quote_count;
        self.document_count >= original_stats.document_count
            && self.parsed_count >= original_stats.parsed_count
            && self.json_count >= original_stats.json_count
            && has_added_quotes
    }
}

impl Visitor for ParseStats {
    fn visit_document(&mut self, document: &Document, mapped_text: &MappedText, _: &ManifestContext) {
        self.document_count += 1;
        self.parsed_count += usize::from(document.root.is_some());
        let text = &mapped_text.text()[document.span.range()];
        self.json_count += usize::from(is_json(text));
        self.quote_count += count_quotes(text);
    }

    fn visit_manifest(&mut self, _: &Manifest) {}
}
