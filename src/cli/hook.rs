//! `kubevet hook`: determines from git and pre-commit what is being committed or pushed.
//!
//! pre-commit's file list is not used: it is split into batches, and omits deleted files.

use std::env;

use anyhow::{Context, Result};

use super::write_stderr;
use crate::git::{BaseSpec, Git};
use crate::linter::{FixMode, Options, ReportScope};
use crate::vfs::TreeSpec;

pub fn apply_hook_options(options: Options) -> Result<Options> {
    let git =
        Git::discover(&options.working_directory).context("a hook requires a git repository; use `kubevet check`")?;
    let (tree, default_base, scope) = detect_event(&git);
    // A fix is written to the work tree, which does not hold a branch that is not checked out.
    let is_other_branch =
        || matches!(&tree, TreeSpec::Revision(name) if git.resolve_commit(name) != git.resolve_commit("HEAD"));
    Ok(Options {
        fix_mode: options.fix_mode.filter(|mode| *mode == FixMode::Diff || !is_other_branch()),
        base: if matches!(options.base, BaseSpec::Default) { default_base } else { options.base },
        scope: if scope == ReportScope::All { options.scope } else { scope },
        tree,
        ..options
    })
}

/// Returns the files to check, their base, and which of them to report on.
fn detect_event(git: &Git) -> (TreeSpec, BaseSpec, ReportScope) {
    let get_variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    if let Some(previous) = get_variable("PRE_COMMIT_FROM_REF") {
        let pushed = get_variable("PRE_COMMIT_TO_REF").unwrap_or_else(|| "HEAD".to_owned());
        let branch =
            get_variable("PRE_COMMIT_REMOTE_BRANCH").map(|name| name.trim_start_matches("refs/heads/").to_owned());
        return (TreeSpec::Revision(pushed.clone()), BaseSpec::Push { previous, pushed, branch }, ReportScope::Changed);
    }
    // pre-commit gives no range for a push that includes the root commit.
    if let Some(pushed) = get_variable("PRE_COMMIT_LOCAL_BRANCH") {
        return (TreeSpec::Revision(pushed), BaseSpec::None, ReportScope::All);
    }
    // Git sets `GIT_INDEX_FILE` only for commit hooks.
    if env::var_os("GIT_INDEX_FILE").is_some() {
        return (TreeSpec::Index, BaseSpec::NewCommit, ReportScope::Changed);
    }
    if has_staged_changes(git) {
        // pre-commit does not pass `--all-files` on to its hooks.
        write_stderr(format_args!(
            "Changes are staged, so only what differs from the base is checked, even with --all-files.\n"
        ));
        return (TreeSpec::Index, BaseSpec::NewCommit, ReportScope::Changed);
    }
    // `pre-commit run --all-files` is a request to check the work tree.
    let tree = if get_variable("PRE_COMMIT").is_some() { TreeSpec::TrackedFiles } else { TreeSpec::Index };
    (tree, BaseSpec::Default, ReportScope::All)
}

fn has_staged_changes(git: &Git) -> bool {
    git.run(&["diff-index", "--cached", "--ita-invisible-in-index", "--name-only", "HEAD", "--"])
        .is_ok_and(|names| !names.is_empty())
}
