//! Lists the files of a directory tree without reading them.
//!
//! `ignore::WalkParallel` uses more CPU time, reads only the disk, and does not report what it ignores.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashSet;

use super::{FileSystem, Language};
use crate::git::{EntryType, Git};
use crate::{parallel, path};

#[derive(Default)]
pub struct DirectoryWalk {
    pub(super) files: Vec<String>,
    pub(super) lazy_directories: Vec<String>,
    pub(super) skipped_directories: BTreeSet<String>,
    pub(super) ignored: BTreeSet<String>,
    /// The paths of all symlinks, whatever they lead to.
    pub(super) symlink_paths: BTreeSet<String>,
    /// Symlinks to directories, and those with a manifest file name, that stay within the root.
    pub symlinks: Vec<Symlink>,
    /// Other symlinks and pipes with a manifest file name, each with the reason for skipping it.
    pub special_files: Vec<(String, &'static str)>,
    /// Directories that could not be read, each with its error message.
    pub unreadable_directories: Vec<(String, String)>,
}

pub struct Symlink {
    pub path: String,
    /// The fully resolved repository path.
    pub target: String,
    pub is_directory: bool,
}

/// Controls whether the walk enters a directory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TraversalPolicy {
    /// Enter the directory unless it is lazy or ignored.
    Default,
    Always,
    Never,
}

pub(super) type TraversalPolicyFn<'e> = dyn Fn(&str) -> TraversalPolicy + Sync + 'e;

/// The settings of one walk.
pub(super) struct Walker<'w> {
    pub file_system: &'w dyn FileSystem,
    pub policy: &'w TraversalPolicyFn<'w>,
    /// Only files whose name passes are listed.
    pub name_filter: fn(&str) -> bool,
}

/// A directory that has not been read yet, with the ignore files that apply to it, nearest last.
struct PendingDirectory {
    directory: String,
    ignores: Vec<Arc<Gitignore>>,
}

impl DirectoryWalk {
    /// Walks the whole of `file_system`. With `git`, omits the untracked files that git ignores.
    pub fn from_root(file_system: &dyn FileSystem, git: Option<&Git>, policy: &TraversalPolicyFn) -> Self {
        let ignores = git.map(|git| load_global_ignores(git.root())).unwrap_or_default();
        let mut walk = Walker { file_system, policy, name_filter: |_| true }.walk_directory("", ignores);
        if let Some(git) = git.filter(|_| !walk.ignored.is_empty()) {
            let mut force_added = git.list_tracked_paths().unwrap_or_default();
            force_added.retain(|file| {
                path::is_within_any(&walk.ignored, file)
                    && file_system.resolve_regular_file(file).as_ref() == Some(file)
            });
            walk.files.extend(force_added);
        }
        if !walk.lazy_directories.iter().any(|directory| directory == "vendor") && file_system.is_unlisted("vendor") {
            walk.lazy_directories.push("vendor".to_owned());
        }
        walk
    }

    /// Lists the target of `symlink`, if the walk has skipped it.
    pub fn add_symlink_target(&mut self, file_system: &dyn FileSystem, symlink: &Symlink) {
        if !symlink.is_directory {
            self.files.push(symlink.target.clone());
        } else if path::is_within_any(&self.skipped_directories, &symlink.target) {
            let walker = Walker { file_system, policy: &|_| TraversalPolicy::Default, name_filter: |_| true };
            self.merge(walker.walk_directory(&symlink.target, Vec::new()));
        }
    }

    /// Removes the files that are not in `tracked`.
    pub fn retain_tracked(&mut self, tracked: &[String]) {
        let tracked: FxHashSet<_> = tracked.iter().collect();
        self.files.retain(|file| tracked.contains(file));
        self.symlinks.retain(|symlink| tracked.contains(&symlink.path));
    }

    fn merge(&mut self, other: Self) {
        self.files.extend(other.files);
        self.lazy_directories.extend(other.lazy_directories);
        self.skipped_directories.extend(other.skipped_directories);
        self.ignored.extend(other.ignored);
        self.symlink_paths.extend(other.symlink_paths);
        self.symlinks.extend(other.symlinks);
        self.special_files.extend(other.special_files);
        self.unreadable_directories.extend(other.unreadable_directories);
    }
}

