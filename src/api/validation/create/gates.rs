//! Evaluates the constraints that depend on a feature gate.

use super::constraint::*;
use crate::diagnostics::{Rule, code, message, text};
use crate::yaml::Node;

impl Validator<'_> {
    pub fn is_enabled(&self, gate: FeatureGate) -> bool {
        gate.is_enabled(self.version)
    }

    /// Runs `check` unless `gate` is enabled by default. Its violations name the gate as their condition.
    pub(super) fn check_if_disabled(&mut self, gate: FeatureGate, check: impl FnOnce(&mut Self)) {
        if !self.is_enabled(gate) {
            let outer = self.disabled_gate.replace(gate);
            check(self);
            self.disabled_gate = outer;
        }
    }

    /// Checks `relaxed`, and also `strict` if `node` satisfies `relaxed` and `gate` is disabled.
    pub(super) fn check_relaxed(&mut self, node: Node, gate: FeatureGate, strict: Constraints, relaxed: Constraints) {
        let initial_count = self.violations.violations().len();
        self.check(node, relaxed);
        if self.violations.violations().len() == initial_count {
            self.check_if_disabled(gate, |validator| validator.check(node, strict));
        }
    }

    /// Reports that the API server drops `field`. A version that predates `gate` reports an unknown field instead.
    #[cold]
    pub fn report_dropped_field(&mut self, field: &Node, gate: FeatureGate) {
        if let Some(condition) = gate.assume_disabled(self.version).filter(|_| field.is_set()) {
            let name = code(format_args!("{gate:?}"));
            let message = message!("the API server drops {} without the {} feature gate", code(field.key), name);
            self.violations
                .report(Rule::InvalidValue, field, message)
                .condition(condition)
                .help("enable the feature gate, or remove the field");
        }
    }

    /// Reports `node` if it is one of `values`, which are valid only if `gate` is enabled.
    pub(super) fn check_gated_values(&mut self, node: Node, gate: FeatureGate, values: &[&str]) {
        if node.as_str().is_some_and(|value| values.contains(&value)) {
            self.check_if_disabled(gate, |validator| {
                let (name, first_version) = (code(format_args!("{gate:?}")), text(gate.get_first_version()));
                let constraint =
                    message!("requires the {} feature gate of Kubernetes {} or later", name, first_version);
                validator.report_value(node, Unsupported, constraint);
            });
        }
    }
}
