//! Detects actions whose output cannot fit the YAML around them. The parser assumes that a placeholder fits.

use crate::diagnostics::{Condition, Rule, ViolationSink, code, message};
use crate::extract::BranchCondition;
use crate::extract::layout::{self, Line};
use crate::text::{MappedText, Span, find_line_range, placeholder};
use crate::yaml::Node;

const YAML_SYNTAX: Rule = Rule::new("yaml-syntax");

/// A line of a variant that is neither blank, a comment, nor in a block scalar.
#[derive(Clone, Copy)]
struct StructuralLine<'t> {
    /// The span of the line without its indentation.
    span: Span,
    column: usize,
    /// The text after the indentation and any `- `, without a comment.
    entry: &'t str,
    entry_column: usize,
    /// The line is the output of `toYaml`, and the template determines its column.
    is_yaml_output: bool,
}

pub struct IndentationChecker<'c> {
    pub variant: &'c MappedText<'c>,
    /// The text of the file that `variant` maps to.
    pub file_text: &'c str,
    /// The chart's default values.
    pub defaults: Node<'c>,
    pub conditions: &'c [BranchCondition],
}

impl IndentationChecker<'_> {
    pub fn check_lines(&self, violations: &mut ViolationSink) {
        // The lines that start the open collections, each with a column at which a line can continue it.
        let mut levels: Vec<(usize, StructuralLine)> = Vec::new();
        let mut previous: Option<StructuralLine> = None;
        for mut line in layout::scan_lines(self.variant.text()).filter_map(|line| self.parse_line(line)) {
            if layout::is_placeholder_line(line.entry) && !line.is_yaml_output || line.entry.starts_with("---") {
                (levels, previous) = (Vec::new(), None);
                continue;
            }
            let depth = levels.partition_point(|(column, _)| *column < line.column);
            let sibling = levels.get(depth).filter(|(column, _)| *column == line.column);
            match (previous, levels.get(depth)) {
                (Some(key), _)
                    if line.is_yaml_output && key.entry.ends_with(':') && line.column <= key.entry_column =>
                {
                    self.check_value_of_key(key, line, violations);
                    // The next key at this column is not in the same collection.
                    line.is_yaml_output = false;
                }
                (_, Some(&(_, other))) if sibling.is_some() => {
                    [other, line]
                        .into_iter()
                        .filter(|line| line.is_yaml_output)
                        .for_each(|output| self.check_empty_value(output, violations));
                }
                (_, Some(&(column, first)))
                    if sibling.is_none() && depth > 0 && line.is_yaml_output != first.is_yaml_output =>
                {
                    let (output, expected) = if line.is_yaml_output { (line, column) } else { (first, line.column) };
                    report_indentation(output, expected, violations);
                }
                (Some(entry), None)
                    if line.is_yaml_output && line.column > entry.entry_column && has_literal_value(entry.entry) =>
                {
                    report_indentation(line, entry.entry_column, violations);
                }
                _ => {}
            }
            if line.column == line.entry_column
                && (sibling.is_some() || previous.is_some_and(|key| key.entry.ends_with(':')))
            {
                self.check_trimmed_space(line, sibling.is_some(), violations);
            }
            levels.truncate(depth);
            levels.push((line.column, line));
            levels.extend((line.entry_column > line.column).then_some((line.entry_column, line)));
            // Within a flow collection or a quoted scalar, the column has no meaning.
            if line.entry.ends_with([',', '[', '{']) || line.entry.matches('"').count() % 2 == 1 {
                levels.clear();
            }
            previous = Some(line).filter(|_| !levels.is_empty());
        }
    }

    fn parse_line<'t>(&self, line: Line<'t>) -> Option<StructuralLine<'t>> {
        let (column, entry) = (layout::indent_width(line.text), line.text.trim_start_matches(' '));
        if line.is_in_block || entry.trim().is_empty() || entry.starts_with('#') {
            return None;
        }
        let entry = std::iter::successors(Some(entry), |entry| Some(entry.strip_prefix("- ")?.trim_start())).last()?;
        let (span, entry_column) = (Span::new(line.start + column, line.end()), line.text.len() - entry.len());
        let entry = entry.split_once(" #").map_or(entry, |(entry, _)| entry).trim_end();
        let is_yaml_output =
            column == entry_column && layout::is_placeholder_line(entry) && self.has_known_column(entry, span);
        Some(StructuralLine { span, column, entry, entry_column, is_yaml_output })
    }

    fn has_known_column(&self, entry: &str, span: Span) -> bool {
        let expression = placeholder::decode_placeholders(entry);
        let source_span = self.variant.map_span(span);
        let action = self.file_text.get(source_span.range()).unwrap_or_default();
        let mut words = action.trim_end_matches(['}', '-', ' ']).rsplit([' ', '|']);
        // `indent` adds to the spaces that precede the action.
        let starts_line = || {
            action.starts_with("{{-")
                || find_line_range(self.file_text, source_span.start()).start == source_span.start()
        };
        (expression.starts_with("{{ toYaml ") || expression.starts_with("{{ tpl (toYaml "))
            && placeholder::iter_encoded(entry).count() == 1
            && words.next().is_some_and(|width| width.parse::<u8>().is_ok())
            && words.next().is_some_and(|function| {
                function == "nindent" || (function == "indent" && !action.starts_with("{{-") && starts_line())
            })
    }

    /// Reports `output`, which is not indented below `key`, if it is meant as the value of `key`.
    fn check_value_of_key(&self, key: StructuralLine, output: StructuralLine, violations: &mut ViolationSink) {
        let expression = placeholder::decode_placeholders(output.entry);
        let value_path = expression.split_once("toYaml .Values.").and_then(|(_, rest)| rest.split([' ', ')']).next());
        let between = self.variant.map_span(key.span).end()..self.variant.map_span(output.span).start();
        let is_adjacent = self.file_text.get(between).is_some_and(|text| text.trim().is_empty());
        let has_same_name = value_path.and_then(|path| path.rsplit('.').next()) == key.entry.strip_suffix(':');
        // A list may be at the column of its key.
        let may_be_list =
            output.column == key.entry_column && !value_path.is_some_and(|path| self.defaults.get_path(path).is_map());
        if (is_adjacent || has_same_name) && !may_be_list {
            let message = message!(
                "the output of `toYaml` is at column {}, so it is not the value of {}",
                output.column,
                code(key.entry)
            );
            violations
                .report(YAML_SYNTAX, output.span, message)
                .condition(Condition::assume("this assumes that the value is not empty"))
                .help(message!("indent it by {}", key.entry_column + 2));
        }
    }

    /// Reports `output`, which shares a collection with other lines, if no condition prevents it from being `[]`.
    fn check_empty_value(&self, output: StructuralLine, violations: &mut ViolationSink) {
        let expression = placeholder::decode_placeholders(output.entry);
        let Some(path) = expression.strip_prefix("{{ toYaml .Values.").and_then(|rest| rest.strip_suffix(" }}")) else {
            return;
        };
        let (default, key) = (self.defaults.get_path(path), path.rsplit('.').next().unwrap_or(path));
        // Helm merges a map with its default, so only a list can be emptied.
        if default.is_list()
            && self
                .conditions
                .iter()
                .all(|condition| !condition.expression.contains(key) && !condition.expression.starts_with('$'))
        {
            let message = "invalid YAML: `toYaml` prints an empty list as `[]`, beside the other items";
            violations
                .report(YAML_SYNTAX, output.span, message)
                .condition(Condition::assume(message!("this assumes that {} is empty", code(path))))
                .help("put the action in a `with` block");
        }
    }

    /// Reports `key: {{- .Value }}`, which renders as `key:value`.
    fn check_trimmed_space(&self, line: StructuralLine, has_sibling: bool, violations: &mut ViolationSink) {
        let Some((key, _)) = line.entry.split_once(placeholder::OPEN) else { return };
        let Some(name) = key.strip_suffix(':').filter(|name| !name.contains([' ', ':', '"', '\''])) else { return };
        let span = Span::new(line.span.start() + key.len(), line.span.start() + line.entry.len());
        let expression = placeholder::decode_placeholders(&line.entry[key.len()..]);
        let is_scalar = ["{{ .Values.", "{{ quote ", "{{ .Release.", "{{ .Chart."]
            .iter()
            .any(|start| expression.starts_with(start));
        let action = self.file_text.get(self.variant.map_span(span).range()).unwrap_or_default();
        if is_scalar && action.starts_with("{{- ") && !action.contains("indent") {
            let message =
                message!("invalid YAML: the trim marker removes the space after {}", code(format_args!("{name}:")));
            violations
                .report(YAML_SYNTAX, span, message)
                .condition((!has_sibling).then(|| Condition::assume("this assumes that a map entry is intended")))
                .help("write `{{` without `-`");
        }
    }
}

/// Returns true if `entry` is `key: value` with a scalar value. A template emits `{}` only in place of `toYaml` output.
fn has_literal_value(entry: &str) -> bool {
    entry
        .split_once(": ")
        .is_some_and(|(_, value)| !value.trim_start().starts_with(['&', '!', '|', '>', '{', '[', placeholder::OPEN]))
}

fn report_indentation(output: StructuralLine, expected_column: usize, violations: &mut ViolationSink) {
    let message = message!(
        "invalid YAML: the output of `toYaml` is at column {}, and the other entries are at column {}",
        output.column,
        expected_column
    );
    violations
        .report(YAML_SYNTAX, output.span, message)
        .condition(Condition::assume("this assumes that the value is not empty"))
        .help("indent both by the same number of spaces");
}
