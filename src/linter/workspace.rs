//! Loads the inputs of a run: the configuration, the checked files and the base.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};

use super::root::{find_context_directory, find_root, load_config, resolve_target};
use super::selection::{Selection, Targets};
use super::{Options, ReportScope};
use crate::config::Config;
use crate::deploy::BuildGraph;
use crate::diagnostics::{CheckResult, message, text};
use crate::git::{BaseCommit, BaseSpec, Git};
use crate::index::{Catalog, Repository};
use crate::rules::Context;
use crate::vfs::{
    Base, BaseRevision, DirectoryWalk, File, FileChange, FileSet, FileSystem, PrefilterResult, Source, Symlink,
    TraversalPolicy, TreeSpec, VendorCache,
};
use crate::{extract, parallel, path};

pub struct Workspace {
    pub working_directory: PathBuf,
    pub config: Config,
    pub file_set: FileSet,
    pub base: Option<Base>,
    /// The reason why there is no base, or why it may not precede the whole change.
    base_limitation: Option<String>,
    targets: Targets,
    special_files: Vec<(String, &'static str)>,
    unreadable_directories: Vec<(String, String)>,
}

/// The checked files, listed and not yet read.
struct Listing {
    file_system: Arc<dyn FileSystem>,
    config: Config,
    targets: Targets,
    walk: DirectoryWalk,
    vendor: VendorCache,
    /// The symlinks under the path arguments whose targets are checked in their place.
    followed_symlinks: Vec<Symlink>,
}

impl Workspace {
    pub fn open(options: &Options) -> Result<Self> {
        let working_directory =
            dunce::canonicalize(&options.working_directory).context("cannot read the working directory")?;
        let mut locations =
            options.paths.iter().map(|path| resolve_target(&working_directory, path)).collect::<Result<Vec<_>>>()?;
        if locations.is_empty() && options.stdin.is_none() {
            locations.push(working_directory.clone());
        }
        let (root, git) = find_root(&working_directory, &locations);
        let git = git.as_ref();
        let mut target_paths: Vec<_> =
            locations.iter().filter_map(|location| location.strip_prefix(&root).ok()).map(path::from_native).collect();
        target_paths.extend(options.stdin.is_some().then(|| Source::Stdin.name().to_owned()));

        let base_spec = match &options.base {
            BaseSpec::Default if locations.is_empty() => &BaseSpec::None,
            base_spec => base_spec,
        };
        let load_base = || {
            let base_commit = BaseCommit::select(git, base_spec)?;
            let revision = git.zip(base_commit.commit.as_ref()).map(|(git, commit)| BaseRevision::load(git, commit));
            anyhow::Ok((revision.transpose()?, base_commit))
        };
        let list_files =
            || Listing::new(options, options.tree.open(&root, git)?, git, target_paths, root == working_directory);
        let (loaded_base, listing) = match (git, base_spec) {
            (None, _) | (_, BaseSpec::None | BaseSpec::Path(_)) => (load_base(), list_files()),
            _ => parallel::join(load_base, list_files),
        };
        let Listing { file_system, config, targets, mut walk, vendor, followed_symlinks } = listing?;
        let (revision, base_commit) = loaded_base?;

        let special_files = std::mem::take(&mut walk.special_files);
        let unreadable_directories = std::mem::take(&mut walk.unreadable_directories);
        let is_excluded = |file: &str| config.is_excluded(file) && !targets.includes_path(file, &config);
        let prefilter =
            |file: &File, text: &str| match options.scope == ReportScope::All && targets.contains_path(&file.path) {
                true if extract::is_candidate(file, text) => PrefilterResult::Candidate,
                true => PrefilterResult::NoManifests,
                false => PrefilterResult::NotSelected,
            };
        let base_id = revision.as_ref().and_then(BaseRevision::id);
        let mut file_set = FileSet::scan_files(file_system, walk, base_id, is_excluded, prefilter);
        file_set.vendor = vendor;
        if let Some(bytes) = &options.stdin {
            ensure!(!bytes.trim_ascii().is_empty(), "standard input is empty; did the command before the pipe fail?");
            file_set.update(Source::Stdin.name(), Some(File::from_source(Source::Stdin, bytes.clone())));
        }

        let mut base = match &options.base {
            BaseSpec::Path(location) => {
                let location = working_directory.join(location);
                Some(Base::from_path(&location, targets.find_base_mount(&location), &file_set, &config)?)
            }
            _ => revision.map(|revision| Base::from_revision(revision, &file_set, &config)).transpose()?,
        };
        if let Some(base) = &mut base {
            followed_symlinks.iter().for_each(|symlink| base.compare_symlink(symlink, &file_set));
        }
        let is_self_comparison =
            base.as_ref().is_some_and(|base| is_self_comparison(options, git, &base_commit, base, &file_set));
        let self_comparison =
            "no manifest differs from the base, which equals the checked files; pass an earlier --base";
        let base_limitation = base_commit.limitation.or_else(|| is_self_comparison.then(|| self_comparison.to_owned()));
        Ok(Self {
            working_directory,
            config,
            file_set,
            base,
            base_limitation,
            targets,
            special_files,
            unreadable_directories,
        })
    }

