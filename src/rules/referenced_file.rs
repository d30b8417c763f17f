//! A file referenced by the configuration. An error in it is fatal and is reported with its path and line.

use std::fmt::Display;
use std::sync::Arc;

use anyhow::{Context as _, Error, Result, anyhow};

use crate::text::{LineIndex, Span};
use crate::vfs::File;
use crate::yaml::{self, Arena, OwnedNode, ParseErrorKind};

pub struct ReferencedFile {
    pub file: Arc<File>,
    pub text: String,
    /// The root nodes of the non-empty documents.
    pub roots: Vec<OwnedNode>,
}

impl ReferencedFile {
    pub fn load(file: Arc<File>) -> Result<Self> {
        let text = file.text().with_context(|| format!("cannot read {}", file.path))?.into_owned();
        let (mut roots, mut parse_errors, arena) = (Vec::new(), Vec::new(), Arena::new());
        for document in yaml::parse_documents(&text, &arena) {
            roots.extend(document.root.filter(|root| !root.is_null()).map(|root| OwnedNode::new(&root)));
            parse_errors.extend(document.errors);
        }
        let referenced = Self { file, text, roots };
        let Some(parse_error) = parse_errors.first() else { return Ok(referenced) };
        Err(match parse_error.kind {
            ParseErrorKind::Tab | ParseErrorKind::FoldingTab => {
                referenced.error_at(parse_error.span, "tab character in indentation")
            }
            ParseErrorKind::Syntax(reason) => referenced.error_at(parse_error.span, reason),
            ParseErrorKind::DuplicateKey { .. } | ParseErrorKind::MissingSeparator => {
                referenced.error_at(parse_error.span, "duplicate key")
            }
            ParseErrorKind::TrailingContent => {
                referenced.error_at(parse_error.span, "content after the end of the document")
            }
            ParseErrorKind::LimitExceeded(limit) => referenced.error_at(parse_error.span, limit),
        })
    }

    pub fn error_at(&self, span: impl Into<Span>, reason: impl Display) -> Error {
        let (line, _) = LineIndex::new(&self.text).position(span.into().start());
        anyhow!("{}:{line}: {reason}", self.file.path)
    }
}
