//! Selects the files that a run reports on. Target paths limit the report, not the files that are read for context.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::ReportScope;
use super::workspace::Workspace;
use crate::config::{self, Config};
use crate::deploy::BuildGraph;
use crate::diagnostics::{CheckResult, RoleAssignment};
use crate::vfs::{File, FileSet};
use crate::{parallel, path};

pub const NO_OBJECT_REASON: &str = "no Kubernetes object was found; each needs `apiVersion`, `kind` and `metadata`";

/// The path arguments, relative to the repository root.
pub struct Targets {
    paths: BTreeSet<String>,
    /// What the symlinks under `paths` lead to.
    symlink_targets: BTreeSet<String>,
    force_exclude: bool,
}

/// The paths to report on, deleted ones included.
#[derive(Clone, Default)]
pub struct Selection {
    /// Sorted.
    pub paths: Vec<String>,
    /// Files in superseded version directories, which are checked only if changed or named.
    pub superseded_paths: Vec<String>,
    /// Test files, which are checked only if they are deployed, included or named.
    pub fixture_paths: Vec<String>,
    /// Files that were passed as arguments, and are checked regardless of their content.
    pub named_files: BTreeSet<String>,
    /// The selection is the whole repository, so no other file can be affected.
    pub is_full_check: bool,
}

enum Category {
    Checked,
    Superseded,
    Fixture,
}

impl Targets {
    pub fn new(paths: Vec<String>, force_exclude: bool) -> Self {
        Self { paths: paths.into_iter().collect(), symlink_targets: BTreeSet::new(), force_exclude }
    }

    pub fn add_symlink_target(&mut self, path: &str) {
        self.symlink_targets.insert(path.to_owned());
    }

    /// Returns the nearest target that is `file` or one of its ancestors.
    fn find_nearest_target<'f>(&self, file: &'f str) -> Option<&'f str> {
        if self.paths.len() == 1 && self.symlink_targets.is_empty() {
            return self
                .paths
                .first()
                .filter(|target| path::is_within(target, file))
                .map(|target| &file[..target.len()]);
        }
        std::iter::once(file)
            .chain(path::ancestors(file))
            .find(|path| self.paths.contains(*path) || self.symlink_targets.contains(*path))
    }

    pub fn contains_path(&self, file: &str) -> bool {
        self.find_nearest_target(file).is_some()
    }

    /// Returns true if `file` is under a target, and no exclusion below that target applies.
    pub fn includes_path(&self, file: &str, config: &Config) -> bool {
        self.find_nearest_target(file)
            .is_some_and(|target| !config.is_excluded_below(if self.force_exclude { "" } else { target }, file))
    }

    /// Returns true if a target is `directory` or is under it.
    pub fn has_target_under(&self, directory: &str) -> bool {
        !self.force_exclude && self.paths.iter().any(|target| path::is_within(directory, target))
    }

    /// Returns the path that `--base-path` corresponds to: the only target, unless `base` contains that path, or `""`.
    pub fn find_base_mount(&self, base: &Path) -> &str {
        self.paths
            .first()
            .filter(|target| self.paths.len() == 1 && !base.join(target).exists())
            .map_or("", String::as_str)
    }

    pub fn select(&self, workspace: &Workspace, graph: &BuildGraph, scope: ReportScope) -> Selection {
        let Workspace { file_set, config, base, .. } = workspace;
        let changed = base.as_ref().filter(|_| scope == ReportScope::Changed).map(|base| {
            // Include excluded files and files of other types if a build or the configuration reads them.
            let inputs = graph
                .iter_builds()
                .flat_map(|build| build.inputs())
                .chain(file_set.files().iter().filter(|file| config.is_under_crds(&file.path)))
                .filter(|file| file.language.is_none() || file.is_excluded);
            base.changed
                .iter()
                .chain(inputs.filter(|file| base.is_changed(file)).map(|file| &file.path))
                .collect::<BTreeSet<_>>()
        });
        let is_full_check = changed.is_none() && self.paths.contains("");
        let candidates: Vec<&String> = changed.map_or_else(|| list_all_paths(file_set, graph), Vec::from_iter);
        if !is_full_check
            && self.contains_path(config::FILE_NAME)
            && candidates.iter().any(|file| *file == config::FILE_NAME)
        {
            // Every finding depends on the configuration.
            return Self::new(vec![String::new()], false).select(workspace, graph, ReportScope::All);
        }
        let is_deployed =
            |file: &str| self.contains_path(file) && !config.is_explicitly_excluded(file) && graph.is_used(file);
        let is_requested = |file: &str| {
            let is_in_superseded_target = self
                .find_nearest_target(file)
                .is_some_and(|target| file_set.is_superseded_version(&format!("{target}/")));
            is_in_superseded_target
                || base.as_ref().is_some_and(|base| base.changed.contains(file))
                || is_deployed(file)
        };
        let is_crd_source = |file: &str| config.is_under_crds(file) && self.contains_path(file);
        let is_included = |file: &str| self.includes_path(file, config) || is_deployed(file) || is_crd_source(file);
        let is_fixture = |file: &str| {
            self.contains_path(file)
                && config::find_fixture_root(file, 0).is_some()
                && !config.is_explicitly_excluded(file)
                && file_set.get(file).is_some_and(|file| file.language.is_some())
        };
        let categorized = parallel::map_if_large(&candidates, |&file| {
            let category = match is_included(file) {
                true if file_set.is_superseded_version(file) && !is_requested(file) => Category::Superseded,
                true => Category::Checked,
                false if is_fixture(file) => Category::Fixture,
                false => return None,
            };
            Some((file.clone(), category))
        });
        let (mut paths, mut superseded_paths, mut fixture_paths) = (Vec::new(), Vec::new(), Vec::new());
        for (file, category) in categorized.into_iter().flatten() {
            match category {
                Category::Checked => paths.push(file),
                Category::Superseded => superseded_paths.push(file),
                Category::Fixture => fixture_paths.push(file),
            }
        }
        let named_files =
            self.paths.iter().filter(|named_files| file_set.get(named_files).is_some()).cloned().collect();
        Selection { paths, superseded_paths, fixture_paths, named_files, is_full_check }
    }
}

