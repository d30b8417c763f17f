//! Renders a kustomize build by running kustomize.

pub(super) mod build;
mod errors;
pub(super) mod kustomization;

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::deployer::Deployer;
use super::subprocess::{KUSTOMIZE, StagingDirectory};
use super::{Build, BuildGraph, KustomizeBuild, RenderError, Sources, flux};
use crate::api::Object;
use crate::extract::Applier;
use crate::index::Repository;
use crate::path;
use crate::vfs::File;
use crate::yaml::{self, Arena};
use kustomization::{ReferenceRole, ReferenceTarget};

/// Kustomize adds this annotation on request. Its value is YAML that names the object's source file.
const ORIGIN_ANNOTATION: &str = "config.kubernetes.io/origin";

impl Build for KustomizeBuild {
    fn name(&self) -> String {
        if self.directory().is_empty() { "." } else { self.directory() }.to_owned()
    }

    fn directory(&self) -> &str {
        &self.layers[0].directory
    }

    fn applier(&self) -> Applier {
        Applier::Deployer
    }

    fn depends_on_deleted_path(&self, path: &str) -> bool {
        self.unresolved_references
            .iter()
            .filter_map(|(_, _, reference)| reference.missing_path())
            .any(|missing| path::is_within(missing, path))
    }

    fn deployer(&self) -> Option<&Deployer> {
        self.deployer.as_ref()
    }

    fn file(&self) -> &Arc<File> {
        &self.layers[0].file
    }

    fn inputs(&self) -> &[Arc<File>] {
        &self.inputs
    }

    fn render(&self, graph: &BuildGraph, repository: Repository) -> Result<Arc<str>, RenderError> {
        let render = || {
            errors::validate_references(self)?;
            let patched = self.deployer.as_ref().filter(|deployer| deployer.parent.is_some()).and_then(|deployer| {
                let deployer = graph.resolve_patched_deployer(deployer, repository).into_owned();
                KustomizeBuild::new(&deployer.directory.clone(), Some(deployer), &graph.kustomizations, repository)
            });
            match patched {
                Some(patched) if patched.has_unresolved_references() => Err(RenderError::Unchecked(
                    "the patches of its parent refer to files that are not in the repository".into(),
                )),
                _ => patched
                    .as_ref()
                    .unwrap_or(self)
                    .run_kustomize()?
                    .map_err(|stderr| errors::classify_error(self, &stderr)),
            }
        };
        self.output_cache.as_ref().map_or_else(render, |output| output.get_or_init(render).clone())
    }

    fn find_source_file(&self, object: &Object, _: &str, repository: Repository) -> Option<Arc<File>> {
        let arena = Arena::new();
        let annotated_file = object.get_annotation(ORIGIN_ANNOTATION).as_text().and_then(|origin| {
            let origin = yaml::parse_documents(origin, &arena).next()?.root?;
            repository.files.open(&path::join(
                self.directory(),
                origin.get("path").as_str().or(origin.get("configuredIn").as_str())?,
            )?)
        });
        Some(annotated_file.unwrap_or_else(|| self.file().clone()))
    }

    fn collect_sources<'a>(
        &'a self,
        object: &Object,
        source_file: &Arc<File>,
        _: Repository,
        arena: &'a Arena,
    ) -> Sources<'a> {
        let mut sources = Sources::new(source_file, arena);
        sources.add_resource(object);
        if let Some(deployer) = &self.deployer {
            sources.add_layer(&deployer.file, deployer.get_kustomize_options(), &[], object);
        }
        for layer in self.find_enclosing_layers(source_file) {
            sources.add_layer(&layer.file, layer.fields(), &layer.references, object);
        }
        sources
    }
}

