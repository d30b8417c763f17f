//! Models how kustomize, Helm, Flux and Argo CD deploy an object, and finds its counterpart at the base revision.

mod application_set;
mod base_matcher;
mod build;
pub mod classify;
pub mod deployer;
mod flux;
mod graph;
pub mod helm;
mod kustomize;
mod provenance;

mod subprocess;

pub use base_matcher::{BaseMatcher, FileMatcher};
pub use build::{Build, BuildError, RenderError};
pub use deployer::Deployer;
pub use graph::BuildGraph;
pub use kustomize::build::KustomizeBuild;
pub use kustomize::kustomization::FILE_NAMES as KUSTOMIZATION_FILE_NAMES;
pub use provenance::Sources;
pub use subprocess::defer_signals;
