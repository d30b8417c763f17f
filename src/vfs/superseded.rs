//! Sibling directories that are named after versions, of which only the highest is current.

use std::collections::BTreeMap;

use super::FileSet;
use super::inputs::{Input, record};
use crate::path;

impl FileSet {
    /// Returns true if `file` is in a directory such as `1.9.0/` that has a sibling with a higher version.
    pub fn is_superseded_version(&self, file: &str) -> bool {
        self.iter_version_directories(file).any(|(siblings, index, _)| index + 1 < siblings.len())
    }

    /// Returns the path that corresponds to `file` in the previous version directory.
    pub fn find_previous_version_path(&self, file: &str) -> Option<String> {
        self.iter_version_directories(file).find_map(|(siblings, index, relative_path)| {
            Some(format!("{}/{relative_path}", siblings[index.checked_sub(1)?]))
        })
    }

    /// Yields, for each version directory above `file`: the sorted siblings, its index, and the path below it.
    fn iter_version_directories<'t>(&'t self, file: &'t str) -> impl Iterator<Item = (&'t [String], usize, &'t str)> {
        record(|| Input::VersionDirectories);
        let versions = self.version_directories.get_or_init(|| self.index_version_directories());
        path::ancestors(file).take_while(|_| !versions.is_empty()).filter_map(move |directory| {
            let siblings = versions.get(path::parent(directory))?;
            Some((
                siblings.as_slice(),
                siblings.iter().position(|sibling| sibling == directory)?,
                path::strip_directory(directory, file)?,
            ))
        })
    }

    fn index_version_directories(&self) -> BTreeMap<String, Vec<String>> {
        let mut versions: BTreeMap<String, Vec<String>> = BTreeMap::new();
        let candidates = self.files.iter().filter(|file| path::parent(&file.path).contains('.'));
        for directory in candidates
            .flat_map(|file| path::ancestors(&file.path))
            .filter(|directory| parse_version(directory).is_some())
        {
            let siblings = versions.entry(path::parent(directory).to_owned()).or_default();
            if siblings.last().is_none_or(|last| last != directory) {
                siblings.push(directory.to_owned());
            }
        }
        versions.values_mut().for_each(|siblings| siblings.sort_by_cached_key(|directory| parse_version(directory)));
        versions
    }
}

/// Parses a directory name such as `1.9` or `v1.10.0`. Four components are an IP address, not a version.
fn parse_version(directory: &str) -> Option<Vec<u32>> {
    let name = path::file_name(directory);
    let numbers = name.strip_prefix('v').unwrap_or(name).split('.').map(|number| number.parse().ok());
    numbers.collect::<Option<Vec<_>>>().filter(|numbers| matches!(numbers.len(), 2 | 3))
}

pub(super) fn is_in_version_directory(file: &str) -> bool {
    path::ancestors(file).any(|directory| parse_version(directory).is_some())
}
