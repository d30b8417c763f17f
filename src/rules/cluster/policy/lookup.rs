//! Finds the other objects that admission reads: Namespaces and parameter objects.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::api::Object;
use crate::diagnostics::Violation;
use crate::index::{IndexedObject, ObjectIndex, Repository};
use crate::rules::ObjectContext;
use crate::text::Span;
use crate::yaml::{Arena, Node, Value};

/// The repository's objects, together with those under `policies:` whose files are excluded.
#[derive(Default)]
pub struct ObjectLookup {
    /// The API group, kind and index of each kind that has such excluded objects.
    extended_indexes: Vec<(String, String, Arc<ObjectIndex>)>,
}

/// The known properties of an object's target Namespace.
pub struct NamespaceInfo<'a> {
    /// The Namespace manifest, if the repository contains it.
    pub definition: Option<IndexedObject>,
    pub labels: Node<'a>,
}

impl ObjectLookup {
    pub fn new(repository: Repository, configured: &[IndexedObject]) -> Self {
        let is_excluded =
            |indexed: &&IndexedObject| repository.files.get(&indexed.file.path).is_none_or(|file| file.is_excluded);
        let mut by_kind: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for indexed in configured.iter().filter(is_excluded) {
            if let Some(Object { group, kind, .. }) = indexed.to_object() {
                by_kind
                    .entry((group, kind))
                    .or_insert_with(|| repository.get_objects(group, kind).objects().to_vec())
                    .push(indexed.clone());
            }
        }
        let indexes = by_kind
            .into_iter()
            .map(|((group, kind), objects)| (group.to_owned(), kind.to_owned(), Arc::new(ObjectIndex::new(objects))));
        Self { extended_indexes: indexes.collect() }
    }

    pub fn get_objects(&self, repository: Repository, group: &str, kind: &str) -> Arc<ObjectIndex> {
        let extended = self.extended_indexes.iter().find(|entry| entry.0 == group && entry.1 == kind);
        extended.map_or_else(|| repository.get_objects(group, kind), |(.., index)| index.clone())
    }

    /// A Namespace that is not in the repository has its name label; all its other labels are unknown.
    pub fn get_namespace_info<'a>(
        &self,
        context: &ObjectContext,
        name: Node<'a>,
        arena: &'a Arena,
    ) -> NamespaceInfo<'a> {
        let namespaces = self.get_objects(context.repository, "", "Namespace");
        let definition = name.as_text().and_then(|name| namespaces.find_nearest(name, None, context.path));
        let declared_labels = match definition {
            Some(namespace) => namespace.metadata().get("labels").copy_into(arena),
            None => Node::new(Value::Unknown(""), Span::NONE),
        };
        NamespaceInfo { definition: definition.cloned(), labels: build_namespace_labels(name, declared_labels, arena) }
    }
}

impl NamespaceInfo<'_> {
    /// Adds the Namespace manifest to the related locations of `violation`.
    pub fn relate_to(&self, violation: &mut Violation) {
        if let Some(namespace) = &self.definition {
            namespace.relate_to(violation, "the Namespace is defined here");
        }
    }
}

/// Adds `kubernetes.io/metadata.name`, which the API server sets on every Namespace, to `declared_labels`.
pub fn build_namespace_labels<'a>(name: Node<'a>, declared_labels: Node<'a>, arena: &'a Arena) -> Node<'a> {
    let name_label = name
        .synthesize_child("kubernetes.io/metadata.name", if name.is_null() { Value::Unknown("") } else { name.value });
    let other_labels = declared_labels.all_entries().iter().filter(|label| label.key != name_label.key);
    let entries = arena.alloc_slice_copy(&other_labels.copied().chain([name_label]).collect::<Vec<_>>());
    Node { key: "labels", value: Value::Map { entries, open: declared_labels.is_open() }, ..declared_labels }
}
