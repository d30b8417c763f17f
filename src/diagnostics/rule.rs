//! Rule identifiers.

use std::fmt;
use std::sync::Arc;

/// The rule that a violation belongs to.
///
/// A new rule is a [`Self::Declared`] constant in its own file. Only the rules that code outside `rules/` reports
/// have a variant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rule {
    YamlTab,
    TemplateSyntax,
    DuplicateKey,
    Schema,
    InvalidValue,
    RemovedApi,
    ImmutableField,
    Build,
    Declared {
        id: &'static str,
        is_advisory: bool,
        compares_with_base: bool,
    },
    /// A ValidatingAdmissionPolicy, which reports under its own name.
    Policy(Arc<str>),
}

impl Rule {
    pub const fn new(id: &'static str) -> Self {
        Self::Declared { id, is_advisory: false, compares_with_base: false }
    }

    pub const fn new_advisory(id: &'static str) -> Self {
        Self::Declared { id, is_advisory: true, compares_with_base: false }
    }

    pub const fn new_base_comparison(id: &'static str) -> Self {
        Self::Declared { id, is_advisory: false, compares_with_base: true }
    }

    pub fn id(&self) -> &str {
        match self {
            Self::YamlTab => "yaml-tab",
            Self::TemplateSyntax => "template-syntax",
            Self::DuplicateKey => "duplicate-key",
            Self::Schema => "schema",
            Self::InvalidValue => "invalid-value",
            Self::RemovedApi => "removed-api",
            Self::ImmutableField => "immutable-field",
            Self::Build => "build",
            Self::Declared { id, .. } => id,
            Self::Policy(name) => name,
        }
    }

    /// Returns true if the rule compares an object with its base version, and so never reports on the base itself.
    pub fn compares_with_base(&self) -> bool {
        matches!(self, Self::ImmutableField | Self::Declared { compares_with_base: true, .. })
    }

    /// Returns true if the rule gives warnings by default, because what it finds breaks nothing yet.
    pub fn is_advisory(&self) -> bool {
        matches!(self, Self::Declared { is_advisory: true, .. })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.id())
    }
}
