//! Assigns each manifest a role from evidence, and decides whether a violation holds for the way the manifest is used.
//!
//! [`classify_file`] runs for every file, and reads only its path and the build graph. All evidence that
//! needs other files is collected only for a manifest that has a violation.

mod cluster_version;
mod placeholders;
mod qualify;
mod runtime_assigned;
mod scripts;
mod substitutions;
mod usage;

pub use cluster_version::may_pin_version;
pub use placeholders::is_sentinel;
pub use qualify::{Qualification, ViolationSite};

use super::{Build, BuildGraph};
use crate::diagnostics::{Condition, ErrorType, Violation};
use crate::extract::go::references;
use crate::extract::{Evidence, Manifest, find_pack_evidence, is_patch_name};
use crate::index::Repository;
use crate::path;
use crate::vfs::{File, Language};
use crate::yaml::Node;
use scripts::ScriptUsage;

const SAMPLE_DIRECTORIES: [&str; 4] = ["_examples", "demos", "examples", "samples"];

#[derive(Clone, Copy)]
pub struct Classifier<'c> {
    pub repository: Repository<'c>,
    pub graph: &'c BuildGraph,
}

/// Returns the evidence in the path of `file` and in the build graph.
pub fn classify_file(graph: &BuildGraph, file: &File) -> Evidence {
    let evidence = graph.get_evidence(file);
    if evidence > Evidence::SampleDirectory && is_sample_path(&file.path) {
        Evidence::SampleDirectory
    } else {
        evidence
    }
}

/// Returns the evidence for an object that `build` renders from `origin`.
pub fn classify_build_output(build: &dyn Build, origin: &File) -> Evidence {
    match build.deployer() {
        Some(_) => Evidence::Deployed,
        None if is_sample_path(&origin.path) || is_sample_path(&build.file().path) => Evidence::SampleDirectory,
        None => Evidence::Listed,
    }
}

impl Classifier<'_> {
    /// Returns true if evidence in other files shows that all manifests in `file` are patches or fragments.
    pub fn is_partial_file(&self, file: &File) -> bool {
        !self.graph.is_referenced(file)
            && self.find_file_evidence(file, None).is_some_and(|evidence| !evidence.role().is_complete())
    }

    /// Returns the evidence for `manifest`, which has `violations` in the role that it has so far.
    pub fn refine_evidence(&self, file: &File, manifest: &Manifest, violations: &[Violation]) -> Evidence {
        let (context, root) = (manifest.context, manifest.root);
        // A build applies its resources as they are, whatever else uses them.
        if !context.role.is_complete() || self.graph.is_referenced(file) {
            return context.evidence;
        }
        // No cluster stores an incomplete object, so one that was already incomplete at the base is no whole object.
        let was_invalid = violations.iter().any(|violation| violation.conditions.contains(&Condition::Ratcheted));
        let may_be_unused = was_invalid || context.evidence == Evidence::Unlisted;
        // A CEL rule may require a field too.
        let is_incomplete = violations
            .iter()
            .any(|violation| is_about_absence(violation) || (may_be_unused && violation.constraint.is_some()));
        let refined = if has_patch_directive(&root) {
            Some(Evidence::PatchDirective)
        } else if context.has_patch_name && is_incomplete {
            Some(Evidence::NamedPatch)
        } else if was_invalid && is_incomplete && file.language == Some(Language::Shell) {
            Some(Evidence::Edited)
        } else if was_invalid && is_incomplete && usage::is_defined_elsewhere(self, file, root) {
            Some(Evidence::DisabledPatch)
        } else if file.language == Some(Language::Yaml) {
            self.find_file_evidence(file, is_incomplete.then_some(root))
        } else {
            None
        };
        refined.map_or(context.evidence, |refined| refined.min(context.evidence))
    }

    /// `incomplete_root` is the manifest, if it lacks a required field.
    fn find_file_evidence(&self, file: &File, incomplete_root: Option<Node>) -> Option<Evidence> {
        let files = self.repository.files;
        if let Some(evidence) = find_pack_evidence(&file.path) {
            return Some(evidence);
        }
        let has_patch_name = || is_patch_name(file.name()) || is_patch_name(path::file_name(path::parent(&file.path)));
        let is_unlisted = self.graph.get_evidence(file) == Evidence::Unlisted;
        let targets_other_object = || incomplete_root.is_some_and(|root| usage::is_defined_elsewhere(self, file, root));
        let script_usage = scripts::find_usage(self, &file.path);
        Some(match script_usage {
            Some(ScriptUsage::Patch) => Evidence::ScriptPatch,
            _ if usage::is_chart_data(files, &file.path) => Evidence::ChartData,
            _ if is_unlisted && (has_patch_name() || targets_other_object()) => Evidence::DisabledPatch,
            _ if incomplete_root.is_some() && has_patch_name() && !self.graph.is_in_chart(file) => Evidence::NamedPatch,
            Some(ScriptUsage::Edited) if incomplete_root.is_some() => Evidence::Edited,
            _ if references::is_file_embedded(files, &file.path) => Evidence::Embedded,
            _ if references::is_file_named(files, &file.path) => Evidence::NamedInSource,
            _ if scripts::is_named_in_source(files, &file.path) => Evidence::NamedInSource,
            _ => return None,
        })
    }
}

fn is_sample_path(file: &str) -> bool {
    path::has_ancestor_named(&SAMPLE_DIRECTORIES, file)
}

fn is_about_absence(violation: &Violation) -> bool {
    violation.missing_field.is_some() || violation.message.error_type() == Some(ErrorType::Required)
}

/// Returns true if `node` has a directive of a strategic merge patch at any depth.
fn has_patch_directive(node: &Node) -> bool {
    let is_directive = matches!(node.key, "$patch" | "$retainKeys")
        || ["$setElementOrder/", "$deleteFromPrimitiveList/"].iter().any(|prefix| node.key.starts_with(prefix));
    is_directive || node.children().iter().any(has_patch_directive)
}