    pub fn create_context<'w>(&'w self, file_set: &'w FileSet) -> Context<'w> {
        let repository = Repository { files: file_set, config: &self.config };
        Context { repository, catalog: Catalog::new(repository), build_graph: BuildGraph::new(repository) }
    }

    pub fn select_files(&self, graph: &BuildGraph, options: &Options) -> Selection {
        self.targets.select(self, graph, options.scope)
    }

    /// Selects every file that a check of the whole repository reports on.
    pub fn select_all(&self, graph: &BuildGraph) -> Selection {
        Targets::new(vec![String::new()], false).select(self, graph, ReportScope::All)
    }

    /// Returns true if `path` is within the path arguments.
    pub fn is_target(&self, path: &str) -> bool {
        self.targets.contains_path(path)
    }

    /// Returns true if `file` is within the path arguments, and is not excluded or is deployed nevertheless.
    pub fn is_checked(&self, file: &File, graph: &BuildGraph) -> bool {
        let is_deployed = graph.is_referenced(file) && !self.config.is_explicitly_excluded(&file.path);
        self.is_target(&file.path) && (!file.is_excluded || is_deployed)
    }

    /// Sets the content of the file at `path` in memory, or removes the file for `None`.
    pub fn update_file(&mut self, path: &str, content: Option<Vec<u8>>) -> FileChange {
        if let Some(base) = &mut self.base {
            match content.is_some() || base.file_set.get(path).is_some() {
                true => base.changed.insert(path.to_owned()),
                false => base.changed.remove(path),
            };
        }
        let is_excluded = self.config.is_excluded(path) && !self.targets.includes_path(path, &self.config);
        self.file_set.update(path, content.map(|bytes| File::from_buffer(path, bytes, is_excluded)))
    }

    pub fn base_name(&self) -> Option<String> {
        self.base.as_ref().map(|base| base.name.clone())
    }

