//! A YAML parser that matches Kubernetes: kubectl's split at `---`, then go-yaml v2, then conversion to JSON.
//!
//! YAML 1.2 parsers accept about 40% of the tabs that Kubernetes rejects. The result depends on the scanner's
//! state, so a wrapper around such a parser could not reproduce it.

mod block;
mod collection;
mod error;
mod fast_path;
mod field_path;
mod flow;
mod node;
mod owned;
mod parser;
mod resolve;
mod scalar;
mod stream;
#[cfg(test)]
mod tests;

pub use bumpalo::Bump as Arena;
pub use error::{ParseError, ParseErrorKind};
pub use field_path::{FieldPath, PathSegment};
pub use node::{Node, Value};
pub use owned::OwnedNode;
pub use stream::{Document, for_each_document, parse_documents};
