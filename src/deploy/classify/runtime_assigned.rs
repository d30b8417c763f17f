//! Decides whether the program that loads a manifest sets a field, such as its name or image, before it applies it.

use super::{ViolationSite, is_about_absence, placeholders};
use crate::api::Object;
use crate::diagnostics::{Condition, Rule, Violation};
use crate::extract::go::{field_assignments, references};
use crate::extract::{Applier, Evidence, ManifestContext};
use crate::vfs::{FileSet, Language};
use crate::yaml::{FieldPath, Node};

pub fn is_loaded(context: &ManifestContext) -> bool {
    context.applier == Applier::Program || matches!(context.evidence, Evidence::Embedded | Evidence::NamedInSource)
}

/// Returns true if Go code that loads the manifest assigns the field at `field_path`.
pub fn is_assigned_by_code(
    files: &FileSet,
    site: &ViolationSite,
    object: &Object,
    violation: &Violation,
    field_path: &FieldPath,
) -> bool {
    let (path, node) = (&site.file.path, get_last_node(field_path));
    let value = if node.span == violation.span { node } else { Node::NULL };
    let is_invalid_key = node.key_span == violation.span && violation.rule == Rule::InvalidValue;
    let is_referenced = || is_referenced_by_go(files, site);
    let is_loaded = || site.context.applier == Applier::Program || is_referenced();
    let has_assignment =
        |field: &str, value| field_assignments::is_field_assigned(files, field, value, path, object.kind);
    // A generic loader sets a sentinel's field on objects of any kind.
    let replaces_sentinel = |field: &str| {
        has_assignment(field, None) || (is_referenced() && field_assignments::is_field_assigned_anywhere(files, field))
    };
    let is_empty_map = node.is_map() && node.children().is_empty();
    let mut keys = field_path.keys().rev();
    match (violation.missing_field.as_deref(), value.as_str().filter(|text| !text.is_empty())) {
        // An object without a name is a template or a patch.
        (Some(_), _) if object.name().is_null() && is_referenced() => true,
        // If a value references the missing item, as a mount references its volume, the code must use that name.
        (Some(field), Some(name)) => is_loaded() && has_assignment(field, Some(name)),
        (Some("metadata.name"), None) => is_referenced() && has_assignment("name", None),
        // Almost every program assigns some `Name` field, so the parent field must match too.
        (Some("name"), None) => (keys.find(|key| *key != "name"))
            .is_some_and(|parent_key| is_referenced() && has_assignment(&format!("{parent_key}.name"), None)),
        (Some(field), None) => {
            is_referenced() && (has_assignment(field, None) || (is_empty_map && has_assignment(node.key, None)))
        }
        // A label key is not a struct field, but the enclosing map is.
        (None, Some(text)) if placeholders::is_sentinel(text) => is_loaded() && keys.take(2).any(replaces_sentinel),
        _ if is_invalid_key && placeholders::is_sentinel(node.key) => {
            is_loaded() && keys.nth(1).is_some_and(replaces_sentinel)
        }
        _ if value.as_int() == Some(0) => is_referenced() && has_assignment(value.key, None),
        // Libraries that merge a manifest into the stored object interpret `key-` as removal of `key`.
        _ if is_invalid_key && node.key.ends_with('-') => files.get("go.mod").is_some() && is_loaded(),
        _ => false,
    }
}

/// Returns a condition if the program that loads the manifest may correct it, although no such code was found.
pub fn find_condition(
    files: &FileSet,
    site: &ViolationSite,
    object: &Object,
    violation: &Violation,
    field_path: &FieldPath,
) -> Option<Condition> {
    let node = get_last_node(field_path);
    let is_empty = (node.as_str() == Some("") && node.span == violation.span)
        || (node.is_null() && violation.missing_field.as_deref() == Some(node.key));
    if site.context.applier == Applier::Program && violation.rule == Rule::InvalidValue && is_empty {
        return Some(Condition::MayBeAssignedAtRuntime);
    }
    if !matches!(site.context.evidence, Evidence::Embedded | Evidence::NamedInSource) {
        return None;
    }
    if violation.span == object.root.get("apiVersion").span && references::is_decoded_by_type(files, &site.file.path) {
        return Some(Condition::assume("a program that decodes this into a typed struct ignores `apiVersion`"));
    }
    let is_sentinel = node.span == violation.span && node.as_str().is_some_and(placeholders::is_sentinel);
    let may_be_assigned = match violation.missing_field.as_deref() {
        // Assignments are indexed only in Go.
        _ if !is_referenced_by_go(files, site) => is_about_absence(violation) || is_sentinel,
        Some(field) => {
            field != "name" && node.as_str().is_none() && field_assignments::is_field_assigned_anywhere(files, field)
        }
        None => false,
    };
    may_be_assigned.then_some(Condition::MayBeAssignedAtRuntime)
}

fn is_referenced_by_go(files: &FileSet, site: &ViolationSite) -> bool {
    site.file.language == Some(Language::Go)
        || references::is_file_named(files, &site.file.path)
        || references::is_file_embedded(files, &site.file.path)
}

fn get_last_node<'a>(field_path: &FieldPath<'a>) -> Node<'a> {
    field_path.0.last().map_or(Node::NULL, |segment| *segment.node())
}
