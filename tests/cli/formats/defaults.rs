//! Ordinary runs neither pass silently nor fail for a reason outside the change.

use super::{CONFIG_MAP, build_config_map, build_role_binding};
use crate::sandbox::{RunResult, Sandbox};

#[test]
fn named_file_without_object_is_unchecked_unless_beside_manifest() {
    let sandbox = Sandbox::with_files(&[("a.yaml", CONFIG_MAP), ("b.yaml", "404: Not Found\n"), ("c.txt", "text\n")]);
    for path in ["b.yaml", "c.txt"] {
        let reasons = sandbox.run_check(&["--no-base", path]).list_unchecked_reasons();
        assert!(reasons.len() == 1 && reasons[0].contains("no Kubernetes object"), "{path}: {reasons:?}");
    }
    assert_eq!(sandbox.run_check(&["--no-base", "--fail-on=unchecked", "a.yaml", "b.yaml"]).status, 0);
}

#[test]
fn change_may_repair_configured_file_that_is_invalid_at_base() {
    let policy = "apiVersion: admissionregistration.k8s.io/v1\nkind: ValidatingAdmissionPolicy\nmetadata: {name: a}\n\
        spec:\n  validations: [{expression: 'true'}]\n  matchConstraints:\n    \
        resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]\n";
    let crd = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets.example.com}\n\
        spec:\n  group: example.com\n  scope: Cluster\n  names: {kind: Widget, plural: widgets}\n  \
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]\n";
    for (key, repaired) in [("policies", policy), ("crds", crd)] {
        let sandbox = Sandbox::with_files(&[
            (".kubevet.yaml", &format!("{key}: [configured.yaml]\n")),
            ("configured.yaml", "a: [\n"),
            ("old.yaml", &build_config_map("a: 1\n")),
        ]);
        sandbox.commit_all();
        assert_eq!(sandbox.run_check(&["--only-new"]).status, 2, "{key}");
        sandbox.write_file("configured.yaml", repaired);
        for flag in ["--only-new", "--changed"] {
            let run = sandbox.run_check(&[flag]);
            assert_eq!(run.status, 0, "{key} {flag}: {}{}", run.stdout, run.stderr);
        }
    }
}

#[test]
fn orphan_branch_in_ci_is_compared_with_its_own_history() {
    let sandbox = Sandbox::with_files(&[("rbac.yaml", &build_role_binding("a", "admin"))]);
    sandbox.commit_all();
    sandbox.run_git(&["checkout", "--quiet", "--orphan", "rendered"]);
    for role in ["view", "edit"] {
        sandbox.write_file("rbac.yaml", build_role_binding("a", role));
        sandbox.commit_all();
    }
    let run = RunResult::from_command(sandbox.build_kubevet_command(&["check"]).env("CI", "true"));
    assert!(run.status == 1 && run.stdout.contains("from `view` to `edit`"), "{}{}", run.stdout, run.stderr);
}

#[test]
#[cfg(target_os = "linux")]
fn anonymous_pipe_is_rejected_with_alternative() {
    let run = Sandbox::with_files(&[]).run_check(&["/dev/stdout"]);
    assert!(run.status == 2 && run.stderr.contains("to check a pipe, use `-`"), "{}", run.stderr);
}
