//! A cached index of the objects of one kind, shared by all rules.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Repository;
use crate::api::{Object, diff};
use crate::diagnostics::{Message, Violation};
use crate::path;
use crate::text::Span;
use crate::vfs::File;
use crate::yaml::{Arena, Node, OwnedNode};

/// An object that outlives its document. Clones share its nodes.
#[derive(Clone)]
pub struct IndexedObject {
    pub file: Arc<File>,
    /// The span of `metadata.name` in `file`.
    pub name_span: Span,
    root: OwnedNode,
}

/// The objects of one kind, in file order.
pub struct ObjectIndex {
    objects: Vec<IndexedObject>,
    by_name: Positions,
    by_namespace: Positions,
}

/// Indexes into [`ObjectIndex::objects`]. The key of an absent value is the empty string.
type Positions = FxHashMap<String, Vec<usize>>;

impl Repository<'_> {
    /// Returns the objects of `group` and `kind`, as they are written.
    pub fn get_objects(&self, group: &str, kind: &str) -> Arc<ObjectIndex> {
        #[derive(PartialEq, Eq, Hash)]
        struct ObjectsKey(String, String);
        self.files.query(ObjectsKey(group.to_owned(), kind.to_owned()), || {
            ObjectIndex::new(self.query_manifests(group, kind, |file, object, manifest| {
                Some(IndexedObject::new(file, &object, manifest.source.map_span(object.name().primary_span())))
            }))
        })
    }
}

impl IndexedObject {
    pub fn new(file: &Arc<File>, object: &Object, name_span: Span) -> Self {
        Self { file: file.clone(), name_span, root: OwnedNode::new(&object.root) }
    }

    pub fn root(&self) -> Node<'_> {
        self.root.node()
    }

    pub fn metadata(&self) -> Node<'_> {
        self.root().get("metadata")
    }

    pub fn spec(&self) -> Node<'_> {
        self.root().get("spec")
    }

    pub fn name(&self) -> Node<'_> {
        self.metadata().get("name")
    }

    pub fn namespace(&self) -> Node<'_> {
        self.metadata().get("namespace")
    }

    pub fn to_object(&self) -> Option<Object<'_>> {
        Object::from_node(self.root())
    }

    /// Returns a copy of the object that lives as long as `arena`.
    pub fn copy_into<'a>(&self, arena: &'a Arena) -> Option<Object<'a>> {
        Object::from_node(self.root().copy_into(arena))
    }

    /// Adds this object to the related locations of `violation`.
    pub fn relate_to(&self, violation: &mut Violation, message: impl Into<Message>) {
        violation.related(&self.file.path, self.name_span, message);
    }

    /// Returns true if the object may be in the same cluster as the objects of the file at `path`. Files outside
    /// `clusters/<name>` may be deployed to any cluster.
    pub fn may_share_cluster(&self, path: &str) -> bool {
        let (own, other) = (path::find_cluster_directory(&self.file.path), path::find_cluster_directory(path));
        own == other || own.is_empty() || other.is_empty()
    }
}

impl ObjectIndex {
    pub fn new(objects: Vec<IndexedObject>) -> Self {
        let group_by = |get_key: fn(&IndexedObject) -> Node| {
            let mut positions = Positions::default();
            for (index, object) in objects.iter().enumerate() {
                positions.entry(get_key(object).as_text().unwrap_or_default().to_owned()).or_default().push(index);
            }
            positions
        };
        Self { by_name: group_by(IndexedObject::name), by_namespace: group_by(IndexedObject::namespace), objects }
    }

    pub fn objects(&self) -> &[IndexedObject] {
        &self.objects
    }

    pub fn iter_by_name(&self, name: &str) -> impl Iterator<Item = &IndexedObject> + Clone + use<'_> {
        self.by_name.get(name).into_iter().flatten().map(|&index| &self.objects[index])
    }

    /// Yields the objects in `namespace`, and then those without one, which may be deployed to any namespace.
    pub fn iter_by_namespace(&self, namespace: &str) -> impl Iterator<Item = &IndexedObject> + use<'_> {
        let positions = [namespace, ""].map(|namespace| self.by_namespace.get(namespace));
        positions.into_iter().flatten().flatten().map(|&index| &self.objects[index])
    }

    /// Returns the definition nearest to `from_path`, or `None` if there is none or equally near definitions differ.
    pub fn find_nearest(&self, name: &str, namespace: Option<&str>, from_path: &str) -> Option<&IndexedObject> {
        let candidates = self.iter_by_name(name).filter(|object| {
            let namespaces = namespace.zip(object.namespace().as_text());
            namespaces.is_none_or(|(expected, actual)| expected == actual) && object.may_share_cluster(from_path)
        });
        let get_proximity = |object: &&IndexedObject| {
            (object.namespace().is_set(), path::common_prefix_depth(&object.file.path, from_path))
        };
        let nearest = candidates.clone().max_by_key(get_proximity)?;
        let mut ties = candidates.filter(|object| get_proximity(object) == get_proximity(&nearest));
        ties.all(|object| diff::is_identical(&object.root(), &nearest.root())).then_some(nearest)
    }
}
