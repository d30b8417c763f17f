//! The volume sources shared by pod volumes and PersistentVolumes.

use crate::api::validation::create::constraint::*;
use crate::api::validation::create::text::*;

pub const VOLUME_SOURCE_KEYS: [&str; 20] = [
    "hostPath",
    "nfs",
    "iscsi",
    "fc",
    "awsElasticBlockStore",
    "azureDisk",
    "azureFile",
    "cephfs",
    "cinder",
    "flexVolume",
    "flocker",
    "gcePersistentDisk",
    "glusterfs",
    "photonPersistentDisk",
    "portworxVolume",
    "quobyte",
    "rbd",
    "scaleIO",
    "storageos",
    "vsphereVolume",
];

const BYTE_RANGE: Constraints = &[Between(0, 255)];

pub const VOLUME_SOURCES: Constraints = &[
    Optional("hostPath", &[Required("path", NO_PARENT_SEGMENTS)]),
    Optional("nfs", &[Required("server", ANY), Required("path", ABSOLUTE_PATH)]),
    Optional(
        "iscsi",
        &[
            Required("targetPortal", ANY),
            Required("iqn", ISCSI_NAME),
            Pointer("initiatorName", ISCSI_NAME),
            Optional("lun", BYTE_RANGE),
            With("chapAuthDiscovery", &[Required("secretRef", ANY)]),
            With("chapAuthSession", &[Required("secretRef", ANY)]),
        ],
    ),
    Optional(
        "fc",
        &[
            AtLeastOne(&["targetWWNs", "wwids"]),
            ReportAs(Invalid, &[AtMostOne(&["targetWWNs", "wwids"])]),
            With("targetWWNs", &[Always("lun", &[NotNull, Include(BYTE_RANGE)])]),
        ],
    ),
    Optional("awsElasticBlockStore", &[Required("volumeID", ANY), Optional("partition", BYTE_RANGE)]),
    Optional("azureDisk", AZURE_DISK),
    Optional("azureFile", &[Required("secretName", ANY), Required("shareName", ANY)]),
    Optional("cephfs", &[Required("monitors", ANY)]),
    Optional("cinder", &[Required("volumeID", ANY), Optional("secretRef", &[Required("name", ANY)])]),
    Optional("flexVolume", &[Required("driver", ANY), Optional("options", &[Keys(FLEX_OPTION)])]),
    Optional(
        "flocker",
        &[
            AtLeastOne(&["datasetName", "datasetUUID"]),
            ReportAs(Invalid, &[AtMostOne(&["datasetName", "datasetUUID"])]),
        ],
    ),
    Optional("gcePersistentDisk", &[Required("pdName", ANY), Optional("partition", BYTE_RANGE)]),
    Optional("glusterfs", &[Required("endpoints", ANY), Required("path", ANY)]),
    Optional("photonPersistentDisk", &[Required("pdID", ANY)]),
    Optional("portworxVolume", &[Required("volumeID", ANY)]),
    Optional("quobyte", &[Required("registry", REGISTRY), Required("volume", ANY)]),
    Optional("rbd", &[Required("monitors", ANY), Required("image", ANY)]),
    Optional("scaleIO", &[Required("gateway", ANY), Required("system", ANY), Required("volumeName", ANY)]),
    Optional(
        "storageos",
        &[
            Required("volumeName", DNS_LABEL),
            Optional("volumeNamespace", DNS_LABEL),
            Optional("secretRef", &[Required("name", ANY)]),
        ],
    ),
    Optional("vsphereVolume", &[Required("volumePath", ANY)]),
];

const ISCSI_NAME: Constraints = &[Text(Format {
    name: "an iSCSI name",
    help: "write it like `iqn.2001-04.com.example:storage`, or start it with `eui.` or `naa.`",
    is_valid: |text| {
        let is_id = |id: &str, length| id.len() == length && consists_of(id, |byte| byte.is_ascii_alphanumeric());
        match text.split_at_checked(4) {
            Some(("iqn.", rest)) => {
                let has_date = rest.get(..4).is_some_and(is_digits)
                    && rest.get(4..5) == Some("-")
                    && rest.get(5..7).is_some_and(is_digits);
                let is_target =
                    |name: &str| !name.is_empty() && !name.contains([',', ';', '*', '&', '$', '|', ' ', '\t', '\n']);
                has_date && rest.split_once(':').is_some_and(|(_, name)| is_target(name))
            }
            Some(("eui.", id)) => is_id(id, 16),
            Some(("naa.", id)) => is_id(id, 32),
            _ => false,
        }
    },
})];

const AZURE_DISK: Constraints = &[
    Required("diskName", ANY),
    Pointer("cachingMode", NON_EMPTY_ENUM),
    Pointer("kind", NON_EMPTY_ENUM),
    When("kind", &["Managed"], &[Required("diskURI", &[ReportAs(Unsupported, MANAGED_DISK_URI)])]),
    Unless("kind", &["Managed"], &[Required("diskURI", &[ReportAs(Unsupported, BLOB_URI)])]),
];

const MANAGED_DISK_URI: Constraints = &[Text(Format {
    name: "a managed disk ID",
    help: "start it with `/subscriptions/`",
    is_valid: |id| id.starts_with("/subscriptions/"),
})];

const BLOB_URI: Constraints = &[Text(Format {
    name: "a blob URI",
    help: "start it with `https://`, or set `kind: Managed`",
    is_valid: |address| address.starts_with("https://"),
})];

const FLEX_OPTION: Constraints = &[Text(Format {
    name: "a key outside the reserved namespaces",
    help: "do not use the prefixes `kubernetes.io` and `k8s.io`",
    is_valid: |key| {
        let mut labels = key.split('/').next().unwrap_or(key).rsplit('.');
        !matches!((labels.next(), labels.next()), (Some("io"), Some("kubernetes" | "k8s")))
    },
})];

const REGISTRY: Constraints = &[Text(Format {
    name: "a list of registries",
    help: "write comma-separated `host:port` pairs",
    is_valid: |list| list.split(',').all(|registry| registry.contains(':')),
})];
