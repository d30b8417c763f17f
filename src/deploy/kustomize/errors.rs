//! Determines why kustomize rejects a build, and at which line.
//!
//! Kustomize's stderr quotes `secretGenerator` literals, so it is only searched and never printed.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::build::UnresolvedReference;
use super::kustomization::{Kustomization, ReferenceRole, ReferenceTarget};
use crate::deploy::build::BuildError;
use crate::deploy::{Build, KustomizeBuild, RenderError};
use crate::diagnostics::{Message, code, message, user_key, user_value};
use crate::text::Span;
use crate::vfs::File;
use crate::yaml::{self, Node, ParseErrorKind};

const PATCH_FIELDS: &[&str] = &["patches", "patchesStrategicMerge", "patchesJson6902"];
const GENERATOR_FIELDS: &[&str] = &["configMapGenerator", "secretGenerator"];

/// Substrings of kustomize's stderr, the fields that may cause the error, and the message to report.
const ERROR_PATTERNS: &[(&[&str], &[&str], &str)] = &[
    (
        &["no matches for Id", "find unique target for patch", "no resource matches"],
        PATCH_FIELDS,
        "the patch target matches no object",
    ),
    (
        &["does not apply", "missing value", "invalid index"],
        PATCH_FIELDS,
        "the `path` of the JSON patch does not exist in the object",
    ),
    (&["kustomization.yaml is empty"], &[], "the kustomization is empty"),
    (&["must specify a target"], PATCH_FIELDS, "a JSON patch must specify a `target`"),
    (
        &["unable to parse SM or JSON patch", "trouble configuring builtin Patch"],
        PATCH_FIELDS,
        "expected a strategic merge patch or a JSON patch",
    ),
    (
        &["cannot merge or replace"],
        GENERATOR_FIELDS,
        "the object that the generator merges into or replaces does not exist",
    ),
    (
        &["behavior must be merge or replace"],
        GENERATOR_FIELDS,
        "the generated object already exists, so `behavior` must be `merge` or `replace`",
    ),
    (
        &["builtin_PluginConfig", "Generator", "literal source", "repeats the key"],
        GENERATOR_FIELDS,
        "invalid generator",
    ),
    (
        &["replacement", "nothing selected by", "multiple matches for selector"],
        &["replacements"],
        "cannot resolve the source or the target of a replacement",
    ),
    (&["does not match a config with the following GVK"], &["replicas"], "the `replicas` entry matches no workload"),
    (&["well-defined vars", "field specified in var"], &["vars"], "cannot resolve the field of a variable"),
    (
        &["expected kind"],
        &["resources", "components"],
        "a Component belongs under `components`, and a Kustomization under `resources`",
    ),
];

/// Reports the errors in `build` that are detectable without running kustomize.
pub fn validate_references(build: &KustomizeBuild) -> Result<(), RenderError> {
    let mut errors = Vec::new();
    let mut requirement = None;
    for (file, span, reference) in &build.unresolved_references {
        let (message, help) = match reference {
            UnresolvedReference::Missing(path) => {
                (message!("{} does not exist", user_value(path)), "correct the path, or remove it")
            }
            UnresolvedReference::NoKustomization(directory) => (
                message!("directory {} has no kustomization file", code(directory)),
                "add a kustomization.yaml, or list the files of the directory",
            ),
            UnresolvedReference::Cycle => {
                ("cycle detected: the directory includes itself".into(), "remove one reference of the cycle")
            }
            UnresolvedReference::Forbidden(forbidden) => {
                requirement = Some(forbidden);
                continue;
            }
        };
        errors.push(BuildError {
            missing_path: reference.missing_path().map(str::to_owned),
            ..create_build_error(file, *span, message, help)
        });
    }
    if !errors.is_empty() {
        return Err(RenderError::Rejected(errors));
    }
    if let Some(requirement) = requirement {
        return Err(RenderError::Unchecked(message!("it requires {}", *requirement)));
    }
    // The YAML rules report parse errors. Kustomize would only repeat them, or exhaust its memory on aliases.
    let manifests =
        [ReferenceRole::Resource, ReferenceRole::Patch].into_iter().flat_map(|role| build.iter_files_with_role(role));
    let invalid_file = build.layers.iter().map(|layer| &layer.file).chain(manifests).find(|file| !is_valid_yaml(file));
    invalid_file.map_or(Ok(()), |file| Err(RenderError::Unchecked(message!("{} is not valid YAML", code(&file.path)))))
}

