//! Block collections, whose structure is defined by indentation.

use super::flow::Properties;
use super::parser::{ParseResult, Parser};
use super::{Node, Value};
use crate::text::{Span, find_line_range};

/// The maximum distance in bytes from the start of a key to its colon.
pub(super) const MAX_KEY_LENGTH: usize = 1024;

impl<'a> Parser<'a> {
    /// Parses the next node within a collection that is indented by `parent_indent`.
    /// If `in_map` is true, the node may be a list at the same indentation as the map.
    pub(super) fn parse_block_node(&mut self, parent_indent: isize, in_map: bool) -> ParseResult<Node<'a>> {
        let empty_span = self.make_span(self.pos, self.pos);
        let mut properties = Properties::default();
        loop {
            self.skip_to_token()?;
            let column = self.column();
            let allows_same_indent = in_map && self.is_at_indicator(b'-') || matches!(self.peek(), b'|' | b'>');
            if self.is_at_end() || column < parent_indent || (column == parent_indent && !allows_same_indent) {
                let empty_node = self.build_empty_node(parent_indent, empty_span);
                return self.apply_properties(empty_node, properties);
            }
            let (start, can_start_collection) = (self.pos, self.key_allowed);
            if can_start_collection
                && !properties.is_some()
                && let Some(key) = self.try_parse_word_key()
            {
                return self.parse_nested(|parser| parser.parse_block_map(column, Some(key)));
            }
            let inline_properties = self.parse_properties()?;
            if inline_properties.is_some() {
                let placeholder_count = self.placeholder_lines.len();
                self.skip_to_token()?;
                if self.line_start > start || self.is_at_end() || self.placeholder_lines.len() > placeholder_count {
                    properties = self.merge_properties(properties, inline_properties)?;
                    continue;
                }
            }
            let node = match self.peek() {
                b'-' | b'?'
                    if self.is_at_indicator(self.peek()) && (!can_start_collection || inline_properties.is_some()) =>
                {
                    return Err(
                        self.error_at(self.pos, "block sequence entries are not allowed on the line of their key")
                    );
                }
                b'-' if self.is_at_indicator(b'-') => {
                    self.parse_nested(|parser| parser.parse_block_list(column, column == parent_indent))?
                }
                b'?' if self.is_at_indicator(b'?') => {
                    self.parse_nested(|parser| parser.parse_block_map(column, None))?
                }
                b'|' | b'>' => {
                    properties = self.merge_properties(properties, inline_properties)?;
                    self.parse_block_scalar(parent_indent)?
                }
                _ => {
                    let node = self.parse_inline_node(parent_indent, &properties, inline_properties)?;
                    if !self.is_at_colon() {
                        let node = self.merge_leading_placeholders(node, start);
                        return self.apply_properties(node, properties);
                    }
                    if !can_start_collection || !self.is_simple_key(start) {
                        return Err(self.misplaced_colon_error(start));
                    }
                    self.parse_nested(|parser| parser.parse_block_map(column, Some(node)))?
                }
            };
            return self.apply_properties(node, properties);
        }
    }

    fn parse_block_list(&mut self, indent: isize, is_indentless: bool) -> ParseResult<Node<'a>> {
        let (stack_start, start) = (self.stack.len(), self.make_span(self.pos, self.pos + 1));
        self.push_placeholder_children(isize::MAX, false);
        loop {
            self.placeholder_lines.clear();
            (self.pos, self.key_allowed) = (self.pos + 1, true);
            let item = self.parse_block_node(indent, false)?;
            self.stack.push(item);
            if !self.advance_in_collection(indent, false)? {
                break;
            }
            if !self.is_at_indicator(b'-') {
                if is_indentless {
                    break;
                }
                return Err(
                    self.indentation_error_at(self.pos, "expected `- `: the line has the indentation of a list item")
                );
            }
        }
        self.close_list(stack_start, start)
    }

    fn parse_block_map(&mut self, indent: isize, mut key: Option<Node<'a>>) -> ParseResult<Node<'a>> {
        let stack_start = self.stack.len();
        let start = key.map_or(self.make_span(self.pos, self.pos), |key| key.span);
        self.push_placeholder_children(isize::MAX, true);
        loop {
            self.placeholder_lines.clear();
            match key.take().or_else(|| self.try_parse_word_key()) {
                None if self.is_at_indicator(b'?') => {
                    let (key, value) = self.parse_explicit_entry(indent)?;
                    self.push_entry(key, value)?;
                }
                key => {
                    let key = key.map_or_else(|| self.parse_simple_key(indent), Ok)?;
                    (self.pos, self.key_allowed) = (self.pos + 1, false);
                    match self.try_parse_word_value(indent) {
                        Some(value) => self.push_entry(key, value)?,
                        None => self.parse_block_node(indent, true).and_then(|value| self.push_entry(key, value))?,
                    }
                }
            }
            if !self.advance_in_collection(indent, true)? {
                return self.close_map(stack_start, start);
            }
        }
    }

    /// Advances to the next token, and returns whether it belongs to the collection at `indent`.
    #[inline]
    fn advance_in_collection(&mut self, indent: isize, in_map: bool) -> ParseResult<bool> {
        self.check_node_limit()?;
        self.skip_to_token()?;
        if !self.placeholder_lines.is_empty() {
            self.push_placeholder_children(indent, in_map);
        }
        if self.is_at_end() || self.column() < indent {
            Ok(false)
        } else if !self.key_allowed {
            Err(self.error_at(self.pos, "unexpected text after a complete value; quote the entire value"))
        } else if self.column() > indent {
            Err(self.indentation_error_at(self.pos, "the indentation does not match any enclosing level"))
        } else {
            Ok(true)
        }
    }

    fn parse_simple_key(&mut self, indent: isize) -> ParseResult<Node<'a>> {
        let start = self.pos;
        if self.is_at_indicator(b'-') {
            return Err(self.indentation_error_at(start, "expected a key, found a list item"));
        }
        let inline_properties = self.parse_properties()?;
        let key = self.parse_inline_node(indent, &Properties::default(), inline_properties)?;
        if self.is_at_colon() && self.is_simple_key(start) {
            return Ok(key);
        }
        let line = &self.text[find_line_range(self.text, start)];
        Err(self.indentation_error_at(
            start,
            if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker)) {
                "unresolved merge conflict marker"
            } else if line.contains(":\u{A0}") {
                "expected a space after `:`, found a no-break space (U+00A0)"
            } else {
                "could not find expected `:`: the line has the indentation of a key"
            },
        ))
    }

    /// Parses `? key` and the optional `: value` below it.
    fn parse_explicit_entry(&mut self, indent: isize) -> ParseResult<(Node<'a>, Node<'a>)> {
        (self.pos, self.key_allowed) = (self.pos + 1, true);
        let key = self.parse_block_node(indent, true)?;
        self.skip_to_token()?;
        if self.column() != indent || !self.is_at_indicator(b':') {
            return Ok((key, Node::new(Value::Null, key.span)));
        }
        (self.pos, self.key_allowed) = (self.pos + 1, true);
        Ok((key, self.parse_block_node(indent, true)?))
    }

    #[inline]
    fn is_at_colon(&mut self) -> bool {
        if self.key_allowed {
            return false;
        }
        self.skip_blanks();
        self.is_at_indicator(b':')
    }

    /// Returns whether the token at `start` began on the current line and is short enough to be a key.
    #[inline]
    pub(super) fn is_simple_key(&self, start: usize) -> bool {
        start >= self.line_start && (self.pos - start <= MAX_KEY_LENGTH || self.has_placeholders)
    }

    #[cold]
    fn misplaced_colon_error(&self, start: usize) -> super::ParseError {
        if start >= self.line_start {
            return self.error_at(
                self.pos,
                "mapping values are not allowed in this context; quote a value that contains `: `",
            );
        }
        let indentation = self.text[self.line_start..].bytes().take_while(u8::is_ascii_whitespace).count();
        let reason = "mapping values are not allowed in this context: the key continues the previous value; check the indentation of both lines";
        self.indentation_error_at(self.line_start + indentation, reason)
    }

    /// Returns the node for an omitted value: null, or unknown if placeholder lines may supply the value.
    fn build_empty_node(&mut self, parent_indent: isize, empty_span: Span) -> Node<'a> {
        for placeholder in &mut self.placeholder_lines {
            placeholder.is_consumed |= placeholder.column > parent_indent;
        }
        match self.placeholder_lines.as_slice() {
            [] => Node::new(Value::Null, empty_span),
            [placeholder] => Node::new(Value::Unknown(placeholder.text), placeholder.span),
            [first, .., last] => {
                let text: String = self.placeholder_lines.iter().map(|placeholder| placeholder.text).collect();
                Node::new(self.make_string_value(text.into()), first.span.to(last.span))
            }
        }
    }

    /// Returns an unknown node if a placeholder line precedes the scalar at `start`, and otherwise `node`.
    #[inline]
    fn merge_leading_placeholders(&mut self, node: Node<'a>, start: usize) -> Node<'a> {
        match self.placeholder_lines.first() {
            Some(placeholder) if placeholder.span.start() < self.offset + start => {
                let unknown = Node::new(Value::Unknown(placeholder.text), placeholder.span.to(node.span));
                self.placeholder_lines.retain(|placeholder| placeholder.span.start() >= node.span.start());
                unknown
            }
            _ => node,
        }
    }

    /// Adds an unknown child to the collection at `indent` for each placeholder line that could extend it.
    /// A placeholder may expand to indented text, so it also applies to every deeper collection.
    fn push_placeholder_children(&mut self, indent: isize, in_map: bool) {
        for placeholder in self
            .placeholder_lines
            .iter_mut()
            .filter(|placeholder| placeholder.column <= indent || !placeholder.is_consumed)
        {
            placeholder.is_consumed = true;
            let child = Node::new(Value::Unknown(placeholder.text), placeholder.span);
            self.stack.push(if in_map {
                Node { key: placeholder.text, key_span: placeholder.span, ..child }
            } else {
                child
            });
        }
    }
}
