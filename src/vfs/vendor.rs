//! YAML files that are read on demand: those of third-party directories, and those that the configuration names.

use std::sync::{Arc, OnceLock};
use std::thread;

use rustc_hash::FxHashSet;

use super::inputs::{Input, record};
use super::walk::{TraversalPolicyFn, Walker};
use super::{DirectoryWalk, File, FileSet, FileSystem, Language, PrefilterResult, TraversalPolicy};
use crate::git::EntryType;
use crate::{parallel, path};

const VENDOR: &str = "vendor";

/// The YAML files in the top-level `vendor/` directory.
#[derive(Clone, Default)]
pub struct VendorCache(Arc<OnceLock<Vec<Arc<File>>>>);

impl VendorCache {
    /// Starts scanning `vendor/` on a background thread. A full check of an operator nearly always needs the result.
    pub fn prefetch(file_system: &Arc<dyn FileSystem>) -> Self {
        let vendor = Self::default();
        if parallel::thread_count() > 1 && file_system.get_entry_type(VENDOR) == Some(EntryType::Directory) {
            let (vendor, file_system) = (vendor.clone(), file_system.clone());
            let _ = thread::Builder::new().spawn(move || _ = vendor.load_files(&file_system));
        }
        vendor
    }

    fn load_files(&self, file_system: &Arc<dyn FileSystem>) -> &[Arc<File>] {
        self.0.get_or_init(|| scan_vendor_directory(file_system, VENDOR))
    }
}

impl FileSet {
    /// Returns the YAML files under `vendor/` and in submodules, which are scanned on demand.
    pub fn collect_vendored_files(&self) -> Vec<Arc<File>> {
        let scan_directory = |directory: &String| match path::file_name(directory) {
            "node_modules" => Vec::new(),
            _ if directory == VENDOR => self.vendor.load_files(&self.file_system).to_vec(),
            _ => scan_vendor_directory(&self.file_system, directory),
        };
        self.unlisted.lazy_directories.iter().flat_map(scan_directory).collect()
    }

    /// Returns `path`, which the configuration names, with its symlinks resolved, if it exists.
    pub fn resolve_configured_path(&self, path: &str) -> Option<String> {
        self.find_configured_path(path).map(|(_, resolved)| resolved)
    }

    /// Returns the file at `path`, which the configuration names, even if it is unlisted or excluded.
    pub fn open_configured_file(&self, path: &str) -> Option<Arc<File>> {
        let (file_system, resolved) = self.find_configured_path(path)?;
        file_system.resolve_regular_file(&resolved).and_then(|_| self.scan_yaml_under(path).pop())
    }

    /// Returns the YAML files at or under `path`, which the configuration names, including unlisted and excluded ones.
    pub fn scan_yaml_under(&self, path: &str) -> Vec<Arc<File>> {
        let Some((file_system, resolved)) = self.find_configured_path(path) else { return Vec::new() };
        let mut files = scan_yaml(file_system, &resolved, &|_| TraversalPolicy::Always, is_yaml);
        files.retain(|file| !self.updated_paths.contains(&file.path));
        let updated = self
            .updated_paths
            .iter()
            .filter(|path| **path == resolved || (path::is_within(&resolved, path) && is_yaml(path)));
        let updated = updated.filter_map(|path| self.get(path));
        files.extend(updated.filter_map(|file| Some(Arc::new(file.with_content(file.bytes().ok()?.into_owned())))));
        files.sort_by(|left, right| left.path.cmp(&right.path));
        files
    }

    /// Returns the file system that has `path`, and the resolved path.
    fn find_configured_path(&self, path: &str) -> Option<(&Arc<dyn FileSystem>, String)> {
        record(|| Input::Directory(path.to_owned()));
        let mut file_systems = [&self.file_system].into_iter().chain(&self.config_fallback);
        file_systems.find_map(|file_system| Some((file_system, file_system.resolve_symlinks(path)?)))
    }
}

