//! Finds the repository's CustomResourceDefinitions, and resolves the one that applies to an object.

mod definition;
mod registry;
mod source;

pub use definition::{Definition, Version};
pub use registry::{Candidates, CrdRegistry, CrdResolution};
