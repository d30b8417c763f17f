//! Runs `git`, using only commands that run no filter or hook and open no connection.

mod base;
mod ci;
mod history;
mod object;
mod tree;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, bail};

pub use base::{BaseCommit, BaseSpec};
pub use object::{Blob, ObjectId};
pub use tree::{EntryType, TreeEntry};

use crate::{parallel, path, program};

/// The variables with which git tells a hook which repository it runs for.
const REPOSITORY_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Git {
    root: Arc<Path>,
    is_submodule: bool,
}

impl Git {
    /// Returns the repository or worktree that contains `directory`.
    pub fn discover(directory: &Path) -> Option<Self> {
        let root = directory.ancestors().find(|root| root.join(".git").exists())?;
        Some(Self { root: root.into(), is_submodule: false })
    }

    /// Returns the submodule at `path`, if it is checked out.
    pub fn open_submodule(&self, path: &str) -> Option<Self> {
        let root = self.root.join(path::to_native(path));
        root.join(".git").exists().then(|| Self { root: root.into(), is_submodule: true })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns false if the work tree is certainly not a sparse checkout. Starts no process.
    pub fn may_be_sparse(&self) -> bool {
        self.find_git_directory().join("info/sparse-checkout").exists()
    }

    /// Runs git, and returns its output with the encoding of [`path::from_bytes`].
    pub fn run(&self, arguments: &[&str]) -> Result<String> {
        let output = self.build_command(arguments)?.output().context("cannot run `git`")?;
        if !output.status.success() {
            bail!("`git {}` failed: {}", arguments[0], String::from_utf8_lossy(&output.stderr).trim());
        }
        Ok(path::from_bytes(output.stdout))
    }

    fn run_with_input<T>(
        &self,
        arguments: &[&str],
        input: &[u8],
        read_output: impl FnOnce(&mut dyn BufRead) -> Result<T>,
    ) -> Result<T> {
        let mut command = self.build_command(arguments)?;
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).context("`git` has no pipes")?;
        let (_, result) = parallel::join(
            move || stdin.write_all(input),
            move || read_output(&mut BufReader::with_capacity(1 << 16, stdout)),
        );
        child.wait()?;
        result
    }

    fn build_command(&self, arguments: &[&str]) -> Result<Command> {
        static PROGRAM: LazyLock<Option<PathBuf>> = LazyLock::new(|| program::find_executable("git"));
        tracing::debug!(command = arguments[0], "running git");
        let mut command = Command::new(PROGRAM.as_ref().context("cannot run `git`: not found in PATH")?);
        command.arg("-C").arg(&*self.root).args(["-c", "core.fsmonitor=false"]).args(arguments);
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none").stdin(Stdio::null());
        if self.is_submodule {
            REPOSITORY_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
        }
        Ok(command)
    }

    /// Returns `.git`, or the directory that a `.git` file names.
    fn find_git_directory(&self) -> PathBuf {
        let link = fs::read(self.root.join(".git")).map(path::from_bytes).unwrap_or_default();
        self.root.join(path::to_native(link.strip_prefix("gitdir: ").map_or(".git", str::trim_end)))
    }
}
