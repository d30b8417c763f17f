//! Matches objects and builds in the working tree to their counterparts at the base revision.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::classify::classify_file;
use super::{Build, BuildGraph, Deployer, RenderError};
use crate::api::{Identity, Object, Scope};
use crate::extract::{self, BranchCondition, Input, Manifest, ManifestRole};
use crate::index::{Catalog, Repository};
use crate::vfs::{Base, File};
use crate::yaml::{Arena, Node, OwnedNode};
use crate::{parallel, path};

pub struct BaseMatcher<'p> {
    pub base: &'p Base,
    catalog: &'p Catalog<'p>,
    graph: &'p BuildGraph,
    base_graph: OnceLock<BuildGraph>,
    /// A kustomization or deployer changed, so the roles of files may differ from those at the base revision.
    has_graph_changes: bool,
    deleted_paths: Vec<&'p String>,
    moves: OnceLock<FxHashMap<(String, Identity), OwnedNode>>,
}

/// Matches the objects of one changed file.
pub struct FileMatcher<'p> {
    matcher: &'p BaseMatcher<'p>,
    path: &'p str,
    base_file: Option<&'p Arc<File>>,
    arena: &'p Arena,
    /// The most recently queried conditions. `objects` holds the base file's objects under these conditions.
    cached_conditions: Option<Vec<BranchCondition>>,
    objects: FxHashMap<Identity, Vec<Node<'p>>>,
    /// The queried conditions that also occur in the base file.
    shared_conditions: Vec<BranchCondition>,
}

/// For one identity, the objects removed from a file and the paths of the files that it was added to.
#[derive(Default)]
struct MoveCandidates {
    removed_objects: Vec<OwnedNode>,
    added_paths: Vec<String>,
}

impl<'p> BaseMatcher<'p> {
    pub fn new(base: &'p Base, catalog: &'p Catalog<'p>, graph: &'p BuildGraph) -> Self {
        let has_graph_changes =
            base.changed.iter().filter_map(|path| base.file_set.get(path)).any(|old| BuildGraph::is_graph_input(old));
        let deleted_paths = base.changed.iter().filter(|path| catalog.repository.files.get(path).is_none()).collect();
        Self {
            base,
            catalog,
            graph,
            has_graph_changes,
            deleted_paths,
            base_graph: OnceLock::new(),
            moves: OnceLock::new(),
        }
    }

