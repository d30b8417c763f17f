//! Recognizes the keys and values that must not be printed.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::placeholder::decode_placeholders;
use crate::yaml::{Arena, Node, Value};

pub const MASK: &str = "***";

/// The words that make a key a credential's key, also as the suffix of a word (`PGPASSWORD`).
const CREDENTIAL_SUFFIXES: &str = "password passwd passphrase passcode secret token credential apikey privatekey \
    accesskey secretkey authorization kubeconfig dockercfg dockerconfigjson connectionstring";
/// The words that do so only on their own.
const CREDENTIAL_WORDS: &str = "pass pwd pw psk requirepass cred auth dsn bearer jwt salt literal";
/// Any other word before `key` makes it a credential's key, as in `apiKey` and `STRIPE_KEY`.
const PUBLIC_KEY_QUALIFIERS: &str = "annotation cache config data field foreign group hash header index label lookup \
    map match merge object partition public pub remote routing row shard sort source tag taint target toleration \
    topology value";
/// A key that ends in one of these words refers to a credential or configures it, and does not hold it.
const REFERENCE_WORDS: &str = "annotation audience class create dir directory enabled file generator group kind label \
    length method mode name namespace optional path policy port provider ref required second selector store \
    template timeout ttl type version";
const REFERENCE_KEYS: [&str; 4] =
    ["automountServiceAccountToken", "serviceAccountToken", "imagePullSecrets", "existingSecret"];
const MAX_KEY_LENGTH: usize = 256;
const MIN_BASE64_LENGTH: usize = 32;

/// Returns true if the value under `key` is a credential, as under `password`, `apiKey` or `DB_TOKEN_2`.
pub fn is_credential_key(key: &str) -> bool {
    let words = split_words(&key[key.ceil_char_boundary(key.len().saturating_sub(MAX_KEY_LENGTH))..]);
    // In prose, such as "the key is missing", the word before `key` qualifies nothing.
    let is_identifier = !key.trim().contains(' ');
    let is_credential_word = |word: &String| {
        is_listed(CREDENTIAL_WORDS, word)
            || CREDENTIAL_SUFFIXES
                .split(' ')
                .any(|suffix| strip_plural(word).ends_with(suffix) || word.ends_with(suffix))
    };
    let is_credential_pair = |[first, second]: &[String; 2]| {
        (second == "key" && (is_identifier || first == "api") && !is_listed(PUBLIC_KEY_QUALIFIERS, first))
            || (first == "connection" && second == "string")
    };
    (words.iter().any(is_credential_word) || words.array_windows().any(is_credential_pair)) && !is_reference_key(key)
}

/// Returns true if `key` holds no credential even below a credential's key, like `secretName` or `defaultMode`.
pub fn is_reference_key(key: &str) -> bool {
    REFERENCE_KEYS.contains(&key) || split_words(key).last().is_some_and(|word| is_listed(REFERENCE_WORDS, word))
}

/// Returns true if `text` holds a credential whatever its key: a PEM block, a URL with userinfo, a data or webhook URL, a
/// base64 payload, a serialized Secret, or an assignment or a flag such as `--password=x`.
pub fn contains_credential(text: &str) -> bool {
    static LITERAL: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let pattern = r#"-----BEGIN |://[^/@ ]+@|://[^/:@ ]*:[^@ ]+@|:[^@ ]+@tcp\(|data:[^ ,]*,|Bearer [^ ]|hooks\.slack\.com/| (-u|--user)[ =][^ :]+:[^ ]|stringData|kind[\\"']*: *[\\"']*Secret[\\"']*([,}]|\\n)"#;
        Regex::new(pattern).ok()
    });
    let has_literal = text.contains([':', '-', ' ']) && LITERAL.as_ref().is_none_or(|regex| regex.is_match(text));
    has_literal || contains_base64(text) || contains_credential_assignment(text)
}

/// Returns true if `argument` is a flag whose value, the next argument, is a credential.
pub fn is_credential_flag(argument: &str) -> bool {
    argument.starts_with('-') && !argument.contains(['=', ' ']) && is_credential_key(argument)
}

/// Returns true if `text` may define a Secret or hold a credential. `text` need not be valid YAML.
pub fn may_contain_secret(text: &str) -> bool {
    text.contains("secretGenerator")
        || text.split_whitespace().any(is_credential_key)
        || text.lines().any(contains_credential)
}

/// Formats `node` on one line for a message, with [`MASK`] in place of each credential in it.
pub(super) fn format_masked(node: &Node) -> String {
    mask_node(node, false, &Arena::new()).to_string()
}

