//! Fast paths for `key: value` where each is a single-word plain scalar, as on most lines of a manifest.
//!
//! Each returns the same node as the general parser, or returns `None` without advancing.

use super::block::MAX_KEY_LENGTH;
use super::parser::{Parser, is_separator};
use super::scalar::PLAIN_SCALAR_DELIMITERS;
use super::{Node, Value, resolve};
use crate::text::placeholder;

impl<'a> Parser<'a> {
    /// Parses a string key that is directly followed by a colon. Stops at the colon.
    #[inline(always)]
    pub(super) fn try_parse_word_key(&mut self) -> Option<Node<'a>> {
        let (start, end) = (self.pos, self.find_word_end(self.pos));
        let is_key = self.byte_at(end) == b':' && is_separator(self.byte_at(end + 1)) && end - start <= MAX_KEY_LENGTH;
        let key = self.try_parse_word(start, end).filter(|key| is_key && matches!(key.value, Value::Str(_)))?;
        (self.pos, self.key_allowed) = (end, false);
        Some(key)
    }

    /// Parses a single-word value that ends its line and has no continuation line. Stops at the next line's text.
    #[inline(always)]
    pub(super) fn try_parse_word_value(&mut self, indent: isize) -> Option<Node<'a>> {
        let (start, end) = (self.pos + 1, self.find_word_end(self.pos + 1));
        if self.peek() != b' ' || self.byte_at(end) != b'\n' {
            return None;
        }
        let next_indent = self.text.as_bytes()[end + 1..].iter().take_while(|&&byte| byte == b' ').count();
        let is_complete = next_indent as isize <= indent && !is_separator(self.byte_at(end + 1 + next_indent));
        let value = self.try_parse_word(start, end).filter(|_| is_complete)?;
        (self.pos, self.line_start, self.key_allowed) = (end + 1 + next_indent, end + 1, true);
        Some(value)
    }

    #[inline(always)]
    fn find_word_end(&self, start: usize) -> usize {
        let rest = self.text.as_bytes().get(start..).unwrap_or_default();
        start + rest.iter().take_while(|&&byte| !PLAIN_SCALAR_DELIMITERS[usize::from(byte)]).count()
    }

    #[inline(always)]
    fn try_parse_word(&self, start: usize, end: usize) -> Option<Node<'a>> {
        let text = self.text.get(start..end).filter(|_| self.byte_at(start).is_ascii_alphanumeric())?;
        let value = if self.has_placeholders && placeholder::contains_placeholder(text) {
            None
        } else {
            resolve::resolve_plain(text).ok()
        };
        Some(Node::new(value?, self.make_span(start, end)))
    }
}
