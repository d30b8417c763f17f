//! The API of one Kubernetes version, reduced to the data that kubevet stores.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

#[derive(Default)]
pub struct Api {
    pub kinds: BTreeSet<Kind>,
    /// Fields keyed by definition name, such as `core.v1.Pod`.
    pub definitions: BTreeMap<String, Vec<Field>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    pub name: String,
    pub api_version: String,
    pub plural: String,
    pub is_namespaced: bool,
    pub definition: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Field {
    pub name: String,
    /// A scalar type or definition name, prefixed with `[]` for each enclosing list and `{}` for each enclosing map.
    pub type_name: String,
    pub is_required: bool,
    pub enum_values: Vec<String>,
}

/// The definitions that have a custom JSON unmarshaller in Go.
const CUSTOM_DECODED: [(&str, &str); 10] = [
    ("api.resource.Quantity", "quantity"),
    ("util.intstr.IntOrString", "int32-or-string"),
    ("meta.v1.Time", "time"),
    ("meta.v1.MicroTime", "micro-time"),
    ("meta.v1.FieldsV1", "any"),
    ("pkg.runtime.RawExtension", "any"),
    ("apiextensions.v1.JSON", "any"),
    ("apiextensions.v1.JSONSchemaPropsOrArray", "?apiextensions.v1.JSONSchemaProps"),
    ("apiextensions.v1.JSONSchemaPropsOrBool", "?apiextensions.v1.JSONSchemaProps"),
    ("apiextensions.v1.JSONSchemaPropsOrStringArray", "?apiextensions.v1.JSONSchemaProps"),
];

impl Api {
    pub fn add_definition(&mut self, long_name: &str, schema: &Value) {
        let build_field = |(name, property): (&String, &Value)| Field {
            name: name.clone(),
            type_name: format_type(property),
            is_required: collect_strings(&schema["required"]).contains(name),
            enum_values: collect_strings(property.get("enum").unwrap_or(&property["items"]["enum"])),
        };
        let fields = schema["properties"].as_object().into_iter().flatten().map(build_field);
        self.definitions.insert(shorten_name(long_name), fields.collect());
    }

    /// Copies enum values from `served`, and keeps a field required only if `served` also requires it.
    pub fn copy_constraints_from(&mut self, served: &Api) {
        for (name, fields) in &mut self.definitions {
            for field in fields {
                let served_field = served
                    .definitions
                    .get(name)
                    .into_iter()
                    .flatten()
                    .find(|served_field| served_field.name == field.name);
                field.is_required &= served_field.is_some_and(|served_field| served_field.is_required);
                field.enum_values =
                    served_field.map(|served_field| served_field.enum_values.clone()).unwrap_or_default();
            }
        }
    }

    /// Returns the definitions that are reachable from any kind.
    pub fn collect_reachable_definitions(&self) -> BTreeMap<&str, &[Field]> {
        let mut reached = BTreeMap::new();
        let mut pending: Vec<&str> = self.kinds.iter().map(|kind| kind.definition.as_str()).collect();
        while let Some(name) = pending.pop() {
            if let Some(fields) = self.definitions.get(name)
                && reached.insert(name, fields.as_slice()).is_none()
            {
                pending
                    .extend(fields.iter().map(|field| field.type_name.trim_start_matches(['[', ']', '{', '}', '?'])));
            }
        }
        reached
    }
}

/// Shortens a name such as `io.k8s.api.core.v1.Pod` to `core.v1.Pod`.
pub fn shorten_name(long_name: &str) -> String {
    long_name.rmatch_indices('.').nth(2).map_or(long_name, |(dot, _)| &long_name[dot + 1..]).to_owned()
}

fn format_type(schema: &Value) -> String {
    if let Some(name) = schema["$ref"].as_str().map(shorten_name) {
        return CUSTOM_DECODED
            .iter()
            .find(|(custom_name, _)| *custom_name == name)
            .map_or(name, |(_, type_name)| (*type_name).to_owned());
    }
    match (schema["type"].as_str(), schema["format"].as_str()) {
        (Some("array"), _) => format!("[]{}", format_type(&schema["items"])),
        (Some("object"), _) => format!("{{}}{}", format_type(&schema["additionalProperties"])),
        (Some("string"), Some("byte")) => "bytes".to_owned(),
        (Some("integer"), Some("int32")) => "int32".to_owned(),
        (scalar_type, _) => scalar_type.unwrap_or("any").to_owned(),
    }
}

fn collect_strings(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
}
