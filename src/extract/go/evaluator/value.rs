//! The values of the abstract interpreter. They are immutable, and allocated in its arena.

use std::fmt::Write;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Scope;
use super::types::Type;
use crate::extract::go::module::SourceFile;
use crate::extract::go::syntax::Function;
use crate::text::{Span, placeholder};

/// The name of the symbol for an index that a loop yields. Its operand is the index into the evaluated list.
pub const LOOP_INDEX: &str = "index";

/// Bounds the recursion over a value, which pointers can make cyclic.
pub const MAX_VALUE_DEPTH: usize = 32;

#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub source: &'a SourceFile,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub data: Data<'a>,
    /// The expression that created the value. Copying the value does not change it.
    pub origin: Origin<'a>,
    /// The value is the initial one of a package-level variable, which a flag or the linker may replace.
    pub is_default: bool,
}

#[derive(Clone, Copy)]
pub enum Data<'a> {
    /// The zero value of any type.
    Zero,
    Bool(bool),
    Int(i64),
    /// Has a placeholder for each unknown part.
    Text(&'a str),
    Record(&'a Record<'a>),
    /// An unknown item stands for any number of items, and a choice that includes zero for an optional one.
    List(&'a [Value<'a>]),
    /// A pointer, or a map, which is a pointer to a record.
    Pointer(Address<'a>),
    /// One of several values, depending on conditions that are unknown.
    Choice(&'a [Value<'a>]),
    Closure(&'a Closure<'a>),
    Unknown(&'a Symbol<'a>),
}

/// A struct or the content of a map.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    /// Shared by the records that result from assignments to one literal.
    pub id: usize,
    pub record_type: Type<'a>,
    pub entries: &'a [Entry<'a>],
    /// The unknown value that the entries were assigned to, and that has all other entries.
    pub rest: Option<Value<'a>>,
    /// A function that is not evaluated may have added entries.
    pub is_open: bool,
    pub is_map: bool,
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// A Go field name or a map key.
    pub key: &'a str,
    pub key_origin: Origin<'a>,
    pub value: Value<'a>,
    /// A condition that may depend on the record decides whether the entry is assigned.
    pub is_guarded: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Address<'a> {
    pub cell: usize,
    pub path: &'a [Segment<'a>],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Segment<'a> {
    Field(&'a str),
    Key(&'a str),
    /// An index into the evaluated list, in which an unknown item counts once. `None` if it is unknown.
    Index(Option<usize>),
}

pub struct Closure<'a> {
    pub function: &'a Function,
    pub source: &'a SourceFile,
    pub scope: Scope<'a>,
}

/// An unknown value, described by how it is computed. Two revisions agree on it if the descriptions are equal.
#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    pub name: &'a str,
    /// The struct that has the field `name`, or the arguments of the function `name`.
    pub operands: &'a [Value<'a>],
    pub is_field: bool,
    pub symbol_type: Type<'a>,
}

impl Origin<'_> {
    pub fn is_same(self, other: Origin) -> bool {
        self.span == other.span && self.source.is_same(other.source)
    }
}

impl<'a> Value<'a> {
    pub fn new(data: Data<'a>, origin: Origin<'a>) -> Self {
        Self { data, origin, is_default: false }
    }

    pub fn with_data(self, data: Data<'a>) -> Self {
        Self { data, ..self }
    }

    pub fn is_zero(self) -> bool {
        matches!(self.data, Data::Zero | Data::Bool(false) | Data::Int(0) | Data::Text("") | Data::List([]))
    }

    pub fn as_record(self) -> Option<&'a Record<'a>> {
        if let Data::Record(record) = self.data { Some(record) } else { None }
    }

