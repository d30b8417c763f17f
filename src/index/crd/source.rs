//! A file that may contain CRDs. It is split into chunks, and a chunk is parsed when one of its kinds is first needed.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result, bail};
use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Definition;
use crate::api::Object;
use crate::api::crd::{get_defining_kinds, iter_crds};
use crate::extract::{self, Input, Manifest, ManifestContext, ManifestRole, Visitor};
use crate::index::Repository;
use crate::parallel;
use crate::text::{LineIndex, MappedText, Span};
use crate::vfs::{File, KindIndex, KindSummary, Language};
use crate::yaml::{Arena, Document};

pub struct CrdFile {
    pub file: Arc<File>,
    contents: OnceLock<Contents>,
}

struct Contents {
    text: String,
    chunks: Vec<Chunk>,
    by_kind: KindIndex,
}

struct Chunk {
    range: Range<usize>,
    /// Prefixes of the values of the chunk's `group` keys.
    group_prefixes: OnceLock<FxHashSet<String>>,
    parsed: OnceLock<ParsedChunk>,
}

#[derive(Clone, Default)]
struct ParsedChunk {
    definitions: Vec<Definition>,
    /// The offset of the first parse error in the chunk.
    error_offset: Option<usize>,
}

/// Parses chunks and caches the results by text, because operator repositories keep many identical copies of a CRD.
pub struct ChunkParser<'r> {
    repository: Repository<'r>,
    /// Lasts one check. The chunks keep their own results.
    cache: Mutex<FxHashMap<Box<str>, Arc<OnceLock<ParsedChunk>>>>,
}

impl CrdFile {
    pub fn new(file: Arc<File>) -> Self {
        Self { file, contents: OnceLock::new() }
    }

    /// Returns the CRDs for `kind` in `group`, or in any group if `group` is `None`.
    pub fn find_definitions<'s>(
        &'s self,
        group: Option<&str>,
        kind: &str,
        parser: &ChunkParser,
    ) -> impl Iterator<Item = &'s Definition> {
        let contents = self.load_contents();
        let chunks = contents.by_kind.get(kind).iter().map(|&index| &contents.chunks[index]);
        let candidates =
            chunks.filter(move |chunk| group.is_none_or(|group| chunk.may_define_group(group, &contents.text)));
        let definitions = candidates.flat_map(move |chunk| &self.get_parsed_chunk(chunk, parser).definitions);
        definitions.filter(move |crd| crd.kind == kind && group.is_none_or(|group| crd.group == group))
    }

    pub fn parse_all_chunks(&self, parser: &ChunkParser) -> Result<()> {
        self.file.bytes().with_context(|| format!("cannot read {}", self.file.path))?;
        parallel::map(&self.load_contents().chunks, |chunk| _ = self.get_parsed_chunk(chunk, parser));
        Ok(())
    }

    /// Fails if a chunk that has already been parsed has a parse error.
    pub fn check_parse_errors(&self) -> Result<()> {
        let Some(Contents { text, chunks, .. }) = self.contents.get() else { return Ok(()) };
        if let Some(offset) =
            chunks.iter().find_map(|chunk| Some(chunk.range.start + chunk.parsed.get()?.error_offset?))
        {
            bail!("{}:{}: this CRD file is not valid YAML", self.file.path, LineIndex::new(text).position(offset).0);
        }
        Ok(())
    }

    fn load_contents(&self) -> &Contents {
        self.contents.get_or_init(|| {
            let text = self.file.text().unwrap_or_default().into_owned();
            let ranges = split_documents(&text, self.file.language);
            let by_kind = match &ranges[..] {
                [_] => KindIndex::new([&self.file.kind_summary], get_defining_kinds()),
                _ => KindIndex::new(
                    &parallel::map(&ranges, |range| KindSummary::from_text(&text[range.clone()])),
                    get_defining_kinds(),
                ),
            };
            let new_chunk = |range| Chunk { range, group_prefixes: OnceLock::new(), parsed: OnceLock::new() };
            Contents { chunks: ranges.into_iter().map(new_chunk).collect(), text, by_kind }
        })
    }

    fn get_parsed_chunk<'p>(&self, chunk: &'p Chunk, parser: &ChunkParser) -> &'p ParsedChunk {
        chunk.parsed.get_or_init(|| {
            let mut parsed = parser.parse_chunk(&self.file, &self.load_contents().text[chunk.range.clone()]);
            for Definition { name_span, .. } in &mut parsed.definitions {
                *name_span = Span::new(chunk.range.start + name_span.start(), chunk.range.start + name_span.end());
            }
            parsed
        })
    }
}

