//! Runs the rules on the typed objects that Go code builds. A finding may be in the file that declares a constant.

mod owners;
mod updates;
mod values;

use rustc_hash::FxHashSet;

use crate::api::Object;
use crate::diagnostics::{CheckResult, Finding, Message, SkippedCheck, Violation, ViolationSink};
use crate::extract::go::objects::{
    self, Analyzer, Item, Loader, Observations, Origin, PackageArena, Referrers, SYNTAX_ERROR_REASON, SourceFile,
    TypedObject,
};
use crate::extract::{Applier, Manifest, ManifestContext};
use crate::rules::{Context, ObjectContext};
use crate::text::{MappedText, Span};
use crate::vfs::{Base, File, Language};
use crate::yaml::{Arena, Node};

/// Collects the results for one file.
struct Checker<'c, 'a> {
    context: &'c Context<'c>,
    source: &'a SourceFile,
    arena: &'a Arena,
    result: CheckResult,
}

pub fn check_file(file: &File, text: &str, context: &Context, base: Option<&Base>) -> CheckResult {
    if file.language != Some(Language::Go) || !objects::may_build_objects(&file.path, text) {
        return CheckResult::default();
    }
    let (arena, packages) = (Arena::new(), PackageArena::new());
    let analyzer = Analyzer { loader: &Loader::new(context.repository.files, &packages), arena: &arena };
    let Some(source) = analyzer.find_source(&file.path) else { return CheckResult::default() };
    let mut checker = Checker::new(context, source, &arena);
    source.syntax.error.into_iter().for_each(|error| checker.skip_check(error.0, SYNTAX_ERROR_REASON));
    let builders: Vec<_> = Analyzer::iter_builders(source).collect();
    builders.iter().for_each(|item| checker.check_item(&analyzer, *item));
    if let Some(base) = base {
        checker.compare_with_base(&analyzer, &builders, base);
    }
    checker.finish()
}

impl<'c, 'a> Checker<'c, 'a> {
    fn new(context: &'c Context<'c>, source: &'a SourceFile, arena: &'a Arena) -> Self {
        Self { context, source, arena, result: CheckResult::default() }
    }

    fn check_item(&mut self, analyzer: &Analyzer<'a>, item: Item<'a>) {
        let observations = analyzer.evaluate(item, Referrers::IfUndecided);
        let mut result = self.check_observations(&observations);
        // The code that receives a value may correct it, apply it, or only compare it.
        if !result.findings.is_empty() && observations.has_returned_values() {
            result = self.check_observations(&analyzer.evaluate(item, Referrers::Replacing));
        }
        let is_own = |object: &&TypedObject| {
            let is_declared_here =
                object.origin.source.is_same(item.source) && item.declaration.span.contains(object.origin.span);
            is_declared_here && object.fragment_type.is_empty() && !object.is_alternative
        };
        let origins: FxHashSet<_> =
            observations.objects.iter().filter(is_own).map(|object| object.origin.span).collect();
        self.result.merge(CheckResult { object_count: origins.len(), ..result });
    }

    fn check_observations(&self, observations: &Observations<'a>) -> CheckResult {
        let mut checker = Self::new(self.context, self.source, self.arena);
        observations.skip_reason.into_iter().for_each(|(span, reason)| checker.skip_check(span, reason));
        observations.objects.iter().for_each(|object| checker.check_values(object));
        checker.check_owners(&observations.links);
        for key in &observations.unknown_keys {
            checker.skip_check_at(*key, "the key of this toleration is not a constant");
        }
        checker.result
    }

    /// Runs the rule `check` on the object `root`.
    fn run_rule(
        &self,
        root: Node,
        base_root: Option<Node>,
        check: impl FnOnce(&ObjectContext, &mut ViolationSink),
    ) -> ViolationSink {
        let manifest_context = ManifestContext { applier: Applier::Program, ..ManifestContext::default() };
        let manifest = Manifest { root, source: &MappedText::from_source(""), context: &manifest_context };
        let mut sink = ViolationSink::default();
        if let Some(object) = Object::from_node(root) {
            let context = ObjectContext::new(object, &manifest, &self.source.file.path, self.context);
            check(&ObjectContext { base_object: base_root.and_then(Object::from_node), ..context }, &mut sink);
        }
        sink
    }

    /// Reports `violation`, whose span refers to the nodes of `object`, at `origin`.
    fn report_in_object(&mut self, object: &TypedObject<'a>, mut violation: Violation, origin: Origin<'a>) {
        let field = Finding::format_field(&object.root, &violation);
        if !origin.source.is_same(object.origin.source) || !object.origin.span.contains(origin.span) {
            let Origin { source, span } = object.origin;
            violation.related(&source.file.path, get_first_line(source, span), "the value is used in this object");
        }
        let finding = self.report(Violation { fix: Vec::new(), effects: Vec::new(), ..violation }, origin);
        finding.field = field;
        if object.fragment_type.is_empty() {
            finding.object = Object::from_node(object.root).map(|object| object.to_object_name());
        }
    }

    fn report(&mut self, mut violation: Violation, Origin { source, span }: Origin<'a>) -> &mut Finding {
        let own_path = &self.source.file.path;
        if !source.is_same(self.source) && violation.related.iter().all(|related| related.path != *own_path) {
            violation.related(own_path, Span::NONE, "this file contributes to the object");
        }
        let violation = Violation { span: get_first_line(source, span), ..violation };
        self.result.findings.push_mut(Finding::new(&source.file.path, violation))
    }

    fn skip_check(&mut self, span: Span, reason: impl Into<Message>) {
        let skipped = SkippedCheck::new(get_first_line(self.source, span), reason);
        self.result.skipped_checks.push((self.source.file.path.clone(), skipped));
    }

    /// The check of another file counts the sites in it.
    fn skip_check_at(&mut self, origin: Origin, reason: impl Into<Message>) {
        if origin.source.is_same(self.source) {
            self.skip_check(origin.span, reason);
        }
    }

    fn finish(mut self) -> CheckResult {
        let mut spans = FxHashSet::default();
        self.result.skipped_checks.retain(|(_, skipped)| spans.insert(skipped.span));
        let is_checked = self.result.object_count + self.result.findings.len() + self.result.skipped_checks.len() > 0;
        CheckResult { file_count: is_checked.into(), ..self.result }
    }
}

fn get_first_line(source: &SourceFile, span: Span) -> Span {
    Span::new(span.start(), span.start() + source.get_text(span).lines().next().map_or(0, str::len))
}
