//! Computes the spaces that replace a tab in indentation.
//!
//! The author's tab width is unknown, so each candidate width is tried. A fix is produced only if all widths
//! that parse plausibly yield the same tree.

use crate::text::{Span, find_line_range};
use crate::yaml::{self, Node};

/// Common widths come first, because the first of the equivalent widths is used.
const TAB_WIDTHS: [usize; 10] = [2, 4, 8, 6, 10, 12, 14, 16, 3, 1];
/// Limits the cost of reparsing the document once per width.
const MAX_DOCUMENT_BYTES: usize = 1 << 20;

/// The part of a line's indentation from its first tab onward, including any `- ` indicators.
struct TabIndent {
    span: Span,
    column: usize,
    is_blank_line: bool,
    /// Whether the previous line also has a tab in its indentation.
    continues_run: bool,
}

/// Returns the edits that fix the tab at `tab_offset` and, if unambiguous, the other tabs in `document`.
pub fn compute_tab_fixes(text: &str, document: Span, tab_offset: usize) -> Vec<(Span, String)> {
    let indents = if document.len() <= MAX_DOCUMENT_BYTES { find_tab_indents(text, document) } else { Vec::new() };
    let Some(index) = indents.iter().position(|indent| indent.span.range().contains(&tab_offset)) else {
        return Vec::new();
    };
    // Tabs at different depths may fit no single width, and a later syntax error fails at every width.
    // So the first run of tab-indented lines is also tried with progressively shorter parts of the document.
    let run =
        &indents[..(index + 1..indents.len()).find(|&next| !indents[next].continues_run).unwrap_or(indents.len())];
    let next_run = indents.get(run.len()).map_or(document.end(), |next| find_line_range(text, next.span.start()).start);
    let last_line = find_line_range(text, run[run.len() - 1].span.end());
    let next_line = find_line_range(text, text.len() - text[last_line.end..].trim_start().len());
    let attempts = [(document.end(), indents.as_slice()), (next_run, run), (next_line.end.min(next_run), run)];
    let try_parse = |(end, indents)| {
        find_best_parses(text, Span::new(document.start(), end), indents).map(|candidates| (candidates, indents))
    };
    let Some((candidates, indents)) = attempts.into_iter().find_map(try_parse) else { return Vec::new() };
    let is_certain = candidates.iter().all(|candidate| candidate.tree == candidates[0].tree);
    if is_certain { build_edits(text, indents, candidates[0].width) } else { Vec::new() }
}

/// Returns the edit that aligns a folded list item with the plain scalar item above it.
pub fn align_list_item(text: &str, tab_offset: usize) -> Option<(Span, String)> {
    let line = find_line_range(text, tab_offset);
    let previous_line = &text[find_line_range(text, text[..line.start].trim_end().len())];
    let item = previous_line.trim_start_matches(' ');
    let indentation = text[line.clone()].len() - text[line.clone()].trim_start_matches([' ', '\t']).len();
    (item.starts_with("- ") && !item.contains(": "))
        .then(|| (Span::new(line.start, line.start + indentation), " ".repeat(previous_line.len() - item.len())))
}

fn build_edits(text: &str, indents: &[TabIndent], width: usize) -> Vec<(Span, String)> {
    indents.iter().map(|indent| (indent.span, indent.expand_tabs(text, width))).collect()
}

/// Returns the parses of `range` with the fewest anomalies, or `None` if it fails to parse at every width.
fn find_best_parses(text: &str, range: Span, indents: &[TabIndent]) -> Option<Vec<ParseCandidate>> {
    // A tab that follows space indentation may be redundant, so width 0 is also tried.
    let widths = TAB_WIDTHS
        .into_iter()
        .chain(indents.iter().all(|indent| text[..indent.span.start()].ends_with(' ')).then_some(0));
    let parse_with_width =
        |width| ParseCandidate::parse(&apply_edits(text, range, &build_edits(text, indents, width)), width);
    let mut candidates: Vec<_> = widths.filter_map(parse_with_width).collect();
    let min_anomaly_count = candidates.iter().map(|candidate| candidate.anomaly_count).min()?;
    candidates.retain(|candidate| candidate.anomaly_count == min_anomaly_count);
    Some(candidates)
}

