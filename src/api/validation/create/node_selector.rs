//! Validation of the node selector that pods and persistent volumes share.

use super::constraint::*;
use super::metadata::REQUIREMENT;
use super::text::*;

pub const NODE_SELECTOR: Constraints = &[Required(
    "nodeSelectorTerms",
    &[Each(&[
        Include(NODE_TERM),
        Since(33, &[Optional("matchExpressions", &[Each(&[Optional("values", &[Each(LABEL_VALUE)])])])]),
    ])],
)];

pub const NODE_TERM: Constraints = &[
    Optional(
        "matchExpressions",
        &[Each(&[
            ReportAs(Invalid, &[Required("operator", ANY)]),
            Include(REQUIREMENT),
            When("operator", &["Gt", "Lt"], &[ReportAs(ErrorType::Required, &[Always("values", &[Size(1, 1)])])]),
        ])],
    ),
    Optional(
        "matchFields",
        &[Each(&[
            ReportAs(
                Invalid,
                &[Always("key", &[OneOf(&["metadata.name"])]), Always("operator", &[OneOf(&["In", "NotIn"])])],
            ),
            Always("values", &[ReportAs(ErrorType::Required, &[Size(1, 1)]), Each(SUBDOMAIN)]),
        ])],
    ),
];
