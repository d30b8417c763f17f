//! JUnit XML: a suite for each file, and a failed test for each error. A warning passes, with its text as output.

use std::io::{self, Write};

use crate::diagnostics::Severity;
use crate::output::{Report, ReportedFinding, escape_text};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (errors, unchecked) = (report.failures.len(), report.unchecked.len());
    // One test always passes, since CI servers reject a report with no tests.
    let run_test_count = 1 + errors + unchecked;
    let (tests, failures) = (run_test_count + report.findings.len(), report.summary.errors);
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<testsuites name="kubevet" tests="{tests}" failures="{failures}" errors="{errors}">"#)?;
    for items in report.findings.chunk_by(|left, right| left.path == right.path) {
        let (name, tests) = (escape(&items[0].path), items.len());
        let failures = items.iter().filter(|item| item.severity == Severity::Error).count();
        writeln!(out, r#"  <testsuite name="{name}" tests="{tests}" failures="{failures}" errors="0">"#)?;
        items.iter().try_for_each(|item| write_finding(item, &name, out))?;
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(
        out,
        r#"  <testsuite name="kubevet" tests="{run_test_count}" failures="0" errors="{errors}" skipped="{unchecked}">"#
    )?;
    write_test_case("summary", "kubevet", &format_system_out(&report.summary.to_string()), out)?;
    for failure in report.failures.iter().map(|failure| escape(failure)) {
        write_test_case(&failure, "kubevet", &format!(r#"<error message="{failure}"/>"#), out)?;
    }
    for item in &report.unchecked {
        let skipped = format!(r#"<skipped message="{}"/>"#, escape(&item.reason));
        write_test_case(&format!("unchecked at line {}", item.line), &escape(&item.path), &skipped, out)?;
    }
    writeln!(out, "  </testsuite>\n</testsuites>")
}

fn write_finding(item: &ReportedFinding, class_name: &str, out: &mut dyn Write) -> io::Result<()> {
    let (rule, text) = (
        escape(item.rule.id()),
        format!("{}: {}: {}", item.format_location(), item.level(), item.format_with_details()),
    );
    let body = match item.severity {
        Severity::Error => {
            format!(r#"<failure type="{rule}" message="{}">{}</failure>"#, escape(&item.message), escape(&text))
        }
        Severity::Warning => format_system_out(&text),
    };
    write_test_case(&format!("{rule} at {}:{}", item.line, item.column), class_name, &body, out)
}

fn write_test_case(name: &str, class_name: &str, body: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, r#"    <testcase name="{name}" classname="{class_name}">{body}</testcase>"#)
}

fn format_system_out(text: &str) -> String {
    format!("<system-out>{}</system-out>", escape(text))
}

fn escape(text: &str) -> String {
    let escape_line =
        |line| escape_text(line).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    text.split('\n').map(escape_line).collect::<Vec<_>>().join("&#10;")
}
