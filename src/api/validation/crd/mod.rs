//! Validates a CRD as the API server does.

mod lists;
mod rules;
mod structure;

use super::create::admission::CLIENT_CONFIG;
use super::create::constraint::*;
use super::create::text::{SUBDOMAIN, is_rfc1035_label};
use super::schema::{KIND_NAME, SchemaValidator, ValidationMode};
use crate::api::schema::{builtin, parse_field_path};
use crate::api::url::Url;
use crate::api::{KubernetesVersion, Object};
use crate::diagnostics::{ViolationSink, code, message, user_value};
use crate::yaml::Node;

pub fn check_crd(crd: &Object, kubernetes_version: KubernetesVersion, violations: &mut ViolationSink) {
    let validator = &mut Validator::new(kubernetes_version, violations).with_root(crd.root);
    validator.check(crd.spec(), SPEC);
    check_name(validator, crd);
    check_api_approval(validator, crd);
    check_schemas(validator, crd, true);
}

/// Returns whether the API server rejects the `spec.versions` of `crd`. Does not compile CEL rules.
pub fn has_invalid_versions(crd: &Object) -> bool {
    let (kubernetes_version, mut violations) = (KubernetesVersion::NEWEST, ViolationSink::default());
    if let Some(kind) = builtin::find_served(crd.api_version, crd.kind, kubernetes_version) {
        SchemaValidator::new(kubernetes_version, &mut violations).validate_tree(
            &crd.root,
            kind.schema(),
            ValidationMode::Full,
        );
    }
    let validator = &mut Validator::new(kubernetes_version, &mut violations);
    validator.check(crd.spec(), &[Optional("versions", VERSIONS)]);
    check_schemas(validator, crd, false);
    violations.violations().iter().any(|violation| violation.is_certain() && crd.spec().span.contains(violation.span))
}

const SPEC: Constraints = &[
    Required("group", &[Include(SUBDOMAIN), Include(DOTTED_DOMAIN)]),
    Required("scope", &[OneOf(&["Cluster", "Namespaced"])]),
    Always("names", NAMES),
    ReportAs(Invalid, &[Required("versions", ANY)]),
    Optional("versions", VERSIONS),
    Optional(
        "preserveUnknownFields",
        &[ReportAs(Invalid, &[Never("put `x-kubernetes-preserve-unknown-fields: true` in the schema")])],
    ),
    Optional("conversion", CONVERSION),
];

const DOTTED_DOMAIN: Constraints = &[Text(Format {
    name: "a domain with at least one dot",
    help: "write it like `shop.example.com`",
    is_valid: |text| text.contains('.'),
})];

const LABEL: Constraints = &[Text(Format {
    name: "a DNS-1035 label",
    help: "use at most 63 lowercase letters, digits and dashes, starting with a letter and not ending with a dash",
    is_valid: is_rfc1035_label,
})];

const NAMES: Constraints = &[
    Required("plural", LABEL),
    Optional("singular", LABEL),
    Required("kind", KIND_NAME),
    Optional("listKind", KIND_NAME),
    Optional("shortNames", &[Each(LABEL)]),
    Optional("categories", &[Each(LABEL)]),
    Custom(|validator, names| {
        let list_kind = names.get("listKind");
        if is_non_zero(&list_kind) && list_kind.as_str() == names.get("kind").as_str() {
            validator
                .report_invalid(list_kind, "must differ from `kind`")
                .help("remove it; it defaults to `<kind>List`");
        }
    }),
];

const VERSIONS: Constraints = &[Each(VERSION), ReportAs(Invalid, &[Unique("name")]), Custom(check_storage_version)];

const VERSION: Constraints = &[
    Always("name", LABEL),
    Required("schema", &[Required("openAPIV3Schema", ANY)]),
    Without("deprecated", &[Pointer("deprecationWarning", INVALID_IF_SET)]),
    Pointer("deprecationWarning", &[ReportAs(Invalid, &[Size(1, 256)]), Include(PRINTABLE)]),
    Optional("additionalPrinterColumns", &[Each(COLUMN)]),
    Optional("subresources", &[Optional("scale", SCALE)]),
    Optional("selectableFields", &[Size(0, 8), Unique("jsonPath")]),
    Custom(check_selectable_fields),
];

const PRINTABLE: Constraints = &[Text(Format {
    name: "only printable characters",
    help: "remove its line breaks and tabs",
    is_valid: |text| !text.contains(char::is_control),
})];

/// Constrains a JSON path to start with one of the given prefixes.
macro_rules! path_with_prefix {
    ($($start:literal),+) => {
        &[Text(Format {
            name: "a JSON path with a supported prefix",
            help: concat!("start it with one of:", $(" `", $start, "`"),+),
            is_valid: |text| $(text.starts_with($start))||+,
        })]
    };
}

