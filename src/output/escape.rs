//! Escapes untrusted text for terminals and CI logs.

use std::borrow::Cow;

const MAX_MESSAGE_LENGTH: usize = 1000;

/// The prefixes that CI runners parse as a command when followed by `[`, anywhere in a line.
const COMMAND_PREFIXES: [&str; 3] = ["##", "##vso", "##teamcity"];

/// Replaces each control character and CI command bracket in `text` with a visible symbol. Preserves tabs and
/// the character count.
pub fn escape_text(text: &str) -> Cow<'_, str> {
    if !text.contains(is_invisible) && !text.contains("##") {
        return Cow::Borrowed(text);
    }
    let escape_character = |(offset, character)| match character {
        '\t' => '\t',
        '\0'..' ' => char::from_u32(0x2400 + u32::from(character)).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ if is_invisible(character) => char::REPLACEMENT_CHARACTER,
        _ if opens_command(text, offset) => '⟦',
        _ => character,
    };
    text.char_indices().map(escape_character).collect()
}

/// Escapes `text`, and truncates it to `MAX_MESSAGE_LENGTH` characters.
pub(super) fn escape_message(text: &str) -> String {
    match text.char_indices().nth(MAX_MESSAGE_LENGTH) {
        Some((end, _)) => format!("{}…", escape_text(&text[..end])),
        None => escape_text(text).into_owned(),
    }
}

/// Escapes a `path` that may start a line, where GitHub parses `::` as a command.
pub(super) fn escape_path(path: &str) -> Cow<'_, str> {
    if path.trim_start().starts_with("::") { format!("./{}", escape_text(path)).into() } else { escape_text(path) }
}

/// Returns true for control characters, bidirectional formatting characters and line separators.
pub(super) fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}

pub(super) fn opens_command(text: &str, offset: usize) -> bool {
    text[offset..].starts_with('[') && COMMAND_PREFIXES.iter().any(|prefix| text[..offset].ends_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_and_ci_commands_are_escaped() {
        assert_eq!(escape_text("a\x1b[2J\n::error::b\u{9B}\u{202E}"), "a␛[2J␊::error::b\u{FFFD}\u{FFFD}");
        assert_eq!(escape_text("x ##[error]y ##vso[task] z[0]\t"), "x ##⟦error]y ##vso⟦task] z[0]\t");
        assert_eq!(escape_path(" ::error::a.yaml"), "./ ::error::a.yaml");
    }
}
