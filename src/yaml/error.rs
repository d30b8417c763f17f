//! The errors that the parser reports.

use crate::limits::Limit;
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseError {
    pub kind: ParseErrorKind,
    pub span: Span,
}

/// No variant contains text from the document, which may be a Secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParseErrorKind {
    /// A tab that the parser rejects.
    Tab,
    /// A tab that the parser accepts, but that folds a list item into the preceding scalar.
    FoldingTab,
    /// Any other syntax error, with its reason.
    Syntax(&'static str),
    /// A key that overrides the same key at `first`.
    DuplicateKey {
        first: Span,
    },
    /// A duplicate top-level `kind`: two objects have no `---` between them and were parsed as one map.
    MissingSeparator,
    /// Text after the end of the document, which the parser ignores.
    TrailingContent,
    LimitExceeded(Limit),
}
