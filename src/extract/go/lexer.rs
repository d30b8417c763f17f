//! The tokens of a Go file with matched brackets, in which the expressions around a string can be searched.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::syntax::Scanner;
pub use super::syntax::TokenKind;
use crate::extract::escape;
use crate::text::Span;

/// The maximum number of enclosing brackets that are inspected for a token.
const MAX_BRACKET_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug)]
struct Token {
    kind: TokenKind,
    span: Span,
    starts_line: bool,
    /// The index of the innermost enclosing opening bracket.
    enclosing_bracket: Option<u32>,
    /// The index of the matching bracket, or the token's own index if there is none.
    matching_bracket: u32,
}

/// Tokens are addressed by index. An out-of-range index yields an empty result.
pub struct TokenStream<'c> {
    pub source: &'c str,
    tokens: Vec<Token>,
    word_index: OnceCell<FxHashMap<&'c str, Vec<usize>>>,
}

impl<'c> TokenStream<'c> {
    pub fn new(source: &'c str) -> Self {
        let (mut tokens, mut open_brackets) = (Vec::<Token>::with_capacity(source.len() / 5), Vec::new());
        let (mut scanner, mut previous_end) = (Scanner::new(source, 0), 0);
        while let token = scanner.scan_token()
            && let Some(&first_byte) = source.as_bytes().get(token.span.start())
        {
            let (kind, span) = (token.kind, token.span);
            if kind == TokenKind::Semicolon && first_byte != b';' {
                continue;
            }
            let starts_line = tokens.is_empty() || source.as_bytes()[previous_end..span.start()].contains(&b'\n');
            let index = tokens.len() as u32;
            let opener = if matches!(first_byte, b')' | b']' | b'}') { open_brackets.pop() } else { None };
            if let Some(opener) = opener {
                tokens[opener as usize].matching_bracket = index;
            }
            tokens.push(Token {
                kind,
                span,
                starts_line,
                enclosing_bracket: open_brackets.last().copied(),
                matching_bracket: opener.unwrap_or(index),
            });
            open_brackets.extend(matches!(first_byte, b'(' | b'[' | b'{').then_some(index));
            previous_end = span.end();
        }
        Self { source, tokens, word_index: OnceCell::new() }
    }

    pub fn indexes(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    pub fn text(&self, index: usize) -> &'c str {
        &self.source[self.span(index).range()]
    }

    /// Returns the text of the token `count` positions before `index`.
    pub fn text_before(&self, index: usize, count: usize) -> &'c str {
        self.text(index.wrapping_sub(count))
    }

    pub fn span(&self, index: usize) -> Span {
        self.tokens.get(index).map_or(Span::NONE, |token| token.span)
    }

    pub fn has_kind(&self, index: usize, kind: TokenKind) -> bool {
        self.tokens.get(index).is_some_and(|token| token.kind == kind)
    }

    pub fn starts_line(&self, index: usize) -> bool {
        self.tokens.get(index).is_none_or(|token| token.starts_line)
    }

    pub fn enclosing_bracket(&self, index: usize) -> Option<usize> {
        Some(self.tokens.get(index)?.enclosing_bracket? as usize)
    }

    /// Returns the opening brackets that enclose the token at `index`, innermost first.
    pub fn enclosing_brackets(&self, index: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(self.enclosing_bracket(index), |&index| self.enclosing_bracket(index))
            .take(MAX_BRACKET_DEPTH)
    }

    pub fn matching_bracket(&self, index: usize) -> usize {
        self.tokens.get(index).map_or(index, |token| token.matching_bracket as usize)
    }

    /// Returns the token after `index`, or after the matching bracket if `index` is an opening bracket.
    pub fn next_sibling(&self, index: usize) -> usize {
        self.matching_bracket(index).max(index) + 1
    }

    /// Returns the token indexes of `word` in ascending order.
    pub fn find_occurrences(&self, word: &str) -> &[usize] {
        let word_index = self.word_index.get_or_init(|| {
            let mut word_index: FxHashMap<_, Vec<_>> = FxHashMap::default();
            self.indexes()
                .filter(|&index| self.has_kind(index, TokenKind::Word))
                .for_each(|index| word_index.entry(self.text(index)).or_default().push(index));
            word_index
        });
        word_index.get(word).map_or(&[], Vec::as_slice)
    }

    /// Returns the tokens of `range` that are not nested in brackets within `range`.
    pub fn iter_top_level(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&index| Some(self.next_sibling(index)))
            .take_while(move |&index| index < range.end)
    }

    /// Splits `range` at its top-level commas.
    pub fn split_at_commas(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut start = range.start;
        let ends = self.iter_top_level(range.clone()).filter(|&index| self.text(index) == ",").chain([range.end]);
        ends.map(move |end| std::mem::replace(&mut start, end + 1)..end).filter(|item| !item.is_empty())
    }

    /// Returns the arguments, parameters or elements inside the bracket at `open`.
    pub fn iter_items(&self, open: usize) -> impl Iterator<Item = Range<usize>> {
        self.split_at_commas(open + 1..self.matching_bracket(open))
    }

    /// Returns the value of the string literal at `index`.
    pub fn decode_bytes(&self, index: usize) -> Option<Vec<u8>> {
        let content = &self.source[self.content_range(index)?];
        if self.is_raw(index) {
            Some(content.replace('\r', "").into_bytes())
        } else {
            escape::decode_go_string(content)
        }
    }

    pub fn decode_string(&self, index: usize) -> Option<String> {
        String::from_utf8(self.decode_bytes(index)?).ok()
    }

    /// Returns the byte range between the quotes of the string literal at `index`.
    pub fn content_range(&self, index: usize) -> Option<Range<usize>> {
        self.has_kind(index, TokenKind::String).then(|| self.span(index).start() + 1..self.span(index).end() - 1)
    }

    pub fn is_raw(&self, index: usize) -> bool {
        self.text(index).starts_with('`')
    }
}
