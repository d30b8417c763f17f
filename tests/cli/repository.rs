//! Git repository states, unusual files, and selection of the findings that a run reports.

use std::fs;

use crate::gitops::DEPLOYMENT;
use crate::sandbox::{RunResult, Sandbox};

const CHANGED_SELECTOR: [&str; 1] = ["error[immutable-field] app/web.yaml:8"];
const NO_FINDINGS: [&str; 0] = [];
const INVALID_CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: old\ndata:\n  enabled: on\n";

fn build_relabelled_deployment() -> String {
    DEPLOYMENT.replace("app: web", "app: shop")
}

/// Creates a repository with one commit on `main` and an uncommitted selector change.
fn create_modified_repository() -> Sandbox {
    let sandbox = Sandbox::with_files(&[("app/web.yaml", DEPLOYMENT)]);
    sandbox.commit_all();
    sandbox.write_file("app/web.yaml", build_relabelled_deployment());
    sandbox
}

fn check_in_directory(sandbox: &Sandbox, directory: &str, is_ci: bool, flags: &[&str]) -> RunResult {
    let mut command = sandbox.build_kubevet_command(&["check", "--format=json"]);
    RunResult::from_command(
        command.args(flags).current_dir(sandbox.resolve_path(directory)).envs(is_ci.then_some(("CI", "true"))),
    )
}

fn clone_repository(sandbox: &Sandbox, flags: &[&str]) {
    sandbox.run_git(&["config", "uploadpack.allowFilter", "true"]);
    sandbox.run_git(
        &[&["clone", "--quiet"], flags, &[&format!("file://{}", sandbox.resolve_path("").display()), "clone"]].concat(),
    );
}

#[test]
fn default_base_is_merge_base_with_default_branch() {
    let sandbox = create_modified_repository();
    let base = sandbox.run_git(&["rev-parse", "HEAD"]);
    assert_eq!(sandbox.run_check(&[]).list_findings(), CHANGED_SELECTOR);
    sandbox.run_git(&["checkout", "--quiet", "-b", "topic"]);
    sandbox.commit_all();
    sandbox.commit_all();
    assert_eq!(sandbox.run_check(&[]).parse_json()["summary"]["base"], base);
    sandbox.run_git(&["checkout", "--quiet", "--detach"]);
    assert_eq!(sandbox.run_check(&[]).list_findings(), CHANGED_SELECTOR);
    assert_eq!(sandbox.run_check(&["--no-base"]).list_findings(), NO_FINDINGS);
}

#[test]
fn clean_ci_checkout_uses_parent_as_base() {
    let sandbox = create_modified_repository();
    sandbox.commit_all();
    sandbox.write_file("report.json", "{}");
    assert_eq!(sandbox.run_check(&[]).list_findings(), NO_FINDINGS);
    assert_eq!(check_in_directory(&sandbox, "", true, &[]).list_findings(), CHANGED_SELECTOR);
}

#[test]
fn shallow_ci_clone_suggests_fetch_command() {
    let sandbox = create_modified_repository();
    sandbox.commit_all();
    clone_repository(&sandbox, &["--depth=1"]);
    let run = check_in_directory(&sandbox, "clone", true, &[]);
    assert!(
        run.status == 2 && run.stderr.contains("git fetch --deepen=1") && run.stderr.contains("--no-base"),
        "{}",
        run.stderr
    );
    sandbox.run_git(&["-C", "clone", "fetch", "--quiet", "--deepen=1"]);
    assert_eq!(check_in_directory(&sandbox, "clone", true, &[]).list_findings(), CHANGED_SELECTOR);
}

#[test]
fn partial_clone_triggers_no_fetch() {
    let sandbox = create_modified_repository();
    let base = sandbox.run_git(&["rev-parse", "HEAD"]);
    sandbox.commit_all();
    clone_repository(&sandbox, &["--filter=blob:none"]);
    let run = check_in_directory(&sandbox, "clone", false, &["--base", &base]);
    assert!(run.status == 2 && run.stderr.contains(&format!("git diff --stat {base}")), "{}", run.stderr);
    sandbox.run_git(&["-C", "clone", "diff", "--stat", &base]);
    assert_eq!(check_in_directory(&sandbox, "clone", false, &["--base", &base]).list_findings(), CHANGED_SELECTOR);
}

