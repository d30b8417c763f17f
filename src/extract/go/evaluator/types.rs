//! Resolves Go types on demand, so that only the packages whose types matter are loaded.

use super::Evaluator;
use super::value::{Data, Value};
use crate::api::KubernetesVersion;
use crate::api::schema::builtin::{self, Kind};
use crate::api::schema::{Schema, SchemaType};
use crate::extract::go::module::{self, Item, SourceFile};
use crate::extract::go::syntax::{DeclarationKind, Expression, ExpressionKind, Field, Operator};
use crate::path;

/// Bounds chains of aliases and embedded structs, which invalid code can make cyclic.
const MAX_TYPE_DEPTH: usize = 16;
const MAX_EMBEDDING_DEPTH: usize = 3;

pub const META_PACKAGE: &str = "k8s.io/apimachinery/pkg/apis/meta/v1";
pub const OBJECT_META: &str = "ObjectMeta";
const TYPE_META: &str = "TypeMeta";

/// The structs of `k8s.io/api` whose fields are promoted, and inlined in JSON.
pub const INLINED_STRUCTS: [&str; 8] = [
    TYPE_META,
    "EphemeralContainerCommon",
    "Handler",
    "LocalObjectReference",
    "PersistentVolumeSource",
    "ProbeHandler",
    "IngressRuleValue",
    "VolumeSource",
];

/// Pointers are not represented: `*T` is `T`.
#[derive(Clone, Copy)]
pub enum Type<'a> {
    Unknown,
    /// A type of `k8s.io/api` or of apimachinery's `meta/v1`. The name is empty if the type is that of a field.
    Builtin(&'a str, &'static Schema),
    Kind(&'static Kind),
    /// A type of another module, by import path and name. The path is empty if no import matches the qualifier.
    External(&'a str, &'a str),
    /// A type that the module declares.
    Declared(Item<'a>),
    List(&'a Type<'a>),
    /// Any type expression before resolution. After it, a map, struct or interface type.
    Written(&'a SourceFile, &'a Expression),
    /// The unresolved type of a field.
    Field(&'a Type<'a>, &'a str),
    /// The unresolved type of an element of a list or a map.
    Element(&'a Type<'a>),
}

impl Type<'_> {
    pub fn as_schema(self) -> Option<&'static Schema> {
        match self {
            Self::Builtin(_, schema) => Some(schema),
            Self::Kind(kind) => Some(kind.schema()),
            _ => None,
        }
    }
}

