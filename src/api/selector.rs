//! Label selectors. A result is `None` if an unknown value or a malformed selector makes it undecidable.

use crate::yaml::Node;

/// Returns whether the `LabelSelector` `selector` matches `labels`. An absent selector matches everything.
pub fn matches_selector(selector: Node, labels: Node) -> Option<bool> {
    let expressions = selector.get("matchExpressions");
    let expression_results =
        expressions.items().iter().map(|expression| match labels.find_entry(expression.get("key").as_str()?) {
            Some(label) => satisfies_requirement(*expression, Some(label.as_str_or_empty()?)),
            None => satisfies_requirement(*expression, None).filter(|_| !labels.is_open()),
        });
    all_true(
        expression_results
            .chain([matches_labels(selector.get("matchLabels"), labels), (!expressions.is_unknown()).then_some(true)]),
    )
}

/// Returns whether `labels` contains every entry of `required_labels`, such as a Service's selector.
pub fn matches_labels(required_labels: Node, labels: Node) -> Option<bool> {
    let entry_results = required_labels.entries().map(|entry| match labels.find_entry(entry.key) {
        Some(label) if label.as_text().is_some() && label.as_text() == entry.as_text() => Some(true),
        Some(label) => Some(label.as_str_or_empty()? == entry.as_str_or_empty()?),
        None => (!labels.is_open()).then_some(false),
    });
    all_true(entry_results.chain([(!required_labels.is_open()).then_some(true)]))
}

/// Returns whether `label` (`None` if absent) satisfies the `{key, operator, values}` requirement `expression`.
pub fn satisfies_requirement(expression: Node, label: Option<&str>) -> Option<bool> {
    let values = expression.get("values");
    let is_listed = || match label {
        Some(_) if values.is_unknown() => None,
        Some(label) => any_true(values.items().iter().map(|value| Some(value.as_str_or_empty()? == label))),
        None => Some(false),
    };
    let bound = || values.items().first()?.as_str()?.parse::<i64>().ok();
    let number = label.and_then(|label| label.parse::<i64>().ok());
    match expression.get("operator").as_str()? {
        "In" => is_listed(),
        "NotIn" => is_listed().map(|listed| !listed),
        "Exists" => Some(label.is_some()),
        "DoesNotExist" => Some(label.is_none()),
        "Gt" => bound().map(|bound| number.is_some_and(|number| number > bound)),
        "Lt" => bound().map(|bound| number.is_some_and(|number| number < bound)),
        _ => None,
    }
}

/// Returns the three-valued AND of `operands`, where `None` is unknown.
pub fn all_true(operands: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    any_true(operands.into_iter().map(|operand| operand.map(|value| !value))).map(|value| !value)
}

/// Returns the three-valued OR of `operands`, where `None` is unknown.
pub fn any_true(operands: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(false);
    for operand in operands {
        match operand {
            Some(true) => return operand,
            Some(false) => {}
            None => result = None,
        }
    }
    result
}
