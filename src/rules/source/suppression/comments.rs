//! Parses the suppression comments of a file, and computes the span that each covers.

use std::ops::Range;

use super::DIRECTIVE_PREFIX;
use crate::extract::{self, Input, Manifest, ManifestContext, Visitor};
use crate::index::Repository;
use crate::text::{MappedText, Span, find_line_range};
use crate::vfs::{File, Language};
use crate::yaml::Document;

/// Comment prefixes of the embedding languages. The template prefixes below are also recognized inside YAML.
const EMBEDDING_COMMENT_PREFIXES: [&str; 3] = ["#", "//", "<!--"];
const TEMPLATE_COMMENT_PREFIXES: [&str; 3] = ["/*", "{#", "{#-"];
/// Bounds the search for `]`. Far longer than any rule id.
const MAX_RULE_LIST_LENGTH: usize = 1024;

pub struct Suppression {
    pub span: Span,
    pub rule_ids: Vec<(String, Span)>,
    /// Covers the findings that start within this span, end inclusive.
    pub scope: Span,
    /// The document failed to parse, so most rules did not run and the suppression cannot be reported as unused.
    pub is_in_unparsed_document: bool,
}

pub fn parse_suppressions(repository: Repository, file: &File) -> Vec<Suppression> {
    let Some(text) = file.text().ok().filter(|text| text.contains(DIRECTIVE_PREFIX)) else { return Vec::new() };
    let mut layout = Layout::default();
    extract::visit_manifests(&Input::new(repository.files, repository.config, file, &text), &mut layout);
    layout.sort_and_merge();

    let mut suppressions: Vec<Suppression> = Vec::new();
    let mut line = 0..0;
    for (offset, _) in text.match_indices(DIRECTIVE_PREFIX) {
        let Some((span, rule_ids)) = parse_directive(&text, offset) else { continue };
        let is_same_line = line.contains(&offset);
        if !is_same_line {
            line = find_line_range(&text, offset);
        }
        let Some(comment_start) = layout.find_comment_start(&text[line.start..offset], offset, file.language) else {
            continue;
        };
        let is_standalone = text[line.start..comment_start].trim_start_matches([' ', '\t', '{', '-']).is_empty();
        let scope = match suppressions.last() {
            // Adjacent comments share one scope.
            Some(previous) if is_same_line || (is_standalone && previous.scope.start() > offset) => previous.scope,
            _ => layout.compute_scope(
                &text,
                if is_standalone { find_next_code_line(&text, line.end) } else { line.clone() },
                is_standalone,
            ),
        };
        let is_in_unparsed_document = layout.find_document_at(scope.end()).is_some_and(|document| !document.is_parsed);
        suppressions.push(Suppression { span, rule_ids, scope, is_in_unparsed_document });
    }
    suppressions
}

/// Parses `kubevet: ignore[rule-a, rule-b]` at `offset`.
fn parse_directive(text: &str, offset: usize) -> Option<(Span, Vec<(String, Span)>)> {
    let rest = text[offset + DIRECTIVE_PREFIX.len()..].trim_start_matches(' ').strip_prefix("ignore")?;
    let mut start = text.len() - rest.len();
    let list = rest[..rest.floor_char_boundary(MAX_RULE_LIST_LENGTH)].trim_start_matches(' ').strip_prefix('[');
    let list = list.and_then(|list| list.lines().next()?.split_once(']')).map_or("", |(list, _)| list);
    let span = Span::new(offset, start);
    start += rest.len() - rest.trim_start_matches(' ').len() + 1;
    let parse_id = |raw_id: &str| {
        let id_start = start + raw_id.len() - raw_id.trim_start().len();
        start += raw_id.len() + 1;
        Some((raw_id.trim().to_owned(), Span::new(id_start, id_start + raw_id.trim().len())))
            .filter(|(id, _)| !id.is_empty())
    };
    Some((span, list.split(',').filter_map(parse_id).collect()))
}

/// The locations of a file's YAML documents and comments, as file offsets.
#[derive(Default)]
struct Layout {
    documents: Vec<DocumentRange>,
    comments: Vec<Span>,
}

#[derive(Clone, Copy)]
struct DocumentRange {
    span: Span,
    first_token: usize,
    is_parsed: bool,
}

impl Visitor for Layout {
    fn visit_document(&mut self, document: &Document, mapped_text: &MappedText, _: &ManifestContext) {
        let first_line = find_next_code_line(mapped_text.text(), document.span.start()).start.min(document.span.end());
        let first_token =
            mapped_text.map_span(Span::at(document.root.map_or(first_line, |root| root.span.start()))).start();
        self.documents.push(DocumentRange {
            span: mapped_text.map_span(document.span),
            first_token,
            is_parsed: document.root.is_some(),
        });
        self.comments.extend(document.comments.iter().map(|comment| mapped_text.map_span(*comment)));
    }

