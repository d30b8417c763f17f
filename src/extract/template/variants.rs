//! Selects the variants of a template to check, and determines which of their violations are confirmed.
//!
//! A few variants cover every branch, so a template without violations costs little more than a plain file. Branches
//! are checked individually only if those variants have violations: a violation that occurs both with all other
//! branches taken and with all of them skipped depends only on that branch.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::evaluator::OutputTree;
use super::logic::Assignment;
use super::render::DefaultBranch;
use crate::diagnostics::{Rule, ViolationKey};
use crate::extract::BranchCondition;
use crate::limits::{VARIANT_BYTES, VARIANTS};
use crate::text::{MappedText, Span};

/// Sentinel for all conditions that a variant does not list. If it is true, their branches are taken.
const DEFAULT_BRANCH_CONDITION: &str = "";

/// Callback that checks one variant and returns its violations.
pub type CheckVariant<'c> = dyn FnMut(&MappedText, Vec<BranchCondition>) -> VariantResult + 'c;

/// A violation in one variant, with its span in the source file.
pub struct VariantViolation {
    pub key: ViolationKey,
    pub is_certain: bool,
}

/// The branches that must be taken for a violation to occur.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reachability {
    AtMostOneBranch,
    MultipleBranches,
}

pub struct VariantResult {
    pub violations: Vec<VariantViolation>,
    /// A document failed to parse, which masks its other violations.
    pub has_parse_error: bool,
}

struct VariantSummary {
    keys: BTreeSet<ViolationKey>,
    has_parse_error: bool,
}

pub struct VariantChecker<'v> {
    output_tree: &'v OutputTree,
    source: &'v MappedText<'v>,
    check_variant: &'v mut CheckVariant<'v>,
    /// Cached results by branch path.
    summaries: FxHashMap<Vec<usize>, Rc<VariantSummary>>,
    is_covered: Vec<bool>,
    /// The violations of all variants, each with whether it is certain in any.
    violations: BTreeMap<ViolationKey, bool>,
    attempt_count: usize,
}

impl<'v> VariantChecker<'v> {
    pub fn new(
        output_tree: &'v OutputTree,
        source: &'v MappedText<'v>,
        check_variant: &'v mut CheckVariant<'v>,
    ) -> Self {
        let is_covered =
            output_tree.branches.iter().map(|branch| branch.nodes.is_empty() || branch.is_last_resort).collect();
        Self {
            output_tree,
            source,
            check_variant,
            summaries: FxHashMap::default(),
            is_covered,
            violations: BTreeMap::new(),
            attempt_count: 0,
        }
    }

    /// Checks the single variant that satisfies `conditions`.
    pub fn check_matching(mut self, conditions: &[BranchCondition]) -> BTreeMap<ViolationKey, Reachability> {
        let mut assignment = Assignment::new(&self.output_tree.predicates);
        assignment.assume_conditions(conditions);
        let skips_by_default =
            conditions.iter().any(|condition| condition.expression == DEFAULT_BRANCH_CONDITION && !condition.is_true);
        self.check_assignment(assignment, if skips_by_default { DefaultBranch::Skip } else { DefaultBranch::Take });
        self.violations.into_keys().map(|key| (key, Reachability::AtMostOneBranch)).collect()
    }

    /// Checks every branch. Returns the violations and the span of a branch skipped because of the [`VARIANTS`] limit.
    /// If `trusts_its_data` is true, a violation that occurs only when an `if` without `else` is false is not reported
    /// as an error.
    pub fn check_all(mut self, trusts_its_data: bool) -> (BTreeMap<ViolationKey, Reachability>, Option<Span>) {
        self.check_single_branch(None, DefaultBranch::Take);
        let uncovered_branch = self.cover_branches();
        let initial_keys: BTreeSet<_> = self.violations.keys().cloned().collect();
        self.check_single_branch(None, DefaultBranch::Skip);
        let (confirmed, untried_branch) = self.confirm_violations(trusts_its_data);
        let is_last_iteration_tested = self.output_tree.predicates.has_loop_position_test();
        let classify = |key: &ViolationKey| {
            let key = key.clone();
            if key.rule == Rule::RemovedApi && self.is_version_guarded(&key) {
                return None;
            }
            // A variant renders one iteration, and another iteration may supply what it lacks.
            if is_last_iteration_tested && key.is_about_missing_field() {
                return None;
            }
            // A tab is an error in every variant that renders it, and may mask the next tab in that variant.
            if confirmed.contains(&key) || key.rule == Rule::YamlTab {
                Some((key, Reachability::AtMostOneBranch))
            } else {
                // A violation that needs a combination of branches and another assumption is too unlikely.
                let is_plausible =
                    initial_keys.contains(&key) && (self.violations[&key] || key.rule.compares_with_base());
                is_plausible.then_some((key, Reachability::MultipleBranches))
            }
        };
        (self.violations.keys().filter_map(classify).collect(), uncovered_branch.or(untried_branch))
    }

