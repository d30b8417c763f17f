//! Parses one kustomization: the files that it references, and whether it transforms them.

use std::borrow::Cow;
use std::sync::Arc;

use serde_json::Value as Json;

use crate::deploy::deployer::{Deployer, Tool};
use crate::index::Repository;
use crate::path;
use crate::text::Span;
use crate::vfs::{File, FileSet, KindSummary};
use crate::yaml::{self, Node, OwnedNode, Value};

pub const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// Key paths of all fields through which kustomize or a built-in plugin loads a file.
const FILE_REFERENCE_FIELDS: &[(&[&str], ReferenceRole)] = &[
    (&["resources"], ReferenceRole::Resource),
    (&["bases"], ReferenceRole::Resource),
    (&["components"], ReferenceRole::Component),
    (&["patches"], ReferenceRole::Patch),
    (&["patches", "path"], ReferenceRole::Patch),
    (&["patchesJson6902", "path"], ReferenceRole::Patch),
    (&["patchesStrategicMerge"], ReferenceRole::Patch),
    (&["path"], ReferenceRole::Patch),
    (&["paths"], ReferenceRole::Patch),
    (&["generators"], ReferenceRole::Plugin),
    (&["transformers"], ReferenceRole::Plugin),
    (&["validators"], ReferenceRole::Plugin),
    (&["configMapGenerator", "files"], ReferenceRole::NamedData),
    (&["secretGenerator", "files"], ReferenceRole::NamedData),
    (&["files"], ReferenceRole::NamedData),
    (&["configMapGenerator", "envs"], ReferenceRole::Data),
    (&["configMapGenerator", "env"], ReferenceRole::Data),
    (&["secretGenerator", "envs"], ReferenceRole::Data),
    (&["secretGenerator", "env"], ReferenceRole::Data),
    (&["envs"], ReferenceRole::Data),
    (&["env"], ReferenceRole::Data),
    (&["configurations"], ReferenceRole::Data),
    (&["crds"], ReferenceRole::Data),
    (&["openapi", "path"], ReferenceRole::Data),
    (&["replacements", "path"], ReferenceRole::Data),
    (&["targetFilePath"], ReferenceRole::Data),
];

