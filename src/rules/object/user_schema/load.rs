//! Loads a JSON Schema and the files that it references, from the repository only.

use std::error::Error;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use jsonschema::error::ValidationErrorKind;
use jsonschema::{Draft, Retrieve, Uri, Validator};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::violations::Instance;
use crate::path;
use crate::rules::referenced_file::ReferencedFile;
use crate::text::Span;
use crate::vfs::{File, FileSet};
use crate::yaml::{Node, OwnedNode};

const PATH_ENCODE_SET: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
const ROOT_URI: &str = "file:///";

pub struct CompiledSchema {
    pub validator: Validator,
    /// The paths and root spans of the schema file and of the files that it references.
    pub files: Vec<(String, Span)>,
}

impl CompiledSchema {
    pub fn load(file_set: &FileSet, name: &str) -> Result<Self> {
        let file = path::join("", name).and_then(|path| open_schema_file(file_set, &path));
        let mut files = vec![ReferencedFile::load(
            file.with_context(|| format!("schemas: {name} is not a file in the repository"))?,
        )?];
        let mut seen = FxHashSet::from_iter([files[0].file.path.clone()]);
        let mut index = 0;
        while let Some(referenced) = files.get(index) {
            let targets = collect_references(get_root(referenced)).into_iter().filter_map(|reference| {
                let relative = percent_decode_str(reference.as_str()?.split('#').next()?).decode_utf8_lossy();
                open_schema_file(file_set, &path::join(path::parent(&referenced.file.path), &relative)?)
            });
            let unseen: Vec<_> = targets.filter(|file| seen.insert(file.path.clone())).collect();
            files.extend(unseen.into_iter().map(ReferencedFile::load).collect::<Result<Vec<_>>>()?);
            index += 1;
        }
        Ok(Self {
            validator: build_validator(&files)?,
            files: files
                .iter()
                .map(|referenced| (referenced.file.path.clone(), get_root(referenced).primary_span()))
                .collect(),
        })
    }
}

/// Opens `path` from disk, so that the base revision and the work tree are validated against the same schemas.
fn open_schema_file(file_set: &FileSet, path: &str) -> Option<Arc<File>> {
    file_set.open_configured_file(path)
}

fn get_root(referenced: &ReferencedFile) -> Node<'_> {
    referenced.roots.first().map_or(Node::NULL, OwnedNode::node)
}

fn collect_references(node: Node) -> Vec<Node> {
    let reference = Some(node).filter(|node| node.key == "$ref" && node.as_str().is_some());
    reference.into_iter().chain(node.children().iter().flat_map(|child| collect_references(*child))).collect()
}

fn build_validator(files: &[ReferencedFile]) -> Result<Validator> {
    let (main_file, root) = (&files[0], get_root(&files[0]));
    let mut schemas_by_uri = FxHashMap::default();
    for (referenced, root) in files.iter().map(|referenced| (referenced, get_root(referenced))) {
        let id = root.get("$id").as_str().map(|id| id.trim_end_matches('#').to_owned());
        schemas_by_uri.extend(
            [format!("{ROOT_URI}{}", referenced.file.path)].into_iter().chain(id).map(|uri| (uri, root.to_json())),
        );
    }
    let options = jsonschema::options()
        .with_base_uri(format!("{ROOT_URI}{}", utf8_percent_encode(&main_file.file.path, PATH_ENCODE_SET)))
        .with_retriever(PreloadedRetriever(schemas_by_uri))
        .should_validate_formats(true);
    // The URI without a version, which many charts use, names no draft.
    let (mut options, mut schema) = (options, root.to_json());
    if root.get("$schema").as_str().is_some_and(|uri| uri.trim_end_matches('#').ends_with("json-schema.org/schema")) {
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        options = options.with_draft(Draft::Draft7);
    }
    options.build(&schema).map_err(|error| {
        let reason = error.to_string();
        if !matches!(error.kind(), ValidationErrorKind::Referencing(_)) {
            let violation = Instance::new(root, false).convert_error(&error).into_iter().next();
            let (span, reason) = violation
                .map_or((root.primary_span(), reason), |violation| (violation.span, violation.message.to_string()));
            return main_file.error_at(span, format!("invalid JSON Schema: {reason}"));
        }
        // The error names the unresolved target, but not the `$ref` that points to it.
        let matches_error = |reference: &Node| {
            let parts =
                reference.as_str().unwrap_or_default().split('#').map(|part| part.trim_start_matches(['.', '/']));
            parts.filter(|part| !part.is_empty()).any(|part| reason.contains(part))
        };
        let mut referrers = files.iter().filter_map(|referenced| {
            Some((referenced, collect_references(get_root(referenced)).into_iter().find(matches_error)?))
        });
        match referrers.next() {
            Some((referenced, reference)) => {
                referenced.error_at(reference, format!("`{reference}` does not resolve within the repository"))
            }
            None => main_file.error_at(root, &reason),
        }
    })
}

/// Schemas keyed by URI. No other URI is retrieved.
struct PreloadedRetriever(FxHashMap<String, Value>);

impl Retrieve for PreloadedRetriever {
    fn retrieve(&self, uri: &Uri<String>) -> Result<Value, Box<dyn Error + Send + Sync>> {
        let schema = self.0.get(&*percent_decode_str(uri.as_str()).decode_utf8_lossy());
        schema.cloned().ok_or_else(|| "it is not in the repository".into())
    }
}
