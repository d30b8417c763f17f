//! The extraction results that rules receive.

use super::{Evidence, ManifestRole};
use crate::text::{MappedText, placeholder};
use crate::yaml::Node;

/// A candidate object: a document's root, an item of a `List`, or an object of a Template.
#[derive(Clone, Copy)]
pub struct Manifest<'u> {
    pub root: Node<'u>,
    /// The text that the spans of `root` refer to.
    pub source: &'u MappedText<'u>,
    pub context: &'u ManifestContext,
}

impl Manifest<'_> {
    /// Returns whether `node` is a quoted Go template action, which always yields a string. Other placeholders may be
    /// substituted after the YAML is parsed and serialized again, which drops unnecessary quotes.
    pub fn is_quoted_action(&self, node: &Node) -> bool {
        let Some(raw_text) = self.source.text().get(node.span.range()).map(placeholder::decode_placeholders) else {
            return false;
        };
        let is_tagged = self.source.text()[..node.span.start()].trim_end().ends_with(char::is_alphabetic);
        let is_quoted = match raw_text.strip_prefix(['"', '\'']) {
            Some(content) => content.starts_with("{{ "),
            None => raw_text.starts_with("{{ quote ") || raw_text.starts_with("{{ squote "),
        };
        is_quoted && !is_tagged && !self.context.conditions.is_empty()
    }
}

/// Describes how a manifest reaches a cluster.
#[derive(Clone, Debug, Default)]
pub struct ManifestContext {
    /// Follows from `evidence`.
    pub role: ManifestRole,
    pub evidence: Evidence,
    /// The code around the text calls it a patch, which counts as evidence only if the object is incomplete.
    pub has_patch_name: bool,
    pub applier: Applier,
    /// The template conditions under which this text is rendered.
    pub conditions: Vec<BranchCondition>,
}

impl ManifestContext {
    /// Records `evidence`, unless evidence with a higher precedence is known.
    pub fn with_evidence(self, evidence: Evidence) -> Self {
        let evidence = evidence.min(self.evidence);
        Self { role: evidence.role(), evidence, ..self }
    }
}

/// The client that sends the object to the cluster, which determines the effect of a rejected update.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Applier {
    /// kubectl, Flux or Argo CD.
    #[default]
    Deployer,
    Helm,
    /// An operator or a script that applies it from source code, bindata or its own template.
    Program,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BranchCondition {
    /// The source text, without spaces and trim markers.
    pub expression: String,
    pub is_true: bool,
}