    /// Returns the skipped checks and failures from loading the workspace.
    pub fn collect_load_errors(&self) -> CheckResult {
        let mut result = CheckResult::default();
        if let Some(reason) = &self.base_limitation {
            result.skip_file("", message!("{}", text(reason)));
        }
        let is_included = |path: &str| self.targets.includes_path(path, &self.config);
        self.special_files
            .iter()
            .filter(|(path, _)| is_included(path))
            .for_each(|(path, reason)| result.skip_file(path, *reason));
        for path in self.file_set.unfetched_paths().iter().filter(|path| is_included(path)) {
            result.skip_file(path, "not checked out, and not fetched by this partial clone");
        }
        result.failures.extend(
            self.unreadable_directories.iter().filter(|(directory, _)| is_included(&format!("{directory}/"))).cloned(),
        );
        result
    }
}

impl Listing {
    fn new(
        options: &Options,
        file_system: Arc<dyn FileSystem>,
        git: Option<&Git>,
        target_paths: Vec<String>,
        is_working_directory: bool,
    ) -> Result<Self> {
        let config = load_config(options, &*file_system)?;
        let mut targets = Targets::new(target_paths.clone(), options.force_exclude);
        let is_full_check = options.scope == ReportScope::All && targets.contains_path("");
        let vendor = if is_full_check { VendorCache::prefetch(&file_system) } else { VendorCache::default() };
        // A mere common ancestor of the targets, such as `/tmp`, is not searched for context.
        let context_directory = match git {
            Some(_) => Some(""),
            None => is_working_directory.then(|| find_context_directory(&*file_system, &target_paths)).flatten(),
        };
        let policy = |directory: &str| match directory {
            _ if targets.has_target_under(directory) || config.include.has_pattern_under(directory) => {
                TraversalPolicy::Always
            }
            _ if context_directory.is_some_and(|context| path::is_within(context, directory))
                || targets.contains_path(directory)
                || target_paths.iter().any(|target| path::is_within(directory, target)) =>
            {
                TraversalPolicy::Default
            }
            _ => TraversalPolicy::Never,
        };
        let mut walk = DirectoryWalk::from_root(&*file_system, git.filter(|_| options.tree.is_work_tree()), &policy);
        if let Some(git) = git.filter(|_| options.tree == TreeSpec::TrackedFiles) {
            walk.retain_tracked(&git.list_tracked_paths()?);
        }
        let followed_symlinks = follow_symlinks(&mut walk, &mut targets, &*file_system, &config);
        Ok(Self { file_system, config, targets, walk, vendor, followed_symlinks })
    }
}

/// Extends `targets` and `walk` by what the symlinks under `targets` lead to. Returns those symlinks.
fn follow_symlinks(
    walk: &mut DirectoryWalk,
    targets: &mut Targets,
    file_system: &dyn FileSystem,
    config: &Config,
) -> Vec<Symlink> {
    let mut followed = Vec::new();
    loop {
        let should_follow = |symlink: &mut Symlink| {
            let is_redundant = path::is_within(&symlink.target, &symlink.path)
                || (symlink.is_directory && targets.contains_path(&symlink.target));
            targets.includes_path(&symlink.path, config)
                && !is_redundant
                && !config.is_explicitly_excluded(&symlink.target)
        };
        let symlinks: Vec<_> = walk.symlinks.extract_if(.., should_follow).collect();
        if symlinks.is_empty() {
            return followed;
        }
        for symlink in &symlinks {
            targets.add_symlink_target(&symlink.target);
            walk.add_symlink_target(file_system, symlink);
        }
        followed.extend(symlinks);
    }
}

/// Returns true if only changed files are reported on, and `base` is the checked version itself.
fn is_self_comparison(
    options: &Options,
    git: Option<&Git>,
    base_commit: &BaseCommit,
    base: &Base,
    file_set: &FileSet,
) -> bool {
    // A file that the job wrote, such as a report, is not a change.
    let is_output = |path: &String| {
        base.file_set.get(path).is_none() && file_set.get(path).is_some_and(|file| !file.mentions_any_kind())
    };
    let has_same_tree = |name| base.is_external || git.is_some_and(|git| base_commit.has_same_tree(git, name));
    options.scope == ReportScope::Changed
        && base.changed.iter().all(is_output)
        && match &options.tree {
            TreeSpec::WorkTree | TreeSpec::TrackedFiles => has_same_tree("HEAD"),
            TreeSpec::Revision(name) => has_same_tree(name),
            // A commit on the default branch need not change a manifest.
            TreeSpec::Index => false,
        }
}
