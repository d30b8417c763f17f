//! Locates external programs.

use std::env;
use std::path::PathBuf;

/// Searches `PATH` for the executable `name`. Skips relative entries, which could point into the checked repository.
pub fn find_executable(name: &str) -> Option<PathBuf> {
    let search_path = env::var_os("PATH")?;
    let directories = env::split_paths(&search_path).filter(|directory| directory.is_absolute());
    // An empty list of directories would search the working directory.
    which::which_in_global(name, Some(env::join_paths(directories).ok()?)).ok()?.find(|path| path.is_absolute())
}
