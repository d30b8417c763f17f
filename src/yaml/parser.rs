//! The parser's state, and the skipping of blanks, comments and placeholder lines between tokens.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::{Arena, Document, Node, ParseError, ParseErrorKind, Value};
use crate::limits::{self, Limit};
use crate::text::{Span, find_line_range, placeholder};

pub(super) type ParseResult<T> = Result<T, ParseError>;

/// The replacement for a three-byte line break. It is unambiguous, because a vertical tab in the input is rejected.
const THREE_BYTE_LINE_BREAK: &str = "\r\x0B\x0B";

/// A placeholder that occupies the rest of its line, and so may expand to any number of lines.
pub(super) struct PlaceholderLine<'a> {
    pub text: &'a str,
    pub span: Span,
    pub column: isize,
    /// Whether a collection has already accounted for this placeholder.
    pub is_consumed: bool,
}

pub(super) struct Anchor<'a> {
    pub node: Node<'a>,
    /// The size in bytes and the nesting height of the node with its aliases expanded.
    pub size: usize,
    pub height: usize,
}

pub(super) struct Parser<'a> {
    /// The text of one document. Positions are relative to its start; spans add `offset`.
    pub text: &'a str,
    pub offset: usize,
    pub arena: &'a Arena,
    pub pos: usize,
    pub line_start: usize,
    /// Whether a key or a `-` may start at `pos`. In block context, a tab is invalid exactly when this is true.
    pub key_allowed: bool,
    pub in_flow: bool,
    pub is_json: bool,
    pub has_placeholders: bool,
    pub depth: usize,
    pub max_depth: usize,
    pub node_count: usize,
    pub aliased_bytes: usize,
    /// The children of the collections that are still open, outermost first.
    pub stack: Vec<Node<'a>>,
    /// The placeholder lines since the last token.
    pub placeholder_lines: Vec<PlaceholderLine<'a>>,
    pub anchors: FxHashMap<&'a str, Anchor<'a>>,
    pub errors: Vec<ParseError>,
    pub comments: Vec<Span>,
}

