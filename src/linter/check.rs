//! One check: the selected files, the files that depend on them, and the builds that use either.
//!
//! A file is a dependent if the inputs that its check records include a changed file. Inputs are known only after a
//! check, so each file that [`Readers`] cannot rule out is checked once, without its builds.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::Result;

use super::changes::Changes;
use super::file::{FileResult, check_file};
use super::readers::Readers;
use super::result_cache::{RecordedResult, ResultCache};
use super::run::Linter;
use super::selection::Selection;
use super::workspace::Workspace;
use super::{Progress, builds, only_new, postprocess};
use crate::diagnostics::{CheckResult, Finding, Rule};
use crate::path;
use crate::vfs::{Base, ChangeSet, File};

/// Files are scheduled by descending size, in buckets of this many bytes.
const SIZE_BUCKET_BYTES: usize = 16 << 10;

pub struct Check<'c> {
    pub linter: &'c Linter<'c>,
    pub workspace: &'c Workspace,
    pub progress: &'c Progress,
    pub cache: Option<&'c ResultCache>,
}

/// Checked files, with their results in the same order.
#[derive(Default)]
struct CheckedFiles<'f> {
    files: Vec<&'f Arc<File>>,
    results: Vec<FileResult>,
}

impl<'c> Check<'c> {
    /// Checks `selection` and its builds, and reports all that they have.
    pub fn check_all(&self, selection: &Selection) -> Result<CheckResult> {
        self.check_with_dependents(selection, CheckedFiles::default())
    }

    /// Checks a part of the repository, and also reports what it breaks elsewhere. With `--changed`, `changed_since`
    /// is the base.
    pub fn check_partial(&self, selection: &Selection, changed_since: Option<&Base>) -> Result<CheckResult> {
        let context = self.linter.context;
        let changes = match changed_since {
            Some(base) => Changes::since_base(selection, base, context, self.workspace),
            None => Changes::from_paths(selection, context.repository.files),
        };
        let selection = selection.with_files(&changes.redeployed);
        let dependents = self.check_dependents(&selection, &changes)?;
        let mut result = self.check_with_dependents(&selection, dependents)?;

        // A skipped build is relevant to each of its input files.
        result.skipped_checks.retain(|(path, skipped)| {
            selection.contains(path) || (skipped.span.is_empty() && skipped.missing_crd.is_none())
        });
        let findings = result.findings.extract_if(.., |finding| !is_caused_by(finding, &selection)).collect();
        if let Some(base) = changed_since {
            let mut elsewhere = CheckResult { findings, ..CheckResult::default() };
            only_new::retain_new_findings(&mut elsewhere, self.workspace, base, self.progress)?;
            result.merge(elsewhere);
        }
        Ok(result)
    }

