//! Extracts manifests from text, and recurses into the manifests embedded in them.

use std::io::Read;

use flate2::read::GzDecoder;

use super::template::{self, TemplateHint};
use super::variables::{self, Placeholders};
use super::{
    Applier, Evidence, Input, Manifest, ManifestContext, ManifestRole, Visitor, cluster_service_version, config_map,
    data, detect, ignition, markdown, openshift_template, pack_paths, parse_errors, scripts, shell, yaml_file,
};
use crate::diagnostics::ViolationSink;
use crate::limits::{EMBEDDED_BYTES, EMBEDDING_DEPTH};
use crate::packs;
use crate::text::{MappedText, Span};
use crate::yaml::{self, Document, Node, Value};

pub struct Extractor<'d> {
    pub input: &'d Input<'d>,
    pub visitor: &'d mut dyn Visitor,
    /// The number of documents that produced no syntax tree.
    pub unparsed_count: usize,
    embedded_bytes: usize,
}

/// Information about a text that is inherited from the files, strings and objects that embed it.
#[derive(Clone, Debug)]
pub struct EmbeddingContext {
    pub manifest_context: ManifestContext,
    /// The paths that the text may be written to.
    pub destinations: Vec<String>,
    /// A program loads the text, and may treat an unnamed object as a prototype to complete.
    pub may_be_prototype: bool,
    pub is_config_map_value: bool,
    /// The enclosing text may be a Go template that declares variables and opens blocks for this text.
    pub may_be_fragment: bool,
    depth: usize,
}

impl EmbeddingContext {
    pub fn new(manifest_context: ManifestContext) -> Self {
        Self {
            manifest_context,
            destinations: Vec::new(),
            may_be_prototype: false,
            is_config_map_value: false,
            may_be_fragment: false,
            depth: 0,
        }
    }

    pub fn with_destinations(self, paths: impl IntoIterator<Item = String>) -> Self {
        Self { destinations: Vec::from_iter(paths), ..self }
    }

    pub fn with_evidence(self, evidence: impl Into<Option<Evidence>>) -> Self {
        let evidence = evidence.into().unwrap_or_default();
        Self { manifest_context: self.manifest_context.with_evidence(evidence), ..self }
    }
}

impl<'d> Extractor<'d> {
    pub fn new(input: &'d Input<'d>, visitor: &'d mut dyn Visitor) -> Self {
        Self { input, visitor, unparsed_count: 0, embedded_bytes: 0 }
    }

    /// Extracts from the embedded text `source` if it is a manifest or a script that contains one.
    pub fn extract_embedded(&mut self, source: &MappedText, context: &EmbeddingContext) {
        let is_manifest = detect::contains_manifest(source.text());
        if (is_manifest || shell::may_contain_manifest(source.text()))
            && let Some(context) = self.enter_embedding(source, context)
        {
            if is_manifest {
                self.extract_manifests(source, &context, TemplateHint::Likely)
            } else {
                shell::extract_manifests(self, source, context)
            }
        }
    }

    /// Returns the context one level deeper, or reports and returns `None` if `source` exceeds a depth or size limit.
    pub fn enter_embedding(&mut self, source: &MappedText, context: &EmbeddingContext) -> Option<EmbeddingContext> {
        self.embedded_bytes += source.text().len();
        let sizes = [(context.depth + 1, EMBEDDING_DEPTH), (self.embedded_bytes, EMBEDDED_BYTES)];
        if let Some((_, limit)) = sizes.into_iter().find(|(size, limit)| *size > limit.max) {
            self.report_violations(source, context, |violations| violations.report_exceeded_limit(Span::at(0), limit));
            return None;
        }
        Some(EmbeddingContext { depth: context.depth + 1, ..context.clone() })
    }

    /// Extracts from `source`, which contains manifests or a template of manifests.
    pub fn extract_manifests(&mut self, source: &MappedText, context: &EmbeddingContext, hint: TemplateHint) {
        if !template::extract_template(self, source, context, hint) {
            self.extract_stream(source, context);
        }
    }