impl Chunk {
    /// Returns whether the chunk may define a kind in `group`. Groups often share kind names, such as `Network`.
    fn may_define_group(&self, group: &str, text: &str) -> bool {
        let prefixes =
            self.group_prefixes.get_or_init(|| KindSummary::find_group_values(&text[self.range.clone()]).collect());
        prefixes.is_empty() || prefixes.iter().any(|prefix| group.starts_with(prefix))
    }
}

impl<'r> ChunkParser<'r> {
    pub fn new(repository: Repository<'r>) -> Self {
        Self { repository, cache: Mutex::default() }
    }

    fn parse_chunk(&self, file: &Arc<File>, text: &str) -> ParsedChunk {
        let parse = || {
            let mut collector = DefinitionCollector { file, parsed: ParsedChunk::default() };
            extract::visit_manifests(
                &Input::new(self.repository.files, self.repository.config, file, text),
                &mut collector,
            );
            collector.parsed
        };
        // Do not cache templates or embedded manifests: their result depends on the file path.
        if !file.path.ends_with(".yaml") || memmem::find(text.as_bytes(), b"{{").is_some() {
            return parse();
        }
        let slot = self.cache.lock().unwrap_or_else(PoisonError::into_inner).entry(text.into()).or_default().clone();
        let mut parsed = slot.get_or_init(parse).clone();
        parsed.definitions.iter_mut().for_each(|definition| definition.file = file.clone());
        parsed
    }
}

/// Splits `text` into YAML documents, or into the items of a `List` printed by kubectl. Does not split a template,
/// because its blocks may span documents.
fn split_documents(text: &str, language: Option<Language>) -> Vec<Range<usize>> {
    const LIST_HEADER: &str = "apiVersion: v1\nitems:\n";
    let find = |needle: &'static str| memmem::find_iter(text.as_bytes(), needle);
    let is_template = || find("{{").any(|offset| text[..offset].trim_end_matches(' ').ends_with('\n') || offset == 0);
    let is_separator = |offset: &usize| text[offset + "\n---".len()..].starts_with(['\n', '\r']);
    let (first, last, starts): (_, _, Vec<_>) =
        match text.strip_suffix("kind: List\nmetadata:\n  resourceVersion: \"\"\n") {
            Some(list) if list.starts_with(LIST_HEADER) && find("\n---").next().is_none() => {
                (LIST_HEADER.len(), list.len(), find("\n- ").filter(|&offset| offset > LIST_HEADER.len()).collect())
            }
            _ if language != Some(Language::Yaml) || is_template() => (0, text.len(), Vec::new()),
            _ => (0, text.len(), find("\n---").filter(is_separator).collect()),
        };
    let mut start = first;
    starts
        .into_iter()
        .map(|offset| offset + 1)
        .chain([last])
        .map(|end| std::mem::replace(&mut start, end)..end)
        .collect()
}

struct DefinitionCollector<'c> {
    file: &'c Arc<File>,
    parsed: ParsedChunk,
}

impl Visitor for DefinitionCollector<'_> {
    fn visit_document(&mut self, document: &Document, mapped_text: &MappedText, _: &ManifestContext) {
        let parse_error = document.errors.first().filter(|_| document.root.is_none());
        self.parsed.error_offset =
            self.parsed.error_offset.or(parse_error.map(|parse_error| mapped_text.map_span(parse_error.span).start()));
    }

    fn visit_manifest(&mut self, manifest: &Manifest) {
        if manifest.context.role != ManifestRole::Documentation {
            // A chunk split from a `List` parses as a one-item list.
            let objects =
                [manifest.root].into_iter().chain(manifest.root.items().iter().copied()).filter_map(Object::from_node);
            let arena = Arena::new();
            let crds = objects.flat_map(|object| iter_crds(object, &arena));
            let to_definition = |crd: Object| {
                Definition::from_object(self.file, &crd, manifest.source.map_span(crd.name().primary_span()))
            };
            self.parsed.definitions.extend(crds.filter_map(to_definition));
        }
    }
}
