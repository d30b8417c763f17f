//! The feature gates that change validation, and their default state in each Kubernetes version.

use super::FeatureGate;
use crate::api::KubernetesVersion;
use crate::diagnostics::{Condition, code, message, text};

macro_rules! define_feature_gates {
    ($($name:ident: $added:literal, $enabled:expr;)*) => {
        /// A feature gate, by its name in Kubernetes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum FeatureGate {
            $($name,)*
        }

        impl FeatureGate {
            /// Returns the first minor version that has the gate, and the first that enables it by default.
            pub(super) fn get_minor_versions(self) -> (u8, Option<u8>) {
                match self {
                    $(Self::$name => ($added, $enabled),)*
                }
            }
        }
    };
}
pub(super) use define_feature_gates;

impl FeatureGate {
    /// Returns the first version that has the gate.
    pub fn get_first_version(self) -> KubernetesVersion {
        KubernetesVersion(self.get_minor_versions().0)
    }

    /// Returns whether `version` enables the gate by default.
    pub fn is_enabled(self, version: KubernetesVersion) -> bool {
        self.get_minor_versions().1.is_some_and(|minor| version.0 >= minor)
    }

    /// Returns the condition of a violation that enabling the gate would resolve, or `None` if `version` predates the
    /// gate, so that the violation is certain.
    pub fn assume_disabled(self, version: KubernetesVersion) -> Option<Condition> {
        (version >= self.get_first_version()).then(|| {
            Condition::assume(message!(
                "this assumes that the {} feature gate is disabled, which is the default in Kubernetes {}",
                code(format_args!("{self:?}")),
                text(version.to_builtin())
            ))
        })
    }
}
