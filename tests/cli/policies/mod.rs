//! Tests of update validation against the base revision, and of rules supplied by users and packs.

mod admission;
mod packs;
mod updates;
mod user_schemas;
mod webhooks;

use crate::sandbox::{RunResult, Sandbox};

/// Checks `head` as an update of `base`, both in `app.yaml`, with `other_files` unchanged.
fn check_update(base: &str, head: &str, other_files: &[(&str, &str)]) -> RunResult {
    let sandbox = Sandbox::with_files(other_files);
    sandbox.write_file("app.yaml", base);
    sandbox.commit_all();
    sandbox.write_file("app.yaml", head);
    sandbox.run_check(&["--base=HEAD", "--kubernetes-version=1.34"])
}

/// Asserts that `run` has exactly one finding, and returns its field `key`.
fn get_single_finding_field(run: &RunResult, key: &str) -> String {
    assert_eq!(run.list_findings().len(), 1, "{}", run.stdout);
    run.parse_json()["findings"][0][key].as_str().unwrap().to_owned()
}