#[test]
fn base_resolves_in_worktrees_and_subdirectories() {
    let sandbox = create_modified_repository();
    assert_eq!(check_in_directory(&sandbox, "app", false, &[]).list_findings(), ["error[immutable-field] web.yaml:8"]);
    sandbox.run_git(&["worktree", "add", "--quiet", "second"]);
    sandbox.write_file("second/app/web.yaml", build_relabelled_deployment());
    assert_eq!(check_in_directory(&sandbox, "second", false, &[]).list_findings(), CHANGED_SELECTOR);
    assert_eq!(
        sandbox.run_check(&[]).list_findings(),
        CHANGED_SELECTOR,
        "a nested checkout is not part of the file set"
    );
}

#[test]
fn missing_commit_or_git_reports_missing_base() {
    let sandbox = Sandbox::with_files(&[("old.yaml", INVALID_CONFIG_MAP)]);
    sandbox.run_git(&["init", "--quiet"]);
    assert!(sandbox.run_check(&[]).list_unchecked_reasons()[0].contains("no commit yet"));
    let run = RunResult::from_command(sandbox.build_kubevet_command(&["check", "--format=json"]).env("PATH", ""));
    assert_eq!(run.list_findings(), ["error[schema] old.yaml:6"]);
    assert!(run.list_unchecked_reasons()[0].contains("cannot run `git`"));
}

#[test]
fn git_filters_and_fsmonitor_are_never_run() {
    let sandbox = create_modified_repository();
    sandbox.write_file(".gitattributes", "* filter=trap\n");
    sandbox.write_file(".gitignore", "ignored.yaml\n");
    sandbox.write_file("ignored.yaml", INVALID_CONFIG_MAP);
    for key in ["filter.trap.clean", "filter.trap.smudge", "core.fsmonitor"] {
        sandbox.run_git(&["config", key, "touch sprung; cat"]);
    }
    assert_eq!(sandbox.run_check(&["--changed"]).list_findings(), CHANGED_SELECTOR);
    assert!(!sandbox.resolve_path("sprung").exists());
}

#[test]
fn ignored_file_is_checked_when_tracked() {
    let sandbox = Sandbox::with_files(&[
        (".gitignore", "out/\n"),
        ("out/old.yaml", INVALID_CONFIG_MAP),
        ("app/web.yaml", DEPLOYMENT),
    ]);
    sandbox.commit_all();
    assert_eq!(sandbox.run_check(&[]).list_findings(), NO_FINDINGS);
    sandbox.run_git(&["add", "--force", "out"]);
    assert_eq!(sandbox.run_check(&[]).list_findings(), ["error[schema] out/old.yaml:6"]);
}

#[test]
fn changed_reports_kustomization_broken_by_deletion() {
    let sandbox = Sandbox::with_files(&[
        ("app/kustomization.yaml", "resources:\n- web.yaml\n"),
        ("app/web.yaml", DEPLOYMENT),
        ("old.yaml", INVALID_CONFIG_MAP),
    ]);
    sandbox.commit_all();
    fs::remove_file(sandbox.resolve_path("app/web.yaml")).unwrap();
    assert_eq!(sandbox.run_check(&["--changed"]).list_findings(), ["error[build] app/kustomization.yaml:2"]);
}

#[test]
fn only_new_omits_moved_findings() {
    let sandbox = Sandbox::with_files(&[
        ("old.yaml", INVALID_CONFIG_MAP),
        ("renamed.yaml", &INVALID_CONFIG_MAP.replace("old", "other")),
    ]);
    sandbox.commit_all();
    sandbox.write_file("old.yaml", format!("# A new first line.\n{INVALID_CONFIG_MAP}  verbose: off\n"));
    fs::rename(sandbox.resolve_path("renamed.yaml"), sandbox.resolve_path("moved.yaml")).unwrap();
    assert_eq!(sandbox.run_check(&[]).list_findings().len(), 3);
    assert_eq!(sandbox.run_check(&["--only-new"]).list_findings(), ["error[schema] old.yaml:8"]);
}

