//! The paths under `.Values` that a chart reads.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Chart, has_undefined_call};
use crate::api::KubernetesVersion;
use crate::extract::template::evaluator::SymbolicEvaluator;
use crate::extract::template::helpers::Helpers;
use crate::extract::template::syntax;
use crate::path;
use crate::vfs::FileSet;

/// Paths have a dot before each key, as in `.image.tag`. The empty path is `.Values` itself.
#[derive(Default)]
pub struct ValueReads {
    /// Includes each prefix of a path that is read.
    accessed: BTreeSet<String>,
    /// The values that are printed, iterated over or passed to a function, so that any key in them may be read.
    consumed: BTreeSet<String>,
}

impl ValueReads {
    /// Returns the reads of the chart in `directory`, or `None` if it runs templates that cannot be analyzed.
    pub fn load(files: &FileSet, directory: &str) -> Arc<Option<Self>> {
        #[derive(PartialEq, Eq, Hash)]
        struct ValueReadsKey(String);
        files.query(ValueReadsKey(directory.to_owned()), || Self::collect(files, &Chart::load(files, directory)))
    }

    fn collect(files: &FileSet, chart: &Chart) -> Option<Self> {
        if has_undefined_call(files, &chart.directory) || files.has_symlink_under(&chart.resolve_path("templates")) {
            return None;
        }
        let (mut reads, helpers) = (Self::default(), Helpers::new(KubernetesVersion::NEWEST, None));
        for file in chart.iter_templates(files) {
            let text = file.text().ok()?;
            reads = SymbolicEvaluator::new(&text, &syntax::parse(&text).ok()?, &helpers).record_value_reads(reads);
        }
        // Templates may pass any other file, or a value, to `tpl`.
        let other_files = chart.iter_files(files).filter(|file| {
            let relative_path = path::strip_directory(&chart.directory, &file.path).unwrap_or(&file.path);
            !path::has_ancestor_named(&["templates"], relative_path) && !file.name().contains(".md")
        });
        for text in other_files.filter_map(|file| file.text().ok()) {
            for (offset, _) in text.match_indices(".Values.") {
                let name_length = text[offset..].find(|c: char| !is_path_character(c)).unwrap_or(text.len() - offset);
                reads.record_use(&text[offset..offset + name_length]);
            }
        }
        let dependency_keys = chart.dependencies.iter().map(|dependency| dependency.key.as_str());
        for path in
            dependency_keys.chain(chart.conditions.iter().map(String::as_str)).chain(["global", "tags", "exports"])
        {
            reads.record_use(&format!(".Values.{path}"));
        }
        Some(reads)
    }

    /// Records that a template evaluates `expression`.
    pub(in crate::extract::template) fn record_access(&mut self, expression: &str) {
        let mut path = parse_path(expression).unwrap_or_default();
        while !path.is_empty() && !self.accessed.contains(path) {
            self.accessed.insert(path.to_owned());
            path = path.rsplit_once('.').map_or("", |(parent, _)| parent);
        }
    }

    /// Records that a template uses the whole value of `expression`.
    pub(in crate::extract::template) fn record_use(&mut self, expression: &str) {
        self.record_access(expression);
        self.consumed.extend(parse_path(expression).map(str::to_owned));
    }

    pub fn is_accessed(&self, path: &str) -> bool {
        self.accessed.contains(path)
    }

    pub fn is_consumed(&self, path: &str) -> bool {
        self.consumed.contains(path)
    }

    /// Yields the keys that are read from the map at `path`.
    pub fn iter_accessed_keys(&self, path: &str) -> impl Iterator<Item = &str> {
        let prefix = format!("{path}.");
        let descendants = self.accessed.range(prefix.clone()..);
        descendants.map_while(move |descendant| descendant.strip_prefix(&prefix)).filter(|key| !key.contains('.'))
    }
}

/// Returns the path that `expression` selects from `.Values`, unless it is a call or an element of a `range`.
fn parse_path(expression: &str) -> Option<&str> {
    let (receiver, path) = expression
        .split_once(".Values")
        .filter(|(_, path)| path.chars().all(is_path_character))
        .or_else(|| expression.rsplit_once(".Values"))?;
    let is_call = receiver.contains(' ') && !receiver.starts_with('(');
    let path = path.strip_prefix(".AsMap").unwrap_or(path);
    (!is_call && path.chars().all(is_path_character)).then_some(path)
}

fn is_path_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '.' | '_' | '-' | '/')
}
