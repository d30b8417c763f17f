//! Structural schemas of built-in kinds and custom resources. This is data only: `validation::schema` applies it.

pub mod builtin;
mod cel_rules;
mod constant;
mod custom;
mod fallback;
pub mod formats;
mod immutability;
mod keywords;
mod schema_type;
mod sizes;

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

pub use cel_rules::{CelRule, parse_field_path};
pub use constant::Constant;
pub use fallback::FallbackSchema;
pub use formats::Format;
pub use immutability::{DescribedField, Immutability};
pub use keywords::{Bound, Keyword, Measure};
pub use schema_type::{SchemaType, decode_base64, parse_time};

use super::KubernetesVersion;

#[derive(Debug, Default)]
pub struct Schema {
    pub schema_type: SchemaType,
    /// Sorted by [`compute_sort_key`]. A name occurs more than once if the field differs between Kubernetes versions.
    pub(super) fields: Vec<Field>,
    /// The sort key of each field, stored separately from `fields` for cache locality during search.
    sort_keys: Vec<u32>,
    pub(super) required: Vec<(Cow<'static, str>, RangeInclusive<KubernetesVersion>)>,
    /// The schema of list items or map values.
    items: Option<Box<Schema>>,
    /// The allowed values. Empty if unrestricted.
    pub(super) enum_values: Vec<Constant>,
    preserve_unknown_fields: bool,
    /// The built-in definition that this schema references.
    definition: Option<&'static builtin::Definition>,

    /// The schema comes from a CRD rather than a Go type. The fields below apply only if this is true.
    pub(super) is_custom: bool,
    /// The schema describes a complete object, which always has `apiVersion`, `kind` and `metadata`.
    pub(super) is_resource: bool,
    pub(super) is_nullable: bool,
    /// `status` is a subresource, so a manifest cannot set it.
    pub(super) has_status_subresource: bool,
    /// A placeholder hides some of the schema's fields, its format, or a size limit.
    is_partially_known: bool,
    /// The schema is a fallback schema, so the operator in the cluster may support additional fields.
    pub(super) may_be_outdated: bool,
    pub(super) default: Option<Constant>,
    /// The indexes of the fields that have a default.
    pub(super) default_field_indexes: Vec<usize>,
    pub format: Option<&'static Format>,
    pub(super) list_type: ListType,
    pub(super) keywords: Vec<Keyword>,
    pub(super) cel_rules: Vec<CelRule>,
    described_immutability: Option<Immutability>,
}

#[derive(Debug)]
pub(super) struct Field {
    pub(super) name: Cow<'static, str>,
    pub(super) versions: RangeInclusive<KubernetesVersion>,
    pub(super) schema: Schema,
}

#[derive(Debug, Default)]
pub(super) enum ListType {
    #[default]
    Atomic,
    Set,
    /// Items are identified by these key fields.
    Map(Vec<String>),
}

impl Schema {
    fn from_type(schema_type: SchemaType) -> Self {
        Self { schema_type, ..Self::default() }
    }

    /// Builds a struct schema with the fields `names`, each of which accepts any value.
    pub fn from_field_names<'n>(names: impl IntoIterator<Item = &'n str>) -> Self {
        let versions = KubernetesVersion::OLDEST..=KubernetesVersion::NEWEST;
        let new_field =
            |name: &str| Field { name: name.to_owned().into(), versions: versions.clone(), schema: Self::default() };
        Self::from_type(SchemaType::Object).with_fields(names.into_iter().map(new_field).collect())
    }

