//! The keys and values of a file by source position, each classified as secret or public.

use std::ops::Range;

use super::classify::{Secrecy, Usage, classify_entries};
use super::scanner::{Entry, EntryKind, scan_entries};
use crate::text::{MappedText, Span, find_line_range};

/// An entry whose spans are offsets into the source file.
#[derive(Clone, Copy, Debug)]
pub struct SourceEntry {
    pub entry: Entry,
    pub secrecy: Secrecy,
    /// The document of the entry has a credential.
    pub is_near_credential: bool,
}

#[derive(Default)]
pub struct Outline {
    /// In document order. A parent precedes its children.
    entries: Vec<SourceEntry>,
    /// The indexes of `entries`, by start offset.
    sorted_indexes: Vec<usize>,
    /// Sorted and disjoint. Text is secret if any document that contains it classifies it so.
    secret_spans: Vec<Span>,
}

impl Outline {
    /// Adds the entries in the range `document` of `mapped_text`. Call [`Self::finish`] after the last document.
    pub fn add_document(&mut self, mapped_text: &MappedText, document: Range<usize>, usage: Usage) {
        let entries = scan_entries(mapped_text.text(), document);
        let secrecies = classify_entries(mapped_text.text(), &entries, usage);
        let is_near_credential = secrecies.iter().any(|secrecy| secrecy.has_credential);
        let first_index = self.entries.len();
        for (entry, secrecy) in entries.into_iter().zip(secrecies) {
            let key = mapped_text.map_span(entry.key);
            let value = if entry.value.is_empty() { Span::at(key.end()) } else { mapped_text.map_span(entry.value) };
            self.secret_spans.extend(secrecy.is_key_secret.then_some(key));
            self.secret_spans.extend(secrecy.is_value_secret.then_some(value));
            let entry = Entry { key, value, parent: entry.parent.map(|parent| first_index + parent), ..entry };
            self.entries.push(SourceEntry { entry, secrecy, is_near_credential });
        }
    }

    pub fn finish(&mut self) {
        self.sorted_indexes = (0..self.entries.len()).collect();
        self.sorted_indexes.sort_by_key(|&index| self.entries[index].entry.key.start());
        self.secret_spans.sort_unstable();
        self.secret_spans.dedup_by(|next, merged| {
            let overlaps = next.start() <= merged.end();
            *merged = if overlaps { merged.to(*next) } else { *merged };
            overlaps
        });
    }

    pub fn get(&self, index: usize) -> &SourceEntry {
        &self.entries[index]
    }

    /// Returns true if any byte of `span` is secret.
    pub fn is_secret(&self, span: Span) -> bool {
        let index = self.secret_spans.partition_point(|secret| secret.end() <= span.start());
        !span.is_empty() && self.secret_spans.get(index).is_some_and(|secret| secret.start() < span.end())
    }

    /// Returns the innermost entry at `offset` or, between entries, the nearest one on the same line of `text`.
    pub fn find_entry(&self, text: &str, offset: usize) -> Option<usize> {
        let position = self.sorted_indexes.partition_point(|&index| self.entries[index].entry.key.start() <= offset);
        let (previous, next) =
            (self.sorted_indexes[..position].last().copied(), self.sorted_indexes.get(position).copied());
        let get_span = |index: usize| self.entries[index].entry.span();
        let is_on_line = |gap: Span| text.get(gap.range()).is_some_and(|gap| !gap.contains(['\n', '\r']));
        (previous.filter(|&index| offset < get_span(index).end()))
            .or_else(|| next.filter(|&index| is_on_line(Span::new(offset, get_span(index).start()))))
            .or_else(|| previous.filter(|&index| is_on_line(Span::new(get_span(index).end(), offset))))
    }

    /// Yields the entry at `index` and its ancestors, innermost first.
    pub fn iter_lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.entries[index].entry.parent)
    }

    /// Yields the entry at `index` and its descendants on the same line of `text`, except for comments.
    pub fn iter_line_subtree(&self, text: &str, index: usize) -> impl Iterator<Item = usize> {
        let line = Span::from(find_line_range(text, self.entries[index].entry.key.start()));
        let is_descendant = move |&other: &usize| {
            let entry = self.entries[other].entry;
            entry.parent.is_some_and(|parent| parent >= index)
                && entry.kind != EntryKind::Comment
                && line.contains(entry.span())
        };
        std::iter::once(index).chain((index + 1..self.entries.len()).take_while(is_descendant))
    }
}
