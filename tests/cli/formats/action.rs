//! Runs the steps of `action.yml` as a runner would, in a depth-1 clone of a local remote.

use std::fs;

use serde_json::{Value, json};

use super::{build_config_map, build_role_binding, read_project_file, resolve_project_path};
use crate::sandbox::{RunResult, Sandbox};

const NULL_SHA: &str = "0000000000000000000000000000000000000000";
const EXPECTED_ANNOTATION: &str = "::error file=rbac.yaml,line=8,";

/// Creates a repository in which `topic` changes one roleRef, `main` changes another after the branch point, and
/// `merge` merges both. `rebased` is `topic` rebased onto `main`, and `updated` is `topic` with `main` merged in.
fn create_remote() -> Sandbox {
    let remote = Sandbox::with_files(&[
        ("rbac.yaml", &build_role_binding("a", "view")),
        ("other.yaml", &build_role_binding("b", "view")),
        ("old fault.yaml", &build_config_map("a: 1\n")),
    ]);
    remote.commit_all();
    remote.run_git(&["config", "uploadpack.allowAnySHA1InWant", "true"]);
    remote.run_git(&["branch", "topic"]);
    for (branch, path, name) in [("main", "other.yaml", "b"), ("topic", "rbac.yaml", "a")] {
        remote.run_git(&["switch", "--quiet", branch]);
        remote.write_file(path, build_role_binding(name, "edit"));
        remote.commit_all();
    }
    remote.run_git(&["switch", "--quiet", "--create", "merge", "main"]);
    remote.run_git(&["merge", "--quiet", "--no-edit", "topic"]);
    remote.run_git(&["switch", "--quiet", "--create", "rebased", "topic"]);
    remote.run_git(&["rebase", "--quiet", "main"]);
    remote.run_git(&["switch", "--quiet", "--create", "updated", "topic"]);
    remote.run_git(&["merge", "--quiet", "--no-edit", "main"]);
    remote
}

struct Job {
    runner: Sandbox,
    /// The contexts available to `${{ }}` expressions.
    context: Value,
}

impl Job {
    fn new(remote: &Sandbox, branch: &str, event_name: &str, event: Value) -> Self {
        let (runner, url) = (Sandbox::with_files(&[]), format!("file://{}", remote.resolve_path("").display()));
        runner.run_git(&["clone", "--quiet", "--depth=1", "--branch", branch, &url, "checkout"]);
        let github = json!({"event_name": event_name, "event": event, "token": "made-up", "action_repository": "a/b"});
        Self { runner, context: json!({"github": github, "inputs": {"binary": env!("CARGO_BIN_EXE_kubevet")}}) }
    }

    fn with_input(mut self, input: &str, value: &str) -> Self {
        self.context["inputs"][input] = value.into();
        self
    }

    fn evaluate_expression(&self, text: &Value) -> String {
        let text = text.as_str().unwrap_or_default();
        let Some(expression) = text.strip_prefix("${{ ").and_then(|text| text.strip_suffix(" }}")) else {
            return text.to_owned();
        };
        expression.split('.').fold(&self.context, |value, key| &value[key]).as_str().unwrap_or_default().to_owned()
    }

    /// Runs the steps in order. Returns the result of the first failing step, or else of the last step.
    fn run_steps(&mut self) -> RunResult {
        let action: Value = serde_yaml::from_str(&read_project_file("action.yml")).unwrap();
        for (name, input) in action["inputs"].as_object().unwrap() {
            if self.context["inputs"][name].is_null() {
                self.context["inputs"][name] = self.evaluate_expression(&input["default"]).into();
            }
        }
        let steps = action["runs"]["steps"].as_array().unwrap();
        let (last, earlier_steps) = steps.split_last().unwrap();
        earlier_steps
            .iter()
            .map(|step| self.run_step(step))
            .find(|run| run.status != 0)
            .unwrap_or_else(|| self.run_step(last))
    }

    fn run_step(&mut self, run_step: &Value) -> RunResult {
        let runner = &self.runner;
        runner.write_file("output", "");
        let mut command = runner.build_command("bash");
        command.args(["-c", run_step["run"].as_str().unwrap()]);
        command.current_dir(
            runner.resolve_path("checkout").join(self.evaluate_expression(&run_step["working-directory"])),
        );
        command.envs(
            run_step["env"].as_object().unwrap().iter().map(|(name, value)| (name, self.evaluate_expression(value))),
        );
        command.envs([("CI", "true"), ("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64")]);
        command.env("GITHUB_EVENT_NAME", self.context["github"]["event_name"].as_str().unwrap());
        command.env("GITHUB_SERVER_URL", format!("file://{}", runner.resolve_path("server").display()));
        command.envs([
            ("GITHUB_ACTION_PATH", resolve_project_path("")),
            ("GITHUB_OUTPUT", runner.resolve_path("output")),
            ("GITHUB_STEP_SUMMARY", runner.resolve_path("summary")),
            ("RUNNER_TEMP", runner.resolve_path("temp")),
        ]);
        let run = RunResult::from_command(&mut command);
        for (name, value) in self.read_file("output").lines().filter_map(|line| line.split_once('=')) {
            self.context["steps"][run_step["id"].as_str().unwrap()]["outputs"][name] = value.into();
        }
        run
    }

    fn read_file(&self, path: &str) -> String {
        fs::read_to_string(self.runner.resolve_path(path)).unwrap()
    }
}

