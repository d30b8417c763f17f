//! `static-pod`: the kubelet reads one pod from each file of its directory, and runs one pod of each name.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::static_pod::RULE;
use crate::api::Object;
use crate::diagnostics::{Condition, ViolationSink, code, message, user_key};
use crate::extract::{Manifest, ManifestRole};
use crate::index::Repository;
use crate::path;
use crate::rules::ObjectContext;
use crate::text::{Span, placeholder};
use crate::vfs::{File, Language};
use crate::yaml;

const EXTRA_DOCUMENT_MESSAGE: &str =
    "the kubelet reads only the first document of a static pod's file, and ignores this one";
const EXTRA_DOCUMENT_HELP: &str =
    "give each static pod a file of its own, and apply other objects through the API server";

/// The query for the static pods in a directory.
#[derive(Hash, PartialEq, Eq)]
struct DirectoryPods(String);

/// The files that define each namespace and name, in path order, with the span of the name.
type Definitions = FxHashMap<(String, String), Vec<(Arc<File>, Span)>>;

pub fn check_object(context: &ObjectContext, violations: &mut ViolationSink) {
    if context.manifest.context.role != ManifestRole::StaticPod || !context.object.is_kind("", "Pod") {
        return;
    }
    let (text, root) = (context.manifest.source.text(), context.object.root);
    if follows_document(text, root.span.start()) {
        violations.report(RULE, root.get("kind").span, EXTRA_DOCUMENT_MESSAGE).help(EXTRA_DOCUMENT_HELP);
        return;
    }
    // Each later Pod is reported by its own check.
    yaml::for_each_document(text, |document| {
        let later_object =
            document.root.filter(|_| document.span.start() >= root.span.end()).and_then(Object::from_node);
        if let Some(object) = later_object.filter(|object| object.kind != "Pod") {
            let violation = violations.report(RULE, object.root.get("kind").span, EXTRA_DOCUMENT_MESSAGE);
            violation.help(EXTRA_DOCUMENT_HELP);
        }
    });
    check_duplicates(context, violations);
}

/// Returns true if a document with content ends before `offset` in the YAML stream `text`.
fn follows_document(text: &str, offset: usize) -> bool {
    let has_no_content = |line: &&str| {
        let line = line.trim_ascii();
        line.is_empty() || line.starts_with(['#', '%', placeholder::OPEN]) || line.starts_with("---")
    };
    text.get(..offset).unwrap_or_default().lines().skip_while(has_no_content).any(|line| line.starts_with("---"))
}

fn check_duplicates(context: &ObjectContext, violations: &mut ViolationSink) -> Option<()> {
    let (key, directory) = (get_pod_key(&context.object, context.manifest)?, path::parent(context.path));
    let repository = context.repository;
    let pods = repository.files.query(DirectoryPods(directory.to_owned()), || index_pods(repository, directory));
    let definitions = pods.get(&key)?;
    // Two checked files give one finding, in the later one. A backup copy is not checked, so it gives none itself.
    let index = definitions.iter().position(|(file, _)| file.path == context.path)?;
    let (other, span) = definitions[..index]
        .first()
        .or_else(|| definitions[index + 1..].iter().find(|(file, _)| file.language.is_none()))?;
    let name = context.object.name();
    let message = message!(
        "{} also defines the static pod {}, and the kubelet runs only one of them",
        code(other.name()),
        user_key(name)
    );
    violations
        .report(RULE, name, message)
        .condition(Condition::assume("this assumes that both files are copied to the same node"))
        .note("the kubelet reads every file in its directory that is not hidden, whatever the extension")
        .related(&other.path, *span, "the other definition is here")
        .help("remove one file, or rename its pod");
    Some(())
}

/// Returns the namespace and name of `pod`, if it is a static pod that is written as a plain file.
fn get_pod_key(pod: &Object, manifest: &Manifest) -> Option<(String, String)> {
    let is_plain = manifest.context.role == ManifestRole::StaticPod
        && manifest.context.conditions.is_empty()
        && manifest.source.map_span(Span::NONE) == Span::NONE;
    let namespace = pod.namespace().as_str_or_empty().filter(|_| is_plain)?;
    Some((if namespace.is_empty() { "default" } else { namespace }.to_owned(), pod.name().as_str()?.to_owned()))
}

fn index_pods(repository: Repository, directory: &str) -> Definitions {
    let is_read_by_kubelet = |file: &&Arc<File>| {
        path::parent(&file.path) == directory
            && !file.name().starts_with('.')
            && !file.is_excluded
            && matches!(file.language, None | Some(Language::Yaml))
    };
    let mut definitions = Definitions::default();
    for file in repository.files.files_under(directory).iter().filter(is_read_by_kubelet) {
        let mut is_first_object = true;
        repository.for_each_object_in(file, |object, manifest| {
            if let Some(key) = get_pod_key(&object, manifest).filter(|_| is_first_object) {
                definitions.entry(key).or_default().push((file.clone(), manifest.source.map_span(object.name().span)));
            }
            is_first_object = false;
        });
    }
    definitions
}
