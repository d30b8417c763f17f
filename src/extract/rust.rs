//! Extracts manifests from Rust string literals.

use super::extractor::{EmbeddingContext, Extractor};
use super::literal::{self, Literal, LiteralUsage};
use super::{DataFormat, data, detect, escape, format};
use crate::text::{MappedText, find_line_range};

const FORMATTING_MACROS: [&str; 8] =
    ["format!", "write!", "writeln!", "print!", "println!", "formatdoc!", "writedoc!", "printdoc!"];

pub fn extract_manifests(extractor: &mut Extractor, source: &MappedText, mut context: EmbeddingContext) {
    if !detect::may_contain_manifest(source.text()) && !data::may_decode_yaml(source.text()) {
        return;
    }
    context.may_be_prototype = true;
    let code = strip_tests(source.text());
    let literals = scan_literals(code);
    let is_concatenated = |previous: &Literal, next: &Literal| {
        previous.is_in_brackets
            && next.is_in_brackets
            && !code[previous.range.end..next.range.start].contains("concat!")
    };
    for group in literals.chunk_by(is_concatenated).filter(|group| {
        detect::may_contain_manifest(&code[literal::covering_range(group)])
            || DataFormat::guess_from_content(&code[group[0].content.clone()]).is_some()
    }) {
        let (mut text, usage) =
            (literal::join_literals(source, group, true), LiteralUsage::new(code, literal::covering_range(group)));
        let mut transforms = usage.infer_transforms();
        let is_last_argument =
            || code[literal::covering_range(group).end..].trim_start_matches([',', ' ', '\r', '\n']).starts_with(')');
        transforms.is_continued |= group[0].is_in_brackets && !is_last_argument();
        if FORMATTING_MACROS.iter().any(|name| usage.before.contains(name)) || format::has_bare_field(text.text()) {
            text = format::mask_brace_fields(&text);
        }
        transforms.apply_and_extract(extractor, text, &context);
    }
}

/// Removes a trailing test module, because tests contain intentional violations.
fn strip_tests(code: &str) -> &str {
    let is_inline = |after: &str| after.lines().nth(1).is_some_and(|item| item.trim_end().ends_with('{'));
    match code.match_indices("#[cfg(test)]").find(|(offset, _)| is_inline(&code[*offset..])) {
        Some((offset, _)) => &code[..offset],
        None if code.contains("#[test]") => "",
        None => code,
    }
}

fn scan_literals(code: &str) -> Vec<Literal> {
    let (mut literals, mut offset) = (Vec::new(), 0);
    while let Some(start) = code[offset..].find(['"', '\'', '/']).map(|relative_offset| offset + relative_offset) {
        let (preceding_code, rest) = (&code[offset..start], &code[start..]);
        offset = start
            + match rest.as_bytes() {
                [b'/', b'/', ..] => find_line_range(rest, 0).end,
                [b'/', b'*', ..] => rest.find("*/").map_or(rest.len(), |end| end + 2),
                [b'\'', b'\\', b'\'' | b'"', ..] => 3,
                [b'\'', b'"' | b'/', b'\'', ..] => 3,
                [b'"', ..] => match parse_string_literal(code, preceding_code, start, literals.last()) {
                    Some(literal) => literals.push_mut(literal).range.end - start,
                    None => break,
                },
                _ => 1,
            };
    }
    literals
}

/// Parses the string literal whose opening quote is at `quote_offset`, after `preceding_code`.
fn parse_string_literal(
    code: &str,
    preceding_code: &str,
    quote_offset: usize,
    previous: Option<&Literal>,
) -> Option<Literal> {
    let before_hashes = preceding_code.trim_end_matches('#');
    let (hashes, is_raw) = (&preceding_code[before_hashes.len()..], before_hashes.ends_with('r'));
    let (range, end) = if is_raw {
        let end = quote_offset + 1 + code[quote_offset + 1..].find(&format!("\"{hashes}"))?;
        (quote_offset - hashes.len() - 1..end + 1 + hashes.len(), end)
    } else {
        let end = escape::find_closing_quote(code, quote_offset + 1, "\"")?;
        (quote_offset..end + 1, end)
    };
    let continues_concat = |previous: &Literal| {
        previous.is_in_brackets
            && code.get(previous.range.end..range.start).is_some_and(|between| !between.contains([')', '(', ';']))
    };
    let is_in_brackets = code[..range.start].trim_end().ends_with("concat!(") || previous.is_some_and(continues_concat);
    Some(Literal { range, content: quote_offset + 1..end, is_raw, is_formatted: false, is_in_brackets })
}
