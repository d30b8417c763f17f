//! Fallback schemas for well-known custom kinds, defined in the packs and used when the repository has no CRD.
//!
//! `docs/policies.md` documents the notation.

use std::sync::{LazyLock, OnceLock};

use serde_json::value::RawValue;
use serde_json::{Map, Value as Json};

use super::keywords::{Bound, Keyword, Measure};
use super::{Constant, Field, ListType, Schema, SchemaType, builtin};
use crate::api::pattern::Pattern;
use crate::api::{KubernetesVersion, Object};
use crate::packs::{self, FallbackSchemas};

pub struct FallbackSchema {
    pub family: &'static FallbackSchemas,
    kind: &'static str,
    fields: &'static RawValue,
    schema: OnceLock<Schema>,
}

static FALLBACK_SCHEMAS: LazyLock<Vec<FallbackSchema>> = LazyLock::new(|| {
    let schemas_for_family = |family: &'static FallbackSchemas| {
        family.kinds.iter().map(move |(kind, fields)| FallbackSchema { family, kind, fields, schema: OnceLock::new() })
    };
    packs::load_fallback_schemas().iter().flat_map(schemas_for_family).collect()
});

impl FallbackSchema {
    pub fn find_for_object(object: &Object) -> Option<&'static Self> {
        let mut candidates = FALLBACK_SCHEMAS.iter().filter(|fallback| fallback.kind == object.kind);
        candidates
            .find(|fallback| fallback.family.api_versions.iter().any(|api_version| api_version == object.api_version))
    }

    /// Returns the schema, decoding it on first use.
    pub fn schema(&self) -> &Schema {
        self.schema.get_or_init(|| self.decode().unwrap_or_else(|| panic!("invalid fallback schema for {}", self.kind)))
    }

    fn decode(&self) -> Option<Schema> {
        let mut fields: Map<_, _> = serde_json::from_str(self.fields.get()).ok()?;
        fields.insert("status".to_owned(), "any".into());
        Some(Schema { is_resource: true, ..parse_struct(&fields)? })
    }
}

fn parse_schema(notation: &Json) -> Option<Schema> {
    match notation {
        Json::String(token) => parse_scalar(token),
        Json::Array(parts) => parse_list(parts),
        Json::Object(fields) => match fields.get("*") {
            Some(values) => {
                Some(Schema { items: Some(Box::new(parse_schema(values)?)), ..new_custom_schema(SchemaType::Object) })
            }
            None => parse_struct(fields),
        },
        _ => None,
    }
}

fn parse_struct(notations: &Map<String, Json>) -> Option<Schema> {
    let (mut fields, mut required, versions) =
        (Vec::new(), Vec::new(), KubernetesVersion::OLDEST..=KubernetesVersion::NEWEST);
    for (key, notation) in notations {
        let name = key.trim_end_matches('!').to_owned();
        required.extend(key.ends_with('!').then(|| (name.clone().into(), versions.clone())));
        fields.push(Field { name: name.into(), versions: versions.clone(), schema: parse_schema(notation)? });
    }
    Some(Schema { required, may_be_outdated: true, ..new_custom_schema(SchemaType::Object) }.with_fields(fields))
}

fn parse_list(parts: &[Json]) -> Option<Schema> {
    let list_type = match parts {
        [_] => ListType::Atomic,
        [_, rule] if rule == "distinct" => ListType::Set,
        [_, rule] => ListType::Map(vec![rule.as_str()?.strip_prefix("distinct ")?.to_owned()]),
        _ => return None,
    };
    Some(Schema { items: Some(Box::new(parse_schema(&parts[0])?)), list_type, ..new_custom_schema(SchemaType::List) })
}

fn parse_scalar(token: &str) -> Option<Schema> {
    let with_keywords = |schema_type, keywords| Some(Schema { keywords, ..new_custom_schema(schema_type) });
    let new_bound = |measure, limit, is_upper| Keyword::Bound(Bound { measure, limit, is_upper, is_exclusive: false });
    if let Some(pattern) = token.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
        return with_keywords(SchemaType::String, vec![Keyword::Pattern(Pattern::intern(pattern))]);
    }
    if token.contains('|') {
        let enum_values = token.split('|').map(|enum_value| Constant::Str(enum_value.trim().into()));
        return Some(Schema { enum_values: enum_values.collect(), ..new_custom_schema(SchemaType::String) });
    }
    if let Some((min, max)) = token.split_once("..") {
        let limits = [(min, false), (max, true)].into_iter().filter(|(limit, _)| !limit.is_empty());
        let bounds = limits.map(|(limit, is_upper)| Some(new_bound(Measure::Value, limit.parse().ok()?, is_upper)));
        return with_keywords(SchemaType::Integer, bounds.collect::<Option<_>>()?);
    }
    match token {
        "any" => {
            Some(Schema { preserve_unknown_fields: true, is_nullable: true, ..new_custom_schema(SchemaType::Any) })
        }
        "int-or-string" => Some(new_custom_schema(SchemaType::IntOrString)),
        "nonempty" => with_keywords(SchemaType::String, vec![new_bound(Measure::Characters, 1.0, false)]),
        _ => {
            builtin::parse_schema_type(token).map(new_custom_schema).or_else(|| builtin::build_reference_schema(token))
        }
    }
}

fn new_custom_schema(schema_type: SchemaType) -> Schema {
    Schema { is_custom: true, ..Schema::from_type(schema_type) }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn bundled_fallback_schemas_are_valid() {
        for fallback in FALLBACK_SCHEMAS.iter() {
            assert!(fallback.decode().is_some(), "{}", fallback.kind);
        }
    }

    #[test]
    fn invalid_notation_is_rejected() {
        for invalid_notation in
            [json!("strng"), json!("core.v1.Nothing"), json!("1..x"), json!(["string", "unique"]), json!(1)]
        {
            assert!(parse_schema(&json!({"spec": invalid_notation})).is_none(), "{invalid_notation}");
        }
    }
}