    fn visit_manifest(&mut self, _: &Manifest) {}
}

impl Layout {
    /// Sorts by offset and merges overlapping documents, such as nested documents and template variants.
    fn sort_and_merge(&mut self) {
        self.comments.sort_unstable();
        self.documents.sort_by_key(|document| document.span.start());
        self.documents.dedup_by(|inner, outer| {
            let overlaps = inner.span.start() < outer.span.end();
            if overlaps {
                outer.span = outer.span.to(inner.span);
            }
            overlaps
        });
    }

    fn find_document_at(&self, offset: usize) -> Option<&DocumentRange> {
        let end_index = self.documents.partition_point(|document| document.span.start() <= offset);
        self.documents[..end_index].last().filter(|document| offset <= document.span.end())
    }

    /// Returns the start of the comment that contains `offset`, or `None` if it is content, as in a block scalar.
    fn find_comment_start(&self, line_prefix: &str, offset: usize, language: Option<Language>) -> Option<usize> {
        let end_index = self.comments.partition_point(|comment| comment.start() <= offset);
        if let Some(comment) = self.comments[..end_index].last().filter(|comment| offset < comment.end()) {
            let is_directive = line_prefix.trim_end().ends_with('#');
            return is_directive.then(|| comment.start().max(offset - line_prefix.len()));
        }
        let embedding_prefixes: &[&str] = match self.find_document_at(offset) {
            Some(document) if document.is_parsed => &[],
            None if language == Some(Language::Markdown) => &["<!--"],
            _ => &EMBEDDING_COMMENT_PREFIXES,
        };
        let code = TEMPLATE_COMMENT_PREFIXES
            .iter()
            .chain(embedding_prefixes)
            .find_map(|prefix| line_prefix.trim_end().strip_suffix(prefix))?;
        // A comment prefix after a quote or other punctuation is quoted text, not a comment.
        (code.is_empty() || code.ends_with([' ', '\t', '{'])).then_some(offset - line_prefix.len() + code.len())
    }

    /// Returns the span of `line`, the lines nested below it, and the documents that it starts.
    fn compute_scope(&self, text: &str, line: Range<usize>, is_below_comment: bool) -> Span {
        let mut scope = Span::new(line.start, find_block_end(text, &line));
        let enclosing = self.find_document_at(line.start).filter(|document| document.span.end() > line.start);
        if let Some(document) = enclosing {
            let is_first = is_below_comment && document.first_token >= line.start;
            return if is_first { scope.to(document.span) } else { scope };
        }
        // A string literal starts on the same line; a heredoc or a fenced block starts on the next.
        let following =
            &self.documents[self.documents.partition_point(|document| document.span.start() < line.start)..];
        let mut covered_end = line.end;
        for document in following {
            let gap = text.get(covered_end..document.span.start()).unwrap_or_default();
            if !matches!(gap.trim(), "" | "---") {
                break;
            }
            (scope, covered_end) = (scope.to(document.span), document.span.end());
        }
        scope
    }
}

/// Yields the lines from `offset` onward that are not blank, comments or `---`.
fn iter_code_lines(text: &str, offset: usize) -> impl Iterator<Item = Range<usize>> {
    let mut start = offset;
    text[offset..].split_inclusive(['\n', '\r']).filter_map(move |line| {
        start += line.len();
        let content = line.trim().trim_start_matches(['{', '-', ' ']);
        let is_comment = EMBEDDING_COMMENT_PREFIXES
            .iter()
            .chain(&TEMPLATE_COMMENT_PREFIXES)
            .any(|prefix| content.starts_with(prefix));
        let is_skipped = is_comment || matches!(line.trim(), "" | "---");
        (!is_skipped).then(|| start - line.len()..start - line.len() + line.trim_end().len())
    })
}

fn find_next_code_line(text: &str, offset: usize) -> Range<usize> {
    iter_code_lines(text, offset).next().unwrap_or(text.len()..text.len())
}

/// Returns the end offset of the lines nested under `line`. List items may have the same indentation as their key.
fn find_block_end(text: &str, line: &Range<usize>) -> usize {
    let get_nesting = |line: &Range<usize>| {
        let content = text[line.clone()].trim_start();
        (line.len() - content.len(), content.starts_with("- ") || content == "-")
    };
    let (indentation, is_item) = get_nesting(line);
    let is_nested = |next_line: &Range<usize>| get_nesting(next_line) > (indentation, is_item);
    iter_code_lines(text, line.end).take_while(is_nested).last().map_or(line.end, |last| last.end)
}
