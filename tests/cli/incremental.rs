//! `--changed` and a long session give the findings of a full check, whatever file a finding depends on.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use kubevet::git::BaseSpec;
use kubevet::linter::{Cancelled, Options, Progress, Session};
use kubevet::output::Report;

use crate::sandbox::{Sandbox, has_renderers};

const SEED: u64 = 13;
const CHANGE_COUNT: usize = 150;

/// A repository in which each file has one of the versions in `testdata/changes/variants.yaml`.
struct RandomRepository {
    sandbox: Sandbox,
    variants: BTreeMap<String, Vec<Option<String>>>,
    rng: Rng,
}

impl RandomRepository {
    fn new(seed: u64) -> Self {
        let variants = serde_yaml::from_str(include_str!("../../testdata/changes/variants.yaml")).unwrap();
        let mut repository = Self { sandbox: Sandbox::with_files(&[]), variants, rng: Rng::with_seed(seed) };
        Vec::from_iter(repository.variants.keys().cloned()).iter().for_each(|path| _ = repository.choose_version(path));
        repository
    }

    /// Gives one or two files a random version, and returns their paths and contents.
    fn make_change(&mut self) -> Vec<(String, Option<String>)> {
        let paths = self.variants.iter().filter(|(_, versions)| versions.len() > 1).map(|(path, _)| path.clone());
        let count = self.rng.usize(1..=2);
        let paths = self.rng.choose_multiple(paths, count);
        paths.into_iter().map(|path| (path.clone(), self.choose_version(&path))).collect()
    }

    fn choose_version(&mut self, path: &str) -> Option<String> {
        let content = self.rng.choice(&self.variants[path]).unwrap().clone();
        match &content {
            Some(text) => self.sandbox.write_file(path, text),
            None => _ = std::fs::remove_file(self.sandbox.resolve_path(path)),
        }
        content
    }

    /// Returns the findings without their severity, which a base can lower by ratcheting.
    fn list_findings(&self, flag: &str) -> BTreeSet<String> {
        let findings = self.sandbox.run_check(&[flag]).list_findings();
        findings.iter().map(|finding| finding[finding.find('[').unwrap()..].to_owned()).collect()
    }

    fn open_session(&self) -> Session {
        let working_directory = self.sandbox.resolve_path("");
        Session::open(Options { working_directory, base: BaseSpec::None, is_incremental: true, ..Options::default() })
            .unwrap()
    }
}

fn check_to_json(session: &mut Session) -> serde_json::Value {
    let result = session.check(&Progress::default()).unwrap();
    serde_json::to_value(Report::new(result, session.repository(), session.working_directory(), None)).unwrap()
}

#[test]
fn changed_reports_every_new_finding() {
    if !has_renderers("the property test of --changed") {
        return;
    }
    let mut repository = RandomRepository::new(SEED);
    let mut base_findings = repository.list_findings("--no-base");
    let mut broken_unchanged_paths = BTreeSet::new();
    for _ in 0..CHANGE_COUNT {
        repository.sandbox.commit_all();
        let change = repository.make_change();
        let (findings, reported) = (repository.list_findings("--no-base"), repository.list_findings("--changed"));
        for finding in findings.difference(&base_findings) {
            assert!(reported.contains(finding), "{change:#?} adds {finding}, but --changed reports {reported:?}");
            let path = finding.split([' ', ':']).nth(1).unwrap().to_owned();
            broken_unchanged_paths.extend(change.iter().all(|(changed, _)| *changed != path).then_some(path));
        }
        base_findings = findings;
    }
    let directories: BTreeSet<_> = broken_unchanged_paths.iter().map(|path| path.split('/').next().unwrap()).collect();
    let expected = ["assets", "chart", "install", "overlay", "owners", "pkg", "pods", "releases", "webhook", "widgets"];
    assert_eq!(Vec::from_iter(directories), expected, "the changes must exercise each kind of dependency");
}

#[test]
fn changed_omits_old_finding_in_dependent_file() {
    let sandbox = Sandbox::with_files(&[
        ("account.yaml", "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: ACCOUNT_NAME}\n"),
        ("build.sh", "echo one\n"),
    ]);
    sandbox.commit_all();
    sandbox.write_file("build.sh", "echo two\n");
    assert_eq!(sandbox.run_check(&[]).list_findings(), ["error[invalid-value] account.yaml:3"]);
    assert_eq!(sandbox.run_check(&["--changed"]).list_findings(), [""; 0]);
}

#[test]
fn changed_reports_effect_of_change_outside_path_arguments() {
    let sandbox = Sandbox::with_files(&[
        ("deploy/account.yaml", "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: ACCOUNT_NAME}\n"),
        ("install.sh", "sed s/ACCOUNT_NAME/web/ deploy/account.yaml | kubectl apply -f -\n"),
    ]);
    sandbox.commit_all();
    sandbox.write_file("install.sh", "kubectl apply -f deploy\n");
    sandbox.write_file("other.yaml", "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: Other}\n");
    let findings = sandbox.run_check(&["--changed", "deploy"]).list_findings();
    assert_eq!(findings, ["error[invalid-value] deploy/account.yaml:3"]);
}

#[test]
fn updated_session_matches_new_session() {
    let mut repository = RandomRepository::new(SEED + 1);
    let mut session = repository.open_session();
    for _ in 0..CHANGE_COUNT / 2 {
        let change = repository.make_change();
        for (path, content) in &change {
            session.update_file(path, content.clone().map(String::into_bytes)).unwrap();
        }
        assert_eq!(check_to_json(&mut session), check_to_json(&mut repository.open_session()), "after {change:#?}");
    }
}

#[test]
fn cancelled_check_leaves_session_usable() {
    let repository = RandomRepository::new(SEED);
    let (mut session, progress) = (repository.open_session(), Progress::default());
    progress.cancel();
    assert!(session.check(&progress).unwrap_err().is::<Cancelled>());
    assert_eq!(check_to_json(&mut session), check_to_json(&mut repository.open_session()));
}
