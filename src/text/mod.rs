//! Text: byte spans, line numbers, source maps and placeholders.

mod closest_match;
mod invisible;
mod line_index;
mod mapped_text;
pub mod placeholder;
mod span;

pub use closest_match::find_closest_match;
pub use invisible::get_invisible_character_name;
pub use line_index::{LineIndex, find_line_range};
pub use mapped_text::{MappedText, MappedTextBuilder};
pub use span::Span;
