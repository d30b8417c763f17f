//! The options of a run.

use std::path::PathBuf;

use crate::api::KubernetesVersion;
use crate::git::BaseSpec;
use crate::vfs::TreeSpec;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The directory that relative paths are resolved against.
    pub working_directory: PathBuf,
    /// The paths to report on. Defaults to `working_directory` if empty and `stdin` is `None`.
    pub paths: Vec<PathBuf>,
    /// Manifests from standard input.
    pub stdin: Option<Vec<u8>>,
    pub base: BaseSpec,
    pub scope: ReportScope,
    pub only_new: bool,
    /// Determine which skipped checks the base does not have.
    pub marks_new_unchecked: bool,
    /// Overrides `kubernetes-version` in the configuration.
    pub kubernetes_version: Option<KubernetesVersion>,
    pub config: Option<PathBuf>,
    /// Apply exclusions even to paths that are listed in `paths`.
    pub force_exclude: bool,
    /// The version of the files to check.
    pub tree: TreeSpec,
    /// Apply fixes in memory first, and report the remaining findings. No file is written.
    pub fix_mode: Option<FixMode>,
    /// Keep each file's result between checks, for a session that checks more than once.
    pub is_incremental: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixMode {
    Apply,
    Diff,
}

/// Selects which files under the target paths are reported on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ReportScope {
    #[default]
    All,
    /// Only the files that differ from the base.
    Changed,
}
