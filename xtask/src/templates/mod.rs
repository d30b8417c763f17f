//! `cargo xtask templates`: measures how many Go templates are checked, and how many injected errors are detected.

mod injection;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;

#[derive(clap::Args)]
pub struct Options {
    /// Checkouts of operators or charts; they are copied, not changed
    #[arg(required = true)]
    directories: Vec<PathBuf>,
    #[arg(long, default_value = "target/release/kubevet")]
    kubevet: PathBuf,
    /// Random seed for selecting lines and errors
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Number of lines to inject an error into, one at a time
    #[arg(long, default_value_t = 200)]
    lines: usize,
}

struct Template {
    /// The root of the temporary copy of the checkout.
    root: PathBuf,
    path: String,
    text: String,
}

#[derive(Deserialize)]
struct Report {
    findings: Vec<Entry>,
    unchecked: Vec<Entry>,
}

#[derive(Deserialize, PartialEq)]
struct Entry {
    path: String,
    line: usize,
    #[serde(alias = "reason")]
    message: String,
}

pub fn run(options: &Options) -> Result<()> {
    let kubevet =
        options.kubevet.canonicalize().with_context(|| format!("no binary at {}", options.kubevet.display()))?;
    let temp_directory = tempfile::tempdir()?;
    let (mut templates, mut baseline_findings, mut missing_crd_count, mut unchecked_count) =
        (Vec::new(), Vec::new(), 0, 0);
    for (index, directory) in options.directories.iter().enumerate() {
        let root = temp_directory.path().join(index.to_string());
        let checkout_templates = copy_checkout(directory, &root)?;
        // Check the original: the copy omits Go code, which can change the set of unchecked templates.
        let report = run_check(&kubevet, directory, ".")?;
        for template in &checkout_templates {
            let reasons = report.unchecked.iter().filter(|entry| entry.path == template.path);
            let reasons: BTreeSet<_> = reasons.map(|entry| entry.message.as_str()).collect();
            if let Some(reason) = reasons.iter().find(|reason| !reason.contains("CRD")) {
                println!("unchecked: {}: {reason}", template.path);
                unchecked_count += 1;
            } else {
                missing_crd_count += usize::from(!reasons.is_empty());
            }
        }
        templates.extend(checkout_templates);
        baseline_findings.extend(run_check(&kubevet, &root, ".")?.findings);
    }
    let fully_checked_count = templates.len() - unchecked_count - missing_crd_count;
    println!(
        "{} templates: {fully_checked_count} fully checked, {missing_crd_count} with only a missing CRD, {unchecked_count} with other skipped checks",
        templates.len()
    );
    inject_errors(options, &kubevet, &templates, &baseline_findings)
}

/// Injects errors one at a time. An error is detected if its line has a finding that is not in `baseline_findings`.
fn inject_errors(options: &Options, kubevet: &Path, templates: &[Template], baseline_findings: &[Entry]) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(options.seed);
    let sites =
        templates.iter().flat_map(|template| injection::find_sites(&template.text).map(move |site| (template, site)));
    let sampled_sites = rng.choose_multiple(sites, options.lines);
    let mut counts = BTreeMap::<_, (usize, usize)>::new();
    for (template, site) in &sampled_sites {
        let (name, corrupted_text) = site.inject_error(&template.text, &mut rng);
        let file = template.root.join(&template.path);
        fs::write(&file, corrupted_text)?;
        let report = run_check(kubevet, &template.root, &template.path)?;
        fs::write(&file, &template.text)?;
        let is_detection = |entry: &Entry| {
            entry.path == template.path && entry.line == site.line && !baseline_findings.contains(entry)
        };
        let (detected_count, injected_count) = counts.entry(name).or_default();
        *injected_count += 1;
        if report.findings.iter().any(is_detection) {
            *detected_count += 1;
        } else {
            let reason = report.unchecked.iter().find(|entry| entry.path == template.path);
            println!(
                "missed: {name} at {}:{} ({})",
                template.path,
                site.line,
                reason.map_or("", |entry| &entry.message)
            );
        }
    }
    for (name, (detected_count, injected_count)) in counts {
        println!("{name}: {detected_count} of {injected_count} detected at the injected line");
    }
    Ok(())
}

/// Runs `kubevet check` with an empty `PATH`, so that findings come from the template analysis and not from helm.
fn run_check(kubevet: &Path, root: &Path, path: &str) -> Result<Report> {
    let mut command = Command::new(kubevet);
    let output =
        command.args(["check", "--no-base", "--format=json", path]).current_dir(root).env("PATH", "").output()?;
    serde_json::from_slice(&output.stdout).with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

/// Copies the YAML and template helper files from `directory` to `root`, and returns the templates among them.
fn copy_checkout(directory: &Path, root: &Path) -> Result<Vec<Template>> {
    let mut templates = Vec::new();
    for entry in ignore::WalkBuilder::new(directory).sort_by_file_path(Path::cmp).build() {
        let source = entry?.into_path();
        let path = source.strip_prefix(directory)?.to_string_lossy().replace('\\', "/");
        if !source.is_file() || ![".yaml", ".yml", ".tpl", ".in"].iter().any(|extension| path.ends_with(extension)) {
            continue;
        }
        let (destination, bytes) = (root.join(&path), fs::read(&source)?);
        fs::create_dir_all(destination.parent().unwrap_or(root))?;
        fs::write(&destination, &bytes)?;
        let text = String::from_utf8(bytes).ok().filter(|text| is_template(&path, text));
        templates.extend(text.map(|text| Template { root: root.to_owned(), path, text }));
    }
    Ok(templates)
}

/// Returns true for any YAML in a chart's `templates`, and elsewhere for a manifest whose actions read a `.Field`.
fn is_template(path: &str, text: &str) -> bool {
    let reads_field = |rest: &str| {
        let mut tokens = rest.split("}}").next().unwrap_or_default().split([' ', '(']);
        tokens.any(|token| token.strip_prefix('.').is_some_and(|name| name.starts_with(char::is_uppercase)))
    };
    let is_under = |directories: &[&str]| path.split('/').any(|directory| directories.contains(&directory));
    let is_manifest =
        text.contains("apiVersion:") && text.contains("kind:") && text.split("{{").skip(1).any(reads_field);
    let is_excluded = is_under(&["vendor", "testdata", "ci", "unittests"])
        || path.starts_with("test/")
        || path.ends_with(".tpl")
        || path.ends_with("/values.yaml");
    !is_excluded && (is_manifest || (is_under(&["charts"]) && is_under(&["templates"])))
}
