//! Finds the CRDs that define a kind, and selects among them.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};

use super::source::{ChunkParser, CrdFile};
use super::{Definition, Version};
use crate::api::Object;
use crate::api::crd::get_defining_kinds;
use crate::index::Repository;
use crate::vfs::{Cached, File, KindIndex, Language};
use crate::{extract, parallel, path};

/// The lazily built indexes of available CRDs. Lookups take no lock once the data is loaded.
pub struct CrdRegistry<'r> {
    repository: Repository<'r>,
    parser: ChunkParser<'r>,
    configured: Cached<Vec<Arc<File>>>,
    /// Indexes the `configured` files first, then the repository's files.
    primary_index: OnceLock<Cached<CrdIndex>>,
    vendored_index: OnceLock<Cached<CrdIndex>>,
}

#[derive(PartialEq, Eq, Hash)]
enum CrdQuery {
    /// The CRD files that the `crds:` configuration key names.
    Configured,
    Primary,
    Vendored,
}

struct CrdIndex {
    /// Each file, and whether it is in a superseded version directory.
    sources: Vec<(CrdFile, bool)>,
    by_kind: KindIndex,
}

/// Candidate CRDs, each with the requested version. A CRD is parsed when the iterator reaches it.
pub type Candidates<'s, 'o> = Box<dyn Iterator<Item = (&'s Definition, &'s Version)> + 'o>;

/// The result of resolving an object's CRD.
pub enum CrdResolution<'s, 'o> {
    /// The equally ranked nearest CRDs that serve the object's version. Never empty.
    Served(Candidates<'s, 'o>),
    /// No CRD serves the object's version, and all of them are fully known and current. Holds the nearest.
    Unserved(&'s Definition),
    /// No CRD is known to serve the object's version, but the CRD in the cluster may.
    Indeterminate(&'s Definition),
    Undefined,
}

impl<'r> CrdRegistry<'r> {
    pub fn new(repository: Repository<'r>) -> Self {
        let Repository { files, config } = repository;
        let scan_configured = || {
            let paths = config.crds.iter().filter_map(|configured_path| path::join("", configured_path));
            paths
                .flat_map(|path| files.scan_yaml_under(&path))
                .filter(|file| file.kind_summary.has_one_of(get_defining_kinds()))
                .collect()
        };
        let configured: Cached<Vec<Arc<File>>> = files.query_cached(CrdQuery::Configured, scan_configured);
        let (primary_index, vendored_index) = Default::default();
        Self { repository, parser: ChunkParser::new(repository), configured, primary_index, vendored_index }
    }

    /// Fails if `crds:` names a path that contains no CRD.
    pub fn validate_configured_paths(&self) -> Result<()> {
        let Repository { files, config } = self.repository;
        for configured_path in &config.crds {
            let resolved = path::join("", configured_path).and_then(|path| files.resolve_configured_path(&path));
            let resolved =
                resolved.with_context(|| format!("crds: {configured_path} does not exist in the repository"))?;
            let has_crd = self.configured.get().iter().any(|file| path::is_within(&resolved, &file.path));
            ensure!(has_crd, "crds: {configured_path} contains no CRD");
        }
        Ok(())
    }

    /// Fails on a parse error in a `crds:` file. Checks whole files that match `is_selected`, and only the already
    /// parsed chunks of other files.
    pub fn check_configured_files(&self, is_selected: impl Fn(&File) -> bool + Sync) -> Result<()> {
        if self.configured.get().is_empty() {
            return Ok(());
        }
        let results = parallel::map(&self.get_primary_index().sources[..self.configured.get().len()], |(source, _)| {
            if is_selected(&source.file) {
                source.parse_all_chunks(&self.parser)?;
            }
            source.check_parse_errors()
        });
        results.into_iter().collect()
    }

    /// Returns the CRDs for `group` and `kind` from the first non-empty tier: current files, superseded version
    /// directories, then `vendor/` if `in_vendor` is true.
    pub fn find_definitions(&self, group: Option<&str>, kind: &str, in_vendor: bool) -> Vec<&Definition> {
        let indexes = self.iter_indexes().take(1 + usize::from(in_vendor));
        let mut tiers = indexes.flat_map(|index| [(index, false), (index, true)]).map(|(index, is_superseded_tier)| {
            let sources =
                index.find_sources_for_kind(kind).filter(|(_, is_superseded)| *is_superseded == is_superseded_tier);
            sources.flat_map(|(source, _)| source.find_definitions(group, kind, &self.parser)).collect::<Vec<_>>()
        });
        tiers.find(|definitions| !definitions.is_empty()).unwrap_or_default()
    }

    /// Resolves `object` to the CRDs nearest to `object_path`. Superseded versions and other clusters rank last.
    pub fn resolve_crd<'s: 'o, 'o>(&'s self, object: &Object<'o>, object_path: &str) -> CrdResolution<'s, 'o> {
        let Object { group, version, kind, .. } = *object;
        let find_in_file = move |source: &'s CrdFile| source.find_definitions(Some(group), kind, &self.parser);
        let with_served_version = move |definition: &'s Definition| {
            Some((definition, definition.find_version(version).filter(|crd_version| crd_version.is_served)?))
        };
        for (index, is_vendored) in self.iter_indexes().zip([false, true]) {
            let compute_rank = |(source, is_superseded): &(CrdFile, bool)| {
                let (file, cluster) = (&source.file.path, path::find_cluster_directory(&source.file.path));
                let is_other_cluster = !cluster.is_empty() && cluster != path::find_cluster_directory(object_path);
                let is_low_priority =
                    is_other_cluster || (*is_superseded && !self.repository.files.is_superseded_version(object_path));
                (is_low_priority, Reverse(path::common_prefix_depth(path::parent(file), object_path)))
            };
            let mut ranked: Vec<_> =
                index.find_sources_for_kind(kind).map(|entry| (compute_rank(entry), &entry.0)).collect();
            ranked.sort_by_key(|(rank, _)| *rank);
            let (mut nearest, mut is_certain) = (None, !is_vendored);
            for tier in ranked.chunk_by(|left, right| left.0 == right.0) {
                let (sources, (is_low_priority, _)) =
                    (Vec::from_iter(tier.iter().map(|(_, source)| *source)), tier[0].0);
                let mut served = sources.into_iter().flat_map(find_in_file).filter_map(with_served_version).peekable();
                if served.peek().is_some() {
                    tracing::trace!(kind, crd_file = tier[0].1.file.path, object_path, "resolved a CRD");
                    return CrdResolution::Served(Box::new(served));
                }
                for definition in tier.iter().flat_map(|(_, source)| find_in_file(source)) {
                    is_certain &= if is_low_priority { nearest.is_some() } else { !definition.may_have_more_versions };
                    nearest.get_or_insert(definition);
                }
            }
            if let Some(nearest) = nearest {
                return if is_certain {
                    CrdResolution::Unserved(nearest)
                } else {
                    CrdResolution::Indeterminate(nearest)
                };
            }
        }
        CrdResolution::Undefined
    }

