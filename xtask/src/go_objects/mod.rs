//! `cargo xtask go-objects`: measures how many faults are detected after injection into typed Go literals.

mod sites;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;

use sites::{Fault, Site};

/// An unchecked site is counted at its field or its object, which may be this many lines away.
const UNCHECKED_WINDOW_LINES: usize = 20;

#[derive(clap::Args)]
pub struct Options {
    /// Checkouts of operators; they are copied, not changed
    #[arg(required = true)]
    directories: Vec<PathBuf>,
    #[arg(long, default_value = "target/release/kubevet")]
    kubevet: PathBuf,
    /// Random seed for selecting sites
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Number of sites to inject each fault into
    #[arg(long, default_value_t = 50)]
    sites: usize,
}

struct GoFile {
    /// The index of the checkout.
    checkout: usize,
    path: String,
    text: String,
}

#[derive(Deserialize)]
struct Report {
    findings: Vec<Entry>,
    unchecked: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    path: String,
    line: usize,
    rule: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    Detected,
    Unchecked,
    Missed,
}

pub fn run(options: &Options) -> Result<()> {
    let kubevet =
        options.kubevet.canonicalize().with_context(|| format!("no binary at {}", options.kubevet.display()))?;
    let temp_directory = tempfile::tempdir()?;
    let roots: Vec<_> =
        (0..options.directories.len()).map(|index| temp_directory.path().join(index.to_string())).collect();
    let (mut files, mut baselines) = (Vec::new(), Vec::new());
    for (index, (directory, root)) in options.directories.iter().zip(&roots).enumerate() {
        files.extend(copy_checkout(directory, root, index)?);
        baselines.push(run_check(&kubevet, root)?);
    }
    let sites: Vec<_> =
        files.iter().flat_map(|file| sites::find_sites(&file.text).into_iter().map(move |it| (file, it))).collect();
    let mut rng = fastrand::Rng::with_seed(options.seed);
    for fault in Fault::ALL {
        let eligible: Vec<_> = sites.iter().filter(|(_, site)| site.fault == fault).collect();
        let mut sample = rng.choose_multiple(eligible.iter().copied(), options.sites);
        sample.sort_by_key(|(file, site)| (file.checkout, &file.path, site.line));
        let mut outcomes = Vec::new();
        for checkout_sample in sample.chunk_by(|(left, _), (right, _)| left.checkout == right.checkout) {
            let index = checkout_sample[0].0.checkout;
            let results = check_injections(&kubevet, &roots[index], checkout_sample, &baselines[index])?;
            for ((file, site), outcome) in
                checkout_sample.iter().zip(&results).filter(|(_, it)| **it != Outcome::Detected)
            {
                println!(
                    "{outcome:?}: {fault:?} at {}:{}",
                    options.directories[index].join(&file.path).display(),
                    site.line
                );
            }
            outcomes.extend(results);
        }
        let [detected, unchecked, missed] = [Outcome::Detected, Outcome::Unchecked, Outcome::Missed]
            .map(|expected| outcomes.iter().filter(|outcome| **outcome == expected).count());
        println!(
            "{fault:?}: {detected} detected, {unchecked} unchecked and {missed} missed, of {} eligible sites",
            eligible.len()
        );
    }
    Ok(())
}

/// Injects a fault at each site of `sample`, checks the copy at `root` once, and restores it.
fn check_injections(
    kubevet: &Path,
    root: &Path,
    sample: &[&(&GoFile, Site)],
    baseline: &Report,
) -> Result<Vec<Outcome>> {
    let mut fault_lines = Vec::new();
    for file_sample in sample.chunk_by(|(left, _), (right, _)| left.path == right.path) {
        let (file, sites) = (file_sample[0].0, Vec::from_iter(file_sample.iter().map(|(_, site)| site)));
        let (text, lines) = sites::inject_faults(&file.text, &sites);
        fs::write(root.join("head").join(&file.path), text)?;
        fault_lines.extend(lines);
    }
    let report = run_check(kubevet, root)?;
    sample.iter().try_for_each(|(file, _)| fs::write(root.join("head").join(&file.path), &file.text))?;
    let find_outcome = |((file, site), line): (&&(&GoFile, Site), usize)| {
        let is_detection = |entry: &Entry| {
            entry.path == file.path && entry.line == line && entry.rule.as_deref() == Some(site.fault.rule_id())
        };
        let count_unchecked = |report: &Report, line: usize| {
            let is_near =
                |entry: &&Entry| entry.path == file.path && entry.line.abs_diff(line) <= UNCHECKED_WINDOW_LINES;
            report.unchecked.iter().filter(is_near).count()
        };
        match report.findings.iter().any(is_detection) {
            true => Outcome::Detected,
            false if count_unchecked(&report, line) > count_unchecked(baseline, site.line) => Outcome::Unchecked,
            false => Outcome::Missed,
        }
    };
    Ok(sample.iter().zip(fault_lines).map(find_outcome).collect())
}

fn run_check(kubevet: &Path, root: &Path) -> Result<Report> {
    let output = Command::new(kubevet)
        .args(["check", "--base-path=../base", "--format=json"])
        .current_dir(root.join("head"))
        .output()?;
    serde_json::from_slice(&output.stdout).with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

/// Copies the Go code of `directory` to `head` and `base` under `root`, without tests and vendored code.
fn copy_checkout(directory: &Path, root: &Path, checkout: usize) -> Result<Vec<GoFile>> {
    let is_included = |entry: &ignore::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(name.starts_with("test") || name.ends_with("_test.go") || matches!(&*name, "vendor" | "e2e" | "fake"))
    };
    let mut files = Vec::new();
    for entry in ignore::WalkBuilder::new(directory).filter_entry(is_included).sort_by_file_path(Path::cmp).build() {
        let source = entry?.into_path();
        let path = source.strip_prefix(directory)?.to_string_lossy().replace('\\', "/");
        if source.is_file() && (path.ends_with(".go") || path.ends_with("go.mod")) {
            let text = fs::read_to_string(&source)?;
            for destination in ["head", "base"].map(|revision| root.join(revision).join(&path)) {
                fs::create_dir_all(destination.parent().unwrap_or(root))?;
                fs::write(destination, &text)?;
            }
            files.push(GoFile { checkout, path, text });
        }
    }
    Ok(files)
}
