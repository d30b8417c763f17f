//! The state of the parser, and its token-level operations.

use super::scanner::{Scanner, Token, TokenKind};
use crate::limits;
use crate::text::Span;

/// The token at which the text stops being Go, or exceeds the nesting limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyntaxError(pub Span);

pub type ParseResult<T> = Result<T, SyntaxError>;

#[derive(Clone)]
pub struct Parser<'s> {
    source: &'s str,
    scanner: Scanner<'s>,
    pub token: Token,
    /// The text of `token`.
    pub text: &'s str,
    previous_end: usize,
    depth: usize,
    /// In the header of an `if`, `for` or `switch`, a `{` after a name starts the block and not a literal.
    pub is_in_header: bool,
}

impl<'s> Parser<'s> {
    pub fn new(source: &'s str, offset: usize) -> Self {
        let (scanner, token) = (Scanner::new(source, offset), Token { kind: TokenKind::End, span: Span::at(offset) });
        let mut parser = Self { source, scanner, token, text: "", previous_end: 0, depth: 0, is_in_header: false };
        parser.advance();
        parser
    }

    /// Moves to the next token, and returns the span of the current one.
    pub fn advance(&mut self) -> Span {
        let span = self.token.span;
        self.previous_end = span.end();
        self.token = self.scanner.scan_token();
        self.text = &self.source[self.token.span.range()];
        span
    }

    /// Returns a copy of the parser at the next token.
    pub fn peek(&self) -> Self {
        let mut parser = self.clone();
        parser.advance();
        parser
    }

    pub fn accept(&mut self, text: &str) -> bool {
        let is_match = self.text == text;
        if is_match {
            self.advance();
        }
        is_match
    }

    pub fn accept_kind(&mut self, kind: TokenKind) -> Option<Span> {
        (self.token.kind == kind).then(|| self.advance())
    }

    pub fn expect(&mut self, text: &str) -> ParseResult<()> {
        if self.accept(text) { Ok(()) } else { self.fail() }
    }

    pub fn expect_kind(&mut self, kind: TokenKind) -> ParseResult<Span> {
        self.accept_kind(kind).ok_or(SyntaxError(self.token.span))
    }

    pub fn is_at_statement_end(&self) -> bool {
        matches!(self.token.kind, TokenKind::Semicolon | TokenKind::End) || matches!(self.text, ")" | "}")
    }

    pub fn expect_statement_end(&mut self) -> ParseResult<()> {
        if !self.is_at_statement_end() {
            return self.fail();
        }
        while self.accept_kind(TokenKind::Semicolon).is_some() {}
        Ok(())
    }

    pub fn fail<T>(&self) -> ParseResult<T> {
        Err(SyntaxError(self.token.span))
    }

    /// Returns the span from `first` to the last consumed token.
    pub fn span_from(&self, first: Span) -> Span {
        Span::new(first.start(), self.previous_end)
    }

    /// Counts one level of the tree until the enclosing [`Self::parse_nested`] returns.
    pub fn increase_depth(&mut self) -> ParseResult<()> {
        self.depth += 1;
        if self.depth > limits::NESTING.max { self.fail() } else { Ok(()) }
    }

    pub fn parse_nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> ParseResult<T>) -> ParseResult<T> {
        let (depth, is_in_header) = (self.depth, self.is_in_header);
        self.increase_depth()?;
        let result = parse(self);
        (self.depth, self.is_in_header) = (depth, is_in_header);
        result
    }

    /// Parses what is enclosed in brackets, where a `{` always starts a literal.
    pub fn parse_enclosed<T>(&mut self, parse: impl FnOnce(&mut Self) -> ParseResult<T>) -> ParseResult<T> {
        self.parse_nested(|parser| {
            parser.is_in_header = false;
            parse(parser)
        })
    }

    /// Parses comma-separated items up to and including `closer`.
    pub fn parse_items<T>(
        &mut self,
        closer: &str,
        mut parse_item: impl FnMut(&mut Self) -> ParseResult<T>,
    ) -> ParseResult<Vec<T>> {
        self.parse_enclosed(|parser| {
            let mut items = Vec::new();
            while !parser.accept(closer) {
                items.push(parse_item(parser)?);
                if parser.text != closer {
                    parser.expect(",")?;
                }
            }
            Ok(items)
        })
    }

    pub fn parse_names(&mut self) -> ParseResult<Vec<Span>> {
        let mut names = vec![self.expect_kind(TokenKind::Word)?];
        while self.accept(",") {
            names.push(self.expect_kind(TokenKind::Word)?);
        }
        Ok(names)
    }

    /// Skips the block that starts at the current token, and returns its span.
    pub fn skip_block(&mut self) -> ParseResult<Span> {
        let end = (self.text == "{").then(|| self.scanner.skip_block()).flatten();
        self.token.span = Span::new(self.token.span.start(), end.ok_or(SyntaxError(self.token.span))?);
        Ok(self.advance())
    }

    /// Skips the square brackets that start at the current token.
    pub fn skip_brackets(&mut self) -> ParseResult<()> {
        let mut depth = 0;
        loop {
            match self.text {
                "[" => depth += 1,
                "]" => depth -= 1,
                "" => return self.fail(),
                _ => {}
            }
            self.advance();
            if depth == 0 {
                return Ok(());
            }
        }
    }
}
