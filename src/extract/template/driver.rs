//! Passes the variants of an output tree, from any template language, to the extractor.

use super::evaluator::OutputTree;
use super::variants::{VariantChecker, VariantResult};
use crate::diagnostics::{ViolationSink, message, text};
use crate::extract::BranchCondition;
use crate::extract::extractor::{EmbeddingContext, Extractor};
use crate::limits;
use crate::text::MappedText;

/// Calls `extract_variant` with the variants of `output_tree`, and adds a skipped branch to `violations`. For
/// `trusts_its_data`, see [`VariantChecker::check_all`].
pub fn check_output_tree<'d>(
    extractor: &mut Extractor<'d>,
    source: &MappedText,
    output_tree: &OutputTree,
    context: &EmbeddingContext,
    trusts_its_data: bool,
    violations: &mut ViolationSink,
    extract_variant: impl Fn(&mut Extractor<'d>, &MappedText, &EmbeddingContext),
) {
    let assumed_conditions = extractor.input.assumed_conditions;
    extractor.visitor.begin_template();
    let mut check_variant = |variant: &MappedText, conditions: Vec<BranchCondition>| {
        let mut context = context.clone();
        context.manifest_context.conditions.extend(conditions);
        let previous_unparsed_count = extractor.unparsed_count;
        extract_variant(extractor, variant, &context);
        let violations = extractor.visitor.end_variant();
        VariantResult {
            has_parse_error: violations.is_some() && extractor.unparsed_count > previous_unparsed_count,
            violations: violations.unwrap_or_default(),
        }
    };
    let variants = VariantChecker::new(output_tree, source, &mut check_variant);
    let (reachable, unchecked_branch) = if assumed_conditions.is_empty() {
        variants.check_all(trusts_its_data)
    } else {
        (variants.check_matching(assumed_conditions), None)
    };
    extractor.visitor.end_template(&reachable);
    if let Some(branch) = unchecked_branch {
        violations.skip_check(branch, message!("this branch is {}", text(limits::VARIANTS)));
    }
}