const COLUMN: Constraints = &[
    Required("name", ANY),
    Required("type", &[ReportAs(Invalid, &[OneOf(&["boolean", "date", "integer", "number", "string"])])]),
    Optional(
        "format",
        &[ReportAs(Invalid, &[OneOf(&["byte", "date", "date-time", "double", "float", "int32", "int64", "password"])])],
    ),
    Required("jsonPath", path_with_prefix!(".")),
];

const SCALE: Constraints = &[
    Required("specReplicasPath", path_with_prefix!(".spec.")),
    Required("statusReplicasPath", path_with_prefix!(".status.")),
    Optional("labelSelectorPath", path_with_prefix!(".spec.", ".status.")),
];

const CONVERSION: Constraints = &[
    Required("strategy", &[OneOf(&["None", "Webhook"])]),
    When("strategy", &["Webhook"], &[Required("webhook", WEBHOOK)]),
    When(
        "strategy",
        &["None"],
        &[Optional("webhook", &[Optional("clientConfig", FORBIDDEN), Optional("conversionReviewVersions", FORBIDDEN)])],
    ),
];

const WEBHOOK: Constraints = &[
    Required("clientConfig", CLIENT_CONFIG),
    Required(
        "conversionReviewVersions",
        &[Each(LABEL), ReportAs(Invalid, &[Unique("")]), Custom(check_review_versions)],
    ),
];

fn check_review_versions(validator: &mut Validator, versions: Node) {
    if versions.items().iter().all(|version| version.as_str().is_some_and(|name| !matches!(name, "v1" | "v1beta1"))) {
        validator.report_invalid(versions, "must include `v1` or `v1beta1`");
    }
}

fn check_storage_version(validator: &mut Validator, versions: Node) {
    const CONSTRAINT: &str = "must have exactly one version marked as storage version";
    const HELP: &str = "set `storage: true` on exactly one version";
    let flags = versions.items().iter().map(|version| version.get("storage"));
    if flags.clone().all(|flag| is_zero(&flag)) {
        validator.report_invalid(versions, CONSTRAINT).help(HELP);
    } else if let Some(second) = flags.filter(is_non_zero).nth(1) {
        validator.report(second, ErrorType::Invalid, CONSTRAINT).help(HELP);
    }
}

fn check_selectable_fields(validator: &mut Validator, version: Node) {
    for path in version.get("selectableFields").items().iter().map(|field| field.get("jsonPath")) {
        let Some(text) = path.as_str() else { continue };
        let keys = parse_field_path(text).filter(|keys| !text.contains('[') && keys.first() != Some(&"metadata"));
        let field = keys
            .map_or(Node::NULL, |keys| structure::find_field_schema(version.get_path("schema.openAPIV3Schema"), &keys));
        if field.get("type").as_str_or_empty().is_some_and(|name| !matches!(name, "boolean" | "integer" | "string")) {
            validator.report_invalid(
                path,
                "must point to a string, integer or boolean field outside `metadata` and outside lists",
            );
        }
    }
}

fn check_name(validator: &mut Validator, crd: &Object) {
    let (name, spec) = (crd.name(), crd.spec());
    if let (Some(actual), Some(plural), Some(group)) =
        (name.as_str(), spec.get_path("names.plural").as_str(), spec.get("group").as_str())
        && actual.strip_prefix(plural).and_then(|rest| rest.strip_prefix('.')) != Some(group)
    {
        validator.report_invalid(
            name,
            message!(
                "must be {}, from `spec.names.plural` and `spec.group`",
                user_value(format_args!("{plural}.{group}"))
            ),
        );
    }
}

/// Checks that a CRD in a `k8s.io` or `kubernetes.io` group has the approval annotation.
fn check_api_approval(validator: &mut Validator, crd: &Object) {
    const KEY: &str = "api-approved.kubernetes.io";
    let (group, approval) = (crd.spec().get("group"), crd.get_annotation(KEY));
    let strip_domain =
        |domain| group.as_str()?.strip_suffix(domain).filter(|rest| rest.is_empty() || rest.ends_with('.'));
    let is_url = |text| Url::is_absolute(text) && Url::parse(text).is_some_and(|url| !url.host.is_empty());
    if strip_domain("k8s.io").or(strip_domain("kubernetes.io")).is_some()
        && approval.as_str_or_empty().is_some_and(|text| !text.starts_with("unapproved") && !is_url(text))
    {
        let (node, error_type) = if approval.is_null() { (group, ErrorType::Required) } else { (approval, Invalid) };
        validator
            .report(node, error_type, message!("the protected group {} requires an approval URL", group))
            .reported_field(format!("metadata.annotations[{KEY}]"))
            .help(message!("use your own group, or set the annotation {}", code(KEY)));
    }
}

fn check_schemas(validator: &mut Validator, crd: &Object, compile_rules: bool) {
    for version in crd.spec().get("versions").items() {
        let has_status = version.get_path("subresources.status").is_set();
        structure::check_structural_schema(
            validator,
            &version.get_path("schema.openAPIV3Schema"),
            has_status,
            compile_rules,
        );
    }
}
