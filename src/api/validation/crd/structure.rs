//! Checks that a schema is structural: each value has one type, declared outside `allOf`, `anyOf`, `oneOf` and `not`.

use super::{lists, rules};
use crate::api::KubernetesVersion;
use crate::api::pattern::Pattern;
use crate::api::schema::Schema;
use crate::api::validation::create::constraint::*;
use crate::api::validation::schema::SchemaValidator;
use crate::diagnostics::{code, message, text};
use crate::yaml::Node;

const EMBEDDED: &str = "x-kubernetes-embedded-resource";
const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
const PRESERVE_UNKNOWN_FIELDS: &str = "x-kubernetes-preserve-unknown-fields";
const VALIDATIONS: &str = "x-kubernetes-validations";

/// The context of a subschema within the root schema.
#[derive(Clone, Copy, Default)]
pub struct SchemaContext<'s> {
    pub is_root: bool,
    /// The parsed schema, once a CEL rule or a default has required it.
    pub schema: Option<&'s Schema>,
    /// The subschema is inside a list without keys, so its values cannot be correlated with stored values.
    pub is_uncorrelated: bool,
    /// The maximum number of values of this subschema per object, if all enclosing lists and maps are bounded.
    pub max_cardinality: Option<u64>,
    /// The subschema is, or is inside, the root object's `apiVersion`, `kind` or `metadata`.
    is_in_resource_meta: bool,
    /// The subschema is inside `additionalProperties`, where the API server does not validate defaults.
    is_in_map: bool,
    compile_rules: bool,
}

pub fn check_structural_schema(validator: &mut Validator, root: &Node, has_status: bool, compile_rules: bool) {
    const ROOT: Constraints = &[
        Optional("type", &[ReportAs(Invalid, &[OneOf(&["object"])])]),
        Optional("nullable", &[Never("remove it; an object cannot be null")]),
        Pointer("additionalProperties", &[Never("list the object's fields under `properties`")]),
        Optional("properties", &[Optional("metadata", &[Custom(check_root_metadata)])]),
    ];
    const FORBIDDEN_WITH_STATUS: [&str; 11] = [
        "allOf",
        "anyOf",
        "oneOf",
        "not",
        "default",
        "enum",
        "maxProperties",
        "minProperties",
        EMBEDDED,
        INT_OR_STRING,
        "x-kubernetes-map-type",
    ];
    validator.check(*root, ROOT);
    for entry in root.entries().filter(|entry| {
        has_status && FORBIDDEN_WITH_STATUS.contains(&entry.key) && (is_non_zero(entry) || entry.as_int().is_some())
    }) {
        validator
            .report(
                key_to_node(entry),
                ErrorType::Invalid,
                "is not allowed at the root of the schema when the status subresource is enabled",
            )
            .help("move it under `spec`, or write it as a CEL rule");
    }
    for branch in root.entries().flat_map(get_branches) {
        check_branch_fields_declared(validator, branch, root);
    }
    check_schema_node(
        validator,
        root,
        SchemaContext { is_root: true, max_cardinality: Some(1), compile_rules, ..SchemaContext::default() },
    );
}

fn check_schema_node(validator: &mut Validator, node: &Node, context: SchemaContext) {
    if !node.is_map() {
        return;
    }
    let needs_schema =
        || node.find_entry("default").is_some() || (context.compile_rules && node.find_entry(VALIDATIONS).is_some());
    let parsed_schema = (context.schema.is_none() && needs_schema())
        .then(|| if context.is_root { Schema::from_resource(node, false) } else { Schema::from_property(node) });
    let context = SchemaContext { schema: context.schema.or(parsed_schema.as_ref()), ..context };
    let child_context = |schema| SchemaContext { is_root: false, schema, ..context };
    let item_context = || {
        let limit = node.get(if node.get("type").as_str() == Some("array") { "maxItems" } else { "maxProperties" });
        let max_items = (!limit.is_null()).then(|| limit.as_int().map_or(0, i64::unsigned_abs));
        let max_cardinality = context
            .max_cardinality
            .zip(max_items)
            .map(|(outer_cardinality, max_items)| outer_cardinality.saturating_mul(max_items));
        SchemaContext { max_cardinality, ..child_context(context.schema.and_then(Schema::items)) }
    };
    let initial_violation_count = validator.violations.violations().len();
    check_type(validator, node, context.is_root);
    for entry in node.entries().filter(|entry| entry.is_set()) {
        check_keyword(validator, entry, node);
        match entry.key {
            "properties" => {
                for property in entry.entries() {
                    let is_in_resource_meta =
                        context.is_in_resource_meta || (context.is_root && get_meta_field_type(property.key).is_some());
                    let schema =
                        context.schema.and_then(|schema| schema.get_field(property.key, KubernetesVersion::NEWEST));
                    if property.is_null() {
                        check_type(validator, property, false);
                    }
                    check_schema_node(
                        validator,
                        property,
                        SchemaContext { is_in_resource_meta, ..child_context(schema) },
                    );
                }
            }
            "additionalProperties" => {
                check_schema_node(validator, entry, SchemaContext { is_in_map: true, ..item_context() })
            }
            "items" => {
                let is_keyed = node.get(lists::LIST_TYPE).as_str_or_empty().is_none_or(|name| name == "map");
                let is_uncorrelated = context.is_uncorrelated || !is_keyed;
                check_schema_node(validator, entry, SchemaContext { is_uncorrelated, ..item_context() });
            }
            "default" if context.is_in_resource_meta => {
                validator.report_forbidden(
                    key_to_node(entry),
                    "must not be set in the top-level `apiVersion`, `kind` or `metadata`",
                );
            }
            lists::LIST_TYPE | lists::LIST_MAP_KEYS | lists::MAP_TYPE => {
                lists::check_topology_keyword(validator, entry, node)
            }
            "anyOf" if is_int_or_string_any_of(entry) => {}
            _ => {
                for (index, branch) in get_branches(entry).iter().enumerate() {
                    check_branch(validator, branch, entry.key == "allOf" && index == 0);
                }
            }
        }
    }
    // Check CEL rules and the default only against a valid schema.
    if validator.violations.violations().len() == initial_violation_count {
        if let Some(list) = node.find_entry(VALIDATIONS).filter(|_| context.compile_rules) {
            list.items().iter().for_each(|rule| rules::check_cel_rule(validator, rule, node, context));
        }
        if let Some((default, schema)) =
            node.find_entry("default").filter(|default| default.is_set() && !context.is_in_map).zip(context.schema)
        {
            SchemaValidator::new(validator.version, validator.violations).validate_default(default, schema);
        }
    }
}

