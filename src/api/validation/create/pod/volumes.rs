//! The volumes of a pod.

use super::env::DOWNWARD_API_FILE_SOURCE;
use super::projections::PROJECTED;
use crate::api::validation::create::constraint::*;
use crate::api::validation::create::core::claims::CLAIM_SPEC;
use crate::api::validation::create::core::volume_sources::{VOLUME_SOURCE_KEYS, VOLUME_SOURCES};
use crate::api::validation::create::metadata::CLAIM_TEMPLATE_METADATA;
use crate::api::validation::create::quantity::NON_NEGATIVE_QUANTITY;
use crate::api::validation::create::small_map::NameIndex;
use crate::api::validation::create::text::*;
use crate::diagnostics::{code, message};
use crate::yaml::Node;

/// Checks the volumes of `spec`, skipping each one that a claim template in `claims` overrides.
pub fn check_volumes(validator: &mut Validator, spec: Node, claims: Node) {
    let Some(volumes) = spec.find_entry("volumes") else { return };
    let claims = NameIndex::from_items(&[(claims, &["metadata", "name"])]);
    let is_effective = |volume: &&Node| volume.get("name").as_str().is_none_or(|name| claims.get(name).is_none());
    let effective_volumes = volumes.items().iter().filter(is_effective);
    let supports_image_volumes = validator.is_enabled(FeatureGate::ImageVolume);
    let is_dropped =
        |volume: &&Node| !supports_image_volumes && volume.find_entry("image").is_some_and(|image| !image.is_null());
    for volume in effective_volumes.clone().filter(is_dropped) {
        validator.report_dropped_field(&volume.get("image"), FeatureGate::ImageVolume);
    }
    let effective_volumes = effective_volumes.filter(|volume| !is_dropped(volume));
    effective_volumes
        .clone()
        .for_each(|volume| validator.check(*volume, &[Required("name", DNS_LABEL), Custom(check_volume_source)]));
    validator.check_unique(key_by_field(effective_volumes, "name"));
}

/// Indexes the volumes of `spec` by name. A claim template in `claims` overrides a volume with the same name.
pub fn index_volumes<'a>(spec: Node<'a>, claims: Node<'a>) -> NameIndex<'a> {
    NameIndex::from_items(&[(claims, &["metadata", "name"]), (spec.get("volumes"), &["name"])])
}

/// Checks the source of `volume`. A volume with no source defaults to `emptyDir`.
fn check_volume_source(validator: &mut Validator, volume: Node) {
    let mut previous_source: Option<&str> = None;
    for source in volume.entries().filter(|entry| entry.is_map()) {
        let constraints: Constraints = match source.key {
            "configMap" => &[Required("name", ANY), Include(KEY_TO_PATH_ITEMS), Include(DEFAULT_FILE_ATTRIBUTES)],
            "secret" => &[Required("secretName", ANY), Include(KEY_TO_PATH_ITEMS), Include(DEFAULT_FILE_ATTRIBUTES)],
            "emptyDir" => &[
                Pointer("mode", &[NeedsGate(FeatureGate::EmptyDirVolumeMode, ANY)]),
                ReportAs(ErrorType::Forbidden, &[Optional("sizeLimit", NON_NEGATIVE_QUANTITY)]),
            ],
            "persistentVolumeClaim" => &[Required("claimName", ANY)],
            "downwardAPI" => &[Include(DOWNWARD_API_ITEMS), Include(DEFAULT_FILE_ATTRIBUTES)],
            "projected" => PROJECTED,
            "ephemeral" => &[Required("volumeClaimTemplate", CLAIM_TEMPLATE)],
            "csi" => {
                &[Required("driver", CSI_DRIVER_NAME), Optional("nodePublishSecretRef", &[Required("name", SUBDOMAIN)])]
            }
            "gitRepo" => &[Required("repository", ANY), Optional("directory", RELATIVE_PATH)],
            "image" => &[
                Since(37, &[Required("reference", ANY)]),
                Optional("pullPolicy", &[OneOf(&["Always", "IfNotPresent", "Never"])]),
            ],
            key if VOLUME_SOURCE_KEYS.contains(&key) => {
                validator.check(volume, VOLUME_SOURCES);
                ANY
            }
            _ => continue,
        };
        validator.check(*source, constraints);
        if let Some(previous_source) = previous_source.replace(source.key) {
            validator
                .report_forbidden(
                    *source,
                    message!("must not specify more than one volume type, and {} is set", code(previous_source)),
                )
                .help("split it into two volumes");
        }
    }
}

const FILE_MODE: Constraints = &[Custom(|validator, mode| {
    if mode.as_int().is_some_and(|bits| !(0..=0o777).contains(&bits)) {
        validator
            .report_invalid(mode, "must be a number between 0 and 0777 (octal), inclusive")
            .help("write it in octal with a leading zero, such as 0644; JSON needs the decimal form, such as 420");
    }
})];

pub const FILE_OWNER: Constraints = &[NeedsGate(FeatureGate::AtomicWriteVolumeUserFields, ANY)];

pub const DEFAULT_FILE_ATTRIBUTES: Constraints =
    &[Optional("defaultMode", FILE_MODE), Pointer("defaultUser", FILE_OWNER)];

pub const FILE_PATH: Constraints = &[
    Include(RELATIVE_PATH),
    Text(Format {
        name: "a path that does not start with `..`",
        help: "the kubelet reserves names that start with `..`",
        is_valid: |path| !path.starts_with(".."),
    }),
];

const FILE: Constraints = &[Required("path", FILE_PATH), Optional("mode", FILE_MODE), Pointer("user", FILE_OWNER)];
pub const KEY_TO_PATH_ITEMS: Constraints = &[Optional("items", &[Each(&[Required("key", ANY), Include(FILE)])])];
pub const DOWNWARD_API_ITEMS: Constraints =
    &[Optional("items", &[Each(&[Include(FILE), Include(DOWNWARD_API_FILE_SOURCE)])])];

const CLAIM_TEMPLATE: Constraints = &[Required("spec", CLAIM_SPEC), Optional("metadata", CLAIM_TEMPLATE_METADATA)];