impl Walker<'_> {
    pub fn walk_directory(&self, directory: &str, ignores: Vec<Arc<Gitignore>>) -> DirectoryWalk {
        // Read the first directory on the calling thread, so that a flat directory spawns no workers.
        let (mut walk, subdirectories) =
            self.read_entries(PendingDirectory { directory: directory.to_owned(), ignores });
        for partial_walk in parallel::traverse(subdirectories, |pending| self.read_entries(pending)) {
            walk.merge(partial_walk);
        }
        walk.lazy_directories.sort_unstable();
        walk.unreadable_directories.sort_unstable();
        walk
    }

    fn read_entries(&self, pending: PendingDirectory) -> (DirectoryWalk, Vec<PendingDirectory>) {
        let PendingDirectory { directory, mut ignores } = pending;
        let (mut walk, mut subdirectories) = (DirectoryWalk::default(), Vec::new());
        let entries = self.file_system.list_directory(&directory).unwrap_or_else(|error| {
            walk.unreadable_directories.push((directory.clone(), error.to_string()));
            Vec::new()
        });
        let is_forced = |path: &str| (self.policy)(path) == TraversalPolicy::Always;
        let locate = |path: &str| self.file_system.root().join(path::to_native(path));
        if !directory.is_empty() && entries.iter().any(|(name, _)| name == ".git") && !is_forced(&directory) {
            walk.lazy_directories.push(directory);
            return (walk, subdirectories);
        }
        if !ignores.is_empty() && entries.iter().any(|entry| entry.0 == ".gitignore" && entry.1 == EntryType::File) {
            ignores.push(Arc::new(Gitignore::new(locate(&directory).join(".gitignore")).0));
        }
        for (name, entry_type) in entries {
            let is_directory = matches!(entry_type, EntryType::Directory | EntryType::Submodule);
            if name == ".git" || !(is_directory || (self.name_filter)(&name)) {
                continue;
            }
            let is_lazy =
                entry_type == EntryType::Submodule || (is_directory && matches!(&*name, "vendor" | "node_modules"));
            let path = if directory.is_empty() { name } else { [&directory, "/", &name].concat() };
            if is_directory && (self.policy)(&path) == TraversalPolicy::Never {
                walk.skipped_directories.insert(path);
            } else if is_lazy && !is_forced(&path) {
                walk.lazy_directories.push(path);
            } else if is_ignored(&ignores, || locate(&path), is_directory) && !is_forced(&path) {
                walk.ignored.insert(path);
            } else if is_directory {
                subdirectories.push(PendingDirectory { directory: path, ignores: ignores.clone() });
            } else if entry_type == EntryType::File {
                walk.files.push(path);
            } else {
                self.add_irregular_entry(path, entry_type, &mut walk);
            }
        }
        (walk, subdirectories)
    }

    fn add_irregular_entry(&self, path: String, entry_type: EntryType, walk: &mut DirectoryWalk) {
        let is_yaml = |path: &str| Language::from_path(path) == Some(Language::Yaml);
        walk.symlink_paths.extend((entry_type == EntryType::Symlink).then(|| path.clone()));
        let target = self.file_system.resolve_symlinks(&path);
        let reason = match target.map(|target| (self.file_system.get_entry_type(&target), target)) {
            Some((Some(EntryType::Directory), target)) => {
                return walk.symlinks.push(Symlink { path, target, is_directory: true });
            }
            _ if !is_yaml(&path) => return,
            Some((Some(EntryType::File), target)) if is_yaml(&target) => {
                return walk.symlinks.push(Symlink { path, target, is_directory: false });
            }
            Some((Some(EntryType::File), _)) => "a symbolic link to a file that is not named like a manifest",
            _ if entry_type == EntryType::Symlink => "a symbolic link that does not lead to a file in the repository",
            _ => "not a regular file",
        };
        walk.special_files.push((path, reason));
    }
}

/// Returns true if `directory` has more than `max_count` entries at any depth. Stops reading at that count.
pub fn exceeds_entry_count(file_system: &dyn FileSystem, directory: &str, max_count: usize) -> bool {
    let (mut pending, mut entry_count) = (vec![directory.to_owned()], 0);
    while let Some(directory) = pending.pop().filter(|_| entry_count <= max_count) {
        let entries = file_system.list_directory(&directory).unwrap_or_default();
        entry_count += entries.len();
        let subdirectories = entries.iter().filter(|(name, entry_type)| {
            *entry_type == EntryType::Directory && !matches!(&**name, ".git" | "vendor" | "node_modules")
        });
        pending.extend(subdirectories.filter_map(|(name, _)| path::join(&directory, name)));
    }
    entry_count > max_count
}

fn is_ignored(ignores: &[Arc<Gitignore>], location: impl Fn() -> PathBuf, is_directory: bool) -> bool {
    let mut results =
        ignores.iter().rev().filter(|file| !file.is_empty()).map(|file| file.matched(location(), is_directory));
    results.find(|result| !result.is_none()).is_some_and(|result| result.is_ignore())
}

/// Loads the user's global excludes file and `.git/info/exclude`.
fn load_global_ignores(root: &Path) -> Vec<Arc<Gitignore>> {
    let mut builder = GitignoreBuilder::new(root);
    for file in ignore::gitignore::gitconfig_excludes_path().into_iter().chain([root.join(".git/info/exclude")]) {
        builder.add(file);
    }
    vec![Arc::new(builder.build().unwrap_or_else(|_| Gitignore::empty()))]
}
