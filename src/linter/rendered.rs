//! Checks rendered output, and maps each violation to its source location.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::builds::BuildChecker;
use super::run::Linter;
use crate::api::{Identity, Object};
use crate::deploy::Build;
use crate::deploy::classify::{Qualification, ViolationSite, classify_build_output};
use crate::diagnostics::{CheckResult, Condition, Finding, SkippedCheck, Violation, ViolationSink};
use crate::extract::{self, Applier, Input, Manifest, ManifestContext, ManifestRole, Visitor};
use crate::path;
use crate::rules::cluster::duplicate_object;
use crate::rules::{self, ObjectContext};
use crate::text::{MappedText, Span};
use crate::vfs::{File, Source};
use crate::yaml::{Arena, Document, FieldPath, Node};

pub fn index_objects_by_identity<'a>(linter: &Linter, text: &str, arena: &'a Arena) -> FxHashMap<Identity, Node<'a>> {
    let mut objects = FxHashMap::default();
    for_each_object(linter, text, |object, _, _| {
        objects.extend(
            linter.context.catalog.get_identity(&object).map(|identity| (identity, object.root.copy_into(arena))),
        );
    });
    objects
}

pub fn check_rendered(
    checker: &BuildChecker,
    build: &dyn Build,
    text: &str,
    base_objects: &FxHashMap<Identity, Node>,
    is_unchanged: bool,
) -> CheckResult {
    let (linter, context, mut result) = (checker.linter, checker.linter.context, CheckResult::default());
    let (repository, applier) = (context.repository, build.applier());
    let (mut seen_objects, mut last_origin) = (FxHashMap::default(), None);
    for_each_object(linter, text, |object, manifest, document| {
        // Helm prints `# Source:` only above the first document of a template.
        last_origin = build
            .find_source_file(&object, document, repository)
            .or(last_origin.take().filter(|_| !document.contains("# Source: ")));
        let Some(origin) = last_origin.clone().filter(|origin| checker.needs_build(origin)) else { return };
        let identity = context.catalog.get_identity(&object);

        let manifest_context = ManifestContext { applier, ..ManifestContext::default() }
            .with_evidence(classify_build_output(build, &origin));
        let manifest = Manifest { context: &manifest_context, ..*manifest };
        let is_applied = manifest_context.role == ManifestRole::Applied;
        let base_object = identity
            .as_ref()
            .filter(|_| is_applied)
            .and_then(|identity| Object::from_node(*base_objects.get(identity)?));
        let path = resolve_config_path(build, &origin, linter);
        let mut violations = linter.rule_set.check_object(&ObjectContext {
            base_object,
            is_unchanged: is_unchanged && is_applied,
            find_deployers: &|| linter.resolve_deployers(build.deployer(), &object),
            ..ObjectContext::new(object, &manifest, path, context)
        });
        // Kustomize rejects duplicates itself.
        if let Some(identity) =
            identity.filter(|_| applier == Applier::Helm && object.get_annotation("helm.sh/hook").is_null())
            && seen_objects.insert(identity, object.root.to_json()).is_some_and(|first| first != object.root.to_json())
        {
            violations.push(duplicate_object::create_violation(
                &object,
                object.name().span,
                "and one rendered copy overwrites the other",
            ));
        }
        if !violations.is_empty() {
            let rendered = RenderedObject { object: &object, manifest: &manifest, document, origin: &origin };
            map_to_source(linter, build, rendered, violations, &mut result);
        }
    });
    result
}

/// Returns the path that selects the cluster and overrides: the deployer's or the build's file if it belongs to a
/// cluster or matches an override, otherwise `origin`.
fn resolve_config_path<'h>(build: &'h dyn Build, origin: &'h File, linter: &Linter) -> &'h str {
    let overrides = &linter.context.repository.config.overrides;
    let mut candidates =
        build.deployer().map(|deployer| &deployer.file).into_iter().chain([build.file()]).map(|file| &file.path);
    candidates
        .find(|candidate| {
            !path::find_cluster_directory(candidate).is_empty()
                || overrides.iter().any(|entry| entry.paths.matches(candidate))
        })
        .unwrap_or(&origin.path)
}

struct RenderedObject<'r> {
    object: &'r Object<'r>,
    manifest: &'r Manifest<'r>,
    /// The text of the object.
    document: &'r str,
    origin: &'r Arc<File>,
}

