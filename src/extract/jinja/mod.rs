//! Analyzes Jinja templates without their data.
//!
//! minijinja parses the text, with the options that [`options`] finds. [`evaluator`] converts the syntax tree to the
//! output tree of Go templates, whose variants are then checked in the same way.

mod ansible;
mod evaluator;
mod expressions;
mod options;
mod syntax;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::extractor::{EmbeddingContext, Extractor};
use super::{Applier, Evidence, Input, detect, is_patch_name, splice, template};
use crate::api::KubernetesVersion;
use crate::diagnostics::ViolationSink;

use crate::path;
use crate::text::{MappedText, Span};
use crate::vfs::{FileSet, Language};
use evaluator::Evaluator;

/// The query for the file names that templates include or extend.
#[derive(Hash, PartialEq, Eq)]
struct IncludedNames;

/// Extracts from a file with a Jinja extension.
pub fn extract_manifests(extractor: &mut Extractor, source: &MappedText, context: EmbeddingContext) {
    if !detect::may_contain_manifest(source.text()) {
        return;
    }
    let result = match is_manifest_template(extractor.input) {
        true => extract_template(extractor, source, &context),
        false => Err("the output of this Jinja template is not a manifest file"),
    };
    if let Err(reason) = result {
        extractor.report_unchecked(source, &context, Span::at(0), reason);
    }
}

/// Extracts from a YAML file among the templates of an Ansible role. Returns false if it is not a Jinja template.
pub fn extract_role_template(extractor: &mut Extractor, source: &MappedText, context: &EmbeddingContext) -> bool {
    let input = extractor.input;
    ansible::is_role_template(input.files, &input.file.path)
        && ["{{", "{%"].iter().any(|delimiter| source.text().contains(delimiter))
        && detect::contains_manifest(source.text())
        && extract_template(extractor, source, context).is_ok()
}

fn is_manifest_template(input: &Input) -> bool {
    let output_name = input.file.name().rsplit_once('.').map_or("", |(name, _)| name);
    match Language::from_path(output_name) {
        Some(Language::Yaml) if input.text.lines().any(|line| line.starts_with("apiVersion:")) => true,
        Some(Language::Yaml) | None => detect::contains_manifest(input.text),
        Some(_) => false,
    }
}

/// Returns true if the name or the directory of `file` suggests that its objects are patched or deleted, or that they
/// configure a tool.
fn is_named_like_partial(file: &str) -> bool {
    let is_partial_name = |name: &str| {
        is_patch_name(name)
            || ["delete", "remove", "uninstall", ".cfg.", ".conf."].iter().any(|word| name.contains(word))
    };
    file.rsplit('/').take(2).any(is_partial_name)
}

/// Checks the variants of `source`, or returns the reason why it cannot be checked.
fn extract_template(
    extractor: &mut Extractor,
    source: &MappedText,
    context: &EmbeddingContext,
) -> Result<(), &'static str> {
    let Input { files, config, file, .. } = *extractor.input;
    let usage = ansible::find_usage(files, &file.path);
    let (syntax_config, body_start) = options::resolve_syntax(source.text(), &usage.options)?;
    let body = splice::edit_range(source, body_start..source.text().len(), []);
    let body = syntax::prepare_text(&body, &syntax_config)?;
    let statement = syntax::parse_template(body.text(), syntax_config)?;
    let kube_version = config.resolve_version(&file.path).unwrap_or(KubernetesVersion::NEWEST);
    let mut violations = ViolationSink::default();
    let output_tree = Evaluator::new(body.text(), kube_version, &mut violations).build_output_tree(&statement)?;

    let mut context =
        context.clone().with_evidence(is_included(files, file.name()).then_some(Evidence::TemplateDefinition));
    context.manifest_context.applier = Applier::Program;
    context.manifest_context.has_patch_name |= usage.is_partial || is_named_like_partial(&file.path);
    if file.mentions_kind("Pod") {
        context.destinations.extend(usage.destinations.into_iter().map(|path| ansible::resolve_variables(files, path)));
    }
    // A role's defaults define the variables, as a chart's values do.
    template::check_output_tree(
        extractor,
        &body,
        &output_tree,
        &context,
        true,
        &mut violations,
        Extractor::extract_stream,
    );
    extractor.visitor.visit_violations(violations, &body, &context.manifest_context);
    Ok(())
}

/// Returns true if another template includes or extends a file called `name`, and so may complete its object.
fn is_included(files: &FileSet, name: &str) -> bool {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\{%[-+]?\s*(?:include|extends)\s*\(?['"]([^'"\n]+)"#).expect("the pattern is valid")
    });
    let names = files.query(IncludedNames, || {
        let mut names = FxHashSet::default();
        for text in files.files_in_language(Language::Jinja).filter_map(|file| file.text().ok()) {
            names.extend(REFERENCE.captures_iter(&text).map(|reference| path::file_name(&reference[1]).to_owned()));
        }
        names
    });
    names.contains(name)
}
