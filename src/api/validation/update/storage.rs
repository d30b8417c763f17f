//! Update validation for PersistentVolumeClaims, PersistentVolumes, StorageClasses and CSINodes.

use rustc_hash::FxHashMap;

use super::Rejection::{Forbidden, Immutable};
use super::{NEW_CLASS_HELP, RESTORE_HELP, Rejection, Update, data};
use crate::api::diff::{self, Change, Comparison};
use crate::api::quantity::Quantity;
use crate::api::schema::builtin::FeatureGate;
use crate::api::{KubernetesVersion, Object};
use crate::diagnostics::{Condition, message, user_key};
use crate::text::Span;
use crate::yaml::{FieldPath, Node};

const NEW_CLAIM_HELP: &str = "restore the old value, or create a claim with a new name and copy the data";
const IMMUTABLE_CLAIM_SPEC: Rejection =
    Forbidden("spec is immutable after creation except resources.requests and volumeAttributesClassName");
const NOT_RESIZABLE: Rejection = Forbidden("the storageclass that provisions the pvc must support resize");
const STORAGE_REQUEST: &str = "spec.resources.requests.storage";
const CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";

/// Lists the StorageClasses that the cluster may have. It is called only if a claim's size or class changes.
pub type StorageClassLookup<'a> = &'a dyn Fn() -> Vec<StorageClass>;

/// The properties of a StorageClass that decide whether a claim can be updated.
#[derive(Clone)]
pub struct StorageClass {
    name: String,
    is_default: bool,
    can_expand: Option<bool>,
    path: String,
    span: Span,
}

impl StorageClass {
    /// Summarizes `class`, which is defined at `span` in the file at `path`. Returns `None` if its name is unknown.
    pub fn new(class: &Object, path: &str, span: Span) -> Option<Self> {
        let allow_expansion = class.root.get("allowVolumeExpansion");
        Some(Self {
            name: class.name().as_str()?.to_owned(),
            is_default: class.get_annotation("storageclass.kubernetes.io/is-default-class").as_str() == Some("true"),
            can_expand: if allow_expansion.is_null() { Some(false) } else { allow_expansion.as_bool() },
            path: path.to_owned(),
            span,
        })
    }
}

pub fn check_storage_class(update: &mut Update) {
    // From 1.36, these fields are compared semantically, so an empty map equals an absent one.
    if update.version >= KubernetesVersion(36) {
        return ["provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"]
            .into_iter()
            .for_each(|field| update.require_immutable(field, NEW_CLASS_HELP));
    }
    const IMMUTABLE_PARAMETERS: Rejection = Forbidden("updates to parameters are forbidden");
    update.require_unchanged("provisioner", Forbidden("updates to provisioner are forbidden"), NEW_CLASS_HELP);
    update.require_unchanged("parameters", IMMUTABLE_PARAMETERS, NEW_CLASS_HELP);
    update.require_unchanged("reclaimPolicy", Forbidden("updates to reclaimPolicy are forbidden"), NEW_CLASS_HELP);
    update.require_immutable("volumeBindingMode", NEW_CLASS_HELP);
    data::reject_empty_map(update, "parameters", IMMUTABLE_PARAMETERS);
}

pub fn check_claim(update: &mut Update) {
    check_class_annotation(update);
    if !update.is_modified("spec") {
        return;
    }
    let mut mutable_fields = vec!["resources.requests.storage", "volumeAttributesClassName"];
    for (key, field) in [("storageClassName", "spec.storageClassName"), ("volumeName", "spec.volumeName")] {
        if update.get_before(field).is_null() {
            mutable_fields.push(key);
            check_first_assignment(update, field);
        }
    }
    if let Some(change) = update.find_change_except("spec", &mutable_fields) {
        update.reject_change(&change, "spec", IMMUTABLE_CLAIM_SPEC).help(NEW_CLAIM_HELP);
    }
    check_storage_request(update);
}

