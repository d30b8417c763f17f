//! Analyzes Go source: manifests in strings, files embedded by go-bindata, and typed API objects.

pub mod bindata;
mod constants;
mod declarations;
mod evaluator;
pub mod field_assignments;
mod lexer;
mod module;
pub mod objects;
mod package;
pub mod references;
mod strings;
mod syntax;

mod usage;

use std::sync::Arc;

use super::extractor::{EmbeddingContext, Extractor};
use super::{data, detect};
use crate::text::MappedText;
use crate::vfs::{File, FileSet, Language};
use crate::{parallel, path};

pub(super) fn extract_manifests(extractor: &mut Extractor, source: &MappedText, context: EmbeddingContext) {
    if bindata::is_generated(source.text()) {
        bindata::extract_manifests(extractor, source, &context);
    } else if detect::may_contain_manifest(source.text()) || data::may_be_in_raw_string(source.text()) {
        strings::extract_manifests(extractor, source, context);
    }
}

/// Returns whether Go code that formats text embeds `file` by name. Only packages in ancestor directories can.
pub(super) fn is_embedded_as_format(files: &FileSet, file: &File) -> bool {
    path::ancestors(&file.path).any(|directory| {
        let relative_path = path::strip_directory(directory, &file.path).unwrap_or_default();
        let is_embed_directive = |line: &str| {
            line.strip_prefix("//go:embed").is_some_and(|rest| rest.trim().trim_matches('"') == relative_path)
        };
        let texts = module::list_package_files(files, directory).filter_map(|source| source.text().ok());
        texts.into_iter().any(|text| text.contains("printf(") && text.lines().any(is_embed_directive))
    })
}

/// Returns the Go files whose text satisfies `predicate`.
pub fn find_matching_files(files: &FileSet, predicate: impl Fn(&str) -> bool + Sync) -> Vec<Arc<File>> {
    let sources = list_sources(files);
    let matching_files =
        parallel::map(&sources, |&file| file.text().is_ok_and(|text| predicate(&text)).then(|| file.clone()));
    matching_files.into_iter().flatten().collect()
}

fn list_sources(files: &FileSet) -> Vec<&Arc<File>> {
    files.files_in_language(Language::Go).collect()
}
