//! Checks the values of a Helm build without rendering it: `unused-value`, `values.schema.json`, tabs and placement.

use super::Context;
use super::cluster::placement;
use super::document::yaml_text;
use super::object::user_schema::{self, Instance};
use crate::deploy::Build;
use crate::deploy::helm::{HelmBuild, MergedValues, ValuesLayer};
use crate::diagnostics::{
    CheckResult, Condition, Finding, Rule, Violation, ViolationSink, code, message, text, user_key,
};

use crate::extract::chart::ValueReads;
use crate::index::Repository;
use crate::text::{MappedText, find_closest_match};
use crate::vfs::{File, FileSet};
use crate::yaml::{self, Arena, FieldPath, Node};

pub const UNUSED_VALUE: Rule = Rule::new_advisory("unused-value");

/// `base_files` is the base revision, if `build` differs from it.
pub fn check_values(build: &HelmBuild, context: &Context, base_files: Option<&FileSet>) -> CheckResult {
    let (repository, arena, mut result) = (context.repository, Arena::new(), CheckResult::default());
    let layers = build.load_values(repository.files, &arena);
    let mut add_findings = |file: &File, violations: ViolationSink| {
        result
            .findings
            .extend(violations.into_violations().into_iter().map(|violation| Finding::new(&file.path, violation)));
    };
    for file in build.iter_own_values_files(repository.files) {
        add_findings(&file, find_tabs(&file));
    }
    for layer in layers.iter().filter(|layer| build.is_own_layer(layer)) {
        let mut violations = ViolationSink::default();
        if let Some(reads) = ValueReads::load(repository.files, &build.directory).as_ref() {
            let base_reads = base_files.map(|files| ValueReads::load(files, &build.directory));
            let base_reads = base_reads.as_deref().and_then(Option::as_ref);
            let text = layer.file.text().unwrap_or_default();
            UnusedValueFinder { reads, base_reads, text: &text }.check_map(layer.root, "", &mut violations);
        }
        // The placement rules find inline values in the deployer itself.
        if !layer.is_inline {
            let may_add_tolerations =
                || build.iter_templates().any(|(_, text)| text.contains("operator:") || text.contains("effect:"));
            placement::check_values(layer.root, &layer.file.path, repository, &may_add_tolerations, &mut violations);
        }
        add_findings(&layer.file, violations);
    }
    check_schema(build, &layers, repository, &arena, &mut result);
    for finding in &mut result.findings {
        finding.build_inputs = build.inputs().iter().map(|file| file.path.clone()).collect();
    }
    for dependency in build.chart.iter_missing_dependencies().filter(|_| build.has_default_values()) {
        let reason = message!(
            "the dependency {} is not in the repository, so its objects were not checked",
            code(&dependency.name)
        );
        result.skip_file(&build.file().path, reason);
    }
    result
}

fn find_tabs(file: &File) -> ViolationSink {
    let (text, mut violations, mut tabs) =
        (file.text().unwrap_or_default(), ViolationSink::default(), ViolationSink::default());
    if text.contains('\t') {
        let source = MappedText::from_source(&text);
        yaml::for_each_document(&text, |document| yaml_text::check_document(document, &source, &mut violations));
    }
    for violation in violations.into_violations().into_iter().filter(|violation| violation.rule == Rule::YamlTab) {
        tabs.push(violation);
    }
    tabs
}

struct UnusedValueFinder<'u> {
    reads: &'u ValueReads,
    base_reads: Option<&'u ValueReads>,
    text: &'u str,
}

