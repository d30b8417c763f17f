//! Validation of webhook configurations and admission policies, excluding their CEL expressions.

use super::address::PORT;
use super::constraint::*;
use super::metadata::SELECTOR;
use super::small_map::SmallMap;
use super::text::*;
use crate::api::url::Url;
use crate::diagnostics::{code, message};
use crate::yaml::Node;

pub const NAME: Constraints = &[
    Include(SUBDOMAIN),
    IfEnabled(
        FeatureGate::ManifestBasedAdmissionControlConfig,
        &[Text(Format {
            name: "a name that does not end in `.static.k8s.io`",
            help: "that suffix is reserved for configurations that the API server loads from files",
            is_valid: |name| !name.ends_with(".static.k8s.io"),
        })],
    ),
];

pub const WEBHOOKS: Constraints = &[Optional("webhooks", &[Each(WEBHOOK), Unique("name")])];

const WEBHOOK: Constraints = &[
    Required(
        "name",
        &[Text(Format {
            name: "a domain with at least three segments",
            help: "write it like `validate.example.com`",
            is_valid: |name| is_subdomain(name) && name.matches('.').count() >= 2,
        })],
    ),
    Required("clientConfig", CLIENT_CONFIG),
    Required("sideEffects", &[OneOf(&["None", "NoneOnDryRun"])]),
    Required(
        "admissionReviewVersions",
        &[Each(VERSION), ReportAs(Invalid, &[Unique("")]), Custom(check_review_versions)],
    ),
    Pointer("timeoutSeconds", &[Between(1, 30)]),
    Pointer("failurePolicy", NON_EMPTY_ENUM),
    Pointer("reinvocationPolicy", &[OneOf(&["Never", "IfNeeded"])]),
    Optional("rules", &[Each(RULE)]),
    Optional("matchConditions", MATCH_CONDITIONS),
    Include(SELECTORS),
];

const SELECTORS: Constraints = &[
    Optional("namespaceSelector", SELECTOR),
    Optional("objectSelector", SELECTOR),
    Pointer("matchPolicy", NON_EMPTY_ENUM),
];

pub const CLIENT_CONFIG: Constraints = &[
    ReportAs(ErrorType::Required, &[ExactlyOne(&["service", "url"])]),
    Pointer("url", URL),
    Optional(
        "service",
        &[Required("name", ANY), Required("namespace", ANY), Pointer("port", PORT), Optional("path", SERVICE_PATH)],
    ),
];

/// The message omits the URL because it may contain a password.
const URL: Constraints = &[Custom(|validator, url| {
    let is_valid_url = |parts: Url| {
        parts.scheme.eq_ignore_ascii_case("https")
            && !parts.host.is_empty()
            && parts.user.is_none()
            && parts.query.is_empty()
            && parts.fragment.is_empty()
    };
    if url.as_str().is_some_and(|text| !Url::parse(text).is_some_and(is_valid_url)) {
        validator.report(
            url,
            ErrorType::Invalid,
            "expected an `https` URL with a host, and without user information, query or fragment",
        );
    }
})];

const SERVICE_PATH: Constraints = &[Text(Format {
    name: "a webhook URL path",
    help: "start it with `/`, and make each segment a lowercase DNS name",
    is_valid: |path| {
        let has_valid_segments =
            |segments: &str| segments.strip_suffix('/').unwrap_or(segments).split('/').all(is_subdomain);
        path == "/" || path.strip_prefix('/').is_some_and(has_valid_segments)
    },
})];

const RULE: Constraints = &[
    Required("operations", &[Each(NON_EMPTY_ENUM), Custom(check_wildcard_exclusive)]),
    Required("apiGroups", &[Custom(check_wildcard_exclusive)]),
    Required("apiVersions", &[Each(NOT_EMPTY), Custom(check_wildcard_exclusive)]),
    Required("resources", &[Each(NOT_EMPTY), Custom(check_resource_overlap)]),
    Pointer("scope", &[OneOf(&["Cluster", "Namespaced", "*"])]),
];