impl<'a> Evaluator<'a> {
    /// Returns the resolved type of `value`.
    pub fn get_type(&self, value: Value<'a>) -> Type<'a> {
        self.resolve_type(match self.load(value).data {
            Data::Record(record) => record.record_type,
            Data::Unknown(symbol) => symbol.symbol_type,
            _ => Type::Unknown,
        })
    }

    pub fn resolve_type(&self, unresolved: Type<'a>) -> Type<'a> {
        self.resolve_type_at_depth(unresolved, 0)
    }

    fn resolve_type_at_depth(&self, unresolved: Type<'a>, depth: usize) -> Type<'a> {
        let resolve =
            |inner: Option<Type<'a>>| inner.map_or(Type::Unknown, |it| self.resolve_type_at_depth(it, depth + 1));
        match unresolved {
            _ if depth > MAX_TYPE_DEPTH => Type::Unknown,
            Type::Field(parent, name) => resolve(self.find_field_type(resolve(Some(*parent)), name)),
            Type::Element(parent) => resolve(self.find_element_type(resolve(Some(*parent)))),
            Type::Written(source, expression) => match &expression.kind {
                ExpressionKind::Unary(Operator::Star, inner) | ExpressionKind::Index(inner, _) => {
                    resolve(Some(Type::Written(source, inner)))
                }
                ExpressionKind::ListType(element) => Type::List(self.arena.alloc(Type::Written(source, element))),
                ExpressionKind::Name => resolve(
                    self.get_package(source).find_item("", source.get_text(expression.span)).map(Type::Declared),
                ),
                ExpressionKind::Selector(qualifier, name) => {
                    let import_path = source.find_import_path(source.get_text(qualifier.span)).unwrap_or_default();
                    resolve(Some(self.resolve_imported_type(source, import_path, source.get_text(*name))))
                }
                _ => unresolved,
            },
            Type::Declared(item) => match &item.declaration.kind {
                DeclarationKind::Type(target) if is_alias(item, target) => {
                    resolve(Some(Type::Written(item.source, target)))
                }
                DeclarationKind::Type(_) => unresolved,
                _ => Type::Unknown,
            },
            _ => unresolved,
        }
    }

    fn resolve_imported_type(&self, source: &'a SourceFile, import_path: &'a str, name: &'a str) -> Type<'a> {
        let find_declared = || self.find_imported_package(source, import_path)?.find_item("", name).map(Type::Declared);
        find_builtin_type(import_path, name).or_else(find_declared).unwrap_or(Type::External(import_path, name))
    }

    /// Returns the type that the resolved `named_type` is declared as, or `named_type` itself.
    pub fn get_underlying_type(&self, named_type: Type<'a>) -> Type<'a> {
        match named_type {
            Type::Declared(item) if let DeclarationKind::Type(target) = &item.declaration.kind => {
                self.resolve_type(Type::Written(item.source, target))
            }
            _ => named_type,
        }
    }

    /// Returns the fields of the resolved `struct_type`, if the module declares them.
    pub fn find_struct_fields(&self, struct_type: Type<'a>) -> Option<(&'a SourceFile, &'a [Field])> {
        match self.get_underlying_type(struct_type) {
            Type::Written(source, Expression { kind: ExpressionKind::StructType(fields), .. }) => {
                Some((source, fields))
            }
            _ => None,
        }
    }

    pub fn find_element_type(&self, collection: Type<'a>) -> Option<Type<'a>> {
        match self.get_underlying_type(collection) {
            Type::List(element) => Some(*element),
            Type::Written(source, Expression { kind: ExpressionKind::MapType(value), .. }) => {
                Some(Type::Written(source, value))
            }
            Type::Builtin(_, schema) => Some(Type::Builtin("", schema.items()?)),
            _ => None,
        }
    }

    /// Returns the unresolved type of the field `name` of the resolved `parent`, which may be promoted.
    fn find_field_type(&self, parent: Type<'a>, name: &'a str) -> Option<Type<'a>> {
        let mut parent = parent;
        for _ in 0..MAX_EMBEDDING_DEPTH {
            match self.find_embedding_field(parent, name) {
                Some(embedded) => parent = self.resolve_type(self.find_direct_field_type(parent, embedded)?),
                None => break,
            }
        }
        self.find_direct_field_type(parent, name)
    }

    pub fn find_direct_field_type(&self, parent: Type<'a>, name: &str) -> Option<Type<'a>> {
        match (parent, parent.as_schema()) {
            (_, Some(schema)) if INLINED_STRUCTS.contains(&name) => Some(Type::Builtin("", schema)),
            (_, Some(schema)) => Some(Type::Builtin("", find_builtin_field(schema, name)?.1)),
            (Type::External(..), _) if name == OBJECT_META => find_builtin_type(META_PACKAGE, OBJECT_META),
            (Type::External(import_path, list), _) if name == "Items" => {
                let kind = list.strip_suffix("List")?;
                let item = find_builtin_type(import_path, kind).unwrap_or(Type::External(import_path, kind));
                Some(Type::List(self.arena.alloc(item)))
            }
            _ => self.find_declared_field(parent, name).map(|(source, field)| Type::Written(source, &field.field_type)),
        }
    }

    pub fn find_declared_field(&self, parent: Type<'a>, name: &str) -> Option<(&'a SourceFile, &'a Field)> {
        let (source, fields) = self.find_struct_fields(parent)?;
        let has_name = |(field_name, field): &(Option<_>, &Field)| {
            field_name.or_else(|| field.field_type.find_name()).is_some_and(|span| source.get_text(span) == name)
        };
        Field::flatten(fields).find(has_name).map(|(_, field)| (source, field))
    }

    /// Returns the embedded struct of the resolved `parent` that the field `name` is promoted from.
    pub fn find_embedding_field(&self, parent: Type<'a>, name: &str) -> Option<&'a str> {
        if let Some((source, fields)) = self.find_struct_fields(parent) {
            let embedded = fields.iter().filter(|field| field.names.is_empty()).map(|field| &field.field_type);
            let has_field = |embedded: &&'a Expression| {
                let embedded = self.resolve_type(Type::Written(source, embedded));
                self.find_direct_field_type(embedded, name).is_some()
                    || (is_metadata_field(name) && self.has_metadata(embedded))
            };
            let mut candidates = embedded.take_while(|_| self.find_declared_field(parent, name).is_none());
            return candidates.find(has_field)?.find_name().map(|span| source.get_text(span));
        }
        (is_metadata_field(name) && self.has_metadata(parent)).then_some(OBJECT_META)
    }

    /// Returns whether the resolved `struct_type` embeds `ObjectMeta`. A type of another module's API is assumed to.
    pub fn has_metadata(&self, struct_type: Type<'a>) -> bool {
        match struct_type {
            Type::External(import_path, name) => {
                (import_path.is_empty() || module::is_version(path::file_name(import_path)))
                    && import_path != META_PACKAGE
                    && !is_interface_name(name)
            }
            _ => self.find_direct_field_type(struct_type, OBJECT_META).is_some(),
        }
    }

    /// Returns whether a value of the resolved `value_type` may have another dynamic type.
    pub fn is_interface(&self, value_type: Type<'a>) -> bool {
        match self.get_underlying_type(value_type) {
            Type::Unknown | Type::Written(_, Expression { kind: ExpressionKind::OpaqueType, .. }) => true,
            Type::External(_, name) => is_interface_name(name),
            _ => false,
        }
    }

    /// Returns the method `name` of the resolved `receiver` or of a struct that it embeds.
    pub fn find_method(&self, receiver: Type<'a>, name: &str) -> Option<Item<'a>> {
        let find_own = |candidate| match candidate {
            Type::Declared(item) => self.get_package(item.source).find_item(item.name(), name),
            _ => None,
        };
        find_own(receiver).or_else(|| {
            let (source, fields) = self.find_struct_fields(receiver)?;
            let mut embedded = fields.iter().filter(|field| field.names.is_empty());
            embedded.find_map(|field| find_own(self.resolve_type(Type::Written(source, &field.field_type))))
        })
    }
}

fn is_alias(item: Item, target: &Expression) -> bool {
    item.source.text[item.declaration.name.end()..target.span.start()].trim_ascii_end().ends_with('=')
}

/// The interfaces and untyped containers through which Kubernetes libraries pass objects of any kind.
fn is_interface_name(name: &str) -> bool {
    matches!(name, "Object" | "Unstructured" | "PartialObjectMetadata" | "Interface")
}

pub fn is_metadata_field(name: &str) -> bool {
    const FIELDS: [&str; 8] =
        ["Name", "Namespace", "Labels", "Annotations", "OwnerReferences", "UID", "GenerateName", "Finalizers"];
    FIELDS.contains(&name)
}

pub fn is_builtin_package(import_path: &str) -> bool {
    import_path.starts_with("k8s.io/api/") || import_path == META_PACKAGE
}

pub fn find_builtin_type<'a>(import_path: &str, name: &'a str) -> Option<Type<'a>> {
    let (directory, version) = import_path.rsplit_once('/').filter(|_| is_builtin_package(import_path))?;
    let definition = [path::file_name(directory), version, name].join(".");
    let kind = builtin::find_by_name(name).iter().find(|kind| kind.definition == definition);
    kind.map(Type::Kind).or_else(|| Some(Type::Builtin(name, builtin::find_definition_schema(&definition)?)))
}

/// Returns the JSON name and the schema of the Go field `name`.
pub fn find_builtin_field(schema: &'static Schema, name: &str) -> Option<(&'static str, &'static Schema)> {
    let find = |expected: &str| schema.field_names().find(|field| field.eq_ignore_ascii_case(expected));
    let json_name = match name {
        _ if schema.schema_type != SchemaType::Object => None,
        OBJECT_META => find("metadata"),
        "DeprecatedServiceAccount" => find("serviceAccount"),
        _ => find(name),
    }?;
    Some((json_name, schema.get_field(json_name, KubernetesVersion::NEWEST)?))
}
