//! A session: the files of a repository, and all that is cached about them between checks.

use std::path::Path;

use anyhow::Result;

use super::changes::changes_deployment;
use super::check::Check;
use super::fix::{self, FixedFile};
use super::result_cache::ResultCache;
use super::run::Linter;
use super::workspace::Workspace;
use super::{FixMode, Options, Progress, ReportScope, new_unchecked, only_new};
use crate::config;
use crate::diagnostics::CheckResult;
use crate::index::Repository;
use crate::rules::Context;
use crate::vfs::{ChangeSet, Inputs};

pub struct Session {
    options: Options,
    workspace: Workspace,
    results: ResultCache,
    /// The [`Linter::rule_inputs`] of the last check.
    rule_inputs: Inputs,
}

impl Session {
    pub fn open(options: Options) -> Result<Self> {
        let workspace = tracing::debug_span!("load").in_scope(|| Workspace::open(&options))?;
        Ok(Self { options, workspace, results: ResultCache::default(), rule_inputs: Inputs::default() })
    }

    /// Sets the content of the file at `path` in memory, as for an unsaved buffer, or removes the file for `None`.
    ///
    /// The configuration decides which files are loaded, so a change to it needs a new session.
    pub fn update_file(&mut self, path: &str, content: Option<Vec<u8>>) -> Result<()> {
        anyhow::ensure!(path != config::FILE_NAME, "a change to {path} needs a new session");
        let change = self.workspace.update_file(path, content);
        let change_set = ChangeSet::new(std::slice::from_ref(&change));
        // The build graph is computed for each check, so what was derived from it has no recorded input to match.
        if change.old.is_none() || changes_deployment(&change) {
            self.workspace.file_set.clear_queries();
            self.results = ResultCache::default();
        } else if change_set.affects(&self.rule_inputs) {
            self.results = ResultCache::default();
        } else {
            self.results.invalidate(&change_set);
        }
        Ok(())
    }

    /// Like [`Self::check`], but applies the fixes in memory if the options ask for that, and returns the findings
    /// that remain. No file is written. An incremental session checks again only what the fixes affect.
    pub fn check_and_fix(&mut self, progress: &Progress) -> Result<(CheckResult, Vec<FixedFile>)> {
        let result = self.check(progress)?;
        let Some(fix_mode) = self.options.fix_mode.filter(|_| !result.findings.is_empty()) else {
            return Ok((result, Vec::new()));
        };
        let fixed_files = fix::fix_files(&self.workspace, &self.options, &result.findings)?;
        // A read-only file will not be saved, so its findings remain.
        let updates = fixed_files.iter().filter(|file| fix_mode == FixMode::Diff || !file.is_read_only());
        for file in updates.filter(|file| file.fixed.path != config::FILE_NAME) {
            self.update_file(&file.fixed.path, Some(file.fixed.bytes()?.into_owned()))?;
        }
        Ok((if fixed_files.is_empty() { result } else { self.check(progress)? }, fixed_files))
    }

    /// Checks the files that the options select. Fails with [`Cancelled`](super::Cancelled) if `progress` is cancelled.
    pub fn check(&mut self, progress: &Progress) -> Result<CheckResult> {
        let _span = tracing::debug_span!("check").entered();
        let Self { options, workspace, results, rule_inputs } = self;
        let context = workspace.create_context(&workspace.file_set);
        context.catalog.crds.validate_configured_paths()?;
        let selection = workspace.select_files(&context.build_graph, options);
        let linter = Linter::new(&context, workspace.base.as_ref())?;
        rule_inputs.clone_from(&linter.rule_inputs);
        linter.validate_rule_ids()?;

        let check = Check { linter: &linter, workspace, progress, cache: options.is_incremental.then_some(results) };
        // Standard input is no part of the repository, so no other file depends on it.
        let mut result = if selection.is_full_check || (options.paths.is_empty() && options.stdin.is_some()) {
            check.check_all(&selection)?
        } else {
            let changed_since = workspace.base.as_ref().filter(|_| options.scope == ReportScope::Changed);
            check.check_partial(&selection, changed_since)?
        };
        context
            .catalog
            .crds
            .check_configured_files(|file| selection.is_full_check || selection.contains(&file.path))?;
        if let Some(base) = workspace.base.as_ref().filter(|_| options.only_new || workspace.config.only_new) {
            only_new::retain_new_findings(&mut result, workspace, base, progress)?;
        }
        let checked_count = result.skipped_checks.len();
        result.merge(selection.describe_omitted_files(&workspace.file_set));
        if options.scope == ReportScope::All {
            selection.skip_named_files_without_result(&mut result, &context.build_graph, &workspace.file_set);
        }
        result.merge(workspace.collect_load_errors());
        if options.marks_new_unchecked {
            new_unchecked::mark_new_skipped_checks(&mut result.skipped_checks, checked_count, workspace, progress)?;
        }
        Ok(result)
    }

    /// Returns what the rules know about the repository, without running any.
    pub fn create_context(&self) -> Context<'_> {
        self.workspace.create_context(&self.workspace.file_set)
    }

    pub fn repository(&self) -> Repository<'_> {
        Repository { files: &self.workspace.file_set, config: &self.workspace.config }
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn working_directory(&self) -> &Path {
        &self.workspace.working_directory
    }

    /// Returns the commit or path that the check compares with.
    pub fn base_name(&self) -> Option<String> {
        self.workspace.base_name()
    }
}
