//! Finds the Helm charts in a repository and the values that each is rendered with.

use std::sync::Arc;

use super::values::ValuesLayer;
use crate::deploy::Build;
use crate::deploy::deployer::{Deployer, Tool};
use crate::extract::chart::{Chart, DependencyLocation};
use crate::path;
use crate::vfs::{File, FileSet};
use crate::yaml::{Arena, Node};

/// A chart with one set of values.
#[derive(Clone)]
pub struct HelmBuild {
    pub directory: String,
    pub chart: Arc<Chart>,
    /// `Chart.yaml`.
    pub(super) metadata_file: Arc<File>,
    pub(in crate::deploy) values: ValuesSource,
    pub(super) has_sibling_values: bool,
    pub(in crate::deploy) inputs: Vec<Arc<File>>,
}

#[derive(Clone)]
pub(in crate::deploy) enum ValuesSource {
    /// If the repository deploys the chart with other values (`is_overridden`), the defaults may never be used alone.
    Default {
        is_overridden: bool,
    },
    /// A file under the chart's `ci/`.
    Test(Arc<File>),
    /// A file such as `values-production.yaml` beside `values.yaml`, which no deployer lists.
    Sibling(Arc<File>),
    Deployed(Box<Deployer>),
}

impl HelmBuild {
    /// Returns one build per set of values for the chart of `metadata_file`. Returns none for a library chart, or for
    /// a subchart, which is rendered with its parent.
    pub(in crate::deploy) fn collect_for_chart(
        metadata_file: &Arc<File>,
        deployers: &[Deployer],
        file_set: &FileSet,
    ) -> Vec<Self> {
        let directory = path::parent(&metadata_file.path);
        let chart = Chart::load(file_set, directory);
        if chart.name.is_empty() || chart.is_library || chart.find_parent_directory(file_set).is_some() {
            return Vec::new();
        }
        let test_directory = chart.resolve_path("ci");
        let is_needed = |file: &&Arc<File>| !path::is_within(&test_directory, &file.path) && file.name() != "README.md";
        let inputs: Vec<_> = chart.iter_files(file_set).filter(is_needed).cloned().collect();

        let deployed: Vec<_> = deployers.iter().filter(|deployer| deployer.directory == directory).collect();
        let listed: Vec<_> =
            deployed.iter().flat_map(|deployer| resolve_values_files(deployer, file_set)).flatten().collect();
        let is_yaml = |file: &&Arc<File>| file.path.ends_with(".yaml") || file.path.ends_with(".yml");
        let is_sibling = |file: &&Arc<File>| {
            path::parent(&file.path) == directory
                && is_sibling_values_name(file.name())
                && listed.iter().all(|other| other.path != file.path)
        };
        let siblings: Vec<_> = inputs.iter().filter(is_yaml).filter(is_sibling).cloned().collect();
        let has_sibling_values = !siblings.is_empty();
        let all_values = [ValuesSource::Default { is_overridden: !deployed.is_empty() }]
            .into_iter()
            .chain(file_set.files_under(&test_directory).iter().filter(is_yaml).cloned().map(ValuesSource::Test))
            .chain(siblings.into_iter().map(ValuesSource::Sibling))
            .chain(deployed.into_iter().map(|deployer| ValuesSource::Deployed(Box::new(deployer.clone()))));
        let create_build = |values: ValuesSource| Self {
            directory: directory.to_owned(),
            chart: chart.clone(),
            metadata_file: metadata_file.clone(),
            inputs: inputs.iter().cloned().chain(values.collect_files(file_set)).collect(),
            values,
            has_sibling_values,
        };
        all_values.map(create_build).collect()
    }

    pub fn has_default_values(&self) -> bool {
        matches!(self.values, ValuesSource::Default { .. })
    }

    /// Returns true if the deployer sets values that [`Self::load_values`] does not return.
    pub fn has_external_values(&self) -> bool {
        self.deployer().is_some_and(|deployer| {
            let options = get_helm_options(deployer);
            deployer.parent.is_some()
                || deployer.spec().has_placeholders()
                || deployer.file.text().is_ok_and(|text| text.contains("{{"))
                || ["valuesFrom", "parameters", "fileParameters"].iter().any(|key| options.get(key).is_set())
        })
    }

    /// Returns false if the deployer disables `values.schema.json`, or if the default values are never used alone.
    pub fn validates_schema(&self) -> bool {
        const FLAGS: [&str; 3] =
            ["skipSchemaValidation", "install.disableSchemaValidation", "upgrade.disableSchemaValidation"];
        match &self.values {
            ValuesSource::Default { is_overridden } => !is_overridden,
            ValuesSource::Deployed(deployer) => {
                FLAGS.iter().all(|flag| get_helm_options(deployer).get_path(flag).as_bool() != Some(true))
            }
            ValuesSource::Test(_) | ValuesSource::Sibling(_) => true,
        }
    }

    /// Yields the values files that this build adds to the default build, or `values.yaml` for that build itself.
    pub fn iter_own_values_files(&self, files: &FileSet) -> impl Iterator<Item = Arc<File>> {
        let own_files = match &self.values {
            ValuesSource::Default { .. } => vec![files.get(&self.chart.resolve_path("values.yaml")).cloned()],
            ValuesSource::Test(file) | ValuesSource::Sibling(file) => vec![Some(file.clone())],
            ValuesSource::Deployed(deployer) => resolve_values_files(deployer, files),
        };
        own_files.into_iter().flatten()
    }

