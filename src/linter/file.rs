//! Checks one file: runs the rules on its manifests, and maps their violations to source spans.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::run::Linter;
use super::selection::NO_OBJECT_REASON;
use super::template::TemplateFindings;
use crate::api::Object;
use crate::deploy::FileMatcher;
use crate::deploy::classify::{Qualification, ViolationSite, classify_file};

use crate::diagnostics::{CheckResult, Edit, Finding, ObjectName, Rule, SkippedCheck, ViolationSink};
use crate::diagnostics::{RoleAssignment, Violation, ViolationKey, message};
use crate::extract::{self, Evidence, Input, Manifest, ManifestContext, ManifestRole, Visitor};
use crate::extract::{EmbeddedData, Reachability, VariantViolation};
use crate::limits;
use crate::rules::cluster::duplicate_object;
use crate::rules::source::{go_objects, suppression};
use crate::rules::{self, NonObjectContext, ObjectContext, StreamCache};
use crate::text::{LineIndex, MappedText, Span};
use crate::vfs::{File, Language, Source};
use crate::yaml::{self, Arena, Document, Node};

/// The length of the longest span that is searched for invisible characters.
const MAX_SCANNED_BYTES: usize = 256;

#[derive(Clone, Default)]
pub struct FileResult {
    pub result: CheckResult,
    /// Findings that are reported only if no build renders the file.
    pub pre_render_findings: Vec<Finding>,
    pub fingerprints: Vec<u64>,
    /// The file contains `yes`, `on` or similar, which kustomize parses as a string and Kubernetes as a boolean.
    pub has_ambiguous_boolean: bool,
}

/// Checks `file`. `is_named` is true if the file itself was a command-line argument.
pub fn check_file(linter: &Linter, file: &Arc<File>, is_named: bool) -> FileResult {
    let mut file_result = FileResult::default();
    match file.text() {
        Ok(text) => check_text(linter, file, &text, is_named, &mut file_result),
        Err(error) => file_result.result.failures.push((file.path.clone(), format!("{error:#}"))),
    }
    file_result
}

fn check_text(linter: &Linter, file: &Arc<File>, text: &str, is_named: bool, file_result: &mut FileResult) {
    let (context, arena) = (linter.context, Arena::new());
    let is_changed = linter.matcher.as_ref().map(|matcher| matcher.base.is_changed(file));
    let matcher = linter.matcher.as_ref().filter(|_| is_changed == Some(true));
    let matcher = matcher.map(|matcher| matcher.create_file_matcher(&file.path, &arena));
    let (is_unchanged, seen_fingerprints, duplicate_names) =
        (is_changed == Some(false), FxHashSet::default(), FxHashSet::default());
    let mut checker = FileChecker {
        linter,
        file,
        text,
        matcher,
        is_unchanged,
        file_result,
        template_object_offsets: FxHashSet::default(),
        seen_fingerprints,
        duplicate_names,
        templates: Vec::new(),
        stream_cache: StreamCache::default(),
        last_evidence: None,
    };

    let input = Input {
        evidence: classify_file(&context.build_graph, file),
        is_referenced: context.build_graph.is_referenced(file) || (is_named && file.source == Source::Stdin),
        ..Input::new(context.repository.files, context.repository.config, file, text)
    };
    extract::visit_manifests(&input, &mut checker);
    let violations = linter.rule_set.check_source(file, text, context);
    let file_context = ManifestContext::default().with_evidence(input.evidence);
    checker.visit_violations(violations, &MappedText::from_source(text), &file_context);
    let typed = go_objects::check_file(file, text, context, linter.matcher.as_ref().map(|matcher| matcher.base));
    let result = &mut checker.file_result.result;
    result.merge(CheckResult { file_count: typed.file_count.saturating_sub(result.file_count), ..typed });
    checker.finish(input.evidence);
    let result = &mut file_result.result;
    let is_silent = result.object_count == 0 && result.findings.is_empty() && result.skipped_checks.is_empty();
    if is_named && is_silent && !context.build_graph.is_referenced(file) && is_expected_to_contain_object(file, text) {
        result.skip_file(&file.path, NO_OBJECT_REASON);
    }
}