    /// Returns true if a conditional renders the removed API of `key` only for the clusters that serve it: it selects
    /// between that `apiVersion` and a served one, or its condition is named after old versions.
    fn is_version_guarded(&self, key: &ViolationKey) -> bool {
        let OutputTree { branches, predicates, .. } = self.output_tree;
        let overlaps = |span: Span, other: Span| span.start() < other.end() && other.start() < span.end();
        branches.iter().enumerate().any(|(index, branch)| {
            let span = self.source.map_span(branch.span);
            let has_removed_api = |summary: &VariantSummary| {
                summary.keys.iter().any(|key| key.rule == Rule::RemovedApi && overlaps(span, key.span))
            };
            let selects_api_version = || {
                !self.source.text()[branch.span.range()].contains("kind:")
                    && self
                        .summaries
                        .iter()
                        .any(|(path, summary)| path.binary_search(&index).is_ok() && !has_removed_api(summary))
            };
            overlaps(span, key.span) && (predicates.is_version_test(&branch.condition) || selects_api_version())
        })
    }

    /// Covers the remaining branches with as few variants as possible.
    fn cover_branches(&mut self) -> Option<Span> {
        let OutputTree { branches, predicates, .. } = self.output_tree;
        let mut assignment = Assignment::new(predicates);
        for first in 0..branches.len() {
            if self.is_covered[first] || !self.assume_branch(first, &mut assignment) {
                continue;
            }
            if self.is_budget_exhausted() {
                return Some(branches[first].span);
            }
            let mut is_infeasible = vec![false; branches.len()];
            for (other_branch, branch) in branches.iter().enumerate() {
                is_infeasible[other_branch] = branch.parent.is_some_and(|parent| is_infeasible[parent])
                    || assignment.is_falsified(&branch.condition);
                if other_branch > first && !is_infeasible[other_branch] && !self.is_covered[other_branch] {
                    self.assume_branch(other_branch, &mut assignment);
                }
            }
            if self
                .check_assignment(std::mem::replace(&mut assignment, Assignment::new(predicates)), DefaultBranch::Take)
                .is_none()
            {
                self.check_single_branch(Some(first), DefaultBranch::Take);
            }
        }
        None
    }

    /// Returns the violations that depend on at most one branch, and the first branch skipped because of [`VARIANTS`].
    fn confirm_violations(&mut self, trusts_its_data: bool) -> (BTreeSet<ViolationKey>, Option<Span>) {
        let mut unconfirmed: BTreeSet<_> =
            self.violations.keys().filter(|key| key.rule != Rule::YamlTab).cloned().collect();
        let mut confirmed = BTreeSet::new();
        let may_mask_violations = self.summaries.values().any(|summary| summary.has_parse_error);
        if unconfirmed.is_empty() && !may_mask_violations {
            return (confirmed, None);
        }
        let OutputTree { branches, predicates, .. } = self.output_tree;
        // Without an `else`, a comparison or an `else if` chain is assumed to be exhaustive.
        let is_candidate = |&index: &usize| {
            let branch = &branches[index];
            let ends_chain = branch.parent.is_some_and(|parent| branches[parent].span.end() == branch.span.end());
            let may_be_unset = !trusts_its_data && !ends_chain && predicates.is_single_flag(&branch.condition);
            !branch.is_last_resort && (!branch.nodes.is_empty() || may_be_unset)
        };
        let mut candidates: Vec<_> = (0..branches.len()).filter(is_candidate).collect();
        candidates.sort_by_cached_key(|&index| {
            !unconfirmed.iter().take(VARIANTS.max).any(|key| self.contains_span(index, key.span))
        });
        let mut empty_branches: Vec<_> =
            candidates.iter().copied().filter(|&index| branches[index].nodes.is_empty()).collect();
        for candidate in [None].into_iter().chain(candidates.into_iter().map(Some)) {
            if unconfirmed.is_empty() && !may_mask_violations {
                break;
            }
            if let Some(index) = candidate.filter(|_| self.is_budget_exhausted()) {
                return (confirmed, Some(branches[index].span));
            }
            if let Some(index) = candidate.filter(|_| !may_mask_violations) {
                if branches[index].nodes.is_empty() {
                    self.check_branch_set(&std::mem::take(&mut empty_branches));
                }
                if self.is_branch_cleared(index, &unconfirmed) {
                    continue;
                }
            }
            let Some(with_others_skipped) = self
                .check_single_branch(candidate, DefaultBranch::Skip)
                .filter(|summary| !summary.keys.is_subset(&confirmed))
            else {
                continue;
            };
            let Some(with_others_taken) = self.check_single_branch(candidate, DefaultBranch::Take) else { continue };
            let is_confirmed = |key: &&ViolationKey| match candidate {
                Some(index) if with_others_taken.keys.contains(key) => !self.is_unrelated_branch(index, key),
                Some(index) => with_others_taken.has_parse_error && self.contains_span(index, key.span),
                None => with_others_taken.keys.contains(key),
            };
            confirmed.extend(with_others_skipped.keys.iter().filter(is_confirmed).cloned());
            unconfirmed.retain(|key| !confirmed.contains(key));
        }
        (confirmed, None)
    }

