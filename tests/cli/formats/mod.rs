//! Tests of output and integrations: reports, fixes, suppressions, the manual, the git hook and the GitHub Action.

#[cfg(unix)]
mod action;
mod canaries;
mod defaults;
mod fixes;
mod hook;
mod manual;
mod reports;
mod screenshot;
mod secrets;
mod snapshots;
mod summary;
mod suppressions;

use std::path::{Path, PathBuf};

use crate::sandbox::{RunResult, Sandbox};

const FORMATS: [&str; 8] = ["human", "concise", "json", "github", "sarif", "gitlab", "junit", "markdown"];

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n";

fn build_config_map(body: &str) -> String {
    format!("{CONFIG_MAP}{body}")
}

/// Returns a RoleBinding manifest. The API server rejects an update that changes `role`.
fn build_role_binding(name: &str, role: &str) -> String {
    format!(
        "apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nmetadata:\n  name: {name}\n\
         roleRef:\n  apiGroup: rbac.authorization.k8s.io\n  kind: ClusterRole\n  name: {role}\n"
    )
}

fn resolve_project_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read_project_file(path: &str) -> String {
    std::fs::read_to_string(resolve_project_path(path)).unwrap().replace("\r\n", "\n")
}

/// Runs `kubevet check --no-base` with `flags`.
fn run_without_base(sandbox: &Sandbox, flags: &[&str]) -> RunResult {
    RunResult::from_command(sandbox.build_kubevet_command(&["check", "--no-base"]).args(flags))
}

/// Checks `text` as the file `path`, and returns its findings in the form `error[yaml-tab] app.yaml:7`.
fn check_file(path: &str, text: &str) -> Vec<String> {
    Sandbox::with_files(&[(path, text)]).run_check(&["--no-base"]).list_findings()
}

/// Asserts that the committed file at `path` equals `generated`. With `UPDATE=1`, overwrites the file first.
fn assert_is_current(path: &str, generated: &str) {
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(resolve_project_path(path), generated).unwrap();
    }
    assert!(read_project_file(path) == generated, "{path} is out of date; run `UPDATE=1 cargo test is_current`");
}
