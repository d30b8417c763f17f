//! The evidence for roles, and how reports show it. `testdata/cases/roles.*` has the resulting findings.

use crate::sandbox::{RunResult, Sandbox};

const INVALID_ACCOUNT: &str = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: Web}\n";
const POD_WITHOUT_IMAGE: &str =
    "apiVersion: v1\nkind: Pod\nmetadata: {name: etcd}\nspec: {containers: [{name: etcd}]}\n";

fn format_flux_kustomization(path: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: apps}}\n\
         spec: {{interval: 1m, prune: true, path: {path}, sourceRef: {{kind: GitRepository, name: flux-system}}}}\n"
    )
}

#[test]
fn verbose_report_prints_roles_and_counts_fixtures() {
    let sandbox = Sandbox::with_files(&[
        ("init/etcd+strategic.yaml", POD_WITHOUT_IMAGE),
        ("tests/a.yaml", INVALID_ACCOUNT),
        ("tests/b.yaml", INVALID_ACCOUNT),
    ]);
    let stdout =
        RunResult::from_command(&mut sandbox.build_kubevet_command(&["check", "--no-base", "--verbose"])).stdout;
    let expected = [
        "init/etcd+strategic.yaml: patch: its path is that of a platform's patch\n",
        "tests: fixture: its name is that of a test, and nothing deploys it\n",
        "Skipped 2 test files",
    ];
    assert!(expected.iter().all(|line| stdout.contains(line)), "{stdout}");
    assert_eq!(sandbox.run_check(&["--no-base"]).parse_json()["summary"]["fixtures"], 2);
}

#[test]
fn fixture_is_checked_if_named_or_included() {
    let sandbox = Sandbox::with_files(&[("pkg/tests/a.yaml", INVALID_ACCOUNT)]);
    let expected = ["error[invalid-value] pkg/tests/a.yaml:3"];
    assert_eq!(sandbox.run_check(&["--no-base", "pkg"]).list_findings(), [""; 0]);
    assert_eq!(sandbox.run_check(&["--no-base", "pkg/tests"]).list_findings(), expected);
    sandbox.write_file(".kubevet.yaml", "include: [pkg/tests]");
    assert_eq!(sandbox.run_check(&["--no-base"]).list_findings(), expected);
}

#[test]
fn deployers_override_default_exclusions_transitively_but_not_exclude() {
    let sandbox = Sandbox::with_files(&[
        ("clusters/lab/apps.yaml", &format_flux_kustomization("./test")),
        ("test/nested.yaml", &format_flux_kustomization("./vendor/web")),
        ("vendor/web/account.yaml", INVALID_ACCOUNT),
        ("vendor/other/account.yaml", INVALID_ACCOUNT),
    ]);
    assert_eq!(sandbox.run_check(&["--no-base"]).list_findings(), ["error[invalid-value] vendor/web/account.yaml:3"]);
    sandbox.write_file(".kubevet.yaml", "exclude: [vendor]");
    assert_eq!(sandbox.run_check(&["--no-base"]).list_findings(), [""; 0]);
}

#[test]
fn changed_reports_manifest_that_loses_its_evidence() {
    let sandbox = Sandbox::with_files(&[
        ("Makefile", "deploy:\n\tkubectl patch pod etcd --patch-file deploy/etcd.yaml\n"),
        ("deploy/etcd.yaml", POD_WITHOUT_IMAGE),
    ]);
    sandbox.commit_all();
    assert_eq!(sandbox.run_check(&["--no-base"]).list_findings(), [""; 0]);
    sandbox.write_file("Makefile", "deploy:\n\tkubectl apply -f deploy/etcd.yaml\n");
    let findings = sandbox.run_check(&["--changed", "--base", "HEAD"]).list_findings();
    assert_eq!(findings, ["error[invalid-value] deploy/etcd.yaml:4"]);
}

#[test]
fn unsupported_templates_and_fragments_are_counted() {
    let script = "cat > a.yaml <<EOF\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\nEOF\ncat >> a.yaml <<EOF\ndata: {}\nEOF\n";
    for (path, text) in [("a.yaml.erb", INVALID_ACCOUNT), ("Makefile", INVALID_ACCOUNT), ("a.sh", script)] {
        let run = Sandbox::with_files(&[(path, text)]).run_check(&["--no-base"]);
        assert_eq!((run.list_findings().len(), run.list_unchecked_reasons().len()), (0, 1), "{path}");
    }
}