/// Checks the legacy storage class annotation, which may only migrate to `storageClassName` with the same value.
fn check_class_annotation(update: &mut Update) {
    let (before, after) = (update.base.get_annotation(CLASS_ANNOTATION), update.head.get_annotation(CLASS_ANNOTATION));
    let (old_field, new_field) =
        (update.base.spec().get("storageClassName"), update.head.spec().get("storageClassName"));
    let is_migrated = after.is_null()
        && (update.has_live_state() || (old_field.is_null() && diff::is_identical(&before, &new_field)));
    let build_path = || FieldPath::from_dotted("metadata.annotations").with_key(CLASS_ANNOTATION);
    if !is_migrated
        && !diff::is_identical(&before, &after)
        && let Some(change) = update.resolve_comparison(diff::compare(build_path(), before, after, &[]))
    {
        update.reject_change(&change, "metadata.annotations", Immutable).help(NEW_CLAIM_HELP);
    }
}

/// Checks the first assignment of `field`. The cluster assigns a claim's default class and volume, and the
/// manifest may later set the same values.
fn check_first_assignment<'a>(update: &mut Update<'a>, field: &'a str) {
    let Some(change) = update.find_change(field).filter(|_| !update.has_live_state()) else { return };
    let is_class = field == "spec.storageClassName";
    let is_default = |update: &Update| {
        find_storage_classes(update, None).iter().any(|class| Some(&*class.name) == change.after.as_str())
    };
    if let Some(annotated_class) = update.base.get_annotation(CLASS_ANNOTATION).as_str().filter(|_| is_class) {
        if change.after.as_str() != Some(annotated_class) {
            update
                .reject_change(&change, "spec", IMMUTABLE_CLAIM_SPEC)
                .note(message!("the stored claim's annotation sets the class {}", user_key(annotated_class)))
                .help(NEW_CLAIM_HELP);
        }
    } else if !is_class || !is_default(update) {
        update
            .reject_change(&change, "spec", IMMUTABLE_CLAIM_SPEC)
            .condition(Condition::assume(
                "this assumes that the cluster has already assigned a different value to the claim",
            ))
            .help("use the value of the live claim");
    }
}

fn check_storage_request(update: &mut Update) {
    let Some(change) = update.find_change(STORAGE_REQUEST) else { return };
    let (Some(before), Some(after)) = (Quantity::from_node(change.before), Quantity::from_node(change.after)) else {
        return;
    };
    if after < before {
        // After a failed expansion, the request may be reduced to any value above the actual capacity.
        let capacity = Quantity::from_node(update.base.root.get_path("status.capacity.storage"));
        if !FeatureGate::RecoverVolumeExpansionFailure.is_enabled(update.version)
            || capacity.is_none_or(|capacity| after <= capacity)
        {
            update
                .reject_change(&change, STORAGE_REQUEST, Forbidden("field can not be less than status.capacity"))
                .help(NEW_CLAIM_HELP);
        }
        return;
    }
    let annotated_class = update.base.get_annotation(CLASS_ANNOTATION);
    let class_name =
        if annotated_class.is_null() { update.get_before("spec.storageClassName") } else { annotated_class };
    if class_name.as_str() == Some("") {
        update
            .reject_change(&change, STORAGE_REQUEST, Forbidden("only dynamically provisioned pvc can be resized"))
            .help(NEW_CLAIM_HELP);
    } else if !class_name.is_unknown() {
        check_expansion(update, &change, class_name.as_str());
    }
}

fn check_expansion(update: &mut Update, change: &Change, class_name: Option<&str>) {
    const HELP: &str = "set `allowVolumeExpansion: true` on the class, if its driver can expand volumes";
    let storage_classes = find_storage_classes(update, class_name);
    let forbids_expansion = |class: &StorageClass| class.can_expand == Some(false);
    let assumption = match class_name {
        _ if !storage_classes.is_empty() && !storage_classes.iter().any(forbids_expansion) => return,
        Some(_) if !storage_classes.is_empty() && storage_classes.iter().all(forbids_expansion) => None,
        Some(name) => {
            Some(message!("this assumes that the StorageClass {} does not allow volume expansion", user_key(name)))
        }
        None => Some("this assumes that the cluster's default StorageClass does not allow volume expansion".into()),
    };
    let violation = update.reject_change(change, STORAGE_REQUEST, NOT_RESIZABLE);
    violation.condition(assumption.map(Condition::assume)).help(HELP);
    for class in storage_classes {
        violation.related(&class.path, class.span, "the StorageClass is defined here");
    }
}

