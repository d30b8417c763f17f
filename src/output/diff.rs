//! The patch for a fixed file. `git apply` accepts it, and it contains no credential.
//!
//! A unified diff has to quote each changed line and at least one line after it. Where one of those cannot be printed
//! as it is, the patch is a git binary delta, which refers to unchanged bytes by offset.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag, DiffOp};

use super::binary_patch::format_binary_patch;
use super::escape_text;
use super::redaction::{Redactor, SecretInputs};
use crate::git::{Git, ObjectId};
use crate::index::Repository;
use crate::linter::FixedFile;
use crate::path;
use crate::text::Span;

/// The numbers of context lines to try.
const CONTEXT_LINE_COUNTS: [usize; 3] = [3, 2, 1];
/// After this timeout, the diff is still correct but may not be minimal.
const DIFF_TIMEOUT: Duration = Duration::from_secs(1);
const BYTE_ORDER_MARK: char = '\u{FEFF}';

pub fn format_patch(repository: Repository, file: &FixedFile, path: &str, inputs: &SecretInputs) -> Result<String> {
    let (old_bytes, new_bytes) = (file.original.bytes()?, file.fixed.bytes()?);
    let (old_text, new_text) = (file.original.text()?, file.fixed.text()?);
    let [old_lines, new_lines] = [&old_text, &new_text].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let deadline = Some(Instant::now() + DIFF_TIMEOUT);
    let operations = similar::capture_diff_slices_deadline(Algorithm::Myers, &old_lines, &new_lines, deadline);

    let old_redactor = Redactor::new(repository, &file.original, &old_text, inputs);
    let new_redactor = Redactor::new(repository, &file.fixed, &new_text, inputs);
    let is_old_secret = classify_lines(&old_lines, |span| old_redactor.is_secret(span));
    let is_new_secret =
        classify_lines(&new_lines, |span| new_redactor.is_secret(span) || new_redactor.may_be_misplaced_secret(span));
    let is_printable = |operation: &DiffOp| {
        let old = operation.old_range().map(|index| (old_lines[index], is_old_secret[index]));
        let new = operation.new_range().map(|index| (new_lines[index], is_new_secret[index]));
        old.chain(new)
            .all(|(line, is_secret)| !is_secret && escape_line(split_line_ending(line).0) == split_line_ending(line).0)
    };
    let mut candidates =
        CONTEXT_LINE_COUNTS.into_iter().map(|count| similar::group_diff_ops(operations.clone(), count));
    match (
        candidates.find(|hunks| hunks.iter().flatten().all(is_printable)),
        str::from_utf8(&old_bytes),
        str::from_utf8(&new_bytes),
    ) {
        (Some(hunks), Ok(old_text), Ok(new_text)) => Ok(format_unified_diff(path, &hunks, old_text, new_text)),
        _ => {
            let changes = operations.iter().filter(|operation| !matches!(operation, DiffOp::Equal { .. }));
            let line_numbers: Vec<_> = changes.map(|operation| (operation.old_range().start + 1).to_string()).collect();
            let comment = format!(
                "# {}: fixed at line {}. The patch is binary, because a text diff would contain a credential or unprintable bytes.\n",
                escape_text(&path::to_display(path)),
                line_numbers.join(", ")
            );
            // `git apply` reads the paths of this header relative to the repository root.
            let [old_path, new_path] = format_header_paths(&file.original.path);
            let null_id = ObjectId::null(Git::discover(repository.files.root()).as_ref());
            let patch = format_binary_patch(&old_bytes, &new_bytes, null_id)?;
            Ok(format!("{comment}diff --git {old_path} {new_path}\n{patch}"))
        }
    }
}

/// Returns `a/<path>` and `b/<path>`, quoted as git does if `path` cannot be printed as it is.
fn format_header_paths(path: &str) -> [String; 2] {
    let is_printable = escape_text(&path::to_display(path)) == path && !path.contains(['\t', '\n']);
    let escape_byte = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"/.-_".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("\\{byte:03o}"),
    };
    ["a", "b"].map(|prefix| match is_printable {
        true => format!("{prefix}/{path}"),
        false => format!("\"{prefix}/{}\"", path::to_bytes(path).iter().map(escape_byte).collect::<String>()),
    })
}

/// Applies `is_secret` to the span of each of the consecutive `lines`.
fn classify_lines(lines: &[&str], is_secret: impl Fn(Span) -> bool) -> Vec<bool> {
    let mut end = 0;
    let classify_line = |line: &&str| {
        end += line.len();
        is_secret(Span::new(end - line.len(), end))
    };
    lines.iter().map(classify_line).collect()
}

/// Formats `hunks`. Both texts include their byte order mark, which is part of the first line of a patch.
fn format_unified_diff(path: &str, hunks: &[Vec<DiffOp>], old_text: &str, new_text: &str) -> String {
    let [old_lines, new_lines] = [old_text, new_text].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let (bold, [old_path, new_path]) = (Style::new().bold(), format_header_paths(path));
    let mut diff = format!("{bold}--- {old_path}{bold:#}\n{bold}+++ {new_path}{bold:#}\n");
    // If a fix removes the first line, the byte order mark moves to the next, which is then no longer equal.
    let has_bom = old_text.starts_with(BYTE_ORDER_MARK);
    for hunk in hunks {
        diff += &format!("{}\n", UnifiedHunkHeader::new(hunk));
        for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old_lines, &new_lines)) {
            match (change.old_index(), change.new_index()) {
                (Some(old), Some(new)) if has_bom && old_lines[old] != new_lines[new] => {
                    diff += &format_line(ChangeTag::Delete, old_lines[old]);
                    diff += &format_line(ChangeTag::Insert, new_lines[new]);
                }
                _ => diff += &format_line(change.tag(), change.value()),
            }
        }
    }
    diff
}

fn format_line(tag: ChangeTag, line: &str) -> String {
    let style = match tag {
        ChangeTag::Delete => AnsiColor::Red.on_default(),
        ChangeTag::Insert => AnsiColor::Green.on_default(),
        ChangeTag::Equal => Style::new(),
    };
    let (content, line_ending) = split_line_ending(line);
    let line_ending = if line_ending.is_empty() { "\n\\ No newline at end of file\n" } else { line_ending };
    format!("{style}{tag}{content}{style:#}{line_ending}")
}

fn split_line_ending(line: &str) -> (&str, &str) {
    line.split_at(line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line).len())
}

/// Escapes `line`, including `::command::`, which GitHub recognizes even after the leading space of a context line.
fn escape_line(line: &str) -> Cow<'_, str> {
    let is_command = line.trim_start().strip_prefix("::").is_some_and(|rest| rest.contains("::"));
    if is_command { escape_text(line).replacen("::", "∷", 1).into() } else { escape_text(line) }
}
