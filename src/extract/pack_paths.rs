//! The paths that platforms give a meaning to: static pods, patches and the inputs of generators.

use std::sync::LazyLock;

use super::extractor::EmbeddingContext;
use super::{Evidence, Input};
use crate::config::Globs;
use crate::packs::{self, Pack};

type PackPatterns = LazyLock<Vec<(&'static Pack, Globs)>>;

/// Returns true if the kubelet reads the file of `input`, or a destination in `context`.
pub fn is_static_pod(input: &Input, context: &EmbeddingContext) -> bool {
    static PATTERNS: PackPatterns = LazyLock::new(|| compile_patterns(|pack| &pack.static_pods));
    // A pack's paths are unambiguous, so they apply unless an explicit profile list omits the pack.
    let is_enabled =
        |pack: &Pack| pack.always || input.config.profiles.as_ref().is_none_or(|names| names.contains(&pack.name));
    let pack_patterns = PATTERNS.iter().filter(|(pack, _)| is_enabled(pack)).map(|(_, patterns)| patterns);
    let paths = || context.destinations.iter().chain([&input.file.path]).map(|path| path.trim_start_matches('/'));
    pack_patterns.chain([&input.config.static_pods]).any(|patterns| paths().any(|path| patterns.matches(path)))
}

/// Returns the evidence that a pack's `patches` or `generator-inputs` give for `path`.
pub fn find_pack_evidence(path: &str) -> Option<Evidence> {
    static PATCHES: PackPatterns = LazyLock::new(|| compile_patterns(|pack| &pack.patches));
    match is_generator_input(path) {
        true => Some(Evidence::GeneratorInput),
        false => PATCHES.iter().any(|(_, patterns)| patterns.matches(path)).then_some(Evidence::PatchPath),
    }
}

pub fn is_generator_input(path: &str) -> bool {
    let mut names = packs::load_packs().iter().flat_map(|pack| &pack.generator_inputs);
    names.any(|name| path.split('/').any(|component| component == name))
}

fn compile_patterns(get_patterns: fn(&Pack) -> &Vec<String>) -> Vec<(&'static Pack, Globs)> {
    let packs = packs::load_packs().iter().filter(|pack| !get_patterns(pack).is_empty());
    packs.filter_map(|pack| Some((pack, Globs::try_from(get_patterns(pack).clone()).ok()?))).collect()
}
