//! Validation of PersistentVolumes and PersistentVolumeClaims.

use super::volume_sources::{VOLUME_SOURCE_KEYS, VOLUME_SOURCES};
use crate::api::defaulting::is_dropped_data_source;
use crate::api::validation::create::constraint::*;
use crate::api::validation::create::metadata::SELECTOR;
use crate::api::validation::create::node_selector::NODE_SELECTOR;
use crate::api::validation::create::quantity::POSITIVE_QUANTITY;
use crate::api::validation::create::text::*;
use crate::yaml::Node;

pub const CLAIM: Constraints = &[Always(
    "spec",
    &[Include(COMMON_CLAIM_SPEC), Custom(|validator, spec| check_data_sources(validator, spec, true))],
)];

/// The spec of a claim template.
pub const CLAIM_SPEC: Constraints =
    &[Include(COMMON_CLAIM_SPEC), Custom(|validator, spec| check_data_sources(validator, spec, false))];

const COMMON_CLAIM_SPEC: Constraints = &[
    Include(COMMON_STORAGE_SPEC),
    Optional("selector", SELECTOR),
    Always("resources", &[Always("requests", &[Always("storage", &[NotNull, Include(POSITIVE_QUANTITY)])])]),
    Optional("volumeAttributesClassName", &[NeedsGate(FeatureGate::VolumeAttributesClass, SUBDOMAIN)]),
];

const COMMON_STORAGE_SPEC: Constraints = &[
    Required("accessModes", &[Each(NON_EMPTY_ENUM), Custom(check_read_write_once_pod)]),
    Optional("storageClassName", SUBDOMAIN),
    Pointer("volumeMode", NON_EMPTY_ENUM),
];

const DATA_SOURCE: Constraints = &[
    Required("name", ANY),
    Required("kind", ANY),
    Optional("apiGroup", SUBDOMAIN),
    Without("apiGroup", &[Optional("kind", &[ReportAs(Invalid, &[OneOf(&["PersistentVolumeClaim"])])])]),
];

pub const VOLUME: Constraints = &[Always(
    "spec",
    &[
        Include(COMMON_STORAGE_SPEC),
        Always("capacity", &[Keys(&[OneOf(&["storage"])]), Always("storage", &[NotNull, Include(POSITIVE_QUANTITY)])]),
        Custom(check_single_source),
        Custom(check_recycle_policy),
        Include(VOLUME_SOURCES),
        Optional("local", &[Required("path", NO_PARENT_SEGMENTS)]),
        With("local", &[Required("nodeAffinity", ANY)]),
        Optional("nodeAffinity", &[Required("required", NODE_SELECTOR)]),
        Optional("csi", CSI),
        Optional("azureFile", &[Pointer("secretNamespace", NOT_EMPTY)]),
        Optional("cinder", &[Optional("secretRef", &[Required("namespace", ANY)])]),
        Optional("glusterfs", &[Pointer("endpointsNamespace", DNS_LABEL)]),
        Optional("iscsi", &[Optional("secretRef", &[Required("name", ANY)])]),
        Optional("storageos", &[Optional("secretRef", &[Required("namespace", ANY)])]),
        Pointer("volumeAttributesClassName", &[NeedsGate(FeatureGate::VolumeAttributesClass, SUBDOMAIN)]),
        With("volumeAttributesClassName", &[IfEnabled(FeatureGate::VolumeAttributesClass, &[Required("csi", ANY)])]),
    ],
)];

const CSI: Constraints = &[
    Required("driver", CSI_DRIVER_NAME),
    Required("volumeHandle", ANY),
    Optional("controllerPublishSecretRef", SECRET_REFERENCE),
    Optional("controllerExpandSecretRef", SECRET_REFERENCE),
    Optional("nodePublishSecretRef", SECRET_REFERENCE),
    Optional("nodeExpandSecretRef", SECRET_REFERENCE),
];

const SECRET_REFERENCE: Constraints = &[Required("name", SUBDOMAIN), Required("namespace", DNS_LABEL)];

fn check_read_write_once_pod(validator: &mut Validator, modes: Node) {
    let find_mode =
        |is_once_pod| key_by_field(modes.items(), "").find(|(mode, _)| (*mode == "ReadWriteOncePod") == is_once_pod);
    if let (Some((_, node)), Some(_)) = (find_mode(true), find_mode(false)) {
        validator.report_forbidden(node, "`ReadWriteOncePod` must not be combined with other access modes");
    }
}

fn check_data_sources(validator: &mut Validator, spec: Node, drops_unknown: bool) {
    let (source, reference) = (spec.get("dataSource"), spec.get("dataSourceRef"));
    if !is_zero(&reference.get("namespace")) {
        // The API server drops the whole reference from a claim, but not from a template.
        if drops_unknown && reference.get("namespace").is_set() {
            validator.check(reference, &[NeedsGate(FeatureGate::CrossNamespaceVolumeDataSource, ANY)]);
        }
        return;
    }
    if reference.is_set() {
        validator.check(reference, DATA_SOURCE);
    }
    if source.is_set() && !(drops_unknown && is_dropped_data_source(source, reference)) {
        validator.check(source, DATA_SOURCE);
    }
    let is_mismatch =
        |key| source.get(key).as_str_or_empty().zip(reference.get(key).as_str_or_empty()).is_some_and(|(a, b)| a != b);
    if source.is_map() && reference.is_map() && ["apiGroup", "kind", "name"].into_iter().any(is_mismatch) {
        validator.report_invalid(source, "must match `dataSourceRef`").help("keep only `dataSourceRef`");
    }
}

fn check_single_source(validator: &mut Validator, spec: Node) {
    // The API server allows `flexVolume` together with most other sources.
    let is_exclusive =
        |key: &str| matches!(key, "csi" | "local") || (VOLUME_SOURCE_KEYS.contains(&key) && key != "flexVolume");
    if !validator.check_at_most_one(&spec, is_exclusive) && spec.get("flexVolume").is_null() {
        validator.report_required(spec, "must specify a volume type, such as `csi`, `nfs` or `local`");
    }
}

fn check_recycle_policy(validator: &mut Validator, spec: Node) {
    let policy = spec.get("persistentVolumeReclaimPolicy");
    let is_root = |path: &str| path.starts_with('/') && path.split('/').all(|segment| matches!(segment, "" | "."));
    if policy.as_str() == Some("Recycle") && spec.get_path("hostPath.path").as_str().is_some_and(is_root) {
        validator.report_forbidden(policy, "must not be `Recycle` for a `hostPath` of `/`").help("use `Retain`");
    }
}
