//! Finds the files and chart values that feed a Secret which another file defines.

use rustc_hash::FxHashSet;

use super::classify::{Usage, classify_entries};
use super::scanner::scan_entries;
use crate::deploy::KUSTOMIZATION_FILE_NAMES;
use crate::diagnostics::credentials::is_reference_key;
use crate::path;
use crate::vfs::{File, FileSet};

#[derive(Default)]
pub struct SecretInputs {
    paths: FxHashSet<String>,
    value_keys: FxHashSet<String>,
}

impl SecretInputs {
    pub fn collect(files: &FileSet) -> Self {
        let mut inputs = Self::default();
        for file in files.files() {
            let is_kustomize_input = KUSTOMIZATION_FILE_NAMES.contains(&file.name())
                || file.mentions_kind("SecretGenerator")
                || file.mentions_kind("PatchTransformer");
            if is_kustomize_input {
                inputs.add_referenced_paths(file);
            } else if file.mentions_kind("Secret") && path::has_ancestor_named(&["templates"], &file.path) {
                inputs.add_template_inputs(file);
            }
        }
        inputs
    }

    pub(super) fn get_usage(&self, path: &str) -> Usage<'_> {
        Usage { is_secret_input: self.paths.contains(path), secret_value_keys: &self.value_keys }
    }

    /// Adds the paths in the generators and Secret patches of `kustomization`, which need not parse.
    fn add_referenced_paths(&mut self, kustomization: &File) {
        let Some(text) = kustomization.text().ok().filter(|text| text.contains("ecret")) else { return };
        let entries = scan_entries(&text, 0..text.len());
        let usage = Usage { is_secret_input: false, secret_value_keys: &FxHashSet::default() };
        for (entry, secrecy) in entries.iter().zip(classify_entries(&text, &entries, usage)) {
            let is_resource = entry.parent.is_some_and(|parent| entries[parent].get_name(&text) == "resources");
            if secrecy.is_in_secret && !is_resource {
                // A generator's file may be written as `key=path`.
                let reference = entry.get_value(&text).rsplit('=').next().unwrap_or_default();
                self.paths.extend(path::join(path::parent(&kustomization.path), reference));
            }
        }
    }

    /// Adds the chart files, and the last key of each `.Values` path, that the data of a Secret in `template` reads.
    fn add_template_inputs(&mut self, template: &File) {
        let Ok(text) = template.text() else { return };
        let chart_directory =
            template.path.rsplit_once("templates/").map_or("", |(chart, _)| chart.trim_end_matches('/'));
        for document in text.split("\n---").filter(|document| document.contains("kind: Secret")) {
            let mut is_in_data = false;
            for line in document.lines() {
                is_in_data |= line.starts_with("data:") || line.starts_with("stringData:");
                // A value that is bound above the data can be used in it.
                if is_in_data || ["with ", "range ", ":="].iter().any(|binding| line.contains(binding)) {
                    self.value_keys
                        .extend(line.split(".Values.").skip(1).filter_map(parse_last_key).map(str::to_owned));
                    let files = line.split(".Files.Get \"").skip(1).filter_map(|argument| argument.split('"').next());
                    self.paths.extend(files.filter_map(|file| path::join(chart_directory, file)));
                }
            }
        }
    }
}

/// Returns the last key of the dotted path that starts `text`, unless it is a reference such as `name`.
fn parse_last_key(text: &str) -> Option<&str> {
    let value_path = text.split(|character: char| !character.is_alphanumeric() && !"._".contains(character)).next()?;
    value_path.rsplit('.').next().filter(|key| !key.is_empty() && !is_reference_key(key))
}
