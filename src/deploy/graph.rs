//! Determines how each file in a repository is deployed, without running any build.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::deployer::{APPLICATION_SET, Deployer, Tool};
use super::helm::chart::HelmBuild;
use super::kustomize::build::Kustomizations;
use super::kustomize::kustomization::{FILE_NAMES, Kustomization, ReferenceRole, ReferenceTarget};
use super::{Build, KustomizeBuild};
use crate::api::{Object, crd};
use crate::extract::Evidence;
use crate::index::Repository;
use crate::vfs::{File, FileSet, Language, Source};
use crate::{parallel, path};

#[derive(Default)]
pub struct BuildGraph {
    pub kustomize_builds: Vec<KustomizeBuild>,
    pub helm_builds: Vec<HelmBuild>,
    /// Deployers whose directory does not exist in the repository.
    pub unresolved_deployers: Vec<Deployer>,
    pub(super) kustomizations: Kustomizations,
    file_usage: FxHashMap<String, FileUsage>,
    /// The referenced files that the file set does not list, because they are in `vendor/` or in a submodule.
    unlisted_files: Vec<Arc<File>>,
    chart_directories: FxHashSet<String>,
}

/// How kustomizations and deployers use one file.
#[derive(Default)]
struct FileUsage {
    evidence: Evidence,
    /// True if a Flux or Argo CD object reaches the file.
    is_deployed: bool,
    /// True if the file is referenced as a manifest, a patch or a kustomization.
    is_referenced: bool,
    /// Indexes of the kustomize builds that include the file's objects.
    build_indexes: Vec<usize>,
}

impl BuildGraph {
    pub fn new(repository: Repository) -> Self {
        let file_set = repository.files;
        let files: Vec<_> =
            file_set.files().iter().filter(|file| !file.is_excluded && FILE_NAMES.contains(&file.name())).collect();
        let loaded = parallel::map(&files, |file| Arc::new(Kustomization::load_file(file, file_set)));
        let mut graph = Self {
            kustomizations: loaded.into_iter().map(|layer| (layer.directory.clone(), layer)).collect(),
            ..Self::default()
        };

        let is_chart =
            |directory: &str| path::join(directory, "Chart.yaml").is_some_and(|chart| file_set.get(&chart).is_some());
        let collect_deployers = |tool| Deployer::collect_all(tool, repository);
        let mut new_deployers: Vec<_> = [Tool::Flux, Tool::Argo].into_iter().flat_map(collect_deployers).collect();
        let (mut chart_deployers, mut directory_deployers, mut searched_paths) =
            (Vec::new(), Vec::new(), FxHashSet::default());
        // A deployed directory that is excluded by default may hold more deployers.
        loop {
            for deployer in new_deployers {
                let is_helm =
                    deployer.tool == Tool::FluxHelm || (deployer.tool == Tool::Argo && is_chart(&deployer.directory));
                if is_helm { &mut chart_deployers } else { &mut directory_deployers }.push(deployer);
            }
            graph.find_kustomize_builds(&directory_deployers, repository);
            new_deployers = graph.find_excluded_deployers(&mut searched_paths, repository);
            if new_deployers.is_empty() {
                break;
            }
        }
        graph.assign_parents(repository);
        graph.index_file_usage(repository);

        let mut charts: Vec<_> = file_set.files().iter().filter(|file| file.name() == "Chart.yaml").collect();
        if !charts.is_empty() {
            chart_deployers.extend(collect_deployers(Tool::FluxHelm));
            let deployed: FxHashSet<_> = chart_deployers.iter().map(|deployer| deployer.directory.clone()).collect();
            let is_deployed = |chart: &File| deployed.contains(path::parent(&chart.path));
            charts.retain(|chart| {
                !chart.is_excluded || (is_deployed(chart) && !repository.config.is_explicitly_excluded(&chart.path))
            });
            for chart in &charts {
                graph.index_chart(path::parent(&chart.path), is_deployed(chart), repository);
            }
            // The values of a generated Application are templates that only Argo CD can expand.
            chart_deployers.retain(|deployer| !deployer.is_generated);
            let chart_deployers: Vec<_> =
                chart_deployers.iter().flat_map(|deployer| graph.expand_per_parent(deployer, None)).collect();
            graph.helm_builds = charts
                .into_iter()
                .flat_map(|chart| HelmBuild::collect_for_chart(chart, &chart_deployers, file_set))
                .collect();
        }
        graph.enable_parent_output_cache();
        graph
    }

