//! Maps a field of a rendered object to the source line that set it.
//!
//! Neither renderer reports line numbers. The field path is resolved in each input of the object, and the input with
//! the same value or the longest matching path prefix is selected.

use std::rc::Rc;
use std::sync::Arc;

use super::kustomize::kustomization::{Reference, ReferenceRole, ReferenceTarget};
use crate::api::Object;
use crate::extract::Manifest;
use crate::text::{MappedText, Span, find_line_range, placeholder};
use crate::vfs::File;
use crate::yaml::{self, Arena, FieldPath, Node, PathSegment};

/// Merge keys of the items in Kubernetes lists.
const MERGE_KEYS: [&str; 7] = ["name", "mountPath", "containerPort", "port", "key", "host", "type"];

pub struct Sources<'a> {
    source_file: Arc<File>,
    arena: &'a Arena,
    /// The resource first, then its patches, outermost first.
    documents: Vec<Source<'a>>,
    /// Kustomizations and deployers, for the fields that they set directly.
    layers: Vec<(Arc<File>, Node<'a>)>,
    /// Files that affect the object but are never the location of a finding.
    dependencies: Vec<Arc<File>>,
}

struct Source<'a> {
    file: Arc<File>,
    node: Node<'a>,
    /// The path in the object at which `node` is inserted: a JSON patch's `path`.
    path_prefix: Vec<String>,
    /// Maps the spans of `node` to spans in `file`.
    span_mapping: SpanMapping,
    is_patch: bool,
}

#[derive(Clone)]
enum SpanMapping {
    Mapped(Rc<MappedText<'static>>),
    Offset(usize),
    Fixed(Span),
}

/// The source location that set a field.
pub struct Origin<'s> {
    pub file: &'s Arc<File>,
    pub span: Span,
    /// True if `span` covers the value itself, not a placeholder or a parent node.
    pub is_exact: bool,
    /// The number of segments of the field path that the source has.
    pub(super) depth: usize,
    /// The template expressions that stand for the field or for one of its parents.
    pub(super) expressions: String,
}

impl<'a> Sources<'a> {
    pub(super) fn new(source_file: &Arc<File>, arena: &'a Arena) -> Self {
        Self {
            source_file: source_file.clone(),
            arena,
            documents: Vec::new(),
            layers: Vec::new(),
            dependencies: Vec::new(),
        }
    }

    /// Adds the definition of `object` in the source file: the one with the same kind and the longest matching name.
    pub(super) fn add_resource(&mut self, object: &Object) {
        let roots = self.parse_documents(&self.source_file.text().unwrap_or_default());
        let declared = roots.iter().flat_map(|root| std::iter::once(root).chain(root.get("items").items()));
        let generated = roots.iter().flat_map(|root| {
            root.get(if object.kind == "Secret" { "secretGenerator" } else { "configMapGenerator" }).items()
        });
        let declared = declared
            .filter(|root| root.get("kind").as_str() == Some(object.kind))
            .map(|root| (root, root.get_path("metadata.name")));
        let candidates = declared.chain(generated.map(|entry| (entry, entry.get("name"))));
        if let Some((root, _)) =
            candidates.max_by_key(|(_, name)| name.as_str().filter(|name| name_contains(object, name)).map(str::len))
        {
            self.add_resource_node(*root, SpanMapping::Offset(0));
        }
    }

    /// Adds the object as rendered in one variant of its template.
    pub(super) fn add_manifest(&mut self, manifest: &Manifest) {
        self.add_resource_node(
            manifest.root.copy_into(self.arena),
            SpanMapping::Mapped(Rc::new(manifest.source.without_text())),
        );
    }

    fn add_resource_node(&mut self, node: Node<'a>, span_mapping: SpanMapping) {
        self.documents.push(Source {
            file: self.source_file.clone(),
            node,
            path_prefix: Vec::new(),
            span_mapping,
            is_patch: false,
        });
    }