    /// Returns the files outside `selection` whose recorded inputs include one of `changes`.
    fn check_dependents(&self, selection: &Selection, changes: &Changes) -> Result<CheckedFiles<'c>> {
        if changes.all.is_empty() {
            return Ok(CheckedFiles::default());
        }
        let (context, all_changes, selected_changes) =
            (self.linter.context, ChangeSet::new(&changes.all), ChangeSet::new(changes.selected()));
        let rule_inputs = &self.linter.rule_inputs;
        let readers = match all_changes.affects(rule_inputs) {
            true => Readers::All,
            false => Readers::new(&changes.all, self.linter),
        };
        let mut candidates = self.linter.collect_selected_files(&self.workspace.select_all(&context.build_graph));
        candidates.retain(|file| {
            !selection.contains(&file.path)
                && (changes.may_leave_unused_suppression(file) || readers.contains(file, self.linter))
        });
        let results = self.progress.map_parallel(&candidates, |&file| {
            let recorded = self.check_recorded(file, false);
            // Outside the path arguments, only the effects of the files within them are reported.
            let change_set = if self.workspace.is_target(&file.path) { &all_changes } else { &selected_changes };
            let is_dependent = change_set.affects(&recorded.inputs) || change_set.affects(rule_inputs);
            (is_dependent || changes.may_leave_unused_suppression(file)).then(|| (file, recorded.result.clone()))
        })?;
        let (files, results): (Vec<_>, _) = results.into_iter().flatten().unzip();
        tracing::debug!(
            changes = changes.all.len(),
            candidates = candidates.len(),
            dependents = files.len(),
            "found dependents"
        );
        Ok(CheckedFiles { files, results })
    }

    fn check_with_dependents(&self, selection: &Selection, dependents: CheckedFiles) -> Result<CheckResult> {
        let mut files = self.linter.collect_selected_files(selection);
        // Schedule large manifests first: one that starts last would leave the other threads idle.
        files.sort_by_key(|file| Reverse(if file.mentions_any_kind() { file.size / SIZE_BUCKET_BYTES } else { 0 }));
        let mut results = self.progress.map_parallel(&files, |file| {
            let is_named = selection.named_files.contains(&file.path);
            match self.cache {
                Some(_) => self.check_recorded(file, is_named).result.clone(),
                None => check_file(self.linter, file, is_named),
            }
        })?;
        let build_selection = selection.with_files(dependents.files.iter().copied());
        files.extend(dependents.files);
        results.extend(dependents.results.into_iter().map(|mut dependent| {
            // Counts, skipped checks and failures describe the selected files only.
            let CheckResult { findings, files_with_suppressions, .. } = dependent.result;
            dependent.result = CheckResult { findings, files_with_suppressions, ..CheckResult::default() };
            dependent
        }));
        let (mut result, built_paths) =
            builds::check_builds(self.linter, &build_selection, &files, &results, self.progress)?;

        for (file, file_result) in files.iter().zip(results) {
            result.merge(file_result.result);
            if !built_paths.contains(file.path.as_str()) {
                result.findings.extend(file_result.pre_render_findings);
            }
        }
        let repository = self.linter.context.repository;
        postprocess::finalize_findings(&mut result, repository, &self.linter.rules);
        Ok(result)
    }

    fn check_recorded(&self, file: &Arc<File>, is_named: bool) -> Arc<RecordedResult> {
        let check = || check_file(self.linter, file, is_named);
        // The base counterpart of an object in a changed file depends on all other changed files.
        let is_unchanged = || self.workspace.base.as_ref().is_none_or(|base| !base.is_changed(file));
        match self.cache.filter(|_| is_unchanged()) {
            Some(cache) => cache.get_or_check(&file.path, check),
            None => Arc::new(RecordedResult::new(check)),
        }
    }
}

/// Returns true if `selection` contains the file of `finding`, a related file, or an input of its build.
fn is_caused_by(finding: &Finding, selection: &Selection) -> bool {
    let is_deleted_directory = |input: &String| {
        finding.violation.rule == Rule::Build && selection.paths.iter().any(|path| path::is_within(input, path))
    };
    selection.contains(&finding.path)
        || finding.violation.related.iter().any(|related| selection.contains(&related.path))
        || finding.build_inputs.iter().any(|input| selection.contains(input) || is_deleted_directory(input))
}

impl<'j> Linter<'j> {
    pub fn collect_selected_files(&self, selection: &Selection) -> Vec<&'j Arc<File>> {
        let (file_set, graph) = (self.context.repository.files, &self.context.build_graph);
        let is_readable = |file: &&Arc<File>| {
            file.language.is_some() || selection.named_files.contains(&file.path) || graph.is_referenced(file)
        };
        let is_schema_only = |file: &File| file.is_excluded && self.context.repository.config.is_under_crds(&file.path);
        let mut lookup = file_set.cursor();
        let files = selection.paths.iter().filter_map(|path| lookup(path).or_else(|| graph.get_unlisted_file(path)));
        files.filter(|file| is_readable(file) && !file.has_no_manifests && !is_schema_only(file)).collect()
    }
}
