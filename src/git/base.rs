//! Selects the base commit: from the CI server's variables where they exist, and otherwise from the history.

use std::path::PathBuf;

use anyhow::{Context, Error, Result, anyhow, bail};

use super::Git;
use super::ci::Pipeline;
use super::history::{Branch, DEFAULT_BRANCH_NAMES, Head};

#[derive(Clone, Debug, Default)]
pub enum BaseSpec {
    /// The base of the CI pipeline's change, or outside CI the same as `NewCommit`.
    #[default]
    Default,
    /// The merge base with the default branch, or HEAD on that branch.
    NewCommit,
    /// The base of a push that moves the remote `branch` from `previous` to `pushed`.
    Push {
        previous: String,
        pushed: String,
        branch: Option<String>,
    },
    None,
    Revision(String),
    Path(PathBuf),
}

#[derive(Debug, Default)]
pub struct BaseCommit {
    pub commit: Option<String>,
    /// The reason why there is no base, or why `commit` may not precede the whole change.
    pub limitation: Option<String>,
}

impl BaseCommit {
    /// Fails if a requested base does not exist, or if the default base cannot be determined in CI.
    pub fn select(git: Option<&Git>, spec: &BaseSpec) -> Result<Self> {
        let base = match (spec, git) {
            (BaseSpec::None | BaseSpec::Path(_), _) => Self::default(),
            (BaseSpec::Default, None) => Self::absent("this is not a git repository"),
            (_, None) => bail!("a base revision requires a git repository; outside one, use --base-path"),
            (BaseSpec::Revision(name), Some(git)) => Self::exact(require_commit(git, name)?),
            (BaseSpec::Push { previous, pushed, branch }, Some(git)) => {
                Self::exact(select_for_push(git, previous, pushed, branch.as_deref())?)
            }
            (BaseSpec::Default | BaseSpec::NewCommit, Some(git)) => select_default(git, spec)?,
        };
        tracing::debug!(commit = base.commit, limitation = base.limitation, "selected the base");
        Ok(base)
    }

    /// Returns true if the base has the same files as the commit `name`.
    pub fn has_same_tree(&self, git: &Git, name: &str) -> bool {
        self.commit.as_ref().is_some_and(|commit| git.has_same_tree(commit, name))
    }

    fn exact(commit: String) -> Self {
        Self { commit: Some(commit), limitation: None }
    }

    fn absent(reason: &str) -> Self {
        Self { commit: None, limitation: Some(format!("no base, so immutable fields are not compared: {reason}")) }
    }
}

fn select_default(git: &Git, spec: &BaseSpec) -> Result<BaseCommit> {
    let pipeline = Pipeline::detect();
    let explain =
        |error: Error| anyhow!("cannot determine the base: {error:#}; alternatively, pass --base or --no-base");
    let head = match git.read_head() {
        Ok(Some(head)) => head,
        Ok(None) => return Ok(BaseCommit::absent("there is no commit yet")),
        Err(error) if pipeline.is_some() => return Err(explain(error)),
        Err(error) => return Ok(BaseCommit::absent(&format!("{error:#}"))),
    };
    match (pipeline, spec) {
        (Some(pipeline), BaseSpec::Default) => select_for_pipeline(git, &head, pipeline).map_err(explain),
        (Some(_), _) => select_for_new_commit(git, &head).map(BaseCommit::exact).map_err(explain),
        (None, _) => Ok(select_for_new_commit(git, &head).map(BaseCommit::exact).unwrap_or_else(|error| BaseCommit {
            commit: Some(head.commit.clone()),
            limitation: Some(format!("the base is HEAD, so committed changes are not compared: {error:#}")),
        })),
    }
}

fn select_for_new_commit(git: &Git, head: &Head) -> Result<String> {
    let Some(mut default_branch) = git.find_branch(None)? else {
        return if git.has_single_branch() { Ok(head.commit.clone()) } else { Err(describe_missing_branch(git, None)) };
    };
    // A merge in progress brings in the other side's changes, which are not this branch's.
    let heads: Vec<_> = [&head.commit].into_iter().chain(&head.merge_heads).map(String::as_str).collect();
    if head.branch.as_ref() == Some(&default_branch.name) {
        let pulled = (heads.len() > 1).then(|| find_branch_point(git, &default_branch, &heads).ok()).flatten();
        return Ok(pulled.filter(|commit| !git.is_ancestor(commit, &head.commit)).unwrap_or(head.commit.clone()));
    }
    default_branch.tips.extend(default_branch.local_tip.clone().filter(|_| heads.len() > 1));
    find_branch_point(git, &default_branch, &heads)
}

