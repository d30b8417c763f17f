//! `kubevet hook`, in the states in which git and pre-commit run it.

use std::fs;

use super::{build_config_map, build_role_binding};
use crate::sandbox::{RunResult, Sandbox};

const COMMITTING: [(&str, &str); 1] = [("GIT_INDEX_FILE", ".git/index")];
const CHANGED_ROLE: [&str; 1] = ["error[immutable-field] rbac.yaml:8"];
const NO_FINDINGS: [&str; 0] = [];

/// Creates a repository with a pre-existing violation, which must not be reported for later commits.
fn create_repository() -> Sandbox {
    let sandbox = Sandbox::with_files(&[
        ("rbac.yaml", &build_role_binding("a", "view")),
        ("old.yaml", &build_config_map("a: 1\n")),
    ]);
    sandbox.commit_all();
    sandbox
}

fn run_hook(sandbox: &Sandbox, variables: &[(&str, &str)]) -> Vec<String> {
    RunResult::from_command(sandbox.build_kubevet_command(&["hook", "--format=json"]).envs(variables.iter().copied()))
        .list_findings()
}

#[test]
fn hook_checks_only_changed_tracked_files() {
    let sandbox = create_repository();
    sandbox.write_file("rbac.yaml", build_role_binding("a", "edit"));
    sandbox.run_git(&["add", "rbac.yaml"]);
    sandbox.write_file("untracked.yaml", build_config_map("b: 1\n"));
    assert_eq!(run_hook(&sandbox, &[]), ["error[immutable-field] rbac.yaml:8"]);
}

#[test]
fn hook_allows_update_of_branch_only_object() {
    let sandbox = create_repository();
    sandbox.run_git(&["switch", "--quiet", "--create", "topic"]);
    sandbox.write_file("new.yaml", build_role_binding("b", "view"));
    sandbox.commit_all();
    sandbox.write_file("new.yaml", build_role_binding("b", "edit"));
    sandbox.run_git(&["add", "new.yaml"]);
    assert_eq!(run_hook(&sandbox, &[]), [""; 0]);
}

#[test]
fn hook_uses_range_start_as_base() {
    let sandbox = create_repository();
    sandbox.write_file("rbac.yaml", build_role_binding("a", "edit"));
    sandbox.commit_all();
    sandbox.commit_all();
    assert_eq!(run_hook(&sandbox, &[("PRE_COMMIT_FROM_REF", "HEAD~2")]), ["error[immutable-field] rbac.yaml:8"]);
    assert_eq!(run_hook(&sandbox, &[("PRE_COMMIT_FROM_REF", "HEAD~1")]), [""; 0]);
}

#[test]
fn hook_checks_all_files_of_clean_worktree_unless_committing() {
    let sandbox = create_repository();
    sandbox.run_git(&["switch", "--quiet", "--create", "topic"]);
    sandbox.write_file("new.yaml", build_role_binding("b", "view"));
    sandbox.commit_all();
    assert_eq!(run_hook(&sandbox, &[]), ["error[schema] old.yaml:5"]);
    assert_eq!(run_hook(&sandbox, &[("GIT_INDEX_FILE", ".git/index")]), [""; 0]);
}

/// Installs the git hooks that `docs/pre-commit.md` gives.
#[cfg(unix)]
fn install_hooks(sandbox: &Sandbox) {
    use std::os::unix::fs::PermissionsExt;
    let page = super::read_project_file("docs/pre-commit.md")
        .replace("kubevet hook", &format!("'{}' hook", env!("CARGO_BIN_EXE_kubevet")));
    let scripts: Vec<_> = page
        .split("```")
        .filter_map(|block| block.strip_prefix("sh\n"))
        .filter(|block| block.starts_with("#!"))
        .collect();
    for (name, script) in [("pre-commit", scripts[0]), ("pre-merge-commit", scripts[0]), ("pre-push", scripts[1])] {
        let path = format!(".git/hooks/{name}");
        sandbox.write_file(&path, script);
        fs::set_permissions(sandbox.resolve_path(&path), fs::Permissions::from_mode(0o755)).unwrap();
    }
}

fn try_git(sandbox: &Sandbox, arguments: &[&str]) -> RunResult {
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    RunResult::from_command(sandbox.build_command("git").args(identity).args(arguments))
}

