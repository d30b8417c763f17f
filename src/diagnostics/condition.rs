//! The assumptions under which a violation holds.

use super::{Message, message, text};

/// A reason why a violation is not certain. It makes the violation a warning, and is printed as a note.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    /// The API server accepts the update, and would reject the same object on create.
    Ratcheted,
    /// Only these Kubernetes versions reject the object.
    OnlyVersions(String),
    /// The schema is the bundled one for this release of the operator.
    FallbackSchema(&'static str),
    MultipleBranches,
    MayBeAssignedAtRuntime,
    /// The manifest is in documentation. No configured level makes it an error.
    Documentation,
    /// An assumption that is specific to one rule.
    Assumption(Message),
}

impl Condition {
    pub fn assume(note: impl Into<Message>) -> Self {
        Self::Assumption(note.into())
    }

    pub fn to_note(&self) -> Message {
        match self {
            Self::Ratcheted => {
                "the API server accepts this as an update (validation ratcheting), and rejects it on create".into()
            }
            Self::OnlyVersions(versions) => {
                message!(
                    "only Kubernetes {} rejects this; set `kubernetes-version` to choose a version",
                    text(versions)
                )
            }
            Self::FallbackSchema(source) => {
                message!("the repository has no CRD for this kind, so the schema of {} was used", *source)
            }
            Self::MultipleBranches => "this occurs only with a certain combination of template branches".into(),
            Self::MayBeAssignedAtRuntime => "the program that applies this manifest may set the field first".into(),
            Self::Documentation => "this is an example, which may never be applied as written".into(),
            Self::Assumption(note) => note.clone(),
        }
    }
}
