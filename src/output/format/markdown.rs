//! A table for a job's summary or a comment on a pull request.

use std::io::{self, Write};

use crate::limits::DETAILED_FINDINGS;
use crate::output::summary::pluralize;
use crate::output::{Report, escape_text};

/// GitHub drops a step's summary above 1 MiB.
const MAX_TABLE_BYTES: usize = 400_000;

pub fn write(report: &Report, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "### kubevet\n\n{}.\n", format_inline(&report.summary.to_string()))?;
    report
        .failures
        .iter()
        .take(DETAILED_FINDINGS.max)
        .try_for_each(|failure| writeln!(out, "{}\n", format_inline(failure)))?;
    let findings = report.iter_by_severity().map(|item| {
        let details: String =
            item.iter_details().map(|(label, text)| format!("<br>{label}: {}", format_inline(&text))).collect();
        let (rule, location, message) =
            (format_code(item.rule.id()), format_code(&item.format_location()), format_inline(&item.message));
        format!("| {} | {rule} | {location} | {message}{details} |", item.level())
    });
    write_table(&["Level", "Rule", "Location", "Finding"], findings, report.findings.len(), out)?;
    if verbose {
        let unchecked = report.unchecked.iter();
        let rows = unchecked.map(|item| {
            format!("| {} | {} |", format_code(&format!("{}:{}", item.path, item.line)), format_inline(&item.reason))
        });
        write_table(&["Unchecked", "Reason"], rows, report.unchecked.len(), out)?;
    }
    report.summary.format_crd_hint().iter().flatten().try_for_each(|line| writeln!(out, "{}", format_inline(line)))
}

fn write_table(
    headers: &[&str],
    rows: impl Iterator<Item = String>,
    row_count: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    if row_count == 0 {
        return Ok(());
    }
    writeln!(out, "| {} |\n|{}", headers.join(" | "), "---|".repeat(headers.len()))?;
    let (mut written_count, mut byte_count) = (0, 0);
    for row in rows.take(DETAILED_FINDINGS.max) {
        byte_count += row.len();
        if byte_count > MAX_TABLE_BYTES {
            break;
        }
        writeln!(out, "{row}")?;
        written_count += 1;
    }
    if written_count < row_count {
        writeln!(out, "\nNot listed: {}.\n", pluralize(row_count - written_count, "more row"))
    } else {
        writeln!(out)
    }
}

/// Escapes `text`, and formats its backtick-quoted segments as code.
fn format_inline(text: &str) -> String {
    let segment = |(index, segment)| if index % 2 == 0 { escape(segment) } else { format_code(segment) };
    text.split('`').enumerate().map(segment).collect()
}

fn format_code(text: &str) -> String {
    format!("<code>{}</code>", escape(text))
}

/// Replaces Markdown metacharacters with character references, which are never parsed as markup.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in escape_text(text).chars() {
        match character {
            '\\' | '`' | '*' | '_' | '~' | '[' | ']' | '<' | '>' | '&' | '|' | '$' | '@' | '#' | ':' => {
                escaped.push_str(&format!("&#{};", u32::from(character)));
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
