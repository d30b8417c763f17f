//! Python and Rust string literals, and how the surrounding code uses them.

use std::ops::Range;

use super::transforms::StringTransforms;
use super::{Evidence, escape, format, splice};
use crate::text::{MappedText, find_line_range};

/// The window sizes for the code adjacent to a literal, and for the uses of its variable.
const CONTEXT_WINDOW_BYTES: usize = 200;
const USAGE_WINDOW_BYTES: usize = 64 << 10;
const QUOTES: [char; 2] = ['"', '\''];

pub struct Literal {
    /// Includes the prefix and the quotes.
    pub range: Range<usize>,
    pub content: Range<usize>,
    pub is_raw: bool,
    /// Python's `f"..."`.
    pub is_formatted: bool,
    /// Inside brackets that concatenate adjacent literals: any brackets in Python, `concat!` in Rust.
    pub is_in_brackets: bool,
}

/// Returns the range from the start of the first of `literals` to the end of the last.
pub fn covering_range(literals: &[Literal]) -> Range<usize> {
    literals[0].range.start..literals[literals.len() - 1].range.end
}

/// Removes comments from `between`, the code between two literals.
pub fn strip_comments(between: &str) -> String {
    let code = |line| str::split(line, '#').next().and_then(|code| code.split("// ").next());
    between.split('\n').filter_map(code).collect::<Vec<_>>().join("\n")
}

/// Concatenates `literals`, with a placeholder for any other operands between them.
pub fn join_literals(source: &MappedText, literals: &[Literal], strips_indentation: bool) -> MappedText<'static> {
    let (mut builder, mut formatted_ranges, mut previous_end) = (source.builder(), Vec::new(), None);
    for literal in literals {
        if let Some(between) = previous_end.replace(literal.range.end).map(|end| end..literal.range.start) {
            let operands = strip_comments(&source.text()[between.clone()]);
            let operands = operands.trim_matches([' ', '\t', '\r', '\n', '\\', '+', ',']);
            if !operands.is_empty() {
                builder.push_placeholder(operands, between);
            }
        }
        let start = builder.text().len();
        if literal.is_raw {
            builder.push_verbatim(literal.content.clone());
        } else {
            escape::unescape(source, literal.content.clone(), strips_indentation, &mut builder);
        }
        formatted_ranges.extend(literal.is_formatted.then(|| start..builder.text().len()));
    }
    let text = builder.finish();
    splice::edit_all(
        &text,
        formatted_ranges.into_iter().flat_map(|range| format::find_brace_fields(text.text(), range)),
    )
}

pub struct LiteralUsage<'s> {
    code: &'s str,
    /// The code before and after the literal, within the statement.
    pub before: &'s str,
    after: &'s str,
    /// The code before and after each use of the variable that the literal is assigned to.
    uses: Vec<(&'s str, &'s str)>,
}

impl<'s> LiteralUsage<'s> {
    pub fn new(code: &'s str, literal: Range<usize>) -> Self {
        let (before, after) = get_adjacent_code(code, literal.clone());
        let declaration = before.split_once('=').and_then(|(left, _)| left.split(':').next());
        let name = declaration.and_then(|left| left.split(|c| !is_identifier_char(c)).rfind(|word| !word.is_empty()));
        let start = code.ceil_char_boundary(literal.start.saturating_sub(USAGE_WINDOW_BYTES));
        let window = &code[start..code.floor_char_boundary(literal.end + USAGE_WINDOW_BYTES)];
        let occurrences = name.into_iter().flat_map(|name| window.match_indices(name));
        let occurrences = occurrences.map(|(offset, name)| start + offset..start + offset + name.len());
        let is_use = |range: &Range<usize>| {
            !code[..range.start].ends_with(is_identifier_char)
                && !code[range.end..].starts_with(is_identifier_char)
                && !literal.contains(&range.start)
        };
        Self {
            code,
            before,
            after,
            uses: occurrences.filter(is_use).take(32).map(|range| get_adjacent_code(code, range)).collect(),
        }
    }

