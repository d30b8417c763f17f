//! Renders a chart by running `helm template`.

pub(super) mod chart;
mod failure;
mod value_origin;
mod values;

use std::borrow::Cow;
use std::sync::Arc;

use regex::Regex;
use serde_json::json;

pub use chart::HelmBuild;
pub use values::{MergedValues, ValuesLayer, parse_values_string};

use super::deployer::{Deployer, Tool};
use super::provenance::Origin;
use super::subprocess::{HELM, StagingDirectory};
use super::{Build, BuildGraph, RenderError, Sources};
use crate::api::schema::builtin;
use crate::api::{KubernetesVersion, Object};
use crate::diagnostics::{ErrorType, Rule, Violation};
use crate::extract::{self, Applier, Input, Manifest};
use crate::index::Repository;
use crate::path;
use crate::text::{Span, placeholder};
use crate::vfs::File;
use crate::yaml::{Arena, FieldPath, Node};
use chart::ValuesSource;
use value_origin::RenderedField;

/// Functions whose results differ from one run to the next.
const VOLATILE_FUNCTIONS: [&str; 12] = [
    "randAlpha",
    "randNumeric",
    "randAscii",
    "randBytes",
    "randInt",
    "uuidv4",
    "genCA",
    "genSelf",
    "genPrivateKey",
    "htpasswd",
    "bcrypt",
    "now",
];

impl Build for HelmBuild {
    fn name(&self) -> String {
        match &self.values {
            ValuesSource::Default { .. } => "the chart's default values".to_owned(),
            ValuesSource::Test(file) => format!("ci/{}", file.name()),
            ValuesSource::Sibling(file) => file.name().to_owned(),
            ValuesSource::Deployed(deployer) => {
                format!("the release {}", placeholder::decode_placeholders(&deployer.name))
            }
        }
    }

    fn directory(&self) -> &str {
        &self.directory
    }

    fn deployer(&self) -> Option<&Deployer> {
        if let ValuesSource::Deployed(deployer) = &self.values { Some(deployer) } else { None }
    }

    fn file(&self) -> &Arc<File> {
        &self.metadata_file
    }

    fn inputs(&self) -> &[Arc<File>] {
        &self.inputs
    }

    fn applier(&self) -> Applier {
        Applier::Helm
    }

    fn render(&self, graph: &BuildGraph, repository: Repository) -> Result<Arc<str>, RenderError> {
        let _span = tracing::debug_span!("helm", directory = self.directory).entered();
        let helm = HELM.as_ref().map_err(Clone::clone)?;
        let staging = StagingDirectory::new()?;
        for file in &self.inputs {
            self.get_staged_path(file).map_or(Ok(()), |staged_path| staging.copy_file(file, &staged_path))?;
        }
        // helm renders nothing unless each dependency is present, so an empty chart replaces a missing one.
        for (index, dependency) in self.chart.iter_missing_dependencies().enumerate() {
            let metadata = json!({ "apiVersion": "v2", "name": dependency.name, "version": "0.0.0" });
            staging.write_file(&format!("chart/charts/missing-dependency-{index}/Chart.yaml"), metadata.to_string())?;
        }
        let arguments = self.build_arguments(&staging, graph, repository)?;
        let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
        let render_unvalidated = || helm.read_stdout(&staging, &[&["--debug"], &arguments[..]].concat());
        let rendered = helm
            .render(&staging, &arguments)?
            .map_err(|stderr| self.convert_failure(&stderr, repository.files, render_unvalidated))?;
        let volatile_templates: Vec<_> = self
            .iter_templates()
            .filter(|(_, text)| {
                text.contains(".Revision") || VOLATILE_FUNCTIONS.iter().any(|name| calls_function(text, name))
            })
            .collect();
        if volatile_templates.is_empty() && !self.inputs.iter().any(|file| file.path.ends_with(".tgz")) {
            return Ok(rendered.into());
        }
        for (file, text) in volatile_templates {
            self.get_staged_path(file)
                .map_or(Ok(()), |staged_path| staging.write_file(&staged_path, simulate_later_upgrade(&text)))?;
        }
        helm.render(&staging, &arguments)?
            .ok()
            .and_then(|second| mask_differing_values(&rendered, &second))
            .map(Arc::from)
            .ok_or_else(|| RenderError::Unchecked("its output differs between runs".into()))
    }

    fn find_source_file(&self, _: &Object, document: &str, repository: Repository) -> Option<Arc<File>> {
        self.resolve_output_path(document.lines().find_map(|line| line.strip_prefix("# Source: "))?, repository.files)
    }

