//! Extracts the deployments and the examples of an OLM ClusterServiceVersion.

use serde::de::IgnoredAny;

use super::extractor::{EmbeddingContext, Extractor};
use super::splice::{self, Replacement};
use super::{Applier, Evidence};
use crate::text::MappedText;
use crate::yaml::{Node, Value};

pub fn extract_manifests(extractor: &mut Extractor, root: Node, source: &MappedText, context: &EmbeddingContext) {
    let mut context = context.clone();
    context.manifest_context.applier = Applier::Program;
    for entry in root.get_path("spec.install.spec.deployments").items().iter().filter(|entry| entry.is_map()) {
        extract_deployment(extractor, *entry, source, &context);
    }
    let examples = root.get_path("metadata.annotations.alm-examples");
    if examples.as_text().is_some_and(|text| !text.trim().is_empty()) {
        let context = context.with_evidence(Evidence::OperatorExample);
        match to_json_stream(&splice::map_scalar(source, examples)) {
            Some(json_stream) => {
                if let Some(context) = extractor.enter_embedding(&json_stream, &context) {
                    extractor.extract_stream(&json_stream, &context);
                }
            }
            None => {
                extractor.report_unchecked(source, &context, examples.key_span, "`alm-examples` is not a JSON array")
            }
        }
    }
}

/// Synthesizes the Deployment that OLM builds from the `name`, `label` and `spec` of `entry`.
fn extract_deployment(extractor: &mut Extractor, entry: Node, source: &MappedText, context: &EmbeddingContext) {
    let metadata = [entry.get("name"), Node { key: "labels", ..entry.get("label") }];
    let entries = [
        entry.synthesize_child("apiVersion", Value::Str("apps/v1")),
        entry.synthesize_child("kind", Value::Str("Deployment")),
        entry.synthesize_child("metadata", Value::Map { entries: &metadata, open: false }),
        entry.get("spec"),
    ];
    extractor.extract_node(Node { value: Value::Map { entries: &entries, open: false }, ..entry }, source, context);
}

/// Converts a JSON array to a stream of concatenated JSON values, which the YAML parser accepts.
fn to_json_stream(list: &MappedText) -> Option<MappedText<'static>> {
    let text = list.text();
    serde_json::from_str::<Vec<IgnoredAny>>(text).ok()?;
    let (mut edits, mut offset) = (Vec::new(), 0);
    while let Some(delimiter) = text[offset..].find(['[', ',', ']']).map(|relative_offset| offset + relative_offset) {
        edits.push((delimiter..delimiter + 1, Replacement::Text(" ")));
        let mut values = serde_json::Deserializer::from_str(&text[delimiter + 1..]).into_iter::<IgnoredAny>();
        offset = delimiter + 1 + values.next().and_then(Result::ok).map_or(0, |_| values.byte_offset());
    }
    Some(splice::trim_whitespace(&splice::edit_all(list, edits), true, true))
}
