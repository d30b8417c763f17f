//! Line-level analysis of YAML text that may not parse.

use crate::text::placeholder;

#[derive(Clone, Copy, Debug)]
pub struct Line<'t> {
    pub start: usize,
    /// The line without its terminator.
    pub text: &'t str,
    /// The line is part of a block scalar (`|` or `>`).
    pub is_in_block: bool,
}

impl Line<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Returns whether an unquoted value or the line's content starts at `offset` within the line.
    pub fn is_value_start(&self, offset: usize) -> bool {
        let prefix = &self.text[..offset];
        let follows_key =
            prefix.ends_with(' ') && prefix.trim_end().ends_with(':') && !prefix.contains(['"', '\'', '#']);
        !self.is_in_block && (follows_key || prefix.trim_start_matches([' ', '\t', '-']).is_empty())
    }
}

pub fn scan_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let (mut next_start, mut block_parent) = (0, None);
    text.split_inclusive('\n').map(move |raw_line| {
        let (start, text) = (next_start, raw_line.trim_end_matches(['\n', '\r']));
        next_start += raw_line.len();
        let is_in_block =
            block_parent.is_some_and(|parent| indent_width(text) > parent || text.trim_ascii().is_empty());
        if !is_in_block {
            block_parent = find_block_parent_column(text);
        }
        Line { start, text, is_in_block }
    })
}

/// If `line` starts a block scalar, returns the column that the scalar's indentation must exceed.
fn find_block_parent_column(line: &str) -> Option<usize> {
    memchr::memchr2(b'|', b'>', line.as_bytes())?;
    let content = line.split_once(" #").map_or(line, |(content, _)| content).trim_ascii_end();
    let prefix = content.trim_end_matches(|c: char| matches!(c, '+' | '-' | '1'..='9')).strip_suffix(['|', '>'])?;
    let key = prefix.trim_start_matches([' ', '-']);
    match key.trim_ascii_end() {
        "" => prefix.rfind('-'),
        name => (name.ends_with(':') || name.contains(": &") || name.contains(": !")).then(|| prefix.len() - key.len()),
    }
}

pub fn indent_width(line: &str) -> usize {
    line.bytes().take_while(|&byte| byte == b' ').count()
}

/// Returns whether `line` contains only placeholders, which may expand to any number of lines.
pub fn is_placeholder_line(line: &str) -> bool {
    placeholder::contains_placeholder(line)
        && placeholder::iter_literals(line).all(|literal| literal.trim_ascii().is_empty())
}

/// Returns true if a line at `column` that follows the template text `preceding` may be in a block scalar.
pub fn is_in_block_scalar(preceding: &str, mut column: usize) -> bool {
    const SEARCH_WINDOW_LINES: usize = 1000;
    for line in preceding.lines().rev().take(SEARCH_WINDOW_LINES) {
        let content = line.trim();
        let is_action = content.starts_with("{{") && content.ends_with("}}");
        if content.is_empty() || is_action || indent_width(line) >= column {
            continue;
        }
        if content.contains(": |")
            || content.contains(": >")
            || content.starts_with("- |")
            || content.starts_with("- >")
        {
            return true;
        }
        column = indent_width(line);
    }
    column > 0 && preceding.lines().nth(SEARCH_WINDOW_LINES).is_some()
}
