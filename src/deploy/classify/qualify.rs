//! Decides whether a violation holds for the way its manifest is used.

use super::scripts::ScriptUsage;
use super::{
    Classifier, cluster_version, is_about_absence, placeholders, runtime_assigned, scripts, substitutions, usage,
};
use crate::api::Object;
use crate::api::schema::builtin;
use crate::diagnostics::{Condition, ErrorType, Rule, Violation, code, message, text};
use crate::extract::{Applier, Evidence, ManifestContext, ManifestRole};
use crate::path;
use crate::text::{Span, find_line_range};
use crate::vfs::File;
use crate::yaml::{Document, FieldPath, Node, ParseErrorKind, Value};

const ARCHIVED_REASON: &str = "the file is in an archive directory, and nothing deploys it";

/// The text that a violation is in.
#[derive(Clone, Copy)]
pub struct ViolationSite<'s> {
    /// The source file. For build output, the one that set the field.
    pub file: &'s File,
    pub context: &'s ManifestContext,
    /// The text that the spans of violations refer to.
    pub text: &'s str,
    pub document: Option<&'s Document<'s>>,
    pub object: Option<Object<'s>>,
}

pub enum Qualification {
    /// The violation holds, under the conditions that it now has.
    Holds,
    /// The text is changed before it is applied, in a way that is not known.
    Unchecked(&'static str),
    /// The text is valid in its role.
    Inapplicable,
}

impl Classifier<'_> {
    /// Adds to `violation` the conditions and notes that follow from the evidence for `site`.
    pub fn qualify_violation(&self, site: &ViolationSite, violation: &mut Violation) -> Qualification {
        if usage::is_archived(self, site.file) {
            return Qualification::Unchecked(ARCHIVED_REASON);
        }
        let qualification = match site.object {
            Some(object) if matches!(violation.rule, Rule::Schema | Rule::InvalidValue) => {
                self.qualify_field_error(site, &object, violation)
            }
            Some(_)
                if violation.rule == Rule::RemovedApi
                    && !violation.is_certain()
                    && site.context.evidence == Evidence::Embedded =>
            {
                Qualification::Unchecked(
                    "the program may choose this deprecated API only for the clusters that need it",
                )
            }
            Some(object) if violation.rule == Rule::RemovedApi => {
                violation.condition(self.find_pinned_version_condition(site, &object));
                violation.condition(
                    (site.context.evidence == Evidence::Unlisted)
                        .then(|| Condition::assume("no kustomization lists this file, so it may be unused")),
                );
                Qualification::Holds
            }
            Some(_) => Qualification::Holds,
            None => self.qualify_syntax_error(site, violation),
        };
        if site.context.role == ManifestRole::Documentation {
            violation.condition(Condition::Documentation);
        } else if usage::may_be_fixture(self, site.file) {
            violation.condition(Condition::assume("this assumes that the file is applied, and is no test fixture"));
        }
        qualification
    }

