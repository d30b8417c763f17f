//! The files that go-bindata embeds, plain or gzipped, and their source files.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::constants::Constants;
use super::lexer::{TokenKind, TokenStream};
use super::strings;
use crate::extract::extractor::{self, EmbeddingContext, Extractor};
use crate::extract::splice;
use crate::limits::{EMBEDDED_BYTES, Limit};
use crate::path;
use crate::text::{MappedText, Span};
use crate::vfs::{File, FileSet};

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// An embedded file whose source file is in the repository.
pub struct EmbeddedCopy {
    /// The span of the variable name.
    pub span: Span,
    pub content: Vec<u8>,
    pub source: Arc<File>,
}

struct EmbeddedFile {
    name_token: usize,
    operands: Vec<Range<usize>>,
    source: Option<Arc<File>>,
}

/// Detects go-bindata output by its header, or by its first declaration if the header was replaced.
pub fn is_generated(text: &str) -> bool {
    let is_header_comment =
        |line: &str| line.trim_end() == "// sources:" || (line.contains("go-bindata") && line.contains("enerated"));
    text.lines().take(48).any(|line| match line.as_bytes().first() {
        Some(b'/') => is_header_comment(line),
        Some(b'f' | b't') => ["func bindataRead(", "func bindata_read(", "type bindataFileInfo "]
            .iter()
            .any(|prefix| line.starts_with(prefix)),
        _ => false,
    })
}

pub(super) fn extract_manifests(extractor: &mut Extractor, source: &MappedText, context: &EmbeddingContext) {
    let code = TokenStream::new(source.text());
    for embedded_file in find_embedded_files(&code, extractor.input.files, extractor.input.file) {
        // The source file is checked instead, and `stale-bindata` reports a copy that differs from it.
        if embedded_file.source.as_ref().is_some_and(|file| file.language.is_some() && !file.is_excluded) {
            continue;
        }
        let context = context.clone().with_destinations(embedded_file.source.as_ref().map(|file| file.path.clone()));
        let (first_span, bytes) = (code.span(embedded_file.operands[0].start), embedded_file.decode_bytes(&code));
        if !bytes.starts_with(GZIP_MAGIC) {
            let mut builder = source.builder();
            strings::append_operands(source, &code, &Constants::default(), &embedded_file.operands, &mut builder);
            extractor.extract_embedded(&builder.finish(), &context);
        } else if let Some(bytes) = extractor.decompress(&bytes, source, &context, first_span) {
            extractor.extract_embedded(&splice::map_decoded_bytes(source, &bytes, first_span), &context);
        }
    }
}

/// Calls `visit` for each file embedded in the generated `file` whose source is in `files`.
pub fn for_each_copy(
    files: &FileSet,
    file: &File,
    text: &str,
    mut visit: impl FnMut(EmbeddedCopy),
) -> Result<(), (Span, Limit)> {
    let (code, mut remaining_bytes) = (TokenStream::new(text), EMBEDDED_BYTES.max);
    for embedded_file in find_embedded_files(&code, files, file) {
        let (span, mut content) = (code.span(embedded_file.name_token), embedded_file.decode_bytes(&code));
        let Some(source) = embedded_file.source else { continue };
        if content.starts_with(GZIP_MAGIC) {
            // Corrupt data is treated as empty, so that it differs from its source.
            content = extractor::decompress_gzip(&content, remaining_bytes).unwrap_or_default();
            remaining_bytes = remaining_bytes.checked_sub(content.len()).ok_or((span, EMBEDDED_BYTES))?;
        }
        visit(EmbeddedCopy { span, content, source });
    }
    Ok(())
}

/// Returns the source paths listed in the generated `text`, as they were passed to the generator.
pub fn parse_source_list(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().skip_while(|line| line.trim_end() != "// sources:").skip(1);
    let paths = lines.map_while(|line| line.strip_prefix("// ")).filter(|line| !line.starts_with("DO NOT EDIT"));
    let mut paths = paths.map(|line| line.split_once(" (").map_or(line, |(path, _size)| path).trim_end()).peekable();
    // Without a header, use the `_bindata` table. Its names may lack a prefix, so a bare file name is ambiguous.
    let table = if paths.peek().is_some() { "" } else { text.split_once("\nvar _bindata = map").unwrap_or_default().1 };
    let names = table.lines().skip(1).map_while(|line| line.split('"').nth(1));
    paths.chain(names.filter(|name| name.contains('/')))
}

impl EmbeddedFile {
    fn decode_bytes(&self, code: &TokenStream) -> Vec<u8> {
        self.operands.iter().filter_map(|operand| code.decode_bytes(operand.start)).flatten().collect()
    }
}

/// Parses each `var _name = []byte("...")` or `var _name = "..."`.
fn find_embedded_files(code: &TokenStream, files: &FileSet, file: &File) -> Vec<EmbeddedFile> {
    let sources = index_sources_by_variable(code.source);
    let parse_variable = |name_token: usize| {
        let variable = code.text(name_token).strip_prefix('_').filter(|_| code.text(name_token + 1) == "=")?;
        let first_literal =
            (name_token + 2..name_token + 8).find(|&token_index| code.has_kind(token_index, TokenKind::String))?;
        let is_plain = matches!(code.text_before(first_literal, 1), "=" | "(" | "+");
        // The generator may have run in any ancestor directory of its output.
        let open_source = |source_path: &&str| {
            path::ancestors(&file.path).find_map(|directory| files.open(&path::join(directory, source_path)?))
        };
        is_plain.then(|| EmbeddedFile {
            name_token,
            operands: strings::parse_concatenation(code, first_literal),
            // One fork prefixes each name with `bindata`.
            source: [variable, variable.trim_start_matches("bindata")]
                .iter()
                .find_map(|name| sources.get(&normalize_name(name)))
                .and_then(open_source),
        })
    };
    code.iter_top_level(code.indexes())
        .filter(|&token_index| code.text(token_index) == "var")
        .filter_map(|token_index| parse_variable(token_index + 1))
        .collect()
}

/// Maps normalized variable names to source paths. A variable is named after its source path without a directory
/// prefix that is not recorded. All sources share that prefix, so the shortest path with a given suffix matches.
fn index_sources_by_variable(text: &str) -> FxHashMap<String, &str> {
    let mut paths: Vec<_> = parse_source_list(text).filter(|source| source.len() < 1024).collect();
    paths.sort_by_key(|source| std::cmp::Reverse(source.len()));
    let path_suffixes = |source: &'_ str| {
        let starts = [0].into_iter().chain(source.match_indices('/').map(|(offset, _)| offset));
        starts.map(|offset| normalize_name(&source[offset..])).collect::<Vec<_>>()
    };
    paths.into_iter().flat_map(|source| path_suffixes(source).into_iter().map(move |suffix| (suffix, source))).collect()
}

fn normalize_name(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|character| character.to_ascii_lowercase()).collect()
}
