//! The files on disk.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::{Content, FileSystem};
use crate::git::EntryType;
use crate::path;

pub struct WorkTree {
    root: PathBuf,
}

impl WorkTree {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned() }
    }

    pub fn locate(&self, path: &str) -> PathBuf {
        self.root.join(path::to_native(path))
    }
}

impl FileSystem for WorkTree {
    fn root(&self) -> &Path {
        &self.root
    }

    fn get_entry_type(&self, path: &str) -> Option<EntryType> {
        self.locate(path).symlink_metadata().ok().map(|metadata| convert_file_type(metadata.file_type()))
    }

    fn list_directory(&self, directory: &str) -> io::Result<Vec<(String, EntryType)>> {
        let convert_entry = |entry: fs::DirEntry| {
            Ok((path::from_bytes(entry.file_name().into_encoded_bytes()), convert_file_type(entry.file_type()?)))
        };
        fs::read_dir(self.locate(directory))?.map(|entry| convert_entry(entry?)).collect()
    }

    fn read_link(&self, path: &str) -> Option<String> {
        fs::read_link(self.locate(path)).ok().map(|target| path::from_native(&target))
    }

    fn locate_content(&self, path: &str) -> Content {
        Content::Disk(self.locate(path))
    }

    fn resolve_symlinks(&self, path: &str) -> Option<String> {
        // Most paths do not exist. `exists` takes one system call, whereas `canonicalize` takes one per component.
        let resolved = dunce::canonicalize(Some(self.locate(path)).filter(|location| location.exists())?).ok()?;
        Some(path::from_native(resolved.strip_prefix(&self.root).ok()?))
            .filter(|resolved| !path::is_within(".git", resolved))
    }
}

fn convert_file_type(file_type: fs::FileType) -> EntryType {
    match file_type {
        _ if file_type.is_file() => EntryType::File,
        _ if file_type.is_dir() => EntryType::Directory,
        _ if file_type.is_symlink() => EntryType::Symlink,
        _ => EntryType::Special,
    }
}