    /// Returns the string, unless part of it is unknown.
    pub fn as_constant_text(self) -> Option<&'a str> {
        match self.data {
            Data::Text(text) if !placeholder::contains_placeholder(text) => Some(text),
            _ => None,
        }
    }

    /// Yields the values of a choice, or this value.
    pub fn iter_alternatives(self) -> impl Iterator<Item = Self> {
        let (alternatives, only) =
            if let Data::Choice(values) = self.data { (values, None) } else { (&[][..], Some(self)) };
        alternatives.iter().copied().chain(only)
    }

    /// Compares scalars by value and all else by address.
    pub fn is_identical(self, other: Self) -> bool {
        match (self.data, other.data) {
            (Data::Zero, Data::Zero) => true,
            (Data::Bool(left), Data::Bool(right)) => left == right,
            (Data::Int(left), Data::Int(right)) => left == right,
            (Data::Text(left), Data::Text(right)) => left == right,
            (Data::Pointer(left), Data::Pointer(right)) => left == right,
            (Data::Record(left), Data::Record(right)) => std::ptr::eq(left, right),
            (Data::Closure(left), Data::Closure(right)) => std::ptr::eq(left, right),
            (Data::Unknown(left), Data::Unknown(right)) => std::ptr::eq(left, right),
            (Data::List(left), Data::List(right)) | (Data::Choice(left), Data::Choice(right)) => {
                std::ptr::eq(left, right)
            }
            _ => false,
        }
    }
}

impl<'a> Record<'a> {
    pub fn find_entry(&self, key: &str) -> Option<&'a Entry<'a>> {
        self.entries.iter().find(|entry| entry.key == key)
    }
}

impl<'a> super::Evaluator<'a> {
    /// Appends `value` to `text` as `%v` would, with a placeholder if it is not a known scalar.
    pub fn push_text(&self, text: &mut String, value: Value<'a>) {
        match self.load(value).data {
            Data::Text(part) => text.push_str(part),
            Data::Int(number) => _ = write!(text, "{number}"),
            Data::Bool(flag) => _ = write!(text, "{flag}"),
            _ => {
                const MAX_READABLE_LENGTH: usize = 60;
                let mut description = String::new();
                self.describe_value(&mut description, value, 0);
                if description.len() > MAX_READABLE_LENGTH {
                    let hash = FxBuildHasher.hash_one(&description) as u16;
                    description.truncate(description.floor_char_boundary(MAX_READABLE_LENGTH));
                    _ = write!(description, "…{hash:04x}");
                }
                placeholder::push(text, &description);
            }
        }
    }

    fn describe_value(&self, text: &mut String, value: Value<'a>, depth: usize) {
        const MAX_LENGTH: usize = 2000;
        if text.len() > MAX_LENGTH || depth > MAX_VALUE_DEPTH {
            return;
        }
        let describe_all = |text: &mut String, values: &[Value<'a>], separator| {
            text.push('(');
            for (index, value) in values.iter().enumerate() {
                text.push_str(if index > 0 { separator } else { "" });
                self.describe_value(text, *value, depth + 1);
            }
            text.push(')');
        };
        match self.load(value).data {
            Data::Text(part) => _ = write!(text, "\"{}\"", placeholder::decode_placeholders(part)),
            Data::Int(_) | Data::Bool(_) => self.push_text(text, value),
            Data::Zero | Data::Pointer(_) | Data::Closure(_) => text.push_str("nil"),
            Data::List(items) => describe_all(text, items, ", "),
            Data::Choice(alternatives) => describe_all(text, alternatives, " or "),
            Data::Record(record) => {
                record.rest.into_iter().for_each(|rest| self.describe_value(text, rest, depth + 1));
                for entry in record.entries {
                    _ = write!(text, "{{{}: ", placeholder::decode_placeholders(entry.key));
                    self.describe_value(text, entry.value, depth + 1);
                    text.push('}');
                }
            }
            Data::Unknown(Symbol { name, operands: [parent], is_field: true, .. }) => {
                self.describe_value(text, *parent, depth + 1);
                _ = write!(text, ".{}", placeholder::decode_placeholders(name));
            }
            Data::Unknown(symbol) => {
                text.push_str(symbol.name);
                if !symbol.operands.is_empty() {
                    describe_all(text, symbol.operands, ", ");
                }
            }
        }
    }
}
