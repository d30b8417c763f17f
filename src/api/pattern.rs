//! Go's regular expressions, translated for the `regex` crate.
//!
//! The syntaxes are similar, but in Go `\d`, `\w`, `\s` and `\b` are ASCII only, character classes do not nest, and
//! an unmatched bracket or brace is a literal.

use std::str::Chars;
use std::sync::{Arc, OnceLock};

use regex::{Regex, RegexBuilder};
use regex_syntax::ast::{self, ErrorKind};

use super::interner::Interner;
use crate::diagnostics::{Message, code, message, text};

const MAX_REPETITIONS: u32 = 1000;

#[derive(Debug)]
pub struct Pattern {
    pub source: String,
    regex: OnceLock<Option<Regex>>,
    syntax_error: OnceLock<Option<Message>>,
}

type TranslationResult<T> = Result<T, Message>;

impl Pattern {
    /// Returns the shared pattern for `source`, which is compiled on first use.
    pub fn intern(source: &str) -> Arc<Self> {
        static PATTERNS: Interner<Pattern> = Interner::new();
        let new_pattern = || Self { source: source.to_owned(), regex: OnceLock::new(), syntax_error: OnceLock::new() };
        PATTERNS.get(source).unwrap_or_else(|| PATTERNS.insert(source, new_pattern()))
    }

    /// Returns the compiled regex, or `None` if the pattern is invalid or too large.
    pub fn regex(&self) -> Option<&Regex> {
        let compile = || RegexBuilder::new(&translate_pattern(&self.source).ok()?).size_limit(64 << 20).build().ok();
        self.regex.get_or_init(compile).as_ref()
    }

    /// Returns the syntax error if Go is certain to reject the pattern.
    pub fn syntax_error(&self) -> Option<Message> {
        self.syntax_error.get_or_init(|| self.find_syntax_error()).clone()
    }

    fn find_syntax_error(&self) -> Option<Message> {
        let translated = match translate_pattern(&self.source) {
            Ok(translated) => translated,
            Err(reason) => return Some(reason),
        };
        let error = ast::parse::Parser::new().parse(&translated).err()?;
        use ErrorKind::*;
        let is_certain = matches!(
            error.kind(),
            ClassRangeInvalid
                | GroupUnclosed
                | GroupUnopened
                | RepetitionCountInvalid
                | RepetitionMissing
                | FlagUnrecognized
        );
        is_certain.then(|| message!("{}", text(error.kind())))
    }
}

fn translate_pattern(source: &str) -> TranslationResult<String> {
    let (mut rest, mut output) = (source.chars(), String::new());
    let mut follows_repeat = false;
    while let Some(character) = rest.next() {
        let counts = (character == '{').then(|| parse_repetition(rest.as_str())).flatten();
        let is_repeat = matches!(character, '*' | '+' | '?') || counts.is_some();
        if is_repeat && follows_repeat {
            return Err("invalid nested repetition operator".into());
        }
        match (character, counts) {
            (_, Some((_, max))) if max > MAX_REPETITIONS => {
                return Err(message!("invalid repeat count: the maximum is {}", text(MAX_REPETITIONS)));
            }
            (_, Some((repetition, _))) => {
                consume_prefix(&mut rest, repetition);
                output += &format!("{{{repetition}");
            }
            ('\\', _) if consume_prefix(&mut rest, "Q") => {
                let (quoted, after) = rest.as_str().split_once(r"\E").unwrap_or((rest.as_str(), ""));
                output += &regex::escape(quoted);
                rest = after.chars();
            }
            ('\\', _) => output += &translate_escape(&mut rest, false)?.into_regex_syntax(),
            ('[', _) => output += &translate_class(&mut rest)?,
            ('(', _) => output += translate_group(&mut rest)?,
            ('{' | '}' | ']', _) => output += &Atom::Literal(character).into_regex_syntax(),
            _ => output.push(character),
        }
        if is_repeat && consume_prefix(&mut rest, "?") {
            output.push('?');
        }
        follows_repeat = is_repeat;
    }
    Ok(output)
}

enum Atom {
    Literal(char),
    /// A class or an assertion, in the `regex` crate's syntax.
    Other(String),
}

impl Atom {
    fn into_regex_syntax(self) -> String {
        match self {
            Self::Literal(character) => format!(r"\x{{{:x}}}", u32::from(character)),
            Self::Other(text) => text,
        }
    }
}

/// Parses the `text` after `{`. Returns the prefix up to and including `}`, and its highest repetition count.
fn parse_repetition(text: &str) -> Option<(&str, u32)> {
    let repetition = text.get(..=text.bytes().position(|byte| !byte.is_ascii_digit() && byte != b',')?)?;
    let counts = repetition.strip_suffix('}')?;
    let (min, max) = counts.split_once(',').unwrap_or((counts, ""));
    let min: u32 = min.parse().ok()?;
    Some((repetition, if max.is_empty() { min } else { min.max(max.parse().ok()?) }))
}

/// Translates the group prefix after `(`. Drops group names: they are unused, and Go allows names that `regex` rejects.
fn translate_group(rest: &mut Chars) -> TranslationResult<&'static str> {
    if ["?=", "?!", "?<=", "?<!"].iter().any(|prefix| rest.as_str().starts_with(prefix)) {
        return Err("Go does not support lookahead or lookbehind".into());
    }
    if consume_prefix(rest, "?P<") || consume_prefix(rest, "?<") {
        rest.find(|&character| character == '>');
    }
    if !consume_prefix(rest, "?") {
        return Ok("(");
    }
    match rest.clone().find(|flag| !"imsU-".contains(*flag)) {
        Some(':' | ')') => Ok("(?"),
        _ => Err("unsupported group syntax: the flags are `i`, `m`, `s` and `U`".into()),
    }
}

