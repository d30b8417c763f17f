//! SARIF 2.1.0, restricted to what GitHub code scanning accepts.

use std::collections::BTreeSet;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::json::{self, StreamedSeq};
use crate::diagnostics::Rule;
use crate::output::manual::RulePage;
use crate::output::{Report, ReportedFinding, ReportedLocation};
use crate::rules::BUILT_IN_RULES;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const POLICY_SUMMARY: &str = "An object that a ValidatingAdmissionPolicy of this repository rejects.";
const URI_ENCODE_SET: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Serialize)]
struct Log<R> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<R>; 1],
}

#[derive(Serialize)]
struct Run<R> {
    #[serde(flatten)]
    metadata: Value,
    results: R,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let reported_rules: BTreeSet<_> = report.findings.iter().map(|item| &item.rule).collect();
    let rules = BUILT_IN_RULES.iter().chain(reported_rules.into_iter().filter(|rule| !BUILT_IN_RULES.contains(rule)));
    let notification = |failure: &String| json!({"level": "error", "message": build_message(failure)});
    let metadata = json!({
        "tool": {"driver": {
            "name": "kubevet",
            "semanticVersion": env!("CARGO_PKG_VERSION"),
            "rules": rules.map(build_rule_descriptor).collect::<Value>(),
        }},
        "invocations": [{
            "executionSuccessful": report.failures.is_empty(),
            "toolExecutionNotifications": report.failures.iter().map(notification).collect::<Value>(),
        }],
        "columnKind": "unicodeCodePoints",
        "properties": {"summary": report.summary},
    });
    let run = Run { metadata, results: StreamedSeq(report.findings.iter().map(build_result)) };
    json::write(&Log { schema: SCHEMA, version: "2.1.0", runs: [run] }, out)
}

fn build_rule_descriptor(rule: &Rule) -> Value {
    let page = RulePage::from_rule(rule);
    let summary = page.map_or(POLICY_SUMMARY, RulePage::summary);
    json!({
        "id": rule.id(),
        "shortDescription": {"text": summary},
        "fullDescription": {"text": summary},
        "help": {"text": summary, "markdown": page.map_or(summary, |page| page.markdown)},
        "defaultConfiguration": {"level": page.map_or("error", RulePage::level)},
    })
}

fn build_result(item: &ReportedFinding) -> Value {
    json!({
        "ruleId": item.rule.id(),
        "level": item.level(),
        "message": build_message(&item.format_with_details()),
        "locations": [{"physicalLocation": {
            "artifactLocation": build_artifact_location(&item.path_in_repository),
            "region": {
                "startLine": item.line,
                "startColumn": item.column,
                "endLine": item.end_line,
                "endColumn": item.end_column,
            },
        }}],
        "relatedLocations": item.related.iter().enumerate().map(build_related_location).collect::<Value>(),
    })
}

fn build_related_location((index, related): (usize, &ReportedLocation)) -> Value {
    json!({
        "id": index,
        "message": build_message(&related.message),
        "physicalLocation": {
            "artifactLocation": build_artifact_location(&related.path_in_repository),
            "region": {"startLine": related.line, "startColumn": related.column},
        },
    })
}

fn build_artifact_location(path: &str) -> Value {
    json!({"uri": utf8_percent_encode(path, URI_ENCODE_SET).to_string()})
}

/// Builds a message object. Breaks up `[text](url)`, which SARIF parses as a link even in plain text.
fn build_message(text: &str) -> Value {
    json!({"text": text.replace("](", "] (")})
}