/// Returns the StorageClasses named `name`, or the default classes if `name` is `None`.
fn find_storage_classes(update: &Update, name: Option<&str>) -> Vec<StorageClass> {
    let mut classes = (update.list_storage_classes)();
    classes.retain(|class| name.map_or(class.is_default, |name| name == class.name));
    classes
}

pub fn check_persistent_volume(update: &mut Update) {
    const HELP: &str = "restore the old value, or add a PersistentVolume with a new name";
    if !update.is_modified("spec") {
        return;
    }
    let mut mutable_fields = vec![
        "accessModes",
        "capacity",
        "claimRef",
        "mountOptions",
        "persistentVolumeReclaimPolicy",
        "storageClassName",
    ];
    if update.get_before("spec.csi.controllerExpandSecretRef").is_null() {
        mutable_fields.push("csi.controllerExpandSecretRef");
    }
    if !update.get_after("spec.volumeAttributesClassName").is_null()
        || !FeatureGate::VolumeAttributesClass.is_enabled(update.version)
    {
        mutable_fields.push("volumeAttributesClassName");
    }
    let (before, after) = update.get_values("spec.nodeAffinity");
    mutable_fields.push("nodeAffinity");
    if !before.is_null() && !is_beta_label_migration(before, after) {
        update.require_immutable_without_gate("spec.nodeAffinity", &[], FeatureGate::MutablePVNodeAffinity, HELP);
    }
    let Some(change) = update.find_change_except("spec", &mutable_fields) else { return };
    let (field, rejection) = match change.path.keys().nth(1) {
        Some("volumeMode") => ("spec.volumeMode", Immutable),
        Some("volumeAttributesClassName") => {
            ("spec.volumeAttributesClassName", Forbidden("update from non-nil value to nil is forbidden"))
        }
        _ => ("spec", Forbidden("spec.persistentvolumesource is immutable after creation")),
    };
    update.reject_change(&change, field, rejection).help(HELP);
}

/// Returns whether the node affinities differ only in beta label keys that are replaced by their GA equivalents.
fn is_beta_label_migration(before: Node, after: Node) -> bool {
    const LABEL_REPLACEMENTS: &[(&str, &str)] = &[
        ("beta.kubernetes.io/arch", "kubernetes.io/arch"),
        ("beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type"),
        ("beta.kubernetes.io/os", "kubernetes.io/os"),
        ("failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"),
        ("failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"),
    ];
    fn iter_expression_keys(affinity: Node<'_>) -> impl Iterator<Item = Option<&str>> {
        let terms = affinity.get_path("required.nodeSelectorTerms").items().iter();
        terms.flat_map(|term| term.get("matchExpressions").items()).map(|expression| expression.get("key").as_str())
    }
    let comparison =
        diff::compare(FieldPath::default(), before, after, &["required.nodeSelectorTerms.matchExpressions.key"]);
    matches!(comparison, Comparison::Same)
        && iter_expression_keys(before)
            .zip(iter_expression_keys(after))
            .all(|(old, new)| old == new || old.zip(new).is_some_and(|pair| LABEL_REPLACEMENTS.contains(&pair)))
}

/// Checks that existing driver entries are unchanged. Entries may be added or removed.
pub fn check_csi_node_drivers(update: &mut Update) {
    let (before, after) = update.get_values("spec.drivers");
    let old_drivers: FxHashMap<_, _> =
        before.items().iter().map(|driver| (driver.get("name").as_text(), *driver)).collect();
    let mutable_fields: &[_] =
        if FeatureGate::MutableCSINodeAllocatableCount.is_enabled(update.version) { &["allocatable"] } else { &[] };
    for (index, driver) in after.items().iter().enumerate() {
        let Some(old) = old_drivers.get(&driver.get("name").as_text()) else { continue };
        let path = FieldPath::from_dotted("spec.drivers").with_index(index);
        if let Some(change) = update.resolve_comparison(diff::compare(path, *old, *driver, mutable_fields)) {
            update.reject_change(&change, "spec.drivers", Immutable).help(RESTORE_HELP);
        }
    }
}
