//! `cargo xtask schemas SERVERS...` regenerates the built-in schemas in `src/api/schema/builtin/`.
//!
//! Each argument is a directory with one version's `kube-apiserver`, as conda-forge's `kubernetes-server` installs.
//! The server is started with all APIs and feature gates enabled, and its OpenAPI document is fetched. Versions after
//! the newest server come from the `k8s-openapi` crate, and take their enums and required fields from that server.
//!
//! OpenAPI declares constraints that the server does not enforce, so [`enforced`] removes them. The versions are
//! then merged: each field is written once, with a version range if only some versions have it.
//!
//! To add a version, increase `CRATE_VERSION` in [`published`] and `KubernetesVersion::NEWEST` in kubevet, and rerun.

mod enforced;
pub mod gates;
mod model;
mod published;
mod served;
mod write;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

#[derive(clap::Args)]
pub struct Options {
    /// Directories that each contain one kube-apiserver, for consecutive minor versions
    #[arg(required = true)]
    servers: Vec<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let mut versions =
        options.servers.iter().map(|directory| served::fetch_api(directory)).collect::<Result<BTreeMap<_, _>>>()?;
    let (&newest_version, newest_served) = versions.last_key_value().context("no server was given")?;
    let mut later_versions = published::load_versions_after(newest_version)?;
    later_versions.values_mut().for_each(|api| api.copy_constraints_from(newest_served));
    versions.extend(later_versions);
    versions.iter_mut().for_each(|(&minor_version, api)| enforced::remove_unenforced_constraints(api, minor_version));

    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../src/api/schema/builtin");
    fs::write(directory.join("kinds.txt"), write::format_kinds(&versions))?;
    fs::write(directory.join("definitions.txt"), write::format_definitions(&versions))?;
    Ok(())
}
