//! Finds the causes of syntax errors that the parser's own message hides.

use crate::diagnostics::{Message, message, text};
use crate::text::{Span, find_line_range, get_invisible_character_name};
use crate::yaml::{self, Arena, ParseErrorKind};

const CONFLICT_MARKERS: [&str; 3] = ["<<<<<<< ", "||||||| ", ">>>>>>> "];

pub struct Cause {
    pub span: Span,
    pub message: Message,
    pub help: &'static str,
}

/// Returns the cause of the syntax error at `error` in the `document` range of `source`, if it is a known one.
pub fn find_cause(source: &str, document: Span, error: Span) -> Option<Cause> {
    find_conflict_marker(source, document).or_else(|| find_invisible_separator(source, document, error))
}

/// Names the first invisible character in `value`.
pub fn describe_invisible_character(value: &str) -> Option<Message> {
    let (character, name) =
        value.chars().find_map(|character| Some((character, get_invisible_character_name(character)?)))?;
    Some(message!("{} (U+{})", name, text(format_args!("{:04X}", u32::from(character)))))
}

fn find_conflict_marker(source: &str, document: Span) -> Option<Cause> {
    let (offset, line) = iter_lines(source, document)
        .find(|(_, line)| CONFLICT_MARKERS.iter().any(|marker| line.starts_with(marker)))?;
    let span = Span::new(offset, offset + line.trim_end().len());
    Some(Cause {
        span,
        message: "unresolved merge conflict marker".into(),
        help: "resolve the conflict, and remove its markers",
    })
}

/// An invisible character is the cause if it is where YAML expects a space, and replacing it removes the error.
fn find_invisible_separator(source: &str, document: Span, error: Span) -> Option<Cause> {
    let (mut repaired, mut separator_span) = (String::new(), None);
    let error_line = find_line_range(source, error.start());
    for (line_start, line) in iter_lines(source, document) {
        let mut expects_space = true;
        for (offset, character) in line.char_indices() {
            let is_separator = expects_space && get_invisible_character_name(character).is_some();
            if is_separator
                && line_start <= error_line.start
                && separator_span.is_none_or(|span: Span| span.start() < line_start)
            {
                separator_span = Some(Span::new(line_start + offset, line_start + offset + character.len_utf8()));
            }
            match is_separator {
                true => repaired.extend(character.is_whitespace().then_some(' ')),
                false => repaired.push(character),
            }
            expects_space = is_separator || matches!(character, ':' | '-') || (expects_space && character == ' ');
        }
    }
    let (span, arena) = (separator_span?, Arena::new());
    let count_lines = |text: &str| text.matches('\n').count();
    let error_line_index = count_lines(source.get(document.start()..error.start())?);
    let mut errors = yaml::parse_documents(&repaired, &arena).flat_map(|document| document.errors);
    let remaining_error = errors.find(|error| matches!(error.kind, ParseErrorKind::Syntax(_)));
    if remaining_error.is_some_and(|error| count_lines(&repaired[..error.span.start()]) <= error_line_index) {
        return None;
    }
    let message = message!("{} where YAML expects a space", describe_invisible_character(&source[span.range()])?);
    Some(Cause { span, message, help: "replace it with a regular space, or remove it" })
}

/// Yields the lines of the `document` range of `source`, with their offsets.
fn iter_lines(source: &str, document: Span) -> impl Iterator<Item = (usize, &str)> {
    let lines = source[document.range()].split_inclusive('\n');
    lines.scan(document.start(), |offset, line| Some((std::mem::replace(offset, *offset + line.len()), line)))
}
