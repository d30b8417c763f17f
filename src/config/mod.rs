//! `.kubevet.yaml`, and the built-in packs, which share its types.

mod exclusions;
mod globs;

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

pub use exclusions::{find_fixture_root, is_environment_parent};
pub use globs::Globs;

use crate::api::KubernetesVersion;
use crate::diagnostics::Level;
use crate::packs::{self, Effect, Frozen};
use crate::path;

pub const FILE_NAME: &str = ".kubevet.yaml";

/// The configuration of kubevet. All paths and patterns are relative to the repository root.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The target version, such as "1.34". If unset, a finding is an error only if every version rejects the object.
    #[schemars(with = "Option<String>")]
    pub kubernetes_version: Option<KubernetesVersion>,
    /// The packs whose taints and static pods apply. By default, inferred from the repository's API groups.
    pub profiles: Option<Vec<String>>,
    /// Files to exclude, in addition to the default exclusions.
    pub exclude: Globs,
    /// Files to check even though they are excluded by default.
    pub include: Globs,
    /// Levels for rules and policies, by their ids.
    pub rules: BTreeMap<String, Level>,
    /// Omit findings that also exist at the base.
    pub only_new: bool,
    /// Files whose Pods the kubelet reads from disk.
    pub static_pods: Globs,
    /// Files and directories of CRDs, which are read for their schemas and not checked.
    pub crds: Vec<String>,
    /// All node groups of the cluster.
    pub nodes: Vec<NodeGroup>,
    /// Fields that an operator treats as immutable.
    pub frozen: Vec<Frozen>,
    /// Objects that their operator deletes and recreates.
    pub recreated: Vec<Recreated>,
    /// JSON Schemas for kinds, or for single fields of them.
    pub schemas: Vec<UserSchema>,
    /// Files and directories of ValidatingAdmissionPolicies.
    pub policies: Vec<String>,
    /// Per-path settings. The last matching entry takes precedence.
    pub overrides: Vec<Override>,
}

/// Nodes that have the same labels and taints.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NodeGroup {
    pub labels: BTreeMap<String, String>,
    pub taints: Vec<Taint>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Taint {
    pub key: String,
    #[serde(default)]
    pub value: String,
    pub effect: Effect,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Recreated {
    pub api_group: Option<String>,
    pub kind: String,
    pub namespace: Option<String>,
    /// If unset, matches every object of the kind.
    pub name: Option<String>,
    pub reason: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct UserSchema {
    #[serde(default)]
    pub api_group: String,
    pub kind: String,
    /// A dot-separated field path. If unset, the schema describes the whole object.
    pub field: Option<String>,
    /// The schema, as JSON or YAML.
    pub file: String,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Override {
    pub paths: Globs,
    #[serde(default)]
    pub rules: BTreeMap<String, Level>,
    #[schemars(with = "Option<String>")]
    pub kubernetes_version: Option<KubernetesVersion>,
    pub nodes: Option<Vec<NodeGroup>>,
}

impl Config {
    pub fn parse(text: &str) -> Result<Self> {
        let config: Self = serde_yaml::from_str::<Option<Self>>(text).map_err(add_error_position)?.unwrap_or_default();
        for profile in config.profiles.iter().flatten() {
            let known: Vec<_> = packs::load_packs().iter().map(|pack| pack.name.as_str()).collect();
            ensure!(
                known.contains(&profile.as_str()),
                "profiles: there is no `{profile}`; these exist: {}",
                known.join(", ")
            );
        }
        Ok(config)
    }

    /// Returns the target Kubernetes version for `file`, if one is configured.
    pub fn resolve_version(&self, file: &str) -> Option<KubernetesVersion> {
        self.find_overrides(file).find_map(|entry| entry.kubernetes_version).or(self.kubernetes_version)
    }

    pub fn resolve_nodes(&self, file: &str) -> &[NodeGroup] {
        self.find_overrides(file).find_map(|entry| entry.nodes.as_ref()).unwrap_or(&self.nodes)
    }

    pub fn resolve_level(&self, rule: &str, file: &str) -> Option<Level> {
        self.find_overrides(file)
            .map(|entry| &entry.rules)
            .chain([&self.rules])
            .find_map(|rules| rules.get(rule).copied())
    }

    /// Returns every rule id that has a configured level, including in overrides.
    pub fn rule_ids(&self) -> impl Iterator<Item = &String> {
        self.rules.keys().chain(self.overrides.iter().flat_map(|entry| entry.rules.keys()))
    }

    fn find_overrides(&self, file: &str) -> impl Iterator<Item = &Override> {
        self.overrides.iter().rev().filter(move |entry| entry.paths.matches(file))
    }

    pub fn is_excluded(&self, file: &str) -> bool {
        self.is_excluded_below("", file)
    }

    /// Returns true if `file` is excluded when `directory` is the path argument.
    pub fn is_excluded_below(&self, directory: &str, file: &str) -> bool {
        let relative_path = path::strip_directory(directory, file).unwrap_or(file);
        let is_excluded_by_default = exclusions::is_third_party(relative_path)
            || find_fixture_root(file, file.len() - relative_path.len()).is_some();
        (is_excluded_by_default && !self.include.matches(file))
            || (self.is_explicitly_excluded(file) && (directory.is_empty() || !self.is_explicitly_excluded(directory)))
    }

    /// Returns true if `exclude` or `crds` matches `file`.
    pub fn is_explicitly_excluded(&self, file: &str) -> bool {
        self.exclude.matches(file) || self.is_under_crds(file)
    }

    pub fn is_under_crds(&self, file: &str) -> bool {
        self.crds
            .iter()
            .any(|directory| path::join("", directory).is_some_and(|directory| path::is_within(&directory, file)))
    }
}

/// Adds the position to an error at offset 0, where `serde_yaml` omits it.
fn add_error_position(error: serde_yaml::Error) -> anyhow::Error {
    match error.location() {
        Some(location) if location.index() == 0 => anyhow!("{error} at line 1 column 1"),
        _ => error.into(),
    }
}
