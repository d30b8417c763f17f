//! A kustomize build: a kustomization that is deployed or that no other includes, with its transitive references.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::kustomization::{self, Kustomization, Reference, ReferenceRole, ReferenceTarget};
use crate::deploy::RenderError;
use crate::deploy::deployer::{Deployer, Tool};
use crate::index::Repository;
use crate::limits;
use crate::text::Span;
use crate::vfs::{File, FileSet};
use crate::yaml::Node;

/// The kustomizations of a repository, by directory.
pub type Kustomizations = BTreeMap<String, Arc<Kustomization>>;

#[derive(Clone)]
pub struct KustomizeBuild {
    pub deployer: Option<Deployer>,
    /// The root kustomization first.
    pub(in crate::deploy) layers: Vec<Arc<Kustomization>>,
    /// The components that the deployer adds.
    pub(in crate::deploy) components: Vec<Reference>,
    /// Each resource file, and whether its objects are transformed.
    pub resources: Vec<(Arc<File>, bool)>,
    pub(in crate::deploy) inputs: Vec<Arc<File>>,
    /// The referencing file, span and cause of each reference that cannot be resolved.
    pub(in crate::deploy) unresolved_references: Vec<(Arc<File>, Span, UnresolvedReference)>,
    /// Caches the rendered output if this build patches deployers, whose builds reuse it.
    pub(in crate::deploy) output_cache: Option<OnceLock<Result<Arc<str>, RenderError>>>,
}

#[derive(Clone)]
pub(in crate::deploy) enum UnresolvedReference {
    Missing(String),
    NoKustomization(String),
    Cycle,
    Forbidden(&'static str),
}

impl UnresolvedReference {
    pub fn missing_path(&self) -> Option<&str> {
        match self {
            UnresolvedReference::Missing(path) | UnresolvedReference::NoKustomization(path) => Some(path),
            UnresolvedReference::Cycle | UnresolvedReference::Forbidden(_) => None,
        }
    }
}

impl KustomizeBuild {
    /// Returns `None` if `directory` does not exist in `file_set`.
    pub(in crate::deploy) fn new(
        directory: &str,
        deployer: Option<Deployer>,
        kustomizations: &Kustomizations,
        repository: Repository,
    ) -> Option<Self> {
        let file_set = repository.files;
        let root_layer = kustomizations.get(directory).cloned().or_else(|| {
            let deployer = deployer.as_ref()?;
            let is_checked = |file: &Arc<File>| !repository.config.is_explicitly_excluded(&file.path);
            Some(Arc::new(match kustomization::find_kustomization_file(directory, file_set).filter(is_checked) {
                Some(excluded_file) => Kustomization::load_file(&excluded_file, file_set),
                None => Kustomization::generate_implicit(deployer, repository)?,
            }))
        })?;
        let component_entries =
            deployer.iter().flat_map(|deployer| deployer.get_kustomize_options().get("components").items());
        let components = component_entries.filter_map(|item| {
            let target =
                kustomization::resolve_reference(item.as_str()?, directory, ReferenceRole::Component, file_set);
            let may_be_missing =
                deployer.as_ref()?.get_kustomize_options().get("ignoreMissingComponents").as_bool() == Some(true);
            (!may_be_missing || !matches!(target, ReferenceTarget::Missing(_))).then_some(Reference {
                role: ReferenceRole::Component,
                span: item.span,
                target,
            })
        });
        let components: Vec<_> = components.collect();
        let build = Self {
            deployer: deployer.clone(),
            layers: Vec::new(),
            components: components.clone(),
            resources: Vec::new(),
            inputs: Vec::new(),
            unresolved_references: Vec::new(),
            output_cache: None,
        };
        let mut walker = ReferenceWalker {
            build,
            kustomizations,
            file_set,
            directory_stack: Vec::new(),
            visited: FxHashSet::default(),
        };
        walker.visit_layer(root_layer, deployer.as_ref().is_some_and(Deployer::has_transformations));
        if let Some(deployer) = &deployer {
            walker.build.inputs.push(deployer.file.clone());
            components.iter().for_each(|component| walker.visit_reference(&deployer.file, component, true));
        }
        walker.build.inputs.sort_by(|left, right| left.path.cmp(&right.path));
        walker.build.inputs.dedup_by(|left, right| left.path == right.path);
        Some(walker.build)
    }

    pub fn kustomization_paths(&self) -> impl Iterator<Item = &str> {
        self.layers.iter().map(|layer| layer.file.path.as_str())
    }

