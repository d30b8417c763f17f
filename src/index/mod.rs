//! Queries about the whole repository: its objects, kinds and CRDs.

mod catalog;
pub mod crd;
mod objects;
mod repository;

pub use catalog::Catalog;
pub use objects::{IndexedObject, ObjectIndex};
pub use repository::Repository;
