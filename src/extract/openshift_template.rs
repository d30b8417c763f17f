//! Extracts the objects of an OpenShift Template. Its `${PARAMETERS}` are ordinary placeholders.

use super::extractor::{EmbeddingContext, Extractor};
use crate::text::MappedText;
use crate::yaml::Node;

pub fn extract_manifests(extractor: &mut Extractor, root: Node, source: &MappedText, context: &EmbeddingContext) {
    if matches!(root.get("apiVersion").as_str(), Some("v1" | "template.openshift.io/v1")) {
        root.get("objects").items().iter().for_each(|object| extractor.extract_node(*object, source, context));
    }
}