struct FileChecker<'c> {
    linter: &'c Linter<'c>,
    file: &'c Arc<File>,
    text: &'c str,
    matcher: Option<FileMatcher<'c>>,
    is_unchanged: bool,
    file_result: &'c mut FileResult,
    /// The source offsets of template objects, so that each is counted once across all variants.
    template_object_offsets: FxHashSet<usize>,
    seen_fingerprints: FxHashSet<u64>,
    duplicate_names: FxHashSet<ObjectName>,
    /// The templates that are being visited, innermost last.
    templates: Vec<TemplateFindings>,
    stream_cache: StreamCache,
    last_evidence: Option<Evidence>,
}

impl Visitor for FileChecker<'_> {
    fn visit_document(&mut self, document: &Document, mapped_text: &MappedText, manifest_context: &ManifestContext) {
        self.file_result.result.file_count = 1;
        let violations = self.linter.rule_set.check_document(document, mapped_text);
        let site = ViolationSite { document: Some(document), ..self.create_site(mapped_text, manifest_context) };
        self.map_to_source(violations, mapped_text, &site);
    }

    fn visit_manifest(&mut self, manifest: &Manifest) {
        let object = Object::from_node(manifest.root);
        let mut violations = self.check_manifest(manifest, object);
        let refined_context;
        let mut manifest = *manifest;
        if !violations.violations().is_empty() {
            let evidence = self.linter.classifier().refine_evidence(self.file, &manifest, violations.violations());
            refined_context = manifest.context.clone().with_evidence(evidence);
            if std::mem::replace(&mut manifest.context, &refined_context).role != refined_context.role {
                violations = self.check_manifest(&manifest, object);
            }
            if evidence == Evidence::DisabledPatch {
                violations
                    .skip_check(manifest.root.get("kind"), "no kustomization lists this patch, so it was not built");
            }
        }
        if let Some(object) = &object {
            self.record_object(object, &manifest);
        }
        let site = ViolationSite { object, ..self.create_site(manifest.source, manifest.context) };
        self.map_to_source(violations, manifest.source, &site);
    }

    fn visit_violations(
        &mut self,
        violations: ViolationSink,
        mapped_text: &MappedText,
        manifest_context: &ManifestContext,
    ) {
        self.map_to_source(violations, mapped_text, &self.create_site(mapped_text, manifest_context));
    }

    fn visit_data(&mut self, data: &EmbeddedData) {
        let violations = self.linter.rule_set.check_data(data);
        if !violations.is_empty() {
            self.visit_violations(violations, &(data.map_text)(), data.context);
        }
    }

    fn begin_template(&mut self) {
        self.templates.push(TemplateFindings::new(self.file_result.result.findings.len()));
    }

    fn end_variant(&mut self) -> Option<Vec<VariantViolation>> {
        Some(self.templates.last_mut()?.take_variant(&mut self.file_result.result.findings))
    }

    fn end_template(&mut self, reachable: &BTreeMap<ViolationKey, Reachability>) {
        let findings = self.templates.pop().into_iter().flat_map(|template| template.into_reachable(reachable));
        self.file_result.result.findings.extend(findings);
    }
}

