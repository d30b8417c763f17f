//! Flow collections, aliases, anchors and tags: the syntax that does not depend on indentation.

use super::parser::{Anchor, ParseResult, Parser, is_separator};
use super::{Node, Value, resolve};
use crate::limits;

/// A node's optional anchor and optional tag.
#[derive(Clone, Copy, Default)]
pub(super) struct Properties<'a> {
    anchor: Option<AnchorStart<'a>>,
    tag: Option<&'a str>,
}

/// The parser's counters at the start of an anchored node, used to compute its size and height.
#[derive(Clone, Copy)]
struct AnchorStart<'a> {
    name: &'a str,
    aliased_bytes: usize,
    max_depth: usize,
}

impl Properties<'_> {
    #[inline]
    pub fn is_some(&self) -> bool {
        self.anchor.is_some() || self.tag.is_some()
    }
}

impl<'a> Parser<'a> {
    /// Parses the anchor and the tag that follow on the current line.
    #[inline]
    pub(super) fn parse_properties(&mut self) -> ParseResult<Properties<'a>> {
        let mut properties = Properties::default();
        loop {
            match self.peek() {
                b'&' if properties.anchor.is_none() => {
                    let (name, max_depth) =
                        (self.parse_anchor_name()?, std::mem::replace(&mut self.max_depth, self.depth));
                    properties.anchor = Some(AnchorStart { name, aliased_bytes: self.aliased_bytes, max_depth });
                }
                b'!' if properties.tag.is_none() => properties.tag = Some(self.parse_tag()?),
                _ => return Ok(properties),
            }
            self.key_allowed = false;
            self.skip_blanks();
        }
    }

    /// Merges the properties of one node that are split across two lines.
    pub(super) fn merge_properties(
        &self,
        outer_properties: Properties<'a>,
        inline_properties: Properties<'a>,
    ) -> ParseResult<Properties<'a>> {
        if outer_properties.anchor.and(inline_properties.anchor).is_some()
            || outer_properties.tag.and(inline_properties.tag).is_some()
        {
            return Err(self.error_at(self.pos, "a node may have only one anchor and one tag"));
        }
        Ok(Properties {
            anchor: outer_properties.anchor.or(inline_properties.anchor),
            tag: outer_properties.tag.or(inline_properties.tag),
        })
    }

    fn parse_anchor_name(&mut self) -> ParseResult<&'a str> {
        let start = self.pos;
        self.pos += 1;
        self.skip_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-');
        if self.pos == start + 1 || !(is_separator(self.peek()) || b"?:,]}%@`".contains(&self.peek())) {
            let reason = "invalid alias or anchor name: expected letters, digits, `-` or `_`; quote a value that starts with `*` or `&`";
            return Err(self.error_at(start, reason));
        }
        Ok(&self.text[start + 1..self.pos])
    }

    fn parse_tag(&mut self) -> ParseResult<&'a str> {
        let start = self.pos;
        self.skip_while(|byte| byte.is_ascii_alphanumeric() || b"-_;/?:@&=+$,.!~*'()[]%<>".contains(&byte));
        let tag = &self.text[start..self.pos];
        let handle = tag[1..].split_once('!').map(|(handle, _)| handle);
        let is_undeclared =
            handle.is_some_and(|name| !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric()));
        let has_invalid_bracket = tag.contains(['<', '>']) && !(tag.starts_with("!<") && tag.ends_with('>'));
        if !is_separator(self.peek()) || has_invalid_bracket || is_undeclared || tag == "!!" {
            return Err(self.error_at(start, "invalid tag; quote a value that starts with `!`"));
        }
        Ok(tag)
    }

    /// Applies the tag to `node`, and registers `node` under its anchor.
    #[inline]
    pub(super) fn apply_properties(&mut self, mut node: Node<'a>, properties: Properties<'a>) -> ParseResult<Node<'a>> {
        if let Some(tag) = properties.tag {
            let start = node.span.start() - self.offset;
            node.value =
                resolve::resolve_tagged(tag, node.value, self.arena).map_err(|reason| self.error_at(start, reason))?;
        }
        if let Some(anchor) = properties.anchor {
            let size = node.span.len() + self.aliased_bytes - anchor.aliased_bytes;
            self.anchors.insert(anchor.name, Anchor { node, size, height: self.max_depth - self.depth });
            self.max_depth = self.max_depth.max(anchor.max_depth);
        }
        Ok(node)
    }

    /// Parses an alias. It shares the anchor's nodes, but traversals visit every use, so each counts toward the limits.
    fn parse_alias(&mut self) -> ParseResult<Node<'a>> {
        let start = self.pos;
        let name = self.parse_anchor_name()?;
        let Some(&Anchor { node, size, height }) = self.anchors.get(name) else {
            return Err(self.error_at(start, "unknown anchor: an alias must follow its anchor in the same document"));
        };
        self.aliased_bytes += size;
        if self.aliased_bytes > (self.text.len() * limits::ALIAS_EXPANSION.max).min(limits::ALIAS_BYTES) {
            return Err(self.limit_error(limits::ALIAS_EXPANSION));
        }
        self.record_depth(self.depth + height)?;
        Ok(Node::new(node.value, self.make_span(start, self.pos)))
    }

    /// Parses a scalar, an alias or a flow collection. `outer_properties` come from an earlier line and are
    /// applied by the caller.
    #[inline]
    pub(super) fn parse_inline_node(
        &mut self,
        indent: isize,
        outer_properties: &Properties,
        inline_properties: Properties<'a>,
    ) -> ParseResult<Node<'a>> {
        self.key_allowed = false;
        let node = match self.peek() {
            b'[' | b'{' => self.parse_nested(|parser| parser.parse_flow_collection(indent))?,
            b'"' | b'\'' => self.parse_quoted_scalar()?,
            b'*' if !inline_properties.is_some() => self.parse_alias()?,
            _ if self.is_at_plain_scalar() => {
                let mut node = self.parse_plain_scalar(indent)?;
                if let (Value::Str(text), None) =
                    (node.value, inline_properties.tag.or(outer_properties.tag.filter(|_| self.peek() != b':')))
                {
                    let start = node.span.start() - self.offset;
                    node.value = resolve::resolve_plain(text).map_err(|reason| self.error_at(start, reason))?;
                }
                node
            }
            _ if inline_properties.is_some() => Node::new(Value::Null, self.make_span(self.pos, self.pos)),
            b'%' | b'@' | b'`' => {
                return Err(self.error_at(self.pos, "found character that cannot start any token; quote the value"));
            }
            _ => {
                return Err(self.error_at(self.pos, "expected a value; quote a string that starts with this character"));
            }
        };
        self.apply_properties(node, inline_properties)
    }

    pub(super) fn parse_flow_node(&mut self, indent: isize) -> ParseResult<Node<'a>> {
        self.skip_to_token()?;
        let properties = self.parse_properties()?;
        self.skip_to_token()?;
        self.parse_inline_node(indent, &Properties::default(), properties)
    }

    fn parse_flow_collection(&mut self, indent: isize) -> ParseResult<Node<'a>> {
        let (start, stack_start) = (self.pos, self.stack.len());
        let closing_bracket = if self.peek() == b'[' { b']' } else { b'}' };
        let was_in_flow = std::mem::replace(&mut self.in_flow, true);
        self.pos += 1;
        loop {
            self.skip_to_token()?;
            if self.peek() != closing_bracket && !self.is_at_end() {
                self.check_node_limit()?;
                self.parse_flow_child(indent, closing_bracket)?;
                self.skip_to_token()?;
            }
            match self.peek() {
                b',' => self.pos += 1,
                next if next == closing_bracket => break,
                _ if self.is_at_end() => return Err(self.error_at(start, "unclosed bracket")),
                _ => {
                    return Err(self.error_at(
                        self.pos,
                        "expected `,` or a closing bracket; quote values that contain `?`, `:` or brackets",
                    ));
                }
            }
        }
        (self.pos, self.in_flow) = (self.pos + 1, was_in_flow);
        let span = self.make_span(start, self.pos);
        if closing_bracket == b']' { self.close_list(stack_start, span) } else { self.close_map(stack_start, span) }
    }

    fn parse_flow_child(&mut self, indent: isize, closing_bracket: u8) -> ParseResult<()> {
        let is_explicit = self.peek() == b'?';
        self.pos += usize::from(is_explicit);
        let start = self.pos;
        let key = self.parse_flow_node(indent)?;
        self.skip_to_token()?;
        let has_value = self.peek() == b':' && (is_explicit || self.is_json || self.is_simple_key(start));
        if closing_bracket == b']' && !has_value && !is_explicit {
            self.stack.push(key);
            return Ok(());
        }
        let mut value = Node::new(Value::Null, key.span);
        if has_value {
            self.pos += 1;
            self.skip_to_token()?;
            if self.peek() != b',' && self.peek() != closing_bracket {
                value = self.parse_flow_node(indent)?;
            }
        }
        self.push_entry(key, value)?;
        if closing_bracket == b']' {
            let pair = self.close_map(self.stack.len() - 1, key.span)?;
            self.stack.push(pair);
        }
        Ok(())
    }
}