    pub(super) fn add_dependencies<'f>(&mut self, files: impl Iterator<Item = &'f Arc<File>>) {
        self.dependencies.extend(files.cloned());
    }

    pub(super) fn add_layer(&mut self, file: &Arc<File>, fields: Node<'a>, references: &[Reference], object: &Object) {
        self.layers.push((file.clone(), fields));
        for entry in fields
            .entries()
            .filter(|field| field.key.starts_with("patches"))
            .flat_map(|field| field.items().iter().rev())
        {
            let target = entry.get("target");
            let patch_reference = references
                .iter()
                .find(|reference| reference.role == ReferenceRole::Patch && entry.span.contains(reference.span));
            let inline = if entry.is_map() { entry.get("patch") } else { *entry };
            let (patch_file, (roots, span_mapping)) = match patch_reference.map(|reference| &reference.target) {
                _ if target.is_set() && !may_match_object(target.get("kind"), target.get("name"), object) => continue,
                Some(ReferenceTarget::File(patch)) => {
                    (patch, (self.parse_documents(&patch.text().unwrap_or_default()), SpanMapping::Offset(0)))
                }
                _ => (file, self.parse_inline(file, inline)),
            };
            let targets_object = |root: &&Node| {
                target.is_set() || may_match_object(root.get("kind"), root.get_path("metadata.name"), object)
            };
            for (node, path_prefix) in roots.iter().filter(targets_object).flat_map(split_patch) {
                self.documents.push(Source {
                    file: patch_file.clone(),
                    node,
                    path_prefix,
                    span_mapping: span_mapping.clone(),
                    is_patch: true,
                });
            }
        }
    }

    fn parse_documents(&self, text: &str) -> Vec<Node<'a>> {
        yaml::parse_documents(self.arena.alloc_str(text), self.arena).filter_map(|document| document.root).collect()
    }

    /// Parses an inline patch. The lines of a literal block scalar are verbatim YAML, so their spans map by an offset.
    fn parse_inline(&self, file: &File, scalar: Node) -> (Vec<Node<'a>>, SpanMapping) {
        let text = file.text().unwrap_or_default();
        let start = find_line_range(&text, scalar.span.start()).end;
        match text.get(start..scalar.span.end()).filter(|_| text[scalar.span.start()..].starts_with('|')) {
            Some(lines) => (self.parse_documents(lines), SpanMapping::Offset(start)),
            None => (self.parse_documents(scalar.as_str().unwrap_or_default()), SpanMapping::Fixed(scalar.span)),
        }
    }

    /// Iterates over the files that affect the object.
    pub fn iter_files(&self) -> impl Iterator<Item = &Arc<File>> {
        self.documents
            .iter()
            .map(|source| &source.file)
            .chain(self.layers.iter().map(|(file, _)| file))
            .chain(&self.dependencies)
            .chain([&self.source_file])
    }

    /// Returns the location that set `field_path`. Ties are resolved in favor of files that satisfy `is_preferred`.
    pub fn locate_field(&self, field_path: &FieldPath, is_preferred: impl Fn(&Arc<File>) -> bool) -> Origin<'_> {
        let is_scalar =
            field_path.0.last().is_some_and(|segment| !segment.node().is_map() && !segment.node().is_list());
        let settings = self.layers.iter().filter_map(|(file, fields)| {
            Some((
                Origin {
                    file,
                    span: find_setting(field_path, *fields)?.primary_span(),
                    is_exact: true,
                    depth: field_path.0.len(),
                    expressions: String::new(),
                },
                true,
            ))
        });
        let documents =
            self.documents.iter().filter_map(|source| Some((source.resolve_path(field_path)?, source.is_patch)));
        let best = settings.chain(documents).min_by_key(|(origin, is_override)| {
            // The last writer determines a value. A missing field is attributed to the resource.
            let is_decisive = *is_override == (is_scalar && origin.is_exact);
            std::cmp::Reverse((origin.depth, origin.is_exact, is_preferred(origin.file), is_decisive))
        });
        best.map_or(
            Origin { file: &self.source_file, span: Span::NONE, is_exact: false, depth: 0, expressions: String::new() },
            |(origin, _)| origin,
        )
    }
}

impl Source<'_> {
    fn resolve_path(&self, field_path: &FieldPath) -> Option<Origin<'_>> {
        let matches_segment = |(key, segment): (&String, &PathSegment)| match segment {
            PathSegment::Entry(entry) => entry.key == key,
            PathSegment::Item(index, _) => key == "-" || *key == index.to_string(),
        };
        let rest = field_path
            .0
            .get(self.path_prefix.len()..)
            .filter(|_| self.path_prefix.iter().zip(&field_path.0).all(matches_segment))?;
        let (mut node, mut depth) = (self.node, self.path_prefix.len());
        for segment in rest {
            let Some(child) = find_child(node, segment, self.is_patch && self.path_prefix.is_empty()) else { break };
            (node, depth) = (*child, depth + 1);
        }
        let rendered = field_path.0.last().map(|segment| segment.node()).filter(|_| depth == field_path.0.len());
        let is_exact = rendered.is_some_and(|rendered| {
            !node.is_unknown() && (!rendered.children().is_empty() || rendered.to_json() == node.to_json())
        });
        // In a template, a field that is not literal comes from the placeholder in its parent.
        let is_placeholder = |child: &&Node| {
            rendered.is_none() && child.is_unknown() && (node.is_list() || child.key_span == child.span)
        };
        let placeholders: Vec<_> = node.children().iter().filter(is_placeholder).collect();
        let span = placeholders.first().copied().unwrap_or(&node).primary_span();
        // A key with a placeholder stands for entries, such as those of a `range` over a map.
        let open_entries = node
            .all_entries()
            .iter()
            .filter(|entry| rendered.is_none() && placeholder::contains_placeholder(entry.key));
        let texts = placeholders
            .into_iter()
            .chain(open_entries)
            .chain([&node])
            .flat_map(|node| [node.key, node.as_text().unwrap_or_default()]);
        let expressions = texts
            .filter(|text| placeholder::contains_placeholder(text))
            .map(placeholder::decode_placeholders)
            .collect();
        let span = match &self.span_mapping {
            SpanMapping::Mapped(mapped_text) => mapped_text.map_span(span),
            SpanMapping::Offset(offset) => Span::new(span.start() + offset, span.end() + offset),
            SpanMapping::Fixed(fixed_span) => *fixed_span,
        };
        Some(Origin { file: &self.file, span, is_exact, depth, expressions })
    }
}

