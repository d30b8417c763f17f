//! Rules that read the text of a source file.

pub mod go_objects;
pub mod stale_bindata;
pub mod suppression;
