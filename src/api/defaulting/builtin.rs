//! The defaults that the API server sets in Go code and that are missing from its OpenAPI document.

use super::constants::{self, EMPTY_MAP, RBAC_GROUP};
use super::stored::FieldMap;
use crate::yaml::Node;
use crate::yaml::Value::{self, Bool, Int, Str, Unknown};

/// Sets the defaults of the map at `path` (the kind, then keys). The caller defaults added values recursively.
pub fn set_defaults(path: &[&str], fields: &mut FieldMap) {
    set_dependent_defaults(path, fields);
    for (key, value) in constants::get_defaults(path) {
        fields.set_default(key, *value);
    }
}

/// Sets the defaults that depend on other fields.
fn set_dependent_defaults(path: &[&str], fields: &mut FieldMap) {
    match path {
        ["Pod", "spec"] => {
            set_service_account_defaults(fields);
            set_pod_defaults(fields);
        }
        [.., "template", "spec"] => set_service_account_defaults(fields),
        [.., "containers" | "initContainers"] => {
            fields.set_default("imagePullPolicy", infer_pull_policy(fields.get("image")));
        }
        [.., "volumes", "image"] => {
            fields.set_default("pullPolicy", infer_pull_policy(fields.get("reference")));
        }
        [.., "volumes"] if fields.source.all_entries().iter().all(|entry| entry.key == "name" || entry.is_null()) => {
            fields.set_default("emptyDir", EMPTY_MAP);
        }
        ["Pod", "spec", "containers" | "initContainers", "resources"] => {
            fields.insert_missing("requests", fields.get("limits"))
        }
        ["Deployment", "spec", "strategy"] | ["DaemonSet", "spec", "updateStrategy"] => {
            fields.set_default("type", Str("RollingUpdate"));
            if fields.get("type").as_str() == Some("RollingUpdate") {
                fields.set_default("rollingUpdate", EMPTY_MAP);
            }
        }
        ["StatefulSet", "spec", "updateStrategy"] if fields.get("type").is_null() => {
            fields.set_default("type", Str("RollingUpdate")).set_default("rollingUpdate", EMPTY_MAP);
        }
        ["Job", "spec"] => set_job_defaults(fields),
        ["Job", "spec", "template", "metadata"]
            if fields.root.get_path("spec.manualSelector").as_bool() != Some(true) =>
        {
            let name = fields.root.get_path("metadata.name").value;
            fields.insert_missing(
                "labels",
                fields.build_map(&[("batch.kubernetes.io/job-name", name), ("job-name", name)]),
            );
        }
        ["Namespace", "metadata"] => {
            fields.insert_missing(
                "labels",
                fields.build_map(&[("kubernetes.io/metadata.name", fields.get("name").value)]),
            );
        }
        // The API server resets these fields to their defaults, regardless of their values.
        [.., "volumeClaimTemplates"] => drop(["apiVersion", "kind"].map(|key| fields.remove(key))),
        ["Job" | "ReplicationController"] => inherit_labels(fields),
        ["Service", "spec"] => set_service_defaults(fields),
        ["Service", "spec", "ports"] => {
            fields.set_default("targetPort", fields.get("port").value);
        }
        ["PersistentVolumeClaim", "spec"] => set_data_source_defaults(fields),
        ["Node", "spec"] => set_node_defaults(fields),
        ["ReplicationController", "spec"] => {
            fields.set_default("selector", fields.get("template").get_path("metadata.labels").value);
        }
        [_, "subjects"] if matches!(fields.get("kind").as_str(), Some("User" | "Group")) => {
            fields.set_default("apiGroup", RBAC_GROUP);
        }
        ["NetworkPolicy", "spec"] => {
            const POLICY_TYPES: &[Node] =
                &[Node { value: Str("Ingress"), ..Node::NULL }, Node { value: Str("Egress"), ..Node::NULL }];
            fields.set_default(
                "policyTypes",
                Value::List(if fields.get("egress").is_null() { &POLICY_TYPES[..1] } else { POLICY_TYPES }),
            );
        }
        ["ResourceClaim" | "ResourceClaimTemplate", .., last @ ("requests" | "exactly" | "firstAvailable")]
            if *last != "requests" || fields.get("deviceClassName").is_set() =>
        {
            fields.set_default("allocationMode", Str("ExactCount"));
            if fields.get("allocationMode").as_str() == Some("ExactCount") {
                fields.set_default("count", Int(1));
            }
        }
        _ => {}
    }
}

/// Synchronizes `serviceAccountName` with its deprecated alias `serviceAccount`. The API server stores both.
fn set_service_account_defaults(fields: &mut FieldMap) {
    let deprecated_value = fields.remove("serviceAccount").map_or(Value::Null, |account| account.value);
    let name = fields.set_default("serviceAccountName", deprecated_value).get("serviceAccountName");
    fields.set_default("serviceAccount", name.value);
}

