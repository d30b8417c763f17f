//! Queries about commits and branches.

use std::{env, fs};

use anyhow::{Context, Result};

use super::Git;

/// The names that a default branch may have if no remote names it, in priority order.
pub(super) const DEFAULT_BRANCH_NAMES: [&str; 3] = ["main", "master", "trunk"];

/// The remotes whose branches count. Any other counts only where these have no such branch.
const MAIN_REMOTES: [&str; 2] = ["origin", "upstream"];

pub(super) struct Head {
    pub commit: String,
    /// `None` if HEAD is detached.
    pub branch: Option<String>,
    /// The other parents of the merge that is in progress.
    pub merge_heads: Vec<String>,
}

pub(super) struct Branch {
    pub name: String,
    /// The tips on the remotes, or else the local tip.
    pub tips: Vec<String>,
    pub local_tip: Option<String>,
}

struct BranchRef<'r> {
    /// `None` for a local branch.
    remote: Option<&'r str>,
    name: &'r str,
    tip: &'r str,
    is_remote_head: bool,
}

impl Git {
    /// Returns `None` if there is no commit yet.
    pub(super) fn read_head(&self) -> Result<Option<Head>> {
        let output = match self.run(&["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"]) {
            Ok(output) => output,
            Err(_) if self.run(&["rev-parse", "--git-dir"]).is_ok() => return Ok(None),
            Err(error) => return Err(error),
        };
        let (commit, reference) = output.trim().split_once('\n').context("`git rev-parse` printed no branch")?;
        // `pre-merge-commit` runs before MERGE_HEAD is written, with a `GITHEAD_<id>` variable for each merged commit.
        let merge_file = fs::read_to_string(self.find_git_directory().join("MERGE_HEAD")).unwrap_or_default();
        let exported = env::vars_os().filter_map(|(name, _)| Some(name.to_str()?.strip_prefix("GITHEAD_")?.to_owned()));
        // `git merge --squash` writes no MERGE_HEAD, and lists the squashed commits newest first.
        let squash_message = fs::read_to_string(self.find_git_directory().join("SQUASH_MSG")).unwrap_or_default();
        let squashed = squash_message.lines().find_map(|line| line.strip_prefix("commit "));
        let merge_heads = merge_file.lines().chain(squashed).map(str::to_owned).chain(exported);
        Ok(Some(Head {
            commit: commit.to_owned(),
            branch: reference.strip_prefix("refs/heads/").map(str::to_owned),
            merge_heads: merge_heads.filter_map(|name| self.resolve_commit(&name)).collect(),
        }))
    }

    /// Returns the id of the commit that `name` refers to, if this clone has it.
    pub fn resolve_commit(&self, name: &str) -> Option<String> {
        self.run_for_line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")])
    }

    /// Reads the parents from the commit object, since a shallow clone hides them from other commands.
    pub(super) fn list_parents(&self, commit: &str) -> Result<Vec<String>> {
        let text = self.run(&["cat-file", "commit", commit])?;
        let headers = text.lines().take_while(|line| !line.is_empty());
        Ok(headers.filter_map(|line| line.strip_prefix("parent ")).map(str::to_owned).collect())
    }

    /// Returns the merge base of `commit` and a hypothetical merge of `heads`.
    pub(super) fn find_merge_base(&self, commit: &str, heads: &[&str]) -> Option<String> {
        if heads == [commit] {
            return Some(commit.to_owned());
        }
        self.run_for_line(&[&["merge-base", commit], heads].concat())
    }

    pub(super) fn is_ancestor(&self, ancestor: &str, commit: &str) -> bool {
        ancestor == commit || self.run(&["merge-base", "--is-ancestor", ancestor, commit]).is_ok()
    }

    /// Returns the last of `commits` that is not an ancestor of an earlier one.
    pub(super) fn select_newest(&self, commits: impl IntoIterator<Item = String>) -> Option<String> {
        commits.into_iter().reduce(|newest, commit| if self.is_ancestor(&commit, &newest) { newest } else { commit })
    }

    pub(super) fn has_same_tree(&self, left: &str, right: &str) -> bool {
        let trees = self.run(&["rev-parse", &format!("{left}^{{tree}}"), &format!("{right}^{{tree}}")]);
        trees.is_ok_and(|trees| trees.trim().split_once('\n').is_some_and(|(left, right)| left == right))
    }

    pub(super) fn is_shallow(&self) -> bool {
        self.run_for_line(&["rev-parse", "--is-shallow-repository"]).is_some_and(|answer| answer == "true")
    }

    /// Returns true if the repository has no remote and at most one branch.
    pub(super) fn has_single_branch(&self) -> bool {
        let branches = self.run(&["for-each-ref", "--count=2", "--format=%(refname)", "refs/heads", "refs/remotes"]);
        branches.is_ok_and(|branches| branches.lines().count() < 2) && !self.has_remote()
    }

    pub(super) fn has_remote(&self) -> bool {
        self.run_for_line(&["remote"]).is_none_or(|remotes| !remotes.is_empty())
    }

    /// Returns the branch `name`, or the default branch for `None`, if this clone has it.
    pub(super) fn find_branch(&self, name: Option<&str>) -> Result<Option<Branch>> {
        let names = name.map_or_else(|| [&["HEAD"][..], &DEFAULT_BRANCH_NAMES].concat(), |name| vec![name]);
        let patterns: Vec<_> =
            names.iter().flat_map(|name| [format!("refs/remotes/*/{name}"), format!("refs/heads/{name}")]).collect();
        let mut arguments = vec!["for-each-ref", "--format=%(objectname) %(refname) %(symref)"];
        arguments.extend(patterns.iter().map(String::as_str));
        let rows = self.run(&arguments)?;
        let mut references: Vec<_> = rows.lines().filter_map(BranchRef::parse).collect();
        references.retain(|reference| reference.is_remote_head || names.contains(&reference.name));
        let get_name_rank = |name: &str| names.iter().position(|candidate| *candidate == name);
        references
            .sort_by_key(|reference| (reference.get_rank(), !reference.is_remote_head, get_name_rank(reference.name)));
        let Some(best) = references.first() else { return Ok(None) };
        let same_name = || references.iter().filter(|reference| reference.name == best.name);
        let same_rank = same_name().filter(|reference| reference.get_rank() == best.get_rank());
        let mut tips: Vec<_> = same_rank.map(|reference| reference.tip.to_owned()).collect();
        tips.dedup();
        let local_tip = same_name().find(|reference| reference.remote.is_none()).map(|local| local.tip.to_owned());
        Ok(Some(Branch { name: best.name.to_owned(), tips, local_tip }))
    }

    fn run_for_line(&self, arguments: &[&str]) -> Option<String> {
        self.run(arguments).ok().map(|output| output.trim().to_owned())
    }
}

impl<'r> BranchRef<'r> {
    fn parse(row: &'r str) -> Option<Self> {
        let (tip, names) = row.split_once(' ')?;
        let (reference, target) = names.split_once(' ')?;
        let full_name = if target.is_empty() { reference } else { target };
        let (remote, name) = match full_name.strip_prefix("refs/remotes/") {
            Some(name) => name.split_once('/').map(|(remote, name)| (Some(remote), name))?,
            None => (None, full_name.strip_prefix("refs/heads/")?),
        };
        Some(Self { remote, name, tip, is_remote_head: !target.is_empty() })
    }

    /// Orders the main remotes before other remotes, and those before local branches.
    fn get_rank(&self) -> u8 {
        self.remote.map_or(2, |remote| u8::from(!MAIN_REMOTES.contains(&remote)))
    }
}
