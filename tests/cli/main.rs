//! Integration tests that run the kubevet binary.

#![allow(clippy::unwrap_used)]

mod cases;
mod ci_servers;
mod feature_gates;
mod field_errors;
mod file_systems;
mod formats;
mod gitops;
mod go_objects;
mod helm;
mod hosts;
mod incremental;
mod layout;
mod limits;
mod logging;
mod policies;
mod properties;
mod releases;
mod repository;
mod roles;
mod rules;
mod sandbox;
mod schema_errors;
mod schemas;
mod subprocesses;
