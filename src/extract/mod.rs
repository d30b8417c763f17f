//! Finds the YAML in a file, embedded or not, and passes each manifest to a visitor.
//!
//! Each embedding language passes the extractor a mapped text with placeholders, or a subtree. The extractor
//! evaluates templates, detects placeholders, parses, and recurses into objects that embed manifests. Embeddings
//! therefore nest without depending on each other.

mod cluster_service_version;
mod config_map;
mod data;
mod detect;
mod escape;
mod extractor;
mod format;
pub mod go;
mod ignition;
mod jinja;
mod layout;
mod literal;
mod manifest_context;
mod markdown;
mod openshift_template;
mod pack_paths;
mod parse_errors;
mod python;
mod role;
mod rust;
mod scripts;
mod shell;
mod splice;

mod template;
mod transforms;
mod variables;
mod yaml_file;

use std::collections::BTreeMap;

pub use data::{DataFormat, EmbeddedData};
pub use manifest_context::{Applier, BranchCondition, Manifest, ManifestContext};
pub use pack_paths::{find_pack_evidence, is_generator_input};
pub use role::{Evidence, ManifestRole, is_patch_name};
pub use shell::find_sed_patterns;
pub use template::{Reachability, VariantViolation, chart};
pub use yaml_file::find_chart_templates_directory;

use crate::config::Config;
use crate::diagnostics::{ViolationKey, ViolationSink};
use crate::text::MappedText;
use crate::vfs::{File, FileSet, Language};
use crate::yaml::Document;
use extractor::{EmbeddingContext, Extractor};

/// A file to extract from, with the information that other files provide about it.
#[derive(Clone, Copy)]
pub struct Input<'i> {
    pub files: &'i FileSet,
    pub config: &'i Config,
    pub file: &'i File,
    pub text: &'i str,
    /// The evidence for the role of the whole file.
    pub evidence: Evidence,
    /// A deployer references the file, so it is a manifest file even without `apiVersion` and `kind`.
    pub is_referenced: bool,
    /// The text is kustomize or helm output, so it is not a Go template, although text embedded in it may be.
    pub is_rendered: bool,
    /// If not empty, a template yields only the variant that satisfies these conditions.
    pub assumed_conditions: &'i [BranchCondition],
}

impl<'i> Input<'i> {
    pub fn new(files: &'i FileSet, config: &'i Config, file: &'i File, text: &'i str) -> Self {
        Self {
            files,
            config,
            file,
            text,
            evidence: Evidence::Standalone,
            is_referenced: false,
            is_rendered: false,
            assumed_conditions: &[],
        }
    }
}

pub trait Visitor {
    /// Visits each YAML document before its manifests. The document may have no root node.
    fn visit_document(&mut self, _document: &Document, _source: &MappedText, _context: &ManifestContext) {}

    fn visit_manifest(&mut self, manifest: &Manifest);

    /// Visits embedded YAML, JSON or TOML that is no manifest.
    fn visit_data(&mut self, _data: &EmbeddedData) {}

    /// Receives the violations that extraction itself reports, with spans in `_source`.
    fn visit_violations(&mut self, _violations: ViolationSink, _source: &MappedText, _context: &ManifestContext) {}

    /// Starts a template. Templates nest, and each is followed by its variants and by [`Self::end_template`].
    fn begin_template(&mut self) {}

    /// Ends one variant of the current template, and returns the violations in it, which decide the variants that
    /// are visited next. A visitor that runs no rules returns `None`.
    fn end_variant(&mut self) -> Option<Vec<VariantViolation>> {
        None
    }

    /// Ends the current template. A violation of its variants that `_reachable` lacks needs an implausible input.
    fn end_template(&mut self, _reachable: &BTreeMap<ViolationKey, Reachability>) {}
}

impl<F: FnMut(&Manifest)> Visitor for F {
    fn visit_manifest(&mut self, manifest: &Manifest) {
        self(manifest);
    }
}

/// Returns whether [`visit_manifests`] or a rule on Go code could find anything in `text`.
pub fn is_candidate(file: &File, text: &str) -> bool {
    match file.language {
        None | Some(Language::Yaml) => true,
        Some(Language::Go) if go::bindata::is_generated(text) || go::objects::may_build_objects(&file.path, text) => {
            true
        }
        Some(Language::Go) if data::may_be_in_raw_string(text) => true,
        Some(Language::Shell) if data::may_be_in_heredoc(text) => true,
        Some(Language::Python | Language::Rust) if data::may_decode_yaml(text) => true,
        _ => detect::may_contain_manifest(text),
    }
}

pub fn visit_manifests(input: &Input, visitor: &mut dyn Visitor) {
    let (extract, applier): (fn(&mut Extractor, &MappedText, EmbeddingContext), _) = match input.file.language {
        None | Some(Language::Yaml) => (yaml_file::extract_manifests, Applier::Deployer),
        Some(Language::Jinja) => (jinja::extract_manifests, Applier::Program),
        Some(Language::Unsupported) => (yaml_file::skip_unsupported, Applier::Program),
        Some(Language::Go) => (go::extract_manifests, Applier::Program),
        Some(Language::Shell) => (shell::extract_manifests, Applier::Program),
        Some(Language::Python) => (python::extract_manifests, Applier::Program),
        Some(Language::Rust) => (rust::extract_manifests, Applier::Program),
        Some(Language::Markdown) => (markdown::extract_manifests, Applier::Deployer),
    };
    let manifest_context = ManifestContext { applier, ..ManifestContext::default() }.with_evidence(input.evidence);
    extract(
        &mut Extractor::new(input, visitor),
        &MappedText::from_source(input.text),
        EmbeddingContext::new(manifest_context),
    );
}
