//! Converts a failure of `helm template` to a finding. helm's stderr may quote values, so none of it is copied.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::calls_function;
use super::chart::{HelmBuild, ValuesSource};
use crate::deploy::{Build, RenderError};
use crate::diagnostics::{Condition, Finding, Message, Rule, Violation, code, message};
use crate::extract::chart::find_action_span;
use crate::text::{Span, find_line_range};
use crate::vfs::{File, FileSet};
use crate::yaml::{self, ParseErrorKind};

/// For a phrase in Go's error, the cause and the help.
const EXECUTION_ERRORS: [(&[&str], &str, &str); 7] = [
    (&["no template \"", "\" not defined"], "template not defined", "define it, or correct its name"),
    (
        &["nil pointer", "untyped nil", "invalid value; expected"],
        "nil pointer: this action uses a value that is not set",
        "add the value to values.yaml, or test it with `if` or `with` first",
    ),
    (
        &["can't evaluate field"],
        "can't evaluate field: its receiver is not a map",
        "correct the path; within `range` and `with`, start it with `$`",
    ),
    (&["wrong number of args"], "wrong number of arguments", "correct the call"),
    (&["wrong type for value", "incompatible types"], "wrong type for value", "convert the value, or change its type"),
    (&["range can't iterate"], "`range` can't iterate over this value", "make the value a list or a map"),
    (&[""], "this action returns an error", "run `helm template` to see the error"),
];

/// Prefixes of functions that only a recent helm, or a tool that embeds it, defines.
const RECENT_FUNCTION_PREFIXES: [&str; 7] =
    ["toYamlPretty", "fromToml", "mustTo", "mustFrom", "duration", "sha512", "werf_"];

const MAX_ALIGNED_LINES: usize = 10_000;

/// A position in a template that stderr names.
struct StackFrame {
    file: Arc<File>,
    /// The path in helm's output.
    output_path: String,
    line: usize,
    column: usize,
}

impl StackFrame {
    fn find_line_start(&self, text: &str) -> usize {
        text.split_inclusive('\n').take(self.line.saturating_sub(1)).map(str::len).sum()
    }

    fn find_action_span(&self) -> Span {
        let text = self.file.text().unwrap_or_default();
        find_action_span(&text, self.find_line_start(&text).saturating_add(self.column).min(text.len()))
    }
}

impl HelmBuild {
    /// `render_unvalidated` returns the output that helm could not parse.
    pub(super) fn convert_failure(
        &self,
        stderr: &str,
        files: &FileSet,
        render_unvalidated: impl FnOnce() -> Option<String>,
    ) -> RenderError {
        let frames = self.parse_stack(stderr, files);
        let Some(frame) = frames.last().filter(|frame| frame.file.path != self.file().path) else {
            return RenderError::Unchecked("helm rejects the chart or its values".into());
        };
        let text = frame.file.text().unwrap_or_default();
        let has_prefix =
            |prefix: &str| stderr.lines().any(|line| line.trim_start_matches("Error: ").starts_with(prefix));
        let reads_external_data = |frame: &StackFrame| {
            frame.file.text().is_ok_and(|text| calls_function(&text, "lookup") || text.contains(".Files."))
        };
        let skip =
            |reason: Message| RenderError::Unchecked(message!("helm failed in {}{}", code(&frame.file.path), reason));

        // A project generator expands its own `{{ }}` before helm runs.
        let is_skeleton = || text.contains("${{") || self.file().text().is_ok_and(|metadata| metadata.contains("{{"));
        let mut violation = if has_prefix("parse error at (") && is_skeleton() {
            return skip(", which another program may expand first".into());
        } else if has_prefix("parse error at (") {
            // The template parser reports every other syntax error.
            return find_undefined_function(stderr, &text, frame.find_line_start(&text)).map_or_else(
                || skip("".into()),
                |violation| RenderError::Failed(Box::new(Finding::new(&frame.file.path, violation)), None),
            );
        } else if has_prefix("execution error at (") {
            return skip(", which requires a value".into());
        } else if self.may_fail_without_dependency(stderr) || files.has_symlink_under(&self.directory) {
            return skip(", and not all of its dependencies are in the repository".into());
        } else if matches!(self.values, ValuesSource::Default { is_overridden } if is_overridden || self.has_sibling_values)
        {
            return skip(", and the repository has other values for it".into());
        } else if self.deployer().is_some_and(|deployer| deployer.spec().get("valuesFrom").is_set()) {
            return skip(", and `valuesFrom` may supply the missing values".into());
        } else if has_prefix("YAML parse error on ") {
            let span = render_unvalidated().and_then(|output| locate_syntax_error(&output, &frame.output_path, &text));
            let mut violation = Violation::new(
                Rule::Build,
                span.unwrap_or(Span::NONE),
                "helm cannot parse the YAML that this template renders",
            );
            violation.help("run `helm template --debug` to see the output");
            violation
        } else if frames.iter().any(reads_external_data) && find_failed_value(stderr).is_none() {
            return skip(", which may depend on the cluster or on a generated file".into());
        } else {
            let (_, cause, help) = EXECUTION_ERRORS
                .into_iter()
                .find(|(phrases, ..)| phrases.iter().any(|phrase| stderr.contains(phrase)))
                .unwrap_or_default();
            let span = frame.find_action_span();
            let mut violation = Violation::new(Rule::Build, span, message!("helm cannot render the chart: {}", cause));
            violation.help(help);
            violation
        };
        if let [caller, _, ..] = &frames[..] {
            violation.related(&caller.file.path, caller.find_action_span(), "it is called from here");
        }
        let assumption = Condition::assume("this assumes that no other values are passed to helm");
        let (condition, unless_regression) = match self.deployer() {
            Some(_) => (self.has_external_values().then_some(assumption), None),
            None => (None, Some(assumption)),
        };
        violation.condition(condition);
        RenderError::Failed(Box::new(Finding::new(&frame.file.path, violation)), unless_regression)
    }

