//! Validation of built-in kinds that differs between Kubernetes versions.

use crate::sandbox::Sandbox;

const NO_FINDINGS: [&str; 0] = [];

fn build_stateful_set(field: &str, container: &str) -> String {
    format!(
        "apiVersion: apps/v1
kind: StatefulSet
metadata: {{name: db}}
spec:
  {field}
  selector: {{matchLabels: {{app: db}}}}
  template:
    metadata: {{labels: {{app: db}}}}
    spec:
      containers:
      - {{name: db, image: db, {container}}}
"
    )
}

fn check_at_version(version: &str, manifest: &str) -> Vec<String> {
    Sandbox::with_files(&[("db.yaml", manifest)])
        .run_check(&["--no-base", "--kubernetes-version", version])
        .list_findings()
}

#[test]
fn older_versions_only_decode_stateful_set_pod_template() {
    let invalid_enum = build_stateful_set("replicas: 1", "imagePullPolicy: Sometimes");
    assert_eq!(check_at_version("1.33", &invalid_enum), ["warning[schema] db.yaml:11"]);
    assert_eq!(check_at_version("v1.34.3", &invalid_enum), ["error[schema] db.yaml:11"]);
    assert_eq!(check_at_version("1.33", &build_stateful_set("replicas: 1", "tty: 1")), ["error[schema] db.yaml:11"]);
    assert_eq!(
        check_at_version("1.33", &build_stateful_set("podManagementPolicy: Fast", "tty: true")),
        ["error[schema] db.yaml:5"]
    );
}

#[test]
fn stateful_set_history_limit_is_mutable_from_1_33() {
    let base = Sandbox::with_files(&[("db.yaml", &build_stateful_set("revisionHistoryLimit: 5", "tty: true"))]);
    let head = Sandbox::with_files(&[("db.yaml", &build_stateful_set("revisionHistoryLimit: 2", "tty: true"))]);
    let base_flag = format!("--base-path={}", base.resolve_path("").display());
    let check_update = |version| head.run_check(&[&base_flag, "--kubernetes-version", version]).list_findings();
    assert_eq!(check_update("1.32"), ["error[immutable-field] db.yaml:5"]);
    assert_eq!(check_update("1.33"), NO_FINDINGS);
}

#[test]
fn load_balancer_allows_kubelet_port_from_1_33() {
    let service =
        "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {type: LoadBalancer, ports: [{port: 10250}]}\n";
    assert_eq!(check_at_version("1.32", service), ["error[invalid-value] db.yaml:4"]);
    assert_eq!(check_at_version("1.33", service), NO_FINDINGS);
}

#[test]
fn field_only_in_intermediate_version_is_warning() {
    let build_pod = |field| {
        format!(
            "apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\nspec:\n  containers: [{{name: a, image: a}}]\n  {field}: {{name: a, podGroup: a}}\n"
        )
    };
    let check_field =
        |field| Sandbox::with_files(&[("a.yaml", &build_pod(field))]).run_check(&["--no-base"]).list_findings();
    assert_eq!(check_field("workloadRef"), ["warning[schema] a.yaml:6"]);
    assert_eq!(check_field("workloadOwner"), ["error[schema] a.yaml:6"]);
}