impl KustomizeBuild {
    fn run_kustomize(&self) -> Result<Result<Arc<str>, String>, RenderError> {
        let _span = tracing::debug_span!("kustomize", directory = self.directory()).entered();
        let kustomize = KUSTOMIZE.as_ref().map_err(Clone::clone)?;
        let staging = StagingDirectory::new()?;
        for file in [ReferenceRole::Resource, ReferenceRole::Patch, ReferenceRole::Data, ReferenceRole::NamedData]
            .into_iter()
            .flat_map(|role| self.iter_files_with_role(role))
        {
            staging.copy_file(file, &format!("tree/{}", file.path))?;
        }
        for (index, layer) in self.layers.iter().enumerate().rev() {
            let fields = if index == 0 { self.build_root_kustomization() } else { layer.staged.clone() };
            let name = Some(layer.file.name()).filter(|name| kustomization::FILE_NAMES.contains(name));
            staging.write_file(
                &format!("tree/{}/{}", layer.directory, name.unwrap_or("kustomization.yaml")),
                fields.to_string(),
            )?;
        }
        let directory = format!("./tree/{}", self.directory());
        let output = kustomize.render(&staging, &[&directory])?;
        let variables = self
            .deployer
            .as_ref()
            .map(|deployer| deployer.spec().get_path("postBuild.substitute"))
            .filter(|map| map.is_map());
        Ok(output.map(|rendered| {
            variables.map(|variables| flux::substitute_variables(&rendered, variables)).unwrap_or(rendered).into()
        }))
    }

    /// Returns the root kustomization merged with the deployer's overrides.
    fn build_root_kustomization(&self) -> Json {
        let mut fields = self.layers[0].staged.as_object().cloned().unwrap_or_default();
        let directories = self.components.iter().filter_map(|component| match &component.target {
            ReferenceTarget::Directory(directory) => {
                Some(kustomization::format_local_path(self.directory(), directory))
            }
            _ => None,
        });
        let extra_fields = [
            ("components".to_owned(), directories.collect()),
            ("buildMetadata".to_owned(), json!(["originAnnotations"])),
        ];
        for (key, addition) in self.deployer.iter().flat_map(Deployer::build_overrides).chain(extra_fields) {
            match (fields.entry(key).or_insert(Json::Null), addition) {
                (Json::Array(items), Json::Array(additions)) => items.extend(additions),
                (Json::Object(entries), Json::Object(additions)) => entries.extend(additions),
                (field, addition) => *field = addition,
            }
        }
        fields.into()
    }

    /// Returns the kustomizations that can modify the objects of `file`, outermost first.
    fn find_enclosing_layers(&self, file: &Arc<File>) -> Vec<&Arc<kustomization::Kustomization>> {
        let mut enclosing: Vec<&Arc<kustomization::Kustomization>> = Vec::new();
        for layer in self.layers.iter().rev() {
            let includes_file = |reference: &kustomization::Reference| match &reference.target {
                ReferenceTarget::File(listed) => listed.path == file.path,
                ReferenceTarget::Directory(directory) => enclosing.iter().any(|inner| inner.directory == *directory),
                _ => false,
            };
            if layer.is_component() || layer.file.path == file.path || layer.references.iter().any(includes_file) {
                enclosing.push(layer);
            }
        }
        enclosing.reverse();
        enclosing
    }

    /// Returns the rendered counterpart of the deployer `original` in this build's output.
    pub(in crate::deploy) fn find_deployer(
        &self,
        original: &Deployer,
        graph: &BuildGraph,
        repository: Repository,
    ) -> Option<Deployer> {
        let (rendered, arena) = (self.render(graph, repository).ok()?, Arena::new());
        let (group, kind) = original.tool.group_and_kind();
        let origin_line = format!("path: {}\n", path::make_relative(self.directory(), &original.file.path));
        let offsets = rendered.match_indices(origin_line.as_str()).map(|(offset, _)| offset);
        let texts = offsets.filter_map(|offset| {
            rendered[rendered[..offset].rfind("\n---\n").map_or(0, |start| start + 5)..].split("\n---\n").next()
        });
        let objects = texts.filter_map(|text| Object::from_node(yaml::parse_documents(text, &arena).next()?.root?));
        let name_matches = objects.filter(|object| {
            object.is_kind(group, kind) && object.name().as_str().is_some_and(|name| name.contains(&original.name))
        });
        let object = name_matches.min_by_key(|object| object.name().as_str().map(str::len))?;
        let mut deployers = Deployer::from_object(original.tool, &original.file, &object, repository.files);
        deployers.sort_by_key(|deployer| deployer.directory != original.directory);
        deployers.into_iter().next()
    }
}
