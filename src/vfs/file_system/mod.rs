//! The one interface through which files are listed and read.

mod git_tree;
mod sparse;
mod work_tree;

use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

pub(super) use git_tree::GitTree;
use sparse::SparseWorkTree;
pub(super) use work_tree::WorkTree;

use super::content::Content;
use crate::git::{EntryType, Git};
use crate::path;

/// The limit that Linux applies to one path.
const MAX_SYMLINK_COUNT: usize = 40;

/// Selects the version of a repository's files that is checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum TreeSpec {
    #[default]
    WorkTree,
    /// The work tree without the files that git does not track.
    TrackedFiles,
    /// What a commit would record.
    Index,
    Revision(String),
}

/// A tree of files. Every `path` is a repository path.
pub trait FileSystem: Send + Sync {
    /// The directory in which the files are, or would be, checked out.
    fn root(&self) -> &Path;

    /// Does not follow a symlink in the last component of `path`.
    fn get_entry_type(&self, path: &str) -> Option<EntryType>;

    /// Returns the name and type of each entry, in any order.
    fn list_directory(&self, directory: &str) -> io::Result<Vec<(String, EntryType)>>;

    fn read_link(&self, path: &str) -> Option<String>;

    /// Returns the storage location of the regular file at `path`, without reading it.
    fn locate_content(&self, path: &str) -> Content;

    /// Returns true if git ignores `path`, and directory listings therefore omit it.
    fn is_unlisted(&self, _path: &str) -> bool {
        false
    }

    /// Returns `path` with its symlinks resolved, if it exists and stays within the root.
    fn resolve_symlinks(&self, path: &str) -> Option<String> {
        let mut pending: Vec<_> = path.rsplit('/').map(str::to_owned).collect();
        let (mut resolved, mut symlink_count) = (String::new(), 0);
        while let Some(component) = pending.pop() {
            let next = path::join(&resolved, &component)?;
            if self.get_entry_type(&next)? != EntryType::Symlink {
                resolved = next;
                continue;
            }
            symlink_count += 1;
            let target = self.read_link(&next).filter(|target| !target.starts_with('/'))?;
            pending.extend((symlink_count <= MAX_SYMLINK_COUNT).then_some(target.rsplit('/'))?.map(str::to_owned));
        }
        Some(resolved).filter(|resolved| !path::is_within(".git", resolved))
    }

    /// Returns the resolved form of `path` if it leads to a regular file within the root.
    fn resolve_regular_file(&self, path: &str) -> Option<String> {
        self.resolve_symlinks(path).filter(|resolved| self.get_entry_type(resolved) == Some(EntryType::File))
    }
}

impl TreeSpec {
    pub fn is_work_tree(&self) -> bool {
        matches!(self, Self::WorkTree | Self::TrackedFiles)
    }

    pub fn open(&self, root: &Path, git: Option<&Git>) -> Result<Arc<dyn FileSystem>> {
        Ok(match (self, git) {
            (Self::Index, Some(git)) => Arc::new(GitTree::new(git, git.list_staged_entries()?)),
            (Self::Revision(name), Some(git)) => {
                let commit = git.resolve_commit(name).with_context(|| format!("`{name}` is not a commit"))?;
                Arc::new(GitTree::new(git, git.list_commit_entries(&commit)?))
            }
            (_, Some(git)) if git.may_be_sparse() => Arc::new(SparseWorkTree::new(git, git.list_sparse_entries()?)),
            _ => Arc::new(WorkTree::new(root)),
        })
    }
}
