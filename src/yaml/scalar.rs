//! The three scalar styles: plain, quoted, and block (`|` or `>`).

use std::borrow::Cow;
use std::iter::repeat_n;

use super::parser::{ParseResult, Parser, is_separator};
use super::{Node, ParseError, ParseErrorKind};
use crate::text::placeholder;

/// A lookup table of the bytes that can end a plain scalar, in block or flow context.
pub(super) const PLAIN_SCALAR_DELIMITERS: [bool; 256] = {
    let (mut table, bytes, mut index) = ([false; 256], b" \t\r\n:,?[]{}", 0);
    while index < bytes.len() {
        table[bytes[index] as usize] = true;
        index += 1;
    }
    table
};

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn is_at_plain_scalar(&self) -> bool {
        let has_adjacent_text = || !is_separator(self.byte_at(self.pos + 1));
        match self.peek() {
            b'-' => has_adjacent_text(),
            b'?' | b':' => !self.in_flow && has_adjacent_text(),
            b',' | b'[' | b']' | b'{' | b'}' | b'#' | b'&' | b'*' | b'!' | b'|' | b'>' | b'%' | b'@' | b'`' => false,
            other => !is_separator(other),
        }
    }

    /// Parses a plain scalar, which continues on each following line that is indented by more than `indent`.
    #[inline]
    pub(super) fn parse_plain_scalar(&mut self, indent: isize) -> ParseResult<Node<'a>> {
        let start = self.pos;
        let mut end = self.scan_plain_line();
        let mut text = Cow::Borrowed(&self.text[start..end]);
        while self.is_at_line_break() {
            let break_count = self.skip_folded_breaks(indent)?;
            self.key_allowed = !self.in_flow;
            if (!self.in_flow && self.column() <= indent) || self.peek() == b'#' || self.is_at_end() {
                break;
            }
            let line_start = self.pos;
            let is_placeholder_line = self.has_placeholders && !self.in_flow && self.skip_placeholder_line();
            let line_end = if is_placeholder_line { self.pos } else { self.scan_plain_line() };
            if line_end == line_start {
                break;
            }
            self.report_folded_item(line_start);
            fold_line_breaks(text.to_mut(), break_count);
            text.to_mut().push_str(&self.text[line_start..line_end]);
            (end, self.key_allowed) = (line_end, false);
        }
        Ok(Node::new(self.make_string_value(text), self.make_span(start, end)))
    }

    /// Advances past the current line of a plain scalar and its trailing blanks. Returns the end offset of the text.
    #[inline]
    fn scan_plain_line(&mut self) -> usize {
        let mut end = self.pos;
        loop {
            let word_start = self.pos;
            self.skip_while(|byte| !PLAIN_SCALAR_DELIMITERS[usize::from(byte)]);
            if self.pos > word_start {
                end = self.pos;
            }
            match self.peek() {
                b' ' | b'\t' => {
                    self.skip_blanks();
                    if self.peek() == b'#' {
                        return end;
                    }
                }
                0 | b'\n' | b'\r' => return end,
                b':' if self.is_at_indicator(b':') => return end,
                indicator if indicator != b':' && self.in_flow => return end,
                _ => (self.pos, end) = (self.pos + 1, self.pos + 1),
            }
        }
    }

    /// Advances to the next non-blank text and returns the number of line breaks. A tab within `indent` is an error.
    #[inline]
    fn skip_folded_breaks(&mut self, indent: isize) -> ParseResult<usize> {
        let mut break_count = 0;
        while self.is_at_line_break() {
            self.skip_line_break();
            break_count += 1;
            self.skip_while(|byte| byte == b' ');
            if self.peek() == b'\t' {
                if self.column() <= indent {
                    return Err(self.tab_error_at(self.pos));
                }
                self.skip_blanks();
            }
        }
        Ok(break_count)
    }

    #[cold]
    fn report_folded_item(&mut self, line_start: usize) {
        if !self.in_flow
            && self.text[line_start..].starts_with("- ")
            && self.peek() != b':'
            && let Some(tab) = self.find_indentation_tab(line_start)
        {
            self.errors.push(ParseError { kind: ParseErrorKind::FoldingTab, ..self.tab_error_at(tab) });
        }
    }

    pub(super) fn parse_quoted_scalar(&mut self) -> ParseResult<Node<'a>> {
        let (start, quote) = (self.pos, self.peek());
        let mut text = Cow::Borrowed("");
        self.pos += 1;
        loop {
            let segment_start = self.pos;
            self.skip_while(|byte| {
                byte != quote && byte != b'\n' && byte != b'\r' && (byte != b'\\' || quote == b'\'')
            });
            let segment = &self.text[segment_start..self.pos];
            text += if self.is_at_line_break() { segment.trim_end_matches([' ', '\t']) } else { segment };
            match self.peek() {
                b'\'' if self.byte_at(self.pos + 1) == b'\'' => {
                    text += "'";
                    self.pos += 2;
                }
                b'\'' | b'"' => break,
                b'\\' => self.parse_escape(text.to_mut())?,
                _ => fold_line_breaks(text.to_mut(), self.skip_folded_breaks(-1)?),
            }
            if self.is_at_end() {
                return Err(self.error_at(start, "unterminated quoted string"));
            }
        }
        self.pos += 1;
        Ok(Node::new(self.make_string_value(text), self.make_span(start, self.pos)))
    }

    fn parse_escape(&mut self, text: &mut String) -> ParseResult<()> {
        const ESCAPE_CODES: &[u8] = b"0abt\tnvfre \"'\\N_LP";
        const ESCAPE_VALUES: &str = "\0\x07\x08\t\t\n\x0B\x0C\r\x1B \"'\\\u{85}\u{A0}\u{2028}\u{2029}";
        let start = self.pos;
        self.pos += 1;
        if self.is_at_line_break() {
            text.extend(repeat_n('\n', self.skip_folded_breaks(-1)? - 1));
            return Ok(());
        }
        if self.has_placeholders && self.text[self.pos..].starts_with(placeholder::OPEN) {
            return Ok(());
        }
        let code = self.peek();
        self.pos += usize::from(code.is_ascii() && code != 0);
        let character = match code {
            b'/' if self.is_json => Some('/'),
            b'u' if self.is_json => Some(self.parse_json_unicode_escape()),
            b'x' => self.parse_hex(2).and_then(char::from_u32),
            b'u' => self.parse_hex(4).and_then(char::from_u32),
            b'U' => self.parse_hex(8).and_then(char::from_u32),
            _ => ESCAPE_CODES
                .iter()
                .position(|&candidate| candidate == code)
                .and_then(|index| ESCAPE_VALUES.chars().nth(index)),
        };
        let reason = "invalid escape sequence; escape the backslash, or use single quotes";
        text.push(character.ok_or_else(|| self.error_at(start, reason))?);
        Ok(())
    }

    fn parse_hex(&mut self, digit_count: usize) -> Option<u32> {
        let text = self
            .text
            .get(self.pos..self.pos + digit_count)
            .filter(|text| text.bytes().all(|b| b.is_ascii_hexdigit()))?;
        self.pos += digit_count;
        u32::from_str_radix(text, 16).ok()
    }

    /// Parses a JSON `\u` escape. A character above U+FFFF is a surrogate pair of two escapes.
    fn parse_json_unicode_escape(&mut self) -> char {
        let mut units = vec![self.parse_hex(4).unwrap_or_default() as u16];
        if (0xD800..0xDC00).contains(&units[0]) && self.text[self.pos..].starts_with("\\u") {
            self.pos += 2;
            units.extend(self.parse_hex(4).map(|unit| unit as u16));
        }
        char::decode_utf16(units).flatten().next().unwrap_or(char::REPLACEMENT_CHARACTER)
    }

    pub(super) fn parse_block_scalar(&mut self, parent_indent: isize) -> ParseResult<Node<'a>> {
        let (start, is_folded) = (self.pos, self.peek() == b'>');
        self.placeholder_lines.clear();
        let (chomping, increment) = self.parse_block_header();
        let mut end = self.pos;
        let mut indent = increment.map(|increment| parent_indent.max(0) + increment);
        let mut text = String::new();
        let (mut previous_is_text, mut max_blank_indent) = (None, 0);
        let mut break_count = 0;
        self.skip_block_header_line()?;
        loop {
            let max_indent = indent.map_or(usize::MAX, |indent| indent as usize);
            self.pos += self.text[self.pos..].bytes().take(max_indent).take_while(|&byte| byte == b' ').count();
            let is_underindented = indent.is_none_or(|indent| self.column() < indent);
            if is_underindented && self.peek() == b'\t' {
                return Err(self.tab_error_at(self.pos));
            }
            if self.is_at_line_break() {
                max_blank_indent = max_blank_indent.max(self.column());
                break_count += 1;
                self.skip_line_break();
                continue;
            }
            let line_start = self.pos;
            let min_indent = indent.unwrap_or(max_blank_indent.max(parent_indent + 1).max(1));
            if self.column() >= min_indent && self.peek() != 0 {
                indent.get_or_insert(self.column());
                self.placeholder_lines.clear();
            } else if !(self.has_placeholders && self.skip_placeholder_line()) {
                break;
            }
            self.skip_to_line_break();
            let is_text = !matches!(self.byte_at(line_start), b' ' | b'\t');
            match previous_is_text.replace(is_text) {
                Some(true) if is_folded && is_text => fold_line_breaks(&mut text, break_count),
                _ => text.extend(repeat_n('\n', break_count)),
            }
            text.push_str(&self.text[line_start..self.pos]);
            (end, break_count) = (self.pos, usize::from(self.is_at_line_break()));
            if self.is_at_line_break() {
                self.skip_line_break();
            }
        }
        let trailing_breaks = match chomping {
            Some(b'+') => break_count,
            None if previous_is_text.is_some() => break_count.min(1),
            _ => 0,
        };
        text.extend(repeat_n('\n', trailing_breaks));
        self.key_allowed = true;
        Ok(Node::new(self.make_string_value(text.into()), self.make_span(start, end)))
    }

    /// Parses the chomping indicator (`+` or `-`) and the indentation digit after `|` or `>`, in either order.
    fn parse_block_header(&mut self) -> (Option<u8>, Option<isize>) {
        let (mut chomping, mut increment) = (None, None);
        loop {
            self.pos += 1;
            match self.peek() {
                indicator @ (b'+' | b'-') if chomping.is_none() => chomping = Some(indicator),
                digit @ b'1'..=b'9' if increment.is_none() => increment = Some(isize::from(digit - b'0')),
                _ => return (chomping, increment),
            }
        }
    }

    fn skip_block_header_line(&mut self) -> ParseResult<()> {
        self.skip_blanks();
        match self.peek() {
            b'#' => self.skip_comment(),
            0 | b'\n' | b'\r' => {}
            _ => {
                return Err(self.error_at(
                    self.pos,
                    "expected a line break after the block scalar indicator; quote a value that starts with `|` or `>`",
                ));
            }
        }
        if self.is_at_line_break() {
            self.skip_line_break();
        }
        Ok(())
    }
}

/// Appends folded line breaks to `text`: a single break becomes a space, and N breaks become N - 1 newlines.
fn fold_line_breaks(text: &mut String, break_count: usize) {
    match break_count {
        0 => {}
        1 => text.push(' '),
        _ => text.extend(repeat_n('\n', break_count - 1)),
    }
}
