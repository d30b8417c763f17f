//! Analyzes Go templates without their data.
//!
//! [`syntax`] parses as Go does. [`evaluator`] executes the result symbolically, [`variants`] selects paths through
//! its branches, and [`render`] renders each path as YAML with placeholders.

mod capabilities;
pub mod chart;
mod detect;
mod driver;
mod evaluator;
mod helpers;
mod indentation;
mod iterations;
mod lexer;
mod logic;
mod pipeline;

mod render;
mod scope;
mod symbol;
mod syntax;
#[cfg(test)]
mod tests;
mod variants;

use std::sync::LazyLock;

use memchr::memmem::Finder;

pub use detect::TemplateHint;
pub(super) use driver::check_output_tree;
pub(super) use evaluator::{Branch, OutputNode, OutputTree};
pub(super) use logic::{Formula, PredicateTable};
pub(super) use scope::Scope;
pub(super) use symbol::{FunctionEvaluator, Symbol};
pub(super) use syntax::Text;
pub use variants::{Reachability, VariantViolation};

use super::detect::contains_manifest;
use super::extractor::{EmbeddingContext, Extractor};
use super::{Applier, Evidence, yaml_file};
use crate::api::KubernetesVersion;
use crate::diagnostics::{Rule, ViolationSink, message, text};
use crate::text::MappedText;
use crate::yaml::Node;
use crate::{limits, path};
use detect::Detection;
use evaluator::SymbolicEvaluator;
use helpers::Helpers;
use indentation::IndentationChecker;
use syntax::{Template, TemplateParseError};

/// Maximum number of definition names that are searched for in a file's text.
const MAX_SEARCHED_DEFINITIONS: usize = 8;

/// Checks `source` as a template. Returns false if it is not a template.
pub fn extract_template(
    extractor: &mut Extractor,
    source: &MappedText,
    context: &EmbeddingContext,
    hint: TemplateHint,
) -> bool {
    static ACTION: LazyLock<Finder> = LazyLock::new(|| Finder::new("{{"));
    if ACTION.find(source.text().as_bytes()).is_none() {
        return false;
    }
    let mut violations = ViolationSink::default();
    match detect::detect_template(source.text(), hint) {
        Detection::Plain => return false,
        Detection::UnquotedBraces => extractor.extract_documents(source, context),
        Detection::Template(template) => check_variants(extractor, source, template, context, &mut violations),
        Detection::Invalid(error) if error.reason == limits::NESTING.description => {
            violations.report_exceeded_limit(error.span, limits::NESTING);
        }
        Detection::Invalid(error) | Detection::Unsupported(error) if error.reason == TemplateParseError::LONG_CHAIN => {
            violations.skip_check(error.span, message!("this `else if` chain is {}", text(limits::VARIANTS)));
        }
        Detection::Invalid(error)
            if !context.may_be_fragment && context.manifest_context.evidence != Evidence::Markdown =>
        {
            let message = message!("Go template parse error: {}", error.reason);
            let help = "fix the action; to output literal braces, write `{{ \"{{\" }}`";
            violations.report(Rule::TemplateSyntax, error.span, message).help(help);
        }
        Detection::Invalid(error) | Detection::Unsupported(error) => {
            violations.skip_check(error.span, "not a complete Go template");
        }
    }
    extractor.visitor.visit_violations(violations, source, &context.manifest_context);
    true
}

fn check_variants(
    extractor: &mut Extractor,
    source: &MappedText,
    mut template: Template,
    context: &EmbeddingContext,
    violations: &mut ViolationSink,
) {
    let input = extractor.input;
    let kube_version = input.config.resolve_version(&input.file.path).unwrap_or(KubernetesVersion::NEWEST);
    let is_chart = context.manifest_context.applier == Applier::Helm;
    let mut context = context.clone();
    let is_helpers_file = is_chart && input.file.name().starts_with('_');
    if is_helpers_file {
        // Helm does not render this file. Its definitions are fragments that other templates complete.
        template.body.clear();
    }
    if is_helpers_file
        || template
            .definitions
            .keys()
            .take(MAX_SEARCHED_DEFINITIONS)
            .any(|name| is_passed_as_argument(source.text(), name))
    {
        context = context.with_evidence(Evidence::TemplateDefinition);
    }
    let templates_directory = yaml_file::find_chart_templates_directory(input.files, &input.file.path);
    let chart_directory = templates_directory.map(path::parent).filter(|_| source.text().len() == input.text.len());
    let helpers = Helpers::new(kube_version, templates_directory.map(|directory| (input.files, directory)));
    // A fragment need not parse by itself, so it is checked only if it may have a tab as indentation.
    let is_standalone = |name: &str, body: &str| {
        let has_tab = || {
            body.lines()
                .any(|line| line.trim_start_matches(' ').starts_with('\t') && !line.trim_start().starts_with("{{"))
        };
        contains_manifest(body)
            || chart_directory
                .is_some_and(|directory| has_tab() && chart::is_rendered_as_yaml(input.files, directory, name))
    };
    let output_tree = SymbolicEvaluator::new(source.text(), &template, &helpers).build_output_tree(is_standalone);
    if let Some(directory) = chart_directory {
        chart::check_calls(input.files, directory, &input.file.path, violations);
    }
    iterations::check_iterations(&template.body, source.text(), violations);
    let default_values = chart_directory
        .filter(|_| source.text().contains("toYaml"))
        .map(|directory| chart::load_default_values(input.files, directory));
    let defaults = default_values.as_ref().map_or(Node::NULL, |values| values.node());
    context.manifest_context.applier = if is_chart { Applier::Helm } else { Applier::Program };
    check_output_tree(
        extractor,
        source,
        &output_tree,
        &context,
        is_chart,
        violations,
        |extractor, variant, context| {
            extractor.extract_stream(variant, context);
            let (conditions, mut violations) = (&context.manifest_context.conditions, ViolationSink::default());
            IndentationChecker { variant, file_text: input.text, defaults, conditions }.check_lines(&mut violations);
            if !violations.is_empty() {
                extractor.visitor.visit_violations(violations, variant, &context.manifest_context);
            }
        },
    );
}

/// Returns true if the definition `name` is passed as an argument, e.g. to a library chart that merges its output.
fn is_passed_as_argument(text: &str, name: &str) -> bool {
    let is_call =
        |before: &str| ["define", "block", "include", "template"].iter().any(|keyword| before.ends_with(keyword));
    text.match_indices(&format!("\"{name}\"")).any(|(offset, _)| !is_call(text[..offset].trim_end()))
}
