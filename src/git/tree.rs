//! Lists the entries of a commit or of the index.

use anyhow::{Result, bail};
use rustc_hash::FxHashSet;

use super::{Git, ObjectId};
use crate::path;

#[derive(Clone, Debug)]
pub struct TreeEntry {
    pub path: String,
    pub entry_type: EntryType,
    /// The id of the blob, or of a submodule's commit.
    pub id: ObjectId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryType {
    File,
    Directory,
    Symlink,
    Submodule,
    /// A pipe, a socket or a device, which git does not store.
    Special,
}

impl Git {
    pub fn list_commit_entries(&self, commit: &str) -> Result<Vec<TreeEntry>> {
        let parse_row = |row: &str| {
            let (fields, path) = row.split_once('\t')?;
            TreeEntry::new(fields, fields.rsplit(' ').next()?, path)
        };
        Ok(self.run(&["ls-tree", "-r", "-z", commit])?.split('\0').filter_map(parse_row).collect())
    }

    /// Returns the entries that a commit would record. `GIT_INDEX_FILE` selects the index, as under `git commit -a`.
    pub fn list_staged_entries(&self) -> Result<Vec<TreeEntry>> {
        let output = self.run(&["ls-files", "--stage", "-z"])?;
        let mut entries = Vec::new();
        for (entry, is_merged) in output.split('\0').filter_map(parse_index_row) {
            if !is_merged {
                bail!("{} is unmerged; resolve the conflict and run `git add`", path::to_display(&entry.path));
            }
            entries.push(entry);
        }
        self.remove_intent_to_add(entries)
    }

    /// Returns the entries of the index that a sparse checkout omits from the work tree.
    pub fn list_sparse_entries(&self) -> Result<Vec<TreeEntry>> {
        let output = self.run(&["ls-files", "--stage", "-t", "-z"])?;
        let rows = output.split('\0').filter_map(|row| row.strip_prefix("S "));
        Ok(rows.filter_map(parse_index_row).map(|(entry, _)| entry).collect())
    }

    pub fn list_tracked_paths(&self) -> Result<Vec<String>> {
        Ok(self.run(&["ls-files", "-z"])?.split_terminator('\0').map(str::to_owned).collect())
    }

    /// Returns the untracked paths that git ignores, without the paths below them.
    pub fn list_ignored_paths(&self) -> Result<FxHashSet<String>> {
        let output = self.run(&["ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z"])?;
        Ok(output.split_terminator('\0').map(|path| path.trim_end_matches('/').to_owned()).collect())
    }

    /// Returns those of `paths` that have a `filter` attribute, as git-crypt and Git LFS set.
    pub fn select_filtered_paths<'p>(&self, paths: impl Iterator<Item = &'p str>) -> Result<FxHashSet<String>> {
        let request: Vec<_> = paths.flat_map(|path| [&path::to_bytes(path)[..], b"\0"].concat()).collect();
        let output = self.run_with_input(&["check-attr", "--stdin", "-z", "filter"], &request, |output| {
            let mut bytes = Vec::new();
            output.read_to_end(&mut bytes)?;
            Ok(path::from_bytes(bytes))
        })?;
        let fields: Vec<_> = output.split('\0').collect();
        let filtered = fields.chunks_exact(3).filter(|row| !matches!(row[2], "unspecified" | "unset"));
        Ok(filtered.map(|row| row[0].to_owned()).collect())
    }

    /// Removes the entries of `git add --intent-to-add`, which `ls-files` lists as empty files.
    fn remove_intent_to_add(&self, mut entries: Vec<TreeEntry>) -> Result<Vec<TreeEntry>> {
        let Some(any_id) = entries.first().map(|entry| entry.id) else { return Ok(entries) };
        let empty_blob = any_id.hash_blob(&[]);
        let has_content = |path| self.root().join(path::to_native(path)).metadata().is_ok_and(|file| file.len() > 0);
        if entries.iter().any(|entry| entry.id == empty_blob && has_content(&entry.path)) {
            let empty_tree = any_id.hash_object("tree", &[]).to_string();
            let output =
                self.run(&["diff-index", "--cached", "--ita-invisible-in-index", "--name-only", "-z", &empty_tree])?;
            let staged: FxHashSet<_> = output.split('\0').collect();
            entries.retain(|entry| entry.id != empty_blob || staged.contains(&*entry.path));
        }
        Ok(entries)
    }
}

impl TreeEntry {
    fn new(mode: &str, id: &str, path: &str) -> Option<Self> {
        let entry_type = match mode.get(..2)? {
            "12" => EntryType::Symlink,
            "16" => EntryType::Submodule,
            _ => EntryType::File,
        };
        Some(Self { path: path.to_owned(), entry_type, id: ObjectId::parse(id)? })
    }
}

/// Parses `<mode> <id> <stage>\t<path>` into the entry and whether it is merged.
fn parse_index_row(row: &str) -> Option<(TreeEntry, bool)> {
    let (fields, path) = row.split_once('\t')?;
    Some((TreeEntry::new(fields, fields.split(' ').nth(1)?, path)?, fields.ends_with(" 0")))
}