    fn base_repository(&self) -> Repository<'p> {
        Repository { files: &self.base.file_set, ..self.catalog.repository }
    }

    fn base_graph(&self) -> &BuildGraph {
        self.base_graph.get_or_init(|| BuildGraph::new(self.base_repository()))
    }

    /// Returns true if a kustomization transformed the objects of `file` at the base revision and none does now.
    pub fn was_transformed(&self, file: &str) -> bool {
        let is_transformed = |graph: &BuildGraph, file| classify_file(graph, file).role() == ManifestRole::Transformed;
        self.has_graph_changes
            && self
                .base
                .file_set
                .get(file)
                .is_some_and(|old| !is_transformed(self.graph, old) && is_transformed(self.base_graph(), old))
    }

    pub fn has_changed(&self, build: &dyn Build) -> bool {
        let has_deleted_input = || self.deleted_paths.iter().any(|path| build.depends_on_deleted_path(path));
        build.inputs().iter().chain(self.graph.iter_upstream_files(build)).any(|file| self.base.is_changed(file))
            || has_deleted_input()
    }

    /// Returns the base revision's counterpart of `build`. Without an exact match, treats it as renamed if exactly one
    /// similar build was removed and exactly one added.
    fn find_base_build(&self, build: &dyn Build) -> Option<&dyn Build> {
        let base_builds = || self.base_graph().iter_builds().filter(|old| old.applier() == build.applier());
        let contains_build =
            |graph: &BuildGraph, build: &dyn Build| graph.iter_builds().any(|other| other.is_same_as(build));
        let take_single = |mut builds: Vec<_>| builds.pop().filter(|_| builds.is_empty());
        base_builds().find(|old| old.is_same_as(build)).or_else(|| {
            let removed_builds = || base_builds().filter(|old| !contains_build(self.graph, *old));
            let old = take_single(removed_builds().filter(|old| is_similar_build(*old, build)).collect())?;
            let added_builds = self
                .graph
                .iter_builds()
                .filter(|new| is_similar_build(old, *new) && !contains_build(self.base_graph(), *new));
            (added_builds.count() == 1).then_some(old)
        })
    }

    /// Renders the base counterpart of `build`. Returns `None` if there is none.
    pub fn render_base_build(&self, build: &dyn Build) -> Option<Result<Arc<str>, RenderError>> {
        Some(self.find_base_build(build)?.render(self.base_graph(), self.base_repository()))
    }

    /// Returns true if the base counterpart of `build` renders. An unchecked build is assumed to render.
    pub fn is_buildable_at_base(&self, build: &dyn Build) -> bool {
        self.render_base_build(build).is_some_and(|result| matches!(result, Ok(_) | Err(RenderError::Unchecked(_))))
    }

    /// Returns true if, at the base revision, the same deployer with the same source had its directory in this
    /// repository.
    pub fn was_deployed_from_repository(&self, deployer: &Deployer) -> bool {
        let may_have_moved = self.base.changed.contains(&deployer.file.path) || !self.deleted_paths.is_empty();
        let is_same = |old: &Deployer| {
            old.identity_key() == deployer.identity_key()
                && old.get_source_repository() == deployer.get_source_repository()
        };
        may_have_moved && self.base_graph().iter_builds().filter_map(|build| build.deployer()).any(is_same)
    }

    /// Returns true if, at the base revision, `deployer` deployed `object` to a different cluster or namespace.
    pub fn is_redirected(&self, deployer: &Deployer, object: &Object) -> bool {
        let inherits_namespace =
            object.namespace().is_null() && self.catalog.get_scope(object.group, object.kind) != Some(Scope::Cluster);
        let has_other_destination = |old: &Deployer| {
            old.identity_key() == deployer.identity_key()
                && old.get_destination(inherits_namespace) != deployer.get_destination(inherits_namespace)
        };
        self.has_graph_changes
            && self.base_graph().iter_builds().filter_map(|build| build.deployer()).any(has_other_destination)
    }

    pub fn create_file_matcher(&'p self, path: &'p str, arena: &'p Arena) -> FileMatcher<'p> {
        let head = self.catalog.repository.files;
        let base_file =
            self.base.file_set.get(path).or_else(|| self.base.file_set.get(&head.find_previous_version_path(path)?));
        let (objects, shared_conditions) = (FxHashMap::default(), Vec::new());
        FileMatcher { matcher: self, path, base_file, arena, cached_conditions: None, objects, shared_conditions }
    }

    fn for_each_identity(
        &self,
        repository: Repository,
        file: &File,
        conditions: &[BranchCondition],
        mut visit: impl FnMut(Identity, &Manifest),
    ) {
        let Ok(text) = file.text() else { return };
        let input =
            Input { assumed_conditions: conditions, ..Input::new(repository.files, repository.config, file, &text) };
        extract::visit_manifests(&input, &mut |manifest: &Manifest| {
            let object = Object::from_node(manifest.root).filter(|_| manifest.context.role == ManifestRole::Applied);
            if let Some(identity) = object.and_then(|object| self.catalog.get_identity(&object)) {
                visit(identity, manifest);
            }
        });
    }

    /// Returns the objects that were added to and removed from the changed file at `path`.
    fn diff_object_identities(&self, path: &str) -> (FxHashSet<Identity>, FxHashMap<Identity, OwnedNode>) {
        let (head, old) = (self.catalog.repository, self.base_repository());
        let is_applied_manifest = |graph: &BuildGraph, file: &File| {
            file.mentions_any_kind() && classify_file(graph, file).role() == ManifestRole::Applied
        };
        let (mut present, mut retained, mut removed) =
            (FxHashSet::default(), FxHashSet::default(), FxHashMap::default());
        if let Some(file) = head.files.get(path).filter(|file| is_applied_manifest(self.graph, file)) {
            self.for_each_identity(head, file, &[], |identity, _| present.extend([identity]));
        }
        if let Some(file) = old.files.get(path).filter(|file| is_applied_manifest(self.base_graph(), file)) {
            self.for_each_identity(old, file, &[], |identity, manifest| {
                if present.contains(&identity) {
                    retained.insert(identity);
                } else {
                    removed.entry(identity).or_insert_with(|| OwnedNode::new(&manifest.root));
                }
            });
        }
        (&present - &retained, removed)
    }

    /// Returns the objects removed from exactly one file of a cluster and added to exactly one, keyed by the new path.
    fn find_moves(&self) -> FxHashMap<(String, Identity), OwnedNode> {
        let changed: Vec<_> = self.base.changed.iter().collect();
        if !changed.iter().any(|path| self.base.file_set.get(path).is_some()) {
            return FxHashMap::default();
        }
        // An external base may be a dump of one cluster, with no directory that identifies the cluster.
        let has_cluster_directories = !self.base.is_external
            || self.base.file_set.files().iter().any(|old| {
                self.base.changed.contains(&old.path) && !path::find_cluster_directory(&old.path).is_empty()
            });
        let mut candidates_by_identity: FxHashMap<(&str, Identity), MoveCandidates> = FxHashMap::default();
        for (path, (added, removed)) in
            changed.iter().zip(parallel::map(&changed, |path| self.diff_object_identities(path)))
        {
            let cluster = if has_cluster_directories { path::find_cluster_directory(path) } else { "" };
            added.into_iter().for_each(|identity| {
                candidates_by_identity.entry((cluster, identity)).or_default().added_paths.push((*path).clone())
            });
            removed.into_iter().for_each(|(identity, root)| {
                candidates_by_identity.entry((cluster, identity)).or_default().removed_objects.push(root)
            });
        }
        // A cluster dump includes the namespace, which a manifest may omit for kubectl to supply.
        let dumped = candidates_by_identity
            .iter()
            .filter(|((_, identity), candidates)| candidates.added_paths.is_empty() && !identity.namespace.is_empty());
        let dumped =
            dumped.flat_map(|(key, candidates)| candidates.removed_objects.iter().map(move |root| (key, root)));
        let dumped: Vec<_> = dumped
            .filter(|(_, root)| root.node().get_path("metadata.uid").is_set())
            .map(|(key, root)| (key.clone(), root.clone()))
            .collect();
        for ((cluster, identity), root) in dumped {
            candidates_by_identity
                .entry((cluster, Identity { namespace: String::new(), ..identity }))
                .or_default()
                .removed_objects
                .push(root);
        }
        let moves = candidates_by_identity
            .into_iter()
            .filter(|(_, candidates)| candidates.removed_objects.len() == 1 && candidates.added_paths.len() == 1);
        moves
            .map(|((_, identity), candidates)| {
                ((candidates.added_paths[0].clone(), identity), candidates.removed_objects[0].clone())
            })
            .collect()
    }

    /// Returns the base object of `identity` if it was moved to the file at `path`.
    fn find_moved_object(&self, path: &str, identity: &Identity) -> Option<Node<'_>> {
        self.moves.get_or_init(|| self.find_moves()).get(&(path.to_owned(), identity.clone())).map(OwnedNode::node)
    }
}

