//! The sources of a projected volume.

use super::volumes::{DEFAULT_FILE_ATTRIBUTES, DOWNWARD_API_ITEMS, FILE_OWNER, FILE_PATH, KEY_TO_PATH_ITEMS};
use crate::api::validation::create::constraint::*;
use crate::api::validation::create::metadata::SELECTOR;
use crate::api::validation::create::text::*;
use crate::yaml::Node;

pub const PROJECTED: Constraints = &[
    Include(DEFAULT_FILE_ATTRIBUTES),
    Optional("sources", &[Each(SOURCE), ReportAs(Invalid, &[Custom(check_unique_paths)])]),
];

const SOURCE: Constraints = &[
    Custom(|validator, source| {
        let dropped_keys = GATED_SOURCES.map(|(key, gate)| (!validator.is_enabled(gate)).then_some(key));
        validator.check_at_most_one(&source, |key| !dropped_keys.contains(&Some(key)) && is_source_key(key));
    }),
    Optional("secret", &[Required("name", ANY), Include(KEY_TO_PATH_ITEMS)]),
    Optional("configMap", &[Required("name", ANY), Include(KEY_TO_PATH_ITEMS)]),
    Optional("downwardAPI", DOWNWARD_API_ITEMS),
    Optional(
        "serviceAccountToken",
        &[
            Required("path", FILE_PATH),
            Pointer("expirationSeconds", &[Between(600, 1 << 32)]),
            Pointer("user", FILE_OWNER),
        ],
    ),
    Optional("clusterTrustBundle", &[NeedsGate(FeatureGate::ClusterTrustBundleProjection, TRUST_BUNDLE)]),
    Optional("podCertificate", &[NeedsGate(FeatureGate::PodCertificateRequest, POD_CERTIFICATE)]),
];

const GATED_SOURCES: [(&str, FeatureGate); 2] = [
    ("clusterTrustBundle", FeatureGate::ClusterTrustBundleProjection),
    ("podCertificate", FeatureGate::PodCertificateRequest),
];

fn is_source_key(key: &str) -> bool {
    matches!(key, "secret" | "configMap" | "downwardAPI" | "serviceAccountToken")
        || GATED_SOURCES.iter().any(|(gated_key, _)| key == *gated_key)
}

const TRUST_BUNDLE: Constraints = &[
    AtLeastOne(&["name", "signerName"]),
    With("name", &[Pointer("signerName", INVALID_IF_SET), Optional("labelSelector", INVALID_IF_SET)]),
    Optional("name", TRUST_BUNDLE_NAME),
    Optional("signerName", SIGNER_NAME),
    Optional("labelSelector", SELECTOR),
    Required("path", FILE_PATH),
    Pointer("user", FILE_OWNER),
];

const TRUST_BUNDLE_NAME: Constraints = &[Text(Format {
    name: "a ClusterTrustBundle name",
    help: "write it like `roots` or `example.com:signer:roots`",
    is_valid: |name| name.rsplit(':').next().is_some_and(is_subdomain),
})];

const CERTIFICATE_PATH_KEYS: &[&str] = &["credentialBundlePath", "keyPath", "certificateChainPath"];

const POD_CERTIFICATE: Constraints = &[
    Required("signerName", SIGNER_NAME),
    Always("keyType", &[OneOf(&["RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519"])]),
    AtLeastOne(CERTIFICATE_PATH_KEYS),
    Optional("credentialBundlePath", FILE_PATH),
    Optional("keyPath", FILE_PATH),
    Optional("certificateChainPath", FILE_PATH),
    Optional("userAnnotations", &[Keys(PREFIXED_KEY)]),
    Pointer("user", FILE_OWNER),
    Custom(check_certificate_lifetime),
];

const PREFIXED_KEY: Constraints = &[Text(Format {
    name: "a domain-prefixed key",
    help: "write it like `example.com/name`",
    is_valid: |key| key.contains('/') && is_annotation_key(key),
})];

fn check_certificate_lifetime(validator: &mut Validator, certificate: Node) {
    const HOUR_SECONDS: i64 = 3600;
    let domain = certificate.get("signerName").as_str().and_then(|name| name.split('/').next());
    let is_builtin = domain.is_some_and(|domain| domain == "kubernetes.io" || domain.ends_with(".kubernetes.io"));
    let (seconds, max_days) = (certificate.get("maxExpirationSeconds"), if is_builtin { 1 } else { 91 });
    if seconds.is_set() {
        validator.check_range(&seconds, HOUR_SECONDS, max_days * 24 * HOUR_SECONDS);
    }
}

/// Checks that no two sources write the same file. The API server does not compare the path of a token.
fn check_unique_paths(validator: &mut Validator, sources: Node) {
    let [has_bundles, has_certificates] = GATED_SOURCES.map(|(_, gate)| validator.is_enabled(gate));
    let paths = sources.items().iter().flat_map(Node::entries).flat_map(|projection| {
        let keys: &[&str] = match projection.key {
            "clusterTrustBundle" if has_bundles => &["path"],
            "podCertificate" if has_certificates => CERTIFICATE_PATH_KEYS,
            _ => &[],
        };
        let own_paths = keys.iter().flat_map(move |key| key_by_field([projection], key));
        key_by_field(projection.get("items").items(), "path").chain(own_paths)
    });
    validator.check_unique(paths);
}
