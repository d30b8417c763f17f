//! Infers how a script uses a here-document: the filters applied to it and the files that it is written to.

use std::ops::Range;

use super::heredoc::Heredoc;
use crate::extract::Evidence;
use crate::extract::transforms::StringTransforms;
use crate::path;

/// Limits on the search around a command: the window size, and the number of uses that are traced.
const SEARCH_WINDOW_BYTES: usize = 16 << 10;
const MAX_TRACED_USES: usize = 8;
const MAX_PATTERN_LENGTH: usize = 200;

pub fn infer_transforms(script: &str, heredoc: &Heredoc) -> StringTransforms {
    let (start, end) = (heredoc.command.start, heredoc.body.end);
    let before = &script[script.ceil_char_boundary(start.saturating_sub(SEARCH_WINDOW_BYTES))..start];
    let after = &script[end..script.floor_char_boundary(end + SEARCH_WINDOW_BYTES)];
    let get_window = |range: &Range<usize>| {
        &script[range.start..script.floor_char_boundary(range.end.min(range.start + SEARCH_WINDOW_BYTES))]
    };
    let command = &[get_window(&heredoc.command), get_window(&heredoc.tail)].concat();
    let mut transforms =
        StringTransforms { is_continued: is_partial_output(command, after), ..StringTransforms::default() };
    record_filters(command, &mut transforms);
    if let Some(name) = find_assigned_variable(command) {
        let (plain, braced) = (format!("${name}"), format!("${{{name}}}"));
        let uses = after.lines().filter(|line| line.contains(&plain) || line.contains(&braced));
        uses.take(MAX_TRACED_USES).for_each(|line| {
            record_filters(line, &mut transforms);
            transforms.destinations.extend(find_output_paths(line).map(|target| resolve_path(target, before)));
        });
    }
    for target in find_output_paths(command).take(MAX_TRACED_USES) {
        transforms.destinations.push(resolve_path(target, before));
        let is_patch = [before, after].into_iter().any(|script| is_used_as_patch(script, target));
        transforms.add_evidence(is_patch, Evidence::ScriptPatch);
        let later_uses =
            after.lines().filter(|line| line.contains(target) && split_words(line).any(|word| word == target));
        for line in later_uses.take(MAX_TRACED_USES) {
            transforms.is_continued |= line.split(">>").skip(1).any(|rest| split_words(rest).next() == Some(target));
            if split_words(line).any(|word| matches!(word, "sed" | "envsubst")) {
                record_filters(line, &mut transforms);
            }
            // The copy destination may be a file or a directory.
            let copy_destination = find_copy_destination(line).map(|path| resolve_path(path, before));
            transforms.destinations.extend(
                copy_destination.into_iter().flat_map(|path| [format!("{}/_", path.trim_end_matches('/')), path]),
            );
        }
    }
    transforms
}

/// Returns whether `script` passes `target` to a patch command or lists it in a kustomization's patches.
fn is_used_as_patch(script: &str, target: &str) -> bool {
    let name = path::file_name(target.trim_matches(['"', '\'']));
    let mut is_under_patches = false;
    script.contains("patch")
        && script.lines().map(str::trim).any(|line| {
            let is_item = line.starts_with("- ") || line.starts_with("path:");
            is_under_patches = line.starts_with("patches") || (is_under_patches && is_item);
            let references_target = || line.split([' ', '/', '=', '"', '\'', '[', ']', ',']).any(|word| word == name);
            (is_under_patches || line.contains(" patch ")) && references_target()
        })
}

pub fn is_apply_command(command: &str) -> bool {
    split_words(command).any(|word| matches!(word, "apply" | "create" | "replace"))
}

/// Returns the name in `NAME=$(cat <<EOF` or `read -d '' NAME <<EOF`.
fn find_assigned_variable(command: &str) -> Option<&str> {
    let prefix = command.split("<<").next()?;
    let assigned = prefix.split_once('=').filter(|(_, value)| value.starts_with(['"', '\'', '$']));
    let match_read_command = || split_words(prefix).any(|word| word == "read").then_some(prefix);
    split_words(assigned.map(|(name, _)| name).or_else(match_read_command)?).last()
}

/// Returns whether `command` is an unredirected `cat` or `echo` whose output later commands in its block may extend.
fn is_partial_output(command: &str, after: &str) -> bool {
    let next = after.lines().skip(1).map(str::trim).find(|line| !line.is_empty());
    matches!(split_words(command).next(), Some("cat" | "echo"))
        && !command.contains(['|', '>'])
        && next.is_some_and(|line| !line.starts_with(['}', ')']))
}

