//! `--fail-on new-unchecked`: marks the skipped checks that the base does not have.

use std::collections::BTreeMap;

use anyhow::Result;

use super::Progress;
use super::only_new::check_base;
use super::workspace::Workspace;
use crate::diagnostics::{Message, SkippedCheck};
use crate::text::Span;
use crate::vfs::FileSet;

/// Sets `is_new` on each of `skipped_checks` that the change adds. Without a base, all are new.
///
/// The first `checked_count` come from rules, which run on the base too. The others concern files that were not loaded.
pub fn mark_new_skipped_checks(
    skipped_checks: &mut [(String, SkippedCheck)],
    checked_count: usize,
    workspace: &Workspace,
    progress: &Progress,
) -> Result<()> {
    let Some(base) = &workspace.base else {
        skipped_checks.iter_mut().for_each(|(_, skipped)| skipped.is_new = true);
        return Ok(());
    };
    let (checked, not_loaded) = skipped_checks.split_at_mut(checked_count);
    not_loaded.iter_mut().for_each(|(path, skipped)| skipped.is_new = base.changed.contains(path));
    if checked.is_empty() {
        return Ok(());
    }

    let (base_result, deleted) = check_base(checked.iter().map(|(path, _)| path), workspace, base, progress)?;
    let mut base_counts: BTreeMap<_, usize> = BTreeMap::new();
    for ((path, _, reason), source_text) in collect_distinct(&base_result.skipped_checks, &base.file_set) {
        *base_counts.entry((Some(path).filter(|path| !deleted.contains(path)), reason, source_text)).or_default() += 1;
    }
    let mut new_checks = collect_distinct(checked, &workspace.file_set);
    new_checks.retain(|(path, _, reason), source_text| {
        let mut consume_match = |path| {
            let count = base_counts.get_mut(&(path, reason.clone(), source_text.clone()));
            count.filter(|count| **count > 0).map(|count| *count -= 1).is_some()
        };
        !consume_match(Some(path.clone())) && !consume_match(None)
    });
    for (path, skipped) in checked {
        skipped.is_new = new_checks.contains_key(&(path.clone(), skipped.span, skipped.reason.clone()));
    }
    Ok(())
}

/// Maps each distinct skipped check to the first line of its source text, which identifies it when lines move.
fn collect_distinct(
    skipped_checks: &[(String, SkippedCheck)],
    files: &FileSet,
) -> BTreeMap<(String, Span, Message), String> {
    let mut sorted = Vec::from_iter(skipped_checks);
    sorted.sort_by_key(|(path, _)| path);
    let mut distinct = BTreeMap::new();
    for file_checks in sorted.chunk_by(|left, right| left.0 == right.0) {
        let file = files.open(&file_checks[0].0);
        let text = file.as_ref().and_then(|file| file.text().ok()).unwrap_or_default();
        for (path, skipped) in file_checks {
            let first_line = text.get(skipped.span.range()).and_then(|text| text.lines().next()).unwrap_or_default();
            distinct.insert(
                (path.clone(), skipped.span, skipped.reason.clone()),
                first_line.trim().replace(['"', '\''], ""),
            );
        }
    }
    distinct
}