    /// Returns the deployers in the excluded resources of deployed builds, except in those of `searched_paths`.
    fn find_excluded_deployers(&self, searched_paths: &mut FxHashSet<String>, repository: Repository) -> Vec<Deployer> {
        let builds = self.kustomize_builds.iter().filter(|build| build.deployer.is_some());
        let files = builds.flat_map(|build| &build.resources).map(|(file, _)| file);
        let is_excluded_by_default =
            |file: &File| file.is_excluded && !repository.config.is_explicitly_excluded(&file.path);
        let mut deployers = Vec::new();
        for file in files.filter(|file| is_excluded_by_default(file) && searched_paths.insert(file.path.clone())) {
            repository.for_each_object_in(file, |object: Object, _| {
                let tool = Tool::from_object(&object);
                deployers.extend(
                    tool.into_iter().flat_map(|tool| Deployer::from_object(tool, file, &object, repository.files)),
                );
            });
        }
        deployers
    }

    fn index_chart(&mut self, directory: &str, is_deployed: bool, repository: Repository) {
        self.chart_directories.insert(directory.to_owned());
        let files = if is_deployed { repository.files.files_under(directory) } else { &[] };
        for file in files.iter().filter(|file| file.language == Some(Language::Yaml)) {
            let relative_path = path::strip_directory(directory, &file.path).unwrap_or_default();
            if relative_path.starts_with("templates/")
                || relative_path.starts_with("crds/")
                || relative_path == "Chart.yaml"
            {
                let usage = self.file_usage.entry(file.path.clone()).or_default();
                (usage.is_deployed, usage.evidence) = (true, usage.evidence.min(Evidence::Deployed));
            }
        }
    }

    fn find_kustomize_builds(&mut self, deployers: &[Deployer], repository: Repository) {
        let create_build =
            |directory: &str, deployer| KustomizeBuild::new(directory, deployer, &self.kustomizations, repository);
        let mut roots: Vec<_> =
            deployers.iter().filter_map(|deployer| create_build(&deployer.directory, Some(deployer.clone()))).collect();
        let references = self
            .kustomizations
            .values()
            .flat_map(|layer| layer.references.iter().map(move |reference| (layer, reference)));
        let mut included: FxHashSet<&str> =
            roots.iter().flat_map(|root| &root.layers).map(|layer| layer.directory.as_str()).collect();
        included.extend(references.filter_map(|(layer, reference)| match &reference.target {
            ReferenceTarget::Directory(directory) if *directory != layer.directory => Some(directory.as_str()),
            _ => None,
        }));
        let standalone = self
            .kustomizations
            .values()
            .filter(|layer| !layer.is_component() && !included.contains(layer.directory.as_str()));
        let standalone: Vec<_> = standalone.filter_map(|layer| create_build(&layer.directory, None)).collect();
        roots.extend(standalone);
        self.kustomize_builds = roots;
        let is_absent = |directory: &str| {
            repository.files.files_under(directory).is_empty() && !repository.files.is_in_lazy_directory(directory)
        };
        self.unresolved_deployers = deployers
            .iter()
            .filter(|deployer| is_absent(&deployer.directory) && deployer.path().as_str().is_some())
            .cloned()
            .collect();
    }