/// Returns whether `items` counts as set. The API server drops a scalar; a list of schemas gets a separate error.
fn is_items_schema(items: Node) -> bool {
    items.is_map() || items.is_unknown() || !items.items().is_empty()
}

fn check_type(validator: &mut Validator, node: &Node, is_root: bool) {
    const RESOURCE: Constraints = &[
        Required("type", &[ReportAs(Invalid, &[OneOf(&["object"])])]),
        Pointer("additionalProperties", FORBIDDEN),
        Without(PRESERVE_UNKNOWN_FIELDS, &[Required("properties", &[Size(1, usize::MAX)])]),
    ];
    let (type_node, is_embedded) = (node.get("type"), node.find_entry(EMBEDDED).is_some_and(is_non_zero));
    if is_embedded {
        validator.check(*node, &[With(EMBEDDED, RESOURCE)]);
    } else if is_zero(&type_node) && is_zero(&node.get(INT_OR_STRING)) && is_zero(&node.get(PRESERVE_UNKNOWN_FIELDS)) {
        validator
            .report_required(type_node, "must be set in a structural schema")
            .help(message!("add `type`, or `{}: true` to allow any value", PRESERVE_UNKNOWN_FIELDS));
    } else if type_node.as_str() == Some("array") && !is_items_schema(node.get("items")) {
        validator.report_required(type_node, "an array must specify `items`");
    }
    for property in node.get("properties").entries().take_while(|_| is_root || is_embedded) {
        let type_node = property.get("type");
        if let Some(expected) = get_meta_field_type(property.key)
            .filter(|expected| type_node.as_str().is_some_and(|actual| actual != *expected))
        {
            validator.report_invalid(type_node, message!("must be {}", code(expected)));
        }
    }
}

fn get_meta_field_type(field: &str) -> Option<&'static str> {
    match field {
        "apiVersion" | "kind" => Some("string"),
        "metadata" => Some("object"),
        _ => None,
    }
}

/// Checks the constraints on the keyword `entry` that apply in every context.
fn check_keyword(validator: &mut Validator, entry: &Node, schema: &Node) {
    const UNSUPPORTED: &str = "is not supported in a CRD";
    let (error_type, detail, help) = match entry.key {
        "type" if is_non_zero(entry) => {
            return validator.check(*entry, &[OneOf(&["array", "boolean", "integer", "number", "object", "string"])]);
        }
        "pattern" => {
            if let Some(reason) = entry.as_str().and_then(|source| Pattern::intern(source).syntax_error()) {
                validator
                    .report_invalid(*entry, "must be a valid Go regular expression")
                    .help(message!("{}", text(reason)));
            }
            return;
        }
        "$ref" => (ErrorType::Forbidden, UNSUPPORTED, "inline the referenced schema"),
        "additionalItems" | "dependencies" => (ErrorType::Forbidden, UNSUPPORTED, "remove it"),
        "id" | "$schema" if is_non_zero(entry) => (ErrorType::Forbidden, UNSUPPORTED, "remove it"),
        "definitions" | "patternProperties" if !entry.children().is_empty() => {
            (ErrorType::Forbidden, UNSUPPORTED, "remove it")
        }
        "uniqueItems" if is_non_zero(entry) => {
            (ErrorType::Forbidden, "must not be true", "use `x-kubernetes-list-type: set`")
        }
        "items" if !entry.items().is_empty() => {
            (ErrorType::Forbidden, "must be a schema, not a list", "use one schema for all items")
        }
        "additionalProperties"
            if entry.as_bool() != Some(true) && schema.get("properties").entries().next().is_some() =>
        {
            (
                ErrorType::Forbidden,
                "must not be set together with `properties`",
                "remove it; unknown fields are pruned by default",
            )
        }
        PRESERVE_UNKNOWN_FIELDS if entry.as_bool() == Some(false) => (Invalid, "must be true or absent", "remove it"),
        PRESERVE_UNKNOWN_FIELDS | EMBEDDED if is_non_zero(entry) && is_non_zero(&schema.get(INT_OR_STRING)) => {
            (Invalid, "must be false when `x-kubernetes-int-or-string` is true", "remove one of the two")
        }
        _ => return,
    };
    validator.report(key_to_node(entry), error_type, detail).help(help);
}

