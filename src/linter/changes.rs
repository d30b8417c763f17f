//! The changes whose effects on other files a partial check reports.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::selection::Selection;
use super::workspace::Workspace;
use crate::deploy::classify::classify_file;
use crate::deploy::{Build, BuildGraph};
use crate::rules::Context;
use crate::rules::source::suppression;
use crate::vfs::{Base, File, FileChange, FileSet, Language};

#[derive(Default)]
pub struct Changes {
    /// The changes within the path arguments come first.
    pub all: Vec<FileChange>,
    selected_count: usize,
    /// The unchanged files that are deployed in another way than at the base. They are reported on like changed ones.
    pub redeployed: Vec<Arc<File>>,
    /// The files with a suppression, among the resources of the builds that are patched differently.
    repatched_with_suppression: FxHashSet<String>,
}

impl Changes {
    /// Treats each selected file as changed.
    pub fn from_paths(selection: &Selection, files: &FileSet) -> Self {
        let all: Vec<_> = selection.paths.iter().map(|path| compare_file(path, files, files)).collect();
        Self { selected_count: all.len(), all, ..Self::default() }
    }

    /// Collects the files that differ from `base`, and those whose deployed form differs because of them.
    pub fn since_base(selection: &Selection, base: &Base, context: &Context, workspace: &Workspace) -> Self {
        let (files, graph) = (context.repository.files, &context.build_graph);
        let paths = selection.paths.iter().chain(&base.changed).chain(iter_changed_scripts(files, base));
        let paths: FxHashSet<_> = paths.collect();
        let mut all: Vec<_> = paths.into_iter().map(|path| compare_file(path, &base.file_set, files)).collect();

        let mut redeployed = Vec::new();
        if all.iter().any(changes_deployment) {
            redeployed = find_redeployed_files(context, &workspace.create_context(&base.file_set));
            redeployed.retain(|file| !selection.contains(&file.path) && workspace.is_checked(file, graph));
        }
        let repatched = find_repatched_files(graph, selection);
        all.extend(redeployed.iter().chain(&repatched).map(|file| compare_file(&file.path, files, files)));
        all.sort_by_key(|change| !workspace.is_target(&change.path));
        let has_suppression =
            |file: &&Arc<File>| file.text().is_ok_and(|text| text.contains(suppression::DIRECTIVE_PREFIX));
        Self {
            selected_count: all.partition_point(|change| workspace.is_target(&change.path)),
            all,
            redeployed,
            repatched_with_suppression: repatched
                .iter()
                .filter(has_suppression)
                .map(|file| file.path.clone())
                .collect(),
        }
    }

    pub fn selected(&self) -> &[FileChange] {
        &self.all[..self.selected_count]
    }

    /// Returns true if `file` may suppress a finding that its build no longer has.
    pub fn may_leave_unused_suppression(&self, file: &File) -> bool {
        self.repatched_with_suppression.contains(&file.path)
    }
}

/// Returns true if `change` can alter how other files are deployed.
pub fn changes_deployment(change: &FileChange) -> bool {
    change.new.is_none()
        || change.iter_versions().any(|file| BuildGraph::is_graph_input(file) || file.name() == "Chart.yaml")
}

fn compare_file(path: &str, old: &FileSet, new: &FileSet) -> FileChange {
    FileChange { path: path.to_owned(), old: old.get(path).cloned(), new: new.get(path).cloned() }
}

/// Yields the changed scripts and Makefiles that [`Base::changed`] lacks, because their names give no language.
fn iter_changed_scripts<'f>(files: &'f FileSet, base: &'f Base) -> impl Iterator<Item = &'f String> {
    let may_be_script =
        |file: &File| file.language.is_none() && (!file.name().contains('.') || file.name().ends_with(".mk"));
    let scripts = files.files().iter().filter(move |file| may_be_script(file) && !file.is_excluded);
    scripts.filter(|file| base.is_changed(file)).map(|file| &file.path)
}

/// Returns the files that are deployed in another way at `head` than at `base`.
fn find_redeployed_files(head: &Context, base: &Context) -> Vec<Arc<File>> {
    let get_usage = |context: &Context, file: &File| {
        let graph = &context.build_graph;
        let is_superseded = context.repository.files.is_superseded_version(&file.path);
        (
            classify_file(graph, file),
            graph.is_deployed(file),
            graph.is_referenced(file),
            graph.is_read_by_kustomize(file),
            is_superseded,
        )
    };
    let files = head.repository.files.files().iter().filter(|file| file.language == Some(Language::Yaml));
    // A version directory that a newer one supersedes is no longer checked, so it cannot gain a finding.
    let current = files.filter(|file| !head.repository.files.is_superseded_version(&file.path));
    current.filter(|file| get_usage(head, file) != get_usage(base, file)).cloned().collect()
}

/// Returns the resources of the builds in which a kustomization, a patch or a deployer is selected.
fn find_repatched_files(graph: &BuildGraph, selection: &Selection) -> Vec<Arc<File>> {
    let mut files = Vec::new();
    for build in &graph.kustomize_builds {
        let resources = || build.resources.iter().map(|(file, _)| file);
        let mut selected_inputs = build.inputs().iter().filter(|input| selection.contains(&input.path));
        if selected_inputs
            .any(|input| !graph.is_plain_resource(input) && resources().all(|file| file.path != input.path))
        {
            files.extend(resources().cloned());
        }
    }
    files
}
