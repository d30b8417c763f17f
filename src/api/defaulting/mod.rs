//! Converts a manifest to the form that the API server stores: decoded, pruned and defaulted.

mod builtin;
mod constants;
mod custom;
mod omitted;
mod stored;

pub use builtin::is_dropped_data_source;
pub use custom::{apply_schema_defaults, to_stored_custom};
pub use stored::to_stored;
