//! Computes severities. No other module assigns one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Condition, Violation};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The object will certainly be rejected or silently corrupted.
    Error,
    /// The finding depends on an assumption, or breaks nothing yet.
    Warning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Off,
}

/// Returns the severity of `violation` under the configured `level` of its rule, or `None` if the rule is off.
pub fn resolve_severity(violation: &Violation, level: Option<Level>) -> Option<Severity> {
    match level {
        Some(Level::Off) => None,
        _ if violation.conditions.contains(&Condition::Documentation) => Some(Severity::Warning),
        Some(Level::Error) => Some(Severity::Error),
        None if violation.is_certain() && !violation.rule.is_advisory() => Some(Severity::Error),
        Some(Level::Warning) | None => Some(Severity::Warning),
    }
}
