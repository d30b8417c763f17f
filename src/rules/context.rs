//! The inputs of a check.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::api::{KubernetesVersion, Object};
use crate::deploy::{BuildGraph, Deployer};
use crate::extract::{BranchCondition, Manifest};
use crate::index::{Catalog, Repository};
use crate::text::Span;
use crate::yaml::{self, Node};

/// Repository-wide state shared by all rules.
pub struct Context<'r> {
    pub repository: Repository<'r>,
    pub catalog: Catalog<'r>,
    pub build_graph: BuildGraph,
}

/// An object to check, with its context.
#[derive(Clone, Copy)]
pub struct ObjectContext<'c> {
    pub object: Object<'c>,
    pub manifest: &'c Manifest<'c>,
    /// The file that contains the object, or that it was built from.
    pub path: &'c str,
    /// The target Kubernetes version, if one is configured.
    pub version: Option<KubernetesVersion>,
    /// The object at the base revision, if it may have changed. Its spans refer to the base text.
    pub base_object: Option<Object<'c>>,
    /// Whether the base revision contains an identical object.
    pub is_unchanged: bool,
    /// The conditions of this template variant that the template does not have at the base revision.
    pub new_conditions: &'c [BranchCondition],
    pub find_deployers: &'c dyn Fn() -> Vec<ObjectDeployer>,
    pub repository: Repository<'c>,
    pub catalog: &'c Catalog<'c>,
    pub build_graph: &'c BuildGraph,
}

/// A Flux or Argo CD object that applies the checked object.
pub struct ObjectDeployer {
    pub deployer: Deployer,
    /// It had another destination at the base revision, so it creates the object instead of updating it.
    pub is_redirected: bool,
}

/// A manifest that is not a Kubernetes object, with its context.
pub struct NonObjectContext<'c> {
    pub manifest: &'c Manifest<'c>,
    pub catalog: &'c Catalog<'c>,
    pub stream_cache: &'c StreamCache,
}

/// Whether each YAML stream of one file contains an object, keyed by the stream's source span.
#[derive(Default)]
pub struct StreamCache(RefCell<FxHashMap<Span, bool>>);

impl<'c> ObjectContext<'c> {
    /// Returns a context for `object` with no base version and no deployer.
    pub fn new(object: Object<'c>, manifest: &'c Manifest<'c>, path: &'c str, context: &'c Context<'c>) -> Self {
        Self {
            object,
            manifest,
            path,
            version: context.repository.config.resolve_version(path),
            base_object: None,
            is_unchanged: false,
            new_conditions: &[],
            find_deployers: &Vec::new,
            repository: context.repository,
            catalog: &context.catalog,
            build_graph: &context.build_graph,
        }
    }

    /// Returns the object that the cluster is assumed to store already.
    pub fn stored_object(&self) -> Option<Object<'c>> {
        self.base_object.or(self.is_unchanged.then_some(self.object))
    }
}

impl NonObjectContext<'_> {
    /// Returns true if another document in the manifest's YAML stream is an object.
    pub fn has_object_in_stream(&self) -> bool {
        let source = self.manifest.source;
        let stream_span = source.map_span(Span::new(0, source.text().len()));
        *self.stream_cache.0.borrow_mut().entry(stream_span).or_insert_with(|| {
            let is_object = |root: Node| root.get("kind").as_str() == Some("List") || Object::from_node(root).is_some();
            let mut has_object = false;
            yaml::for_each_document(source.text(), |document| has_object |= document.root.is_some_and(is_object));
            has_object
        })
    }
}
