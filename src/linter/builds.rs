//! Checks the kustomize and Helm output that depends on the selected files.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::file::FileResult;
use super::rendered::{check_rendered, index_objects_by_identity};
use super::run::Linter;
use super::selection::Selection;
use super::{Cancelled, Progress};
use crate::deploy::helm::HelmBuild;
use crate::deploy::{Build, BuildError, Deployer, KustomizeBuild, RenderError};
use crate::diagnostics::{CheckResult, Condition, Finding, Rule, Violation, code, message, text};
use crate::path;
use crate::rules::chart_values;
use crate::rules::cluster::duplicate_object;
use crate::vfs::File;
use crate::yaml::Arena;

pub struct BuildChecker<'b> {
    pub linter: &'b Linter<'b>,
    /// The pre-render result of each checked file, by path.
    file_results: FxHashMap<&'b str, &'b FileResult>,
}

enum Job<'j> {
    Kustomize(&'j KustomizeBuild),
    Helm(&'j HelmBuild),
}

/// Runs the builds that have a selected input. Also returns the paths of the resources that kustomize built.
pub fn check_builds(
    linter: &Linter,
    selection: &Selection,
    files: &[&Arc<File>],
    file_results: &[FileResult],
    progress: &Progress,
) -> Result<(CheckResult, FxHashSet<String>), Cancelled> {
    let (mut result, mut built_paths) = (check_missing_source_paths(linter), FxHashSet::default());
    let jobs = select_affected_builds(linter, selection);
    if !jobs.is_empty() {
        let checker = BuildChecker {
            linter,
            file_results: files.iter().map(|file| file.path.as_str()).zip(file_results).collect(),
        };
        for (job, (job_result, was_built)) in jobs.iter().zip(progress.map_parallel(&jobs, |job| checker.run_job(job))?)
        {
            result.merge(job_result);
            if let (Job::Kustomize(kustomize_build), true) = (job, was_built) {
                built_paths.extend(kustomize_build.resources.iter().map(|(file, _)| file.path.clone()));
            }
        }
    }
    Ok((result, built_paths))
}

fn select_affected_builds<'j>(linter: &'j Linter, selection: &Selection) -> Vec<Job<'j>> {
    let graph = &linter.context.build_graph;
    let is_affected = |build: &dyn Build| {
        let is_selected = |file: &Arc<File>| selection.contains(&file.path);
        let is_current =
            || is_selected(build.file()) || !linter.context.repository.files.is_superseded_version(&build.file().path);
        (build.inputs().iter().any(is_selected) || graph.iter_upstream_files(build).any(is_selected)) && is_current()
    };
    let has_deleted_input = |kustomize_build: &KustomizeBuild| {
        kustomize_build.has_unresolved_references()
            && selection.paths.iter().any(|path| kustomize_build.depends_on_deleted_path(path))
    };
    let kustomize_jobs = graph
        .kustomize_builds
        .iter()
        .filter(|kustomize_build| is_affected(*kustomize_build) || has_deleted_input(kustomize_build))
        .map(Job::Kustomize);
    kustomize_jobs
        .chain(graph.helm_builds.iter().filter(|helm_build| is_affected(*helm_build)).map(Job::Helm))
        .collect()
}

/// Reports each deployer whose source directory is missing but existed at the base. Any other missing directory
/// may belong to another repository.
fn check_missing_source_paths(linter: &Linter) -> CheckResult {
    let existed_at_base = |deployer: &&Deployer| {
        linter.matcher.as_ref().is_some_and(|matcher| matcher.was_deployed_from_repository(deployer))
    };
    let to_finding = |deployer: &Deployer| {
        let message = message!("the path {} does not exist, so nothing is deployed from it", code(&deployer.directory));
        let violation = Violation {
            help: Some("correct the path".into()),
            ..Violation::new(Rule::Build, deployer.path(), message)
        };
        Finding { build_inputs: vec![deployer.directory.clone()], ..Finding::new(&deployer.file.path, violation) }
    };
    CheckResult {
        findings: linter
            .context
            .build_graph
            .unresolved_deployers
            .iter()
            .filter(existed_at_base)
            .map(to_finding)
            .collect(),
        ..CheckResult::default()
    }
}