/// Returns true if the builds have the same directory, the same deployer, or else the same name and cluster.
fn is_similar_build(build: &dyn Build, other: &dyn Build) -> bool {
    let (name, other_name) = (build.name(), other.name());
    match build.deployer().zip(other.deployer()) {
        _ if build.directory() == other.directory() && name == other_name => true,
        Some((build, other)) => build.identity_key() == other.identity_key(),
        None => {
            path::file_name(&name) == path::file_name(&other_name)
                && path::find_cluster_directory(&build.file().path) == path::find_cluster_directory(&other.file().path)
        }
    }
}

impl<'p> FileMatcher<'p> {
    pub fn find_base_object(&mut self, identity: &Identity, conditions: &[BranchCondition]) -> Option<Object<'p>> {
        if self.cached_conditions.as_deref() != Some(conditions) {
            self.cached_conditions = Some(conditions.to_vec());
            self.objects.clear();
            self.shared_conditions.clear();
            if let Some(file) = self.base_file.filter(|file| !self.matcher.was_transformed(&file.path)) {
                self.matcher.for_each_identity(
                    self.matcher.base_repository(),
                    file,
                    conditions,
                    |identity, manifest| {
                        self.objects.entry(identity).or_default().push(manifest.root.copy_into(self.arena));
                        self.shared_conditions.clone_from(&manifest.context.conditions);
                    },
                );
            }
        }
        match self.objects.get(identity).map(Vec::as_slice) {
            Some([root]) => Object::from_node(*root),
            Some(_) => None,
            None => Object::from_node(self.matcher.find_moved_object(self.path, identity)?),
        }
    }

    /// Returns the most recently queried conditions that do not occur in the base file.
    pub fn new_conditions(&self) -> impl Iterator<Item = &BranchCondition> {
        self.cached_conditions.iter().flatten().filter(|condition| !self.shared_conditions.contains(condition))
    }
}
