//! Merges the versions into the two text files that `src/api/schema/builtin` parses and documents.

use std::collections::BTreeMap;

use super::model::{Api, Field, Kind};

type ApisByVersion = BTreeMap<u8, Api>;

/// The minor versions that contain a kind, definition or field.
type VersionList = Vec<u8>;

pub fn format_kinds(apis: &ApisByVersion) -> String {
    let mut kinds: BTreeMap<&Kind, VersionList> = BTreeMap::new();
    for (&minor_version, api) in apis {
        api.kinds.iter().for_each(|kind| kinds.entry(kind).or_default().push(minor_version));
    }
    let all_versions: Vec<u8> = apis.keys().copied().collect();
    let lines = kinds.iter().flat_map(|(kind, versions)| {
        let Kind { name, api_version, plural, definition, .. } = kind;
        let scope = if kind.is_namespaced { "namespaced" } else { "cluster" };
        format_ranges(versions, &all_versions)
            .map(move |range| format!("{name} {api_version} {plural} {scope} {definition}{range}\n"))
    });
    lines.collect()
}

pub fn format_definitions(apis: &ApisByVersion) -> String {
    let mut definitions: BTreeMap<&str, (VersionList, BTreeMap<&Field, VersionList>)> = BTreeMap::new();
    for (&minor_version, api) in apis {
        for (name, fields) in api.collect_reachable_definitions() {
            let (definition_versions, merged) = definitions.entry(name).or_default();
            definition_versions.push(minor_version);
            fields.iter().for_each(|field| merged.entry(field).or_default().push(minor_version));
        }
    }
    let paragraphs = definitions.iter().map(|(name, (definition_versions, fields))| {
        let lines = fields.iter().flat_map(|(field, versions)| {
            format_ranges(versions, definition_versions).map(|range| format_field(field, &range))
        });
        format!("{name}\n{}", lines.collect::<String>())
    });
    paragraphs.collect::<Vec<_>>().join("\n")
}

fn format_field(field: &Field, range: &str) -> String {
    let required = if field.is_required { " required" } else { "" };
    let enum_suffix =
        if field.enum_values.is_empty() { String::new() } else { format!(" = {}", field.enum_values.join("|")) };
    format!("  {} {}{required}{range}{enum_suffix}\n", field.name, field.type_name)
}

/// Formats each consecutive run in `versions`, such as ` 31..33`. A bound shared with `all_versions` is omitted, so
/// that adding a version changes only the lines in which it differs.
fn format_ranges(versions: &[u8], all_versions: &[u8]) -> impl Iterator<Item = String> {
    let format_bound = |bound: Option<&u8>, outer_bound: Option<&u8>| {
        bound.filter(|_| bound != outer_bound).map(u8::to_string).unwrap_or_default()
    };
    versions.chunk_by(|previous, next| previous + 1 == *next).map(move |run| {
        let range = format!(
            " {}..{}",
            format_bound(run.first(), all_versions.first()),
            format_bound(run.last(), all_versions.last())
        );
        if range == " .." { String::new() } else { range }
    })
}
