//! Recognizes values that a reader or a program replaces before the manifest is applied.

/// Substrings that mark a value as a sentinel.
const SENTINEL_WORDS: [&str; 7] = ["changeme", "filled", "injected", "placeholder", "replace", "templated", "todo"];
/// Substrings that ask the reader for a value.
const READER_WORDS: [&str; 8] =
    ["changeme", "change_me", "change-me", "replaceme", "replace_", "replace-", "your", "xxx"];

/// Returns true if `text` has the form of a value that is meant to be replaced.
pub fn is_sentinel(text: &str) -> bool {
    let lowercase = text.to_ascii_lowercase();
    has_angle_placeholder(text)
        || SENTINEL_WORDS.iter().any(|word| lowercase.contains(word))
        || iter_tokens(text).any(|token| is_uppercase(token) && token.contains('_'))
}

/// Returns true if `text` asks the reader for a value, as `YOUR_DOMAIN` does.
pub fn is_reader_placeholder(text: &str) -> bool {
    let lowercase = text.to_ascii_lowercase();
    let has_ellipsis = text.split(|character| character != '.').any(|dots| dots == "...");
    has_ellipsis || READER_WORDS.iter().any(|word| lowercase.contains(word))
}

/// Returns true if `text` is a placeholder by the conventions of examples, such as `NAME`, `[name]` or `{name}`.
pub fn is_sample_placeholder(text: &str) -> bool {
    is_sentinel(text)
        || is_reader_placeholder(text)
        || text.contains(['[', '{', '$', '%'])
        || iter_tokens(text)
            .any(|token| token.split('_').any(|word| word.len() > 1 && is_uppercase(word) && token.len() > 3))
}

/// Returns true if `text` is a reference that `op inject` or `vals` replaces with a secret.
pub fn is_secret_reference(text: &str) -> bool {
    text.starts_with("op://") || (text.starts_with("ref+") && text.contains("://"))
}

pub fn has_angle_placeholder(text: &str) -> bool {
    let is_placeholder = |rest: &str| {
        rest.starts_with(char::is_alphanumeric) && rest.split_once('>').is_some_and(|(name, _)| !name.contains('\n'))
    };
    text.split('<').skip(1).any(is_placeholder)
}

/// Yields the tokens of `text` that are uppercase or contain an underscore. Others are too often real values.
pub fn iter_sentinel_tokens(text: &str) -> impl Iterator<Item = &str> {
    iter_tokens(text).filter(|token| token.len() > 3 && (token.contains('_') || is_uppercase(token)))
}

fn iter_tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_identifier_char(character))
}

pub fn is_uppercase(token: &str) -> bool {
    token.contains(char::is_uppercase) && !token.contains(char::is_lowercase)
}

pub fn is_identifier_char(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ellipsis_has_exactly_three_dots() {
        assert_eq!(["LS0t...", "https://a.....b"].map(is_reader_placeholder), [true, false]);
    }
}
