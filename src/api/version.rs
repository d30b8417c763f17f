//! Kubernetes versions.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::Deserialize;

use crate::diagnostics::{Condition, message, text};

/// A minor version: `KubernetesVersion(34)` is 1.34. A target version may be newer than [`Self::NEWEST`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct KubernetesVersion(pub u8);

impl KubernetesVersion {
    pub const OLDEST: KubernetesVersion = KubernetesVersion(30);
    pub const NEWEST: KubernetesVersion = KubernetesVersion(37);

    pub fn iter_supported() -> impl DoubleEndedIterator<Item = KubernetesVersion> + Clone {
        (Self::OLDEST.0..=Self::NEWEST.0).map(KubernetesVersion)
    }

    /// Returns the built-in version that validates for this target version.
    pub fn to_builtin(self) -> Self {
        self.min(Self::NEWEST)
    }

    /// Returns whether `versions`, a range of built-in versions, has the one that validates for this target version.
    pub fn is_in(self, versions: &RangeInclusive<Self>) -> bool {
        versions.contains(&self.to_builtin())
    }

    /// Returns the condition for an unknown field, value or API, if this version is newer than the built-in ones.
    pub fn assume_not_added(self) -> Option<Condition> {
        (self > Self::NEWEST).then(|| {
            Condition::assume(message!(
                "this was validated as Kubernetes {}, the newest built-in version; {} may support it",
                text(Self::NEWEST),
                text(self)
            ))
        })
    }
}

impl FromStr for KubernetesVersion {
    type Err = String;

    /// Parses `1.34`, `v1.34.3` and `v1.34.3-eks-1` as the same version.
    fn from_str(text: &str) -> Result<Self, String> {
        let minor =
            text.trim_start_matches('v').strip_prefix("1.").and_then(|rest| rest.split('.').next()?.parse().ok());
        minor.map(Self).filter(|version| *version >= Self::OLDEST).ok_or_else(|| {
            format!("expected Kubernetes {} or later, written like {}, not `{text}`", Self::OLDEST, Self::NEWEST)
        })
    }
}

impl TryFrom<String> for KubernetesVersion {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for KubernetesVersion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "1.{}", self.0)
    }
}
