//! Extracts manifests from the values of a ConfigMap.

use super::extractor::{EmbeddingContext, Extractor};
use super::{Applier, Evidence, detect, scripts, splice};
use crate::text::MappedText;
use crate::yaml::Node;

pub fn extract_manifests(extractor: &mut Extractor, root: Node, source: &MappedText, context: &EmbeddingContext) {
    let entries = root.get("data").all_entries().iter().filter(|entry| !scripts::is_script_entry(entry));
    for entry in entries.filter(|entry| entry.as_text().is_some_and(detect::may_contain_manifest)) {
        let mut context = context.clone().with_destinations([]);
        (context.manifest_context.applier, context.may_be_prototype) = (Applier::Program, true);
        context.is_config_map_value = true;
        // A kubeconfig or a component configuration is not an API object, and its parser is unknown.
        if !entry.as_text().is_some_and(|text| text.contains("metadata") || text.contains("spec")) {
            context = context.with_evidence(Evidence::ToolConfiguration);
        }
        // Programs such as Spark and Airflow complete a pod template at run time.
        if entry.key.to_ascii_lowercase().replace(['-', '_'], "").contains("podtemplate") {
            context = context.with_evidence(Evidence::PodTemplate);
        }
        extractor.extract_embedded(&splice::map_scalar(source, *entry), &context);
    }
}