impl<'c> FileChecker<'c> {
    fn check_manifest(&mut self, manifest: &Manifest, object: Option<Object>) -> ViolationSink {
        let (context, rule_set) = (self.linter.context, &self.linter.rule_set);
        let Some(object) = object else {
            return rule_set.check_non_object(&NonObjectContext {
                manifest,
                catalog: &context.catalog,
                stream_cache: &self.stream_cache,
            });
        };
        let is_applied = manifest.context.role == ManifestRole::Applied;
        let matcher = self.matcher.as_mut().filter(|_| is_applied);
        let base_object = matcher.and_then(|matcher| {
            matcher.find_base_object(&context.catalog.get_identity(&object)?, &manifest.context.conditions)
        });
        let matcher = self.matcher.as_ref().filter(|_| base_object.is_some());
        let new_conditions: Vec<_> = matcher.into_iter().flat_map(FileMatcher::new_conditions).cloned().collect();
        rule_set.check_object(&ObjectContext {
            base_object,
            is_unchanged: self.is_unchanged && is_applied,
            new_conditions: &new_conditions,
            find_deployers: &|| self.linter.resolve_deployers(context.build_graph.find_deployers(self.file), &object),
            ..ObjectContext::new(object, manifest, &self.file.path, context)
        })
    }

    fn create_site<'s>(&self, mapped_text: &'s MappedText, context: &'s ManifestContext) -> ViolationSite<'s>
    where
        'c: 's,
    {
        ViolationSite { file: self.file, context, text: mapped_text.text(), document: None, object: None }
    }

    fn record_role(&mut self, evidence: Evidence) {
        if self.last_evidence.replace(evidence) == Some(evidence) {
            return;
        }
        let (role, description) = (evidence.role_name(), evidence.description());
        tracing::debug!(path = self.file.path, role, evidence = description, "classified");
        if evidence.is_notable() || self.file.is_excluded {
            self.file_result.result.roles.push(RoleAssignment {
                path: self.file.path.clone(),
                role,
                evidence: description,
            });
        }
    }

    fn record_object(&mut self, object: &Object, manifest: &Manifest) {
        self.record_role(manifest.context.evidence);
        self.file_result.has_ambiguous_boolean |=
            self.linter.context.build_graph.is_read_by_kustomize(self.file) && has_short_boolean(&manifest.root);
        let kind_offset = || manifest.source.map_span(object.root.get("kind").span).start();
        self.file_result.result.object_count +=
            usize::from(manifest.context.conditions.is_empty() || self.template_object_offsets.insert(kind_offset()));
        let fingerprint = duplicate_object::compute_fingerprint(object, manifest.context)
            .filter(|_| manifest.context.role == ManifestRole::Applied);
        if fingerprint.is_some_and(|fingerprint| !self.seen_fingerprints.insert(fingerprint)) {
            self.duplicate_names.insert(object.to_object_name());
        }
    }