    /// Returns the primary index, then the vendored index. `vendor/` is scanned only when the second item is requested.
    fn iter_indexes(&self) -> impl Iterator<Item = &CrdIndex> {
        let get_vendored_index = || {
            let files = self.repository.files;
            let build_index = || CrdIndex::from_files(files.collect_vendored_files().iter(), |_| false);
            self.vendored_index.get_or_init(|| files.query_cached(CrdQuery::Vendored, build_index)).get()
        };
        [self.get_primary_index()].into_iter().chain(std::iter::once_with(get_vendored_index))
    }

    fn get_primary_index(&self) -> &CrdIndex {
        let files = self.repository.files;
        let build_index = || {
            let crd_files = self
                .configured
                .get()
                .iter()
                .chain(get_defining_kinds().iter().flat_map(|kind| files.files_with_kind(kind)));
            CrdIndex::from_files(crd_files, |path| files.is_superseded_version(path))
        };
        self.primary_index.get_or_init(|| files.query_cached(CrdQuery::Primary, build_index)).get()
    }
}

impl CrdIndex {
    fn from_files<'f>(files: impl Iterator<Item = &'f Arc<File>>, is_superseded: impl Fn(&str) -> bool) -> Self {
        let files = files.filter(|file| {
            file.kind_summary.has_one_of(get_defining_kinds())
                && file.language != Some(Language::Markdown)
                && !extract::is_generator_input(&file.path)
        });
        let sources: Vec<_> = files.map(|file| (CrdFile::new(file.clone()), is_superseded(&file.path))).collect();
        let by_kind = KindIndex::new(sources.iter().map(|(source, _)| &source.file.kind_summary), get_defining_kinds());
        Self { sources, by_kind }
    }

    fn find_sources_for_kind(&self, kind: &str) -> impl Iterator<Item = &(CrdFile, bool)> {
        self.by_kind.get(kind).iter().map(|&index| &self.sources[index])
    }
}
