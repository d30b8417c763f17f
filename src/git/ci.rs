//! Reads what a CI server's variables say about the change that is being built.

use std::{env, fs};

use serde_json::Value;

/// The variables that identify a CI server, and the function that reads its other variables.
type Server = (&'static [&'static str], fn() -> Pipeline);

const SERVERS: [Server; 6] = [
    (&["GITHUB_ACTIONS", "GITHUB_EVENT_PATH"], read_github),
    (&["GITLAB_CI", "CI_COMMIT_BEFORE_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA"], read_gitlab),
    (&["PROW_JOB_ID", "PULL_BASE_SHA"], read_prow),
    (&["TF_BUILD"], read_azure),
    (&["JENKINS_URL", "CHANGE_TARGET"], read_jenkins),
    (&["BITBUCKET_BUILD_NUMBER", "BITBUCKET_COMMIT"], read_bitbucket),
];

/// Variables that identify any other CI server.
const GENERIC_VARIABLES: [&str; 4] = ["CI", "CODEBUILD_BUILD_ID", "TEAMCITY_VERSION", "bamboo_buildKey"];

/// One run on a CI server. Each server sets only some of the fields.
#[derive(Debug, Default)]
pub(super) struct Pipeline {
    /// The commit that the run is for.
    pub commit: Option<String>,
    pub branch: Option<String>,
    pub default_branch: Option<String>,
    /// The tip of `branch` before the push.
    pub previous_commit: Option<String>,
    /// The head of the pull request.
    pub source_commit: Option<String>,
    pub target_branch: Option<String>,
    /// A tip of `target_branch`, which may be older or newer than the branch point.
    pub target_commit: Option<String>,
    /// An ancestor of `commit` that the server identifies as the base.
    pub base_commit: Option<String>,
    /// `commit` is a merge that the server made, with the target as its first parent.
    pub is_merge_result: bool,
}

impl Pipeline {
    /// Returns `None` outside CI.
    pub fn detect() -> Option<Self> {
        let is_any_set = |names: &[&str]| {
            names.iter().filter_map(|name| get_variable(name)).any(|value| !matches!(&*value, "0" | "false" | "False"))
        };
        let server = SERVERS.iter().find(|(names, _)| is_any_set(names));
        server.map(|(_, read_pipeline)| read_pipeline()).or_else(|| is_any_set(&GENERIC_VARIABLES).then(Self::default))
    }

    pub fn is_pull_request(&self) -> bool {
        self.target_branch.is_some() || self.target_commit.is_some() || self.base_commit.is_some()
    }
}

fn read_github() -> Pipeline {
    let event = get_variable("GITHUB_EVENT_PATH").and_then(|path| fs::read_to_string(path).ok());
    let event = parse_json(event);
    let reference = get_variable("GITHUB_REF");
    Pipeline {
        commit: get_variable("GITHUB_SHA"),
        is_merge_result: reference.as_deref().is_some_and(is_merge_ref),
        branch: reference.or_else(|| get_variable("GITHUB_REF_NAME")).map(strip_ref_prefix),
        default_branch: get_field(&event, "/repository/default_branch"),
        previous_commit: get_field(&event, "/before"),
        source_commit: get_field(&event, "/pull_request/head/sha"),
        target_branch: get_variable("GITHUB_BASE_REF").or_else(|| get_field(&event, "/pull_request/base/ref")),
        target_commit: get_field(&event, "/pull_request/base/sha"),
        base_commit: get_field(&event, "/merge_group/base_sha"),
    }
}

fn read_gitlab() -> Pipeline {
    // This is set only for merged results and merge trains, whose commit contains the target's later changes.
    let merged_target = get_variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA");
    let event_type = get_variable("CI_MERGE_REQUEST_EVENT_TYPE");
    let is_merge_result = merged_target.is_some() || event_type.is_some_and(|event_type| event_type != "detached");
    Pipeline {
        commit: get_variable("CI_COMMIT_SHA"),
        branch: get_variable("CI_COMMIT_BRANCH"),
        default_branch: get_variable("CI_DEFAULT_BRANCH"),
        previous_commit: get_variable("CI_COMMIT_BEFORE_SHA"),
        source_commit: get_variable("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"),
        target_branch: get_variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
            .or_else(|| get_variable("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME")),
        target_commit: get_variable("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_SHA"),
        base_commit: if is_merge_result { merged_target } else { get_variable("CI_MERGE_REQUEST_DIFF_BASE_SHA") },
        is_merge_result,
    }
}

