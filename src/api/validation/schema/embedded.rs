//! An object embedded in a custom resource: `x-kubernetes-embedded-resource`.

use super::validator::{COMMON_OBJECT_SCHEMA, Cursor, SchemaValidator, ValidationMode};
use crate::api::validation::create::constraint::*;
use crate::api::validation::create::metadata::{LABELS, METADATA};
use crate::api::validation::create::text::{DNS_LABEL, PATH_SEGMENT, is_rfc1035_label};

pub const KIND_NAME: Constraints = &[Text(Format {
    name: "a kind's name",
    help: "use at most 63 letters, digits and dashes, from a letter to a letter or a digit",
    is_valid: |text| is_rfc1035_label(&text.to_lowercase()),
})];

const API_VERSION: Constraints = &[Text(Format {
    name: "an API version",
    help: "write it like `apps/v1`",
    is_valid: |text| text.matches('/').count() < 2,
})];

const TYPE_AND_OBJECT_META: Constraints = &[
    Optional("apiVersion", API_VERSION),
    Optional("kind", KIND_NAME),
    Optional(
        "metadata",
        &[
            Include(METADATA),
            Optional("labels", LABELS),
            Optional("name", PATH_SEGMENT),
            Optional("namespace", DNS_LABEL),
        ],
    ),
];

impl SchemaValidator<'_> {
    pub(super) fn check_embedded_resource(&mut self, map: &Cursor) {
        let initial_error_count = self.error_count;
        self.check_entries(&Cursor { schema: &COMMON_OBJECT_SCHEMA, old: None, ..*map });
        if map.mode < ValidationMode::Full {
            return;
        }
        for name in ["apiVersion", "kind"].into_iter().filter(|name| map.node.get(name).as_str_or_empty() == Some("")) {
            self.report_missing_field(map, name);
        }
        if self.error_count == initial_error_count {
            Validator::new(self.version, self.violations).check(*map.node, TYPE_AND_OBJECT_META);
        }
    }
}
