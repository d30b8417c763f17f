//! The labelled cases in `testdata/cases`, whose README describes them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use base64::prelude::{BASE64_STANDARD, Engine};
use kubevet::rules::BUILT_IN_RULES;
use serde::Deserialize;

use crate::sandbox::{Sandbox, has_renderers};

const CASE_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/cases");

/// The rules that predict API server validation. Acceptance by the server does not disprove other rules' findings.
const SERVER_RULES: [&str; 6] =
    ["yaml-tab", "yaml-syntax", "schema", "invalid-value", "removed-api", "immutable-field"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    id: String,
    #[serde(default)]
    why: String,
    #[serde(default)]
    base: BTreeMap<String, String>,
    #[serde(default)]
    head: BTreeMap<String, String>,
    #[serde(default)]
    head_base64: BTreeMap<String, String>,
    flags: Option<Vec<String>>,
    label: String,
    verdict: Verdict,
    rule: Option<String>,
    path: Option<String>,
    line: Option<u64>,
    span: Option<(u64, u64)>,
    at_least: Option<String>,
    at_most: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Accept,
    Reject,
}

#[derive(Deserialize)]
struct Finding {
    #[serde(flatten)]
    location: Location,
    rule: String,
    severity: String,
    message: String,
    #[serde(default)]
    related: Vec<Location>,
}

#[derive(Deserialize)]
struct Location {
    path: String,
    line: u64,
}

struct CaseFile {
    name: String,
    cases: Vec<Case>,
    expected_path: PathBuf,
    /// The list of findings of each case that has any, by case id.
    expected_findings: BTreeMap<String, String>,
}

impl Case {
    /// Returns the exit status and the findings.
    fn run_check(&self) -> (i32, Vec<Finding>) {
        let (head, base) = (Sandbox::with_files(&[]), Sandbox::with_files(&[]));
        self.head.iter().for_each(|(path, text)| head.write_file(path, text));
        self.head_base64.iter().for_each(|(path, data)| head.write_file(path, BASE64_STANDARD.decode(data).unwrap()));
        self.base.iter().for_each(|(path, text)| base.write_file(path, text));
        let mut flags = self.flags.clone().unwrap_or_else(|| vec!["--kubernetes-version=1.34".to_owned()]);
        flags.push(if self.base.is_empty() {
            "--no-base".to_owned()
        } else {
            format!("--base-path={}", base.resolve_path("").display())
        });
        let run = head.run_check(&flags.iter().map(String::as_str).collect::<Vec<_>>());
        assert!(!run.stdout.is_empty(), "{}: no report; exit {}: {}", self.id, run.status, run.stderr);
        (run.status, serde_json::from_value(run.parse_json()["findings"].take()).unwrap())
    }

    fn is_labelled_finding(&self, finding: &Finding) -> bool {
        let (first_line, last_line) = self.span.or(self.line.map(|line| (line, line))).unwrap_or((0, u64::MAX));
        let is_labelled_location = |location: &Location| {
            self.path.as_ref().is_none_or(|path| location.path == *path)
                && (first_line..=last_line).contains(&location.line)
        };
        // A finding that a chart value causes is at the value, with the template as a related location.
        let is_template = self.path.as_ref().is_some_and(|path| path.contains("templates/"));
        [self.at_most.as_deref().or(Some("error")), self.at_least.as_deref()].contains(&Some(&finding.severity))
            && self.rule.as_ref().is_none_or(|rule| finding.rule == *rule)
            && (is_labelled_location(&finding.location)
                || is_template && finding.related.iter().any(is_labelled_location))
    }

    fn is_false_positive(&self, finding: &Finding) -> bool {
        if let Some(rule) = &self.rule {
            return finding.rule == *rule && self.path.as_ref().is_none_or(|path| finding.location.path == *path);
        }
        let is_policy = BUILT_IN_RULES.iter().all(|rule| finding.rule != rule.id());
        is_policy
            || !self.label.contains("kube-apiserver")
            || (finding.severity == "error" && SERVER_RULES.contains(&finding.rule.as_str()))
    }

    fn needs_renderers(&self) -> bool {
        let is_build_input = |(path, text): (&String, &String)| {
            path.ends_with("kustomization.yaml") || path.ends_with("Chart.yaml") || text.contains("kind: Kustomization")
        };
        self.head.iter().any(is_build_input)
    }

    /// Returns how the result contradicts the label, if it does.
    fn check_label(&self, status: i32, findings: &[Finding]) -> Option<String> {
        let matches_label = match self.verdict {
            Verdict::Accept => !findings.iter().any(|finding| self.is_false_positive(finding)),
            Verdict::Reject => findings.iter().any(|finding| self.is_labelled_finding(finding)),
        };
        if !matches_label {
            return Some(format!("is labelled {:?} ({})", self.verdict, self.why));
        }
        let has_error = findings.iter().any(|finding| finding.severity == "error");
        (status != i32::from(has_error)).then(|| format!("exited with {status}"))
    }
}

