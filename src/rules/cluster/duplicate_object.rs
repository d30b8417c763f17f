//! `duplicate-object`: one object defined twice, in one file or in one build.
//!
//! The pipeline stores only a fingerprint per object, and calls `find_duplicates` when a fingerprint repeats.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::api::Object;
use crate::diagnostics::{Finding, Message, Rule, Violation, message, user_key};
use crate::extract::{ManifestContext, ManifestRole};
use crate::packs;
use crate::rules::Context;
use crate::text::{Span, placeholder};
use crate::vfs::File;

pub const RULE: Rule = Rule::new("duplicate-object");

pub fn compute_fingerprint(object: &Object, manifest_context: &ManifestContext) -> Option<u64> {
    let identity = (object.group, object.kind, object.namespace().as_text(), object.name().as_text()?);
    Some(FxBuildHasher.hash_one((identity, &manifest_context.conditions)))
}

/// Reports redefined objects in `files`. Set `include_identical` for kustomize, which also rejects identical copies.
pub fn find_duplicates(files: &[&Arc<File>], include_identical: bool, context: &Context) -> Vec<Finding> {
    let (mut first_seen, mut findings) = (FxHashMap::default(), Vec::new());
    for file in files {
        context.repository.for_each_object_in(file, |object, manifest| {
            let is_always_applied =
                manifest.context.role == ManifestRole::Applied && manifest.context.conditions.is_empty();
            let identity = context
                .catalog
                .get_identity(&object)
                .filter(|identity| is_always_applied && !placeholder::contains_placeholder(&identity.name));
            // Two literals or heredocs in one file may be applied separately, even if their start offsets are equal.
            let (start, length) = (manifest.source.map_span(Span::NONE).start(), manifest.source.text().len());
            let embedded_range = (start > 0).then_some((start, length));
            let Some(key) = identity.map(|identity| (identity, embedded_range, collect_audience_annotations(&object)))
            else {
                return;
            };
            let mut content = object.root.to_json();
            content.sort_all_objects();
            let content_hash = FxBuildHasher.hash_one(&content);
            let span = manifest.source.map_span(object.name().span);
            let Some((first_file, first_span, first_hash)) = first_seen.get(&key) else {
                first_seen.insert(key, (*file, span, content_hash));
                return;
            };
            if include_identical || *first_hash != content_hash {
                let consequence = if include_identical {
                    "which kustomize rejects"
                } else {
                    "and one definition overwrites the other"
                };
                let mut violation = create_violation(&object, span, consequence);
                violation.related(&first_file.path, *first_span, "the first definition is here");
                findings.push(Finding { object: Some(object.to_object_name()), ..Finding::new(&file.path, violation) });
            }
        });
    }
    findings
}

pub fn create_violation(object: &Object, span: Span, consequence: &'static str) -> Violation {
    let message =
        message!("the {} {} is defined twice, {}", user_key(object.kind), user_key(object.name()), consequence);
    Violation { help: Some(Message::from("rename one, or merge the two")), ..Violation::new(RULE, span, message) }
}

/// Returns the annotations that select a cluster type. A product release may contain one copy of an object per type.
fn collect_audience_annotations(object: &Object) -> Vec<String> {
    let annotations = object.metadata().get("annotations").entries();
    let prefixes = || packs::load_packs().iter().flat_map(|pack| &pack.audience_annotations);
    let matching = annotations.filter(|entry| prefixes().any(|prefix| entry.key.starts_with(prefix)));
    matching.map(|entry| format!("{}={entry}", entry.key)).collect()
}
