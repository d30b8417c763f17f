//! The built-in Kubernetes kinds, loaded from two files that `cargo xtask schemas` generates.
//!
//! `kinds.txt` has one line per kind and API version. `definitions.txt` has one paragraph per Go type, with one line
//! per field: its name, its type, and optionally `required`, a Kubernetes version range and `= enum|values`.
//! Both files are sorted. A definition is decoded on first use.

mod error_types;
mod feature_gate;
mod gates;
mod removed;

use std::ops::RangeInclusive;
use std::sync::{LazyLock, OnceLock};

use memchr::memmem;
use rustc_hash::FxHashMap;

pub use error_types::{get_enum_error_type, get_missing_field_error_type};
pub use gates::FeatureGate;
pub use removed::{Removal, find_removal};

use super::{Constant, Field, Schema, SchemaType};
use crate::api::{KubernetesVersion, Scope, split_api_version};

use crate::yaml::Value;

/// A kind at one API version.
#[derive(Debug)]
pub struct Kind {
    pub name: &'static str,
    pub api_version: &'static str,
    pub group: &'static str,
    pub plural: &'static str,
    pub scope: Scope,
    /// The Kubernetes versions that can serve the kind. An alpha or beta API version may have to be enabled.
    pub kubernetes_versions: RangeInclusive<KubernetesVersion>,
    /// The name of the Go type, such as `apps.v1.Deployment`.
    pub definition: &'static str,
    schema: OnceLock<&'static Schema>,
}

#[derive(Debug)]
pub(super) struct Definition {
    name: &'static str,
    fields: &'static str,
    /// Boxed, because most definitions are never decoded.
    schema: OnceLock<Box<Schema>>,
}

static KINDS: LazyLock<FxHashMap<&str, Vec<Kind>>> = LazyLock::new(|| {
    let mut kinds: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for kind in include_str!("kinds.txt").lines().filter_map(Kind::parse) {
        kinds.entry(kind.name).or_default().push(kind);
    }
    kinds
});

static DEFINITIONS: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    const TEXT: &str = include_str!("definitions.txt");
    let mut start = 0;
    let paragraphs = memmem::find_iter(TEXT.as_bytes(), "\n\n").chain([TEXT.len()]).map(|end| {
        let paragraph = &TEXT[std::mem::replace(&mut start, end + 2)..end];
        let (name, fields) = paragraph.split_once('\n').unwrap_or((paragraph, ""));
        Definition { name, fields, schema: OnceLock::new() }
    });
    paragraphs.collect()
});

pub fn iter_kinds() -> impl Iterator<Item = &'static Kind> {
    KINDS.values().flatten()
}

/// Returns the kinds named `kind`, in every group, API version and Kubernetes version.
pub fn find_by_name(kind: &str) -> &'static [Kind] {
    KINDS.get(kind).map_or(&[], Vec::as_slice)
}

/// Returns `kind` in `group`, at any API version.
pub fn find_in_group(group: &str, kind: &str) -> Option<&'static Kind> {
    find_by_name(kind).iter().find(|candidate| candidate.group == group)
}

pub fn find_served(api_version: &str, kind: &str, version: KubernetesVersion) -> Option<&'static Kind> {
    find_by_name(kind)
        .iter()
        .find(|candidate| candidate.api_version == api_version && version.is_in(&candidate.kubernetes_versions))
}

pub fn has_group(group: &str) -> bool {
    iter_kinds().any(|candidate| candidate.group == group)
}

/// Builds the schema of the fields common to all objects.
pub fn build_common_object_schema() -> Schema {
    Schema {
        preserve_unknown_fields: true,
        ..parse_struct("apiVersion string\nkind string\nmetadata meta.v1.ObjectMeta")
    }
}

impl Kind {
    fn parse(line: &'static str) -> Option<Self> {
        let mut tokens = line.split_ascii_whitespace();
        let (name, api_version, plural) = (tokens.next()?, tokens.next()?, tokens.next()?);
        let scope = if tokens.next()? == "cluster" { Scope::Cluster } else { Scope::Namespaced };
        let (definition, kubernetes_versions) = (tokens.next()?, parse_version_range(tokens.next()));
        let group = split_api_version(api_version).0;
        Some(Self { name, api_version, group, plural, scope, kubernetes_versions, definition, schema: OnceLock::new() })
    }

    pub fn schema(&self) -> &'static Schema {
        self.schema.get_or_init(|| get_definition_schema(self.definition))
    }

    /// Returns whether the API version is neither alpha nor beta.
    pub fn is_stable(&self) -> bool {
        !split_api_version(self.api_version).1.contains('a')
    }
}