    fn iter_contexts(&self) -> impl Iterator<Item = (&'s str, &'s str)> {
        self.uses.iter().copied().chain([(self.before, self.after)])
    }

    /// Returns whether the string is an argument of a function or macro whose name contains one of `keywords`.
    pub fn is_passed_to(&self, keywords: &[&str]) -> bool {
        self.iter_contexts().any(|(before, _)| keywords.iter().any(|keyword| before.contains(keyword)))
    }

    pub fn is_followed_by(&self, keywords: &[&str]) -> bool {
        self.iter_contexts().any(|(_, after)| keywords.iter().any(|keyword| after.contains(keyword)))
    }

    /// Returns whether the string is the left operand of `operator`.
    pub fn is_operand_of(&self, operator: char) -> bool {
        self.iter_contexts().any(|(_, after)| after.trim_start_matches([' ', ')']).starts_with(operator))
    }

    pub fn infer_transforms(&self) -> StringTransforms {
        let mut transforms = StringTransforms {
            trims_start: self.is_followed_by(&[".strip(", ".lstrip(", ".trim(", ".trim_start("]),
            trims_end: self.is_followed_by(&[".strip(", ".rstrip(", ".trim(", ".trim_end("]),
            dedents: self.is_passed_to(&["indoc", "formatdoc", "printdoc", "writedoc"]),
            expands_variables: self.is_passed_to(&["Template("]),
            is_continued: self.is_operand_of('+')
                || self.is_followed_by(&[".push_str("])
                || self.is_passed_to(&["push_str"]),
            // The loaded object is mutated, as in `pod["spec"] = ...`.
            evidence: self
                .uses
                .iter()
                .any(|(before, after)| before.is_empty() && after.starts_with('['))
                .then_some(Evidence::Edited),
            ..StringTransforms::default()
        };
        for (before, after) in self.iter_contexts() {
            let words = [before, after].into_iter().flat_map(|side| side.split_inclusive(|c| !is_identifier_char(c)));
            words
                .filter_map(|word| word.strip_suffix(['(', '!']))
                .for_each(|name| transforms.infer_from_function(name));
            transforms.infer_from_name(before);
            let search_strings =
                after.split(".replace(").skip(1).filter(|rest| rest.starts_with(QUOTES)).filter_map(find_first_string);
            transforms.replacements.extend(search_strings.map(|old| (old.replace("\\t", "\t"), None)));
            if before.contains("write") {
                transforms
                    .destinations
                    .extend(find_first_string(before).or_else(|| self.find_opened_path(before)).map(str::to_owned));
            }
        }
        transforms
    }

    /// Returns the path passed to the `open(` call just before `statement`.
    fn find_opened_path(&self, statement: &str) -> Option<&'s str> {
        let start = statement.as_ptr().addr() - self.code.as_ptr().addr();
        find_first_string(
            self.code[self.code.ceil_char_boundary(start.saturating_sub(CONTEXT_WINDOW_BYTES))..start]
                .rsplit_once("open(")?
                .1,
        )
    }
}

fn is_identifier_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn find_first_string(code: &str) -> Option<&str> {
    code.split(QUOTES).nth(1)
}

/// Returns the rest of the line before and after `range`, or the adjacent line if the statement continues there.
fn get_adjacent_code(code: &str, range: Range<usize>) -> (&str, &str) {
    let before = code[code.ceil_char_boundary(range.start.saturating_sub(CONTEXT_WINDOW_BYTES))..range.start]
        .trim_end_matches([' ', '\t']);
    let before = if before.trim_end().ends_with(['(', '{', '=']) { before.trim_end() } else { before };
    let after = &code[range.end..code.floor_char_boundary(range.end + CONTEXT_WINDOW_BYTES)];
    let is_continued = after.trim_start().starts_with([')', '.', '+', '%']);
    let after = if is_continued { after.trim_start() } else { after };
    (&before[find_line_range(before, before.len())], &after[find_line_range(after, 0)])
}