    /// Links each deployer to the builds that patch it. It is deployed in patched form, once per such build.
    fn assign_parents(&mut self, repository: Repository) {
        self.index_resources();
        // A patch can add patches, so iterate to a fixed point.
        loop {
            let unparented = self
                .kustomize_builds
                .iter()
                .enumerate()
                .filter_map(|(index, root)| Some((index, root.deployer.as_ref()?)));
            let unparented = unparented
                .filter(|(_, deployer)| deployer.parent.is_none() && !deployer.is_generated)
                .map(|(index, deployer)| (index, deployer.clone()));
            let mut found_any = false;
            for (index, deployer) in unparented.collect::<Vec<_>>() {
                let with_parents =
                    self.expand_per_parent(&deployer, Some(index)).into_iter().filter(|child| child.parent.is_some());
                let roots = with_parents.filter_map(|child| {
                    KustomizeBuild::new(&deployer.directory, Some(child), &self.kustomizations, repository)
                });
                let mut roots = roots.collect::<Vec<_>>().into_iter();
                if let Some(first) = roots.next() {
                    (self.kustomize_builds[index], found_any) = (first, true);
                    self.kustomize_builds.extend(roots);
                }
            }
            if !found_any {
                return;
            }
            self.index_resources();
        }
    }

    /// Returns a copy of `deployer` per parent. `own_index` is its own build, which must not become its own ancestor.
    fn expand_per_parent(&self, deployer: &Deployer, own_index: Option<usize>) -> Vec<Deployer> {
        let kind = deployer.tool.group_and_kind().1;
        let is_parent = |&&index: &&usize| {
            let mut ancestors =
                std::iter::successors(Some(index), |&index| self.kustomize_builds[index].deployer.as_ref()?.parent);
            let is_patched =
                || self.kustomize_builds[index].deployer.as_ref().is_some_and(|deployer| deployer.parent.is_some());
            ancestors.all(|ancestor| Some(ancestor) != own_index)
                && (is_patched() || self.kustomize_builds[index].may_patch_kind(kind))
        };
        let parents = self.get_build_indexes(&deployer.file).iter().filter(is_parent);
        let children: Vec<_> = parents.map(|&parent| deployer.with_parent(parent)).collect();
        if children.is_empty() { vec![deployer.clone()] } else { children }
    }

    fn enable_parent_output_cache(&mut self) {
        for parent in self.iter_builds().filter_map(|build| build.deployer()?.parent).collect::<Vec<_>>() {
            self.kustomize_builds[parent].output_cache = Some(OnceLock::new());
        }
    }

    fn index_resources(&mut self) {
        self.file_usage.clear();
        for (index, root) in self.kustomize_builds.iter().enumerate() {
            root.resources
                .iter()
                .for_each(|(file, _)| self.file_usage.entry(file.path.clone()).or_default().build_indexes.push(index));
        }
    }

    fn index_file_usage(&mut self, repository: Repository) {
        let layers = self.kustomizations.values().chain(self.kustomize_builds.iter().flat_map(|root| &root.layers));
        let mut seen = FxHashSet::default();
        for layer in layers.filter(|layer| seen.insert(Arc::as_ptr(layer))) {
            if FILE_NAMES.contains(&layer.file.name()) {
                self.file_usage.entry(layer.file.path.clone()).or_default().is_referenced = true;
            }
            for reference in &layer.references {
                let ReferenceTarget::File(file) = &reference.target else { continue };
                let usage = self.file_usage.entry(file.path.clone()).or_default();
                let evidence = match reference.role {
                    ReferenceRole::Patch if usage.build_indexes.is_empty() => Evidence::ListedPatch,
                    ReferenceRole::Resource if layer.is_component() || usage.build_indexes.is_empty() => {
                        Evidence::Transformed
                    }
                    ReferenceRole::Patch | ReferenceRole::Resource => Evidence::Listed,
                    _ => continue,
                };
                if !usage.is_referenced && repository.files.is_in_lazy_directory(&file.path) {
                    self.unlisted_files.push(file.clone());
                }
                (usage.is_referenced, usage.evidence) = (true, usage.evidence.min(evidence));
            }
        }
        self.unlisted_files.sort_by(|left, right| left.path.cmp(&right.path));
        for build in &self.kustomize_builds {
            for (file, _) in build.resources.iter().filter(|(_, is_transformed)| *is_transformed) {
                self.file_usage.entry(file.path.clone()).or_default().evidence = Evidence::Transformed;
            }
            for file in build.inputs().iter().filter(|_| build.deployer.is_some()) {
                if let Some(usage) = self.file_usage.get_mut(&file.path).filter(|usage| usage.is_referenced) {
                    (usage.is_deployed, usage.evidence) = (true, usage.evidence.min(Evidence::Deployed));
                }
            }
        }
    }

