//! `stale-resource-version`: a committed `resourceVersion`, which makes a later apply conflict.

use crate::diagnostics::{Rule, ViolationSink, message};
use crate::extract::{Evidence, ManifestRole};
use crate::rules::ObjectContext;
use crate::text::Span;
use crate::vfs::Source;
use crate::yaml::Node;

pub const RULE: Rule = Rule::new_advisory("stale-resource-version");

pub fn check_object(context: &ObjectContext, violations: &mut ViolationSink) {
    let metadata = context.object.metadata();
    let Some(version) = metadata.find_entry("resourceVersion") else { return };
    let is_piped_dump =
        metadata.get("uid").is_set() && context.repository.files.get_source(context.path) == Source::Stdin;
    let is_applied = !matches!(context.manifest.context.role, ManifestRole::StaticPod | ManifestRole::Documentation)
        && context.manifest.context.evidence != Evidence::ChartData;
    // The API server treats `0` as unset.
    if is_piped_dump || !is_applied || version.as_str().is_none_or(|text| matches!(text, "" | "0")) {
        return;
    }
    let message = message!(
        "`resourceVersion` is pinned to {}: applying this fails with a conflict once the object has been modified",
        version
    );
    let violation = violations.report(RULE, version.key_span.to(version.span), message);
    violation.help("remove it; the API server sets it");
    if let Some(span) = find_removable_span(context.manifest.source.text(), &metadata, version) {
        violation.fix(span, "");
    }
}

/// Returns the text to delete so that `map` loses only `entry`, and stays valid YAML or JSON.
fn find_removable_span(text: &str, map: &Node, entry: &Node) -> Option<Span> {
    let is_separator = |start, end, separator| text.get(start..end).is_some_and(|gap: &str| gap.trim() == separator);
    let entries = map.children();
    // An anchor on the value may be referenced elsewhere.
    if entries.len() == 1 || !is_separator(entry.key_span.end(), entry.span.start(), ":") {
        return None;
    }
    if !text.get(map.span.range())?.starts_with('{') {
        return find_whole_line(text, entry);
    }
    // A flow mapping also loses one comma.
    let index = entries.iter().position(|other| other.key == entry.key)?;
    match entries.get(index + 1) {
        Some(next) => is_separator(entry.span.end(), next.key_span.start(), ",")
            .then(|| Span::new(entry.key_span.start(), next.key_span.start())),
        None => {
            let previous_end = entries[index - 1].span.end();
            is_separator(previous_end, entry.key_span.start(), ",").then(|| Span::new(previous_end, entry.span.end()))
        }
    }
}

/// Returns the line of `entry`, including its line break, if the line contains nothing else.
fn find_whole_line(text: &str, entry: &Node) -> Option<Span> {
    let before = text.get(..entry.key_span.start())?.trim_end_matches(' ');
    let line_suffix = text.get(entry.span.end()..)?.split_inclusive('\n').next().unwrap_or_default();
    let is_only_content = before.ends_with('\n') && line_suffix.trim().is_empty();
    is_only_content.then(|| Span::new(before.len(), entry.span.end() + line_suffix.len()))
}
