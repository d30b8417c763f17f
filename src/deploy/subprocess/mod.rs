//! Runs kustomize and helm in isolation, so that an untrusted repository cannot exploit them.
//!
//! They receive only a copy of the validated files and a cleared environment: no `PATH` to locate git or a plugin,
//! and no `HOME` or `KUBECONFIG` to locate a cluster.

mod cleanup;
mod process;
mod renderer;
mod staging;

pub use cleanup::defer_signals;
pub use renderer::{HELM, KUSTOMIZE};
pub use staging::StagingDirectory;
