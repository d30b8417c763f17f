//! Evidence in other manifests, in charts and in the directory layout.

use std::sync::Arc;

use globset::GlobBuilder;
use rustc_hash::FxHashMap;

use super::{Classifier, scripts};
use crate::api::Object;
use crate::config;
use crate::deploy::Build;
use crate::deploy::deployer::Tool;
use crate::extract::{self, Evidence};
use crate::path;
use crate::text::placeholder;
use crate::vfs::{File, FileSet};
use crate::yaml::Node;

/// Directory names that are environments in one repository and tests in another.
const AMBIGUOUS_TEST_DIRECTORIES: [&str; 6] = ["e2e", "integ", "integration", "test", "testing", "conformance"];
const ENVIRONMENT_NAMES: [&str; 11] =
    ["base", "dev", "development", "live", "prd", "prod", "production", "qa", "stage", "staging", "uat"];
const ARCHIVE_DIRECTORIES: [&str; 6] = ["archive", "archived", "attic", "deprecated", "graveyard", "retired"];
/// Words in the directory name of a kustomization that prepares the input of `operator-sdk generate bundle`.
const BUNDLE_WORDS: [&str; 2] = ["olm", "bundle"];

/// Returns true if another file has an object with the kind and the name of `root`.
pub fn is_defined_elsewhere(classifier: &Classifier, file: &File, root: Node) -> bool {
    #[derive(PartialEq, Eq, Hash)]
    struct DefinitionsKey(String, String);
    let Some((object, name)) = Object::from_node(root).zip(root.get_path("metadata.name").as_text()) else {
        return false;
    };
    let repository = classifier.repository;
    let paths_by_name = repository.files.query(DefinitionsKey(object.group.into(), object.kind.into()), || {
        let mut paths_by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let get_name =
            |file: &Arc<File>, object: Object| Some((object.name().as_text()?.to_owned(), file.path.clone()));
        for (name, path) in repository.query_objects(object.group, object.kind, get_name) {
            paths_by_name.entry(name).or_default().push(path);
        }
        paths_by_name
    });
    paths_by_name.get(name).is_some_and(|paths| paths.iter().any(|path| *path != file.path))
}

/// Returns true if a template of the enclosing chart reads `file` through `.Files`.
pub fn is_chart_data(files: &FileSet, file: &str) -> bool {
    #[derive(PartialEq, Eq, Hash)]
    struct PatternsKey(String);
    let Some(chart) = find_chart_directory(files, file) else { return false };
    let relative_path = path::strip_directory(chart, file).unwrap_or_default();
    if relative_path.starts_with("templates/") || relative_path.starts_with("crds/") {
        return false;
    }
    let patterns = files.query(PatternsKey(chart.to_owned()), || {
        let templates = files.files_under(&path::join(chart, "templates").unwrap_or_default());
        let texts: Vec<_> = templates.iter().filter_map(|template| template.text().ok()).collect();
        let lines = texts.iter().flat_map(|text| text.lines()).filter(|line| line.contains(".Files."));
        let literals = lines.flat_map(|line| line.split('"').skip(1).step_by(2));
        let compile = |literal: &str| GlobBuilder::new(&literal.replace("%s", "*")).build().ok();
        literals.filter_map(compile).map(|glob| glob.compile_matcher()).collect::<Vec<_>>()
    });
    patterns.iter().any(|pattern| pattern.is_match(relative_path))
}

fn find_chart_directory<'f>(files: &FileSet, file: &'f str) -> Option<&'f str> {
    path::ancestors(file)
        .find(|directory| path::join(directory, "Chart.yaml").is_some_and(|chart| files.get(&chart).is_some()))
}

/// Returns true if `file` is in a directory such as `test`, and nothing shows that it is an environment or is applied.
pub fn may_be_fixture(classifier: &Classifier, file: &File) -> bool {
    let (files, config) = (classifier.repository.files, classifier.repository.config);
    let is_ambiguous = |directory: &str| {
        let parent = path::parent(directory);
        let has_sibling =
            |name: &&str| path::join(parent, name).is_some_and(|path| !files.files_under(&path).is_empty());
        AMBIGUOUS_TEST_DIRECTORIES.contains(&path::file_name(directory))
            // A fixture root is excluded by default, so it is checked only on request.
            && config::find_fixture_root(&file.path, 0).is_none()
            && !config::is_environment_parent(path::file_name(parent))
            && !ENVIRONMENT_NAMES.iter().any(has_sibling)
            && extract::find_chart_templates_directory(files, &file.path).is_none()
    };
    path::ancestors(&file.path).any(is_ambiguous)
        && !classifier.graph.is_deployed(file)
        && !config.include.matches(&file.path)
        && scripts::find_usage(classifier, &file.path).is_none()
}

/// Returns true if `file` is in a directory for manifests that are no longer in use, and nothing deploys it.
pub fn is_archived(classifier: &Classifier, file: &File) -> bool {
    let is_archive =
        |directory| ARCHIVE_DIRECTORIES.contains(&path::file_name(directory).trim_start_matches(['.', '_']));
    path::ancestors(&file.path).any(is_archive)
        && !classifier.graph.is_deployed(file)
        && !classifier.repository.config.include.matches(&file.path)
}

/// Returns true if `file` may be reached by a Flux Kustomization whose `path` has a variable, and so be patched by it.
pub fn may_be_patched_by_deployer(classifier: &Classifier, file: &File) -> bool {
    #[derive(PartialEq, Eq, Hash)]
    struct VariablePathsKey;
    let (repository, (group, kind)) = (classifier.repository, Tool::Flux.group_and_kind());
    let get_literal_prefix = |_: &Arc<File>, object: Object| {
        let path = Some(object.spec().get("path")).filter(Node::is_unknown)?.as_text()?;
        Some(placeholder::iter_literals(path).next()?.trim_start_matches(['.', '/']).to_owned())
            .filter(|prefix| !prefix.is_empty())
    };
    classifier.graph.is_referenced(file) && !classifier.graph.is_deployed(file) && {
        let prefixes =
            repository.files.query(VariablePathsKey, || repository.query_objects(group, kind, get_literal_prefix));
        prefixes.iter().any(|prefix| file.path.starts_with(prefix))
    }
}

/// Returns true if `file` is a patch that only prepares the input of an OLM bundle generator.
pub fn is_bundle_patch(classifier: &Classifier, file: &File) -> bool {
    let has_bundle_word = path::has_word(&BUNDLE_WORDS, path::file_name(path::parent(&file.path)));
    let uses_file = |inputs: &[Arc<File>]| inputs.binary_search_by(|input| input.path.cmp(&file.path)).is_ok();
    has_bundle_word
        && classifier.graph.get_evidence(file) == Evidence::ListedPatch
        && classifier.graph.kustomize_builds.iter().filter(|build| uses_file(build.inputs())).all(|build| {
            build.deployer.is_none()
                && build.resources.iter().any(|(file, _)| file.mentions_kind("ClusterServiceVersion"))
        })
}
