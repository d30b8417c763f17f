//! Validation of the core API group, excluding pods.

pub mod claims;
pub mod cluster;
pub mod data;
pub mod quotas;
pub mod service;
pub mod volume_sources;
