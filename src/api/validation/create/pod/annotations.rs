//! Validation of the pod annotations that the API server interprets.

use super::index_container_names;
use crate::api::validation::create::constraint::*;
use crate::api::validation::create::text::RELATIVE_PATH;
use crate::diagnostics::{code, message};
use crate::yaml::{Node, Value};

const DELETION_COST: Constraints = &[Text(Format {
    name: "a 32-bit integer",
    help: "write it without `+` or leading zeros",
    is_valid: |text| text.parse::<i32>().is_ok() && (text == "0" || !text.starts_with(['+', '0'])),
})];

const PROFILE_HELP: &str = "use `runtime/default`, `unconfined` or `localhost/<profile>`";

const SECCOMP_PROFILE: Constraints = &[Text(Format {
    name: "a seccomp profile",
    help: PROFILE_HELP,
    is_valid: |text| text == "docker/default" || is_profile(text),
})];

const APPARMOR_PROFILE: Constraints = &[Text(Format {
    name: "an AppArmor profile",
    help: PROFILE_HELP,
    is_valid: |text| text.is_empty() || is_profile(text),
})];

fn is_profile(text: &str) -> bool {
    matches!(text, "runtime/default" | "unconfined") || text.starts_with("localhost/")
}

/// The prefix of the annotation keys that set a container's AppArmor profile.
pub const APPARMOR_ANNOTATION_PREFIX: &str = "container.apparmor.security.beta.kubernetes.io/";

/// Checks the annotations of `pod`, a Pod or a template. If `is_pod`, they default the containers' AppArmor fields.
pub fn check_annotations(validator: &mut Validator, pod: Node, is_pod: bool) {
    let spec = pod.get("spec");
    let mut containers = None;
    for annotation in pod.get("metadata").get("annotations").entries() {
        let (prefix, name) = annotation.key.split_at(annotation.key.find('/').map_or(0, |slash| slash + 1));
        match (prefix, name) {
            ("controller.kubernetes.io/", "pod-deletion-cost") => validator.check(*annotation, DELETION_COST),
            ("kubernetes.io/", "config.mirror") if is_zero(&spec.get("nodeName")) => {
                validator
                    .report(key_to_node(annotation), ErrorType::Invalid, "a mirror pod must set `spec.nodeName`")
                    .help("remove the annotation");
            }
            ("seccomp.security.alpha.kubernetes.io/", "pod") => {
                check_seccomp_annotation(validator, *annotation, Some(&spec))
            }
            ("container.seccomp.security.alpha.kubernetes.io/", _) => {
                check_seccomp_annotation(
                    validator,
                    *annotation,
                    containers.get_or_insert_with(|| index_container_names(spec)).get(name),
                );
            }
            (APPARMOR_ANNOTATION_PREFIX, _) => {
                validator.check(*annotation, APPARMOR_PROFILE);
                let containers = containers.get_or_insert_with(|| index_container_names(spec));
                if let Some(container) = containers.get(name) {
                    let container_profile = container.get_path("securityContext.appArmorProfile");
                    let is_inherited = container_profile.is_null() && (!is_pod || is_zero(annotation));
                    check_annotation_matches_field(
                        validator,
                        *annotation,
                        if is_inherited { spec.get_path("securityContext.appArmorProfile") } else { container_profile },
                    );
                } else if containers.is_missing(name) {
                    validator
                        .report_invalid(key_to_node(annotation), "container not found")
                        .help("end the key with the name of a container");
                }
            }
            _ => {}
        }
    }
}

/// Checks a seccomp `annotation`. `target` is the pod spec or the container that it applies to.
fn check_seccomp_annotation(validator: &mut Validator, annotation: Node, target: Option<&Node>) {
    validator.check(annotation, SECCOMP_PROFILE);
    if let Some(path) = annotation.as_str().and_then(|profile| profile.strip_prefix("localhost/")) {
        validator.check(Node { value: Value::Str(path), ..annotation }, RELATIVE_PATH);
    }
    if let Some(target) = target {
        check_annotation_matches_field(validator, annotation, target.get_path("securityContext.seccompProfile"));
    }
}

/// Checks that the deprecated `annotation` matches `field`, which supersedes it.
fn check_annotation_matches_field(validator: &mut Validator, annotation: Node, field: Node) {
    let Some(text) = annotation.as_str() else { return };
    let is_same = match (field.get("type").as_str(), field.get("localhostProfile").as_str()) {
        (Some("Unconfined"), _) => text == "unconfined",
        (Some("RuntimeDefault"), _) => matches!(text, "runtime/default" | "docker/default"),
        (Some("Localhost"), Some(profile)) => text.strip_prefix("localhost/") == Some(profile),
        _ => true,
    };
    if !is_same {
        validator
            .report_forbidden(annotation, message!("must match the field {}", code(field.key)))
            .help("remove the annotation");
    }
}
