//! All files of one version of a repository: the work tree, the index or a revision.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::file_system::WorkTree;
use super::inputs::{Input, record};
use super::query::QueryCache;
use super::scan::UnlistedPaths;
use super::{
    ChangeSet, DirectoryWalk, File, FileChange, FileSystem, KindSummary, Language, PrefilterResult, Source,
    TraversalPolicy, VendorCache,
};
use crate::config::Config;
use crate::git::EntryType;
use crate::path;

pub struct FileSet {
    pub(super) file_system: Arc<dyn FileSystem>,
    /// For a base, the checked version. It supplies the paths that the configuration names and the base lacks.
    pub(super) config_fallback: Option<Arc<dyn FileSystem>>,
    /// Sorted by path.
    pub(super) files: Vec<Arc<File>>,
    pub(super) unlisted: UnlistedPaths,
    /// The paths at which [`Self::update`] overrides `file_system`.
    pub(super) updated_paths: BTreeSet<String>,
    pub vendor: VendorCache,
    kind_summary: OnceLock<KindSummary>,
    pub(super) version_directories: OnceLock<BTreeMap<String, Vec<String>>>,
    pub(super) queries: QueryCache,
}

impl Default for FileSet {
    fn default() -> Self {
        Self::new(PathBuf::new(), Vec::new(), Vec::new())
    }
}

impl FileSet {
    pub fn new(root: PathBuf, files: Vec<Arc<File>>, lazy_directories: Vec<String>) -> Self {
        let unlisted = UnlistedPaths { lazy_directories, ..UnlistedPaths::default() };
        Self::from_parts(Arc::new(WorkTree::new(&root)), files, unlisted)
    }

    pub(super) fn from_parts(
        file_system: Arc<dyn FileSystem>,
        mut files: Vec<Arc<File>>,
        unlisted: UnlistedPaths,
    ) -> Self {
        files.sort_by(|left, right| left.path.cmp(&right.path));
        files.dedup_by(|left, right| left.path == right.path);
        Self {
            file_system,
            config_fallback: None,
            files,
            unlisted,
            updated_paths: BTreeSet::new(),
            vendor: VendorCache::default(),
            kind_summary: OnceLock::new(),
            version_directories: OnceLock::new(),
            queries: QueryCache::default(),
        }
    }

    /// Scans every file under `root`, with the default exclusions. Used for `--base-path` and in tests.
    pub fn from_directory(root: &Path, config: &Config) -> Self {
        let file_system = Arc::new(WorkTree::new(root));
        let walk = DirectoryWalk::from_root(&*file_system, None, &|_| TraversalPolicy::Default);
        Self::scan_files(file_system, walk, None, |path| config.is_excluded(path), |_, _| PrefilterResult::NotSelected)
    }

    /// Adds or replaces the file at `path`, or removes it if `new` is `None`, and drops the queries that read it.
    pub fn update(&mut self, path: &str, new: Option<File>) -> FileChange {
        let range = match self.files.binary_search_by(|existing| existing.path.as_str().cmp(path)) {
            Ok(index) => index..index + 1,
            Err(index) => index..index,
        };
        let source = self.files[range.clone()].first().map(|old| old.source);
        let new = new.map(|file| Arc::new(File { source: source.unwrap_or(file.source), ..file }));
        let old = self.files.splice(range, new.clone()).next();
        let change = FileChange { path: path.to_owned(), old, new };
        // A removed file that existed only in memory overrides nothing.
        if change.new.is_some() || self.file_system.get_entry_type(path).is_some() {
            self.updated_paths.insert(path.to_owned());
        } else {
            self.updated_paths.remove(path);
        }
        self.kind_summary.take();
        self.version_directories.take();
        self.queries.invalidate(&ChangeSet::new(std::slice::from_ref(&change)));
        change
    }

    pub fn root(&self) -> &Path {
        self.file_system.root()
    }

    /// Returns where the file at `path` comes from.
    pub fn get_source(&self, path: &str) -> Source {
        self.get(path).map_or(Source::Repository, |file| file.source)
    }

    /// Returns all files. The caller then depends on every file, so prefer a narrower accessor.
    pub fn files(&self) -> &[Arc<File>] {
        self.files_under("")
    }

    /// Yields the files in `language` that are not excluded.
    pub fn files_in_language(&self, language: Language) -> impl Iterator<Item = &Arc<File>> {
        record(|| Input::Language(language));
        self.files.iter().filter(move |file| file.language == Some(language) && !file.is_excluded)
    }

