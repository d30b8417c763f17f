//! Validates the keywords that control how lists and maps are merged.

use crate::api::validation::create::constraint::*;
use crate::yaml::Node;

pub const LIST_TYPE: &str = "x-kubernetes-list-type";
pub const LIST_MAP_KEYS: &str = "x-kubernetes-list-map-keys";
pub const MAP_TYPE: &str = "x-kubernetes-map-type";

const LIST: Constraints = &[
    Always(LIST_TYPE, &[OneOf(&["atomic", "map", "set"])]),
    With(LIST_TYPE, &[Required("type", &[ReportAs(Invalid, &[OneOf(&["array"])])])]),
    When(LIST_TYPE, &["map", "set"], &[Optional("items", &[Optional("nullable", FORBIDDEN)])]),
    When(LIST_TYPE, &["set"], &[Optional("items", SET_ITEM)]),
    When(
        LIST_TYPE,
        &["map"],
        &[
            Required(LIST_MAP_KEYS, &[ReportAs(Invalid, &[Unique("")])]),
            Optional("items", &[Required("type", OBJECT)]),
            Custom(check_list_map_keys),
        ],
    ),
];

const SET_ITEM: Constraints = &[
    When("type", &["object"], &[ReportAs(Invalid, &[Required(MAP_TYPE, &[OneOf(&["atomic"])])])]),
    When("type", &["array"], &[ReportAs(Invalid, &[Optional(LIST_TYPE, &[OneOf(&["atomic"])])])]),
];

const MAP: Constraints =
    &[Always(MAP_TYPE, &[OneOf(&["atomic", "granular"])]), With(MAP_TYPE, &[Required("type", OBJECT)])];

const OBJECT: Constraints = &[ReportAs(Invalid, &[OneOf(&["object"])])];

/// Validates `entry`, which is the `LIST_TYPE`, `LIST_MAP_KEYS` or `MAP_TYPE` keyword of `schema`.
pub fn check_topology_keyword(validator: &mut Validator, entry: &Node, schema: &Node) {
    match entry.key {
        LIST_TYPE => validator.check(*schema, LIST),
        LIST_MAP_KEYS => validator
            .check(*schema, &[With(LIST_MAP_KEYS, &[Required(LIST_TYPE, &[ReportAs(Invalid, &[OneOf(&["map"])])])])]),
        _ => validator.check(*schema, MAP),
    }
}

/// Checks that each list map key names a non-nullable scalar field that is required or has a default.
fn check_list_map_keys(validator: &mut Validator, list: Node) {
    let item = list.get("items");
    if item.get("type").as_str() != Some("object") {
        return;
    }
    let required = item.get("required");
    for key in list.get(LIST_MAP_KEYS).items() {
        let Some(name) = key.as_str() else { continue };
        let field = item.get("properties").get(name);
        let may_be_required =
            required.has_placeholders() || required.items().iter().any(|entry| entry.as_str() == Some(name));
        let (error_type, constraint, help) = if field.is_null() {
            (Invalid, "must be a property of the items", "name one of the items' `properties`")
        } else if matches!(field.get("type").as_str(), Some("array" | "object")) {
            (Invalid, "a list map key must have a scalar type", "name a string, a number or a boolean")
        } else if is_non_zero(&field.get("nullable")) {
            (ErrorType::Forbidden, "a list map key must not be nullable", "remove its `nullable`")
        } else if !may_be_required && field.get("default").is_null() {
            (
                ErrorType::Required,
                "a list map key must be required or have a default",
                "list it under the items' `required`, or give it a `default`",
            )
        } else {
            continue;
        };
        validator.report_value(*key, error_type, constraint).help(help);
    }
}
