//! Rules that read one object, its base version and its schema.

pub mod api_validation;
mod chart_options;
pub mod crd_compatibility;
pub mod frozen_field;
pub mod generated_crd;
pub mod operator_checks;
pub mod smart_quotes;
pub mod stale_resource_version;
pub mod static_pod;
pub mod static_pod_files;
pub mod user_schema;