    /// Returns what kustomizations and deployers show about the role of `file`.
    pub(super) fn get_evidence(&self, file: &File) -> Evidence {
        let is_near_kustomization = || {
            path::ancestors(&file.path).any(|directory| self.kustomizations.contains_key(directory))
                && !self.is_in_chart(file)
        };
        match self.file_usage.get(&file.path) {
            Some(usage) => usage.evidence,
            None if !self.kustomizations.is_empty()
                && file.language == Some(Language::Yaml)
                && file.source == Source::Repository
                && is_near_kustomization() =>
            {
                Evidence::Unlisted
            }
            None => Evidence::Standalone,
        }
    }

    pub(super) fn is_in_chart(&self, file: &File) -> bool {
        path::ancestors(&file.path).any(|directory| self.chart_directories.contains(directory))
    }

    /// Returns true if a kustomization lists a patch whose path ends in `suffix`.
    pub(super) fn has_patch_with_suffix(&self, suffix: &str) -> bool {
        let mut references = self.kustomizations.values().flat_map(|layer| &layer.references);
        references.any(|reference| {
            let path = match &reference.target {
                ReferenceTarget::File(file) => &file.path,
                ReferenceTarget::Missing(path) => path,
                _ => return false,
            };
            reference.role == ReferenceRole::Patch
                && path.strip_suffix(suffix).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        })
    }

    /// Returns true if a kustomization references the file at `path`, or a deployer reaches it.
    pub fn is_used(&self, path: &str) -> bool {
        self.file_usage.get(path).is_some_and(|usage| usage.is_referenced || usage.is_deployed)
    }

    pub fn get_unlisted_file(&self, path: &str) -> Option<&Arc<File>> {
        self.unlisted_files
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .ok()
            .map(|index| &self.unlisted_files[index])
    }

    pub fn is_deployed(&self, file: &File) -> bool {
        self.file_usage.get(&file.path).is_some_and(|usage| usage.is_deployed)
    }

    /// Returns true if kustomize or Flux parses `file`. Both reject a duplicate key.
    pub(super) fn is_parsed_strictly(&self, file: &File) -> bool {
        self.is_read_by_kustomize(file)
            || (self.is_referenced(file) && self.get_build_indexes(file).is_empty())
            || self.find_deployers(file).iter().any(|deployer| deployer.tool == Tool::FluxHelm)
    }

    /// Returns the referenced files that the file set does not list, sorted by path.
    pub fn unlisted_files(&self) -> &[Arc<File>] {
        &self.unlisted_files
    }

    /// Returns true if a change to `file` may change the roles of other files.
    pub fn is_graph_input(file: &File) -> bool {
        FILE_NAMES.contains(&file.name())
            || file.mentions_kind(APPLICATION_SET)
            || [Tool::Flux, Tool::Argo].iter().any(|tool| file.mentions_kind(tool.group_and_kind().1))
    }

    /// Returns true if every build outputs the objects of `file` unmodified.
    pub fn is_plain_resource(&self, file: &File) -> bool {
        self.file_usage
            .get(&file.path)
            .is_some_and(|usage| !usage.build_indexes.is_empty() && usage.evidence.role().is_complete())
    }

