//! The Kubernetes model: objects and their identity, schemas, defaults, and API server validation.

pub mod cel;
pub mod crd;
pub mod defaulting;
pub mod diff;
mod expression;
mod interner;
mod names;
mod object;
pub mod pattern;
mod pattern_inclusion;
pub mod quantity;
pub mod schema;
pub mod selector;
pub mod url;
pub mod validation;
mod version;

pub use object::{Identity, Object, Scope, is_tool_api_version, split_api_version};
pub use version::KubernetesVersion;
