//! `embedded-syntax` and `yaml-tab`, for embedded YAML, JSON and TOML that is no manifest.

mod templating;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::yaml_text;
use crate::diagnostics::{Condition, Message, Rule, Violation, ViolationSink, message, user_value};
use crate::extract::{DataFormat, EmbeddedData};
use crate::text::{MappedText, Span};
use crate::yaml::{self, Document, ParseError, ParseErrorKind};

pub const RULE: Rule = Rule::new_advisory("embedded-syntax");

/// libyaml's time is quadratic in the depth of flow collections, which this number of brackets bounds.
const MAX_BRACKET_COUNT: usize = 10_000;
/// The prefixes of files whose readers accept comments and trailing commas.
const JSONC_FILE_PREFIXES: [&str; 7] =
    ["appsettings", "devcontainer", "jsconfig", "keybindings", "launch", "settings", "tsconfig"];

pub fn check_data(data: &EmbeddedData, violations: &mut ViolationSink) {
    match data.format {
        DataFormat::Yaml => check_yaml(data, violations),
        DataFormat::Json => check_json(data, violations),
        DataFormat::Toml => check_toml(data, violations),
    }
}

fn check_yaml(data: &EmbeddedData, violations: &mut ViolationSink) {
    let masked = templating::mask_actions(data.text);
    let mut is_confirmed = None;
    yaml::for_each_document(&masked, |document| {
        for &error in &document.errors {
            // Other programs accept more than Kubernetes does, such as `.inf` or a list as a key.
            let mut confirm_error = || *is_confirmed.get_or_insert_with(|| !is_valid_for_libyaml(&masked));
            match error.kind {
                ParseErrorKind::DuplicateKey { .. } | ParseErrorKind::MissingSeparator => {}
                ParseErrorKind::LimitExceeded(limit) => {
                    violations.skip_check(
                        error.span,
                        message!("the embedded YAML is over the limit of {}", limit.description),
                    );
                }
                ParseErrorKind::FoldingTab => report_tab(data, &masked, document, error, violations),
                _ if !confirm_error() => {}
                ParseErrorKind::Tab => report_tab(data, &masked, document, error, violations),
                ParseErrorKind::Syntax(reason) => report_syntax_error(data, error.span, reason, violations),
                ParseErrorKind::TrailingContent => {
                    report_syntax_error(data, error.span, "content after the end of the document", violations);
                }
            }
        }
    });
}

fn is_valid_for_libyaml(text: &str) -> bool {
    text.matches(['[', '{']).count() <= MAX_BRACKET_COUNT
        && serde_yaml::Deserializer::from_str(text).all(|document| IgnoredAny::deserialize(document).is_ok())
}

fn report_tab(data: &EmbeddedData, masked: &str, document: &Document, tab: ParseError, violations: &mut ViolationSink) {
    let (document, mut tab_violations) =
        (Document { errors: vec![tab], comments: Vec::new(), ..*document }, ViolationSink::default());
    yaml_text::check_document(&document, &MappedText::from_source(masked), &mut tab_violations);
    for Violation { rule, span, message, help, fix, .. } in tab_violations.into_violations() {
        // The masked text joins all branches of a template, so it does not determine the indentation.
        let fix = if masked == data.text { fix } else { Vec::new() };
        violations
            .push(Violation { help, fix, ..Violation::new(rule, span, message) })
            .condition(create_condition(data));
    }
}

fn check_json(data: &EmbeddedData, violations: &mut ViolationSink) {
    let text = data.text;
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let Some(error) = values.find_map(Result::err) else { return };
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let last_offset = text.trim_ascii_end().len().saturating_sub(1);
    let offset = text.floor_char_boundary((line_start + error.column()).saturating_sub(1).min(last_offset));
    let (before, rest) = (text[..offset].trim_ascii_end(), &text[offset..]);

    let has_comment = rest.starts_with(['/', '#']) || text.lines().any(|line| line.trim_ascii().starts_with("//"));
    let is_trailing_comma = before.ends_with(',') && rest.starts_with(['}', ']']);
    let is_jsonc_file = || JSONC_FILE_PREFIXES.iter().any(|prefix| data.file_name.starts_with(prefix));
    if has_comment || !text.trim_ascii_start().starts_with(['{', '[']) || (is_trailing_comma && is_jsonc_file()) {
        violations.skip_check(Span::at(offset), "the embedded text may be in a superset of JSON");
    } else if is_trailing_comma {
        report_syntax_error(data, Span::new(before.len() - 1, before.len()), "trailing comma", violations);
    } else {
        let reason = if error.is_eof() { "unclosed bracket or string" } else { "unexpected character" };
        report_syntax_error(data, Span::new(offset, text.ceil_char_boundary(offset + 1)), reason, violations);
    }
}

fn check_toml(data: &EmbeddedData, violations: &mut ViolationSink) {
    if let Err(error) = toml::de::DeTable::parse(data.text) {
        // The library's text may quote the input.
        let reason = message!("{}", user_value(error.message().replace('`', "'")));
        report_syntax_error(data, error.span().map_or(Span::NONE, Span::from), reason, violations);
    }
}

fn report_syntax_error(data: &EmbeddedData, span: Span, reason: impl Into<Message>, violations: &mut ViolationSink) {
    if templating::may_cause_error(data, span) {
        violations.skip_check(span, "the syntax of this embedded text depends on a placeholder");
    } else {
        let message = message!("invalid embedded {}: {}", data.format.name(), reason.into());
        violations
            .report(RULE, span, message)
            .condition(create_condition(data))
            .help("fix the syntax of the embedded text");
    }
}

fn create_condition(data: &EmbeddedData) -> Condition {
    Condition::assume(message!("this assumes that a program parses this text as {}", data.format.name()))
}