    /// Returns the reason why a kustomization that no deployer reaches is not expected to build as it is.
    pub fn find_incomplete_build_reason(
        &self,
        kustomization: &File,
        missing_path: Option<&str>,
    ) -> Option<&'static str> {
        if usage::is_archived(self, kustomization) {
            Some(ARCHIVED_REASON)
        } else if path::has_word(&["template", "templates", "skeleton", "scaffold"], path::parent(&kustomization.path))
        {
            Some("the kustomization is a template that is copied before it is built")
        } else {
            let is_generated = missing_path.is_some_and(|path| scripts::is_written(self.repository.files, path));
            is_generated.then_some("a script generates a file that the kustomization lists")
        }
    }

    fn qualify_field_error(&self, site: &ViolationSite, object: &Object, violation: &mut Violation) -> Qualification {
        let field_path = FieldPath::from_span(&object.root, violation.span);
        let node = field_path.0.last().map_or(Node::NULL, |segment| *segment.node());
        if violation.message.error_type() == Some(ErrorType::UnknownField) {
            if site.context.role == ManifestRole::Patch && node.is_null() {
                return Qualification::Inapplicable;
            }
            if usage::is_bundle_patch(self, site.file) {
                return Qualification::Unchecked("the field is an input of the OLM bundle generator");
            }
            describe_lenient_decoding(site.context, node, violation);
        }
        if is_converted_annotation(&field_path, node) && self.graph.is_read_by_kustomize(site.file) {
            return Qualification::Inapplicable;
        }
        if site.context.evidence == Evidence::Unlisted && violation.conditions.contains(&Condition::Ratcheted) {
            return Qualification::Unchecked("the file is unchanged, and no kustomization lists it");
        }
        if is_about_absence(violation) && usage::may_be_patched_by_deployer(self, site.file) {
            return Qualification::Unchecked("a Flux Kustomization with a variable in its `path` may add the field");
        }
        if runtime_assigned::is_assigned_by_code(self.repository.files, site, object, violation, &field_path) {
            return Qualification::Unchecked("the Go code that loads this manifest assigns the field");
        }
        let written_text = if node.key_span == violation.span {
            Some(node.key)
        } else {
            node.as_text().filter(|_| node.span == violation.span)
        };
        if let Some(reason) = written_text.and_then(|text| self.find_replacement_reason(site, violation, text)) {
            return Qualification::Unchecked(reason);
        }
        if site.context.role == ManifestRole::Documentation && is_secret_data(object, &field_path) {
            return Qualification::Unchecked("the reader of this example supplies the Secret's data");
        }
        violation.condition(runtime_assigned::find_condition(
            self.repository.files,
            site,
            object,
            violation,
            &field_path,
        ));
        violation.condition(self.find_completion_condition(site, object, violation));
        Qualification::Holds
    }

    /// Returns the reason why `value` is replaced before the manifest is applied, if it is.
    fn find_replacement_reason(
        &self,
        site: &ViolationSite,
        violation: &Violation,
        value: &str,
    ) -> Option<&'static str> {
        let files = self.repository.files;
        if substitutions::has_substituted_token(files, value) {
            return Some("a script or a program substitutes a token in this value");
        }
        if placeholders::is_secret_reference(value) {
            return Some("a secret manager substitutes this reference");
        }
        if self.graph.is_deployed(site.file) {
            return None;
        }
        let is_sample = site.context.role == ManifestRole::Documentation || is_named_like_sample(&site.file.path);
        // An enum value or a field name in the wrong case is a typo.
        let is_typo = matches!(violation.message.error_type(), Some(ErrorType::Unsupported | ErrorType::UnknownField));
        let is_placeholder = match is_sample && !is_typo {
            true => placeholders::is_sample_placeholder(value),
            false if runtime_assigned::is_loaded(site.context) => false,
            false => {
                placeholders::is_reader_placeholder(value)
                    || (placeholders::has_angle_placeholder(value)
                        && (is_sample || scripts::is_documented(files, &site.file.path)))
            }
        };
        let is_mentioned = || !is_typo && substitutions::has_mentioned_token(files, value);
        (is_placeholder || is_mentioned()).then_some("the value is a placeholder for the user to replace")
    }

    /// Returns the condition for an absent field that something outside the repository's builds may supply.
    fn find_completion_condition(
        &self,
        site: &ViolationSite,
        object: &Object,
        violation: &Violation,
    ) -> Option<Condition> {
        let is_subject_namespace =
            object.kind.ends_with("RoleBinding") && violation.missing_field.as_deref() == Some("namespace");
        let is_in_base = || {
            path::has_ancestor_named(&["base", "bases"], &site.file.path)
                && self.graph.is_referenced(site.file)
                && !self.graph.is_deployed(site.file)
        };
        if is_subject_namespace && is_in_base() {
            Some(Condition::assume("this assumes that no overlay of this base sets `namespace`"))
        } else if site.context.evidence == Evidence::Unlisted && is_about_absence(violation) {
            Some(Condition::assume("no kustomization lists this file, so it may be a patch that is not in use"))
        } else {
            None
        }
    }

    /// Returns a condition if no version is configured, and the repository pins one that serves the API of `object`.
    fn find_pinned_version_condition(&self, site: &ViolationSite, object: &Object) -> Option<Condition> {
        let is_configured = self.repository.config.resolve_version(&site.file.path).is_some();
        let removal = builtin::find_removal(object.api_version, object.kind).filter(|_| !is_configured)?;
        let pin = cluster_version::find_oldest_pin(self.repository);
        let (version, path) = pin.as_ref().as_ref().filter(|(version, _)| *version < removal.removed_in)?;
        Some(Condition::assume(message!(
            "{} pins a cluster to Kubernetes {}, which serves this API; set `kubernetes-version` to choose a version",
            code(path),
            text(version)
        )))
    }

    fn is_template_fragment(&self, site: &ViolationSite) -> bool {
        site.context.applier != Applier::Helm && scripts::find_usage(self, &site.file.path) == Some(ScriptUsage::Edited)
    }

    fn qualify_syntax_error(&self, site: &ViolationSite, violation: &mut Violation) -> Qualification {
        let files = self.repository.files;
        let error =
            site.document.and_then(|document| document.errors.iter().find(|error| error.span == violation.span));
        let line =
            site.text.get(find_line_range(site.text, violation.span.start().min(site.text.len()))).unwrap_or_default();
        let has_syntax_error =
            site.document.is_some_and(|document| document.root.is_none()) && violation.rule != Rule::YamlTab;
        match error.map(|error| error.kind) {
            Some(ParseErrorKind::DuplicateKey { first })
                if has_equal_values(site.text, first, violation.span) && !self.graph.is_parsed_strictly(site.file) =>
            {
                violation.condition(Condition::assume(
                    "both values are equal, so only a strict parser such as that of kustomize or Flux fails",
                ));
            }
            _ if has_syntax_error && substitutions::has_delimited_token(files, line) => {
                return Qualification::Unchecked("a script or a program substitutes a token on this line");
            }
            None if violation.rule == Rule::TemplateSyntax && self.is_template_fragment(site) => {
                return Qualification::Unchecked("a script assembles a template from this fragment");
            }
            None if violation.rule == Rule::TemplateSyntax && substitutions::has_substituted_token(files, line) => {
                return Qualification::Unchecked("a script or a program substitutes a token on this line");
            }
            _ => {}
        }
        Qualification::Holds
    }
}

