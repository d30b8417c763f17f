//! Renders one variant of a template.

use std::ops::Range;

use super::evaluator::{Branch, OutputNode, OutputTree};
use super::logic::Assignment;
use crate::text::{MappedText, MappedTextBuilder, Span};

/// The branch that a variant selects for conditions with no assignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefaultBranch {
    Take,
    Skip,
}

impl OutputTree {
    /// Iterates over `branch` and its enclosing branches.
    pub fn iter_ancestors(&self, branch: usize) -> impl Iterator<Item = &Branch> {
        std::iter::successors(Some(&self.branches[branch]), |branch| Some(&self.branches[branch.parent?]))
    }

    /// Returns the indexes of the branches that a variant takes, in execution order, which is also ascending order.
    /// Returns `None` if the variant fails.
    pub fn select_branches(&self, assignment: &mut Assignment, default_branch: DefaultBranch) -> Option<Vec<usize>> {
        let mut branch_path = Vec::new();
        self.collect_branches(&self.nodes, assignment, default_branch, &mut branch_path).map(|()| branch_path)
    }

    fn collect_branches(
        &self,
        nodes: &[OutputNode],
        assignment: &mut Assignment,
        default_branch: DefaultBranch,
        branch_path: &mut Vec<usize>,
    ) -> Option<()> {
        for node in nodes {
            match *node {
                OutputNode::Fail => return None,
                OutputNode::Indented(_, ref nodes) => {
                    self.collect_branches(nodes, assignment, default_branch, branch_path)?
                }
                OutputNode::Conditional([body, else_branch]) => {
                    let mut order =
                        if default_branch == DefaultBranch::Take { [body, else_branch] } else { [else_branch, body] };
                    order.sort_by_key(|&branch| self.branches[branch].is_last_resort);
                    let taken =
                        order.into_iter().find(|&branch| assignment.assume(&self.branches[branch].condition, true))?;
                    branch_path.push(taken);
                    self.collect_branches(&self.branches[taken].nodes, assignment, default_branch, branch_path)?;
                }
                _ => {}
            }
        }
        Some(())
    }

    pub fn render(&self, source: &MappedText, branch_path: &[usize]) -> MappedText<'static> {
        let (text, builder) = (source.text(), source.builder());
        let mut printer = Printer {
            output_tree: self,
            text,
            branch_path: branch_path.iter(),
            builder,
            indent_width: 0,
            follows_unknown_lines: false,
        };
        printer.print_nodes(&self.nodes);
        printer.builder.finish()
    }
}

struct Printer<'p> {
    output_tree: &'p OutputTree,
    text: &'p str,
    branch_path: std::slice::Iter<'p, usize>,
    builder: MappedTextBuilder<'p>,
    /// The number of spaces that `indent` adds to each line.
    indent_width: usize,
    /// The last output was unknown lines. They may end in a newline, so the following text is not trimmed.
    follows_unknown_lines: bool,
}

impl Printer<'_> {
    fn print_nodes(&mut self, nodes: &[OutputNode]) {
        for node in nodes {
            match node {
                OutputNode::Text(text) if text.range.is_empty() => {}
                OutputNode::Text(text) => self.copy_text(
                    if self.follows_unknown_lines { text.untrimmed_start } else { text.range.start }..text.range.end,
                ),
                OutputNode::Constant(text, span) => {
                    self.builder.push_replacement(
                        &text.replace('\n', &format!("\n{}", " ".repeat(self.indent_width))),
                        span.range(),
                    );
                }
                OutputNode::UnknownValue(expression, span) => self.builder.push_placeholder(expression, span.range()),
                OutputNode::UnknownLines(expression, column, span) => {
                    self.print_unknown_lines(expression, *column, *span)
                }
                OutputNode::Indented(width, nodes) => {
                    self.indent_width += width;
                    self.print_nodes(nodes);
                    self.indent_width -= width;
                }
                OutputNode::Conditional(_) => {
                    if let Some(&taken) = self.branch_path.next() {
                        self.print_nodes(&self.output_tree.branches[taken].nodes);
                    }
                }
                OutputNode::Fail | OutputNode::LoopExit => {}
            }
        }
    }

    fn copy_text(&mut self, range: Range<usize>) {
        self.follows_unknown_lines = false;
        if self.indent_width == 0 {
            return self.builder.push_verbatim(range);
        }
        let mut offset = range.start;
        for line in self.text[range].split_inclusive('\n') {
            self.builder.push_verbatim(offset..offset + line.len());
            offset += line.len();
            if line.ends_with('\n') {
                self.builder.push_replacement(&" ".repeat(self.indent_width), offset..offset);
            }
        }
    }

    /// Emits the placeholder on its own line, where the YAML parser treats it as any number of lines.
    fn print_unknown_lines(&mut self, expression: &str, column: Option<usize>, span: Span) {
        let before = self.builder.text().trim_end_matches([' ', '\t']);
        if column.is_some() || !(before.is_empty() || before.ends_with('\n')) {
            self.builder
                .push_replacement(&format!("\n{}", " ".repeat(self.indent_width + column.unwrap_or(0))), span.range());
        }
        self.builder.push_placeholder(expression, span.range());
        self.follows_unknown_lines = true;
    }
}