    /// Extracts from plain or already rendered YAML, after detecting its placeholders.
    pub fn extract_stream(&mut self, source: &MappedText, context: &EmbeddingContext) {
        let is_chart_output = context.manifest_context.applier == Applier::Helm && context.depth == 0;
        let separated = is_chart_output.then(|| yaml_file::separate_helm_documents(source)).flatten();
        let source = separated.as_ref().unwrap_or(source);
        match variables::detect_placeholders(source) {
            Placeholders::None => self.extract_documents(source, context),
            Placeholders::Masked(with_placeholders) => self.extract_documents(&with_placeholders, context),
            Placeholders::UnsupportedTemplate(span, reason) => self.report_unchecked(source, context, span, reason),
        }
    }

    /// Parses `source` without preprocessing and extracts from each document.
    pub fn extract_documents(&mut self, source: &MappedText, context: &EmbeddingContext) {
        let may_contain_script = shell::may_contain_manifest(source.text());
        yaml::for_each_document(source.text(), |document| {
            match parse_errors::filter_placeholder_errors(document, source.text()) {
                None => self.visitor.visit_document(document, source, &context.manifest_context),
                Some(filtered) => {
                    let errors = filtered.remaining;
                    let document = Document { errors, comments: document.comments.clone(), ..*document };
                    self.visitor.visit_document(&document, source, &context.manifest_context);
                    self.report_unchecked(
                        source,
                        context,
                        filtered.span,
                        "the syntax of this document depends on a placeholder",
                    );
                }
            }
            match document.root {
                Some(root) => self.extract_node(root, source, context),
                None => self.unparsed_count += 1,
            }
            if let Some(root) = document.root.filter(|_| may_contain_script) {
                scripts::extract_manifests(self, root, source, context);
            }
        });
    }

    /// Extracts from `root`, which may be an object or a list of objects.
    pub fn extract_node(&mut self, root: Node, source: &MappedText, context: &EmbeddingContext) {
        let [api_version, kind] = ["apiVersion", "kind"].map(|key| root.get(key));
        let item_kind = kind.as_str().and_then(|kind| kind.strip_suffix("List"));
        if let Some((item_kind, items)) = item_kind.zip(root.find_entry("items")) {
            let inherited = [api_version, Node { value: Value::Str(item_kind), ..kind }];
            items.items().iter().for_each(|item| self.extract_list_item(*item, &inherited, source, context));
        } else if let Some(unknown) = [kind, api_version].into_iter().find(Node::is_unknown) {
            self.report_unchecked(source, context, unknown.primary_span(), "`apiVersion` or `kind` is a placeholder");
        } else if root.is_null() || (kind.is_null() && ignition::extract_file_config(self, root, source, context)) {
        } else if let Some(entries) = variables::strip_sops_metadata(&root) {
            let value = Value::Map { entries: &entries, open: root.is_open() };
            self.extract_object(Node { value, ..root }, source, context);
        } else {
            self.extract_object(root, source, context);
        }
    }

    /// Extracts `item`. Without both `apiVersion` and `kind`, it inherits the list's, as in API server responses.
    fn extract_list_item(
        &mut self,
        item: Node,
        inherited: &[Node; 2],
        source: &MappedText,
        context: &EmbeddingContext,
    ) {
        let lacks_type_meta =
            inherited.iter().all(|entry| entry.as_str() != Some("") && item.find_entry(entry.key).is_none());
        if !lacks_type_meta || !item.is_map() || item.is_open() {
            return self.extract_node(item, source, context);
        }
        let entries = [item.all_entries(), inherited].concat();
        self.extract_node(Node { value: Value::Map { entries: &entries, open: false }, ..item }, source, context);
    }

