//! Splits YAML-like text into keys and values by indentation and brackets.
//!
//! Unlike the parser, the scanner accepts any text, because most findings that are near a credential are in text that
//! does not parse. The content of a block scalar is scanned like nested YAML.

use std::ops::Range;

use crate::text::{Span, find_line_range};

const TAB_WIDTH: usize = 8;
const BLANKS: [char; 2] = [' ', '\t'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    /// `key: value`.
    Field,
    /// A list item, or a flow collection that has no key.
    Item,
    /// A value where a key is expected, or a continuation line.
    Text,
    Comment,
}

/// At most one line long. A parent precedes its children.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub kind: EntryKind,
    /// The key with its colon, the dash or the bracket. Empty if there is none.
    pub key: Span,
    /// The scalar on the line of the key. Empty if there is none.
    pub value: Span,
    pub parent: Option<usize>,
}

impl Entry {
    pub fn span(&self) -> Span {
        self.key.to(self.value)
    }

    /// Returns the key of a field without its quotes and colon, or the empty string for any other entry.
    pub fn get_name<'t>(&self, text: &'t str) -> &'t str {
        let key = text.get(self.key.range()).and_then(|key| key.strip_suffix(':'));
        key.map_or("", unquote)
    }

    pub fn get_value<'t>(&self, text: &'t str) -> &'t str {
        text.get(self.value.range()).map_or("", unquote)
    }
}

fn unquote(text: &str) -> &str {
    text.trim_matches([' ', '\t', '"', '\'', '\\'])
}

/// Splits `text` at each `---` that starts an object. Any other may be a stray line within the preceding object.
pub fn split_documents(text: &str) -> Vec<Range<usize>> {
    let is_separator = |&offset: &usize| text[offset + 3..].chars().next().is_none_or(char::is_whitespace);
    let separators = text.match_indices("\n---").map(|(offset, _)| offset + 1).filter(is_separator);
    let (mut documents, mut start) = (Vec::<Range<usize>>::new(), 0);
    for end in separators.chain([text.len()]) {
        match documents.last_mut() {
            Some(last) if !text[start..end].contains("\nkind:") => last.end = end,
            _ => documents.push(start..end),
        }
        start = end;
    }
    documents
}

pub fn scan_entries(text: &str, document: Range<usize>) -> Vec<Entry> {
    let mut scanner = Scanner { text: &text[..document.end], ..Scanner::default() };
    let mut start = document.start;
    while start < document.end {
        let end = find_line_range(scanner.text, start).end;
        scanner.scan_line(start..end);
        start = end + 1;
    }
    scanner.entries
}

#[derive(Default)]
struct Scanner<'t> {
    text: &'t str,
    entries: Vec<Entry>,
    /// The unscanned part of the current line.
    line: Range<usize>,
    /// The column and index of each open block entry.
    block_stack: Vec<(usize, usize)>,
    /// The index of each open flow collection, and whether it is a list.
    flow_stack: Vec<(usize, bool)>,
    /// The entry on this line that has no value yet.
    pending: Option<usize>,
}

impl<'t> Scanner<'t> {
    fn scan_line(&mut self, line: Range<usize>) {
        (self.line, self.pending) = (line.clone(), None);
        let rest = self.skip_blanks();
        let indentation = &self.text[line.start..self.line.start];
        let column = indentation.len() + indentation.matches('\t').count() * (TAB_WIDTH - 1);
        // An unclosed flow collection ends at the next block entry that is not nested in it.
        let is_dedented = self.block_stack.last().is_some_and(|&(open_column, _)| column <= open_column);
        if is_dedented && rest.starts_with(|first: char| first.is_alphabetic() || first == '-') {
            self.flow_stack.clear();
        }
        if self.flow_stack.is_empty() {
            self.scan_block_keys(column);
        }
        while !self.skip_blanks().is_empty() {
            self.scan_token(column);
        }
    }

    /// Scans the dashes and the key that start a line.
    fn scan_block_keys(&mut self, mut column: usize) {
        while self.skip_blanks().strip_prefix('-').is_some_and(|rest| rest.is_empty() || rest.starts_with(BLANKS)) {
            let start = self.line.start;
            self.push_block_entry(EntryKind::Item, 1, column);
            self.skip_blanks();
            column += self.line.start - start;
        }
        let rest = self.skip_blanks();
        if let Some(length) = measure_key(rest, false).filter(|_| !rest.starts_with('#') && !starts_flow(rest)) {
            self.push_block_entry(EntryKind::Field, length, column);
        }
    }

