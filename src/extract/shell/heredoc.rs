//! Finds a script's here-documents, the quoted strings used like them, and the shell expansions in both.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::extract::escape::find_closing_quote;
use crate::extract::format::{self, bracketed_length, identifier_length};
use crate::extract::splice::{self, EMPTY_TEXT, Replacement};
use crate::text::MappedText;

pub struct Heredoc {
    /// The command that receives the text, including its continuation lines.
    pub command: Range<usize>,
    pub body: Range<usize>,
    /// The rest of the last line of a quoted string.
    pub tail: Range<usize>,
    strips_tabs: bool,
    expands: bool,
}

struct Delimiter<'s> {
    name: &'s str,
    strips_tabs: bool,
    is_quoted: bool,
}

impl Heredoc {
    /// Returns the text that the command receives.
    pub fn extract_text(&self, script: &MappedText) -> MappedText<'static> {
        let count_stripped_tabs =
            |line: &str| if self.strips_tabs { line.len() - line.trim_start_matches('\t').len() } else { 0 };
        let text = splice::strip_line_prefixes(script, self.body.clone(), count_stripped_tabs);
        let text = if self.expands { mask_expansions(&text, !self.tail.is_empty()) } else { text };
        if script.text()[self.command.clone()].ends_with("printf ") { format::mask_verbs(&text) } else { text }
    }
}

pub fn find_heredocs(script: &str) -> Vec<Heredoc> {
    let (mut heredocs, mut offset, terminators) = (Vec::new(), 0, TerminatorIndex::from_script(script));
    while offset < script.len() {
        let is_continued = |line: &&str| line.trim_end_matches(['\r', '\n']).ends_with('\\');
        let continued_length: usize =
            script[offset..].split_inclusive('\n').take_while(is_continued).map(str::len).sum();
        let command = offset..find_next_line(script, offset + continued_length);
        if let Some(string) = parse_quoted_string(script, command.clone()) {
            offset = heredocs.push_mut(string).tail.end;
            continue;
        }
        offset = command.end;
        for delimiter in parse_delimiters(&script[command.clone()]) {
            // A `<<` without a terminator is not a here-document.
            let Some(end) = terminators.find_next(offset, &delimiter) else { continue };
            let Delimiter { strips_tabs, is_quoted, .. } = delimiter;
            heredocs.push(Heredoc {
                command: command.clone(),
                body: offset..end,
                tail: end..end,
                strips_tabs,
                expands: !is_quoted,
            });
            offset = find_next_line(script, end);
        }
    }
    heredocs
}

/// Parses the multiline string that `echo "`, `printf '`, `<<< '` or `NAME="` opens on `line`, if it starts like
/// a manifest.
fn parse_quoted_string(script: &str, line: Range<usize>) -> Option<Heredoc> {
    let open = line.start + script[line.clone()].rfind(['"', '\''])?;
    let (prefix, quote, first_line) =
        (&script[line.start..open], &script[open..=open], script[open + 1..line.end].trim());
    let has_known_prefix =
        ["echo ", "echo -n ", "printf ", "<<<", "<<< ", "="].iter().any(|before| prefix.ends_with(before));
    let is_opening_quote = has_known_prefix && prefix.matches(quote).count() % 2 == 0 && !prefix.contains('#');
    if !is_opening_quote
        || !(matches!(first_line, "" | "---")
            || first_line.starts_with("apiVersion:")
            || first_line.starts_with("kind:"))
    {
        return None;
    }
    let expands = quote == "\"";
    let close = if expands {
        find_closing_quote(script, open + 1, quote)?
    } else {
        open + 1 + script[open + 1..].find(quote)?
    };
    let (body, tail) = (open + 1..close, close..find_next_line(script, close));
    // Otherwise the shell word continues, or the quote is inside `$(...)`.
    let is_entire_word = script[close + 1..].chars().next().is_none_or(char::is_whitespace)
        && script[body.clone()].matches('(').count() == script[body.clone()].matches(')').count();
    is_entire_word.then_some(Heredoc { command: line.start..open, body, tail, strips_tabs: false, expands })
}