/// Records the filters in `command`, which may strip indentation or, like `sed`, replace tokens.
fn record_filters(command: &str, transforms: &mut StringTransforms) {
    transforms.infer_from_name(command);
    transforms.expands_tabs |= command.contains("\\t");
    for word in split_words(command).filter(|word| !word.contains(['/', '.', '$'])) {
        transforms.infer_from_function(word);
        transforms.dedents |=
            matches!(word, "cut" | "awk" | "tr" | "expand") || (word == "sed" && command.contains(['^', '\t']));
        transforms.expands_tabs |= word == "expand";
        let is_edited = matches!(word, "delete" | "jq" | "yq") || word.starts_with("--field-manager");
        transforms.add_evidence(is_edited, Evidence::Edited);
        transforms.add_evidence(word == "patch", Evidence::ScriptPatch);
    }
    transforms.replacements.extend(find_sed_patterns(command).map(|old| (old.to_owned(), None)));
}

/// Returns the search patterns of the `s` commands after the first `sed` in `script`.
pub fn find_sed_patterns(script: &str) -> impl Iterator<Item = &str> {
    let rest = script.split_once("sed ").map_or("", |(_, rest)| rest);
    let parse_pattern = |(offset, _): (usize, &str)| {
        let delimiter = rest[offset + 1..]
            .chars()
            .next()
            .filter(|&delimiter| delimiter.is_ascii_punctuation() && !"\"'-_.".contains(delimiter))?;
        let window = &rest[offset + 2..rest.floor_char_boundary(offset + 2 + MAX_PATTERN_LENGTH)];
        window.split([delimiter, '"', '\'', '\n']).next()
    };
    let starts_command = |&(offset, _): &(usize, &str)| offset == 0 || rest[..offset].ends_with([' ', '"', '\'', ';']);
    rest.match_indices('s').filter(starts_command).filter_map(parse_pattern)
}

fn split_words(command: &str) -> impl Iterator<Item = &str> {
    command.split([' ', '\t', '\r', '\n', '|', ';', '<', '>', '(', ')']).filter(|word| !word.is_empty())
}

/// Returns the file that `command` appends to.
pub fn find_append_target(command: &str) -> Option<&str> {
    let (_, rest) = command.split_once(">>").or_else(|| command.split_once("tee -a "))?;
    split_words(rest).next()
}

/// Returns the paths that `command` writes to.
pub fn find_output_paths(command: &str) -> impl Iterator<Item = &str> {
    let tee_paths =
        command.split("tee ").skip(1).filter_map(|rest| split_words(rest).find(|word| !word.starts_with('-')));
    let redirect_paths = command.split('>').skip(1).filter_map(|rest| split_words(rest).next());
    let dd_paths = split_words(command).filter_map(|word| word.strip_prefix("of="));
    let output_paths = redirect_paths.chain(tee_paths).chain(dd_paths).chain(find_copy_destination(command));
    output_paths.filter(|target| *target != "/dev/null" && !target.starts_with('&'))
}

fn find_copy_destination(command: &str) -> Option<&str> {
    let arguments = split_words(command.split("<<").next()?);
    arguments.skip_while(|word| !matches!(*word, "cp" | "mv" | "install" | "scp")).skip(1).last()
}

/// Unquotes `path` and resolves it against the directory of the last `cd` in `script`.
fn resolve_path(path: &str, script: &str) -> String {
    let path = expand_path(path, script);
    let directory = script.lines().rev().find_map(|line| split_words(line.trim_start().strip_prefix("cd ")?).next());
    match directory.filter(|_| !path.starts_with(['/', '$'])) {
        Some(directory) => format!("{}/{path}", expand_path(directory, script).trim_end_matches('/')),
        None => path,
    }
}

/// Replaces the leading variable of `path` with its last assigned value, or the default in `${DIRECTORY:-/etc}`.
fn expand_path(path: &str, script: &str) -> String {
    let unquote = |text: &str| text.rsplit(":-").next().unwrap_or(text).replace(['"', '\'', '{', '}'], "");
    let expand_variable = |path: &String| {
        let (first, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
        let (_, assigned) = script.rsplit_once(&format!("{}=", first.strip_prefix('$')?))?;
        Some(unquote(split_words(assigned).next()?) + rest)
    };
    std::iter::successors(Some(unquote(path)), expand_variable).take(MAX_TRACED_USES).last().unwrap_or_default()
}
