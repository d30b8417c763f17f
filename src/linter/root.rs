//! Finds the root that the path arguments belong to, and its configuration.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Options;
use crate::config::{self, Config};
use crate::git::Git;
use crate::path;
use crate::vfs::{self, File, FileSystem};

/// Outside git, these files mark the working directory as the root of one project.
const PROJECT_MARKERS: [&str; 2] = [config::FILE_NAME, "go.mod"];

/// Outside a project, a directory with more entries than this is not searched for context.
const MAX_CONTEXT_ENTRIES: usize = 2000;

/// Returns the canonical location of the path argument `path`.
pub fn resolve_target(working_directory: &Path, path: &Path) -> Result<PathBuf> {
    let (location, context) = (working_directory.join(path), || format!("cannot read {}", path.display()));
    // The pipe of a process substitution has metadata, but no canonical path.
    let metadata = location.metadata().with_context(context)?;
    ensure!(
        metadata.is_dir() || metadata.is_file(),
        "{} is not a regular file; to check a pipe, use `-`",
        path.display()
    );
    let location = dunce::canonicalize(location).with_context(context)?;
    // A shell glob can expand to an untrusted symlink.
    let project_root =
        Git::discover(working_directory).map_or_else(|| working_directory.to_owned(), |git| git.root().to_owned());
    let relative_path = path::join("", &path::from_native(path));
    ensure!(
        relative_path.is_none() || location.starts_with(project_root),
        "{} is a symbolic link out of the repository; pass its target instead",
        path.display()
    );
    Ok(location)
}

/// Returns the root of the git repository that contains `locations`. Outside a repository, returns
/// `working_directory` if it contains them all, otherwise their common ancestor.
pub fn find_root(working_directory: &Path, locations: &[PathBuf]) -> (PathBuf, Option<Git>) {
    let contains_all =
        |directory: &&Path| directory.is_dir() && locations.iter().all(|location| location.starts_with(directory));
    let common_ancestor =
        locations.first().and_then(|first| first.ancestors().find(contains_all)).unwrap_or(working_directory);
    match Git::discover(common_ancestor) {
        Some(git) => (git.root().to_owned(), Some(git)),
        None => (
            if common_ancestor.starts_with(working_directory) { working_directory } else { common_ancestor }.to_owned(),
            None,
        ),
    }
}

/// Returns the directory to search for context outside git: the root of a project, or else the outermost small
/// directory that contains all of `targets`. The working directory may be a home directory, or `/`.
pub fn find_context_directory<'t>(file_system: &dyn FileSystem, targets: &'t [String]) -> Option<&'t str> {
    let has_marker = PROJECT_MARKERS.iter().any(|marker| file_system.get_entry_type(marker).is_some());
    if has_marker || targets.iter().any(String::is_empty) {
        return Some("");
    }
    path::ancestors(targets.first()?)
        .filter(|directory| targets.iter().all(|target| path::is_within(directory, target)))
        .take_while(|directory| !vfs::exceeds_entry_count(file_system, directory, MAX_CONTEXT_ENTRIES))
        .last()
}

pub fn load_config(options: &Options, file_system: &dyn FileSystem) -> Result<Config> {
    let name = options.config.as_deref().unwrap_or(Path::new(config::FILE_NAME)).display();
    let mut config = match read_config(options, file_system).with_context(|| format!("cannot read {name}"))? {
        Some(file) => Config::parse(&file.text()?).with_context(|| name.to_string())?,
        None => Config::default(),
    };
    config.kubernetes_version = options.kubernetes_version.or(config.kubernetes_version);
    Ok(config)
}

fn read_config(options: &Options, file_system: &dyn FileSystem) -> Result<Option<File>> {
    let Some(argument) = &options.config else {
        let open = |_| File::open(file_system, config::FILE_NAME).context("not a regular file in the repository");
        return file_system.get_entry_type(config::FILE_NAME).map(open).transpose();
    };
    // `--config` may also name an untracked file, or one outside the repository.
    let location = dunce::canonicalize(options.working_directory.join(argument))?;
    let relative_path = location.strip_prefix(file_system.root()).map(path::from_native);
    Ok(Some(match relative_path.ok().and_then(|path| File::open(file_system, &path)) {
        Some(file) => file,
        None => File::in_memory(config::FILE_NAME, fs::read(location)?),
    }))
}