impl BuildChecker<'_> {
    /// Returns true if the source text of `file` may differ from the applied object, now or at the base.
    pub fn needs_build(&self, file: &File) -> bool {
        !self.linter.context.build_graph.is_plain_resource(file)
            || self.linter.was_transformed(file)
            || self.file_results.get(file.path.as_str()).is_some_and(|file_result| file_result.has_ambiguous_boolean)
    }

    /// Returns the result of `job`, and whether its build ran successfully.
    fn run_job(&self, job: &Job) -> (CheckResult, bool) {
        let mut result = CheckResult::default();
        let (build, kustomize_build): (&dyn Build, _) = match *job {
            Job::Helm(helm_build) => {
                let matcher = self.linter.matcher.as_ref().filter(|matcher| matcher.has_changed(helm_build));
                result = chart_values::check_values(
                    helm_build,
                    self.linter.context,
                    matcher.map(|matcher| &matcher.base.file_set),
                );
                (helm_build, None)
            }
            Job::Kustomize(kustomize_build) if self.should_build(kustomize_build) => {
                (kustomize_build, Some(kustomize_build))
            }
            Job::Kustomize(kustomize_build) => {
                result.findings = if self.may_have_duplicates(kustomize_build) {
                    self.find_duplicates(kustomize_build)
                } else {
                    Vec::new()
                };
                return (result, false);
            }
        };
        match (self.check_build(build, &mut result), kustomize_build) {
            (Ok(()), _) => return (result, true),
            (Err(RenderError::Unchecked(reason)), Some(_)) => {
                result.skip_file(&build.file().path, message!("{} was not built: {}", text(build.name()), reason))
            }
            (Err(RenderError::Unchecked(reason)), None) => result.skip_file(
                &build.file().path,
                message!("the chart was not rendered with {}: {}", text(build.name()), reason),
            ),
            (Err(RenderError::Rejected(errors)), _) => self.report_build_errors(build, errors, &mut result),
            (Err(RenderError::Failed(finding, condition)), _) => {
                self.report_failure(build, *finding, condition, &mut result)
            }
            (Err(RenderError::Duplicate(error)), _) => {
                let duplicates = kustomize_build
                    .map(|kustomize_build| self.find_duplicates(kustomize_build))
                    .filter(|findings| !findings.is_empty());
                match duplicates {
                    Some(findings) => result.findings = findings,
                    None => self.report_build_errors(build, vec![*error], &mut result),
                }
            }
        }
        (result, false)
    }

    fn should_build(&self, kustomize_build: &KustomizeBuild) -> bool {
        let has_transformed_file = || kustomize_build.resources.iter().any(|(file, _)| self.needs_build(file));
        !kustomize_build.is_plain_directory()
            && (kustomize_build.has_transformations()
                || kustomize_build.has_unresolved_references()
                || has_transformed_file())
    }

    fn check_build(&self, build: &dyn Build, result: &mut CheckResult) -> Result<(), RenderError> {
        let (linter, arena) = (self.linter, Arena::new());
        let rendered = build.render(&linter.context.build_graph, linter.context.repository)?;
        let is_changed = linter.matcher.as_ref().map(|matcher| matcher.has_changed(build));
        let matcher = linter.matcher.as_ref().filter(|_| is_changed == Some(true) && build.may_be_deployed());
        let base_objects =
            matcher.and_then(|matcher| matcher.render_base_build(build)).transpose().unwrap_or_else(|_| {
                let reason = message!("{} was not compared with the base, where it does not build", text(build.name()));
                result.skip_file(&build.file().path, reason);
                None
            });
        let base_objects =
            base_objects.map(|rendered| index_objects_by_identity(linter, &rendered, &arena)).unwrap_or_default();
        result.merge(check_rendered(self, build, &rendered, &base_objects, is_changed == Some(false)));
        Ok(())
    }

    /// Adds `finding` to `result`, unless a syntax error in an input of `build` is reported and so explains it.
    fn report_failure(
        &self,
        build: &dyn Build,
        mut finding: Finding,
        condition: Option<Condition>,
        result: &mut CheckResult,
    ) {
        let file_results = build.inputs().iter().filter_map(|file| self.file_results.get(file.path.as_str()));
        let is_cause = |other: &Finding| match other.violation.rule.id() {
            "yaml-tab" => other.path == finding.path || path::file_name(&other.path).starts_with('_'),
            "yaml-syntax" | "template-syntax" => other.path == finding.path && other.violation.is_certain(),
            _ => false,
        };
        if file_results.flat_map(|file_result| &file_result.result.findings).any(is_cause) {
            return result.skip_file(
                &build.file().path,
                message!("the chart was not rendered with {}: a template has a syntax error", text(build.name())),
            );
        }
        let matcher = self.linter.matcher.as_ref().filter(|matcher| condition.is_some() && matcher.has_changed(build));
        let rendered_at_base =
            matcher.and_then(|matcher| matcher.render_base_build(build)).is_some_and(|base| base.is_ok());
        finding.violation.condition(condition.filter(|_| !rendered_at_base));
        let build_inputs = build.inputs().iter().map(|file| file.path.clone()).collect();
        result.findings.push(Finding { builds: vec![build.name()], build_inputs, ..finding });
    }

    fn report_build_errors(&self, build: &dyn Build, errors: Vec<BuildError>, result: &mut CheckResult) {
        let matcher = self.linter.matcher.as_ref();
        let built_at_base =
            || matcher.is_some_and(|matcher| matcher.has_changed(build) && matcher.is_buildable_at_base(build));
        let is_in_use = build.deployer().is_some() || built_at_base();
        let condition = (!is_in_use).then(|| {
            Condition::assume("no deployer references this directory, so it may be unused or be completed by a script")
        });
        let to_finding = |error: BuildError| {
            let mut violation = Violation::new(Rule::Build, error.span, error.message);
            violation.help(error.help).condition(condition.clone());
            let inputs = || build.inputs().iter().map(|file| file.path.clone()).collect();
            let build_inputs = error.missing_path.map_or_else(inputs, |missing| vec![missing]);
            Finding { build_inputs, builds: vec![build.name()], ..Finding::new(&error.path, violation) }
        };
        let classifier = self.linter.classifier();
        for error in errors {
            match (!is_in_use)
                .then(|| classifier.find_incomplete_build_reason(build.file(), error.missing_path.as_deref()))
                .flatten()
            {
                Some(reason) => result.skip_file(&build.file().path, reason),
                None => result.findings.push(to_finding(error)),
            }
        }
    }

    /// Compares object fingerprints. Parses an unchecked file only if it shares a kind with a checked file, or if
    /// the kustomization itself was checked.
    fn may_have_duplicates(&self, kustomize_build: &KustomizeBuild) -> bool {
        let files = kustomize_build.resources.iter().map(|(file, _)| file);
        let (checked_files, other_files): (Vec<_>, Vec<_>) =
            files.partition(|file| self.file_results.contains_key(file.path.as_str()));
        let mut fingerprints: Vec<u64> = checked_files
            .iter()
            .flat_map(|file| &self.file_results[file.path.as_str()].fingerprints)
            .copied()
            .collect();
        let is_kustomization_checked =
            kustomize_build.kustomization_paths().any(|path| self.file_results.contains_key(path));
        let kinds = checked_files.iter().filter(|_| !other_files.is_empty()).map(|file| &file.kind_summary).collect();
        for file in other_files
            .into_iter()
            .filter(|file| is_kustomization_checked || file.kind_summary.shares_kind_with(&kinds))
        {
            self.linter.context.repository.for_each_object_in(file, |object, manifest| {
                fingerprints.extend(duplicate_object::compute_fingerprint(&object, manifest.context));
            });
        }
        fingerprints.sort_unstable();
        fingerprints.windows(2).any(|pair| pair[0] == pair[1])
    }

    fn find_duplicates(&self, kustomize_build: &KustomizeBuild) -> Vec<Finding> {
        let files: Vec<_> = kustomize_build.resources.iter().map(|(file, _)| file).collect();
        let mut findings =
            duplicate_object::find_duplicates(&files, !kustomize_build.is_plain_directory(), self.linter.context);
        for finding in &mut findings {
            finding.build_inputs.extend(kustomize_build.kustomization_paths().map(str::to_owned));
        }
        findings
    }
}
