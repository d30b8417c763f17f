//! The constraint DSL in which the validation tables are written.

pub use super::fields::*;
pub use super::validator::{Validator, list_alternatives};
pub use crate::api::schema::builtin::FeatureGate;
pub use crate::diagnostics::ErrorType::{self, Invalid, TooLong, Unsupported};
use crate::yaml::Node;
pub use Constraint::*;

/// All constraints on one value.
pub type Constraints = &'static [Constraint];

pub const ANY: Constraints = &[];
pub const FORBIDDEN: Constraints = &[Forbidden];
/// Like `FORBIDDEN`, where the API server reports `Invalid value`.
pub const INVALID_IF_SET: Constraints = &[ReportAs(Invalid, FORBIDDEN)];
pub const NOT_EMPTY: Constraints = &[NotEmpty];
/// For a field whose enum values the schema checks. The schema cannot tell `""` from an absent field.
pub const NON_EMPTY_ENUM: Constraints = &[ReportAs(Unsupported, NOT_EMPTY)];
pub const NON_NEGATIVE: Constraints = &[Between(0, i64::MAX)];
pub const POSITIVE: Constraints = &[Between(1, i64::MAX)];

/// Go cannot distinguish `""`, `0`, `false` or `[]` from an absent field unless the field is a pointer, so the tables
/// mark pointer fields. Unknown values satisfy every constraint; values that the schema rejected are masked as unknown.
pub enum Constraint {
    /// A field that is checked unless it is absent or zero.
    Optional(&'static str, Constraints),
    /// A field that is checked even when it is zero.
    Pointer(&'static str, Constraints),
    /// A field that may be neither absent nor zero.
    Required(&'static str, Constraints),
    /// A field that is checked even when it is absent, as its zero value.
    Always(&'static str, Constraints),
    ExactlyOne(&'static [&'static str]),
    AtMostOne(&'static [&'static str]),
    AtLeastOne(&'static [&'static str]),
    /// Applies if the field has one of the listed values. An absent field is `""`.
    When(&'static str, &'static [&'static str], Constraints),
    Unless(&'static str, &'static [&'static str], Constraints),
    /// Applies if the field is present and non-zero.
    With(&'static str, Constraints),
    Without(&'static str, Constraints),

    /// Applies to each item of a list, or each value of a map.
    Each(Constraints),
    Keys(Constraints),
    /// The minimum (0 or 1) and maximum number of items, entries or bytes.
    Size(usize, usize),
    /// The field must be unique across items. With the key `""`, the items themselves must be unique.
    Unique(&'static str),
    UniqueEvenIfEmpty(&'static str),
    /// Like `Unique`, but only server-side apply rejects duplicates.
    MergeKey(&'static str),

    Text(Format),
    OneOf(&'static [&'static str]),
    Between(i64, i64),
    NotEmpty,
    /// The value may be zero, but not absent.
    NotNull,
    /// Not allowed under the nearest `When` or `With`.
    Forbidden,
    /// Never allowed. The argument is the help message.
    Never(&'static str),

    /// Overrides the error type of the nested constraints, where the API server does not use the usual one.
    ReportAs(ErrorType, Constraints),
    /// Applies from this Kubernetes minor version on.
    Since(u8, Constraints),
    Before(u8, Constraints),
    /// Applies if the gate is enabled by default.
    IfEnabled(FeatureGate, Constraints),
    /// Applies unless the gate is enabled by default, with a condition that names the gate.
    IfDisabled(FeatureGate, Constraints),
    /// The constraints of a field that the API server drops unless the gate is enabled.
    NeedsGate(FeatureGate, Constraints),
    /// Values that the API server rejects unless the gate is enabled.
    GatedValues(FeatureGate, &'static [&'static str]),
    /// The gate replaces the `strict` constraints with the `relaxed` ones.
    Relaxed {
        gate: FeatureGate,
        strict: Constraints,
        relaxed: Constraints,
    },
    Include(Constraints),
    /// A check that the declarative constraints cannot express.
    Custom(fn(&mut Validator, Node)),
}

pub struct Format {
    /// The name of the format, including its article: "a DNS label".
    pub name: &'static str,
    pub help: &'static str,
    pub is_valid: fn(&str) -> bool,
}