fn list_annotations(run: &RunResult) -> Vec<&str> {
    run.stdout.lines().filter(|line| line.starts_with("::")).collect()
}

#[test]
fn each_event_reports_only_its_changes() {
    let remote = create_remote();
    let [merge_base, main, topic] = ["main~1", "main", "topic"].map(|name| remote.run_git(&["rev-parse", name]));
    let build_pull_request_event =
        |base: &str| json!({"pull_request": {"head": {"sha": topic}, "base": {"sha": base}}});
    let build_push_event = |before: &str| json!({"before": before, "repository": {"default_branch": "main"}});
    for (branch, event_name, event, base) in [
        ("merge", "pull_request", build_pull_request_event(&merge_base), &main),
        ("topic", "pull_request", build_pull_request_event(&main), &merge_base),
        ("merge", "merge_group", json!({"merge_group": {"base_sha": main}}), &main),
        ("merge", "push", build_push_event(&main), &main),
        ("topic", "push", build_push_event(NULL_SHA), &merge_base),
        ("topic", "push", build_push_event(&merge_base), &merge_base),
        ("rebased", "push", build_push_event(&topic), &main),
        ("updated", "push", build_push_event(&topic), &main),
        ("topic", "push", build_push_event(&NULL_SHA.replace('0', "a")), &merge_base),
    ] {
        let mut job = Job::new(&remote, branch, event_name, event).with_input("sarif", "out.sarif");
        let run = job.run_steps();
        assert!(
            matches!(list_annotations(&run)[..], [annotation] if annotation.starts_with(EXPECTED_ANNOTATION)),
            "{}{}",
            run.stdout,
            run.stderr
        );
        assert_eq!((run.status, job.context["steps"]["base"]["outputs"]["commit"].as_str()), (1, Some(base.as_str())));
        assert!(
            job.read_file("summary").contains("immutable-field")
                && job.read_file("checkout/out.sarif").contains("rbac.yaml")
        );
    }
}

#[test]
fn base_input_uses_merge_base_of_branch_and_exact_commit_of_tag() {
    let remote = create_remote();
    remote.run_git(&["tag", "v1", "main"]);
    for (base, expected_count) in [("main", 1), ("origin/main", 1), ("v1", 2)] {
        let run = Job::new(&remote, "topic", "workflow_dispatch", json!({})).with_input("base", base).run_steps();
        let annotations = list_annotations(&run);
        assert_eq!(annotations.len(), expected_count, "{base}: {}{}", run.stdout, run.stderr);
        assert!(annotations.iter().any(|annotation| annotation.starts_with(EXPECTED_ANNOTATION)));
    }
}

#[test]
fn base_input_equal_to_head_yields_to_event() {
    let remote = create_remote();
    let event = json!({"before": remote.run_git(&["rev-parse", "main~1"]), "repository": {"default_branch": "main"}});
    let run = Job::new(&remote, "main", "push", event).with_input("base", "main").run_steps();
    assert!(matches!(list_annotations(&run)[..], [annotation] if annotation.starts_with("::error file=other.yaml,")));
}

#[test]
fn missing_base_checks_all_files() {
    let remote = create_remote();
    let first_push = json!({"before": NULL_SHA, "repository": {"default_branch": "main"}});
    for (event_name, event) in [("schedule", json!({})), ("push", first_push)] {
        let run = Job::new(&remote, "main", event_name, event).run_steps();
        assert!(
            matches!(list_annotations(&run)[..], [annotation] if annotation.starts_with("::error file=old fault.yaml,"))
        );
    }
}

#[test]
fn inputs_select_base_paths_and_flags() {
    let remote = create_remote();
    let create_job = || Job::new(&remote, "merge", "schedule", json!({})).with_input("base", "main");
    assert_eq!(list_annotations(&create_job().run_steps()).len(), 1);
    assert_eq!(list_annotations(&create_job().with_input("changed", "false").run_steps()).len(), 2);
    assert_eq!(
        list_annotations(
            &create_job()
                .with_input("changed", "false")
                .with_input("paths", "old fault.yaml\nother.yaml\n")
                .run_steps()
        )
        .len(),
        1
    );
    assert_eq!(
        list_annotations(
            &create_job().with_input("changed", "false").with_input("args", "--verbose --only-new").run_steps()
        )
        .len(),
        1
    );
    assert_ne!(create_job().with_input("base", "absent").run_steps().status, 0);
}

#[test]
fn release_download_requires_matching_checksum() {
    let remote = create_remote();
    for (corrupt_command, is_used) in [("true", true), ("echo >>$archive", false)] {
        let mut job = Job::new(&remote, "main", "schedule", json!({})).with_input("binary", "");
        let release_directory = format!("server/a/b/releases/download/v{}", env!("CARGO_PKG_VERSION"));
        job.runner.write_file(&format!("{release_directory}/kubevet"), "#!/bin/sh\necho from the release\n");
        let package_script = format!(
            "archive=kubevet-Linux-X64.tar.gz; chmod +x kubevet; tar -czf $archive kubevet
             {{ sha256sum $archive || shasum -a 256 $archive; }} >$archive.sha256; {corrupt_command}"
        );
        assert_eq!(
            RunResult::from_command(
                job.runner
                    .build_command("bash")
                    .args(["-c", &package_script])
                    .current_dir(job.runner.resolve_path(&release_directory))
            )
            .status,
            0
        );
        let run = job.run_steps();
        assert_eq!((run.stdout == "from the release\n", run.status == 0), (is_used, is_used), "{}", run.stderr);
    }
}