struct ParseCandidate {
    width: usize,
    tree: serde_json::Value,
    /// The number of null values and folded plain scalars, both symptoms of incorrect indentation.
    anomaly_count: usize,
}

impl ParseCandidate {
    fn parse(text: &str, width: usize) -> Option<Self> {
        let arena = yaml::Arena::new();
        let document = yaml::parse_documents(text, &arena).next()?;
        let root = document.root.filter(|_| document.errors.is_empty())?;
        let folded_lines = |node: &Node| {
            let source_text = node.as_text().and(text.get(node.span.range()));
            source_text
                .filter(|source_text| !source_text.starts_with(['|', '>', '"', '\'']))
                .unwrap_or_default()
                .lines()
                .skip(1)
        };
        // Reject a parse that folds a list item into the previous line, even if it is the only candidate.
        let folded_item_count =
            count_nodes(&root, &|node| folded_lines(node).any(|line| line.trim_start().starts_with("- ")));
        let anomaly_count = count_nodes(&root, &|node| node.is_null() || folded_lines(node).next().is_some());
        (folded_item_count == 0).then(|| Self { width, tree: root.to_json(), anomaly_count })
    }
}

fn count_nodes(node: &Node, predicate: &dyn Fn(&Node) -> bool) -> usize {
    usize::from(predicate(node)) + node.children().iter().map(|child| count_nodes(child, predicate)).sum::<usize>()
}

fn apply_edits(text: &str, range: Span, edits: &[(Span, String)]) -> String {
    let (mut result, mut copied_end) = (String::with_capacity(range.len()), range.start());
    for (span, spaces) in edits {
        result.extend([&text[copied_end..span.start()], spaces]);
        copied_end = span.end();
    }
    result + &text[copied_end..range.end()]
}

impl TabIndent {
    fn expand_tabs(&self, text: &str, width: usize) -> String {
        let mut spaces = String::new();
        for character in text[self.span.range()].chars().filter(|_| !self.is_blank_line) {
            match character {
                '\t' if width == 0 => {}
                '\t' => spaces.push_str(&" ".repeat(width - (self.column + spaces.len()) % width)),
                _ => spaces.push(character),
            }
        }
        spaces
    }
}

/// Returns the tab indents of `document`, excluding tabs that are block scalar content.
fn find_tab_indents(text: &str, document: Span) -> Vec<TabIndent> {
    let (mut indents, mut start, mut continues_run) = (Vec::new(), document.start(), false);
    let mut block_state = BlockScalarState::Outside;
    for line in text[document.range()].split_inclusive('\n') {
        let content = line.trim_end_matches(['\n', '\r']);
        let prefix = &content[..content.len() - strip_indent(content).len()];
        let is_blank_line = content.trim().is_empty();
        block_state = block_state.advance(content, is_blank_line);
        let first_tab = prefix.find('\t').filter(|_| !block_state.contains_line(content));
        if let Some(column) = first_tab {
            let span = Span::new(start + if is_blank_line { 0 } else { column }, start + prefix.len());
            indents.push(TabIndent { span, column, is_blank_line, continues_run });
        }
        continues_run = first_tab.is_some() || (continues_run && is_blank_line);
        if !block_state.contains_line(content) && is_block_scalar_header(content) {
            block_state = BlockScalarState::AfterHeader {
                key_indentation: prefix.len()
                    - if strip_indent(content).contains(':') { 0 } else { 2.min(prefix.len()) },
            };
        }
        start += line.len();
    }
    indents
}

fn strip_indent(line: &str) -> &str {
    let mut rest = line.trim_start_matches([' ', '\t']);
    while let Some(item) = rest.strip_prefix('-').filter(|item| item.starts_with([' ', '\t'])) {
        rest = item.trim_start_matches([' ', '\t']);
    }
    rest
}