impl UnusedValueFinder<'_> {
    fn check_map(&self, map: Node, path: &str, violations: &mut ViolationSink) {
        for entry in map.entries().filter(|_| !self.reads.is_consumed(path)) {
            let entry_path = format!("{path}.{}", entry.key);
            if self.reads.is_accessed(&entry_path) {
                // A map that is only tested for presence has no known keys, and so gets no suggestion.
                self.check_map(*entry, &entry_path, violations);
                continue;
            }
            let unset_keys = self.reads.iter_accessed_keys(path).filter(|key| map.find_entry(key).is_none());
            let suggestion = find_closest_match(entry.key, unset_keys).filter(|key| is_typo(entry.key, key));
            let help = match suggestion {
                _ if self.may_have_alias(entry) => continue,
                Some(key) => message!("write {}, which the templates read", code(key)),
                None if self.base_reads.is_some_and(|reads| reads.is_accessed(&entry_path)) => {
                    "a template read it before this change; rename it or remove it".into()
                }
                None => continue,
            };
            let message = message!("no template reads the value {}, so it has no effect", user_key(&entry_path[1..]));
            violations.report(UNUSED_VALUE, entry.key_span, message).help(help);
        }
    }

    /// An alias or a `tpl` string elsewhere in the file may use the entry.
    fn may_have_alias(&self, entry: &Node) -> bool {
        let source = self.text.get(entry.key_span.end()..entry.span.end()).unwrap_or_default();
        source.contains(": &")
            || source.contains("- &")
            || self.text.contains(&format!(".{} ", entry.key)) && self.text.contains("{{")
    }
}

/// Names that differ in a digit, and short names, differ on purpose.
fn is_typo(actual: &str, expected: &str) -> bool {
    let normalize = |name: &str| name.replace(['-', '_'], "").to_lowercase();
    let (actual, expected) = (normalize(actual), normalize(expected));
    let has_same_digits = actual.chars().filter(char::is_ascii_digit).eq(expected.chars().filter(char::is_ascii_digit));
    let max_distance = match expected.len() {
        0..=3 => 0,
        4..=11 => 1,
        _ => 2,
    };
    has_same_digits && strsim::osa_distance(&actual, &expected) <= max_distance
}

fn check_schema<'a>(
    build: &HelmBuild,
    layers: &[ValuesLayer<'a>],
    repository: Repository,
    arena: &'a Arena,
    result: &mut CheckResult,
) {
    let path = build.chart.resolve_path("values.schema.json");
    if repository.files.get(&path).is_none() || !build.validates_schema() {
        return;
    }
    let schema = user_schema::get_schema(repository, &path);
    let (Ok(schema), true) = (&*schema, build.are_layers_complete(layers, repository.files)) else {
        let reason = if schema.is_err() {
            "it is invalid, or has a reference that is not in the repository"
        } else {
            "some values are not known"
        };
        return result.skip_file(&path, message!("the schema was not applied to {}: {}", text(build.name()), reason));
    };
    let values = MergedValues::new(layers, arena);
    let (json, instance) = (values.root.to_json(), Instance::new(values.root, false));
    let is_complete = build.deployer().is_some() && !build.has_external_values();
    for error in schema.validator.iter_errors(&json).flat_map(|error| instance.convert_error(&error)) {
        let field_path = FieldPath::from_span(&values.root, error.span);
        let node = field_path.0.last().map_or(values.root, |segment| *segment.node());
        // A chart asks for a value by leaving it unset or empty, and a dependency has defaults of its own.
        let is_empty = node.as_str() == Some("") || ((node.is_map() || node.is_list()) && node.children().is_empty());
        let top_level_key = field_path.keys().next().or(error.missing_field.as_deref());
        let may_have_default = build
            .chart
            .dependencies
            .iter()
            .any(|dependency| dependency.has_imported_values || Some(&*dependency.key) == top_level_key);
        let is_absent = error.missing_field.is_some() || is_empty;
        // Whether helm checks `format` and keeps `null` depends on its version.
        if (is_absent && (!is_complete || may_have_default))
            || node.is_null()
            || error.keyword.as_deref() == Some("format")
        {
            continue;
        }
        let Some((file, span)) = values.resolve_span(error.span) else { continue };
        let field = Some(field_path.to_string()).filter(|field| !field.is_empty());
        let mut violation = Violation {
            missing_field: error.missing_field,
            constraint: error.keyword,
            ..Violation::new(Rule::Build, span, error.message)
        };
        violation
            .help(error.help)
            .note("helm validates the values against values.schema.json, and renders nothing if they fail")
            .condition(
                (!is_complete).then(|| Condition::assume("this assumes that no other values are passed to helm")),
            )
            .related(&path, schema.files[0].1, "the JSON Schema is defined here");
        result.findings.push(Finding { field, builds: vec![build.name()], ..Finding::new(&file.path, violation) });
    }
}
