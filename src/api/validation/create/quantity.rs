//! Validation of resource quantities and of count-or-percentage values.

use super::constraint::*;
use super::text::{is_digits, is_qualified_name};
use crate::api::quantity::Quantity;
use crate::diagnostics::{Argument, message};
use crate::yaml::Node;

pub const NON_NEGATIVE_QUANTITY: Constraints = &[Custom(|validator, node| {
    if Quantity::from_node(node).is_some_and(|quantity| quantity < Quantity::ZERO) {
        validator.report_invalid(node, "must be greater than or equal to 0");
    }
})];

pub const POSITIVE_QUANTITY: Constraints = &[Custom(|validator, node| {
    if Quantity::from_node(node).is_some_and(|quantity| quantity <= Quantity::ZERO) {
        validator.report_invalid(node, "must be greater than 0");
    }
})];

pub const CONTAINER_RESOURCE: Constraints = &[Text(Format {
    name: "a standard container resource or a fully qualified resource name",
    help: "use `cpu`, `memory`, `ephemeral-storage`, `hugepages-<size>`, or a name like `example.com/gpu`",
    is_valid: |name| {
        matches!(name, "cpu" | "memory" | "ephemeral-storage")
            || is_qualified_name(name)
                && (is_huge_pages(name) || is_extended_resource(name) || name.contains("kubernetes.io/"))
    },
})];

/// Object count resources that a quota accepts without the `count/` prefix.
pub const OBJECT_COUNT_RESOURCES: [&str; 9] = [
    "pods",
    "services",
    "services.nodeports",
    "services.loadbalancers",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "configmaps",
    "persistentvolumeclaims",
];

/// An entry of a `ResourceList`.
pub const RESOURCE_QUANTITY: Constraints = &[Custom(|validator, node| {
    let Some(quantity) = Quantity::from_resource_node(node) else { return };
    if quantity < Quantity::ZERO {
        validator.check(node, NON_NEGATIVE_QUANTITY);
    } else if !quantity.is_integer() && (is_extended_resource(node.key) || OBJECT_COUNT_RESOURCES.contains(&node.key)) {
        validator.report_invalid(node, "must be an integer");
    }
})];

pub const COUNT_OR_PERCENTAGE: Constraints = &[
    Include(NON_NEGATIVE),
    Text(Format {
        name: "an integer or a percentage",
        help: "write a number without quotes, or an integer percentage such as `25%`",
        is_valid: |text| text.strip_suffix('%').is_some_and(is_digits),
    }),
];

/// A pod count, or a percentage of at most 100%.
pub const BOUNDED_COUNT_OR_PERCENTAGE: Constraints = &[
    Include(COUNT_OR_PERCENTAGE),
    Custom(|validator, node| {
        if node.as_str().is_some() && parse_count_or_percentage(node, 0).is_some_and(|percent| percent > 100) {
            validator.report_invalid(node, "must not be greater than 100%");
        }
    }),
];

pub fn parse_count_or_percentage(node: Node, default: i64) -> Option<i64> {
    get_int_or(node, default).or_else(|| node.as_str()?.strip_suffix('%')?.parse().ok())
}

pub fn is_huge_pages(name: &str) -> bool {
    name.starts_with("hugepages-")
}

/// Returns whether `name` is an extended resource, which a device plugin or an operator provides.
pub fn is_extended_resource(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/") && !name.starts_with("requests.")
}

pub fn is_overcommit_allowed(name: &str) -> bool {
    !is_extended_resource(name) && !is_huge_pages(name)
}

/// Reports `value` if it exceeds `max`, which the message calls `max_name`.
pub fn check_at_most(validator: &mut Validator, value: Node, max: Node, max_name: impl Into<Argument>) {
    if Quantity::from_resource_node(value)
        .zip(Quantity::from_resource_node(max))
        .is_some_and(|(value, max)| value > max)
    {
        validator.report_invalid(value, message!("must be less than or equal to {} ({})", max_name.into(), max));
    }
}