    /// Returns false for `values.yaml` in a build that overrides it.
    pub fn is_own_layer(&self, layer: &ValuesLayer) -> bool {
        self.has_default_values() || layer.file.path != self.chart.resolve_path("values.yaml")
    }

    /// Returns the values that parse, from the lowest precedence to the highest.
    pub fn load_values<'a>(&self, files: &FileSet, arena: &'a Arena) -> Vec<ValuesLayer<'a>> {
        let defaults = files.get(&self.chart.resolve_path("values.yaml")).filter(|_| !self.has_default_values());
        let values_files = defaults.cloned().into_iter().chain(self.iter_own_values_files(files));
        let inline = self
            .deployer()
            .and_then(|deployer| ValuesLayer::parse_inline(&deployer.file, get_inline_values(deployer)?, arena));
        values_files.filter_map(|file| ValuesLayer::parse_file(&file, arena)).chain(inline).collect()
    }

    /// Returns true if `layers`, the result of [`Self::load_values`], lacks none of the deployer's values.
    pub fn are_layers_complete(&self, layers: &[ValuesLayer], files: &FileSet) -> bool {
        let is_loaded = |file: &Option<Arc<File>>| {
            file.as_ref().is_some_and(|file| layers.iter().any(|layer| layer.file.path == file.path))
        };
        self.deployer().is_none_or(|deployer| {
            resolve_values_files(deployer, files).iter().all(is_loaded)
                && get_inline_values(deployer).is_some() == layers.iter().any(|layer| layer.is_inline)
        })
    }

    /// Returns the file at `output_path`, as in `app/charts/alias/templates/a.yaml`. For a file in a packaged
    /// subchart, returns `Chart.yaml`.
    pub(super) fn resolve_output_path(&self, output_path: &str, files: &FileSet) -> Option<Arc<File>> {
        let (mut chart, mut relative_path) = (self.chart.clone(), output_path.split_once('/')?.1);
        while let Some((key, rest)) = relative_path.strip_prefix("charts/").and_then(|rest| rest.split_once('/')) {
            let dependency =
                chart.dependencies.iter().find(|dependency| dependency.key == key || dependency.name == key);
            match dependency.map(|dependency| &dependency.location) {
                Some(DependencyLocation::Directory(directory)) => {
                    (chart, relative_path) = (Chart::load(files, directory), rest)
                }
                _ => return Some(self.metadata_file.clone()),
            }
        }
        files.get(&chart.resolve_path(relative_path)).cloned()
    }
}

fn is_sibling_values_name(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.strip_prefix("values").is_some_and(|suffix| {
        suffix.starts_with(['-', '_', '.'])
            && !["schema", "template", "tmpl", "tpl", "sops", "secret", ".enc"].iter().any(|word| suffix.contains(word))
    })
}

/// Returns the map of `deployer` that has its release name and values.
pub(super) fn get_helm_options(deployer: &Deployer) -> Node<'_> {
    if deployer.tool == Tool::Argo { deployer.source().get("helm") } else { deployer.spec() }
}

pub(super) fn get_inline_values(deployer: &Deployer) -> Option<Node<'_>> {
    ["valuesObject", "values"]
        .into_iter()
        .map(|key| get_helm_options(deployer).get(key))
        .find(|values| !values.is_null())
}

impl ValuesSource {
    /// Returns the files that define these values.
    fn collect_files(&self, file_set: &FileSet) -> Vec<Arc<File>> {
        match self {
            ValuesSource::Default { .. } => Vec::new(),
            ValuesSource::Test(file) | ValuesSource::Sibling(file) => vec![file.clone()],
            ValuesSource::Deployed(deployer) => {
                resolve_values_files(deployer, file_set).into_iter().flatten().chain([deployer.file.clone()]).collect()
            }
        }
    }
}

/// Returns the values files that `deployer` lists, in order, with `None` for each file missing from `file_set`.
pub(in crate::deploy) fn resolve_values_files(deployer: &Deployer, file_set: &FileSet) -> Vec<Option<Arc<File>>> {
    let (listed_files, is_optional) = match deployer.tool {
        Tool::Argo => {
            (deployer.source().get_path("helm.valueFiles"), deployer.source().get_path("helm.ignoreMissingValueFiles"))
        }
        _ => (
            deployer.spec().get_path("chart.spec.valuesFiles"),
            deployer.spec().get_path("chart.spec.ignoreMissingValuesFiles"),
        ),
    };
    let open_file = |raw_path: &str| {
        // Argo CD resolves paths relative to the chart, unless they start with `/` or another source's `$name`.
        let from_root = raw_path
            .strip_prefix('$')
            .map_or(raw_path.strip_prefix('/'), |reference| Some(reference.split_once('/')?.1));
        let directory = if deployer.tool == Tool::Argo && from_root.is_none() { &deployer.directory } else { "" };
        file_set.open(&path::join(directory, from_root.unwrap_or(raw_path))?)
    };
    let files = listed_files.items().iter().map(|item| open_file(item.as_str()?));
    files.filter(|file| file.is_some() || is_optional.as_bool() != Some(true)).collect()
}
