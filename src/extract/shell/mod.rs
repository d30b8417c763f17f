//! Extracts manifests from here-documents and quoted strings in shell scripts.

mod command;
mod heredoc;

use rustc_hash::FxHashSet;

pub use command::find_sed_patterns;

use super::extractor::{EmbeddingContext, Extractor};
use super::{DataFormat, Evidence, data, detect};
use crate::text::MappedText;

/// Returns whether the embedded `text` may be a script that contains a manifest.
pub fn may_contain_manifest(text: &str) -> bool {
    let mut suffixes = memchr::memchr_iter(b'<', text.as_bytes()).map(|offset| &text[offset + 1..]);
    suffixes.any(|suffix| suffix.starts_with('<') && !suffix.starts_with("<:")) && detect::may_contain_manifest(text)
}

pub fn extract_manifests(extractor: &mut Extractor, source: &MappedText, mut context: EmbeddingContext) {
    let script = source.text();
    if !detect::may_contain_manifest(script) && !data::may_be_in_heredoc(script) {
        return;
    }
    let first_action = script.find("{{");
    let is_test = extractor.input.file.name().split(['-', '_', '.']).any(|word| word == "test");
    let mut manifest_paths = FxHashSet::default();
    for heredoc in &heredoc::find_heredocs(script) {
        let command = &script[heredoc.command.clone()];
        if !detect::may_contain_manifest(&script[heredoc.body.clone()]) {
            let append_target = command::find_append_target(command);
            let is_data_file = |path: &str| DataFormat::from_file_name(path.trim_end_matches(['"', '\''])).is_some();
            if append_target.is_none() && command::find_output_paths(command).any(is_data_file) {
                command::infer_transforms(script, heredoc).apply_and_extract(
                    extractor,
                    heredoc.extract_text(source),
                    &context,
                );
            } else if append_target.is_some_and(|target| manifest_paths.contains(target)) {
                let reason = "a fragment that is appended to a manifest";
                extractor.report_unchecked(source, &context, heredoc.body.clone().into(), reason);
            }
            continue;
        }
        manifest_paths.extend(command::find_output_paths(command));
        context.may_be_fragment |= first_action.is_some_and(|offset| offset < heredoc.body.start);
        let mut transforms = command::infer_transforms(script, heredoc);
        transforms.add_evidence(is_test && !command::is_apply_command(command), Evidence::MockResponse);
        transforms.add_evidence(command.contains(">&2"), Evidence::ScriptMessage);
        transforms.apply_and_extract(extractor, heredoc.extract_text(source), &context);
    }
}
