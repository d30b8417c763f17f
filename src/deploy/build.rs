//! The interface shared by kustomize and Helm builds.

use std::sync::Arc;

use super::deployer::Deployer;
use super::provenance::Origin;
use super::{BuildGraph, Sources};
use crate::api::Object;
use crate::diagnostics::{Condition, Finding, Message, Rule, Violation, message, text};
use crate::extract::Applier;
use crate::index::Repository;
use crate::path;
use crate::text::Span;
use crate::vfs::File;
use crate::yaml::{Arena, FieldPath};

/// One run of a renderer: a root kustomization, or a chart with one set of values.
pub trait Build: Sync {
    /// Returns the display name used in findings.
    fn name(&self) -> String;

    fn directory(&self) -> &str;

    fn applier(&self) -> Applier;

    fn deployer(&self) -> Option<&Deployer>;

    /// Returns the file that represents the build.
    fn file(&self) -> &Arc<File>;

    /// Returns all input files.
    fn inputs(&self) -> &[Arc<File>];

    /// Returns true if deleting the file at `path` changed this build.
    fn depends_on_deleted_path(&self, path: &str) -> bool {
        path::is_within(self.directory(), path)
    }

    fn render(&self, graph: &BuildGraph, repository: Repository) -> Result<Arc<str>, RenderError>;

    /// Returns the file that the rendered `object` comes from. `document` is the object's text.
    fn find_source_file(&self, object: &Object, document: &str, repository: Repository) -> Option<Arc<File>>;

    /// Collects the sources that may have set the fields of `object`, which comes from `source_file`.
    fn collect_sources<'a>(
        &'a self,
        object: &Object,
        source_file: &Arc<File>,
        repository: Repository,
        arena: &'a Arena,
    ) -> Sources<'a>;

    /// Returns the location of the input value that the template at `origin` copied into the field of `violation`.
    fn locate_value(
        &self,
        _violation: &Violation,
        _field_path: &FieldPath,
        _origin: &Origin,
        _document: &str,
        _repository: Repository,
    ) -> Option<(Arc<File>, Span)> {
        None
    }

    /// Returns the reason why a violation of `rule` at `origin` may be caused by the renderer, not by the manifest.
    fn get_skip_reason(&self, _rule: &Rule, _origin: &Origin) -> Option<&'static str> {
        None
    }

    /// Returns true if a cluster may contain the objects that this build rendered at the base revision.
    fn may_be_deployed(&self) -> bool {
        true
    }

    /// Returns true if the rendered value at `field_path` may differ from the deployed value.
    fn has_unknown_values(&self, _field_path: &FieldPath, _origin: &Origin) -> bool {
        false
    }

    fn is_same_as(&self, other: &dyn Build) -> bool {
        self.directory() == other.directory()
            && self.name() == other.name()
            && self.deployer().map(Deployer::identity_key) == other.deployer().map(Deployer::identity_key)
    }
}

#[derive(Clone, Debug)]
pub enum RenderError {
    /// The build requires something that kubevet disallows or cannot find. Holds the reason.
    Unchecked(Message),
    /// Kustomize rejects the build.
    Rejected(Vec<BuildError>),
    /// Kustomize rejects the build because two objects have the same identity.
    Duplicate(Box<BuildError>),
    /// A template of the chart fails. The condition applies unless the same build renders at the base revision.
    Failed(Box<Finding>, Option<Condition>),
}

#[derive(Clone, Debug)]
pub struct BuildError {
    pub path: String,
    pub span: Span,
    pub message: Message,
    pub help: Message,
    /// The path that does not exist, if that is the cause.
    pub missing_path: Option<String>,
}

impl From<std::io::Error> for RenderError {
    fn from(error: std::io::Error) -> Self {
        Self::Unchecked(message!("cannot write to the staging directory: {}", text(error)))
    }
}
