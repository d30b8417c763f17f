//! Base selection in each git situation of `docs/gitops.md`, on each CI server.
//!
//! Every change has two commits, with a violation in the first. Meanwhile the default branch has a violation of its own.

use serde_json::json;

use crate::gitops::DEPLOYMENT;
use crate::sandbox::{RunResult, Sandbox};

use Expected::{ExitsWith, Finding, Unchecked};
use Server::{Azure, Bitbucket, GitHub, GitLab, Jenkins, Prow};

const SERVERS: [Server; 6] = [GitHub, GitLab, Prow, Azure, Jenkins, Bitbucket];
const NULL_ID: &str = "0000000000000000000000000000000000000000";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Server {
    GitHub,
    GitLab,
    Prow,
    Azure,
    Jenkins,
    Bitbucket,
}

/// Each field names a revision of the remote.
#[derive(Clone, Copy)]
enum Event {
    /// `merged_into` is the first parent of the merge that the server checks out, if it makes one.
    PullRequest {
        merged_into: Option<&'static str>,
    },
    Push {
        branch: &'static str,
        previous: Option<&'static str>,
    },
}

enum Expected {
    /// Only the violation of the change itself is reported.
    Finding,
    Unchecked(&'static str),
    ExitsWith(&'static str),
}

/// Creates these branches: `topic`; `main`, which has moved on; `rebased`, which is `topic` on top of `main`; `merged`
/// and `updated`, which merge them in either direction; and `train`, which merges `topic` after the queued `queued`.
fn create_remote() -> Sandbox {
    let build_deployment = |name: &str, label: &str| {
        DEPLOYMENT.replace("app: web", &format!("app: {label}")).replace("name: web", &format!("name: {name}"))
    };
    let remote = Sandbox::with_files(&[]);
    let commit_label = |name: &str, label: &str| {
        remote.write_file(&format!("{name}/app.yaml"), build_deployment(name, label));
        remote.commit_all();
    };
    let create_branch = |name, start| remote.run_git(&["switch", "--quiet", "--create", name, start]);
    ["own", "other", "queued"].into_iter().for_each(|name| commit_label(name, "old"));
    create_branch("topic", "main");
    commit_label("own", "new");
    commit_label("added", "new");
    remote.run_git(&["switch", "--quiet", "main"]);
    commit_label("other", "new");
    create_branch("queued", "main");
    commit_label("queued", "new");
    create_branch("rebased", "topic");
    remote.run_git(&["rebase", "--quiet", "main"]);
    for (name, start, other) in
        [("merged", "main", "topic"), ("updated", "topic", "main"), ("train", "queued", "topic")]
    {
        create_branch(name, start);
        remote.run_git(&["merge", "--quiet", "--no-edit", other]);
    }
    remote.run_git(&["switch", "--quiet", "main"]);
    remote
}

/// Returns the variables that `server` sets, and writes GitHub's event file. `CI` itself is never set.
fn list_variables(server: Server, event: Event, remote: &Sandbox, job: &Sandbox) -> Vec<(&'static str, String)> {
    let resolve = |name: &str| remote.run_git(&["rev-parse", name]);
    let head = job.run_git(&["rev-parse", "HEAD"]);
    let (source, target, branch_point) = (resolve("topic"), resolve("main"), resolve("topic~2"));
    let write_event = |payload: serde_json::Value| {
        job.write_file(".git/event.json", payload.to_string());
        job.resolve_path(".git/event.json").display().to_string()
    };
    let mut variables = match server {
        GitHub => vec![("GITHUB_ACTIONS", "true".into()), ("GITHUB_SHA", head.clone())],
        GitLab => {
            vec![("GITLAB_CI", "true".into()), ("CI_COMMIT_SHA", head.clone()), ("CI_DEFAULT_BRANCH", "main".into())]
        }
        Prow => vec![("PROW_JOB_ID", "1".into())],
        Azure => vec![("TF_BUILD", "True".into()), ("BUILD_SOURCEVERSION", head.clone())],
        Jenkins => vec![("JENKINS_URL", "https://ci.example.com".into()), ("GIT_COMMIT", head.clone())],
        Bitbucket => vec![("BITBUCKET_BUILD_NUMBER", "1".into())],
    };
    variables.extend(match event {
        Event::PullRequest { merged_into } => match (server, merged_into.map(resolve)) {
            (GitHub, _) => {
                let pull_request = json!({"head": {"sha": source}, "base": {"sha": branch_point}});
                let event_path = write_event(json!({"pull_request": pull_request}));
                vec![
                    ("GITHUB_REF", "refs/pull/1/merge".into()),
                    ("GITHUB_BASE_REF", "main".into()),
                    ("GITHUB_EVENT_PATH", event_path),
                ]
            }
            (GitLab, merged_into) => vec![
                ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main".into()),
                ("CI_MERGE_REQUEST_DIFF_BASE_SHA", branch_point),
                ("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", merged_into.as_ref().map(|_| source).unwrap_or_default()),
                ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", merged_into.unwrap_or_default()),
            ],
            (Prow, merged_into) => vec![
                ("JOB_TYPE", "presubmit".into()),
                ("PULL_BASE_REF", "main".into()),
                ("PULL_BASE_SHA", merged_into.unwrap_or(branch_point)),
            ],
            (Azure, _) => vec![
                ("BUILD_SOURCEBRANCH", "refs/pull/1/merge".into()),
                ("SYSTEM_PULLREQUEST_TARGETBRANCH", "refs/heads/main".into()),
                ("SYSTEM_PULLREQUEST_SOURCECOMMITID", source),
            ],
            (Jenkins, _) => vec![("BRANCH_NAME", "PR-1".into()), ("CHANGE_TARGET", "main".into())],
            (Bitbucket, _) => vec![
                ("BITBUCKET_COMMIT", source),
                ("BITBUCKET_PR_DESTINATION_BRANCH", "main".into()),
                ("BITBUCKET_PR_DESTINATION_COMMIT", target[..12].into()),
            ],
        },
        Event::Push { branch, previous } => {
            let (previous, reference) = (previous.map_or(NULL_ID.into(), resolve), format!("refs/heads/{branch}"));
            match server {
                GitHub => {
                    let payload = json!({"before": previous, "repository": {"default_branch": "main"}});
                    vec![("GITHUB_REF", reference), ("GITHUB_EVENT_PATH", write_event(payload))]
                }
                GitLab => vec![("CI_COMMIT_BRANCH", branch.into()), ("CI_COMMIT_BEFORE_SHA", previous)],
                // Prow builds a change to any other branch only as a pull request.
                Prow if branch != "main" => vec![],
                Prow => {
                    let link = format!("https://git.example.com/a/b/compare/{}...{}", &previous[..12], &head[..12]);
                    let job_spec = json!({"refs": {"base_link": link}}).to_string();
                    vec![
                        ("JOB_TYPE", "postsubmit".into()),
                        ("PULL_BASE_REF", branch.into()),
                        ("PULL_BASE_SHA", head),
                        ("JOB_SPEC", job_spec),
                    ]
                }
                Azure => vec![("BUILD_SOURCEBRANCH", reference)],
                Jenkins => {
                    vec![("GIT_BRANCH", format!("origin/{branch}")), ("GIT_PREVIOUS_SUCCESSFUL_COMMIT", previous)]
                }
                Bitbucket => vec![("BITBUCKET_BRANCH", branch.into()), ("BITBUCKET_COMMIT", head)],
            }
        }
    });
    variables
}

/// Clones `branch` of `remote` with a detached HEAD, as CI servers do.
fn clone_branch(remote: &Sandbox, branch: &str, flags: &[&str]) -> Sandbox {
    let (job, url) = (Sandbox::with_files(&[]), format!("file://{}", remote.resolve_path("").display()));
    job.run_git(&[&["clone", "--quiet", "--branch", branch], flags, &[&url, "."]].concat());
    job.run_git(&["switch", "--quiet", "--detach"]);
    job
}

fn assert_outcome(situation: &str, variables: Vec<(&str, String)>, job: &Sandbox, expected: Expected) {
    let run =
        RunResult::from_command(job.build_kubevet_command(&["check", "--changed", "--format=json"]).envs(variables));
    let is_expected = match expected {
        Finding => {
            run.status == 1
                && run.list_findings() == ["error[immutable-field] own/app.yaml:8"]
                && run.list_unchecked_reasons().is_empty()
        }
        Unchecked(reason) => run.status == 0 && run.list_unchecked_reasons().concat().contains(reason),
        ExitsWith(command) => run.status == 2 && run.stderr.contains(command),
    };
    assert!(is_expected, "{situation}: exit {}\n{}{}", run.status, run.stdout, run.stderr);
}

#[test]
fn each_situation_on_each_server_reports_only_own_change() {
    type Situation = (&'static str, &'static str, &'static [&'static str], Event, fn(Server) -> Expected);
    let own_head = Event::PullRequest { merged_into: None };
    let merge_result = Event::PullRequest { merged_into: Some("main") };
    let push = |branch, previous| Event::Push { branch, previous };
    let situations: [Situation; 11] = [
        ("pull request", "topic", &[], own_head, |_| Finding),
        ("merge result", "merged", &[], merge_result, |_| Finding),
        ("target merged into source", "updated", &[], merge_result, |_| Finding),
        ("sparse checkout", "merged", &["--sparse"], merge_result, |_| Finding),
        ("single-branch clone", "topic", &["--single-branch"], own_head, |server| match server {
            GitHub | GitLab | Prow => Finding,
            _ => ExitsWith("git fetch origin main:refs/remotes/origin/main"),
        }),
        ("merge result at depth 2", "merged", &["--depth=2"], merge_result, |server| match server {
            Jenkins => ExitsWith("git fetch --unshallow origin main"),
            _ => Finding,
        }),
        ("pull request at depth 1", "topic", &["--depth=1"], own_head, |_| ExitsWith("git fetch")),
        ("new branch", "topic", &[], push("topic", None), |_| Finding),
        ("second push to a branch", "topic", &[], push("topic", Some("topic~1")), |_| Finding),
        ("force push after a rebase", "rebased", &[], push("rebased", Some("topic")), |_| Finding),
        ("new branch in a single-branch clone", "topic", &["--single-branch"], push("topic", None), |_| {
            ExitsWith("git fetch")
        }),
    ];
    let remote = create_remote();
    for (situation, branch, clone_flags, event, get_expected) in situations {
        let job = clone_branch(&remote, branch, clone_flags);
        for server in SERVERS {
            let variables = list_variables(server, event, &remote, &job);
            assert_outcome(&format!("{situation} on {server:?}"), variables, &job, get_expected(server));
        }
    }
}

#[test]
fn push_to_default_branch_on_each_server_is_compared_whole_or_counted() {
    type Situation = (&'static str, &'static [&'static str], fn(Server) -> Expected);
    let situations: [Situation; 3] = [
        ("rebased", &[], |server| match server {
            Azure | Bitbucket => Unchecked("earlier commits of the same push"),
            _ => Finding,
        }),
        ("rebased", &["--depth=1"], |_| ExitsWith("git fetch")),
        ("merged", &[], |_| Finding),
    ];
    let remote = create_remote();
    for (pushed, clone_flags, get_expected) in situations {
        remote.run_git(&["reset", "--quiet", "--hard", pushed]);
        let job = clone_branch(&remote, "main", clone_flags);
        // The job has rewritten a tracked file.
        job.write_file("added/app.yaml", "# generated\n");
        for server in SERVERS {
            let variables =
                list_variables(server, Event::Push { branch: "main", previous: Some("queued~1") }, &remote, &job);
            assert_outcome(&format!("{pushed} {clone_flags:?} on {server:?}"), variables, &job, get_expected(server));
        }
    }
}

#[test]
fn merge_queue_omits_changes_queued_earlier() {
    let remote = create_remote();
    let job = clone_branch(&remote, "train", &[]);
    let variables = list_variables(GitLab, Event::PullRequest { merged_into: Some("queued") }, &remote, &job);
    assert_outcome("merge train", variables, &job, Finding);
    let payload = json!({"merge_group": {"base_sha": remote.run_git(&["rev-parse", "queued"])}});
    job.write_file(".git/event.json", payload.to_string());
    let event_path = job.resolve_path(".git/event.json").display().to_string();
    assert_outcome(
        "merge group",
        vec![("GITHUB_ACTIONS", "true".into()), ("GITHUB_EVENT_PATH", event_path)],
        &job,
        Finding,
    );
}

#[test]
fn variables_of_another_repository_are_ignored() {
    let job = clone_branch(&create_remote(), "topic", &[]);
    let variables = vec![
        ("GITLAB_CI", "true".into()),
        ("CI_COMMIT_SHA", "a".repeat(40)),
        ("CI_MERGE_REQUEST_DIFF_BASE_SHA", "b".repeat(40)),
    ];
    assert_outcome("another repository", variables, &job, Finding);
}
