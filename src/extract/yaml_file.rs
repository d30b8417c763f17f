//! Extracts manifests from YAML and JSON files, and from templates of them.

use super::extractor::{EmbeddingContext, Extractor};
use super::template::{TemplateHint, chart};
use super::{Applier, Input, data, detect, format, go, jinja, splice};
use crate::path;
use crate::text::{MappedText, Span};
use crate::vfs::FileSet;

pub fn extract_manifests(extractor: &mut Extractor, source: &MappedText, mut context: EmbeddingContext) {
    let input = extractor.input;
    if input.is_rendered {
        return extractor.extract_stream(source, &context);
    }
    data::extract_from_values_file(extractor, source, &context);
    let (file, name) = (&input.file.path, input.file.name());
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let has_template_extension = ["tmpl", "tpl", "gotmpl", "template", "in"].contains(&extension);
    let hint = if let Some(directory) = find_chart_templates_directory(input.files, file) {
        if chart::is_helm_ignored(input.files, path::parent(directory), file) {
            return;
        }
        context.manifest_context.applier = Applier::Helm;
        TemplateHint::HelmChart
    } else if !is_manifest_file(input, extension, has_template_extension)
        || jinja::extract_role_template(extractor, source, &context)
    {
        return;
    } else if has_template_extension || path::has_ancestor_named(&["bindata"], file) {
        context.manifest_context.applier = Applier::Program;
        TemplateHint::Likely
    } else {
        if path::has_ancestor_named(&["assets"], file) && input.files.get("go.mod").is_some() {
            context.manifest_context.applier = Applier::Program;
        }
        TemplateHint::None
    };
    if format::has_bare_verb(source.text()) && go::is_embedded_as_format(input.files, input.file) {
        return extractor.extract_manifests(&format::mask_verbs(source), &context, hint);
    }
    extractor.extract_manifests(source, &context, hint);
}

/// Counts a file that may contain a manifest, in a language that is not parsed.
pub fn skip_unsupported(extractor: &mut Extractor, source: &MappedText, context: EmbeddingContext) {
    if detect::may_contain_manifest(source.text()) {
        let reason = "manifests in this type of file are not supported";
        extractor.report_unchecked(source, &context, Span::at(0), reason);
    }
}

/// Returns whether `input` contains manifests. Other YAML files are read by other parsers and are not checked.
fn is_manifest_file(input: &Input, extension: &str, has_template_extension: bool) -> bool {
    let (text, name) = (input.text, input.file.name());
    if input.is_referenced {
        true
    } else if extension == "json" || (has_template_extension && !name.contains(".yaml.") && !name.contains(".yml.")) {
        // Editor settings also have a `kind`, and a template may produce any format.
        detect::contains_manifest(text) || (extension == "json" && detect::is_probable_json_manifest(text))
    } else {
        // A byte search finds no keys in UTF-16 without a byte order mark.
        input.file.mentions_any_kind() || detect::may_contain_manifest(text) || text.contains('\0')
    }
}

/// Returns the chart's `templates` directory that contains `file`.
pub fn find_chart_templates_directory<'f>(files: &FileSet, file: &'f str) -> Option<&'f str> {
    let is_chart_templates = |directory: &&str| {
        let chart = directory.strip_suffix("templates").filter(|chart| chart.is_empty() || chart.ends_with('/'));
        chart.is_some_and(|chart| files.get(&format!("{chart}Chart.yaml")).is_some())
    };
    path::ancestors(file).find(is_chart_templates)
}

/// Helm splits its output at each line that starts with `---`, even if text follows, as it does after a trim marker.
/// Returns `source` with a line break after each such separator, or `None` if it has none.
pub fn separate_helm_documents(source: &MappedText) -> Option<MappedText<'static>> {
    let text = source.text();
    let starts =
        memchr::memmem::find_iter(text.as_bytes(), "---").filter(|&start| start == 0 || text[..start].ends_with('\n'));
    let is_joined = |&start: &usize| text[start + 3..].starts_with(|next: char| !next.is_whitespace() && next != '-');
    let edits: Vec<_> =
        starts.filter(is_joined).map(|start| (start..start + 3, splice::Replacement::Text("---\n"))).collect();
    (!edits.is_empty()).then(|| splice::edit_all(source, edits))
}
