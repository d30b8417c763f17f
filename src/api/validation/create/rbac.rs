//! Roles and their bindings.

use super::constraint::*;
use super::metadata::SELECTOR;
use super::text::*;

const RBAC_GROUP: Constraints = &[OneOf(&["rbac.authorization.k8s.io"])];

pub const ROLE: Constraints = &[Optional(
    "rules",
    &[Each(&[
        Include(RULE),
        Optional("nonResourceURLs", &[ReportAs(Invalid, &[Never("move this rule to a ClusterRole")])]),
    ])],
)];

pub const CLUSTER_ROLE: Constraints = &[
    Optional("rules", &[Each(RULE)]),
    Optional("aggregationRule", &[Required("clusterRoleSelectors", &[Each(SELECTOR)])]),
];

const RULE: Constraints = &[
    Required("verbs", ANY),
    Without("nonResourceURLs", &[Include(RESOURCE_RULE)]),
    With(
        "nonResourceURLs",
        &[
            Optional("apiGroups", INVALID_IF_SET),
            Optional("resources", INVALID_IF_SET),
            Optional("resourceNames", INVALID_IF_SET),
        ],
    ),
];

const RESOURCE_RULE: Constraints = &[
    Custom(|validator, rule| {
        if is_zero(&rule.get("apiGroups")) {
            validator
                .report_required(rule.get("apiGroups"), "a resource rule must list at least one API group")
                .help(r#"the core group is `""`"#);
        }
    }),
    Required("resources", ANY),
];

pub const ROLE_BINDING: Constraints = &[
    Required("roleRef", &[Include(ROLE_REFERENCE), Always("kind", &[OneOf(&["Role", "ClusterRole"])])]),
    Optional("subjects", &[Each(SUBJECT)]),
];

pub const CLUSTER_ROLE_BINDING: Constraints = &[
    Required("roleRef", &[Include(ROLE_REFERENCE), Always("kind", &[OneOf(&["ClusterRole"])])]),
    Optional(
        "subjects",
        &[Each(&[Include(SUBJECT), When("kind", &["ServiceAccount"], &[Required("namespace", ANY)])])],
    ),
];

const ROLE_REFERENCE: Constraints = &[Optional("apiGroup", RBAC_GROUP), Required("name", PATH_SEGMENT)];

const SUBJECT: Constraints = &[
    Always("kind", &[OneOf(&["ServiceAccount", "User", "Group"])]),
    Required("name", ANY),
    When("kind", &["ServiceAccount"], &[Optional("name", SUBDOMAIN), Optional("apiGroup", &[OneOf(&[""])])]),
    When("kind", &["User", "Group"], &[Optional("apiGroup", RBAC_GROUP)]),
];
