//! Diagnostics in the style of rustc.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anstyle::Style;

use crate::diagnostics::Severity;
use crate::limits::DETAILED_FINDINGS;
use crate::output::escape::{self, escape_message};
use crate::output::summary::pluralize;
use crate::output::{Report, ReportedFinding, ReportedLocation};

pub const BOLD: Style = Style::new().bold();

pub fn write(report: &Report, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    report.findings.iter().filter_map(render_diagnostic).try_for_each(|text| writeln!(out, "{text}\n"))?;
    if report.findings.len() > DETAILED_FINDINGS.max {
        let omitted = pluralize(report.findings.len() - DETAILED_FINDINGS.max, "more finding");
        writeln!(out, "{omitted}, {DETAILED_FINDINGS}; `--format concise` lists them all.")?;
    }
    write_summary(report, verbose, out)
}

fn render_diagnostic(item: &ReportedFinding) -> Option<String> {
    let snippet = item.snippet.as_ref()?;
    let level = if item.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let annotation = AnnotationKind::Primary.span(snippet.highlight.clone()).label(format_object_label(item));
    let lines = Snippet::source(&snippet.text).path(escape::escape_path(&item.path)).line_start(snippet.first_line);
    let group = level.primary_title(&item.message).id(escape_message(item.rule.id()));
    let parents = snippet.parent_lines.iter().map(|line| AnnotationKind::Visible.span(line.clone()));
    let group = group.element(lines.annotation(annotation).annotations(parents));
    let notes = item.notes.iter().cloned().chain(item.related.iter().map(ReportedLocation::format));
    let group = group.elements(notes.map(|note| Level::NOTE.message(note)));
    let group = group.elements(item.help.iter().map(|help| Level::HELP.message(help)));
    // Snippets are already truncated.
    let text = Renderer::styled().term_width(usize::from(u16::MAX)).render(&[group]);

    // Replace the renderer's column, which is relative to the truncated and redacted snippet.
    let (title, rest) = text.split_once('\n')?;
    let (location, rest) = rest.split_once('\n')?;
    Some(format!("{title}\n{}:{}\n{rest}", location.rsplit_once(':')?.0, item.column))
}

/// Returns a label such as "in Deployment shop/web".
fn format_object_label(item: &ReportedFinding) -> Option<String> {
    let object = item.object.as_ref()?;
    let namespace = object.namespace.as_ref().map(|namespace| format!("{namespace}/")).unwrap_or_default();
    Some(escape_message(
        format!("in {} {namespace}{}", object.kind, object.name.as_deref().unwrap_or_default()).trim_end(),
    ))
}

/// Writes the closing lines of the human-readable formats.
pub fn write_summary(report: &Report, verbose: bool, out: &mut dyn Write) -> io::Result<()> {
    for assignment in report.roles.iter().filter(|_| verbose) {
        writeln!(out, "{}: {}: {}", escape::escape_path(&assignment.path), assignment.role, assignment.evidence)?;
    }
    for item in report.unchecked.iter().filter(|item| verbose || item.is_new) {
        let location = if item.path == "." {
            String::new()
        } else {
            format!("{}:{}: ", escape::escape_path(&item.path), item.line)
        };
        writeln!(out, "{location}{}unchecked: {}", if item.is_new { "newly " } else { "" }, item.reason)?;
    }
    let hint = if verbose || report.unchecked.is_empty() { "" } else { " (--verbose says why)" };
    writeln!(out, "{BOLD}{}{BOLD:#}{hint}.", report.summary)?;
    if report.summary.fixtures > 0 {
        writeln!(
            out,
            "Skipped {}; `include:` in .kubevet.yaml checks fixtures.",
            pluralize(report.summary.fixtures, "test file")
        )?;
    }
    let fixable_count = report.findings.iter().filter(|item| item.fixable).count();
    if fixable_count > 0 {
        let verb = if fixable_count == 1 { "is" } else { "are" };
        writeln!(out, "{} {verb} fixable with --fix.", pluralize(fixable_count, "finding"))?;
    }
    report.summary.format_crd_hint().iter().flatten().try_for_each(|line| writeln!(out, "{line}"))
}
