//! A sparse checkout: the files on disk, and from the index those that are not checked out.

use std::io;
use std::path::Path;

use super::{Content, FileSystem, GitTree, WorkTree};
use crate::git::{EntryType, Git, TreeEntry};

pub struct SparseWorkTree {
    disk: WorkTree,
    omitted: GitTree,
}

impl SparseWorkTree {
    pub fn new(git: &Git, omitted_entries: Vec<TreeEntry>) -> Self {
        Self { disk: WorkTree::new(git.root()), omitted: GitTree::new(git, omitted_entries) }
    }

    fn select_layer(&self, path: &str) -> &dyn FileSystem {
        if self.disk.get_entry_type(path).is_some() { &self.disk } else { &self.omitted }
    }
}

impl FileSystem for SparseWorkTree {
    fn root(&self) -> &Path {
        self.disk.root()
    }

    fn get_entry_type(&self, path: &str) -> Option<EntryType> {
        self.disk.get_entry_type(path).or_else(|| self.omitted.get_entry_type(path))
    }

    fn list_directory(&self, directory: &str) -> io::Result<Vec<(String, EntryType)>> {
        let mut entries = self.select_layer(directory).list_directory(directory)?;
        entries.extend(self.omitted.list_own_entries(directory));
        entries.sort_by(|left, right| left.0.cmp(&right.0));
        entries.dedup_by(|left, right| left.0 == right.0);
        Ok(entries)
    }

    fn read_link(&self, path: &str) -> Option<String> {
        self.select_layer(path).read_link(path)
    }

    fn locate_content(&self, path: &str) -> Content {
        self.select_layer(path).locate_content(path)
    }
}
