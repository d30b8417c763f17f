//! Runs the check on a worker thread, and shows the progress of a long run on a terminal.

use std::io::{self, IsTerminal};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::write_stderr;
use crate::linter::Progress;
use crate::parallel;

/// The delay before progress is first shown. Most runs finish sooner.
const PROGRESS_DELAY: Duration = Duration::from_millis(700);
const REFRESH_INTERVAL: Duration = Duration::from_millis(100);

pub fn run_with_progress<T: Send>(check: impl FnOnce(&Progress) -> Result<T> + Send) -> Result<T> {
    let progress = &Progress::default();
    let (sender, receiver) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(parallel::STACK_SIZE).spawn_scoped(scope, move || {
            let _sender = sender;
            check(progress)
        });
        let worker = worker.context("cannot start a thread")?;
        let mut width = 0;
        while io::stderr().is_terminal()
            && receiver.recv_timeout(if width == 0 { PROGRESS_DELAY } else { REFRESH_INTERVAL })
                == Err(RecvTimeoutError::Timeout)
        {
            let line = format_progress(progress);
            width = width.max(line.len());
            write_stderr(format_args!("\r{line:width$}"));
        }
        if width > 0 {
            write_stderr(format_args!("\r{:width$}\r", ""));
        }
        worker.join().map_err(|_| anyhow!("internal error; please report the panic message above"))?
    })
}

fn format_progress(progress: &Progress) -> String {
    match (progress.completed.load(Ordering::Relaxed), progress.total.load(Ordering::Relaxed)) {
        (_, 0) => "Reading the repository".to_owned(),
        (completed, total) => format!("Checked {completed} of {total} files and builds"),
    }
}
