//! The life cycle of kustomize and helm processes, with shell scripts as mock renderers.

#![cfg(unix)]

use std::fs;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::{RunResult, Sandbox, has_renderers};

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
const PRINT_OBJECT: &str = "echo '{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}'";
const ARGUMENTS: [&str; 3] = ["check", "--format=json", "--no-base"];

/// A repository with one kustomize build, and a separate directory for mock renderers and staging directories.
struct Fixture {
    repository: Sandbox,
    tools: Sandbox,
}

impl Fixture {
    fn new() -> Self {
        let files = [("app/kustomization.yaml", "namespace: shop\nresources: [a.yaml]\n"), ("app/a.yaml", CONFIG_MAP)];
        let fixture = Self { repository: Sandbox::with_files(&files), tools: Sandbox::with_files(&[]) };
        fs::create_dir(fixture.tools.resolve_path("tmp")).unwrap();
        fixture
    }

    fn with_chart(self) -> Self {
        self.repository.write_file("chart/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\n");
        self.repository.write_file("chart/templates/a.yaml", CONFIG_MAP);
        self
    }

    /// Installs the script `body` as the executable `name`. `$TOOLS` is its directory.
    fn install_mock(&self, name: &str, body: &str) {
        let directory = self.tools.resolve_path("");
        self.tools.write_file("script", format!("#!/bin/sh\nTOOLS='{}'\n{body}\n", directory.display()));
        // A file that this process wrote may still be open in a concurrent fork, and then cannot be executed.
        assert!(self.tools.build_command("install").args(["-m", "755", "script", name]).status().unwrap().success());
    }

    fn configure_command(&self, mut command: Command) -> Command {
        command.env("PATH", self.tools.resolve_path("")).env("TMPDIR", self.tools.resolve_path("tmp"));
        command
    }

    fn build_command(&self) -> Command {
        self.configure_command(self.repository.build_kubevet_command(&ARGUMENTS))
    }

    fn run_check(&self) -> RunResult {
        RunResult::from_command(&mut self.build_command())
    }

    fn read_tool_file(&self, name: &str) -> String {
        fs::read_to_string(self.tools.resolve_path(name)).unwrap()
    }

    fn list_staging_modes(&self) -> Vec<u32> {
        let entries = fs::read_dir(self.tools.resolve_path("tmp")).unwrap();
        entries.map(|entry| entry.unwrap().metadata().unwrap().permissions().mode() & 0o777).collect()
    }

    /// Spawns `command`, and blocks until its kustomize runs `body`. The returned pipe reaches its end when that
    /// script and all its children have exited.
    fn spawn_until_build_starts(&self, mut command: Command, body: &str) -> (Child, fs::File) {
        assert!(self.tools.build_command("mkfifo").args(["alive", "resume"]).status().unwrap().success());
        self.install_mock("kustomize", &format!("exec 3>\"$TOOLS/alive\"\n{body}"));
        let child = command.stdout(Stdio::null()).spawn().unwrap();
        (child, fs::File::open(self.tools.resolve_path("alive")).unwrap())
    }
}

#[test]
fn signal_removes_private_staging_directory_and_kills_process_group() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        // A child inherits an ignored signal, but not a handler. This makes the signal fatal wherever the tests run.
        signal_hook::flag::register_conditional_default(signal.as_raw(), Arc::new(AtomicBool::new(true))).unwrap();
        let fixture = Fixture::new();
        let body = "(/bin/sleep 60; echo survived >&3) & wait";
        let (mut child, mut pipe) = fixture.spawn_until_build_starts(fixture.build_command(), body);
        assert_eq!(fixture.list_staging_modes(), [0o700]);

        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_eq!(fixture.list_staging_modes(), [0; 0]);
        assert_eq!(pipe.read(&mut [0]).unwrap(), 0, "a child process survived {signal:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ignored_signal_stays_ignored() {
    let fixture = Fixture::new();
    let mut command = fixture.configure_command(fixture.repository.build_command("/bin/sh"));
    command.args(["-c", "trap '' HUP; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_kubevet")]).args(ARGUMENTS);
    let body = format!("exec 4<>\"$TOOLS/resume\"; echo >&3; read -r line <&4; {PRINT_OBJECT}");
    let (mut child, mut pipe) = fixture.spawn_until_build_starts(command, &body);
    pipe.read_exact(&mut [0]).unwrap();
    kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    fixture.tools.write_file("resume", "\n");
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn successful_build_runs_one_process_and_leaves_nothing() {
    let fixture = Fixture::new();
    let background_job = "(/bin/sleep 60; echo survived >>\"$TOOLS/calls\") &";
    fixture.install_mock("kustomize", &format!("echo \"$1\" >>\"$TOOLS/calls\"; {background_job} {PRINT_OBJECT}"));
    assert_eq!(fixture.run_check().list_unchecked_reasons(), [""; 0]);
    assert_eq!(fixture.read_tool_file("calls"), "build\n");
    assert_eq!(fixture.list_staging_modes(), [0; 0]);
}

