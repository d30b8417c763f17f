//! Runs one child process with a cleared environment and resource limits.

use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use super::cleanup::{Resource, defer_signals};
use crate::{limits, parallel};

pub struct ProcessOutput {
    /// `None` if the process was killed at the wall-clock limit.
    pub status: Option<ExitStatus>,
    /// Truncated to one byte more than the output limit, as is `stderr`.
    pub stdout: String,
    pub stderr: String,
}

pub fn run_isolated(command: &mut Command) -> io::Result<ProcessOutput> {
    let start_time = Instant::now();
    let mut child = spawn_isolated(command)?;
    let pipes = (child.stdout.take(), child.stderr.take());
    let ((stdout, stderr), status) = parallel::join(
        || parallel::join(|| read_limited(pipes.0), || read_limited(pipes.1)),
        || wait_and_kill(&mut child),
    );
    let status = status?;
    // The arguments and the output may contain values from the repository, so they are not logged.
    tracing::debug!(
        program = ?command.get_program(),
        exit_code = status.and_then(|status| status.code()),
        stdout_bytes = stdout.len(),
        elapsed = ?start_time.elapsed(),
        "subprocess finished"
    );
    Ok(ProcessOutput { status, stdout, stderr })
}

fn spawn_isolated(command: &mut Command) -> io::Result<Child> {
    command.env_clear().envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
    // These are short runs, one per core, in which Go's garbage collector would take a third of the time.
    command.env("GOGC", "off").env("GOMEMLIMIT", "400MiB").env("GOMAXPROCS", "1");
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // A process group includes the children of a wrapper script, which would otherwise keep the pipes open.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    defer_signals(|registry| {
        let child = command.spawn()?;
        #[cfg(target_os = "linux")]
        set_resource_limits(&child);
        registry.register(Resource::ProcessGroup(child.id()));
        Ok(child)
    })
}

/// Only Linux lets one process set another's resource limits.
#[cfg(target_os = "linux")]
fn set_resource_limits(child: &Child) {
    use rustix::process::{self, Pid, Resource, Rlimit};
    for (resource, limit) in [(Resource::Cpu, limits::RENDER_CPU_TIME), (Resource::Data, limits::RENDER_MEMORY)] {
        let max = Some(limit.max as u64);
        // This fails only if the child has exited or already has a lower limit.
        let _ = process::prlimit(Some(Pid::from_child(child)), resource, Rlimit { current: max, maximum: max });
    }
}

/// Waits for `child` up to the wall-clock limit, and then kills the remaining processes of its group.
fn wait_and_kill(child: &mut Child) -> io::Result<Option<ExitStatus>> {
    let status = child.wait_timeout(Duration::from_secs(limits::RENDER_WALL_TIME.max as u64));
    defer_signals(|registry| registry.release(&Resource::ProcessGroup(child.id())));
    let _ = child.kill().and_then(|()| child.wait());
    status
}

fn read_limited(pipe: Option<impl Read>) -> String {
    let mut bytes = Vec::new();
    let result = pipe.map(|pipe| pipe.take(limits::RENDER_OUTPUT.max as u64 + 1).read_to_end(&mut bytes));
    result.and_then(Result::ok).map_or_else(String::new, |_| String::from_utf8_lossy(&bytes).into_owned())
}

impl ProcessOutput {
    /// Returns true if the process ended with SIGKILL, which the kernel sends at the CPU time limit.
    pub fn was_killed(&self) -> bool {
        #[cfg(unix)]
        let signal = self.status.as_ref().and_then(std::os::unix::process::ExitStatusExt::signal);
        #[cfg(not(unix))]
        let signal = None;
        signal == Some(9)
    }
}