/// Creates a repository on `topic`, after whose branch point `main` has changed a roleRef.
fn create_diverged_repository() -> Sandbox {
    let sandbox = create_repository();
    sandbox.run_git(&["branch", "topic"]);
    sandbox.write_file("rbac.yaml", build_role_binding("a", "edit"));
    sandbox.commit_all();
    sandbox.run_git(&["switch", "--quiet", "topic"]);
    sandbox.write_file("new.yaml", build_role_binding("b", "view"));
    sandbox.commit_all();
    sandbox
}

#[test]
fn hook_checks_staged_content_and_configuration() {
    let sandbox = create_repository();
    sandbox.write_file("rbac.yaml", build_role_binding("a", "edit"));
    assert_eq!(run_hook(&sandbox, &COMMITTING), NO_FINDINGS);
    sandbox.run_git(&["add", "rbac.yaml"]);
    sandbox.write_file("rbac.yaml", build_role_binding("a", "view"));
    sandbox.write_file(".kubevet.yaml", "exclude: [rbac.yaml]\n");
    assert_eq!(run_hook(&sandbox, &COMMITTING), CHANGED_ROLE);
    fs::remove_file(sandbox.resolve_path("rbac.yaml")).unwrap();
    assert_eq!(run_hook(&sandbox, &COMMITTING), CHANGED_ROLE);
}

#[cfg(unix)]
#[test]
fn hook_checks_temporary_index_of_commit_all() {
    let sandbox = create_repository();
    install_hooks(&sandbox);
    sandbox.write_file("rbac.yaml", build_role_binding("a", "edit"));
    for selection in ["--all", "rbac.yaml"] {
        let commit = try_git(&sandbox, &["commit", "--message=change", selection]);
        assert!(commit.status != 0 && commit.stderr.contains("immutable-field"), "{}", commit.stderr);
    }
    sandbox.run_git(&["commit", "--allow-empty", "--message=change"]);
}

#[test]
fn hook_treats_intent_to_add_as_absent() {
    let sandbox = create_repository();
    sandbox.write_file("app/kustomization.yaml", "resources:\n- new.yaml\n");
    sandbox.write_file("app/new.yaml", build_role_binding("b", "view"));
    sandbox.run_git(&["add", "app/kustomization.yaml"]);
    sandbox.run_git(&["add", "--intent-to-add", "app/new.yaml"]);
    assert_eq!(run_hook(&sandbox, &COMMITTING), ["warning[build] app/kustomization.yaml:2"]);
}

#[test]
fn hook_fix_keeps_unstaged_edits_and_fails_until_fix_is_staged() {
    let sandbox = create_repository();
    let (faulty, fixed) = (build_config_map("data:\n\ta: b\n"), build_config_map("data:\n  a: b\n"));
    let run_fix = || RunResult::from_command(sandbox.build_kubevet_command(&["hook", "--fix"]).envs(COMMITTING)).status;
    let read_file = || fs::read_to_string(sandbox.resolve_path("new.yaml")).unwrap();
    sandbox.write_file("new.yaml", &faulty);
    sandbox.run_git(&["add", "new.yaml"]);
    let edited = format!("{faulty}# unstaged\n");
    sandbox.write_file("new.yaml", &edited);
    assert_eq!((run_fix(), read_file()), (1, edited));
    sandbox.write_file("new.yaml", &faulty);
    assert_eq!((run_fix(), read_file()), (1, fixed));
    assert_eq!(run_fix(), 1);
    sandbox.run_git(&["add", "new.yaml"]);
    assert_eq!(run_fix(), 0);
}

#[cfg(unix)]
#[test]
fn hook_accepts_merge_of_default_branch() {
    let sandbox = create_diverged_repository();
    install_hooks(&sandbox);
    sandbox.run_git(&["merge", "--quiet", "--no-edit", "main"]);
    sandbox.run_git(&["reset", "--quiet", "--hard", "HEAD~1"]);
    sandbox.run_git(&["merge", "--quiet", "--squash", "main"]);
    assert_eq!(run_hook(&sandbox, &COMMITTING), NO_FINDINGS);
    sandbox.run_git(&["reset", "--quiet", "--hard"]);
    sandbox.run_git(&["merge", "--quiet", "--no-commit", "main"]);
    assert_eq!(run_hook(&sandbox, &COMMITTING), NO_FINDINGS);
    sandbox.write_file("rbac.yaml", build_role_binding("a", "admin"));
    sandbox.run_git(&["add", "rbac.yaml"]);
    assert_eq!(run_hook(&sandbox, &COMMITTING), CHANGED_ROLE);
}

