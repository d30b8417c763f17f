//! String formats of names, keys and paths.

use super::constraint::*;
pub use crate::api::names::*;

pub const DNS_LABEL: Constraints = &[Text(Format {
    name: "a lowercase RFC 1123 label",
    help: "use up to 63 lowercase letters, digits and `-`, with a letter or digit at each end",
    is_valid: is_dns_label,
})];

const SUBDOMAIN_HELP: &str =
    "use up to 253 lowercase letters, digits, `-` and `.`, with a letter or digit at each end and beside each `.`";

pub const SUBDOMAIN: Constraints =
    &[Text(Format { name: "a lowercase RFC 1123 subdomain", help: SUBDOMAIN_HELP, is_valid: is_subdomain })];

pub const SUBDOMAIN_PREFIX: Constraints = &[Text(Format {
    name: "a lowercase RFC 1123 subdomain",
    help: SUBDOMAIN_HELP,
    is_valid: |text| is_subdomain(text) || is_subdomain(&mask_trailing_dash(text)),
})];

pub const SERVICE_NAME: Constraints = &[
    Since(36, DNS_LABEL),
    Before(
        36,
        &[Text(Format {
            name: "a DNS-1035 label",
            help: "use up to 63 lowercase letters, digits and `-`, starting with a letter and not ending in `-`; \
                a leading digit needs Kubernetes 1.36 or the `RelaxedServiceNameValidation` feature gate",
            is_valid: is_rfc1035_label,
        })],
    ),
];

pub const VERSION: Constraints = &[Text(Format {
    name: "a version that is a DNS-1035 label",
    help: "write it like `v1` or `v1beta1`",
    is_valid: is_rfc1035_label,
})];

pub const PATH_SEGMENT: Constraints = &[Text(Format {
    name: "a URL path segment",
    help: "remove `/` and `%`, and do not use `.` or `..` alone",
    is_valid: |text| !matches!(text, "." | "..") && !text.bytes().any(|byte| matches!(byte, b'/' | b'%')),
})];

const QUALIFIED_HELP: &str = "use up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end; \
    a lowercase DNS name and one `/` may precede it";

pub const QUALIFIED_NAME: Constraints =
    &[Text(Format { name: "a qualified name", help: QUALIFIED_HELP, is_valid: is_qualified_name })];

pub const ANNOTATION_KEY: Constraints =
    &[Text(Format { name: "a valid annotation key", help: QUALIFIED_HELP, is_valid: is_annotation_key })];

pub const LABEL_VALUE: Constraints = &[Text(Format {
    name: "a valid label value",
    help: "use up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end",
    is_valid: |text| text.is_empty() || is_label_token(text),
})];

pub const DATA_KEY: Constraints = &[Text(Format {
    name: "a valid config key",
    help: "use up to 253 letters, digits, `-`, `_` and `.`, not starting with `..`",
    is_valid: |text| text.len() <= 253 && is_file_name(text),
})];

pub const DOMAIN_PATH: Constraints = &[Text(Format {
    name: "a domain-prefixed path",
    help: "write it like `example.com/controller`",
    is_valid: |text| {
        let is_path = |path: &str| {
            consists_of(path, |byte| byte.is_ascii_alphanumeric() || b"/-._~%!$&'()*+,;=:".contains(&byte))
        };
        text.split_once('/').is_some_and(|(domain, path)| is_subdomain(domain) && is_path(path))
    },
})];

pub const CSI_DRIVER_NAME: Constraints = &[
    Size(0, 63),
    Text(Format {
        name: "a CSI driver name",
        help: "use a DNS name of up to 63 characters",
        is_valid: is_subdomain_ignore_case,
    }),
];

pub const SIGNER_NAME: Constraints = &[Text(Format {
    name: "a signer name",
    help: "write it like `example.com/my-signer`",
    is_valid: |text| {
        let (domain, path) = text.split_once('/').unwrap_or_default();
        domain.contains('.') && is_subdomain(domain) && path.split('.').all(is_subdomain)
    },
})];

pub const NO_PARENT_SEGMENTS: Constraints =
    &[Text(Format { name: "a path without `..`", help: "remove the `..` segments", is_valid: has_no_parent_segments })];

pub const RELATIVE_PATH: Constraints = &[Text(Format {
    name: "a relative path without `..`",
    help: "remove the leading `/` and the `..` segments",
    is_valid: |text| !text.starts_with('/') && has_no_parent_segments(text),
})];

pub const ABSOLUTE_PATH: Constraints =
    &[Text(Format { name: "an absolute path", help: "start it with `/`", is_valid: |text| text.starts_with('/') })];

pub const TRIMMED: Constraints = &[Text(Format {
    name: "no leading or trailing whitespace",
    help: "remove the spaces and line breaks at its ends",
    is_valid: |text| text.trim().len() == text.len(),
})];

pub const NOT_BLANK: Constraints =
    &[Text(Format { name: "a non-blank string", help: "set a value", is_valid: |text| !text.trim().is_empty() })];

pub const REQUIRED_TEXT: Constraints = &[ReportAs(ErrorType::Required, NOT_BLANK)];
