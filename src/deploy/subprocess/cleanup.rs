//! Kills the renderers and removes their staging directories when a signal terminates kubevet.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError, RwLock};

/// The signal handler takes the write lock and never releases it, which blocks each thread at its next operation.
static REGISTRY: RwLock<Registry> = RwLock::new(Registry(Mutex::new(Vec::new())));

/// The resources to release on a signal.
pub struct Registry(Mutex<Vec<Resource>>);

#[derive(PartialEq)]
pub enum Resource {
    /// The ID of a child process that leads its own process group.
    ProcessGroup(u32),
    Directory(PathBuf),
}

/// Runs `operation` to completion before a signal is handled. Must not be nested.
///
/// The first call installs the signal handler, so a run without builds or fixes has none.
pub fn defer_signals<R>(operation: impl FnOnce(&Registry) -> R) -> R {
    #[cfg(unix)]
    unix::install_handler_once();
    operation(&REGISTRY.read().unwrap_or_else(PoisonError::into_inner))
}

impl Registry {
    pub fn register(&self, resource: Resource) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(resource);
    }

    /// Kills or removes `resource`, and unregisters it.
    pub fn release(&self, resource: &Resource) {
        resource.destroy();
        self.0.lock().unwrap_or_else(PoisonError::into_inner).retain(|other| other != resource);
    }
}

impl Resource {
    /// Ignores errors, since a process group has usually exited already.
    fn destroy(&self) {
        match self {
            #[cfg(unix)]
            Self::ProcessGroup(id) => unix::kill_process_group(*id),
            #[cfg(not(unix))]
            Self::ProcessGroup(_) => {}
            Self::Directory(path) => _ = std::fs::remove_dir_all(path),
        }
    }
}

#[cfg(unix)]
mod unix {
    use std::sync::{Once, PoisonError};
    use std::{fs, io, thread};

    use rustix::process::{self, Pid, Signal};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;

    use super::{REGISTRY, Resource};

    pub fn install_handler_once() {
        static INSTALL: Once = Once::new();
        INSTALL.call_once(|| {
            if let Err(error) = install_handler() {
                tracing::warn!(%error, "cannot install the signal handler");
            }
        });
    }

    fn install_handler() -> io::Result<()> {
        let ignored_mask = read_ignored_signal_mask().unwrap_or(0);
        let is_fatal = |signal: &i32| ignored_mask & (1 << (signal - 1)) == 0;
        let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP].into_iter().filter(is_fatal))?;
        thread::Builder::new().spawn(move || signals.forever().for_each(clean_up_and_exit)).map(drop)
    }

    /// Returns the signals that the parent process set to be ignored, as `nohup` does. Only Linux reports them.
    fn read_ignored_signal_mask() -> Option<u128> {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        u128::from_str_radix(status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?.trim(), 16).ok()
    }

    fn clean_up_and_exit(signal: i32) {
        let mut registry = REGISTRY.write().unwrap_or_else(PoisonError::into_inner);
        // In reverse order, each process is killed before its directory is removed.
        registry.0.get_mut().unwrap_or_else(PoisonError::into_inner).iter().rev().for_each(Resource::destroy);
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }

    pub fn kill_process_group(id: u32) {
        if let Some(leader) = Pid::from_raw(id.cast_signed()) {
            let _ = process::kill_process_group(leader, Signal::KILL);
        }
    }
}
