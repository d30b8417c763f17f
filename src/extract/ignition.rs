//! Extracts from files that MachineConfig, Butane, Ignition, cloud-init or Cluster API writes to a node.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;

use super::extractor::{EmbeddingContext, Extractor};
use super::{Applier, data, detect, splice};
use crate::text::{MappedText, placeholder};
use crate::yaml::Node;

/// The field path of the file list for each kind.
const FILE_LIST_PATHS: [(&str, &str); 4] = [
    ("MachineConfig", "spec.config.storage.files"),
    ("KubeadmConfig", "spec.files"),
    ("KubeadmConfigTemplate", "spec.template.spec.files"),
    ("KubeadmControlPlane", "spec.kubeadmConfigSpec.files"),
];

pub fn extract_manifests(
    extractor: &mut Extractor,
    kind: &str,
    root: Node,
    source: &MappedText,
    context: &EmbeddingContext,
) {
    for (_, list_path) in FILE_LIST_PATHS.iter().filter(|(list_kind, _)| *list_kind == kind) {
        root.get_path(list_path).items().iter().for_each(|file| extract_file(extractor, *file, source, context));
    }
}

/// Extracts from `root` if it is a file entry or a configuration with a file list. Returns `false` otherwise.
pub fn extract_file_config(
    extractor: &mut Extractor,
    root: Node,
    source: &MappedText,
    context: &EmbeddingContext,
) -> bool {
    let is_file = root.find_entry("path").is_some() && root.find_entry("contents").is_some();
    let files = if is_file {
        std::slice::from_ref(&root)
    } else {
        root.find_entry("write_files").copied().unwrap_or_else(|| root.get_path("storage.files")).items()
    };
    files.iter().for_each(|file| extract_file(extractor, *file, source, context));
    !files.is_empty()
}

fn extract_file(extractor: &mut Extractor, file: Node, source: &MappedText, context: &EmbeddingContext) {
    let mut context = context.clone().with_destinations(file.get("path").as_text().map(str::to_owned));
    context.manifest_context.applier = Applier::Program;
    for inline in [file.get_path("contents.inline"), file.get("content")] {
        if file.get("encoding").is_null() && !inline.as_text().is_some_and(detect::contains_manifest) {
            data::extract_file(extractor, file.get("path").as_text().unwrap_or_default(), inline, source, &context);
        }
        if inline.as_text().is_some_and(detect::may_contain_manifest) {
            extractor.extract_embedded(&splice::map_scalar(source, inline), &context);
        }
    }
    let (url, encoding) = (file.get_path("contents.source"), file.get("encoding").as_str().unwrap_or_default());
    let (span, bytes) = match url.as_text().and_then(|url| url.strip_prefix("data:")) {
        Some(data) => (url.span, decode_data_url(data)),
        None if encoding.ends_with("64") && file.get("content").is_set() => {
            (file.get("content").span, file.get("content").as_str().and_then(|text| decode_base64(text.bytes())))
        }
        None => return,
    };
    let bytes = match bytes {
        Some(compressed)
            if encoding.starts_with("gz") || file.get_path("contents.compression").as_str() == Some("gzip") =>
        {
            extractor.decompress(&compressed, source, &context, span)
        }
        None if file.get("path").as_text().is_some_and(|path| path.ends_with(".yaml") || path.ends_with(".yml")) => {
            return extractor.report_unchecked(source, &context, span, "the file content cannot be decoded");
        }
        bytes => bytes,
    };
    if let Some(bytes) = bytes {
        extractor.extract_embedded(&splice::map_decoded_bytes(source, &bytes, span), &context);
    }
}

/// Decodes `url`, the part of a data URL after `data:`.
fn decode_data_url(url: &str) -> Option<Vec<u8>> {
    let (media_type, data) = url.split_once(',').filter(|_| !placeholder::contains_placeholder(url))?;
    let bytes = percent_decode_str(data);
    if media_type.ends_with(";base64") { decode_base64(bytes) } else { Some(bytes.collect()) }
}

fn decode_base64(text: impl Iterator<Item = u8>) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(text.filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<_>>()).ok()
}