    /// Returns true if the files are applied individually, without kustomize.
    pub fn is_plain_directory(&self) -> bool {
        self.deployer
            .as_ref()
            .is_some_and(|deployer| deployer.tool == Tool::Argo && Arc::ptr_eq(&deployer.file, &self.layers[0].file))
    }

    /// Returns true if the output can only be determined by running kustomize.
    pub fn has_transformations(&self) -> bool {
        self.resources.iter().any(|(_, is_transformed)| *is_transformed)
            || self.layers.iter().any(|layer| layer.has_transformations())
    }

    pub fn has_unresolved_references(&self) -> bool {
        !self.unresolved_references.is_empty()
    }

    pub(in crate::deploy) fn iter_files_with_role(&self, role: ReferenceRole) -> impl Iterator<Item = &Arc<File>> {
        let references =
            self.layers.iter().flat_map(|layer| &layer.references).filter(move |reference| reference.role == role);
        references
            .filter_map(|reference| if let ReferenceTarget::File(file) = &reference.target { Some(file) } else { None })
    }

    /// Returns true if a patch, replacement or plugin may reference `field`.
    pub(in crate::deploy) fn may_patch_field(&self, field: &str) -> bool {
        let deployer_texts =
            self.deployer.iter().map(|deployer| deployer.get_kustomize_options().to_json().to_string());
        let files =
            self.iter_files_with_role(ReferenceRole::Patch).filter_map(|file| Some(file.text().ok()?.into_owned()));
        let mut texts = self.layers.iter().map(|layer| layer.staged.to_string()).chain(deployer_texts).chain(files);
        texts.any(|text| text.contains(field))
    }

    /// Returns true if a patch or replacement mentions `kind`.
    pub(in crate::deploy) fn may_patch_kind(&self, kind: &str) -> bool {
        let mentions_kind = |field: Node| field.is_set() && field.to_json().to_string().contains(kind);
        let fields = self
            .layers
            .iter()
            .map(|layer| layer.fields())
            .chain(self.deployer.iter().map(Deployer::get_kustomize_options));
        let mut inline = fields
            .flat_map(|fields| fields.entries())
            .filter(|field| field.key.starts_with("patches") || field.key == "replacements");
        inline.any(|field| mentions_kind(*field))
            || self.iter_files_with_role(ReferenceRole::Patch).any(|file| file.mentions_kind(kind))
    }
}

struct ReferenceWalker<'w> {
    build: KustomizeBuild,
    kustomizations: &'w Kustomizations,
    file_set: &'w FileSet,
    /// The directories on the current include path, for cycle detection.
    directory_stack: Vec<String>,
    visited: FxHashSet<(String, bool)>,
}

impl ReferenceWalker<'_> {
    fn visit_layer(&mut self, layer: Arc<Kustomization>, is_transformed: bool) {
        let is_transformed = is_transformed || layer.has_transformations();
        if !self.visited.insert((layer.directory.clone(), is_transformed)) {
            return;
        }
        self.directory_stack.push(layer.directory.clone());
        self.build.inputs.push(layer.file.clone());
        self.build.layers.push(layer.clone());
        layer.references.iter().for_each(|reference| self.visit_reference(&layer.file, reference, is_transformed));
        self.directory_stack.pop();
    }

    fn visit_reference(&mut self, referencing_file: &Arc<File>, reference: &Reference, is_transformed: bool) {
        let unresolved = match &reference.target {
            ReferenceTarget::File(file) => {
                self.build.inputs.push(file.clone());
                self.build
                    .resources
                    .extend((reference.role == ReferenceRole::Resource).then(|| (file.clone(), is_transformed)));
                return;
            }
            ReferenceTarget::Directory(directory) if self.directory_stack.contains(directory) => {
                UnresolvedReference::Cycle
            }
            ReferenceTarget::Directory(_) if self.directory_stack.len() > limits::NESTING.max => {
                UnresolvedReference::Forbidden("too many levels of nested kustomizations")
            }
            ReferenceTarget::Directory(directory) => {
                let load_unindexed = || {
                    Some(Arc::new(Kustomization::load_file(
                        &kustomization::find_kustomization_file(directory, self.file_set)?,
                        self.file_set,
                    )))
                };
                match self.kustomizations.get(directory).cloned().or_else(load_unindexed) {
                    Some(layer) => return self.visit_layer(layer, is_transformed),
                    None => UnresolvedReference::NoKustomization(directory.clone()),
                }
            }
            ReferenceTarget::Missing(path) => UnresolvedReference::Missing(path.clone()),
            ReferenceTarget::Forbidden(requirement) => UnresolvedReference::Forbidden(requirement),
        };
        self.build.unresolved_references.push((referencing_file.clone(), reference.span, unresolved));
    }
}