/// Returns the sorted paths of the listed files, and of the third-party files that a build uses.
fn list_all_paths<'f>(file_set: &'f FileSet, graph: &'f BuildGraph) -> Vec<&'f String> {
    let mut paths: Vec<_> = file_set.files().iter().chain(graph.unlisted_files()).map(|file| &file.path).collect();
    if !graph.unlisted_files().is_empty() {
        paths.sort();
        paths.dedup();
    }
    paths
}

impl Selection {
    /// Counts the named files as unchecked if `result` is empty. Beside a manifest, one may come from a shell glob.
    pub fn skip_named_files_without_result(&self, result: &mut CheckResult, graph: &BuildGraph, files: &FileSet) {
        if result.file_count + result.object_count == 0
            && result.findings.is_empty()
            && result.skipped_checks.is_empty()
            && result.failures.is_empty()
        {
            let named_files =
                self.named_files.iter().filter(|path| self.contains(path)).filter_map(|path| files.get(path));
            named_files
                .filter(|file| !graph.is_referenced(file))
                .for_each(|file| result.skip_file(&file.path, NO_OBJECT_REASON));
        }
    }

    /// Returns the files that are not checked, as skipped checks and as roles.
    pub fn describe_omitted_files(&self, file_set: &FileSet) -> CheckResult {
        let mut result = CheckResult { fixture_count: self.fixture_paths.len(), ..CheckResult::default() };
        for path in
            self.superseded_paths.iter().filter(|path| file_set.get(path).is_some_and(|file| file.mentions_any_kind()))
        {
            result.skip_file(path, "superseded: a sibling directory has a higher version");
        }
        let mut roots: Vec<_> =
            self.fixture_paths.iter().filter_map(|path| config::find_fixture_root(path, 0)).collect();
        roots.dedup();
        let evidence = "its name is that of a test, and nothing deploys it";
        result.roles.extend(roots.into_iter().map(|root| RoleAssignment {
            path: root.to_owned(),
            role: "fixture",
            evidence,
        }));
        result
    }

    pub fn contains(&self, file: &str) -> bool {
        self.paths.binary_search_by(|path| path.as_str().cmp(file)).is_ok()
    }

    /// Returns this selection extended with the paths of `extra_files`.
    pub fn with_files<'f>(&self, extra_files: impl IntoIterator<Item = &'f Arc<File>>) -> Cow<'_, Self> {
        let (mut selection, mut extra_files) = (Cow::Borrowed(self), extra_files.into_iter().peekable());
        if extra_files.peek().is_some() {
            let paths = &mut selection.to_mut().paths;
            paths.extend(extra_files.map(|file| file.path.clone()));
            paths.sort();
        }
        selection
    }
}
