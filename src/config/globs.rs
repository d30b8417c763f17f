//! Lists of path patterns.

use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;

use crate::path;

/// Glob patterns, relative to the repository root. `*` does not match `/`, `**` does, and a pattern that
/// matches a directory matches all of its contents.
#[derive(Clone, Debug, Default, Deserialize, schemars::JsonSchema)]
#[serde(try_from = "Vec<String>")]
#[schemars(with = "Vec<String>")]
pub struct Globs {
    patterns: Vec<String>,
    set: GlobSet,
}

impl Globs {
    pub fn matches(&self, file: &str) -> bool {
        !self.patterns.is_empty()
            && std::iter::once(file).chain(path::ancestors(file)).any(|path| self.set.is_match(path))
    }

    /// Returns true if a pattern has `directory` as a literal path prefix.
    pub fn has_pattern_under(&self, directory: &str) -> bool {
        self.patterns.iter().any(|pattern| path::is_within(directory, pattern))
    }
}

impl TryFrom<Vec<String>> for Globs {
    type Error = globset::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, globset::Error> {
        let patterns: Vec<_> =
            patterns.iter().map(|glob| glob.trim_start_matches("./").trim_matches('/').to_owned()).collect();
        let globs = patterns.iter().map(|pattern| GlobBuilder::new(pattern).literal_separator(true).build());
        Ok(Self { set: GlobSet::new(globs.collect::<Result<Vec<_>, _>>()?)?, patterns })
    }
}
