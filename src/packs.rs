//! Built-in data about platforms and operators, embedded from `policies/`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Pack {
    /// The file stem, which is also the profile name.
    pub name: String,
    /// The pack applies to every repository.
    pub always: bool,
    /// The profile applies if the repository uses an API group with one of these suffixes.
    pub groups: Vec<String>,
    /// Kinds by API group. Scopes apply regardless of the profile.
    pub scopes: BTreeMap<String, Scopes>,
    /// Kinds that are also accepted under plain `v1`, with their real groups.
    pub legacy_kinds: BTreeMap<String, String>,
    pub taints: Vec<KnownTaint>,
    pub startup_taints: Vec<StartupTaint>,
    /// Kinds that describe nodes.
    pub node_kinds: Vec<NodeKind>,
    /// Patterns for files whose Pods the kubelet reads from disk.
    pub static_pods: Vec<String>,
    /// Patterns for files that a platform applies as patches.
    pub patches: Vec<String>,
    /// Names of directories whose manifests a generator merges into the ones that are applied.
    pub generator_inputs: Vec<String>,
    /// API groups that only the configuration files of tools use.
    pub tool_groups: Vec<String>,
    /// Fields that pin the version of a cluster.
    pub version_fields: Vec<VersionField>,
    pub frozen: Vec<Frozen>,
    pub webhooks: Vec<Webhook>,
    pub crd_generators: Vec<CrdGenerator>,
    /// Annotations that, if `true`, request the deletion of the object.
    pub deletion_annotations: Vec<String>,
    /// Prefixes of the annotations that select which clusters receive an object.
    pub audience_annotations: Vec<String>,
}

/// The fallback schemas of the kinds that one operator serves at one API version.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct FallbackSchemas {
    /// The operator release that the schemas describe, as shown in messages.
    pub source: String,
    pub api_versions: Vec<String>,
    /// The platform adds the top-level fields that the CRD requires before it validates an object.
    #[serde(default)]
    pub completed: bool,
    /// Parsed lazily, since a run needs few of them.
    pub kinds: BTreeMap<String, &'static RawValue>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scopes {
    pub cluster: Vec<String>,
    pub namespaced: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct KnownTaint {
    pub key: String,
    /// The effects that the taint is used with, the most common first. Empty if any effect is valid.
    #[serde(default)]
    pub effects: Vec<Effect>,
    /// The key marks control plane nodes: a node with this label key usually also has the taint.
    #[serde(default)]
    pub control_plane: bool,
    /// The key that this platform replaces with `key`.
    pub replaces: Option<String>,
    /// The key for which `key` is a likely typo on other platforms.
    pub resembles: Option<String>,
}

/// A `NoSchedule` taint that every new node has until a component runs, so that the component must tolerate it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct StartupTaint {
    pub key: String,
    #[serde(default)]
    pub value: String,
    /// The name of the component in messages.
    pub component: String,
    /// Suffixes of the component's image repositories.
    pub images: Vec<String>,
    /// Command-line flags with which the component may not initialize its own cluster's nodes.
    #[serde(default)]
    pub unless_flags: Vec<String>,
}

/// The checks that an operator's admission webhook makes on one kind.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Webhook {
    pub api_group: String,
    pub kind: String,
    /// A CEL expression that disables the validations if it is true.
    pub unless: Option<String>,
    pub validations: Vec<Validation>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Validation {
    /// The dot-separated path of the field to report.
    pub field: String,
    /// A CEL expression on `object` and, for updates only, `oldObject`. Only the result `false` is a violation.
    pub expression: String,
    pub message: String,
    /// A condition on the cluster's state, which makes the finding a warning.
    pub assumption: Option<String>,
}

