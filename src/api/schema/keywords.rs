//! A CRD's value constraints: bounds, patterns, and `allOf`, `anyOf`, `oneOf` and `not`.

use std::sync::Arc;

use super::Schema;
use crate::api::pattern::Pattern;

#[derive(Debug)]
pub enum Keyword {
    Bound(Bound),
    MultipleOf(f64),
    Pattern(Arc<Pattern>),
    AllOf(Vec<Schema>),
    AnyOf(Vec<Schema>),
    OneOf(Vec<Schema>),
    Not(Box<Schema>),
}

#[derive(Debug)]
pub struct Bound {
    pub measure: Measure,
    pub limit: f64,
    pub is_upper: bool,
    pub is_exclusive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Value,
    Characters,
    Items,
    Entries,
}