/// The base is `previous`, unless a rebase or a merge has since brought in commits of the default branch.
fn select_for_push(git: &Git, previous: &str, pushed: &str, branch: Option<&str>) -> Result<String> {
    let pushed = require_commit(git, pushed)?;
    let previous_commit = require_commit(git, previous)?;
    // A force push may replace the whole history.
    let range_start =
        git.find_merge_base(&previous_commit, &[&pushed]).or_else(|| (!git.is_shallow()).then_some(previous_commit));
    let range_start = range_start.ok_or_else(|| describe_missing_history(git, previous))?;
    let checked_out = git.read_head()?.filter(|head| head.commit == pushed).and_then(|head| head.branch);
    let branch = branch.or(checked_out.as_deref());
    let default_branch = git.find_branch(None)?.filter(|default_branch| Some(&*default_branch.name) != branch);
    let branch_point =
        default_branch.and_then(|default_branch| find_branch_point(git, &default_branch, &[&pushed]).ok());
    Ok(branch_point.filter(|commit| *commit != pushed && !git.is_ancestor(commit, &range_start)).unwrap_or(range_start))
}

fn select_for_pipeline(git: &Git, head: &Head, mut pipeline: Pipeline) -> Result<BaseCommit> {
    // The job may have cloned another repository, which the variables do not describe.
    let is_known = |commit: &String| *commit == head.commit || git.resolve_commit(commit).is_some();
    if pipeline.commit.is_some() && !pipeline.commit.iter().chain(&pipeline.source_commit).any(is_known) {
        pipeline = Pipeline::default();
    }
    if pipeline.is_pull_request() {
        select_for_pull_request(git, &head.commit, &pipeline).map(BaseCommit::exact)
    } else {
        select_for_branch(git, head, &pipeline)
    }
}

fn select_for_pull_request(git: &Git, head: &str, pipeline: &Pipeline) -> Result<String> {
    if let Some(parent) = find_merged_target(git, head, pipeline)? {
        return require_parent(git, &parent);
    }
    let branch = pipeline.target_branch.as_deref().map(|name| git.find_branch(Some(name))).transpose()?.flatten();
    let base_commit = pipeline.base_commit.as_ref().and_then(|name| git.resolve_commit(name));
    let target_commit = pipeline.target_commit.as_ref().and_then(|name| git.resolve_commit(name));
    let tips: Vec<_> = branch.into_iter().flat_map(|branch| branch.tips).chain(target_commit).collect();
    // A shallow clone may have the server's base without the history that connects it to HEAD.
    let server_base = base_commit.map(|commit| git.find_merge_base(&commit, &[head]).unwrap_or(commit));
    let merge_bases = tips.iter().filter_map(|tip| git.find_merge_base(tip, &[head]));
    let candidates: Vec<_> = server_base.into_iter().chain(merge_bases).collect();
    if let Some(commit) = git.select_newest(candidates.iter().filter(|commit| *commit != head).cloned()) {
        return Ok(commit);
    }
    Err(match (&pipeline.target_branch, pipeline.base_commit.as_ref().or(pipeline.target_commit.as_ref())) {
        _ if !candidates.is_empty() => anyhow!("the target branch contains HEAD; check out the pull request"),
        _ if !tips.is_empty() => describe_missing_history(git, "the target branch"),
        (None, Some(commit)) => describe_missing_commit(commit),
        (name, _) => describe_missing_branch(git, name.as_deref()),
    })
}

/// If `head` is the server's merge of the pull request, returns the parent on the side of the target branch.
fn find_merged_target(git: &Git, head: &str, pipeline: &Pipeline) -> Result<Option<String>> {
    let Ok([first, second]) = <[String; 2]>::try_from(git.list_parents(head)?) else { return Ok(None) };
    Ok(match &pipeline.source_commit {
        Some(source) if second.starts_with(source) => Some(first),
        Some(source) if first.starts_with(source) => Some(second),
        Some(source) if head.starts_with(source) => None,
        _ => {
            (pipeline.is_merge_result && pipeline.commit.as_ref().is_none_or(|commit| commit == head)).then_some(first)
        }
    })
}

