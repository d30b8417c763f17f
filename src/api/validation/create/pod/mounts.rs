//! Validation of volume mounts and block devices, and of their volume references.

use super::iter_containers;
use super::volumes::index_volumes;
use crate::api::validation::create::constraint::*;
use crate::api::validation::create::small_map::NameIndex;
use crate::api::validation::create::text::*;
use crate::yaml::Node;

pub const MOUNTS: Constraints = &[Each(MOUNT), ReportAs(Invalid, &[Unique("mountPath")])];

pub const DEVICES: Constraints =
    &[Each(&[Required("name", ANY), Required("devicePath", NO_PARENT_SEGMENTS)]), ReportAs(Invalid, &[Unique("name")])];

const MOUNT: Constraints = &[
    Required("name", ANY),
    Required("mountPath", ANY),
    Optional("subPath", RELATIVE_PATH),
    Optional("subPathExpr", RELATIVE_PATH),
    With("subPathExpr", &[Optional("subPath", INVALID_IF_SET)]),
    Pointer("mountPropagation", NON_EMPTY_ENUM),
    Optional("bindMountOptions", &[NeedsGate(FeatureGate::VolumeBindMountOptions, ANY)]),
    Pointer(
        "recursiveReadOnly",
        &[NeedsGate(FeatureGate::RecursiveReadOnlyMounts, &[OneOf(&["Disabled", "IfPossible", "Enabled"])])],
    ),
    When(
        "recursiveReadOnly",
        &["IfPossible", "Enabled"],
        &[IfEnabled(FeatureGate::RecursiveReadOnlyMounts, RECURSIVE_READ_ONLY_MOUNT)],
    ),
];

const RECURSIVE_READ_ONLY_MOUNT: Constraints =
    &[ReportAs(ErrorType::Forbidden, &[Required("readOnly", ANY), Pointer("mountPropagation", &[OneOf(&["None"])])])];

pub fn check_mounts(validator: &mut Validator, spec: Node, claims: Node) {
    let mut volumes = None;
    for container in iter_containers(spec) {
        let get_items = |key| container.find_entry(key).map_or(&[][..], Node::items);
        let (mounts, devices) = (get_items("volumeMounts"), get_items("volumeDevices"));
        if mounts.is_empty() && devices.is_empty() {
            continue;
        }
        let volumes = volumes.get_or_insert_with(|| index_volumes(spec, claims));
        for (_, node) in key_by_field(mounts.iter().chain(devices), "name").filter(|(name, _)| volumes.is_missing(name))
        {
            validator.report_not_found(node, "volumes");
        }
        for (_, propagation) in key_by_field(mounts, "mountPropagation").filter(|(mode, _)| *mode == "Bidirectional") {
            if is_zero(&container.get_path("securityContext.privileged")) {
                validator
                    .report_forbidden(propagation, "`Bidirectional` requires a privileged container")
                    .help("set `securityContext.privileged: true`, or use `HostToContainer`");
            }
        }
        if !devices.is_empty() {
            check_volume_devices(validator, container, volumes);
        }
    }
}

fn check_volume_devices<'a>(validator: &mut Validator, container: &Node<'a>, volumes: &NameIndex<'a>) {
    let (mounts, devices) = (container.get("volumeMounts"), container.get("volumeDevices").items());
    let paths = key_by_field(mounts.items(), "mountPath").chain(key_by_field(devices, "devicePath"));
    validator.report_as(Invalid, |validator| validator.check_unique(paths));
    let mounted = NameIndex::from_items(&[(mounts, &["name"])]);
    let is_claim = |volume: &Node| {
        ["persistentVolumeClaim", "ephemeral", "metadata"].iter().any(|source| !volume.get(source).is_null())
    };
    for (name, node) in key_by_field(devices, "name") {
        if mounted.get(name).is_some() {
            validator.report_invalid(node, "must not also be in `volumeMounts`");
        } else if volumes.get(name).is_some_and(|volume| !is_claim(volume)) {
            validator.report_invalid(node, "must refer to a `persistentVolumeClaim` or `ephemeral` volume");
        }
    }
}