/// The kubelet and a program's typed decoder drop an unknown field, which breaks nothing if the field is empty.
fn describe_lenient_decoding(context: &ManifestContext, field: Node, violation: &mut Violation) {
    if context.role == ManifestRole::StaticPod {
        violation.note("the kubelet drops an unknown field, so the setting has no effect");
    } else if matches!(context.evidence, Evidence::Embedded | Evidence::NamedInSource)
        && context.applier != Applier::Helm
    {
        violation.note("a typed decoder drops an unknown field, so the setting has no effect");
    } else {
        return;
    }
    let is_empty = field.as_str_or_empty() == Some("")
        || ((field.is_map() || field.is_list()) && !field.is_open() && field.children().is_empty());
    violation.condition(is_empty.then(|| Condition::assume("the field is empty, so only strict decoding fails")));
}

fn is_named_like_sample(path: &str) -> bool {
    const WORDS: [&str; 12] = [
        "demo",
        "demos",
        "dist",
        "doc",
        "docs",
        "documentation",
        "example",
        "examples",
        "sample",
        "samples",
        "tutorial",
        "tutorials",
    ];
    path::has_word(&WORDS, path)
}

/// Returns true if `node` is an annotation of the object with a number or a boolean, which kustomize quotes.
fn is_converted_annotation(field_path: &FieldPath, node: Node) -> bool {
    matches!(node.value, Value::Bool(_) | Value::Int(_) | Value::Float(_))
        && field_path.keys().eq(["metadata", "annotations", node.key])
}

fn is_secret_data(object: &Object, field_path: &FieldPath) -> bool {
    object.is_kind("", "Secret") && field_path.keys().next() == Some("data")
}

/// Returns true if the block mapping entries with the keys `first` and `second` have the same text.
fn has_equal_values(text: &str, first: Span, second: Span) -> bool {
    let iter_entry_lines = |key: Span| {
        let column = key.start() - find_line_range(text, key.start()).start;
        let mut lines = text[key.start()..].lines().map(str::trim_end);
        let is_nested = move |line: &&str| {
            let content = line.trim_start();
            line.len() - content.len() > column
                || content.is_empty()
                || content.starts_with(['-', '#']) && *line != "---" && line.len() - content.len() >= column
        };
        let is_significant = |line: &&str| !line.is_empty() && !line.trim_start().starts_with('#');
        lines.next().into_iter().chain(lines.take_while(is_nested).filter(is_significant))
    };
    iter_entry_lines(first).eq(iter_entry_lines(second))
}