    fn scan_token(&mut self, column: usize) {
        let (rest, flow) = (self.skip_blanks(), self.flow_stack.last().copied());
        if rest.starts_with('#') {
            let parent = flow.map(|(index, _)| index).or(self.block_stack.last().map(|&(_, index)| index));
            self.push_value(EntryKind::Comment, rest.len(), parent);
        } else if starts_flow(rest) {
            let parent = self.find_parent(column);
            let index = match self.pending.take() {
                Some(index) => {
                    self.consume(1);
                    index
                }
                None => self.push_key(EntryKind::Item, 1, parent),
            };
            self.flow_stack.push((index, rest.starts_with('[')));
        } else if flow.is_some() && rest.starts_with([',', ']', '}']) {
            self.flow_stack.truncate(self.flow_stack.len() - usize::from(!rest.starts_with(',')));
            self.pending = None;
            self.consume(1);
        } else if let Some((parent, _)) = flow.filter(|_| self.pending.is_none())
            && let Some(length) = measure_key(rest, true)
        {
            self.pending = Some(self.push_key(EntryKind::Field, length, Some(parent)));
        } else {
            let length = measure_scalar(rest, flow.is_some(), false);
            if let Some(index) = self.pending.take() {
                self.entries[index].value = self.consume(length);
            } else {
                let kind = if flow.is_some_and(|(_, is_list)| is_list) { EntryKind::Item } else { EntryKind::Text };
                // The indentation of a template action has no meaning.
                let parent = self.find_parent(if rest.starts_with("{{") { usize::MAX } else { column });
                self.push_value(kind, length, parent);
            }
        }
    }

    /// Returns the parent of an entry without a key, on a line that is indented to `column`.
    fn find_parent(&self, column: usize) -> Option<usize> {
        let open_count = self.block_stack.partition_point(|&(open_column, _)| open_column < column);
        let block_parent = self.block_stack[..open_count].last().map(|&(_, index)| index);
        self.flow_stack.last().map(|&(index, _)| index).or(block_parent)
    }

    fn push_block_entry(&mut self, kind: EntryKind, key_length: usize, column: usize) {
        let is_closed = |&mut (open_column, index): &mut (usize, usize)| {
            // A list may have the indentation of its key.
            let is_list_key = kind == EntryKind::Item && self.entries[index].kind == EntryKind::Field;
            open_column > column || (open_column == column && !is_list_key)
        };
        while self.block_stack.pop_if(is_closed).is_some() {}
        let index = self.push_key(kind, key_length, self.block_stack.last().map(|&(_, index)| index));
        self.block_stack.push((column, index));
        self.pending = Some(index);
    }

    fn push_key(&mut self, kind: EntryKind, length: usize, parent: Option<usize>) -> usize {
        let key = self.consume(length);
        self.entries.push(Entry { kind, key, value: Span::at(key.end()), parent });
        self.entries.len() - 1
    }

    fn push_value(&mut self, kind: EntryKind, length: usize, parent: Option<usize>) {
        let value = self.consume(length);
        self.entries.push(Entry { kind, key: Span::at(value.start()), value, parent });
    }

    fn consume(&mut self, length: usize) -> Span {
        self.line.start += length;
        Span::new(self.line.start - length, self.line.start)
    }

    /// Skips spaces and tabs, and returns the rest of the line.
    fn skip_blanks(&mut self) -> &'t str {
        let rest = self.text[self.line.clone()].trim_start_matches(BLANKS);
        self.line.start = self.line.end - rest.len();
        rest
    }
}

fn starts_flow(text: &str) -> bool {
    text.starts_with(['[', '{']) && !text.starts_with("{{")
}

/// Returns the length of the key that starts `text`, including its colon.
fn measure_key(text: &str, is_flow: bool) -> Option<usize> {
    let after_key = text[measure_scalar(text, is_flow, true)..].trim_start_matches(BLANKS);
    after_key.starts_with(':').then(|| text.len() - after_key.len() + 1)
}

/// Returns the length of the scalar that starts `text`, which is at least 1 unless `is_key` is true.
fn measure_scalar(text: &str, is_flow: bool, is_key: bool) -> usize {
    let (bytes, quoted_length) = (text.as_bytes(), measure_quoted(text));
    let (mut length, mut placeholder_depth) = (quoted_length, 0_usize);
    while let rest @ [first, ..] = &bytes[length..] {
        match rest {
            [b'{', ..] => placeholder_depth += 1,
            [b'}', ..] if placeholder_depth > 0 => placeholder_depth -= 1,
            [b' ' | b'\t', b'#', ..] => break,
            _ if placeholder_depth > 0 => {}
            [b':'] | [b':', b' ' | b'\t', ..] if is_key => break,
            [b':', ..] if is_key && length == quoted_length && length > 0 => break,
            _ if is_flow && b",]}".contains(first) => break,
            _ => {}
        }
        length += 1;
    }
    text[..length].trim_end_matches(BLANKS).len()
}

/// Returns the length of the quoted string that starts `text`, or 0 if there is none or it is not closed.
fn measure_quoted(text: &str) -> usize {
    let mut bytes = text.bytes().enumerate();
    let Some((_, quote @ (b'"' | b'\''))) = bytes.next() else { return 0 };
    while let Some((index, byte)) = bytes.next() {
        match byte {
            b'\\' if quote == b'"' => _ = bytes.next(),
            _ if byte == quote => return index + 1,
            _ => {}
        }
    }
    0
}
