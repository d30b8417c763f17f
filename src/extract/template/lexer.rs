//! Tokenizes one action of a Go template.

use super::syntax::{ParseResult, TemplateParseError};
use crate::extract::escape;
use crate::text::Span;

pub const WHITESPACE: [char; 4] = [' ', '\t', '\r', '\n'];

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'t> {
    /// A keyword or function name.
    Identifier(&'t str),
    /// `.name`, or the dot alone.
    Field(&'t str),
    Variable(&'t str),
    /// A number, a character, a boolean or `nil`.
    Constant(&'t str),
    String(String),
    /// One of `:=`, `=`, `|`, `,`, `(` and `)`.
    Punctuation(&'t str),
}

#[derive(Debug)]
pub struct Lexeme<'t> {
    pub token: Token<'t>,
    pub span: Span,
    pub follows_space: bool,
}

/// The tokens between `{{` and `}}`.
pub struct Action<'t> {
    pub span: Span,
    /// `None` for a comment.
    pub lexemes: Option<Vec<Lexeme<'t>>>,
    pub has_right_trim_marker: bool,
}

/// Returns true if the action at `open_offset` starts with a trim marker.
pub fn has_left_trim_marker(text: &str, open_offset: usize) -> bool {
    text[open_offset + 2..].strip_prefix('-').is_some_and(|rest| rest.starts_with(WHITESPACE))
}

pub fn lex_action(text: &str, open_offset: usize) -> ParseResult<Action<'_>> {
    let error_at_open = |reason| TemplateParseError::new(Span::new(open_offset, open_offset + 2), reason);
    let mut offset = open_offset + if has_left_trim_marker(text, open_offset) { 4 } else { 2 };
    if let Some(comment) = text[offset..].strip_prefix("/*") {
        offset += comment.find("*/").ok_or_else(|| error_at_open("unclosed comment"))? + 4;
        let (length, has_right_trim_marker) = match_right_delimiter(&text[offset..])
            .ok_or_else(|| error_at_open("comment ends before closing delimiter"))?;
        return Ok(Action { span: Span::new(open_offset, offset + length), lexemes: None, has_right_trim_marker });
    }
    let (mut lexemes, mut follows_space) = (Vec::new(), false);
    loop {
        let rest = &text[offset..];
        if let Some((length, has_right_trim_marker)) = match_right_delimiter(rest) {
            return Ok(Action {
                span: Span::new(open_offset, offset + length),
                lexemes: Some(lexemes),
                has_right_trim_marker,
            });
        }
        if rest.starts_with(WHITESPACE) {
            (offset, follows_space) = (offset + 1, true);
            continue;
        }
        let first = rest.chars().next().ok_or_else(|| error_at_open("unclosed action"))?;
        let (token, length) = lex_token(rest, first).map_err(|reason| {
            // The text after an unclosed action also fails to lex, so report the opening delimiter instead.
            if text[open_offset..offset].contains('\n')
                && text[offset..].split("}}").next().is_some_and(|prefix| !ends_at_own_delimiter(prefix, rest))
            {
                return error_at_open("unclosed action");
            }
            TemplateParseError::new(Span::new(offset, offset + first.len_utf8()), reason)
        })?;
        lexemes.push(Lexeme { token, span: Span::new(offset, offset + length), follows_space });
        (offset, follows_space) = (offset + length, false);
    }
}

/// Returns true if `prefix` of `rest` ends at a `}}` that belongs to no other action.
fn ends_at_own_delimiter(prefix: &str, rest: &str) -> bool {
    prefix.len() < rest.len() && !prefix.contains("{{")
}

/// Returns the length of the right delimiter at the start of `text`, and whether it has a trim marker.
fn match_right_delimiter(text: &str) -> Option<(usize, bool)> {
    let has_trim_marker = text.strip_prefix(WHITESPACE).is_some_and(|rest| rest.starts_with("-}}"));
    if has_trim_marker { Some((4, true)) } else { text.starts_with("}}").then_some((2, false)) }
}

fn lex_token(text: &str, first: char) -> Result<(Token<'_>, usize), &'static str> {
    const UNCLOSED: &str = "unterminated quoted string";
    let find_closing_quote =
        |quote| escape::find_closing_quote(text, 1, quote).filter(|&end| !text[..end].contains('\n'));
    Ok(match first {
        ':' if text.starts_with(":=") => (Token::Punctuation(":="), 2),
        '=' | '|' | ',' | '(' | ')' => (Token::Punctuation(&text[..1]), 1),
        '"' => {
            let end = find_closing_quote("\"").ok_or(UNCLOSED)?;
            let bytes = escape::decode_go_string(&text[1..end]).ok_or("invalid escape sequence in string")?;
            (Token::String(String::from_utf8_lossy(&bytes).into_owned()), end + 1)
        }
        '`' => {
            let end = 1 + text[1..].find('`').ok_or(UNCLOSED)?;
            (Token::String(text[1..end].replace('\r', "")), end + 1)
        }
        '\'' => {
            let end = find_closing_quote("'").ok_or(UNCLOSED)?;
            let content = &text[1..end];
            let width =
                if content.starts_with('\\') { escape::parse_escape(content).1 } else { content.ceil_char_boundary(1) };
            if content.is_empty() || width != content.len() {
                return Err("malformed character constant; a string needs double quotes");
            }
            (Token::Constant(&text[..=end]), end + 1)
        }
        '+' | '-' | '0'..='9' => lex_number(text)?,
        '.' if text[1..].starts_with(|next: char| next.is_ascii_digit()) => lex_number(text)?,
        _ if matches!(first, '.' | '$') || is_identifier_char(first) => {
            let (name, after) = text.split_at(first.len_utf8() + measure_identifier(&text[first.len_utf8()..]));
            let has_valid_terminator =
                after.starts_with(WHITESPACE) || after.starts_with(['.', ',', '|', ':', '(', ')']);
            if !has_valid_terminator && !after.is_empty() && !after.starts_with("}}") {
                return Err(match after.as_bytes() {
                    [b'-', b'}', ..] => "expected a space before the trim marker",
                    [b'-', ..] => "bad character `-` in identifier; use `index` for this key",
                    [b'}', ..] => "expected `}}`",
                    _ => "bad character after identifier",
                });
            }
            let token = match name {
                "true" | "false" | "nil" => Token::Constant(name),
                _ if first == '.' => Token::Field(name),
                _ if first == '$' => Token::Variable(name),
                _ => Token::Identifier(name),
            };
            (token, name.len())
        }
        '}' => return Err("expected `}}`"),
        _ => return Err("unrecognized character in action"),
    })
}

fn is_identifier_char(character: char) -> bool {
    character == '_' || character.is_alphanumeric()
}

fn measure_identifier(text: &str) -> usize {
    text.len() - text.trim_start_matches(is_identifier_char).len()
}

fn lex_number(text: &str) -> Result<(Token<'_>, usize), &'static str> {
    let length = text.len() - text.trim_start_matches(|c| is_identifier_char(c) || matches!(c, '.' | '+' | '-')).len();
    let digits = text[..length].trim_start_matches(['+', '-']).replace('_', "").to_ascii_lowercase();
    let is_number = digits.starts_with(|first: char| first.is_ascii_digit() || first == '.')
        && (digits.parse::<f64>().is_ok()
            || digits.ends_with('i')
            || ["0x", "0o", "0b"].iter().any(|base| digits.starts_with(base)));
    match text.as_bytes()[0] {
        _ if is_number => Ok((Token::Constant(&text[..length]), length)),
        b'-' => Err("a trim marker must be written `{{- ` or ` -}}`"),
        _ => Err("bad number syntax"),
    }
}
