//! Verifies the manual: its examples run as documented, and its generated files are up to date.

use std::collections::BTreeSet;

use kubevet::diagnostics::Rule;
use kubevet::output::manual::RulePage;
use kubevet::rules::BUILT_IN_RULES;

use super::{assert_is_current, read_project_file};
use crate::sandbox::{RunResult, Sandbox, has_renderers};

/// Writes the code blocks under `section` and "Given" to a head and a base directory. The line before a block gives
/// its file name, or marks it as the base revision.
fn create_example(page: RulePage, section: &str) -> (Sandbox, Sandbox) {
    let (head, base) = (Sandbox::with_files(&[]), Sandbox::with_files(&[]));
    for part in page.markdown.split("\n## ").filter(|part| part.starts_with("Given") || part.starts_with(section)) {
        let segments: Vec<_> = part.split("```").collect();
        for pair in segments.chunks_exact(2) {
            let (label, text) =
                (pair[0].trim().lines().last().unwrap_or_default(), pair[1].split_once('\n').unwrap().1);
            let path = label.strip_prefix('`').and_then(|label| label.strip_suffix("`:")).unwrap_or("app.yaml");
            if label == "At the base:" { &base } else { &head }.write_file(path, text);
        }
    }
    // A failing kustomization is an error only if it builds at the base revision.
    if page.markdown.contains("kustomization.yaml") {
        base.write_file("kustomization.yaml", "resources: []\nnamespace: shop\n");
    }
    (head, base)
}

fn run_example(page: RulePage, section: &str, flags: &[&str]) -> RunResult {
    let (head, base) = create_example(page, section);
    head.run_check(&[&["--base-path", base.resolve_path("").to_str().unwrap()], flags].concat())
}

#[test]
fn each_rule_reports_bad_example_and_accepts_good_example() {
    let rules = BUILT_IN_RULES.iter().filter(|rule| **rule != Rule::Build || has_renderers("the example of `build`"));
    let failures = kubevet::parallel::map(&Vec::from_iter(rules), |rule| {
        let page = RulePage::from_rule(rule).unwrap_or_else(|| panic!("docs/rules/{rule}.md is missing"));
        let (bad, good) = (run_example(page, "Bad", &[]), run_example(page, "Good", &[]));
        let rule_matches: BTreeSet<_> =
            bad.list_findings().iter().map(|item| item.split(['[', ']']).nth(1) == Some(rule.id())).collect();
        let is_fixed = run_example(page, "Bad", &["--fix"]).list_findings().is_empty();
        let is_passing =
            rule_matches == BTreeSet::from([true]) && good.list_findings().is_empty() && is_fixed == page.has_fix();
        (!is_passing).then(|| {
            format!(
                "{rule}: the bad example gave {:?}, and the good example {:?}",
                bad.list_findings(),
                good.list_findings()
            )
        })
    });
    assert_eq!(Vec::from_iter(failures.into_iter().flatten()), [""; 0]);
}

#[test]
fn each_rule_prints_expected_report() {
    for rule in BUILT_IN_RULES.iter() {
        let page = RulePage::from_rule(rule).unwrap();
        let is_rendered = ["kustomization.yaml", "Chart.yaml"].iter().any(|name| page.markdown.contains(name));
        if is_rendered && !has_renderers(&format!("the report of `{rule}`")) {
            continue;
        }
        let (head, base) = create_example(page, "Bad");
        let base_path = base.resolve_path("");
        let arguments = ["check", "--base-path", base_path.to_str().unwrap()];
        let report = RunResult::from_command(&mut head.build_kubevet_command(&arguments)).stdout;
        insta::assert_snapshot!(rule.id(), report.replace(base_path.to_str().unwrap(), "BASE"));
    }
}

fn run_kubevet(arguments: &[&str]) -> RunResult {
    RunResult::from_command(&mut Sandbox::with_files(&[]).build_kubevet_command(arguments))
}

#[test]
fn rules_are_listed_and_explained() {
    let list = run_kubevet(&["rules"]).stdout;
    assert_eq!(list.lines().count(), BUILT_IN_RULES.len());
    assert!(list.starts_with("yaml-tab                error    fix  A tab that"), "{list}");
    assert!(run_kubevet(&["explain", "owner-scope"]).stdout.contains("\nBad\n\n    apiVersion: "));
    let typo_run = run_kubevet(&["explain", "owner-scop"]);
    assert!(typo_run.status == 2 && typo_run.stderr.contains("did you mean `owner-scope`?"));
}

#[test]
fn completions_man_page_and_docs_list_every_flag() {
    let help = run_kubevet(&["check", "-h"]).stdout;
    let flags: BTreeSet<_> =
        help.split_whitespace().filter(|word| word.starts_with("--") && *word != "--help").collect();
    assert!(flags.contains("--base-path"));
    let man_page = run_kubevet(&["man"]).stdout.replace("\\-", "-");
    for text in [man_page, run_kubevet(&["completions", "bash"]).stdout, read_project_file("docs/command-line.md")] {
        assert_eq!(flags.iter().find(|flag| !text.contains(**flag)), None);
    }
}

#[test]
fn rule_list_is_current() {
    let format_row = |rule: &Rule| {
        let page = RulePage::from_rule(rule).unwrap();
        let fix = if page.has_fix() { "yes" } else { "" };
        format!("| [`{rule}`](rules/{rule}.md) | {} | {fix} | {} |\n", page.level(), page.summary())
    };
    let page = read_project_file("docs/rules.md");
    let (before, rest) = page.split_once("|---|---|---|---|\n").unwrap();
    let after = rest.split_once("\n## ").unwrap().1;
    let rows: String = BUILT_IN_RULES.iter().map(format_row).collect();
    assert_is_current("docs/rules.md", &format!("{before}|---|---|---|---|\n{rows}\n## {after}"));
}

#[test]
fn config_schema_is_current() {
    assert_is_current("docs/kubevet.schema.json", &run_kubevet(&["config-schema"]).stdout);
}

#[test]
fn documented_config_is_valid_and_complete() {
    let page = read_project_file("docs/configuration.md");
    let example = page.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    kubevet::config::Config::parse(example).unwrap();
    let (schema, example) = (run_kubevet(&["config-schema"]).parse_json(), serde_yaml::from_str(example).unwrap());
    jsonschema::validate(&schema, &example).unwrap();
    assert_eq!(schema["properties"].as_object().unwrap().keys().find(|key| example.get(key).is_none()), None);
}
