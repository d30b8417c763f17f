//! Validation of environment variables, and of the downward API references that volumes also use.

use super::iter_containers;
use super::volumes::index_volumes;
use crate::api::quantity::{Quantity, canonicalize_quantity};
use crate::api::validation::create::constraint::*;
use crate::api::validation::create::text::*;
use crate::diagnostics::{message, user_value};
use crate::yaml::Node;

pub const VARIABLES: Constraints = &[
    Each(&[
        Required("name", VARIABLE_NAME),
        Optional("valueFrom", VALUE_FROM),
        With("valueFrom", &[Optional("value", INVALID_IF_SET)]),
    ]),
    MergeKey("name"),
];

pub const ENV_FROM_SOURCE: Constraints = &[
    ReportAs(Invalid, &[ExactlyOne(&["configMapRef", "secretRef"])]),
    Optional("prefix", VARIABLE_NAME),
    Optional("configMapRef", &[Required("name", SUBDOMAIN_PREFIX)]),
    Optional("secretRef", &[Required("name", SUBDOMAIN_PREFIX)]),
];

const VARIABLE_NAME: Constraints = &[Relaxed {
    gate: FeatureGate::RelaxedEnvironmentVariableValidation,
    strict: &[Text(Format {
        name: "an environment variable name",
        help: "use letters, digits, `_`, `-` and `.`, not starting with a digit",
        is_valid: |text| is_file_name(text) && !text.starts_with(|first: char| first.is_ascii_digit()),
    })],
    relaxed: &[Text(Format {
        name: "an environment variable name",
        help: "use printable ASCII characters other than `=`",
        is_valid: |text| consists_of(text, |byte| matches!(byte, b' '..=b'~') && byte != b'='),
    })],
}];

const VALUE_SOURCE_KEYS: &[&str] = &["secretKeyRef", "configMapKeyRef", "fieldRef", "resourceFieldRef", "fileKeyRef"];

const VALUE_FROM: Constraints = &[
    ReportAs(
        Invalid,
        &[
            AtLeastOne(VALUE_SOURCE_KEYS),
            Custom(|validator, source| {
                let has_env_files = validator.is_enabled(FeatureGate::EnvFiles);
                validator.check_at_most_one(&source, |key| {
                    VALUE_SOURCE_KEYS.contains(&key) && (has_env_files || key != "fileKeyRef")
                });
            }),
        ],
    ),
    Optional("fileKeyRef", &[NeedsGate(FeatureGate::EnvFiles, FILE_KEY_REFERENCE)]),
    Optional("secretKeyRef", KEY_REFERENCE),
    Optional("configMapKeyRef", KEY_REFERENCE),
    Optional(
        "fieldRef",
        &[Optional("apiVersion", &[ReportAs(Invalid, &[OneOf(&["v1"])])]), Required("fieldPath", ENV_FIELD_PATH)],
    ),
    Optional("resourceFieldRef", RESOURCE_REFERENCE),
];

const FILE_KEY_REFERENCE: Constraints =
    &[Required("key", VARIABLE_NAME), Required("volumeName", DNS_LABEL), Required("path", NO_PARENT_SEGMENTS)];

const KEY_REFERENCE: Constraints = &[Always("name", SUBDOMAIN), Required("key", DATA_KEY)];

/// The content source of a file in a downward API volume.
pub const DOWNWARD_API_FILE_SOURCE: Constraints = &[
    AtLeastOne(&["fieldRef", "resourceFieldRef"]),
    ReportAs(Invalid, &[AtMostOne(&["fieldRef", "resourceFieldRef"])]),
    Optional(
        "fieldRef",
        &[Optional("apiVersion", &[ReportAs(Invalid, &[OneOf(&["v1"])])]), Required("fieldPath", VOLUME_FIELD_PATH)],
    ),
    Optional("resourceFieldRef", &[Required("containerName", ANY), Include(RESOURCE_REFERENCE)]),
];

