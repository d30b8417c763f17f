//! Finds the Kubernetes versions that the repository's own objects pin, such as OpenShift's ClusterVersion.

use std::sync::Arc;

use crate::api::{KubernetesVersion, Object};
use crate::index::Repository;
use crate::packs::{self, VersionField};
use crate::vfs::File;

/// Returns the oldest pinned version, with the path of the file that pins it.
pub fn find_oldest_pin(repository: Repository) -> Arc<Option<(KubernetesVersion, String)>> {
    #[derive(PartialEq, Eq, Hash)]
    struct OldestPinKey;
    let find_pins = |field: &'static VersionField| {
        repository.query_objects(&field.api_group, &field.kind, |file, object: Object| {
            let (_, rest) = object.root.get_path(&field.field).as_str()?.split_once('.')?;
            let minor: u8 = rest.split(['.', '-', '+']).next()?.parse().ok()?;
            Some((KubernetesVersion(minor.checked_add(field.minor_offset)?), file.path.clone()))
        })
    };
    repository.files.query(OldestPinKey, || iter_version_fields().flat_map(find_pins).min())
}

pub fn may_pin_version(file: &File) -> bool {
    iter_version_fields().any(|field| file.mentions_kind(&field.kind))
}

fn iter_version_fields() -> impl Iterator<Item = &'static VersionField> {
    packs::load_packs().iter().flat_map(|pack| &pack.version_fields)
}