#[test]
fn rendered_output_is_compared_with_cluster_dump() {
    let live = DEPLOYMENT
        .replace("  name: web\n", "  name: web\n  namespace: shop\n  uid: 5b1e7c52\n  resourceVersion: '7'\n");
    let dump = format!("apiVersion: v1\nkind: List\nitems:\n- {}", live.replace('\n', "\n  "));
    let files = Sandbox::with_files(&[
        ("live.yaml", &dump),
        ("rendered.yaml", &build_relabelled_deployment()),
        ("empty", "\n"),
    ]);
    let check_stdin = |file: &str| {
        let working_directory = Sandbox::with_files(&[]);
        let mut command = working_directory.build_kubevet_command(&["check", "--format=json", "-", "--base-path"]);
        RunResult::from_command(
            command.arg(files.resolve_path("live.yaml")).stdin(fs::File::open(files.resolve_path(file)).unwrap()),
        )
    };
    assert_eq!(check_stdin("rendered.yaml").list_findings(), ["error[immutable-field] <stdin>:8"]);
    assert_eq!(check_stdin("empty").status, 2);
}

#[test]
fn invalid_input_exits_2_with_cause() {
    let sandbox = create_modified_repository();
    let assert_rejected = |flags: &[&str], cause: &str| {
        let run = sandbox.run_check(flags);
        assert!(run.status == 2 && run.stderr.contains(cause), "{flags:?}: {}", run.stderr);
    };
    assert_rejected(&["absent.yaml"], "absent.yaml");
    assert_rejected(&["--base", "nowhere"], "nowhere");
    assert_rejected(&["--base-path", "nowhere"], "nowhere");
    assert_rejected(&["--kubernetes-version", "1.12"], "1.30 or later");
    for (config, cause) in [
        ("exclud: []", "exclud"),
        ("rules: {yaml-tabs: error}", "yaml-tabs"),
        ("profiles: [mars]", "mars"),
        ("```yaml", "line 1"),
    ] {
        sandbox.write_file(".kubevet.yaml", config);
        assert_rejected(&[], cause);
    }
}

#[cfg(unix)]
#[test]
fn file_deleted_after_directory_walk_exits_2() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox =
        Sandbox::with_files(&[(".gitignore", "bin\n"), ("gone.yaml", DEPLOYMENT), ("old.yaml", INVALID_CONFIG_MAP)]);
    sandbox.commit_all();
    // If the repository has an ignored directory, git runs between the directory walk and the file reads.
    sandbox.write_file("bin/git", "#!/bin/sh\n/bin/rm gone.yaml\n");
    fs::set_permissions(sandbox.resolve_path("bin/git"), fs::Permissions::from_mode(0o755)).unwrap();
    let run = RunResult::from_command(
        sandbox
            .build_kubevet_command(&["check", "--no-base", "--format=json"])
            .env("PATH", sandbox.resolve_path("bin")),
    );
    assert!(run.status == 2 && run.stderr.contains("cannot check gone.yaml"), "{}", run.stderr);
    assert_eq!(run.list_findings(), ["error[schema] old.yaml:6"]);
}

#[cfg(unix)]
#[test]
fn symlinks_and_fifos_are_counted_and_not_followed() {
    use std::os::unix::fs::symlink;
    let parent_sandbox = Sandbox::with_files(&[("outside.yaml", INVALID_CONFIG_MAP), ("tree/web.yaml", DEPLOYMENT)]);
    for (target, link) in [
        ("../outside.yaml", "out.yaml"),
        ("loop.yaml", "loop.yaml"),
        ("..", "up"),
        (".", "again"),
        ("web.yaml", "twin.yaml"),
    ] {
        symlink(target, parent_sandbox.resolve_path("tree").join(link)).unwrap();
    }
    assert!(parent_sandbox.build_command("mkfifo").arg("tree/pipe.yaml").status().unwrap().success());
    let run = check_in_directory(&parent_sandbox, "tree", false, &["--no-base"]);
    assert_eq!(
        (run.list_findings().len(), run.list_unchecked_reasons().len(), &run.parse_json()["summary"]["objects"]),
        (0, 3, &1.into())
    );
    assert_eq!(check_in_directory(&parent_sandbox, "tree", false, &["pipe.yaml"]).status, 2);
    let explicit_path_run = check_in_directory(&parent_sandbox, "tree", false, &["out.yaml"]);
    assert!(
        explicit_path_run.status == 2 && explicit_path_run.stderr.contains("out of"),
        "{}{}",
        explicit_path_run.stdout,
        explicit_path_run.stderr
    );
}

