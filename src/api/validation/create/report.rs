//! Reports violations with the error types and field paths of the API server.

use std::hash::Hash;

use super::fields::{get_int_or, is_key_node, is_zero};
use super::small_map::find_duplicates;
use super::validator::Validator;
use crate::diagnostics::{Argument, Condition, ErrorType, Message, Rule, Violation, message, text, user_key};
use crate::yaml::{FieldPath, Node};

impl Validator<'_> {
    /// Reports `<error_type>: <detail>` at `node`. An enclosing `ReportAs` overrides `error_type`.
    #[cold]
    pub fn report(&mut self, node: Node, error_type: ErrorType, detail: impl Into<Message>) -> &mut Violation {
        let is_missing = !node.key.is_empty()
            && match error_type {
                ErrorType::Required => is_zero(&node),
                ErrorType::Invalid | ErrorType::Unsupported => node.as_str_or_empty() == Some(""),
                _ => false,
            };
        let message = self.error_type.unwrap_or(error_type).with_detail(detail);
        let mut violation = Violation::new(Rule::InvalidValue, node, message);
        violation.condition(self.condition.clone());
        violation.condition(self.disabled_gate.and_then(|gate| gate.assume_disabled(self.version)));
        if is_missing {
            violation.missing_field(node.key).reported_field = self.format_path(&node);
        }
        self.violations.push(violation)
    }

    /// Reports `<error_type>: <value>: <constraint>`. The value is omitted unless `node` is a scalar.
    #[cold]
    pub fn report_value(
        &mut self,
        node: Node,
        error_type: ErrorType,
        constraint: impl Into<Message>,
    ) -> &mut Violation {
        let is_scalar = node.is_set() && !node.is_map() && !node.is_list();
        let detail =
            if is_scalar { message!("{}: {}", to_argument(node), constraint.into()) } else { constraint.into() };
        self.report(node, error_type, detail)
    }

    pub fn report_invalid(&mut self, node: Node, constraint: impl Into<Message>) -> &mut Violation {
        self.report_value(node, ErrorType::Invalid, constraint)
    }

    pub fn report_forbidden(&mut self, node: Node, detail: impl Into<Message>) -> &mut Violation {
        self.report(node, ErrorType::Forbidden, detail)
    }

    pub fn report_required(&mut self, node: Node, detail: impl Into<Message>) -> &mut Violation {
        self.report(node, ErrorType::Required, detail)
    }

    /// Reports the reference `name`, which matches no item of the list field `list_key`.
    #[cold]
    pub fn report_not_found(&mut self, name: Node, list_key: &'static str) -> &mut Violation {
        let path = self.format_path(&name);
        let violation = self.report(name, ErrorType::NotFound, message!("{}", name));
        violation.reported_field = path;
        violation.missing_field(list_key).help(message!("add it to `{}`, or correct the name", list_key))
    }

    /// Reports each node whose key already occurred earlier in `keyed`.
    pub fn check_unique<'a, K: Copy + Eq + Hash>(&mut self, keyed: impl Iterator<Item = (K, Node<'a>)>) {
        for node in find_duplicates(keyed) {
            let detail = match self.error_type {
                None => message!("{}", to_argument(node)),
                Some(_) => message!("{}: must be unique", to_argument(node)),
            };
            self.report(node, ErrorType::Duplicate, detail).help("remove or change one of the duplicates");
        }
    }

    /// Like [`Self::check_unique`], for list keys whose duplicates only server-side apply rejects.
    pub fn check_merge_keys<'a, K: Copy + Eq + Hash>(&mut self, keyed: impl Iterator<Item = (K, Node<'a>)>) {
        const ASSUMPTION: &str = "server-side apply, which Flux uses, rejects this (\"duplicate entries for key\"); client-side apply does not";
        for node in find_duplicates(keyed) {
            self.report(node, ErrorType::Duplicate, message!("{}", node))
                .help("remove one of the duplicates")
                .condition(Condition::assume(ASSUMPTION));
        }
    }

    /// Checks that the integer `node`, or 0 if it is absent, is in `min..=max`.
    pub fn check_range(&mut self, node: &Node, min: i64, max: i64) {
        if get_int_or(*node, 0).is_some_and(|number| !(min..=max).contains(&number)) {
            let constraint = match (min, max) {
                (_, i64::MAX) => message!("must be greater than or equal to {}", text(min)),
                (i64::MIN, _) => message!("must be less than or equal to {}", text(max)),
                _ if min == max => message!("must be {}", text(min)),
                _ => message!("must be between {} and {}, inclusive", text(min), text(max)),
            };
            self.report_invalid(*node, mention_if_absent(node, constraint));
        }
    }

    /// Returns the path of `node`, which may be absent, or `None` if the validator has no root.
    fn format_path(&self, node: &Node) -> Option<Box<str>> {
        let ancestors = FieldPath::from_span(&self.root?, node.primary_span());
        let is_present =
            ancestors.0.last().is_some_and(|last| last.node().key == node.key) && !node.key_span.is_empty();
        let parents = self.absent_keys.strip_suffix(&[node.key]).unwrap_or(&self.absent_keys);
        let absent_keys = parents.iter().chain([&node.key]).filter(|_| !is_present);
        let path = absent_keys.fold(ancestors.to_string(), |path, key| format!("{path}.{key}"));
        Some(path.trim_start_matches('.').into())
    }
}

/// Prefixes `constraint` with the reason if `node` violates it by being absent.
pub(super) fn mention_if_absent(node: &Node, constraint: Message) -> Message {
    if node.is_null() { message!("not set: {}", constraint) } else { constraint }
}

fn to_argument(node: Node) -> Argument {
    if is_key_node(&node) { user_key(node) } else { node.into() }
}