#[test]
fn hook_on_default_branch_reports_merged_branch_but_not_pulled_commits() {
    let sandbox = create_diverged_repository();
    sandbox.run_git(&["branch", "--move", "main", "other"]);
    sandbox.run_git(&["branch", "--move", "topic", "main"]);
    sandbox.run_git(&["merge", "--quiet", "--no-commit", "other"]);
    assert_eq!(run_hook(&sandbox, &COMMITTING), CHANGED_ROLE);
    sandbox.run_git(&["update-ref", "refs/remotes/origin/main", "other"]);
    assert_eq!(run_hook(&sandbox, &COMMITTING), NO_FINDINGS);
}

#[test]
fn hook_rejects_unmerged_entries_and_accepts_resolved_rebase() {
    let sandbox = create_diverged_repository();
    sandbox.write_file("rbac.yaml", build_role_binding("a", "admin"));
    sandbox.commit_all();
    assert_ne!(try_git(&sandbox, &["rebase", "main"]).status, 0);
    let run = RunResult::from_command(&mut sandbox.build_kubevet_command(&["hook"]));
    assert!(run.status == 2 && run.stderr.contains("rbac.yaml is unmerged"), "{}", run.stderr);
    sandbox.write_file("rbac.yaml", build_role_binding("a", "edit"));
    sandbox.run_git(&["add", "rbac.yaml"]);
    assert_eq!(run_hook(&sandbox, &COMMITTING), NO_FINDINGS);
}

#[test]
fn hook_checks_pushed_branch_that_is_not_checked_out() {
    let sandbox = create_diverged_repository();
    assert_eq!(run_hook(&sandbox, &[("PRE_COMMIT_FROM_REF", "main~1"), ("PRE_COMMIT_TO_REF", "main")]), CHANGED_ROLE);
    sandbox.write_file("old.yaml", "");
    assert_eq!(run_hook(&sandbox, &[("PRE_COMMIT_LOCAL_BRANCH", "refs/heads/main")]), ["error[schema] old.yaml:5"]);
}

#[test]
fn hook_omits_default_branch_changes_from_push_after_rebase_or_merge() {
    for update in [&["rebase", "--quiet", "main"][..], &["merge", "--quiet", "--no-edit", "main"]] {
        let sandbox = create_diverged_repository();
        let previous = sandbox.run_git(&["rev-parse", "HEAD"]);
        sandbox.run_git(update);
        sandbox.write_file("added.yaml", build_config_map("b: 1\n"));
        sandbox.commit_all();
        let range = [("PRE_COMMIT_FROM_REF", previous.as_str()), ("PRE_COMMIT_TO_REF", "topic")];
        assert_eq!(run_hook(&sandbox, &range), ["error[schema] added.yaml:5"]);
    }
}

#[test]
fn hook_reads_filtered_file_from_work_tree() {
    let sandbox = create_repository();
    sandbox.run_git(&["config", "filter.crypt.clean", "tr a-z n-za-m"]);
    sandbox.write_file(".gitattributes", "encrypted.yaml filter=crypt\n");
    sandbox.write_file("encrypted.yaml", build_config_map("b: 1\n"));
    sandbox.run_git(&["add", "--all"]);
    assert_eq!(run_hook(&sandbox, &COMMITTING), ["error[schema] encrypted.yaml:5"]);
}

#[cfg(unix)]
#[test]
fn plain_push_hook_checks_each_pushed_branch() {
    let (sandbox, remote) = (create_diverged_repository(), Sandbox::with_files(&[]));
    remote.run_git(&["init", "--quiet", "--bare"]);
    sandbox.run_git(&["remote", "add", "origin", remote.resolve_path("").to_str().unwrap()]);
    sandbox.run_git(&["push", "--quiet", "origin", "main~1:refs/heads/main"]);
    sandbox.run_git(&["remote", "set-head", "origin", "main"]);
    install_hooks(&sandbox);
    sandbox.run_git(&["push", "--quiet", "origin", "topic"]);
    sandbox.run_git(&["push", "--quiet", "--delete", "origin", "topic"]);
    let push = try_git(&sandbox, &["push", "origin", "topic", "main"]);
    assert!(push.status != 0 && push.stdout.contains("immutable-field"), "{}{}", push.stdout, push.stderr);
}

#[test]
fn hook_compares_unrelated_history_with_replaced_commit() {
    let sandbox = create_repository();
    sandbox.run_git(&["checkout", "--quiet", "--orphan", "rewritten"]);
    sandbox.write_file("rbac.yaml", build_role_binding("a", "edit"));
    sandbox.commit_all();
    assert_eq!(run_hook(&sandbox, &[("PRE_COMMIT_FROM_REF", "main")]), CHANGED_ROLE);
}