const ENV_FIELD_PATH: Constraints = &[Text(Format {
    name: "a field path that the downward API supports for environment variables",
    help: "use `metadata.name`, `.namespace`, `.uid`, `.labels['key']` or `.annotations['key']`, `spec.nodeName`, \
        `spec.serviceAccountName`, or `status.podIP`, `.podIPs`, `.hostIP` or `.hostIPs`",
    is_valid: |path| {
        is_metadata_value(path)
            || matches!(path.strip_prefix("spec."), Some("nodeName" | "host" | "serviceAccountName"))
            || matches!(path.strip_prefix("status."), Some("podIP" | "podIPs" | "hostIP" | "hostIPs"))
    },
})];

const VOLUME_FIELD_PATH: Constraints = &[Text(Format {
    name: "a field path that the downward API supports for volumes",
    help: "use `metadata.name`, `.namespace`, `.uid`, `.labels` or `.annotations`; the last two may take `['key']`",
    is_valid: |path| is_metadata_value(path) || matches!(path, "metadata.labels" | "metadata.annotations"),
})];

fn is_metadata_value(path: &str) -> bool {
    let parse_subscript = |map| path.strip_prefix(map)?.strip_suffix("']");
    matches!(path, "metadata.name" | "metadata.namespace" | "metadata.uid")
        || parse_subscript("metadata.labels['").is_some_and(is_qualified_name)
        || parse_subscript("metadata.annotations['").is_some_and(is_annotation_key)
}

const RESOURCE_REFERENCE: Constraints = &[
    Required(
        "resource",
        &[ReportAs(
            Unsupported,
            &[Text(Format {
                name: "a container resource that the downward API supports",
                help: "write `limits.` or `requests.`, then `cpu`, `memory`, `ephemeral-storage` or `hugepages-<size>`",
                is_valid: |text| {
                    let name = text.strip_prefix("limits.").or(text.strip_prefix("requests.")).unwrap_or_default();
                    matches!(name, "cpu" | "memory" | "ephemeral-storage") || name.starts_with("hugepages-")
                },
            })],
        )],
    ),
    Custom(check_divisor),
];

/// Checks that each `fileKeyRef` of `spec` names an `emptyDir` volume. `claims` are a StatefulSet's claim templates.
pub fn check_env_file_volumes(validator: &mut Validator, spec: Node, claims: Node) {
    if !validator.is_enabled(FeatureGate::EnvFiles) {
        return;
    }
    let variables = iter_containers(spec).filter_map(|container| container.find_entry("env")).flat_map(Node::items);
    let references = variables.filter_map(|variable| variable.find_entry("valueFrom")?.find_entry("fileKeyRef"));
    let mut volumes = None;
    for (name, node) in key_by_field(references, "volumeName") {
        let volumes = volumes.get_or_insert_with(|| index_volumes(spec, claims));
        // A volume without a source defaults to `emptyDir`.
        let is_other_source = |entry: &Node| entry.is_map() && entry.key != "emptyDir";
        if volumes.is_missing(name) {
            validator.report_not_found(node, "volumes");
        } else if volumes.get(name).is_some_and(|volume| volume.entries().any(is_other_source)) {
            validator.report_invalid(node, "must refer to an `emptyDir` volume");
        }
    }
}

fn check_divisor(validator: &mut Validator, reference: Node) {
    const BYTE_DIVISORS: [&str; 13] =
        ["1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"];
    let divisor = reference.get("divisor");
    let (Some(resource), Some(quantity)) = (reference.get("resource").as_str(), Quantity::from_node(divisor)) else {
        return;
    };
    let units: &[&str] = if resource.ends_with(".cpu") { &["1m", "1"] } else { &BYTE_DIVISORS };
    let is_unit = |(number, unit)| number == 1 && units.iter().any(|allowed| &allowed[1..] == unit);
    if quantity != Quantity::ZERO && !canonicalize_quantity(divisor).is_some_and(is_unit) {
        validator
            .report_invalid(divisor, message!("must be {} for {}", list_alternatives(units), user_value(resource)));
    }
}