    fn extract_object(&mut self, root: Node, source: &MappedText, context: &EmbeddingContext) {
        let kind = root.get("kind").as_str().unwrap_or_default();
        let is_unnamed = || ["name", "generateName"].iter().all(|key| root.get("metadata").get(key).is_null());
        let evidence = match context.manifest_context.role {
            ManifestRole::Documentation if !kind.is_empty() && is_unnamed() && has_object_fields(root) => {
                return self.report_unchecked(source, context, root.get("kind").span, markdown::ELIDED_REASON);
            }
            ManifestRole::Documentation | ManifestRole::Patch | ManifestRole::Transformed => None,
            _ if context.may_be_prototype && is_unnamed() => Some(Evidence::Unnamed),
            _ if has_deletion_annotation(root) => Some(Evidence::DeletionAnnotation),
            _ if kind == "Pod" && pack_paths::is_static_pod(self.input, context) => Some(Evidence::StaticPodPath),
            _ if context.is_config_map_value && matches!(kind, "Pod" | "Job") => Some(Evidence::PodPrototype),
            _ => None,
        };
        let overridden_context = evidence.map(|evidence| context.manifest_context.clone().with_evidence(evidence));
        self.visitor.visit_manifest(&Manifest {
            root,
            source,
            context: overridden_context.as_ref().unwrap_or(&context.manifest_context),
        });
        data::extract_from_object(self, kind, root, source, context);
        match kind {
            "ConfigMap" => config_map::extract_manifests(self, root, source, context),
            "Template" => openshift_template::extract_manifests(self, root, source, context),
            "ClusterServiceVersion" => cluster_service_version::extract_manifests(self, root, source, context),
            _ => ignition::extract_manifests(self, kind, root, source, context),
        }
    }

    /// Decompresses the gzip data located at `span`. On failure, reports the reason and returns `None`.
    pub fn decompress(
        &mut self,
        compressed: &[u8],
        source: &MappedText,
        context: &EmbeddingContext,
        span: Span,
    ) -> Option<Vec<u8>> {
        let max_bytes = EMBEDDED_BYTES.max.saturating_sub(self.embedded_bytes);
        let bytes = decompress_gzip(compressed, max_bytes);
        self.embedded_bytes += bytes.as_ref().map_or(0, Vec::len);
        match &bytes {
            Some(bytes) if bytes.len() <= max_bytes => {}
            Some(_) => self.report_violations(source, context, |violations| {
                violations.report_exceeded_limit(span, EMBEDDED_BYTES)
            }),
            None => self.report_unchecked(source, context, span, "invalid gzip data"),
        }
        bytes.filter(|bytes| bytes.len() <= max_bytes)
    }

    pub fn report_unchecked(
        &mut self,
        source: &MappedText,
        context: &EmbeddingContext,
        span: Span,
        reason: &'static str,
    ) {
        self.report_violations(source, context, |violations| _ = violations.skip_check(span, reason));
    }

    pub fn report_violations(
        &mut self,
        source: &MappedText,
        context: &EmbeddingContext,
        emit: impl FnOnce(&mut ViolationSink),
    ) {
        let mut violations = ViolationSink::default();
        emit(&mut violations);
        self.visitor.visit_violations(violations, source, &context.manifest_context);
    }
}

/// Returns whether `root` has a pack's deletion annotation. Such a manifest only needs to identify its object.
fn has_deletion_annotation(root: Node) -> bool {
    let is_deletion_annotation = |key: &str| {
        packs::load_packs().iter().any(|pack| pack.deletion_annotations.iter().any(|annotation| annotation == key))
    };
    root.get_path("metadata.annotations")
        .all_entries()
        .iter()
        .any(|entry| entry.as_str() == Some("true") && is_deletion_annotation(entry.key))
}

/// Distinguishes an API object from a kustomization or another tool's configuration.
fn has_object_fields(root: Node) -> bool {
    ["metadata", "spec", "data", "stringData"].iter().any(|key| root.find_entry(key).is_some())
}

/// Decompresses at most `max_bytes + 1` bytes, so that the caller can detect an exceeded limit.
pub fn decompress_gzip(compressed: &[u8], max_bytes: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    GzDecoder::new(compressed).take(max_bytes as u64 + 1).read_to_end(&mut bytes).ok().map(|_| bytes)
}