fn mask_node<'a>(node: &Node<'a>, is_in_credential: bool, arena: &'a Arena) -> Node<'a> {
    let is_credential = is_credential_key(node.key) || (is_in_credential && !is_reference_key(node.key));
    let masked = Node { value: Value::Str(MASK), ..*node };
    let value = match node.value {
        Value::Null | Value::Bool(_) | Value::Str("") => node.value,
        Value::Int(_) | Value::Float(_) | Value::Str(_) | Value::Unknown(_) if is_credential => masked.value,
        Value::Str(text) | Value::Unknown(text) if contains_credential(&decode_placeholders(text)) => masked.value,
        Value::List(items) => Value::List(arena.alloc_slice_fill_with(items.len(), |index| {
            let follows_flag = items[..index].last().and_then(Node::as_str).is_some_and(is_credential_flag);
            mask_node(&items[index], is_credential || follows_flag, arena)
        })),
        Value::Map { entries, open } => {
            let is_secret = node.get("kind").as_str() == Some("Secret");
            let is_named_credential = node.get("name").as_text().is_some_and(is_credential_key);
            let mask_entry = |entry: &Node<'a>| match entry.key {
                "data" | "annotations" if is_secret => Node { value: masked.value, ..*entry },
                "stringData" => Node { value: masked.value, ..*entry },
                key => mask_node(entry, is_credential || (key == "value" && is_named_credential), arena),
            };
            Value::Map { entries: arena.alloc_slice_fill_iter(entries.iter().map(mask_entry)), open }
        }
        _ => node.value,
    };
    Node { value, ..*node }
}

/// Finds `key=value`, `key: value` and `--key value` with a credential's key.
fn contains_credential_assignment(text: &str) -> bool {
    const QUOTES: [char; 3] = ['"', '\'', '\\'];
    let is_key_character = |character: char| character.is_ascii_alphanumeric() || "_-.".contains(character);
    text.split_inclusive(|character| !is_key_character(character))
        .scan(0, |offset, piece| {
            let (key, start) = (piece.trim_end_matches(|character| !is_key_character(character)), *offset);
            *offset += piece.len();
            Some((key, start))
        })
        .filter(|(key, _)| key.len() > 1)
        .any(|(key, start)| {
            let rest = text[start + key.len()..].trim_start_matches(QUOTES);
            let value = match rest.trim_start().split_at_checked(1) {
                Some(("=", value)) => value,
                // In `external-secrets:v1`, the colon separates an image from its tag.
                Some((":", value)) if value.starts_with([' ', '"', '=']) => value,
                _ if key.starts_with("--") && rest.starts_with(' ') => rest,
                _ => return false,
            };
            let value = value.trim_start();
            !value.is_empty() && !value.starts_with(['{', '[']) && !value.starts_with(MASK) && is_credential_key(key)
        })
}

fn contains_base64(text: &str) -> bool {
    let character_classes = [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit];
    (text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && !b"+/".contains(byte)))
        .any(|run| run.len() >= MIN_BASE64_LENGTH && character_classes.iter().all(|class| run.iter().any(class)))
}

/// Splits a camelCase, snake_case or kebab-case identifier into lowercase words.
fn split_words(identifier: &str) -> Vec<String> {
    let is_same_word = |left: &u8, right: &u8| {
        left.is_ascii_alphabetic()
            && (right.is_ascii_lowercase() || (left.is_ascii_uppercase() && right.is_ascii_uppercase()))
    };
    let words = identifier.as_bytes().chunk_by(is_same_word).filter(|word| word[0].is_ascii_alphabetic());
    words.map(|word| String::from_utf8_lossy(word).to_ascii_lowercase()).collect()
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word || listed == strip_plural(word))
}

fn strip_plural(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::yaml::parse_documents;

    #[test]
    fn credential_keys_exclude_references() {
        for key in
            ["password", "PGPASSWORD", "DB_PASS", "apiKey", "APIToken", "tls.key", "STRIPE_KEY", "token_2", "secrets"]
        {
            assert!(is_credential_key(key), "{key}");
        }
        for key in ["secretName", "secretKeyRef", "automountServiceAccountToken", "topologyKey", "key", "bypass"] {
            assert!(!is_credential_key(key), "{key}");
        }
    }

    #[test]
    fn credentials_are_recognized_in_text() {
        for text in ["--password=x", "run --api-key x", "postgres://a:b@db", "https://a/?token=x", r#"{"pass":"x"}"#] {
            assert!(contains_credential(text), "{text}");
        }
        for text in ["redis-server --requirepass x", "curl -u a:b c", "https://hooks.slack.com/services/a"] {
            assert!(contains_credential(text), "{text}");
        }
        let digest = format!("ghcr.io/a/b@sha256:{}", "0a".repeat(32));
        for text in ["-1", "--token-file=/a", "external-secrets:v1", "oci://ghcr.io/a/b", "{token: ***}", &digest] {
            assert!(!contains_credential(text), "{text}");
        }
    }

    #[test]
    fn collections_are_masked_by_entry() {
        let text =
            "{env: [{name: DB_PASSWORD, value: a}, {name: MODE, value: b}], args: [--token, c, d], secret: {name: e}}";
        let arena = Arena::new();
        let root = parse_documents(text, &arena).find_map(|document| document.root).expect("`text` is valid YAML");
        let masked_entries: Vec<_> = root.entries().map(format_masked).collect();
        let env = "[{name: DB_PASSWORD, value: ***}, {name: MODE, value: b}]";
        assert_eq!(masked_entries, [env, "[--token, ***, d]", "{name: e}"]);
    }
}
