//! CEL values, and access to list items and map entries.

use std::net::IpAddr;

use bumpalo::collections::Vec as ArenaVec;
use chrono::{DateTime, FixedOffset, TimeDelta};

use super::library::Cidr;
use super::{Activation, EvalError, EvalResult};
use crate::api::KubernetesVersion;
use crate::api::expression::Literal;
use crate::api::pattern::Pattern;
use crate::api::quantity::Quantity;
use crate::api::schema::{Format, Schema, SchemaType, decode_base64, formats};
use crate::api::url::Url;
use crate::yaml::{self, Node};

#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    Str(&'a str),
    Bytes(&'a [u8]),
    Duration(TimeDelta),
    Timestamp(DateTime<FixedOffset>),
    List(&'a [Value<'a>]),
    Map(&'a [(Value<'a>, Value<'a>)]),
    /// A list or map node of a document, read in place without conversion.
    Data(&'a Node<'a>, &'a Schema),
    Optional(Option<&'a Value<'a>>),
    Type(&'a str),
    Pattern(&'a Pattern),
    Quantity(&'a Quantity),
    Ip(IpAddr),
    Cidr(Cidr),
    Url(&'a Url<'a>),
    /// A valid semantic version.
    Semver(&'a str),
    Format(&'a str),
    /// A policy's `variables`.
    Variables,
}

impl<'a> Value<'a> {
    /// Wraps `node`. `schema` determines the CEL type of strings and numbers, and the equality semantics of lists.
    pub fn from_node(node: &'a Node<'a>, schema: Option<&'a Schema>) -> Self {
        Self::Data(node, schema.unwrap_or(Schema::any()))
    }

    pub(super) fn from_literal(literal: &'a Literal) -> Self {
        match literal {
            Literal::Null => Self::Null,
            Literal::Bool(flag) => Self::Bool(*flag),
            Literal::Int(number) => Self::Int(*number),
            Literal::Uint(number) => Self::Uint(*number),
            Literal::Double(number) => Self::Double(*number),
            Literal::Str(text) => Self::Str(text),
            Literal::Bytes(bytes) => Self::Bytes(bytes),
            Literal::Pattern(pattern) => Self::Pattern(pattern),
        }
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self, Self::List(_)) || matches!(self, Self::Data(node, _) if node.is_list())
    }

    pub(super) fn is_map(&self) -> bool {
        matches!(self, Self::Map(_)) || matches!(self, Self::Data(node, _) if node.is_map())
    }

    pub(super) fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::Str(_) | Self::Pattern(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::Duration(_) => "google.protobuf.Duration",
            Self::Timestamp(_) => "google.protobuf.Timestamp",
            _ if self.is_list() => "list",
            Self::List(_) | Self::Map(_) | Self::Data(..) | Self::Variables => "map",
            Self::Optional(_) => "optional_type",
            Self::Type(_) => "type",
            Self::Quantity(_) => "kubernetes.Quantity",
            Self::Ip(_) => "net.IP",
            Self::Cidr(_) => "net.CIDR",
            Self::Url(_) => "kubernetes.URL",
            Self::Semver(_) => "kubernetes.Semver",
            Self::Format(_) => "kubernetes.NamedFormat",
        }
    }
}

impl<'a> Activation<'a> {
    /// Converts a scalar document node to its CEL value. Returns any other `value` unchanged.
    #[inline]
    pub(super) fn resolve_value(&self, value: Value<'a>) -> EvalResult<'a> {
        let Value::Data(node, schema) = value else { return Ok(value) };
        Ok(match node.value {
            yaml::Value::Null => Value::Null,
            yaml::Value::Bool(flag) => Value::Bool(flag),
            yaml::Value::Int(_) | yaml::Value::Float(_) if schema.schema_type == SchemaType::Quantity => {
                self.alloc_string(&node.to_string())
            }
            yaml::Value::Int(number) if schema.schema_type == SchemaType::Number => Value::Double(number as f64),
            yaml::Value::Int(number) => Value::Int(number),
            yaml::Value::Float(number) => Value::Double(number),
            yaml::Value::Str(text) => match schema.format {
                None => Value::Str(text),
                Some(format) => self.parse_formatted_string(text, format).ok_or_else(EvalError::unknown_value)?,
            },
            yaml::Value::List(_) | yaml::Value::Map { .. } => value,
            yaml::Value::Unknown(_) => return Err(EvalError::unknown_value()),
        })
    }

    fn parse_formatted_string(&self, text: &'a str, format: &Format) -> Option<Value<'a>> {
        Some(match format.name {
            "byte" => Value::Bytes(self.arena.alloc_slice_copy(&decode_base64(text)?)),
            "duration" => Value::Duration(formats::parse_duration(text)?),
            "date" => Value::Timestamp(formats::parse_date(text)?),
            "datetime" => Value::Timestamp(formats::parse_date_time(text)?),
            _ => Value::Str(text),
        })
    }

    pub(super) fn alloc_string(&self, text: &str) -> Value<'a> {
        Value::Str(self.arena.alloc_str(text))
    }

    pub(super) fn alloc_optional(&self, value: Option<Value<'a>>) -> Value<'a> {
        Value::Optional(value.map(|value| &*self.arena.alloc(value)))
    }

    pub(super) fn alloc_list(&self, items: &[Value<'a>]) -> Value<'a> {
        Value::List(self.arena.alloc_slice_copy(items))
    }

    /// Returns the items of `list`. An unknown item may expand to any number of items, so it makes the list unknown.
    pub(super) fn get_items(&mut self, list: Value<'a>) -> Result<&'a [Value<'a>], EvalError> {
        let items = match list {
            Value::List(items) => items,
            Value::Data(node, schema) if node.is_list() => {
                let items = node.items().iter().map(|item| self.resolve_value(Value::from_node(item, schema.items())));
                self.arena.alloc_slice_try_fill_iter(items)?
            }
            _ => return Err(EvalError::wrong_type("list", list)),
        };
        self.consume_steps(items.len())?;
        Ok(items)
    }

    /// Returns the entries of `map`, with unresolved values.
    pub(super) fn get_entries(&mut self, map: Value<'a>) -> Result<&'a [(Value<'a>, Value<'a>)], EvalError> {
        let entries = match map {
            Value::Map(entries) => entries,
            Value::Data(node, _) if node.is_open() => return Err(EvalError::unknown_value()),
            Value::Data(node, schema) if node.is_map() => {
                let present =
                    node.entries().filter_map(|entry| Some((Value::Str(entry.key), get_entry_value(entry, schema)?)));
                ArenaVec::from_iter_in(present, self.arena).into_bump_slice()
            }
            _ => return Err(EvalError::wrong_type("list or map", map)),
        };
        self.consume_steps(entries.len())?;
        Ok(entries)
    }

    /// Returns the unresolved value of `key` in `map`.
    #[inline]
    pub(super) fn lookup_key(&mut self, map: Value<'a>, key: Value<'a>) -> Result<Option<Value<'a>>, EvalError> {
        match (map, key) {
            (Value::Data(node, schema), Value::Str(key)) if node.is_map() => {
                self.consume_steps(node.children().len() / 16)?;
                match node.find_entry(key) {
                    Some(entry) => Ok(get_entry_value(entry, schema)),
                    None if node.is_open() => Err(EvalError::unknown_value()),
                    None => Ok(None),
                }
            }
            _ if map.is_map() => {
                for &(entry_key, value) in self.get_entries(map)? {
                    if self.values_equal(entry_key, key)? {
                        return Ok(Some(value));
                    }
                }
                Ok(None)
            }
            _ => Err(EvalError::wrong_type("map", map)),
        }
    }
}

/// Returns the value of `entry`. A `null` struct field counts as absent; a `null` map entry does not.
#[inline]
fn get_entry_value<'a>(entry: &'a Node<'a>, map_schema: &'a Schema) -> Option<Value<'a>> {
    (!entry.is_null() || map_schema.items().is_some())
        .then(|| Value::from_node(entry, map_schema.get_child(entry.key, KubernetesVersion::NEWEST)))
}