fn find_child<'a>(node: Node<'a>, segment: &PathSegment, is_merged: bool) -> Option<&'a Node<'a>> {
    let (index, rendered) = match *segment {
        PathSegment::Entry(entry) => return node.find_entry(entry.key),
        PathSegment::Item(index, rendered) => (index, rendered),
    };
    let get_merge_key = |item: &Node| MERGE_KEYS.iter().find_map(|key| item.find_entry(key)).unwrap_or(item).to_json();
    let (items, expected_key) = (node.items(), get_merge_key(&rendered));
    let at_index = items.get(index);
    let key_match = at_index.into_iter().chain(items).find(|item| get_merge_key(item) == expected_key);
    key_match
        .or(at_index.filter(|_| !is_merged || rendered.find_entry("name").is_none()))
        .or(items.iter().find(|item| item.has_placeholders()))
}

/// Splits a patch into nodes and their paths: the root of a strategic merge patch, or each value of a JSON patch.
fn split_patch<'a>(root: &Node<'a>) -> Vec<(Node<'a>, Vec<String>)> {
    let operation = |operation: &Node<'a>| {
        let keys =
            operation.get("path").as_str()?.split('/').skip(1).map(|key| key.replace("~1", "/").replace("~0", "~"));
        Some((*operation.find_entry("value")?, keys.collect()))
    };
    if root.is_list() { root.items().iter().filter_map(operation).collect() } else { vec![(*root, Vec::new())] }
}

/// Returns true if `kind` and `name` may select `object`. Names gain prefixes and suffixes, and targets may be regexes.
fn may_match_object(kind: Node, name: Node, object: &Object) -> bool {
    let is_pattern = |text: &str| text.contains(['*', '|', '[', '(', '$', '+']);
    kind.as_str().is_none_or(|kind| kind == object.kind || is_pattern(kind))
        && name.as_str().is_none_or(|name| name_contains(object, name) || is_pattern(name))
}

fn name_contains(object: &Object, name: &str) -> bool {
    object.name().as_text().is_some_and(|object_name| object_name.contains(name))
}

/// Returns the field of a kustomization or deployer that directly sets the value at `field_path`.
fn find_setting<'a>(field_path: &FieldPath, fields: Node<'a>) -> Option<Node<'a>> {
    let rendered = field_path.0.last()?.node();
    let mut keys = field_path.keys().rev();
    let (key, parent) = (keys.next()?, keys.next()?);
    let is_substring = |node: &Node| {
        node.as_str().is_some_and(|substring| {
            !substring.is_empty() && rendered.as_str().is_some_and(|text| text.contains(substring))
        })
    };
    let is_equal = |node: &Node| node.is_set() && node.to_json() == rendered.to_json();
    let find_pair = |maps: &[Node<'a>]| maps.iter().filter_map(|map| map.find_entry(key).copied()).find(is_equal);
    let collect_item_fields = |list, keys: &[&'static str]| {
        fields.get(list).items().iter().flat_map(|item| keys.iter().map(|key| item.get(key))).collect::<Vec<_>>()
    };
    match (parent, key) {
        ("labels" | "matchLabels" | "selector", _) => find_pair(
            &[
                collect_item_fields("labels", &["pairs"]),
                vec![fields.get("commonLabels"), fields.get_path("commonMetadata.labels")],
            ]
            .concat(),
        ),
        ("annotations", _) => find_pair(&[fields.get("commonAnnotations")]),
        ("metadata", "namespace") => {
            [fields.get("targetNamespace"), fields.get("namespace")].into_iter().find(is_equal)
        }
        ("metadata", "name") => [fields.get("namePrefix"), fields.get("nameSuffix")].into_iter().find(is_substring),
        ("spec", "replicas") => collect_item_fields("replicas", &["count"]).into_iter().find(is_equal),
        (_, "image") => collect_item_fields("images", &["digest", "newTag", "newName"]).into_iter().find(is_substring),
        _ => None,
    }
}