fn find_next_line(script: &str, offset: usize) -> usize {
    script[offset..].find('\n').map_or(script.len(), |end| offset + end + 1)
}

/// Line start offsets, keyed by the delimiter that the line would terminate and by whether tabs are stripped.
struct TerminatorIndex<'s>(FxHashMap<(&'s str, bool), Vec<usize>>);

impl<'s> TerminatorIndex<'s> {
    fn from_script(script: &'s str) -> Self {
        let (mut starts, mut start) = (FxHashMap::<_, Vec<_>>::default(), 0);
        for line in script.split_inclusive('\n') {
            let name = line.trim_end_matches(['\r', '\n', ')', '"', '\'']);
            starts.entry((name, false)).or_default().push(start);
            starts.entry((name.trim_start_matches('\t'), true)).or_default().push(start);
            start += line.len();
        }
        Self(starts)
    }

    fn find_next(&self, offset: usize, delimiter: &Delimiter<'s>) -> Option<usize> {
        let starts = self.0.get(&(delimiter.name, delimiter.strips_tabs))?;
        starts.get(starts.partition_point(|&start| start < offset)).copied()
    }
}

fn parse_delimiters(command: &str) -> impl Iterator<Item = Delimiter<'_>> {
    let code = if command.trim_start().starts_with('#') { "" } else { command.split(" # ").next().unwrap_or_default() };
    code.split("<<").skip(1).filter_map(|rest| {
        let word = rest.strip_prefix('-').unwrap_or(rest).trim_start_matches([' ', '\t']);
        let name = match word.strip_prefix(['"', '\'']) {
            Some(quoted) => quoted.split(['"', '\'']).next()?,
            None => word.split([' ', '\t', '\r', '\n', ';', '|', '&', '<', '>', ')', '"', '\'']).next()?,
        };
        let (strips_tabs, is_quoted) = (rest.starts_with('-'), word.starts_with(['"', '\'', '\\']));
        (!name.is_empty()).then_some(Delimiter { name: name.trim_start_matches('\\'), strips_tabs, is_quoted })
    })
}

/// Replaces the shell expansions in `body` with placeholders.
fn mask_expansions(body: &MappedText, is_quoted: bool) -> MappedText<'static> {
    let (text, mut offset, mut edits) = (body.text(), 0, Vec::new());
    while let Some(start) = text[offset..].find(['\\', '$', '`']).map(|relative_offset| offset + relative_offset) {
        let rest = &text[start..];
        let name_len = identifier_length(&rest[1..]);
        let (length, replacement) = match rest.as_bytes() {
            [b'\\', b'\r', b'\n', ..] => (3, EMPTY_TEXT),
            [b'\\', b'\n', ..] => (2, EMPTY_TEXT),
            [b'\\', b'\\' | b'$' | b'`', ..] => (2, Replacement::Text(&rest[1..2])),
            [b'\\', b'"', ..] if is_quoted => (2, Replacement::Text("\"")),
            [b'$', b'{', ..] => (bracketed_length(rest, b'{', b'}').unwrap_or(rest.len()), Replacement::Placeholder),
            [b'$', b'(', ..] => (bracketed_length(rest, b'(', b')').unwrap_or(rest.len()), Replacement::Placeholder),
            [b'$', b'@' | b'*' | b'#' | b'?' | b'$' | b'!', ..] => (2, Replacement::Placeholder),
            [b'$', ..] if name_len > 0 => (1 + name_len, Replacement::Placeholder),
            [b'`', ..] => (rest[1..].find('`').map_or(rest.len(), |end| end + 2), Replacement::Placeholder),
            _ => (1, Replacement::Text(&rest[..1])),
        };
        offset = start + length;
        edits.push((start..offset, replacement));
    }
    splice::edit_all(body, edits)
}