    fn collect_sources<'a>(
        &'a self,
        object: &Object,
        source_file: &Arc<File>,
        repository: Repository,
        arena: &'a Arena,
    ) -> Sources<'a> {
        let mut sources = Sources::new(source_file, arena);
        let text = source_file.text().unwrap_or_default();
        extract::visit_manifests(
            &Input::new(repository.files, repository.config, source_file, &text),
            &mut |manifest: &Manifest| {
                if manifest.root.get("kind").as_str() == Some(object.kind) {
                    sources.add_manifest(manifest);
                }
            },
        );
        let is_shared_input = |file: &&Arc<File>| !file.path.contains("templates/") || file.name().starts_with('_');
        sources.add_dependencies(self.inputs.iter().filter(is_shared_input));
        sources
    }

    fn locate_value(
        &self,
        violation: &Violation,
        field_path: &FieldPath,
        origin: &Origin,
        document: &str,
        repository: Repository,
    ) -> Option<(Arc<File>, Span)> {
        let is_key = field_path.0.last()?.node().key_span == violation.span;
        let is_collection = field_path.0.last()?.node().primary_span() == violation.span;
        let is_key_literal = origin.depth == field_path.0.len();
        let is_unknown_field = violation.message.error_type() == Some(ErrorType::UnknownField);
        // `quote` determines the type, whatever the value is.
        let is_quoted = violation.rule == Rule::Schema && origin.expressions.contains("quote ");
        if origin.is_exact || is_quoted || (is_key_literal && (is_unknown_field || (is_key && !is_collection))) {
            return None;
        }
        let is_packaged = origin.file.path == self.metadata_file.path;
        if origin.expressions.is_empty() && !is_packaged {
            return None;
        }
        let output_path = document.lines().find_map(|line| line.strip_prefix("# Source: ")).unwrap_or_default();
        let subchart_keys: Vec<_> =
            output_path.split("/charts/").skip(1).filter_map(|rest| rest.split('/').next()).collect();
        let arena = Arena::new();
        let subchart_defaults = extract::find_chart_templates_directory(repository.files, &origin.file.path)
            .filter(|templates| path::parent(templates) != self.directory)
            .and_then(|templates| repository.files.get(&path::join(templates, "../values.yaml")?))
            .and_then(|file| ValuesLayer::parse_file(file, &arena));
        let layers: Vec<_> = subchart_defaults.into_iter().chain(self.load_values(repository.files, &arena)).collect();
        let is_key = is_key && !is_key_literal;
        RenderedField { field_path, expressions: &origin.expressions, subchart_keys: &subchart_keys, is_key }
            .locate_value(&layers)
    }

    fn get_skip_reason(&self, rule: &Rule, origin: &Origin) -> Option<&'static str> {
        if !origin.is_exact && !rule.compares_with_base() && self.may_read_missing_dependency(&origin.expressions) {
            return Some("the value may come from a dependency that is not in the repository");
        }
        let is_packaged = origin.file.path == self.metadata_file.path;
        if *rule == Rule::RemovedApi
            && (is_packaged || self.iter_templates().any(|(_, text)| text.contains("APIVersions")))
        {
            // The template analyzer evaluates these queries for the target version.
            return Some(
                "`.Capabilities.APIVersions` lists the APIs that helm was compiled with, including removed ones",
            );
        }
        let uses_lookup = || origin.file.text().is_ok_and(|text| calls_function(&text, "lookup"));
        (!origin.is_exact && uses_lookup()).then_some("the value may come from `lookup`, which queries the cluster")
    }

    fn has_unknown_values(&self, field_path: &FieldPath, origin: &Origin) -> bool {
        // A chart may leave a value empty for the user to supply.
        let is_left_empty = || {
            !origin.is_exact && field_path.0.last().is_some_and(|segment| segment.node().as_str_or_empty() == Some(""))
        };
        match &self.values {
            ValuesSource::Default { is_overridden } => *is_overridden || is_left_empty(),
            ValuesSource::Test(_) => is_left_empty(),
            // It may be one of several files that are passed together.
            ValuesSource::Sibling(_) => !origin.is_exact,
            ValuesSource::Deployed(deployer) => {
                ["valuesFrom", "postRenderers"].iter().any(|key| deployer.spec().get(key).is_set())
            }
        }
    }

    fn may_be_deployed(&self) -> bool {
        matches!(
            self.values,
            ValuesSource::Deployed(_) | ValuesSource::Sibling(_) | ValuesSource::Default { is_overridden: false }
        )
    }
}

impl HelmBuild {
    fn get_staged_path(&self, file: &File) -> Option<String> {
        let chart_path = path::strip_directory(&self.directory, &file.path).map(|rest| format!("chart/{rest}"));
        let in_dependency = |directory: &str| {
            Some(format!(
                "chart/charts/{}/{}",
                path::file_name(directory),
                path::strip_directory(directory, &file.path)?
            ))
        };
        chart_path.or_else(|| self.chart.iter_local_dependencies().find_map(in_dependency))
    }

    /// Returns true if `expressions` may read the default values of a missing dependency.
    fn may_read_missing_dependency(&self, expressions: &str) -> bool {
        self.chart.iter_missing_dependencies().any(|dependency| {
            let accesses = [
                format!(".Values.{}", dependency.key),
                format!(".Values \"{}\"", dependency.key),
                ".Subcharts".to_owned(),
            ];
            let reads_dependency = |text: &str| accesses.iter().any(|access| text.contains(access));
            dependency.has_imported_values
                || reads_dependency(expressions)
                || (!expressions.contains(".Values.") && self.iter_templates().any(|(_, text)| reads_dependency(&text)))
        })
    }

