//! Evaluates constraint tables against a value.

use super::constraint::*;
use super::report::mention_if_absent;
use crate::api::KubernetesVersion;
use crate::diagnostics::{Argument, Condition, ErrorType, Message, ViolationSink, code, message, or_list};
use crate::text::find_closest_match;
use crate::yaml::{Node, Value};

pub struct Validator<'v> {
    pub version: KubernetesVersion,
    pub violations: &'v mut ViolationSink,
    /// The object, from which the paths of missing fields are computed.
    pub(super) root: Option<Node<'v>>,
    /// The keys from the innermost existing node to the absent node that is being checked.
    pub(super) absent_keys: Vec<&'static str>,
    /// Overrides the error type of each violation.
    pub(super) error_type: Option<ErrorType>,
    /// Is added to each violation.
    pub(super) condition: Option<Condition>,
    /// Enabling this gate would resolve each violation.
    pub(super) disabled_gate: Option<FeatureGate>,
}

/// The field whose value activated the enclosing `When`, `Unless`, `With` or `Without`.
type Trigger<'t> = Option<&'t Node<'t>>;

impl<'v> Validator<'v> {
    pub fn new(version: KubernetesVersion, violations: &'v mut ViolationSink) -> Self {
        Self {
            version,
            violations,
            root: None,
            absent_keys: Vec::new(),
            error_type: None,
            condition: None,
            disabled_gate: None,
        }
    }

    pub fn with_root(self, root: Node<'v>) -> Self {
        Self { root: Some(root), ..self }
    }

    pub fn is_version_at_least(&self, minor: u8) -> bool {
        self.version >= KubernetesVersion(minor)
    }

    /// Runs `check`, and reports its violations with `error_type`.
    pub fn report_as(&mut self, error_type: ErrorType, check: impl FnOnce(&mut Self)) {
        let outer = self.error_type.replace(error_type);
        check(self);
        self.error_type = outer;
    }

    pub fn check(&mut self, node: Node, constraints: Constraints) {
        self.check_node(&node, constraints, None);
    }

    fn check_node(&mut self, node: &Node, constraints: Constraints, trigger: Trigger) {
        if node.is_unknown() {
            return;
        }
        for constraint in constraints {
            match *constraint {
                Optional(key, nested) => {
                    if let Some(value) = node.find_entry(key).filter(|value| !is_zero(value)) {
                        self.check_node(value, nested, trigger);
                    }
                }
                Pointer(key, nested) => {
                    if let Some(value) = node.find_entry(key).filter(|value| !value.is_null()) {
                        self.check_node(value, nested, trigger);
                    }
                }
                Required(key, nested) => match node.get(key) {
                    value if is_zero(&value) => self.report_missing(value, trigger),
                    value => self.check_node(&value, nested, trigger),
                },
                Always(key, nested) => match node.find_entry(key) {
                    Some(value) => self.check_node(value, nested, trigger),
                    None => {
                        self.absent_keys.push(key);
                        self.check_node(&node.get(key), nested, trigger);
                        self.absent_keys.pop();
                    }
                },
                ExactlyOne(keys) => {
                    if !self.check_at_most_one(node, |key| keys.contains(&key)) {
                        self.report_missing_one_of(node, keys);
                    }
                }
                AtMostOne(keys) => _ = self.check_at_most_one(node, |key| keys.contains(&key)),
                AtLeastOne(keys) => {
                    if !node.is_open() && filter_set_fields(node, |key| keys.contains(&key)).next().is_none() {
                        self.report_missing_one_of(node, keys);
                    }
                }
                When(key, values, nested) | Unless(key, values, nested) => {
                    let value = node.get(key);
                    if get_condition_value(&value)
                        .is_some_and(|text| values.contains(&text) == matches!(constraint, When(..)))
                    {
                        self.check_node(node, nested, Some(&value));
                    }
                }
                With(key, nested) => {
                    if let Some(value) = node.find_entry(key).filter(|value| is_non_zero(value)) {
                        self.check_node(node, nested, Some(value));
                    }
                }
                Without(key, nested) => {
                    let value = node.get(key);
                    if is_zero(&value) {
                        self.check_node(node, nested, Some(&value));
                    }
                }
                Each(nested) => node.children().iter().for_each(|child| self.check_node(child, nested, trigger)),
                Keys(nested) => node.entries().for_each(|entry| self.check_node(&key_to_node(entry), nested, trigger)),
                Size(min, max) => self.check_size(node, min, max, trigger),
                Unique(_) | MergeKey(_) if node.items().len() < 2 => {}
                Unique(key) => self.check_unique(key_by_field(node.items(), key)),
                UniqueEvenIfEmpty(key) => {
                    let values = node.items().iter().map(|item| item.get(key));
                    self.check_unique(values.filter_map(|value| Some((value.as_str_or_empty()?, value))));
                }
                MergeKey(key) => self.check_merge_keys(key_by_field(node.items(), key)),
                Text(ref format) => {
                    if node.as_str_or_empty().is_some_and(|text| !(format.is_valid)(text)) {
                        let constraint = mention_if_absent(node, message!("expected {}", format.name));
                        self.report_invalid(*node, constraint).help(format.help);
                    }
                }
                OneOf(values) => {
                    if node.as_str_or_empty().is_some_and(|text| !values.contains(&text)) {
                        let constraint = message!("must be {}{}", list_alternatives(values), describe_trigger(trigger));
                        self.report_unsupported(*node, values, trigger, constraint);
                    }
                }
                Between(min, max) => self.check_range(node, min, max),
                NotEmpty if node.as_str_or_empty() == Some("") => self.report_missing(*node, trigger),
                NotNull if node.is_null() => self.report_missing(*node, trigger),
                NotEmpty | NotNull => {}
                Forbidden => _ = self.report_forbidden(*node, message!("must not be set{}", describe_trigger(trigger))),
                Never(help) => _ = self.report_forbidden(*node, "must not be set").help(help),
                ReportAs(error_type, nested) => {
                    self.report_as(error_type, |validator| validator.check_node(node, nested, trigger))
                }
                Since(minor, nested) if self.is_version_at_least(minor) => self.check_node(node, nested, trigger),
                Before(minor, nested) if !self.is_version_at_least(minor) => self.check_node(node, nested, trigger),
                IfEnabled(gate, nested) | NeedsGate(gate, nested) if self.is_enabled(gate) => {
                    self.check_node(node, nested, trigger)
                }
                Since(..) | Before(..) | IfEnabled(..) => {}
                IfDisabled(gate, nested) => {
                    self.check_if_disabled(gate, |validator| validator.check_node(node, nested, trigger))
                }
                NeedsGate(gate, _) => self.report_dropped_field(node, gate),
                GatedValues(gate, values) => self.check_gated_values(*node, gate, values),
                Relaxed { gate, strict, relaxed } => self.check_relaxed(*node, gate, strict, relaxed),
                Include(nested) => self.check_node(node, nested, trigger),
                Custom(check) => check(self, *node),
            }
        }
    }