/// A kind that has the structure of a CRD, and from which an operator generates CRDs.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct CrdGenerator {
    pub api_group: String,
    pub kind: String,
    /// The value of an absent `spec.scope`, by API version.
    pub default_scopes: BTreeMap<String, String>,
    /// The field of a version that becomes `storage`.
    pub storage_flag: String,
    /// The keywords that are copied from the root schema.
    pub root_keywords: Vec<String>,
    /// The top-level fields whose properties are copied, each with its other copied keywords.
    pub keywords: BTreeMap<String, Vec<String>>,
    pub crds: Vec<GeneratedCrd>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct GeneratedCrd {
    /// The `spec.scope` for which this CRD is generated.
    pub if_scope: String,
    /// The field of `spec` that holds the CRD's names. Without it, the CRD is not generated.
    pub names: String,
    pub scope: String,
    /// The fields that the operator adds to each top-level field.
    pub added_fields: BTreeMap<String, Vec<String>>,
}

/// The dot-separated field paths of the node labels and taints in a kind.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct NodeKind {
    pub api_group: String,
    pub kind: String,
    pub labels: String,
    pub taints: String,
    /// Taints that an agent removes, so that tolerating them is optional.
    pub startup_taints: Option<String>,
}

/// A field whose value, such as `4.9.21`, determines the Kubernetes version of a cluster.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct VersionField {
    pub api_group: String,
    pub kind: String,
    pub field: String,
    /// Added to the minor version in the field to give that of Kubernetes.
    pub minor_offset: u8,
}

/// Fields of a kind that its operator treats as immutable.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Frozen {
    #[serde(default)]
    pub api_group: String,
    pub kind: String,
    /// Dot-separated field paths. `[0]` selects a list item. With `[*]`, items may be added or removed, not replaced.
    pub fields: Vec<String>,
    pub reason: Option<String>,
    /// The value of an absent field.
    pub default: Option<serde_json::Value>,
    /// The transitions that are still allowed.
    #[serde(default)]
    pub allow: Vec<Transition>,
    /// A field that makes the fields mutable if it is set before or after the change.
    pub unless: Option<String>,
    /// Only the text before this delimiter is immutable: with `/`, the address of a CIDR range.
    pub up_to: Option<String>,
    /// Immutability depends on the operator version or the cluster state, so the finding is a warning.
    #[serde(default)]
    pub uncertain: bool,
}

impl Frozen {
    /// A leading `*` in `api_group` or `kind` matches any prefix.
    pub fn matches_kind(&self, group: &str, kind: &str) -> bool {
        let is_match = |pattern: &str, name: &str| {
            pattern.strip_prefix('*').map_or(pattern == name, |suffix| name.ends_with(suffix))
        };
        is_match(&self.api_group, group) && is_match(&self.kind, kind)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Transition {
    Add,
    Remove,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
pub enum Effect {
    NoSchedule,
    PreferNoSchedule,
    NoExecute,
}

impl Effect {
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "NoSchedule" => Some(Self::NoSchedule),
            "PreferNoSchedule" => Some(Self::PreferNoSchedule),
            "NoExecute" => Some(Self::NoExecute),
            _ => None,
        }
    }
}

pub fn load_packs() -> &'static [Pack] {
    static PACKS: LazyLock<Vec<Pack>> =
        LazyLock::new(|| parse_json(include_str!(concat!(env!("OUT_DIR"), "/packs.json"))));
    &PACKS
}

/// Returns the `outlines` of all packs, regardless of profile. Parsed separately: they are large and often unused.
pub fn load_fallback_schemas() -> &'static [FallbackSchemas] {
    static FALLBACK_SCHEMAS: LazyLock<Vec<FallbackSchemas>> =
        LazyLock::new(|| parse_json(include_str!(concat!(env!("OUT_DIR"), "/outlines.json"))));
    &FALLBACK_SCHEMAS
}

fn parse_json<T: Deserialize<'static>>(json: &'static str) -> T {
    serde_json::from_str(json).unwrap_or_else(|error| panic!("a pack is not valid: {error}"))
}
