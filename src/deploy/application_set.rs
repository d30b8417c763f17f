//! Expands an Argo CD ApplicationSet into its Applications, as far as the repository's files determine them.

use std::collections::BTreeSet;

use globset::GlobBuilder;

use crate::path;
use crate::vfs::FileSet;
use crate::yaml::Node;

/// Returns the directories that the path `template` expands to. Generators that query a cluster or an SCM provider
/// are ignored.
pub fn expand_directories(template: &str, generators: Node, file_set: &FileSet) -> BTreeSet<String> {
    let mut directories = BTreeSet::from_iter(expand_template(template, |_| None));
    for generator in generators.items() {
        for element in generator.get_path("list.elements").items() {
            directories.extend(expand_template(template, |name| element.find_entry(name)?.as_str()));
        }
        for directory in match_directories(generator.get_path("git.directories").items(), file_set) {
            directories.extend(expand_template(template, |name| match name {
                "path" | "path.path" => Some(directory),
                "path.basename" => Some(path::file_name(directory)),
                _ => None,
            }));
        }
        for combinator in ["matrix", "merge"].into_iter().filter_map(|key| generator.find_entry(key)) {
            directories.extend(self::expand_directories(template, combinator.get("generators"), file_set));
        }
    }
    directories
}

/// Substitutes the parameters in `template`. Returns `None` if `lookup` has no value for one of them.
fn expand_template<'v>(template: &str, lookup: impl Fn(&str) -> Option<&'v str>) -> Option<String> {
    let mut segments = template.split("{{");
    let start = segments.next()?.to_owned();
    segments.try_fold(start, |expanded, segment| {
        let (name, rest) = segment.split_once("}}")?;
        Some(expanded + lookup(name.trim().trim_start_matches('.'))? + rest)
    })
}

/// Returns the directories of `file_set` that at least one of `entries` includes and none excludes.
fn match_directories<'t>(entries: &[Node], file_set: &'t FileSet) -> BTreeSet<&'t str> {
    let compile_pattern = |entry: &Node| {
        let glob = GlobBuilder::new(entry.get("path").as_str()?).literal_separator(true).build().ok()?;
        Some((glob.compile_matcher(), entry.get("exclude").as_bool() == Some(true)))
    };
    let patterns: Vec<_> = entries.iter().filter_map(compile_pattern).collect();
    let files = if patterns.is_empty() { &[] } else { file_set.files() };
    let mut directories: BTreeSet<_> = files.iter().flat_map(|file| path::ancestors(&file.path)).collect();
    directories.retain(|directory| {
        let matching = patterns.iter().filter(|(glob, _)| glob.is_match(directory));
        matching.map(|(_, excludes)| *excludes).max() == Some(false)
    });
    directories
}