    /// Returns true if kustomize parses `file` during deployment, whether or not it transforms the file.
    pub fn is_read_by_kustomize(&self, file: &File) -> bool {
        self.get_build_indexes(file).iter().any(|&index| !self.kustomize_builds[index].is_plain_directory())
    }

    /// Returns the paths of files with objects of `kind` whose `field` may be patched, and the paths of those patches.
    fn find_patched_files(&self, kind: &str, field: &str) -> FxHashSet<String> {
        let mut patched = FxHashSet::default();
        for root in &self.kustomize_builds {
            let files =
                || root.resources.iter().map(|(file, _)| file).chain(root.iter_files_with_role(ReferenceRole::Patch));
            let mut matching_files = files().filter(|file| file.mentions_kind(kind)).peekable();
            if matching_files.peek().is_some() && root.may_patch_field(field) {
                patched.extend(matching_files.map(|file| file.path.clone()));
            }
        }
        patched
    }

    /// Returns true if a kustomization may patch the `versions` of a CRD in `file`.
    pub fn is_crd_patched(&self, file: &File, files: &FileSet) -> bool {
        #[derive(PartialEq, Eq, Hash)]
        struct PatchedCrdPaths;
        let find_paths = |kind: &&str| self.find_patched_files(kind, "versions");
        files
            .query(PatchedCrdPaths, || FxHashSet::from_iter(crd::get_defining_kinds().iter().flat_map(find_paths)))
            .contains(&file.path)
    }

    pub fn is_referenced(&self, file: &File) -> bool {
        self.file_usage.get(&file.path).is_some_and(|usage| usage.is_referenced)
    }

    fn get_build_indexes(&self, file: &File) -> &[usize] {
        self.file_usage.get(&file.path).map_or(&[], |usage| &usage.build_indexes)
    }

    pub fn iter_builds(&self) -> impl Iterator<Item = &dyn Build> {
        self.kustomize_builds
            .iter()
            .map(|root| root as &dyn Build)
            .chain(self.helm_builds.iter().map(|build| build as &dyn Build))
    }

    /// Iterates over the files outside `build` that affect it by patching its deployer.
    pub fn iter_upstream_files<'p>(&'p self, build: &dyn Build) -> impl Iterator<Item = &'p Arc<File>> + use<'p> {
        let get_parent = |deployer: Option<&Deployer>| Some(&self.kustomize_builds[deployer?.parent?]);
        std::iter::successors(get_parent(build.deployer()), move |root| get_parent(root.deployer.as_ref())).flat_map(
            |root| {
                let patching_layers = root
                    .layers
                    .iter()
                    .filter(|layer| layer.fields().entries().any(|field| field.key.starts_with("patches")));
                let files =
                    patching_layers.map(|layer| &layer.file).chain(root.iter_files_with_role(ReferenceRole::Patch));
                files.chain(root.deployer.iter().map(|deployer| &deployer.file))
            },
        )
    }

    /// Returns the deployers that apply the objects of `file`.
    pub fn find_deployers(&self, file: &File) -> Vec<&Deployer> {
        let helm_builds = self.helm_builds.iter().filter(|build| path::is_within(&build.directory, &file.path));
        let roots =
            self.get_build_indexes(file).iter().filter_map(|&index| self.kustomize_builds[index].deployer.as_ref());
        roots.chain(helm_builds.filter_map(|build| build.deployer())).collect()
    }

    /// Returns `deployer` as rendered by its parent build, or unmodified if that build fails.
    pub fn resolve_patched_deployer<'d>(&self, deployer: &'d Deployer, repository: Repository) -> Cow<'d, Deployer> {
        let patched =
            deployer.parent.and_then(|parent| self.kustomize_builds[parent].find_deployer(deployer, self, repository));
        patched.map_or(Cow::Borrowed(deployer), Cow::Owned)
    }
}
