//! Reads each listed file that could contain a manifest, once and in parallel.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::content::{self, BlobLocation, Content};
use super::{DirectoryWalk, File, FileSet, FileSystem};
use crate::git::{Blob, ObjectId};
use crate::{parallel, path};

/// The maximum total size of the candidate files that stay in memory after the scan. The others are read again.
const MAX_CACHED_BYTES: usize = 16 << 20;

/// The classification of a file by the initial scan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PrefilterResult {
    Candidate,
    NoManifests,
    NotSelected,
}

impl FileSet {
    /// Records the kinds of each file in `walk`, and its blob id in the hash algorithm of `base_id`. A read error is
    /// reported later, when the file is checked.
    pub fn scan_files(
        file_system: Arc<dyn FileSystem>,
        mut walk: DirectoryWalk,
        base_id: Option<ObjectId>,
        is_excluded: impl Fn(&str) -> bool + Sync,
        prefilter: impl Fn(&File, &str) -> PrefilterResult + Sync,
    ) -> Self {
        let cached_bytes = AtomicUsize::new(0);
        let scan_file = |file: File, bytes: Vec<u8>| {
            file.scan_content(bytes, |file, text| {
                let prefilter_result = prefilter(file, text);
                file.has_no_manifests = prefilter_result == PrefilterResult::NoManifests;
                file.differs_from_disk
                    || (prefilter_result == PrefilterResult::Candidate
                        && cached_bytes.fetch_add(file.size, Ordering::Relaxed) < MAX_CACHED_BYTES)
            })
        };
        // Allocating the files in sorted order improves memory locality in every later pass.
        walk.files.sort_unstable();
        walk.files.dedup();
        let mut files = parallel::map(&walk.files, |path| {
            let mut file = File::new(path.clone(), file_system.locate_content(path), is_excluded(path));
            let bytes = match &file.content {
                _ if file.language.is_none() || file.is_excluded => return Arc::new(file),
                Content::Blob(location) => location.read_matching_checkout(),
                content => content.read().ok().map(|bytes| bytes.into_owned()),
            };
            let Some(bytes) = bytes else {
                return Arc::new(File { differs_from_disk: file.blob_id.is_some(), ..file });
            };
            file.blob_id = file.blob_id.or_else(|| base_id.map(|id| id.hash_blob(&bytes)));
            Arc::new(scan_file(file, bytes))
        });
        let unfetched = find_unfetched_paths(&*file_system, load_blobs(&mut files, scan_file));
        if !unfetched.is_empty() {
            files.retain(|file| !path::is_within_any(&unfetched, &file.path));
        }
        let DirectoryWalk { lazy_directories, skipped_directories, ignored, symlink_paths, .. } = walk;
        let unlisted = UnlistedPaths { lazy_directories, skipped_directories, ignored, symlink_paths, unfetched };
        Self::from_parts(file_system, files, unlisted)
    }
}

/// The paths whose files a [`FileSet`] does not list.
#[derive(Clone, Default)]
pub(super) struct UnlistedPaths {
    /// Third-party directories, which are read on demand: `vendor` and submodules.
    pub lazy_directories: Vec<String>,
    /// Directories that are not searched for context, though a reference into them is followed.
    pub skipped_directories: BTreeSet<String>,
    pub ignored: BTreeSet<String>,
    pub symlink_paths: BTreeSet<String>,
    /// Paths that are not checked out, and whose content a partial clone has not fetched.
    pub unfetched: BTreeSet<String>,
}

/// Scans the files that differ from the disk, from git's objects. Returns the paths of the missing blobs.
fn load_blobs(files: &mut [Arc<File>], scan_file: impl Fn(File, Vec<u8>) -> File + Sync) -> Vec<String> {
    let get_location = |(index, file): (usize, &Arc<File>)| match &file.content {
        Content::Blob(location) if file.differs_from_disk => Some((index, location.clone())),
        _ => None,
    };
    let (indexes, locations): (Vec<_>, Vec<BlobLocation>) = files.iter().enumerate().filter_map(get_location).unzip();
    let Some(first) = locations.first() else { return Vec::new() };
    let filtered =
        first.git.select_filtered_paths(indexes.iter().map(|&index| &*files[index].path)).unwrap_or_default();
    let loaded = content::map_blobs(&locations, |index, blob| {
        let (original, location) = (&files[indexes[index]], &locations[index]);
        let file = File::new(original.path.clone(), Content::Blob(location.clone()), false);
        // The blob of a filtered file is ciphertext or a pointer, and filters are never run.
        let smudged = filtered.contains(&file.path).then(|| content::read_regular_file(&location.checkout)).flatten();
        match (smudged, blob) {
            (Some(bytes), _) | (_, Blob::Content(bytes)) => {
                Some(Arc::new(scan_file(File { differs_from_disk: true, ..file }, bytes)))
            }
            (_, Blob::TooLarge) => Some(original.clone()),
            (_, Blob::Missing) => None,
        }
    });
    let mut missing_paths = Vec::new();
    for (index, file) in indexes.into_iter().zip(loaded.unwrap_or_default()) {
        match file {
            Some(file) => files[index] = file,
            None => missing_paths.push(files[index].path.clone()),
        }
    }
    missing_paths
}

/// Widens each of `missing_paths` to its outermost directory that is not checked out.
fn find_unfetched_paths(file_system: &dyn FileSystem, missing_paths: Vec<String>) -> BTreeSet<String> {
    let is_absent = |directory: &&str| !file_system.root().join(path::to_native(directory)).exists();
    missing_paths
        .iter()
        .map(|path| path::ancestors(path).take_while(is_absent).last().unwrap_or(path).to_owned())
        .collect()
}
