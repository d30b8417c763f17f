//! Shared code of the fuzz targets. They detect panics and out-of-bounds spans.

use kubevet::config::Config;
use kubevet::extract::{self, Input, Manifest, ManifestContext, Visitor};
use kubevet::text::{MappedText, Span};
use kubevet::vfs::{File, FileSet};
use kubevet::yaml::{Document, Node};

/// Extracts the manifests from `bytes` as a file named `name`, through every embedding language in it.
pub fn extract_manifests(name: &str, bytes: &[u8]) {
    let (files, config, file) = (FileSet::default(), Config::default(), File::in_memory(name, bytes.to_vec()));
    let Ok(text) = file.text() else { return };
    extract::visit_manifests(
        &Input::new(&files, &config, &file, &text),
        &mut SpanBoundsChecker { file_length: text.len() },
    );
}

/// Calls `visit` with each span of `document`.
pub fn for_each_span(document: &Document, mut visit: impl FnMut(Span)) {
    document.errors.iter().map(|error| error.span).chain(document.comments.iter().copied()).for_each(&mut visit);
    // Aliases share nodes, so a small document can expand to a large tree.
    let mut pending: Vec<&Node> = document.root.iter().collect();
    for _ in 0..10_000 {
        let Some(node) = pending.pop() else { return };
        [node.key_span, node.span].into_iter().for_each(&mut visit);
        pending.extend(node.children());
    }
}

struct SpanBoundsChecker {
    file_length: usize,
}

impl Visitor for SpanBoundsChecker {
    fn visit_document(&mut self, document: &Document, mapped_text: &MappedText, _: &ManifestContext) {
        for_each_span(document, |span| assert!(mapped_text.map_span(span).end() <= self.file_length, "{span:?}"));
    }

    fn visit_manifest(&mut self, manifest: &Manifest) {
        assert!(manifest.source.map_span(manifest.root.span).end() <= self.file_length);
    }
}