impl Definition {
    fn find(name: &str) -> Option<&'static Self> {
        DEFINITIONS.binary_search_by_key(&name, |candidate| candidate.name).ok().map(|index| &DEFINITIONS[index])
    }

    pub(super) fn schema(&self) -> &Schema {
        self.schema.get_or_init(|| Box::new(parse_struct(self.fields)))
    }
}

/// Returns the schema of the Go type `name`, such as `core.v1.Toleration`.
pub fn find_definition_schema(name: &str) -> Option<&'static Schema> {
    Definition::find(name).map(Definition::schema)
}

fn get_definition_schema(name: &str) -> &'static Schema {
    find_definition_schema(name).unwrap_or(Schema::any())
}

fn parse_struct(lines: &'static str) -> Schema {
    let mut required = Vec::new();
    let fields = lines.lines().filter_map(|line| {
        let (line, enum_values) = line.split_once('=').unwrap_or((line, ""));
        let mut tokens = line.split_ascii_whitespace().peekable();
        let (name, type_name) = (tokens.next()?, tokens.next()?);
        let (is_required, versions) = (tokens.next_if_eq(&"required").is_some(), parse_version_range(tokens.next()));
        required.extend(is_required.then(|| (name.into(), versions.clone())));
        Some(Field { name: name.into(), versions, schema: parse_field_schema(type_name, enum_values.trim_start()) })
    });
    let fields = fields.collect();
    Schema { required, ..Schema::from_type(SchemaType::Object) }.with_fields(fields)
}

fn parse_field_schema(type_name: &str, enum_values: &'static str) -> Schema {
    for (prefix, collection) in [("[]", SchemaType::List), ("{}", SchemaType::Object), ("?", SchemaType::Lenient)] {
        if let Some(inner) = type_name.strip_prefix(prefix) {
            return Schema {
                items: Some(Box::new(parse_field_schema(inner, enum_values))),
                ..Schema::from_type(collection)
            };
        }
    }
    let Some(schema_type) = parse_schema_type(type_name) else {
        return build_reference_schema(type_name).unwrap_or(Schema::from_type(SchemaType::Object));
    };
    let enum_values = enum_values.split_terminator('|').map(|enum_value| Constant::Static(Value::Str(enum_value)));
    Schema { enum_values: enum_values.collect(), ..Schema::from_type(schema_type) }
}

pub(super) fn parse_schema_type(name: &str) -> Option<SchemaType> {
    Some(match name {
        "any" => SchemaType::Any,
        "boolean" => SchemaType::Boolean,
        "bytes" => SchemaType::Bytes,
        "int32" => SchemaType::Int32,
        "int32-or-string" => SchemaType::Int32OrString,
        "integer" => SchemaType::Integer,
        "micro-time" => SchemaType::MicroTime,
        "number" => SchemaType::Number,
        "quantity" => SchemaType::Quantity,
        "string" => SchemaType::String,
        "time" => SchemaType::Time,
        _ => return None,
    })
}

/// Returns a schema that references the definition `name`, such as `core.v1.Toleration`.
pub(super) fn build_reference_schema(name: &str) -> Option<Schema> {
    Some(Schema { definition: Some(Definition::find(name)?), ..Schema::from_type(SchemaType::Object) })
}

fn parse_version_range(range: Option<&str>) -> RangeInclusive<KubernetesVersion> {
    let (first, last) = range.and_then(|range| range.split_once("..")).unwrap_or_default();
    first.parse().map_or(KubernetesVersion::OLDEST, KubernetesVersion)
        ..=last.parse().map_or(KubernetesVersion::NEWEST, KubernetesVersion)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_definition_references_resolve() {
        assert!(iter_kinds().all(|kind| Definition::find(kind.definition).is_some()));
        for definition in DEFINITIONS.iter() {
            for field in &definition.schema().fields {
                let innermost = std::iter::successors(Some(&field.schema), |schema| schema.items.as_deref()).last();
                let is_dangling = innermost
                    .is_some_and(|schema| schema.schema_type == SchemaType::Object && schema.definition.is_none());
                assert!(!is_dangling, "{}.{}", definition.name, field.name);
            }
        }
    }

    #[test]
    fn field_lookup_respects_version_range() {
        let has_field = |version| {
            get_definition_schema("core.v1.PodSpec").get_field("hostnameOverride", KubernetesVersion(version)).is_some()
        };
        assert_eq!([33, 34, 37].map(has_field), [false, true, true]);
    }
}
