//! Backslash escapes, whose syntax is nearly the same in Go, Python and Rust.

use std::ops::Range;

use crate::text::{MappedText, MappedTextBuilder};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escape {
    Char(char),
    /// `\xff` and `\377`, which Go interprets as a byte.
    Byte(u8),
    /// A backslash at the end of a line.
    Continuation,
    Invalid,
}

/// Returns the escape sequence at the start of `text`, and its length.
pub fn parse_escape(text: &str) -> (Escape, usize) {
    const ESCAPE_CHARS: &[u8] = b"abfnrtv\\'\"";
    const ESCAPE_VALUES: &[u8] = b"\x07\x08\x0C\n\r\t\x0B\\'\"";
    let parse_number = |digits: Range<usize>, radix| u32::from_str_radix(text.get(digits)?, radix).ok();
    let parse_byte = |digits: Range<usize>, radix| u8::try_from(parse_number(digits, radix)?).ok().map(Escape::Byte);
    let parse_char = |digits: Range<usize>| char::from_u32(parse_number(digits, 16)?).map(Escape::Char);
    let (escape, length) = match text.as_bytes().get(1..).unwrap_or_default() {
        [b'\r', b'\n', ..] => (Some(Escape::Continuation), 3),
        [b'\n', ..] => (Some(Escape::Continuation), 2),
        [b'x', ..] => (parse_byte(2..4, 16), 4),
        [b'u', b'{', rest @ ..] => {
            let end = 3 + rest.iter().take(6).take_while(|digit| digit.is_ascii_hexdigit()).count();
            (parse_char(3..end).filter(|_| text[end..].starts_with('}')), end + 1)
        }
        [b'u', ..] => (parse_char(2..6), 6),
        [b'U', ..] => (parse_char(2..10), 10),
        digits @ [b'0'..=b'7', ..] => {
            let end = 1 + digits.iter().take(3).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
            (parse_byte(1..end, 8), end)
        }
        [name, ..] => (
            ESCAPE_CHARS
                .iter()
                .position(|candidate| candidate == name)
                .map(|index| Escape::Char(ESCAPE_VALUES[index].into())),
            2,
        ),
        [] => (None, 1),
    };
    escape.map_or((Escape::Invalid, 1), |escape| (escape, length))
}

/// Decodes the content of a Go string literal. Returns `None` if Go rejects one of its escapes.
pub fn decode_go_string(mut text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(text.len());
    while let Some(offset) = text.find('\\') {
        bytes.extend(&text.as_bytes()[..offset]);
        let (escape, length) = parse_escape(&text[offset..]);
        match escape {
            Escape::Char(character) => bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes()),
            Escape::Byte(byte) => bytes.push(byte),
            Escape::Continuation | Escape::Invalid => return None,
        }
        text = &text[offset + length..];
    }
    bytes.extend(text.as_bytes());
    Some(bytes)
}

/// Returns the offset of the closing `quote` of the string whose content begins at `start`.
pub fn find_closing_quote(text: &str, start: usize, quote: &str) -> Option<usize> {
    let (bytes, quote_byte, mut offset) = (text.as_bytes(), *quote.as_bytes().first()?, start);
    loop {
        offset += memchr::memchr2(quote_byte, b'\\', bytes.get(offset..)?)?;
        if bytes[offset..].starts_with(quote.as_bytes()) {
            return Some(offset);
        }
        offset += if bytes[offset] == b'\\' { 2 } else { 1 };
    }
}

/// Appends the unescaped `content` of a string literal to `builder`.
/// If `strips_indentation` is true, a line continuation also removes the following whitespace, as in Rust.
pub fn unescape(source: &MappedText, content: Range<usize>, strips_indentation: bool, builder: &mut MappedTextBuilder) {
    let (text, mut start) = (&source.text()[..content.end], content.start);
    while let Some(offset) = text[start..].find('\\').map(|relative_offset| start + relative_offset) {
        builder.push_verbatim(start..offset);
        let (escape, length) = parse_escape(&text[offset..]);
        start = offset + length;
        match escape {
            Escape::Char(character) => builder.push_replacement(character.encode_utf8(&mut [0; 4]), offset..start),
            Escape::Byte(byte @ ..0x80) => {
                builder.push_replacement(char::from(byte).encode_utf8(&mut [0; 4]), offset..start)
            }
            // One byte of a multibyte character, which does not affect the YAML structure.
            Escape::Byte(_) => builder.push_placeholder(&text[offset..start], offset..start),
            Escape::Continuation if strips_indentation => start = text.len() - text[start..].trim_ascii_start().len(),
            Escape::Continuation => {}
            Escape::Invalid => builder.push_verbatim(offset..start),
        }
    }
    builder.push_verbatim(start..content.end);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parser_handles_escapes_of_all_languages() {
        assert_eq!(decode_go_string(r#"a\t\x1f\213\u00e9\u{e9}\""#).unwrap(), b"a\t\x1f\x8b\xc3\xa9\xc3\xa9\"");
        assert_eq!([r"\d", r"\xé", r"\u{é", "\\"].map(decode_go_string), [None, None, None, None]);
        assert_eq!(find_closing_quote(r#""a\"\\" b"#, 1, "\""), Some(6));
    }
}
