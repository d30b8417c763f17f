//! A source file, and the metadata from a scan of its bytes.

use std::borrow::Cow;
use std::io::Read;

use anyhow::{Result, ensure};

use super::content::Content;
use super::inputs::{Input, record};
use super::{FileSystem, KindSummary, Language};
use crate::git::ObjectId;
use crate::{limits, path};

#[derive(Debug)]
pub struct File {
    /// Relative to the root of the file set.
    pub path: String,
    pub source: Source,
    pub language: Option<Language>,
    /// The file is not checked unless it is referenced explicitly, and is not read for context.
    pub is_excluded: bool,
    pub(super) content: Content,
    /// The content is from git, and the work tree has other content or no such file.
    pub differs_from_disk: bool,
    /// The git blob id of the content, if computed.
    pub(super) blob_id: Option<ObjectId>,
    pub kind_summary: KindSummary,
    /// The size in bytes, or 0 before the scan.
    pub size: usize,
    /// The scan found no manifest candidate, as in most source code.
    pub has_no_manifests: bool,
}

/// Where a file comes from. Only a repository file has a real path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Repository,
    Stdin,
    /// The output of kustomize or helm.
    Rendered,
    /// A `--base-path` file that corresponds to no single file of the repository.
    ExternalBase,
}

impl Source {
    /// Returns the name that a file from this source has in place of a path.
    pub fn name(self) -> &'static str {
        match self {
            Self::Repository => "",
            Self::Stdin => "<stdin>",
            Self::Rendered => "<rendered>",
            Self::ExternalBase => "<base>",
        }
    }
}

impl File {
    pub(super) fn new(path: String, content: Content, is_excluded: bool) -> Self {
        Self {
            language: Language::from_path(&path),
            path,
            source: Source::Repository,
            is_excluded,
            blob_id: if let Content::Blob(location) = &content { Some(location.id) } else { None },
            content,
            differs_from_disk: false,
            kind_summary: KindSummary::default(),
            size: 0,
            has_no_manifests: false,
        }
    }

    /// Returns the regular file within the root that `path` leads to, unscanned and excluded.
    pub fn open(file_system: &dyn FileSystem, path: &str) -> Option<Self> {
        let resolved = file_system.resolve_regular_file(path)?;
        let content = file_system.locate_content(&resolved);
        Some(Self::new(resolved, content, true))
    }

    /// Creates a YAML file that is not in the repository.
    pub fn from_source(source: Source, bytes: Vec<u8>) -> Self {
        Self { source, ..Self::in_memory(source.name(), bytes) }
    }

    /// Returns an in-memory copy of this file with other content.
    pub fn with_content(&self, bytes: Vec<u8>) -> Self {
        Self { source: self.source, ..Self::in_memory(&self.path, bytes) }
    }

    /// Creates an in-memory file. The language defaults to YAML if `path` does not determine it.
    pub fn in_memory(path: &str, bytes: Vec<u8>) -> Self {
        let mut file = Self::new(path.to_owned(), Content::Memory(Vec::new()), false);
        file.language.get_or_insert(Language::Yaml);
        file.scan_content(bytes, |_, _| true)
    }

    /// Creates the in-memory version of a file of the repository.
    pub fn from_buffer(path: &str, bytes: Vec<u8>, is_excluded: bool) -> Self {
        let mut file = Self::new(path.to_owned(), Content::Memory(bytes), is_excluded);
        if let (Content::Memory(bytes), Some(_), false) = (&file.content, file.language, is_excluded) {
            (file.kind_summary, file.size) = (KindSummary::from_text(&decode(bytes)), bytes.len());
        }
        file
    }

    pub fn name(&self) -> &str {
        path::file_name(&self.path)
    }

    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        record(|| Input::File(self.path.clone()));
        self.content.read()
    }

    pub fn read_limited(reader: impl Read) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        reader.take(limits::FILE_SIZE.max as u64 + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() <= limits::FILE_SIZE.max, limits::FILE_SIZE);
        Ok(bytes)
    }

    /// Decodes the content as kubectl does: a byte order mark selects the encoding, and invalid UTF-8 is replaced.
    pub fn text(&self) -> Result<Cow<'_, str>> {
        Ok(match self.bytes()? {
            Cow::Borrowed(bytes) => decode(bytes),
            Cow::Owned(bytes) => decode(&bytes).into_owned().into(),
        })
    }

    /// Returns true if the text contains `kind: <kind>`. Does not parse the file.
    pub fn mentions_kind(&self, kind: &str) -> bool {
        self.kind_summary.has_kind(kind)
    }

    pub fn mentions_any_kind(&self) -> bool {
        self.kind_summary.has_any_kind()
    }

    /// Records the kind summary and size of `bytes`, and keeps them in memory if `should_cache` returns true.
    pub(super) fn scan_content(mut self, bytes: Vec<u8>, should_cache: impl FnOnce(&mut Self, &str) -> bool) -> Self {
        let text = decode(&bytes);
        (self.kind_summary, self.size) = (KindSummary::from_text(&text), bytes.len());
        if should_cache(&mut self, &text) {
            self.content = Content::Memory(bytes);
        }
        self
    }
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
