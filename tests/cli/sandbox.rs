//! A temporary directory in which to run kubevet and git, isolated from the machine's git and CI settings.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// The prefixes of the variables of git, pre-commit, kubevet and the CI servers.
const CLEARED_VARIABLE_PREFIXES: &[&str] = &[
    "GIT",
    "PRE_COMMIT",
    "KUBEVET_",
    "CI",
    "PROW_",
    "PULL_",
    "JOB_",
    "TF_BUILD",
    "BUILD_",
    "SYSTEM_",
    "JENKINS_",
    "CHANGE_",
    "BRANCH_",
    "ghprb",
    "BITBUCKET_",
    "CODEBUILD_",
    "TEAMCITY_",
    "bamboo_",
];

pub struct Sandbox {
    directory: TempDir,
}

impl Sandbox {
    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let sandbox = Self { directory: TempDir::new().unwrap() };
        files.iter().for_each(|(path, text)| sandbox.write_file(path, text));
        sandbox
    }

    pub fn resolve_path(&self, relative_path: &str) -> PathBuf {
        self.directory.path().join(relative_path)
    }

    pub fn write_file(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.resolve_path(path).parent().unwrap()).unwrap();
        fs::write(self.resolve_path(path), content).unwrap();
    }

    pub fn build_command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        for (name, _) in std::env::vars() {
            if CLEARED_VARIABLE_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        command.env("GIT_CONFIG_GLOBAL", self.resolve_path(".git/absent")).env("GIT_CONFIG_NOSYSTEM", "1");
        command.current_dir(self.directory.path());
        command
    }

    pub fn run_git(&self, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        let output = self.build_command("git").args(identity).args(arguments).output().unwrap();
        assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// Commits every file, initializing a repository first if there is none.
    pub fn commit_all(&self) {
        if !self.resolve_path(".git").exists() {
            self.run_git(&["init", "--quiet", "--template=", "--initial-branch=main"]);
        }
        self.run_git(&["add", "--all"]);
        self.run_git(&["commit", "--quiet", "--allow-empty", "--message=change"]);
    }

    pub fn build_kubevet_command(&self, arguments: &[&str]) -> Command {
        let mut command = self.build_command(env!("CARGO_BIN_EXE_kubevet"));
        command.args(arguments);
        command
    }

    /// Runs `kubevet check --format json` with `flags`.
    pub fn run_check(&self, flags: &[&str]) -> RunResult {
        RunResult::from_command(self.build_kubevet_command(&["check", "--format", "json"]).args(flags))
    }
}

pub struct RunResult {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl RunResult {
    pub fn from_command(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().unwrap();
        Self {
            status: status.code().unwrap(),
            stdout: String::from_utf8(stdout).unwrap(),
            stderr: String::from_utf8(stderr).unwrap(),
        }
    }

    pub fn parse_json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("no report; exit {}: {}", self.status, self.stderr))
    }

    /// Returns each finding in the form `error[yaml-tab] app.yaml:7`.
    pub fn list_findings(&self) -> Vec<String> {
        let format_finding = |finding: &Value| {
            let [severity, rule, path] = ["severity", "rule", "path"].map(|key| finding[key].as_str().unwrap());
            format!("{severity}[{rule}] {path}:{}", finding["line"])
        };
        self.parse_json()["findings"].as_array().unwrap().iter().map(format_finding).collect()
    }

    /// Returns the `reason` of each `unchecked` entry in the report.
    pub fn list_unchecked_reasons(&self) -> Vec<String> {
        self.parse_json()["unchecked"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["reason"].as_str().unwrap().to_owned())
            .collect()
    }
}

/// Returns whether kustomize and helm are installed. If not, reports on stderr that `test_name` is skipped.
pub fn has_renderers(test_name: &str) -> bool {
    let is_installed = ["kustomize", "helm"].iter().all(|program| Command::new(program).arg("--help").output().is_ok());
    if !is_installed {
        assert!(std::env::var_os("KUBEVET_TESTS_SKIP_NOTHING").is_none(), "{test_name} needs kustomize and helm");
        // Write to stderr directly, because the test harness captures `eprintln!` output of passing tests.
        std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("skipped: {test_name} needs kustomize and helm\n").as_bytes(),
        )
        .unwrap();
    }
    is_installed
}
