//! A file that exceeds a limit is rejected with an error that names it, and the other files are still checked.

use std::fs;

use crate::sandbox::Sandbox;

const OBJECT: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n";

#[track_caller]
fn assert_limit_exceeded(sandbox: &Sandbox, limit: &str) {
    sandbox.write_file("other.yaml", format!("{OBJECT}data: 1\n"));
    let run = sandbox.run_check(&["--no-base"]);
    assert!(run.status == 2 && run.stderr.contains("big.yaml") && run.stderr.contains(limit), "{}", run.stderr);
    assert_eq!(run.list_findings().last().unwrap(), "error[schema] other.yaml:5");
}

fn create_sandbox(body: &str) -> Sandbox {
    Sandbox::with_files(&[("big.yaml", &format!("{OBJECT}{body}"))])
}

#[test]
fn file_size_is_limited() {
    let sandbox = Sandbox::with_files(&[]);
    fs::File::create(sandbox.resolve_path("big.yaml")).unwrap().set_len(200 << 20).unwrap();
    assert_limit_exceeded(&sandbox, "128 MiB");
}

#[test]
fn nesting_depth_is_limited() {
    for level in ["[", "{a: ", "- ", "{{ if .A }}"] {
        assert_limit_exceeded(&create_sandbox(&format!("data:\n{}", level.repeat(10_000))), "256 levels");
    }
}

#[test]
fn alias_expansion_is_limited() {
    let levels: String = (1..30).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1)).collect();
    assert_limit_exceeded(&create_sandbox(&format!("a0: &a0 x\n{levels}")), "alias expansion");
    assert_limit_exceeded(
        &create_sandbox(&format!("a: &a {}\nb: [{}]", "x".repeat(50_000), "*a,".repeat(2000))),
        "alias expansion",
    );
}

#[test]
fn finding_count_is_limited() {
    assert_limit_exceeded(&create_sandbox(&"data: {}\n".repeat(100_002)), "100,000 findings");
    assert_limit_exceeded(&create_sandbox(&"# kubevet: ignore[nothing]\n".repeat(100_002)), "100,000 findings");
}
