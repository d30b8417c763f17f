//! Object metadata, labels and label selectors.

use super::constraint::*;
use super::text::*;
use crate::api::Object;
use crate::diagnostics::message;
use crate::yaml::{Node, Value};

pub const LABELS: Constraints = &[Keys(QUALIFIED_NAME), Each(LABEL_VALUE)];

const ANNOTATIONS: Constraints = &[Keys(ANNOTATION_KEY), Custom(check_annotations_size)];

/// The only constraints that apply to a template's metadata.
pub const LABELS_AND_ANNOTATIONS: Constraints = &[Optional("labels", LABELS), Optional("annotations", ANNOTATIONS)];

pub const CLAIM_TEMPLATE_METADATA: Constraints = &[
    Include(LABELS_AND_ANNOTATIONS),
    Custom(|validator, metadata| {
        let other_fields = metadata.entries().filter(|entry| !matches!(entry.key, "labels" | "annotations"));
        for entry in other_fields.filter(|entry| is_non_zero(entry) || entry.is_list() && !entry.has_placeholders()) {
            validator.check(*entry, &[Never("set only `labels` and `annotations` in a claim template")]);
        }
    }),
];

pub const METADATA: Constraints = &[
    Optional("annotations", ANNOTATIONS),
    Optional("finalizers", &[Each(QUALIFIED_NAME), Custom(check_finalizer_conflict)]),
    Optional("ownerReferences", &[ReportAs(Invalid, &[Each(OWNER_REFERENCE)]), Custom(check_single_controller)]),
];

/// Most built-in kinds require a domain prefix on finalizers; custom resources do not.
pub const PREFIXED_FINALIZERS: Constraints = &[Optional(
    "finalizers",
    &[Each(&[Text(Format {
        name: "a standard or domain-qualified finalizer name",
        help: "write it like `example.com/cleanup`",
        is_valid: |text| text.contains('/') || matches!(text, "kubernetes" | "orphan" | "foregroundDeletion"),
    })])],
)];

pub const SELECTOR: Constraints = &[
    Optional("matchLabels", LABELS),
    Optional(
        "matchExpressions",
        &[Each(&[
            ReportAs(Invalid, &[Always("operator", &[OneOf(&["In", "NotIn", "Exists", "DoesNotExist"])])]),
            Include(REQUIREMENT),
            Optional("values", &[Each(LABEL_VALUE)]),
        ])],
    ),
];

/// The constraints shared by label selector and node selector requirements.
pub const REQUIREMENT: Constraints = &[
    Always("key", QUALIFIED_NAME),
    When("operator", &["In", "NotIn"], &[Required("values", ANY)]),
    When("operator", &["Exists", "DoesNotExist"], &[Optional("values", FORBIDDEN)]),
];

const OWNER_REFERENCE: Constraints = &[
    Required(
        "apiVersion",
        &[Text(Format {
            name: "an API version",
            help: "write it like `apps/v1`",
            is_valid: |text| !text.ends_with('/') && text.matches('/').count() < 2,
        })],
    ),
    Required("kind", ANY),
    Required("name", ANY),
    Required("uid", ANY),
    When(
        "apiVersion",
        &["v1", "/v1"],
        &[When("kind", &["Event"], &[Always("kind", &[Never("an Event cannot be an owner")])])],
    ),
];

pub fn check_labels(validator: &mut Validator, object: &Object) {
    // The API server overwrites this label.
    let is_overwritten = |key| key == "kubernetes.io/metadata.name" && object.kind == "Namespace";
    for label in object.metadata().get("labels").entries().filter(|label| !is_overwritten(label.key)) {
        validator.check(key_to_node(label), QUALIFIED_NAME);
        validator.check(*label, LABEL_VALUE);
    }
}

/// Checks `name` and `generateName` against the kind's `name_constraints`.
pub fn check_names(validator: &mut Validator, metadata: Node, name_constraints: Constraints) {
    let (name, prefix) = (metadata.get("name"), metadata.get("generateName"));
    if !is_zero(&name) {
        validator.check(name, name_constraints);
    } else if is_zero(&prefix) {
        validator.report_required(name, "`name` or `generateName` is required").missing_field("metadata.name");
    }
    if let Some(text) = prefix.as_str().filter(|text| !text.is_empty()) {
        // The path segment rule rejects `.` and `..` as complete names, but not as prefixes.
        if !matches!(text, "." | "..") {
            validator.check(Node { value: Value::Str(&mask_trailing_dash(text)), ..prefix }, name_constraints);
        }
        if is_zero(&name) {
            const MAX_PREFIX_LENGTH: usize = 58;
            let generated = format!("{}xxxxx", &text[..text.floor_char_boundary(MAX_PREFIX_LENGTH)]);
            validator.check(Node { value: Value::Str(&generated), ..prefix }, name_constraints);
        }
    }
}

fn check_annotations_size(validator: &mut Validator, annotations: Node) {
    const MAX_ANNOTATIONS_BYTES: usize = 256 << 10;
    let size: usize = annotations.entries().map(|entry| entry.key.len() + entry.as_str().map_or(0, str::len)).sum();
    if size > MAX_ANNOTATIONS_BYTES {
        validator.report(
            annotations,
            ErrorType::TooLong,
            message!("has {} bytes, but the maximum is {}", size, MAX_ANNOTATIONS_BYTES),
        );
    }
}

fn check_finalizer_conflict(validator: &mut Validator, finalizers: Node) {
    if let (Some(orphan), Some(_)) =
        (find_string_item(finalizers, "orphan"), find_string_item(finalizers, "foregroundDeletion"))
    {
        validator.report_invalid(*orphan, "must not be combined with `foregroundDeletion`");
    }
}

fn check_single_controller(validator: &mut Validator, owners: Node) {
    let flags = owners.items().iter().map(|owner| owner.get("controller"));
    for flag in flags.filter(|flag| flag.as_bool() == Some(true)).skip(1) {
        validator.report_invalid(flag, "only one owner reference can be the controller");
    }
}
