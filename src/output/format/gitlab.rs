//! GitLab's Code Quality report.

use std::io::{self, Write};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use rustc_hash::FxHashMap;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::json::{self, StreamedSeq};
use crate::diagnostics::Severity;
use crate::output::{Report, ReportedFinding};

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let fingerprints = compute_fingerprints(&report.findings);
    let issues = report.findings.iter().zip(&fingerprints).map(|(item, fingerprint)| {
        json!({
            "check_name": item.rule.id(),
            "description": item.format_with_notes(),
            "severity": if item.severity == Severity::Error { "critical" } else { "minor" },
            "fingerprint": fingerprint,
            "location": {"path": item.path_in_repository, "lines": {"begin": item.line, "end": item.end_line}},
        })
    });
    json::write(&StreamedSeq(issues), out)
}

/// Returns a fingerprint per finding. GitLab uses it to detect new findings, so it must not depend on line numbers.
fn compute_fingerprints(findings: &[ReportedFinding]) -> Vec<String> {
    let mut occurrences: FxHashMap<String, usize> = FxHashMap::default();
    let fingerprint = |item: &ReportedFinding| {
        let identity = json!([item.path_in_repository, item.rule.id(), item.object, item.field]).to_string();
        let digest = Sha256::new().chain_update(&identity);
        let occurrence_index =
            occurrences.entry(identity).and_modify(|occurrence_index| *occurrence_index += 1).or_default();
        BASE64_URL_SAFE_NO_PAD.encode(digest.chain_update(occurrence_index.to_string()).finalize())
    };
    findings.iter().map(fingerprint).collect()
}
