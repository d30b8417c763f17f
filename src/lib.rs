//! kubevet finds the faults in Kubernetes manifests that otherwise surface as outages.
//!
//! [`linter`] runs the whole pipeline. `docs/architecture.md` lists the modules in their import order.

pub mod api;
pub mod cli;
pub mod config;
pub mod deploy;
pub mod diagnostics;
pub mod extract;
pub mod git;
pub mod index;
pub mod limits;
pub mod linter;
pub mod output;
pub mod packs;
pub mod parallel;
pub mod path;
pub mod program;
pub mod rules;
pub mod text;
pub mod vfs;
pub mod yaml;