impl<'a> Parser<'a> {
    pub fn parse(stream: &'a str, span: Span, arena: &'a Arena, is_json: bool) -> Document<'a> {
        let mut parser = Parser {
            text: &stream[span.range()],
            offset: span.start(),
            arena,
            pos: 0,
            line_start: 0,
            key_allowed: !is_json,
            in_flow: is_json,
            is_json,
            has_placeholders: false,
            depth: 0,
            max_depth: 0,
            node_count: 0,
            aliased_bytes: 0,
            stack: Vec::with_capacity(18),
            placeholder_lines: Vec::new(),
            anchors: FxHashMap::default(),
            errors: Vec::new(),
            comments: Vec::new(),
        };
        let root = parser.parse_document().map_err(|error| parser.errors.push(error)).ok();
        let is_missing_separator = parser.errors.iter().any(|error| error.kind == ParseErrorKind::MissingSeparator);
        Document {
            span,
            root: root.filter(|_| !is_missing_separator),
            errors: parser.errors,
            comments: parser.comments,
        }
    }

    fn parse_document(&mut self) -> ParseResult<Node<'a>> {
        self.validate_characters()?;
        if self.is_json {
            return self.parse_flow_node(-1);
        }
        if self.text.starts_with('\u{FEFF}') {
            (self.pos, self.line_start) = (3, 3);
        }
        self.skip_to_token()?;
        if self.is_at_document_marker() && self.peek() == b'-' {
            (self.pos, self.key_allowed) = (self.pos + 3, false);
        }
        let root = self.parse_block_node(-1, false)?;
        self.skip_to_token()?;
        let rest = self.text[self.pos..].split_inclusive(['\n', '\r', '\x0B']);
        let is_insignificant = |line: &&str| matches!(line.split('#').next().map(str::trim), Some("" | "..." | "---"));
        let trailing_start = self.pos + rest.take_while(is_insignificant).map(str::len).sum::<usize>();
        if trailing_start < self.text.len() {
            let span = self.make_span(trailing_start, find_line_range(self.text, trailing_start).end);
            self.errors.push(ParseError { kind: ParseErrorKind::TrailingContent, span });
        }
        Ok(root)
    }

    /// Rejects control characters, and replaces YAML 1.1's Unicode line breaks with ASCII ones of equal byte length.
    fn validate_characters(&mut self) -> ParseResult<()> {
        let bytes = self.text.as_bytes();
        let is_control = |byte: u8| byte == 0x7F || (byte < b' ' && !matches!(byte, b'\n' | b'\r' | b'\t'));
        let has_control = bytes.iter().fold(false, |found, &byte| found | is_control(byte));
        let first_control = has_control.then(|| bytes.iter().position(|&byte| is_control(byte))).flatten();
        let mut has_unicode_break = false;
        // Every other relevant character starts with one of these bytes.
        for position in first_control.into_iter().chain(memchr::memchr3_iter(0xC2, 0xE2, 0xEF, bytes)) {
            let character = self.text[position..].chars().next().unwrap_or_default();
            let reason = match character {
                placeholder::OPEN => {
                    self.has_placeholders = true;
                    continue;
                }
                _ if self.is_json => continue,
                '\u{85}' | '\u{2028}' | '\u{2029}' => {
                    has_unicode_break = true;
                    continue;
                }
                '\0' => "unexpected NUL byte: the file is binary, or UTF-16 without a byte order mark",
                ..='\u{9F}' | '\u{FFFE}' | '\u{FFFF}' => {
                    "control characters are not allowed; use an escape sequence in a double-quoted string"
                }
                _ => continue,
            };
            return Err(ParseError {
                kind: ParseErrorKind::Syntax(reason),
                span: self.make_span(position, position + character.len_utf8()),
            });
        }
        if has_unicode_break {
            let normalized =
                self.text.replace('\u{85}', "\r\n").replace(['\u{2028}', '\u{2029}'], THREE_BYTE_LINE_BREAK);
            self.text = self.arena.alloc_str(&normalized);
        }
        Ok(())
    }

    /// Returns the next byte, or 0 at the end. `validate_characters` has already rejected NUL bytes.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.byte_at(self.pos)
    }

    #[inline]
    pub fn byte_at(&self, position: usize) -> u8 {
        self.text.as_bytes().get(position).copied().unwrap_or(0)
    }

    #[inline]
    pub fn column(&self) -> isize {
        (self.pos - self.line_start) as isize
    }

    #[inline]
    pub fn make_span(&self, start: usize, end: usize) -> Span {
        Span::new(self.offset + start, self.offset + end)
    }

    /// Returns whether the next byte is `indicator` and a separator follows it.
    #[inline]
    pub fn is_at_indicator(&self, indicator: u8) -> bool {
        self.peek() == indicator && is_separator(self.byte_at(self.pos + 1))
    }

    #[inline]
    pub fn is_at_line_break(&self) -> bool {
        matches!(self.peek(), b'\n' | b'\r')
    }

    /// Returns whether `pos` is at the end of the document: the end of the text, `...` or `---`.
    #[inline]
    pub fn is_at_end(&self) -> bool {
        self.pos >= self.text.len() || self.is_at_document_marker()
    }

    #[inline]
    pub fn is_at_document_marker(&self) -> bool {
        self.pos == self.line_start
            && matches!(self.text.as_bytes().get(self.pos..self.pos + 3), Some(b"..." | b"---"))
            && is_separator(self.byte_at(self.pos + 3))
    }

    #[inline]
    pub fn skip_while(&mut self, predicate: impl Fn(u8) -> bool) {
        self.pos += self.text.as_bytes()[self.pos..].iter().take_while(|&&byte| predicate(byte)).count();
    }

    #[inline]
    pub fn skip_blanks(&mut self) {
        self.skip_while(|byte| byte == b' ' || byte == b'\t');
    }

    #[inline]
    pub fn skip_line_break(&mut self) {
        self.pos += match (self.peek(), self.byte_at(self.pos + 1)) {
            (b'\r', b'\n') => 2,
            (b'\r', b'\x0B') => THREE_BYTE_LINE_BREAK.len(),
            _ => 1,
        };
        self.line_start = self.pos;
    }

    pub fn skip_to_line_break(&mut self) {
        let rest = &self.text.as_bytes()[self.pos..];
        self.pos += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
    }

    pub fn skip_comment(&mut self) {
        let start = self.pos;
        self.skip_to_line_break();
        self.comments.push(self.make_span(start, self.pos));
    }

    #[inline]
    pub fn skip_to_token(&mut self) -> ParseResult<()> {
        loop {
            self.skip_while(|byte| byte == b' ');
            match self.peek() {
                b'\n' | b'\r' => {
                    self.skip_line_break();
                    self.key_allowed = !self.in_flow;
                }
                b'#' => self.skip_comment(),
                b'\t' if self.key_allowed => return Err(self.tab_error_at(self.pos)),
                b'\t' => self.pos += 1,
                _ if self.has_placeholders && !self.in_flow && self.skip_placeholder_line() => {}
                _ => return Ok(()),
            }
        }
    }

    /// Skips placeholders that end the current line and records a `PlaceholderLine`. Returns whether there were any.
    pub fn skip_placeholder_line(&mut self) -> bool {
        let mut rest = &self.text[self.pos..];
        let mut end = self.pos;
        while let Some(after) = placeholder::strip_leading(rest) {
            end = self.text.len() - after.len();
            rest = after.trim_start_matches([' ', '\t']);
        }
        if end == self.pos || !matches!(rest.bytes().next(), None | Some(b'\n' | b'\r' | b'#')) {
            return false;
        }
        let (text, span) = (&self.text[self.pos..end], self.make_span(self.pos, end));
        self.placeholder_lines.push(PlaceholderLine { text, span, column: self.column(), is_consumed: false });
        self.pos = self.text.len() - rest.len();
        true
    }

    pub fn make_string_value(&self, text: Cow<'a, str>) -> Value<'a> {
        let text = match text {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.arena.alloc_str(&text),
        };
        if self.has_placeholders && placeholder::contains_placeholder(text) {
            Value::Unknown(text)
        } else {
            Value::Str(text)
        }
    }

    /// Runs `parse` one nesting level deeper.
    #[inline]
    pub fn parse_nested(&mut self, parse: impl FnOnce(&mut Self) -> ParseResult<Node<'a>>) -> ParseResult<Node<'a>> {
        self.depth += 1;
        self.record_depth(self.depth)?;
        let node = parse(self);
        self.depth -= 1;
        node
    }

    #[inline]
    pub fn record_depth(&mut self, depth: usize) -> ParseResult<()> {
        self.max_depth = self.max_depth.max(depth);
        if depth > limits::NESTING.max { Err(self.limit_error(limits::NESTING)) } else { Ok(()) }
    }

    pub fn limit_error(&self, limit: Limit) -> ParseError {
        ParseError { kind: ParseErrorKind::LimitExceeded(limit), span: self.make_span(self.pos, self.pos) }
    }

    pub fn tab_error_at(&self, position: usize) -> ParseError {
        ParseError { kind: ParseErrorKind::Tab, span: self.make_span(position, position + 1) }
    }

    /// Returns the offset of the first tab in the indentation of the line that contains `position`.
    pub fn find_indentation_tab(&self, position: usize) -> Option<usize> {
        let start = find_line_range(self.text, position).start;
        let spaces = self.text[start..].bytes().take_while(|&byte| byte == b' ').count();
        (self.byte_at(start + spaces) == b'\t').then_some(start + spaces)
    }

    #[cold]
    pub fn error_at(&self, position: usize, reason: &'static str) -> ParseError {
        let token_length = self.text.as_bytes()[position..].iter().take_while(|&&byte| !is_separator(byte)).count();
        ParseError { kind: ParseErrorKind::Syntax(reason), span: self.make_span(position, position + token_length) }
    }

    /// Returns an indentation error, or a tab error if the line's indentation contains a tab.
    #[cold]
    pub fn indentation_error_at(&self, position: usize, reason: &'static str) -> ParseError {
        self.find_indentation_tab(position)
            .map_or_else(|| self.error_at(position, reason), |tab| self.tab_error_at(tab))
    }
}

/// Returns whether `byte` is a blank, a line break or the end of input.
#[inline]
pub(super) fn is_separator(byte: u8) -> bool {
    byte <= b' '
}
