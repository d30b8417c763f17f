//! Indexes how scripts, Makefiles, workflows and programs use the files that they name.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Classifier;
use crate::extract::is_patch_name;
use crate::vfs::{File, FileSet, Language};
use crate::{parallel, path};

/// Longer lines are data, not commands.
const MAX_LINE_LENGTH: usize = 2000;

/// Commands that edit or merge YAML.
const FILTERS: [&str; 6] = ["yq", "YQ", "jq", "spruce", "ytt", "yaml-patch"];

/// In ascending order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ScriptUsage {
    Named,
    /// Merged, edited or concatenated with other text.
    Edited,
    Patch,
}

#[derive(Default)]
struct Reference {
    usage: Option<ScriptUsage>,
    /// The last components of the paths that the file is copied to.
    destinations: Vec<String>,
    is_in_source: bool,
    is_documented: bool,
    /// A command writes the file.
    is_written: bool,
}

/// The references by path suffix: the last two components, or the file name if no literal directory precedes it.
struct ScriptIndex(FxHashMap<String, Reference>);

/// Returns the most significant use that a script makes of `file`, or of a copy of it.
pub fn find_usage(classifier: &Classifier, file: &str) -> Option<ScriptUsage> {
    let index = ScriptIndex::query(classifier.repository.files);
    let is_patch = |destination: &String| {
        index.find_references(destination).any(|reference| reference.usage == Some(ScriptUsage::Patch))
            || classifier.graph.has_patch_with_suffix(destination)
    };
    let get_usage = |reference: &Reference| {
        if reference.destinations.iter().any(is_patch) { Some(ScriptUsage::Patch) } else { reference.usage }
    };
    index.find_references(file).filter_map(get_usage).max()
}

/// Returns true if Python or Rust code names `file`.
pub fn is_named_in_source(files: &FileSet, file: &str) -> bool {
    ScriptIndex::query(files).find_references(file).any(|reference| reference.is_in_source)
}

/// Returns true if Markdown names `file`, and so may tell the reader to edit it.
pub fn is_documented(files: &FileSet, file: &str) -> bool {
    ScriptIndex::query(files).find_references(file).any(|reference| reference.is_documented)
}

pub fn is_written(files: &FileSet, file: &str) -> bool {
    ScriptIndex::query(files).find_references(file).any(|reference| reference.is_written)
}

fn is_source(file: &File) -> bool {
    matches!(file.language, Some(Language::Python | Language::Rust))
}

pub fn may_run_commands(file: &File) -> bool {
    const NAME_PREFIXES: [&str; 7] =
        ["Makefile", "Jenkinsfile", "Taskfile", "Tiltfile", "justfile", ".gitlab-ci", "cloudbuild"];
    let name = file.name();
    matches!(file.language, Some(Language::Shell | Language::Markdown))
        || NAME_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || name.ends_with(".mk")
        || path::is_within(".github", &file.path)
}

impl ScriptIndex {
    fn query(files: &FileSet) -> Arc<Self> {
        #[derive(PartialEq, Eq, Hash)]
        struct ScriptsKey;
        files.query(ScriptsKey, || {
            let scripts =
                files.files().iter().filter(|file| !file.is_excluded && (is_source(file) || may_run_commands(file)));
            let scan_file = |file: &&Arc<File>| {
                let text = remove_filter_programs(&file.text().unwrap_or_default().replace("\\\n", " "));
                let lines = text.lines().filter(|line| line.len() < MAX_LINE_LENGTH && has_manifest_extension(line));
                lines.flat_map(|line| parse_line(line, file)).collect::<Vec<_>>()
            };
            let mut index: FxHashMap<String, Reference> = FxHashMap::default();
            for (suffix, reference) in parallel::map(&Vec::from_iter(scripts), scan_file).into_iter().flatten() {
                let merged = index.entry(suffix).or_default();
                merged.usage = merged.usage.max(reference.usage);
                merged.destinations.extend(reference.destinations);
                merged.is_documented |= reference.is_documented;
                merged.is_written |= reference.is_written;
                merged.is_in_source |= reference.is_in_source;
            }
            Self(index)
        })
    }

