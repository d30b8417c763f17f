//! Indexes the manifest files that Go code names or embeds. Both are found by byte search, without lexing.

use std::sync::Arc;

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::field_assignments::{scan_sources, scan_word_before};
use crate::config::Globs;
use crate::path;
use crate::vfs::FileSet;

pub(super) struct FileReferences {
    /// Maps a file name, with its parent directory if specified, to the Go sources that name it.
    sources_by_name: FxHashMap<String, FxHashSet<String>>,
    /// The `go:embed` patterns of each package directory.
    embed_patterns: FxHashMap<String, Vec<Globs>>,
}

pub fn is_file_named(files: &FileSet, file: &str) -> bool {
    FileReferences::query(files).find_sources(file).next().is_some()
}

/// Returns true if a `go:embed` pattern matches `file`. Only a package in an ancestor directory can embed it.
pub fn is_file_embedded(files: &FileSet, file: &str) -> bool {
    let references = FileReferences::query(files);
    path::ancestors(file).any(|directory| {
        let mut patterns = references.embed_patterns.get(directory).into_iter().flatten();
        patterns.any(|patterns| patterns.matches(path::strip_directory(directory, file).unwrap_or_default()))
    })
}

/// Returns true if a source that names `file` unmarshals YAML itself, instead of using a scheme's decoder.
pub fn is_decoded_by_type(files: &FileSet, file: &str) -> bool {
    let references = FileReferences::query(files);
    let mut sources = references.find_sources(file).flatten().filter_map(|source| files.get(source));
    sources.any(|source| source.text().is_ok_and(|text| text.contains(".Unmarshal(")))
}

impl FileReferences {
    pub(super) fn query(files: &FileSet) -> Arc<Self> {
        #[derive(PartialEq, Eq, Hash)]
        struct ReferencesKey;
        files.query(ReferencesKey, || {
            let mut references = Self { sources_by_name: FxHashMap::default(), embed_patterns: FxHashMap::default() };
            let scanned =
                scan_sources(files, |source, text| (source.clone(), find_file_names(text), parse_embed_patterns(text)));
            for (source, names, patterns) in scanned {
                for name in names {
                    references.sources_by_name.entry(name).or_default().insert(source.path.clone());
                }
                if let Some(patterns) = patterns {
                    references.embed_patterns.entry(path::parent(&source.path).to_owned()).or_default().push(patterns);
                }
            }
            references
        })
    }

    /// Returns the sets of source paths that name `file`, with and without its parent directory.
    pub(super) fn find_sources(&self, file: &str) -> impl Iterator<Item = &FxHashSet<String>> {
        let suffixes =
            path::ancestors(file).take(2).filter_map(move |directory| path::strip_directory(directory, file));
        suffixes.filter_map(|suffix| self.sources_by_name.get(suffix))
    }
}

fn parse_embed_patterns(text: &str) -> Option<Globs> {
    const DIRECTIVE: &str = "//go:embed ";
    let lines = memmem::find_iter(text.as_bytes(), DIRECTIVE)
        .filter_map(|offset| text[offset + DIRECTIVE.len()..].lines().next());
    let unquote = |pattern: &str| pattern.trim_matches(['"', '`']).trim_start_matches("all:").to_owned();
    let patterns: Vec<_> = lines.flat_map(str::split_ascii_whitespace).map(unquote).collect();
    Globs::try_from(Some(patterns).filter(|patterns| !patterns.is_empty())?).ok()
}

fn find_file_names(text: &str) -> Vec<String> {
    let ends = [".yaml", ".yml", ".json"].into_iter().flat_map(|extension| {
        memmem::find_iter(text.as_bytes(), extension).map(move |offset| offset + extension.len())
    });
    // Outer directories may belong to a container image instead of the repository.
    let last_two_components = |reference: &'_ str| {
        let start = reference.rmatch_indices('/').nth(1).map_or(0, |(offset, _)| offset);
        reference[start..].trim_start_matches(['.', '/']).to_owned()
    };
    ends.map(|end| last_two_components(scan_word_before(text, end, b"-_./"))).collect()
}

/// Returns the API groups that the repository's Go packages declare with a `+groupName` marker.
pub fn collect_declared_groups(files: &FileSet) -> Arc<FxHashSet<String>> {
    #[derive(PartialEq, Eq, Hash)]
    struct GroupsKey;
    let find_group = |text: &str| Some(text.split_once("+groupName=")?.1.split_ascii_whitespace().next()?.to_owned());
    files.query(GroupsKey, || scan_sources(files, |_, text| find_group(text)).into_iter().flatten().collect())
}
