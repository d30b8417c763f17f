//! Locates kustomize and helm, and distinguishes a rejected build from an executable that does not work.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, OnceLock};

use super::process::{ProcessOutput, run_isolated};
use super::staging::StagingDirectory;
use crate::deploy::RenderError;
use crate::diagnostics::{Message, code, message, text};
use crate::{limits, program};

const MAX_STDERR_EXCERPT_LENGTH: usize = 200;

pub static KUSTOMIZE: LazyLock<Result<Renderer, RenderError>> = LazyLock::new(|| {
    let variable = "KUBEVET_KUSTOMIZE";
    let executable = locate_executable(variable, &["kustomize", "kubectl"])?
        .ok_or_else(|| RenderError::Unchecked("neither kustomize nor kubectl is installed".into()))?;
    let is_kubectl = executable.file_stem().is_some_and(|stem| stem.to_string_lossy().starts_with("kubectl"));
    Ok(Renderer {
        requirement: "kustomize 4.5",
        variable,
        executable,
        base_arguments: [if is_kubectl { "kustomize" } else { "build" }, "--load-restrictor=LoadRestrictionsNone"],
        probe_files: &[("kustomization.yaml", "buildMetadata: [originAnnotations]\nconfigMapGenerator: [{name: a}]")],
        probe_failure: OnceLock::new(),
    })
});

pub static HELM: LazyLock<Result<Renderer, RenderError>> = LazyLock::new(|| {
    let variable = "KUBEVET_HELM";
    let executable = locate_executable(variable, &["helm"])?
        .ok_or_else(|| RenderError::Unchecked("helm is not installed".into()))?;
    Ok(Renderer {
        requirement: "helm 3.16",
        variable,
        executable,
        // A `$ref` in a values schema makes helm fetch URLs and read files.
        base_arguments: ["template", "--skip-schema-validation"],
        probe_files: &[
            ("Chart.yaml", "apiVersion: v2\nname: probe\nversion: 1.0.0"),
            ("templates/a.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}"),
        ],
        probe_failure: OnceLock::new(),
    })
});

pub struct Renderer {
    /// The program and its minimum version.
    requirement: &'static str,
    /// The environment variable that overrides `executable`.
    variable: &'static str,
    executable: PathBuf,
    base_arguments: [&'static str; 2],
    /// The paths and contents of a minimal build that a working executable renders.
    probe_files: &'static [(&'static str, &'static str)],
    /// Why the minimal build fails, if it does. It is run at most once, after a build that rendered no object.
    probe_failure: OnceLock<Option<Message>>,
}

/// Returns the executable that `variable` names, or else the first of `default_names` on `PATH`.
fn locate_executable(variable: &'static str, default_names: &[&str]) -> Result<Option<PathBuf>, RenderError> {
    let Some(value) = env::var_os(variable).filter(|value| !value.is_empty()) else {
        return Ok(default_names.iter().find_map(|name| program::find_executable(name)));
    };
    let path = Path::new(&value);
    let executable = match value.to_str().filter(|_| path.file_name() == Some(&value)) {
        Some(name) => program::find_executable(name),
        None => std::path::absolute(path).ok().filter(|path| path.is_file()),
    };
    executable.map(Some).ok_or_else(|| {
        RenderError::Unchecked(message!("{} is set to {}, which was not found", code(variable), code(path.display())))
    })
}

impl Renderer {
    /// Runs a build in `staging`. Returns its stdout, or the stderr of a rejected build, which may quote Secrets.
    pub fn render(
        &self,
        staging: &StagingDirectory,
        arguments: &[&str],
    ) -> Result<Result<String, String>, RenderError> {
        if let Some(Some(failure)) = self.probe_failure.get() {
            return Err(RenderError::Unchecked(failure.clone()));
        }
        let output = self.run_process(staging, arguments).map_err(RenderError::Unchecked)?;
        let name = text(self.executable.file_name().unwrap_or_default().display());
        let reason = match output.status {
            None => message!("{} exceeded the limit of {}", name, limits::RENDER_WALL_TIME.description),
            _ if output.stdout.len() > limits::RENDER_OUTPUT.max => {
                message!("{} exceeded the limit of {}", name, limits::RENDER_OUTPUT.description)
            }
            _ if has_rendered_object(&output) => return Ok(Ok(output.stdout)),
            Some(status) => match self.probe_failure.get_or_init(|| self.run_probe().err()) {
                Some(failure) => failure.clone(),
                None if status.success() => return Ok(Ok(output.stdout)),
                None if status.code() == Some(1) => return Ok(Err(output.stderr)),
                None if output.was_killed() => {
                    message!("{} was killed, or exceeded the limit of {}", name, limits::RENDER_CPU_TIME.description)
                }
                None => message!("{} crashed, or exceeded the limit of {}", name, limits::RENDER_MEMORY.description),
            },
        };
        Err(RenderError::Unchecked(reason))
    }

    /// Returns the stdout of a run in `staging`, whatever its exit status is.
    pub fn read_stdout(&self, staging: &StagingDirectory, arguments: &[&str]) -> Option<String> {
        self.run_process(staging, arguments).ok().map(|output| output.stdout)
    }

    fn run_process(&self, staging: &StagingDirectory, arguments: &[&str]) -> Result<ProcessOutput, Message> {
        let mut command = Command::new(&self.executable);
        command.args(self.base_arguments).args(arguments).current_dir(staging.path());
        run_isolated(&mut command).map_err(|error| self.describe_start_failure(&error.to_string()))
    }

    /// Renders `probe_files`. They contain nothing from the repository, so the error may quote stderr.
    fn run_probe(&self) -> Result<(), Message> {
        let _span = tracing::debug_span!("probe").entered();
        let staged = StagingDirectory::new().and_then(|staging| {
            self.probe_files.iter().try_for_each(|(path, content)| staging.write_file(path, content)).map(|()| staging)
        });
        let output = self.run_process(&staged.map_err(|_| "cannot write to the staging directory")?, &["."])?;
        if has_rendered_object(&output) {
            return Ok(());
        }
        let status = output.status.map_or_else(|| "timeout".to_owned(), |status| status.to_string());
        let first_line = output.stderr.lines().find(|line| !line.trim().is_empty()).unwrap_or("no error output");
        let excerpt = &first_line[..first_line.floor_char_boundary(MAX_STDERR_EXCERPT_LENGTH)];
        Err(self.describe_start_failure(&format!("{status}; {excerpt}")))
    }

    fn describe_start_failure(&self, cause: &str) -> Message {
        message!(
            "cannot start {} in an empty environment ({}); set {} to an executable of {} or later that is not a shim",
            code(self.executable.display()),
            text(cause),
            code(self.variable),
            self.requirement
        )
    }
}

fn has_rendered_object(output: &ProcessOutput) -> bool {
    output.status.is_some_and(|status| status.success()) && output.stdout.contains("kind")
}