    pub fn any() -> &'static Self {
        static ANY: LazyLock<Schema> = LazyLock::new(Schema::default);
        &ANY
    }

    fn with_fields(self, mut fields: Vec<Field>) -> Self {
        fields.sort_by(|left, right| {
            (compute_sort_key(&left.name), &left.name).cmp(&(compute_sort_key(&right.name), &right.name))
        });
        let sort_keys = fields.iter().map(|field| compute_sort_key(&field.name)).collect();
        let default_field_indexes = (0..fields.len()).filter(|&index| fields[index].schema.default.is_some()).collect();
        Self { fields, sort_keys, default_field_indexes, ..self }
    }

    /// Returns the schema of the declared field `name` in Kubernetes `version`.
    #[inline]
    pub fn get_field(&self, name: &str, version: KubernetesVersion) -> Option<&Schema> {
        let sort_key = compute_sort_key(name);
        let start = self.sort_keys.partition_point(|&field_key| field_key < sort_key);
        let same_key_fields = self.sort_keys[start..]
            .iter()
            .zip(&self.fields[start..])
            .take_while(|(field_key, _)| **field_key == sort_key);
        let mut candidates = same_key_fields.map(|(_, field)| field).filter(|field| field.name == name);
        candidates.find(|field| version.is_in(&field.versions)).map(|field| field.schema.resolve_reference())
    }

    /// Returns the schema of list items or map values, or `None` for a struct.
    #[inline]
    pub fn items(&self) -> Option<&Schema> {
        self.items.as_deref().map(Schema::resolve_reference)
    }

    /// Returns the schema of the struct field or map value at `key`.
    #[inline]
    pub fn get_child(&self, key: &str, version: KubernetesVersion) -> Option<&Schema> {
        self.get_field(key, version).or_else(|| self.items())
    }

    /// Returns the CEL-visible schema of `key`. A resource's metadata exposes only `name` and `generateName`.
    pub fn get_cel_field(&self, key: &str) -> Option<&Schema> {
        static NAMES: LazyLock<Schema> = LazyLock::new(|| Schema::from_field_names(["generateName", "name"]));
        let field = self.get_child(key, KubernetesVersion::NEWEST);
        let has_extra_fields =
            |metadata: &Schema| metadata.field_names().any(|name| !matches!(name, "name" | "generateName"));
        match key {
            "metadata" if self.is_resource && field.is_some_and(has_extra_fields) => Some(Self::any()),
            "metadata" if self.is_resource => {
                Some(field.filter(|metadata| metadata.fields.len() == 2).unwrap_or(&NAMES))
            }
            "apiVersion" | "kind" if self.is_resource => field.or(Some(Self::any())),
            _ => field.or(self.is_partially_known.then(Self::any)),
        }
    }

    /// Returns whether CEL exposes the value as a string rather than as bytes, a timestamp or a duration.
    pub fn is_cel_string(&self) -> bool {
        let is_converted = |format: &Format| matches!(format.name, "byte" | "date" | "datetime" | "duration");
        !self.is_partially_known && !self.format.is_some_and(is_converted)
    }

    pub fn field_names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| &*field.name)
    }

    /// Returns whether `key` is preserved when it is neither a declared field nor a map entry.
    pub fn allows_undeclared_key(&self, key: &str) -> bool {
        self.preserve_unknown_fields || (self.is_resource && matches!(key, "apiVersion" | "kind" | "metadata"))
    }

    pub fn is_struct(&self) -> bool {
        self.schema_type == SchemaType::Object && self.items.is_none()
    }

    /// Returns whether the schema is a set or a keyed list.
    pub fn is_unordered(&self) -> bool {
        !matches!(self.list_type, ListType::Atomic)
    }

    pub fn is_keyed(&self) -> bool {
        matches!(self.list_type, ListType::Map(_))
    }

    pub(super) fn iter_fields_for_version(&self, version: KubernetesVersion) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(move |field| version.is_in(&field.versions))
    }

    #[inline]
    pub(super) fn resolve_reference(&self) -> &Schema {
        self.definition.map_or(self, |definition| definition.schema())
    }
}

/// Packs the length and first three bytes of `name` into an integer, so that a search rarely compares strings.
#[inline]
fn compute_sort_key(name: &str) -> u32 {
    let byte_at = |index| name.as_bytes().get(index).copied().unwrap_or_default();
    u32::from_be_bytes([name.len() as u8, byte_at(0), byte_at(1), byte_at(2)])
}