fn map_to_source(
    linter: &Linter,
    build: &dyn Build,
    RenderedObject { object, manifest, document, origin }: RenderedObject,
    sink: ViolationSink,
    result: &mut CheckResult,
) {
    let arena = Arena::new();
    let sources = build.collect_sources(object, origin, linter.context.repository, &arena);
    let is_changed = |file: &Arc<File>| linter.matcher.as_ref().is_some_and(|matcher| matcher.base.is_changed(file));
    let locate_violation = |violation: &Violation| {
        let field_path = FieldPath::from_span(&object.root, violation.span);
        (sources.locate_field(&field_path, |file| violation.rule.compares_with_base() && is_changed(file)), field_path)
    };
    let is_enabled =
        |violation: &Violation| linter.is_enabled(&violation.rule, &locate_violation(violation).0.file.path);
    let mut unchecked = ViolationSink::default();
    for mut violation in rules::remove_superseded(unchecked.append_unchecked(sink), is_enabled) {
        let ((location, field_path), field) =
            (locate_violation(&violation), Finding::format_field(&object.root, &violation));
        let site = ViolationSite {
            file: location.file,
            context: manifest.context,
            text: manifest.source.text(),
            document: None,
            object: Some(*object),
        };
        let skip_reason = match linter.classifier().qualify_violation(&site, &mut violation) {
            Qualification::Holds => build.get_skip_reason(&violation.rule, &location),
            Qualification::Unchecked(reason) => Some(reason),
            Qualification::Inapplicable => continue,
        };
        if let Some(reason) = skip_reason {
            result.skipped_checks.push((location.file.path.clone(), SkippedCheck::new(location.span, reason)));
            continue;
        }
        let value = build
            .locate_value(&violation, &field_path, &location, document, linter.context.repository)
            .filter(|(file, _)| !violation.rule.compares_with_base() || is_changed(file));
        if value.is_some() {
            violation.related(&location.file.path, location.span, "the value is rendered here");
        }
        let (file, span) = value.unwrap_or_else(|| (location.file.clone(), location.span));
        (violation.span, violation.fix) = (span, Vec::new());
        let build_inputs = sources
            .iter_files()
            .chain(linter.context.build_graph.iter_upstream_files(build))
            .map(|file| file.path.clone())
            .collect();
        if build.has_unknown_values(&field_path, &location) {
            violation.condition(Condition::assume("a release may set this value; it is not known from the repository"));
        }
        result.findings.push(Finding {
            object: Some(object.to_object_name()),
            field,
            builds: vec![build.name()],
            build_inputs,
            ..Finding::new(&file.path, violation)
        });
    }
    let locate_span =
        |span| sources.locate_field(&FieldPath::from_span(&object.root, span), |file| file.path == origin.path);
    for skipped in unchecked.skipped_checks().iter().cloned() {
        let location = locate_span(skipped.span);
        result.skipped_checks.push((location.file.path.clone(), SkippedCheck { span: location.span, ..skipped }));
    }
    result.failures.extend(
        unchecked
            .exceeded_limits()
            .first()
            .map(|(_, limit)| (origin.path.clone(), format!("the rendered object is {limit}"))),
    );
}

/// Calls `visit` with each top-level object in the rendered `text` and with its document's text. Embedded
/// manifests are skipped, because they are checked in their source files.
fn for_each_object(linter: &Linter, text: &str, visit: impl FnMut(Object, &Manifest, &str)) {
    struct TopLevelVisitor<F> {
        visit: F,
        document: Option<Span>,
    }

    impl<F: FnMut(Object, &Manifest, &str)> Visitor for TopLevelVisitor<F> {
        fn visit_document(&mut self, document: &Document, mapped_text: &MappedText, _: &ManifestContext) {
            self.document = Some(document.span).filter(|_| mapped_text.map_span(Span::NONE) == Span::NONE);
        }

        fn visit_manifest(&mut self, manifest: &Manifest) {
            let is_list = |document: &Span| {
                manifest.source.text().get(document.range()).is_some_and(|text| text.contains("\nitems:"))
            };
            if let Some((document, object)) = self.document.zip(Object::from_node(manifest.root)) {
                (self.visit)(object, manifest, manifest.source.text().get(document.range()).unwrap_or_default());
            }
            self.document = self.document.filter(is_list);
        }
    }

    let (repository, file) = (linter.context.repository, File::from_source(Source::Rendered, Vec::new()));
    let input = Input {
        is_referenced: true,
        is_rendered: true,
        ..Input::new(repository.files, repository.config, &file, text)
    };
    extract::visit_manifests(&input, &mut TopLevelVisitor { visit, document: None });
}
