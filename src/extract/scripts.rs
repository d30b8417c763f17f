//! Extracts from scripts in YAML: container commands, and the steps of pipelines and workflows.

use super::extractor::{EmbeddingContext, Extractor};
use super::{Applier, shell, splice};
use crate::text::MappedText;
use crate::yaml::Node;

const SCRIPT_KEYS: [&str; 6] = ["args", "before_script", "command", "run", "runcmd", "script"];

pub fn extract_manifests(extractor: &mut Extractor, node: Node, source: &MappedText, context: &EmbeddingContext) {
    if !SCRIPT_KEYS.contains(&node.key) || node.is_map() {
        return node.children().iter().for_each(|child| extract_manifests(extractor, *child, source, context));
    }
    for script in node.items().iter().chain([&node]).filter(|item| may_contain_manifest(item)) {
        let mut context = context.clone().with_destinations([]);
        // The program that runs the script may have its own template actions, as Argo Workflows does.
        (context.manifest_context.applier, context.may_be_fragment) = (Applier::Program, true);
        extractor.extract_embedded(&splice::map_scalar(source, *script), &context);
    }
}

/// Returns whether [`extract_manifests`] handles `entry`, so that other extractors can skip it.
pub fn is_script_entry(entry: &Node) -> bool {
    SCRIPT_KEYS.contains(&entry.key) && may_contain_manifest(entry)
}

fn may_contain_manifest(script: &Node) -> bool {
    script.as_text().is_some_and(shell::may_contain_manifest)
}
