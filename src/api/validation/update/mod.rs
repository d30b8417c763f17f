//! Update validation: changes that the API server rejects because of the stored object.
//!
//! The base is converted to its stored form, the new manifest is [applied](apply) over it, and the two
//! are compared in each kind's immutable fields. [`UpdateRequest`] handles the opposite case: violations
//! that are accepted on update.

mod apply;
mod cluster;
mod context;
mod data;
mod pod;
mod ratcheting;
mod service;
mod storage;
mod workloads;

pub use ratcheting::UpdateRequest;
pub use storage::{StorageClass, StorageClassLookup};

use crate::api::{KubernetesVersion, Object};
use crate::diagnostics::ViolationSink;
use crate::yaml::Arena;
use Rejection::{Forbidden, Immutable, Invalid};
use context::{Rejection, Update};

/// Checks the update from `old` to `new`, if their kind is built in.
pub fn check_update(
    old: &Object,
    new: &Object,
    version: KubernetesVersion,
    list_storage_classes: StorageClassLookup,
    violations: &mut ViolationSink,
) {
    let arena = Arena::new();
    let update = &mut Update::new(*old, *new, version, list_storage_classes, &arena, violations);
    let group = new.group.strip_suffix(".k8s.io").unwrap_or(new.group);
    match (group, new.kind) {
        ("", "ConfigMap") => data::check_config_map(update),
        ("", "Node") => cluster::check_node(update),
        ("", "PersistentVolume") => storage::check_persistent_volume(update),
        ("", "PersistentVolumeClaim") => storage::check_claim(update),
        ("", "Pod") => pod::check_pod(update),
        ("", "ReplicationController") => workloads::check_replication_controller(update),
        ("", "ResourceQuota") => cluster::check_resource_quota(update),
        ("", "Secret") => data::check_secret(update),
        ("", "Service") => service::check_service(update),
        ("apiextensions", "CustomResourceDefinition") => cluster::check_crd(update),
        ("apps", "DaemonSet" | "ReplicaSet") => workloads::check_selector(update),
        ("apps", "Deployment") => workloads::check_deployment(update),
        ("apps", "StatefulSet") => workloads::check_stateful_set(update),
        ("batch", "Job") => workloads::check_job(update),
        ("networking", "ServiceCIDR") => cluster::check_service_cidr(update),
        ("storage", "CSINode") => storage::check_csi_node_drivers(update),
        ("storage", "StorageClass") => storage::check_storage_class(update),
        _ => {
            let rows = IMMUTABLE_FIELDS.iter().filter(|row| row.group == group && row.kinds.contains(&new.kind));
            for row in rows {
                row.fields.iter().for_each(|field| update.require_unchanged(field, row.rejection, row.help));
            }
        }
    }
}

/// Fields that are unconditionally immutable.
struct ImmutableFields {
    /// The API group without the `.k8s.io` suffix.
    group: &'static str,
    kinds: &'static [&'static str],
    fields: &'static [&'static str],
    rejection: Rejection,
    help: &'static str,
}

const RESTORE_HELP: &str = "restore the old value";
const NEW_NAME_HELP: &str = "restore the old value, or give the object a new name";
const NEW_CLASS_HELP: &str = "restore the old value, and create a class with a new name";

const IMMUTABLE_FIELDS: &[ImmutableFields] = &[
    ImmutableFields {
        group: "apps",
        kinds: &["ControllerRevision"],
        fields: &["data"],
        rejection: Immutable,
        help: NEW_NAME_HELP,
    },
    ImmutableFields {
        group: "discovery",
        kinds: &["EndpointSlice"],
        fields: &["addressType"],
        rejection: Immutable,
        help: NEW_NAME_HELP,
    },
    ImmutableFields {
        group: "events",
        kinds: &["Event"],
        fields: &[
            "action",
            "deprecatedCount",
            "deprecatedFirstTimestamp",
            "deprecatedLastTimestamp",
            "deprecatedSource",
            "eventTime",
            "note",
            "reason",
            "regarding",
            "related",
            "reportingController",
            "reportingInstance",
            "type",
        ],
        rejection: Immutable,
        help: NEW_NAME_HELP,
    },
    ImmutableFields {
        group: "networking",
        kinds: &["IPAddress"],
        fields: &["spec.parentRef"],
        rejection: Immutable,
        help: RESTORE_HELP,
    },
    ImmutableFields {
        group: "networking",
        kinds: &["IngressClass"],
        fields: &["spec.controller"],
        rejection: Immutable,
        help: NEW_CLASS_HELP,
    },
    ImmutableFields {
        group: "node",
        kinds: &["RuntimeClass"],
        fields: &["handler"],
        rejection: Immutable,
        help: NEW_CLASS_HELP,
    },
    ImmutableFields {
        group: "rbac.authorization",
        kinds: &["ClusterRoleBinding", "RoleBinding"],
        fields: &["roleRef"],
        rejection: Invalid("cannot change roleRef"),
        help: "restore the old `roleRef`, or give the binding a new name",
    },
    ImmutableFields {
        group: "resource",
        kinds: &["ResourceClaim", "ResourceClaimTemplate"],
        fields: &["spec"],
        rejection: Immutable,
        help: NEW_NAME_HELP,
    },
    ImmutableFields {
        group: "resource",
        kinds: &["ResourceSlice"],
        fields: &["spec.driver", "spec.nodeName", "spec.pool.name"],
        rejection: Immutable,
        help: NEW_NAME_HELP,
    },
    ImmutableFields {
        group: "scheduling",
        kinds: &["PriorityClass"],
        fields: &["value"],
        rejection: Forbidden("may not be changed in an update"),
        help: NEW_CLASS_HELP,
    },
    ImmutableFields {
        group: "scheduling",
        kinds: &["PriorityClass"],
        fields: &["preemptionPolicy"],
        rejection: Immutable,
        help: NEW_CLASS_HELP,
    },
    ImmutableFields {
        group: "storage",
        kinds: &["CSIDriver"],
        fields: &["spec.attachRequired", "spec.volumeLifecycleModes"],
        rejection: Immutable,
        help: RESTORE_HELP,
    },
    ImmutableFields {
        group: "storage",
        kinds: &["CSIStorageCapacity"],
        fields: &["storageClassName", "nodeTopology"],
        rejection: Immutable,
        help: NEW_NAME_HELP,
    },
    ImmutableFields {
        group: "storage",
        kinds: &["VolumeAttachment"],
        fields: &["spec"],
        rejection: Immutable,
        help: NEW_NAME_HELP,
    },
    ImmutableFields {
        group: "storage",
        kinds: &["VolumeAttributesClass"],
        fields: &["driverName"],
        rejection: Forbidden("updates to driverName are forbidden"),
        help: NEW_CLASS_HELP,
    },
    ImmutableFields {
        group: "storage",
        kinds: &["VolumeAttributesClass"],
        fields: &["parameters"],
        rejection: Forbidden("updates to parameters are forbidden"),
        help: NEW_CLASS_HELP,
    },
];
