//! Compares the placement and owner rules with a real kube-scheduler and garbage collector.

mod owners;
mod placements;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fastrand::Rng;
use serde_json::Value;

use super::Options;
use super::api::str_or_empty;
use super::linters::{LintResult, to_yaml};
use crate::server::Server;

const TIMEOUT: Duration = Duration::from_secs(300);
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// Generated objects, with what the cluster did with them and what kubevet reported.
struct Trial {
    objects: Vec<Value>,
    outcome: &'static str,
    /// The outcome contradicts any error.
    is_valid: bool,
    lint_result: LintResult,
}

pub fn run(options: &Options, program: &Path) -> Result<()> {
    // No kubelet runs, so no node would lose its `not-ready` taint.
    let server = Server::start(options.binaries.as_deref(), &["--disable-admission-plugins=TaintNodesByCondition"])?;
    let version_info = server.get_json("/version")?;
    let version = str_or_empty(&version_info["gitVersion"]);
    let mut comparison = Comparison { server: &server, options, program, version, rng: Rng::with_seed(options.seed) };
    let mut trials = placements::run_trials(&mut comparison)?;
    trials.extend(owners::run_trials(&mut comparison)?);

    let is_false_positive = |trial: &&Trial| trial.is_valid && !trial.lint_result.errors.is_empty();
    for trial in trials.iter().filter(is_false_positive) {
        println!("false positive: {}\n  kubevet: {}", trial.outcome, trial.lint_result.errors.join("\n  kubevet: "));
        trial.objects.iter().for_each(|object| println!("  {object}"));
    }
    println!(
        "\n{} placements and {} owner pairs, seed {}, Kubernetes {version}",
        options.placements, options.owners, options.seed
    );
    print_statistics(&trials);
    ensure!(!trials.iter().any(|trial| is_false_positive(&trial)), "kubevet rejects objects that work in the cluster");
    Ok(())
}

struct Comparison<'c> {
    server: &'c Server,
    options: &'c Options,
    program: &'c Path,
    version: &'c str,
    rng: Rng,
}

impl Comparison<'_> {
    /// Creates `object` in the collection at `path`, and returns the stored object.
    fn create_object(&self, path: &str, object: &Value) -> Result<Value> {
        let response = self.server.send_request("POST", path, "application/json", &object.to_string())?;
        ensure!(response.is_success(), "POST {path} returned {}: {}", response.status, response.body);
        response.parse_json()
    }

    fn choose<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }
}

fn format_stream(objects: &[Value]) -> String {
    objects.iter().map(|object| format!("---\n{}", to_yaml(object))).collect()
}

/// Polls until `poll` returns a value.
fn wait_until<T>(description: &str, mut poll: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    let start = Instant::now();
    loop {
        if let Some(value) = poll()? {
            return Ok(value);
        }
        ensure!(start.elapsed() < TIMEOUT, "timed out waiting until {description}");
        thread::sleep(POLL_INTERVAL);
    }
}

fn print_statistics(trials: &[Trial]) {
    println!("\n| Outcome | Trials | Errors from kubevet | Only warnings |\n|---|---|---|---|");
    for outcome in trials.iter().map(|trial| trial.outcome).collect::<BTreeSet<_>>() {
        let results = trials.iter().filter(|trial| trial.outcome == outcome).map(|trial| &trial.lint_result);
        let error_count = results.clone().filter(|result| !result.errors.is_empty()).count();
        let warning_count = results.clone().filter(|result| result.errors.is_empty() && result.has_warning).count();
        println!("| {outcome} | {} | {error_count} | {warning_count} |", results.count());
    }
}

type LintResults = BTreeMap<usize, LintResult>;
