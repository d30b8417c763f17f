//! Extracted text with a source map.

use std::borrow::Cow;
use std::ops::Range;

use super::{Span, placeholder};

/// A range of a mapped text that starts at `offset`, and its span in the source file.
#[derive(Clone, Copy, Debug)]
struct Segment {
    offset: usize,
    source_span: Span,
    /// The segment is a byte-for-byte copy, so offsets within it map one to one.
    verbatim: bool,
}

/// Text that maps each byte to its source file, through any number of embedding levels.
#[derive(Clone, Debug)]
pub struct MappedText<'t> {
    text: Cow<'t, str>,
    /// Sorted by `offset`. Empty if the text is the whole file.
    segments: Vec<Segment>,
}

impl<'t> MappedText<'t> {
    pub fn from_source(text: &'t str) -> Self {
        Self { text: Cow::Borrowed(text), segments: Vec::new() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns a copy of the source map with empty text, which can outlive the text.
    pub fn without_text(&self) -> MappedText<'static> {
        MappedText { text: Cow::Borrowed(""), segments: self.segments.clone() }
    }

    /// Returns a builder for a text that is derived from this one.
    pub fn builder(&self) -> MappedTextBuilder<'_> {
        MappedTextBuilder { parent: self, text: String::new(), segments: Vec::new() }
    }

    /// Maps `span` to the source file.
    pub fn map_span(&self, span: Span) -> Span {
        if self.segments.is_empty() {
            return span;
        }
        let first = self.segments[self.find_segment_index(span.start())];
        let start = first.map_range(span.start()..span.start()).start();
        if span.is_empty() {
            return Span::at(start);
        }
        let last = self.segments[self.find_segment_index(span.end() - 1)];
        Span::new(start, last.map_range(span.end()..span.end()).end())
    }

    /// Like [`Self::map_span`], but returns `None` unless the file contains the same bytes, as an edit requires.
    pub fn map_verbatim_span(&self, span: Span) -> Option<Span> {
        if self.segments.is_empty() {
            return Some(span);
        }
        let segment = self.segments[self.find_segment_index(span.start())];
        (segment.verbatim && span.end() - segment.offset <= segment.source_span.len())
            .then(|| segment.map_range(span.range()))
    }

    fn find_segment_index(&self, offset: usize) -> usize {
        self.segments.partition_point(|segment| segment.offset <= offset).saturating_sub(1)
    }
}

impl Segment {
    /// Maps `range`, which is within this segment, to the source file.
    fn map_range(self, range: Range<usize>) -> Span {
        let map_offset =
            |offset: usize| self.source_span.start() + offset.saturating_sub(self.offset).min(self.source_span.len());
        if self.verbatim { Span::new(map_offset(range.start), map_offset(range.end)) } else { self.source_span }
    }
}

/// Builds a [`MappedText`]. All ranges refer to the parent text.
pub struct MappedTextBuilder<'p> {
    parent: &'p MappedText<'p>,
    text: String,
    segments: Vec<Segment>,
}

impl MappedTextBuilder<'_> {
    /// Returns the text built so far.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Appends `range` of the parent text unchanged.
    pub fn push_verbatim(&mut self, range: Range<usize>) {
        if range.is_empty() {
            return;
        }
        let (parent, offset) = (self.parent, self.text.len());
        if parent.segments.is_empty() {
            self.segments.push(Segment { offset, source_span: range.clone().into(), verbatim: true });
        }
        let overlapping = parent.segments.iter().skip(parent.find_segment_index(range.start));
        for segment in overlapping.take_while(|segment| segment.offset < range.end) {
            let start = segment.offset.max(range.start);
            self.segments.push(Segment {
                offset: offset + start - range.start,
                source_span: segment.map_range(start..range.end),
                ..*segment
            });
        }
        self.text.push_str(&parent.text[range]);
    }

    /// Appends `text` as the replacement of `range`, such as the value of an escape sequence or decoded data.
    pub fn push_replacement(&mut self, text: &str, range: Range<usize>) {
        self.push_opaque_segment(range);
        self.text.push_str(text);
    }

    /// Appends a placeholder for `range`. Two placeholders are equal if their `source_text` is equal.
    pub fn push_placeholder(&mut self, source_text: &str, range: Range<usize>) {
        self.push_opaque_segment(range);
        placeholder::push(&mut self.text, source_text);
    }

    fn push_opaque_segment(&mut self, range: Range<usize>) {
        self.segments.push(Segment {
            offset: self.text.len(),
            source_span: self.parent.map_span(range.into()),
            verbatim: false,
        });
    }

    pub fn finish(self) -> MappedText<'static> {
        MappedText { text: Cow::Owned(self.text), segments: self.segments }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_map_through_nested_texts() {
        let file = r#"x = "one\ttwo three""#;
        let source = MappedText::from_source(file);
        let mut literal = source.builder();
        literal.push_verbatim(5..8);
        literal.push_replacement("\t", 8..10);
        literal.push_verbatim(10..19);
        let literal = literal.finish();
        let mut inner = literal.builder();
        inner.push_verbatim(2..7);
        let inner = inner.finish();

        assert_eq!(inner.text(), "e\ttwo");
        assert_eq!(&file[inner.map_span(Span::new(1, 2)).range()], r"\t");
        assert_eq!(&file[inner.map_span(Span::new(0, 4)).range()], r"e\ttw");
        assert_eq!(inner.map_verbatim_span(Span::new(2, 5)), Some(Span::new(10, 13)));
        assert_eq!(inner.map_verbatim_span(Span::new(0, 4)), None);
    }
}
