//! The diagnostic log that `KUBEVET_LOG` enables.

use crate::gitops::DEPLOYMENT;
use crate::sandbox::{RunResult, Sandbox, has_renderers};

fn run_with_filter(sandbox: &Sandbox, filter: &str) -> RunResult {
    RunResult::from_command(sandbox.build_kubevet_command(&["check", "--format=json"]).env("KUBEVET_LOG", filter))
}

#[test]
fn trace_log_has_subprocesses_and_no_user_value() {
    if !has_renderers("trace_log_has_subprocesses_and_no_user_value") {
        return;
    }
    let deployment = format!("{DEPLOYMENT}        env: [{{name: A, value: canary}}]\n").replace("web", "canary");
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: canary}\nspec:\n  \
        source:\n    path: chart\n    helm: {parameters: [{name: a, value: canary}], valuesObject: {b: canary}}\n";
    let sandbox = Sandbox::with_files(&[
        ("app/kustomization.yaml", "resources: [web.yaml]\nsecretGenerator: [{name: a, literals: [a=canary]}]\n"),
        ("app/web.yaml", &deployment),
        ("invalid/kustomization.yaml", "secretGenerator: [{name: a, literals: [canary]}]\n"),
        ("chart/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n"),
        ("chart/values.yaml", "a: canary\n"),
        ("chart/ci/failing.yaml", "error: canary\n"),
        ("chart/templates/a.yaml", "{{ with .Values.error }}{{ fail . }}{{ end }}\n"),
        ("application.yaml", application),
        ("secret.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: canary}\ndata: {canary: canary}\n"),
        ("custom.yaml", "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: canary}\nspec: {a: canary}\n"),
        ("assets.go", &format!("package a\n\nconst manifest = `{deployment}`\n")),
    ]);
    sandbox.commit_all();
    sandbox.write_file("app/web.yaml", deployment.replace("app: canary", "app: canary-2"));

    let (logged, silent) = (run_with_filter(&sandbox, "trace"), run_with_filter(&sandbox, ""));
    for fragment in ["kustomize{directory=\"app\"}", "helm{directory=\"chart\"}", "exit_code=1", "elapsed="] {
        assert!(logged.stderr.contains(fragment), "{fragment} is not in {}", logged.stderr);
    }
    assert!(!logged.stderr.contains("canary"), "{}", logged.stderr);
    assert_eq!((logged.status, logged.list_findings()), (1, silent.list_findings()));
    assert_eq!(silent.stderr, "");
    assert_eq!(run_with_filter(&sandbox, "kubevet::deploy=info").stderr, "");
}

#[test]
fn invalid_log_filter_is_an_error() {
    let run = run_with_filter(&Sandbox::with_files(&[]), "kubevet=loud");
    assert!(run.status == 2 && run.stderr.contains("invalid KUBEVET_LOG"), "{}", run.stderr);
}