const EXPRESSION: Constraint = Required("expression", REQUIRED_TEXT);

const MATCH_CONDITIONS: Constraints =
    &[Size(0, 64), Each(&[Required("name", QUALIFIED_NAME), EXPRESSION]), Unique("name")];

const POLICY_SPEC: Constraints = &[
    Required("matchConstraints", &[Include(MATCH_RESOURCES), Required("resourceRules", ANY)]),
    Pointer("failurePolicy", &[OneOf(&["Fail", "Ignore"])]),
    Optional("paramKind", &[Required("apiVersion", PARAMETER_VERSION), Required("kind", KIND)]),
    Optional("matchConditions", MATCH_CONDITIONS),
    Optional("variables", &[Each(&[Required("name", IDENTIFIER), EXPRESSION])]),
];

pub const MUTATING_POLICY: Constraints = &[Always(
    "spec",
    &[
        Include(POLICY_SPEC),
        Optional("matchConstraints", MUTATING_OPERATIONS),
        Required("mutations", &[Each(MUTATION)]),
        Required("reinvocationPolicy", &[OneOf(&["Never", "IfNeeded"])]),
    ],
)];

const MUTATING_OPERATIONS: Constraints = &[Optional(
    "resourceRules",
    &[Each(&[Optional("operations", &[Each(&[OneOf(&["*", "CREATE", "UPDATE", "CONNECT"])])])])],
)];

const MUTATION: Constraints = &[
    Required("patchType", &[OneOf(&["ApplyConfiguration", "JSONPatch"])]),
    When(
        "patchType",
        &["ApplyConfiguration"],
        &[Required("applyConfiguration", &[EXPRESSION]), Optional("jsonPatch", INVALID_IF_SET)],
    ),
    When(
        "patchType",
        &["JSONPatch"],
        &[Required("jsonPatch", &[EXPRESSION]), Optional("applyConfiguration", INVALID_IF_SET)],
    ),
];

pub const VALIDATING_POLICY: Constraints = &[Always(
    "spec",
    &[
        Include(POLICY_SPEC),
        AtLeastOne(&["validations", "auditAnnotations"]),
        Optional("validations", &[Each(VALIDATION)]),
        Optional(
            "auditAnnotations",
            &[
                ReportAs(Invalid, &[Size(0, 20)]),
                Each(&[
                    Always("key", &[ReportAs(Invalid, NOT_EMPTY), Include(LABEL_VALUE)]),
                    Required(
                        "valueExpression",
                        &[Include(REQUIRED_TEXT), ReportAs(ErrorType::Required, &[Size(0, 5 << 10)])],
                    ),
                ]),
                Unique("key"),
            ],
        ),
    ],
)];

const VALIDATION: Constraints = &[
    EXPRESSION,
    Optional("messageExpression", NOT_BLANK),
    Pointer("reason", &[OneOf(&["Forbidden", "Invalid", "RequestEntityTooLarge"])]),
    Optional(
        "message",
        &[Text(Format {
            name: "a non-blank message without line breaks",
            help: "write it on one line, or as a folded `>-` block",
            is_valid: |text| !text.trim().is_empty() && !text.trim().contains(['\n', '\r']),
        })],
    ),
];

const PARAMETER_VERSION: Constraints = &[Text(Format {
    name: "an API version",
    help: "write it like `v1` or `example.com/v1`",
    is_valid: |text| {
        let (group, version) = text.split_once('/').unwrap_or(("", text));
        (group.is_empty() || is_subdomain(group)) && is_rfc1035_label(version)
    },
})];

const KIND: Constraints = &[Text(Format {
    name: "a kind",
    help: "write it like `ConfigMap`",
    is_valid: |kind| {
        kind.len() <= 63
            && kind.starts_with(|first: char| first.is_ascii_alphabetic())
            && is_token(kind, |byte| byte.is_ascii_alphanumeric(), |byte| byte == b'-')
    },
})];