fn read_prow() -> Pipeline {
    let (branch, commit) = (get_variable("PULL_BASE_REF"), get_variable("PULL_BASE_SHA"));
    if !matches!(get_variable("JOB_TYPE").as_deref(), Some("postsubmit" | "periodic")) {
        // Prow merges one pull request, or a batch of them, into `PULL_BASE_SHA`.
        return Pipeline { base_commit: commit.clone(), commit, target_branch: branch, ..Pipeline::default() };
    }
    // After a push, `base_link` ends in `/compare/<before>...<after>`.
    let link = get_field(&parse_json(get_variable("JOB_SPEC")), "/refs/base_link");
    let previous_commit = link.and_then(|link| Some(link.rsplit_once("/compare/")?.1.split_once("...")?.0.to_owned()));
    Pipeline { commit, default_branch: branch.clone(), branch, previous_commit, ..Pipeline::default() }
}

fn read_azure() -> Pipeline {
    let reference = get_variable("BUILD_SOURCEBRANCH");
    Pipeline {
        commit: get_variable("BUILD_SOURCEVERSION"),
        is_merge_result: reference.as_deref().is_some_and(is_merge_ref),
        branch: reference.map(strip_ref_prefix),
        source_commit: get_variable("SYSTEM_PULLREQUEST_SOURCECOMMITID"),
        target_branch: get_variable("SYSTEM_PULLREQUEST_TARGETBRANCH").map(strip_ref_prefix),
        ..Pipeline::default()
    }
}

fn read_jenkins() -> Pipeline {
    let branch = get_variable("BRANCH_NAME").or_else(|| get_variable("GIT_BRANCH")).map(strip_ref_prefix);
    Pipeline {
        commit: get_variable("GIT_COMMIT"),
        default_branch: branch.clone().filter(|_| get_variable("BRANCH_IS_PRIMARY").is_some_and(|flag| flag == "true")),
        branch,
        previous_commit: get_variable("GIT_PREVIOUS_SUCCESSFUL_COMMIT").or_else(|| get_variable("GIT_PREVIOUS_COMMIT")),
        target_branch: get_variable("CHANGE_TARGET").or_else(|| get_variable("ghprbTargetBranch")),
        ..Pipeline::default()
    }
}

fn read_bitbucket() -> Pipeline {
    // For a pull request, Bitbucket merges the target into `BITBUCKET_COMMIT`.
    Pipeline {
        commit: get_variable("BITBUCKET_COMMIT"),
        branch: get_variable("BITBUCKET_BRANCH"),
        source_commit: get_variable("BITBUCKET_COMMIT"),
        target_branch: get_variable("BITBUCKET_PR_DESTINATION_BRANCH"),
        target_commit: get_variable("BITBUCKET_PR_DESTINATION_COMMIT"),
        ..Pipeline::default()
    }
}

fn get_variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| is_present(value))
}

fn get_field(json: &Value, pointer: &str) -> Option<String> {
    json.pointer(pointer)?.as_str().filter(|value| is_present(value)).map(str::to_owned)
}

/// Returns false for an empty value, and for the all-zero id that precedes a new branch.
fn is_present(value: &str) -> bool {
    value.bytes().any(|byte| byte != b'0')
}

fn parse_json(text: Option<String>) -> Value {
    text.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}

fn is_merge_ref(reference: &str) -> bool {
    reference.starts_with("refs/pull/") && reference.ends_with("/merge")
}

fn strip_ref_prefix(reference: String) -> String {
    let prefixes = ["refs/heads/", "refs/remotes/origin/", "origin/"];
    prefixes.iter().find_map(|prefix| reference.strip_prefix(prefix)).unwrap_or(&reference).to_owned()
}