    pub fn iter_templates(&self) -> impl Iterator<Item = (&Arc<File>, Cow<'_, str>)> {
        let templates =
            self.inputs.iter().filter(|file| file.path.contains("templates/") && file.name() != "NOTES.txt");
        templates.filter_map(|file| Some((file, file.text().ok()?)))
    }

    /// Returns the arguments of `helm template`, and writes the values files that they name to `staging`.
    fn build_arguments(
        &self,
        staging: &StagingDirectory,
        graph: &BuildGraph,
        repository: Repository,
    ) -> Result<Vec<String>, RenderError> {
        let deployer = self.deployer().map(|deployer| graph.resolve_patched_deployer(deployer, repository));
        let config_file = deployer.as_ref().map_or(&self.metadata_file, |deployer| &deployer.file);
        let kube_version = repository.config.resolve_version(&config_file.path).unwrap_or(KubernetesVersion::NEWEST);
        let mut arguments = vec![format!("--kube-version={kube_version}.0")];
        let served =
            builtin::iter_kinds().filter(|kind| kind.is_stable() && kube_version.is_in(&kind.kubernetes_versions));
        arguments.extend(served.map(|kind| format!("--api-versions={}/{}", kind.api_version, kind.name)));
        let mut add_values = |content: &[u8]| {
            let name = format!("values-{}.yaml", arguments.len());
            arguments.push(format!("--values={name}"));
            staging.write_file(&name, content)
        };
        let files = match (&self.values, &deployer) {
            (ValuesSource::Test(file) | ValuesSource::Sibling(file), _) => vec![Some(file.clone())],
            (_, Some(deployer)) => chart::resolve_values_files(deployer, repository.files),
            _ => Vec::new(),
        };
        for file in files {
            let bytes = file.as_ref().and_then(|file| file.bytes().ok());
            add_values(&bytes.ok_or_else(|| {
                RenderError::Unchecked("it requires a values file that is not in the repository".into())
            })?)?;
        }
        let (mut name, mut namespace) = (None, None);
        if let Some(deployer) = &deployer {
            let is_argo = deployer.tool == Tool::Argo;
            let helm = chart::get_helm_options(deployer);
            if let Some(values) = chart::get_inline_values(deployer) {
                let values = values.to_json();
                add_values(values.as_str().map_or_else(|| values.to_string(), str::to_owned).as_bytes())?;
            }
            arguments.extend(helm.get("parameters").items().iter().filter_map(format_set_argument));
            name = helm.get("releaseName").as_str().or(Some(deployer.name.as_str()).filter(|name| name.is_ascii()));
            namespace =
                deployer.spec().get_path(if is_argo { "destination.namespace" } else { "targetNamespace" }).as_str();
        }
        arguments.push(format!("--namespace={}", namespace.unwrap_or("default")));
        arguments.extend(["--", name.unwrap_or("release"), "./chart"].map(str::to_owned));
        Ok(arguments)
    }
}

fn format_set_argument(parameter: &Node) -> Option<String> {
    let flag = if parameter.get("forceString").as_bool() == Some(true) { "set-string" } else { "set" };
    let value = parameter.get("value").to_json();
    Some(format!("--{flag}={}={}", parameter.get("name").as_str()?, value.as_str()?.replace(',', "\\,")))
}

/// Returns true if an action in `template` contains an identifier that starts with `function`.
fn calls_function(template: &str, function: &str) -> bool {
    let mut actions = template.split("{{").skip(1).filter_map(|rest| rest.split("}}").next());
    template.contains(function)
        && actions.any(|action| action.split([' ', '(', '|']).any(|word| word.starts_with(function)))
}

/// Advances `now` and `.Release.Revision` in `template`, which would otherwise be nearly or exactly equal in both runs.
fn simulate_later_upgrade(template: &str) -> String {
    const REPLACEMENTS: [(&str, &str); 2] = [
        (r"(\{\{(?:[^}]*[ (])?)now\b", "${1}(now | dateModify `9999h59m59s`)"),
        (r"[$\w.]*\.Release\.Revision\b", "(add1 $0)"),
    ];
    REPLACEMENTS.iter().fold(template.to_owned(), |text, (pattern, replacement)| match Regex::new(pattern) {
        Ok(pattern) => pattern.replace_all(&text, *replacement).into_owned(),
        Err(_) => text,
    })
}

/// Replaces the value with a placeholder on each line where `first` and `second` differ.
fn mask_differing_values(first: &str, second: &str) -> Option<String> {
    let merge = |(line, second_line): (&str, &str)| {
        let value_offset =
            line.find(": ").map_or(line.len() - line.trim_start_matches([' ', '-']).len(), |colon| colon + 2);
        if line == second_line { format!("{line}\n") } else { format!("{}${{VOLATILE}}\n", &line[..value_offset]) }
    };
    (first.lines().count() == second.lines().count()).then(|| first.lines().zip(second.lines()).map(merge).collect())
}
