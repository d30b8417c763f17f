//! The files that the checked files are compared with.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::content::{self, BlobLocation, Content};
use super::file_system::GitTree;
use super::scan::UnlistedPaths;
use super::{File, FileSet, FileSystem, Language, Source, Symlink};
use crate::config::Config;
use crate::git::{Blob, EntryType, Git, ObjectId, TreeEntry};
use crate::{parallel, path};

pub struct Base {
    /// The commit, or the path that was given.
    pub name: String,
    /// It shares each unchanged file with the checked file set.
    pub file_set: FileSet,
    /// The files that were added, edited or deleted since, of those that can contain a manifest.
    pub changed: BTreeSet<String>,
    /// Its files need not be laid out like the repository's, as in a dump of a cluster.
    pub is_external: bool,
}

/// A base commit whose files are listed, and not yet compared.
pub struct BaseRevision {
    commit: String,
    tree: GitTree,
}

impl BaseRevision {
    pub fn load(git: &Git, commit: &str) -> Result<Self> {
        let entries = git
            .list_commit_entries(commit)
            .with_context(|| format!("cannot list the base; run `git diff --stat {commit}` to fetch it"))?;
        Ok(Self { commit: commit.to_owned(), tree: GitTree::new(git, entries) })
    }

    pub fn id(&self) -> Option<ObjectId> {
        ObjectId::parse(&self.commit)
    }
}

impl Base {
    pub fn from_revision(BaseRevision { commit, tree }: BaseRevision, head: &FileSet, config: &Config) -> Result<Self> {
        let mut lookup_head = head.cursor();
        let listed: Vec<_> = tree
            .entries()
            .iter()
            .filter(|entry| entry.entry_type == EntryType::File)
            .map(|entry| (entry, lookup_head(&entry.path)))
            .filter(|(entry, head_file)| head_file.is_some() || !head.is_in_lazy_directory(&entry.path))
            .collect();
        let create_file = |entry: &TreeEntry, is_excluded| {
            File::new(entry.path.clone(), Content::Blob(tree.locate_blob(entry)), is_excluded)
        };
        let resolved = parallel::map(&listed, |&(entry, head_file)| {
            let is_excluded =
                head_file.map_or_else(|| config.is_excluded(&entry.path), |head_file| head_file.is_excluded);
            match head_file {
                Some(head_file) if head_file.blob_id.is_some() && head_file.is_blob(entry.id) => Ok(head_file.clone()),
                _ if is_excluded || Language::from_path(&entry.path).is_none() => {
                    Ok(Arc::new(create_file(entry, is_excluded)))
                }
                _ => Err(entry),
            }
        });
        let differing: Vec<_> = resolved.iter().filter_map(|file| file.as_ref().err().copied()).collect();
        let locations: Vec<BlobLocation> = differing.iter().map(|entry| tree.locate_blob(entry)).collect();
        let loaded = content::map_blobs(&locations, |index, blob| {
            let file = create_file(differing[index], false);
            match blob {
                Blob::Content(bytes) => Ok(Arc::new(file.scan_content(bytes, |_, _| true))),
                Blob::TooLarge => Ok(Arc::new(file)),
                Blob::Missing => bail!(
                    "this partial clone lacks {} at the base; run `git diff --stat {commit}` to fetch it, or pass --no-base",
                    path::to_display(&file.path)
                ),
            }
        })?;
        let files = resolved.into_iter().flatten().map(Ok).chain(loaded).collect::<Result<_>>()?;
        Ok(Self::new(commit, Arc::new(tree), files, head, false))
    }

    /// Uses the file or directory `location` as the base of the part of `head` at `mount`.
    pub fn from_path(location: &Path, mount: &str, head: &FileSet, config: &Config) -> Result<Self> {
        let name = path::to_display(&path::from_native(location));
        let mut file_system = head.file_system.clone();
        let error_context = || format!("cannot read the base {name}");
        let mut files: Vec<_> =
            head.files().iter().filter(|file| !path::is_within(mount, &file.path)).cloned().collect();
        if location.is_dir() {
            let directory_files =
                FileSet::from_directory(&dunce::canonicalize(location).with_context(error_context)?, config);
            if mount.is_empty() {
                file_system = directory_files.file_system.clone();
            }
            for file in directory_files.files() {
                let path = path::join(mount, &file.path).with_context(error_context)?;
                let mounted = File::new(path, directory_files.file_system.locate_content(&file.path), file.is_excluded);
                files.push(match (file.language, head.get(&mounted.path)) {
                    (None, _) => Arc::new(mounted),
                    (_, Some(head_file)) if head_file.has_same_content(file) => head_file.clone(),
                    _ => Arc::new(
                        mounted.scan_content(file.bytes().with_context(error_context)?.into_owned(), |_, _| false),
                    ),
                });
            }
        } else {
            let bytes = File::read_limited(std::fs::File::open(location).with_context(error_context)?)
                .with_context(error_context)?;
            files.push(Arc::new(match head.get(mount) {
                Some(head_file) => head_file.with_content(bytes),
                None => File::from_source(Source::ExternalBase, bytes),
            }));
        }
        Ok(Self::new(name, file_system, files, head, true))
    }

    fn new(
        name: String,
        file_system: Arc<dyn FileSystem>,
        files: Vec<Arc<File>>,
        head: &FileSet,
        is_external: bool,
    ) -> Self {
        let unlisted = UnlistedPaths { ignored: BTreeSet::new(), ..head.unlisted.clone() };
        let mut file_set = FileSet::from_parts(file_system, files, unlisted);
        file_set.config_fallback = Some(head.file_system.clone());
        let mut changed = BTreeSet::new();
        for (source, target) in [(head, &file_set), (&file_set, head)] {
            let mut lookup_target = target.cursor();
            let is_changed = |file: &&Arc<File>| match lookup_target(&file.path) {
                Some(counterpart) => file.language.is_some() && !file.is_excluded && !Arc::ptr_eq(file, counterpart),
                None => true,
            };
            changed.extend(source.files().iter().filter(is_changed).map(|file| file.path.clone()));
        }
        Self { name, file_set, changed, is_external }
    }

    /// Marks the files behind `symlink` as changed if the base lacks the link, or has it lead elsewhere.
    pub fn compare_symlink(&mut self, symlink: &Symlink, head: &FileSet) {
        if self.file_set.resolve_symlinks(&symlink.path).as_ref() != Some(&symlink.target) {
            let files = head.get(&symlink.target).into_iter().chain(head.files_under(&symlink.target));
            self.changed.extend(files.map(|file| file.path.clone()));
        }
    }

    /// Returns true if `file` differs from the base. Unlike `changed`, this covers files of any type, and unlisted ones.
    pub fn is_changed(&self, file: &Arc<File>) -> bool {
        self.file_set.open(&file.path).is_none_or(|base_file| {
            !Arc::ptr_eq(&base_file, file) && (self.changed.contains(&file.path) || !file.has_same_content(&base_file))
        })
    }
}

impl File {
    fn has_same_content(&self, base_file: &File) -> bool {
        match base_file.blob_id {
            Some(id) => self.is_blob(id),
            None => self.bytes().is_ok_and(|bytes| base_file.bytes().is_ok_and(|base_file| base_file == bytes)),
        }
    }

    fn is_blob(&self, id: ObjectId) -> bool {
        let matches_content =
            |bytes: &[u8]| (self.blob_id.is_none() && id.hash_blob(bytes) == id) || id.matches_with_crlf(bytes);
        self.blob_id == Some(id)
            || (!matches!(self.content, Content::Blob(_)) && self.bytes().is_ok_and(|bytes| matches_content(&bytes)))
    }
}
