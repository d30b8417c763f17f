//! Workflow commands, which GitHub Actions turns into annotations.

use std::io::{self, Write};

use super::human::write_summary;
use crate::output::{Report, escape_text};

pub fn write(report: &Report, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    for item in report.iter_by_severity() {
        let (file, title) =
            (escape_property(&item.path_in_repository), escape_property(&format!("kubevet ({})", item.rule)));
        write!(out, "::{} file={file},line={},endLine={}", item.level(), item.line, item.end_line)?;
        // GitHub rejects columns on a multi-line annotation.
        if item.line == item.end_line {
            write!(out, ",col={},endColumn={}", item.column, item.end_column)?;
        }
        // The log shows only the message, so the message repeats the location.
        writeln!(
            out,
            ",title={title}::{}",
            escape_data(&format!("{}: {}", item.format_location(), item.format_with_details()))
        )?;
    }
    write_summary(report, verbose, out)
}

fn escape_data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_data(&escape_text(text)).replace(':', "%3A").replace(',', "%2C")
}
