//! The structure of a Helm chart, as far as its files determine it without values.

mod calls;
mod value_reads;

use std::sync::Arc;

use ignore::gitignore::GitignoreBuilder;

pub(super) use calls::{check_calls, is_rendered_as_yaml};
pub use calls::{find_action_span, has_undefined_call};
pub use value_reads::ValueReads;

use crate::extract::find_chart_templates_directory;
use crate::path;
use crate::vfs::{File, FileSet};
use crate::yaml::{self, Arena, Node, OwnedNode};

pub struct Chart {
    pub directory: String,
    pub name: String,
    pub is_library: bool,
    /// The declared dependencies, then the undeclared charts under `charts/`.
    pub dependencies: Vec<Dependency>,
    /// The paths of values that enable a dependency.
    conditions: Vec<String>,
}

pub struct Dependency {
    pub name: String,
    /// The alias or the name: the key of its values, and its name in rendered output.
    pub key: String,
    pub location: DependencyLocation,
    pub has_imported_values: bool,
}

#[derive(PartialEq, Eq)]
pub enum DependencyLocation {
    Directory(String),
    /// A `.tgz` file under `charts/`.
    Archive,
    Missing,
}

impl Chart {
    pub fn load(files: &FileSet, directory: &str) -> Arc<Self> {
        #[derive(PartialEq, Eq, Hash)]
        struct ChartKey(String);
        files.query(ChartKey(directory.to_owned()), || Self::parse(files, directory))
    }

    fn parse(files: &FileSet, directory: &str) -> Self {
        let [metadata, requirements] =
            ["Chart.yaml", "requirements.yaml"].map(|name| parse_file(files, directory, name));
        let (metadata, subcharts_directory) = (metadata.node(), join_path(directory, "charts"));
        let subchart_files = files.files_under(&subcharts_directory);
        let vendored: Vec<_> = subchart_files
            .iter()
            .filter(|file| file.name() == "Chart.yaml" && path::parent(path::parent(&file.path)) == subcharts_directory)
            .map(|file| path::parent(&file.path))
            .map(|subchart| (get_string(parse_file(files, subchart, "Chart.yaml").node(), "name"), subchart))
            .collect();
        let locate_dependency = |name: &str, repository: &str| {
            let local = repository.strip_prefix("file://").and_then(|relative| path::join(directory, relative));
            let local = local.filter(|local| files.get(&join_path(local, "Chart.yaml")).is_some());
            let subchart = vendored.iter().find(|(other, _)| other == name).map(|(_, subchart)| (*subchart).to_owned());
            let is_archive = |file: &Arc<File>| {
                let version = file.name().strip_suffix(".tgz").and_then(|stem| stem.strip_prefix(name));
                version.is_some_and(|version| !version.trim_start_matches(['-', 'v']).starts_with(char::is_alphabetic))
            };
            match subchart.or(local) {
                Some(directory) => DependencyLocation::Directory(directory),
                None if subchart_files.iter().any(is_archive) => DependencyLocation::Archive,
                None => DependencyLocation::Missing,
            }
        };
        let declared = [metadata, requirements.node()].map(|root| root.get("dependencies").items()).concat();
        let parse_dependency = |entry: &Node| {
            let name = get_string(*entry, "name");
            Dependency {
                key: entry.get("alias").as_str().unwrap_or(&name).to_owned(),
                location: locate_dependency(&name, &get_string(*entry, "repository")),
                has_imported_values: entry.get("import-values").is_set(),
                name,
            }
        };
        let mut dependencies: Vec<_> = declared.iter().map(parse_dependency).collect();
        for (name, subchart) in vendored {
            if dependencies.iter().all(|dependency| dependency.name != name) {
                let location = DependencyLocation::Directory(subchart.to_owned());
                dependencies.push(Dependency { key: name.clone(), name, location, has_imported_values: false });
            }
        }
        let conditions = declared.iter().filter_map(|entry| entry.get("condition").as_str());
        Self {
            directory: directory.to_owned(),
            name: get_string(metadata, "name"),
            is_library: metadata.get("type").as_str() == Some("library"),
            dependencies,
            conditions: conditions.flat_map(|paths| paths.split(',')).map(|path| path.trim().to_owned()).collect(),
        }
    }

