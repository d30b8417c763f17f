//! Storage classes and CSI drivers.

use std::collections::BTreeSet;

use super::constraint::*;
use super::metadata::SELECTOR;
use super::quantity::NON_NEGATIVE_QUANTITY;
use super::text::*;
use crate::yaml::Node;

/// Like an annotation key, a provisioner name is lowercased before validation.
const PROVISIONER: Constraints = &[Text(Format {
    name: "a provisioner name",
    help: "write it like `ebs.csi.aws.com` or `example.com/nfs`",
    is_valid: is_annotation_key,
})];

const PARAMETERS: Constraints = &[ReportAs(TooLong, &[Size(0, 512)]), ReportAs(Invalid, &[Keys(NOT_EMPTY)])];

pub const STORAGE_CLASS: Constraints = &[
    Required("provisioner", PROVISIONER),
    Optional("parameters", PARAMETERS),
    Optional("reclaimPolicy", &[OneOf(&["Delete", "Retain"])]),
    Pointer("volumeBindingMode", NON_EMPTY_ENUM),
    Optional("allowedTopologies", &[Each(TOPOLOGY), Custom(check_unique_topologies)]),
];

const TOPOLOGY: Constraints = &[Required(
    "matchLabelExpressions",
    &[Each(&[Always("key", QUALIFIED_NAME), Required("values", &[Unique("")])]), Unique("key")],
)];

fn check_unique_topologies(validator: &mut Validator, topologies: Node) {
    if topologies.items().len() < 2 {
        return;
    }
    let mut seen = BTreeSet::new();
    for topology in topologies.items().iter().filter(|topology| !topology.has_placeholders()) {
        let pairs = topology.get("matchLabelExpressions").items().iter().flat_map(|expression| {
            expression.get("values").items().iter().map(|value| (expression.get("key").as_str(), value.as_str()))
        });
        if !seen.insert(pairs.collect::<BTreeSet<_>>()) {
            validator.report(*topology, ErrorType::Duplicate, "an earlier item has the same `matchLabelExpressions`");
        }
    }
}

pub const ATTRIBUTES_CLASS: Constraints =
    &[Required("driverName", PROVISIONER), Always("parameters", &[Size(1, usize::MAX), Include(PARAMETERS)])];

pub const CSI_DRIVER: Constraints = &[Optional(
    "spec",
    &[
        Pointer("fsGroupPolicy", &[OneOf(&["ReadWriteOnceWithFSType", "File", "None"])]),
        Optional("volumeLifecycleModes", &[Each(&[OneOf(&["Persistent", "Ephemeral"])])]),
        Pointer(
            "nodeAllocatableUpdatePeriodSeconds",
            &[NeedsGate(FeatureGate::MutableCSINodeAllocatableCount, &[Between(10, i64::MAX)])],
        ),
        Optional("preventPodSchedulingIfMissing", &[Since(36, &[NeedsGate(FeatureGate::VolumeLimitScaling, ANY)])]),
        Without(
            "tokenRequests",
            &[Pointer(
                "serviceAccountTokenInSecrets",
                &[NeedsGate(FeatureGate::CSIServiceAccountTokenSecrets, INVALID_IF_SET)],
            )],
        ),
        Optional(
            "tokenRequests",
            &[Each(&[Pointer("expirationSeconds", &[Between(600, 1 << 32)])]), UniqueEvenIfEmpty("audience")],
        ),
    ],
)];

pub const CSI_NODE: Constraints = &[Optional(
    "spec",
    &[Optional(
        "drivers",
        &[
            Each(&[
                Required("name", CSI_DRIVER_NAME),
                Required("nodeID", &[ReportAs(Invalid, &[Size(1, 256)])]),
                Optional("allocatable", &[Optional("count", NON_NEGATIVE)]),
                Optional("topologyKeys", &[Each(QUALIFIED_NAME), Unique("")]),
            ]),
            Unique("name"),
        ],
    )],
)];

pub const CAPACITY: Constraints = &[
    Always("storageClassName", SUBDOMAIN),
    Optional("nodeTopology", SELECTOR),
    Optional("capacity", NON_NEGATIVE_QUANTITY),
];

pub const ATTACHMENT: Constraints = &[Required(
    "spec",
    &[
        Required("attacher", CSI_DRIVER_NAME),
        Always("nodeName", SUBDOMAIN),
        Required(
            "source",
            &[ExactlyOne(&["persistentVolumeName", "inlineVolumeSpec"]), Optional("persistentVolumeName", SUBDOMAIN)],
        ),
    ],
)];
