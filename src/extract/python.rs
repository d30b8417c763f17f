//! Extracts manifests from Python string literals.

use super::extractor::{EmbeddingContext, Extractor};
use super::literal::{self, Literal, LiteralUsage};
use super::{DataFormat, data, detect, escape, format};
use crate::text::{MappedText, find_line_range};

pub fn extract_manifests(extractor: &mut Extractor, source: &MappedText, mut context: EmbeddingContext) {
    let code = source.text();
    if !detect::may_contain_manifest(code) && !data::may_decode_yaml(code) {
        return;
    }
    context.may_be_prototype = true;
    let literals = scan_literals(code);
    let is_concatenated = |previous: &Literal, next: &Literal| {
        let between = &code[previous.range.end..next.range.start];
        match literal::strip_comments(between).trim_matches([' ', '\t', '\r', '\n', '\\']) {
            "" => previous.is_in_brackets || !between.contains('\n') || between.contains('\\'),
            operands => is_concatenation(operands),
        }
    };
    for group in literals.chunk_by(is_concatenated) {
        let range = literal::covering_range(group);
        let is_data = DataFormat::guess_from_content(&code[group[0].content.clone()]).is_some();
        if !is_data && !detect::may_contain_manifest(&code[range.clone()]) {
            continue;
        }
        let usage = LiteralUsage::new(code, range);
        let is_docstring = usage.before.is_empty() && !group[0].is_in_brackets;
        if is_docstring {
            continue;
        }
        let mut text = literal::join_literals(source, group, false);
        if usage.is_followed_by(&[".format(", ".format_map("]) || format::has_bare_field(text.text()) {
            text = format::mask_brace_fields(&text);
        } else if usage.is_operand_of('%') {
            text = format::mask_verbs(&text);
        }
        usage.infer_transforms().apply_and_extract(extractor, text, &context);
    }
}

/// Returns whether `between` is `+`, or `+ name +` with balanced brackets.
fn is_concatenation(between: &str) -> bool {
    between.starts_with('+')
        && between.ends_with('+')
        && !between.contains(['\n', ',', '='])
        && between.matches(['(', '[']).count() == between.matches([')', ']']).count()
}

fn scan_literals(code: &str) -> Vec<Literal> {
    let (mut literals, mut offset, mut depth) = (Vec::<Literal>::new(), 0, 0_usize);
    while let Some(start) = code[offset..]
        .find(['#', '"', '\'', '(', ')', '[', ']', '{', '}'])
        .map(|relative_offset| offset + relative_offset)
    {
        let preceding_code = &code[offset..start];
        offset = start + 1;
        match code.as_bytes()[start] {
            b'#' => offset = start + find_line_range(&code[start..], 0).end,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {
                let is_triple = code[start..].starts_with("\"\"\"") || code[start..].starts_with("'''");
                let quote = &code[start..start + if is_triple { 3 } else { 1 }];
                let Some(end) = escape::find_closing_quote(code, start + quote.len(), quote) else { break };
                let word = &preceding_code[preceding_code.trim_end_matches(char::is_alphanumeric).len()..];
                let prefix = if word.len() <= 2 && word.chars().all(|c| "rbfutRBFUT".contains(c)) { word } else { "" };
                offset = end + quote.len();
                literals.push(Literal {
                    range: start - prefix.len()..offset,
                    content: start + quote.len()..end,
                    is_raw: prefix.contains(['r', 'R']),
                    is_formatted: prefix.contains(['f', 'F', 't', 'T']),
                    is_in_brackets: depth > 0,
                });
            }
        }
    }
    literals
}