    /// Returns the path of the chart's file `relative_path`.
    pub fn resolve_path(&self, relative_path: &str) -> String {
        join_path(&self.directory, relative_path)
    }

    /// Returns the directory of the chart that has this one under its `charts/`.
    pub fn find_parent_directory(&self, files: &FileSet) -> Option<&str> {
        let parent = path::parent(path::parent(&self.directory));
        let is_subchart = path::file_name(path::parent(&self.directory)) == "charts"
            && files.get(&join_path(parent, "Chart.yaml")).is_some();
        is_subchart.then_some(parent)
    }

    /// Yields the directories of the dependencies that are outside the chart.
    pub fn iter_local_dependencies(&self) -> impl Iterator<Item = &str> {
        self.dependencies.iter().filter_map(|dependency| match &dependency.location {
            DependencyLocation::Directory(local) if !path::is_within(&self.directory, local) => Some(local.as_str()),
            _ => None,
        })
    }

    pub fn iter_missing_dependencies(&self) -> impl Iterator<Item = &Dependency> {
        self.dependencies.iter().filter(|dependency| dependency.location == DependencyLocation::Missing)
    }

    /// Yields the files of the chart, its subcharts and its local dependencies.
    pub fn iter_files<'f>(&self, files: &'f FileSet) -> impl Iterator<Item = &'f Arc<File>> {
        self.iter_local_dependencies()
            .chain([self.directory.as_str()])
            .flat_map(|directory| files.files_under(directory))
    }

    /// Yields the templates among [`Self::iter_files`] that Helm loads.
    fn iter_templates<'f>(&self, files: &'f FileSet) -> impl Iterator<Item = &'f Arc<File>> {
        self.iter_files(files).filter(|file| {
            path::has_ancestor_named(&["templates"], &file.path)
                && find_chart_templates_directory(files, &file.path)
                    .is_some_and(|templates| !is_helm_ignored(files, path::parent(templates), &file.path))
        })
    }
}

/// Returns true if the `.helmignore` of the chart in `directory` matches `file`, or if `file` is hidden.
pub fn is_helm_ignored(files: &FileSet, directory: &str, file: &str) -> bool {
    #[derive(PartialEq, Eq, Hash)]
    struct IgnoreKey(String);
    let matcher = files.query(IgnoreKey(directory.to_owned()), || {
        let text = files.get(&join_path(directory, ".helmignore")).and_then(|file| file.text().ok());
        let mut builder = GitignoreBuilder::new("");
        for pattern in text.unwrap_or_default().lines().map(str::trim).chain(["templates/.?*"]) {
            _ = builder.add_line(None, pattern);
        }
        builder.build().ok()
    });
    let matcher = matcher.as_ref().as_ref().zip(path::strip_directory(directory, file));
    matcher.is_some_and(|(matcher, file)| matcher.matched_path_or_any_parents(file, false).is_ignore())
}

/// Returns the `values.yaml` of the chart in `directory`.
pub(super) fn load_default_values(files: &FileSet, directory: &str) -> Arc<OwnedNode> {
    #[derive(PartialEq, Eq, Hash)]
    struct DefaultsKey(String);
    files.query(DefaultsKey(directory.to_owned()), || parse_file(files, directory, "values.yaml"))
}

fn join_path(directory: &str, relative_path: &str) -> String {
    path::join(directory, relative_path).unwrap_or_default()
}

fn parse_file(files: &FileSet, directory: &str, name: &str) -> OwnedNode {
    let text = files.get(&join_path(directory, name)).and_then(|file| file.text().ok()).unwrap_or_default();
    let arena = Arena::new();
    let root = yaml::parse_documents(&text, &arena).find_map(|document| document.root.filter(Node::is_map));
    OwnedNode::new(&root.unwrap_or(Node::NULL))
}

fn get_string(map: Node, key: &'static str) -> String {
    map.get(key).as_str().unwrap_or_default().to_owned()
}
