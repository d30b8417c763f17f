//! Splits Go source into tokens, and inserts the semicolons that line ends imply.

use memchr::{memchr, memchr3, memmem};

use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word,
    /// A number or a rune.
    Number,
    String,
    Punctuation,
    /// A `;` or a line end that implies one.
    Semicolon,
    /// An unterminated literal or comment.
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

#[derive(Clone)]
pub struct Scanner<'s> {
    bytes: &'s [u8],
    offset: usize,
    /// A line end after the previous token ends the statement.
    may_end_statement: bool,
}

impl<'s> Scanner<'s> {
    pub fn new(text: &'s str, offset: usize) -> Self {
        Self { bytes: text.as_bytes(), offset, may_end_statement: false }
    }

    pub fn scan_token(&mut self) -> Token {
        loop {
            let rest = &self.bytes[self.offset..];
            let (kind, length) = match rest {
                [] => (TokenKind::End, 0),
                [b'\n', ..] if self.may_end_statement => (TokenKind::Semicolon, 1),
                [b' ' | b'\t' | b'\r' | b'\n', ..] => {
                    self.offset += 1;
                    continue;
                }
                [b'/', b'/' | b'*', ..] => match measure_comment(rest) {
                    None => (TokenKind::Invalid, rest.len()),
                    Some(length) if self.may_end_statement && rest[1] == b'*' && rest[..length].contains(&b'\n') => {
                        (TokenKind::Semicolon, length)
                    }
                    Some(length) => {
                        self.offset += length;
                        continue;
                    }
                },
                [b';', ..] => (TokenKind::Semicolon, 1),
                [quote @ (b'"' | b'`' | b'\''), ..] => match measure_quoted(rest) {
                    Some(length) => (if *quote == b'\'' { TokenKind::Number } else { TokenKind::String }, length),
                    None => (TokenKind::Invalid, rest.len()),
                },
                [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, measure_number(rest)),
                [first, ..] if is_word_byte(*first) => {
                    (TokenKind::Word, rest.iter().take_while(|&&byte| is_word_byte(byte)).count())
                }
                _ => (TokenKind::Punctuation, measure_punctuation(rest)),
            };

            self.may_end_statement = match kind {
                TokenKind::Punctuation => matches!(&rest[..length], b")" | b"]" | b"}" | b"++" | b"--"),
                TokenKind::Word => !is_continuing_keyword(&rest[..length]),
                _ => kind != TokenKind::Semicolon,
            };
            self.offset += length;
            return Token { kind, span: Span::new(self.offset - length, self.offset) };
        }
    }

    /// Advances past the `}` that closes the `{` just scanned, and returns the new offset.
    pub fn skip_block(&mut self) -> Option<usize> {
        let mut depth = 1_usize;
        while depth > 0 {
            self.offset += self.bytes[self.offset..].iter().position(|&byte| IS_DELIMITER[usize::from(byte)])?;
            let rest = &self.bytes[self.offset..];
            depth = depth + usize::from(rest[0] == b'{') - usize::from(rest[0] == b'}');
            self.offset += match rest {
                [b'/', b'/' | b'*', ..] => measure_comment(rest)?,
                [b'"' | b'`' | b'\'', ..] => measure_quoted(rest)?,
                _ => 1,
            };
        }
        self.may_end_statement = true;
        Some(self.offset)
    }
}

/// The bytes that [`Scanner::skip_block`] stops at.
static IS_DELIMITER: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < table.len() {
        table[byte] = matches!(byte as u8, b'{' | b'}' | b'/' | b'"' | b'`' | b'\'');
        byte += 1;
    }
    table
};

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Returns whether `word` is a keyword that may end a line within a statement.
fn is_continuing_keyword(word: &[u8]) -> bool {
    matches!(
        word,
        b"case"
            | b"const"
            | b"defer"
            | b"else"
            | b"for"
            | b"go"
            | b"if"
            | b"import"
            | b"range"
            | b"switch"
            | b"type"
            | b"var"
    )
}

fn measure_comment(bytes: &[u8]) -> Option<usize> {
    match bytes[1] {
        b'/' => Some(memchr(b'\n', bytes).unwrap_or(bytes.len())),
        _ => Some(memmem::find(&bytes[2..], b"*/")? + 4),
    }
}

fn measure_quoted(bytes: &[u8]) -> Option<usize> {
    if bytes[0] == b'`' {
        return Some(memchr(b'`', &bytes[1..])? + 2);
    }
    let mut offset = 1;
    loop {
        offset += memchr3(bytes[0], b'\\', b'\n', bytes.get(offset..)?)?;
        match bytes[offset] {
            b'\\' => offset += 2,
            b'\n' => return None,
            _ => return Some(offset + 1),
        }
    }
}

fn measure_number(bytes: &[u8]) -> usize {
    let exponent = if matches!(bytes, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let continues_number = |pair: &&[u8]| match pair[1] {
        b'+' | b'-' => pair[0].to_ascii_lowercase() == exponent,
        byte => byte == b'.' || is_word_byte(byte),
    };
    1 + bytes.windows(2).take_while(continues_number).count()
}

fn measure_punctuation(bytes: &[u8]) -> usize {
    match bytes {
        [b'.', b'.', b'.', ..] | [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] | [b'&', b'^', b'=', ..] => 3,
        [b'<', b'-', ..] | [b'&', b'^', ..] => 2,
        [first, b'=', ..] if b":=!<>+-*/%&|^".contains(first) => 2,
        [first, second, ..] if first == second && b"&|+-<>".contains(first) => 2,
        _ => 1,
    }
}
