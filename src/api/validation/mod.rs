//! The validation that the API server runs on a request.

pub mod crd;
pub mod create;
pub mod schema;
pub mod update;