/// Fields that do not modify the listed objects.
const NON_TRANSFORMING_FIELDS: [&str; 7] =
    ["apiVersion", "kind", "metadata", "resources", "bases", "sortOptions", "buildMetadata"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReferenceRole {
    Resource,
    Component,
    Patch,
    Plugin,
    Data,
    /// A generator's `key=path`.
    NamedData,
}

#[derive(Clone, Debug)]
pub enum ReferenceTarget {
    File(Arc<File>),
    Directory(String),
    /// The path does not exist.
    Missing(String),
    /// Resolving the reference would access the network or leave the repository. The text completes "it requires ...".
    Forbidden(&'static str),
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub role: ReferenceRole,
    pub span: Span,
    pub target: ReferenceTarget,
}

#[derive(Debug)]
pub struct Kustomization {
    /// The kustomization file, or the deployer's file for an implicit kustomization.
    pub file: Arc<File>,
    pub directory: String,
    /// `None` if the file is implicit or does not parse.
    fields: Option<OwnedNode>,
    pub references: Vec<Reference>,
    /// The content passed to kustomize instead of the file: the same fields, with each reference validated.
    pub staged: Json,
}

impl Kustomization {
    pub fn load_file(file: &Arc<File>, file_set: &FileSet) -> Self {
        let fields = file.text().ok().and_then(|text| parse_first_document(&text));
        let directory = path::parent(&file.path);
        let mut collector = ReferenceCollector { file_set, directory, references: Vec::new(), plugin_span: None };
        let staged = collector.stage_node(&fields.as_ref().map_or(Node::NULL, OwnedNode::node), &mut Vec::new());
        Self { file: file.clone(), directory: directory.to_owned(), fields, references: collector.references, staged }
    }

    /// Generates the kustomization for a directory without one: the one Flux writes, or the files Argo CD applies.
    /// Returns `None` if the directory does not exist.
    pub fn generate_implicit(deployer: &Deployer, repository: Repository) -> Option<Self> {
        let (file_set, directory, options) =
            (repository.files, deployer.directory.as_str(), deployer.source().get("directory"));
        let is_recursive = deployer.tool == Tool::Flux || options.get("recurse").as_bool() == Some(true);
        let files = match file_set.is_in_lazy_directory(directory) {
            true => Cow::Owned(file_set.scan_yaml_under(directory)),
            false => Cow::Borrowed(file_set.files_under(directory)),
        };
        if files.is_empty() {
            return None;
        }
        // The deployer's own filters are not evaluated, so they are assumed to omit the fixtures.
        let has_filters = || {
            options.get("include").is_set()
                || options.get("exclude").is_set()
                || file_set.get(".sourceignore").is_some()
        };
        let is_deployed_despite_exclusion = |file: &File| {
            let is_filtered_out = repository.config.is_excluded_below(directory, &file.path) && has_filters();
            !repository.config.is_explicitly_excluded(&file.path)
                && !is_filtered_out
                && file.text().is_ok_and(|text| KindSummary::from_text(&text).has_any_kind())
        };
        let mut targets: Vec<(&str, ReferenceTarget)> = Vec::new();
        for candidate in files.iter().filter(|candidate| is_recursive || path::parent(&candidate.path) == directory) {
            let ancestors = path::ancestors(&candidate.path).take_while(|ancestors| *ancestors != directory);
            let is_manifest = [".yaml", ".yml"].iter().any(|extension| candidate.path.ends_with(extension))
                && (candidate.mentions_any_kind()
                    || (candidate.is_excluded && is_deployed_despite_exclusion(candidate)));
            match ancestors.filter(|ancestor| find_kustomization_file(ancestor, file_set).is_some()).last() {
                Some(nested_directory) if targets.last().is_some_and(|(last, _)| *last == nested_directory) => {}
                Some(nested_directory) => {
                    targets.push((nested_directory, ReferenceTarget::Directory(nested_directory.to_owned())))
                }
                None if is_manifest => targets.push((&candidate.path, ReferenceTarget::File(candidate.clone()))),
                None => {}
            }
        }
        let staged = serde_json::json!({ "resources": targets.iter().map(|(path, _)| format_local_path(directory, path)).collect::<Vec<_>>() });
        let references = targets.into_iter().map(|(_, target)| Reference {
            role: ReferenceRole::Resource,
            span: Span::NONE,
            target,
        });
        let references = references.collect();
        Some(Self { file: deployer.file.clone(), directory: directory.to_owned(), fields: None, references, staged })
    }

    pub fn fields(&self) -> Node<'_> {
        self.fields.as_ref().map_or(Node::NULL, OwnedNode::node)
    }

    pub fn is_component(&self) -> bool {
        self.fields().get("kind").as_str() == Some("Component")
    }

    /// Returns true if any field modifies objects. Unknown fields count, so that kustomize runs and rejects them.
    pub fn has_transformations(&self) -> bool {
        let is_non_transforming = |field: &Node| {
            let is_malformed =
                matches!(field.key, "resources" | "bases") && !field.items().iter().all(|item| item.as_str().is_some());
            field.is_null()
                || (field.is_list() && field.items().is_empty())
                || (NON_TRANSFORMING_FIELDS.contains(&field.key) && !is_malformed)
        };
        !self.fields().entries().all(is_non_transforming)
    }
}

/// Returns the kustomization file in `directory`.
pub fn find_kustomization_file(directory: &str, file_set: &FileSet) -> Option<Arc<File>> {
    let find = |path: String| {
        if file_set.is_in_lazy_directory(directory) { file_set.open(&path) } else { file_set.get(&path).cloned() }
    };
    FILE_NAMES.iter().find_map(|name| find(path::join(directory, name)?))
}

fn parse_first_document(text: &str) -> Option<OwnedNode> {
    let arena = yaml::Arena::new();
    yaml::parse_documents(text, &arena)
        .map(|document| document.root)
        .find(|root| !root.is_some_and(|root| root.is_null()))?
        .map(|root| OwnedNode::new(&root))
}

/// Formats `path` relative to `directory` with a `./` prefix, so that kustomize cannot interpret it as a URL.
pub fn format_local_path(directory: &str, path: &str) -> String {
    format!("./{}", path::make_relative(directory, path))
}

/// Resolves the reference `raw_value` relative to `directory`.
pub fn resolve_reference(raw_value: &str, directory: &str, role: ReferenceRole, file_set: &FileSet) -> ReferenceTarget {
    let first_segment = raw_value.split('/').next().unwrap_or_default();
    let Some(joined) = path::join(directory, raw_value) else {
        return ReferenceTarget::Forbidden("a path outside the repository");
    };
    let may_be_directory = matches!(role, ReferenceRole::Resource | ReferenceRole::Component | ReferenceRole::Plugin);
    let get_real_path = || file_set.resolve_symlinks(&joined);
    let is_directory =
        |path: &String| !file_set.files_under(path).is_empty() || find_kustomization_file(path, file_set).is_some();
    if first_segment.contains([':', '@']) || first_segment.eq_ignore_ascii_case("github.com") {
        ReferenceTarget::Forbidden("a remote file")
    } else if let Some(file) = file_set.open(&joined) {
        ReferenceTarget::File(file)
    } else if let Some(resolved) = Some(joined.clone())
        .filter(is_directory)
        .or_else(|| get_real_path().filter(is_directory))
        .filter(|_| may_be_directory)
    {
        ReferenceTarget::Directory(resolved)
    } else if file_set.is_unavailable(&joined) {
        ReferenceTarget::Forbidden("a file that is ignored, not checked out, or a symbolic link out of the repository")
    } else if may_be_directory && raw_value.contains('/') && first_segment.trim_start_matches('.').contains('.') {
        ReferenceTarget::Forbidden("a remote file")
    } else {
        ReferenceTarget::Missing(joined)
    }
}

struct ReferenceCollector<'r> {
    file_set: &'r FileSet,
    directory: &'r str,
    references: Vec<Reference>,
    /// Span of the reference to the plugin that is being parsed.
    plugin_span: Option<Span>,
}