    fn find_references(&self, file: &str) -> impl Iterator<Item = &Reference> {
        path::ancestors(file).take(2).filter_map(move |directory| self.0.get(path::strip_directory(directory, file)?))
    }
}

/// Removes the quoted program after each `yq` or `jq`, which may span lines, so that the command is one line.
fn remove_filter_programs(script: &str) -> String {
    let (mut output, mut rest) = (String::with_capacity(script.len()), script);
    while let Some(line) = rest.split_inclusive('\n').next() {
        let is_filter = |command: &str| split_words(command).any(|word| FILTERS.contains(&word));
        let command = line.split_once('\'').map(|(command, _)| command).filter(|command| is_filter(command));
        let after_program = command.and_then(|command| Some((command, rest[command.len() + 1..].split_once('\'')?.1)));
        let (kept, after) = after_program.unwrap_or((line, &rest[line.len()..]));
        output.push_str(kept);
        rest = after;
    }
    output
}

fn has_manifest_extension(text: &str) -> bool {
    [".yaml", ".yml", ".json"].iter().any(|extension| text.contains(extension))
}

/// Returns the path suffix and the use of each manifest file that the commands in `line` name.
fn parse_line(line: &str, file: &File) -> Vec<(String, Reference)> {
    let (is_in_source, is_documented) = (is_source(file), file.language == Some(Language::Markdown));
    let mut references = Vec::new();
    for command in line.split([';', '&']) {
        let (inputs, output) = command.split_once('>').unwrap_or((command, ""));
        let has_word = |expected: &[&str]| split_words(inputs).any(|word| expected.contains(&word));
        let (mut sources, mut destinations) = (find_paths(inputs), find_paths(output));
        if has_word(&["cp", "mv"]) && sources.len() > 1 {
            destinations.extend(sources.pop());
        }
        let is_patch_argument = |word: &str| word == "patch" || (word.starts_with("--") && is_patch_name(word));
        let is_concatenated = output.starts_with('>')
            || (has_word(&["cat"]) && has_word(&["tee"]))
            || (has_word(&["cat"]) && sources.len() > 1 && !output.is_empty());
        let usage = if split_words(inputs).any(is_patch_argument) && !has_word(&["apply", "create"]) {
            ScriptUsage::Patch
        } else if is_concatenated || has_word(&FILTERS) {
            ScriptUsage::Edited
        } else {
            ScriptUsage::Named
        };
        let usage = Some(usage).filter(|_| !is_in_source);
        let to_reference = |source| {
            (
                source,
                Reference { usage, destinations: destinations.clone(), is_in_source, is_documented, is_written: false },
            )
        };
        references.extend(sources.iter().cloned().map(to_reference));
        // The destination of a copy may be a directory, or a path in a variable, so only the file name is indexed.
        let is_copy = has_word(&["cp", "mv", "ln", "tee"]);
        let written =
            destinations.iter().chain(sources.iter().filter(|_| is_copy)).map(|path| path::file_name(path).to_owned());
        references.extend(written.map(|name| (name, Reference { is_written: true, ..Reference::default() })));
    }
    references
}

fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && !"-_./+$".contains(character))
}

fn find_paths(text: &str) -> Vec<String> {
    let to_suffix = |word: &str| {
        let directory = path::file_name(path::parent(word));
        let is_literal = !directory.contains('$') && !directory.trim_matches('.').is_empty();
        if is_literal { format!("{directory}/{}", path::file_name(word)) } else { path::file_name(word).to_owned() }
    };
    split_words(text)
        .filter(|word| has_manifest_extension(word))
        .map(|word| to_suffix(word.trim_end_matches('.')))
        .collect()
}
