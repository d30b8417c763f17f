//! On-demand lookup of the objects in a file set.

use std::sync::Arc;

use crate::api::Object;
use crate::config::Config;
use crate::extract::{self, Input, Manifest, ManifestRole};
use crate::packs::{self, Pack};
use crate::parallel;
use crate::vfs::{File, FileSet};

/// A file set and its configuration. Rules query other objects here, and only files that mention the requested kind
/// are parsed. Checking a single file therefore has the same context as a full run.
#[derive(Clone, Copy)]
pub struct Repository<'r> {
    pub files: &'r FileSet,
    pub config: &'r Config,
}

impl Repository<'_> {
    /// Returns the active packs: those in `config.profiles` or, if it is unset, those whose API groups the files use.
    pub fn iter_active_profiles(&self) -> impl Iterator<Item = &'static Pack> {
        packs::load_packs().iter().filter(|pack| match &self.config.profiles {
            _ if pack.always => true,
            Some(names) => names.contains(&pack.name),
            None => pack.groups.iter().any(|group| self.files.mentions_group(group)),
        })
    }

    /// Calls `visit` for each object in `file`, including embedded manifests but excluding documentation.
    pub fn for_each_object_in(&self, file: &File, mut visit: impl FnMut(Object, &Manifest)) {
        let Ok(text) = file.text() else { return };
        extract::visit_manifests(&Input::new(self.files, self.config, file, &text), &mut |manifest: &Manifest| {
            if let Some(object) =
                Object::from_node(manifest.root).filter(|_| manifest.context.role != ManifestRole::Documentation)
            {
                visit(object, manifest);
            }
        });
    }

    /// Applies `map_object` to each object of `group` and `kind`, in file order. Callers cache the result.
    pub fn query_objects<T: Send>(
        &self,
        group: &str,
        kind: &str,
        map_object: impl Fn(&Arc<File>, Object) -> Option<T> + Sync,
    ) -> Vec<T> {
        self.query_manifests(group, kind, |file, object, _| map_object(file, object))
    }

    pub(super) fn query_manifests<T: Send>(
        &self,
        group: &str,
        kind: &str,
        map_object: impl Fn(&Arc<File>, Object, &Manifest) -> Option<T> + Sync,
    ) -> Vec<T> {
        let candidate_files: Vec<_> = self
            .files
            .files_with_kind(kind)
            .filter(|file| !group.contains('.') || file.kind_summary.has_group(group))
            .collect();
        let results = parallel::map(&candidate_files, |file| {
            let mut results = Vec::new();
            self.for_each_object_in(file, |object, manifest| {
                results.extend(object.is_kind(group, kind).then(|| map_object(file, object, manifest)).flatten())
            });
            results
        });
        results.into_iter().flatten().collect()
    }
}
