//! `stale-bindata`: an embedded file that was not regenerated after its source changed.

use std::time::{Duration, Instant};

use similar::{Algorithm, ChangeTag};

use crate::diagnostics::{Argument, Rule, ViolationSink, and_list, code, credentials, message, user_value};
use crate::extract::go::bindata;
use crate::rules::Context;
use crate::text::{Span, find_line_range};
use crate::vfs::{File, Language};

pub const RULE: Rule = Rule::new("stale-bindata");

const MAX_DIFF_LINES: usize = 6;
const MAX_LINE_LENGTH: usize = 100;
const DIFF_TIMEOUT: Duration = Duration::from_millis(200);

pub fn check_file(file: &File, text: &str, context: &Context, violations: &mut ViolationSink) {
    if file.language != Some(Language::Go) || !bindata::is_generated(text) {
        return;
    }
    if let Err((span, limit)) =
        bindata::for_each_copy(context.repository.files, file, text, |copy| compare_with_source(&copy, violations))
    {
        violations.report_exceeded_limit(span, limit);
    }
}

fn compare_with_source(copy: &bindata::EmbeddedCopy, violations: &mut ViolationSink) {
    let path = &copy.source.path;
    let Ok(bytes) = copy.source.bytes() else {
        violations.skip_check(copy.span, message!("cannot read the source file {}", code(path)));
        return;
    };
    // Git may convert line endings on checkout, and Go removes carriage returns from raw strings.
    let [embedded, source] =
        [&copy.content[..], &bytes].map(|bytes| encoding_rs::UTF_8.decode(bytes).0.replace('\r', ""));
    if embedded != source {
        let message = message!(
            "the embedded file differs from {}, so the program ships a stale copy: {}",
            code(path),
            format_diff(&embedded, &source)
        );
        violations.report(RULE, copy.span, message).help("run go-bindata again, and commit its output").related(
            path,
            find_first_difference(&embedded, &copy.source),
            "the source file differs here",
        );
    }
}

/// Returns the first line of `source` that differs from `embedded`.
fn find_first_difference(embedded: &str, source: &File) -> Span {
    let text = source.text().unwrap_or_default();
    let equal_lines = text
        .split_inclusive('\n')
        .zip(embedded.lines())
        .take_while(|(line, copy)| line.trim_end_matches(['\r', '\n']) == *copy);
    find_line_range(&text, equal_lines.map(|(line, _)| line.len()).sum()).into()
}

/// Formats the lines that regeneration would remove and add.
fn format_diff(embedded: &str, source: &str) -> Argument {
    let (old, new): (Vec<_>, Vec<_>) = (embedded.split('\n').collect(), source.split('\n').collect());
    let operations =
        similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(Instant::now() + DIFF_TIMEOUT));
    let changes = operations.iter().flat_map(|operation| operation.iter_changes(&old, &new));
    let changes: Vec<_> = changes.filter(|change| change.tag() != ChangeTag::Equal).collect();
    let is_secret = [embedded, source].into_iter().any(credentials::may_contain_secret);
    let diff_lines = changes.iter().take(MAX_DIFF_LINES).map(|change| {
        let (line, line_number) = (change.value(), change.new_index().or(change.old_index()).unwrap_or(0) + 1);
        let content =
            if is_secret { Argument::Redacted } else { user_value(&line[..line.floor_char_boundary(MAX_LINE_LENGTH)]) };
        message!("{}{} {}", if change.tag() == ChangeTag::Insert { "+" } else { "-" }, line_number, content)
    });
    and_list(
        diff_lines.chain((changes.len() > MAX_DIFF_LINES).then(|| message!("{} more", changes.len() - MAX_DIFF_LINES))),
    )
}
