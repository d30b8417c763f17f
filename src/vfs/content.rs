//! Where the bytes of a file are stored, and how they are read.

use std::borrow::Cow;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::git::{Blob, Git, ObjectId};
use crate::{limits, parallel};

/// Fewer blobs than this are not worth a `git` process of their own.
const MIN_BATCH_SIZE: usize = 1000;

#[derive(Debug)]
pub enum Content {
    Disk(PathBuf),
    Memory(Vec<u8>),
    Blob(BlobLocation),
}

#[derive(Clone, Debug)]
pub struct BlobLocation {
    pub git: Git,
    pub id: ObjectId,
    /// The file in the work tree, which is faster to read than the blob and usually equal to it.
    pub checkout: PathBuf,
}

impl Content {
    pub(super) fn read(&self) -> Result<Cow<'_, [u8]>> {
        Ok(match self {
            Self::Memory(bytes) => Cow::Borrowed(bytes),
            Self::Blob(location) => location.read()?.into(),
            Self::Disk(location) => {
                let file = fs::File::open(location)?;
                let size = file.metadata()?.len();
                read_exact_size(file, size)?.into()
            }
        })
    }
}

impl BlobLocation {
    pub(super) fn read(&self) -> Result<Vec<u8>> {
        if let Some(bytes) = self.read_matching_checkout() {
            return Ok(bytes);
        }
        match self.git.read_blobs(&[self.id])?.pop() {
            Some(Blob::Content(bytes)) => Ok(bytes),
            Some(Blob::TooLarge) => bail!(limits::FILE_SIZE),
            _ => bail!("this partial clone has not fetched the file"),
        }
    }

    /// Returns the file in the work tree if its hash shows that it is this blob.
    pub(super) fn read_matching_checkout(&self) -> Option<Vec<u8>> {
        read_regular_file(&self.checkout)
            .filter(|bytes| self.id.hash_blob(bytes) == self.id || self.id.matches_with_crlf(bytes))
    }
}

/// Returns `None` for a symlink or a pipe, without opening it.
pub(super) fn read_regular_file(location: &Path) -> Option<Vec<u8>> {
    let metadata = location.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    read_exact_size(fs::File::open(location).ok()?, metadata.len()).ok()
}

/// Reads `locations` from git in parallel batches, and passes each blob with its index to `convert`.
pub(super) fn map_blobs<T: Send>(
    locations: &[BlobLocation],
    convert: impl Fn(usize, Blob) -> T + Sync,
) -> Result<Vec<T>> {
    let batch_size = locations.len().div_ceil(parallel::thread_count()).max(MIN_BATCH_SIZE);
    let indexed: Vec<_> = locations.iter().enumerate().collect();
    let repositories = indexed.chunk_by(|left, right| left.1.git == right.1.git);
    let batches: Vec<_> = repositories.flat_map(|repository| repository.chunks(batch_size)).collect();
    let results = parallel::map(&batches, |batch| {
        let ids: Vec<_> = batch.iter().map(|(_, location)| location.id).collect();
        let blobs = batch[0].1.git.read_blobs(&ids)?;
        Ok(batch.iter().zip(blobs).map(|((index, _), blob)| convert(*index, blob)).collect())
    });
    Ok(results.into_iter().collect::<Result<Vec<Vec<_>>>>()?.into_iter().flatten().collect())
}

/// Limiting the read to `size` avoids the extra system call that detects the end of the file.
fn read_exact_size(file: fs::File, size: u64) -> Result<Vec<u8>> {
    ensure!(size <= limits::FILE_SIZE.max as u64, limits::FILE_SIZE);
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}
