//! Parses a CRD's `openAPIV3Schema`. A subschema hidden by a placeholder accepts any value.

use super::cel_rules::CelRule;
use super::keywords::{Bound, Keyword, Measure};
use super::{Constant, Field, Immutability, ListType, Schema, SchemaType, formats};
use crate::api::KubernetesVersion;
use crate::api::pattern::Pattern;
use crate::yaml::{Node, Value};

impl Schema {
    /// Parses the root schema of a custom resource.
    pub fn from_resource(root: &Node, has_status_subresource: bool) -> Self {
        Self { has_status_subresource, ..parse_schema(root, Role::Root) }
    }

    /// Parses the schema of one field.
    pub fn from_property(node: &Node) -> Self {
        parse_schema(node, Role::Strict)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Root,
    Strict,
    /// The schema does not restrict which fields exist, as for a resource's `metadata`.
    Loose,
    /// Inside `allOf`, `anyOf`, `oneOf` or `not`, where no nested schema restricts which fields exist.
    Branch,
}

fn parse_schema(node: &Node, role: Role) -> Schema {
    let is_enabled = |key| node.get(key).as_bool() == Some(true);
    let may_be_enabled = |key| is_enabled(key) || node.get(key).is_unknown();
    if node.is_open() || !node.is_map() {
        return Schema { is_custom: true, preserve_unknown_fields: true, is_nullable: true, ..Schema::default() };
    }
    let schema_type = match node.get("type").as_str() {
        _ if is_enabled("x-kubernetes-int-or-string") => SchemaType::IntOrString,
        Some("array") => SchemaType::List,
        Some("boolean") => SchemaType::Boolean,
        Some("integer") => SchemaType::Integer,
        Some("number") => SchemaType::Number,
        Some("object") => SchemaType::Object,
        Some("string") => SchemaType::String,
        _ => SchemaType::Any,
    };
    let is_resource = role == Role::Root || is_enabled("x-kubernetes-embedded-resource");
    let preserve_unknown_fields = matches!(role, Role::Loose | Role::Branch)
        || may_be_enabled("x-kubernetes-preserve-unknown-fields")
        || node.get("properties").is_open();
    let child_role = |is_loose| match role {
        Role::Branch => Role::Branch,
        _ if is_loose => Role::Loose,
        _ => Role::Strict,
    };
    let items = match (node.find_entry("items"), node.find_entry("additionalProperties")) {
        (Some(items), _) if schema_type != SchemaType::Object => {
            Some(parse_schema(items, child_role(preserve_unknown_fields)))
        }
        // `additionalProperties: true` allows any value, but no fields inside that value.
        (_, Some(values)) if values.as_bool() == Some(true) && role != Role::Branch => {
            Some(Schema { is_custom: true, is_nullable: true, ..Schema::default() })
        }
        (_, Some(values)) if !values.is_null() && values.as_bool() != Some(false) => {
            Some(parse_schema(values, child_role(false)))
        }
        _ => None,
    };
    let parse_field = |property: &Node| Field {
        name: property.key.to_owned().into(),
        versions: KubernetesVersion::OLDEST..=KubernetesVersion::NEWEST,
        schema: parse_schema(property, child_role(is_resource && property.key == "metadata")),
    };
    let iter_strings = |key| node.get(key).items().iter().filter_map(Node::as_str).map(str::to_owned);
    let enum_values = node.get("enum");
    Schema {
        schema_type,
        is_custom: true,
        is_resource,
        preserve_unknown_fields,
        is_partially_known: node.get("properties").is_open()
            || node.entries().any(|entry| is_limit_keyword(entry.key) && entry.has_placeholders()),
        is_nullable: may_be_enabled("nullable") || schema_type == SchemaType::Any,
        items: items.map(Box::new),
        required: iter_strings("required")
            .map(|name| (name.into(), KubernetesVersion::OLDEST..=KubernetesVersion::NEWEST))
            .collect(),
        enum_values: if enum_values.has_placeholders() {
            Vec::new()
        } else {
            enum_values.items().iter().map(Constant::new).collect()
        },
        default: node.find_entry("default").filter(|default| !default.is_null()).map(Constant::new),
        format: node
            .get("format")
            .as_str()
            .filter(|_| schema_type != SchemaType::IntOrString)
            .and_then(formats::find_format),
        list_type: match node.get("x-kubernetes-list-type").as_str() {
            Some("set") => ListType::Set,
            Some("map") if !node.get("x-kubernetes-list-map-keys").has_placeholders() => {
                ListType::Map(iter_strings("x-kubernetes-list-map-keys").collect())
            }
            _ => ListType::Atomic,
        },
        keywords: node.entries().filter_map(|entry| parse_keyword(entry, node, schema_type)).collect(),
        cel_rules: node.get("x-kubernetes-validations").items().iter().filter_map(CelRule::from_node).collect(),
        described_immutability: node
            .get("description")
            .as_str()
            .and_then(|text| Immutability::from_description(node.key, text)),
        ..Schema::default()
    }
    .with_fields(node.get("properties").entries().map(parse_field).collect())
}

fn is_limit_keyword(keyword: &str) -> bool {
    matches!(keyword, "enum" | "format" | "maxItems" | "maxLength" | "maxProperties" | "required")
}

fn parse_keyword(entry: &Node, schema: &Node, schema_type: SchemaType) -> Option<Keyword> {
    let number = match entry.value {
        Value::Int(number) => Some(number as f64),
        Value::Float(number) => Some(number),
        _ => None,
    };
    let new_bound = |measure, is_upper, exclusive_key: &'static str| {
        let is_exclusive = schema.find_entry(exclusive_key).is_some_and(|flag| flag.as_bool() == Some(true));
        Some(Keyword::Bound(Bound { measure, limit: number?, is_upper, is_exclusive }))
    };
    let parse_branches = || {
        let is_known = !entry.items().is_empty() && !entry.has_placeholders();
        is_known.then(|| entry.items().iter().map(|branch| parse_schema(branch, Role::Branch)).collect())
    };
    match entry.key {
        "maximum" => new_bound(Measure::Value, true, "exclusiveMaximum"),
        "minimum" => new_bound(Measure::Value, false, "exclusiveMinimum"),
        "maxLength" | "minLength" => new_bound(Measure::Characters, entry.key.starts_with("max"), ""),
        "maxItems" | "minItems" => new_bound(Measure::Items, entry.key.starts_with("max"), ""),
        "maxProperties" | "minProperties" => new_bound(Measure::Entries, entry.key.starts_with("max"), ""),
        "multipleOf" => number.filter(|factor| *factor > 0.0).map(Keyword::MultipleOf),
        "pattern" => entry.as_str().map(Pattern::intern).map(Keyword::Pattern),
        "allOf" => parse_branches().map(Keyword::AllOf),
        // Generators emit `anyOf: [integer, string]`, which `IntOrString` already enforces.
        "anyOf"
            if schema_type == SchemaType::IntOrString
                && entry.items().iter().any(|branch| branch.find_entry("type").is_some()) =>
        {
            None
        }
        "anyOf" => parse_branches().map(Keyword::AnyOf),
        "oneOf" => parse_branches().map(Keyword::OneOf),
        "not" if entry.is_map() && !entry.has_placeholders() => {
            Some(Keyword::Not(Box::new(parse_schema(entry, Role::Branch))))
        }
        _ => None,
    }
}
