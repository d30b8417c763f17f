//! The syntax of Kubernetes names, keys and paths.

use std::borrow::Cow;

pub fn is_digits(text: &str) -> bool {
    consists_of(text, |byte| byte.is_ascii_digit())
}

pub fn consists_of(text: &str, is_allowed: impl Fn(u8) -> bool) -> bool {
    !text.is_empty() && text.bytes().all(is_allowed)
}

pub fn is_lower_or_digit(byte: u8) -> bool {
    byte.is_ascii_lowercase() || byte.is_ascii_digit()
}

/// Returns whether `text` starts and ends with an `is_alphanumeric` byte, with only those and separators between.
pub fn is_token(text: &str, is_alphanumeric: impl Fn(u8) -> bool, is_separator: impl Fn(u8) -> bool) -> bool {
    let bytes = text.as_bytes();
    bytes.first().zip(bytes.last()).is_some_and(|(&first, &last)| is_alphanumeric(first) && is_alphanumeric(last))
        && bytes.iter().all(|&byte| is_alphanumeric(byte) || is_separator(byte))
}

/// Returns whether `text` is a dot-separated sequence of tokens, which may contain inner hyphens.
fn is_dotted_name(text: &str, is_alphanumeric: impl Fn(u8) -> bool) -> bool {
    let mut previous = b'.';
    let is_valid = text.bytes().all(|byte| {
        let preceding = std::mem::replace(&mut previous, byte);
        is_alphanumeric(byte) || (byte == b'-' && preceding != b'.') || (byte == b'.' && is_alphanumeric(preceding))
    });
    is_valid && is_alphanumeric(previous)
}

pub fn is_dns_label(text: &str) -> bool {
    text.len() <= 63 && is_token(text, is_lower_or_digit, |byte| byte == b'-')
}

pub fn is_rfc1035_label(text: &str) -> bool {
    is_dns_label(text) && text.starts_with(|first: char| first.is_ascii_lowercase())
}

pub fn is_subdomain(text: &str) -> bool {
    text.len() <= 253 && is_dotted_name(text, is_lower_or_digit)
}

pub fn is_subdomain_ignore_case(text: &str) -> bool {
    text.len() <= 253 && is_dotted_name(text, |byte| byte.is_ascii_alphanumeric())
}

pub fn is_label_token(text: &str) -> bool {
    text.len() <= 63 && is_token(text, |byte| byte.is_ascii_alphanumeric(), |byte| matches!(byte, b'-' | b'_' | b'.'))
}

pub fn is_qualified_name(text: &str) -> bool {
    is_prefixed_token(text, is_lower_or_digit)
}

/// Returns whether `text` is an annotation key. Unlike that of a label key, its prefix may contain uppercase letters.
pub fn is_annotation_key(text: &str) -> bool {
    is_prefixed_token(text, |byte| byte.is_ascii_alphanumeric())
}

fn is_prefixed_token(text: &str, is_prefix_alphanumeric: impl Fn(u8) -> bool) -> bool {
    match text.bytes().position(|byte| byte == b'/') {
        Some(slash) => {
            slash <= 253 && is_dotted_name(&text[..slash], is_prefix_alphanumeric) && is_label_token(&text[slash + 1..])
        }
        None => is_label_token(text),
    }
}

pub fn is_file_name(text: &str) -> bool {
    text != "."
        && !text.starts_with("..")
        && consists_of(text, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'))
}

pub fn is_identifier(text: &str) -> bool {
    consists_of(text, |byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !text.starts_with(|first: char| first.is_ascii_digit())
}

pub fn has_no_parent_segments(path: &str) -> bool {
    path.split('/').all(|segment| segment != "..")
}

/// Returns the name that the API server validates for `prefix`: a trailing `-` and the byte before it become `a`.
pub fn mask_trailing_dash(prefix: &str) -> Cow<'_, str> {
    let stem = prefix.strip_suffix('-').and_then(|stem| stem.get(..stem.len().checked_sub(1)?));
    stem.map_or(prefix.into(), |stem| format!("{stem}a").into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subdomain_requires_alphanumerics_around_dots() {
        assert!(["a", "1.a-b.c", "a--b"].into_iter().all(is_subdomain));
        assert!(!["", ".a", "a.", "a..b", "a-.b", "a.-b", "-a", "a-", "A", "a_b", "é"].into_iter().any(is_subdomain));
    }

    #[test]
    fn uppercase_prefix_is_valid_only_in_annotation_keys() {
        assert!(is_qualified_name("example.com/My_key.1") && is_annotation_key("Example.com/key"));
        assert!(!["Example.com/key", "/key", "a/", "a/b/c", "a b"].into_iter().any(is_qualified_name));
    }
}