fn scan_vendor_directory(file_system: &Arc<dyn FileSystem>, vendor: &str) -> Vec<Arc<File>> {
    let Some(resolved) = file_system.resolve_symlinks(vendor) else { return Vec::new() };
    let go_mod = path::join(vendor, "../go.mod").filter(|_| path::file_name(vendor) == VENDOR);
    let go_mod = go_mod.and_then(|path| File::open(&**file_system, &path));
    let go_mod = go_mod.as_ref().and_then(|file| file.text().ok()).unwrap_or_default();
    let indirect = parse_indirect_modules(&go_mod);
    let policy = |directory: &str| match path::strip_directory(vendor, directory) {
        Some(module) if indirect.contains(module) || is_library_without_crds(directory) => TraversalPolicy::Never,
        _ => TraversalPolicy::Always,
    };
    // Skip dotfiles: they are tool configuration, and outnumber all other vendored YAML files.
    scan_yaml(file_system, &resolved, &policy, |name| is_yaml(name) && !name.starts_with('.'))
}

/// Scans the file `path`, or the files under it whose name passes `name_filter`.
fn scan_yaml(
    file_system: &Arc<dyn FileSystem>,
    path: &str,
    policy: &TraversalPolicyFn,
    name_filter: fn(&str) -> bool,
) -> Vec<Arc<File>> {
    let walk = match file_system.get_entry_type(path) {
        Some(EntryType::File) => DirectoryWalk { files: vec![path.to_owned()], ..DirectoryWalk::default() },
        _ => Walker { file_system: &**file_system, policy, name_filter }.walk_directory(path, Vec::new()),
    };
    FileSet::scan_files(file_system.clone(), walk, None, |_| false, |_, _| PrefilterResult::NotSelected).files
}

fn is_yaml(name: &str) -> bool {
    Language::from_path(name) == Some(Language::Yaml)
}

/// Returns the `// indirect` modules of `go_mod`, except those whose directory contains a direct dependency.
fn parse_indirect_modules(go_mod: &str) -> FxHashSet<&str> {
    let (mut indirect, mut direct) = (FxHashSet::default(), Vec::new());
    for line in go_mod.lines() {
        let module = line.split_ascii_whitespace().find(|word| *word != "require");
        if line.trim_end().ends_with("// indirect") { indirect.extend(module) } else { direct.extend(module) }
    }
    direct.into_iter().flat_map(path::ancestors).for_each(|ancestor| _ = indirect.remove(ancestor));
    indirect
}

/// Returns true if `directory` is a vendored Go library that is known to have no CRDs, as is most of `vendor/`.
fn is_library_without_crds(directory: &str) -> bool {
    const GENERATED: [&str; 5] = ["applyconfigurations", "client-go", "clientset", "informers", "listers"];
    const MODULE_PREFIXES: &[&str] = &[
        "cloud.google.com",
        "github.com/Azure/azure-sdk",
        "github.com/AzureAD/",
        "github.com/aws/aws-sdk",
        "github.com/aws/smithy-go",
        "github.com/envoyproxy/go-control-plane",
        "github.com/go-",
        "github.com/google/",
        "github.com/microsoftgraph",
        "github.com/onsi",
        "github.com/prometheus/",
        "go.etcd.io",
        "go.opentelemetry.io",
        "go.uber.org",
        "golang.org",
        "google.golang.org",
        "k8s.io/api",
        "k8s.io/code-generator",
        "k8s.io/component-",
        "k8s.io/gengo",
        "k8s.io/klog",
        "k8s.io/kube-openapi",
        "k8s.io/utils",
        "sigs.k8s.io/controller-",
        "sigs.k8s.io/kustomize",
    ];
    directory.rsplit_once("vendor/").is_some_and(|(_, module)| {
        MODULE_PREFIXES.iter().any(|prefix| module.starts_with(prefix)) || GENERATED.contains(&path::file_name(module))
    })
}
