//! One line per finding, for editors and `grep`.

use std::io::{self, Write};

use anstyle::AnsiColor;

use super::human::{BOLD, write_summary};
use crate::diagnostics::Severity;
use crate::output::{Report, escape_text};

pub fn write(report: &Report, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    for item in &report.findings {
        let color = if item.severity == Severity::Error { AnsiColor::BrightRed } else { AnsiColor::Yellow };
        let (style, rule) = (BOLD.fg_color(Some(color.into())), escape_text(item.rule.id()));
        writeln!(
            out,
            "{}: {style}{}[{rule}]{style:#}: {}",
            item.format_location(),
            item.level(),
            item.format_with_notes()
        )?;
    }
    write_summary(report, verbose, out)
}
