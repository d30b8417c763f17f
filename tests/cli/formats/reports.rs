//! Output formats, the exit status, and escaping of untrusted manifest text.

use std::process::Stdio;

use serde_json::json;

use super::{CONFIG_MAP, FORMATS, build_config_map, run_without_base};
use crate::sandbox::{RunResult, Sandbox};

fn create_tab_error_sandbox() -> Sandbox {
    Sandbox::with_files(&[("deploy/my app.yaml", &build_config_map("data:\n  a: b\n\tc: d\n"))])
}

#[test]
fn ci_formats_use_repository_relative_paths() {
    let sandbox = create_tab_error_sandbox();
    sandbox.commit_all();
    let run_with_format = |format| {
        RunResult::from_command(
            sandbox
                .build_kubevet_command(&["check", "--no-base", "--format", format])
                .current_dir(sandbox.resolve_path("deploy")),
        )
    };
    assert!(run_with_format("concise").stdout.starts_with("my app.yaml:7:1: error[yaml-tab]: "));
    let annotation = "::error file=deploy/my app.yaml,line=7,endLine=7,col=1,endColumn=2,title=kubevet (yaml-tab)::";
    assert!(run_with_format("github").stdout.starts_with(annotation));
    assert_eq!(
        run_with_format("gitlab").parse_json()[0]["location"],
        json!({"path": "deploy/my app.yaml", "lines": {"begin": 7, "end": 7}})
    );
    let expected_location = json!({
        "artifactLocation": {"uri": "deploy/my%20app.yaml"},
        "region": {"startLine": 7, "startColumn": 1, "endLine": 7, "endColumn": 2},
    });
    assert_eq!(
        run_with_format("sarif").parse_json()["runs"][0]["results"][0]["locations"][0]["physicalLocation"],
        expected_location
    );
    assert!(
        run_with_format("junit")
            .stdout
            .contains(r#"<testcase name="yaml-tab at 7:1" classname="my app.yaml"><failure "#)
    );
    assert!(FORMATS.iter().all(|format| run_with_format(format).status == 1));
}

#[test]
fn clean_run_writes_complete_report_in_every_format() {
    let sandbox = Sandbox::with_files(&[("app.yaml", CONFIG_MAP)]);
    assert_eq!(run_without_base(&sandbox, &["--format=sarif"]).parse_json()["runs"][0]["results"], json!([]));
    assert_eq!(run_without_base(&sandbox, &["--format=gitlab"]).parse_json(), json!([]));
    assert!(run_without_base(&sandbox, &["--format=junit"]).stdout.contains(r#"tests="1" failures="0""#));
    assert!(FORMATS.iter().all(|format| run_without_base(&sandbox, &["--format", format]).status == 0));
}

#[test]
fn gitlab_fingerprints_are_distinct_and_survive_moved_lines() {
    let compute_fingerprints = |prefix: &str| {
        let text = format!("{prefix}{}", build_config_map("data: {a: b, a: c, d: e, d: f}\n"));
        let report = run_without_base(&Sandbox::with_files(&[("app.yaml", &text)]), &["--format=gitlab"]).parse_json();
        [report[0]["fingerprint"].clone(), report[1]["fingerprint"].clone()]
    };
    assert_eq!(compute_fingerprints(""), compute_fingerprints("# moved\n"));
    assert_ne!(compute_fingerprints("")[0], compute_fingerprints("")[1]);
}

#[test]
fn one_run_writes_several_reports() {
    let sandbox = create_tab_error_sandbox();
    let run = run_without_base(&sandbox, &["--report", "sarif=out.sarif", "--report", "human=out.txt"]);
    let read_file = |path| std::fs::read_to_string(sandbox.resolve_path(path)).unwrap();
    assert_eq!(read_file("out.txt"), run.stdout);
    assert_eq!(read_file("out.sarif"), run_without_base(&sandbox, &["--format=sarif"]).stdout);
}

#[test]
fn warnings_and_unchecked_objects_fail_only_on_request() {
    let widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: w\n";
    let sandbox = Sandbox::with_files(&[
        ("pinned.yaml", &build_config_map("  resourceVersion: \"7\"\n")),
        ("widget.yaml", widget),
    ]);
    assert_eq!(run_without_base(&sandbox, &[]).status, 0);
    assert_eq!(run_without_base(&sandbox, &["pinned.yaml", "--fail-on=warning"]).status, 1);
    assert_eq!(run_without_base(&sandbox, &["pinned.yaml", "--fail-on=unchecked"]).status, 0);
    let run = run_without_base(&sandbox, &["widget.yaml", "--fail-on=unchecked"]);
    assert_eq!(run.status, 1);
    assert!(run.stdout.contains("1 unchecked") && run.stdout.contains("No CRD for Widget (1)."), "{}", run.stdout);
    assert!(run_without_base(&sandbox, &["widget.yaml", "--verbose"]).stdout.starts_with("widget.yaml:"));
}

#[test]
fn incomplete_check_exits_2_and_reports_findings() {
    let sandbox = create_tab_error_sandbox();
    sandbox.write_file("deep.yaml", build_config_map(&format!("data: {}", "[".repeat(1000))));
    let run = run_without_base(&sandbox, &["--format=json"]);
    assert_eq!((run.status, run.list_findings().len()), (2, 1));
    assert!(run.stderr.starts_with("error: cannot check deep.yaml"), "{}", run.stderr);
    assert_eq!(run_without_base(&sandbox, &["--format=yaml"]).status, 2);
}

#[test]
fn color_follows_environment_variables() {
    let sandbox = create_tab_error_sandbox();
    let has_color = |variables: &[(&str, &str)]| {
        let mut command = sandbox.build_kubevet_command(&["check"]);
        RunResult::from_command(command.env_remove("NO_COLOR").envs(variables.iter().copied())).stdout.contains('\x1b')
    };
    assert!(!has_color(&[]));
    assert!(has_color(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_color(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn long_report_is_truncated_errors_first_and_broken_pipe_is_silent() {
    let build_versioned_manifest =
        |index| build_config_map(&format!("  namespace: n{index}\n  resourceVersion: \"7\"\n---\n"));
    let sandbox = create_tab_error_sandbox();
    sandbox.write_file("a.yaml", (0..1000).map(build_versioned_manifest).collect::<String>());
    let report_text = run_without_base(&sandbox, &[]).stdout;
    assert_eq!(report_text.matches(" --> ").count(), 200);
    assert!(report_text.contains("error[yaml-tab]") && report_text.contains("801 more findings"));

    let mut command = sandbox.build_kubevet_command(&["check", "--format=concise"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn long_line_is_truncated_and_keeps_column() {
    let text = build_config_map(&format!("data: {{a: {0}, a: {0}}}\n", "é".repeat(50_000)));
    let report_text = run_without_base(&Sandbox::with_files(&[("app.yaml", &text)]), &[]).stdout;
    assert!(report_text.len() < 2000 && report_text.contains("app.yaml:5:50013\n"), "{report_text}");
}

#[test]
fn manifest_text_is_escaped_in_every_format() {
    let name = r#""x\n::error::one\r##[error]two \e[31m\x9b <img src=x> [link](http://example.com) ]]> | `""#;
    let text = format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n  {name}: 1\n");
    let sandbox = Sandbox::with_files(&[("app.yaml", &text), ("raw.yaml", &build_config_map("data: {a: \x1b[31m}\n"))]);
    #[cfg(unix)]
    sandbox.write_file("::error::three\n::error::\x1b[31m##[error].yaml", &text);
    for format in FORMATS {
        let report_text = run_without_base(&sandbox, &["--format", format, "--verbose"]).stdout;
        let is_command = |line: &str| line.trim_start().starts_with("::") && !line.starts_with("::error file=");
        assert!(!report_text.lines().any(is_command) && !report_text.contains("##["), "{format}: {report_text}");
        assert!(
            !report_text.contains(|character: char| character.is_control() && character != '\n'),
            "{format}: {report_text}"
        );
        assert!(!(matches!(format, "junit" | "markdown") && report_text.contains("<img")), "{format}: {report_text}");
        assert!(
            !(matches!(format, "sarif" | "markdown") && report_text.contains("[link](")),
            "{format}: {report_text}"
        );
    }
}