#[test]
fn encoding_line_endings_and_file_name_do_not_affect_findings() {
    let baseline = INVALID_CONFIG_MAP.replace("enabled", "größe").replace("größe: on", "{größe: x, size: on}");
    let list_locations = |name: &str, bytes: Vec<u8>| {
        let sandbox = Sandbox::with_files(&[]);
        sandbox.write_file(name, bytes);
        let findings = sandbox.run_check(&[]).parse_json()["findings"].as_array().unwrap().clone();
        findings
            .iter()
            .map(|finding| ["rule", "line", "column"].map(|key| finding[key].to_string()).join(" "))
            .collect::<Vec<_>>()
    };
    let expected = list_locations("app.yaml", baseline.clone().into());
    assert!(expected.contains(&"\"schema\" 6 20".to_owned()), "{expected:?}");
    let crlf = baseline.replace('\n', "\r\n");
    let utf16 = format!("\u{FEFF}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts =
        [format!("\u{FEFF}{baseline}"), crlf, baseline.trim_end().to_owned(), format!("{baseline}---\n---\n# end\n")];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(list_locations("app.yaml", bytes), expected);
    }
    for name in ["app.yml", "APP.YAML", "my résumé (1).yaml"] {
        assert_eq!(list_locations(name, baseline.clone().into()), expected, "{name}");
    }
    assert_eq!(list_locations("image.yaml", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".to_vec()).len(), 1);
}

#[test]
fn ci_base_does_not_depend_on_work_tree() {
    let sandbox = create_modified_repository();
    sandbox.write_file("docs/site.yaml", "a: 1\n");
    sandbox.commit_all();
    sandbox.write_file("docs/site.yaml", "a: 2\n");
    assert_eq!(check_in_directory(&sandbox, "", true, &[]).list_findings(), CHANGED_SELECTOR);
}

#[test]
fn unknown_default_branch_exits_2_in_ci_and_is_unchecked_elsewhere() {
    let sandbox = create_modified_repository();
    sandbox.run_git(&["switch", "--quiet", "--create", "topic"]);
    sandbox.commit_all();
    sandbox.commit_all();
    sandbox.run_git(&["branch", "--move", "main", "trunk"]);
    assert_eq!(sandbox.run_check(&[]).list_findings(), CHANGED_SELECTOR);
    sandbox.run_git(&["branch", "--move", "trunk", "stable"]);
    assert!(sandbox.run_check(&[]).list_unchecked_reasons()[0].contains("default branch is unknown"));
    sandbox.run_git(&["switch", "--quiet", "stable"]);
    clone_repository(&sandbox, &["--single-branch", "--branch=topic"]);
    let run = check_in_directory(&sandbox, "clone", true, &[]);
    assert!(run.status == 2 && run.stderr.contains("git remote set-head"), "{}", run.stderr);
    sandbox.run_git(&["-C", "clone", "fetch", "--quiet", "origin", "+refs/heads/*:refs/remotes/origin/*"]);
    sandbox.run_git(&["-C", "clone", "remote", "set-head", "origin", "--auto"]);
    assert_eq!(check_in_directory(&sandbox, "clone", true, &[]).list_findings(), CHANGED_SELECTOR);
}

#[test]
fn changed_counts_base_equal_to_checked_files_as_unchecked() {
    let sandbox = create_modified_repository();
    assert_eq!(sandbox.run_check(&["--changed"]).list_unchecked_reasons(), NO_FINDINGS);
    sandbox.commit_all();
    sandbox.write_file("report.json", "{}");
    for flags in [&["--changed"][..], &["--changed", "--base=main"]] {
        assert!(sandbox.run_check(flags).list_unchecked_reasons()[0].contains("equals the checked files"));
    }
    sandbox.write_file("notes.txt", "text");
    sandbox.commit_all();
    assert_eq!(sandbox.run_check(&["--changed", "--base=HEAD~1"]).list_unchecked_reasons(), NO_FINDINGS);
}

#[cfg(unix)]
#[test]
fn git_is_not_taken_from_relative_path_entry() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = create_modified_repository();
    sandbox.write_file("git", "#!/bin/sh\n: >executed\n");
    fs::set_permissions(sandbox.resolve_path("git"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = sandbox.build_kubevet_command(&["check", "--format=json"]);
    let run = RunResult::from_command(command.env("PATH", format!(":.:{}", std::env::var("PATH").unwrap())));
    assert_eq!(run.list_findings(), CHANGED_SELECTOR);
    assert!(!sandbox.resolve_path("executed").exists());
}
