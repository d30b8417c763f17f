//! Single-line JSON, for the JSON format and the formats based on it.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use crate::output::escape::{is_invisible, opens_command};

pub fn write(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    value.serialize(&mut Serializer::with_formatter(&mut *out, EscapingFormatter))?;
    writeln!(out)
}

/// Also escapes the characters that are valid in JSON but that a terminal or a CI runner would interpret.
struct EscapingFormatter;

impl Formatter for EscapingFormatter {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        let mut written = 0;
        for (offset, character) in fragment.char_indices() {
            if is_invisible(character) || (character == '[' && opens_command(fragment, offset)) {
                write!(out, "{}\\u{:04x}", &fragment[written..offset], u32::from(character))?;
                written = offset + character.len_utf8();
            }
        }
        out.write_all(&fragment.as_bytes()[written..])
    }
}

/// Serializes an iterator as a sequence, with only one item in memory at a time.
pub struct StreamedSeq<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for StreamedSeq<I> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}
