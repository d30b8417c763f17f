//! Rules out, without parsing, the files whose check cannot read a changed file. This only saves time.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::run::Linter;
use crate::api::crd;
use crate::deploy::{BuildGraph, classify};
use crate::extract::Evidence;
use crate::index::Repository;
use crate::path;
use crate::vfs::{File, FileChange, FileSet, KindSummary, Language};

/// A superset of the files whose check can read one of the changed files.
pub enum Readers<'r> {
    All,
    /// Only manifests, kustomizations and chart files changed.
    OfManifests {
        /// The kinds that the changed CRDs mention.
        crd_kinds: KindSummary,
        chart_directories: FxHashSet<&'r str>,
    },
}

impl<'r> Readers<'r> {
    pub fn new(changes: &'r [FileChange], linter: &Linter) -> Self {
        let (head, files) = (linter.context.repository, linter.context.repository.files);
        let list_profiles =
            |repository: Repository| Vec::from_iter(repository.iter_active_profiles().map(|pack| &pack.name));
        if get_base_repository(linter).is_some_and(|base| list_profiles(base) != list_profiles(head)) {
            return Self::All;
        }
        let versions = || changes.iter().flat_map(FileChange::iter_versions);
        let is_manifest = |file: &Arc<File>| {
            let is_yaml = file.language == Some(Language::Yaml) && file.mentions_any_kind();
            is_yaml || BuildGraph::is_graph_input(file) || find_chart_directory(&file.path, files).is_some()
        };
        if !versions().all(|file| is_manifest(file) && !classify::may_pin_version(file)) {
            return Self::All;
        }
        Self::OfManifests {
            crd_kinds: versions()
                .filter(|file| file.kind_summary.has_one_of(crd::get_defining_kinds()))
                .map(|file| &file.kind_summary)
                .collect(),
            chart_directories: versions().filter_map(|file| find_chart_directory(&file.path, files)).collect(),
        }
    }

    pub fn contains(&self, file: &File, linter: &Linter) -> bool {
        let Self::OfManifests { crd_kinds, chart_directories } = self else { return true };
        let (head, base) = (linter.context.repository, get_base_repository(linter));
        file.language != Some(Language::Yaml)
            || file.kind_summary.shares_kind_with(crd_kinds)
            || classify::classify_file(&linter.context.build_graph, file) == Evidence::Unlisted
            || chart_directories.iter().any(|directory| path::is_within(directory, &file.path))
            || [head].into_iter().chain(base).any(|repository| linter.rule_set.may_query_objects(file, repository))
    }
}

fn get_base_repository<'l>(linter: &Linter<'l>) -> Option<Repository<'l>> {
    linter.matcher.as_ref().map(|matcher| Repository { files: &matcher.base.file_set, ..linter.context.repository })
}

/// Returns the directory of the outermost chart that contains `file`.
fn find_chart_directory<'f>(file: &'f str, files: &FileSet) -> Option<&'f str> {
    let is_chart =
        |directory: &&str| path::join(directory, "Chart.yaml").is_some_and(|chart| files.get(&chart).is_some());
    path::ancestors(file).filter(is_chart).last()
}
