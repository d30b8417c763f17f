//! Detection of Kubernetes objects in YAML documents, and object identity.

use super::schema::builtin;
use crate::diagnostics::ObjectName;
use crate::packs;
use crate::text::placeholder;
use crate::yaml::Node;

#[derive(Clone, Copy, Debug)]
pub struct Object<'a> {
    pub root: Node<'a>,
    pub api_version: &'a str,
    /// Empty for the core group. A pack may assign a group to a legacy kind with `apiVersion: v1`.
    pub group: &'a str,
    pub version: &'a str,
    pub kind: &'a str,
}

/// The key that identifies an object within one cluster. Its fields may contain placeholders.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity {
    pub group: String,
    pub kind: String,
    /// Empty if `metadata.namespace` is absent or the kind is cluster-scoped.
    pub namespace: String,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Cluster,
    Namespaced,
}

impl<'a> Object<'a> {
    /// Returns `None` if `root` is not an API object, such as a kustomization or a kubeconfig.
    pub fn from_node(root: Node<'a>) -> Option<Self> {
        let (api_version, kind) = (root.find_entry("apiVersion")?.as_str()?, root.find_entry("kind")?.as_str()?);
        let (mut group, version) = split_api_version(api_version);
        if api_version.is_empty() || kind.is_empty() {
            return None;
        }
        if builtin::find_in_group(group, kind).is_none() {
            if api_version == "v1" {
                group =
                    packs::load_packs().iter().find_map(|pack| pack.legacy_kinds.get(kind)).map_or("", String::as_str);
            }
            if root.find_entry("metadata").is_none() || is_tool_config(root, api_version, group, kind) {
                return None;
            }
        }
        Some(Self { root, api_version, group, version, kind })
    }

    pub fn is_kind(&self, group: &str, kind: &str) -> bool {
        self.kind == kind && self.group == group
    }

    pub fn metadata(&self) -> Node<'a> {
        self.root.get("metadata")
    }

    pub fn spec(&self) -> Node<'a> {
        self.root.get("spec")
    }

    pub fn name(&self) -> Node<'a> {
        self.metadata().get("name")
    }

    pub fn namespace(&self) -> Node<'a> {
        self.metadata().get("namespace")
    }

    pub fn get_annotation(&self, key: &'a str) -> Node<'a> {
        self.metadata().get("annotations").get(key)
    }

    pub fn to_object_name(&self) -> ObjectName {
        let display_text = |node: Node| node.as_text().map(|text| placeholder::decode_placeholders(text).into_owned());
        let (api_version, kind) = (self.api_version.to_owned(), self.kind.to_owned());
        ObjectName { api_version, kind, namespace: display_text(self.namespace()), name: display_text(self.name()) }
    }
}

/// Splits `api_version` into group and version. The core group is the empty string.
pub fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}

/// Returns whether the group of `api_version` is used only for tool configuration files.
pub fn is_tool_api_version(api_version: &str) -> bool {
    let (group, _) = split_api_version(api_version);
    group.ends_with("config.k8s.io")
        || packs::load_packs().iter().flat_map(|pack| &pack.tool_groups).any(|known| known == group)
}

/// Returns whether `root` is a tool's configuration file that only has the structure of an API object.
fn is_tool_config(root: Node, api_version: &str, group: &str, kind: &str) -> bool {
    if group.contains('.') {
        let annotations = root.get_path("metadata.annotations");
        return is_tool_api_version(api_version)
            || annotations.find_entry("config.kubernetes.io/function").is_some()
            || annotations.get("config.kubernetes.io/local-config").as_str() == Some("true");
    }
    // A CRD group must contain a dot. Treat this as a typo only if `kind` or `api_version` is built in.
    let is_typo = !builtin::find_by_name(kind).is_empty()
        || builtin::find_removal(api_version, kind).is_some()
        || builtin::iter_kinds().any(|builtin_kind| builtin_kind.api_version == api_version);
    !is_typo || kind == "Config" || kind.ends_with("List")
}