fn is_valid_yaml(file: &File) -> bool {
    let mut is_valid = true;
    yaml::for_each_document(&file.text().unwrap_or_default(), |document| {
        is_valid &= document.root.is_some()
            && !document.errors.iter().any(|error| matches!(error.kind, ParseErrorKind::DuplicateKey { .. }));
    });
    is_valid
}

pub fn classify_error(build: &KustomizeBuild, stderr: &str) -> RenderError {
    let is_encrypted = |file: &Arc<File>| file.text().is_ok_and(|text| text.contains("ENC["));
    if build.iter_files_with_role(ReferenceRole::Data).any(is_encrypted) {
        return RenderError::Unchecked("it requires an encrypted file".into());
    }
    let help = message!("run {} for the full error", code(format!("kustomize build {}", build.name())));
    // Kustomize lists each directory that it entered, innermost last.
    let find_mention = |layer: &&Arc<Kustomization>| stderr.rfind(&format!("tree/{}'", layer.directory));
    let layer = build
        .layers
        .iter()
        .filter(|layer| find_mention(layer).is_some())
        .max_by_key(find_mention)
        .unwrap_or(&build.layers[0]);
    let deployer = build.deployer.iter().map(|deployer| (&deployer.file, deployer.get_kustomize_options()));
    let configurations = || std::iter::once((&layer.file, layer.fields())).chain(deployer.clone());

    let unknown_field =
        stderr.split_once("unknown field \"").and_then(|(_, rest)| find_key(layer.fields(), rest.split('"').next()?));
    if let Some(field) = unknown_field {
        return RenderError::Rejected(vec![create_build_error(
            &layer.file,
            field.key_span,
            message!("unknown field {} in Kustomization", user_key(field.key)),
            help,
        )]);
    }
    let cause = ERROR_PATTERNS.iter().find(|(patterns, ..)| patterns.iter().any(|pattern| stderr.contains(pattern)));
    let (fields, message) = cause
        .map_or((&["resources", "bases"][..], "invalid kustomization or resource"), |&(_, fields, message)| {
            (fields, message)
        });
    let entries = configurations().flat_map(|(file, configuration)| {
        fields.iter().flat_map(move |field| configuration.get(field).items()).map(move |entry| (file, entry))
    });
    let candidates = entries.map(|(file, entry)| (score_match(entry, layer, stderr), file, entry.primary_span()));
    let best_candidate =
        candidates.filter(|(score, ..)| cause.is_some() || *score > 0).min_by_key(|(score, ..)| Reverse(*score));
    let (file, span) =
        best_candidate.map_or((&layer.file, layer.fields().primary_span()), |(_, file, span)| (file, span));
    if stderr.contains("already registered id") || stderr.contains("produces ID conflict") {
        return RenderError::Duplicate(Box::new(create_build_error(
            file,
            span,
            "two objects have the same kind, namespace and name",
            help,
        )));
    }
    RenderError::Rejected(vec![create_build_error(file, span, message, help)])
}

/// Returns the total length of the words in `entry` and its patch file that also occur in `stderr`.
fn score_match(entry: &Node, layer: &Kustomization, stderr: &str) -> usize {
    let patch_references = layer
        .references
        .iter()
        .filter(|reference| reference.role == ReferenceRole::Patch && entry.span.contains(reference.span));
    let texts = patch_references.filter_map(|reference| {
        if let ReferenceTarget::File(file) = &reference.target { file.text().ok() } else { None }
    });
    let text = texts.fold(entry.to_json().to_string().replace("\\n", " "), |text, patch_text| text + &patch_text);
    let words: BTreeSet<_> = text.split(|c: char| c.is_whitespace() || "\"\\:,{}[]".contains(c)).collect();
    let is_common = |word: &str| word.len() < 3 || ["path", "patch", "name", "kind", "target", "value"].contains(&word);
    words
        .into_iter()
        .filter(|word| !is_common(word) && stderr.contains(word.trim_start_matches("./")))
        .map(str::len)
        .sum()
}

fn find_key<'a>(node: Node<'a>, key: &str) -> Option<&'a Node<'a>> {
    node.find_entry(key).or_else(|| node.children().iter().find_map(|child| find_key(*child, key)))
}

fn create_build_error(file: &File, span: Span, cause: impl Into<Message>, help: impl Into<Message>) -> BuildError {
    BuildError {
        path: file.path.clone(),
        span,
        message: message!("kustomize build failed: {}", cause.into()),
        help: help.into(),
        missing_path: None,
    }
}