impl Finding {
    fn format_summary(&self) -> String {
        format!("{}[{}] {}:{}", self.severity, self.rule, self.location.path, self.location.line)
    }
}

impl CaseFile {
    /// Returns `None` if `path` is not a case file.
    fn load(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?.to_owned();
        let read_text = || fs::read_to_string(path).unwrap();
        let cases: Vec<Case> = match path.extension()?.to_str()? {
            "jsonl" => read_text().lines().map(serde_json::from_str).collect::<Result<_, _>>().map_err(Box::from),
            "yaml" => serde_yaml::from_str(&read_text()).map_err(Box::from),
            _ => return None,
        }
        .unwrap_or_else(|error: Box<dyn std::error::Error>| panic!("{name}: {error}"));
        let mut ids = BTreeSet::new();
        cases.iter().for_each(|case| assert!(ids.insert(&case.id), "{name}: duplicate id {}", case.id));

        let expected_path = Path::new(CASE_DIRECTORY).join("expected").join(&name).with_extension("txt");
        let expected_text = fs::read_to_string(&expected_path).unwrap_or_default();
        let parse_line = |line: &str| line.split_once(": ").map(|(id, list)| (id.to_owned(), list.to_owned()));
        let expected_findings = expected_text.lines().filter_map(parse_line).collect();
        Some(Self { name, cases, expected_path, expected_findings })
    }

    /// Runs the cases for which `is_selected` is true. Returns their number, and a description of each failure.
    /// If `is_update` is true, first replaces the expected findings of each case that matches its label.
    fn run_cases(mut self, is_selected: impl Fn(&str, &Case) -> bool, is_update: bool) -> (usize, Vec<String>) {
        let cases: Vec<_> = self.cases.iter().filter(|case| is_selected(&self.name, case)).collect();
        let mut failures = Vec::new();
        for (case, (status, mut findings)) in cases.iter().zip(kubevet::parallel::map(&cases, |case| case.run_check()))
        {
            findings.sort_by_key(|finding| {
                (finding.location.path.clone(), finding.location.line, finding.format_summary())
            });
            let actual = findings.iter().map(Finding::format_summary).collect::<Vec<_>>().join(", ");
            let label_failure = case.check_label(status, &findings);
            let expected = self.expected_findings.entry(case.id.clone()).or_default();
            if is_update && label_failure.is_none() {
                expected.clone_from(&actual);
            }
            if let Some(failure) = label_failure.or((actual != *expected).then(|| format!("expects [{expected}]"))) {
                let details =
                    findings.iter().map(|finding| format!("\n  {} {}", finding.format_summary(), finding.message));
                failures.push(format!("{} {failure}; actual: [{}]", case.id, details.collect::<String>()));
            }
        }
        if is_update {
            self.write_expected_findings();
        } else {
            let stale_ids = self.expected_findings.keys().filter(|id| self.cases.iter().all(|case| case.id != **id));
            failures.extend(stale_ids.map(|id| format!("{id} has expected findings, but is not in {}", self.name)));
        }
        (cases.len(), failures)
    }

    fn write_expected_findings(&self) {
        let format_line = |case: &Case| {
            let list = self.expected_findings.get(&case.id).filter(|list| !list.is_empty())?;
            Some(format!("{}: {list}\n", case.id))
        };
        let text: String = self.cases.iter().filter_map(format_line).collect();
        if !text.is_empty() || self.expected_path.exists() {
            fs::write(&self.expected_path, text).unwrap();
        }
    }
}

/// `CASES=text` selects the cases whose id or file name contains `text`. `UPDATE=1` rewrites their expected findings.
#[test]
fn every_case_has_expected_result() {
    let (filter, is_update) = (env::var("CASES").unwrap_or_default(), env::var_os("UPDATE").is_some());
    let can_render = has_renderers("each labelled case with a build");
    let is_selected = |file_name: &str, case: &Case| {
        (file_name.contains(&filter) || case.id.contains(&filter)) && (can_render || !case.needs_renderers())
    };
    let paths: BTreeSet<_> = fs::read_dir(CASE_DIRECTORY).unwrap().map(|entry| entry.unwrap().path()).collect();
    let files = paths.iter().filter_map(|path| CaseFile::load(path));
    let (case_counts, failures): (Vec<_>, Vec<_>) = files.map(|file| file.run_cases(is_selected, is_update)).unzip();
    let (case_count, failures) = (case_counts.iter().sum::<usize>(), failures.concat());
    assert!(case_count > 0, "no case matches CASES={filter}");
    assert!(
        failures.is_empty(),
        "{}\n{} of {case_count} cases failed. testdata/cases/README.md explains how to update the expected findings.",
        failures.join("\n"),
        failures.len()
    );
}