fn is_block_scalar_header(line: &str) -> bool {
    let header = line.split(" #").next().unwrap_or(line).trim_end();
    let header = header.trim_end_matches(|character: char| matches!(character, '+' | '-' | '1'..='9'));
    header.strip_suffix(['|', '>']).is_some_and(|before| before.ends_with([' ', '\t']))
}

/// The position of a line relative to a block scalar.
#[derive(Clone, Copy)]
enum BlockScalarState {
    Outside,
    /// Directly after a block scalar header.
    AfterHeader {
        key_indentation: usize,
    },
    Inside {
        indentation: usize,
    },
}

impl BlockScalarState {
    fn advance(self, line: &str, is_blank: bool) -> Self {
        let spaces = count_leading_spaces(line);
        match self {
            _ if is_blank => self,
            Self::AfterHeader { key_indentation } if spaces > key_indentation => Self::Inside { indentation: spaces },
            Self::Inside { indentation } if spaces >= indentation || line[spaces..].starts_with('\t') => self,
            _ => Self::Outside,
        }
    }

    fn contains_line(self, line: &str) -> bool {
        matches!(self, Self::Inside { indentation } if count_leading_spaces(line) >= indentation)
    }
}

fn count_leading_spaces(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Applies fixes until a fixed point, as `--fix` does.
    fn fix_tabs(text: &str) -> String {
        let arena = yaml::Arena::new();
        let document = yaml::parse_documents(text, &arena).next().unwrap();
        let edits = match document.errors.first() {
            Some(error) if error.kind == yaml::ParseErrorKind::Tab => {
                compute_tab_fixes(text, document.span, error.span.start())
            }
            Some(error) if error.kind == yaml::ParseErrorKind::FoldingTab => {
                Vec::from_iter(align_list_item(text, error.span.start()))
            }
            _ => Vec::new(),
        };
        if edits.is_empty() { text.to_owned() } else { fix_tabs(&apply_edits(text, document.span, &edits)) }
    }

    #[test]
    fn unambiguous_tab_is_replaced_with_spaces() {
        for (text, expected) in [
            ("a:\n  b: 1\n\tc: 2\n", "a:\n  b: 1\n  c: 2\n"),
            ("a:\n  b:\n\tc: 2\n", "a:\n  b:\n    c: 2\n"),
            ("a:\n- b:\n  - c:\n\t- x\n    - y\n", "a:\n- b:\n  - c:\n    - x\n    - y\n"),
            ("a:\n\tb:\n\t\t- c: 1\n\t\t  d: 2\n", "a:\n  b:\n    - c: 1\n      d: 2\n"),
            ("a:\n  -\tb\n", "a:\n  - b\n"),
            ("a:\n-\tb: 1\n    c: 2\n", "a:\n-   b: 1\n    c: 2\n"),
            ("a: '1'\r\n \t\r\nb: 2\r\n", "a: '1'\r\n\r\nb: 2\r\n"),
            ("a:\n  b: 1\n  \tc: 2\n  d: 3\n", "a:\n  b: 1\n  c: 2\n  d: 3\n"),
            ("a:\n  - b\n   \t- c\n", "a:\n  - b\n  - c\n"),
            ("a:\n\tb: 1\n  c:\n    d: 1\n\te: 1\n    f: 1\n", "a:\n  b: 1\n  c:\n    d: 1\n    e: 1\n    f: 1\n"),
            ("a:\n\tb: 1\n  c: 2\nd: x: y\n", "a:\n  b: 1\n  c: 2\nd: x: y\n"),
            ("a:\n\tb: 1\n  make: |\n    all:\n    \tcc\n", "a:\n  b: 1\n  make: |\n    all:\n    \tcc\n"),
        ] {
            assert_eq!(fix_tabs(text), expected);
        }
    }

    #[test]
    fn ambiguous_tab_is_unchanged() {
        for text in [
            "metadata:\n  labels:\n    app: web\n\tteam: billing\nspec: {}\n",
            "data:\n  make: |\n    \tcc\n    all:\n",
            "a:\n  make: |\n    all:\n    \tcc\n\tb: 1\n",
            "data:\n  script: |\n    if x:\n\ty\n",
        ] {
            assert_eq!(fix_tabs(text), text);
        }
    }
}
