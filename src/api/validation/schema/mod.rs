//! Validation against a structural schema, for built-in kinds and custom resources.

mod cel_rules;
mod embedded;
mod errors;
mod identity;
mod invalid_nodes;
mod keywords;
mod suggest;
mod validator;

pub use embedded::KIND_NAME;
pub use invalid_nodes::InvalidNodes;
pub use validator::{SchemaValidator, ValidationMode};