#[test]
fn failing_shim_is_unchecked_for_any_exit_status() {
    for status in [0, 1, 2, 126, 127] {
        let fixture = Fixture::new().with_chart();
        for name in ["kustomize", "helm"] {
            fixture.install_mock(name, &format!("echo 'no version is set' >&2; exit {status}"));
        }
        let run = fixture.run_check();
        assert_eq!((run.status, run.list_findings()), (0, vec![]));
        let reasons = run.list_unchecked_reasons();
        for variable in ["KUBEVET_KUSTOMIZE", "KUBEVET_HELM"] {
            let fragments = ["cannot start", "no version is set", variable];
            let is_expected = |reason: &String| fragments.iter().all(|fragment| reason.contains(fragment));
            assert!(reasons.iter().any(is_expected), "exit {status}: {reasons:?}");
        }
    }
}

#[test]
fn chart_without_output_is_not_a_start_failure() {
    if has_renderers("chart_without_output_is_not_a_start_failure") {
        let fixture = Fixture::new().with_chart();
        fixture
            .repository
            .write_file("chart/templates/a.yaml", format!("{{{{ if .Values.on }}}}\n{CONFIG_MAP}{{{{ end }}}}"));
        assert_eq!(fixture.repository.run_check(&["--no-base"]).list_unchecked_reasons(), [""; 0]);
    }
}

#[test]
fn environment_variables_select_executables() {
    let fixture = Fixture::new().with_chart();
    for name in ["kustomize", "helm", "kubectl-1.34", "helm4"] {
        fixture.install_mock(name, &format!("echo {name} \"$1\" >>\"$TOOLS/calls\"; {PRINT_OBJECT}"));
    }
    let mut command = fixture.build_command();
    command.env("KUBEVET_KUSTOMIZE", fixture.tools.resolve_path("kubectl-1.34")).env("KUBEVET_HELM", "helm4");
    assert_eq!(RunResult::from_command(&mut command).list_unchecked_reasons(), [""; 0]);
    let calls = fixture.read_tool_file("calls");
    let mut calls: Vec<_> = calls.lines().collect();
    calls.sort_unstable();
    assert_eq!(calls, ["helm4 template", "kubectl-1.34 kustomize"]);

    let reasons = RunResult::from_command(command.env("KUBEVET_HELM", "absent")).list_unchecked_reasons();
    assert!(matches!(&reasons[..], [reason] if reason.contains("`KUBEVET_HELM` is set to `absent`")), "{reasons:?}");
}

#[test]
fn relative_path_entry_is_not_searched() {
    let fixture = Fixture::new();
    fixture.install_mock("kustomize", PRINT_OBJECT);
    fs::rename(fixture.tools.resolve_path("kustomize"), fixture.repository.resolve_path("kustomize")).unwrap();
    let reasons = RunResult::from_command(fixture.build_command().env("PATH", ".::app/..")).list_unchecked_reasons();
    assert!(matches!(&reasons[..], [reason] if reason.contains("neither kustomize nor kubectl")), "{reasons:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn build_is_limited_by_cpu_time() {
    let fixture = Fixture::new();
    // The script renders the probe. For the build, it records its limit and ends as the kernel would end it.
    let body = format!(
        "if [ \"$3\" = . ]; then {PRINT_OBJECT}; exit; fi
        for _ in $(/usr/bin/seq 600); do [ \"$(ulimit -t)\" = unlimited ] || break; /bin/sleep 0.1; done
        ulimit -t >\"$TOOLS/limit\"; kill -KILL $$"
    );
    fixture.install_mock("kustomize", &body);
    let reasons = fixture.run_check().list_unchecked_reasons();
    assert_eq!(fixture.read_tool_file("limit"), "30\n");
    assert!(matches!(&reasons[..], [reason] if reason.contains("30 seconds of CPU time")), "{reasons:?}");
}