impl ReferenceCollector<'_> {
    fn stage_node<'n>(&mut self, node: &Node<'n>, keys: &mut Vec<&'n str>) -> Json {
        // Kustomize matches keys case-insensitively, with Unicode case folding.
        if !node.key.is_ascii() && keys.len() <= 2 && !keys.first().is_some_and(|key| key.starts_with("common")) {
            self.add_reference(
                ReferenceRole::Data,
                node.key_span,
                ReferenceTarget::Forbidden("a field with a non-ASCII name"),
            );
        }
        let matches_keys = |field: &[&str]| {
            field.len() == keys.len() && field.iter().zip(keys.iter()).all(|(a, b)| a.eq_ignore_ascii_case(b))
        };
        if (matches_keys(&["helmCharts"]) || matches_keys(&["helmChartInflationGenerator"])) && node.is_list() {
            self.add_reference(ReferenceRole::Data, node.span, ReferenceTarget::Forbidden("a Helm chart"));
        }
        match node.value {
            Value::List(items) => items.iter().map(|item| self.stage_node(item, keys)).collect(),
            Value::Map { entries, .. } => {
                let stage_entry = |entry: &Node<'n>| {
                    keys.push(entry.key);
                    let staged = self.stage_node(entry, keys);
                    keys.pop();
                    (entry.key, staged)
                };
                entries.iter().map(stage_entry).collect()
            }
            Value::Str(raw_value) if !raw_value.is_empty() => {
                match FILE_REFERENCE_FIELDS.iter().find(|(field, _)| matches_keys(field)) {
                    Some(&(_, role)) => self.stage_reference(raw_value, role, node.span).into(),
                    None => raw_value.into(),
                }
            }
            _ => node.to_json(),
        }
    }

    fn stage_reference(&mut self, raw_value: &str, role: ReferenceRole, span: Span) -> String {
        // Neither a path nor a URL can contain a newline.
        let is_inline = raw_value.contains('\n') || raw_value.starts_with('{');
        let (key, raw_value) = match (role, raw_value.split_once('=')) {
            (ReferenceRole::Plugin, _) if is_inline => return self.stage_plugins(raw_value, span),
            (ReferenceRole::Patch, _) if is_inline => return format!("{raw_value}\n"),
            (ReferenceRole::NamedData, Some((key, raw_value))) => (format!("{key}="), raw_value),
            (ReferenceRole::NamedData, None) => (format!("{}=", path::file_name(raw_value)), raw_value),
            _ => (String::new(), raw_value),
        };
        let target = match resolve_reference(raw_value, self.directory, role, self.file_set) {
            ReferenceTarget::Directory(_) if role == ReferenceRole::Plugin => {
                ReferenceTarget::Forbidden("a plugin configuration that is itself a kustomization")
            }
            target => target,
        };
        self.add_reference(role, span, target.clone());
        match target {
            ReferenceTarget::File(file) if role == ReferenceRole::Plugin => {
                self.stage_plugins(&file.text().unwrap_or_default(), span)
            }
            ReferenceTarget::File(file) => key + &format_local_path(self.directory, &file.path),
            ReferenceTarget::Directory(directory) => format_local_path(self.directory, &directory),
            ReferenceTarget::Missing(_) | ReferenceTarget::Forbidden(_) => String::new(),
        }
    }

    /// Validates the built-in plugins in `text` like a kustomization, because they also load files, and inlines them.
    fn stage_plugins(&mut self, text: &str, span: Span) -> String {
        let mut staged = String::new();
        let outer = self.plugin_span.replace(span);
        yaml::for_each_document(text, |document| match document.root {
            Some(root) if root.is_null() => {}
            Some(root) if outer.is_none() && is_allowed_plugin(root) => {
                staged += &format!("---\n{}\n", self.stage_node(&root, &mut Vec::new()))
            }
            _ => self.add_reference(ReferenceRole::Plugin, span, ReferenceTarget::Forbidden("a plugin")),
        });
        self.plugin_span = outer;
        staged
    }

    fn add_reference(&mut self, role: ReferenceRole, span: Span, target: ReferenceTarget) {
        self.references.push(Reference { role, span: self.plugin_span.unwrap_or(span), target });
    }
}

fn is_allowed_plugin(root: Node) -> bool {
    let is_allowed_kind =
        |kind: &str| kind.ends_with("Transformer") || matches!(kind, "ConfigMapGenerator" | "SecretGenerator");
    root.get("apiVersion").as_str() == Some("builtin") && root.get("kind").as_str().is_some_and(is_allowed_kind)
}