/// Translates the character class after `[`.
fn translate_class(rest: &mut Chars) -> TranslationResult<String> {
    let mut output = String::from(if consume_prefix(rest, "^") { "[^" } else { "[" });
    let opening_length = output.len();
    let parse_atom = |rest: &mut Chars| match rest.next().ok_or("missing closing `]`")? {
        '\\' => translate_escape(rest, true),
        character => Ok(Atom::Literal(character)),
    };
    while output.len() == opening_length || !consume_prefix(rest, "]") {
        let text = rest.as_str();
        let name = text
            .strip_prefix("[:")
            .map(|name| name.trim_start_matches(|character: char| character.is_ascii_lowercase() || character == '^'));
        if let Some(after) = name.and_then(|after| after.strip_prefix(":]")) {
            let class_text = &text[..text.len() - after.len()];
            if ast::ClassAsciiKind::from_name(class_text.trim_matches(['[', ':', '^', ']'])).is_none() {
                return Err(message!("unknown character class {}", code(class_text)));
            }
            output += class_text;
            *rest = after.chars();
            continue;
        }
        let first = parse_atom(rest)?;
        let starts_range =
            matches!(first, Atom::Literal(_)) && !rest.as_str().starts_with("-]") && consume_prefix(rest, "-");
        output += &first.into_regex_syntax();
        if starts_range {
            let last @ Atom::Literal(_) = parse_atom(rest)? else { return Err("invalid character class range".into()) };
            output += &format!("-{}", last.into_regex_syntax());
        }
    }
    Ok(output + "]")
}

/// Translates the escape sequence after `\`.
fn translate_escape(rest: &mut Chars, is_in_class: bool) -> TranslationResult<Atom> {
    let text = rest.as_str();
    let character = rest.next().ok_or("trailing backslash at end of expression")?;
    let raw_atom = |text: &str| Ok(Atom::Other(text.to_owned()));
    let mut take_braced_or_fixed = |length: usize| match consume_prefix(rest, "{") {
        true => rest.take_while(|&character| character != '}').collect(),
        false => rest.take(length).collect::<String>(),
    };
    let parse_code_point = |digits: &str, radix| u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
    let character = match character {
        'd' => return raw_atom("[0-9]"),
        'D' => return raw_atom("[^0-9]"),
        'w' => return raw_atom("[0-9A-Za-z_]"),
        'W' => return raw_atom("[^0-9A-Za-z_]"),
        's' => return raw_atom(r"[\t\n\f\r ]"),
        'S' => return raw_atom(r"[^\t\n\f\r ]"),
        'b' | 'B' | 'A' | 'z' if !is_in_class => return raw_atom(&format!(r"(?-u:\{character})")),
        'p' | 'P' => {
            let name = take_braced_or_fixed(1);
            let is_negated = (character == 'P') != name.starts_with('^');
            return raw_atom(&format!(r"\{}{{{}}}", if is_negated { 'P' } else { 'p' }, name.trim_start_matches('^')));
        }
        'x' => parse_code_point(&take_braced_or_fixed(2), 16),
        '0'..='7' => {
            let (digits, after) =
                text.split_at(text.bytes().take(3).take_while(|byte| (b'0'..=b'7').contains(byte)).count());
            *rest = after.chars();
            parse_code_point(digits, 8).filter(|_| character == '0' || digits.len() > 1)
        }
        'a' | 'f' | 'n' | 'r' | 't' | 'v' => {
            "afnrtv".find(character).and_then(|index| "\x07\x0c\n\r\t\x0b".chars().nth(index))
        }
        _ => Some(character).filter(|character| character.is_ascii() && !character.is_ascii_alphanumeric()),
    }
    .ok_or_else(|| message!("invalid escape sequence {}", code(format_args!("\\{character}"))))?;
    Ok(Atom::Literal(character))
}

fn consume_prefix(rest: &mut Chars, prefix: &str) -> bool {
    rest.as_str().strip_prefix(prefix).map(|after| *rest = after.chars()).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_as_in_go() {
        for (pattern, matching, non_matching) in [
            (r"^[^][ ]+$", "ab", "a]"),
            (r"^\d\w$", "1_", "٣a"),
            (r"^[\w-.]+$", "a-b.c", "a/b"),
            (r"^[a&&b~~[]+$", "a&~[", "c"),
            (r"^{a}x{,2}$", "{a}x{,2}", "{a}xx"),
            (r"^\Qa.b\E\<\_\/$", "a.b<_/", "axb<_/"),
            (r"^(?P<a>x)(?P<a>y){1,2}?(?i)z$", "xyyZ", "xz"),
            (r"^[[:alpha:]\x30-\071]\p{^L}$", "5!", "5a"),
        ] {
            let compiled = Pattern::intern(pattern);
            let regex = compiled.regex().expect(pattern);
            assert!(regex.is_match(matching) && !regex.is_match(non_matching), "{pattern}");
            assert_eq!(compiled.syntax_error(), None);
        }
    }

    #[test]
    fn syntax_unsupported_by_go_is_rejected() {
        for pattern in ["(?!a)", r"(a)\1", "a{1001}", "a*+", r"\u0041", "[a", "(a", "*a", r"a\Z", r"[a-\d]", "[z-a]"] {
            assert!(Pattern::intern(pattern).syntax_error().is_some(), "{pattern}");
        }
    }
}
