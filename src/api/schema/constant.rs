//! The values that a schema contains: enum values and defaults.

use crate::text::Span;
use crate::yaml::{Node, OwnedNode, Value};

/// An owned value. Only a non-empty collection needs an arena, and a large CRD has thousands of the others.
#[derive(Debug)]
pub enum Constant {
    Static(Value<'static>),
    Str(Box<str>),
    Tree(OwnedNode),
}

impl Constant {
    pub fn new(node: &Node) -> Self {
        match node.value {
            Value::Null => Self::Static(Value::Null),
            Value::Bool(flag) => Self::Static(Value::Bool(flag)),
            Value::Int(number) => Self::Static(Value::Int(number)),
            Value::Float(number) => Self::Static(Value::Float(number)),
            Value::List([]) => Self::Static(Value::List(&[])),
            Value::Map { entries: [], open } => Self::Static(Value::Map { entries: &[], open }),
            Value::Str(text) => Self::Str(text.into()),
            Value::List(_) | Value::Map { .. } | Value::Unknown(_) => Self::Tree(OwnedNode::new(node)),
        }
    }

    pub fn to_node(&self) -> Node<'_> {
        let value = match self {
            Self::Static(value) => *value,
            Self::Str(text) => Value::Str(text),
            Self::Tree(tree) => tree.node().value,
        };
        Node::new(value, Span::NONE)
    }
}
