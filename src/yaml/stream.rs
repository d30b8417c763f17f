//! Splits a stream into documents as kubectl does, before any YAML is parsed.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::de::IgnoredAny;

use super::parser::Parser;
use super::{Arena, Node, ParseError, ParseErrorKind};
use crate::text::{Span, find_line_range, placeholder};

/// One document of a stream. All spans are relative to the start of the stream.
#[derive(Debug)]
pub struct Document<'a> {
    pub span: Span,
    /// `None` if a parse error left no reliable syntax tree.
    pub root: Option<Node<'a>>,
    pub errors: Vec<ParseError>,
    pub comments: Vec<Span>,
}

/// Parses the documents one at a time, so that memory use is bounded by the largest document.
pub fn for_each_document(text: &str, mut visit: impl FnMut(&Document)) {
    let mut arena = Arena::with_capacity(text.len().min(1 << 16) * 4);
    for chunk in split_chunks(text) {
        visit(&chunk.parse(text, &arena));
        arena.reset();
    }
}

/// Parses the documents into `arena`, which retains all of them.
pub fn parse_documents<'a>(text: &'a str, arena: &'a Arena) -> impl Iterator<Item = Document<'a>> {
    split_chunks(text).into_iter().map(move |chunk| chunk.parse(text, arena))
}

enum Chunk {
    Yaml(Span),
    Json(Span),
    InvalidSeparator(Span, &'static str),
}

impl Chunk {
    fn parse<'a>(self, text: &'a str, arena: &'a Arena) -> Document<'a> {
        match self {
            Chunk::Yaml(span) => Parser::parse(text, span, arena, false),
            Chunk::Json(span) => Parser::parse(text, span, arena, true),
            Chunk::InvalidSeparator(span, reason) => {
                let kind = ParseErrorKind::Syntax(reason);
                Document { span, root: None, errors: vec![ParseError { kind, span }], comments: Vec::new() }
            }
        }
    }
}

fn split_chunks(text: &str) -> Vec<Chunk> {
    split_json_chunks(text).unwrap_or_else(|| split_yaml_chunks(text))
}

/// Splits `text` into concatenated JSON values. Returns `None` unless it starts with `{` and is valid JSON.
fn split_json_chunks(text: &str) -> Option<Vec<Chunk>> {
    if !text.trim_start().starts_with('{') {
        return None;
    }
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let (mut chunks, mut start) = (Vec::new(), 0);
    while let Some(value) = values.next() {
        value.ok()?;
        chunks.push(Chunk::Json(Span::new(start, values.byte_offset())));
        start = values.byte_offset();
    }
    Some(chunks)
}

fn split_yaml_chunks(text: &str) -> Vec<Chunk> {
    static SEPARATOR: LazyLock<Finder> = LazyLock::new(|| Finder::new("---"));
    let (bytes, mut chunks, mut start) = (text.as_bytes(), Vec::new(), 0);
    // kubectl removes a separator only if it ends some pending text. It passes any other to the YAML parser.
    let mut pending_start = 0;
    for offset in SEPARATOR.find_iter(bytes).filter(|&offset| offset == 0 || bytes[offset - 1] == b'\n') {
        let line = find_line_range(text, offset);
        if offset > start {
            chunks.push(Chunk::Yaml(Span::new(start, offset)));
        }
        let rest = text[offset + 3..line.end].trim();
        if !rest.is_empty() && !rest.starts_with(['#', placeholder::OPEN]) {
            chunks.push(Chunk::InvalidSeparator(
                line.clone().into(),
                "invalid document separator: only a comment may follow `---` on its line",
            ));
        } else if offset == pending_start && text[offset + 3..].starts_with('#') {
            chunks.push(Chunk::InvalidSeparator(
                line.clone().into(),
                "a comment after a leading `---` needs a space before `#`",
            ));
        }
        let next_line = text[offset..].find('\n').map_or(text.len(), |end| offset + end + 1);
        if offset > pending_start {
            pending_start = next_line;
        }
        // A comment after `---` belongs to the following document, which it may describe.
        start = if rest.starts_with('#') { offset + 3 } else { next_line };
    }
    chunks.push(Chunk::Yaml(Span::new(start, text.len())));
    chunks
}
