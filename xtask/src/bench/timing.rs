//! Runs two commands alternately, and prints a comparison of their run times.

use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

pub struct Bench {
    pub kubevet: PathBuf,
    pub schemas: String,
    pub seed: u64,
    pub run_count: usize,
}

/// A command to time.
#[derive(Clone)]
pub struct Job<'j> {
    arguments: Vec<String>,
    directory: &'j Path,
    stdin: Option<PathBuf>,
    env_variable: Option<(&'j str, &'j str)>,
    /// The exit statuses that indicate a completed run.
    expected_statuses: &'static [i32],
    /// Runs before each measurement, to revert the changes of the previous run.
    setup: Option<&'j dyn Fn() -> Result<()>>,
}

impl<'j> Job<'j> {
    pub fn new(directory: &'j Path, arguments: &[&str]) -> Self {
        Self {
            arguments: arguments.iter().map(|&argument| argument.to_owned()).collect(),
            directory,
            stdin: None,
            env_variable: None,
            expected_statuses: &[0],
            setup: None,
        }
    }

    pub fn with_arguments(mut self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    pub fn with_expected_statuses(self, expected_statuses: &'static [i32]) -> Self {
        Self { expected_statuses, ..self }
    }

    pub fn with_stdin(self, file: &str) -> Self {
        Self { stdin: Some(self.directory.join(file)), ..self }
    }

    pub fn with_env(self, name: &'j str, value: &'j str) -> Self {
        Self { env_variable: Some((name, value)), ..self }
    }

    pub fn with_setup(self, setup: &'j dyn Fn() -> Result<()>) -> Self {
        Self { setup: Some(setup), ..self }
    }

    fn build_command(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Command> {
        self.setup.map_or(Ok(()), |setup| setup())?;
        let mut command = Command::new(&arguments[0]);
        command
            .args(&arguments[1..])
            .current_dir(self.directory)
            .env_remove("CI")
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
            .envs(self.env_variable)
            .stdin(self.stdin.as_ref().map(File::open).transpose()?.map_or_else(Stdio::null, Stdio::from));
        Ok(command)
    }

    pub fn run(&self) -> Result<Duration> {
        let mut command = self.build_command(&self.arguments)?;
        let start = Instant::now();
        let status = command.status().with_context(|| format!("cannot run {}", self.arguments[0]))?;
        let leading_arguments = &self.arguments[..self.arguments.len().min(6)];
        ensure!(
            status.code().is_some_and(|code| self.expected_statuses.contains(&code)),
            "{leading_arguments:?} exited with {status}"
        );
        Ok(start.elapsed())
    }

    /// Returns the peak resident set size in MB, as reported by GNU time.
    fn measure_peak_memory(&self) -> Option<u64> {
        let arguments: Vec<_> =
            ["time", "--format=%M"].into_iter().chain(self.arguments.iter().map(String::as_str)).collect();
        let output = self.build_command(&arguments).ok()?.stderr(Stdio::piped()).output().ok()?;
        Some(String::from_utf8_lossy(&output.stderr).lines().last()?.parse::<u64>().ok()? * 1024 / 1_000_000)
    }
}

impl Bench {
    pub fn build_kubevet_job<'j>(&self, directory: &'j Path, arguments: &[&str]) -> Job<'j> {
        Job::new(directory, &[&self.kubevet.to_string_lossy()]).with_arguments(arguments.iter().copied())
    }

    pub fn build_kubeconform_job<'j>(&self, directory: &'j Path) -> Job<'j> {
        Job::new(directory, &["kubeconform", "-strict", "-schema-location", &self.schemas])
    }

    pub fn compare_jobs(&self, workload_name: &str, job: &Job, baseline_name: &str, baseline: &Job) -> Result<()> {
        // The first run warms the page cache. Commands that take only milliseconds get more samples.
        let warmup_time = job.run()? + baseline.run()?;
        let run_count = match warmup_time.as_millis() {
            ..300 => self.run_count * 5,
            300..10_000 => self.run_count,
            _ => 1,
        };
        let samples =
            (0..run_count).map(|_| Ok((job.run()?, baseline.run()?))).collect::<Result<(Vec<_>, Vec<_>)>>()?;
        let (job_time, baseline_time) = (compute_median_ms(samples.0), compute_median_ms(samples.1));
        let ratio = match baseline_time / job_time {
            faster @ 1.0.. => format!("{faster:.1}× faster"),
            slower => format!("{:.2}× the time", slower.recip()),
        };
        let peak_memory =
            job.measure_peak_memory().map_or_else(|| "?".to_owned(), |peak_memory| format!("{peak_memory} MB"));
        println!(
            "| {workload_name} | {job_time:.1} ms | {peak_memory} | {baseline_name} | {baseline_time:.1} ms | {ratio} |"
        );
        Ok(())
    }
}

/// Returns the median of `durations` in milliseconds.
fn compute_median_ms(mut durations: Vec<Duration>) -> f64 {
    durations.sort();
    durations[durations.len() / 2].as_secs_f64() * 1000.0
}
