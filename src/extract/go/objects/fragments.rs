//! The path in an object at which a lone part is validated.

use crate::api::KubernetesVersion;
use crate::api::schema::Schema;
use crate::api::schema::builtin::{self, Kind};

/// In a path, the only item of a list.
pub const ITEM: &str = "[]";

/// The Go type, the kind that contains it, and its path in that kind.
const CONTAINERS: [(&str, &str, &[&str]); 14] = [
    ("Affinity", "Pod", &["spec", "affinity"]),
    ("Container", "Pod", &["spec", "containers", ITEM]),
    ("ContainerPort", "Pod", &["spec", "containers", ITEM, "ports", ITEM]),
    ("EnvVar", "Pod", &["spec", "containers", ITEM, "env", ITEM]),
    ("LabelSelector", "PodDisruptionBudget", &["spec", "selector"]),
    ("OwnerReference", "ConfigMap", &["metadata", "ownerReferences", ITEM]),
    ("PodTemplateSpec", "PodTemplate", &["template"]),
    ("PolicyRule", "ClusterRole", &["rules", ITEM]),
    ("Probe", "Pod", &["spec", "containers", ITEM, "readinessProbe"]),
    ("ResourceRequirements", "Pod", &["spec", "containers", ITEM, "resources"]),
    ("RoleRef", "RoleBinding", &["roleRef"]),
    ("ServicePort", "Service", &["spec", "ports", ITEM]),
    ("Toleration", "Pod", &["spec", "tolerations", ITEM]),
    ("Volume", "Pod", &["spec", "volumes", ITEM]),
];

/// Returns the kind and the path at which a value of the built-in type `name` with `schema` is validated.
pub fn find_container(
    name: &str,
    schema: &Schema,
    is_sidecar: bool,
) -> Option<(&'static Kind, &'static [&'static str])> {
    let (kind, path): (_, &[_]) = match CONTAINERS.iter().find(|(type_name, ..)| *type_name == name) {
        Some(("Container", kind, _)) if is_sidecar => (*kind, &["spec", "initContainers", ITEM]),
        Some((_, kind, path)) => (*kind, path),
        None => (name.strip_suffix("Spec")?, &["spec"]),
    };
    let get_child = |parent: &'static Schema, key: &&str| match *key {
        ITEM => parent.items(),
        _ => parent.get_field(key, KubernetesVersion::NEWEST),
    };
    let contains_schema =
        |kind: &&Kind| path.iter().try_fold(kind.schema(), get_child).is_some_and(|it| std::ptr::eq(it, schema));
    Some((builtin::find_by_name(kind).iter().find(contains_schema)?, path))
}
