//! The files of a commit or of the index.
//!
//! A submodule is read at the commit that the tree records. What git ignores belongs to no commit, such as downloaded
//! CRDs: it is never listed, but a reference to it is read from disk.

use std::io;
use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::{Content, FileSystem, WorkTree};
use crate::git::{EntryType, Git, ObjectId, TreeEntry};
use crate::path;
use crate::vfs::content::BlobLocation;

pub struct GitTree {
    git: Git,
    /// Sorted by path.
    entries: Vec<TreeEntry>,
    submodules: Vec<Submodule>,
    disk: WorkTree,
    ignored_paths: OnceLock<FxHashSet<String>>,
}

struct Submodule {
    path: String,
    commit: ObjectId,
    /// `None` if the submodule is not checked out, or lacks `commit`.
    tree: OnceLock<Option<GitTree>>,
}

impl GitTree {
    pub fn new(git: &Git, mut entries: Vec<TreeEntry>) -> Self {
        // Git's output is already sorted, unless a name is not valid UTF-8.
        entries.sort_by(|left, right| left.path.cmp(&right.path));
        let submodules = entries.iter().filter(|entry| entry.entry_type == EntryType::Submodule);
        let submodules = submodules
            .map(|entry| Submodule { path: entry.path.clone(), commit: entry.id, tree: OnceLock::new() })
            .collect();
        Self { git: git.clone(), entries, submodules, disk: WorkTree::new(git.root()), ignored_paths: OnceLock::new() }
    }

    pub fn entries(&self) -> &[TreeEntry] {
        &self.entries
    }

    pub fn locate_blob(&self, entry: &TreeEntry) -> BlobLocation {
        BlobLocation { git: self.git.clone(), id: entry.id, checkout: self.disk.locate(&entry.path) }
    }

    /// Lists `directory` from this tree alone, without submodules and ignored files.
    pub fn list_own_entries(&self, directory: &str) -> Vec<(String, EntryType)> {
        let (mut remaining, mut children) = (self.get_entries_under(directory), Vec::new());
        while let Some(entry) = remaining.first() {
            let relative_path = path::strip_directory(directory, &entry.path).unwrap_or_default();
            let (name, entry_type, entry_count) = match relative_path.split_once('/') {
                Some((name, tail)) => {
                    let prefix = &entry.path[..entry.path.len() - tail.len()];
                    (name, EntryType::Directory, remaining.partition_point(|entry| entry.path.starts_with(prefix)))
                }
                None => (relative_path, entry.entry_type, 1),
            };
            children.push((name.to_owned(), entry_type));
            remaining = &remaining[entry_count..];
        }
        children
    }

    fn get_entry(&self, path: &str) -> Option<&TreeEntry> {
        self.entries.binary_search_by(|entry| entry.path.as_str().cmp(path)).ok().map(|index| &self.entries[index])
    }

    fn get_entries_under(&self, directory: &str) -> &[TreeEntry] {
        path::slice_under(directory, &self.entries, |entry| &entry.path)
    }

    /// Returns the other file system that holds `path`, with the path within it.
    fn find_mount<'p>(&self, path: &'p str) -> Option<(&dyn FileSystem, &'p str)> {
        let Some(submodule) = self.submodules.iter().find(|submodule| path::is_within(&submodule.path, path)) else {
            return self.is_unlisted(path).then_some((&self.disk, path));
        };
        let tree = submodule.tree.get_or_init(|| {
            let git = self.git.open_submodule(&submodule.path)?;
            Some(Self::new(&git, git.list_commit_entries(&submodule.commit.to_string()).ok()?))
        });
        Some(match tree {
            Some(tree) => (tree, path::strip_directory(&submodule.path, path)?),
            None => (&self.disk, path),
        })
    }
}

impl FileSystem for GitTree {
    fn root(&self) -> &Path {
        self.disk.root()
    }

    fn get_entry_type(&self, path: &str) -> Option<EntryType> {
        match self.get_entry(path) {
            Some(entry) => Some(entry.entry_type),
            None if path.is_empty() || !self.get_entries_under(path).is_empty() => Some(EntryType::Directory),
            None => self.find_mount(path).and_then(|(mount, path)| mount.get_entry_type(path)),
        }
    }

    fn list_directory(&self, directory: &str) -> io::Result<Vec<(String, EntryType)>> {
        let entries = self.list_own_entries(directory);
        match entries.is_empty().then(|| self.find_mount(directory)).flatten() {
            Some((mount, directory)) => mount.list_directory(directory),
            None => Ok(entries),
        }
    }

    fn read_link(&self, path: &str) -> Option<String> {
        let Some(entry) = self.get_entry(path) else {
            return self.find_mount(path).and_then(|(mount, path)| mount.read_link(path));
        };
        let checked_out = self.disk.read_link(path);
        checked_out
            .filter(|target| entry.id.hash_blob(&path::to_bytes(target)) == entry.id)
            .or_else(|| self.locate_blob(entry).read().ok().map(path::from_bytes))
    }

    fn locate_content(&self, path: &str) -> Content {
        match self.get_entry(path) {
            Some(entry) => Content::Blob(self.locate_blob(entry)),
            None => {
                let (mount, path) = self.find_mount(path).unwrap_or((&self.disk, path));
                mount.locate_content(path)
            }
        }
    }

    fn is_unlisted(&self, path: &str) -> bool {
        // Listing the ignored paths walks the work tree, which most runs never need.
        self.disk.get_entry_type(path).is_some() && {
            let ignored_paths = self.ignored_paths.get_or_init(|| self.git.list_ignored_paths().unwrap_or_default());
            path::ancestors(path).chain([path]).any(|path| ignored_paths.contains(path))
        }
    }
}