    /// Returns the listed file at `path`.
    pub fn get(&self, path: &str) -> Option<&Arc<File>> {
        record(|| Input::File(path.to_owned()));
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|index| &self.files[index])
    }

    /// Returns a lookup function like [`Self::get`] for paths in ascending order, which makes one pass over the files.
    pub fn cursor<'t>(&'t self) -> impl FnMut(&str) -> Option<&'t Arc<File>> {
        let mut remaining = self.files();
        move |path| {
            remaining = &remaining[remaining.iter().take_while(|file| file.path.as_str() < path).count()..];
            remaining.split_first().filter(|(first, _)| first.path == path).map(|(first, tail)| {
                remaining = tail;
                first
            })
        }
    }

    /// Returns the listed files under `directory`, recursively.
    pub fn files_under(&self, directory: &str) -> &[Arc<File>] {
        record(|| Input::Directory(directory.to_owned()));
        path::slice_under(directory, &self.files, |file| &file.path)
    }

    /// Returns the file that a reference to `path` resolves to. It may be vendored, ignored or behind a symlink,
    /// but is never outside the root.
    pub fn open(&self, path: &str) -> Option<Arc<File>> {
        if let Some(file) = self.get(path) {
            return Some(file.clone());
        }
        let resolved = self.resolve_symlinks(path)?;
        let is_unlisted =
            (resolved != path || self.is_in_lazy_directory(path)) && !self.updated_paths.contains(&resolved);
        self.get(&resolved)
            .cloned()
            .or_else(|| is_unlisted.then(|| File::open(&*self.file_system, &resolved))?.map(Arc::new))
    }

    /// Returns `path` with its symlinks resolved, if it exists and stays within the root.
    pub fn resolve_symlinks(&self, path: &str) -> Option<String> {
        record(|| Input::File(path.to_owned()));
        self.file_system
            .resolve_symlinks(path)
            .filter(|resolved| !path::is_within_any(&self.unlisted.unfetched, resolved))
    }

    /// Returns true if `directory` contains a symlink, whose target [`Self::files_under`] does not list.
    pub fn has_symlink_under(&self, directory: &str) -> bool {
        record(|| Input::Directory(directory.to_owned()));
        self.unlisted.symlink_paths.iter().any(|symlink| path::is_within(directory, symlink))
    }

    /// Returns the paths that are neither checked out nor fetched by a partial clone.
    pub fn unfetched_paths(&self) -> &BTreeSet<String> {
        &self.unlisted.unfetched
    }

    /// Returns true if `path` may exist in another checkout: git ignores it, it is in a submodule that is not
    /// checked out, or it passes through a symlink that leaves the root.
    pub fn is_unavailable(&self, path: &str) -> bool {
        let gitmodules = self.get(".gitmodules").and_then(|file| file.text().ok()).unwrap_or_default();
        let mut submodules =
            gitmodules.lines().filter_map(|line| line.trim().strip_prefix("path")?.trim_start().strip_prefix('='));
        let is_broken_link = |path: &str| {
            self.file_system.get_entry_type(path) == Some(EntryType::Symlink) && self.resolve_symlinks(path).is_none()
        };
        submodules.any(|submodule| path::is_within(submodule.trim(), path))
            || path::is_within_any(&self.unlisted.ignored, path)
            || path::is_within_any(&self.unlisted.unfetched, path)
            || self.file_system.is_unlisted(path)
            || path::ancestors(path).chain([path]).any(is_broken_link)
    }

    /// Returns true if `path` is in a directory whose files are not listed, and are read only when referenced.
    pub fn is_in_lazy_directory(&self, path: &str) -> bool {
        let UnlistedPaths { lazy_directories, skipped_directories, unfetched, .. } = &self.unlisted;
        lazy_directories.iter().any(|directory| path::is_within(directory, path))
            || path::is_within_any(skipped_directories, path)
            || path::is_within_any(unfetched, path)
    }

    /// Returns true if a file mentions an API group that is `domain` or a subdomain of it.
    pub fn mentions_group(&self, domain: &str) -> bool {
        record(|| Input::Group(domain.to_owned()));
        self.get_or_compute_kind_summary().has_group(domain)
    }

    /// Returns the union of the kind summaries of all files.
    fn get_or_compute_kind_summary(&self) -> &KindSummary {
        self.kind_summary.get_or_init(|| self.files.iter().map(|file| &file.kind_summary).collect())
    }

    /// Yields the files that may define an object of `kind`.
    pub fn files_with_kind<'t>(&'t self, kind: &str) -> impl Iterator<Item = &'t Arc<File>> {
        record(|| Input::Kind(kind.to_owned()));
        let files = if self.get_or_compute_kind_summary().has_kind(kind) { self.files.as_slice() } else { &[] };
        files.iter().filter(move |file| file.mentions_kind(kind))
    }
}
