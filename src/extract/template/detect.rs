//! Distinguishes a Go template from a plain manifest whose strings contain another program's braces.

use super::syntax::{self, Template, TemplateParseError};
use crate::extract::layout::{self, Line};
use crate::text::{find_line_range, placeholder};
use crate::yaml::{self, ParseErrorKind};

/// The prior likelihood that a text is a Go template, based on its location.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplateHint {
    /// A chart's template.
    HelmChart,
    /// Source code, bindata, or a file with a template file name.
    Likely,
    None,
}

pub enum Detection<'t> {
    Plain,
    /// A plain manifest that is invalid YAML because of another program's braces, e.g. an unquoted `{{ $value }}`.
    UnquotedBraces,
    Template(Template<'t>),
    Invalid(TemplateParseError),
    /// Jinja, Mustache or a similar language, or a fragment of a template that is assembled elsewhere.
    Unsupported(TemplateParseError),
}

pub fn detect_template(text: &str, hint: TemplateHint) -> Detection<'_> {
    match syntax::parse(text) {
        Ok(template) => {
            let is_template = hint == TemplateHint::HelmChart
                || (template.reads_data && (hint == TemplateHint::Likely || has_bare_action(text)))
                || has_yaml_error_from_braces(text);
            if is_template { Detection::Template(template) } else { Detection::Plain }
        }
        Err(error) if hint == TemplateHint::HelmChart => Detection::Invalid(error),
        Err(error) if has_yaml_error_from_braces(text) => {
            let is_go = text.split("{{").skip(1).any(is_go_action);
            match error.reason {
                _ if placeholder::contains_placeholder(text) => Detection::Unsupported(error),
                TemplateParseError::UNDEFINED_VARIABLE if !is_go && hint == TemplateHint::None => {
                    Detection::UnquotedBraces
                }
                TemplateParseError::UNDEFINED_VARIABLE => Detection::Invalid(error),
                _ if is_go => Detection::Invalid(error),
                _ => Detection::Unsupported(error),
            }
        }
        Err(error) if hint == TemplateHint::Likely && is_typo_in_value(text, error) => Detection::Invalid(error),
        Err(_) => Detection::Plain,
    }
}

/// Returns true if an action starts a line or a value, outside any YAML string.
fn has_bare_action(text: &str) -> bool {
    layout::scan_lines(text).any(|line| line.text.find("{{").is_some_and(|offset| line.is_value_start(offset)))
}

fn has_yaml_error_from_braces(text: &str) -> bool {
    let (mut has_syntax_error, mut is_error_at_braces) = (false, false);
    yaml::for_each_document(text, |document| {
        for error in &document.errors {
            if matches!(error.kind, ParseErrorKind::Syntax(_) | ParseErrorKind::Tab | ParseErrorKind::TrailingContent) {
                has_syntax_error = true;
                is_error_at_braces |=
                    error.kind != ParseErrorKind::Tab && text[find_line_range(text, error.span.start())].contains("{{");
            }
        }
    });
    is_error_at_braces || (has_syntax_error && has_bare_action(text))
}

/// Returns true if `action`, the text after a `{{`, starts with syntax that is specific to Go templates.
fn is_go_action(action: &str) -> bool {
    let action = action.split(['}', '\n']).next().unwrap_or_default();
    let mut words = action.trim_start_matches('-').split([' ', '\t', '(']).filter(|word| !word.is_empty());
    let is_field = |word: &str| {
        word.trim_start_matches('$').strip_prefix('.').is_some_and(|name| name.starts_with(char::is_alphabetic))
    };
    match words.next() {
        Some("end" | "define" | "range" | "include" | "template") => true,
        Some(first) => is_field(first) || (first.chars().all(char::is_alphabetic) && words.any(is_field)),
        None => false,
    }
}

/// Returns true if `error` is in a Go-style action in a single-line value, and is not an undefined variable such as
/// an alert's `$labels`.
fn is_typo_in_value(text: &str, error: TemplateParseError) -> bool {
    let contains_error = |line: &Line| line.end() > error.span.start();
    let is_typo = |line: Line| !line.is_in_block && line.text.split("{{").skip(1).any(is_go_action);
    error.reason != TemplateParseError::UNDEFINED_VARIABLE
        && !placeholder::contains_placeholder(text)
        && layout::scan_lines(text).find(contains_error).is_some_and(is_typo)
}