    /// Returns true if the conditional that `branch` belongs to contains `span` in the source file.
    fn contains_span(&self, branch: usize, span: Span) -> bool {
        self.source.map_span(self.output_tree.branches[branch].span).contains(span)
    }

    /// Returns true if the finding is inside a conditional unrelated to `branch`. The branch then only supplies a value
    /// that the program may never combine with that conditional. Duplicate keys are exempt: the other key can be
    /// anywhere.
    fn is_unrelated_branch(&self, branch: usize, ViolationKey { span, rule, .. }: &ViolationKey) -> bool {
        let branches = &self.output_tree.branches;
        let is_related = |other_branch: usize| {
            self.output_tree.iter_ancestors(branch).any(|ancestor| ancestor.span == branches[other_branch].span)
        };
        *rule != Rule::DuplicateKey
            && (0..branches.len())
                .any(|other_branch| self.contains_span(other_branch, *span) && !is_related(other_branch))
    }

    /// Returns true if a checked variant took `branch` and had none of the `unconfirmed` violations, so `branch` alone
    /// does not cause them.
    fn is_branch_cleared(&self, branch: usize, unconfirmed: &BTreeSet<ViolationKey>) -> bool {
        let mut variants_with_branch =
            self.summaries.iter().filter(|(branch_path, _)| branch_path.binary_search(&branch).is_ok());
        variants_with_branch.any(|(_, summary)| !summary.has_parse_error && summary.keys.is_disjoint(unconfirmed))
    }

    /// Checks the variant that takes `branch` and uses `default_branch` for every other conditional.
    fn check_single_branch(
        &mut self,
        branch: Option<usize>,
        default_branch: DefaultBranch,
    ) -> Option<Rc<VariantSummary>> {
        let mut assignment = Assignment::new(&self.output_tree.predicates);
        if branch.is_some_and(|branch| !self.assume_branch(branch, &mut assignment)) {
            return None;
        }
        self.check_assignment(assignment, default_branch)
    }

    /// Checks a variant that takes as many of `branches` as possible, which often clears all of them in one check.
    fn check_branch_set(&mut self, branches: &[usize]) {
        if branches.len() > 1 {
            let mut assignment = Assignment::new(&self.output_tree.predicates);
            branches.iter().for_each(|&branch| _ = self.assume_branch(branch, &mut assignment));
            self.check_assignment(assignment, DefaultBranch::Take);
        }
    }

    fn assume_branch(&self, branch: usize, assignment: &mut Assignment) -> bool {
        assignment.try_or_backtrack(|assignment| {
            self.output_tree.iter_ancestors(branch).all(|branch| assignment.assume(&branch.condition, true))
        })
    }

    fn check_assignment(
        &mut self,
        mut assignment: Assignment,
        default_branch: DefaultBranch,
    ) -> Option<Rc<VariantSummary>> {
        self.attempt_count += 1;
        let branch_path = self.output_tree.select_branches(&mut assignment, default_branch)?;
        if let Some(summary) = self.summaries.get(&branch_path) {
            return Some(summary.clone());
        }
        branch_path.iter().for_each(|&branch| self.is_covered[branch] = true);
        let default_condition = BranchCondition {
            expression: DEFAULT_BRANCH_CONDITION.to_owned(),
            is_true: default_branch == DefaultBranch::Take,
        };
        let conditions = assignment.to_conditions().chain([default_condition]).collect();
        let VariantResult { violations, has_parse_error } =
            (self.check_variant)(&self.output_tree.render(self.source, &branch_path), conditions);
        let mut summary = VariantSummary { keys: BTreeSet::new(), has_parse_error };
        for VariantViolation { key, is_certain } in violations {
            summary.keys.insert(key.clone());
            *self.violations.entry(key).or_default() |= is_certain;
        }
        Some(self.summaries.entry(branch_path).or_insert(Rc::new(summary)).clone())
    }

    fn is_budget_exhausted(&self) -> bool {
        self.attempt_count >= VARIANTS.max || self.attempt_count * self.source.text().len() > VARIANT_BYTES
    }
}