fn get_branches<'n>(entry: &'n Node<'n>) -> &'n [Node<'n>] {
    match entry.key {
        "allOf" | "anyOf" | "oneOf" => entry.items(),
        "not" => std::slice::from_ref(entry),
        _ => &[],
    }
}

/// Returns whether `any_of` is `[{type: integer}, {type: string}]`, the only form in which branches may set `type`.
fn is_int_or_string_any_of(any_of: &Node) -> bool {
    let has_only_type = |branch: &Node, name| branch.children().len() == 1 && branch.get("type").as_str() == Some(name);
    any_of.has_placeholders()
        || matches!(any_of.items(), [first, second] if has_only_type(first, "integer") && has_only_type(second, "string"))
}

/// Checks that a `branch` of `allOf`, `anyOf`, `oneOf` or `not` contains only value constraints.
fn check_branch(validator: &mut Validator, branch: &Node, allow_int_or_string: bool) {
    for entry in branch.entries().filter(|entry| entry.is_set()) {
        let is_forbidden = match entry.key {
            "default" => true,
            "additionalProperties" => entry.as_bool() != Some(false),
            "type" | "title" | "description" | "nullable" => is_non_zero(entry),
            key => key.starts_with("x-kubernetes-") && is_non_zero(entry),
        };
        if is_forbidden {
            validator
                .report_forbidden(key_to_node(entry), "must not be set inside `allOf`, `anyOf`, `oneOf` or `not`")
                .help("move it to the schema of the field");
            continue;
        }
        check_keyword(validator, entry, branch);
        match entry.key {
            "properties" => {
                if let Some(metadata) = entry.find_entry("metadata") {
                    validator.report_forbidden(
                        key_to_node(metadata),
                        "must not be specified inside `allOf`, `anyOf`, `oneOf` or `not`",
                    );
                }
                entry.entries().for_each(|property| check_branch(validator, property, false));
            }
            "items" => check_branch(validator, entry, false),
            "anyOf" if allow_int_or_string && is_int_or_string_any_of(entry) => {}
            _ => get_branches(entry).iter().for_each(|branch| check_branch(validator, branch, false)),
        }
    }
}

/// Checks that `outer` declares each field that `branch` constrains. The API server checks this only for root branches.
fn check_branch_fields_declared(validator: &mut Validator, branch: &Node, outer: &Node) {
    branch.entries().flat_map(get_branches).for_each(|inner| check_branch_fields_declared(validator, inner, outer));
    let items = branch.find_entry("items").filter(|items| items.is_map()).map(|items| (items, outer.get("items")));
    let fields = branch.get("properties").entries().map(|field| (field, outer.get("properties").get(field.key)));
    for (inner, declared) in fields.chain(items) {
        if declared.is_null() {
            validator.report_required(
                key_to_node(inner),
                "must also be specified outside `allOf`, `anyOf`, `oneOf` and `not`",
            );
        } else {
            check_branch_fields_declared(validator, inner, &declared);
        }
    }
}

fn check_root_metadata(validator: &mut Validator, metadata: Node) {
    let keywords = metadata
        .entries()
        .filter(|entry| !matches!(entry.key, "type" | "default" | "properties") && is_non_zero(entry));
    let fields = metadata.get("properties").entries().filter(|field| !matches!(field.key, "name" | "generateName"));
    if let Some(extra) = keywords.filter(|entry| !matches!(entry.key, "example" | "externalDocs")).chain(fields).next()
    {
        validator.report_forbidden(
            key_to_node(extra),
            "the schema of `metadata` must not specify anything other than `name` and `generateName`",
        );
    }
}

/// Returns the schema of the field at the path `keys`, or a null node if there is no such field.
pub fn find_field_schema<'n>(schema: Node<'n>, keys: &[&'n str]) -> Node<'n> {
    keys.iter().fold(schema, |schema, key| match schema.get("properties").get(key) {
        field if field.is_null() => schema.get("additionalProperties"),
        field => field,
    })
}
