//! Records which files a computation reads.
//!
//! Every accessor of [`FileSet`](super::FileSet) and [`File`] reports what it was asked for, whether or not it finds
//! anything. No caller lists its own dependencies.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;

use super::superseded::is_in_version_directory;
use super::{File, KindSummary, Language};
use crate::{parallel, path};

/// A set of files, present or absent, that a computation looked at.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Input {
    File(String),
    Directory(String),
    Kind(String),
    Language(Language),
    /// The files that mention an API group in this domain.
    Group(String),
    /// Which directories are named like versions.
    VersionDirectories,
}

/// Everything that one computation read.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    direct: FxHashSet<Input>,
    /// The inputs of the cached queries that it used.
    queries: Vec<Arc<Inputs>>,
}

/// One file before and after a change. `old` is `None` if the file was added, and `new` if it was deleted.
#[derive(Clone, Debug)]
pub struct FileChange {
    pub path: String,
    pub old: Option<Arc<File>>,
    pub new: Option<Arc<File>>,
}

/// A set of changes, summarized so that each input is tested in constant time.
#[derive(Default)]
pub struct ChangeSet {
    /// The inputs that the changes affect, other than kinds and groups.
    affected: FxHashSet<Input>,
    kinds: KindSummary,
}

type Recorder = Mutex<Inputs>;

/// Runs `compute`, and returns its result with the inputs that it read on any thread.
pub fn record_inputs<T>(compute: impl FnOnce() -> T) -> (T, Inputs) {
    let recorder = Arc::new(Recorder::default());
    let result = parallel::with_task_context(recorder.clone(), compute);
    (result, std::mem::take(&mut recorder.lock().unwrap_or_else(PoisonError::into_inner)))
}

pub(super) fn record(input: impl FnOnce() -> Input) {
    update_recorder(|inputs| _ = inputs.direct.insert(input()));
}

pub(super) fn record_query(query: &Arc<Inputs>) {
    update_recorder(|inputs| {
        if !inputs.queries.iter().any(|recorded| Arc::ptr_eq(recorded, query)) {
            inputs.queries.push(query.clone());
        }
    });
}

fn update_recorder(update: impl FnOnce(&mut Inputs)) {
    parallel::read_task_context(|recorder: &Recorder| {
        update(&mut recorder.lock().unwrap_or_else(PoisonError::into_inner))
    });
}

impl FileChange {
    /// Yields the old and the new version, as far as they exist.
    pub fn iter_versions(&self) -> impl Iterator<Item = &Arc<File>> {
        self.old.iter().chain(&self.new)
    }
}

impl ChangeSet {
    pub fn new(changes: &[FileChange]) -> Self {
        let mut affected = FxHashSet::default();
        for change in changes {
            let directories = path::ancestors(&change.path).chain([change.path.as_str()]);
            affected.extend(directories.map(|directory| Input::Directory(directory.to_owned())));
            affected.insert(Input::File(change.path.clone()));
            affected.extend(change.iter_versions().filter_map(|file| file.language).map(Input::Language));
            let is_added_or_deleted = change.old.is_none() || change.new.is_none();
            if is_added_or_deleted && is_in_version_directory(&change.path) {
                affected.insert(Input::VersionDirectories);
            }
        }
        let kinds = changes.iter().flat_map(FileChange::iter_versions).map(|file| &file.kind_summary).collect();
        Self { affected, kinds }
    }

    /// Returns true if a computation that read `inputs` may have another result after these changes.
    pub fn affects(&self, inputs: &Inputs) -> bool {
        let is_affected = |input: &Input| match input {
            Input::Kind(kind) => self.kinds.has_kind(kind),
            Input::Group(domain) => self.kinds.has_group(domain),
            _ => self.affected.contains(input),
        };
        inputs.direct.iter().any(is_affected) || inputs.queries.iter().any(|query| self.affects(query))
    }
}
