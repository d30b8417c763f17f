//! Finds embedded YAML, JSON and TOML that is no manifest, such as a program's configuration file.

use super::extractor::{EmbeddingContext, Extractor};
use super::{ManifestContext, detect, format, splice};
use crate::text::MappedText;
use crate::yaml::{self, Node};

/// The Helm values of each deployer's kind.
const VALUES_PATHS: [(&str, &str); 4] = [
    ("HelmRelease", "spec.values"),
    ("Application", "spec.source.helm"),
    ("Application", "spec.sources"),
    ("ApplicationSet", "spec.template.spec"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataFormat {
    Yaml,
    Json,
    Toml,
}

/// Text that is named or parsed as `format`.
pub struct EmbeddedData<'d> {
    pub format: DataFormat,
    pub text: &'d str,
    /// The key that names the text like a file. Empty for a string in source code.
    pub file_name: &'d str,
    pub context: &'d ManifestContext,
    /// Returns `text` with its source map, which only a violation needs.
    pub map_text: &'d dyn Fn() -> MappedText<'static>,
    /// The text of the file that the source map refers to.
    pub file_text: &'d str,
}

impl DataFormat {
    pub fn name(self) -> &'static str {
        match self {
            Self::Yaml => "YAML",
            Self::Json => "JSON",
            Self::Toml => "TOML",
        }
    }

    pub(super) fn from_file_name(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1 {
            "yaml" | "yml" => Some(Self::Yaml),
            "json" => Some(Self::Json),
            "toml" => Some(Self::Toml),
            _ => None,
        }
    }

    /// Returns the formats that `code`, an identifier or a file name, mentions other than as the output of an encoder.
    pub(super) fn collect_mentioned(code: &str) -> Vec<Self> {
        let code = code.to_ascii_lowercase().replace("unmarshal", "");
        let is_encoder = ["marshal", "dump", "encode"].iter().any(|word| code.contains(word));
        let words = [("yaml", Self::Yaml), ("yml", Self::Yaml), ("json", Self::Json), ("toml", Self::Toml)];
        words.into_iter().filter(|(word, _)| !is_encoder && code.contains(word)).map(|(_, format)| format).collect()
    }

    /// Returns the format that the first line of `text` has the syntax of, if `text` has several lines.
    pub(super) fn guess_from_content(text: &str) -> Option<Self> {
        let is_significant = |line: &&str| {
            !line.is_empty() && !line.starts_with('#') && !line.starts_with("---") && !line.starts_with("{{")
        };
        let mut lines = text.lines().map(str::trim_ascii).filter(is_significant);
        let (first, second) = (lines.next()?, lines.next()?);
        let is_name = |name: &str| {
            name.split(['.', '-', '/']).all(|word| !word.is_empty() && format::identifier_length(word) == word.len())
        };
        let is_key = |(key, value): (&str, &str)| is_name(key) && (value.is_empty() || value.starts_with([' ', '\t']));
        if first.starts_with("- ") || first.split_once(':').is_some_and(is_key) {
            Some(Self::Yaml)
        } else if matches!(first, "{" | "[" | "[{") && second.starts_with(['"', '{']) || first.starts_with("{\"") {
            Some(Self::Json)
        } else {
            let is_table = first.starts_with('[') && first.ends_with(']') && is_name(first.trim_matches(['[', ']']));
            let is_assignment =
                !text.starts_with("\n\t") && first.split_once(" = ").is_some_and(|(key, _)| is_name(key));
            (is_table || is_assignment).then_some(Self::Toml)
        }
    }
}

/// Returns true if a raw string in the Go source `code` may hold data.
pub(super) fn may_be_in_raw_string(code: &str) -> bool {
    code.split('`').skip(1).any(|content| DataFormat::guess_from_content(content).is_some())
}

/// Returns true if a here-document in `script` may be written to a data file.
pub(super) fn may_be_in_heredoc(script: &str) -> bool {
    script.contains("<<") && mentions_data_file(script)
}

fn mentions_data_file(text: &str) -> bool {
    [".yaml", ".yml", ".json", ".toml"].iter().any(|extension| text.contains(extension))
}

/// Returns true if the Python or Rust source `code` may pass a string to a YAML decoder.
pub(super) fn may_decode_yaml(code: &str) -> bool {
    code.contains("yaml")
}

/// Visits the entries of the object `root` that are named like data files.
pub(super) fn extract_from_object(
    extractor: &mut Extractor,
    kind: &str,
    root: Node,
    source: &MappedText,
    context: &EmbeddingContext,
) {
    let entries = match kind {
        "ConfigMap" => root.get("data").all_entries(),
        "Secret" => root.get("stringData").all_entries(),
        _ => &[],
    };
    // A manifest in a ConfigMap is extracted, which reports its syntax errors.
    let is_extracted = |entry: &Node| kind == "ConfigMap" && entry.as_text().is_some_and(detect::contains_manifest);
    for entry in entries.iter().filter(|entry| DataFormat::from_file_name(entry.key).is_some() && !is_extracted(entry))
    {
        extract_file(extractor, entry.key, *entry, source, context);
    }
    for (_, path) in VALUES_PATHS.iter().filter(|(values_kind, _)| *values_kind == kind) {
        extract_from_values(extractor, root.get_path(path), source, context);
    }
}

/// Visits the entries that are named like data files, if `source` is a file of Helm values.
pub(super) fn extract_from_values_file(extractor: &mut Extractor, source: &MappedText, context: &EmbeddingContext) {
    if extractor.input.file.name().contains("values") && mentions_data_file(source.text()) {
        yaml::for_each_document(source.text(), |document| {
            // An object in such a file is visited as a manifest.
            if let Some(root) = document.root.filter(|root| root.find_entry("apiVersion").is_none()) {
                extract_from_values(extractor, root, source, context);
            }
        });
    }
}

fn extract_from_values(extractor: &mut Extractor, values: Node, source: &MappedText, context: &EmbeddingContext) {
    for child in values.children() {
        extract_file(extractor, child.key, *child, source, context);
        extract_from_values(extractor, *child, source, context);
    }
}

/// Visits the string `content` if `file_name` has the extension of a data format.
pub(super) fn extract_file(
    extractor: &mut Extractor,
    file_name: &str,
    content: Node,
    source: &MappedText,
    context: &EmbeddingContext,
) {
    let Some((text, format)) = content.as_text().zip(DataFormat::from_file_name(file_name)) else { return };
    // Any other single line may be a path, a flag or encoded content.
    if text.contains('\n') || text.starts_with(['{', '[']) {
        let (context, file_text) = (&context.manifest_context, extractor.input.text);
        let map_text = &|| splice::map_scalar(source, content);
        extractor.visitor.visit_data(&EmbeddedData { format, text, file_name, context, map_text, file_text });
    }
}

/// Visits `string`, a string in source code, if it has the syntax of one of `mentioned_formats`.
pub(super) fn extract_string(
    extractor: &mut Extractor,
    string: &MappedText<'static>,
    mentioned_formats: &[DataFormat],
    context: &EmbeddingContext,
) {
    let text = string.text();
    if let Some(format) = DataFormat::guess_from_content(text).filter(|format| mentioned_formats.contains(format))
        && !detect::contains_manifest(text)
    {
        let (context, file_text, map_text) = (&context.manifest_context, extractor.input.text, &|| string.clone());
        extractor.visitor.visit_data(&EmbeddedData { format, text, file_name: "", context, map_text, file_text });
    }
}
