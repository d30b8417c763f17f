//! Extracts manifests from Go string literals and their concatenations.

use std::ops::Range;

use super::constants::Constants;
use super::lexer::{TokenKind, TokenStream};
use super::package::Package;
use super::{module, usage};
use crate::extract::extractor::{EmbeddingContext, Extractor};
use crate::extract::{DataFormat, detect, escape, format, shell};
use crate::path;
use crate::text::{MappedText, MappedTextBuilder};

pub fn extract_manifests(extractor: &mut Extractor, source: &MappedText, mut context: EmbeddingContext) {
    let code = TokenStream::new(source.text());
    let manifests = find_manifests(source, &code);
    if manifests.is_empty() {
        return;
    }
    context.may_be_prototype = true;
    let (file_path, arena) = (&extractor.input.file.path, typed_arena::Arena::new());
    let index = module::Package::load(extractor.input.files, path::parent(file_path));
    let package = Package::new(file_path, &code, &index, &arena);
    for (tokens, text) in manifests {
        if let Some(transforms) = usage::infer_transforms(&package, tokens) {
            transforms.apply_and_extract(extractor, format::mask_verbs(&text), &context);
        }
    }
}

/// Returns the tokens and value of each expression that evaluates to a manifest, a script with one, or other data.
fn find_manifests(source: &MappedText, code: &TokenStream) -> Vec<(Range<usize>, MappedText<'static>)> {
    let (mut manifests, mut is_visited) = (Vec::new(), vec![false; code.indexes().len()]);
    let constants = Constants::from_tokens(code);
    for first in code.indexes().filter(|&token_index| code.has_kind(constants.resolve(token_index), TokenKind::String))
    {
        if is_visited[first] {
            continue;
        }
        let lines = parse_joined_lines(code, first).unwrap_or_else(|| vec![parse_concatenation(code, first)]);
        let operands = || lines.iter().flatten();
        operands().for_each(|operand| is_visited[operand.start] = true);
        let is_data = code
            .content_range(first)
            .is_some_and(|content| DataFormat::guess_from_content(&code.source[content]).is_some());
        if !is_data
            && !operands().any(|operand| detect::may_contain_manifest(code.text(constants.resolve(operand.start))))
        {
            continue;
        }
        let (mut builder, mut end) = (source.builder(), first);
        for line in &lines {
            if end > first {
                builder.push_replacement("\n", code.span(end).range());
            }
            append_operands(source, code, &constants, line, &mut builder);
            end = line.last().map_or(end, |operand| operand.end);
        }
        if is_data || detect::contains_manifest(builder.text()) || shell::may_contain_manifest(builder.text()) {
            manifests.push((first..end, builder.finish()));
        }
    }
    manifests
}

/// Returns the operands of each line, if `first` starts the list in `strings.Join([]string{...}, "\n")`.
fn parse_joined_lines(code: &TokenStream, first: usize) -> Option<Vec<Vec<Range<usize>>>> {
    let list = first.checked_sub(1).filter(|&list| code.text(list) == "{" && code.text_before(list, 5) == "Join")?;
    (code.decode_string(code.next_sibling(list) + 1)? == "\n")
        .then(|| code.iter_items(list).map(|line| parse_concatenation(code, line.start)).collect())
}

/// Returns the operands of the concatenation that starts at `first`.
pub fn parse_concatenation(code: &TokenStream, first: usize) -> Vec<Range<usize>> {
    let mut operands = Vec::new();
    let mut start = first;
    loop {
        let continues_operand = |token_index: usize| {
            code.has_kind(token_index, TokenKind::Word) || matches!(code.text(token_index), "." | "(" | "[" | "*")
        };
        let mut end = code.next_sibling(start);
        while !code.has_kind(start, TokenKind::String) && continues_operand(end) && !code.starts_line(end) {
            end = code.next_sibling(end);
        }
        operands.push(start..end);
        if code.text(end) != "+" || !code.indexes().contains(&(end + 1)) {
            return operands;
        }
        start = end + 1;
    }
}

/// Appends the values of `operands` to `builder`, with a placeholder for each operand that is not a literal.
pub fn append_operands(
    source: &MappedText,
    code: &TokenStream,
    constants: &Constants,
    operands: &[Range<usize>],
    builder: &mut MappedTextBuilder,
) {
    for operand in operands {
        let literal = if operand.len() == 1 { constants.resolve(operand.start) } else { operand.start };
        match code.content_range(literal) {
            Some(content) if code.is_raw(literal) => builder.push_verbatim(content),
            Some(content) => escape::unescape(source, content, false, builder),
            None => {
                let range = code.span(operand.start).to(code.span(operand.end - 1)).range();
                // Truncate the label; otherwise each nested concatenation would repeat all the text that it encloses.
                let label =
                    &code.source[range.start..code.source.floor_char_boundary(range.end.min(range.start + 200))];
                builder.push_placeholder(label, range);
            }
        }
    }
}