    fn may_fail_without_dependency(&self, stderr: &str) -> bool {
        // A subchart's template reads the values under its own key.
        let key =
            find_failed_value(stderr).filter(|_| !stderr.contains("/charts/")).and_then(|path| path.split('.').next());
        self.chart
            .iter_missing_dependencies()
            .any(|dependency| dependency.has_imported_values || key.is_none_or(|key| key == dependency.key))
    }

    /// Returns the positions in `stderr`, outermost first.
    fn parse_stack(&self, stderr: &str, files: &FileSet) -> Vec<StackFrame> {
        static POSITION: LazyLock<Option<Regex>> = LazyLock::new(|| {
            Regex::new(
                r#"([^\s"():]+/templates/[^\s"():]+):(?:(\d+)(?::(\d+))?| error converting| error unmarshaling)"#,
            )
            .ok()
        });
        let positions = POSITION.iter().flat_map(|pattern| pattern.captures_iter(stderr));
        let frames = positions.filter_map(|position| {
            let parse_number = |index| position.get(index).and_then(|number| number.as_str().parse().ok()).unwrap_or(0);
            let file = self.resolve_output_path(&position[1], files)?;
            Some(StackFrame {
                file,
                output_path: position[1].to_owned(),
                line: parse_number(2),
                column: parse_number(3),
            })
        });
        frames.collect()
    }
}

/// Returns the path under `.Values` that is the innermost expression that failed, if it is one.
fn find_failed_value(stderr: &str) -> Option<&str> {
    Some(stderr.rsplit_once(" at <")?.1.trim_start_matches('$').strip_prefix(".Values.")?.split_once('>')?.0)
}

fn find_undefined_function(stderr: &str, text: &str, line_start: usize) -> Option<Violation> {
    let name = stderr.split_once("function \"")?.1.split_once("\" not defined")?.0;
    let action_start = line_start + text[line_start..].lines().next()?.find("{{").unwrap_or(0);
    let is_word = |&(offset, _): &(usize, &str)| text[..action_start + offset].ends_with([' ', '(', '|', '{']);
    let start = action_start + text[action_start..].match_indices(name).find(is_word)?.0;
    let span = Span::new(start, start + name.len());
    let mut violation =
        Violation::new(Rule::Build, span, message!("function {} not defined", code(&text[span.range()])));
    let may_be_recent = RECENT_FUNCTION_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
    violation
        .condition(may_be_recent.then(|| Condition::assume("this assumes that the installed helm renders the chart")))
        .help("correct the name; a field starts with `.`, and a string needs quotes");
    Some(violation)
}

/// Returns the line of `template` that renders the first syntax error under `output_path` in `output`.
fn locate_syntax_error(output: &str, output_path: &str, template: &str) -> Option<Span> {
    let section =
        output.split("---\n# Source: ").find_map(|section| section.strip_prefix(output_path)?.strip_prefix('\n'))?;
    let mut error_offset = None;
    yaml::for_each_document(section, |document| {
        let error = document.errors.iter().find(|error| {
            matches!(error.kind, ParseErrorKind::Syntax(_) | ParseErrorKind::Tab | ParseErrorKind::TrailingContent)
        });
        error_offset = error_offset.or(error.map(|error| error.span.start()));
    });
    // Align the rendered lines, up to the error, with the literal text that starts each template line.
    let lines = template
        .split_inclusive('\n')
        .scan(0, |offset, line| Some((std::mem::replace(offset, *offset + line.len()), line)));
    let lines: Vec<_> = lines.filter(|(_, line)| !line.trim().is_empty()).take(MAX_ALIGNED_LINES).collect();
    let error_line_end = find_line_range(section, error_offset?).end;
    let (mut next_index, mut is_literal) = (0, false);
    for rendered in section[..error_line_end].lines().filter(|line| !line.trim().is_empty()).take(MAX_ALIGNED_LINES) {
        let renders_line = |(_, line): &(usize, &str)| {
            let literal = line.split("{{").next().unwrap_or_default().trim_end();
            literal.contains(char::is_alphanumeric) && rendered.starts_with(literal)
        };
        let distance = lines[next_index..].iter().position(renders_line);
        (next_index, is_literal) =
            (distance.map_or(next_index, |distance| next_index + distance + 1), distance.is_some());
    }
    let (offset, line) = lines.get(next_index - usize::from(is_literal)).or(lines.last())?;
    Some(Span::new(offset + line.len() - line.trim_start().len(), offset + line.trim_end().len()))
}
