//! Summarizes the kinds and API groups in a text by byte search, so that context files are found without parsing.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

static KIND: LazyLock<Finder> = LazyLock::new(|| Finder::new("kind"));
static API_VERSION: LazyLock<Finder> = LazyLock::new(|| Finder::new("apiVersion"));
static GROUP: LazyLock<Finder> = LazyLock::new(|| Finder::new("group"));
static OWNER_REFERENCES: LazyLock<Finder> = LazyLock::new(|| Finder::new("ownerReferences"));

#[derive(Debug, Default)]
pub struct KindSummary {
    /// Sorted hashes of the values of `kind:`. A placeholder counts as an empty value.
    kinds: Vec<u64>,
    /// Sorted hashes of the domains in `apiVersion:` values, and of their parent domains.
    groups: Vec<u64>,
    pub has_owner_references: bool,
}

impl KindSummary {
    pub fn from_text(text: &str) -> Self {
        let kinds = sort_and_dedup(find_values(&KIND, text).map(hash).collect());
        if kinds.is_empty() {
            return Self::default();
        }
        let domains = |group| std::iter::successors(Some(group), |group: &&str| Some(group.split_once('.')?.1));
        let groups = find_values(&API_VERSION, text).flat_map(domains).filter(|domain| domain.contains('.'));
        Self {
            kinds,
            groups: sort_and_dedup(groups.map(hash).collect()),
            has_owner_references: OWNER_REFERENCES.find(text.as_bytes()).is_some(),
        }
    }

    /// Yields the literal prefix of each `group:` value in `text`.
    pub fn find_group_values(text: &str) -> impl Iterator<Item = String> {
        find_values(&GROUP, text).map(str::to_owned)
    }

    pub fn has_kind(&self, kind: &str) -> bool {
        self.kinds.binary_search(&hash(kind)).is_ok()
    }

    pub fn has_one_of(&self, kinds: &[&str]) -> bool {
        kinds.iter().any(|kind| self.has_kind(kind))
    }

    pub fn has_any_kind(&self) -> bool {
        !self.kinds.is_empty()
    }

    pub fn shares_kind_with(&self, other: &Self) -> bool {
        self.kinds.iter().any(|kind| other.kinds.binary_search(kind).is_ok())
    }

    /// Returns true if an API group is `domain` or one of its subdomains.
    pub fn has_group(&self, domain: &str) -> bool {
        self.groups.binary_search(&hash(domain)).is_ok()
    }
}

impl<'m> FromIterator<&'m KindSummary> for KindSummary {
    fn from_iter<I: IntoIterator<Item = &'m KindSummary>>(summaries: I) -> Self {
        let (mut kinds, mut groups, mut has_owner_references) = (FxHashSet::default(), FxHashSet::default(), false);
        for summary in summaries {
            kinds.extend(summary.kinds.iter().copied());
            groups.extend(summary.groups.iter().copied());
            has_owner_references |= summary.has_owner_references;
        }
        Self {
            kinds: sort_and_dedup(Vec::from_iter(kinds)),
            groups: sort_and_dedup(Vec::from_iter(groups)),
            has_owner_references,
        }
    }
}

/// Maps each kind to the indexes of the summaries that contain it.
pub struct KindIndex(FxHashMap<u64, Vec<usize>>);

impl KindIndex {
    /// Indexes only the `summaries` that also contain one of `required_kinds`.
    pub fn new<'m>(summaries: impl IntoIterator<Item = &'m KindSummary>, required_kinds: &[&str]) -> Self {
        let mut indexes: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, summary) in
            summaries.into_iter().enumerate().filter(|(_, summary)| summary.has_one_of(required_kinds))
        {
            summary.kinds.iter().for_each(|&kind| indexes.entry(kind).or_default().push(index));
        }
        Self(indexes)
    }

    pub fn get(&self, kind: &str) -> &[usize] {
        self.0.get(&hash(kind)).map_or(&[], Vec::as_slice)
    }
}

/// Yields the value after each `key:` in `text`, ignoring quotes around either.
fn find_values<'t>(key: &'t Finder, text: &'t str) -> impl Iterator<Item = &'t str> {
    const PADDING: [char; 7] = [' ', '\t', '"', '\'', '\\', '\n', '\r'];
    key.find_iter(text.as_bytes()).filter_map(|offset| {
        let value = text[offset + key.needle().len()..]
            .trim_start_matches(PADDING)
            .strip_prefix(':')?
            .trim_start_matches(PADDING);
        let length =
            value.bytes().take(253).take_while(|byte| byte.is_ascii_alphanumeric() || b".-".contains(byte)).count();
        Some(&value[..length])
    })
}

fn hash(word: &str) -> u64 {
    FxBuildHasher.hash_one(word)
}

fn sort_and_dedup(mut hashes: Vec<u64>) -> Vec<u64> {
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}