fn select_for_branch(git: &Git, head: &Head, pipeline: &Pipeline) -> Result<BaseCommit> {
    let default_branch = git.find_branch(pipeline.default_branch.as_deref())?;
    let default_name = pipeline.default_branch.as_ref().or(default_branch.as_ref().map(|branch| &branch.name));
    let is_default =
        |name: &String| default_name.map_or(DEFAULT_BRANCH_NAMES.contains(&&**name), |known| known == name);
    let previous = pipeline.previous_commit.as_ref().filter(|previous| !head.commit.starts_with(*previous));
    if !pipeline.branch.as_ref().is_some_and(is_default) {
        let branch_point = match &default_branch {
            Some(default_branch) => find_branch_point(git, default_branch, &[&head.commit]),
            None if git.has_single_branch() && pipeline.branch.is_none() => Ok(head.commit.clone()),
            None => Err(describe_missing_branch(git, pipeline.default_branch.as_deref())),
        };
        match branch_point {
            Ok(commit) if commit != head.commit => return Ok(BaseCommit::exact(commit)),
            Ok(_) => {}
            // An orphan branch, such as one of rendered manifests, is deployed like a default branch.
            Err(_) if default_branch.is_some() && !git.is_shallow() => {}
            // A push that only appends commits of its own needs no default branch.
            Err(_) if previous.is_some_and(|previous| is_linear_range(git, previous, &head.commit)) => {}
            Err(error) => return Err(error),
        }
    }
    if let Some(previous) = previous {
        return git.resolve_commit(previous).map(BaseCommit::exact).ok_or_else(|| describe_missing_commit(previous));
    }
    let parents = git.list_parents(&head.commit)?;
    let Some(parent) = parents.first() else { return Ok(BaseCommit::absent("HEAD is the first commit")) };
    let limitation = "the base is HEAD^1, so earlier commits of the same push are not compared: \
                      the CI server does not provide the commit before the push; pass it as --base";
    let limitation = (parents.len() == 1).then(|| limitation.to_owned());
    Ok(BaseCommit { commit: Some(require_parent(git, parent)?), limitation })
}

/// Returns true if `start` is an ancestor of `end`, with no merge commit between them.
fn is_linear_range(git: &Git, start: &str, end: &str) -> bool {
    git.resolve_commit(start).is_some_and(|start| {
        let merges = || git.run(&["rev-list", "--merges", "--max-count=1", &format!("{start}..{end}")]);
        git.is_ancestor(&start, end) && merges().is_ok_and(|merges| merges.is_empty())
    })
}

/// Returns the newest commit of `branch` that one of `heads` contains.
fn find_branch_point(git: &Git, branch: &Branch, heads: &[&str]) -> Result<String> {
    git.select_newest(branch.tips.iter().filter_map(|tip| git.find_merge_base(tip, heads)))
        .ok_or_else(|| describe_missing_history(git, &format!("`{}`", branch.name)))
}

fn require_commit(git: &Git, name: &str) -> Result<String> {
    git.resolve_commit(name).ok_or_else(|| match git.is_shallow() {
        true => anyhow!("this shallow clone lacks `{name}`; run `git fetch --unshallow`, or pass --no-base"),
        false => anyhow!("`{name}` is not a commit of this repository"),
    })
}

fn require_parent(git: &Git, parent: &str) -> Result<String> {
    git.resolve_commit(parent).context("this shallow clone lacks the parent of HEAD; run `git fetch --deepen=1`")
}

fn describe_missing_commit(commit: &str) -> Error {
    anyhow!("this clone lacks the commit {commit}; run `git fetch origin {commit}`")
}

fn describe_missing_branch(git: &Git, name: Option<&str>) -> Error {
    let fetch = if git.is_shallow() { "git fetch --unshallow" } else { "git fetch" };
    match name {
        Some(name) => {
            anyhow!("this clone lacks the branch `{name}`; run `{fetch} origin {name}:refs/remotes/origin/{name}`")
        }
        None if !git.has_remote() => {
            anyhow!("the default branch is unknown, and there is no remote; pass it as --base")
        }
        None => anyhow!(
            "the default branch is unknown; run `{fetch} origin '+refs/heads/*:refs/remotes/origin/*'` \
             and `git remote set-head origin --auto`"
        ),
    }
}

fn describe_missing_history(git: &Git, other: &str) -> Error {
    match git.is_shallow() {
        true => anyhow!("this shallow clone lacks the merge base with {other}; run `git fetch --unshallow`"),
        false => anyhow!("the checked commit shares no history with {other}"),
    }
}