    /// Converts `violations` to findings with source spans.
    fn map_to_source(&mut self, sink: ViolationSink, mapped_text: &MappedText, site: &ViolationSite) {
        if sink.is_empty() {
            return;
        }
        let (path, result) = (&self.file.path, &mut self.file_result.result);
        let mut unchecked = ViolationSink::default();
        let is_enabled = |violation: &Violation| self.linter.is_enabled(&violation.rule, path);
        let mut violations = rules::remove_superseded(unchecked.append_unchecked(sink), is_enabled);
        let remaining_capacity =
            limits::FINDINGS.max.saturating_sub(result.findings.len() + self.file_result.pre_render_findings.len());
        if let Some(first_excess) = violations.get(remaining_capacity) {
            unchecked.report_exceeded_limit(first_excess.span, limits::FINDINGS);
            violations.truncate(remaining_capacity);
        }
        result.file_count = 1;
        let is_top_level = mapped_text.map_span(Span::NONE) == Span::NONE;
        let (manifest_context, object) = (site.context, site.object);
        for mut violation in violations {
            match self.linter.classifier().qualify_violation(site, &mut violation) {
                Qualification::Holds => {}
                Qualification::Unchecked(reason) => {
                    unchecked.skip_check(violation.span, reason);
                    continue;
                }
                Qualification::Inapplicable => continue,
            }
            let field = object.and_then(|object| Finding::format_field(&object.root, &violation));
            let source_text =
                mapped_text.text().get(violation.span.range()).filter(|text| text.len() <= MAX_SCANNED_BYTES);
            if let Some(character) =
                source_text.filter(|_| object.is_some()).and_then(rules::describe_invisible_character)
            {
                violation.note(message!("this text contains an invisible character: {}", character));
            }
            violation.span = mapped_text.map_span(violation.span);
            let edits = violation
                .fix
                .into_iter()
                .map(|edit| Some(Edit { span: mapped_text.map_verbatim_span(edit.span)?, ..edit }));
            violation.fix = edits.collect::<Option<_>>().unwrap_or_default();

            let is_transformed =
                manifest_context.role == ManifestRole::Transformed || self.file_result.has_ambiguous_boolean;
            // A patch can remove even an unknown field.
            let may_be_patched = is_transformed
                && is_top_level
                && object.is_some()
                && matches!(violation.rule, Rule::Schema | Rule::RemovedApi);
            let object = object.map(|object| object.to_object_name());
            let finding = Finding { object, field, ..Finding::new(path, violation) };
            if may_be_patched { &mut self.file_result.pre_render_findings } else { &mut result.findings }.push(finding);
        }
        let skipped_checks = unchecked
            .skipped_checks()
            .iter()
            .cloned()
            .map(|skipped| SkippedCheck { span: mapped_text.map_span(skipped.span), ..skipped });
        result.skipped_checks.extend(skipped_checks.map(|skipped| (path.clone(), skipped)));
        if let Some((span, limit)) = unchecked.exceeded_limits().first().filter(|_| result.failures.is_empty()) {
            let (line, _) = LineIndex::new(self.text).position(mapped_text.map_span(*span).start());
            result.failures.push((path.clone(), format!("line {line} is {limit}")));
        }
    }

    fn finish(self, evidence: Evidence) {
        let (result, path) = (&mut self.file_result.result, &self.file.path);
        if !self.duplicate_names.is_empty()
            && evidence.role() == ManifestRole::Applied
            && !self.linter.classifier().is_partial_file(self.file)
        {
            result.findings.extend(duplicate_object::find_duplicates(&[self.file], false, self.linter.context));
        }
        if !self.duplicate_names.is_empty() && self.matcher.is_some() {
            let is_ambiguous =
                |finding: &Finding| finding.object.as_ref().is_some_and(|object| self.duplicate_names.contains(object));
            result.findings.retain(|finding| !(finding.violation.rule.compares_with_base() && is_ambiguous(finding)));
            result.skip_file(path, "objects that share a name in one file were not compared with the base");
        }
        if result.file_count > 0 && self.text.contains(suppression::DIRECTIVE_PREFIX) {
            result.files_with_suppressions.push(path.clone());
        }
        self.file_result.fingerprints = self.seen_fingerprints.into_iter().collect();
    }
}

/// Returns true for standard input, and for YAML or JSON that looks like a malformed object or like the output of a
/// command that failed. Other named files, such as a chart's values or a CI workflow, come from a shell glob.
fn is_expected_to_contain_object(file: &File, text: &str) -> bool {
    if file.source == Source::Stdin || file.language != Some(Language::Yaml) {
        return file.source == Source::Stdin;
    }
    let (mut resembles_object, mut has_structure) = (false, false);
    yaml::for_each_document(text, |document| {
        let root = document.root.unwrap_or(Node::NULL);
        let has_key = |key: &str| root.entries().any(|entry| entry.key.eq_ignore_ascii_case(key));
        let has_type = root.find_entry("apiVersion").is_some() && root.find_entry("kind").is_some();
        resembles_object |= !has_type && has_key("kind") && (has_key("apiVersion") || has_key("metadata"));
        has_structure |= !root.children().is_empty() && !has_key("error");
        has_structure |=
            document.root.is_none() || !document.comments.is_empty() || root.is_map() && root.children().is_empty();
    });
    resembles_object || !has_structure
}

fn has_short_boolean(node: &Node) -> bool {
    (node.as_bool().is_some() && node.span.len() < "true".len()) || node.children().iter().any(has_short_boolean)
}
