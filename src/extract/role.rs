//! The roles of manifests, and the evidence for each.
//!
//! Extraction records the evidence in the text that embeds a manifest. `deploy::classify` adds the evidence in the
//! rest of the repository. This table alone decides the role.

/// How a manifest is used, which determines the checks that apply to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ManifestRole {
    /// Sent to the API server unchanged.
    #[default]
    Applied,
    /// Modified by a kustomization, so the build output is checked. Only violations that no patch can fix apply here.
    Transformed,
    /// A partial object, whose absent fields are not missing.
    Patch,
    /// Read from disk by the kubelet.
    StaticPod,
    /// A sample that users create objects from, so changing it does not update an object.
    Example,
    /// An excerpt in documentation, or text for an unknown program. Findings are at most warnings.
    Documentation,
}

impl ManifestRole {
    /// Returns whether the text is the complete object that the cluster receives.
    pub fn is_complete(self) -> bool {
        matches!(self, Self::Applied | Self::StaticPod | Self::Example)
    }
}

macro_rules! define_evidence {
    ($($role:ident $role_name:literal { $($(#[$attribute:meta])* $name:ident $description:literal,)* })*) => {
        /// A fact about how a manifest is used. Where several hold, the first in this order decides the role.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Evidence {
            $($(#[doc = $description] $(#[$attribute])* $name,)*)*
        }

        impl Evidence {
            pub fn role(self) -> ManifestRole {
                match self { $($(Self::$name)|* => ManifestRole::$role,)* }
            }

            /// Returns the name of the role in reports.
            pub fn role_name(self) -> &'static str {
                match self { $($(Self::$name)|* => $role_name,)* }
            }

            pub fn description(self) -> &'static str {
                match self { $($(Self::$name => $description,)*)* }
            }
        }
    };
}

define_evidence! {
    Documentation "sample" {
        Markdown "it is in Markdown",
        ScriptMessage "a script prints it to standard error",
        ToolConfiguration "it is a ConfigMap value that is no API object",
    }
    Patch "patch" {
        ListedPatch "a kustomization lists it as a patch",
        PatchDirective "it has a `$patch` directive",
        PatchPath "its path is that of a platform's patch",
        ScriptPatch "a script passes it as a patch",
        DisabledPatch "it is named like a patch or targets another file's object, and no kustomization lists it",
        NamedPatch "it is named like a patch, and lacks required fields",
        DeletionAnnotation "an annotation requests its deletion",
    }
    Patch "fragment" {
        GeneratorInput "it is an input of a generator",
        ChartData "the chart reads it through `.Files`",
        Edited "a script or a program edits, merges or concatenates it",
        Unnamed "a program loads it, and it has no name",
        PodTemplate "it is a pod template in a ConfigMap",
        TemplateDefinition "it is a named template that other templates complete",
        MockResponse "a test script holds it and does not apply it",
    }
    Transformed "deployed" {
        Transformed "a kustomization or a deployer transforms it",
    }
    StaticPod "static pod" {
        StaticPodPath "its path or destination is one that the kubelet reads",
    }
    Example "sample" {
        OperatorExample "it is an example in a ClusterServiceVersion",
        PodPrototype "a program creates Pods or Jobs from this ConfigMap value",
    }
    Applied "deployed" {
        Deployed "a Flux or Argo CD object reaches it",
    }
    Example "sample" {
        SampleDirectory "it is in a directory of examples",
    }
    Applied "deployed" {
        Listed "a kustomization lists it",
    }
    Applied "loaded by code" {
        Embedded "a `go:embed` pattern matches it",
        NamedInSource "source code names it",
    }
    Applied "standalone" {
        Unlisted "no kustomization in or above its directory lists it",
        #[default]
        Standalone "nothing references it",
    }
}

impl Evidence {
    /// Returns true if the evidence changes how the manifest is checked, and is not evident from the file's type.
    pub fn is_notable(self) -> bool {
        !matches!(
            self,
            Self::Markdown | Self::Transformed | Self::Deployed | Self::Listed | Self::Unlisted | Self::Standalone
        )
    }

    /// Returns true if the values in a partial object reach the cluster, and no build output shows them.
    pub fn has_final_values(self) -> bool {
        !matches!(
            self,
            Self::Transformed
                | Self::ListedPatch
                | Self::DeletionAnnotation
                | Self::GeneratorInput
                | Self::ChartData
                | Self::Edited
                | Self::MockResponse
        )
    }
}

/// Returns true if `name`, an identifier or a file name, suggests a patch.
pub fn is_patch_name(name: &str) -> bool {
    name.to_ascii_lowercase().replace("dispatch", "").contains("patch")
}
