//! The temporary copy of one build's files.

use std::fs;
use std::path::{Path, PathBuf};

use super::cleanup::{Resource, defer_signals};
use crate::deploy::RenderError;
use crate::diagnostics::{code, message, text};
use crate::vfs::File;

/// A temporary directory that only the current user can access. It is removed on drop, or on a signal.
pub struct StagingDirectory {
    path: PathBuf,
}

impl StagingDirectory {
    pub fn new() -> Result<Self, RenderError> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        defer_signals(|registry| {
            let path = builder.prefix("kubevet-").tempdir()?.keep();
            registry.register(Resource::Directory(path.clone()));
            Ok(Self { path })
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write_file(&self, path: &str, content: impl AsRef<[u8]>) -> Result<(), RenderError> {
        let destination = self.path.join(path);
        defer_signals(|_| {
            fs::create_dir_all(destination.parent().unwrap_or(&destination))?;
            Ok(fs::write(&destination, content)?)
        })
    }

    pub fn copy_file(&self, file: &File, path: &str) -> Result<(), RenderError> {
        let to_error = |error| RenderError::Unchecked(message!("cannot read {}: {}", code(&file.path), text(error)));
        self.write_file(path, file.bytes().map_err(to_error)?)
    }
}

impl Drop for StagingDirectory {
    fn drop(&mut self) {
        defer_signals(|registry| registry.release(&Resource::Directory(self.path.clone())));
    }
}