/// Sets the defaults that apply to Pods but not to pod templates, including those of default admission plugins.
fn set_pod_defaults(fields: &mut FieldMap) {
    let has_priority_class = !fields.get("priorityClassName").is_null();
    let unknown_if_class = |value| if has_priority_class { Unknown("") } else { value };
    fields
        .set_default("enableServiceLinks", Bool(true))
        .set_default("preemptionPolicy", unknown_if_class(Str("PreemptLowerPriority")))
        .set_default("priority", unknown_if_class(Int(0)))
        .set_default("serviceAccount", Str("default"))
        .set_default("serviceAccountName", Str("default"));
}

fn infer_pull_policy(image: Node) -> Value<'static> {
    let Some(image) = image.as_str() else { return Unknown("") };
    let (name, digest) = image.split_once('@').map_or((image, None), |(name, digest)| (name, Some(digest)));
    let tag = name.rsplit('/').next().and_then(|last| last.split_once(':')).map(|(_, tag)| tag);
    // The API server finds no tag in an unparsable reference. Only the registry host may contain uppercase letters.
    let repository = name.split_once('/').map_or(name, |(_, rest)| rest);
    let is_malformed = image
        .contains(|character: char| !character.is_ascii_alphanumeric() && !"._-/:@[]+".contains(character))
        || repository
            .split(':')
            .next()
            .is_some_and(|path| path.contains(|character: char| character.is_ascii_uppercase()));
    let is_latest = tag == Some("latest") || tag.or(digest).is_none();
    Str(if is_latest && !is_malformed { "Always" } else { "IfNotPresent" })
}

fn set_job_defaults(fields: &mut FieldMap) {
    if fields.get("parallelism").is_null() {
        fields.set_default("completions", Int(1));
    }
    let backoff_limit = if fields.get("backoffLimitPerIndex").is_null() { 6 } else { i32::MAX.into() };
    let replacement_policy = if fields.get("podFailurePolicy").is_null() { "TerminatingOrFailed" } else { "Failed" };
    fields.set_default("backoffLimit", Int(backoff_limit)).set_default("podReplacementPolicy", Str(replacement_policy));
}

/// Copies the pod template's labels to an object that has no labels.
fn inherit_labels(fields: &mut FieldMap) {
    let labels = fields.get("spec").get_path("template.metadata.labels");
    if labels.is_map() && fields.get("metadata").get("labels").children().is_empty() {
        fields.insert_missing("metadata", fields.build_map(&[("labels", labels.value)]));
    }
}

/// Synchronizes `dataSource` and `dataSourceRef`. Only `dataSourceRef` may reference an arbitrary kind.
fn set_data_source_defaults(fields: &mut FieldMap) {
    let (source, reference) = (fields.get("dataSource"), fields.get("dataSourceRef"));
    if is_dropped_data_source(source, reference) {
        fields.remove("dataSource");
    } else if reference.get("namespace").is_null() {
        fields.set_default("dataSource", reference.value).set_default("dataSourceRef", source.value);
    }
}

/// Returns whether the API server drops `source` from a claim (not a template): `reference` is absent, and `source`
/// is neither a PersistentVolumeClaim nor a VolumeSnapshot.
pub fn is_dropped_data_source(source: Node, reference: Node) -> bool {
    let group_kind = source.get("apiGroup").as_str_or_empty().zip(source.get("kind").as_str_or_empty());
    reference.is_null()
        && group_kind.is_some_and(|group_kind| {
            !matches!(group_kind, ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot"))
        })
}

fn set_service_defaults(fields: &mut FieldMap) {
    sync_scalar_with_list(fields, "clusterIP", "clusterIPs");
    let Some(service_type) = fields.set_default("type", Str("ClusterIP")).get("type").as_str() else { return };
    if service_type != "ExternalName" {
        fields.set_default("internalTrafficPolicy", Str("Cluster"));
    }
    if matches!(service_type, "NodePort" | "LoadBalancer")
        || (service_type == "ClusterIP" && fields.get("externalIPs").is_set())
    {
        fields.set_default("externalTrafficPolicy", Str("Cluster"));
    }
    if service_type == "LoadBalancer" {
        fields.set_default("allocateLoadBalancerNodePorts", Bool(true));
    }
}

/// Sets a Node's defaults. `podCIDR` replaces a `podCIDRs` list that does not start with it.
fn set_node_defaults(fields: &mut FieldMap) {
    let pod_cidr = fields.get("podCIDR");
    if pod_cidr.is_set()
        && fields.get("podCIDRs").items().first().is_some_and(|first| first.as_str() != pod_cidr.as_str())
    {
        fields.remove("podCIDRs");
    }
    sync_scalar_with_list(fields, "podCIDR", "podCIDRs");
}

/// Synchronizes the field `scalar_key` with the first item of the list `list_key`.
fn sync_scalar_with_list<'a>(fields: &mut FieldMap<'a>, scalar_key: &'a str, list_key: &'a str) {
    let scalar = fields.get(scalar_key);
    if let Some(item) = fields.get(list_key).items().first() {
        fields.set_default(scalar_key, item.value);
    } else if !scalar.is_null() {
        fields.set_default(list_key, Value::List(fields.arena.alloc([Node::new(scalar.value, scalar.span)])));
    }
}
