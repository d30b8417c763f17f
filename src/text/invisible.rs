//! Characters that look like a space or like nothing, but are ordinary text to YAML.

/// Returns the Unicode name of `character` if it is such a character.
pub fn get_invisible_character_name(character: char) -> Option<&'static str> {
    Some(match character {
        '\u{A0}' => "no-break space",
        '\u{202F}' => "narrow no-break space",
        '\u{1680}' | '\u{2000}'..='\u{200A}' | '\u{205F}' => "typographic space",
        '\u{3000}' => "ideographic space",
        '\u{200B}' => "zero-width space",
        '\u{200E}' | '\u{200F}' => "directional mark",
        '\u{2060}' => "word joiner",
        '\u{FEFF}' => "zero-width no-break space",
        _ => return None,
    })
}
