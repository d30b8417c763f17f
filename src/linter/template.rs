//! Merges the findings of the variants of one template.

use std::collections::BTreeMap;

use crate::diagnostics::{Condition, Finding, ViolationKey};
use crate::extract::{Reachability, VariantViolation};

pub struct TemplateFindings {
    /// The number of findings that the file had before the template.
    start_index: usize,
    by_key: BTreeMap<ViolationKey, Finding>,
}

impl TemplateFindings {
    pub fn new(start_index: usize) -> Self {
        Self { start_index, by_key: BTreeMap::new() }
    }

    /// Moves the findings of the last variant out of `file_findings`. A certain finding replaces an uncertain one.
    pub fn take_variant(&mut self, file_findings: &mut Vec<Finding>) -> Vec<VariantViolation> {
        let take_finding = |finding: Finding| {
            let (key, is_certain) = (finding.key(), finding.violation.is_certain());
            if self.by_key.get(&key).is_none_or(|existing| is_certain && !existing.violation.is_certain()) {
                self.by_key.insert(key.clone(), finding);
            }
            VariantViolation { key, is_certain }
        };
        file_findings.drain(self.start_index..).map(take_finding).collect()
    }

    pub fn into_reachable(self, reachable: &BTreeMap<ViolationKey, Reachability>) -> impl Iterator<Item = Finding> {
        self.by_key.into_iter().filter_map(|(key, mut finding)| {
            let needs_combination = *reachable.get(&key)? == Reachability::MultipleBranches;
            finding.violation.condition(needs_combination.then_some(Condition::MultipleBranches));
            Some(finding)
        })
    }
}
