//! Applies the fixes of findings in memory.

mod apply;
mod save;

use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashSet;

pub use apply::is_sops_file;
pub use save::FixedFile;

use super::Options;
use super::file::check_file;
use super::postprocess::finalize_findings;
use super::run::Linter;
use super::workspace::Workspace;
use crate::diagnostics::Finding;
use crate::index::Repository;

use crate::vfs::{File, FileSet};
use crate::{parallel, path};

/// One fix can expose another: a tab, for example, stops the parser.
const MAX_FIX_PASSES: usize = 100;

/// Fixes the selected files that have any of `findings`.
pub fn fix_files(workspace: &Workspace, options: &Options, findings: &[Finding]) -> Result<Vec<FixedFile>> {
    let context = workspace.create_context(&workspace.file_set);
    let selection = workspace.select_files(&context.build_graph, options);
    let linter = Linter::new(&context, None)?;
    let paths: FxHashSet<_> = findings.iter().map(|finding| &finding.path).collect();
    let mut files = linter.collect_selected_files(&selection);
    // Writing a fixed version of staged content would overwrite the unstaged edits.
    files.retain(|file| paths.contains(&file.path) && !file.differs_from_disk);
    let fixed_files = parallel::map(&files, |file| {
        // A copy keeps the checked content, even if the file on disk changes.
        let original = file.with_content(file.bytes().ok()?.into_owned());
        let (fixed, fix_count) = fix_file(&linter, file, selection.named_files.contains(&file.path))?;
        Some(FixedFile {
            original,
            fixed,
            fix_count,
            location: workspace.file_set.root().join(path::to_native(&file.path)),
        })
    });
    Ok(fixed_files.into_iter().flatten().collect())
}

/// Fixes `original` to a fixed point. Returns the fixed file and the fix count, or `None` if no fix applied.
fn fix_file(linter: &Linter, original: &Arc<File>, is_named: bool) -> Option<(File, usize)> {
    let repository = linter.context.repository;
    let (mut file, mut fix_count) = (original.clone(), 0);
    for _ in 0..MAX_FIX_PASSES {
        let file_result = check_file(linter, &file, is_named);
        let mut result = file_result.result;
        result.findings.extend(file_result.pre_render_findings);
        result.findings.retain(|finding| finding.path == file.path && !finding.violation.fix.is_empty());
        if result.findings.is_empty() {
            break;
        }
        // Suppressions are read from the file set, which must contain this version of the file.
        let single_file_set = FileSet::new(repository.files.root().to_owned(), vec![file.clone()], Vec::new());
        finalize_findings(&mut result, Repository { files: &single_file_set, ..repository }, &linter.rules);
        let Some((fixed_file, applied_count)) = apply::apply_fixes(repository, &file, &result.findings) else { break };
        (file, fix_count) = (Arc::new(fixed_file), fix_count + applied_count);
    }
    Arc::into_inner(file).map(|file| (file, fix_count))
}
