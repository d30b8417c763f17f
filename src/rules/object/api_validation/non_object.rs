//! Validates documents that are not Kubernetes objects, but that a deployer will try to apply.

use crate::api::is_tool_api_version;
use crate::api::schema::builtin;
use crate::diagnostics::{ErrorType, Rule, ViolationSink, code, message};
use crate::extract::{Applier, Evidence, ManifestContext, ManifestRole};
use crate::rules::NonObjectContext;
use crate::text::find_closest_match;
use crate::yaml::{Node, Value};

pub fn check_non_object(context: &NonObjectContext, violations: &mut ViolationSink) {
    let root = context.manifest.root;
    if root.is_open() || matches!(context.manifest.context.role, ManifestRole::Patch | ManifestRole::Documentation) {
        return;
    }
    let has_name = root.get_path("metadata.name").as_text().is_some();
    let [api_version, kind] = ["apiVersion", "kind"].map(|key| root.get(key));
    let is_absent = |node: Node| node.as_str_or_empty() == Some("");
    match (is_absent(api_version), is_absent(kind)) {
        (true, true) => {
            let resembles_object = match root.value {
                Value::Map { entries, .. } => entries.is_empty() || has_name || root.find_entry("spec").is_some(),
                Value::List(_) => false,
                _ => true,
            };
            if resembles_object && context.has_object_in_stream() {
                let message = "`apiVersion` and `kind` are not set, so applying the file fails";
                violations
                    .report(Rule::Schema, root, message)
                    .help("complete or remove this document; it may follow a stray `---`");
            }
        }
        (false, false) if is_metadata_misspelled(root) => report_missing_key(root, "metadata", violations),
        // The OpenShift installer's configuration has a name and no kind.
        _ if !has_name || root.find_entry("baseDomain").is_some() => {}
        // Tools match their configuration keys case-insensitively.
        _ if root.get("apiversion").as_str().is_some_and(is_tool_api_version) => {}
        (true, false) if is_tool_kind(context, kind) => {}
        (true, false) => report_missing_key(root, "apiVersion", violations),
        (false, true) => report_missing_key(root, "kind", violations),
        (false, false) => {
            for node in [api_version, kind].into_iter().filter(|node| node.is_set() && node.as_str().is_none()) {
                let message = ErrorType::Invalid.with_detail(message!(
                    "{} must be a string, not {}",
                    code(node.key),
                    node.type_name()
                ));
                violations.report(Rule::Schema, node, message).help("write a string here");
            }
        }
    }
}

/// Returns true if no API defines `kind`, and nothing shows that the document is applied.
fn is_tool_kind(context: &NonObjectContext, kind: Node) -> bool {
    let ManifestContext { evidence, applier, .. } = context.manifest.context;
    let is_deployed =
        matches!(evidence, Evidence::Deployed | Evidence::Listed | Evidence::Transformed) || *applier == Applier::Helm;
    let has_misspelled_key =
        || find_closest_match("apiVersion", context.manifest.root.entries().map(|entry| entry.key)).is_some();
    !is_deployed
        && !kind.as_str().is_some_and(|kind| context.catalog.has_kind(kind))
        && !has_misspelled_key()
        && !context.has_object_in_stream()
}

fn is_metadata_misspelled(root: Node) -> bool {
    let candidate_keys = root.entries().filter(|entry| entry.find_entry("name").is_some()).map(|entry| entry.key);
    root.find_entry("metadata").is_none() && find_closest_match("metadata", candidate_keys).is_some()
}

fn report_missing_key(root: Node, key: &'static str, violations: &mut ViolationSink) {
    let misspelled =
        find_closest_match(key, root.entries().map(|entry| entry.key)).filter(|actual_key| *actual_key != key);
    let stable_kind =
        builtin::find_by_name(root.get("kind").as_str().unwrap_or_default()).iter().rfind(|known| known.is_stable());
    let (span, help) = match (misspelled.and_then(|actual_key| root.find_entry(actual_key)), stable_kind) {
        (Some(entry), _) => (entry.key_span, message!("did you mean {}?", code(key))),
        (None, Some(known)) => (root.get(key).primary_span(), message!("add `apiVersion: {}`", known.api_version)),
        (None, None) => (root.get(key).primary_span(), message!("add {}", code(key))),
    };
    let message = ErrorType::Required.with_detail(message!("{} is not set", code(key)));
    violations.report(Rule::Schema, span, message).missing_field(key).help(help);
}
