//! Detects what the second iteration of a `range` repeats. Variants cannot show it, because they render one iteration.

use std::ops::Range;

use super::syntax::{Control, Item};
use crate::diagnostics::{Condition, Rule, ViolationSink, message, user_key};
use crate::extract::layout;
use crate::text::{Span, find_line_range};

/// Warns about each `range` whose iterations emit the same key into one map, or documents with no `---`.
pub fn check_iterations(items: &[Item], text: &str, violations: &mut ViolationSink) {
    for item in items {
        let Item::Control(control) = item else { continue };
        let violation = if let Some(key) =
            find_api_version_key(control, text).filter(|_| !may_emit_separator(&control.body, text))
        {
            let message = "missing `---` between `range` iterations: only the last object is created";
            violations.report(Rule::DuplicateKey, key, message).help("start each iteration with `---`")
        } else if let Some(key) = find_repeated_key(control, text) {
            let message = message!(
                "duplicate key {}: each iteration of the `range` emits it, and only the last value is kept",
                user_key(&text[key.range()])
            );
            violations
                .report(Rule::DuplicateKey, key, message)
                .help("move the key above the `range`, or start a list item with `- `")
        } else {
            check_iterations(&control.body, text, violations);
            check_iterations(&control.else_body, text, violations);
            continue;
        };
        violation.condition(Condition::assume("this assumes that the `range` has more than one iteration"));
    }
}

/// Returns the span of the literal key that starts each iteration, if no line of the iteration leaves the key's map.
fn find_repeated_key(control: &Control, text: &str) -> Option<Span> {
    let is_silent = |item: &&Item| match item {
        Item::Text(literal) => text[literal.range.clone()].trim().is_empty(),
        Item::Action(pipeline, _) => !pipeline.variables.is_empty(),
        Item::Control(_) | Item::LoopExit => false,
    };
    let Item::Text(literal) =
        control.body.iter().filter(|_| control.keyword == "range").find(|item| !is_silent(item))?
    else {
        return None;
    };
    let content = text[literal.range.clone()].trim_start();
    let (key, value) = content.split_once(':')?;
    let start = literal.range.end - content.len();
    let line_start = find_line_range(text, start).start;
    let column = start - line_start;
    let is_key = key.starts_with(char::is_alphabetic)
        && key.chars().all(|character| character.is_alphanumeric() || matches!(character, '-' | '_' | '.' | '/'))
        && (value.is_empty() || value.starts_with(char::is_whitespace))
        && line_start >= literal.range.start
        && column > 0;
    (is_key && !may_leave_map(&control.body, text, column) && !layout::is_in_block_scalar(&text[..line_start], column))
        .then(|| Span::new(start, start + key.len()))
}

/// Returns true if `items` may emit a line left of `column`, or end the iteration.
fn may_leave_map(items: &[Item], text: &str, column: usize) -> bool {
    items.iter().any(|item| match item {
        Item::Text(literal) => {
            let mut lines = text[literal.range.clone()].split_inclusive('\n').skip(1);
            lines.any(|line| layout::indent_width(line) < column && !line.trim().is_empty())
        }
        Item::Action(pipeline, span) => {
            let starts_line = text[..span.start()].trim_end_matches(' ').ends_with('\n');
            let width = text[span.range()]
                .split_once("indent ")
                .and_then(|(_, rest)| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok());
            let own_column = span.start() - find_line_range(text, span.start()).start;
            pipeline.variables.is_empty()
                && width.or(starts_line.then_some(own_column)).is_some_and(|width| width < column)
        }
        Item::Control(inner) => {
            may_leave_map(&inner.body, text, column) || may_leave_map(&inner.else_body, text, column)
        }
        Item::LoopExit => true,
    })
}

/// Returns the span of an `apiVersion` key that every iteration emits at the start of a line.
fn find_api_version_key(control: &Control, text: &str) -> Option<Span> {
    const KEY: &str = "apiVersion";
    let mut text_ranges = control.body.iter().filter(|_| control.keyword == "range").filter_map(|item| match item {
        Item::Text(literal) => Some(literal.range.clone()),
        _ => None,
    });
    let find_at_line_start = |range: Range<usize>| {
        text[range.clone()]
            .match_indices(KEY)
            .map(|(offset, _)| range.start + offset)
            .find(|&offset| text[..offset].ends_with('\n'))
    };
    text_ranges.find_map(find_at_line_start).map(|offset| Span::new(offset, offset + KEY.len()))
}

/// Returns true if `items` contain a `---`, an action at the start of a line (which may emit one), or a loop exit.
fn may_emit_separator(items: &[Item], text: &str) -> bool {
    items.iter().any(|item| match item {
        Item::Text(literal) => text[literal.range.clone()].contains("---"),
        Item::Action(pipeline, span) => pipeline.variables.is_empty() && text[..span.start()].ends_with('\n'),
        Item::Control(inner) => may_emit_separator(&inner.body, text) || may_emit_separator(&inner.else_body, text),
        Item::LoopExit => true,
    })
}