const IDENTIFIER: Constraints = &[Text(Format {
    name: "a CEL identifier",
    help: "use letters, digits and `_`, not starting with a digit",
    is_valid: |name| is_identifier(name) && !RESERVED_WORDS.split(' ').any(|word| word == name),
})];

const RESERVED_WORDS: &str = "as break const continue else false for function if import in let loop namespace null package return true var void while";

const MATCH_RESOURCES: Constraints =
    &[Include(SELECTORS), Optional("resourceRules", NAMED_RULES), Optional("excludeResourceRules", NAMED_RULES)];

const NAMED_RULES: Constraints =
    &[Each(&[Include(RULE), Optional("resourceNames", &[Each(PATH_SEGMENT), Unique("")])])];

pub const VALIDATING_BINDING: Constraints = &[Always(
    "spec",
    &[
        Include(BINDING_SPEC),
        Required("validationActions", &[Each(NON_EMPTY_ENUM), Unique(""), Custom(check_validation_actions)]),
    ],
)];

pub const MUTATING_BINDING: Constraints =
    &[Always("spec", &[Include(BINDING_SPEC), Optional("matchResources", MUTATING_OPERATIONS)])];

const BINDING_SPEC: Constraints = &[
    Required("policyName", SUBDOMAIN),
    Optional("matchResources", MATCH_RESOURCES),
    Optional(
        "paramRef",
        &[
            ExactlyOne(&["name", "selector"]),
            Optional("name", PATH_SEGMENT),
            Optional("selector", SELECTOR),
            Required("parameterNotFoundAction", &[OneOf(&["Allow", "Deny"])]),
        ],
    ),
];

fn check_review_versions(validator: &mut Validator, versions: Node) {
    if versions.is_list()
        && !versions.has_placeholders()
        && find_string_item(versions, "v1").or(find_string_item(versions, "v1beta1")).is_none()
    {
        validator.report_invalid(versions, "must include `v1` or `v1beta1`");
    }
}

fn check_validation_actions(validator: &mut Validator, actions: Node) {
    if let (Some(_), Some(warn)) = (find_string_item(actions, "Deny"), find_string_item(actions, "Warn")) {
        validator.report_invalid(*warn, "must not be combined with `Deny`");
    }
}

pub fn check_wildcard_exclusive(validator: &mut Validator, list: Node) {
    if let Some(wildcard) =
        find_string_item(list, "*").filter(|_| list.items().iter().filter(|item| !item.is_unknown()).count() > 1)
    {
        validator.report_invalid(*wildcard, message!("must be the only item of {}", code(list.key)));
    }
}

/// Like the API server, compares an item only with preceding `pods/*` and `*/status` patterns, and compares `*`
/// only with the last item that has no subresource.
fn check_resource_overlap(validator: &mut Validator, resources: Node) {
    let has_full_wildcard =
        find_string_item(resources, "*/*").is_some() && resources.items().len() > 1 && !resources.has_placeholders();
    let mut wildcards = SmallMap::new();
    let mut last_without_subresource = None;
    for (text, node) in key_by_field(resources.items(), "") {
        let is_covered = match text.split_once('/') {
            Some((name, subresource)) => {
                let is_covered = wildcards.get((name, "*")).or(wildcards.get(("*", subresource))).is_some();
                wildcards.insert((name, subresource), ());
                is_covered
            }
            None => {
                last_without_subresource = (text != "*").then_some(node);
                false
            }
        };
        if is_covered || (has_full_wildcard && text != "*/*") {
            report_overlap(validator, node);
        }
    }
    if let Some(node) =
        last_without_subresource.filter(|_| find_string_item(resources, "*").is_some() && !resources.has_placeholders())
    {
        report_overlap(validator, node);
    }
}

fn report_overlap(validator: &mut Validator, resource: Node) {
    validator.report_invalid(resource, "overlaps a wildcard in the same list").help("remove this item or the wildcard");
}
