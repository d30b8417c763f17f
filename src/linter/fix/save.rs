//! Writes a fixed file to disk.

use std::fs::{self, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use crate::deploy::defer_signals;
use crate::vfs::File;

/// A file that was fixed in memory.
#[derive(Debug)]
pub struct FixedFile {
    pub original: File,
    pub fixed: File,
    pub fix_count: usize,
    pub(super) location: PathBuf,
}

impl FixedFile {
    /// Returns true if no one has write permission. The superuser could still write the file, and must not.
    pub fn is_read_only(&self) -> bool {
        fs::metadata(&self.location).is_ok_and(|metadata| metadata.permissions().readonly())
    }

    /// Overwrites the file in place, which keeps its hard links, extended attributes, owner and permissions.
    /// Restores the original content if the write fails.
    pub fn save(&self) -> Result<()> {
        let metadata = fs::symlink_metadata(&self.location)?;
        ensure!(metadata.is_file(), "the path is not a regular file");
        ensure!(!self.is_read_only(), "the file is read-only");
        let (original_bytes, fixed_bytes) = (self.original.bytes()?, self.fixed.bytes()?);
        let mut file = OpenOptions::new().read(true).write(true).open(&self.location)?;
        let mut current_bytes = Vec::new();
        file.read_to_end(&mut current_bytes)?;
        ensure!(current_bytes == *original_bytes, "the file changed during the check");

        defer_signals(|_| {
            let backup = write_backup(&self.location, &original_bytes).context("cannot write a backup")?;
            let Err(error) = overwrite_file(&mut file, &fixed_bytes) else { return Ok(()) };
            if overwrite_file(&mut file, &original_bytes).is_err() {
                bail!("{error}; the original content is in {}", backup.keep()?.1.display());
            }
            Err(error.into())
        })
    }
}

/// Saves `content` next to `location`, or else in the temporary directory. The copy is removed on drop, so it remains
/// only if the process is killed.
fn write_backup(location: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".kubevet-backup-");
    let mut backup = builder.tempfile_in(location.parent().unwrap_or(location)).or_else(|_| builder.tempfile())?;
    backup.write_all(content)?;
    Ok(backup)
}

/// Truncates last, so that a shorter or equally long `content` needs no new disk space.
fn overwrite_file(file: &mut fs::File, content: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(content)?;
    file.set_len(content.len() as u64)
}
