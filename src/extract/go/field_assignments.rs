//! Indexes the fields that Go code assigns after loading a manifest. They are found by byte search, without lexing.

use std::sync::{Arc, OnceLock};

use memchr::{memchr2_iter, memmem};
use rustc_hash::FxHashSet;

use super::references::FileReferences;
use super::{bindata, list_sources};
use crate::parallel;
use crate::vfs::{File, FileSet};

/// The maximum length of a relevant path or selector.
const MAX_TOKEN_LENGTH: usize = 256;

#[derive(PartialEq, Eq, Hash)]
struct AssignmentsKey;

struct FileAssignments {
    /// Lowercase, both as `name` and as `to.name`.
    fields: FxHashSet<String>,
    /// The words that follow a dot, as type names do, or that start a string.
    words: OnceLock<FxHashSet<String>>,
    file: Arc<File>,
}

/// Returns whether a Go file assigns `field`, contains `value` if given, and references `embedded_path` or `kind`.
pub fn is_field_assigned(files: &FileSet, field: &str, value: Option<&str>, embedded_path: &str, kind: &str) -> bool {
    let (assignments, field) = (query_assignments(files), field.to_ascii_lowercase());
    let references_embedded_file = |source: &File| {
        FileReferences::query(files).find_sources(embedded_path).any(|paths| paths.contains(&source.path))
    };
    assignments.iter().filter(|file| file.fields.contains(&field)).any(|candidate| {
        (candidate.contains_word(kind) || references_embedded_file(&candidate.file))
            && value.is_none_or(|value| candidate.contains_word(value))
    })
}

pub fn is_field_assigned_anywhere(files: &FileSet, field: &str) -> bool {
    let field = field.to_ascii_lowercase();
    query_assignments(files).iter().any(|file| file.fields.contains(&field))
}

fn query_assignments(files: &FileSet) -> Arc<Vec<FileAssignments>> {
    let scan_file = |file: &Arc<File>, text: &str| FileAssignments {
        fields: find_assigned_fields(text),
        words: OnceLock::new(),
        file: file.clone(),
    };
    files.query(AssignmentsKey, || scan_sources(files, scan_file))
}

impl FileAssignments {
    fn contains_word(&self, word: &str) -> bool {
        self.words.get_or_init(|| collect_words(&self.file.text().unwrap_or_default())).contains(word)
    }
}

/// Applies `scan_file` to each Go source. Skips generated code, which references every embedded file but assigns none.
pub(super) fn scan_sources<T: Send>(files: &FileSet, scan_file: impl Fn(&Arc<File>, &str) -> T + Sync) -> Vec<T> {
    let results = parallel::map(&list_sources(files), |file| {
        file.text().ok().filter(|text| !bindata::is_generated(text)).map(|text| scan_file(file, &text))
    });
    results.into_iter().flatten().collect()
}

/// Finds the fields in `x.To.Name = ...`, `x.Labels[key] = ...`, `x.SetName(...)` and
/// `SetNestedField(x, value, "to", "name")`.
fn find_assigned_fields(text: &str) -> FxHashSet<String> {
    let mut fields = FxHashSet::default();
    for operator_offset in memmem::find_iter(text.as_bytes(), " = ") {
        let window_start = text.ceil_char_boundary(operator_offset.saturating_sub(MAX_TOKEN_LENGTH));
        let index = text[window_start..operator_offset].strip_suffix(']').and_then(|indexed| indexed.rfind('['));
        let selector = scan_word_before(text, index.map_or(operator_offset, |open| window_start + open), b"_.");
        let dots = selector.rmatch_indices('.').take(2);
        fields.extend(dots.map(|(dot, _)| selector[dot + 1..].to_ascii_lowercase()));
    }
    let setters = memmem::find_iter(text.as_bytes(), ".Set").map(|offset| scan_word_after(text, offset + ".Set".len()));
    fields.extend(setters.map(str::to_ascii_lowercase));
    for offset in memmem::find_iter(text.as_bytes(), ".SetNested") {
        let call = text[offset..text.floor_char_boundary(offset + MAX_TOKEN_LENGTH)].lines().next().unwrap_or_default();
        let path: Vec<_> = call.split('"').skip(1).step_by(2).map(str::to_ascii_lowercase).collect();
        fields.extend(path.windows(2).map(|pair| pair.join(".")).chain(path.iter().cloned()));
    }
    fields
}

fn collect_words(text: &str) -> FxHashSet<String> {
    let words: FxHashSet<_> =
        memchr2_iter(b'.', b'"', text.as_bytes()).map(|offset| scan_word_after(text, offset + 1)).collect();
    words.into_iter().map(str::to_owned).collect()
}

pub(super) fn scan_word_before<'t>(text: &'t str, end: usize, extra_chars: &[u8]) -> &'t str {
    &text[end - word_length(text[..end].bytes().rev(), extra_chars)..end]
}

fn scan_word_after(text: &str, start: usize) -> &str {
    &text[start..start + word_length(text[start..].bytes(), b"-_")]
}

fn word_length(bytes: impl Iterator<Item = u8>, extra_chars: &[u8]) -> usize {
    bytes.take(MAX_TOKEN_LENGTH).take_while(|byte| byte.is_ascii_alphanumeric() || extra_chars.contains(byte)).count()
}