    #[cold]
    fn report_missing(&mut self, node: Node, trigger: Trigger) {
        let constraint = match node.value {
            Value::Null => "must be set",
            Value::Int(_) => "must not be 0",
            Value::Bool(_) => "must be true",
            _ => "must not be empty",
        };
        self.report_required(node, message!("{}{}", constraint, describe_trigger(trigger)));
    }

    #[cold]
    fn report_unsupported(&mut self, node: Node, values: &[&str], trigger: Trigger, constraint: Message) {
        // A single value, or a list that depends on another field, restricts an enum instead of defining it.
        let is_whole_enum = values.len() > 1 && trigger.is_none() && self.error_type != Some(ErrorType::Required);
        let may_be_new = is_whole_enum
            && node
                .as_str()
                .is_some_and(|value| !value.is_empty() && find_closest_match(value, values.iter().copied()).is_none());
        let condition = self.version.assume_not_added().filter(|_| may_be_new);
        self.report_value(node, ErrorType::Unsupported, mention_if_absent(&node, constraint)).condition(condition);
    }

    /// Reports a second mutually exclusive field in `node`. Returns whether at least one such field may be set.
    pub fn check_at_most_one(&mut self, node: &Node, is_exclusive_key: impl Fn(&str) -> bool) -> bool {
        let mut known_fields = filter_set_fields(node, &is_exclusive_key).filter(|entry| !entry.is_unknown());
        if let (Some(first), Some(second)) = (known_fields.next(), known_fields.next()) {
            self.report_forbidden(*second, message!("must not be set together with {}", code(first.key)));
        }
        node.is_open() || filter_set_fields(node, &is_exclusive_key).next().is_some()
    }

    #[cold]
    fn report_missing_one_of(&mut self, node: &Node, keys: &[&str]) {
        self.report_required(*node, message!("must specify {}", list_alternatives(keys)));
    }

    fn check_size(&mut self, node: &Node, min: usize, max: usize, trigger: Trigger) {
        let (size, error_type, unit) = match node.value {
            Value::Str(text) => (text.len(), ErrorType::TooLong, "bytes"),
            Value::Null | Value::List(_) | Value::Map { .. } => (node.children().len(), ErrorType::TooMany, "items"),
            _ => return,
        };
        if (min..=max).contains(&size) || node.is_open() || node.items().iter().any(Node::is_unknown) {
            return;
        }
        if size == 0 {
            return self.report_missing(*node, trigger);
        }
        let detail = message!("has {} {}, but the maximum is {}{}", size, unit, max, describe_trigger(trigger));
        self.report(*node, error_type, detail);
    }
}

fn filter_set_fields<'a>(
    map: &Node<'a>,
    is_exclusive_key: impl Fn(&str) -> bool,
) -> impl Iterator<Item = &'a Node<'a>> {
    map.all_entries()
        .iter()
        .filter(move |entry| is_exclusive_key(entry.key) && (!is_zero(entry) || entry.as_int().is_some()))
}

fn get_condition_value<'a>(node: &Node<'a>) -> Option<&'a str> {
    node.as_bool().map(|flag| if flag { "true" } else { "false" }).or(node.as_str_or_empty())
}

fn describe_trigger(trigger: Trigger) -> Message {
    match trigger {
        None => "".into(),
        Some(field) if field.is_null() => message!(" when {} is not set", code(field.key)),
        Some(field) if field.children().is_empty() => message!(" when {} is {}", code(field.key), field),
        Some(field) => message!(" when {} is set", code(field.key)),
    }
}

/// Prints as "`a`, `b` or `c`".
pub fn list_alternatives(values: &[&str]) -> Argument {
    or_list(values.iter().map(|value| code(if value.is_empty() { r#""""# } else { value })))
}
